//! The prototypes of `#[component_type]`.

use std::sync::Arc;

use foldhash::HashSet;

use super::{Database, NewAsset, Shared};
use crate::inherit::with_missing_fields;
use crate::metadata::describe::crate_name;
use crate::metadata::{PrototypeInfo, TypeInfo};
use crate::registry::inherited::{self, Role};
use crate::store::header::Header;
use crate::{Asset, AssetId, Descriptor, Error, ErrorKind, Problem, Result};

impl Database {
    /// The prototype of `T`: the asset that start-up made, or else the first asset of exactly that
    /// type, where one without a prototype of its own comes first.
    pub fn prototype<T: Asset>(&self) -> Result<Shared<T>> {
        self.get(self.prototype_id(T::reflect_describe())?)
    }

    fn prototype_id(&self, descriptor: &Descriptor) -> Result<AssetId> {
        let (name, index) = (descriptor.name(), self.index());
        let is_candidate = |header: &&Header| {
            // A broken file has no type to go by, and its error is the right answer.
            let own_type = index.type_of(header).unwrap_or(header.id.as_str());
            !header.is_excluded && self.registry.stored_name(own_type) == name
        };
        let automatic = index.entries.get(&*name).map(|entry| &entry.header).filter(is_candidate);
        let found = automatic.or_else(|| {
            let candidates = index.entries.values().map(|entry| &entry.header).filter(is_candidate);
            candidates.min_by_key(|it| {
                (
                    self.registry.stored_name(it.id.as_str()) != name,
                    it.is_template,
                    !it.prototypes.is_empty(),
                )
            })
        });
        found.map(|header| header.id.clone()).ok_or_else(|| {
            let message = format!(
                "no asset is of type `{name}`; add one, or mark the type `#[component_type]`"
            );
            Error::new(ErrorKind::NotFound, message)
        })
    }

    pub(super) fn create_prototypes(&mut self) {
        if self.lacking_prototypes().is_empty() {
            return;
        }
        // A stale manifest must not cause a second prototype.
        self.rescan();
        for (descriptor, place) in self.lacking_prototypes() {
            match self.create_prototype(descriptor, place) {
                Ok(id) => {
                    self.index().note_as_created(&id);
                    self.created.push(id);
                }
                Err(error) => self.problems.push(Problem::error(error)),
            }
        }
        self.history.forget();
    }

    /// Whether an asset is the one that start-up made for its type.
    pub(super) fn is_automatic_prototype(&self, header: &Header, info: &TypeInfo) -> bool {
        let id = header.id.as_str();
        let unnumbered = id
            .rsplit_once('-')
            .filter(|(_, number)| number.parse::<u8>().is_ok())
            .map_or(id, |(name, _)| name);
        info.prototype.is_some()
            && header.prototypes.is_empty()
            && [id, unnumbered].iter().any(|it| self.registry.stored_name(it) == info.name)
    }

    /// Gives the automatic prototypes the `init` value of each field that they lack.
    pub(super) fn complete_prototypes(&mut self) -> Result<()> {
        let registry = self.registry.clone();
        let index = self.index();
        let writable = index
            .entries
            .values()
            .filter(|it| !index.package(&it.location).read_only && it.header.prototypes.is_empty());
        let roots: Vec<Header> = writable
            .filter(|it| it.header.type_name.as_ref().is_some_and(|name| registry.is_linked(name)))
            .map(|it| it.header.clone())
            .collect();
        drop(index);
        self.transaction("Sync", |db| {
            for header in roots {
                let info = header
                    .type_name
                    .and_then(|name| registry.find(&name))
                    .expect("the type is linked");
                // A prototype that is broken, or whose `init` panics, must not stop the others.
                let outcome =
                    db.transaction("", |db| db.complete_prototype(header.id.as_str(), info));
                db.problems.extend(outcome.err().map(Problem::error));
            }
            Ok(())
        })
    }

    fn complete_prototype(&mut self, id: &str, info: &TypeInfo) -> Result<()> {
        let header = self.index().entries[id].header.clone();
        if !self.is_automatic_prototype(&header, info) || self.index().placed(id).is_err() {
            return Ok(());
        }
        let (resolved, registry, bases) =
            (Arc::clone(self.resolve(id)?), self.registry.clone(), Default::default());
        let Some(new) = self.new_value(info, true)?.filter(|_| resolved.bases.is_empty()) else {
            return Ok(());
        };
        let mut draft = resolved.draft(new, &registry, &bases);
        draft.store(with_missing_fields(&draft.data, &draft.seen, draft.guide));
        self.store(&resolved, draft.layer)
    }

    fn lacking_prototypes(&self) -> Vec<(&'static Descriptor, PrototypeInfo)> {
        let settings = Arc::clone(&self.index().settings);
        let inspected =
            self.registry.descriptors().filter(|it| settings.project.inspects(crate_name(it)));
        let mut lacking: Vec<_> =
            inspected.filter_map(|it| Some((it, inherited::prototype(it)?))).collect();
        let index = self.index();
        let is_own_type = |name: &str| {
            index.entries.get(name).is_some_and(|it| it.header.type_name.as_deref() == Some(name))
        };
        lacking.retain(|(descriptor, _)| !is_own_type(&descriptor.name()));
        if lacking.is_empty() {
            return lacking;
        }
        // The file of an asset without a type is broken, and may well be the prototype.
        let present: HashSet<&str> = (index.entries.values())
            .map(|entry| index.type_of(&entry.header).unwrap_or(entry.header.id.as_str()))
            .collect();
        let present: HashSet<&str> =
            present.into_iter().map(|name| self.registry.stored_name(name)).collect();
        lacking.retain(|(descriptor, _)| !present.contains(&*descriptor.name()));
        lacking
    }

    fn create_prototype(
        &mut self,
        descriptor: &'static Descriptor,
        place: PrototypeInfo,
    ) -> Result<AssetId> {
        let value = inherited::initialised(descriptor, Role::Component)?;
        // Not random, even if another type's asset has the name: every machine must choose alike.
        let name = descriptor.name();
        let mut ids =
            [name.to_string()].into_iter().chain((2..).map(|number| format!("{name}-{number}")));
        let id = ids
            .find(|id| !self.index().entries.contains_key(&**id))
            .expect("numbers do not run out");
        let folder = format!("{}/{}", place.group, place.category);
        let added = self.add_value(&*value, NewAsset::named(&place.name).id(&*id).folder(&folder));
        added.map_err(|error| error.in_asset(&id.into()))
    }
}
