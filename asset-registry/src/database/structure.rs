//! The calls that change the structure of an asset, and take its descendants and instances along.

use crate::{AsPath, Database, FieldPath, Problem, Restructured, Result, Value};

impl Database {
    /// Gives the entity at `parent` a child with this data, such as a copy of what [`data`](Self::data)
    /// has for another. An instance stays one. If the name is taken, it gets a number.
    pub fn add_child(
        &mut self,
        scene: impl AsRef<str>,
        parent: impl AsPath,
        name: &str,
        data: Value,
    ) -> Result<FieldPath> {
        self.workspace.add_child(scene.as_ref(), &*parent.as_path()?, name, data)
    }

    /// Takes a child out of an entity. For one that is inherited, that is an override.
    pub fn remove_child(&mut self, scene: impl AsRef<str>, child: impl AsPath) -> Result<()> {
        self.workspace.remove_child(scene.as_ref(), &*child.as_path()?)
    }

    /// Renames a child of an entity, at a path such as `children.door`.
    ///
    /// The overrides of that child follow it, in every asset and in old save games. Like the other
    /// calls that restructure, it reads every file. It refuses a child that the entity only inherits.
    pub fn rename_child(
        &mut self,
        scene: impl AsRef<str>,
        child: impl AsPath,
        name: &str,
    ) -> Result<Restructured> {
        self.workspace.rename_child(scene.as_ref(), &*child.as_path()?, name)
    }

    /// Puts a child under the entity at `parent` of the same scene. Overrides follow as in
    /// [`rename_child`](Self::rename_child).
    pub fn move_child(
        &mut self,
        scene: impl AsRef<str>,
        child: impl AsPath,
        parent: impl AsPath,
    ) -> Result<Restructured> {
        self.workspace.move_child(scene.as_ref(), &*child.as_path()?, &*parent.as_path()?)
    }

    /// Copies a child beside itself. Descendants and instances override the copy as they do the child.
    pub fn duplicate_child(
        &mut self,
        scene: impl AsRef<str>,
        child: impl AsPath,
    ) -> Result<Restructured> {
        self.workspace.duplicate_child(scene.as_ref(), &*child.as_path()?)
    }

    /// Makes a child an instance of another prototype. It keeps its overrides, and gets no new ones.
    pub fn replace_child(
        &mut self,
        scene: impl AsRef<str>,
        child: impl AsPath,
        prototype: impl AsRef<str>,
    ) -> Result<Restructured> {
        self.workspace.replace_child(scene.as_ref(), &*child.as_path()?, prototype.as_ref())
    }

    /// Turns an instance into a plain child with the same values. The instances within it stay instances.
    pub fn unpack_child(
        &mut self,
        scene: impl AsRef<str>,
        child: impl AsPath,
    ) -> Result<Restructured> {
        self.workspace.unpack_child(scene.as_ref(), &*child.as_path()?)
    }

    /// Gives an item of a keyed list another key. Overrides follow as in [`rename_child`](Self::rename_child).
    pub fn rename_item(
        &mut self,
        id: impl AsRef<str>,
        item: impl AsPath,
        key: impl Into<Value>,
    ) -> Result<Restructured> {
        self.workspace.rename_item(id.as_ref(), &*item.as_path()?, key.into())
    }

    /// Makes every reference, instance, prototype and root that names `old` name `new`. `old` may be gone already.
    ///
    /// `new` itself is left alone. The warnings name the other assets that still use `old`, such as
    /// read-only ones. If `new` has the wrong type for any use, nothing changes.
    pub fn replace_references(
        &mut self,
        old: impl AsRef<str>,
        new: impl AsRef<str>,
    ) -> Result<Vec<Problem>> {
        self.workspace.replace_references(&old.as_ref().into(), &new.as_ref().into())
    }
}
