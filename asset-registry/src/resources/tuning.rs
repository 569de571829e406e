//! Where the edits of tools wait for the game's next update.

use std::collections::BTreeMap;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::Resources;
use crate::content::tuned::{Tuned, Tunings};
use crate::content::{Published, Snapshot};
use crate::merge::{Base, Side, merge_file};
use crate::resolve::Resolver;
use crate::store::document::Document;
use crate::store::header::Header;
use crate::{AssetId, FieldPath, Result, Value};

pub(crate) enum Wish {
    List,
    Inspect { name: String },
    Run { name: String, path: FieldPath, action: String },
}

/// What is slow about an answer is left for the connection's thread to do.
pub(crate) type Answer = Box<dyn FnOnce(&Resolver) -> Result<Value> + Send>;

pub(crate) struct Question {
    /// It is gone once the tool has given up, so that no action runs late.
    pub(crate) wish: Weak<Wish>,
    pub(crate) answer: Sender<Answer>,
}

pub(crate) struct Tuning {
    published: Arc<Published>,
    /// The game takes this lock too, so nothing slow is done under it.
    latest: Mutex<Arc<Tuned>>,
    /// What the files of tuned assets said when those were last tuned or merged.
    bases: Mutex<BTreeMap<AssetId, Arc<Document>>>,
    /// What only the game's own thread can answer.
    pub(crate) questions: Mutex<Vec<Question>>,
}

impl Tuning {
    pub(super) fn new(published: Arc<Published>) -> Tuning {
        let latest = Mutex::new(Arc::clone(published.get().tuned()));
        Tuning { published, latest, bases: Mutex::default(), questions: Mutex::default() }
    }

    fn lock(&self) -> MutexGuard<'_, Arc<Tuned>> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The content as it will be after the next update.
    pub(crate) fn content(&self) -> Arc<Snapshot> {
        let latest = Arc::clone(&self.lock());
        self.published.get().with_tuned(latest)
    }

    /// Returns the base that it had.
    pub(crate) fn set_base(&self, id: &AssetId, base: Arc<Document>) -> Option<Arc<Document>> {
        self.bases.lock().unwrap_or_else(PoisonError::into_inner).insert(id.clone(), base)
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

    /// A tuning hides only the values that it changed, and ends once its file says the same.
    pub(super) fn merge_files_into_tunings<'a>(&self, changed: impl Iterator<Item = &'a AssetId>) {
        let tuning = &self.0.tuning;
        let applied = Arc::clone(tuning.published.get().tuned());
        for id in changed {
            let Some(tuned) = applied.documents.get(id) else { continue };
            let Some(own) = self.with_database(|database| database.workspace.under_tuning(id))
            else {
                continue;
            };
            let address = |tunings: &Tunings| Some(tunings.get(id)?.as_ref().map(Arc::as_ptr));
            // A newer one may have come meanwhile.
            let is_latest = |tunings: &Tunings| address(tunings) == address(&applied.documents);
            if !is_latest(&Arc::clone(&tuning.lock()).documents) {
                continue;
            }
            let outcome = match (tuned, own) {
                (None, None) => None,
                (Some(tuned), Some(own)) => {
                    let base = tuning.set_base(id, Arc::clone(&own));
                    let merged = base.and_then(|base| merged_with_file(&base, tuned, &own));
                    match merged {
                        _ if merged.as_ref().unwrap_or(tuned).agrees_with(&own) => None,
                        Some(merged) => Some(Arc::new(merged)),
                        None => continue,
                    }
                }
                _ => continue,
            };
            tuning.change(|tunings| match outcome {
                _ if !is_latest(tunings) => {}
                Some(merged) => drop(tunings.insert(id.clone(), Some(merged))),
                None => drop(tunings.remove(id)),
            });
        }
    }
}

/// `None` if the file has not changed, or cannot be merged. At a conflict the tuning wins.
fn merged_with_file(base: &Document, tuned: &Document, own: &Document) -> Option<Document> {
    if base.agrees_with(own) {
        return None;
    }
    let (file, _) = merge_file(Base::Known(&base.file), &tuned.file, &own.file, Side::Ours);
    let attached = if tuned.attached == base.attached { &own.attached } else { &tuned.attached };
    let header = Header::read(&file).ok()?;
    Some(Document { header, file, origin: None, attached: attached.clone(), found_attached: None })
}
