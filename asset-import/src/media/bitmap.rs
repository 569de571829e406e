//! Textures as a game draws with them.

use asset_registry::{Asset, Error, ErrorKind, Result};

use super::scene::Wrap;
use super::texture::{Image, PixelFormat, Texture, Usage};

/// An image with its mipmaps, and a way to sample it.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct Bitmap {
    /// The whole image, and then each at half the size of the one before.
    #[asset(read_only)]
    pub levels: Vec<Image>,
    /// What the pixels mean.
    pub usage: Usage,
    /// Whether the colours are multiplied by alpha.
    pub is_premultiplied: bool,
    /// What lies past the edges, along U and along V.
    pub wrap: [Wrap; 2],
    /// Whether pixels stay sharp when they are enlarged.
    pub is_pixelated: bool,
    /// If it is a cube map, whose `levels` are the face +X: those of -X, +Y, -Y, +Z and -Z.
    #[asset(read_only)]
    pub other_faces: Vec<Vec<Image>>,
}

impl Bitmap {
    /// The levels of each face, in the order that graphics cards take. Only a cube map has several.
    pub fn faces(&self) -> impl Iterator<Item = &[Image]> {
        std::iter::once(&self.levels).chain(&self.other_faces).map(Vec::as_slice)
    }

    /// The same bitmap with other levels for each face.
    #[cfg(feature = "texture-nodes")]
    pub(crate) fn map_faces(
        &self,
        mut change: impl FnMut(&[Image]) -> crate::Outcome<Vec<Image>>,
    ) -> crate::Outcome<Bitmap> {
        if self.faces().any(<[Image]>::is_empty) {
            return Err("one of its faces has no image".into());
        }
        let levels = change(&self.levels)?;
        let others = self.other_faces.iter().map(|face| change(face));
        Ok(Bitmap { levels, other_faces: others.collect::<crate::Outcome<_>>()?, ..*self })
    }
}

impl From<&Texture> for Bitmap {
    fn from(texture: &Texture) -> Bitmap {
        Bitmap {
            levels: std::iter::once(&texture.image).chain(&texture.mipmaps).cloned().collect(),
            other_faces: texture.other_faces.clone(),
            usage: texture.usage(),
            is_premultiplied: texture.settings.premultiply || texture.is_premultiplied,
            ..Bitmap::default()
        }
    }
}

/// How one channel of an uncompressed pixel is stored.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    Byte = 1,
    Short = 2,
    Float = 4,
}

impl Depth {
    /// An integer spans 0 to 1.
    #[inline]
    pub(crate) fn read(self, bytes: &[u8]) -> f32 {
        match self {
            Depth::Byte => f32::from(bytes[0]) / 255.0,
            Depth::Short => f32::from(u16::from_le_bytes([bytes[0], bytes[1]])) / 65_535.0,
            Depth::Float => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
        }
    }

    #[inline]
    pub(crate) fn write(self, value: f32, bytes: &mut [u8]) {
        match self {
            Depth::Byte => bytes[0] = (value * 255.0 + 0.5) as u8,
            Depth::Short => {
                bytes[..2].copy_from_slice(&((value * 65_535.0 + 0.5) as u16).to_le_bytes())
            }
            Depth::Float => bytes[..4].copy_from_slice(&value.to_le_bytes()),
        }
    }
}

/// In `f64`, so that the rounding of a system's `pow` does not show in the result.
pub(crate) fn to_srgb(linear: f32) -> f32 {
    let curve = || (1.055 * f64::from(linear).powf(1.0 / 2.4) - 0.055) as f32;
    if linear <= 0.003_130_8 { 12.92 * linear } else { curve() }
}

#[cfg(any(feature = "textures", feature = "texture-nodes"))]
pub(crate) fn to_linear(srgb: f64) -> f32 {
    (if srgb <= 0.040_45 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }) as f32
}

impl Image {
    /// Pixels in a buffer that holds [`PixelFormat::size_of`] bytes.
    pub fn new(
        width: u32,
        height: u32,
        format: PixelFormat,
        pixels: asset_registry::pack::Buffer,
    ) -> Image {
        Image { width, height, format, pixels }
    }

    /// Four bytes for each pixel, from the data of its buffer. Float colours are turned to sRGB and
    /// cut off at 1. A compressed format needs the feature `texture-nodes`. One with two channels
    /// gets the third part of a normal as its blue.
    pub fn to_rgba8(&self, bytes: &[u8], usage: Usage) -> Result<Vec<u8>> {
        self.to_rgba(bytes, usage, Depth::Byte)
    }

    pub(crate) fn to_rgba(&self, bytes: &[u8], usage: Usage, wanted: Depth) -> Result<Vec<u8>> {
        self.check(bytes)?;
        let Some((channels, depth)) = self.format.layout() else {
            let (image, bytes) = self.decompressed(bytes.to_vec())?;
            return image.to_rgba(&bytes, usage, wanted);
        };
        if (channels, depth) == (4, wanted) {
            return Ok(bytes.to_vec());
        }
        let (size, out) = (depth as usize, wanted as usize);
        let is_encoded = usage == Usage::Colour && depth == Depth::Float && wanted != Depth::Float;
        let mut rgba = vec![0; bytes.len() / (channels * size) * 4 * out];
        for (pixel, target) in
            bytes.chunks_exact(channels * size).zip(rgba.chunks_exact_mut(4 * out))
        {
            for channel in 0..3 {
                let value = depth.read(&pixel[if channels < 3 { 0 } else { channel * size }..]);
                wanted.write(
                    if is_encoded { to_srgb(value) } else { value },
                    &mut target[channel * out..],
                );
            }
            let alpha =
                if channels % 2 == 0 { depth.read(&pixel[(channels - 1) * size..]) } else { 1.0 };
            wanted.write(alpha, &mut target[3 * out..]);
        }
        Ok(rgba)
    }

    /// The image and its data in [`PixelFormat::plain`]. Its buffer is still the old one.
    pub(crate) fn decompressed(&self, bytes: Vec<u8>) -> Result<(Image, Vec<u8>)> {
        self.check(&bytes)?;
        let plain = Image { format: self.format.plain(), ..self.clone() };
        if plain.format == self.format {
            return Ok((plain, bytes));
        }
        #[cfg(feature = "texture-nodes")]
        return Ok((plain, super::blocks::decode(self, &bytes)));
        #[cfg(not(feature = "texture-nodes"))]
        Err(Error::new(ErrorKind::Invalid, "decoding it needs the feature `texture-nodes`"))
    }

    pub(crate) fn check(&self, bytes: &[u8]) -> Result<()> {
        let Image { width, height, format, .. } = *self;
        if bytes.len() as u64 == format.size_of(width, height) && !bytes.is_empty() {
            return Ok(());
        }
        let message = format!("its buffer does not hold {width}x{height} pixels of {format:?}");
        Err(Error::new(ErrorKind::Invalid, message))
    }
}

impl PixelFormat {
    /// Its channels and their depth, or `None` if it is compressed.
    pub(crate) fn layout(self) -> Option<(usize, Depth)> {
        Some(match self {
            PixelFormat::Grey8 => (1, Depth::Byte),
            PixelFormat::GreyAlpha8 => (2, Depth::Byte),
            PixelFormat::Rgb8 => (3, Depth::Byte),
            PixelFormat::Rgba8 => (4, Depth::Byte),
            PixelFormat::Grey16 => (1, Depth::Short),
            PixelFormat::GreyAlpha16 => (2, Depth::Short),
            PixelFormat::Rgb16 => (3, Depth::Short),
            PixelFormat::Rgba16 => (4, Depth::Short),
            PixelFormat::GreyF32 => (1, Depth::Float),
            PixelFormat::RgbF32 => (3, Depth::Float),
            PixelFormat::RgbaF32 => (4, Depth::Float),
            PixelFormat::Bc1
            | PixelFormat::Bc1Alpha
            | PixelFormat::Bc3
            | PixelFormat::Bc5
            | PixelFormat::Bc6h
            | PixelFormat::Bc7
            | PixelFormat::Astc4x4
            | PixelFormat::Etc2Rgb
            | PixelFormat::Etc2Rgba
            | PixelFormat::EacRg => return None,
        })
    }

    /// What it is decoded to, or itself if it is not compressed.
    pub(crate) fn plain(self) -> PixelFormat {
        match self {
            PixelFormat::Bc6h => PixelFormat::RgbF32,
            _ if self.layout().is_none() => PixelFormat::Rgba8,
            _ => self,
        }
    }

    /// The channels and the depth of [`PixelFormat::plain`].
    #[cfg(any(feature = "textures", feature = "texture-nodes"))]
    pub(crate) fn plain_layout(self) -> (usize, Depth) {
        self.plain().layout().expect("a plain format has one")
    }

    /// How many bytes an image of this size has.
    pub fn size_of(self, width: u32, height: u32) -> u64 {
        let (side, bytes) = match (self.layout(), self) {
            (Some((channels, depth)), _) => (1, channels as u64 * depth as u64),
            (None, PixelFormat::Bc1 | PixelFormat::Bc1Alpha | PixelFormat::Etc2Rgb) => (4, 8),
            (None, _) => (4, 16),
        };
        bytes.saturating_mul(u64::from(width.div_ceil(side)) * u64::from(height.div_ceil(side)))
    }
}
