//! What a live entity remembers beyond its saved fields.

use std::sync::Arc;

use super::Entity;
use crate::{Asset, Value};

#[derive(Clone, Default)]
pub(crate) struct Memory {
    /// Until the entity around it is next refreshed.
    pub(crate) spawned_from: Option<Spawn>,
    pub(crate) unloaded: Vec<Unloaded>,
}

/// A prototype as it was when a child was made from it.
#[derive(Clone)]
pub(crate) struct Spawn {
    pub(crate) data: Value,
    pub(crate) typed: Arc<dyn Asset>,
}

/// A child in a save game whose prototype is gone. The next save has it again.
#[derive(Clone)]
pub(crate) struct Unloaded {
    pub(crate) name: String,
    pub(crate) layer: Value,
    pub(crate) versions: Value,
}

impl Entity {
    pub(crate) fn spawned_from(&self) -> Option<&Spawn> {
        self.memory.as_ref()?.spawned_from.as_ref()
    }

    pub(crate) fn has_spawns(&self) -> bool {
        self.children.values().any(|child| child.spawned_from().is_some() || child.has_spawns())
    }

    pub(crate) fn forget_spawns(&mut self) {
        if let Some(memory) = &mut self.memory {
            memory.spawned_from = None;
        }
        self.children.values_mut().for_each(Entity::forget_spawns);
    }
}
