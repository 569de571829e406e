//! COLLADA's geometry.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::{Element, File, at, children, fault, number, numbers};
use crate::Outcome;
use crate::codecs::scene::shapes;
use crate::media::scene::{Attribute, Geometry, Topology};

/// One list of triangles, polygons or lines. It has a vertex for each corner.
pub(super) struct Part<'a> {
    /// What an instance binds a material to.
    pub(super) symbol: &'a str,
    pub(super) corners: Geometry,
    /// Each corner's item of `<vertices>`, which skins and morphs go by.
    pub(super) vertices: Vec<u32>,
}

pub(super) fn positions<'a>(file: &File<'a>, geometry: Element<'a>) -> Outcome<Attribute> {
    let source = at(geometry, "mesh/vertices")
        .map(|it| file.source_for(it, "POSITION"))
        .transpose()?
        .flatten();
    Ok(widened(
        &file.attribute(source.ok_or_else(|| fault(geometry, "it has no positions"))?)?,
        [0.0; 3],
    ))
}

/// `attribute` with `N` numbers an item. `usual` has those that it lacks.
fn widened<const N: usize>(attribute: &Attribute, usual: [f32; N]) -> Attribute {
    attribute
        .values
        .chunks(attribute.width())
        .map(|item| std::array::from_fn::<_, N, _>(|it| *item.get(it).unwrap_or(&usual[it])))
        .collect()
}

pub(super) fn parts<'a>(file: &File<'a>, geometry: Element<'a>) -> Outcome<Vec<Part<'a>>> {
    let Some(mesh) = at(geometry, "mesh") else {
        file.input
            .warn(format!("the geometry `{}` is no mesh, and is left out", super::label(geometry)));
        return Ok(Vec::new());
    };
    let lists = mesh.children().filter(|it| at(*it, "p").or(at(*it, "ph")).is_some());
    let mut sources = BTreeMap::new();
    lists
        .map(|list| part(file, list, &mut sources))
        .filter(|it| !it.as_ref().is_ok_and(|it| it.vertices.is_empty()))
        .collect()
}

/// `sources` has those that earlier lists of the mesh have read.
fn part<'a>(
    file: &File<'a>,
    list: Element<'a>,
    sources: &mut BTreeMap<u32, Attribute>,
) -> Outcome<Part<'a>> {
    let offset = |input: Element<'_>| {
        input.attribute("offset").and_then(number::<u16>).map_or(0, usize::from)
    };
    let stride = children(list, "input").map(offset).max().unwrap_or_default() + 1;
    let (mut indices, mut loops) = (Vec::<u32>::new(), Vec::new());
    for outline in list.children().filter(|it| it.has_tag_name("p") || it.has_tag_name("ph")) {
        let (start, mut holes) = (indices.len() / stride, Vec::new());
        for ring in outline.descendants().filter(|it| it.has_tag_name("p") || it.has_tag_name("h"))
        {
            holes.extend(ring.has_tag_name("h").then(|| (indices.len() / stride - start) as u32));
            // An index of -1 stands for none, and the first item serves for that.
            indices.extend(
                numbers::<i64>(ring)?.into_iter().map(|it| it.clamp(0, u32::MAX.into()) as u32),
            );
            indices.truncate(indices.len() / stride * stride);
        }
        loops.push((start as u32..(indices.len() / stride) as u32, holes));
    }
    let count = (indices.len() / stride) as u32;

    let (mut attributes, mut vertices) = (BTreeMap::<String, Attribute>::new(), None);
    for input in children(list, "input") {
        let picks: Vec<u32> = indices.iter().skip(offset(input)).step_by(stride).copied().collect();
        let is_vertex = input.attribute("semantic") == Some("VERTEX");
        let shared = is_vertex.then(|| file.target(input, "source", &["vertices"])).transpose()?;
        for own in shared.map_or(vec![input], |it| children(it, "input").collect()) {
            let numbered = |kind: &str| {
                (0..)
                    .map(|it| format!("{kind}_{it}"))
                    .find(|it| !attributes.contains_key(it))
                    .unwrap_or_default()
            };
            let name = match own.attribute("semantic").unwrap_or_default() {
                plain @ ("POSITION" | "NORMAL") => plain.to_owned(),
                "TEXCOORD" | "UV" => numbered("TEXCOORD"),
                "COLOR" => numbered("COLOR"),
                // The rig works tangents out again.
                "TANGENT" | "BINORMAL" | "TEXTANGENT" | "TEXBINORMAL" => continue,
                other => {
                    file.input.warn(format!("the vertices' `{other}` is left out"));
                    continue;
                }
            };
            let source = file.target(own, "source", &["source"])?;
            let all = match sources.entry(source.id().get()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => place.insert(file.attribute(source)?),
            };
            if let Some(bad) = picks.iter().find(|it| **it as usize >= all.count()) {
                return Err(fault(
                    list,
                    format!("an index of {name} is {bad}, but there are {} items", all.count()),
                ));
            }
            file.input.count_stored(16 * picks.len() as u64)?;
            let picked = all.picked(&picks);
            let converted = match name.as_bytes()[0] {
                b'T' => widened(&picked, [0.0; 2])
                    .values
                    .as_chunks()
                    .0
                    .iter()
                    .map(|[u, v]| [*u, 1.0 - v])
                    .collect(),
                b'C' => widened(&picked, [1.0; 4]),
                _ => widened(&picked, [0.0; 3]),
            };
            attributes.insert(name, converted);
        }
        vertices = vertices.or(is_vertex.then_some(picks));
    }
    let mut corners = Geometry { attributes, ..Geometry::default() };
    let vertices = vertices
        .filter(|_| corners.attributes.contains_key("POSITION"))
        .ok_or_else(|| fault(list, "it has no positions"))?;

    if let Some(sizes) = at(list, "vcount") {
        loops.clear();
        for size in numbers::<u32>(sizes)? {
            let start = loops.last().map_or(0, |(last, _): &(std::ops::Range<u32>, _)| last.end);
            let end = start
                .checked_add(size)
                .filter(|end| *end <= count)
                .ok_or_else(|| fault(list, "it has too few indices"))?;
            loops.push((start..end, Vec::new()));
        }
    }
    type Convert<'a> = &'a dyn Fn(&[u32], &[u32]) -> Vec<u32>;
    let each = |convert: Convert<'_>| {
        loops
            .iter()
            .flat_map(|(it, holes)| convert(&it.clone().collect::<Vec<_>>(), holes))
            .collect()
    };
    (corners.topology, corners.indices) = match list.tag_name().name() {
        "triangles" => (Topology::Triangles, (0..count / 3 * 3).collect()),
        "lines" => (Topology::Lines, (0..count / 2 * 2).collect()),
        "linestrips" => (Topology::Lines, each(&|it, _| shapes::line_strip(it))),
        "tristrips" => (Topology::Triangles, each(&|it, _| shapes::strip(it))),
        "trifans" => (Topology::Triangles, each(&|it, _| shapes::fan(it))),
        _ => (
            Topology::Triangles,
            each(&|it, holes| {
                shapes::polygon(it, holes, |corner| corners.positions()[corner as usize])
            }),
        ),
    };
    Ok(Part { symbol: list.attribute("material").unwrap_or_default(), corners, vertices })
}
