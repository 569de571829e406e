//! Reads DDS.

mod masks;

use dds::Format;
use dds::header::{AlphaMode, Header, ParseOptions, RawHeader, ResourceDimension};

use super::encoding::Encoding;
use super::source::{Curve, Source};
use crate::media::Texture;
use crate::{Input, Outcome, importer};

/// DDS textures, with their mipmaps and the faces of a cube map.
#[importer(name = "std.dds", extensions("dds"), folder = "Media/Textures")]
fn read_dds(input: &Input<'_>, texture: &mut Texture) -> Outcome {
    super::import(input, texture)
}

pub(super) fn read(bytes: &[u8]) -> Outcome<Source> {
    let mut data = &bytes[Header::MAGIC.len()..];
    let mut raw = RawHeader::read(&mut data).map_err(|_| "its DDS header is cut short")?;
    // Some programs leave the kind of a flat texture unset.
    if let Some(extension) = raw.dx10.as_mut().filter(|own| own.resource_dimension == 0) {
        extension.resource_dimension = ResourceDimension::Texture2D.into();
    }
    let header_for = |length| {
        Header::from_raw(&raw, &ParseOptions::new_permissive(length))
            .map_err(|cause| format!("its DDS header cannot be read: {cause}"))
    };
    let stated_levels = header_for(None)?.mipmap_count();
    // Given the file's length, the crate corrects the counts that some programs get wrong.
    let header = header_for(Some(bytes.len() as u64))?;
    let format = Format::from_header(&header);
    let unpacked;
    let encoding = match &format {
        Ok(format) => Encoding::of(*format),
        Err(cause) => {
            unpacked = masks::unpacked(&raw.pixel_format, data)?
                .ok_or_else(|| format!("its pixel format is not supported: {cause}"))?;
            data = &unpacked.1;
            Encoding::Kept(unpacked.0)
        }
    };
    let mut source = Source {
        curve: format.map_or(Curve::Srgb, |format| curve_of(&header, format)),
        is_premultiplied: header.alpha_mode() == AlphaMode::Premultiplied,
        ..Source::default()
    };
    let mut levels = header.mipmap_count().get();
    if levels != stated_levels.get() {
        source.warn(format!("it states {stated_levels} levels, but has the length of {levels}"));
    }
    if let Some(slices) = header.depth().filter(|slices| header.is_volume() && *slices > 1) {
        source.warn_of_further(slices, "slices of a volume");
        if std::mem::replace(&mut levels, 1) > 1 {
            source.warn("its mipmaps are left out, since they blend the slices");
        }
    }
    source.warn_of_further(header.array_size(), "layers");
    let faces = match header.dx9().and_then(|old| old.cube_map_faces()).map(|faces| faces.count()) {
        Some(some @ ..6) => {
            source.warn(format!("its cube map has {some} of 6 faces, and only the first is kept"));
            1
        }
        _ if header.is_cube_map() => 6,
        _ => 1,
    };
    let sizes = encoding.levels([header.width(), header.height()], levels, faces)?;
    for _ in 0..faces {
        let face = sizes.iter().map(|size| encoding.take(*size, &mut data));
        source.faces.push(face.collect::<Outcome<_>>()?);
    }
    encoding.finish(&mut source);
    Ok(source)
}

/// The old header has no way to say sRGB, so its colours are taken to be that.
fn curve_of(header: &Header, format: Format) -> Curve {
    use Format::*;
    let holds_numbers = matches!(
        format,
        BC4_UNORM | BC4_SNORM | BC5_UNORM | BC5_SNORM | BC3_UNORM_NORMAL | BC3_UNORM_RXGB
    );
    if holds_numbers || (header.dx10().is_some() && !header.is_srgb()) {
        Curve::NotSrgb
    } else {
        Curve::Srgb
    }
}
