//! What became of each file.

use std::path::PathBuf;

use asset_registry::merge::Difference;
use asset_registry::{AssetId, Error, FieldPath, Value};

/// What became of one source file, or of a graph that belongs to no scene.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The path that was given, joined with the file's path under it. In a reimport it is the
    /// file in the project, from the project's folder.
    pub source: PathBuf,
    /// Its asset, if it has one.
    pub id: Option<AssetId>,
    /// What happened.
    pub status: Status,
    /// What the importer counted, such as `triangles`.
    pub facts: Value,
    /// Whether the importer ran, because the cache lacked the result.
    pub was_decoded: bool,
    /// Such as a missing texture.
    pub warnings: Vec<String>,
    /// Why it failed or was skipped.
    pub error: Option<Error>,
    /// What a [waiting](Status::Waiting) reimport would replace.
    pub changes: Vec<Difference>,
    /// The user's edits at those places. They stay, and so hide the new values.
    pub edits: Vec<FieldPath>,
    /// The entity that is made of a scene.
    pub entity: Option<AssetId>,
    /// Whether its entity and resources were made anew.
    pub was_rigged: bool,
    /// The resources that the scene no longer has.
    pub removed: Vec<AssetId>,
    /// The graphs that got new results.
    pub built: Vec<AssetId>,
    /// Why a scene could not be rigged, or graphs could not be built. Those keep their last results.
    pub graph_errors: Vec<Error>,
}

/// What happened to a source file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// Its asset is new, or has a new result or source.
    Imported,
    /// Its asset was up to date.
    Unchanged,
    /// No importer here takes it, or the job was cancelled first.
    #[default]
    Skipped,
    /// It has changed, but its type's reimports wait for [`Import::confirmed`](crate::Import::confirmed).
    Waiting,
    /// Its asset, if it has one, keeps its last good result.
    Failed,
}

impl Report {
    /// Whether any asset was added, changed or removed for it.
    pub fn has_changed_assets(&self) -> bool {
        self.status == Status::Imported
            || self.was_rigged
            || !self.built.is_empty()
            || !self.removed.is_empty()
    }
}
