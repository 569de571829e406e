//! The part of an asset that its handles read without a lock.

use std::borrow::Borrow;
use std::hash::{Hash, Hasher};
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::work::Manager;
use crate::{Asset, AssetId};

/// An index into the table's nodes.
pub(super) type Place = u32;

#[allow(clippy::redundant_allocation, reason = "a thin pointer keeps a slot small")]
pub(super) type Replacement = Arc<Box<dyn Asset>>;

pub(super) struct Slot {
    pub(super) id: AssetId,
    pub(super) place: Place,
    /// It stays for as long as the slot does, so a handle can lend it out with no count and no lock.
    first: OnceLock<Box<dyn Asset>>,
    /// What has replaced it.
    later: Mutex<Option<Replacement>>,
    /// How often it has been replaced.
    revision: AtomicU32,
    /// The strong handles. It leaves 0 only under the table's lock.
    pub(super) handles: AtomicU32,
    /// Whether it is still on its way. If not, and it has no value, it has failed.
    pub(super) is_loading: AtomicBool,
    pub(super) manager: Arc<Manager>,
}

/// One of the values that a slot has had.
#[derive(Clone)]
pub(super) enum Version {
    First(Arc<Slot>),
    Later(Replacement),
}

impl Version {
    pub(super) fn value(&self) -> &dyn Asset {
        match self {
            Version::First(slot) => {
                &**slot.first.get().expect("a first version is made of a first value")
            }
            Version::Later(value) => &***value,
        }
    }
}

impl Slot {
    pub(super) fn new(id: &str, place: Place, manager: &Arc<Manager>) -> Slot {
        let (first, later, revision, handles) = Default::default();
        Slot {
            id: id.into(),
            place,
            first,
            later,
            revision,
            handles,
            is_loading: true.into(),
            manager: Arc::clone(manager),
        }
    }

    pub(super) fn revision(&self) -> u32 {
        self.revision.load(Acquire)
    }

    /// The value, if it has never been replaced.
    #[inline]
    pub(super) fn first_value(&self) -> Option<&dyn Asset> {
        self.first.get().filter(|_| self.revision.load(Acquire) == 0).map(|value| &**value)
    }

    pub(super) fn has_value(&self) -> bool {
        self.first_value().is_some()
            || self.later.lock().unwrap_or_else(PoisonError::into_inner).is_some()
    }

    pub(super) fn current(self: &Arc<Slot>) -> Option<Version> {
        match self.first_value() {
            Some(_) => Some(Version::First(Arc::clone(self))),
            None => self
                .later
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .clone()
                .map(Version::Later),
        }
    }

    /// Only under the table's lock. Returns a value that is done with.
    pub(super) fn publish(&self, value: Option<Box<dyn Asset>>) -> Option<Replacement> {
        if self.first.get().is_none() {
            return self.first.set(value?).err().map(Arc::new);
        }
        let old = std::mem::replace(
            &mut *self.later.lock().unwrap_or_else(PoisonError::into_inner),
            value.map(Arc::new),
        );
        self.revision.store(self.revision().saturating_add(1), Release);
        old
    }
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
