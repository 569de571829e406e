//! The calls for the project file.

use std::collections::BTreeMap;
use std::path::Path;

use crate::{AssetId, Database, PackageInfo, Result};

impl Database {
    /// The connected packages, in the order of the project file.
    pub fn packages(&self) -> Vec<PackageInfo> {
        self.resolver().content().unlisted().packages()
    }

    /// The connected package with this name.
    pub fn package(&self, name: &str) -> Result<PackageInfo> {
        self.resolver().content().unlisted().package_info(name)
    }

    /// Connects a new package, which the next save writes. A relative `folder` is from the project's.
    pub fn create_package(&mut self, name: &str, folder: impl AsRef<Path>) -> Result<()> {
        self.workspace.create_package(name, folder)
    }

    /// Connects the package in a folder anywhere on disk, and returns its name.
    ///
    /// A relative `folder` is from the project's. A package that shares an id with another is refused.
    pub fn connect_package(&mut self, folder: impl AsRef<Path>) -> Result<String> {
        self.workspace.connect_package(folder)
    }

    /// Takes a package out of the project. Its files stay, and references into it are kept.
    pub fn disconnect_package(&mut self, name: &str) -> Result<()> {
        self.workspace.disconnect_package(name)
    }

    /// Forbids or allows changes to a package's assets.
    pub fn set_package_read_only(&mut self, name: &str, is_read_only: bool) -> Result<()> {
        self.workspace.set_package_read_only(name, is_read_only)
    }

    /// Leaves a package's assets out of searches, or shows them. They can be used either way.
    pub fn set_package_hidden(&mut self, name: &str, is_hidden: bool) -> Result<()> {
        self.workspace.set_package_hidden(name, is_hidden)
    }

    /// Makes imports store their data in the package's `buffers`, so that its users need neither
    /// sources nor importers. The next reimport moves it there.
    pub fn set_package_keeps_buffers(&mut self, name: &str, keeps_buffers: bool) -> Result<()> {
        self.workspace.set_package_keeps_buffers(name, keeps_buffers)
    }

    /// Chooses the package that takes new assets.
    pub fn set_default_package(&mut self, name: &str) -> Result<()> {
        self.workspace.set_default_package(name)
    }

    /// The ids that only code refers to, from which [`unused`](Self::unused) starts.
    pub fn roots(&self) -> Vec<AssetId> {
        self.resolver().content().unlisted().roots()
    }

    /// Makes an asset a root.
    pub fn add_root(&mut self, id: impl AsRef<str>) -> Result<()> {
        self.workspace.add_root(id)
    }

    /// Makes an id a root no longer. The asset stays.
    pub fn remove_root(&mut self, id: impl AsRef<str>) -> Result<()> {
        self.workspace.remove_root(id)
    }

    /// Whether unknown fields and variants, and missing fields without a default, are errors.
    pub fn is_strict(&self) -> bool {
        self.resolver().is_strict()
    }

    /// Makes the project [strict](Self::is_strict), or lenient again.
    pub fn set_strict(&mut self, is_strict: bool) -> Result<()> {
        self.workspace.set_strict(is_strict)
    }

    /// The encoding of the tables and sources that are not Unicode, if the project names one.
    pub fn text_encoding(&self) -> Option<String> {
        self.resolver().content().unlisted().text_encoding()
    }

    /// Names that encoding as the web does, such as `windows-1251` or `shift_jis`. The next reimport uses it.
    pub fn set_text_encoding(&mut self, label: Option<&str>) -> Result<()> {
        self.workspace.set_text_encoding(label)
    }

    /// The graph that the project has chosen for each kind of object in a scene, such as `texture`.
    pub fn rig_graphs(&self) -> BTreeMap<String, AssetId> {
        self.resolver().content().unlisted().rig_graphs()
    }

    /// Chooses the graph for a kind of object, or with `None` the built-in one. The next reimport uses it.
    pub fn set_rig_graph(&mut self, kind: &str, graph: Option<&AssetId>) -> Result<()> {
        self.workspace.set_rig_graph(kind, graph)
    }

    /// The types whose changed sources are reported, and imported only once that is confirmed.
    pub fn types_to_confirm(&self) -> Vec<String> {
        self.resolver().content().unlisted().types_to_confirm()
    }

    /// Chooses whether a reimport of this type or trait, subtypes included, waits to be confirmed.
    pub fn set_confirm_reimport(&mut self, type_name: &str, confirm: bool) -> Result<()> {
        self.workspace.set_confirm_reimport(type_name, confirm)
    }
}
