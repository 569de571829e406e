//! What an asset's picture shows.

use std::sync::Arc;

use asset_import::graph::CreationGraph;
use asset_import::media::{Bitmap, Sound, Texture};
use asset_registry::{AssetId, Database, Entity};

use crate::draw::Stage;
use crate::parts::{ENTITY, GRAPH};

/// A larger scene has its type's tile, since each edit would draw it again.
const MOST_ENTITIES: usize = 2000;

#[derive(PartialEq)]
pub(super) enum Motif {
    /// Its first face is shown.
    Image(Bitmap),
    Stage(Arc<Stage>),
    Wave(Sound),
}

pub(super) fn may_have_one(type_name: &str) -> bool {
    ["std.Texture", "std.Sound", "std.DccAsset", "std.TileMap", ENTITY, GRAPH].contains(&type_name)
}

pub(super) fn is_large_scene(database: &Database, id: &AssetId, type_name: &str) -> bool {
    type_name == ENTITY
        && database.get::<Entity>(id).is_ok_and(|scene| entities_in(&scene) > MOST_ENTITIES)
}

fn entities_in(entity: &Entity) -> usize {
    entity.children().map(|(_, child)| 1 + entities_in(child)).sum()
}

impl Motif {
    pub(super) fn of(database: &Database, id: &AssetId, type_name: &str) -> Option<Motif> {
        match type_name {
            "std.Texture" => Some(Motif::Image((&*database.get::<Texture>(id).ok()?).into())),
            "std.Sound" => Some(Motif::Wave(Sound::clone(&*database.get(id).ok()?))),
            GRAPH
                if let Some(bitmap) =
                    database.get::<CreationGraph>(id).ok()?.result::<Bitmap>() =>
            {
                Some(Motif::Image(bitmap.clone()))
            }
            _ if is_large_scene(database, id, type_name) => None,
            _ => {
                let stage = Stage::of(database, id).ok().filter(|stage| !stage.shows_nothing())?;
                Some(Motif::Stage(stage.into()))
            }
        }
    }
}
