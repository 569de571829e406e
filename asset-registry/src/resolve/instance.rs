//! A copy of an asset that lives in the game.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use super::Resolved;
use super::resolved::Typed;
use crate::entity::memory::Spawn;
use crate::{AsPath, Asset, AssetId, Entity, FieldPath, Value, ValueError, reflect};

/// A copy of an asset that its holder may change. It derefs to `T`.
///
/// Its overrides are what was given to [`Instance::set`] and whatever else differs from the
/// prototype as it was copied. [`Database::refresh`](crate::Database::refresh) brings in the rest.
/// Its functions are no methods, so that they cannot hide those of `T`.
#[derive(Clone)]
pub struct Instance<T> {
    pub(crate) link: Link,
    pub(crate) value: T,
}

/// What ties a live value to its prototype.
#[derive(Clone)]
pub(crate) struct Link {
    pub(crate) source: Arc<Resolved>,
    /// Boxed, because most instances never have any.
    pub(crate) record: Option<Box<Record>>,
}

#[derive(Clone, Default)]
pub(crate) struct Record {
    pub(crate) divergence: Option<Divergence>,
    /// What was set since.
    pub(crate) explicit: Vec<(FieldPath, Value)>,
}

/// The overrides as of the last refresh.
#[derive(Clone)]
pub(crate) struct Divergence {
    pub(crate) layer: Option<Value>,
    /// What they resolved to, and that as the type saw it.
    pub(crate) data: Value,
    pub(crate) seen: Value,
}

impl<T> Instance<T> {
    /// The asset that it was made from.
    pub fn prototype(instance: &Instance<T>) -> &AssetId {
        instance.link.source.id()
    }

    /// The plain value.
    pub fn into_inner(instance: Instance<T>) -> T {
        instance.value
    }
}

impl<T: Asset> Instance<T> {
    /// Like [`reflect::set`], and the value is an override even if it equals the prototype's.
    pub fn set(
        instance: &mut Instance<T>,
        path: impl AsPath,
        value: impl Into<Value>,
    ) -> Result<(), ValueError> {
        let path = path.as_path()?.into_owned();
        let value = value.into();
        reflect::set(&mut instance.value, &path, value.clone())?;
        let explicit = &mut instance.link.record.get_or_insert_default().explicit;
        // An object names fields, which a later one may leave out. Any other value names only its path.
        explicit.retain(|(own, old)| {
            *own != path || (old.as_object().is_some() && !same_keys(old, &value))
        });
        explicit.push((path, value));
        Ok(())
    }
}

impl Entity {
    /// Adds a child that is saved as the instance's prototype and what differs from it.
    pub fn add_instance(&mut self, name: &str, instance: Instance<Entity>) -> Option<Entity> {
        let Instance { link, value: mut child } = instance;
        child.prototype = Some(link.source.id().clone());
        let spawn = |typed: &Typed| Spawn {
            data: link.source.data.clone(),
            typed: Arc::clone(&typed.value),
        };
        child.memory.get_or_insert_default().spawned_from = link.source.typed.get().map(spawn);
        self.add_child(name, child)
    }
}

impl<T> Deref for Instance<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Instance<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

impl<T: Asset> fmt::Debug for Instance<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_tuple("Instance")
            .field(Instance::prototype(self))
            .field(&(&self.value as &dyn Asset))
            .finish()
    }
}

fn same_keys(left: &Value, right: &Value) -> bool {
    left.as_object()
        .zip(right.as_object())
        .is_some_and(|(left, right)| left.keys().eq(right.keys()))
}
