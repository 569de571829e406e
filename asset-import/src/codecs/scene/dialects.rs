//! Settles what the formats before glTF leave to each tool.

use std::collections::HashMap;

use glam::Vec3;

use crate::media::scene::DccAsset;
use crate::media::texture::{Image, Usage};
use crate::{Input, Outcome};

/// How many pixels of an image are looked at.
const SAMPLES: usize = 4096;

pub(crate) fn settle(input: &Input<'_>, scene: &mut DccAsset) -> Outcome {
    if !scene.settings.has_linear_vertex_colours {
        make_colours_linear(input, scene)?;
    }
    sort_bumps(input, scene)
}

fn make_colours_linear(input: &Input<'_>, scene: &mut DccAsset) -> Outcome {
    for mesh in &mut scene.meshes {
        let attributes = mesh.primitives.iter().flat_map(|primitive| &primitive.attributes);
        let streams: Vec<_> = attributes
            .filter(|(name, _)| name.starts_with("COLOR_"))
            .map(|(_, stream)| *stream)
            .collect();
        if streams.is_empty() {
            continue;
        }
        let mut bytes = input.stored(&mesh.buffer)?;
        for stream in streams {
            let mut colours = stream.read(&bytes)?.values;
            let is_byte = |number: &f32| number.fract() == 0.0 && (0.0..=255.0).contains(number);
            let are_bytes =
                colours.iter().all(is_byte) && colours.iter().any(|number| *number > 1.0);
            if are_bytes {
                input.warn("its vertex colours are taken to run from 0 to 255");
            }
            for colour in colours.chunks_mut(stream.width.into()) {
                for channel in colour.iter_mut().take(3) {
                    *channel = linear(if are_bytes { *channel / 255.0 } else { *channel });
                }
            }
            let new = super::bytes_of(colours);
            bytes[stream.offset as usize..][..new.len()].copy_from_slice(&new);
        }
        mesh.buffer = input.store(&bytes)?;
    }
    Ok(())
}

/// In `f64`, so that the rounding of a system's `pow` does not show in the result.
fn linear(srgb: f32) -> f32 {
    if srgb <= 0.040_45 {
        srgb / 12.92
    } else {
        ((f64::from(srgb) + 0.055) / 1.055).powf(2.4) as f32
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Look {
    Grey,
    Directions,
    Other,
}

/// Tools put height maps and normal maps into either slot, so the pixels decide.
fn sort_bumps(input: &Input<'_>, scene: &mut DccAsset) -> Outcome {
    let images: HashMap<&str, _> = scene.images.iter().map(|image| (&*image.key, image)).collect();
    let of_textures = scene
        .textures
        .iter()
        .filter_map(|texture| Some((&*texture.key, *images.get(texture.image.as_deref()?)?)));
    let of_textures: HashMap<&str, _> = of_textures.collect();
    let mut looks = HashMap::new();
    for material in &mut scene.materials {
        for (slot, other, misfit, what) in [
            ("normal", "bump", Look::Grey, "is grey, so it is taken as a height map"),
            (
                "bump",
                "normal",
                Look::Directions,
                "holds directions, so it is taken as a normal map",
            ),
        ] {
            let Some(source) =
                material.maps.get(slot).and_then(|map| of_textures.get(&*map.texture))
            else {
                continue;
            };
            let Some(image) = &source.image else { continue };
            if !looks.contains_key(&source.key) {
                looks.insert(&source.key, look_of(input, image)?);
            }
            if looks[&source.key] != misfit {
                continue;
            }
            let map = material.maps.remove(slot).expect("it was just found");
            match material.maps.get(other) {
                None => {
                    input.warn(format!("the {slot} map `{}` {what}", source.name));
                    material.maps.insert(other.to_owned(), map);
                }
                // One image may stand in both slots.
                Some(rival)
                    if of_textures
                        .get(&*rival.texture)
                        .is_some_and(|own| own.key == source.key) => {}
                Some(_) => drop(material.maps.insert(slot.to_owned(), map)),
            }
        }
    }
    Ok(())
}

fn look_of(input: &Input<'_>, image: &Image) -> Outcome<Look> {
    let Ok(rgba) = image.to_rgba8(&input.stored(&image.pixels)?, Usage::Linear) else {
        return Ok(Look::Other);
    };
    let pixels = rgba.as_chunks::<4>().0;
    // An odd step does not stay in one column.
    let samples = pixels.iter().step_by((pixels.len() / SAMPLES) | 1);
    let is_grey =
        |[red, green, blue, _]: &[u8; 4]| red.abs_diff(*green).max(red.abs_diff(*blue)) <= 8;
    let is_direction = |pixel: &[u8; 4]| {
        let vector = Vec3::new(pixel[0].into(), pixel[1].into(), pixel[2].into()) / 127.5 - 1.0;
        vector.z > 0.0 && (0.8..1.25).contains(&vector.length())
    };
    let count = samples.len();
    let coloured: Vec<_> = samples.filter(|pixel| !is_grey(pixel)).collect();
    // The unused parts of a normal map are often black.
    let directions = coloured.iter().filter(|pixel| is_direction(pixel)).count();
    Ok(if coloured.len() * 100 <= count {
        Look::Grey
    } else if directions * 10 >= coloured.len() * 9 {
        Look::Directions
    } else {
        Look::Other
    })
}
