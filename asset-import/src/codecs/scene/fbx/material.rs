//! The materials of FBX and OBJ, as near to physically based ones as they go.

use std::collections::HashMap;

use asset_registry::Value;
use ufbx::{MaterialMap, Scene};

use super::{key, opacity, own_properties};
use crate::Input;
use crate::codecs::scene::file_name;
use crate::media::scene::{
    AlphaMode, DccAsset, DccImage, DccMaterial, DccTexture, Sampling, Surface, TextureUse, Wrap,
};

pub(super) fn convert(input: &Input<'_>, source: &Scene, folder: &str, scene: &mut DccAsset) {
    for (place, file) in source.texture_files.iter().enumerate() {
        let paths = [&file.relative_filename, &file.filename, &file.absolute_filename];
        let path = paths.into_iter().find(|it| !it.is_empty()).map_or("", |it| it);
        let reference = file.content.is_empty().then(|| format!("{folder}{path}"));
        let image = match &reference {
            Some(reference) => input.image(reference),
            None => input.embedded_image(&file.content, file_name(path)),
        };
        scene.images.push(DccImage {
            key: place.to_string(),
            name: file_name(path).to_owned(),
            file: reference,
            image,
        });
    }
    let texture = |it: &ufbx::Ref<ufbx::Texture>| {
        let is_clamped =
            ufbx::find_prop(&it.element.props, "clamp").is_some_and(|it| it.value_int != 0);
        let wrap = |mode| {
            if is_clamped || mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat }
        };
        DccTexture {
            key: key(&it.element),
            name: it.element.name.to_string(),
            image: Some(it.file_index.to_string()),
            wrap: [wrap(it.wrap_u), wrap(it.wrap_v)],
            is_pixelated: false,
        }
    };
    scene.textures = source.textures.iter().filter(|it| it.has_file).map(texture).collect();
    let mut sets = vec![HashMap::new(); source.materials.len()];
    for mesh in &source.meshes {
        for used in &mesh.materials {
            for (number, set) in (0..).zip(mesh.uv_sets.iter().filter(|it| it.vertex_uv.exists)) {
                sets[used.element.typed_id as usize].entry(&*set.name).or_insert(number);
            }
        }
    }
    let is_obj = source.metadata.file_format == ufbx::FileFormat::Obj;
    scene.materials = source
        .materials
        .iter()
        .zip(&sets)
        .map(|(own, sets)| material(input, own, sets, is_obj))
        .collect();
}

/// The numbers of the named sets of coordinates, in the meshes that have a material.
type UvSets<'a> = HashMap<&'a str, u32>;

fn texture_use(map: &MaterialMap, sets: &UvSets<'_>) -> Option<TextureUse> {
    let used = map.texture.as_ref().filter(|_| map.texture_enabled)?;
    let texture = used.file_textures.iter().find(|it| it.has_file)?;
    // MTL's options are nowhere but in the properties.
    let option = |name| ufbx::find_prop(&texture.element.props, name).map(|it| it.value_vec4);
    let ufbx::Transform { translation, rotation, scale } = texture.uv_transform;
    let [left, up] = option("o").map_or([translation.x, translation.y], |it| [it.x, it.y]);
    // An omitted second number reads as 0.
    let scale =
        option("s").map_or([scale.x, scale.y], |it| [it.x, if it.y == 0.0 { 1.0 } else { it.y }]);
    let turn = 2.0 * rotation.z.atan2(rotation.w);
    Some(TextureUse {
        texture: key(&texture.element),
        sampling: Sampling {
            uv_set: sets.get(&*texture.uv_set).copied().unwrap_or_default(),
            strength: option("bm").map_or(1.0, |it| it.x as f32),
            // V runs the other way here.
            offset: [left - turn.sin() * scale[1], 1.0 - turn.cos() * scale[1] - up]
                .map(|it| it as f32),
            rotation: turn as f32,
            scale: scale.map(|it| it as f32),
        },
    })
}

fn material(
    input: &Input<'_>,
    source: &ufbx::Material,
    sets: &UvSets<'_>,
    is_obj: bool,
) -> DccMaterial {
    let texture_use = |map: &MaterialMap| texture_use(map, sets);
    let (pbr, classic) = (&source.pbr, &source.fbx);
    let number = |map: &MaterialMap| map.has_value.then_some(map.value_vec4.x as f32);
    // A texture takes the place of a colour, where in glTF it multiplies it.
    let colour = |map: &MaterialMap, usual: f32| {
        let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
        match map.has_value {
            _ if texture_use(map).is_some() => [1.0; 3],
            true => [x, y, z].map(|it| it as f32),
            false => [usual; 3],
        }
    };
    let factor = |map: &MaterialMap| texture_use(map).map(|_| 1.0).or(number(map));
    // ufbx takes MTL's shininess to end at 100, as FBX's does, but it ends at 1,000.
    let stated =
        |name| ufbx::find_prop(&source.element.props, name).map(|it| it.value_vec4.x as f32);
    let is_plain = is_obj && stated("Pr").is_none() && texture_use(&pbr.roughness).is_none();
    let shininess = stated("Ns").filter(|_| is_plain);
    let roughness =
        shininess.map(|it| 1.0 - (it.max(0.0) / 1000.0).sqrt()).or(factor(&pbr.roughness));
    let scaled =
        |map, usual, factor| colour(map, usual).map(|it| it * number(factor).unwrap_or(1.0));
    let opacity = opacity::of(input, source);
    let [red, green, blue] = scaled(&pbr.base_color, 1.0, &pbr.base_factor);
    // ufbx takes MTL's `bump` for a normal map too.
    let normal = if is_obj { &classic.normal_map } else { &pbr.normal_map };
    let maps = [
        ("base_colour", &pbr.base_color),
        ("metallic", &pbr.metalness),
        ("roughness", &pbr.roughness),
        ("glossiness", &pbr.glossiness),
        ("specular", &pbr.specular_color),
        ("normal", normal),
        ("occlusion", &pbr.ambient_occlusion),
        ("emissive", &pbr.emission_color),
        ("opacity", opacity::map(source)),
        ("displacement", &pbr.displacement_map),
        ("bump", &classic.bump),
    ];
    let maps: std::collections::BTreeMap<_, _> = maps
        .into_iter()
        .filter_map(|(name, map)| Some((name.to_owned(), texture_use(map)?)))
        .collect();
    for slot in source.textures.iter() {
        let mut files =
            slot.texture.file_textures.iter().filter(|texture| texture.has_file).peekable();
        let is_named = files.peek().is_some();
        let is_used =
            files.any(|texture| maps.values().any(|map| map.texture == key(&texture.element)));
        if is_named && !is_used {
            input.warn(format!(
                "the texture for `{}` of `{}` has no place in the material",
                slot.material_prop, source.element.name
            ));
        }
    }
    let mut extensions = own_properties(&source.element);
    // In a physical shader this is glass, which is not the same as see-through.
    if let Some(amount) = number(&pbr.transmission_factor)
        .filter(|amount| *amount > 0.0 && source.features.pbr.enabled && !is_obj)
    {
        extensions.insert(
            "KHR_materials_transmission".to_owned(),
            Value::object([("transmissionFactor", amount.into())]),
        );
    }
    if pbr.specular_color.has_value {
        extensions.insert(
            "specular".to_owned(),
            scaled(&pbr.specular_color, 0.0, &pbr.specular_factor).into_iter().collect(),
        );
    }
    DccMaterial {
        key: key(&source.element),
        name: source.element.name.to_string(),
        surface: Surface {
            base_colour: [red, green, blue, opacity],
            metallic: factor(&pbr.metalness).unwrap_or(0.0).clamp(0.0, 1.0),
            roughness: roughness.unwrap_or(1.0).clamp(0.0, 1.0),
            emissive: scaled(&pbr.emission_color, 0.0, &pbr.emission_factor),
            alpha: if opacity < 1.0 || maps.contains_key("opacity") {
                AlphaMode::Blend
            } else {
                AlphaMode::Opaque
            },
            is_double_sided: source.features.double_sided.enabled,
            is_unlit: source.features.unlit.enabled,
        },
        maps,
        extensions,
    }
}
