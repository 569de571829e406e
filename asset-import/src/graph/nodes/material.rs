//! The nodes that say what a mesh looks like.

use std::collections::BTreeMap;

use asset_registry::AssetRef;
use glam::Vec3;

use crate::graph::{Context, CreationGraph};
use crate::media::material::MaterialMap;
use crate::media::mesh::DrawCall;
use crate::media::scene::{AlphaMode, Surface};
use crate::media::{Material, Mesh, Model};
use crate::{Outcome, node};

/// A physically based material. Whatever is set here replaces what its base has.
#[node(__std, category = "Materials")]
#[asset(display_name = "PBR Material")]
pub fn pbr_material(
    /// The material to start from.
    base: Option<Material>,
    /// Linear RGB, and opacity.
    #[asset(widget = "colour")]
    base_colour: Option<[f32; 4]>,
    /// 1 is a metal.
    #[asset(range = 0.0..=1.0, widget = "slider")]
    metallic: Option<f32>,
    /// 0 is a mirror.
    #[asset(range = 0.0..=1.0, widget = "slider")]
    roughness: Option<f32>,
    /// The light that it gives, in linear RGB.
    #[asset(widget = "colour")]
    emissive: Option<[f32; 3]>,
    /// What opacity does.
    alpha: Option<AlphaMode>,
    /// Whether the back of a triangle shows too.
    is_double_sided: Option<bool>,
    /// Whether lights leave it alone.
    is_unlit: Option<bool>,
    /// Textures by what they give, such as `base_colour` and `normal`. One that is not set removes the base's.
    maps: BTreeMap<String, MaterialMap>,
) -> Outcome<Material> {
    let Material { surface: old, maps: mut all } = base.unwrap_or_default();
    all.extend(maps);
    all.retain(|_, it| !it.texture.id().is_empty());
    let surface = Surface {
        base_colour: base_colour.unwrap_or(old.base_colour),
        metallic: metallic.unwrap_or(old.metallic),
        roughness: roughness.unwrap_or(old.roughness),
        emissive: emissive.unwrap_or(old.emissive),
        alpha: alpha.unwrap_or(old.alpha),
        is_double_sided: is_double_sided.unwrap_or(old.is_double_sided),
        is_unlit: is_unlit.unwrap_or(old.is_unlit),
    };
    Ok(Material { surface, maps: all })
}

/// Pairs each range of a mesh with its material. A Render component refers to what this gives.
#[node(__std, category = "Meshes")]
pub fn draw(
    context: &Context<'_>,
    /// The mesh.
    mesh: &Mesh,
    /// A material for every range, in place of its own.
    material: Option<AssetRef<CreationGraph>>,
    /// Materials by slot, which come before that.
    slots: BTreeMap<String, AssetRef<CreationGraph>>,
) -> Outcome<Model> {
    for slot in slots.keys().filter(|slot| mesh.ranges.iter().all(|it| it.slot != **slot)) {
        context.warn(format!("the mesh has no slot `{slot}`"));
    }
    let (bytes, mut calls) = (context.read(&mesh.buffer)?, Vec::new());
    for (range, place) in mesh.ranges.iter().zip(0..) {
        let geometry = range.geometry(&bytes)?;
        let points =
            || geometry.positions().iter().map(|it| Vec3::from(*it)).filter(|it| it.is_finite());
        let bounds = [points().reduce(Vec3::min), points().reduce(Vec3::max)]
            .map(|it| it.unwrap_or_default().into());
        let material =
            slots.get(&range.slot).or(material.as_ref()).or(range.material.as_ref()).cloned();
        calls.push(DrawCall { range: place, material, bounds });
    }
    Ok(Model { mesh: mesh.clone(), calls })
}
