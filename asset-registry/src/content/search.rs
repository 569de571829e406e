//! Lists assets without reading their data.

use std::path::PathBuf;

use super::entry::{Location, State};
use super::snapshot::Mount;
use super::{Entry, Snapshot};
use crate::AssetId;
use crate::store::header::{Header, below, folder_path};

/// What an asset is and where it lives.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AssetInfo {
    /// Its identity.
    pub id: AssetId,
    /// The stored name of its type. It is empty if a broken file or prototype hides it.
    pub type_name: String,
    /// Its name for people, which is its id unless the file gives one.
    pub name: String,
    /// Its top-level folder. It may be empty.
    pub group: String,
    /// Its folders within the group, separated by `/`. It may be empty.
    pub category: String,
    /// The assets that it inherits from.
    pub prototypes: Vec<AssetId>,
    /// Whether it is only derived from.
    pub is_template: bool,
    /// Whether it is left out of lists.
    pub is_excluded: bool,
    /// The name of its package.
    pub package: String,
    /// Its file, from the project's folder. It is written by the next save if the asset is new.
    pub file: PathBuf,
    /// The file that it was made from, if any.
    pub source: Option<String>,
    /// The asset that it changes, if it is a patch.
    pub patch_of: Option<AssetId>,
}

impl AssetInfo {
    /// Where the entity and the resources of an imported scene go.
    #[doc(hidden)]
    pub fn parts_folder(&self) -> String {
        folder_path(&format!("{}/{}-resources", self.folder(), self.name.replace('/', "-")))
    }

    /// Its group and category as one path, such as `Physics/Entities`.
    pub fn folder(&self) -> String {
        folder_path(&format!("{}/{}", self.group, self.category))
    }
}

/// Which assets [`Database::search`](crate::Database::search) gives. The default is all that are not excluded or hidden.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Search {
    words: Vec<String>,
    type_name: Option<String>,
    folder: Option<String>,
    source: Option<String>,
    package: Option<String>,
    is_excluded: bool,
    with_hidden: bool,
    is_patch: bool,
}

impl Search {
    /// Every asset that is neither excluded nor in a hidden package.
    pub fn all() -> Search {
        Search::default()
    }

    /// Only those with each word of `text` in their id or name, in any letter case.
    pub fn text(self, text: &str) -> Search {
        Search { words: text.split_whitespace().map(str::to_lowercase).collect(), ..self }
    }

    /// Only those of this type or trait, subtypes included.
    pub fn of_type(self, name: &str) -> Search {
        Search { type_name: Some(name.to_owned()), ..self }
    }

    /// Only those in this folder or below it, such as `Physics` or `Physics/Entities`.
    pub fn in_folder(self, folder: &str) -> Search {
        Search { folder: Some(folder_path(folder)), ..self }
    }

    /// Only those in this package, even if it is hidden.
    pub fn in_package(self, name: &str) -> Search {
        Search { package: Some(name.to_owned()), with_hidden: true, ..self }
    }

    /// Only those made from this source file: its whole path, or the last parts of it.
    pub fn source(self, path: &str) -> Search {
        Search {
            source: Some(format!("/{}", path.replace('\\', "/").trim_start_matches('/'))),
            ..self
        }
    }

    /// The excluded assets instead of the others.
    pub fn excluded(self) -> Search {
        Search { is_excluded: true, ..self }
    }

    /// The patches instead of the assets.
    pub fn patches(self) -> Search {
        Search { is_patch: true, ..self }
    }

    /// Those in hidden packages too.
    pub fn with_hidden(self) -> Search {
        Search { with_hidden: true, ..self }
    }

    /// Whether an asset matches in all but its type.
    fn takes(&self, snapshot: &Snapshot, Entry { header, location, .. }: &Entry) -> bool {
        let package = snapshot.package(location);
        let text = || {
            format!("{} {}", header.id, header.name.as_deref().unwrap_or_default()).to_lowercase()
        };
        let has_source = |wanted: &String| {
            header.source.as_ref().is_some_and(|own| format!("/{own}").ends_with(wanted))
        };
        header.is_excluded == self.is_excluded
            && header.patch.is_some() == self.is_patch
            && !snapshot.is_removed(header.id.as_str())
            && (self.with_hidden || !package.hidden)
            && self.package.as_ref().is_none_or(|name| package.name == *name)
            && self.folder.as_ref().is_none_or(|folder| below(&header.folder(), folder).is_some())
            && self.source.as_ref().is_none_or(has_source)
            && self.words.iter().all(|word| text().contains(word))
    }
}

impl Snapshot {
    pub(crate) fn search(&self, search: &Search) -> Vec<AssetInfo> {
        let has_the_type = |entry: &&Entry| {
            search
                .type_name
                .as_ref()
                .is_none_or(|wanted| self.registry.is_a(self.stored_type_of(entry), wanted))
        };
        let found = self.entries().filter(|entry| search.takes(self, entry)).filter(has_the_type);
        found.map(|entry| self.describe(entry)).collect()
    }

    fn stored_type_of<'a>(&'a self, entry: &'a Entry) -> &'a str {
        self.registry.stored_name(self.type_of(&entry.header).unwrap_or_default())
    }

    pub(crate) fn is_listed(&self) -> bool {
        self.is_listed
    }

    /// Like `describe`, for an asset that the catalogue does not have. `type_name` may be a prototype's.
    pub(crate) fn describe_unlisted(
        &self,
        header: &Header,
        type_name: Option<smol_str::SmolStr>,
    ) -> AssetInfo {
        let package = self.source.package_of(header.id.as_str());
        let is_its = |mount: &Mount| {
            mount.is_connected && package.is_none_or(|name| name == mount.package.name)
        };
        let mount = self.mounts.iter().position(is_its).unwrap_or_default();
        self.describe(&Entry {
            header: Header { type_name, ..header.clone() },
            location: Location { mount, file: header.id.as_str().into() },
            state: State::Listed,
        })
    }

    pub(crate) fn describe(&self, entry: &Entry) -> AssetInfo {
        let Entry { header, location, .. } = entry;
        AssetInfo {
            id: header.id.clone(),
            type_name: self.stored_type_of(entry).to_owned(),
            name: header.name.as_deref().unwrap_or(header.id.as_str()).to_owned(),
            group: header.group.as_deref().unwrap_or_default().to_owned(),
            category: header.category.as_deref().unwrap_or_default().to_owned(),
            prototypes: header.prototypes.clone(),
            is_template: header.is_template,
            is_excluded: header.is_excluded,
            package: self.package(location).name.clone(),
            file: self.relative_path(location).into(),
            source: header.source.as_ref().map(ToString::to_string),
            patch_of: header.patch.as_ref().map(|patch| patch.target.clone()),
        }
    }
}
