//! glTF's nodes, cameras and lights.

use asset_registry::Value;
use glam::Mat4;
use gltf::json::extensions::scene::khr_lights_punctual::{Light, Type};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Camera, Node};

use super::{File, LIGHTS, extensions, name, typed, within};
use crate::codecs::scene::is_sheared;
use crate::media::scene::{DccCamera, DccLight, DccNode, LightKind, Pose, Projection};
use crate::{Outcome, limits};

const INSTANCING: &str = "EXT_mesh_gpu_instancing";
const VISIBILITY: &str = "KHR_node_visibility";

pub(super) fn tree(file: &File<'_>) -> Outcome<Vec<DccNode>> {
    let mut nodes = file.each("nodes", node)?;
    for (parent, item) in file.list("nodes").iter().enumerate() {
        let mut link = || {
            for child in item["children"].as_list().unwrap_or_default() {
                if nodes[file.required("nodes", child)?]
                    .parent
                    .replace(parent.to_string())
                    .is_some()
                {
                    return Err(format!("its child {child} has another parent too").into());
                }
            }
            instances(file, &item["extensions"][INSTANCING]["attributes"], parent, &mut nodes)
        };
        link().map_err(|cause| within("nodes", parent, cause))?;
    }
    if let Some(roots) = file.shown_scene()?.map(|it| it["nodes"].as_list().unwrap_or_default()) {
        let mut is_shown = vec![false; nodes.len()];
        roots
            .iter()
            .try_for_each(|it| file.required("nodes", it).map(|place| is_shown[place] = true))?;
        nodes
            .iter_mut()
            .zip(is_shown)
            .for_each(|(node, is_shown)| node.is_hidden |= node.parent.is_none() && !is_shown);
    }
    Ok(nodes)
}

fn node(file: &File<'_>, key: usize, item: &Value) -> Outcome<DccNode> {
    let (source, usual): (Node, _) = (typed!(item)?, Pose::default());
    let parts = Pose {
        translation: source.translation.unwrap_or(usual.translation),
        rotation: source.rotation.map_or(usual.rotation, |it| it.0),
        scale: source.scale.unwrap_or(usual.scale),
    };
    let matrix = source.matrix.map(|numbers| Mat4::from_cols_array(&numbers).as_dmat4());
    if matrix.is_some_and(is_sheared) {
        file.input.warn(format!("node {key} is sheared, which is left out"));
    }
    Ok(DccNode {
        key: key.to_string(),
        name: name(item),
        parent: None,
        pose: matrix.map_or(parts, Pose::of),
        is_hidden: item["extensions"][VISIBILITY]["visible"].as_bool() == Some(false),
        mesh: file.key("meshes", &item["mesh"])?,
        skin: file.key("skins", &item["skin"])?,
        camera: file.key("cameras", &item["camera"])?,
        light: file.key(LIGHTS, &item["extensions"][LIGHTS]["light"])?,
        weights: source.weights.unwrap_or_default(),
        extensions: extensions(item, &[LIGHTS, INSTANCING, VISIBILITY]),
    })
}

/// Gives a node a child for each instance of its mesh.
fn instances(
    file: &File<'_>,
    attributes: &Value,
    parent: usize,
    nodes: &mut Vec<DccNode>,
) -> Outcome {
    let read = |name: &str| attributes.get(name).map(|index| file.attribute(index)).transpose();
    let [moves, turns, sizes] = [read("TRANSLATION")?, read("ROTATION")?, read("SCALE")?];
    let Some(count) = [&moves, &turns, &sizes].into_iter().flatten().map(|it| it.count()).max()
    else {
        return Ok(());
    };
    limits::check((nodes.len() + count) as u64, limits::ITEMS, "nodes or more")?;
    for name in attributes
        .as_object()
        .into_iter()
        .flat_map(|all| all.keys())
        .filter(|name| name.written().starts_with('_'))
    {
        file.input.warn(format!("the attribute `{}` of instances is left out", name.written()));
    }
    let original = &mut nodes[parent];
    let copy = DccNode {
        parent: Some(parent.to_string()),
        mesh: original.mesh.take(),
        skin: original.skin.take(),
        weights: std::mem::take(&mut original.weights),
        ..DccNode::default()
    };
    limits::check((count * copy.weights.len()) as u64, limits::VALUES, "weights of instances")?;
    let usual = Pose::default();
    for place in 0..count {
        macro_rules! part {
            ($attribute:ident, $usual:expr) => {
                $attribute.as_ref().and_then(|it| it.items()?.get(place).copied()).unwrap_or($usual)
            };
        }
        let pose = Pose {
            translation: part!(moves, usual.translation),
            rotation: part!(turns, usual.rotation),
            scale: part!(sizes, usual.scale),
        };
        nodes.push(DccNode { key: nodes.len().to_string(), pose, ..copy.clone() });
    }
    Ok(())
}

pub(super) fn camera(_: &File<'_>, key: usize, item: &Value) -> Outcome<DccCamera> {
    let source: Camera = typed!(item)?;
    let (projection, near, far) = match (source.perspective, source.orthographic) {
        (Some(it), _) => (
            Projection::Perspective { field_of_view: it.yfov, aspect: it.aspect_ratio },
            it.znear,
            it.zfar,
        ),
        (_, Some(it)) => (
            Projection::Orthographic { size: [2.0 * it.xmag, 2.0 * it.ymag] },
            it.znear,
            Some(it.zfar),
        ),
        _ => return Err("it is neither `perspective` nor `orthographic`".into()),
    };
    Ok(DccCamera {
        key: key.to_string(),
        name: name(item),
        projection,
        near,
        far,
        extensions: extensions(item, &[]),
    })
}

pub(super) fn light(_: &File<'_>, key: usize, item: &Value) -> Outcome<DccLight> {
    let source: Light = typed!(item)?;
    let (inner, outer) = source.spot.map_or((0.0, std::f32::consts::FRAC_PI_4), |it| {
        (it.inner_cone_angle, it.outer_cone_angle)
    });
    Ok(DccLight {
        key: key.to_string(),
        name: name(item),
        kind: match source.type_ {
            Valid(Type::Directional) => LightKind::Directional,
            Valid(Type::Point) => LightKind::Point,
            Valid(Type::Spot) => LightKind::Spot { inner, outer },
            _ => return Err(format!("its type {} is unknown", item["type"]).into()),
        },
        colour: source.color,
        intensity: source.intensity,
        range: source.range,
        extensions: extensions(item, &[]),
    })
}
