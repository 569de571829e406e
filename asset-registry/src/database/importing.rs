//! The calls for `asset-import`, which has the public ones.

use crate::merge::Difference;
use crate::workspace::Workspace;
use crate::workspace::imported::ImportState;
use crate::{AssetId, Database, Descriptor, FieldPath, NewAsset, Problem, Result, Value};

impl Database {
    /// Runs `read` on the files as they are now, with the unsaved edits, while no other process saves.
    #[doc(hidden)]
    pub fn with_one_state<R>(&self, read: impl FnOnce(&Database) -> Result<R>) -> Result<R> {
        let (resolver, _lock) = self.workspace.partial_survey()?;
        read(&Database { workspace: Workspace::new(resolver) })
    }

    /// Puts the source files of moved and renamed assets in their new places before the save would.
    #[doc(hidden)]
    pub fn bring_sources(&self) -> Result<()> {
        self.workspace.bring_sources().map(drop)
    }

    #[doc(hidden)]
    pub fn import_state(&self, id: &str) -> Result<Option<ImportState>> {
        self.workspace.import_state(id)
    }

    #[doc(hidden)]
    pub fn add_imported(
        &mut self,
        descriptor: &'static Descriptor,
        prototype: Option<&AssetId>,
        import: (Value, &Value),
        new: NewAsset,
    ) -> Result<AssetId> {
        self.workspace.add_imported(descriptor, prototype, import, new)
    }

    #[doc(hidden)]
    pub fn set_import(
        &mut self,
        id: &str,
        source: Option<&str>,
        record: Value,
        data: Option<&Value>,
    ) -> Result<()> {
        self.workspace.set_import(id, source, record, data)
    }

    /// Takes overrides from the old to the new path of each item that an importer has renamed.
    #[doc(hidden)]
    pub fn follow_renamed_items(
        &mut self,
        id: &str,
        renamed: Vec<[FieldPath; 2]>,
    ) -> Result<Vec<Problem>> {
        self.workspace.follow_renamed_items(id, renamed)
    }

    #[doc(hidden)]
    pub fn make_plain(&mut self, id: &str, data: &Value) -> Result<()> {
        self.workspace.make_plain(id, data)
    }

    #[doc(hidden)]
    pub fn remove_unless_used(&mut self, ids: Vec<AssetId>) -> Result<Vec<AssetId>> {
        self.workspace.remove_unless_used(ids)
    }

    #[doc(hidden)]
    pub fn import_differences(&self, id: &str, data: &Value) -> Result<Vec<Difference>> {
        self.workspace.import_differences(id, data)
    }
}
