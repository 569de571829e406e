//! FBX and OBJ, which ufbx reads alike.

mod left_out;
mod material;
mod mesh;
mod motion;
mod obj;
mod opacity;

use std::collections::{HashMap, HashSet};

use asset_registry::{Error, ErrorKind, Key, Value};
use ufbx::{CoordinateAxes, CoordinateAxis, LoadOpts, PropType, Scene, SceneRoot};

use crate::media::scene::{
    Axes, Axis, DccAsset, DccCamera, DccLight, DccNode, Extensions, LightKind, Pose, Projection,
};
use crate::{Input, Outcome, importer, limits};

/// Autodesk's FBX, as text or binary. Animations are sampled 30 times a second where they curve.
#[importer(name = "std.fbx", extensions("fbx"), version = 2, folder = "Media/Models")]
fn read_fbx(input: &Input<'_>, scene: &mut DccAsset) -> Outcome {
    let options = LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        ignore_animation: !scene.settings.animations,
        clean_skin_weights: true,
        use_blender_pbr_material: true,
        // FBX has transforms that no plain tree can hold. Extra nodes stand in for those.
        geometry_transform_handling: ufbx::GeometryTransformHandling::HelperNodes,
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        target_camera_axes: CoordinateAxes::right_handed_y_up(),
        target_light_axes: CoordinateAxes::right_handed_y_up(),
        ..LoadOpts::default()
    };
    let source = load(input.bytes()?, options)?;
    if source.metadata.ascii && !is_closed(input.bytes()?) {
        return Err("it is cut short".into());
    }
    let CoordinateAxes { right, up, front } = source.settings.axes;
    if let [Some(right), Some(up), Some(front)] = [right, up, front].map(axis) {
        scene.axes =
            Some(Axes { right, up, front }).filter(|it| it.check().is_ok()).unwrap_or_default();
    }
    scene.unit = source.settings.unit_meters;
    scene.extensions.insert("creator".to_owned(), (*source.metadata.creator).into());
    scene
        .extensions
        .insert("frames_per_second".to_owned(), source.settings.frames_per_second.into());
    convert(input, &source, "", scene)
}

/// ufbx takes the end of a text file for the end of every open block.
fn is_closed(text: &[u8]) -> bool {
    let (mut open, mut until) = (0_i64, None);
    for byte in text {
        match (until, byte) {
            (Some(end), _) => until = Some(end).filter(|it| it != byte),
            (_, b'"') => until = Some(b'"'),
            (_, b';') => until = Some(b'\n'),
            (_, b'{') => open += 1,
            (_, b'}') => open -= 1,
            _ => {}
        }
    }
    open <= 0
}

fn load(bytes: &[u8], mut options: LoadOpts<'_>) -> Outcome<SceneRoot> {
    let most = usize::try_from(limits::TOTAL / 2).unwrap_or(usize::MAX);
    (options.temp_allocator.memory_limit, options.result_allocator.memory_limit) = (most, most);
    options.node_depth_limit = 4096;
    Ok(ufbx::load_memory(bytes, options).map_err(failure)?)
}

fn failure(cause: ufbx::Error) -> Error {
    let is_limit =
        matches!(cause.type_, ufbx::ErrorType::MemoryLimit | ufbx::ErrorType::NodeDepthLimit);
    let message =
        format!("it cannot be read: {} {}", cause.description.to_lowercase(), cause.info());
    Error::new(if is_limit { ErrorKind::Limit } else { ErrorKind::Invalid }, message.trim_end())
}

fn axis(axis: CoordinateAxis) -> Option<Axis> {
    [Axis::X, Axis::NegativeX, Axis::Y, Axis::NegativeY, Axis::Z, Axis::NegativeZ]
        .get(axis as usize)
        .copied()
}

fn key(element: &ufbx::Element) -> String {
    element.typed_id.to_string()
}

fn triple(vector: ufbx::Vec3) -> [f32; 3] {
    [vector.x, vector.y, vector.z].map(|it| it as f32)
}

fn quaternion(turn: ufbx::Quat) -> [f32; 4] {
    [turn.x, turn.y, turn.z, turn.w].map(|it| it as f32)
}

/// `folder` is the one from which the materials name their textures.
fn convert(input: &Input<'_>, source: &Scene, folder: &str, scene: &mut DccAsset) -> Outcome {
    limits::check(source.nodes.len() as u64, limits::ITEMS, "nodes")?;
    // An OBJ may leave out the normals or the coordinates of some faces.
    let is_obj = source.metadata.file_format == ufbx::FileFormat::Obj;
    let warnings = source
        .metadata
        .warnings
        .iter()
        .filter(|it| !(is_obj && it.type_ == ufbx::WarningType::IndexClamped));
    warnings.for_each(|it| input.warn(&*it.description));
    left_out::warn(input, source);
    material::convert(input, source, folder, scene);
    scene.cameras = source.cameras.iter().map(|own| camera(own, source)).collect();
    scene.lights = source.lights.iter().map(|it| light(it)).collect();
    let hidden_layers = source.display_layers.iter().filter(|layer| !layer.visible);
    let in_hidden_layers: HashSet<u32> = hidden_layers
        .flat_map(|layer| layer.nodes.iter().map(|node| node.element.typed_id))
        .collect();
    // Instances of a mesh may differ in their materials, and each choice becomes a mesh.
    let mut variants = HashMap::new();
    for node in source.nodes.iter().filter(|it| !it.is_root) {
        let (mut mesh, mut skin) = (None, None);
        if let Some(own) = &node.mesh {
            let variant = (
                own.element.typed_id,
                node.materials.iter().map(|it| it.element.typed_id).collect::<Vec<_>>(),
            );
            (mesh, skin) = match variants.get(&variant).cloned() {
                Some(known) => known,
                None => {
                    variants.entry(variant).or_insert(mesh::add(input, own, node, scene)?).clone()
                }
            };
        }
        let ufbx::Transform { translation, rotation, scale } = node.local_transform;
        scene.nodes.push(DccNode {
            key: key(&node.element),
            name: node.element.name.to_string(),
            parent: node.parent.as_ref().filter(|it| !it.is_root).map(|it| key(&it.element)),
            pose: Pose {
                translation: triple(translation),
                rotation: quaternion(rotation),
                scale: triple(scale),
            },
            is_hidden: !node.visible
                || ufbx::find_prop(&node.element.props, "Show")
                    .is_some_and(|shown| shown.value_int == 0)
                || in_hidden_layers.contains(&node.element.typed_id),
            mesh,
            skin,
            camera: node.camera.as_ref().map(|it| key(&it.element)),
            light: node.light.as_ref().map(|it| key(&it.element)),
            weights: Vec::new(),
            extensions: own_properties(&node.element),
        });
    }
    for stack in source.anim_stacks.iter().filter(|_| scene.settings.animations) {
        scene.animations.extend(motion::animation(input, source, stack)?);
    }
    super::dialects::settle(input, scene)
}

/// Those that an artist has added, under `extras` as in glTF.
fn own_properties(element: &ufbx::Element) -> Extensions {
    let value = |property: &ufbx::Prop| {
        let ufbx::Vec4 { x, y, z, .. } = property.value_vec4;
        match property.type_ {
            PropType::Boolean => (property.value_int != 0).into(),
            PropType::Integer => property.value_int.into(),
            PropType::String | PropType::DateTime => (*property.value_str).into(),
            PropType::Vector | PropType::Color | PropType::ColorWithAlpha => {
                [x, y, z].into_iter().collect()
            }
            _ => Value::from(x),
        }
    };
    let own =
        element.props.props.iter().filter(|it| it.flags.has_any(ufbx::PropFlags::USER_DEFINED));
    let all: asset_registry::Object = own.map(|it| (Key::new(&it.name), value(it))).collect();
    (!all.is_empty()).then(|| ("extras".to_owned(), all.into())).into_iter().collect()
}

fn camera(source: &ufbx::Camera, scene: &Scene) -> DccCamera {
    let angle = source.field_of_view_deg.y;
    // Blender states this one length in its own metres, whatever the file's unit.
    let is_in_metres = matches!(
        scene.metadata.exporter,
        ufbx::Exporter::BlenderBinary | ufbx::Exporter::BlenderAscii
    ) && scene.settings.unit_meters.is_normal();
    let unit = if is_in_metres { scene.settings.unit_meters } else { 1.0 };
    let size = [source.orthographic_size.x, source.orthographic_size.y]
        .map(|length| (length / unit) as f32);
    DccCamera {
        key: key(&source.element),
        name: source.element.name.to_string(),
        projection: match source.projection_mode {
            ufbx::ProjectionMode::Orthographic => Projection::Orthographic { size },
            _ => Projection::Perspective {
                field_of_view: angle.to_radians() as f32,
                aspect: Some(source.aspect_ratio as f32),
            },
        },
        near: source.near_plane as f32,
        far: Some(source.far_plane as f32),
        extensions: own_properties(&source.element),
    }
}

fn light(source: &ufbx::Light) -> DccLight {
    let [inner, outer] =
        [source.inner_angle, source.outer_angle].map(|whole| (whole / 2.0).to_radians() as f32);
    let property = |name| ufbx::find_prop(&source.element.props, name);
    let has_range = property("EnableFarAttenuation").is_some_and(|flag| flag.value_int != 0);
    DccLight {
        key: key(&source.element),
        name: source.element.name.to_string(),
        kind: match source.type_ {
            ufbx::LightType::Directional => LightKind::Directional,
            ufbx::LightType::Spot => LightKind::Spot { inner, outer },
            ufbx::LightType::Area => LightKind::Area,
            _ => LightKind::Point,
        },
        colour: triple(source.color),
        intensity: source.intensity as f32,
        range: property("FarAttenuationEnd")
            .filter(|_| has_range)
            .map(|end| end.value_vec4.x as f32),
        extensions: own_properties(&source.element),
    }
}
