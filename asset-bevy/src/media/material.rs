//! Materials.

use asset_import::media::material::MaterialMap;
use asset_import::media::scene::{AlphaMode as Opacity, Sampling, Surface};
use asset_import::media::{Bitmap, Material};
use asset_registry::Asset;
use bevy_asset::{AssetId, Assets, Handle, VisitAssetDependencies};
use bevy_color::{ColorToComponents, LinearRgba};
use bevy_ecs::prelude::World;
use bevy_image::Image;
use bevy_material::AlphaMode;
use bevy_math::Affine2;
use bevy_mesh::UvChannel;
use bevy_pbr::StandardMaterial;
use wgpu_types::Face;

use super::{Input, Made, result_of};
use crate::Content;

impl Made for StandardMaterial {}

/// Whether a transform mirrors a mesh, which turns its triangles around.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Winding {
    Kept,
    Mirrored,
}

impl Content {
    /// The `Material` of a graph.
    pub fn material(&self, id: impl AsRef<str>) -> Handle<StandardMaterial> {
        self.material_for(Some(id.as_ref()), Winding::Kept)
    }

    pub(crate) fn material_for(
        &self,
        id: Option<&str>,
        winding: Winding,
    ) -> Handle<StandardMaterial> {
        let variant = format!("{winding:?}");
        match id {
            Some(id) => {
                self.convert(id, variant, move |input| Ok(textured(input, input.get()?, winding)))
            }
            None => self.make(variant, move |_| plain(&Surface::default(), winding)),
        }
    }
}

fn plain(surface: &Surface, winding: Winding) -> StandardMaterial {
    let back = match winding {
        Winding::Kept => Face::Back,
        Winding::Mirrored => Face::Front,
    };
    StandardMaterial {
        base_color: LinearRgba::from_f32_array(surface.base_colour).into(),
        metallic: surface.metallic,
        perceptual_roughness: surface.roughness,
        emissive: LinearRgba::from_f32_array_no_alpha(surface.emissive),
        alpha_mode: match surface.alpha {
            Opacity::Mask { cutoff } => AlphaMode::Mask(cutoff),
            Opacity::Blend => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        },
        double_sided: surface.is_double_sided,
        cull_mode: (!surface.is_double_sided).then_some(back),
        unlit: surface.is_unlit,
        ..StandardMaterial::default()
    }
}

fn textured(input: &Input, material: &Material, winding: Winding) -> StandardMaterial {
    let mut made = plain(&material.surface, winding);
    let mut maps: Vec<(&String, &MaterialMap)> =
        material.maps.iter().filter(|(_, map)| !map.texture.is_empty()).collect();
    // Bevy has one transform for all maps, and the first gives it.
    maps.sort_by_key(|(name, _)| *name != "base_colour");
    let mut shared_transform = None;
    for (name, MaterialMap { texture, sampling, .. }) in maps {
        let (slot, channel) = match name.as_str() {
            "base_colour" => (&mut made.base_color_texture, &mut made.base_color_channel),
            "emissive" => (&mut made.emissive_texture, &mut made.emissive_channel),
            "metallic_roughness" => {
                (&mut made.metallic_roughness_texture, &mut made.metallic_roughness_channel)
            }
            "normal" => (&mut made.normal_map_texture, &mut made.normal_map_channel),
            "occlusion" => (&mut made.occlusion_texture, &mut made.occlusion_channel),
            _ => {
                input.warn(format!("the map `{name}` is left out of Bevy's material"));
                continue;
            }
        };
        *channel = match sampling.uv_set {
            0 => UvChannel::Uv0,
            1 => UvChannel::Uv1,
            set => {
                input.warn(format!(
                    "the map `{name}` is left out, since Bevy has no `TEXCOORD_{set}`"
                ));
                continue;
            }
        };
        *slot = Some(input.content.image(texture));
        if *shared_transform.get_or_insert(uv_transform(sampling)) != uv_transform(sampling) {
            input.warn(format!("the map `{name}` loses its own offset, rotation and scale, since Bevy's material has one for all"));
        }
        if sampling.strength != 1.0 {
            input.warn(format!(
                "the map `{name}` has its full strength, since Bevy's material has no other"
            ));
        }
    }
    made.uv_transform = shared_transform.unwrap_or_default();
    if made.alpha_mode == AlphaMode::Blend && has_premultiplied_colours(input, material) {
        made.alpha_mode = AlphaMode::Premultiplied;
    }
    made
}

/// V points down, so our anticlockwise is Bevy's negative angle.
fn uv_transform(sampling: &Sampling) -> Affine2 {
    Affine2::from_scale_angle_translation(
        sampling.scale.into(),
        -sampling.rotation,
        sampling.offset.into(),
    )
}

fn has_premultiplied_colours(input: &Input, material: &Material) -> bool {
    let Some(map) = material.maps.get("base_colour") else { return false };
    let texture = input.content.resources().load::<dyn Asset>(map.texture.id()).wait();
    texture.is_ok_and(|texture| {
        result_of::<Bitmap>(&*texture).is_ok_and(|bitmap| bitmap.is_premultiplied)
    })
}

/// A material goes on drawing with the old image until it is changed itself.
pub(super) fn touch_users_of(world: &mut World, image: AssetId<Image>) {
    let mut materials = world.resource_mut::<Assets<StandardMaterial>>();
    let mut users = Vec::new();
    for (id, material) in materials.iter() {
        material.visit_dependencies(&mut |used| users.extend((used == image).then_some(id)));
    }
    for id in users {
        if let Some(material) = materials.get_mut(id) {
            material.into_inner();
        }
    }
}
