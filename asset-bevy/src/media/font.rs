//! Fonts.

use asset_import::media;
use bevy_app::{App, First};
use bevy_asset::{AssetId, Assets, Handle};
use bevy_ecs::prelude::{Resource, World};
use bevy_text::Font;

use super::{Made, insert};
use crate::Content;

impl Content {
    /// A `Font`.
    pub fn font(&self, id: impl AsRef<str>) -> Handle<Font> {
        self.convert(id.as_ref(), String::new(), |input| {
            Ok(Font::from_bytes(input.read(&input.get::<media::Font>()?.file)?))
        })
    }
}

/// Bevy overlooks a font that is replaced, but not one that is gone for a frame.
#[derive(Resource, Default)]
struct Replacements(Vec<(AssetId<Font>, Font)>);

impl Made for Font {
    fn store(self, world: &mut World, id: AssetId<Font>) {
        match world.resource_mut::<Assets<Font>>().remove(id) {
            Some(_) => world.resource_mut::<Replacements>().0.push((id, self)),
            None => insert(self, world, id),
        }
    }
}

pub(super) fn install(app: &mut App) {
    app.init_resource::<Replacements>().add_systems(First, |world: &mut World| {
        for (id, font) in std::mem::take(&mut world.resource_mut::<Replacements>().0) {
            insert(font, world, id);
        }
    });
}
