//! Handles, which keep assets loaded.

use std::any::TypeId;
use std::fmt;
use std::future::{Future, IntoFuture};
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::pin::Pin;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::{Arc, Weak};
use std::task::{Context, Poll};

use super::loaded::{Access, Loaded};
use super::slot::{Slot, Version};
use super::table::Stage;
use crate::{AssetId, AssetType, Error, ErrorKind, Result};

/// Keeps an asset loaded, with all that it refers to. `Handle<dyn Asset>` is the untyped one.
///
/// It can be polled with [`state`](Self::state) and [`get`](Self::get), waited for, or awaited.
/// Two are equal if they lead to the same copy.
#[must_use = "the asset is unloaded, or its load is cancelled, when its last handle is dropped"]
pub struct Handle<T: ?Sized> {
    slot: Arc<Slot>,
    seen_as: PhantomData<fn() -> Box<T>>,
}

/// Names a loaded asset without keeping it loaded.
pub struct WeakHandle<T: ?Sized> {
    slot: Weak<Slot>,
    seen_as: PhantomData<fn() -> Box<T>>,
}

/// How far an asset has got.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadState {
    /// It, or something that it preloads, is on its way.
    Loading,
    /// It has a value.
    Loaded,
    /// No asset has its id.
    Missing(Error),
    /// It exists, but is broken or of another type.
    Invalid(Error),
}

impl<T: ?Sized> Handle<T> {
    /// The slot has counted it already.
    pub(super) fn new(slot: Arc<Slot>) -> Handle<T> {
        Handle { slot, seen_as: PhantomData }
    }

    pub(super) fn slot(&self) -> &Arc<Slot> {
        &self.slot
    }

    /// The asset's id.
    pub fn id(&self) -> &AssetId {
        &self.slot.id
    }

    /// The same asset, seen as another type. If it is none, that handle is invalid. `dyn Asset` fits all.
    pub fn cast<U: AssetType + ?Sized>(&self) -> Handle<U> {
        self.copy()
    }

    fn copy<U: ?Sized>(&self) -> Handle<U> {
        self.slot.handles.fetch_add(1, Relaxed);
        Handle::new(Arc::clone(&self.slot))
    }

    /// A handle that does not keep it loaded.
    pub fn downgrade(&self) -> WeakHandle<T> {
        WeakHandle { slot: Arc::downgrade(&self.slot), seen_as: PhantomData }
    }

    /// Moves it up or down the queue, if it is still there. What it preloads moves up with it.
    pub fn set_priority(&self, priority: i32) {
        self.slot.manager.lock().set_priority(self.slot.place, priority);
    }

    /// How often its value has been replaced since it was loaded.
    pub fn revision(&self) -> u32 {
        self.slot.revision()
    }
}

impl<T: AssetType + ?Sized> Handle<T> {
    /// The value, without waiting. If the asset is missing or invalid, that is the
    /// [fallback](super::Resources::set_fallback) for `T`, if there is one.
    #[inline(always)]
    pub fn get(&self) -> Option<Loaded<'_, T>> {
        // Only the exact type is inlined. A base, a trait and a reload take one call more.
        let exact = self.slot.first_value().and_then(|value| T::reflect_downcast(value));
        match exact.or_else(|| self.first_as_supertype()) {
            Some(value) => Some(Loaded(Access::Lent(value, &self.slot))),
            None => self.replaced_or_fallback().map(|version| Loaded(Access::Owned(version))),
        }
    }

    #[cold]
    fn first_as_supertype(&self) -> Option<&T> {
        self.slot.first_value().and_then(T::reflect_from_asset)
    }

    #[cold]
    fn replaced_or_fallback(&self) -> Option<Version> {
        (!self.slot.is_loading.load(Acquire)).then_some(())?;
        let fits = |version: &Version| T::reflect_from_asset(version.value()).is_some();
        self.slot.current().filter(fits).or_else(|| {
            let fallback = self.slot.manager.lock().fallbacks.get(&TypeId::of::<T>())?.clone();
            fallback.slot.current().filter(fits)
        })
    }

    /// How far it has got.
    pub fn state(&self) -> LoadState {
        match self.outcome() {
            None => LoadState::Loading,
            Some(Ok(_)) => LoadState::Loaded,
            // An error without a file is about the id. One about a missing prototype has the asset's file.
            Some(Err(error)) if error.kind() == ErrorKind::NotFound && error.file().is_none() => {
                LoadState::Missing(error)
            }
            Some(Err(error)) => LoadState::Invalid(error),
        }
    }

    /// Why it failed to load. Beside a value, it is why the last reload failed.
    pub fn error(&self) -> Option<Error> {
        let own = self.slot.manager.lock()[self.slot.place].error().cloned();
        own.or_else(|| self.outcome()?.err())
    }

    /// Blocks until it is loaded, and helps to load it. It gives the error rather than the fallback.
    pub fn wait(&self) -> Result<Loaded<'static, T>> {
        loop {
            if let Some(outcome) = self.outcome() {
                return outcome;
            }
            self.slot.manager.wait_for(&self.slot);
        }
    }

    fn outcome(&self) -> Option<Result<Loaded<'static, T>>> {
        if let Some(loaded) = Loaded::of(self.slot.current()) {
            return Some(Ok(loaded));
        } else if self.slot.is_loading.load(Acquire) {
            return None;
        }
        // Under the lock, so that the value and the error are of one moment.
        let table = self.slot.manager.lock();
        let version = self.slot.current();
        let error = table[self.slot.place].error().cloned();
        drop(table);
        let Some(found) = version.as_ref().map(Version::value) else { return error.map(Err) };
        if T::reflect_from_asset(found).is_some() {
            return Loaded::of(version).map(Ok);
        }
        let message = format!(
            "expected a `{}`, found a `{}`",
            T::describe().name(),
            found.descriptor().name()
        );
        Some(Err(Error::new(ErrorKind::WrongType, message).in_asset(self.id())))
    }
}

impl<T: ?Sized> Drop for Handle<T> {
    fn drop(&mut self) {
        if self.slot.handles.fetch_sub(1, AcqRel) == 1 {
            self.slot.manager.lock().release(&self.slot);
        }
    }
}

impl<T: ?Sized> WeakHandle<T> {
    /// A strong handle, unless the asset has been unloaded.
    pub fn upgrade(&self) -> Option<Handle<T>> {
        let slot = self.slot.upgrade()?;
        let mut table = slot.manager.lock();
        table.node_of(&slot)?;
        Some(Handle::new(table.retain(slot.place)))
    }
}

/// The future of an awaited [`Handle`]. It works with any executor.
#[must_use = "a future does nothing until it is awaited"]
pub struct Loading<T: ?Sized>(Handle<T>);

impl<T: AssetType + ?Sized> IntoFuture for &Handle<T> {
    type Output = Result<Loaded<'static, T>>;
    type IntoFuture = Loading<T>;

    fn into_future(self) -> Loading<T> {
        Loading(self.clone())
    }
}

impl<T: AssetType + ?Sized> IntoFuture for Handle<T> {
    type Output = Result<Loaded<'static, T>>;
    type IntoFuture = Loading<T>;

    fn into_future(self) -> Loading<T> {
        Loading(self)
    }
}

impl<T: AssetType + ?Sized> Future for Loading<T> {
    type Output = Result<Loaded<'static, T>>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let slot = &self.0.slot;
        let waker = context.waker().clone();
        let mut table = slot.manager.lock();
        let node = &mut table[slot.place];
        if node.stage != Stage::Settled
            && !node.more().wakers.iter().any(|known| known.will_wake(&waker))
        {
            node.more().wakers.push(waker);
        }
        drop(table);
        self.0.outcome().map_or(Poll::Pending, Poll::Ready)
    }
}

impl<T: ?Sized> Clone for Handle<T> {
    fn clone(&self) -> Self {
        self.copy()
    }
}

impl<T: ?Sized> Clone for WeakHandle<T> {
    fn clone(&self) -> Self {
        WeakHandle { slot: self.slot.clone(), seen_as: PhantomData }
    }
}

impl<T: ?Sized> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.slot, &other.slot)
    }
}

impl<T: ?Sized> Eq for Handle<T> {}

impl<T: ?Sized> Hash for Handle<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id().hash(state);
    }
}

impl<T: ?Sized> fmt::Debug for Handle<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Handle").field(self.id()).finish()
    }
}

impl<T: ?Sized> fmt::Debug for WeakHandle<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_tuple("WeakHandle")
            .field(&self.slot.upgrade().map(|slot| slot.id.clone()))
            .finish()
    }
}

impl<T: ?Sized> fmt::Debug for Loading<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Loading").field(self.0.id()).finish()
    }
}
