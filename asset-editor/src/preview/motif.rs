//! What an asset's picture shows. It names its data by hashes, and needs no database to be drawn.

use std::collections::HashMap;

use asset_import::components::{DccScene, Render, Transform};
use asset_import::graph::CreationGraph;
use asset_import::media::mesh::MeshRange;
use asset_import::media::texture::Image;
use asset_import::media::{Bitmap, DccAsset, Material, Mesh, Model, Sound, Texture};
use asset_registry::pack::Buffer;
use asset_registry::{AssetId, AssetRef, Database, Entity};
use glam::Mat4;

use crate::parts::{ENTITY, GRAPH};

/// A larger scene is drawn in part.
const MOST_PIECES: usize = 2000;

#[derive(PartialEq)]
pub(super) enum Motif {
    /// Its first face is shown.
    Image(Bitmap),
    Solid(Vec<Piece>),
    /// A ball of this material.
    Material(Look),
    Wave(Sound),
}

#[derive(PartialEq)]
pub(super) struct Piece {
    pub(super) range: MeshRange,
    pub(super) buffer: Buffer,
    pub(super) matrix: Mat4,
    pub(super) look: Look,
}

#[derive(Clone, PartialEq)]
pub(super) struct Look {
    /// Linear RGB.
    pub(super) colour: [f32; 4],
    pub(super) texture: Option<Image>,
}

const PLAIN: Look = Look { colour: [0.6, 0.6, 0.62, 1.0], texture: None };

pub(super) fn may_have_one(type_name: &str) -> bool {
    ["std.Texture", "std.Sound", "std.DccAsset", ENTITY, GRAPH].contains(&type_name)
}

impl Motif {
    pub(super) fn of(database: &Database, id: &AssetId, type_name: &str) -> Option<Motif> {
        let mut pieces = Vec::new();
        match type_name {
            "std.Texture" => {
                return Some(Motif::Image((&*database.get::<Texture>(id).ok()?).into()));
            }
            "std.Sound" => return Some(Motif::Wave(Sound::clone(&*database.get(id).ok()?))),
            "std.DccAsset" => add_scene(&*database.get(id).ok()?, Mat4::IDENTITY, &mut pieces),
            ENTITY => add_entity(database, &*database.get(id).ok()?, &mut pieces),
            _ => {
                let graph = database.get::<CreationGraph>(id).ok()?;
                if let Some(bitmap) = graph.result::<Bitmap>() {
                    return Some(Motif::Image(bitmap.clone()));
                } else if let Some(material) = graph.result::<Material>() {
                    return Some(Motif::Material(look_of(database, material)));
                }
                let ranges = graph
                    .result::<Mesh>()
                    .into_iter()
                    .flat_map(|mesh| mesh.ranges.iter().map(move |it| (it, &mesh.buffer)));
                pieces.extend(ranges.map(|(range, buffer)| Piece {
                    range: range.clone(),
                    buffer: buffer.clone(),
                    matrix: Mat4::IDENTITY,
                    look: PLAIN,
                }));
                add_model(database, &graph, "", Mat4::IDENTITY, &mut pieces);
            }
        }
        (!pieces.is_empty()).then_some(Motif::Solid(pieces))
    }
}

/// One that is small enough.
pub(super) fn level_of(bitmap: &Bitmap) -> Option<Image> {
    bitmap.levels.iter().find(|it| it.width.max(it.height) <= 512).or(bitmap.levels.last()).cloned()
}

fn look_of(database: &Database, material: &Material) -> Look {
    let texture = material
        .maps
        .get("base_colour")
        .and_then(|it| level_of(database.get::<CreationGraph>(&it.texture).ok()?.result()?));
    Look { colour: material.surface.base_colour, texture }
}

fn add_model(
    database: &Database,
    graph: &CreationGraph,
    slot: &str,
    matrix: Mat4,
    pieces: &mut Vec<Piece>,
) {
    let Some(model) = graph.result::<Model>() else { return };
    let look = |id: &AssetRef<CreationGraph>| {
        Some(look_of(database, database.get::<CreationGraph>(id).ok()?.result()?))
    };
    for (call, range) in model.calls_in(slot) {
        pieces.push(Piece {
            range: range.clone(),
            buffer: model.mesh.buffer.clone(),
            matrix,
            look: call.material.as_ref().and_then(look).unwrap_or(PLAIN),
        });
    }
}

fn add_entity(database: &Database, entity: &Entity, pieces: &mut Vec<Piece>) {
    let matrix = entity
        .find::<Transform>()
        .map_or(Mat4::IDENTITY, |it| Mat4::from_cols_array_2d(&it.matrix()));
    for render in entity.find_all::<Render>().filter(|it| !it.is_hidden) {
        database
            .get(&render.model)
            .iter()
            .for_each(|graph| add_model(database, graph, &render.slot, matrix, pieces));
    }
    entity
        .find::<DccScene>()
        .and_then(|it| database.get(&it.scene).ok())
        .iter()
        .for_each(|scene| add_scene(scene, matrix, pieces));
    for (_, child) in entity.children() {
        if pieces.len() < MOST_PIECES {
            add_entity(database, child, pieces);
        }
    }
}

fn add_scene(scene: &DccAsset, base: Mat4, pieces: &mut Vec<Piece>) {
    let base = base * Mat4::from_cols_array_2d(&scene.to_standard().to_matrix());
    let image = |key: &str| {
        let texture = scene.textures.iter().find(|it| it.key == key)?;
        scene.images.iter().find(|it| Some(&it.key) == texture.image.as_ref())?.image.clone()
    };
    let looks = scene.materials.iter().map(|it| {
        (
            &it.key,
            Look {
                colour: it.surface.base_colour,
                texture: it.maps.get("base_colour").and_then(|it| image(&it.texture)),
            },
        )
    });
    let (looks, meshes): (HashMap<_, _>, HashMap<_, _>) =
        (looks.collect(), scene.meshes.iter().map(|it| (&it.key, it)).collect());
    let shown = scene
        .nodes
        .iter()
        .zip(scene.world_matrices().unwrap_or_default())
        .filter(|(it, _)| !it.is_hidden);
    for (mesh, matrix) in shown
        .filter_map(|(node, matrix)| Some((meshes.get(node.mesh.as_ref()?)?, matrix)))
        .take(MOST_PIECES)
    {
        pieces.extend(mesh.primitives.iter().map(|it| Piece {
            range: it.clone().into(),
            buffer: mesh.buffer.clone(),
            matrix: base * Mat4::from_cols_array_2d(&matrix),
            look: it.material.as_ref().and_then(|it| looks.get(it)).cloned().unwrap_or(PLAIN),
        }));
    }
}
