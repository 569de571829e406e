//! Writes bitmaps with their mipmaps and faces, as KTX2 and DDS.

use std::io::Write;

use ddsfile::{AlphaMode, Caps2, D3D10ResourceDimension, Dds, DxgiFormat, NewDxgiParams};
use ktx2::dfd::{Basic, Block, DataFormatFlags};
use ktx2::{Format, Header, Index, LevelIndex};

use super::texture::{warn_of_layout, warn_of_sampling};
use crate::graph::CreationGraph;
use crate::media::bitmap::Depth;
use crate::media::texture::{Image, PixelFormat, Usage};
use crate::media::{Bitmap, Texture};
use crate::{Outcome, Output, exporter};

/// The bitmap that a graph gives, with its mipmaps.
#[exporter(name = "std.bitmap", extensions("ktx2", "dds"))]
fn write_result(output: &mut Output<'_>, graph: &CreationGraph) -> Outcome {
    let bitmap = graph.result().ok_or("the graph has given no `std.Bitmap`")?;
    warn_of_sampling(output, bitmap);
    write(output, bitmap)
}

/// A texture as it is. Plain pixels get four channels.
#[exporter(name = "std.texture", extensions("ktx2", "dds"))]
fn write_texture(output: &mut Output<'_>, texture: &Texture) -> Outcome {
    warn_of_layout(output, texture);
    if let Some(value) = texture.heights.and_then(|heights| heights.no_data) {
        output.warn(format!("the file does not say that a height of {value} marks a hole"));
    }
    write(output, &texture.into())
}

/// The data of each level of each face.
type Faces = Vec<Vec<Vec<u8>>>;

fn write(output: &mut Output<'_>, bitmap: &Bitmap) -> Outcome {
    let top = bitmap.levels.first().ok_or("the bitmap is empty")?;
    check_shape(bitmap, top)?;
    let is_srgb = bitmap.usage == Usage::Colour;
    let is_dds = output.extension() == "dds";
    let format = written_format(output, top.format, is_srgb, is_dds);
    let read = |level: &Image| -> Outcome<Vec<u8>> {
        let bytes = output.read(&level.pixels)?;
        level.check(&bytes)?;
        Ok(match format.layout() {
            Some((_, depth)) => level.to_rgba(&bytes, bitmap.usage, depth)?,
            None => bytes,
        })
    };
    let faces = bitmap.faces().map(|levels| levels.iter().map(read).collect());
    let faces: Faces = faces.collect::<Outcome<_>>()?;
    if !is_dds {
        return ktx2(output, bitmap, vulkan_formats(format)[usize::from(is_srgb)], &faces);
    }
    if format == PixelFormat::Bc1 && faces.iter().flatten().any(|level| has_clear_bc1_pixel(level))
    {
        output.warn("DDS has no BC1 without alpha, so some black pixels become clear");
    }
    let names = direct3d_formats(format).expect("another format would have been decoded");
    dds(output, bitmap, names[usize::from(is_srgb)], &faces)
}

fn check_shape(bitmap: &Bitmap, top: &Image) -> Outcome {
    let is_cube = bitmap.other_faces.len() == 5 && top.width == top.height;
    if !is_cube && !bitmap.other_faces.is_empty() {
        return Err("its faces are no cube map, which has six square ones".into());
    }
    for levels in bitmap.faces() {
        if levels.len() != bitmap.levels.len() {
            return Err("its faces differ in their number of levels".into());
        }
        for (level, number) in levels.iter().zip(0..) {
            let halved = [top.width, top.height]
                .map(|side| side.checked_shr(number).unwrap_or_default().max(1));
            if level.format != top.format || [level.width, level.height] != halved {
                return Err(format!("level {number} is no half of the one before it").into());
            }
        }
    }
    Ok(())
}

fn written_format(
    output: &mut Output<'_>,
    own: PixelFormat,
    is_srgb: bool,
    is_dds: bool,
) -> PixelFormat {
    match own.layout() {
        Some((_, Depth::Byte)) => PixelFormat::Rgba8,
        Some((_, Depth::Short)) if is_srgb => {
            output.warn("there is no sRGB format of 16 bits, so it gets 8");
            PixelFormat::Rgba8
        }
        Some((_, Depth::Short)) => PixelFormat::Rgba16,
        Some((_, Depth::Float)) => PixelFormat::RgbaF32,
        None if is_dds && direct3d_formats(own).is_none() => {
            output.warn(format!("DDS cannot hold {own:?}, so it is decoded; KTX2 keeps it"));
            PixelFormat::Rgba8
        }
        None => own,
    }
}

/// Without sRGB, and with it. Plain pixels have four channels by now.
fn vulkan_formats(format: PixelFormat) -> [Format; 2] {
    match format {
        PixelFormat::Rgba16 => [Format::R16G16B16A16_UNORM; 2],
        PixelFormat::RgbaF32 => [Format::R32G32B32A32_SFLOAT; 2],
        PixelFormat::Bc1 => [Format::BC1_RGB_UNORM_BLOCK, Format::BC1_RGB_SRGB_BLOCK],
        PixelFormat::Bc1Alpha => [Format::BC1_RGBA_UNORM_BLOCK, Format::BC1_RGBA_SRGB_BLOCK],
        PixelFormat::Bc3 => [Format::BC3_UNORM_BLOCK, Format::BC3_SRGB_BLOCK],
        PixelFormat::Bc5 => [Format::BC5_UNORM_BLOCK; 2],
        PixelFormat::Bc6h => [Format::BC6H_UFLOAT_BLOCK; 2],
        PixelFormat::Bc7 => [Format::BC7_UNORM_BLOCK, Format::BC7_SRGB_BLOCK],
        PixelFormat::Astc4x4 => [Format::ASTC_4x4_UNORM_BLOCK, Format::ASTC_4x4_SRGB_BLOCK],
        PixelFormat::Etc2Rgb => [Format::ETC2_R8G8B8_UNORM_BLOCK, Format::ETC2_R8G8B8_SRGB_BLOCK],
        PixelFormat::Etc2Rgba => {
            [Format::ETC2_R8G8B8A8_UNORM_BLOCK, Format::ETC2_R8G8B8A8_SRGB_BLOCK]
        }
        PixelFormat::EacRg => [Format::EAC_R11G11_UNORM_BLOCK; 2],
        _ => [Format::R8G8B8A8_UNORM, Format::R8G8B8A8_SRGB],
    }
}

/// Without sRGB, and with it. `None` for the formats of phones.
fn direct3d_formats(format: PixelFormat) -> Option<[DxgiFormat; 2]> {
    Some(match format {
        PixelFormat::Rgba8 => [DxgiFormat::R8G8B8A8_UNorm, DxgiFormat::R8G8B8A8_UNorm_sRGB],
        PixelFormat::Rgba16 => [DxgiFormat::R16G16B16A16_UNorm; 2],
        PixelFormat::RgbaF32 => [DxgiFormat::R32G32B32A32_Float; 2],
        PixelFormat::Bc1 | PixelFormat::Bc1Alpha => {
            [DxgiFormat::BC1_UNorm, DxgiFormat::BC1_UNorm_sRGB]
        }
        PixelFormat::Bc3 => [DxgiFormat::BC3_UNorm, DxgiFormat::BC3_UNorm_sRGB],
        PixelFormat::Bc5 => [DxgiFormat::BC5_UNorm; 2],
        PixelFormat::Bc6h => [DxgiFormat::BC6H_UF16; 2],
        PixelFormat::Bc7 => [DxgiFormat::BC7_UNorm, DxgiFormat::BC7_UNorm_sRGB],
        _ => return None,
    })
}

/// In a block whose first colour is not above its second, the index 3 is clear if there is alpha.
pub(super) fn has_clear_bc1_pixel(blocks: &[u8]) -> bool {
    blocks.as_chunks().0.iter().any(|block| {
        let bits = u64::from_le_bytes(*block);
        let indices = bits >> 32;
        bits as u16 <= (bits >> 16) as u16 && indices & indices >> 1 & 0x5555_5555 != 0
    })
}

fn dds(output: &mut Output<'_>, bitmap: &Bitmap, format: DxgiFormat, faces: &Faces) -> Outcome {
    let is_cubemap = faces.len() > 1;
    let mut file = Dds::new_dxgi(NewDxgiParams {
        width: bitmap.levels[0].width,
        height: bitmap.levels[0].height,
        depth: None,
        format,
        mipmap_levels: Some(bitmap.levels.len() as u32),
        array_layers: Some(faces.len() as u32),
        caps2: is_cubemap.then_some(Caps2::CUBEMAP | Caps2::CUBEMAP_ALLFACES),
        is_cubemap,
        resource_dimension: D3D10ResourceDimension::Texture2D,
        alpha_mode: if bitmap.is_premultiplied {
            AlphaMode::PreMultiplied
        } else {
            AlphaMode::Straight
        },
    })?;
    file.data = Vec::new();
    file.write(output)?;
    Ok(faces.iter().flatten().try_for_each(|level| output.write_all(level))?)
}

fn ktx2(output: &mut Output<'_>, bitmap: &Bitmap, format: Format, faces: &Faces) -> Outcome {
    let levels = bitmap.levels.len();
    let (mut basic, type_size) = Basic::from_format(format)?;
    basic.flags.set(DataFormatFlags::ALPHA_PREMULTIPLIED, bitmap.is_premultiplied);
    let alignment = usize::from(basic.bytes_planes[0]).max(4);
    let block = Block::Basic(basic).to_vec();
    let start = Header::LENGTH + levels * LevelIndex::LENGTH;
    let header = Header {
        format: Some(format),
        type_size,
        pixel_width: bitmap.levels[0].width,
        pixel_height: bitmap.levels[0].height,
        pixel_depth: 0,
        layer_count: 0,
        face_count: faces.len() as u32,
        level_count: levels as u32,
        supercompression_scheme: None,
        index: Index {
            dfd_byte_offset: start as u32,
            dfd_byte_length: 4 + block.len() as u32,
            kvd_byte_offset: 0,
            kvd_byte_length: 0,
            sgd_byte_offset: 0,
            sgd_byte_length: 0,
        },
    };
    let mut bytes = header.as_bytes().to_vec();
    bytes.resize(start, 0);
    bytes.extend(header.index.dfd_byte_length.to_le_bytes().into_iter().chain(block));
    // The smallest level comes first.
    for number in (0..levels).rev() {
        bytes.resize(bytes.len().next_multiple_of(alignment), 0);
        let length = faces.iter().map(|face| face[number].len() as u64).sum();
        let entry = LevelIndex {
            byte_offset: bytes.len() as u64,
            byte_length: length,
            uncompressed_byte_length: length,
        };
        bytes[Header::LENGTH + number * LevelIndex::LENGTH..][..LevelIndex::LENGTH]
            .copy_from_slice(&entry.as_bytes());
        for face in faces {
            bytes.extend_from_slice(&face[number]);
        }
    }
    Ok(output.write_all(&bytes)?)
}
