//! What an image file holds, whatever its format.

use asset_registry::Result;
use asset_registry::pack::Buffer;

use crate::media::bitmap::Depth;
use crate::media::texture::{Image, PixelFormat, Usage};

/// An image whose data is in memory.
pub(super) struct Surface {
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) format: PixelFormat,
    pub(super) bytes: Vec<u8>,
}

impl Surface {
    /// `bytes` are the image's buffer. It fails if they are too many or too few.
    pub(super) fn of(image: &Image, bytes: Vec<u8>) -> Result<Surface> {
        image.check(&bytes)?;
        Ok(Surface { width: image.width, height: image.height, format: image.format, bytes })
    }

    fn image(&self, pixels: Buffer) -> Image {
        Image::new(self.width, self.height, self.format, pixels)
    }

    pub(super) fn stored(&self, store: impl FnOnce(&[u8]) -> Result<Buffer>) -> Result<Image> {
        store(&self.bytes).map(|pixels| self.image(pixels))
    }

    pub(super) fn decompress(&mut self) -> Result<()> {
        let image = self.image(Buffer::default());
        let (plain, bytes) = image.decompressed(std::mem::take(&mut self.bytes))?;
        self.format = plain.format;
        self.bytes = bytes;
        Ok(())
    }

    pub(super) fn is_float(&self) -> bool {
        self.format.plain_layout().1 == Depth::Float
    }
}

/// How integers stand for light.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Curve {
    /// Also if the file does not say.
    #[default]
    Srgb,
    /// A format for graphics cards has no way to say more than "not sRGB".
    NotSrgb,
    /// The file goes out of its way to say so.
    Linear,
}

impl Curve {
    pub(super) fn of(usage: Usage) -> Curve {
        if usage == Usage::Colour { Curve::Srgb } else { Curve::NotSrgb }
    }
}

#[derive(Default)]
pub(super) struct Source {
    /// The levels of the one face, or of the six of a cube map. None is empty.
    pub(super) faces: Vec<Vec<Surface>>,
    pub(super) curve: Curve,
    pub(super) is_premultiplied: bool,
    /// Set if the file says that it covers every direction.
    pub(super) is_panorama: bool,
    /// What the file has and this lacks.
    pub(super) warnings: Vec<String>,
}

impl Source {
    pub(super) fn of(surface: Surface) -> Source {
        Source { faces: vec![vec![surface]], ..Source::default() }
    }

    pub(super) fn top(&self) -> &Surface {
        &self.faces[0][0]
    }

    pub(super) fn surfaces(&mut self) -> impl Iterator<Item = &mut Surface> {
        self.faces.iter_mut().flatten()
    }

    pub(super) fn warn(&mut self, text: impl Into<String>) {
        self.warnings.push(text.into());
    }

    /// `parts` is a plural, such as "frames".
    pub(super) fn warn_of_further(&mut self, count: impl TryInto<u64>, parts: &str) {
        if let Ok(count @ 2..) = count.try_into() {
            self.warn(format!("it has {count} {parts}, and only the first is kept"));
        }
    }

    /// The first image in plain pixels with straight alpha, and what that lacks. It is for a model
    /// or a map, where the use of an image says what its pixels mean.
    pub(super) fn flattened(mut self) -> Result<(Surface, Vec<String>)> {
        self.warn_of_further(self.faces.len(), "faces of a cube map");
        if self.faces[0].len() > 1 {
            self.warn("its mipmaps are left out; import it as a texture to keep them");
        }
        if self.curve == Curve::Linear && !self.top().is_float() {
            self.warn("it says that it is linear, but here it is sRGB if it is used as a colour");
        }
        let mut top = self.faces.swap_remove(0).swap_remove(0);
        top.decompress()?;
        if self.is_premultiplied {
            super::alpha::unpremultiply(&mut top, self.curve)?;
        }
        Ok((top, self.warnings))
    }
}
