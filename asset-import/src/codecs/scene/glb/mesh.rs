//! Meshes for GLB.

use std::collections::{BTreeMap, HashMap};

use asset_registry::{Key, Object, Value};
use glam::Vec3;

use super::material::Materials;
use super::{
    ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, F32, U16, U32, Writer, extras, finite, floats, object,
    optional,
};
use crate::codecs::scene::shapes;
use crate::media::scene::{Attribute, DccMesh, Geometry, Topology};
use crate::{Outcome, limits};

#[derive(Clone, Copy)]
pub(super) struct Written {
    pub(super) place: usize,
    pub(super) morph_targets: usize,
    /// How many joints a skin for it needs, or 0 if it has no weights.
    pub(super) joints: usize,
}

pub(super) type Meshes<'a> = HashMap<&'a str, Written>;

impl<'a> Writer<'a, '_> {
    /// glTF has no empty mesh, so those are left out.
    pub(super) fn meshes(&mut self, materials: &Materials<'_>) -> Outcome<Meshes<'a>> {
        let mut all = Meshes::new();
        for mesh in &self.scene.meshes {
            let written = self
                .mesh(mesh, materials)
                .map_err(|cause| format!("the mesh `{}`: {cause}", mesh.key))?;
            if written.is_none() {
                self.output.warn(format!("the mesh `{}` is empty, and is left out", mesh.key));
            }
            all.extend(written.map(|it| (&*mesh.key, it)));
        }
        Ok(all)
    }

    fn mesh(&mut self, mesh: &DccMesh, materials: &Materials<'_>) -> Outcome<Option<Written>> {
        let (buffer, mut primitives, mut joints) = (self.output.read(&mesh.buffer)?, Vec::new(), 0);
        let used = || mesh.primitives.iter().filter(|it| it.indices.count > 0);
        let morph_targets = used().map(|it| it.morph_targets.len()).max().unwrap_or_default();
        let is_skinned = used().any(|it| it.attributes.contains_key("JOINTS_0"));
        for primitive in used() {
            let material = primitive.material.as_deref().and_then(|it| materials.get(it));
            let mut geometry = Geometry::read(primitive, &buffer)?;
            if is_skinned {
                joints = joints.max(tidy_weights(&mut geometry));
            } else {
                drop_weights(&mut geometry);
            }
            // Every morph target is written in full, even an empty one.
            let size = 12 * geometry.positions().len() as u64 * morph_targets as u64;
            limits::check(size, limits::DECODED, "bytes of morph targets")?;
            limits::check(self.binary.len() as u64, limits::TOTAL, "bytes or more as GLB")?;
            tidy(&mut geometry, material.map_or(0, |(_, sets)| *sets), morph_targets);
            let is_left_out = |name: &&String| {
                !geometry.attributes.contains_key(*name)
                    && !name.starts_with("JOINTS_")
                    && !name.starts_with("WEIGHTS_")
            };
            for name in primitive.attributes.keys().filter(is_left_out) {
                self.output.warn(format!(
                    "glTF has no place for the attribute `{name}` of `{}`",
                    mesh.key
                ));
            }
            let indices = self.view(
                &geometry.indices.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>(),
                Some(ELEMENT_ARRAY_BUFFER),
            );
            let indices = object!("bufferView" => indices, "componentType" => U32, "count" => geometry.indices.len(), "type" => "SCALAR");
            primitives.push(object!(
                "attributes" => self.attributes(&geometry.attributes),
                "indices" => self.add("accessors", indices),
                "material" => optional(material.map(|(place, _)| *place)),
                "mode" => match geometry.topology {
                    Topology::Points => 0,
                    Topology::Lines => 1,
                    Topology::Triangles => 4,
                },
                "targets" => geometry.morph_targets.iter().map(|it| self.attributes(it)).collect::<Value>(),
                "extras" => extras(&primitive.extensions),
            ));
        }
        let mut extras = extras(&mesh.extensions);
        if morph_targets > 0 && mesh.morph_names.len() == morph_targets {
            let mut fields = extras.as_object().cloned().unwrap_or_default();
            fields.insert(
                "targetNames",
                mesh.morph_names.iter().map(String::as_str).collect::<Value>(),
            );
            extras = fields.into();
        }
        let weights = floats(if mesh.weights.len() == morph_targets { &mesh.weights } else { &[] });
        let item = (!primitives.is_empty()).then(|| object!("name" => &*mesh.name, "primitives" => primitives, "weights" => weights, "extras" => extras));
        Ok(item.map(|item| Written { place: self.add("meshes", item), morph_targets, joints }))
    }

    fn attributes(&mut self, attributes: &BTreeMap<String, Attribute>) -> Object {
        let one = |(name, attribute): (&String, &Attribute)| {
            let kind = if name.starts_with("JOINTS_") { U16 } else { F32 };
            (Key::new(name), self.accessor(attribute, kind, Some(ARRAY_BUFFER)).into())
        };
        attributes.iter().map(one).collect()
    }
}

/// Leaves only the attributes that glTF allows, with the values that it allows.
fn tidy(geometry: &mut Geometry, uv_sets: u32, morph_targets: usize) {
    let (count, present) =
        (geometry.positions().len(), geometry.attributes.keys().cloned().collect::<Vec<_>>());
    let fits = |name: &str, width: usize| match name
        .rsplit_once('_')
        .and_then(|(kind, set)| Some((kind, set.parse::<u8>().ok()?)))
    {
        _ if name.starts_with('_') => width <= 4,
        Some((kind, set)) if (0..set).any(|it| !present.contains(&format!("{kind}_{it}"))) => false,
        Some((kind, _)) => {
            matches!((kind, width), ("TEXCOORD", 2) | ("COLOR", 3 | 4) | ("JOINTS" | "WEIGHTS", 4))
        }
        None => matches!((name, width), ("POSITION" | "NORMAL", 3) | ("TANGENT", 4)),
    };
    geometry.attributes.retain(|name, it| fits(name, it.width()));
    for set in 0..uv_sets {
        geometry
            .attributes
            .entry(format!("TEXCOORD_{set}"))
            .or_insert_with(|| Attribute::new(2, vec![0.0; 2 * count]));
    }
    for (name, attribute) in &mut geometry.attributes {
        let width = attribute.width();
        if name.starts_with("COLOR_") {
            attribute.values.iter_mut().for_each(|it| *it = finite(*it).clamp(0.0, 1.0));
        } else if ["NORMAL", "TANGENT"].contains(&&**name) {
            for item in attribute.values.chunks_mut(width) {
                Vec3::from_slice(item).normalize_or(Vec3::Z).write_to_slice(item);
                item[3..].iter_mut().for_each(|side| *side = if *side < 0.0 { -1.0 } else { 1.0 });
            }
        }
    }
    geometry.morph_targets.resize(morph_targets, BTreeMap::new());
    for target in &mut geometry.morph_targets {
        let is_allowed = |name: &str, width| {
            if name == "TANGENT" {
                width == 3
            } else {
                fits(name, width) && !name.starts_with(['J', 'W'])
            }
        };
        target.retain(|name, it| {
            geometry.attributes.contains_key(name) && is_allowed(name, it.width())
        });
        if target.is_empty() {
            target.insert("POSITION".to_owned(), Attribute::new(3, vec![0.0; 3 * count]));
        }
    }
}

/// Gives each vertex weights that add up to 1 over different joints. It returns how many joints those need.
fn tidy_weights(geometry: &mut Geometry) -> usize {
    let mut vertices = vec![Vec::<(u32, f32)>::new(); geometry.positions().len()];
    let set = |kind: &str, set: u8| geometry.attributes.get(&format!("{kind}_{set}"))?.items::<4>();
    for (joints, weights) in (0..u8::MAX).map_while(|it| set("JOINTS", it).zip(set("WEIGHTS", it)))
    {
        for (vertex, (joints, weights)) in vertices.iter_mut().zip(joints.iter().zip(weights)) {
            for (joint, weight) in joints
                .map(|it| u32::from(it as u16))
                .into_iter()
                .zip(weights.map(finite))
                .filter(|it| it.1 > 0.0)
            {
                match vertex.iter_mut().find(|it| it.0 == joint) {
                    Some(known) => known.1 += weight,
                    None => vertex.push((joint, weight)),
                }
            }
        }
    }
    vertices.iter_mut().filter(|it| it.is_empty()).for_each(|it| it.push((0, 1.0)));
    drop_weights(geometry);
    geometry.attributes.extend(shapes::influences(&mut vertices));
    vertices.iter().flatten().map(|(joint, _)| *joint as usize + 1).max().unwrap_or_default()
}

fn drop_weights(geometry: &mut Geometry) {
    geometry
        .attributes
        .retain(|name, _| !name.starts_with("JOINTS_") && !name.starts_with("WEIGHTS_"));
}
