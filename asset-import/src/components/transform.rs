//! Where an entity is.

use std::collections::HashMap;

use asset_registry::{Asset, Entity};
use glam::{DMat4, Mat4};

use super::SceneTree;
use crate::media::scene::Pose;

/// Where an entity is within its parent.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct Link {
    /// The key of the node in the parent's Scene Tree that it follows, if not the parent itself.
    pub node: Option<String>,
    /// Its transform within that.
    pub pose: Pose,
}

/// Where an entity is in the world. It follows from the links when the entity is loaded, and is not saved.
#[derive(Asset, Clone, Copy, Debug, PartialEq)]
#[asset(__std)]
pub struct Transform {
    #[asset(skip, default = Mat4::IDENTITY)]
    world: Mat4,
}

impl Transform {
    /// By columns. It is a matrix because uneven scales in a hierarchy can shear.
    pub fn matrix(&self) -> [[f32; 4]; 4] {
        self.world.to_cols_array_2d()
    }
}

impl Default for Transform {
    fn default() -> Transform {
        Transform { world: Mat4::IDENTITY }
    }
}

/// Works out the [`Transform`] of an entity and of all below it. Call it after changing links or poses.
///
/// An entity without a [`Link`] is where its parent is, and so is one whose node is gone.
pub fn update_transforms(entity: &mut Entity) {
    place(entity, DMat4::IDENTITY);
}

/// `base` is the parent's transform, or that of the linked node.
fn place(entity: &mut Entity, base: DMat4) {
    let world = entity.find::<Link>().map_or(base, |it| base * it.pose.matrix());
    if let Some(transform) = entity.find_mut::<Transform>() {
        transform.world = world.as_mat4();
    }
    let nodes: HashMap<_, _> =
        entity.find::<SceneTree>().map(SceneTree::by_key).unwrap_or_default();
    let base_of =
        |child: &Entity| Some(world * *nodes.get(child.find::<Link>()?.node.as_deref()?)?);
    let bases: Vec<DMat4> = entity.children().map(|(_, it)| base_of(it).unwrap_or(world)).collect();
    entity.children_mut().zip(bases).for_each(|((_, child), base)| place(child, base));
}
