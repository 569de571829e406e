//! Plans lights and cameras.

use std::f32::consts::PI;

use asset_import::components::{Camera as ContentCamera, Light, Render};
use asset_import::media::scene::{LightKind, Projection as Lens};
use asset_registry::{Entity as ContentEntity, Result};
use bevy_camera::{
    Camera, Camera3d, OrthographicProjection, PerspectiveProjection, Projection, ScalingMode,
};
use bevy_color::{Color, ColorToComponents, LinearRgba};
use bevy_light::{DirectionalLight, PointLight, SpotLight};

use super::follow;
use crate::prefab::piece::Piece;
use crate::prefab::planner::Planner;

/// Follows only the fields that the content gives, so that the game's shadows and the like stay.
macro_rules! follow_fields {
    ($($field:ident),*) => {
        |live, old, new| Ok($(follow(&mut live.$field, &old.$field, &new.$field))|*)
    };
}

impl Planner<'_> {
    pub(super) fn add_light(&mut self, node: usize, entity: &ContentEntity, light: &Light) {
        if !light.is_hidden {
            self.add_lamp(node, light);
        } else if entity.children().next().is_none() && entity.find::<Render>().is_none() {
            self.nodes[node].is_hidden = true;
            self.add_lamp(node, light);
        } else {
            // Hiding the entity would hide more than its light.
            let mut dark = light.clone();
            dark.intensity = 0.0;
            self.add_lamp(node, &dark);
        }
    }

    fn add_lamp(&mut self, node: usize, light: &Light) {
        let color = Color::from(LinearRgba::from_f32_array_no_alpha(light.colour));
        // Bevy counts the lumens of a whole sphere, even for a spot.
        let intensity = light.intensity * 4.0 * PI;
        let range = light.range.unwrap_or(PointLight::default().range);
        match light.kind {
            LightKind::Directional => {
                let sun =
                    DirectionalLight { color, illuminance: light.intensity, ..Default::default() };
                self.add_piece(node, Piece::new(sun, follow_fields!(color, illuminance)));
            }
            LightKind::Spot { inner: inner_angle, outer: outer_angle } => {
                let spot = SpotLight {
                    color,
                    intensity,
                    range,
                    inner_angle,
                    outer_angle,
                    ..Default::default()
                };
                self.add_piece(
                    node,
                    Piece::new(
                        spot,
                        follow_fields!(color, intensity, range, inner_angle, outer_angle),
                    ),
                );
            }
            LightKind::Point | LightKind::Area => {
                if light.kind == LightKind::Area {
                    self.warn(
                        node,
                        "std.Light",
                        "an area light has no size here, so it shines from a point",
                    );
                }
                let point = PointLight { color, intensity, range, ..Default::default() };
                self.add_piece(node, Piece::new(point, follow_fields!(color, intensity, range)));
            }
            _ => self.warn(
                node,
                "std.Light",
                "it is left out; Bevy's ambient light is the resource `GlobalAmbientLight`",
            ),
        }
    }

    pub(super) fn add_camera(&mut self, node: usize, camera: &ContentCamera) {
        // Our lengths are in metres, and Bevy's in the units of the camera's entity.
        let scale = self.placement(node).matrix3.z_axis.length();
        let in_units = |metres: f32| if scale.is_normal() { metres / scale } else { metres };
        let near = in_units(camera.near);
        let far = in_units(camera.far.unwrap_or(PerspectiveProjection::default().far));
        let projection = match camera.projection {
            Lens::Perspective { field_of_view: fov, .. } => {
                Projection::Perspective(PerspectiveProjection {
                    fov,
                    near,
                    far,
                    ..Default::default()
                })
            }
            Lens::Orthographic { size } => {
                let [min_width, min_height] = size.map(in_units);
                let scaling_mode = ScalingMode::AutoMin { min_width, min_height };
                Projection::Orthographic(OrthographicProjection {
                    near,
                    far,
                    scaling_mode,
                    ..OrthographicProjection::default_3d()
                })
            }
            _ => {
                return self.warn(
                    node,
                    "std.Camera",
                    "it is left out, since Bevy has no such lens",
                );
            }
        };
        // Two active cameras would draw over each other.
        let is_active = !camera.is_hidden && !std::mem::replace(&mut self.has_camera, true);
        // `Camera` alone would be taken for one that draws nothing, so it follows `Camera3d`.
        self.add_fixed(node, Camera3d::default());
        self.add_piece(
            node,
            Piece::new(Camera { is_active, ..Camera::default() }, follow_fields!(is_active)),
        );
        self.add_piece(node, Piece::new(projection, follow_projection));
    }
}

fn follow_projection(live: &mut Projection, old: &Projection, new: &Projection) -> Result<bool> {
    use Projection::{Orthographic, Perspective};
    let size = |lens: &OrthographicProjection| match lens.scaling_mode {
        ScalingMode::AutoMin { min_width, min_height } => [min_width, min_height],
        _ => [0.0; 2],
    };
    Ok(match (live, old, new) {
        (Perspective(live), Perspective(old), Perspective(new)) => {
            follow(&mut live.fov, &old.fov, &new.fov)
                | follow(&mut live.near, &old.near, &new.near)
                | follow(&mut live.far, &old.far, &new.far)
        }
        (Orthographic(live), Orthographic(old), Orthographic(new)) => {
            let is_resized = size(old) != size(new);
            if is_resized {
                live.scaling_mode = new.scaling_mode;
            }
            is_resized
                | follow(&mut live.near, &old.near, &new.near)
                | follow(&mut live.far, &old.far, &new.far)
        }
        // The game has chosen another lens.
        (_, Perspective(_), Perspective(_)) | (_, Orthographic(_), Orthographic(_)) => false,
        (live, _, new) => {
            *live = new.clone();
            true
        }
    })
}
