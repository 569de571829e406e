//! glTF's images, textures and materials.

use asset_registry::{Key, Value};
use gltf::json::material::{AlphaMode as Mode, Material};
use gltf::json::validation::Checked::Valid;

use super::{File, extensions, name, numbers, typed};
use crate::Outcome;
use crate::codecs::scene::{file_name, unescaped};
use crate::media::scene::{
    AlphaMode, DccImage, DccMaterial, DccTexture, Sampling, Surface, TextureUse, Wrap,
};

const UNLIT: &str = "KHR_materials_unlit";
const STRENGTH: &str = "KHR_materials_emissive_strength";
const GLOSSY: &str = "KHR_materials_pbrSpecularGlossiness";

pub(super) fn image(file: &File<'_>, key: usize, item: &Value) -> Outcome<DccImage> {
    let path = item["uri"].as_str().filter(|it| !it.starts_with("data:")).map(unescaped);
    let name = Some(name(item))
        .filter(|it| !it.is_empty())
        .or(path.as_deref().map(|it| file_name(it).to_owned()))
        .unwrap_or_default();
    let label = path
        .clone()
        .unwrap_or_else(|| if name.is_empty() { key.to_string() } else { name.clone() });
    let image = match item["uri"].as_str().map(|uri| file.content(uri)) {
        Some(Ok(bytes)) => file.input.embedded_image(&bytes, &label),
        Some(Err(cause)) => {
            file.input.warn(cause.to_string());
            None
        }
        None => file.input.embedded_image(
            &file.view(file.required("bufferViews", &item["bufferView"])?)?.0,
            &label,
        ),
    };
    Ok(DccImage { key: key.to_string(), name, file: path, image })
}

pub(super) fn texture(file: &File<'_>, key: usize, item: &Value) -> Outcome<DccTexture> {
    let sampler = file
        .place("samplers", &item["sampler"])?
        .map_or(&Value::Null, |it| &file.list("samplers")[it]);
    let wrap = |key: &str| match sampler[key].as_integer() {
        Some(33_071) => Wrap::Clamp,
        Some(33_648) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let others = item["extensions"]
        .as_object()
        .into_iter()
        .flat_map(|it| it.iter())
        .map(|(_, it)| &it["source"]);
    let source = [&item["source"]].into_iter().chain(others).find(|it| !it.is_null());
    Ok(DccTexture {
        key: key.to_string(),
        name: name(item),
        image: file.key("images", source.unwrap_or(&Value::Null))?,
        wrap: [wrap("wrapS"), wrap("wrapT")],
        is_pixelated: sampler["magFilter"].as_integer() == Some(9728),
    })
}

pub(super) fn material(file: &File<'_>, key: usize, item: &Value) -> Outcome<DccMaterial> {
    let (source, more): (Material, _) = (typed!(item)?, &item["extensions"]);
    let strength = more[STRENGTH]["emissiveStrength"].as_f64().unwrap_or(1.0) as f32;
    let mut surface = Surface {
        base_colour: source.pbr_metallic_roughness.base_color_factor.0,
        metallic: source.pbr_metallic_roughness.metallic_factor.0,
        roughness: source.pbr_metallic_roughness.roughness_factor.0,
        emissive: source.emissive_factor.0.map(|it| it * strength),
        alpha: match source.alpha_mode {
            Valid(Mode::Mask) => {
                AlphaMode::Mask { cutoff: source.alpha_cutoff.map_or(0.5, |it| it.0) }
            }
            Valid(Mode::Blend) => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        },
        is_double_sided: source.double_sided,
        is_unlit: !more[UNLIT].is_null(),
    };
    let (pbr, glossy) = (&item["pbrMetallicRoughness"], &more[GLOSSY]);
    let is_only_glossy = pbr.is_null() && !glossy.is_null();
    if is_only_glossy {
        surface.base_colour = numbers(&glossy["diffuseFactor"]).try_into().unwrap_or([1.0; 4]);
        (surface.metallic, surface.roughness) =
            (0.0, 1.0 - glossy["glossinessFactor"].as_f64().unwrap_or(1.0) as f32);
    }
    let core = [
        (
            "base_colour",
            if is_only_glossy { &glossy["diffuseTexture"] } else { &pbr["baseColorTexture"] },
        ),
        ("metallic_roughness", &pbr["metallicRoughnessTexture"]),
        ("normal", &item["normalTexture"]),
        ("occlusion", &item["occlusionTexture"]),
        ("emissive", &item["emissiveTexture"]),
    ];
    let mut material = DccMaterial {
        key: key.to_string(),
        name: name(item),
        surface,
        extensions: extensions(item, &[UNLIT, STRENGTH]),
        ..DccMaterial::default()
    };
    for (name, used) in core.into_iter().filter(|(_, it)| !it.is_null()) {
        material.maps.insert(name.to_owned(), texture_use(file, used)?);
    }
    // An index would mean another texture once they are reordered, so those become maps too.
    for (extension, fields) in material.extensions.iter_mut().filter(|(name, _)| *name != "extras")
    {
        let Some(fields) = fields.as_object_mut() else { continue };
        let is_texture = |(key, field): &(&Key, &Value)| {
            let is_stated = extension.starts_with("KHR_materials_") && field.get("index").is_some();
            is_stated
                || (key.written().ends_with("Texture")
                    && file.required("textures", &field["index"]).is_ok())
        };
        for (key, used) in fields.clone().iter().filter(is_texture) {
            material
                .maps
                .insert(format!("{extension}/{}", key.written()), texture_use(file, used)?);
            fields.remove(key);
        }
    }
    Ok(material)
}

fn texture_use(file: &File<'_>, used: &Value) -> Outcome<TextureUse> {
    let moved = &used["extensions"]["KHR_texture_transform"];
    Ok(TextureUse {
        texture: file.required("textures", &used["index"])?.to_string(),
        sampling: Sampling {
            uv_set: moved["texCoord"]
                .as_integer()
                .or(used["texCoord"].as_integer())
                .unwrap_or_default(),
            strength: used["scale"].as_f64().or(used["strength"].as_f64()).unwrap_or(1.0) as f32,
            offset: numbers(&moved["offset"]).try_into().unwrap_or_default(),
            rotation: moved["rotation"].as_f64().unwrap_or_default() as f32,
            scale: numbers(&moved["scale"]).try_into().unwrap_or([1.0; 2]),
        },
    })
}
