//! The extensions of materials that name nothing else in the file but textures, and so can be passed on.

use std::collections::BTreeSet;

use asset_registry::{Key, Object, Value};

use super::foreign;
use crate::media::scene::{DccAsset, Extensions};
use crate::rig::OF_THE_SCENE;

/// A field's name, how many numbers it has, and their least and greatest value.
type Field = (&'static str, usize, f64, f64);

const ANY: f64 = f32::MAX as f64;
const PASSED_ON: [(&str, &[Field]); 10] = [
    ("anisotropy", &[("anisotropyStrength", 1, 0.0, 1.0), ("anisotropyRotation", 1, -ANY, ANY)]),
    ("clearcoat", &[("clearcoatFactor", 1, 0.0, 1.0), ("clearcoatRoughnessFactor", 1, 0.0, 1.0)]),
    (
        "diffuse_transmission",
        &[
            ("diffuseTransmissionFactor", 1, 0.0, 1.0),
            ("diffuseTransmissionColorFactor", 3, 0.0, 1.0),
        ],
    ),
    ("dispersion", &[("dispersion", 1, 0.0, ANY)]),
    ("ior", &[("ior", 1, 1.0, ANY)]),
    (
        "iridescence",
        &[
            ("iridescenceFactor", 1, 0.0, 1.0),
            ("iridescenceIor", 1, 1.0, ANY),
            ("iridescenceThicknessMinimum", 1, 0.0, ANY),
            ("iridescenceThicknessMaximum", 1, 0.0, ANY),
        ],
    ),
    ("sheen", &[("sheenColorFactor", 3, 0.0, 1.0), ("sheenRoughnessFactor", 1, 0.0, 1.0)]),
    ("specular", &[("specularFactor", 1, 0.0, 1.0), ("specularColorFactor", 3, 0.0, ANY)]),
    ("transmission", &[("transmissionFactor", 1, 0.0, 1.0)]),
    (
        "volume",
        &[
            ("thicknessFactor", 1, 0.0, ANY),
            ("attenuationDistance", 1, f32::MIN_POSITIVE as f64, ANY),
            ("attenuationColor", 3, 0.0, 1.0),
        ],
    ),
];

pub(super) fn passed_on(all: &Extensions) -> Object {
    let one = |(name, value): (&String, &Value)| {
        let short = name.strip_prefix("KHR_materials_")?;
        let (_, fields) = PASSED_ON.iter().find(|(it, _)| *it == short)?;
        let field = |(key, value): (&Key, &Value)| match key.text()? {
            "extras" => Some((key.clone(), foreign(value))),
            text => Some((key.clone(), within(value, fields.iter().find(|it| it.0 == text)?)?)),
        };
        Some((Key::new(name), Value::Object(value.as_object()?.iter().filter_map(field).collect())))
    };
    all.iter().filter_map(one).collect()
}

/// The names of the extensions, anywhere in the scene, that are not written.
pub(super) fn left_out(scene: &DccAsset) -> BTreeSet<&str> {
    // The last three only tell of the source.
    const SETTLED: [&str; 5] = ["extras", OF_THE_SCENE, "asset", "creator", "frames_per_second"];
    let primitives = scene.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let of_parts = (scene.nodes.iter().map(|node| &node.extensions))
        .chain(scene.meshes.iter().map(|mesh| &mesh.extensions))
        .chain(primitives.map(|primitive| &primitive.extensions))
        .chain(scene.skins.iter().map(|skin| &skin.extensions))
        .chain(scene.animations.iter().map(|animation| &animation.extensions))
        .chain(scene.cameras.iter().map(|camera| &camera.extensions))
        .chain(scene.lights.iter().map(|light| &light.extensions))
        .chain([&scene.extensions]);
    let of_materials = scene.materials.iter().flat_map(|material| {
        let written = passed_on(&material.extensions);
        material.extensions.keys().filter(move |name| !written.contains(name.as_str()))
    });
    let names = of_parts.flat_map(Extensions::keys).chain(of_materials).map(String::as_str);
    names.filter(|name| !SETTLED.contains(name)).collect()
}

fn within(value: &Value, &(name, count, least, most): &Field) -> Option<Value> {
    let clamped = |it: &Value| match it.as_f64().filter(|it| !it.is_nan())? {
        // This stands for the old specular and glossiness model.
        0.0 if name == "ior" => Some(it.clone()),
        number if (least..=most).contains(&number) => Some(it.clone()),
        number => Some(number.clamp(least, most).into()),
    };
    match count {
        1 => clamped(value),
        _ => value.as_list()?.get(..count)?.iter().map(clamped).collect(),
    }
}
