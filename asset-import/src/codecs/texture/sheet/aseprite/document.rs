//! The chunks of a file, sorted by what they belong to.
//!
//! The crate parses single chunks for us. Its own model of a file has no tilemaps, user data or
//! palettes that change, and refuses a palette of more than 256 colours.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use aseprite_loader::binary::chunk::{Chunk, parse_chunk};
use aseprite_loader::binary::chunk_type::ChunkType;
use aseprite_loader::binary::chunks::cel::CelChunk;
use aseprite_loader::binary::chunks::color_profile::ColorProfile;
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerType};
use aseprite_loader::binary::chunks::old_palette::OldPaletteChunk;
use aseprite_loader::binary::chunks::palette::parse_palette_entry;
use aseprite_loader::binary::chunks::slice::SliceChunk;
use aseprite_loader::binary::chunks::tags::Tag;
use aseprite_loader::binary::chunks::tileset::TilesetChunk;
use aseprite_loader::binary::header::{Header, parse_header};
use aseprite_loader::binary::scalars::{Color, dword, parse_color, parse_string};

use crate::media::map::Properties;
use crate::{Outcome, limits};

const FRAME_MARK: [u8; 2] = [0xFA, 0xF1];
const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;

pub(super) type Palette = [[u8; 4]; 256];

pub(super) struct Document<'a> {
    pub(super) header: Header,
    pub(super) size: [u32; 2],
    /// From the bottom up, with each group before its layers.
    pub(super) layers: Vec<Layer<'a>>,
    pub(super) frames: Vec<Frame<'a>>,
    pub(super) tilesets: HashMap<u32, TilesetChunk<'a>>,
    pub(super) tags: Vec<(Tag<'a>, Properties)>,
    pub(super) slices: Vec<(SliceChunk<'a>, Properties)>,
    /// What the file has that a texture cannot hold.
    pub(super) losses: BTreeSet<String>,
    /// The groups around the next layer.
    open_groups: Vec<usize>,
    owner: Owner,
    /// Old palettes are then written only for old programs, and lack alpha.
    has_new_palette: bool,
}

pub(super) struct Layer<'a> {
    pub(super) chunk: LayerChunk<'a>,
    pub(super) group: Option<usize>,
    /// Whether it shows, as do the groups around it.
    pub(super) is_drawn: bool,
    pub(super) is_background: bool,
}

pub(super) struct Frame<'a> {
    pub(super) milliseconds: u16,
    /// By the position of their layer.
    pub(super) cels: BTreeMap<usize, CelChunk<'a>>,
    pub(super) palette: Rc<Palette>,
}

/// What the next chunk of user data belongs to.
enum Owner {
    Tag(usize),
    Slice(usize),
    /// As a warning names it.
    Other(String),
}

/// Takes a frame or a chunk, which starts with its own size, from the front of `bytes`.
fn take_sized<'a>(bytes: &mut &'a [u8], least: usize) -> Outcome<&'a [u8]> {
    let size = bytes.first_chunk().map(|size| u32::from_le_bytes(*size) as usize);
    let whole = size.and_then(|size| bytes.split_off(..size)).ok_or("it is cut short")?;
    if whole.len() < least { Err("its size is damaged".into()) } else { Ok(whole) }
}

fn hex(Color { red, green, blue, alpha }: Color) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}{alpha:02x}")
}

impl<'a> Document<'a> {
    pub(super) fn parse(bytes: &'a [u8]) -> Outcome<Document<'a>> {
        let (mut rest, header) =
            parse_header(bytes).map_err(|_| "it does not start as Aseprite's files do")?;
        let size = [header.width, header.height].map(u32::from);
        if size.contains(&0) || header.frames == 0 {
            return Err("it has no pixels".into());
        }
        limits::check(u64::from(size[0]) * u64::from(size[1]), limits::PIXELS, "pixels")?;
        let mut document = Document {
            header,
            size,
            layers: Vec::new(),
            frames: Vec::new(),
            tilesets: HashMap::new(),
            tags: Vec::new(),
            slices: Vec::new(),
            losses: BTreeSet::new(),
            open_groups: Vec::new(),
            owner: Owner::Other("the sprite".to_owned()),
            has_new_palette: false,
        };
        let [across, down] = [header.pixel_width, header.pixel_height];
        if across != down && across.min(down) != 0 {
            document.losses.insert(format!("its pixel ratio of {across}:{down} is left out"));
        }
        for number in 0..header.frames {
            document
                .add_frame(&mut rest)
                .map_err(|cause| format!("the frame {number}: {cause}"))?;
        }
        Ok(document)
    }

    fn add_frame(&mut self, rest: &mut &'a [u8]) -> Outcome {
        let (head, mut chunks) = take_sized(rest, 16)?.split_at(16);
        if head[4..6] != FRAME_MARK {
            return Err("it does not start as a frame does".into());
        }
        let word = |place: usize| u16::from_le_bytes([head[place], head[place + 1]]);
        let count = match u32::from_le_bytes([head[12], head[13], head[14], head[15]]) {
            0 => word(6).into(),
            wide => wide,
        };
        #[allow(deprecated, reason = "the oldest files have only this")]
        let milliseconds = if word(8) == 0 { self.header.speed } else { word(8) };
        let palette = self.frames.last().map(|last| Rc::clone(&last.palette));
        let palette = palette.unwrap_or_else(|| Rc::new([[0; 4]; 256]));
        let mut frame = Frame { milliseconds, cels: BTreeMap::new(), palette };
        for _ in 0..count {
            self.add_chunk(take_sized(&mut chunks, 6)?, &mut frame)?;
        }
        self.frames.push(frame);
        Ok(())
    }

    fn add_chunk(&mut self, bytes: &'a [u8], frame: &mut Frame<'a>) -> Outcome {
        let number = u16::from_le_bytes([bytes[4], bytes[5]]);
        let Some(kind) = ChunkType::from_repr(number.into()) else {
            self.losses.insert(format!("its chunks of the type {number:#06x} are left out"));
            return Ok(());
        };
        let damaged = || format!("its {kind:?} chunk is damaged");
        match kind {
            ChunkType::Palette => {
                return Ok(self.set_palette(&bytes[6..], frame).ok_or_else(damaged)?);
            }
            ChunkType::UserData => {
                return Ok(self.add_user_data(&bytes[6..]).ok_or_else(damaged)?);
            }
            // These serve only the editor.
            ChunkType::CelExtra | ChunkType::ExternalFile | ChunkType::Mask => return Ok(()),
            _ => {}
        }
        match parse_chunk(bytes).map_err(|_| damaged())?.1 {
            Chunk::Layer(layer) => self.add_layer(layer)?,
            Chunk::Cel(cel) => {
                let place = usize::from(cel.layer_index);
                let layer = self.layers.get(place).ok_or("it has a cel of no layer")?;
                self.owner = Owner::Other(format!("the cels of `{}`", layer.chunk.name));
                frame.cels.insert(place, cel);
            }
            Chunk::Tags(chunk) => {
                self.owner = Owner::Tag(self.tags.len());
                for tag in chunk.tags {
                    #[allow(deprecated, reason = "before Aseprite 1.3 the colour was no user data")]
                    let [red, green, blue] = tag.color;
                    let colour = hex(Color { red, green, blue, alpha: 255 });
                    self.tags.push((tag, [("color".to_owned(), colour.into())].into()));
                }
            }
            Chunk::Slice(slice) => {
                self.owner = Owner::Slice(self.slices.len());
                self.slices.push((slice, Properties::new()));
            }
            Chunk::Tileset(tileset) => {
                self.owner = Owner::Other(format!("the tileset `{}`", tileset.name));
                self.tilesets.insert(tileset.id, tileset);
            }
            Chunk::Palette0004(old) => self.set_old_palette(&old, frame, |byte| byte),
            Chunk::Palette0011(old) => {
                self.set_old_palette(&old, frame, |bits| bits << 2 | bits >> 4)
            }
            Chunk::ColorProfile(chunk) => {
                let is_embedded = matches!(chunk.profile, ColorProfile::EmbeddedICC(_));
                if is_embedded || chunk.fixed_gamma.is_some() {
                    self.losses.insert(
                        "its colour profile is left out, so its colours count as sRGB".into(),
                    );
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn add_layer(&mut self, chunk: LayerChunk<'a>) -> Outcome {
        self.open_groups.truncate(chunk.child_level.into());
        let group = self.open_groups.last().copied();
        // The crate's constants for the higher flags are wrong.
        let has = |flag: u16| chunk.flags.bits() & flag != 0;
        let reason = match chunk.layer_type {
            _ if !has(VISIBLE) => Some("is hidden"),
            _ if has(REFERENCE) => Some("is a reference"),
            LayerType::Unknown(_) => Some("is of an unknown kind"),
            _ => None,
        };
        let is_group_drawn = group.is_none_or(|group| self.layers[group].is_drawn);
        if let Some(reason) = reason.filter(|_| is_group_drawn) {
            self.losses.insert(format!("the layer `{}` {reason}, and is left out", chunk.name));
        }
        if chunk.layer_type == LayerType::Group {
            self.open_groups.push(self.layers.len());
            limits::check(
                self.open_groups.len() as u64,
                limits::DEPTH,
                "levels of groups or more",
            )?;
        }
        self.owner = Owner::Other(format!("the layer `{}`", chunk.name));
        let is_drawn = is_group_drawn && reason.is_none();
        let is_background = has(BACKGROUND);
        self.layers.push(Layer { chunk, group, is_drawn, is_background });
        Ok(())
    }

    fn set_palette(&mut self, bytes: &[u8], frame: &mut Frame<'_>) -> Option<()> {
        self.has_new_palette = true;
        let (rest, first) = dword(bytes.get(4..)?).ok()?;
        let (rest, last) = dword(rest).ok()?;
        let mut rest = rest.get(8..)?;
        // A pixel cannot name a colour past these.
        for place in first..=last.min(255) {
            let (after, entry) = parse_palette_entry(rest).ok()?;
            let Color { red, green, blue, alpha } = entry.color;
            Rc::make_mut(&mut frame.palette)[place as usize] = [red, green, blue, alpha];
            rest = after;
        }
        Some(())
    }

    fn set_old_palette(&self, chunk: &OldPaletteChunk, frame: &mut Frame<'_>, widen: fn(u8) -> u8) {
        let mut place = 0;
        for packet in chunk.packets.iter().filter(|_| !self.has_new_palette) {
            place += usize::from(packet.entries_to_skip);
            let entries = Rc::make_mut(&mut frame.palette).iter_mut().skip(place);
            for (entry, colour) in entries.zip(&packet.colors) {
                *entry = [widen(colour.red), widen(colour.green), widen(colour.blue), 255];
            }
            place += packet.colors.len();
        }
    }

    /// The crate is not asked for the properties that scripts add, since it follows them to any depth.
    fn add_user_data(&mut self, bytes: &[u8]) -> Option<()> {
        const TEXT: u32 = 1;
        const COLOUR: u32 = 2;
        const PROPERTIES: u32 = 4;
        let (mut rest, flags) = dword(bytes).ok()?;
        let mut notes = Properties::new();
        if flags & TEXT != 0 {
            let (after, text) = parse_string(rest).ok()?;
            notes.insert("data".to_owned(), text.into());
            rest = after;
        }
        if flags & COLOUR != 0 {
            notes.insert("color".to_owned(), hex(parse_color(rest).ok()?.1).into());
        }
        let owner = match &mut self.owner {
            Owner::Tag(next) => {
                *next += 1;
                self.tags.get_mut(*next - 1).map(|(tag, own)| (tag.name, own))
            }
            Owner::Slice(place) => {
                self.slices.get_mut(*place).map(|(slice, own)| (slice.name, own))
            }
            Owner::Other(name) => {
                if flags & (TEXT | PROPERTIES) != 0 {
                    self.losses.insert(format!("the user data of {name} is left out"));
                }
                None
            }
        };
        if let Some((name, properties)) = owner {
            properties.extend(notes);
            if flags & PROPERTIES != 0 {
                self.losses
                    .insert(format!("the properties that a script gave `{name}` are left out"));
            }
        }
        Some(())
    }
}
