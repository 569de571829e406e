//! Makes the stage of an entity, a model, a map, a texture or a graph.

use std::collections::HashMap;
use std::sync::Arc;

use asset_import::components::{
    Camera, DccScene, Light, Link, MapRender, Render, SceneTree, SpriteRender,
};
use asset_import::graph::CreationGraph;
use asset_import::media::mesh::MeshRange;
use asset_import::media::quads::Sheet;
use asset_import::media::scene::{DccSkin, Pose, Surface};
use asset_import::media::{Bitmap, DccAsset, Material, Mesh, Model, Texture, TileMap};
use asset_registry::{Asset, AssetId, Database, Described, Entity, Error, ErrorKind, Result};
use glam::{Mat4, vec3};

use super::stage::{Flat, FlatContent, Node, Part, Piece, Skin};
use super::{Posing, Sign, Stage, level_of};

/// The world matrix of each node of an imported scene.
type Joints<'a> = HashMap<&'a str, Mat4>;

fn matrix_of(pose: Pose) -> Mat4 {
    Mat4::from_cols_array_2d(&pose.to_matrix())
}

impl Stage {
    pub(crate) fn of(database: &Database, id: &AssetId) -> Result<Stage> {
        Stage::posed(database, id, &Posing::default())
    }

    pub(crate) fn posed(database: &Database, id: &AssetId, posing: &Posing) -> Result<Stage> {
        let mut builder = Builder {
            database,
            posing,
            stage: Stage::default(),
            models: HashMap::new(),
            maps: HashMap::new(),
        };
        let type_name = database.info(id)?.type_name;
        if type_name == Entity::describe().name() {
            builder.add_entity(&*database.get(id)?, "", None, &Joints::new(), false);
            return Ok(builder.stage);
        }
        builder.add_entity(&Entity::new(), "", None, &Joints::new(), false);
        match &*type_name {
            "std.DccAsset" => builder.add_scene(0, &*database.get(id)?),
            "std.TileMap" => builder.add_map(0, id, 1.0),
            "std.Texture" => builder.add_sprite(0, id, "", 1.0),
            "std.CreationGraph" => builder.add_result(id),
            _ => {
                let message =
                    format!("a `{type_name}` cannot be drawn; give an entity, a model or a map");
                Err(Error::new(ErrorKind::WrongType, message))
            }
        }
        .map_err(|error| error.in_asset(id))?;
        Ok(builder.stage)
    }
}

struct Builder<'a> {
    database: &'a Database,
    posing: &'a Posing,
    stage: Stage,
    /// By graph and slot.
    models: HashMap<(AssetId, String), Vec<Arc<Part>>>,
    maps: HashMap<AssetId, Arc<TileMap>>,
}

impl Builder<'_> {
    fn note<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.stage.warnings.insert(error.to_string())).ok()
    }

    fn add_entity(
        &mut self,
        entity: &Entity,
        name: &str,
        parent: Option<usize>,
        joints: &Joints<'_>,
        is_in_instance: bool,
    ) {
        let link = entity.find::<Link>();
        let joint = link.and_then(|link| link.node.as_deref());
        let above = parent.map_or(Mat4::IDENTITY, |parent| self.stage.nodes[parent].world);
        let base = joint.and_then(|key| joints.get(key).copied()).unwrap_or(above);
        let pose = link.map(|link| link.pose).unwrap_or_default();
        let world = base * matrix_of(pose);
        let node = self.stage.nodes.len();
        let is_instance = entity.instance_of().is_some();
        self.stage.nodes.push(Node {
            name: name.to_owned(),
            parent,
            end: node + 1,
            base,
            pose,
            world,
            is_instance,
            sign: None,
        });

        let shown_before = self.stage.pieces.len() + self.stage.flats.len();
        for render in entity
            .find_all::<Render>()
            .filter(|render| !render.is_hidden && !render.model.is_empty())
        {
            self.add_render(node, render, joint, joints);
        }
        let outcome = self.add_others(node, entity);
        self.note(outcome);
        let tree = entity.find::<SceneTree>();
        let own_joints = tree.map(|tree| self.joints_of(tree, world)).unwrap_or_default();
        for (name, child) in entity.children() {
            self.add_entity(child, name, Some(node), &own_joints, is_in_instance || is_instance);
        }
        let is_empty = shown_before == self.stage.pieces.len() + self.stage.flats.len();
        self.stage.nodes[node].end = self.stage.nodes.len();
        self.stage.nodes[node].sign = match () {
            _ if entity.find::<Light>().is_some() => Some(Sign::Light),
            _ if entity.find::<Camera>().is_some() => Some(Sign::Camera),
            _ => (is_empty && parent.is_some() && !is_in_instance).then_some(Sign::Empty),
        };
    }

    fn add_others(&mut self, node: usize, entity: &Entity) -> Result<()> {
        for sprite in entity
            .find_all::<SpriteRender>()
            .filter(|own| !own.is_hidden && !own.texture.is_empty())
        {
            self.add_sprite(node, sprite.texture.id(), &sprite.sprite, sprite.pixels_per_metre)?;
        }
        for map in
            entity.find_all::<MapRender>().filter(|own| !own.is_hidden && !own.map.is_empty())
        {
            self.add_map(node, map.map.id(), map.pixels_per_metre)?;
        }
        match entity.find::<DccScene>().filter(|whole| !whole.scene.is_empty()) {
            Some(whole) => self.add_scene(node, &*self.database.get(&whole.scene)?),
            None => Ok(()),
        }
    }

    fn joints_of<'t>(&self, tree: &'t SceneTree, world: Mat4) -> Joints<'t> {
        let matrices = if self.posing.is_empty() {
            tree.matrices()
        } else {
            let mut posed = tree.clone();
            posed.poses_mut().for_each(|(key, pose)| self.posing.apply(key, pose));
            posed.matrices()
        };
        let keys = tree.nodes().iter().map(|node| &*node.key);
        keys.zip(matrices.iter().map(|matrix| world * Mat4::from_cols_array_2d(matrix))).collect()
    }

    fn add_render(
        &mut self,
        node: usize,
        render: &Render,
        joint: Option<&str>,
        joints: &Joints<'_>,
    ) {
        let key = (render.model.id().clone(), render.slot.clone());
        if !self.models.contains_key(&key) {
            let parts = self.result::<Model>(&key.0).map(|model| self.parts_of(&model, &key.1));
            let parts = self.note(parts).unwrap_or_default();
            self.models.insert(key.clone(), parts);
        }
        let skin = render.skin.as_ref().filter(|skin| !skin.is_empty());
        let skin = skin.and_then(|skin| self.note(self.result::<DccSkin>(skin.id())));
        let weights = joint.and_then(|key| self.posing.weights(key)).unwrap_or(&render.weights);
        for part in self.models[&key].clone() {
            let skin = skin.as_ref().and_then(|skin| skin_with(skin, joints));
            self.add_piece(node, part, self.stage.nodes[node].world, skin, weights);
        }
    }

    fn add_piece(
        &mut self,
        node: usize,
        part: Arc<Part>,
        matrix: Mat4,
        skin: Option<Skin>,
        weights: &[f32],
    ) {
        let weights = if weights.is_empty() { &part.usual_weights } else { weights }.to_vec();
        self.stage.pieces.push(Piece { node, part, matrix, skin, weights });
    }

    fn result<T: Asset + Clone>(&self, graph: &AssetId) -> Result<T> {
        let lacking = || {
            let message = format!("it gives no `{}`, or has not been run", T::describe().name());
            Error::new(ErrorKind::WrongType, message).in_asset(graph)
        };
        self.database.get::<CreationGraph>(graph)?.result().cloned().ok_or_else(lacking)
    }

    fn parts_of(&mut self, model: &Model, slot: &str) -> Vec<Arc<Part>> {
        let part = |(call, range): (&asset_import::media::mesh::DrawCall, &MeshRange)| {
            let material = call.material.as_ref().filter(|graph| !graph.is_empty());
            let material =
                material.and_then(|graph| self.note(self.result::<Material>(graph.id())));
            Arc::new(Part {
                mesh: Some((range.clone(), model.mesh.buffer.clone())),
                usual_weights: model.mesh.weights.clone(),
                ..self.ball_of(material.as_ref())
            })
        };
        model.calls_in(slot).map(part).collect()
    }

    fn ball_of(&mut self, material: Option<&Material>) -> Part {
        let map = material.and_then(|material| material.maps.get("base_colour"));
        let texture = map.filter(|map| !map.texture.is_empty()).and_then(|map| {
            let bitmap = self.note(self.result::<Bitmap>(map.texture.id()))?;
            Some((level_of(&bitmap)?, map.sampling))
        });
        let surface = material.map_or_else(grey, |material| material.surface);
        Part { mesh: None, surface, texture, usual_weights: Vec::new() }
    }

    fn add_result(&mut self, graph: &AssetId) -> Result<()> {
        let parts = if let Ok(material) = self.result::<Material>(graph) {
            vec![Arc::new(self.ball_of(Some(&material)))]
        } else if let Ok(mesh) = self.result::<Mesh>(graph) {
            let part = |range: &MeshRange| Part {
                mesh: Some((range.clone(), mesh.buffer.clone())),
                ..self.ball_of(None)
            };
            mesh.ranges.iter().map(part).map(Arc::new).collect()
        } else {
            self.parts_of(&self.result(graph)?, "")
        };
        parts.into_iter().for_each(|part| self.add_piece(0, part, Mat4::IDENTITY, None, &[]));
        Ok(())
    }

    fn add_scene(&mut self, node: usize, scene: &DccAsset) -> Result<()> {
        let mut scene = scene.clone();
        scene.nodes.iter_mut().for_each(|own| self.posing.apply(&own.key, &mut own.pose));
        let base = self.stage.nodes[node].world * matrix_of(scene.to_standard());
        let matrices =
            scene.world_matrices()?.into_iter().map(|own| base * Mat4::from_cols_array_2d(&own));
        let joints: Joints<'_> = scene.nodes.iter().map(|own| &*own.key).zip(matrices).collect();
        let meshes = parts_by_mesh(&scene);
        for own in scene.nodes.iter().filter(|own| !own.is_hidden) {
            let skin = scene.skins.iter().find(|skin| Some(&skin.key) == own.skin.as_ref());
            let weights = self.posing.weights(&own.key).unwrap_or(&own.weights);
            for part in own.mesh.as_deref().and_then(|key| meshes.get(key)).into_iter().flatten() {
                let skin = skin.and_then(|skin| skin_with(skin, &joints));
                self.add_piece(node, Arc::clone(part), joints[&*own.key], skin, weights);
            }
        }
        Ok(())
    }

    fn add_sprite(
        &mut self,
        node: usize,
        id: &AssetId,
        name: &str,
        pixels_per_metre: f32,
    ) -> Result<()> {
        let texture = self.database.get::<Texture>(id)?;
        let mut single = Texture::default();
        single.image = texture.image.clone();
        let mut sprite = asset_import::media::texture::Sprite::default();
        sprite.size = [texture.image.width, texture.image.height];
        sprite.full_size = sprite.size;
        if !name.is_empty() {
            let missing = || {
                Error::new(ErrorKind::NotFound, format!("it has no sprite `{name}`")).in_asset(id)
            };
            sprite = texture
                .sprites
                .iter()
                .find(|sprite| sprite.name == name)
                .ok_or_else(missing)?
                .clone();
        }
        let pivot = sprite.pivot.or(Some([0.5; 2]));
        single.sprites.push(sprite);
        if let Some(quad) = Sheet::new(&single, drop).quad(0, pivot, [false; 2]) {
            self.add_flat(node, pixels_per_metre, FlatContent::Sprite(single.image, quad));
        }
        Ok(())
    }

    fn add_map(&mut self, node: usize, id: &AssetId, pixels_per_metre: f32) -> Result<()> {
        if !self.maps.contains_key(id) {
            self.maps.insert(id.clone(), Arc::new(TileMap::clone(&*self.database.get(id)?)));
        }
        self.add_flat(node, pixels_per_metre, FlatContent::Map(Arc::clone(&self.maps[id])));
        Ok(())
    }

    fn add_flat(&mut self, node: usize, pixels_per_metre: f32, content: FlatContent) {
        let matrix = self.stage.nodes[node].world
            * Mat4::from_scale(vec3(1.0, -1.0, 1.0) / pixels_per_metre);
        self.stage.flats.push(Flat { node, matrix, content });
    }
}

fn grey() -> Surface {
    let mut surface = Surface::default();
    surface.base_colour = [0.6, 0.6, 0.62, 1.0];
    surface
}

/// `None` if a joint is missing.
fn skin_with(skin: &DccSkin, joints: &Joints<'_>) -> Option<Skin> {
    let joints =
        skin.joints.iter().map(|key| joints.get(&**key).copied()).collect::<Option<_>>()?;
    Some(Skin { joints, inverse_binds: skin.inverse_binds.clone() })
}

fn parts_by_mesh(scene: &DccAsset) -> HashMap<&str, Vec<Arc<Part>>> {
    let image = |key: &str| {
        let texture = scene.textures.iter().find(|texture| texture.key == key)?;
        scene.images.iter().find(|image| Some(&image.key) == texture.image.as_ref())?.image.clone()
    };
    let materials: HashMap<_, _> =
        scene.materials.iter().map(|material| (&material.key, material)).collect();
    let mut meshes = HashMap::new();
    for mesh in &scene.meshes {
        let parts = mesh.primitives.iter().map(|primitive| {
            let material = primitive.material.as_ref().and_then(|key| materials.get(key));
            let map = material.and_then(|material| material.maps.get("base_colour"));
            Arc::new(Part {
                mesh: Some((primitive.clone().into(), mesh.buffer.clone())),
                surface: material.map_or_else(grey, |material| material.surface),
                texture: map.and_then(|map| Some((image(&map.texture)?, map.sampling))),
                usual_weights: mesh.weights.clone(),
            })
        });
        meshes.insert(&*mesh.key, parts.collect());
    }
    meshes
}
