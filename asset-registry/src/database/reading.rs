//! The calls that read assets.

use crate::resolve::references::Purpose;
use crate::{
    AsPath, Asset, AssetId, AssetInfo, AssetType, Choices, Database, IdOf, Origin, Override,
    Result, Search, Shared, Value,
};

impl Database {
    /// The one shared copy of an asset. `T` is its type, a base, a `dyn Trait` or `dyn Asset`.
    pub fn get<T: AssetType + ?Sized>(&self, id: impl IdOf<T>) -> Result<Shared<T>> {
        self.resolver().get(id)
    }

    /// An asset's data, with what it inherits and with defaults for the fields that no file gives.
    ///
    /// It needs no linked type, and keeps what the type does not know.
    pub fn data(&self, id: impl AsRef<str>) -> Result<Value> {
        self.resolver().data(id)
    }

    /// The prototype of `T`: the asset that start-up made, or else the first asset of exactly that
    /// type, where one without a prototype of its own comes first.
    pub fn prototype<T: Asset>(&self) -> Result<Shared<T>> {
        self.resolver().prototype()
    }

    /// What one asset is and where it lives.
    pub fn info(&self, id: impl AsRef<str>) -> Result<AssetInfo> {
        self.resolver().info(id)
    }

    /// The matching assets, in order of id. It goes by the manifests for files not yet read.
    pub fn search(&self, search: &Search) -> Vec<AssetInfo> {
        self.snapshot().search(search)
    }

    /// Reads the header of every file, so that lists and [`problems`](Self::problems) no longer
    /// rest on the manifests. Files that were read before are not read again.
    pub fn rescan(&self) {
        self.workspace.rescan()
    }

    /// The assets that one refers to or inherits from directly, in order of id. Some may be missing.
    pub fn dependencies(&self, id: impl AsRef<str>) -> Result<Vec<AssetId>> {
        self.resolver().dependencies_for(id.as_ref(), Purpose::Project)
    }

    /// The other assets that refer to one of these or inherit from it directly, in order of id.
    ///
    /// It reads every file. The assets themselves may be missing. A broken file counts if it has an id in quotes.
    pub fn dependents(&self, ids: &[impl AsRef<str>]) -> Vec<AssetId> {
        self.workspace
            .survey()
            .resolver
            .dependents(&ids.iter().map(|id| id.as_ref().into()).collect())
    }

    /// The assets that no root leads to, in order of id and without the excluded. It reads every file.
    pub fn unused(&self) -> Vec<AssetId> {
        self.workspace.survey().resolver.unused()
    }

    /// Where the value at `path` comes from.
    pub fn origin(&self, id: impl AsRef<str>, path: impl AsPath) -> Result<Origin> {
        self.resolver().origin(id, path)
    }

    /// The value that `path` would have without the asset's override, and where that comes from.
    ///
    /// `None` if there would be no such place.
    pub fn inherited(
        &self,
        id: impl AsRef<str>,
        path: impl AsPath,
    ) -> Result<Option<(Origin, Value)>> {
        self.resolver().inherited(id, path)
    }

    /// The asset's overrides of its prototypes and of the instances in it, in the order of its file.
    pub fn overrides(&self, id: impl AsRef<str>) -> Result<Vec<Override>> {
        self.resolver().overrides(id)
    }

    /// The list that `#[asset_selector]` on `T` describes, or else all the assets that are a `T`.
    pub fn choices<T: AssetType + ?Sized>(&self) -> Choices {
        self.resolver().choices::<T>()
    }

    /// The assets that can be picked for the field at `path` of an asset: those on its type's list
    /// that the field can hold.
    pub fn choices_at(&self, id: impl AsRef<str>, path: impl AsPath) -> Result<Choices> {
        self.resolver().choices_at(id, path)
    }

    /// Like [`choices`](Self::choices), for a type or trait by its name.
    pub fn choices_of(&self, type_name: &str) -> Choices {
        self.resolver().choices_of(type_name)
    }
}
