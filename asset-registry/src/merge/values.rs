//! Merges one place of a file.

use asset_core::__private::marker;

use super::members::{Members, kind};
use super::{Conflict, Side, Three};
use crate::inherit::{is_partial, key_field};
use crate::{Object, Step, Value};

pub(super) type Values<'a> = Three<Option<&'a Value>>;

/// What the way to a place has shown about it.
#[derive(Clone, Copy, Default)]
pub(super) struct Place<'a> {
    /// It holds overrides, so an object goes when its last override does.
    pub(super) is_sparse: bool,
    /// Its members come and go as wholes, as components do.
    pub(super) holds_entries: bool,
    /// It is such a member.
    pub(super) is_entry: bool,
    /// The key field, if it is an item of a keyed list.
    pub(super) item_key: Option<&'a str>,
    /// Nothing says which side changed it, so any difference is a conflict.
    pub(super) has_no_base: bool,
    /// It is in the project file or the saved types, whose lists are sets or go by `name`.
    pub(super) is_settings: bool,
}

pub(super) struct Merger {
    /// Whose value is taken at a conflict.
    pub(super) winner: Side,
    pub(super) path: Vec<Step>,
    pub(super) conflicts: Vec<Conflict>,
}

impl Merger {
    pub(super) fn new(winner: Side) -> Merger {
        Merger { winner, path: Vec::new(), conflicts: Vec::new() }
    }

    pub(super) fn within<R>(&mut self, step: Step, merge: impl FnOnce(&mut Merger) -> R) -> R {
        self.path.push(step);
        let result = merge(self);
        self.path.pop();
        result
    }

    pub(super) fn note_conflict(&mut self, Three { base, ours, theirs }: Three<Option<Value>>) {
        self.conflicts.push(Conflict {
            path: self.path.iter().cloned().collect(),
            base,
            ours,
            theirs,
        });
    }

    pub(super) fn conflict(&mut self, values: Values<'_>) -> Option<Value> {
        self.note_conflict(values.map(|value| value.cloned()));
        self.winner.pick(values.ours, values.theirs).cloned()
    }

    pub(super) fn value(&mut self, values: Values<'_>, place: Place<'_>) -> Option<Value> {
        let is_known = !place.has_no_base || values.ours == values.theirs;
        if let Some(agreed) = values.agreed().filter(|_| is_known) {
            return agreed.cloned();
        }
        let merged = match (values.ours, values.theirs) {
            (Some(Value::List(_)), Some(Value::List(_))) => self.list(values, place).map(Some),
            (Some(ours), Some(theirs)) => self.both(values.base, ours, theirs, place).map(Some),
            _ => self.one_reverted(values, place),
        };
        merged.unwrap_or_else(|| self.conflict(values))
    }

    /// `None` unless both are objects of one kind.
    fn both(
        &mut self,
        base: Option<&Value>,
        ours: &Value,
        theirs: &Value,
        mut place: Place<'_>,
    ) -> Option<Value> {
        // An override that was written by hand leaves its tags to the prototype.
        let is_bare =
            |it: &Value, other: &Value| is_partial(other) && kind(it) == kind(&Value::Null);
        let is_alike = kind(ours) == kind(theirs)
            || (base.is_none() && (is_bare(ours, theirs) || is_bare(theirs, ours)));
        // Parts of two durations make a third. What was a name has become two variants in serde's form.
        let is_duration = ours.get("secs").is_some() && ours.get("nanos").is_some();
        if is_duration
            || is_relative(ours)
            || is_relative(theirs)
            || (base.is_some_and(|it| it.as_str().is_some()) && kind(ours) == kind(&Value::Null))
        {
            return None;
        }
        let common = base.filter(|base| kind(base) == kind(ours)).and_then(Members::of);
        let is_new = common.is_none();
        // Two new items under one key are two things, and no mix of them is what anyone meant.
        let is_whole = place.item_key.is_some() || ours.get(marker::REPLACE).is_some();
        place.has_no_base |= is_new && is_whole && !is_partial(ours) && !is_partial(theirs);
        place.is_sparse |= ours.get(marker::PROTOTYPE).is_some();
        let members = Three {
            base: common.unwrap_or_default(),
            ours: Members::of(ours).filter(|_| is_alike)?,
            theirs: Members::of(theirs)?,
        };
        let mut merged = self.members(&members, key_field(ours), place);
        // A value that one side gives outright must not come to depend on a prototype.
        if is_new && !place.has_no_base && is_partial(ours) != is_partial(theirs) {
            merged.values.remove(marker::PATCH);
        }
        Some(merged.into_value(key_field(ours).is_some()))
    }

    /// One side has dropped an object that the other has changed. That is no conflict yet if it
    /// only reverted the overrides in it. `None` if it may have meant to delete the thing itself.
    fn one_reverted(&mut self, values: Values<'_>, place: Place<'_>) -> Option<Option<Value>> {
        let (base, survivor) = (values.base?, values.ours.or(values.theirs)?);
        if is_relative(base) {
            return None;
        }
        let is_list = key_field(base).is_some();
        let is_override =
            (is_partial(base) && is_partial(survivor)) || (is_list && place.is_sparse);
        let may_be_override =
            place.is_sparse && !place.is_entry && kind(base) == kind(&Value::Null);
        if !(is_override || may_be_override) || kind(base) != kind(survivor) {
            return None;
        }
        let mut emptied = Members::of(base)?;
        let count = emptied.names().len();
        emptied.removed = Object::new();
        emptied.values.retain(|key, _| match key.text() {
            Some(name) => place.item_key == Some(name),
            None => ![marker::ORDER, marker::VALUE, marker::SOME].contains(&key),
        });
        let emptied = emptied.into_value(is_list);
        let [ours, theirs] = [values.ours, values.theirs].map(|side| side.unwrap_or(&emptied));
        let known = self.conflicts.len();
        let merged = self.both(Some(base), ours, theirs, place)?;
        // Choosing the survivor's side of a conflict would then leave only a part of its value.
        if !is_override && count > 1 && self.conflicts.len() > known {
            self.conflicts.truncate(known);
            return None;
        }
        Some(Some(merged).filter(|merged| *merged != emptied))
    }
}

/// Two sides' amounts for one value are a disagreement, even where one adds and the other multiplies.
fn is_relative(value: &Value) -> bool {
    [marker::ADD, marker::MULTIPLY, marker::APPEND].into_iter().any(|key| value.get(key).is_some())
}
