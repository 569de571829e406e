//! The nodes that change a mesh. They pass lines and points on.

use crate::graph::Context;
use crate::media::Mesh;
use crate::media::mesh::MeshRange;
use crate::media::scene::{Attribute, Geometry, Topology};
use crate::{Outcome, node};

/// Works out normals.
#[node(__std = "mesh-nodes", category = "Meshes")]
pub fn normals(
    context: &Context<'_>,
    /// The mesh.
    mesh: &Mesh,
    /// Whether normals that it has are replaced.
    replace: bool,
    /// Faces that meet at a smaller angle are shaded smoothly. 0 makes every face flat.
    #[asset(range = 0.0..=180.0, unit = "°")]
    crease_angle: f32,
) -> Outcome<Mesh> {
    let is_wanted = |it: &Geometry| replace || !it.attributes.contains_key("NORMAL");
    let may_be = |it: &MeshRange| replace || !it.attributes.contains_key("NORMAL");
    with_triangles(context, mesh, may_be, |_, mut geometry| {
        if !is_wanted(&geometry) {
            return geometry;
        }
        let angle = crease_angle.to_radians().clamp(0.0, std::f32::consts::PI);
        let normals = meshopt::generate_normals_decoder(
            Some(&geometry.indices),
            geometry.positions(),
            angle,
            0.0,
        );
        let unit = |it: [f32; 3]| glam::Vec3::from(it).normalize_or(glam::Vec3::Z).to_array();
        // These belong to the old normals.
        for attributes in geometry.morph_targets.iter_mut().chain([&mut geometry.attributes]) {
            attributes.retain(|name, _| name != "NORMAL" && name != "TANGENT");
        }
        with_corners(&geometry, "NORMAL", normals.into_iter().map(unit).collect())
    })
}

/// Works out MikkTSpace tangents as glTF has them, where there are normals and texture coordinates.
#[node(__std = "mesh-nodes", category = "Meshes")]
pub fn tangents(
    context: &Context<'_>,
    /// The mesh.
    mesh: &Mesh,
    /// Whether tangents that it has are replaced.
    replace: bool,
    /// The number of the `TEXCOORD_` attribute that the normal map uses. At 0, each range has its own.
    uv_set: u32,
) -> Outcome<Mesh> {
    let uv_name = |range: &MeshRange| {
        format!("TEXCOORD_{}", if uv_set == 0 { range.tangent_uv_set } else { uv_set })
    };
    let may_be = |range: &MeshRange| {
        range.attributes.contains_key(&uv_name(range))
            && (replace || !range.attributes.contains_key("TANGENT"))
    };
    with_triangles(context, mesh, may_be, |range, geometry| {
        let all = &geometry.attributes;
        let both = all
            .get("NORMAL")
            .and_then(Attribute::items)
            .zip(all.get(&uv_name(range)).and_then(Attribute::items));
        let Some((normals, uvs)) = both.filter(|_| replace || !all.contains_key("TANGENT")) else {
            return geometry;
        };
        let normals: Vec<[f32; 3]> = normals
            .iter()
            .map(|it| glam::Vec3::from(*it).normalize_or(glam::Vec3::Z).into())
            .collect();
        // MikkTSpace counts V from the bottom.
        let uvs: Vec<_> = uvs
            .iter()
            .map(|[u, v]| [*u, 1.0 - v].map(|it| if it.is_finite() { it } else { 0.0 }))
            .collect();
        let options = meshopt::TangentOptions::Compatible;
        let tangents = meshopt::generate_tangents(
            Some(&geometry.indices),
            geometry.positions(),
            &normals,
            &uvs,
            options,
        );
        with_corners(&geometry, "TANGENT", tangents.into_iter().collect())
    })
}

/// Joins equal vertices, and orders triangles and vertices for a graphics card's caches.
#[node(__std = "mesh-nodes", category = "Meshes")]
pub fn optimise(
    context: &Context<'_>,
    /// The mesh.
    mesh: &Mesh,
    /// Without this the mesh is passed on.
    #[asset(default = true)]
    enabled: bool,
) -> Outcome<Mesh> {
    with_triangles(
        context,
        mesh,
        |_| enabled,
        |_, source| {
            let misses = |it: &Geometry| {
                meshopt::analyze_vertex_cache(&it.indices, it.positions().len(), 16, 0, 0)
                    .vertices_transformed
            };
            let welded = source.welded();
            let indices = meshopt::optimize_vertex_cache(&welded.indices, welded.positions().len());
            let ordered = Geometry { indices, ..welded.clone() }.welded();
            // Another tool may have found a better order.
            [ordered, welded, source].into_iter().min_by_key(misses).unwrap_or_default()
        },
    )
}

/// Leaves out the triangles that matter least.
#[node(__std = "mesh-nodes", category = "Meshes")]
pub fn simplify(
    context: &Context<'_>,
    /// The mesh.
    mesh: &Mesh,
    /// The share of the triangles to keep.
    #[asset(default = 0.5, range = 0.0..=1.0, widget = "slider")]
    ratio: f32,
    /// It stops before the surface moves further than this share of its size.
    #[asset(default = 0.01, range = 0.0..=1.0)]
    max_error: f32,
    /// Whether open edges stay, as they must where meshes meet.
    keep_borders: bool,
    /// Whether seams of normals and textures may go. A mesh with flat faces needs this.
    cross_seams: bool,
) -> Outcome<Mesh> {
    with_triangles(
        context,
        mesh,
        |_| ratio < 1.0,
        |_, source| {
            let (mut geometry, mut options) = (source.welded(), meshopt::SimplifyOptions::empty());
            options.set(meshopt::SimplifyOptions::LockBorder, keep_borders);
            options.set(meshopt::SimplifyOptions::Permissive, cross_seams);
            let wanted =
                3 * ((geometry.indices.len() / 3) as f64 * f64::from(ratio.min(1.0))) as usize;
            geometry.indices = meshopt::simplify_decoder(
                &geometry.indices,
                geometry.positions(),
                wanted,
                max_error.max(0.0),
                options,
                None,
            );
            if geometry.indices.len() > wanted + wanted / 4 + 6 {
                context.warn(format!("it stops at {} triangles rather than {}; raise `max_error`, or allow `cross_seams`", geometry.indices.len() / 3, wanted / 3));
            }
            geometry.welded()
        },
    )
}

/// Stores indices and attributes in 16 bits where they fit. Put it after the other nodes, which give floats.
#[node(__std = "mesh-nodes", category = "Meshes")]
pub fn quantise(
    context: &Context<'_>,
    /// The mesh.
    mesh: &Mesh,
    /// Without this the mesh is passed on.
    #[asset(default = true)]
    enabled: bool,
    /// Whether positions too are put on a grid, of 65,535 steps across the mesh.
    #[asset(default = true)]
    positions: bool,
) -> Outcome<Mesh> {
    if enabled { super::quantising::quantised(context, mesh, positions) } else { Ok(mesh.clone()) }
}

/// Changes the ranges of triangles, unless none `may_be` changed. meshopt needs finite positions.
#[cfg(feature = "mesh-nodes")]
fn with_triangles(
    context: &Context<'_>,
    mesh: &Mesh,
    may_be: impl Fn(&MeshRange) -> bool,
    change: impl Fn(&MeshRange, Geometry) -> Geometry,
) -> Outcome<Mesh> {
    if !mesh.ranges.iter().any(|it| it.topology == Topology::Triangles && may_be(it)) {
        return Ok(mesh.clone());
    }
    let mut ranges = mesh.ranges.iter();
    context.map_mesh(mesh, |geometry| {
        let range = ranges.next().expect("each range has one turn");
        context.go_on()?;
        let is_finite = geometry.positions().as_flattened().iter().all(|it| it.abs() < 1e18);
        if !is_finite {
            context.warn("a range with positions that are not finite is passed on");
        }
        let is_fit =
            is_finite && geometry.topology == Topology::Triangles && !geometry.indices.is_empty();
        Ok(if is_fit { change(range, geometry) } else { geometry })
    })
}

/// With an attribute that has an item for each index.
#[cfg(feature = "mesh-nodes")]
fn with_corners(geometry: &Geometry, name: &str, attribute: Attribute) -> Geometry {
    let mut corners =
        geometry.of_vertices(&geometry.indices, (0..geometry.indices.len() as u32).collect());
    corners.attributes.insert(name.to_owned(), attribute);
    corners.welded()
}
