//! Images, textures and materials for GLB.

use std::collections::{HashMap, HashSet};
use std::io::Cursor;

use asset_registry::{Object, Value};
use image::{ImageFormat, Rgb, RgbImage};

use super::extensions::passed_on;
use super::{Places, Writer, extras, finite, object, optional};
use crate::Outcome;
use crate::codecs::texture::png;
use crate::media::scene::{
    AlphaMode, DccMaterial, DccPrimitive, Sampling, Surface, TextureUse, Wrap,
};

const CORE_MAPS: [&str; 5] =
    ["base_colour", "metallic_roughness", "normal", "occlusion", "emissive"];

/// Each material's position, and how many sets of texture coordinates it needs.
pub(super) type Materials<'a> = HashMap<&'a str, (usize, u32)>;

fn unit(number: f32) -> f32 {
    finite(number).clamp(0.0, 1.0)
}

/// The set of coordinates along which these extensions need tangents, if they do.
fn set_for_tangents(extensions: &Object) -> Option<u32> {
    let coat =
        extensions.get("KHR_materials_clearcoat").and_then(|it| it.get("clearcoatNormalTexture"));
    let grain = extensions.get("KHR_materials_anisotropy").map(|it| &it["anisotropyTexture"]);
    coat.or(grain).map(|it| it["texCoord"].as_integer().unwrap_or_default())
}

impl<'a> Writer<'a, '_> {
    pub(super) fn materials(&mut self) -> Outcome<Materials<'a>> {
        let (scene, mut images, mut textures) = (self.scene, Places::new(), Places::new());
        for (source, image) in scene.images.iter().filter_map(|it| Some((it, it.image.as_ref()?))) {
            let bytes = png(self.output, image)?;
            let view = self.view(&bytes, None);
            images.insert(&source.key, self.add("images", object!("name" => &*source.name, "mimeType" => "image/png", "bufferView" => view)));
        }
        for (texture, image) in
            scene.textures.iter().filter_map(|it| Some((it, *images.get(it.image.as_deref()?)?)))
        {
            let [along, across] = texture.wrap.map(|it| match it {
                Wrap::Repeat => 10_497,
                Wrap::Mirror => 33_648,
                Wrap::Clamp => 33_071,
            });
            let sampler = object!("wrapS" => along, "wrapT" => across, "magFilter" => optional(texture.is_pixelated.then_some(9728)));
            let sampler = self.add("samplers", sampler);
            textures.insert(
                &texture.key,
                self.add(
                    "textures",
                    object!("name" => &*texture.name, "source" => image, "sampler" => sampler),
                ),
            );
        }
        let primitives = scene.meshes.iter().flat_map(|it| &it.primitives);
        let width = |it: &DccPrimitive, name: &str| it.attributes.get(name).map(|it| it.width);
        let without_tangents: HashSet<&str> = primitives
            .filter(|it| (width(it, "NORMAL"), width(it, "TANGENT")) != (Some(3), Some(4)))
            .filter_map(|it| it.material.as_deref())
            .collect();
        let one = |it: &'a DccMaterial| {
            Ok((&*it.key, self.material(it, &textures, without_tangents.contains(&*it.key))?))
        };
        scene.materials.iter().map(one).collect()
    }

    fn material(
        &mut self,
        material: &DccMaterial,
        textures: &Places<'_>,
        lacks_tangents: bool,
    ) -> Outcome<(usize, u32)> {
        let Surface {
            base_colour,
            metallic,
            roughness,
            emissive,
            alpha,
            is_double_sided,
            is_unlit,
        } = material.surface;
        let mut extensions = passed_on(&material.extensions);
        let (mut maps, mut sets) = (HashMap::new(), 0);
        for (name, used) in &material.maps {
            let Some(index) = textures.get(&*used.texture) else {
                self.output
                    .warn(format!("the texture `{}` has no image, and is left out", used.texture));
                continue;
            };
            let place = name.split_once('/').and_then(|(owner, field)| {
                Some((extensions.get_mut(owner)?.as_object_mut()?, field))
            });
            match place {
                Some((owner, field)) => {
                    drop(owner.insert(field, self.texture_use(name, used, *index)))
                }
                None if CORE_MAPS.contains(&&**name) => {
                    drop(maps.insert(&**name, self.texture_use(name, used, *index)))
                }
                None => {
                    self.output.warn(format!("glTF has no place for a map of `{name}`"));
                    continue;
                }
            }
            sets = sets.max(used.sampling.uv_set.min(7) + 1);
        }
        if let Some(set) =
            set_for_tangents(&extensions).filter(|_| lacks_tangents && !maps.contains_key("normal"))
        {
            let name = &material.name;
            self.output.warn(format!("the material `{name}` needs tangents that a mesh lacks, so it gets a flat normal map"));
            maps.insert("normal", self.flat_normal_map(set)?);
            sets = sets.max(set + 1);
        }
        let strength = emissive.into_iter().map(finite).fold(1.0, f32::max);
        if strength > 1.0 {
            extensions
                .insert("KHR_materials_emissive_strength", object!("emissiveStrength" => strength));
        }
        if is_unlit {
            extensions.insert("KHR_materials_unlit", Object::new());
        }
        self.used_extensions.extend(extensions.keys().map(|it| it.written().to_owned()));
        let mut map = |name: &str| maps.remove(name).unwrap_or_default();
        let (mode, cutoff) = match alpha {
            AlphaMode::Opaque => ("", None),
            AlphaMode::Mask { cutoff } => ("MASK", Some(finite(cutoff).max(0.0))),
            AlphaMode::Blend => ("BLEND", None),
        };
        let item = object!(
            "name" => &*material.name,
            "pbrMetallicRoughness" => object!(
                "baseColorFactor" => base_colour.into_iter().map(unit).collect::<Value>(),
                "baseColorTexture" => map("base_colour"),
                "metallicFactor" => unit(metallic),
                "roughnessFactor" => unit(roughness),
                "metallicRoughnessTexture" => map("metallic_roughness"),
            ),
            "normalTexture" => map("normal"),
            "occlusionTexture" => map("occlusion"),
            "emissiveTexture" => map("emissive"),
            "emissiveFactor" => emissive.into_iter().map(|it| unit(it / strength)).collect::<Value>(),
            "alphaMode" => mode,
            "alphaCutoff" => optional(cutoff),
            "doubleSided" => is_double_sided,
            "extensions" => extensions,
            "extras" => extras(&material.extensions),
        );
        Ok((self.add("materials", item), sets))
    }

    /// It changes nothing, but a viewer works out tangents only for a normal map.
    fn flat_normal_map(&mut self, set: u32) -> Outcome<Value> {
        let mut bytes = Cursor::new(Vec::new());
        RgbImage::from_pixel(1, 1, Rgb([128, 128, 255])).write_to(&mut bytes, ImageFormat::Png)?;
        let view = self.view(bytes.get_ref(), None);
        let image = self.add(
            "images",
            object!("name" => "flat", "mimeType" => "image/png", "bufferView" => view),
        );
        let texture = self.add("textures", object!("name" => "flat", "source" => image));
        Ok(object!("index" => texture, "texCoord" => set, "scale" => 0))
    }

    fn texture_use(&mut self, name: &str, used: &TextureUse, index: usize) -> Value {
        let Sampling { offset, rotation, scale, strength, uv_set } = used.sampling;
        let moved = ((offset, rotation, scale) != ([0.0; 2], 0.0, [1.0; 2])).then(|| {
            self.used_extensions.insert("KHR_texture_transform".to_owned());
            object!("offset" => super::floats(&offset), "rotation" => finite(rotation), "scale" => super::floats(&scale))
        });
        object!(
            "index" => index,
            "texCoord" => uv_set.min(7),
            "scale" => optional(name.to_lowercase().contains("normal").then(|| finite(strength))),
            "strength" => optional((name == "occlusion").then(|| unit(strength))),
            "extensions" => object!("KHR_texture_transform" => optional(moved)),
        )
    }
}
