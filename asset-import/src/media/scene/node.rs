//! The node tree, and the cameras and lights on it.

use std::collections::HashMap;

use asset_registry::{Asset, Error, ErrorKind, Result};
use glam::{DMat3, DMat4, DQuat, DVec3, Quat, Vec3};

use super::{DccAsset, Extensions};

/// A place in the tree, and what is there.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct DccNode {
    /// What other parts name it by.
    #[asset(read_only)]
    pub key: String,
    /// Its name in the source, which may be empty or shared.
    pub name: String,
    /// The key of the node above it.
    #[asset(read_only)]
    pub parent: Option<String>,
    /// Its transform within its parent.
    pub pose: Pose,
    /// Whether the source does not show it.
    pub is_hidden: bool,
    /// The key of its mesh.
    pub mesh: Option<String>,
    /// The key of the skin that moves its mesh.
    pub skin: Option<String>,
    /// The key of its camera.
    pub camera: Option<String>,
    /// The key of its light.
    pub light: Option<String>,
    /// Its weights for the mesh's morph targets. If empty, the mesh's own count.
    pub weights: Vec<f32>,
    /// Whatever else the file says of it.
    pub extensions: Extensions,
}

/// A transform: scale first, then rotation, then translation.
#[derive(Asset, Clone, Copy, Debug, PartialEq)]
#[asset(__std)]
pub struct Pose {
    /// X, Y and Z.
    pub translation: [f32; 3],
    /// A quaternion, with W last.
    pub rotation: [f32; 4],
    /// X, Y and Z.
    pub scale: [f32; 3],
}

impl Default for Pose {
    fn default() -> Pose {
        Pose { translation: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] }
    }
}

impl Pose {
    /// The nearest to a matrix, given by columns. A shear is lost.
    pub fn from_matrix(columns: [[f32; 4]; 4]) -> Pose {
        Pose::of(glam::Mat4::from_cols_array_2d(&columns).as_dmat4())
    }

    /// As a matrix, by columns.
    pub fn to_matrix(self) -> [[f32; 4]; 4] {
        self.matrix().as_mat4().to_cols_array_2d()
    }

    pub(crate) fn of(matrix: DMat4) -> Pose {
        let linear = DMat3::from_mat4(matrix);
        let mirror = DVec3::new(if linear.determinant() < 0.0 { -1.0 } else { 1.0 }, 1.0, 1.0);
        let columns = [linear.x_axis * mirror.x, linear.y_axis, linear.z_axis];
        // An axis that is scaled to nothing has no direction, so the others give it one.
        let mut order = [0, 1, 2];
        order.sort_by_key(|axis| columns[*axis].try_normalize().is_none());
        let [first, second, third] = order;
        let mut axes = DVec3::AXES;
        axes[first] = columns[first].normalize_or(axes[first]);
        let across = columns[second].reject_from(axes[first]).try_normalize();
        let usual = axes[second].reject_from(axes[first]).try_normalize();
        axes[second] = across.or(usual).unwrap_or_else(|| axes[first].any_orthonormal_vector());
        axes[third] = axes[(third + 1) % 3].cross(axes[(third + 2) % 3]);
        let rotation = DQuat::from_mat3(&DMat3::from_cols(axes[0], axes[1], axes[2])).normalize();
        Pose {
            translation: matrix.w_axis.truncate().as_vec3().into(),
            rotation: rotation.as_quat().into(),
            scale: (DVec3::from(columns.map(DVec3::length)) * mirror).as_vec3().into(),
        }
    }

    pub(crate) fn matrix(self) -> DMat4 {
        let rotation = glam::Vec4::from(self.rotation).try_normalize();
        DMat4::from_scale_rotation_translation(
            Vec3::from(self.scale).as_dvec3(),
            rotation.map_or(Quat::IDENTITY, Quat::from_vec4).as_dquat().normalize(),
            Vec3::from(self.translation).as_dvec3(),
        )
    }
}

impl DccAsset {
    /// Each node's transform in the scene's own units and axes, as a matrix by columns.
    pub fn world_matrices(&self) -> Result<Vec<[[f32; 4]; 4]>> {
        let mut world = vec![DMat4::IDENTITY; self.nodes.len()];
        for (node, parent) in self.top_down()? {
            world[node] =
                parent.map_or(DMat4::IDENTITY, |it| world[it]) * self.nodes[node].pose.matrix();
        }
        Ok(world.iter().map(|matrix| matrix.as_mat4().to_cols_array_2d()).collect())
    }

    pub(crate) fn top_down(&self) -> Result<Vec<(usize, Option<usize>)>> {
        top_down(&self.nodes.iter().map(|it| (&*it.key, it.parent.as_deref())).collect::<Vec<_>>())
    }
}

/// The position of each node and of its parent, with parents first. A node is its key and its parent's.
pub(crate) fn top_down(nodes: &[(&str, Option<&str>)]) -> Result<Vec<(usize, Option<usize>)>> {
    let places: HashMap<&str, usize> = nodes.iter().map(|(key, _)| *key).zip(0..).collect();
    let (mut children, mut order) = (vec![Vec::new(); nodes.len()], Vec::new());
    for (place, (key, parent)) in nodes.iter().enumerate() {
        match parent.map(|parent| places.get(parent).ok_or(parent)) {
            Some(Ok(parent)) => children[*parent].push(place),
            Some(Err(parent)) => {
                let message = format!("the parent `{parent}` of the node `{key}` does not exist");
                return Err(Error::new(ErrorKind::NotFound, message));
            }
            None => order.push((place, None)),
        }
    }
    for next in 0..nodes.len() {
        let &(parent, _) =
            order.get(next).ok_or_else(|| Error::new(ErrorKind::Cycle, "its nodes form a loop"))?;
        order.extend(children[parent].iter().map(|child| (*child, Some(parent))));
    }
    Ok(order)
}

/// A camera.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct DccCamera {
    /// What other parts name it by.
    #[asset(read_only)]
    pub key: String,
    /// Its name in the source.
    pub name: String,
    /// Its lens.
    pub projection: Projection,
    /// The least distance that it sees.
    pub near: f32,
    /// The greatest, if there is one.
    pub far: Option<f32>,
    /// Whatever else the file says of it.
    pub extensions: Extensions,
}

#[cfg(feature = "pipeline")]
impl DccCamera {
    /// With each of its lengths multiplied.
    pub(crate) fn scaled(&self, factor: f32) -> DccCamera {
        let projection = match self.projection {
            Projection::Orthographic { size } => {
                Projection::Orthographic { size: size.map(|length| length * factor) }
            }
            other => other,
        };
        DccCamera {
            projection,
            near: self.near * factor,
            far: self.far.map(|far| far * factor),
            ..self.clone()
        }
    }
}

/// A camera's lens.
#[derive(Asset, Clone, Copy, Debug, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub enum Projection {
    /// Far things look small.
    Perspective {
        /// The angle from the bottom of the view to its top, in radians.
        #[asset(widget = "angle")]
        field_of_view: f32,
        /// Width over height, unless that is left to the screen.
        aspect: Option<f32>,
    },
    /// Distance makes no difference.
    Orthographic {
        /// The width and height of the view.
        size: [f32; 2],
    },
}

impl Default for Projection {
    fn default() -> Projection {
        Projection::Perspective { field_of_view: std::f32::consts::FRAC_PI_4, aspect: None }
    }
}

/// A light.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct DccLight {
    /// What other parts name it by.
    #[asset(read_only)]
    pub key: String,
    /// Its name in the source.
    pub name: String,
    /// Its shape.
    pub kind: LightKind,
    /// Linear RGB.
    #[asset(widget = "colour")]
    pub colour: [f32; 3],
    /// From glTF it is in candela, or lux if directional. In other formats 1 is ordinary.
    pub intensity: f32,
    /// How far it reaches, if that is limited.
    pub range: Option<f32>,
    /// Whatever else the file says of it.
    pub extensions: Extensions,
}

/// The shape of a light.
#[derive(Asset, Clone, Copy, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub enum LightKind {
    /// From one point, in all directions.
    #[default]
    Point,
    /// From far away, as the sun.
    Directional,
    /// A cone. Angles are from its middle, in radians.
    Spot {
        /// Where it starts to fade.
        #[asset(widget = "angle")]
        inner: f32,
        /// Where it ends.
        #[asset(widget = "angle")]
        outer: f32,
    },
    /// From a surface.
    Area,
    /// From everywhere.
    Ambient,
}
