//! Draws a frame's layers over each other.

use std::borrow::Cow;
use std::io::Read;

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::chunks::layer::LayerType;
use aseprite_loader::binary::color_depth::ColorDepth;
use image::RgbaImage;

use super::blend::{blend, scaled};
use super::document::{Document, Layer};
use crate::codecs::json::fields::within;
use crate::outcome::guarded;
use crate::{Input, Outcome, limits};

/// Flags of the file's header.
const LAYERS_HAVE_OPACITY: u32 = 1;
const GROUPS_ARE_BLENDED: u32 = 2;

struct Painter<'a> {
    input: &'a Input<'a>,
    document: &'a Document<'a>,
    frame: usize,
}

pub(super) fn frame(
    input: &Input<'_>,
    document: &Document<'_>,
    frame: usize,
) -> Outcome<RgbaImage> {
    input.go_on()?;
    Painter { input, document, frame }.group(None)
}

impl Painter<'_> {
    fn group(&self, group: Option<usize>) -> Outcome<RgbaImage> {
        let Document { layers, frames, size, header, .. } = self.document;
        let cels = &frames[self.frame].cels;
        // Unless groups are blended as wholes, they only hide their layers.
        let mut members: Vec<usize> = match header.flags & GROUPS_ARE_BLENDED {
            0 => cels.keys().copied().collect(),
            _ => (0..layers.len()).filter(|place| layers[*place].group == group).collect(),
        };
        members.retain(|place| layers[*place].is_drawn);
        // A cel's z-index moves it up or down by so many layers.
        members.sort_by_key(|place| {
            let shift = cels.get(place).map_or(0, |cel| i64::from(cel.z_index));
            (*place as i64 + shift, shift)
        });
        self.input.count_stored(4 * u64::from(size[0]) * u64::from(size[1]))?;
        let mut canvas = RgbaImage::new(size[0], size[1]);
        for place in members {
            let layer = &layers[place];
            if let Some(cel) = cels.get(&place) {
                let name = layer.chunk.name;
                within(format_args!("the frame {} of the layer `{name}`", self.frame), || {
                    guarded("its decoder", || self.cel(&mut canvas, layer, cel))
                })?;
            } else if layer.chunk.layer_type == LayerType::Group {
                self.lay(&mut canvas, &self.group(Some(place))?, [0; 2], layer, 255);
            }
        }
        Ok(canvas)
    }

    fn cel(&self, canvas: &mut RgbaImage, layer: &Layer<'_>, own: &CelChunk<'_>) -> Outcome {
        let cel = match own.content {
            CelContent::LinkedCel { frame_position } => {
                let frame = self.document.frames.get(usize::from(frame_position));
                let linked = frame.and_then(|frame| frame.cels.get(&own.layer_index.into()));
                linked.ok_or("it is linked to a cel that does not exist")?
            }
            _ => own,
        };
        let image = match &cel.content {
            CelContent::Image(image) => {
                let size = [image.width, image.height].map(u32::from);
                self.pixels(image.data, image.compressed, size, layer)?
            }
            CelContent::CompressedTilemap { .. } => self.tilemap(&cel.content, layer)?,
            CelContent::LinkedCel { .. } => return Err("it is linked to another link".into()),
            CelContent::Unknown { cel_type, .. } => {
                return Err(format!("cels of the type {cel_type} are not supported").into());
            }
        };
        self.lay(canvas, &image, [own.x, own.y].map(i64::from), layer, own.opacity);
        Ok(())
    }

    fn lay(
        &self,
        canvas: &mut RgbaImage,
        image: &RgbaImage,
        corner: [i64; 2],
        layer: &Layer<'_>,
        opacity: u8,
    ) {
        let has_opacity = self.document.header.flags & LAYERS_HAVE_OPACITY != 0;
        let of_layer = if has_opacity { layer.chunk.opacity } else { 255 };
        let opacity = scaled(opacity.into(), of_layer.into());
        let mode = layer.chunk.blend_mode;
        if let BlendMode::Unknown(number) = mode {
            let name = layer.chunk.name;
            self.input
                .warn(format!("the layer `{name}` blends normally, as {number} is no known mode"));
        }
        for (x, y, pixel) in image.enumerate_pixels().filter(|(.., pixel)| pixel.0[3] != 0) {
            let [x, y] = [corner[0] + i64::from(x), corner[1] + i64::from(y)].map(u32::try_from);
            if let (Ok(x), Ok(y)) = (x, y)
                && let Some(below) = canvas.get_pixel_mut_checked(x, y)
            {
                below.0 = blend(below.0, pixel.0, opacity, mode);
            }
        }
    }

    fn unpacked<'b>(&self, data: &'b [u8], is_packed: bool, size: u64) -> Outcome<Cow<'b, [u8]>> {
        self.input.count_stored(size)?;
        let mut bytes = Cow::Borrowed(&data[..data.len().min(size as usize)]);
        if is_packed {
            let mut unpacked = Vec::new();
            let read =
                flate2::bufread::ZlibDecoder::new(data).take(size).read_to_end(&mut unpacked);
            read.map_err(|cause| format!("its zlib data is damaged: {cause}"))?;
            bytes = Cow::Owned(unpacked);
        }
        if bytes.len() as u64 == size { Ok(bytes) } else { Err("its data is cut short".into()) }
    }

    fn pixels(
        &self,
        data: &[u8],
        is_packed: bool,
        size: [u32; 2],
        layer: &Layer<'_>,
    ) -> Outcome<RgbaImage> {
        let Document { header, frames, .. } = self.document;
        let count = u64::from(size[0]) * u64::from(size[1]);
        limits::check(count, limits::PIXELS, "pixels")?;
        let depth = header.color_depth;
        let pixel_size =
            depth.pixel_size().ok_or(format!("{} bits are no colour depth", depth.bpp()))?;
        let bytes = self.unpacked(data, is_packed, count * pixel_size as u64)?;
        let rgba = match depth {
            ColorDepth::Grayscale => {
                let pairs = bytes.as_chunks().0.iter();
                pairs.flat_map(|[grey, alpha]| [*grey, *grey, *grey, *alpha]).collect()
            }
            ColorDepth::Indexed => {
                let mut palette = *frames[self.frame].palette;
                if !layer.is_background {
                    palette[usize::from(header.transparent_index)] = [0; 4];
                }
                bytes.iter().flat_map(|index| palette[usize::from(*index)]).collect()
            }
            _ => bytes.into_owned(),
        };
        Ok(RgbaImage::from_raw(size[0], size[1], rgba).ok_or("its data is cut short")?)
    }

    fn tilemap(&self, content: &CelContent<'_>, layer: &Layer<'_>) -> Outcome<RgbaImage> {
        let CelContent::CompressedTilemap {
            width,
            height,
            bits_per_tile: 32,
            bitmask_tile_id,
            bitmask_x_flip,
            bitmask_y_flip,
            bitmask_diagonal_flip,
            data,
        } = *content
        else {
            return Err("only tilemaps with 32 bits for a tile are supported".into());
        };
        let tileset = layer.chunk.tileset_index.and_then(|id| self.document.tilesets.get(&id));
        let tileset = tileset.ok_or("its tileset is missing")?;
        let Some(tiles) = &tileset.tiles else {
            let name = layer.chunk.name;
            self.input
                .warn(format!("the layer `{name}` is left out, as its tiles are in another file"));
            return Ok(RgbaImage::new(0, 0));
        };
        let [tile_width, tile_height] = [tileset.width, tileset.height].map(u32::from);
        let size = [u32::from(width) * tile_width, u32::from(height) * tile_height];
        let count = u64::from(size[0]) * u64::from(size[1]);
        limits::check(count, limits::PIXELS, "pixels")?;
        self.input.count_stored(count)?;
        if count == 0 {
            return Ok(RgbaImage::new(0, 0));
        }
        // The tiles lie below each other.
        let strip_size = [tile_width, tile_height.saturating_mul(tileset.number_of_tiles)];
        let strip = self.pixels(tiles.data, true, strip_size, layer)?;
        let cells = self.unpacked(data, true, 4 * u64::from(width) * u64::from(height))?;
        let cells: &[[u8; 4]] = cells.as_chunks().0;
        // The crate reads these two in the wrong order. Aseprite gives X the higher bit.
        let flips_x = bitmask_x_flip.max(bitmask_y_flip);
        let flips_y = bitmask_x_flip.min(bitmask_y_flip);
        Ok(RgbaImage::from_fn(size[0], size[1], |x, y| {
            let place = (y / tile_height) as usize * usize::from(width) + (x / tile_width) as usize;
            let cell = u32::from_le_bytes(cells[place]);
            let mirrored = |along: u32, length: u32, flag: u32| {
                if cell & flag == 0 { along % length } else { length - 1 - along % length }
            };
            let mut inner = [mirrored(x, tile_width, flips_x), mirrored(y, tile_height, flips_y)];
            if cell & bitmask_diagonal_flip != 0 {
                inner.reverse();
            }
            let tile = cell & bitmask_tile_id;
            if tile < tileset.number_of_tiles && inner[0] < tile_width && inner[1] < tile_height {
                strip[(inner[0], tile * tile_height + inner[1])]
            } else {
                [0; 4].into()
            }
        }))
    }
}
