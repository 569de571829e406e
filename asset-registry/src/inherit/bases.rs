//! Objects that are instances of other assets: `{"$prototype": id, ..overrides}`.

use std::collections::BTreeMap;

use asset_core::__private::marker;

use crate::{AssetId, Value};

/// The data that such objects start from, by asset. An asset that cannot be used is absent.
#[derive(Clone, Default)]
pub(crate) struct Bases(BTreeMap<AssetId, Value>);

pub(super) static NO_BASES: Bases = Bases(BTreeMap::new());

impl Bases {
    pub(crate) fn insert(&mut self, id: &AssetId, data: &Value) {
        let Some(fields) = data.as_object() else { return };
        let others = fields.iter().filter(|(key, _)| *key != marker::PROTOTYPE);
        let entries = [(marker::PROTOTYPE, id.into())].into_iter();
        let tagged = Value::object(entries.chain(others.map(|(key, it)| (key, it.clone()))));
        self.0.insert(id.clone(), tagged);
    }

    pub(crate) fn extend(&mut self, other: &Bases) {
        self.0.extend(other.0.iter().map(|(id, data)| (id.clone(), data.clone())));
    }

    pub(crate) fn contains(&self, id: &AssetId) -> bool {
        self.0.contains_key(id)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn get(&self, id: &str) -> Option<&Value> {
        self.0.get(id)
    }

    /// What `object` is an instance of.
    pub(super) fn of(&self, object: &Value) -> Option<&Value> {
        self.get(link(object)?)
    }
}

pub(crate) fn link(object: &Value) -> Option<&str> {
    let link = object.get(marker::PROTOTYPE)?;
    link.as_id().map(AssetId::as_str).or(link.as_str()).filter(|id| !id.is_empty())
}

/// The prototype of each instance in `value`, with repeats, and the number of values in it.
pub(crate) fn instance_links(value: &Value) -> (Vec<AssetId>, u64) {
    let mut links = Vec::new();
    let mut count = 0;
    value.visit(&mut |_, inner| {
        count += 1;
        links.extend(link(inner).map(AssetId::from));
        true
    });
    (links, count)
}
