//! glTF's meshes.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use asset_registry::Value;

use super::{DRACO, File, extensions, name, numbers, within};
use crate::codecs::scene::{MeshBuilder, shapes};
use crate::media::scene::{Attribute, DccMesh, Geometry, Topology};
use crate::{Outcome, limits};

pub(super) fn mesh(file: &File<'_>, key: usize, item: &Value) -> Outcome<DccMesh> {
    let mut mesh = MeshBuilder::default();
    for (place, primitive) in item["primitives"].as_list().unwrap_or_default().iter().enumerate() {
        if primitive["attributes"]["POSITION"].is_null() {
            file.input.warn(format!("a primitive of mesh {key} has no positions, and is left out"));
            continue;
        }
        let mut add = || {
            let added = mesh.add(
                &geometry(file, primitive)?,
                file.place("materials", &primitive["material"])?,
            )?;
            added.extensions = extensions(primitive, &[DRACO]);
            Ok(())
        };
        add().map_err(|cause| within("primitives", place, cause))?;
    }
    let names = item["extras"]["targetNames"].as_list().unwrap_or_default();
    Ok(DccMesh {
        morph_names: names.iter().filter_map(Value::as_str).map(str::to_owned).collect(),
        weights: numbers(&item["weights"]),
        extensions: extensions(item, &[]),
        ..mesh.finish(file.input, key, &name(item))?
    })
}

/// What a compressed primitive holds.
#[derive(Default)]
pub(super) struct Unpacked {
    /// `None` for points.
    pub(super) triangles: Option<Vec<u32>>,
    /// By the accessor that each stands in for.
    pub(super) attributes: HashMap<usize, Rc<Attribute>>,
}

fn geometry(file: &File<'_>, primitive: &Value) -> Outcome<Geometry> {
    #[cfg(feature = "draco")]
    let unpacked = super::draco::unpack(file, primitive)?;
    #[cfg(not(feature = "draco"))]
    let unpacked = Unpacked::default();
    let attribute =
        |index: &Value| match unpacked.attributes.get(&file.required("accessors", index)?) {
            Some(known) => Ok(Rc::clone(known)),
            None => file.attribute(index),
        };
    let count = attribute(&primitive["attributes"]["POSITION"])?.count();
    // Draco gives a list of triangles, even for a strip.
    let mode = if unpacked.triangles.is_some() { &Value::Null } else { &primitive["mode"] };
    let mut indices = match (unpacked.triangles, file.place("accessors", &primitive["indices"])?) {
        (Some(triangles), _) => triangles,
        (None, Some(place)) if unpacked.attributes.is_empty() => file.indices(place)?,
        _ => (0..count as u32).collect(),
    };
    let topology;
    (topology, indices) = match mode.as_integer::<u8>() {
        Some(0) => (Topology::Points, indices),
        Some(1) => (Topology::Lines, indices),
        Some(2) => (
            Topology::Lines,
            shapes::line_strip(&[&indices, &indices[..indices.len().min(1)]].concat()),
        ),
        Some(3) => (Topology::Lines, shapes::line_strip(&indices)),
        Some(5) => (Topology::Triangles, shapes::strip(&indices)),
        Some(6) => (Topology::Triangles, shapes::fan(&indices)),
        number if number == Some(4) || mode.is_null() => (Topology::Triangles, indices),
        _ => return Err(format!("its mode {mode} is unknown").into()),
    };
    let spare = indices.len() % topology.corners();
    if spare > 0 {
        file.input.warn("a primitive ends with an incomplete triangle or line, which is left out");
    }
    indices.truncate(indices.len() - spare);

    // Some tools give every primitive the vertices of the whole scene.
    let mut used = indices.clone();
    used.sort_unstable();
    used.dedup();
    let is_small_part =
        used.len() < count / 2 && used.last().is_some_and(|last| (*last as usize) < count);
    if is_small_part {
        indices.iter_mut().for_each(|it| *it = used.partition_point(|other| other < it) as u32);
    }
    let is_picked = |whole: &Attribute| is_small_part && whole.count() == count;
    let attributes = |named: &Value| -> Outcome<BTreeMap<String, Attribute>> {
        let one = |(name, index): (&asset_registry::Key, &Value)| {
            let whole = attribute(index)?;
            Ok((
                name.written().to_owned(),
                if is_picked(&whole) { whole.picked(&used) } else { (*whole).clone() },
            ))
        };
        named.as_object().into_iter().flat_map(|it| it.iter()).map(one).collect()
    };
    let targets = primitive["targets"].as_list().unwrap_or_default();
    // Any number of attributes may name one accessor, and each gets a copy.
    let mut size = 0;
    for named in targets.iter().chain([&primitive["attributes"]]).filter_map(Value::as_object) {
        for (_, index) in named.iter() {
            let whole = attribute(index)?;
            let items = if is_picked(&whole) { used.len() } else { whole.count() };
            size += 4 * (items * whole.width()) as u64;
            limits::check(size, limits::DECODED, "bytes or more in one mesh")?;
        }
    }
    let charged = |target: &Value| {
        let all = attributes(target)?;
        file.input.count_stored(all.values().map(|it| 4 * it.values.len() as u64).sum())?;
        Ok(all)
    };
    let morph_targets = targets.iter().map(charged).collect::<Outcome<_>>()?;
    Ok(Geometry {
        topology,
        indices,
        attributes: attributes(&primitive["attributes"])?,
        morph_targets,
    })
}
