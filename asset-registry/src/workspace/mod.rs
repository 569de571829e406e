//! The only writer: edits, their history, saving, and merging with what others have saved.
//!
//! A transaction changes a snapshot that only the workspace holds. Its commit publishes that
//! snapshot, and then tells observers what changed.

pub(crate) mod add;
mod backup;
#[cfg(feature = "packs")]
mod buffers;
mod carrying;
pub(crate) mod children;
mod conflicts;
mod data_files;
mod edit;
mod entity_paths;
mod fix;
pub(crate) mod focus;
mod folders;
mod guards;
pub(crate) mod history;
pub(crate) mod imported;
mod inheritance;
pub(crate) mod manifests;
pub(crate) mod observe;
mod organise;
mod parts;
mod patches;
mod prototypes;
mod references;
mod reload;
pub(crate) mod save;
mod scenes;
mod set;
mod settings;
mod source_files;
pub(crate) mod survey;
mod swapping;
#[cfg(feature = "live")]
mod tuning;
mod unsaved;
#[cfg(feature = "watch")]
mod watch;

use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::sync::{Arc, MutexGuard};

use foldhash::HashMap;
use guards::Guards;
use history::History;

use crate::content::{Scan, Snapshot, Tracker};
use crate::resolve::Resolver;
use crate::store::document::Document;
use crate::{AssetId, Change, Descriptor, Error, ErrorKind, Problem, Result};

pub(crate) struct Workspace {
    /// It sees the edits of the open transaction too.
    pub(crate) resolver: Resolver,
    root: PathBuf,
    cache_folder: PathBuf,
    history: History,
    guards: Guards,
    observers: Vec<Sender<Vec<Change>>>,
    #[cfg(feature = "resources")]
    published: Option<Arc<crate::content::Published>>,
    /// The prototypes that start-up made.
    created: Vec<AssetId>,
    /// Those as it made them, which is also how a colleague's start-up made them.
    as_created: HashMap<AssetId, Arc<Document>>,
    /// Where the source files of each asset have been, as it was moved and renamed.
    source_places: HashMap<AssetId, Vec<Vec<source_files::SourceFile>>>,
    /// Those met at start-up or in a save, outside the asset files.
    pub(crate) problems: Vec<Problem>,
    #[cfg(feature = "watch")]
    watcher: Option<watch::Watcher>,
}

impl Workspace {
    pub(crate) fn new(resolver: Resolver) -> Workspace {
        let snapshot = resolver.content().unlisted();
        Workspace {
            resolver,
            root: snapshot.source().root().to_owned(),
            cache_folder: snapshot.source().cache_folder(),
            history: History::default(),
            guards: Guards::default(),
            observers: Vec::new(),
            #[cfg(feature = "resources")]
            published: None,
            created: Vec::new(),
            as_created: HashMap::default(),
            source_places: HashMap::default(),
            problems: Vec::new(),
            #[cfg(feature = "watch")]
            watcher: None,
        }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.root
    }

    pub(crate) fn cache_folder(&self) -> &Path {
        &self.cache_folder
    }

    pub(crate) fn created(&self) -> &[AssetId] {
        &self.created
    }

    /// To hold it across an edit makes that edit copy a part of the catalogue.
    pub(crate) fn snapshot(&self) -> Arc<Snapshot> {
        self.resolver.snapshot()
    }

    fn tracker(&self) -> MutexGuard<'_, Tracker> {
        self.resolver.content().tracker()
    }

    pub(crate) fn rescan(&self) {
        // An observer is told by field only of the files that are in memory.
        if self.is_observed() {
            let snapshot = self.snapshot();
            snapshot.ids().for_each(|id| drop(self.resolver.document(id.as_str())));
        }
        self.tracker().scan(Scan::Unread);
    }

    pub(crate) fn check_is_editable(&self) -> Result<()> {
        if self.resolver.content().unlisted().source().is_sealed() {
            return Err(
                Error::new(ErrorKind::ReadOnly, "a pack cannot be changed").in_file(&self.root)
            );
        }
        Ok(())
    }

    /// Registers a type that only a call has named, such as an instantiation of a generic one.
    fn include_type(&mut self, descriptor: &'static Descriptor) -> Result<()> {
        if self.resolver.registry.find_by_id(descriptor.id()).is_none() {
            self.resolver.registry.include(descriptor)?;
            self.tracker().set_registry(self.resolver.registry.clone());
        }
        Ok(())
    }

    /// A workspace whose edits are never saved, and which may edit any package.
    pub(crate) fn draft_of(snapshot: Arc<Snapshot>) -> Workspace {
        let draft = Workspace::new(Resolver::pinned(snapshot));
        draft.tracker().make_all_writable();
        draft
    }

    /// Lets a draft hold many edits in little memory. They can no longer be undone.
    #[cfg(feature = "packs")]
    pub(crate) fn compact_draft(&mut self) {
        self.history.forget();
        self.tracker().fold_edits();
        self.resolver.evict_all();
    }
}
