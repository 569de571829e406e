//! The materials of FBX and OBJ, as near to physically based ones as they go.

use ufbx::{MaterialMap, Scene};

use super::{key, own_properties};
use crate::Input;
use crate::codecs::scene::file_name;
use crate::media::scene::{
    AlphaMode, DccAsset, DccImage, DccMaterial, DccTexture, Sampling, Surface, TextureUse, Wrap,
};

pub(super) fn convert(input: &Input<'_>, source: &Scene, folder: &str, scene: &mut DccAsset) {
    for (place, file) in source.texture_files.iter().enumerate() {
        let paths = [&file.relative_filename, &file.filename, &file.absolute_filename];
        let path = paths.into_iter().find(|it| !it.is_empty()).map_or("", |it| it);
        let image = match file.content.is_empty() {
            true => input.image(&format!("{folder}{path}")),
            false => input.embedded_image(&file.content, file_name(path)),
        };
        scene.images.push(DccImage {
            key: place.to_string(),
            name: file_name(path).to_owned(),
            image,
        });
    }
    let wrap = |mode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat };
    let texture = |it: &ufbx::Ref<ufbx::Texture>| DccTexture {
        key: key(&it.element),
        name: it.element.name.to_string(),
        image: Some(it.file_index.to_string()),
        wrap: [wrap(it.wrap_u), wrap(it.wrap_v)],
        is_pixelated: false,
    };
    scene.textures = source.textures.iter().filter(|it| it.has_file).map(texture).collect();
    scene.materials = source.materials.iter().map(|it| material(it)).collect();
}

fn texture_use(map: &MaterialMap) -> Option<TextureUse> {
    let texture = map.texture.as_ref()?.file_textures.iter().find(|it| it.has_file)?;
    let ufbx::Transform { translation, scale, .. } = texture.uv_transform;
    Some(TextureUse {
        texture: key(&texture.element),
        sampling: Sampling {
            // V runs the other way here.
            offset: [translation.x, 1.0 - scale.y - translation.y].map(|it| it as f32),
            scale: [scale.x, scale.y].map(|it| it as f32),
            ..Sampling::default()
        },
    })
}

fn material(source: &ufbx::Material) -> DccMaterial {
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
    let scaled =
        |map, usual, factor| colour(map, usual).map(|it| it * number(factor).unwrap_or(1.0));
    let stated = ufbx::find_prop(&source.element.props, "Opacity").map(|it| it.value_vec4.x as f32);
    let seen_through =
        number(&classic.transparency_factor).zip(number(&classic.transparency_color));
    let opacity = number(&pbr.opacity)
        .or(stated)
        .or(seen_through.map(|(factor, colour)| 1.0 - factor * colour))
        .unwrap_or(1.0);
    let [red, green, blue] = scaled(&pbr.base_color, 1.0, &pbr.base_factor);
    let maps = [
        ("base_colour", &pbr.base_color),
        ("metallic", &pbr.metalness),
        ("roughness", &pbr.roughness),
        ("glossiness", &pbr.glossiness),
        ("specular", &pbr.specular_color),
        ("normal", &pbr.normal_map),
        ("occlusion", &pbr.ambient_occlusion),
        ("emissive", &pbr.emission_color),
        (
            "opacity",
            if pbr.opacity.texture.is_some() { &pbr.opacity } else { &classic.transparency_color },
        ),
        ("displacement", &pbr.displacement_map),
        ("bump", &classic.bump),
    ];
    let maps: std::collections::BTreeMap<_, _> = maps
        .into_iter()
        .filter_map(|(name, map)| Some((name.to_owned(), texture_use(map)?)))
        .collect();
    let mut extensions = own_properties(&source.element);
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
            base_colour: [red, green, blue, opacity.clamp(0.0, 1.0)],
            metallic: number(&pbr.metalness).unwrap_or(0.0).clamp(0.0, 1.0),
            roughness: number(&pbr.roughness).unwrap_or(1.0).clamp(0.0, 1.0),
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
