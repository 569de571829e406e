//! The ways in which DDS and KTX2 store an image.
//!
//! One that a [`PixelFormat`] names is kept as it is. The others are decoded to plain pixels.

use dds::{Channels, ColorFormat, DecodeOptions, Format, ImageViewMut, PixelInfo, Precision, Size};

use super::raster::check_size;
use super::source::{Source, Surface};
use crate::codecs::containers::has_clear_bc1_pixel;
use crate::media::blocks::{assembled, etc, third_part};
use crate::media::texture::PixelFormat;
use crate::{Outcome, limits};

#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(feature = "ktx2"), expect(dead_code, reason = "DDS has only the first two"))]
pub(super) enum Encoding {
    Kept(PixelFormat),
    Decoded(Format),
    RgbHalf,
    Etc2WithHoles,
    EacRed,
}

impl Encoding {
    pub(super) fn of(format: Format) -> Encoding {
        Encoding::Kept(match format {
            Format::BC1_UNORM => PixelFormat::Bc1Alpha,
            Format::BC3_UNORM | Format::BC3_UNORM_PREMULTIPLIED_ALPHA => PixelFormat::Bc3,
            Format::BC5_UNORM => PixelFormat::Bc5,
            Format::BC6H_UF16 => PixelFormat::Bc6h,
            Format::BC7_UNORM => PixelFormat::Bc7,
            Format::ASTC_4X4_UNORM => PixelFormat::Astc4x4,
            // The decoder would divide by alpha.
            Format::BC2_UNORM_PREMULTIPLIED_ALPHA => return Encoding::Decoded(Format::BC2_UNORM),
            _ => return Encoding::Decoded(format),
        })
    }

    /// What the pixels come out as.
    fn format(self) -> PixelFormat {
        match self {
            Encoding::Kept(format) => format,
            Encoding::RgbHalf => PixelFormat::RgbF32,
            Encoding::Etc2WithHoles => PixelFormat::Rgba8,
            Encoding::EacRed => PixelFormat::Grey16,
            Encoding::Decoded(format) => match (format.channels(), format.precision()) {
                (Channels::Grayscale, Precision::U8) => PixelFormat::Grey8,
                (Channels::Grayscale, Precision::U16) => PixelFormat::Grey16,
                (Channels::Grayscale, Precision::F32) => PixelFormat::GreyF32,
                (Channels::Rgb, Precision::U8) => PixelFormat::Rgb8,
                (Channels::Rgb, Precision::U16) => PixelFormat::Rgb16,
                (Channels::Rgb, Precision::F32) => PixelFormat::RgbF32,
                (_, Precision::U8) => PixelFormat::Rgba8,
                (_, Precision::U16) => PixelFormat::Rgba16,
                (_, Precision::F32) => PixelFormat::RgbaF32,
            },
        }
    }

    /// How many bytes an image has in the file.
    pub(super) fn length(self, [width, height]: [u32; 2]) -> u64 {
        match self {
            Encoding::Kept(format) => format.size_of(width, height),
            Encoding::RgbHalf => PixelFormat::Rgb16.size_of(width, height),
            Encoding::Etc2WithHoles | Encoding::EacRed => {
                PixelFormat::Etc2Rgb.size_of(width, height)
            }
            Encoding::Decoded(format) => {
                PixelInfo::from(format).surface_bytes(Size::new(width, height)).unwrap_or(u64::MAX)
            }
        }
    }

    /// The size of each level, once it is known that they are within the limits.
    pub(super) fn levels(self, size: [u32; 2], count: u32, faces: usize) -> Outcome<Vec<[u32; 2]>> {
        let [width, height] = size;
        let decoded = self.format().plain().size_of(width, height);
        check_size(width, height, decoded)?;
        limits::check(decoded * faces as u64, limits::TOTAL, "bytes when decoded")?;
        if faces > 1 && width != height {
            return Err(
                format!("the faces of its cube map are {width}x{height}, and not square").into()
            );
        }
        if count > width.max(height).ilog2() + 1 {
            return Err(format!("it has {count} levels, more than {width}x{height} allows").into());
        }
        Ok((0..count).map(|level| size.map(|side| (side >> level).max(1))).collect())
    }

    /// Reads one image, and takes it off the start of `data`.
    pub(super) fn take(self, size: [u32; 2], data: &mut &[u8]) -> Outcome<Surface> {
        let [width, height] = size;
        let Some(mut own) = data.split_off(..self.length(size) as usize) else {
            return Err(format!("it is cut short in its image of {width}x{height} pixels").into());
        };
        let format = self.format();
        let blocks = own.as_chunks().0.iter().map(|block| u64::from_be_bytes(*block));
        let bytes = match self {
            Encoding::Kept(_) => own.to_vec(),
            Encoding::RgbHalf => widened_floats(own),
            Encoding::Etc2WithHoles => {
                assembled(size, blocks.map(|block| etc::colours(block, true)))
            }
            Encoding::EacRed => {
                assembled(size, blocks.map(|block| etc::numbers(block).map(u16::to_le_bytes)))
            }
            Encoding::Decoded(stored) => {
                let channels = match stored.channels() {
                    Channels::Alpha => Channels::Rgba,
                    channels => channels,
                };
                let colour = ColorFormat::new(channels, stored.precision());
                let mut bytes = vec![0; format.size_of(width, height) as usize];
                let view = ImageViewMut::new(&mut bytes, Size::new(width, height), colour);
                let mut options = DecodeOptions::default();
                options.memory_limit = limits::DECODED as usize;
                dds::decode(&mut own, view.expect("it has that size"), stored, &options)?;
                if stored == Format::BC5_SNORM {
                    for [x, y, z] in bytes.as_chunks_mut().0 {
                        *z = third_part(*x, *y);
                    }
                }
                bytes
            }
        };
        Ok(Surface { width, height, format, bytes })
    }

    /// What is left to do once all images of a file are read.
    pub(super) fn finish(self, source: &mut Source) {
        use Format::*;
        // BC1 has alpha only if some block uses it.
        if self == Encoding::Kept(PixelFormat::Bc1Alpha)
            && !source.surfaces().any(|surface| has_clear_bc1_pixel(&surface.bytes))
        {
            source.surfaces().for_each(|surface| surface.format = PixelFormat::Bc1);
        }
        if let Encoding::Decoded(
            R8_SNORM | R8G8_SNORM | R8G8B8A8_SNORM | R16_SNORM | R16G16_SNORM | R16G16B16A16_SNORM
            | BC4_SNORM | BC5_SNORM,
        ) = self
        {
            source.warn("its values from -1 to 1 are stored from 0 to 1");
        }
    }
}

/// From floats of 16 bits to those of 32.
pub(super) fn widened_floats(bytes: &[u8]) -> Vec<u8> {
    let halves = bytes.as_chunks().0.iter().map(|bits| half::f16::from_le_bytes(*bits));
    halves.flat_map(|value| value.to_f32().to_le_bytes()).collect()
}
