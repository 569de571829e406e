//! What a prefab gives, in the form in which it is spawned.

use std::any::TypeId;

use asset_registry::resources::Loaded;
use asset_registry::{Entity as ContentEntity, EntityPath, Instance};
#[cfg(feature = "render")]
use bevy_camera::visibility::Visibility;
use bevy_ecs::prelude::{Entity, Name};
use bevy_transform::components::Transform;
use foldhash::HashMap;

use super::Source;
use super::piece::AnyPiece;

pub(crate) struct Plan {
    pub(super) source: Source,
    pub(super) value: Planned,
    /// The root is first, and each comes after its parent.
    pub(super) nodes: Vec<Node>,
    pub(super) places: HashMap<NodeKey, usize>,
}

/// The value that a plan was made from.
pub(super) enum Planned {
    Asset(Loaded<'static, ContentEntity>),
    Instance(Instance<ContentEntity>),
}

impl Planned {
    pub(super) fn entity(&self) -> &ContentEntity {
        match self {
            Planned::Asset(entity) => entity,
            Planned::Instance(instance) => instance,
        }
    }
}

/// One of Bevy's entities.
pub(super) struct Node {
    pub(super) key: NodeKey,
    pub(super) parent: Option<usize>,
    pub(super) name: Name,
    pub(super) transform: Transform,
    #[cfg(feature = "render")]
    pub(super) is_hidden: bool,
    pub(super) pieces: Vec<Box<dyn AnyPiece>>,
}

/// Without the renderer there is no such thing.
#[cfg(not(feature = "render"))]
type Visibility = ();

impl Node {
    /// The components that every node has.
    pub(super) fn basics(&self) -> (Name, Transform, Visibility) {
        (self.name.clone(), self.transform, self.visibility())
    }

    pub(super) fn visibility(&self) -> Visibility {
        #[cfg(feature = "render")]
        if self.is_hidden { Visibility::Hidden } else { Visibility::Inherited }
    }

    pub(super) fn piece(&self, component: TypeId) -> Option<&dyn AnyPiece> {
        self.pieces.iter().map(Box::as_ref).find(|piece| piece.component() == component)
    }
}

/// What a node is known by from one plan to the next.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct NodeKey {
    /// The names that lead to its entity in the content.
    pub(super) names: Vec<String>,
    pub(super) role: Role,
}

impl NodeKey {
    pub(super) fn new(names: &[String], role: Role) -> NodeKey {
        NodeKey { names: names.to_vec(), role }
    }
}

/// What a node is to its entity in the content.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Entity,
    /// It lies above the nodes of the `SceneTree`, and converts their units and axes.
    Units,
    /// The node of the `SceneTree` with this key.
    SceneNode(String),
    /// One of several meshes, since one of Bevy's entities has room for only one.
    #[cfg(feature = "render")]
    Mesh(usize),
}

impl Plan {
    /// The node that a path leads to from the node at `holder`.
    pub(super) fn target(&self, holder: usize, path: &EntityPath) -> Option<usize> {
        let names = path.target(&self.nodes[holder].key.names)?;
        self.places.get(&NodeKey { names, role: Role::Entity }).copied()
    }

    pub(super) fn entity_of(&self, node: usize) -> &ContentEntity {
        let names = &self.nodes[node].key.names;
        let found = names.iter().try_fold(self.value.entity(), |entity, name| entity.child(name));
        found.expect("the plan was made from this value")
    }
}

/// A node of one spawned tree.
#[derive(Clone, Copy)]
pub(super) struct Spot<'a> {
    pub(super) plan: &'a Plan,
    pub(super) entities: &'a [Entity],
    pub(super) node: usize,
}

impl Spot<'_> {
    pub(super) fn entity(self) -> Entity {
        self.entities[self.node]
    }
}

/// A node of several trees that are spawned together.
#[derive(Clone, Copy)]
pub(super) struct Batch<'a> {
    pub(super) plan: &'a Plan,
    /// Those of one tree after those of the other.
    pub(super) entities: &'a [Entity],
    pub(super) node: usize,
}

impl<'a> Batch<'a> {
    pub(super) fn spots(self) -> impl Iterator<Item = Spot<'a>> {
        let Batch { plan, entities, node } = self;
        entities.chunks(plan.nodes.len()).map(move |entities| Spot { plan, entities, node })
    }
}

impl<'a> From<Spot<'a>> for Batch<'a> {
    fn from(Spot { plan, entities, node }: Spot<'a>) -> Batch<'a> {
        Batch { plan, entities, node }
    }
}
