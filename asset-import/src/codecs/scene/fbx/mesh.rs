//! The meshes of FBX and OBJ, with their skins and blend shapes.

use std::collections::BTreeMap;

use ufbx::{BlendChannel, Mesh, Node, SkinDeformer};

use super::{key, own_properties, triple};
use crate::codecs::scene::{MeshBuilder, bytes_of, shapes};
use crate::media::scene::{Attribute, DccAsset, DccMesh, DccSkin, Geometry, Topology};
use crate::{Input, Outcome, limits};

type Attributes = BTreeMap<String, Attribute>;

pub(super) fn blend_channels(mesh: &Mesh) -> impl Iterator<Item = &BlendChannel> {
    mesh.blend_deformers
        .iter()
        .flat_map(|it| it.channels.iter())
        .map(|it| &**it)
        .filter(|it| it.target_shape.is_some())
}

/// Adds the mesh as `node` shows it, and returns its key and its skin's.
pub(super) fn add(
    input: &Input<'_>,
    mesh: &Mesh,
    node: &Node,
    scene: &mut DccAsset,
) -> Outcome<(Option<String>, Option<String>)> {
    let shape_count = blend_channels(mesh).count() as u64;
    limits::check(
        shape_count * 12 * mesh.num_vertices.max(3 * mesh.num_triangles) as u64,
        limits::DECODED,
        "bytes of blend shapes",
    )?;
    let morph_targets: Vec<Attributes> =
        blend_channels(mesh).map(|it| offsets(it, mesh.num_vertices)).collect();
    let (mut skin_key, mut influences) = (None, Attributes::new());
    if let Some(deformer) = mesh.skin_deformers.first().filter(|it| !it.clusters.is_empty()) {
        let key = skin_key.insert(scene.skins.len().to_string()).clone();
        let (skin, attributes) = skin(input, deformer, node, mesh.num_vertices)?;
        scene.skins.push(DccSkin { key, ..skin });
        influences = attributes;
    }

    let (mut builder, mut triangles) = (MeshBuilder::default(), Vec::new());
    for part in &mesh.material_parts {
        let mut corners = [const { Vec::new() }; 3];
        for face in part.face_indices.iter().map(|it| mesh.faces[*it as usize]) {
            match face.num_indices {
                0 => {}
                count @ (1 | 2) => {
                    corners[3 - count as usize].extend(face.index_begin..face.index_begin + count)
                }
                _ => {
                    let count = ufbx::triangulate_face_vec(&mut triangles, mesh, face);
                    corners[0].extend(&triangles[..3 * count as usize]);
                }
            }
        }
        let material =
            node.materials.get(part.index as usize).or(mesh.materials.get(part.index as usize));
        for (topology, corners) in
            [Topology::Triangles, Topology::Lines, Topology::Points].into_iter().zip(corners)
        {
            if corners.is_empty() {
                continue;
            }
            let vertices: Vec<u32> =
                corners.iter().map(|it| mesh.vertex_indices[*it as usize]).collect();
            let picked = |all: &Attributes| {
                all.iter()
                    .map(|(name, it)| (name.clone(), it.picked(&vertices)))
                    .collect::<Attributes>()
            };
            let mut attributes = corner_attributes(mesh, &corners);
            attributes.extend(picked(&influences));
            let (indices, morph_targets) =
                ((0..corners.len() as u32).collect(), morph_targets.iter().map(picked).collect());
            let geometry = Geometry { topology, indices, attributes, morph_targets }.welded();
            builder.add(&geometry, material.map(|it| it.element.typed_id as usize))?;
        }
    }
    let name = [&mesh.element.name, &node.element.name]
        .into_iter()
        .find(|it| !it.is_empty())
        .map_or("", |it| it);
    let added = scene.meshes.push_mut(DccMesh {
        morph_names: blend_channels(mesh).map(|it| it.element.name.to_string()).collect(),
        weights: blend_channels(mesh).map(|it| it.weight as f32).collect(),
        extensions: own_properties(&mesh.element),
        ..builder.finish(input, scene.meshes.len(), name)?
    });
    Ok((Some(added.key.clone()), skin_key))
}

fn corner_attributes(mesh: &Mesh, corners: &[u32]) -> Attributes {
    let all = || corners.iter().map(|it| *it as usize);
    let mut attributes = Attributes::from([(
        "POSITION".to_owned(),
        all().map(|it| triple(mesh.vertex_position[it])).collect(),
    )]);
    // An OBJ may give normals to some faces only.
    let normals = || all().map(|it| triple(mesh.vertex_normal[it]));
    if mesh.vertex_normal.exists && normals().any(|it| it != [0.0; 3]) {
        attributes.insert("NORMAL".to_owned(), normals().collect());
    }
    for (number, set) in mesh.uv_sets.iter().filter(|it| it.vertex_uv.exists).enumerate() {
        let flipped = all().map(|it| set.vertex_uv[it]).map(|it| [it.x as f32, 1.0 - it.y as f32]);
        attributes.insert(format!("TEXCOORD_{number}"), flipped.collect());
    }
    for (number, set) in mesh.color_sets.iter().filter(|it| it.vertex_color.exists).enumerate() {
        let colours = all()
            .map(|it| set.vertex_color[it])
            .map(|it| [it.x, it.y, it.z, it.w].map(|it| it as f32));
        attributes.insert(format!("COLOR_{number}"), colours.collect());
    }
    attributes
}

fn offsets(channel: &BlendChannel, count: usize) -> Attributes {
    let mut moves = vec![[0.0; 3]; count];
    if let Some(shape) = &channel.target_shape {
        for (place, (vertex, offset)) in
            shape.offset_vertices.iter().zip(&shape.position_offsets).enumerate()
        {
            let weight = shape.offset_weights.get(place).map_or(1.0, |it| *it as f32);
            moves
                .get_mut(*vertex as usize)
                .into_iter()
                .for_each(|it| *it = triple(*offset).map(|part| part * weight));
        }
    }
    Attributes::from([("POSITION".to_owned(), moves.into_iter().collect())])
}

fn skin(
    input: &Input<'_>,
    deformer: &SkinDeformer,
    node: &Node,
    count: usize,
) -> Outcome<(DccSkin, Attributes)> {
    let (mut joints, mut matrices) = (Vec::new(), Vec::new());
    for cluster in &deformer.clusters {
        joints.push(key(&cluster
            .bone_node
            .as_deref()
            .filter(|it| !it.is_root)
            .unwrap_or(node)
            .element));
        let ufbx::Matrix { m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23 } =
            cluster.geometry_to_bone;
        matrices.extend(
            [m00, m10, m20, 0.0, m01, m11, m21, 0.0, m02, m12, m22, 0.0, m03, m13, m23, 1.0]
                .map(|it| it as f32),
        );
    }
    let weights = |vertex: &ufbx::SkinVertex| {
        let own = deformer
            .weights
            .iter()
            .skip(vertex.weight_begin as usize)
            .take(vertex.num_weights as usize);
        own.filter(|it| it.weight > 0.0).map(|it| (it.cluster_index, it.weight as f32)).collect()
    };
    let mut vertices: Vec<Vec<_>> =
        (0..count).map(|it| deformer.vertices.get(it).map(weights).unwrap_or_default()).collect();
    // A vertex that no bone moves stays with the mesh's node.
    if vertices.iter().any(Vec::is_empty) {
        vertices
            .iter_mut()
            .filter(|it| it.is_empty())
            .for_each(|it| it.push((joints.len() as u32, 1.0)));
        joints.push(key(&node.element));
        matrices.extend(glam::Mat4::IDENTITY.to_cols_array());
    }
    let (name, inverse_binds) =
        (deformer.element.name.to_string(), input.store(&bytes_of(matrices))?);
    Ok((
        DccSkin { name, joints, inverse_binds, ..DccSkin::default() },
        shapes::influences(&mut vertices).into_iter().collect(),
    ))
}
