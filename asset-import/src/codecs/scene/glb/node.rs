//! The node tree for GLB, with its cameras, lights and skins.

use std::collections::{HashMap, HashSet};
use std::f32::consts::{FRAC_PI_2, PI};

use asset_registry::Value;
use glam::Vec4;

use super::mesh::Meshes;
use super::{F32, Places, Writer, extras, finite, floats, foreign, object, optional};
use crate::Outcome;
use crate::media::scene::{Attribute, DccCamera, DccLight, DccSkin, LightKind, Pose, Projection};
use crate::rig::OF_THE_SCENE;

const LIGHTS: &str = "KHR_lights_punctual";
const VISIBILITY: &str = "KHR_node_visibility";

fn positive(number: f32) -> Option<f32> {
    Some(number).filter(|it| it.is_normal() && *it > 0.0)
}

fn with_pose(mut node: Value, pose: Pose) -> Value {
    let rotation = Vec4::from(pose.rotation).normalize_or(Vec4::W).to_array();
    let usual = Pose::default();
    let parts = [
        ("translation", &pose.translation[..], &usual.translation[..]),
        ("rotation", &rotation, &usual.rotation),
        ("scale", &pose.scale, &usual.scale),
    ];
    for (name, numbers, _) in parts.into_iter().filter(|(_, own, usual)| own != usual) {
        node.as_object_mut().map(|it| it.insert(name, floats(numbers)));
    }
    node
}

impl<'a> Writer<'a, '_> {
    pub(super) fn nodes(&mut self, meshes: &Meshes<'_>) -> Outcome<Places<'a>> {
        let scene = self.scene;
        let places: Places<'a> = scene.nodes.iter().map(|it| &*it.key).zip(0..).collect();
        let (mut children, mut tops, mut roots) =
            (vec![Vec::new(); scene.nodes.len()], vec![0; scene.nodes.len()], Vec::new());
        for (node, parent) in scene.top_down()? {
            tops[node] = parent.map_or(node, |it| tops[it]);
            parent.map_or(&mut roots, |it| &mut children[it]).push(node);
        }
        // Cameras and lights pay no heed to the root's scale.
        let cameras = scene
            .cameras
            .iter()
            .map(|own| (&*own.key, self.add("cameras", camera(&own.scaled(scene.unit as f32)))));
        let cameras: Places<'_> = cameras.collect();
        let lights: Places<'_> =
            scene.lights.iter().filter_map(|it| Some((&*it.key, self.light(it)?))).collect();
        let mut skins = HashMap::new();
        for skin in &scene.skins {
            skins.extend(self.skin(skin, &places)?.map(|it| (&*skin.key, (it, skin))));
        }
        let mut needed = HashSet::new();
        let mut has_split_skin = false;
        for (_, skin) in skins.values() {
            let own: HashSet<usize> = skin.joints.iter().map(|it| tops[places[&**it]]).collect();
            has_split_skin |= own.len() > 1;
            needed.extend(own);
        }

        for (node, children) in scene.nodes.iter().zip(children) {
            let mesh = node.mesh.as_deref().and_then(|it| meshes.get(it));
            let fits = |(_, skin): &&(usize, &DccSkin)| {
                mesh.is_some_and(|it| (1..=skin.joints.len()).contains(&it.joints))
            };
            let light = node
                .light
                .as_deref()
                .and_then(|it| lights.get(it))
                .map(|it| object!("light" => *it));
            let skin = node.skin.as_deref().and_then(|key| skins.get(key));
            if skin.is_some_and(|skin| !fits(&skin)) {
                self.output.warn(format!(
                    "the skin of `{}` does not fit its mesh, and is left off",
                    node.key
                ));
            }
            // A root is hidden by being in no scene, which every viewer understands.
            let is_left_out = node.parent.is_none() && !needed.contains(&places[&*node.key]);
            let visibility = (node.is_hidden && !is_left_out).then(|| object!("visible" => false));
            self.used_extensions.extend(visibility.is_some().then(|| VISIBILITY.to_owned()));
            let item = object!(
                "name" => &*node.name,
                "children" => children.into_iter().collect::<Value>(),
                "mesh" => optional(mesh.map(|it| it.place)),
                "skin" => optional(skin.filter(fits).map(|(place, _)| *place)),
                "camera" => optional(node.camera.as_deref().and_then(|it| cameras.get(it).copied())),
                "weights" => floats(if mesh.is_some_and(|it| it.morph_targets == node.weights.len()) { &node.weights } else { &[] }),
                "extensions" => object!("KHR_lights_punctual" => optional(light), "KHR_node_visibility" => optional(visibility)),
                "extras" => extras(&node.extensions),
            );
            self.add("nodes", with_pose(item, node.pose));
        }
        let (mut roots, hidden): (Vec<_>, Vec<_>) = roots
            .into_iter()
            .partition(|root| !scene.nodes[*root].is_hidden || needed.contains(root));
        let is_converted = scene.to_standard() != Pose::default();
        let mut add_root = |name: &str, children: Vec<usize>| {
            let root =
                object!("name" => name, "children" => children.into_iter().collect::<Value>());
            self.add("nodes", with_pose(root, scene.to_standard()))
        };
        // The joints of a skin need one root.
        if !roots.is_empty() && (has_split_skin || is_converted) {
            roots = vec![add_root("root", roots)];
        }
        if !hidden.is_empty() && is_converted {
            add_root("hidden", hidden);
        }
        let extras = scene.extensions.get(OF_THE_SCENE).map(foreign);
        self.add(
            "scenes",
            object!("nodes" => roots.into_iter().collect::<Value>(), "extras" => optional(extras)),
        );
        Ok(places)
    }

    fn skin(&mut self, skin: &DccSkin, nodes: &Places<'_>) -> Outcome<Option<usize>> {
        let joints: Vec<usize> =
            skin.joints.iter().filter_map(|it| nodes.get(&**it).copied()).collect();
        let numbers = self
            .output
            .read(&skin.inverse_binds)?
            .as_chunks()
            .0
            .iter()
            .map(|it| f32::from_le_bytes(*it))
            .collect();
        let mut matrices = Attribute::new(16, numbers);
        if joints.is_empty()
            || [joints.iter().collect::<HashSet<_>>().len(), matrices.count()]
                != [skin.joints.len(); 2]
        {
            self.output.warn(format!(
                "the skin `{}` lacks a joint or has one twice, and is left out",
                skin.key
            ));
            return Ok(None);
        }
        for matrix in matrices.values.as_chunks_mut::<16>().0 {
            [matrix[3], matrix[7], matrix[11], matrix[15]] = [0.0, 0.0, 0.0, 1.0];
        }
        let matrices = self.accessor(&matrices, F32, None);
        let item = object!("name" => &*skin.name, "joints" => joints.into_iter().collect::<Value>(), "inverseBindMatrices" => matrices, "extras" => extras(&skin.extensions));
        Ok(Some(self.add("skins", item)))
    }

    fn light(&mut self, light: &DccLight) -> Option<usize> {
        let (kind, spot) = match light.kind {
            LightKind::Ambient => {
                self.output.warn("glTF has no ambient light");
                return None;
            }
            LightKind::Directional => ("directional", Value::Null),
            LightKind::Spot { inner, outer } => {
                let outer = finite(outer).clamp(0.001, FRAC_PI_2.next_down());
                (
                    "spot",
                    object!("innerConeAngle" => finite(inner).clamp(0.0, 0.999 * outer), "outerConeAngle" => outer),
                )
            }
            LightKind::Area => {
                self.output
                    .warn(format!("glTF has no area light, so `{}` becomes a point", light.key));
                ("point", Value::Null)
            }
            LightKind::Point => ("point", Value::Null),
        };
        let brightest = light.colour.into_iter().map(finite).fold(1.0, f32::max);
        self.used_extensions.insert(LIGHTS.to_owned());
        let item = object!(
            "name" => &*light.name,
            "type" => kind,
            "spot" => spot,
            "color" => floats(&light.colour.map(|it| (it / brightest).max(0.0))),
            "intensity" => finite(light.intensity * brightest).max(0.0),
            "range" => optional(light.range.filter(|_| kind != "directional").and_then(|range| positive(range * self.scene.unit as f32))),
            "extras" => extras(&light.extensions),
        );
        Some(self.add("lights", item))
    }
}

fn camera(camera: &DccCamera) -> Value {
    let (name, extras) = (&*camera.name, extras(&camera.extensions));
    let beyond = |near: f32| camera.far.and_then(positive).filter(|far| *far > near);
    match camera.projection {
        Projection::Perspective { field_of_view, aspect } => {
            let (near, angle) = (
                positive(camera.near).unwrap_or(0.001),
                finite(field_of_view).clamp(0.001, PI - 0.001),
            );
            let lens = object!("yfov" => angle, "aspectRatio" => optional(aspect.and_then(positive)), "znear" => near, "zfar" => optional(beyond(near)));
            object!("name" => name, "type" => "perspective", "perspective" => lens, "extras" => extras)
        }
        Projection::Orthographic { size } => {
            let (near, [across, down]) = (
                positive(camera.near).unwrap_or(0.0),
                size.map(|it| positive(it.abs() / 2.0).unwrap_or(1.0)),
            );
            let lens = object!("xmag" => across, "ymag" => down, "znear" => near, "zfar" => beyond(near).unwrap_or(2.0 * near + 1000.0));
            object!("name" => name, "type" => "orthographic", "orthographic" => lens, "extras" => extras)
        }
    }
}
