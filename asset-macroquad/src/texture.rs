//! Textures on the graphics card.

use asset_import::graph::CreationGraph;
use asset_import::media::{Bitmap, Texture};
use asset_registry::resources::Loaded;
use asset_registry::{Asset, Error, ErrorKind, Result};
use macroquad::texture::{FilterMode, Texture2D};

use crate::cache::{Context, Made};
use crate::reports::invalid;
use crate::sheet::Sheet;
use crate::{Content, pixels};

/// A texture and its sprites, which are replaced together or not at all.
pub(crate) struct Picture {
    pub(crate) texture: Texture2D,
    pub(crate) sheet: Sheet,
}

impl Content {
    /// An imported texture, a `Bitmap`, or the bitmap that a graph has made.
    ///
    /// A bitmap says whether it is pixelated. An imported texture gets macroquad's default filter.
    /// A copy that you keep follows a reload only if the size stays the same.
    pub fn texture(&mut self, id: impl AsRef<str>) -> Option<Texture2D> {
        self.with(id.as_ref(), |picture: &mut Picture| Ok(picture.texture.clone()))
    }
}

impl Made for Picture {
    type Source = dyn Asset;

    fn make(
        asset: Loaded<'static, dyn Asset>,
        old: Option<&Picture>,
        context: &mut Context<'_>,
    ) -> Result<Picture> {
        let (bitmap, filter) = bitmap_of(&*asset)?;
        let largest = bitmap.levels.first().filter(|image| !image.pixels.is_empty());
        let largest = largest.ok_or_else(|| invalid("it has no pixels"))?;
        let bytes = context.read(&largest.pixels)?;
        let image = pixels::convert(largest, &bytes, bitmap.usage, bitmap.is_premultiplied)?;
        if !bitmap.other_faces.is_empty() {
            context.warn("macroquad has no cube maps, so only the face +X is used");
        }

        let size = [image.width, image.height].map(f32::from).into();
        let texture = match old.filter(|old| old.texture.size() == size) {
            Some(old) => {
                old.texture.update(&image);
                old.texture.clone()
            }
            None => Texture2D::from_image(&image),
        };
        if let Some(filter) = filter {
            texture.set_filter(filter);
        }
        let sheet = asset.cast().map(|texture| Sheet::new(texture, |text| context.warn(text)));
        Ok(Picture { texture, sheet: sheet.unwrap_or_default() })
    }
}

/// With the filter, if the asset states one.
fn bitmap_of(asset: &dyn Asset) -> Result<(Bitmap, Option<FilterMode>)> {
    if let Some(texture) = asset.cast::<Texture>() {
        return Ok((texture.into(), None));
    }
    let bitmap = match asset.cast::<CreationGraph>() {
        Some(graph) => graph.result::<Bitmap>().ok_or_else(|| {
            invalid("the graph has no bitmap among its results; `asset reimport` runs it")
        })?,
        None => asset.cast::<Bitmap>().ok_or_else(|| {
            let found = asset.descriptor().name();
            Error::new(ErrorKind::WrongType, format!("expected a texture, found a `{found}`"))
        })?,
    };
    let filter = if bitmap.is_pixelated { FilterMode::Nearest } else { FilterMode::Linear };
    Ok((bitmap.clone(), Some(filter)))
}

#[cfg(test)]
mod tests {
    use asset_import::graph::Number;

    use super::*;

    #[test]
    fn a_bitmap_states_its_filter_and_a_texture_does_not() {
        let filter = |asset: &dyn Asset| bitmap_of(asset).unwrap().1;
        let mut bitmap = Bitmap::default();
        assert_eq!(filter(&Texture::default()), None);
        assert_eq!(filter(&bitmap), Some(FilterMode::Linear));

        bitmap.is_pixelated = true;
        let mut graph = CreationGraph::default();
        graph.results.insert("texture".into(), Box::new(bitmap));
        assert_eq!(filter(&graph), Some(FilterMode::Nearest));
    }

    #[test]
    fn other_assets_are_no_textures() {
        let error = |asset: &dyn Asset| bitmap_of(asset).unwrap_err().to_string();
        assert!(error(&CreationGraph::default()).contains("no bitmap among its results"));
        assert_eq!(error(&Number(1.0)), "expected a texture, found a `std.Number`");
    }
}
