//! Makes an asset's data from its file and from the assets that it is made from.

use std::sync::{Arc, OnceLock};

use super::order::Unusable;
use super::resolved::{Layers, OldVersion, ancestors, overlaid};
use super::{Resolved, Resolver};
use crate::content::MAX_ANCESTORS;
use crate::format::is_second_format;
use crate::inherit::relative::with_relative_bases;
use crate::inherit::{
    Bases, Guide, Versions, instance_links, normalised, overlay, with_clashes_noted, with_hints,
};
use crate::metadata::{Layout, Shape};
use crate::store::document::Document;
use crate::store::stated::{added_in, moves_in};
use crate::{AssetId, Error, ErrorKind, MAX_DEPTH, Object, Result, Value, ValueError};

/// How many values an asset with instances may come to. A few small files that instantiate each
/// other many times could otherwise fill any memory.
pub(crate) const MAX_VALUES: u64 = 20_000_000;

/// What an asset is made from.
struct Sources<'a> {
    parents: Vec<Arc<Resolved>>,
    /// The prototypes of its instances that can be used, each once.
    instances: Vec<&'a Resolved>,
    /// Those that cannot, and why.
    missing: Vec<(AssetId, Error)>,
    bases: Bases,
    /// How many values its own layer has, with each instance written out.
    own_size: u64,
}

impl Sources<'_> {
    fn all(&self) -> impl Iterator<Item = &Resolved> {
        self.parents.iter().map(|parent| &**parent).chain(self.instances.iter().copied())
    }

    fn has_moves(&self) -> bool {
        self.all().any(|source| source.has_moves)
    }
}

/// What an asset's ancestors give it.
#[derive(Default)]
struct Inheritance {
    data: Option<Value>,
    hints: Option<Value>,
    ancestor_count: usize,
    size: u64,
}

impl Resolver {
    /// Resolves an asset whose sources are resolved or `unusable`.
    pub(super) fn combine(&self, document: Arc<Document>, unusable: &Unusable) -> Result<Resolved> {
        let prototypes = document.header.prototypes.iter();
        let parents = prototypes.filter_map(|id| self.cache.get(id.as_str()).cloned()).collect();
        self.combine_over(document, parents, unusable)
    }

    pub(super) fn combine_over(
        &self,
        document: Arc<Document>,
        parents: Vec<Arc<Resolved>>,
        unusable: &Unusable,
    ) -> Result<Resolved> {
        let blame = |error: Error| self.blame(error, document.header.id.as_str());
        let sources = self.sources_of(&document, parents, unusable);
        let type_name = self.common_type(&document, &sources.parents).map_err(blame)?;
        let inheritance = self.inheritance(&sources, &type_name);
        let size = sources.own_size + inheritance.size;
        if inheritance.ancestor_count > MAX_ANCESTORS {
            return Err(blame(too_many_ancestors()));
        } else if size > MAX_VALUES && !sources.bases.is_empty() {
            let message = format!(
                "with its instances written out it would hold more than {MAX_VALUES} values"
            );
            return Err(blame(Error::new(ErrorKind::Limit, message)));
        }

        let shape = Shape::Named { name: type_name.clone() };
        let guide = Guide::new(&self.registry, &shape).with_bases(&sources.bases);
        let mut layers =
            self.layers_of(&document, &type_name, &sources, inheritance.data, guide)?;
        let data = layers
            .own
            .as_ref()
            .and_then(|own| overlay(layers.inherited.as_ref(), own, guide.bases));
        let data = data
            .or_else(|| layers.inherited.clone())
            .unwrap_or_else(|| self.blank_data(&type_name));
        let depth = data_depth(&data, &layers, &sources);
        if depth > MAX_DEPTH && !sources.bases.is_empty() && data.is_deeper_than(MAX_DEPTH) {
            let message = format!("with its instances it is {}", ValueError::too_deep());
            return Err(blame(Error::new(ErrorKind::Limit, message)));
        }

        layers.hints = self.with_hints_of(inheritance.hints, layers.iter());
        layers.blocked_by = layers
            .blocked_by
            .or_else(|| sources.all().find_map(|source| source.layers.blocked_by.clone()));
        layers.lacks_loader |= sources.parents.iter().any(|parent| parent.layers.lacks_loader);
        let broken_instance = self.broken_instance(&sources.missing).map(blame);
        Ok(Resolved {
            broken_instance: broken_instance
                .or_else(|| sources.all().find_map(|source| source.broken_instance.clone())),
            has_moves: sources.has_moves() || !layers.moves.is_empty(),
            stages: Vec::new(),
            parents: sources.parents,
            missing: sources.missing,
            bases: sources.bases,
            own_size: sources.own_size,
            ancestor_count: inheritance.ancestor_count,
            typed: OnceLock::new(),
            refusal: OnceLock::new(),
            document,
            type_name,
            shape,
            layers,
            data,
            size,
            depth,
        })
    }

    fn sources_of(
        &self,
        document: &Document,
        parents: Vec<Arc<Resolved>>,
        unusable: &Unusable,
    ) -> Sources<'_> {
        let (links, own_size) = document.data().map(instance_links).unwrap_or_default();
        let mut sources = Sources {
            parents,
            instances: Vec::new(),
            missing: Vec::new(),
            bases: Bases::default(),
            own_size,
        };
        for parent in &sources.parents {
            sources.bases.extend(&parent.bases);
        }
        let mut seen = foldhash::HashSet::default();
        for link in &links {
            let base = self.cache.get(link.as_str());
            sources.own_size += base.map_or(0, |base| base.size);
            match base {
                _ if !seen.insert(link) => {}
                Some(base) => {
                    sources.bases.insert(link, &base.data);
                    // A swap within the instance needs the prototype that it swaps out.
                    if is_second_format(&document.file) {
                        sources.bases.extend(&base.bases);
                    }
                    sources.instances.push(base);
                }
                None => sources
                    .missing
                    .extend(unusable.get(link).map(|cause| (link.clone(), cause.clone()))),
            }
        }
        sources
    }

    fn inheritance(&self, sources: &Sources<'_>, type_name: &str) -> Inheritance {
        match &sources.parents[..] {
            [] => Inheritance::default(),
            [only] => Inheritance {
                data: Some(only.data.clone()),
                hints: only.layers.hints.clone(),
                ancestor_count: only.ancestor_count + 1,
                size: only.size,
            },
            several => {
                let all = ancestors(several);
                let layers = || {
                    all.iter()
                        .flat_map(|ancestor| ancestor.givers())
                        .flat_map(|giver| giver.layers.iter())
                };
                Inheritance {
                    data: overlaid(layers(), &sources.bases)
                        .or_else(|| Some(self.blank_data(type_name))),
                    hints: self.with_hints_of(None, layers()),
                    ancestor_count: all.len(),
                    size: all.iter().map(|ancestor| ancestor.own_size).sum(),
                }
            }
        }
    }

    /// The file's layers in today's form, on top of what its ancestors give.
    fn layers_of(
        &self,
        document: &Document,
        type_name: &str,
        sources: &Sources<'_>,
        inherited: Option<Value>,
        guide: Guide<'_>,
    ) -> Result<Layers> {
        let versions = Versions::read(document.versions(), &self.registry)
            .map_err(|error| self.locate_in(error.under(&["versions".into()]), document, None))?;
        let attached = self.attached_data(document, type_name);
        let attached = attached.map_err(|error| self.blame(error, document.header.id.as_str()))?;
        let (imported, import_blocked_by) = self.imported_layer(document, guide)?.unzip();
        let with_import =
            imported.as_ref().and_then(|layer| overlay(inherited.as_ref(), layer, guide.bases));
        let inherited = with_import.or(inherited);

        let in_data = |error: ValueError| self.locate_in(error.into(), document, Some("data"));
        let below = attached.as_ref().or(inherited.as_ref());
        let in_file = document.layer();
        let mut forwarded = in_file.clone();
        if let Some(layer) = forwarded.as_mut().filter(|_| sources.has_moves()) {
            self.forward_stale(layer, ancestors(&sources.parents), below);
        }
        let was_forwarded = sources.has_moves() && forwarded != in_file;
        let written = forwarded.map(|layer| normalised(&layer, below, guide, Some(&versions)));
        let written = written.transpose().map_err(in_data)?.map(|layer| {
            let layer = with_clashes_noted(layer, &added_in(&document.file), below, guide);
            if is_second_format(&document.file) {
                let layer = self.with_swaps_noted(layer, &sources.parents, guide.bases);
                with_relative_bases(layer, below, guide)
            } else {
                layer
            }
        });
        versions.check_is_complete().map_err(in_data)?;

        let is_alias = |name: &str| {
            self.registry
                .find(name)
                .is_some_and(|info| info.aliases.iter().any(|alias| alias == name))
        };
        let unmigrated_type = versions.blocked_by().or(import_blocked_by.flatten());
        Ok(Layers {
            lacks_loader: document.attached.is_some() && attached.is_none(),
            // To everything else, a data file and what overrides it are one layer.
            own: match attached {
                Some(base) => {
                    written.and_then(|own| overlay(Some(&base), &own, guide.bases)).or(Some(base))
                }
                None => written,
            },
            blocked_by: unmigrated_type
                .map(|type_name| OldVersion { type_name, holder: document.header.id.clone() }),
            has_aliases: versions.has_aliases()
                || was_forwarded
                || document.header.type_name.as_deref().is_some_and(is_alias),
            has_migrated: versions.has_migrated(),
            hints: None,
            moves: moves_in(&document.file),
            was_forwarded,
            imported,
            inherited,
        })
    }

    fn with_hints_of<'a>(
        &self,
        hints: Option<Value>,
        layers: impl Iterator<Item = &'a Value>,
    ) -> Option<Value> {
        let of_base = |id: &str| self.cache.get(id)?.layers.hints.as_ref();
        layers.fold(hints, |hints, layer| with_hints(hints, layer, &of_base))
    }

    /// An error about the first of these prototypes that exists, and so is broken rather than gone.
    fn broken_instance(&self, missing: &[(AssetId, Error)]) -> Option<Error> {
        let exists = |(id, cause): &&(AssetId, Error)| {
            cause.kind() != ErrorKind::NotFound
                || (self.document(id.as_str()).is_ok()
                    && !self.content.unlisted().is_removed(id.as_str()))
        };
        let (id, cause) = missing.iter().find(exists)?;
        Some(cause.leading_to(&format!("it holds an instance of `{id}`, which cannot be used: ")))
    }

    /// No data is no fields for a struct, and the default for any other type.
    fn blank_data(&self, type_name: &str) -> Value {
        let info = self.registry.find(type_name).filter(|info| info.layout != Layout::Struct);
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
}

/// A bound on how deep `data` nests, from its layers and its sources. Measuring the data itself
/// would mean visiting every instance in it.
fn data_depth(data: &Value, layers: &Layers, sources: &Sources<'_>) -> usize {
    if sources.parents.is_empty() && layers.iter().next().is_none() {
        return depth_of(data);
    }
    let own = layers.iter().map(depth_of).max().unwrap_or(0);
    let instances = sources.instances.iter().map(|base| base.depth).max().unwrap_or(0);
    sources.parents.iter().map(|parent| parent.depth).fold(own + instances, usize::max)
}

fn depth_of(value: &Value) -> usize {
    1 + value.children().map(depth_of).max().unwrap_or(0)
}

pub(super) fn too_many_ancestors() -> Error {
    Error::new(ErrorKind::Limit, format!("it inherits from more than {MAX_ANCESTORS} assets"))
}
