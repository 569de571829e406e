//! The prototypes of `#[component_type]`.

use std::sync::Arc;

use foldhash::HashSet;

use super::Workspace;
use crate::content::Entry;
use crate::inherit::with_missing_fields;
use crate::metadata::describe::crate_name;
use crate::metadata::{PrototypeInfo, TypeInfo};
use crate::registry::inherited::{self, Role};
use crate::store::header::Header;
use crate::{AssetId, Descriptor, NewAsset, Problem, Result};

impl Workspace {
    pub(crate) fn create_prototypes(&mut self) {
        if self.lacking_prototypes().is_empty() {
            return;
        }
        // A stale manifest must not cause a second prototype.
        self.rescan();
        for (descriptor, place) in self.lacking_prototypes() {
            match self.create_prototype(descriptor, place) {
                Ok(id) => {
                    self.as_created.extend(
                        self.resolver.document(id.as_str()).map(|document| (id.clone(), document)),
                    );
                    self.created.push(id);
                }
                Err(error) => self.problems.push(Problem::error(error)),
            }
        }
        self.history.forget();
    }

    /// Whether an asset is the one that start-up made for its type.
    pub(crate) fn is_automatic_prototype(&self, header: &Header, info: &TypeInfo) -> bool {
        let id = header.id.as_str();
        let unnumbered = id
            .rsplit_once('-')
            .filter(|(_, number)| number.parse::<u8>().is_ok())
            .map_or(id, |(name, _)| name);
        info.prototype.is_some()
            && header.prototypes.is_empty()
            && [id, unnumbered]
                .iter()
                .any(|name| self.resolver.registry.stored_name(name) == info.name)
    }

    /// Gives the automatic prototypes the `init` value of each field that they lack.
    pub(crate) fn complete_prototypes(&mut self) -> Result<()> {
        let registry = self.resolver.registry.clone();
        let snapshot = self.snapshot();
        let writable = snapshot.entries().filter(|entry| {
            !snapshot.package(&entry.location).read_only && entry.header.prototypes.is_empty()
        });
        let roots: Vec<Header> = writable
            .filter(|entry| {
                entry.header.type_name.as_ref().is_some_and(|name| registry.is_linked(name))
            })
            .map(|entry| entry.header.clone())
            .collect();
        drop(snapshot);
        self.transaction("Sync", |workspace| {
            for header in roots {
                let info = header
                    .type_name
                    .and_then(|name| registry.find(&name))
                    .expect("the type is linked");
                // A prototype that is broken, or whose `init` panics, must not stop the others.
                let outcome = workspace.transaction("", |workspace| {
                    workspace.complete_prototype(header.id.as_str(), info)
                });
                workspace.problems.extend(outcome.err().map(Problem::error));
            }
            Ok(())
        })
    }

    fn complete_prototype(&mut self, id: &str, info: &TypeInfo) -> Result<()> {
        let is_automatic = |entry: &Entry| self.is_automatic_prototype(&entry.header, info);
        if !self.snapshot().entry(id).is_some_and(is_automatic) || self.resolver.placed(id).is_err()
        {
            return Ok(());
        }
        let resolved = Arc::clone(self.resolver.resolve(id)?);
        let registry = self.resolver.registry.clone();
        let bases = Default::default();
        let Some(new) = self.new_value(info, true)?.filter(|_| resolved.bases.is_empty()) else {
            return Ok(());
        };
        let mut draft = resolved.draft(new, &registry, &bases);
        draft.store(with_missing_fields(&draft.data, &draft.seen, draft.guide));
        self.store(&resolved, draft.layer)
    }

    fn lacking_prototypes(&self) -> Vec<(&'static Descriptor, PrototypeInfo)> {
        let settings = Arc::clone(self.snapshot().settings());
        let inspected = self
            .resolver
            .registry
            .descriptors()
            .filter(|descriptor| settings.project.inspects(crate_name(descriptor)));
        let mut lacking: Vec<_> = inspected
            .filter_map(|descriptor| Some((descriptor, inherited::prototype(descriptor)?)))
            .collect();
        let snapshot = self.snapshot();
        let is_own_type = |name: &str| {
            snapshot
                .entry(name)
                .is_some_and(|entry| entry.header.type_name.as_deref() == Some(name))
        };
        lacking.retain(|(descriptor, _)| !is_own_type(&descriptor.name()));
        if lacking.is_empty() {
            return lacking;
        }
        // The file of an asset without a type is broken, and may well be the prototype.
        let present: HashSet<&str> = (snapshot.entries())
            .map(|entry| snapshot.type_of(&entry.header).unwrap_or(entry.header.id.as_str()))
            .collect();
        let present: HashSet<&str> =
            present.into_iter().map(|name| self.resolver.registry.stored_name(name)).collect();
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
        let id = ids.find(|id| !self.snapshot().contains(id)).expect("numbers do not run out");
        let folder = format!("{}/{}", place.group, place.category);
        let added = self.add_value(&*value, NewAsset::named(&place.name).id(&*id).folder(&folder));
        added.map_err(|error| error.in_asset(&id.into()))
    }
}
