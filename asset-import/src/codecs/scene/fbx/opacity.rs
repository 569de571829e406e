//! How opaque a material is, which each exporter says in its own way.

use ufbx::{Material, MaterialMap, ShaderType};

use crate::Input;

/// The slot whose texture says it.
pub(super) fn map(material: &Material) -> &MaterialMap {
    let slots = [
        &material.pbr.opacity,
        &material.fbx.transparency_color,
        &material.fbx.transparency_factor,
    ];
    slots.into_iter().find(|slot| slot.texture.is_some()).unwrap_or(slots[0])
}

pub(super) fn of(input: &Input<'_>, material: &Material) -> f32 {
    let opacity = match stated_opacity(material) {
        Some(opacity) => opacity,
        None => match stated_transparency(material) {
            // Several tools mean 1 as opaque, and nobody exports what cannot be seen.
            1.0.. if map(material).texture.is_none() => {
                let name = &material.element.name;
                input.warn(format!("the material `{name}` says that it is wholly transparent, and is taken as opaque"));
                1.0
            }
            transparency => 1.0 - transparency,
        },
    };
    // Where a texture gives it, the number is only what that replaces.
    let is_replaced = map(material).texture.is_some()
        && (opacity <= 0.0 || material.shader_type != ShaderType::WavefrontMtl);
    if is_replaced { 1.0 } else { opacity.clamp(0.0, 1.0) as f32 }
}

/// A property of the material itself. The file's template has every one, whether it is meant or not.
fn own(material: &Material, name: &str) -> Option<ufbx::Vec4> {
    material
        .element
        .props
        .props
        .iter()
        .find(|property| property.name == name)
        .map(|property| property.value_vec4)
}

fn stated_opacity(material: &Material) -> Option<f64> {
    let shaders = &material.pbr.opacity;
    shaders
        .has_value
        .then_some(shaders.value_vec4.x)
        .or(own(material, "Opacity").map(|opacity| opacity.x))
}

fn stated_transparency(material: &Material) -> f64 {
    if material.shader_type == ShaderType::WavefrontMtl {
        return own(material, "Tr").map_or(0.0, |transparency| transparency.x);
    }
    let factor = material.fbx.transparency_factor.value_vec4.x;
    let ufbx::Vec4 { x, y, z, .. } = material.fbx.transparency_color.value_vec4;
    // Maya leaves the factor at 1 and sets the colour. Others set the factor, and may leave the colour black.
    match (x + y + z) / 3.0 {
        0.0 if factor < 1.0 => factor,
        brightness => factor * brightness,
    }
}
