//! Where the edits of tools wait for the game's next update.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Resources;
use crate::AssetId;
use crate::content::tuned::{Tuned, Tunings};
use crate::content::{Published, Snapshot};
use crate::live::Question;

pub(crate) struct Tuning {
    published: Arc<Published>,
    /// The game takes this lock too, so nothing slow is done under it.
    latest: Mutex<Arc<Tuned>>,
    /// What only the game's own thread can answer.
    pub(crate) questions: Mutex<Vec<Question>>,
}

impl Tuning {
    pub(super) fn new(published: Arc<Published>) -> Tuning {
        let latest = Mutex::new(Arc::clone(published.get().tuned()));
        Tuning { published, latest, questions: Mutex::default() }
    }

    fn lock(&self) -> MutexGuard<'_, Arc<Tuned>> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The content as it will be after the next update.
    pub(crate) fn content(&self) -> Arc<Snapshot> {
        let latest = Arc::clone(&self.lock());
        self.published.get().with_tuned(latest)
    }

    pub(crate) fn change(&self, change: impl FnOnce(&mut Tunings)) {
        let mut latest = self.lock();
        let mut tunings = latest.documents.clone();
        change(&mut tunings);
        *latest = Arc::new(tunings.into());
    }
}

impl Resources {
    pub(crate) fn tuning(&self) -> &Arc<Tuning> {
        &self.0.tuning
    }

    pub(super) fn take_tunings(&self) {
        let latest = Arc::clone(&self.0.tuning.lock());
        if !Arc::ptr_eq(&latest, self.0.tuning.published.get().tuned()) {
            self.with_database_mut(|database| database.workspace.tune(latest));
        }
    }

    /// A tuning that has been saved must not hide what becomes of that file later.
    pub(super) fn end_saved_tunings<'a>(&self, changed: impl Iterator<Item = &'a AssetId>) {
        let applied = Arc::clone(self.0.tuning.published.get().tuned());
        let is_saved = |id: &&AssetId| {
            applied.has(id.as_str())
                && self.with_database(|database| database.workspace.has_caught_up_with_tuning(id))
        };
        for id in changed.filter(is_saved) {
            let address = |tunings: &Tunings| Some(tunings.get(id)?.as_ref().map(Arc::as_ptr));
            self.0.tuning.change(|tunings| {
                // A newer one may have come meanwhile.
                if address(tunings) == address(&applied.documents) {
                    tunings.remove(id);
                }
            });
        }
    }
}
