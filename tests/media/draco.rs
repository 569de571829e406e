//! glTF that is compressed with Draco.

use asset_import::media::DccAsset;
use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshEncoder,
    PointAttribute,
};
use serde_json::json;

use crate::samples::Gltf;
use crate::scenes::geometry;
use crate::studio::{Studio, assert_mentions};

const CORNERS: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [2.0, 1.0, 0.0], [0.0, 1.0, 0.0]];

/// A quad whose red is 255 on the right.
fn compressed() -> Vec<u8> {
    let mut mesh = Mesh::new();
    mesh.set_num_points(4);
    let positions: Vec<u8> =
        CORNERS.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect();
    let colours: Vec<u8> = CORNERS.iter().flat_map(|[x, ..]| [(x * 127.5) as u8, 51, 0]).collect();
    for (kind, number, bytes) in [
        (GeometryAttributeType::Position, DataType::Float32, positions),
        (GeometryAttributeType::Color, DataType::Uint8, colours),
    ] {
        let mut attribute = PointAttribute::new();
        attribute.init(kind, 3, number, false, 4);
        attribute.buffer_mut().write(0, &bytes);
        mesh.add_attribute(attribute);
    }
    mesh.set_num_faces(2);
    mesh.set_faces_from_flat_indices(&[0, 1, 2, 0, 2, 3]);
    let mut encoder = MeshEncoder::new();
    encoder.set_mesh(mesh);
    let mut buffer = EncoderBuffer::new();
    encoder.encode(&EncoderOptions::new(), &mut buffer).unwrap();
    buffer.data().to_vec()
}

fn file(bytes: &[u8], colour_id: u32) -> String {
    let file = Gltf::of(|file| {
        let view = file.view(bytes);
        file.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
        file.json["accessors"] = json!([
            {"componentType": 5126, "count": 4, "type": "VEC3"},
            {"componentType": 5121, "count": 4, "type": "VEC3", "normalized": true},
            {"componentType": 5123, "count": 6, "type": "SCALAR"},
        ]);
        let packed =
            json!({"bufferView": view, "attributes": {"POSITION": 0, "COLOR_0": colour_id}});
        let primitive = json!({"attributes": {"POSITION": 0, "COLOR_0": 1}, "indices": 2, "extensions": {"KHR_draco_mesh_compression": packed}});
        file.add("meshes", json!({"primitives": [primitive]}));
    });
    file.text()
}

#[test]
fn a_compressed_mesh_gives_its_triangles_and_attributes() {
    let mut studio = Studio::new();
    let scene = studio.get::<DccAsset>("quad.gltf", file(&compressed(), 1));
    let quad = geometry(&studio, &scene, 0, 0);
    assert_eq!(quad.indices.len(), 6);
    assert!(CORNERS.iter().all(|corner| quad.positions().contains(corner)));
    for ([x, ..], colour) in
        quad.positions().iter().zip(quad.attributes["COLOR_0"].items::<3>().unwrap())
    {
        assert_eq!(*colour, [x / 2.0, 0.2, 0.0]);
    }
    assert!(scene.meshes[0].primitives[0].extensions.is_empty());
}

#[test]
fn damaged_data_and_a_missing_attribute_are_named() {
    let mut studio = Studio::new();
    let bytes = compressed();
    assert_mentions(
        studio.refusal("a.gltf", file(&bytes[..bytes.len() / 2], 1)),
        &["meshes[0]", "Draco data cannot be read"],
    );
    assert_mentions(studio.refusal("b.gltf", file(&bytes, 9)), &["no attribute 9", "COLOR_0"]);
}
