//! The input of each graph that a scene gives.

use std::collections::{BTreeMap, HashMap};

use asset_registry::{Asset, AssetId, AssetRef};

use super::Rig;
use super::sharing::Choice;
use super::textures::{SceneTexture, usage_of};
use crate::media::material::MaterialMap;
use crate::media::mesh::MeshRange;
use crate::media::scene::{DccMaterial, DccMesh, DccPrimitive};
use crate::media::{Material, Mesh};

pub(super) struct Resource {
    pub(super) id: AssetId,
    pub(super) name: String,
    pub(super) kind: &'static str,
    pub(super) source: Box<dyn Asset>,
}

pub(super) fn slot_of(primitive: &DccPrimitive) -> &str {
    primitive.material.as_deref().unwrap_or("main")
}

impl Rig<'_> {
    /// Each comes after those that it refers to. `graphs` has those of the textures.
    pub(super) fn resources(
        &self,
        textures: &[SceneTexture],
        graphs: &BTreeMap<String, Choice>,
    ) -> Vec<Resource> {
        let scene = self.scene;
        let mut all = Vec::new();
        let mut by_use = HashMap::new();
        for texture in textures {
            let Some(Choice { graph, .. }) = graphs.get(&texture.key) else { continue };
            by_use.insert(&texture.used_as, graph);
            let resource =
                self.resource("texture", [&texture.key, &texture.name], texture.bitmap.clone());
            all.push(Resource { id: graph.clone(), ..resource });
        }
        for material in &scene.materials {
            let maps = material.maps.iter().filter_map(|(name, map)| {
                let texture = AssetRef::new(*by_use.get(&(map.texture.clone(), usage_of(name)))?);
                Some((name.clone(), MaterialMap { texture, sampling: map.sampling }))
            });
            let source = Material { surface: material.surface, maps: maps.collect() };
            all.push(self.resource("material", [&material.key, &material.name], source));
        }
        let materials: HashMap<&str, _> =
            scene.materials.iter().map(|material| (&*material.key, material)).collect();
        for mesh in &scene.meshes {
            all.push(self.resource("mesh", [&mesh.key, &mesh.name], self.mesh(mesh, &materials)));
        }
        for skin in &scene.skins {
            all.push(self.resource("skin", [&skin.key, &skin.name], skin.clone()));
        }
        for animation in &scene.animations {
            all.push(self.resource(
                "animation",
                [&animation.key, &animation.name],
                animation.clone(),
            ));
        }
        all
    }

    fn resource(&self, kind: &'static str, [key, name]: [&str; 2], source: impl Asset) -> Resource {
        let name = format!("{} ({kind})", if name.is_empty() { key } else { name });
        Resource { id: self.id_of(kind, key), name, kind, source: Box::new(source) }
    }

    fn mesh(&self, mesh: &DccMesh, materials: &HashMap<&str, &DccMaterial>) -> Mesh {
        let range = |primitive: &DccPrimitive| {
            let material = primitive.material.as_deref().and_then(|key| materials.get(key));
            MeshRange {
                slot: slot_of(primitive).to_owned(),
                material: material
                    .map(|material| AssetRef::new(self.id_of("material", &material.key))),
                tangent_uv_set: material
                    .and_then(|material| tangent_uv_set(material))
                    .unwrap_or_default(),
                ..primitive.clone().into()
            }
        };
        Mesh {
            ranges: mesh.primitives.iter().map(range).collect(),
            morph_names: mesh.morph_names.clone(),
            weights: mesh.weights.clone(),
            buffer: mesh.buffer.clone(),
        }
    }
}

/// That of the first map which is read along tangents.
fn tangent_uv_set(material: &DccMaterial) -> Option<u32> {
    const MAPS: [&str; 4] = [
        "normal",
        "KHR_materials_clearcoat/clearcoatNormalTexture",
        "KHR_materials_anisotropy/anisotropyTexture",
        "bump",
    ];
    MAPS.iter().find_map(|name| Some(material.maps.get(*name)?.sampling.uv_set))
}
