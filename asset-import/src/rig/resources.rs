//! The input of each graph that a scene gives.

use std::collections::{BTreeSet, HashMap};

use asset_registry::{Asset, AssetId, AssetRef};

use super::Rig;
use crate::media::material::MaterialMap;
use crate::media::mesh::MeshRange;
use crate::media::scene::{DccMesh, DccPrimitive};
use crate::media::texture::Usage;
use crate::media::{Bitmap, Material, Mesh};
use crate::names::UniqueNames;

pub(super) struct Resource {
    pub(super) id: AssetId,
    pub(super) name: String,
    pub(super) kind: &'static str,
    pub(super) source: Box<dyn Asset>,
}

const USAGES: [(Usage, &str); 3] =
    [(Usage::Colour, "colour"), (Usage::NormalMap, "normals"), (Usage::Linear, "numbers")];

/// A position in `USAGES`.
fn usage_of(map: &str) -> usize {
    match map {
        _ if map.ends_with("colour") || map.ends_with("color") || map == "emissive" => 0,
        _ if map.ends_with("normal") => 1,
        _ => 2,
    }
}

pub(super) fn slot_of(primitive: &DccPrimitive) -> &str {
    primitive.material.as_deref().unwrap_or("main")
}

impl Rig<'_> {
    /// Each comes after those that it refers to.
    pub(super) fn resources(&self) -> Vec<Resource> {
        let (scene, mut all) = (self.scene, Vec::new());
        let mut add = |kind: &'static str, [key, name]: [&str; 2], source: Box<dyn Asset>| {
            let id = self.id_of(kind, key);
            all.push(Resource {
                id: id.clone(),
                name: format!("{} ({kind})", if name.is_empty() { key } else { name }),
                kind,
                source,
            });
            id
        };
        let mut usages = HashMap::<&str, BTreeSet<usize>>::new();
        for (name, map) in scene.materials.iter().flat_map(|it| &it.maps) {
            usages.entry(&map.texture).or_default().insert(usage_of(name));
        }
        let images: HashMap<&str, _> =
            scene.images.iter().map(|it| (&*it.key, &it.image)).collect();
        let (mut textures, mut keys) =
            (HashMap::new(), UniqueNames::besides(scene.textures.iter().map(|it| it.key.clone())));
        for texture in &scene.textures {
            let Some(image) = texture.image.as_deref().and_then(|it| images.get(it)?.as_ref())
            else {
                continue;
            };
            // Colours and numbers are scaled and compressed differently, so each use gets a graph.
            for (number, usage) in
                usages.remove(&*texture.key).unwrap_or([0].into()).into_iter().enumerate()
            {
                let key = if number == 0 {
                    texture.key.clone()
                } else {
                    keys.give(&format!("{} as {}", texture.key, USAGES[usage].1))
                };
                let (wrap, is_pixelated) = (texture.wrap, texture.is_pixelated);
                let bitmap = Bitmap {
                    levels: vec![image.clone()],
                    usage: USAGES[usage].0,
                    wrap,
                    is_pixelated,
                    is_premultiplied: false,
                };
                textures.insert(
                    (&*texture.key, usage),
                    add(
                        "texture",
                        [&key, if number == 0 { &texture.name } else { "" }],
                        Box::new(bitmap),
                    ),
                );
            }
        }
        let mut materials = HashMap::new();
        for material in &scene.materials {
            let maps = material.maps.iter().filter_map(|(name, map)| {
                let texture = AssetRef::new(textures.get(&(&*map.texture, usage_of(name)))?);
                Some((name.clone(), MaterialMap { texture, sampling: map.sampling }))
            });
            let source = Material { surface: material.surface, maps: maps.collect() };
            materials.insert(
                &*material.key,
                add("material", [&material.key, &material.name], Box::new(source)),
            );
        }
        for DccMesh { key, name, primitives, morph_names, weights, buffer, .. } in &scene.meshes {
            let range = |primitive: &DccPrimitive| MeshRange {
                slot: slot_of(primitive).to_owned(),
                material: primitive
                    .material
                    .as_deref()
                    .and_then(|it| materials.get(it))
                    .map(AssetRef::new),
                ..primitive.clone().into()
            };
            let ranges = primitives.iter().map(range).collect();
            add(
                "mesh",
                [key, name],
                Box::new(Mesh {
                    ranges,
                    morph_names: morph_names.clone(),
                    weights: weights.clone(),
                    buffer: buffer.clone(),
                }),
            );
        }
        scene
            .skins
            .iter()
            .for_each(|it| drop(add("skin", [&it.key, &it.name], Box::new(it.clone()))));
        scene
            .animations
            .iter()
            .for_each(|it| drop(add("animation", [&it.key, &it.name], Box::new(it.clone()))));
        all
    }
}
