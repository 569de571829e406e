//! COLLADA's images and effects.

use std::collections::HashMap;

use super::{Element, File, Places, at, children, label, numbers, value, words};
use crate::Outcome;
use crate::codecs::scene::{file_name, unescaped};
use crate::media::scene::{
    AlphaMode, DccAsset, DccImage, DccMaterial, DccTexture, TextureUse, Wrap,
};

struct Converter<'a> {
    file: &'a File<'a>,
    images: Places,
    textures: HashMap<(usize, [Wrap; 2]), usize>,
    scene: &'a mut DccAsset,
}

pub(super) fn convert<'a>(file: &'a File<'a>, scene: &'a mut DccAsset) -> Outcome<Places> {
    let (mut converter, mut places) =
        (Converter { file, images: Places::new(), textures: HashMap::new(), scene }, Places::new());
    for (place, image) in file
        .root
        .descendants()
        .filter(|it| it.has_tag_name("image") && it.has_children())
        .enumerate()
    {
        converter.images.insert(image.id(), place);
        converter
            .scene
            .images
            .push(DccImage { key: place.to_string(), ..self::image(file, image) });
    }
    for (place, material) in file.library("library_materials", "material").enumerate() {
        let effect = at(material, "instance_effect")
            .and_then(|it| file.find(it.attribute("url")?, &["effect"]));
        let converted = effect.map(|it| converter.effect(it)).transpose()?.unwrap_or_default();
        converter.scene.materials.push(DccMaterial {
            key: place.to_string(),
            name: label(material),
            ..converted
        });
        places.insert(material.id(), place);
    }
    Ok(places)
}

fn image(file: &File<'_>, element: Element<'_>) -> DccImage {
    let path = at(element, "init_from/ref")
        .or(at(element, "init_from"))
        .map(words)
        .map(unescaped)
        .unwrap_or_default();
    let name = Some(label(element))
        .filter(|it| !it.is_empty())
        .unwrap_or_else(|| file_name(&path).to_owned());
    let embedded = at(element, "init_from/hex").or(at(element, "data"));
    let reference = path.strip_prefix("file://").unwrap_or(&path);
    let image = match embedded {
        Some(hex) => {
            let digits: Vec<u8> =
                words(hex).chars().filter_map(|it| Some(it.to_digit(16)? as u8)).collect();
            let bytes: Vec<u8> =
                digits.as_chunks().0.iter().map(|[high, low]| high << 4 | low).collect();
            file.input.embedded_image(&bytes, &name)
        }
        None => file.input.image(reference),
    };
    DccImage {
        key: String::new(),
        name,
        file: embedded.is_none().then(|| reference.to_owned()),
        image,
    }
}

impl<'a> Converter<'a> {
    fn effect(&mut self, effect: Element<'a>) -> Outcome<DccMaterial> {
        let mut material = DccMaterial::default();
        let is_shading = |it: &Element<'_>| {
            ["phong", "blinn", "lambert", "constant"].contains(&it.tag_name().name())
        };
        let Some(shading) =
            at(effect, "profile_COMMON/technique").and_then(|it| it.children().find(is_shading))
        else {
            self.file.input.warn(format!(
                "the effect `{}` is only a shader, so its material is plain white",
                label(effect)
            ));
            return Ok(material);
        };
        let anywhere = |kind: &str| effect.descendants().find(|it| it.has_tag_name(kind));
        let colour = |input: &'a str| -> Outcome<Option<[f32; 4]>> {
            let given = at(shading, input)
                .and_then(|it| at(it, "color"))
                .map(numbers::<f32>)
                .transpose()?;
            Ok(given.map(|it| [0, 1, 2, 3].map(|place| it.get(place).copied().unwrap_or(1.0))))
        };
        let is_unlit = shading.has_tag_name("constant");
        let maps = [
            ("base_colour", at(shading, if is_unlit { "emission" } else { "diffuse" })),
            ("emissive", at(shading, "emission").filter(|_| !is_unlit)),
            ("specular", at(shading, "specular")),
            ("opacity", at(shading, "transparent")),
            ("normal", anywhere("bump")),
        ];
        for (name, input) in maps {
            let texture =
                input.and_then(|it| self.texture(effect, at(it, "texture")?.attribute("texture")?));
            material.maps.extend(texture.map(|it| {
                (name.to_owned(), TextureUse { texture: it.to_string(), ..TextureUse::default() })
            }));
        }
        for input in ["ambient", "reflective", "shininess"] {
            if at(shading, input).and_then(|input| at(input, "texture")).is_some() {
                self.file
                    .input
                    .warn(format!("the {input} texture of `{}` is left out", label(effect)));
            }
        }

        let amount = value(shading, "transparency/float").unwrap_or(1.0);
        let opacity = colour("transparent")?.map_or(1.0, |[red, green, blue, alpha]| {
            let brightness = 0.212_671 * red + 0.715_16 * green + 0.072_169 * blue;
            match at(shading, "transparent").and_then(|it| it.attribute("opaque")) {
                Some("RGB_ZERO") => 1.0 - brightness * amount,
                Some("RGB_ONE") => brightness * amount,
                Some("A_ZERO") => 1.0 - alpha * amount,
                // Several old tools mean 0 as opaque, and nobody exports what cannot be seen.
                _ if amount == 0.0 => 1.0,
                _ => alpha * amount,
            }
        });
        let surface = &mut material.surface;
        surface.base_colour =
            colour(if is_unlit { "emission" } else { "diffuse" })?.unwrap_or([1.0; 4]);
        surface.base_colour[3] = opacity.clamp(0.0, 1.0);
        let [red, green, blue, _] = colour("emission")?.filter(|_| !is_unlit).unwrap_or_default();
        surface.emissive =
            if material.maps.contains_key("emissive") { [1.0; 3] } else { [red, green, blue] };
        surface.roughness = value(shading, "shininess/float")
            .map_or(1.0, |it| (2.0 / (it.max(0.0) + 2.0)).powf(0.25));
        surface.alpha = if opacity < 1.0 || material.maps.contains_key("opacity") {
            AlphaMode::Blend
        } else {
            AlphaMode::Opaque
        };
        surface.is_double_sided =
            anywhere("double_sided").is_some_and(|it| ["1", "true"].contains(&words(it)));
        surface.is_unlit = is_unlit;
        material.extensions.extend(
            colour("specular")?
                .map(|it| ("specular".to_owned(), it[..3].iter().copied().collect())),
        );
        Ok(material)
    }

    /// A name leads through a sampler and a surface to an image, but tools leave out either.
    fn texture(&mut self, effect: Element<'a>, name: &str) -> Option<usize> {
        let parameter = |sid: &str| {
            effect
                .descendants()
                .find(|it| it.has_tag_name("newparam") && it.attribute("sid") == Some(sid))
        };
        let sampler = parameter(name).and_then(|it| at(it, "sampler2D"));
        let source = sampler.and_then(|it| {
            at(it, "source").map(words).or_else(|| at(it, "instance_image")?.attribute("url"))
        });
        let source = source.unwrap_or(name);
        let id = parameter(source).and_then(|it| at(it, "surface/init_from")).map_or(source, words);
        let Some(image) = self.file.find(id, &["image"]).and_then(|it| self.images.get(&it.id()))
        else {
            self.file.input.warn(format!("the texture `{name}` leads to no image"));
            return None;
        };
        let wrap = ["wrap_s", "wrap_t"].map(|axis| {
            match sampler.and_then(|it| children(it, axis).next()).map(words) {
                Some("MIRROR") => Wrap::Mirror,
                Some("CLAMP" | "BORDER") => Wrap::Clamp,
                _ => Wrap::Repeat,
            }
        });
        Some(*self.textures.entry((*image, wrap)).or_insert_with(|| {
            let (key, name) = (self.scene.textures.len(), self.scene.images[*image].name.clone());
            self.scene.textures.push(DccTexture {
                key: key.to_string(),
                name,
                image: Some(image.to_string()),
                wrap,
                is_pixelated: false,
            });
            key
        }))
    }
}
