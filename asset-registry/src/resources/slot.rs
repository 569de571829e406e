//! The part of an asset that its handles read without a lock.

use std::borrow::Borrow;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use arc_swap::ArcSwapOption;

use super::work::Manager;
use crate::{Asset, AssetId};

/// An index into the table's nodes.
pub(super) type Place = usize;

pub(super) struct Slot {
    pub(super) id: AssetId,
    pub(super) place: Place,
    pub(super) content: ArcSwapOption<Content>,
    /// The strong handles. It leaves 0 only under the table's lock.
    pub(super) handles: AtomicUsize,
    /// Whether it is still on its way. If not, and it has no content, it has failed.
    pub(super) is_loading: AtomicBool,
    pub(super) manager: Arc<Manager>,
}

pub(super) struct Content {
    pub(super) value: Box<dyn Asset>,
    /// How often it was replaced.
    pub(super) revision: u64,
}

/// A slot in a set, which spares a map's copy of the id.
pub(super) struct ById(pub(super) Arc<Slot>);

impl Borrow<str> for ById {
    fn borrow(&self) -> &str {
        self.0.id.as_str()
    }
}

impl Hash for ById {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.id.as_str().hash(state);
    }
}

impl PartialEq for ById {
    fn eq(&self, other: &ById) -> bool {
        self.0.id == other.0.id
    }
}

impl Eq for ById {}
