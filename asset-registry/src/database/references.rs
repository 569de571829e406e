//! What refers to what.

use std::collections::{BTreeMap, BTreeSet};

use super::Database;
use super::index::Location;
use crate::inherit::{Link, inspect};
use crate::store::document::quoted_texts;
use crate::{AssetId, Error, ErrorKind, Result, Value};

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Project,
    /// What an asset was only made from does not count.
    #[cfg(feature = "packs")]
    Pack,
}

impl Database {
    /// The assets that one refers to or inherits from directly, in order of id. Some may be missing.
    pub fn dependencies(&self, id: impl AsRef<str>) -> Result<Vec<AssetId>> {
        self.dependencies_for(id.as_ref(), Purpose::Project)
    }

    fn dependencies_for(&self, id: &str, purpose: Purpose) -> Result<Vec<AssetId>> {
        let document = self.index().placed(id)?.document;
        let mut found: BTreeSet<AssetId> =
            super::resolve::sources_of(&document).into_iter().collect();
        match purpose {
            Purpose::Project => collect(&document.file, &mut found),
            #[cfg(feature = "packs")]
            Purpose::Pack => [&document.file["data"], &document.import()["data"]]
                .into_iter()
                .for_each(|it| collect(it, &mut found)),
        }
        // Only the type shows a reference that is written as plain text, or that its default gives.
        if let Ok(resolved) = self.resolve(id) {
            let (mut given, mut all) = (BTreeSet::new(), BTreeSet::new());
            collect(&resolved.data, &mut given);
            collect(&resolved.complete(&self.registry), &mut all);
            found.extend(all.difference(&given).cloned());
            resolved.layers().for_each(|own| collect(own, &mut found));
            // Inside an opaque value, some ids show only to its own code.
            let links =
                resolved.own.iter().filter(|_| self.may_hide_anything(resolved)).flat_map(|own| {
                    inspect(own, resolved.inherited.as_ref(), resolved.guide(&self.registry)).links
                });
            found.extend(links.map(|link| link.target));
        }
        Ok(found.into_iter().filter(|id| !id.is_empty()).collect())
    }

    /// The other assets that refer to one of these or inherit from it directly, in order of id.
    ///
    /// It reads every file. The assets themselves may be missing. A broken file counts if it has an id in quotes.
    pub fn dependents(&self, ids: &[impl AsRef<str>]) -> Vec<AssetId> {
        let used: BTreeSet<AssetId> = ids.iter().map(|id| id.as_ref().into()).collect();
        let is_user = |id: &AssetId| {
            !used.contains(id) && self.uses(id, Purpose::Project).iter().any(|it| used.contains(it))
        };
        self.by_the_files(|all| all.into_iter().filter(is_user).collect())
    }

    /// The assets that no root leads to, in order of id and without the excluded. It reads every file.
    pub fn unused(&self) -> Vec<AssetId> {
        self.by_the_files(|mut ids| {
            let reached = self.reached_from(
                self.roots().into_iter().chain(self.rig_graphs().into_values()).collect(),
                Purpose::Project,
            );
            let index = self.index();
            ids.retain(|id| {
                !reached.contains(id)
                    && index.entries.get(id).is_some_and(|it| {
                        !it.header.is_excluded && !index.is_built_in(&it.location)
                    })
            });
            ids
        })
    }

    /// The ids that only code refers to, from which [`unused`](Self::unused) starts.
    pub fn roots(&self) -> Vec<AssetId> {
        self.index().settings.project.roots.iter().map(|id| id.as_str().into()).collect()
    }

    /// Makes an asset a root.
    pub fn add_root(&mut self, id: impl AsRef<str>) -> Result<()> {
        let id = self.info(id)?.id.to_string();
        self.configure("Add Root", |project| {
            if !project.roots.contains(&id) {
                project.roots.insert(project.roots.partition_point(|other| *other < id), id);
            }
            Ok(())
        })
    }

    /// Makes an id a root no longer. The asset stays.
    pub fn remove_root(&mut self, id: impl AsRef<str>) -> Result<()> {
        self.configure("Remove Root", |project| {
            project.roots.retain(|root| root != id.as_ref());
            Ok(())
        })
    }

    /// Reads every file and gives `work` all the ids. Meanwhile a missing id causes no further rescan.
    pub(super) fn by_the_files<R>(&self, work: impl FnOnce(Vec<AssetId>) -> R) -> R {
        struct Exact<'a>(&'a Database);
        impl Drop for Exact<'_> {
            fn drop(&mut self) {
                self.0.index().exact_calls -= 1;
            }
        }
        self.rescan();
        self.index().exact_calls += 1;
        let _until_done = Exact(self);
        let ids = self.index().entries.keys().cloned().collect();
        work(ids)
    }

    /// These ids, and all that they use at any distance. Some may be missing.
    pub(super) fn reached_from(
        &self,
        mut pending: Vec<AssetId>,
        purpose: Purpose,
    ) -> BTreeSet<AssetId> {
        let mut reached = BTreeSet::new();
        while let Some(id) = pending.pop() {
            if reached.insert(id.clone()) {
                pending.extend(self.uses(&id, purpose));
            }
        }
        reached
    }

    /// Like `dependencies`, but with a guess for a broken file.
    fn uses(&self, id: &AssetId, purpose: Purpose) -> Vec<AssetId> {
        self.dependencies_for(id.as_str(), purpose).unwrap_or_else(|_| {
            let location = self.index().entries.get(id).map(|entry| entry.location.clone());
            let mut guessed =
                location.map(|location| self.mentioned_in(&location)).unwrap_or_default();
            guessed.retain(|other| other != id);
            guessed
        })
    }

    fn mentioned_in(&self, location: &Location) -> Vec<AssetId> {
        let index = self.index();
        let bytes =
            index.files.bytes(&index.relative_path(location)).ok().flatten().unwrap_or_default();
        let texts = quoted_texts(&bytes);
        let ids = texts.iter().map(|text| text.strip_prefix("$asset:").unwrap_or(text));
        ids.filter(|id| index.entries.contains_key(*id)).map(AssetId::new).collect()
    }

    /// For each of `assets` that something else uses, those users in words.
    pub(super) fn outside_users(
        &self,
        assets: &BTreeSet<AssetId>,
    ) -> BTreeMap<AssetId, Vec<String>> {
        let mut users = BTreeMap::<AssetId, Vec<String>>::new();
        let mut note = |user: String, used: Vec<AssetId>| {
            let used: BTreeSet<AssetId> =
                used.into_iter().filter(|id| assets.contains(id)).collect();
            used.into_iter().for_each(|id| users.entry(id).or_default().push(user.clone()));
        };
        note("the project's roots".to_owned(), self.roots());
        note("the project's rig".to_owned(), self.rig_graphs().into_values().collect());
        self.by_the_files(|ids| {
            ids.iter()
                .filter(|id| !assets.contains(*id))
                .for_each(|id| note(format!("`{id}`"), self.uses(id, Purpose::Project)));
        });
        let strays = self.index().strays.clone();
        for stray in strays {
            let path = self.index().relative_path(&stray);
            note(path, self.mentioned_in(&stray));
        }
        users
    }

    /// An error if a reference's target is known to be of a type that it may not name.
    pub(super) fn wrong_target(&self, link: &Link) -> Option<Error> {
        let index = self.index();
        let found = index.type_of(&index.entries.get(&link.target)?.header)?.to_owned();
        drop(index);
        let found = &self.registry.find(&found).filter(|_| !link.allowed.is_empty())?.name;
        (!link.allowed.iter().any(|allowed| self.registry.is_a(found, allowed))).then(|| {
            let message = format!(
                "expected a reference to a `{}`, but `{}` is a `{found}`",
                link.allowed.join("` or `"),
                link.target
            );
            Error::new(ErrorKind::WrongType, message).under(link.path.steps())
        })
    }
}

/// A key in `$remove` or `$order` uses nothing.
fn collect(value: &Value, found: &mut BTreeSet<AssetId>) {
    use asset_core::__private::marker::{ORDER, REMOVE};
    match value {
        Value::Id(id) => drop(found.insert(id.clone())),
        Value::List(items) => items.iter().for_each(|item| collect(item, found)),
        Value::Object(object) => {
            for (key, item) in object.iter().filter(|(key, _)| ![REMOVE, ORDER].contains(key)) {
                found.extend(key.id().map(AssetId::new));
                collect(item, found);
            }
        }
        _ => {}
    }
}
