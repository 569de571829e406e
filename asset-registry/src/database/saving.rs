//! The calls that write the files, and take in what others have written.

use crate::merge::{Conflict, Difference, Side};
use crate::store::journal::Recovery;
use crate::{AsPath, AssetId, Database, Problem, Result};

impl Database {
    /// The assets that differ from their files, have none yet, or are removed but still have one.
    pub fn unsaved(&self) -> Vec<AssetId> {
        self.workspace.unsaved()
    }

    /// Whether any asset, or the project file, has unsaved changes.
    pub fn has_unsaved_changes(&self) -> bool {
        self.workspace.has_unsaved_changes()
    }

    /// How an asset's file would change in a save, by paths such as `data.mass` or `name`.
    ///
    /// An asset that is new or removed has one change, at the empty path.
    pub fn unsaved_changes(&self, id: impl AsRef<str>) -> Vec<Difference> {
        self.workspace.unsaved_changes(id.as_ref())
    }

    /// Takes back one of the [`unsaved_changes`](Self::unsaved_changes), or with the empty path all of
    /// that asset's. Unlike [`discard`](Self::discard), it can be undone.
    pub fn drop_change(&mut self, id: impl AsRef<str>, path: impl AsPath) -> Result<()> {
        self.workspace.drop_change(&id.as_ref().into(), &*path.as_path()?)
    }

    /// All unsaved changes as text, with the state that they started from. Keep it against a crash.
    pub fn back_up_unsaved(&self) -> Result<String> {
        self.workspace.back_up_unsaved()
    }

    /// Brings back the changes of [`back_up_unsaved`](Self::back_up_unsaved), merged with all that has
    /// been saved since. They are unsaved again, and may [conflict](Self::conflicting).
    ///
    /// It refuses while there are other unsaved changes, and cannot be undone. The warnings name
    /// what could not be brought back, such as an asset whose package is gone.
    pub fn restore_unsaved(&mut self, backup: &str) -> Result<Vec<Problem>> {
        self.workspace.restore_unsaved(backup)
    }

    /// How many steps of undo and redo have been dropped so far, because others changed their files.
    pub fn lost_undo_steps(&self) -> usize {
        self.workspace.lost_undo_steps()
    }

    /// Writes what has changed: all of it or nothing, even in a crash, and durably once this returns.
    ///
    /// Files that would not change are not touched. If one has changed on disk since it was read,
    /// the database [reloads](Self::reload), which merges the two, and only a conflict stops the
    /// save. What the edits checked, such as that a removed asset is unused, is checked again against
    /// what others have saved. After an error everything stays unsaved.
    pub fn save(&mut self) -> Result<()> {
        self.workspace.save()
    }

    /// Brings the project in line with the code and the files, and saves.
    ///
    /// Automatic prototypes get the fields added since they were made, the manifests are rebuilt
    /// from the files, and the linked types are written to `asset-types.json` for tools that lack them.
    pub fn sync(&mut self) -> Result<()> {
        self.workspace.sync()
    }

    /// A warning for each save that was interrupted, and is neither finished nor dropped. They are
    /// among the [`problems`](Self::problems) too.
    ///
    /// The next save completes one, unless git has restored or switched files since.
    pub fn interrupted_saves(&self) -> Vec<Problem> {
        self.workspace.interrupted_saves()
    }

    /// Applies the interrupted saves, and reloads. A file that has changed since is first copied
    /// beside itself, and the warnings name it.
    pub fn finish_interrupted_saves(&mut self) -> Result<Vec<Problem>> {
        self.workspace.recover(Recovery::Finish)
    }

    /// Takes the interrupted saves back from the files that they had reached, deletes what was kept
    /// of them, and reloads.
    pub fn drop_interrupted_saves(&mut self) -> Result<()> {
        self.workspace.recover(Recovery::Drop).map(drop)
    }

    /// Reads again the project file and the assets read so far, and finds added and removed files.
    ///
    /// Unsaved edits are merged with the changes to their files. Where the two
    /// [conflict](Self::conflicts), the asset stays as it is. The steps of undo that concern a changed
    /// asset are [dropped](Self::lost_undo_steps).
    pub fn reload(&mut self) -> Result<()> {
        self.workspace.reload()
    }

    /// Drops the unsaved edits of an asset in favour of what is on disk. It cannot be undone.
    pub fn discard(&mut self, id: impl AsRef<str>) -> Result<()> {
        self.workspace.discard(id)
    }

    /// Drops the unsaved changes to packages, groups and roots in favour of the project file.
    pub fn discard_settings(&mut self) -> Result<()> {
        self.workspace.discard_settings()
    }

    /// Where an asset's unsaved edits disagree with changes to its file, so that a save would fail.
    ///
    /// If one side has removed the asset, the conflict has the empty path. A broken file is an error.
    pub fn conflicts(&self, id: impl AsRef<str>) -> Result<Vec<Conflict>> {
        self.workspace.conflicts(id)
    }

    /// The assets whose unsaved edits cannot be merged with their files, in order of id.
    pub fn conflicting(&self) -> Vec<AssetId> {
        self.workspace.conflicting()
    }

    /// Merges an asset with its file, and takes `winner`'s value at each conflict. `Side::Ours` is
    /// this database. It cannot be undone, and the next save writes it.
    pub fn resolve_conflicts(&mut self, id: impl AsRef<str>, winner: Side) -> Result<()> {
        self.workspace.resolve_conflicts(id, winner)
    }

    /// Starts to note changes to the project's files. They take effect in [`update`](Self::update).
    ///
    /// On packs it does nothing, so a game can call it either way.
    #[cfg(feature = "watch")]
    pub fn watch(&mut self) -> Result<()> {
        self.workspace.watch()
    }

    /// Takes in the changes that [`watch`](Self::watch) has noted, and says whether there were any.
    /// [Observers](Self::observe) hear of them, and unsaved edits are merged as in [`reload`](Self::reload).
    ///
    /// It does not block, and is cheap enough for every frame. Changes wait until the files have
    /// been still for a tenth of a second and git is done, so a checkout is one batch.
    #[cfg(feature = "watch")]
    pub fn update(&mut self) -> Result<bool> {
        self.workspace.update()
    }
}
