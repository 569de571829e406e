//! Several handles as one, for a loading screen.

use std::sync::Arc;

use super::Handle;
use super::slot::Place;
use super::table::{Stage, Table};
use crate::Asset;

/// Keeps assets loaded, and tells how far they have got. Collect handles into one, or use
/// [`Resources::load_group`](super::Resources::load_group).
#[derive(Clone, Debug, Default)]
#[must_use = "its assets are unloaded when it is dropped"]
pub struct Group(pub(super) Vec<Handle<dyn Asset>>);

/// How far a [`Group`] has got, with all that its assets refer to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The assets that have a value.
    pub loaded: usize,
    /// Those that are missing or broken.
    pub failed: usize,
    /// All that are known so far. It grows as references are found.
    pub total: usize,
}

impl Progress {
    /// Whether nothing is left to load.
    pub fn is_done(self) -> bool {
        self.loaded + self.failed == self.total
    }

    /// From 0 to 1.
    pub fn fraction(self) -> f32 {
        if self.is_done() { 1.0 } else { (self.loaded + self.failed) as f32 / self.total as f32 }
    }
}

impl Group {
    /// Its handles, in the order in which they were added.
    pub fn handles(&self) -> &[Handle<dyn Asset>] {
        &self.0
    }

    /// How far it has got. That takes time in proportion to its assets.
    pub fn progress(&self) -> Progress {
        self.survey(|_, _| {})
    }

    /// Blocks until all is loaded or has failed, and helps to load it.
    pub fn wait(&self) -> Progress {
        loop {
            // The last is likely to be loaded last, and the others with it.
            self.0
                .iter()
                .rev()
                .for_each(|handle| handle.slot().manager.help_until_settled(handle.slot()));
            let mut unsettled = Vec::new();
            let progress =
                self.survey(|table, place| unsettled.push(Arc::clone(&table[place].slot)));
            if progress.is_done() {
                return progress;
            }
            unsettled.iter().for_each(|slot| slot.manager.help_until_settled(slot));
        }
    }

    fn survey(&self, mut note_unsettled: impl FnMut(&Table, Place)) -> Progress {
        let mut progress = Progress::default();
        for handles in
            self.0.chunk_by(|left, right| Arc::ptr_eq(&left.slot().manager, &right.slot().manager))
        {
            let mut waiting: Vec<Place> =
                handles.iter().map(|handle| handle.slot().place).collect();
            let table = handles[0].slot().manager.lock();
            let mut seen = vec![false; table.places()];
            while let Some(place) = waiting.pop() {
                if std::mem::replace(&mut seen[place as usize], true) {
                    continue;
                }
                let node = &table[place];
                waiting.extend(node.holds());
                progress.total += 1;
                match node.stage {
                    Stage::Settled if node.error().is_some() && !node.slot.has_value() => {
                        progress.failed += 1
                    }
                    Stage::Settled => progress.loaded += 1,
                    _ => note_unsettled(&table, place),
                }
            }
        }
        progress
    }
}

impl<T: ?Sized> Extend<Handle<T>> for Group {
    fn extend<I: IntoIterator<Item = Handle<T>>>(&mut self, handles: I) {
        self.0.extend(handles.into_iter().map(|handle| handle.cast::<dyn Asset>()));
    }
}

impl<T: ?Sized> FromIterator<Handle<T>> for Group {
    fn from_iter<I: IntoIterator<Item = Handle<T>>>(handles: I) -> Group {
        let mut group = Group::default();
        group.extend(handles);
        group
    }
}
