//! From strips, fans, polygons and loose corners to lists of indices.

use std::collections::{BTreeMap, HashMap};

use crate::media::scene::{Attribute, Geometry};

pub(super) fn strip(indices: &[u32]) -> Vec<u32> {
    let turned = |(place, [a, b, c]): (usize, &[u32; 3])| {
        if place % 2 == 0 { [*a, *b, *c] } else { [*a, *c, *b] }
    };
    indices.array_windows().enumerate().flat_map(turned).collect()
}

pub(super) fn fan(indices: &[u32]) -> Vec<u32> {
    indices.array_windows().skip(1).flat_map(|[b, c]| [indices[0], *b, *c]).collect()
}

pub(super) fn line_strip(indices: &[u32]) -> Vec<u32> {
    indices.array_windows::<2>().flatten().copied().collect()
}

/// Triangles for a polygon, which may be concave. `holes` are the positions in `corners` at which those start.
pub(super) fn polygon(
    corners: &[u32],
    holes: &[u32],
    position: impl Fn(u32) -> [f32; 3],
) -> Vec<u32> {
    let outer = holes.first().map_or(corners.len(), |it| *it as usize);
    let (mut flat, mut triangles) = (Vec::new(), Vec::<u32>::new());
    if corners.len() > 3 && outer >= 3 {
        let points: Vec<[f64; 3]> = corners.iter().map(|it| position(*it).map(f64::from)).collect();
        if points.as_flattened().iter().all(|it| it.is_finite())
            && earcut::utils3d::project3d_to_2d(&points, outer, &mut flat)
        {
            earcut::Earcut::new().earcut(flat, holes, &mut triangles);
        }
    }
    if triangles.is_empty() {
        fan(&corners[..outer])
    } else {
        triangles.iter().map(|it| corners[*it as usize]).collect()
    }
}

/// Joins the vertices that are equal in everything.
pub(super) fn weld(geometry: &Geometry) -> Geometry {
    let all = || {
        geometry.attributes.values().chain(geometry.morph_targets.iter().flat_map(BTreeMap::values))
    };
    let (width, count) = (all().map(Attribute::width).sum::<usize>(), geometry.positions().len());
    let mut rows = Vec::with_capacity(width * count);
    for vertex in 0..count {
        // Adding 0 makes -0 equal to it.
        rows.extend(
            all()
                .flat_map(|it| &it.values[vertex * it.width()..][..it.width()])
                .map(|it| (it + 0.0).to_bits()),
        );
    }
    let (mut places, mut kept) = (HashMap::new(), Vec::new());
    let place = |old: &u32| {
        *places.entry(&rows[*old as usize * width..][..width]).or_insert_with(|| {
            kept.push(*old);
            kept.len() as u32 - 1
        })
    };
    let indices = geometry.indices.iter().map(place).collect();
    let picked = |attributes: &BTreeMap<String, Attribute>| {
        attributes.iter().map(|(name, it)| (name.clone(), pick(it, &kept))).collect()
    };
    Geometry {
        topology: geometry.topology,
        indices,
        attributes: picked(&geometry.attributes),
        morph_targets: geometry.morph_targets.iter().map(picked).collect(),
    }
}

/// The items at these positions, which must exist.
pub(super) fn pick(attribute: &Attribute, places: &[u32]) -> Attribute {
    let (width, mut values) =
        (attribute.width(), Vec::with_capacity(places.len() * attribute.width()));
    places.iter().for_each(|it| {
        values.extend_from_slice(&attribute.values[*it as usize * width..][..width])
    });
    Attribute::new(width, values)
}

/// `JOINTS_` and `WEIGHTS_` attributes, for the eight strongest joints of each vertex.
pub(super) fn influences(vertices: &mut [Vec<(u32, f32)>]) -> Vec<(String, Attribute)> {
    for vertex in vertices.iter_mut() {
        vertex.retain(|(_, weight)| *weight > 0.0);
        vertex.sort_by(|left, right| right.1.total_cmp(&left.1));
        vertex.truncate(8);
        let sum: f32 = vertex.iter().map(|(_, weight)| weight).sum();
        vertex.iter_mut().for_each(|(_, weight)| *weight /= sum);
    }
    let sets = vertices.iter().map(|it| it.len().div_ceil(4)).max().unwrap_or_default().max(1);
    let part = |set: usize, of: fn(&(u32, f32)) -> f32| {
        let four =
            |vertex: &Vec<_>| [0, 1, 2, 3].map(|it| vertex.get(4 * set + it).map_or(0.0, of));
        vertices.iter().map(four).collect()
    };
    let both = |set| {
        [
            (format!("JOINTS_{set}"), part(set, |it| it.0 as f32)),
            (format!("WEIGHTS_{set}"), part(set, |it| it.1)),
        ]
    };
    (0..sets).flat_map(both).collect()
}
