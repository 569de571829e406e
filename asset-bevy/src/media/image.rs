//! Textures.

use asset_import::media::scene::Wrap;
use asset_import::media::texture::{Image as Level, PixelFormat, Usage};
use asset_import::media::{Bitmap, Texture};
use asset_registry::{Error, ErrorKind, Result};
use bevy_asset::{Handle, RenderAssetUsages};
use bevy_image::{Image, ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use wgpu_types::{
    AstcBlock, AstcChannel, Extent3d, TextureDimension, TextureFormat, TextureUsages,
    TextureViewDescriptor, TextureViewDimension,
};

use super::{Input, Made, invalid};
use crate::Content;

/// What graphics cards commonly take.
const LONGEST_SIDE: u32 = 16_384;

impl Made for Image {
    #[cfg(feature = "render")]
    fn store(self, world: &mut bevy_ecs::world::World, id: bevy_asset::AssetId<Image>) {
        let is_replacement = world.resource::<bevy_asset::Assets<Image>>().contains(id);
        super::insert(self, world, id);
        if is_replacement {
            super::material::touch_users_of(world, id);
        }
    }
}

impl Content {
    /// A `Texture`, with the app's default sampler, or the `Bitmap` of a graph, with its own.
    pub fn image(&self, id: impl AsRef<str>) -> Handle<Image> {
        self.convert(id.as_ref(), String::new(), |input| match input.get::<Texture>() {
            Ok(texture) if input.get::<Bitmap>().is_err() => image(input, &texture.into()),
            _ => {
                let bitmap = input.get::<Bitmap>()?;
                Ok(Image { sampler: sampler(bitmap), ..image(input, bitmap)? })
            }
        })
    }
}

fn image(input: &Input, bitmap: &Bitmap) -> Result<Image> {
    let top = check_levels(bitmap)?;
    let upload = Upload::choose(input, top, bitmap.usage);
    let mut data = Vec::new();
    for level in bitmap.faces().flatten() {
        let bytes = input.read(&level.pixels)?;
        if bytes.len() as u64 != level.format.size_of(level.width, level.height) {
            let Level { width, height, format, .. } = level;
            return Err(invalid(format!(
                "its buffer does not hold {width}x{height} pixels of {format:?}"
            )));
        }
        match upload {
            Upload::Blocks(_) => data.extend(bytes),
            Upload::Bytes => data.extend(level.to_rgba8(&bytes, bitmap.usage)?),
            Upload::Widened { channels, opaque, .. } => widen(&bytes, channels, opaque, &mut data),
        }
    }
    let format = match upload {
        Upload::Blocks(format) | Upload::Widened { format, .. } => format,
        Upload::Bytes => TextureFormat::Rgba8Unorm,
    };
    let format = if bitmap.usage == Usage::Colour { format.add_srgb_suffix() } else { format };
    let size = Extent3d {
        width: top.width,
        height: top.height,
        depth_or_array_layers: bitmap.faces().count() as u32,
    };
    let mut image =
        Image::new_uninit(size, TextureDimension::D2, format, RenderAssetUsages::default());
    image.data = Some(data);
    image.texture_descriptor.mip_level_count = bitmap.levels.len() as u32;
    if bitmap.levels.len() > 1 {
        // Bevy reloads a writable texture in place, and then leaves its smaller levels as they were.
        image.texture_descriptor.usage.remove(TextureUsages::COPY_DST);
    }
    if !bitmap.other_faces.is_empty() {
        let dimension = Some(TextureViewDimension::Cube);
        image.texture_view_descriptor =
            Some(TextureViewDescriptor { dimension, ..Default::default() });
    }
    Ok(image)
}

/// Gives the largest level. Whatever passes here, the graphics card accepts.
fn check_levels(bitmap: &Bitmap) -> Result<&Level> {
    let top = bitmap.levels.first().filter(|top| top.width > 0 && top.height > 0);
    let top = top.ok_or_else(|| invalid("it has no pixels"))?;
    let longest = top.width.max(top.height);
    if longest > LONGEST_SIDE {
        let message =
            format!("a side of {longest} pixels is more than {LONGEST_SIDE}; resize it in a graph");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    if !bitmap.other_faces.is_empty() && (bitmap.other_faces.len() != 5 || top.width != top.height)
    {
        return Err(invalid("a cube map needs six square faces"));
    }
    let count = bitmap.levels.len();
    let fits = |(level, halvings): (&Level, u32)| {
        let expected = [top.width, top.height].map(|side| (side >> halvings).max(1));
        level.format == top.format && [level.width, level.height] == expected
    };
    let is_chain = |face: &[Level]| face.len() == count && face.iter().zip(0..).all(fits);
    if count > longest.ilog2() as usize + 1 || !bitmap.faces().all(is_chain) {
        return Err(invalid(
            "its mipmaps do not each have half the size and the format of the one before",
        ));
    }
    Ok(top)
}

/// The form in which pixels go to the graphics card, which has no format with three channels.
#[derive(Clone, Copy)]
enum Upload {
    Blocks(TextureFormat),
    /// Four channels of one byte.
    Bytes,
    /// Four channels as deep as the source's. `opaque` is the sample that stands for 1.
    Widened {
        format: TextureFormat,
        channels: usize,
        opaque: &'static [u8],
    },
}

impl Upload {
    fn choose(input: &Input, top: &Level, usage: Usage) -> Upload {
        const FLOAT_ONE: [u8; 4] = 1_f32.to_le_bytes();
        let floats = |channels| Upload::Widened {
            format: TextureFormat::Rgba32Float,
            channels,
            opaque: &FLOAT_ONE,
        };
        let shorts = |channels| match usage {
            // Only formats of 8 bits know sRGB.
            Usage::Colour => Upload::Bytes,
            _ => Upload::Widened {
                format: TextureFormat::Rgba16Unorm,
                channels,
                opaque: &[u8::MAX; 2],
            },
        };
        let blocks = |format: TextureFormat| {
            let is_whole = top.width.is_multiple_of(4) && top.height.is_multiple_of(4);
            if is_whole && input.readable.is_none_or(|readable| readable.supports(format)) {
                return Upload::Blocks(format);
            }
            let cause = if is_whole {
                "this graphics card does not read them"
            } else {
                "its sides are no multiples of 4"
            };
            input.warn(format!("its blocks of {:?} must be decoded, because {cause}", top.format));
            Upload::Bytes
        };
        match top.format {
            PixelFormat::Grey16 => shorts(1),
            PixelFormat::GreyAlpha16 => shorts(2),
            PixelFormat::Rgb16 => shorts(3),
            PixelFormat::Rgba16 => shorts(4),
            PixelFormat::GreyF32 => floats(1),
            PixelFormat::RgbF32 => floats(3),
            PixelFormat::RgbaF32 => floats(4),
            PixelFormat::Bc1 | PixelFormat::Bc1Alpha => blocks(TextureFormat::Bc1RgbaUnorm),
            PixelFormat::Bc3 => blocks(TextureFormat::Bc3RgbaUnorm),
            PixelFormat::Bc5 => blocks(TextureFormat::Bc5RgUnorm),
            PixelFormat::Bc6h => blocks(TextureFormat::Bc6hRgbUfloat),
            PixelFormat::Bc7 => blocks(TextureFormat::Bc7RgbaUnorm),
            PixelFormat::Astc4x4 => {
                blocks(TextureFormat::Astc { block: AstcBlock::B4x4, channel: AstcChannel::Unorm })
            }
            PixelFormat::Etc2Rgb => blocks(TextureFormat::Etc2Rgb8Unorm),
            PixelFormat::Etc2Rgba => blocks(TextureFormat::Etc2Rgba8Unorm),
            PixelFormat::EacRg => blocks(TextureFormat::EacRg11Unorm),
            _ => Upload::Bytes,
        }
    }
}

fn widen(bytes: &[u8], channels: usize, opaque: &[u8], target: &mut Vec<u8>) {
    let size = opaque.len();
    let has_alpha = channels.is_multiple_of(2);
    let colours = if channels < 3 { [0, 0, 0] } else { [0, 1, 2] };
    for pixel in bytes.chunks_exact(channels * size) {
        let sample = |channel: usize| &pixel[channel * size..][..size];
        colours.into_iter().for_each(|channel| target.extend_from_slice(sample(channel)));
        target.extend_from_slice(if has_alpha { sample(channels - 1) } else { opaque });
    }
}

fn sampler(bitmap: &Bitmap) -> ImageSampler {
    let [address_mode_u, address_mode_v] = bitmap.wrap.map(|wrap| match wrap {
        Wrap::Mirror => ImageAddressMode::MirrorRepeat,
        Wrap::Clamp => ImageAddressMode::ClampToEdge,
        _ => ImageAddressMode::Repeat,
    });
    let mag_filter =
        if bitmap.is_pixelated { ImageFilterMode::Nearest } else { ImageFilterMode::Linear };
    ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter,
        ..ImageSamplerDescriptor::linear()
    })
}
