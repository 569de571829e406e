//! OpenEXR.

use std::io::Cursor;

use exr::block::lines::LineRef;
use exr::block::reader::ChunksReader;
use exr::math::RoundingMode;
use exr::meta::BlockDescription;
use exr::meta::attribute::{EnvironmentMap, LevelMode, SampleType};
use exr::meta::header::Header;
use exr::prelude::f16;

use super::raster::check_size;
use super::source::{Source, Surface};
use crate::media::Texture;
use crate::media::texture::PixelFormat;
use crate::{Input, Outcome, importer};

/// Past this many, channels are only counted.
const MOST_NAMED: usize = 12;

/// OpenEXR images, as floats. One that is twice as wide as high is a panorama.
#[importer(name = "std.exr", extensions("exr"), folder = "Media/Textures")]
fn read_exr(input: &Input<'_>, texture: &mut Texture) -> Outcome {
    super::import(input, texture)
}

/// The channels that make the image.
struct Choice {
    part: usize,
    /// The channel of that part for each of ours.
    channels: Vec<usize>,
}

pub(super) fn read(bytes: &[u8]) -> Outcome<Source> {
    let reader = exr::block::read(Cursor::new(bytes), false).map_err(explained)?;
    let headers = reader.headers().to_vec();
    let choice = Choice::among(&headers).ok_or("it has no channels")?;
    let header = &headers[choice.part];
    let mut source = Source::default();
    let mut levels = blank_levels(&mut source, header, choice.channels.len())?;
    let count = levels.len();
    let chunks = reader.filter_chunks(false, |_, _, block| {
        block.layer == choice.part && block.level.x() == block.level.y() && block.level.x() < count
    });
    let decompressed = chunks.map_err(explained)?.decompress_sequential(false, |_, block| {
        // The crate does not check that a chunk is the one which its table has promised.
        let level =
            levels.get_mut(block.index.level.x()).filter(|_| block.index.layer == choice.part);
        let level = level.ok_or(exr::error::Error::Invalid("table of chunks".into()))?;
        block.lines(&header.channels).try_for_each(|line| copy(line, header, &choice, level))
    });
    decompressed.map_err(explained)?;
    source.faces = vec![levels];
    // The format defines its colours so.
    source.is_premultiplied = choice.channels.len() == 4;
    choice.warn_of_the_rest(&mut source, &headers);
    note_attributes(&mut source, header);
    Ok(source)
}

fn explained(error: exr::error::Error) -> String {
    match error {
        exr::error::Error::NotSupported(what) => {
            format!("this OpenEXR file cannot be read: {what}")
        }
        other => format!("this OpenEXR file is damaged or cut short: {other}"),
    }
}

/// With the name of its part, if that is not in the channel's own.
fn full_name(header: &Header, channel: usize) -> String {
    let own = header.channels.list[channel].name.to_string();
    match &header.own_attributes.layer_name {
        Some(part) if !own.contains('.') => format!("{part}.{own}"),
        _ => own,
    }
}

impl Choice {
    /// Colours come before brightness, and that before any other channel.
    fn among(headers: &[Header]) -> Option<Choice> {
        let mut all = Vec::new();
        for (part, header) in headers.iter().enumerate() {
            let names: Vec<_> =
                header.channels.list.iter().map(|own| own.name.to_string()).collect();
            for (channel, name) in names.iter().enumerate() {
                let (layer, letter) = name.split_at(name.rfind('.').map_or(0, |dot| dot + 1));
                // The format keeps its channels in order.
                let find = |letter: &str| {
                    let spellings = [letter.to_owned(), letter.to_lowercase()];
                    let mut wanted = spellings.iter().map(|letter| format!("{layer}{letter}"));
                    wanted.find_map(|name| names.binary_search(&name).ok())
                };
                let (kind, colours) = match (letter, find("G"), find("B")) {
                    ("R" | "r", Some(green), Some(blue)) => (0, vec![channel, green, blue]),
                    // A blue that no channel fills stays black.
                    ("R" | "r", Some(green), None) => (1, vec![channel, green, usize::MAX]),
                    ("Y" | "y", ..) if layer.is_empty() => (1, vec![channel]),
                    _ => (2, vec![channel]),
                };
                let channels = match (find("A").filter(|_| kind < 2), &colours[..]) {
                    (Some(alpha), &[grey]) => vec![grey, grey, grey, alpha],
                    (alpha, _) => colours.into_iter().chain(alpha).collect(),
                };
                // Blender calls the finished picture "Combined".
                let is_main = layer.is_empty() || layer.ends_with("Combined.");
                all.push(((kind, !is_main), Choice { part, channels }));
            }
        }
        all.into_iter().min_by_key(|(rank, _)| *rank).map(|(_, choice)| choice)
    }

    fn warn_of_the_rest(&self, source: &mut Source, headers: &[Header]) {
        let mut rest = Vec::new();
        for (part, header) in headers.iter().enumerate() {
            for (channel, description) in header.channels.list.iter().enumerate() {
                let name = full_name(header, channel);
                if part != self.part || !self.channels.contains(&channel) {
                    rest.push(format!("`{name}`"));
                } else if description.sample_type == SampleType::U32 {
                    source.warn(format!("the integers of `{name}` become floats, with 24 bits"));
                }
            }
        }
        let more = rest.len().saturating_sub(MOST_NAMED);
        rest.truncate(MOST_NAMED);
        rest.extend((more > 0).then(|| format!("and {more} more")));
        if !rest.is_empty() {
            source.warn(format!("these channels are left out: {}", rest.join(", ")));
        }
    }
}

/// The image is the display window. It is black and clear where the file has no data.
fn blank_levels(source: &mut Source, header: &Header, channels: usize) -> Outcome<Vec<Surface>> {
    let format = match channels {
        1 => PixelFormat::GreyF32,
        3 => PixelFormat::RgbF32,
        _ => PixelFormat::RgbaF32,
    };
    let (shown, data) = (header.shared_attributes.display_window, header.data_window());
    for size in [shown.size, data.size] {
        let (width, height) = (size.width().try_into()?, size.height().try_into()?);
        check_size(width, height, format.size_of(width, height))?;
    }
    if !shown.contains(data) {
        source.warn("the pixels outside its display window are left out");
    }
    let (width, height) = (shown.size.width() as u32, shown.size.height() as u32);
    let count = match header.blocks {
        BlockDescription::Tiles(tiles) if tiles.level_mode != LevelMode::Singular => {
            let rounds_down = tiles.rounding_mode == RoundingMode::Down
                || (width.is_power_of_two() && height.is_power_of_two());
            if tiles.level_mode == LevelMode::MipMap && rounds_down && shown == data {
                width.max(height).ilog2() + 1
            } else {
                source.warn("its smaller levels are left out, since they are no mipmaps that a graphics card takes");
                1
            }
        }
        _ => 1,
    };
    let level = |number: u32| {
        let [width, height] = [width, height].map(|side: u32| (side >> number).max(1));
        Surface { width, height, format, bytes: vec![0; format.size_of(width, height) as usize] }
    };
    Ok((0..count).map(level).collect())
}

/// Puts a row of one channel in its place.
fn copy(
    line: LineRef<'_>,
    header: &Header,
    choice: &Choice,
    level: &mut Surface,
) -> exr::error::UnitResult {
    let channel = line.location.channel;
    if !choice.channels.contains(&channel) {
        return Ok(());
    }
    let values: exr::error::Result<Vec<f32>> = match header.channels.list[channel].sample_type {
        SampleType::F16 => line.read_samples::<f16>().map(|value| Ok(value?.to_f32())).collect(),
        SampleType::F32 => line.read_samples().collect(),
        SampleType::U32 => line.read_samples::<u32>().map(|value| Ok(value? as f32)).collect(),
    };
    let (data, shown) = (header.data_window(), header.shared_attributes.display_window);
    let position = line.location.position;
    let left = position.x() as i64 + i64::from(data.position.x()) - i64::from(shown.position.x());
    let y = position.y() as i64 + i64::from(data.position.y()) - i64::from(shown.position.y());
    let (width, height) = (i64::from(level.width), i64::from(level.height));
    let numbers = level.bytes.as_chunks_mut().0;
    for (x, value) in (left..).zip(values?) {
        if (0..width).contains(&x) && (0..height).contains(&y) {
            let pixel = &mut numbers[(y * width + x) as usize * choice.channels.len()..];
            for (target, _) in
                pixel.iter_mut().zip(&choice.channels).filter(|(_, own)| **own == channel)
            {
                *target = value.to_le_bytes();
            }
        }
    }
    Ok(())
}

fn note_attributes(source: &mut Source, header: &Header) {
    let shared = &header.shared_attributes;
    if let Some(stated) = shared.chromaticities {
        let points = [stated.red, stated.green, stated.blue, stated.white];
        source.note_primaries(points.map(|point| [point.x(), point.y()]));
    }
    if shared.pixel_aspect != 1.0 {
        source.warn(format!("its pixel aspect ratio of {} is not applied", shared.pixel_aspect));
    }
    match header.own_attributes.environment_map {
        Some(EnvironmentMap::LatitudeLongitude) => source.is_panorama = true,
        Some(EnvironmentMap::Cube) => {
            source.warn("the faces of its cube map stay one image, each below the other");
        }
        None => {}
    }
}
