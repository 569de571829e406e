//! The prototypes of `#[component_type]`.

use std::collections::HashSet;

use super::{Database, Shared};
use crate::metadata::PrototypeInfo;
use crate::metadata::describe::crate_name;
use crate::registry::inherited::{self, Role};
use crate::store::document::Header;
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
                Ok(id) => self.created.push(id),
                Err(error) => self.problems.push(Problem::error(error)),
            }
        }
    }

    fn lacking_prototypes(&self) -> Vec<(&'static Descriptor, PrototypeInfo)> {
        let index = self.index();
        // The file of an asset without a type is broken, and may well be the prototype.
        let present: HashSet<&str> = (index.entries.values())
            .map(|entry| index.type_of(&entry.header).unwrap_or(entry.header.id.as_str()))
            .collect();
        let present: HashSet<&str> =
            present.into_iter().map(|name| self.registry.stored_name(name)).collect();
        let lacking = self.registry.descriptors().filter(|it| !present.contains(&*it.name()));
        let inspected = lacking.filter(|descriptor| index.project.inspects(crate_name(descriptor)));
        inspected
            .filter_map(|descriptor| Some((descriptor, inherited::prototype(descriptor)?)))
            .collect()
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
        let header = Header {
            id: id.into(),
            name: Some(place.name),
            group: Some(place.group),
            category: Some(place.category).filter(|category| !category.is_empty()),
            ..Header::default()
        };
        self.insert(header, &*value)
    }
}
