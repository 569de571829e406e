//! Writes bitmaps with their mipmaps, as KTX2 and DDS.

use std::io::Write;

use ddsfile::{AlphaMode, D3D10ResourceDimension, Dds, DxgiFormat, NewDxgiParams};
use ktx2::dfd::{Basic, Block, DataFormatFlags};
use ktx2::{Format, Header, Index, LevelIndex};

use crate::graph::CreationGraph;
use crate::media::bitmap::Depth;
use crate::media::texture::{PixelFormat, Usage};
use crate::media::{Bitmap, Texture};
use crate::{Outcome, Output, exporter};

/// The bitmap that a graph gives, with its mipmaps.
#[exporter(name = "std.bitmap", extensions("ktx2", "dds"))]
fn write_result(output: &mut Output<'_>, graph: &CreationGraph) -> Outcome {
    write(output, graph.result().ok_or("the graph has given no `std.Bitmap`")?)
}

/// A texture as it is, with four channels.
#[exporter(name = "std.texture", extensions("ktx2", "dds"))]
fn write_texture(output: &mut Output<'_>, texture: &Texture) -> Outcome {
    write(output, &texture.into())
}

fn write(output: &mut Output<'_>, bitmap: &Bitmap) -> Outcome {
    let top = bitmap.levels.first().ok_or("the bitmap is empty")?;
    let is_srgb = bitmap.usage == Usage::Colour;
    let mut depth = top.format.layout().map(|(_, depth)| depth);
    if depth == Some(Depth::Short) && is_srgb {
        output.warn("there is no sRGB format of 16 bits, so it gets 8");
        depth = Some(Depth::Byte);
    }
    let mut levels = Vec::new();
    for (level, number) in bitmap.levels.iter().zip(0..) {
        let halved =
            [top.width, top.height].map(|it| it.checked_shr(number).unwrap_or_default().max(1));
        if level.format != top.format || [level.width, level.height] != halved {
            return Err(format!("level {number} is no half of the one before it").into());
        }
        let bytes = output.read(&level.pixels)?;
        level.check(&bytes)?;
        levels.push(match depth {
            Some(depth) => level.to_rgba(&bytes, bitmap.usage, depth)?,
            None => bytes,
        });
    }
    let formats = match (top.format, depth, is_srgb) {
        (_, Some(Depth::Byte), true) => (Format::R8G8B8A8_SRGB, DxgiFormat::R8G8B8A8_UNorm_sRGB),
        (_, Some(Depth::Byte), false) => (Format::R8G8B8A8_UNORM, DxgiFormat::R8G8B8A8_UNorm),
        (_, Some(Depth::Short), _) => (Format::R16G16B16A16_UNORM, DxgiFormat::R16G16B16A16_UNorm),
        (_, Some(Depth::Float), _) => (Format::R32G32B32A32_SFLOAT, DxgiFormat::R32G32B32A32_Float),
        (PixelFormat::Bc1, _, true) => (Format::BC1_RGB_SRGB_BLOCK, DxgiFormat::BC1_UNorm_sRGB),
        (PixelFormat::Bc1, _, false) => (Format::BC1_RGB_UNORM_BLOCK, DxgiFormat::BC1_UNorm),
        (PixelFormat::Bc3, _, true) => (Format::BC3_SRGB_BLOCK, DxgiFormat::BC3_UNorm_sRGB),
        (PixelFormat::Bc3, _, false) => (Format::BC3_UNORM_BLOCK, DxgiFormat::BC3_UNorm),
        (PixelFormat::Bc5, ..) => (Format::BC5_UNORM_BLOCK, DxgiFormat::BC5_UNorm),
        (_, _, true) => (Format::BC7_SRGB_BLOCK, DxgiFormat::BC7_UNorm_sRGB),
        (_, _, false) => (Format::BC7_UNORM_BLOCK, DxgiFormat::BC7_UNorm),
    };
    if output.extension() == "dds" {
        dds(output, bitmap, formats.1, &levels)
    } else {
        ktx2(output, bitmap, formats.0, &levels)
    }
}

fn dds(
    output: &mut Output<'_>,
    bitmap: &Bitmap,
    format: DxgiFormat,
    levels: &[Vec<u8>],
) -> Outcome {
    let mut file = Dds::new_dxgi(NewDxgiParams {
        width: bitmap.levels[0].width,
        height: bitmap.levels[0].height,
        depth: None,
        format,
        mipmap_levels: Some(levels.len() as u32),
        array_layers: None,
        caps2: None,
        is_cubemap: false,
        resource_dimension: D3D10ResourceDimension::Texture2D,
        alpha_mode: if bitmap.is_premultiplied {
            AlphaMode::PreMultiplied
        } else {
            AlphaMode::Straight
        },
    })?;
    file.data = levels.concat();
    Ok(file.write(output)?)
}

fn ktx2(output: &mut Output<'_>, bitmap: &Bitmap, format: Format, levels: &[Vec<u8>]) -> Outcome {
    let (mut basic, type_size) = Basic::from_format(format)?;
    basic.flags.set(DataFormatFlags::ALPHA_PREMULTIPLIED, bitmap.is_premultiplied);
    let alignment = usize::from(basic.bytes_planes[0]).max(4);
    let block = Block::Basic(basic).to_vec();
    let start = Header::LENGTH + levels.len() * LevelIndex::LENGTH;
    let header = Header {
        format: Some(format),
        type_size,
        pixel_width: bitmap.levels[0].width,
        pixel_height: bitmap.levels[0].height,
        pixel_depth: 0,
        layer_count: 0,
        face_count: 1,
        level_count: levels.len() as u32,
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
    for (number, level) in levels.iter().enumerate().rev() {
        bytes.resize(bytes.len().next_multiple_of(alignment), 0);
        let length = level.len() as u64;
        let entry = LevelIndex {
            byte_offset: bytes.len() as u64,
            byte_length: length,
            uncompressed_byte_length: length,
        };
        bytes[Header::LENGTH + number * LevelIndex::LENGTH..][..LevelIndex::LENGTH]
            .copy_from_slice(&entry.as_bytes());
        bytes.extend_from_slice(level);
    }
    Ok(output.write_all(&bytes)?)
}
