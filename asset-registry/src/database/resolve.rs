//! From an asset's file, and those that it is made from, to its data.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use super::Database;
use super::resolved::{Resolved, ancestors};
use crate::inherit::{Bases, Guide, Versions, instance_links, normalised, overlay, with_hints};
use crate::metadata::{Layout, Shape};
use crate::store::document::Document;
use crate::{AssetId, Error, ErrorKind, MAX_DEPTH, Object, Result, Step, Value, ValueError};

/// How many assets one may inherit from, directly or not.
pub(super) const MAX_ANCESTORS: usize = 1000;
/// How many values an asset with instances may come to. A few small files that instantiate each
/// other many times could otherwise fill any memory.
pub(super) const MAX_VALUES: u64 = 20_000_000;

/// An asset that waits for those that it is made from.
struct Waiting {
    document: Arc<Document>,
    /// Its prototypes, and then those of its instances.
    sources: Vec<AssetId>,
    /// How many of them are dealt with.
    done: usize,
}

impl Waiting {
    fn waits_for_parent(&self) -> bool {
        self.done < self.document.header.prototypes.len()
    }
}

pub(super) fn sources_of(document: &Document) -> Vec<AssetId> {
    let mut instances = document.data().map(instance_links).unwrap_or_default().0;
    instances.sort_unstable();
    instances.dedup();
    [document.header.prototypes.clone(), instances].concat()
}

impl Database {
    #[inline]
    pub(super) fn resolve(&self, id: &str) -> Result<&Arc<Resolved>> {
        self.cache.resolved.get(id).map_or_else(|| self.resolve_anew(id), Ok)
    }

    /// Without recursion, because a chain may be long.
    fn resolve_anew(&self, id: &str) -> Result<&Arc<Resolved>> {
        let mut way = vec![self.waiting(id)?];
        let (mut on_way, mut unusable) = (HashSet::from([AssetId::new(id)]), HashMap::new());
        loop {
            let last = way.last_mut().expect("the loop ends with the first asset");
            let failure = match last.sources.get(last.done).cloned() {
                Some(next) if self.cache.resolved.get(next.as_str()).is_some() => {
                    last.done += 1;
                    continue;
                }
                Some(next) if on_way.contains(&next) => {
                    return Err(self.blame(loop_error(&way, &next), id));
                }
                Some(_) if on_way.len() > MAX_ANCESTORS => {
                    return Err(self.blame(too_many_ancestors(), id));
                }
                Some(next) => match unusable
                    .get(&next)
                    .cloned()
                    .map_or_else(|| self.waiting(next.as_str()), Err)
                {
                    Ok(waiting) => {
                        on_way.insert(next);
                        way.push(waiting);
                        continue;
                    }
                    Err(error) => error,
                },
                None => {
                    let done = way.pop().expect("it was the last");
                    on_way.remove(&done.document.header.id);
                    match self.combine(done.document, &unusable).map(|it| self.cache.insert(it)) {
                        outcome if way.is_empty() => return outcome,
                        Ok(_) => continue,
                        Err(error) => error,
                    }
                }
            };
            // Without its prototype an asset is nothing, but it can do without that of an instance.
            let mut explained = None;
            while let Some(child) = way.pop_if(|last| last.waits_for_parent()) {
                let child = &child.document.header.id;
                on_way.remove(child);
                let message = || format!("the prototype of `{child}` cannot be used: {failure}");
                explained.get_or_insert_with(|| Error::new(failure.kind(), message()));
            }
            let failure = explained.unwrap_or(failure);
            match way.last_mut().filter(|_| failure.kind() != ErrorKind::Limit) {
                Some(last) => {
                    unusable.insert(last.sources[last.done].clone(), failure);
                    last.done += 1;
                }
                None => return Err(self.blame(failure, id)),
            }
        }
    }

    fn waiting(&self, id: &str) -> Result<Waiting> {
        let document = self.document(id)?;
        let sources = sources_of(&document);
        self.cache.set_sources(&document.header.id, sources.clone());
        Ok(Waiting { document, sources, done: 0 })
    }

    /// Resolves an asset whose sources are resolved or `unusable`.
    fn combine(
        &self,
        document: Arc<Document>,
        unusable: &HashMap<AssetId, Error>,
    ) -> Result<Resolved> {
        let id = &document.header.id;
        let blame = |error: Error| self.blame(error, id.as_str());
        let cached = |id: &str| self.cache.resolved.get(id);
        let parents: Vec<_> = document
            .header
            .prototypes
            .iter()
            .filter_map(|it| cached(it.as_str()).cloned())
            .collect();
        let type_name = self.common_type(&document, &parents).map_err(blame)?;
        let (links, count) = document.data().map(instance_links).unwrap_or_default();
        let instances = || links.iter().filter_map(|link| cached(link.as_str()));

        let mut bases = Bases::default();
        parents.iter().for_each(|parent| bases.extend(&parent.bases));
        for base in instances() {
            if !bases.contains(base.id()) {
                bases.insert(base.id(), &base.data);
            }
        }
        let (inherited, ancestor_count, inherited_size) = match &parents[..] {
            [] => (None, 0, 0),
            [only] => (Some(only.data.clone()), only.ancestor_count + 1, only.size),
            several => {
                let all = ancestors(several);
                let layers = all.iter().flat_map(|ancestor| ancestor.layers());
                let data = layers.fold(None, |data: Option<Value>, own| {
                    overlay(data.as_ref(), own, &bases).or(data)
                });
                (
                    data.or_else(|| Some(self.blank_data(&type_name))),
                    all.len(),
                    all.iter().map(|it| it.own_size).sum(),
                )
            }
        };
        let own_size = count + instances().map(|base| base.size).sum::<u64>();
        let size = own_size + inherited_size;
        if ancestor_count > MAX_ANCESTORS {
            return Err(blame(too_many_ancestors()));
        } else if size > MAX_VALUES && !bases.is_empty() {
            let message = format!(
                "with its instances written out it would hold more than {MAX_VALUES} values"
            );
            return Err(blame(Error::new(ErrorKind::Limit, message)));
        }

        let shape = Shape::Named { name: type_name.clone() };
        let guide = Guide::new(&self.registry, &shape).with_bases(&bases);
        let versions = Versions::read(document.versions(), &self.registry);
        let versions = versions
            .map_err(|error| self.locate_in(error.under(&["versions".into()]), &document, None))?;
        let attached = self.attached_data(&document, &type_name).map_err(blame)?;
        let (imported, import_blocked_by) = self.imported_layer(&document, guide)?.unzip();
        let inherited = (imported.as_ref())
            .and_then(|it| overlay(inherited.as_ref(), it, &bases))
            .or(inherited);
        let below = attached.as_ref().or(inherited.as_ref());
        let own = document.data().map(|layer| normalised(layer, below, guide, Some(&versions)));
        let own = own
            .transpose()
            .and_then(|own| versions.check_is_complete().map(|()| own))
            .map_err(|error| self.locate_in(error.into(), &document, Some("data")))?;
        // To everything else, a data file and what overrides it are one layer.
        let own = match &attached {
            Some(base) => {
                own.and_then(|own| overlay(Some(base), &own, &bases)).or(attached.clone())
            }
            None => own,
        };
        let data = own.as_ref().and_then(|own| overlay(inherited.as_ref(), own, &bases));
        let data =
            data.or_else(|| inherited.clone()).unwrap_or_else(|| self.blank_data(&type_name));
        if !bases.is_empty() && data.is_deeper_than(MAX_DEPTH) {
            return Err(blame(Error::new(
                ErrorKind::Limit,
                format!("with its instances it is {}", ValueError::too_deep()),
            )));
        }

        let hints_of = |id: &str| cached(id)?.hints.as_ref();
        let hints = match &parents[..] {
            [only] => only.hints.clone(),
            others => ancestors(others)
                .iter()
                .flat_map(|it| it.layers())
                .fold(None, |hints, own| with_hints(hints, own, &hints_of)),
        };
        let mut missing: Vec<_> =
            links.iter().filter_map(|id| Some((id.clone(), unusable.get(id)?.clone()))).collect();
        missing.dedup();
        let mut unreadable = missing.iter().filter(|(link, cause)| {
            cause.kind() != ErrorKind::NotFound || self.document(link.as_str()).is_ok()
        });
        let broken_instance = unreadable.next().map(|(link, cause)| {
            let message =
                format!("it holds an instance of `{link}`, which cannot be used: {cause}");
            blame(Error::new(cause.kind(), message))
        });
        Ok(Resolved {
            broken_instance: broken_instance.or_else(|| {
                parents.iter().chain(instances()).find_map(|it| it.broken_instance.clone())
            }),
            blocked_by: versions
                .blocked_by()
                .or(import_blocked_by.flatten())
                .or_else(|| parents.iter().chain(instances()).find_map(|it| it.blocked_by.clone())),
            lacks_loader: (document.attached.is_some() && attached.is_none())
                || parents.iter().any(|it| it.lacks_loader),
            has_aliases: versions.has_aliases()
                || document.header.type_name.as_ref().is_some_and(|name| {
                    self.registry
                        .find(name)
                        .is_some_and(|it| it.aliases.iter().any(|alias| alias == name))
                }),
            has_migrated: versions.has_migrated(),
            hints: imported
                .iter()
                .chain(&own)
                .fold(hints, |hints, own| with_hints(hints, own, &hints_of)),
            typed: OnceLock::new(),
            refusal: OnceLock::new(),
            document: Arc::clone(&document),
            parents,
            ancestor_count,
            type_name,
            shape,
            bases,
            missing,
            imported,
            inherited,
            own,
            data,
            own_size,
            size,
        })
    }

    /// No data is no fields for a struct, and the default for any other type.
    fn blank_data(&self, type_name: &str) -> Value {
        let info = self.registry.find(type_name).filter(|it| it.layout != Layout::Struct);
        info.and_then(|info| info.default.clone()).unwrap_or_else(|| Object::new().into())
    }

    fn common_type(&self, document: &Document, parents: &[Arc<Resolved>]) -> Result<String> {
        let header = &document.header;
        let own =
            header.type_name.as_ref().map(|name| (&header.id, self.registry.stored_name(name)));
        let mut typed = parents.iter().map(|parent| (parent.id(), &*parent.type_name)).chain(own);
        let (first, first_type) = typed.next().expect("an asset without a prototype has a type");
        let Some((id, other)) = typed.find(|(_, name)| *name != first_type) else {
            return Ok(first_type.to_owned());
        };
        let message = format!(
            "`{id}` is a `{other}` and `{first}` is a `{first_type}`, but an asset has the type of its prototypes"
        );
        Err(Error::new(ErrorKind::WrongType, message))
    }

    /// Names the asset and its file in `error`.
    pub(super) fn blame(&self, error: Error, id: &str) -> Error {
        match &self.archive {
            Some(archive) => error.in_asset(&id.into()).in_file(archive.path_of(id)),
            None => self.index().blame(error, &id.into()),
        }
    }

    /// Gives an error at a path under the key `top` its place in one file.
    pub(super) fn locate_in(&self, error: Error, document: &Document, top: Option<&str>) -> Error {
        let steps: Vec<Step> =
            top.map(Step::from).into_iter().chain(error.path().steps().iter().cloned()).collect();
        let position = document.origin.as_ref().and_then(|text| text.position_near(&steps));
        self.blame(error.at(position.map(|(position, _)| position)), document.header.id.as_str())
    }

    /// Gives an error in an asset's data the file and the line that the bad value came from.
    pub(super) fn locate(&self, error: Error, resolved: &Resolved) -> Error {
        let error = error.in_asset(resolved.id());
        match self.giver(resolved, error.path().steps()).filter(|_| !error.path().is_empty()) {
            Some((giver, depth)) if depth == error.path().steps().len() => {
                self.locate_in(error, &giver.document, Some("data"))
            }
            Some((giver, _)) => self.blame(error, giver.id().as_str()),
            None => self.blame(error, resolved.id().as_str()),
        }
    }
}

fn too_many_ancestors() -> Error {
    Error::new(ErrorKind::Limit, format!("it inherits from more than {MAX_ANCESTORS} assets"))
}

fn loop_error(way: &[Waiting], again: &AssetId) -> Error {
    let ring: Vec<&Waiting> = way.iter().skip_while(|it| it.document.header.id != *again).collect();
    let ids: Vec<&str> = ring.iter().map(|it| it.document.header.id.as_str()).collect();
    let fault = if ring.iter().all(|it| it.waits_for_parent()) {
        "prototypes form a loop"
    } else {
        "an entity contains itself"
    };
    Error::new(ErrorKind::Cycle, format!("{fault}: {} -> {again}", ids.join(" -> ")))
}
