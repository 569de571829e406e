//! The explorer's rows: what is open, or what a search has found.

use std::collections::{BTreeMap, HashMap, HashSet};

use asset_registry::{AssetId, AssetInfo, Database, FieldPath, Query, Result, Search};

use crate::dialogs::Target;
use crate::parts::Part;
use crate::rows::matcher;
use crate::session::{Catalogue, Listed};

/// A thing that can be opened.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Key {
    /// Base Types, a package or a folder.
    Place(Target),
    Asset(AssetId, FieldPath),
}

pub(super) enum Item {
    /// With how many assets are in it, at any depth.
    Place(Target, usize),
    /// A position in the catalogue.
    Asset(usize),
    Part(usize, Part),
}

pub(super) struct Line {
    pub(super) depth: usize,
    pub(super) item: Item,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Filter {
    pub(super) folder: Option<String>,
    pub(super) search: String,
    pub(super) type_name: Option<String>,
}

#[derive(Debug, Default)]
pub(super) struct Folds(HashMap<Key, bool>);

#[derive(Default)]
struct Folder<'a> {
    folders: BTreeMap<(String, &'a str), Folder<'a>>,
    assets: Vec<usize>,
    count: usize,
}

pub(super) const BASE_TYPES: Target =
    Target { package: None, folder: None, is_for_templates: true };

pub(super) fn target_of(package: &str, folder: &str) -> Target {
    Target {
        package: Some(package.to_owned()),
        folder: Some(folder.to_owned()).filter(|it| !it.is_empty()),
        is_for_templates: false,
    }
}

/// Whether it holds what was made of an imported scene.
pub(super) fn is_of_resources(folder: &str) -> bool {
    folder.split('/').any(|name| name.ends_with("-resources"))
}

impl Filter {
    pub(super) fn is_active(&self) -> bool {
        self.type_name.is_some() || self.folder.is_some() || !self.search.trim().is_empty()
    }

    /// `None` for plain words, which the catalogue answers more quickly.
    pub(super) fn found(&self, database: &Database) -> Result<Option<HashSet<AssetId>>> {
        let is_plain = |letter: char| letter.is_alphanumeric() || letter.is_whitespace();
        let is_keyword = |word: &str| ["or", "and", "not"].contains(&&*word.to_lowercase());
        let has_keyword =
            self.search.trim().contains(' ') && self.search.split_whitespace().any(is_keyword);
        if self.search.chars().all(is_plain) && !has_keyword {
            return Ok(None);
        }
        let query: Query = self.search.parse()?;
        let found = database.query(&query, &Search::all().with_hidden())?.assets;
        Ok(Some(found.into_iter().map(|info| info.id).collect()))
    }
}

impl Folds {
    /// Places start open, unless they are crowded.
    pub(super) fn is_open(&self, key: &Key, count: usize) -> bool {
        let is_package = |it: &Target| it.folder.is_none() && !it.is_for_templates;
        let is_resources =
            |it: &Target| it.folder.as_ref().is_some_and(|it| it.ends_with("-resources"));
        self.0.get(key).copied().unwrap_or(
            matches!(key, Key::Place(it) if is_package(it) || (count <= 30 && !is_resources(it))),
        )
    }

    pub(super) fn has_open_asset(&self) -> bool {
        self.0.iter().any(|(key, is_open)| *is_open && matches!(key, Key::Asset(..)))
    }

    pub(super) fn set(&mut self, key: Key, is_open: bool) {
        self.0.insert(key, is_open);
    }

    pub(super) fn open_way_to(&mut self, info: &AssetInfo) {
        let folder = info.folder();
        let above = folder.match_indices('/').map(|(end, _)| &folder[..end]).chain(["", &folder]);
        let places: Vec<Target> = if info.is_template {
            vec![BASE_TYPES]
        } else {
            above.map(|it| target_of(&info.package, it)).collect()
        };
        places.into_iter().for_each(|it| self.set(Key::Place(it), true));
    }
}

impl<'a> Folder<'a> {
    fn within(&mut self, names: impl Iterator<Item = &'a str>, added: usize) -> &mut Folder<'a> {
        self.count += added;
        names.filter(|it| !it.is_empty()).fold(self, |folder, name| {
            let inner = folder.folders.entry((name.to_lowercase(), name)).or_default();
            inner.count += added;
            inner
        })
    }
}

pub(super) struct Lister<'a> {
    pub(super) database: &'a Database,
    pub(super) catalogue: &'a Catalogue,
    pub(super) folds: &'a Folds,
    pub(super) lines: Vec<Line>,
}

impl<'a> Lister<'a> {
    pub(super) fn list(
        mut self,
        filter: &Filter,
        found: Option<&HashSet<AssetId>>,
        shows_hidden: bool,
        as_tiles: bool,
    ) -> Vec<Line> {
        let (catalogue, has) = (self.catalogue, matcher(&filter.search));
        let is_of_type = |it: &Listed| {
            filter.type_name.as_ref().is_none_or(|name| {
                it.info.type_name == *name
                    || self
                        .database
                        .registry()
                        .find(&it.info.type_name)
                        .is_some_and(|it| it.is_a(name))
            })
        };
        let is_found = |listed: &Listed| {
            found.map_or_else(|| has(&listed.words), |found| found.contains(&listed.info.id))
        };
        let is_in_folder = |listed: &Listed| {
            let is_within = |folder: &String| {
                format!("{}/", listed.info.folder()).starts_with(&format!("{folder}/"))
            };
            filter.folder.as_ref().is_none_or(is_within)
        };
        let shown = catalogue.assets.iter().enumerate().filter(|(_, it)| {
            (shows_hidden || !it.is_hidden) && is_found(it) && is_of_type(it) && is_in_folder(it)
        });
        if as_tiles {
            // A model stands for all that was made of it, unless a search asks for that.
            let is_asked_for = filter.type_name.is_some() || !filter.search.trim().is_empty();
            let tiles =
                shown.filter(|(_, listed)| is_asked_for || !is_of_resources(&listed.info.category));
            return tiles.map(|(place, _)| Line { depth: 0, item: Item::Asset(place) }).collect();
        }
        if filter.is_active() {
            shown
                .map(|(place, _)| place)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|place| self.asset(place, 0));
            return self.lines;
        }
        let (mut templates, mut packages, mut used) =
            (Folder::default(), BTreeMap::<&str, Folder<'_>>::new(), HashSet::new());
        for (place, Listed { info, .. }) in shown {
            let folder = match info.is_template {
                true => templates.within([].into_iter(), 1),
                false => packages
                    .entry(&info.package)
                    .or_default()
                    .within([&*info.group].into_iter().chain(info.category.split('/')), 1),
            };
            folder.assets.push(place);
            used.insert((&*info.group, &*info.category));
        }
        for package in catalogue.packages.iter().filter(|it| shows_hidden || !it.is_hidden) {
            let top = packages.entry(&package.name).or_default();
            // An empty folder belongs to no package, and is shown where new assets go.
            for folder in catalogue.folders.iter().filter(|it| {
                package.is_default && !used.contains(&it.split_once('/').unwrap_or((it, "")))
            }) {
                top.within(folder.split('/'), 0);
            }
        }
        self.folder(BASE_TYPES, &templates, 0);
        packages.iter().for_each(|(name, folder)| self.folder(target_of(name, ""), folder, 0));
        self.lines
    }

    fn folder(&mut self, target: Target, folder: &Folder<'_>, depth: usize) {
        self.lines.push(Line { depth, item: Item::Place(target.clone(), folder.count) });
        if !self.folds.is_open(&Key::Place(target.clone()), folder.count) {
            return;
        }
        for ((_, name), inner) in &folder.folders {
            let path =
                target.folder.as_ref().map_or((*name).to_owned(), |it| format!("{it}/{name}"));
            self.folder(Target { folder: Some(path), ..target.clone() }, inner, depth + 1);
        }
        folder.assets.iter().for_each(|place| self.asset(*place, depth + 1));
    }

    fn asset(&mut self, place: usize, depth: usize) {
        self.lines.push(Line { depth, item: Item::Asset(place) });
        let info = &self.catalogue.assets[place].info;
        if self.folds.is_open(&Key::Asset(info.id.clone(), FieldPath::default()), 0) {
            self.parts(
                place,
                &Part::whole(
                    &info.name,
                    &info.type_name,
                    self.database.data(&info.id).unwrap_or_default(),
                ),
                depth + 1,
            );
        }
    }

    fn parts(&mut self, place: usize, owner: &Part, depth: usize) {
        for part in owner.children(self.database.registry()) {
            self.lines.push(Line { depth, item: Item::Part(place, part.clone()) });
            if self.folds.is_open(
                &Key::Asset(self.catalogue.assets[place].info.id.clone(), part.path.clone()),
                0,
            ) {
                self.parts(place, &part, depth + 1);
            }
        }
    }
}
