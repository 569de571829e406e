//! Lists assets without reading their data.

use std::path::PathBuf;

use super::Database;
use super::index::{Entry, Index};
use crate::{AssetId, Result};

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
}

/// Which assets [`Database::search`] gives. The default is all that are not excluded.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Search {
    words: Vec<String>,
    type_name: Option<String>,
}

impl Search {
    /// Every asset that is not excluded.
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
}

impl Database {
    /// What one asset is and where it lives.
    pub fn info(&self, id: impl AsRef<str>) -> Result<AssetInfo> {
        let mut index = self.index();
        let id = index.document(id.as_ref())?.header.id.clone();
        Ok(self.describe(&index, &index.entries[&id]))
    }

    /// The matching assets, in order of id. It goes by the manifests for files not yet read.
    pub fn search(&self, search: &Search) -> Vec<AssetInfo> {
        let mut found = self.all_assets();
        found.retain(|asset| {
            let text = || format!("{} {}", asset.id, asset.name).to_lowercase();
            !asset.is_excluded
                && search
                    .type_name
                    .as_ref()
                    .is_none_or(|wanted| self.registry.is_a(&asset.type_name, wanted))
                && search.words.iter().all(|word| text().contains(word))
        });
        found
    }

    /// Reads the header of every file, so that lists and [`problems`](Self::problems) no longer
    /// rest on the manifests. Files that were read before are not read again.
    pub fn rescan(&self) {
        self.index().rescan();
    }

    pub(super) fn all_assets(&self) -> Vec<AssetInfo> {
        let index = self.index();
        index.entries.values().map(|entry| self.describe(&index, entry)).collect()
    }

    fn describe(&self, index: &Index, Entry { header, location, .. }: &Entry) -> AssetInfo {
        AssetInfo {
            id: header.id.clone(),
            type_name: self
                .registry
                .stored_name(index.type_of(header).unwrap_or_default())
                .to_owned(),
            name: header.name.clone().unwrap_or_else(|| header.id.to_string()),
            group: header.group.clone().unwrap_or_default(),
            category: header.category.clone().unwrap_or_default(),
            prototypes: header.prototypes.clone(),
            is_template: header.is_template,
            is_excluded: header.is_excluded,
            package: index.project.packages[location.0].name.clone(),
            file: index.relative_path(location),
        }
    }
}
