//! Reads KTX2.

#[cfg(feature = "basis")]
mod basis;
mod formats;
mod metadata;

use std::borrow::Cow;
use std::io::Read;

use ktx2::{Format, Level, Reader, SupercompressionScheme};

use super::source::Source;
use crate::media::Texture;
use crate::{Input, Outcome, importer};

/// KTX2 textures, with their mipmaps and the faces of a cube map.
#[importer(name = "std.ktx2", extensions("ktx2"), folder = "Media/Textures")]
fn read_ktx2(input: &Input<'_>, texture: &mut Texture) -> Outcome {
    super::import(input, texture)
}

/// The part of a file that is kept.
#[derive(Clone, Copy)]
struct Extent {
    size: [u32; 2],
    levels: u32,
    faces: usize,
}

pub(super) fn read(bytes: &[u8]) -> Outcome<Source> {
    let file = Reader::new(bytes)
        .map_err(|cause| format!("this KTX2 file is damaged or cut short: {cause}"))?;
    let header = file.header();
    if !matches!(header.face_count, 1 | 6) {
        return Err(format!("it has {} faces, and must have 1 or 6", header.face_count).into());
    }
    let mut extent = Extent {
        size: [header.pixel_width, header.pixel_height.max(1)],
        levels: header.level_count.max(1),
        faces: header.face_count as usize,
    };
    let mut source = Source::default();
    source.faces.resize_with(extent.faces, Vec::new);
    source.warn_of_further(header.layer_count, "layers");
    source.warn_of_further(header.pixel_depth, "slices of a volume");
    if header.pixel_depth > 1 && std::mem::replace(&mut extent.levels, 1) > 1 {
        source.warn("its mipmaps are left out, since they blend the slices");
    }
    match header.format {
        // The last two are how Basis Universal stores a high dynamic range.
        None | Some(Format::ASTC_4x4_SFLOAT_BLOCK | Format::ASTC_6x6_SFLOAT_BLOCK) => {
            #[cfg(feature = "basis")]
            basis::read_levels(&file, extent, &mut source)?;
            #[cfg(not(feature = "basis"))]
            return Err("reading Basis Universal needs the feature `basis`".into());
        }
        Some(format) => read_levels(&file, format, extent, &mut source)?,
    }
    metadata::apply(&file, &mut source)?;
    Ok(source)
}

fn read_levels(
    file: &Reader<&[u8]>,
    format: Format,
    extent: Extent,
    source: &mut Source,
) -> Outcome {
    let encoding = formats::encoding_of(format)
        .ok_or_else(|| format!("its pixel format {format:?} is not supported"))?;
    let sizes = encoding.levels(extent.size, extent.levels, extent.faces)?;
    let scheme = file.header().supercompression_scheme;
    for (number, (level, size)) in file.levels().zip(sizes).enumerate() {
        // The faces of the first layer come first.
        let inflated = inflated(&level, scheme, encoding.length(size) * extent.faces as u64)
            .map_err(|cause| format!("its level {number} cannot be unpacked: {cause}"))?;
        let mut data = &*inflated;
        for face in &mut source.faces {
            face.push(encoding.take(size, &mut data)?);
        }
    }
    encoding.finish(source);
    Ok(())
}

/// No more than `wanted` bytes are unpacked, whatever the file claims.
fn inflated<'a>(
    level: &Level<'a>,
    scheme: Option<SupercompressionScheme>,
    wanted: u64,
) -> Outcome<Cow<'a, [u8]>> {
    let stream: Box<dyn Read> = match scheme {
        None => return Ok(level.data.into()),
        Some(SupercompressionScheme::Zstandard) => {
            Box::new(ruzstd::StreamingDecoder::new(level.data)?)
        }
        Some(SupercompressionScheme::ZLIB) => Box::new(flate2::read::ZlibDecoder::new(level.data)),
        Some(other) => return Err(format!("{other:?} is not supported for its format").into()),
    };
    let mut bytes = Vec::new();
    stream.take(wanted).read_to_end(&mut bytes)?;
    Ok(bytes.into())
}
