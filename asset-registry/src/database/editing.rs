//! The calls that change an asset's data or prototypes, and their history.

use std::sync::mpsc::Receiver;

use crate::workspace::history::{Commit, transact};
use crate::{
    AsPath, AssetId, AssetType, Change, Click, Database, FieldPath, NewAsset, Result, Value,
};

impl Database {
    /// Changes an asset as a `T`, which is its type, a base, a `dyn Trait` or `dyn Asset`.
    ///
    /// Only what `change` really changes is stored, as overrides if the asset has a prototype. If
    /// it panics, that is an error and the asset stays as it was.
    pub fn edit<T: AssetType + ?Sized, R>(
        &mut self,
        id: impl AsRef<str>,
        change: impl FnOnce(&mut T) -> R,
    ) -> Result<R> {
        self.workspace.edit(id, change)
    }

    /// Runs the asset's `#[click_support]` method, and says whether it handled the click.
    ///
    /// What the method changes is an ordinary edit. An asset whose type is not linked handles none.
    pub fn click(&mut self, id: impl AsRef<str>, click: Click) -> Result<bool> {
        self.workspace.click(id, click)
    }

    /// Runs an action of the value at `path`, such as a component. The empty path is the asset itself.
    ///
    /// What it changes is an ordinary edit.
    pub fn invoke(&mut self, id: impl AsRef<str>, path: impl AsPath, action: &str) -> Result<()> {
        self.workspace.invoke(id, path, action)
    }

    /// Sets the value at `path`, whose last step may be a new key, keyed item or component, or the
    /// position after a list's last item.
    ///
    /// `value` is written as an override in a file is: an object merges into what is there, and
    /// may use `$remove` and `$replace`. What it names becomes an override even if it equals the
    /// inherited value. Types, ranges and references are checked as far as they are known, and
    /// `on_change` runs if the type is linked.
    pub fn set(
        &mut self,
        id: impl AsRef<str>,
        path: impl AsPath,
        value: impl Into<Value>,
    ) -> Result<()> {
        self.workspace.set(id, path, value)
    }

    /// Changes an asset's [`data`](Self::data), and stores what differs afterwards.
    ///
    /// This is how a tool without the types adds, removes and reorders items. The result is checked
    /// as in [`set`](Self::set).
    pub fn edit_data<R>(
        &mut self,
        id: impl AsRef<str>,
        change: impl FnOnce(&mut Value) -> R,
    ) -> Result<R> {
        self.workspace.edit_data(id, change)
    }

    /// Makes the value at `path` exactly `value`, and stores only what differs from what was there.
    ///
    /// So a changed list, map or variant still inherits the rest. It is checked as in
    /// [`set`](Self::set), and `on_change` runs.
    pub fn replace(&mut self, id: impl AsRef<str>, path: impl AsPath, value: Value) -> Result<()> {
        self.workspace.replace(id, path, value)
    }

    /// Gives the value at `path` what the code gives it: its `Default`, after `init` has run.
    ///
    /// The empty path is the whole asset. In a derived asset, what then differs from the prototype
    /// is an override; [`revert`](Self::revert) is the way back to the prototype.
    pub fn reset(&mut self, id: impl AsRef<str>, path: impl AsPath) -> Result<()> {
        self.workspace.reset(id, path)
    }

    /// Stores `choice` in the field at `path`: its id in a reference, and a copy in any other field.
    pub fn pick(
        &mut self,
        id: impl AsRef<str>,
        path: impl AsPath,
        choice: impl AsRef<str>,
    ) -> Result<()> {
        self.workspace.pick(id, path, choice)
    }

    /// Drops the override at `path` and those below it, so that the value is inherited again.
    ///
    /// A removed component or item comes back, and a stale override goes. The empty path is the
    /// whole asset. An asset without a prototype can revert only unknown fields and its instances.
    pub fn revert(&mut self, id: impl AsRef<str>, path: impl AsPath) -> Result<()> {
        self.workspace.revert(id, path)
    }

    /// Moves the override at `path` to the prototype, so that the asset's siblings get it too.
    ///
    /// Within an instance that the asset holds, that is the instance's prototype. Of several
    /// prototypes it is the first that leaves the asset as it is.
    pub fn push_up(&mut self, id: impl AsRef<str>, path: impl AsPath) -> Result<()> {
        self.workspace.push_up(id, path)
    }

    /// Gives an asset other prototypes, of which the first wins. It keeps its own overrides.
    ///
    /// With none, it takes over everything that it inherited.
    pub fn reparent(&mut self, id: impl AsRef<str>, prototypes: &[impl AsRef<str>]) -> Result<()> {
        self.workspace.reparent(id, prototypes)
    }

    /// Like [`reparent`](Self::reparent), and drops the overrides that equal what is now inherited, so
    /// that copied files become a hierarchy.
    ///
    /// Returns the paths at which the asset has changed, as it does where a prototype has entries that it lacked.
    pub fn reparent_dropping_equal(
        &mut self,
        id: impl AsRef<str>,
        prototypes: &[impl AsRef<str>],
    ) -> Result<Vec<FieldPath>> {
        self.workspace.reparent_dropping_equal(id, prototypes)
    }

    /// Puts an asset into the entity at `parent` of a scene, and returns its path there.
    ///
    /// An entity becomes a child that is an instance of it. Any other asset is copied as a component.
    pub fn place(
        &mut self,
        scene: impl AsRef<str>,
        parent: impl AsPath,
        asset: impl AsRef<str>,
    ) -> Result<FieldPath> {
        self.workspace.place(scene, parent, asset)
    }

    /// Makes a prototype of the child entity at `path` of a scene, which becomes an instance of it.
    ///
    /// If the child was an instance, the new asset derives from that prototype.
    pub fn extract(
        &mut self,
        scene: impl AsRef<str>,
        path: impl AsPath,
        new: impl Into<NewAsset>,
    ) -> Result<AssetId> {
        self.workspace.extract(scene, path, new)
    }

    /// Makes the edits of `change` one step for undo and for observers.
    ///
    /// If it fails or panics, they are all taken back. Transactions may nest, and every editing
    /// call is one of its own.
    pub fn transaction<R>(
        &mut self,
        label: &str,
        change: impl FnOnce(&mut Database) -> Result<R>,
    ) -> Result<R> {
        transact(self, Commit::Step(label), change)
    }

    /// Like [`transaction`](Self::transaction), but its edits join the last step of undo, and what
    /// can be redone stays. That suits the later frames of a drag, and whatever follows from an edit.
    pub fn amend<R>(&mut self, change: impl FnOnce(&mut Database) -> Result<R>) -> Result<R> {
        transact(self, Commit::Amendment, change)
    }

    /// Takes back the last transaction, even one that was saved, and says whether there was one.
    pub fn undo(&mut self) -> Result<bool> {
        self.workspace.undo()
    }

    /// Repeats the last transaction that was undone, and says whether there was one.
    pub fn redo(&mut self) -> Result<bool> {
        self.workspace.redo()
    }

    /// The label of the transaction that [`undo`](Self::undo) would take back.
    pub fn undo_label(&self) -> Option<&str> {
        self.workspace.undo_label()
    }

    /// The label of the transaction that [`redo`](Self::redo) would repeat.
    pub fn redo_label(&self) -> Option<&str> {
        self.workspace.redo_label()
    }

    /// A channel that gets the changes of each transaction once it has succeeded. Drop it to stop.
    pub fn observe(&mut self) -> Receiver<Vec<Change>> {
        self.workspace.observe()
    }
}
