//! A layer that is being edited.

use super::carry::Carrier;
use super::guide::Guide;
use super::overrides::overrides;
use super::route::{Route, pinned};
use crate::Value;

pub(crate) struct Draft<'a> {
    pub(crate) guide: Guide<'a>,
    pub(crate) carrier: Carrier<'a>,
    pub(crate) inherited: Option<&'a Value>,
    pub(crate) layer: Option<Value>,
    /// What the layer resolves to.
    pub(crate) data: Value,
    /// That data as the editing side sees it: with defaults, and perhaps without what is unknown.
    pub(crate) seen: Value,
}

impl Draft<'_> {
    /// Stores what differs between `after` and what was seen.
    pub(crate) fn change_to(&mut self, after: Value) {
        if after != self.seen {
            let data = self.carrier.carry(Some(&self.data), &self.seen, &after, self.guide);
            self.store(data);
            self.seen = after;
        }
    }

    /// Like `change_to`, but what `given` names at `route` is stored even if it does not differ.
    pub(crate) fn set(&mut self, after: Value, route: &Route<'_>, given: &Value) {
        let inherits = self.inherited.is_some() || !self.guide.bases.is_empty();
        self.change_to(pinned(&self.seen, &after, route, given, inherits));
        self.change_to(after);
    }

    pub(crate) fn store(&mut self, data: Value) {
        self.layer = overrides(self.inherited, &data, self.layer.as_ref(), self.guide);
        self.data = data;
    }
}
