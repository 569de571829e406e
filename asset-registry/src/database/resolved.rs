//! An asset with everything that it inherits.

use std::any::Any;
use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use crate::inherit::{Bases, Carrier, Draft, Guide, completed};
use crate::metadata::Shape;
use crate::store::document::Document;
use crate::{Asset, AssetId, Error, Registry, Value};

pub(super) struct Resolved {
    pub(super) document: Arc<Document>,
    pub(super) parents: Vec<Arc<Resolved>>,
    pub(super) ancestor_count: usize,
    pub(super) type_name: String,
    pub(super) shape: Shape,
    pub(super) bases: Bases,
    /// The prototypes of its own instances that cannot be used, and why.
    pub(super) missing: Vec<(AssetId, Error)>,
    /// About an instance in its data, at any depth, whose prototype exists but is broken.
    /// A game must not get a scene in which a typo has emptied an entity.
    pub(super) broken_instance: Option<Error>,
    pub(super) hints: Option<Value>,
    /// The layer that an importer gave.
    pub(super) imported: Option<Value>,
    /// What the ancestors and that layer give.
    pub(super) inherited: Option<Value>,
    /// What the asset's own file adds, in today's version and under today's names.
    pub(super) own: Option<Value>,
    /// The two together. Fields that no file gives are absent.
    pub(super) data: Value,
    pub(super) has_migrated: bool,
    /// Whether its file has an older name of a type, a field or a variant.
    pub(super) has_aliases: bool,
    /// A type in the data that needs a migration which this program lacks.
    pub(super) blocked_by: Option<String>,
    /// Whether its data is in a file whose loader this program lacks.
    pub(super) lacks_loader: bool,
    /// How many values its own layer has, and all its layers, with each instance written out.
    pub(super) own_size: u64,
    pub(super) size: u64,
    pub(super) typed: OnceLock<Typed>,
    /// Why it must not load, once that has been asked.
    pub(super) refusal: OnceLock<Option<Error>>,
}

/// The shared copy.
#[derive(Clone)]
pub(super) struct Typed {
    pub(super) value: Arc<dyn Asset>,
    pub(super) is_shared_type: bool,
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
    pub(super) fn id(&self) -> &AssetId {
        &self.document.header.id
    }

    /// What instances are copied from, if it is loaded, is exactly a `T` and may be instantiated.
    #[inline]
    pub(super) fn original<T: Asset>(&self) -> Option<&T> {
        let typed = self
            .typed
            .get()
            .filter(|it| !it.is_shared_type && matches!(self.refusal.get(), Some(None)))?;
        (&*typed.value as &dyn Any).downcast_ref().filter(|_| !self.document.header.is_template)
    }

    pub(super) fn guide<'a>(&'a self, registry: &'a Registry) -> Guide<'a> {
        Guide::new(registry, &self.shape).with_bases(&self.bases).with_hints(self.hints.as_ref())
    }

    /// The data, with defaults for the fields that no file gives.
    pub(super) fn complete(&self, registry: &Registry) -> Value {
        completed(&self.data, None, self.guide(registry))
    }

    /// Starts an edit by someone who sees the data as `seen`.
    pub(super) fn draft<'a>(
        &'a self,
        seen: Value,
        registry: &'a Registry,
        [bases, seen_bases]: &'a [Bases; 2],
    ) -> Draft<'a> {
        Draft {
            guide: self.guide(registry).with_bases(bases),
            carrier: Carrier { seen_bases },
            inherited: self.inherited.as_ref(),
            layer: self.own.clone(),
            data: self.data.clone(),
            seen,
        }
    }

    /// What its own file gives, in the order in which that applies.
    pub(super) fn layers(&self) -> impl Iterator<Item = &Value> {
        self.imported.iter().chain(&self.own)
    }

    /// Its ancestors in the order they apply, and then the asset itself.
    pub(super) fn lineage(&self) -> Vec<&Resolved> {
        let mut lineage = ancestors(&self.parents);
        lineage.push(self);
        lineage
    }
}

/// Each ancestor once and before its descendants. The prototype listed first comes last, and wins.
pub(super) fn ancestors(parents: &[Arc<Resolved>]) -> Vec<&Resolved> {
    let (mut order, mut seen) = (Vec::new(), HashSet::new());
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
