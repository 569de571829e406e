//! The formats of Vulkan, by which KTX2 names its pixels.

use dds::Format as Stored;
use ktx2::Format as Vk;

use super::super::encoding::Encoding;
use crate::media::texture::PixelFormat;

/// In Vulkan's order, where each comes once without sRGB and once with it.
const ASTC: [Stored; 14] = [
    Stored::ASTC_4X4_UNORM,
    Stored::ASTC_5X4_UNORM,
    Stored::ASTC_5X5_UNORM,
    Stored::ASTC_6X5_UNORM,
    Stored::ASTC_6X6_UNORM,
    Stored::ASTC_8X5_UNORM,
    Stored::ASTC_8X6_UNORM,
    Stored::ASTC_8X8_UNORM,
    Stored::ASTC_10X5_UNORM,
    Stored::ASTC_10X6_UNORM,
    Stored::ASTC_10X8_UNORM,
    Stored::ASTC_10X10_UNORM,
    Stored::ASTC_12X10_UNORM,
    Stored::ASTC_12X12_UNORM,
];

pub(super) fn encoding_of(format: Vk) -> Option<Encoding> {
    Some(match format {
        Vk::R16G16B16_UNORM => Encoding::Kept(PixelFormat::Rgb16),
        Vk::R16G16B16_SFLOAT => Encoding::RgbHalf,
        Vk::BC1_RGB_UNORM_BLOCK | Vk::BC1_RGB_SRGB_BLOCK => Encoding::Kept(PixelFormat::Bc1),
        Vk::ETC2_R8G8B8_UNORM_BLOCK | Vk::ETC2_R8G8B8_SRGB_BLOCK => {
            Encoding::Kept(PixelFormat::Etc2Rgb)
        }
        Vk::ETC2_R8G8B8A8_UNORM_BLOCK | Vk::ETC2_R8G8B8A8_SRGB_BLOCK => {
            Encoding::Kept(PixelFormat::Etc2Rgba)
        }
        Vk::ETC2_R8G8B8A1_UNORM_BLOCK | Vk::ETC2_R8G8B8A1_SRGB_BLOCK => Encoding::Etc2WithHoles,
        Vk::EAC_R11_UNORM_BLOCK => Encoding::EacRed,
        Vk::EAC_R11G11_UNORM_BLOCK => Encoding::Kept(PixelFormat::EacRg),
        _ => Encoding::of(shared_with_dds(format)?),
    })
}

/// Vulkan lists the channels of a packed format from the highest bit, and Direct3D from the lowest.
fn shared_with_dds(format: Vk) -> Option<Stored> {
    Some(match format {
        Vk::R8_UNORM | Vk::R8_SRGB => Stored::R8_UNORM,
        Vk::R8_SNORM => Stored::R8_SNORM,
        Vk::R8G8_UNORM | Vk::R8G8_SRGB => Stored::R8G8_UNORM,
        Vk::R8G8_SNORM => Stored::R8G8_SNORM,
        Vk::R8G8B8_UNORM | Vk::R8G8B8_SRGB => Stored::R8G8B8_UNORM,
        Vk::B8G8R8_UNORM | Vk::B8G8R8_SRGB => Stored::B8G8R8_UNORM,
        Vk::R8G8B8A8_UNORM | Vk::R8G8B8A8_SRGB => Stored::R8G8B8A8_UNORM,
        Vk::R8G8B8A8_SNORM => Stored::R8G8B8A8_SNORM,
        Vk::B8G8R8A8_UNORM | Vk::B8G8R8A8_SRGB => Stored::B8G8R8A8_UNORM,
        Vk::R5G6B5_UNORM_PACK16 => Stored::B5G6R5_UNORM,
        Vk::A1R5G5B5_UNORM_PACK16 => Stored::B5G5R5A1_UNORM,
        Vk::R4G4B4A4_UNORM_PACK16 => Stored::A4B4G4R4_UNORM,
        Vk::A2B10G10R10_UNORM_PACK32 => Stored::R10G10B10A2_UNORM,
        Vk::B10G11R11_UFLOAT_PACK32 => Stored::R11G11B10_FLOAT,
        Vk::E5B9G9R9_UFLOAT_PACK32 => Stored::R9G9B9E5_SHAREDEXP,
        Vk::R16_UNORM => Stored::R16_UNORM,
        Vk::R16_SNORM => Stored::R16_SNORM,
        Vk::R16_SFLOAT => Stored::R16_FLOAT,
        Vk::R16G16_UNORM => Stored::R16G16_UNORM,
        Vk::R16G16_SNORM => Stored::R16G16_SNORM,
        Vk::R16G16_SFLOAT => Stored::R16G16_FLOAT,
        Vk::R16G16B16A16_UNORM => Stored::R16G16B16A16_UNORM,
        Vk::R16G16B16A16_SNORM => Stored::R16G16B16A16_SNORM,
        Vk::R16G16B16A16_SFLOAT => Stored::R16G16B16A16_FLOAT,
        Vk::R32_SFLOAT => Stored::R32_FLOAT,
        Vk::R32G32_SFLOAT => Stored::R32G32_FLOAT,
        Vk::R32G32B32_SFLOAT => Stored::R32G32B32_FLOAT,
        Vk::R32G32B32A32_SFLOAT => Stored::R32G32B32A32_FLOAT,
        Vk::BC1_RGBA_UNORM_BLOCK | Vk::BC1_RGBA_SRGB_BLOCK => Stored::BC1_UNORM,
        Vk::BC2_UNORM_BLOCK | Vk::BC2_SRGB_BLOCK => Stored::BC2_UNORM,
        Vk::BC3_UNORM_BLOCK | Vk::BC3_SRGB_BLOCK => Stored::BC3_UNORM,
        Vk::BC4_UNORM_BLOCK => Stored::BC4_UNORM,
        Vk::BC4_SNORM_BLOCK => Stored::BC4_SNORM,
        Vk::BC5_UNORM_BLOCK => Stored::BC5_UNORM,
        Vk::BC5_SNORM_BLOCK => Stored::BC5_SNORM,
        Vk::BC6H_UFLOAT_BLOCK => Stored::BC6H_UF16,
        Vk::BC6H_SFLOAT_BLOCK => Stored::BC6H_SF16,
        Vk::BC7_UNORM_BLOCK | Vk::BC7_SRGB_BLOCK => Stored::BC7_UNORM,
        _ => {
            let place = format.value().checked_sub(Vk::ASTC_4x4_UNORM_BLOCK.value())?;
            *ASTC.get(place as usize / 2)?
        }
    })
}
