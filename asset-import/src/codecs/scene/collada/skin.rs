//! COLLADA's controllers: skins and morphs.

use std::collections::BTreeMap;

use glam::Mat4;

use super::{Element, File, at, children, fault, label, mesh, names, number, numbers};
use crate::codecs::scene::shapes;
use crate::media::scene::Attribute;
use crate::{Outcome, limits};

/// A geometry, and what its controllers add to each item of its `<vertices>`.
pub(super) struct Controlled<'a> {
    pub(super) geometry: Element<'a>,
    pub(super) influences: BTreeMap<String, Attribute>,
    /// The name of each joint, and its inverse bind matrix.
    pub(super) joints: Vec<(&'a str, [f32; 16])>,
    /// The name of each target, its weight, and how far it moves the vertices.
    pub(super) morphs: Vec<(String, f32, Attribute)>,
}

const KINDS: &[&str] = &["geometry", "controller"];

/// `start` is a geometry or a controller.
pub(super) fn follow<'a>(file: &File<'a>, start: Element<'a>) -> Outcome<Controlled<'a>> {
    let mut found = Controlled {
        geometry: start,
        influences: BTreeMap::new(),
        joints: Vec::new(),
        morphs: Vec::new(),
    };
    let skin = at(start, "skin");
    let below = skin.map_or(Ok(start), |it| file.target(it, "source", KINDS))?;
    let morph = at(below, "morph");
    found.geometry = morph.map_or(Ok(below), |it| file.target(it, "source", &["geometry"]))?;
    if skin.or(morph).is_some() {
        let base = mesh::positions(file, found.geometry)?;
        morph.map_or(Ok(()), |it| read_morph(file, it, &base, &mut found))?;
        skin.map_or(Ok(()), |it| read_skin(file, it, base.count(), &mut found))?;
    }
    Ok(found)
}

fn required<'a>(
    file: &File<'a>,
    owner: Element<'a>,
    part: &'a str,
    meaning: &str,
) -> Outcome<Element<'a>> {
    let source = at(owner, part).map(|it| file.source_for(it, meaning)).transpose()?.flatten();
    source.ok_or_else(|| fault(owner, format!("it has no input {meaning}")))
}

fn read_morph<'a>(
    file: &File<'a>,
    morph: Element<'a>,
    base: &Attribute,
    found: &mut Controlled<'a>,
) -> Outcome {
    let weights = file.attribute(required(file, morph, "targets", "MORPH_WEIGHT")?)?.values;
    let share = if morph.attribute("method") == Some("RELATIVE") { 0.0 } else { 1.0 };
    for (place, id) in
        names(required(file, morph, "targets", "MORPH_TARGET")?).into_iter().enumerate()
    {
        let target = file
            .find(id, &["geometry"])
            .ok_or_else(|| fault(morph, format!("`{id}` names no geometry")))?;
        let mut moved = mesh::positions(file, target)?;
        if moved.count() != base.count() {
            return Err(fault(morph, format!("`{id}` has other vertices than the mesh")));
        }
        moved.values.iter_mut().zip(&base.values).for_each(|(it, base)| *it -= share * base);
        found.morphs.push((label(target), weights.get(place).copied().unwrap_or_default(), moved));
        limits::check(
            4 * (found.morphs.len() * base.values.len()) as u64,
            limits::DECODED / 8,
            "bytes of morph targets",
        )?;
    }
    Ok(())
}

fn read_skin<'a>(
    file: &File<'a>,
    skin: Element<'a>,
    count: usize,
    found: &mut Controlled<'a>,
) -> Outcome {
    let by_rows = |numbers: &[f32; 16]| Mat4::from_cols_array(numbers).transpose();
    let shape = at(skin, "bind_shape_matrix").map(numbers::<f32>).transpose()?;
    let shape = shape.and_then(|it| it.first_chunk().map(by_rows)).unwrap_or_default();
    let (joints, matrices) = (
        names(required(file, skin, "joints", "JOINT")?),
        file.attribute(required(file, skin, "joints", "INV_BIND_MATRIX")?)?,
    );
    let matrices = matrices
        .values
        .as_chunks()
        .0
        .get(..joints.len())
        .ok_or_else(|| fault(skin, "it needs a matrix for each joint"))?;
    found.joints = joints
        .into_iter()
        .zip(matrices.iter().map(|it| (by_rows(it) * shape).to_cols_array()))
        .collect();

    let weights = file.attribute(required(file, skin, "vertex_weights", "WEIGHT")?)?.values;
    let table = at(skin, "vertex_weights").expect("it has the weights");
    let offset = |input: Element<'_>| {
        input.attribute("offset").and_then(number::<u16>).map_or(0, usize::from)
    };
    let offset_of = |meaning| {
        children(table, "input")
            .find(|it| it.attribute("semantic") == Some(meaning))
            .map_or(0, offset)
    };
    let (joint_at, weight_at) = (offset_of("JOINT"), offset_of("WEIGHT"));
    let pairs = at(table, "v").map(numbers::<i64>).transpose()?.unwrap_or_default();
    let mut pairs =
        pairs.chunks_exact(children(table, "input").map(offset).max().unwrap_or_default() + 1);
    let mut vertices = Vec::new();
    for size in at(table, "vcount").map(numbers::<usize>).transpose()?.unwrap_or_default() {
        let influence = |pair: &[i64]| {
            let joint =
                usize::try_from(pair[joint_at]).ok().filter(|it| *it < found.joints.len())?;
            Some((joint as u32, *weights.get(usize::try_from(pair[weight_at]).ok()?)?))
        };
        vertices.push(pairs.by_ref().take(size).filter_map(influence).collect());
    }
    vertices.resize(count, Vec::new());
    found.influences = shapes::influences(&mut vertices).into_iter().collect();
    Ok(())
}
