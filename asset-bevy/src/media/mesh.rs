//! Meshes.

use asset_import::media::scene::{Attribute, Geometry, Topology};
use asset_import::media::{self, Model};
use asset_registry::{Error, ErrorKind, Result};
use bevy_asset::{Handle, RenderAssetUsages};
use bevy_math::Vec3;
use bevy_mesh::morph::{MAX_MORPH_WEIGHTS, MorphAttributes};
use bevy_mesh::{Indices, Mesh, PrimitiveTopology, VertexAttributeValues};

use super::{Input, Made, invalid};
use crate::Content;

impl Made for Mesh {}

/// Bevy draws a mesh that has joints only on an entity that has a skin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Skinning {
    Rigid,
    Skinned,
}

impl Content {
    /// One range of a graph's `Model` or `Mesh`, counted from 0. It has no joints.
    pub fn mesh(&self, id: impl AsRef<str>, range: usize) -> Handle<Mesh> {
        self.mesh_for(id.as_ref(), range, Skinning::Rigid)
    }

    pub(crate) fn mesh_for(&self, id: &str, range: usize, skinning: Skinning) -> Handle<Mesh> {
        self.convert(id, format!("{range} {skinning:?}"), move |input| {
            let source = match input.get::<media::Mesh>() {
                Ok(mesh) => mesh,
                Err(_) => &input.get::<Model>()?.mesh,
            };
            let missing =
                || Error::new(ErrorKind::NotFound, format!("its mesh has no range {range}"));
            let geometry = source
                .ranges
                .get(range)
                .ok_or_else(missing)?
                .geometry(&input.read(&source.buffer)?)?;
            let mut mesh = mesh(input, &geometry)?;
            if skinning == Skinning::Skinned {
                add_joints(input, &geometry, &mut mesh)?;
            }
            if has_usable_morph_targets(input, &geometry) {
                mesh.set_morph_targets(morph_targets(&geometry));
                mesh.set_morph_target_names(source.morph_names.clone());
            }
            Ok(mesh)
        })
    }
}

fn mesh(input: &Input, geometry: &Geometry) -> Result<Mesh> {
    let topology = match geometry.topology {
        Topology::Triangles => PrimitiveTopology::TriangleList,
        Topology::Lines => PrimitiveTopology::LineList,
        Topology::Points => PrimitiveTopology::PointList,
        other => return Err(invalid(format!("Bevy cannot draw {other:?}"))),
    };
    if geometry.positions().is_empty() {
        return Err(invalid("its mesh has no vertices"));
    }
    let mut mesh = Mesh::new(topology, RenderAssetUsages::default());
    for (name, attribute) in &geometry.attributes {
        match (name.as_str(), attribute.width()) {
            ("POSITION", 3) => {
                mesh.insert_attribute(Mesh::ATTRIBUTE_POSITION, items::<3>(attribute))
            }
            ("NORMAL", 3) => mesh.insert_attribute(Mesh::ATTRIBUTE_NORMAL, items::<3>(attribute)),
            ("TANGENT", 4) => mesh.insert_attribute(Mesh::ATTRIBUTE_TANGENT, items::<4>(attribute)),
            ("TEXCOORD_0", 2) => mesh.insert_attribute(Mesh::ATTRIBUTE_UV_0, items::<2>(attribute)),
            ("TEXCOORD_1", 2) => mesh.insert_attribute(Mesh::ATTRIBUTE_UV_1, items::<2>(attribute)),
            ("COLOR_0", 4) => mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, items::<4>(attribute)),
            ("COLOR_0", 3) => {
                let opaque =
                    items(attribute).into_iter().map(|[red, green, blue]| [red, green, blue, 1.0]);
                mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, opaque.collect::<Vec<_>>());
            }
            _ if name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_") => {}
            _ => input.warn(format!("the attribute `{name}` is left out of Bevy's mesh")),
        }
    }
    let is_small = geometry.positions().len() < usize::from(u16::MAX);
    mesh.insert_indices(match is_small {
        true => Indices::U16(geometry.indices.iter().map(|index| *index as u16).collect()),
        false => Indices::U32(geometry.indices.clone()),
    });
    Ok(mesh)
}

fn items<const N: usize>(attribute: &Attribute) -> Vec<[f32; N]> {
    attribute.items().unwrap_or_default().to_vec()
}

/// Bevy takes four joints for each vertex, so the strongest are kept.
fn add_joints(input: &Input, geometry: &Geometry, mesh: &mut Mesh) -> Result<()> {
    let set = |name: &str, number: usize| {
        geometry.attributes.get(&format!("{name}_{number}"))?.items::<4>()
    };
    let sets: Vec<_> =
        (0..).map_while(|number| set("JOINTS", number).zip(set("WEIGHTS", number))).collect();
    if sets.is_empty() {
        return Err(invalid("its joints and weights do not come in fours"));
    }
    let mut all_joints: Vec<[u16; 4]> = Vec::new();
    let mut all_weights: Vec<[f32; 4]> = Vec::new();
    let mut has_lost_some = false;
    for vertex in 0..geometry.positions().len() {
        let mut pulls: Vec<(f32, f32)> = sets
            .iter()
            .flat_map(|(joints, weights)| joints[vertex].into_iter().zip(weights[vertex]))
            .collect();
        pulls.sort_by(|left, right| right.1.total_cmp(&left.1));
        has_lost_some |= pulls.get(4).is_some_and(|(_, weight)| *weight > 0.0);
        let total = pulls[..4].iter().map(|(_, weight)| weight).sum::<f32>().max(f32::MIN_POSITIVE);
        all_joints.push(std::array::from_fn(|place| pulls[place].0 as u16));
        all_weights.push(std::array::from_fn(|place| pulls[place].1 / total));
    }
    if has_lost_some {
        input.warn("some vertices have more than Bevy's four joints, and keep the strongest");
    }
    mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, VertexAttributeValues::Uint16x4(all_joints));
    mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, all_weights);
    mesh.generate_skinned_mesh_bounds()
        .map_err(|cause| invalid(format!("its skin has no bounds: {cause}")))
}

fn has_usable_morph_targets(input: &Input, geometry: &Geometry) -> bool {
    let count = geometry.morph_targets.len();
    if count > MAX_MORPH_WEIGHTS {
        input.warn(format!(
            "its {count} morph targets are left out, since Bevy takes {MAX_MORPH_WEIGHTS}"
        ));
    }
    (1..=MAX_MORPH_WEIGHTS).contains(&count)
}

/// All vertices of one target, and then those of the next.
fn morph_targets(geometry: &Geometry) -> Vec<MorphAttributes> {
    let mut all = Vec::new();
    for target in &geometry.morph_targets {
        let moves = ["POSITION", "NORMAL", "TANGENT"]
            .map(|name| target.get(name).and_then(Attribute::items::<3>));
        all.extend((0..geometry.positions().len()).map(|vertex| {
            MorphAttributes::from(
                moves.map(|items| items.map_or(Vec3::ZERO, |items| items[vertex].into())),
            )
        }));
    }
    all
}
