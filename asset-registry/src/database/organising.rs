//! The calls that add, move and remove assets and folders.

use std::path::Path;

use crate::{Asset, AssetId, Database, GroupInfo, NewAsset, Result};

impl Database {
    /// Adds an asset, by default in its type's group, and returns its id.
    pub fn add<T: Asset>(&mut self, value: T, new: impl Into<NewAsset>) -> Result<AssetId> {
        self.workspace.add(value, new)
    }

    /// Adds an asset of the named type, made as [`Registry::create`](crate::Registry::create) makes it.
    ///
    /// A type that is only described by `asset-types.json` gets the default saved there.
    pub fn add_new(&mut self, type_name: &str, new: impl Into<NewAsset>) -> Result<AssetId> {
        self.workspace.add_new(type_name, new)
    }

    /// Adds an asset that inherits everything from a template or any other asset, by default in
    /// that asset's folder.
    pub fn derive(
        &mut self,
        prototype: impl AsRef<str>,
        new: impl Into<NewAsset>,
    ) -> Result<AssetId> {
        self.workspace.derive(prototype, new)
    }

    /// Adds a copy of an asset, which no edit of the original reaches. It has the same prototypes.
    pub fn duplicate(&mut self, id: impl AsRef<str>, new: impl Into<NewAsset>) -> Result<AssetId> {
        self.workspace.duplicate(id, new)
    }

    /// Like [`duplicate`](Self::duplicate), but the copy is a template.
    pub fn copy_as_template(
        &mut self,
        id: impl AsRef<str>,
        new: impl Into<NewAsset>,
    ) -> Result<AssetId> {
        self.workspace.copy_as_template(id, new)
    }

    /// Adds an asset for a file in some type's own format. The file is copied, unless it lies among a
    /// package's assets and belongs to none of them.
    ///
    /// The types with a `file_format` for its extension are asked in order of name, until one takes it.
    pub fn add_file(
        &mut self,
        file: impl AsRef<Path>,
        new: impl Into<NewAsset>,
    ) -> Result<AssetId> {
        self.workspace.add_file(file, new)
    }

    /// Gives an asset another name. Its id and its file stay.
    pub fn rename(&mut self, id: impl AsRef<str>, name: &str) -> Result<()> {
        self.workspace.rename(id, name)
    }

    /// Moves an asset to a folder such as `Physics/Entities`, whose group must take its type.
    pub fn move_to_folder(&mut self, id: impl AsRef<str>, folder: &str) -> Result<()> {
        self.workspace.move_to_folder(id, folder)
    }

    /// Moves an asset's file to another package.
    pub fn move_to_package(&mut self, id: impl AsRef<str>, package: &str) -> Result<()> {
        self.workspace.move_to_package(id, package)
    }

    /// Leaves an asset out of lists. Its file stays, and it can still be read and inherited from.
    pub fn exclude(&mut self, id: impl AsRef<str>) -> Result<()> {
        self.workspace.exclude(id)
    }

    /// Brings an excluded asset back.
    pub fn restore(&mut self, id: impl AsRef<str>) -> Result<()> {
        self.workspace.restore(id)
    }

    /// Removes assets, unless others refer to them or inherit from them, or they are roots.
    ///
    /// It goes by the files, so it reads them all. Assets that refer to each other go in one call.
    pub fn remove(&mut self, ids: &[impl AsRef<str>]) -> Result<()> {
        self.workspace.remove(ids)
    }

    /// Removes assets whatever uses them. References to them are kept, and reported.
    pub fn remove_forced(&mut self, ids: &[impl AsRef<str>]) -> Result<()> {
        self.workspace.remove_forced(ids)
    }

    /// The groups that the project declares or its assets are in, in order of name.
    pub fn groups(&self) -> Vec<GroupInfo> {
        self.snapshot().groups()
    }

    /// Adds a group, or a category such as `Physics/Entities`, that exists even while it is empty.
    pub fn add_folder(&mut self, folder: &str) -> Result<()> {
        self.workspace.add_folder(folder)
    }

    /// Renames or moves a folder, with the assets and folders in it.
    pub fn move_folder(&mut self, from: &str, to: &str) -> Result<()> {
        self.workspace.move_folder(from, to)
    }

    /// Removes a folder that holds no assets, with the folders in it.
    pub fn remove_folder(&mut self, folder: &str) -> Result<()> {
        self.workspace.remove_folder(folder)
    }

    /// Lets a group take only assets of these types and traits, or of any if there are none.
    ///
    /// Assets that are in it already stay, and [`check`](Self::check) reports those that do not fit.
    pub fn restrict_group(&mut self, group: &str, types: &[&str]) -> Result<()> {
        self.workspace.restrict_group(group, types)
    }

    /// Whether an asset of this type may be in a folder, whose group may be [restricted](Self::restrict_group).
    pub fn folder_takes(&self, folder: &str, type_name: &str) -> bool {
        self.resolver().content().unlisted().folder_takes(folder, type_name)
    }
}
