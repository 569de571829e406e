//! From strips, fans, polygons and loose corners to lists of indices.

use crate::media::scene::Attribute;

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
