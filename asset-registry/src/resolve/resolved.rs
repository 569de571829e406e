//! An asset with everything that it inherits.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use crate::inherit::layer_paths::Move;
use crate::inherit::{Bases, Carrier, Draft, Guide, completed, overlay_in_place};
use crate::metadata::Shape;
use crate::store::document::Document;
use crate::{Asset, AssetId, Error, Registry, Value};

pub(crate) struct Resolved {
    pub(crate) document: Arc<Document>,
    pub(crate) parents: Vec<Arc<Resolved>>,
    /// The asset before its patches, and after each. It is empty if it has none.
    pub(crate) stages: Vec<Arc<Resolved>>,
    pub(crate) ancestor_count: usize,
    pub(crate) type_name: String,
    pub(crate) shape: Shape,
    pub(crate) bases: Bases,
    /// The prototypes of its own instances that cannot be used, and why.
    pub(crate) missing: Vec<(AssetId, Error)>,
    /// About an instance in its data, at any depth, whose prototype exists but is broken.
    /// A game must not get a scene in which a typo has emptied an entity.
    pub(crate) broken_instance: Option<Error>,
    pub(crate) layers: Layers,
    /// All its layers together. Fields that no file gives are absent.
    pub(crate) data: Value,
    /// How many values its own layer has, and all its layers, with each instance written out.
    pub(crate) own_size: u64,
    pub(crate) size: u64,
    /// The data nests no deeper than this.
    pub(super) depth: usize,
    /// Whether it or anything that it is made from has renamed or moved something.
    pub(super) has_moves: bool,
    pub(crate) typed: OnceLock<Typed>,
    /// Why it must not load, once that has been asked.
    pub(crate) refusal: OnceLock<Option<Error>>,
}

/// How an asset's data came about, which only edits and checks need.
#[derive(Clone)]
pub(crate) struct Layers {
    /// The layer that an importer gave.
    pub(crate) imported: Option<Value>,
    /// What the ancestors and that layer give.
    pub(crate) inherited: Option<Value>,
    /// What the asset's own file adds, in today's version and under today's names.
    pub(crate) own: Option<Value>,
    pub(crate) hints: Option<Value>,
    pub(crate) moves: Vec<Move>,
    /// Whether its file has overrides at places that a source has moved since.
    pub(crate) was_forwarded: bool,
    pub(crate) has_migrated: bool,
    /// Whether its file has an older name of a type, a field or a variant.
    pub(crate) has_aliases: bool,
    /// A type in the data that needs a migration which this program lacks.
    pub(crate) blocked_by: Option<OldVersion>,
    /// Whether its data is in a file whose loader this program lacks.
    pub(crate) lacks_loader: bool,
}

impl Layers {
    /// What the asset's own file gives, in the order in which that applies.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Value> {
        self.imported.iter().chain(&self.own)
    }
}

/// The shared copy.
#[derive(Clone)]
pub(crate) struct Typed {
    pub(crate) value: Arc<dyn Asset>,
    pub(crate) is_shared_type: bool,
}

/// The prototypes of the instances that an edit concerns.
#[derive(Default)]
pub(crate) struct EditBases {
    pub(crate) stored: Bases,
    /// As the editing side sees them.
    pub(crate) seen: Bases,
}

impl From<Box<dyn Asset>> for Typed {
    fn from(value: Box<dyn Asset>) -> Typed {
        Typed {
            is_shared_type: crate::registry::inherited::is_shared(value.descriptor()),
            value: value.into(),
        }
    }
}

impl Resolved {
    #[inline]
    pub(crate) fn id(&self) -> &AssetId {
        &self.document.header.id
    }

    pub(super) fn with_data(&self, data: Value) -> Resolved {
        Resolved {
            data,
            document: Arc::clone(&self.document),
            parents: self.parents.clone(),
            stages: self.stages.clone(),
            type_name: self.type_name.clone(),
            shape: self.shape.clone(),
            bases: self.bases.clone(),
            missing: self.missing.clone(),
            broken_instance: self.broken_instance.clone(),
            layers: self.layers.clone(),
            typed: OnceLock::new(),
            refusal: OnceLock::new(),
            ..*self
        }
    }

    /// What instances are copied from, if it is loaded, is exactly a `T` and may be instantiated.
    #[inline]
    pub(crate) fn original<T: Asset>(&self) -> Option<&T> {
        let may_load = matches!(self.refusal.get(), Some(None));
        let typed = self.typed.get().filter(|typed| may_load && !typed.is_shared_type)?;
        (&*typed.value as &dyn Any).downcast_ref().filter(|_| !self.document.header.is_template)
    }

    pub(crate) fn guide<'a>(&'a self, registry: &'a Registry) -> Guide<'a> {
        Guide::new(registry, &self.shape)
            .with_bases(&self.bases)
            .with_hints(self.layers.hints.as_ref())
    }

    /// The data, with defaults for the fields that no file gives.
    pub(crate) fn complete(&self, registry: &Registry) -> Value {
        completed(&self.data, None, self.guide(registry))
    }

    /// Starts an edit by someone who sees the data as `seen`.
    pub(crate) fn draft<'a>(
        &'a self,
        seen: Value,
        registry: &'a Registry,
        bases: &'a EditBases,
    ) -> Draft<'a> {
        Draft {
            guide: self.guide(registry).with_bases(&bases.stored),
            carrier: Carrier { seen_bases: &bases.seen },
            inherited: self.layers.inherited.as_ref(),
            layer: self.layers.own.clone(),
            data: self.data.clone(),
            seen,
        }
    }

    /// The asset and its patches, in the order in which their layers apply.
    pub(crate) fn givers(&self) -> impl DoubleEndedIterator<Item = &Resolved> {
        let unpatched = self.stages.is_empty().then_some(self);
        unpatched.into_iter().chain(self.stages.iter().map(|stage| &**stage))
    }

    /// Its ancestors in the order they apply, and then the asset itself.
    pub(crate) fn lineage(&self) -> Vec<&Resolved> {
        let mut lineage = ancestors(&self.parents);
        lineage.push(self);
        lineage
    }
}

/// Each ancestor once and before its descendants. The prototype listed first comes last, and wins.
pub(crate) fn ancestors(parents: &[Arc<Resolved>]) -> Vec<&Resolved> {
    let mut order = Vec::new();
    let mut seen = foldhash::HashSet::default();
    let mut way = vec![(None, parents.iter())];
    while let Some((_, left)) = way.last_mut() {
        match left.next_back() {
            Some(next) if seen.insert(next.id()) => way.push((Some(&**next), next.parents.iter())),
            Some(_) => {}
            None => order.extend(way.pop().and_then(|(done, _)| done)),
        }
    }
    order
}

/// The layers applied one after the other.
pub(crate) fn overlaid<'a>(
    layers: impl Iterator<Item = &'a Value>,
    bases: &Bases,
) -> Option<Value> {
    let mut data = None;
    for layer in layers {
        overlay_in_place(&mut data, layer, bases);
    }
    data
}

/// Data that needs a migration which this program lacks.
#[derive(Clone)]
pub(crate) struct OldVersion {
    pub(crate) type_name: String,
    /// The asset or patch whose file has the data.
    pub(crate) holder: AssetId,
}
