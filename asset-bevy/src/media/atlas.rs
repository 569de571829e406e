//! Sprite atlases.

use asset_import::media::Texture;
use asset_import::media::texture::Sprite;
use asset_registry::{Error, ErrorKind};
use bevy_asset::Handle;
use bevy_image::{TextureAtlas, TextureAtlasLayout};
use bevy_math::{URect, UVec2};

use super::{Input, Made};
use crate::Content;

impl Made for TextureAtlasLayout {}

impl Content {
    /// The sprites of a `Texture`, in the order of its `sprites`.
    pub fn atlas(&self, id: impl AsRef<str>) -> Handle<TextureAtlasLayout> {
        self.convert(id.as_ref(), String::new(), |input| {
            let texture = input.get::<Texture>()?;
            Ok(layout(input, texture, &texture.sprites))
        })
    }

    /// One sprite of a `Texture`. It goes by its name, wherever a reimport puts it.
    pub fn sprite(&self, id: impl AsRef<str>, name: &str) -> TextureAtlas {
        let name = name.to_owned();
        let layout = self.convert(id.as_ref(), format!("sprite {name}"), move |input| {
            let texture = input.get::<Texture>()?;
            let missing = || Error::new(ErrorKind::NotFound, format!("it has no sprite `{name}`"));
            let sprite =
                texture.sprites.iter().find(|sprite| sprite.name == name).ok_or_else(missing)?;
            Ok(layout(input, texture, std::slice::from_ref(sprite)))
        });
        TextureAtlas { layout, index: 0 }
    }
}

fn layout(input: &Input, texture: &Texture, sprites: &[Sprite]) -> TextureAtlasLayout {
    if let Some(Sprite { name, .. }) = sprites.iter().find(|sprite| sprite.is_rotated) {
        input.warn(format!("sprites such as `{name}` are stored turned, and Bevy draws them so; pack them without rotation"));
    }
    let is_trimmed = |sprite: &&Sprite| !sprite.is_rotated && sprite.size != sprite.full_size;
    if let Some(Sprite { name, .. }) = sprites.iter().find(is_trimmed) {
        input.warn(format!("sprites such as `{name}` are trimmed, which Bevy's atlas cannot say; set an `Anchor` from their `trimmed`"));
    }
    let rectangle = |sprite: &Sprite| {
        let min = UVec2::from(sprite.position);
        URect { min, max: min.saturating_add(sprite.size.into()) }
    };
    TextureAtlasLayout {
        size: UVec2::new(texture.image.width, texture.image.height),
        textures: sprites.iter().map(rectangle).collect(),
    }
}
