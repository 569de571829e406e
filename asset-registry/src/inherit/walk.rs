//! Visits the places of a layer.

use asset_core::__private::{key_for, marker};

use super::adjusted::adjusted;
use super::guide::{Content, Guide, Part, tags_of};
use super::keyed::{by_key, key_field, key_of};
use super::normalise::normalised;
use super::overlay::is_stale;
use super::relative;
use crate::metadata::TypeInfo;
use crate::{FieldPath, Key, Step, Value};

/// One place of a layer. `$replace` is seen through.
pub(crate) struct Node<'a, 'v> {
    pub(crate) path: &'v [Step],
    pub(crate) value: &'v Value,
    /// What it is merged into. Without one it stands for itself.
    pub(crate) base: Option<&'v Value>,
    /// Whether the place that holds it is merged into something.
    pub(crate) is_override: bool,
    /// Whether it is an object that would merge, but that no prototype gives yet.
    pub(crate) is_open: bool,
    /// Whether its base is the asset that its own `$prototype` names.
    pub(crate) starts_instance: bool,
    /// Whether a prototype has anything at this place.
    pub(crate) has_inherited: bool,
    /// Whether what it overrides is gone.
    pub(crate) is_stale: bool,
    /// The relative override here. `value` is then its result, if it has one.
    pub(crate) relative: Option<&'v Value>,
    pub(crate) tags: Value,
    pub(crate) guide: Guide<'a>,
}

type Visit<'f> = dyn FnMut(&Node<'_, '_>) -> bool + 'f;

/// Calls `visit` with each place, outer ones first. It says whether to go further in.
pub(crate) fn walk(
    layer: &Value,
    inherited: Option<&Value>,
    guide: Guide<'_>,
    visit: &mut Visit<'_>,
) {
    Walk { path: Vec::new(), visit, is_deep: false }.place(
        layer,
        inherited,
        inherited.is_some(),
        guide,
    );
}

/// Like `walk`, and an opaque value is then visited again by its traced shape.
pub(crate) fn walk_deep(
    layer: &Value,
    inherited: Option<&Value>,
    guide: Guide<'_>,
    visit: &mut Visit<'_>,
) {
    Walk { path: Vec::new(), visit, is_deep: true }.place(
        layer,
        inherited,
        inherited.is_some(),
        guide,
    );
}

impl<'a> Node<'a, '_> {
    /// The types that stand at this place, outermost first.
    pub(crate) fn types(&self) -> impl Iterator<Item = &'a TypeInfo> + use<'a> {
        let is_absent =
            self.value.is_null() && self.guide.bare().is_nullable && self.guide.part != Part::Slot;
        self.guide.newtypes().chain(self.guide.type_info(&self.tags).filter(|_| !is_absent))
    }

    /// The entries or items that this place drops, each with whether its base has it.
    pub(crate) fn removals(&self) -> impl Iterator<Item = (FieldPath, bool)> {
        let items = key_field(self.value).and_then(|field| by_key(self.base?.as_list()?, field));
        let keys = self.value.get(marker::REMOVE).and_then(Value::as_list).unwrap_or_default();
        keys.iter().map(key_for).map(move |key| {
            let step = Step::from(&key);
            let is_there = match &items {
                Some(items) => items.contains_key(&key),
                None => self.base.is_some_and(|base| base.key_at(&step).is_ok()),
            };
            (self.path.iter().cloned().chain([step]).collect(), is_there)
        })
    }
}

struct Walk<'b, 'f> {
    is_deep: bool,
    path: Vec<Step>,
    visit: &'b mut Visit<'f>,
}

impl Walk<'_, '_> {
    fn place(
        &mut self,
        value: &Value,
        inherited: Option<&Value>,
        is_override: bool,
        guide: Guide<'_>,
    ) {
        if let Some(whole) = value.get(marker::REPLACE) {
            // Nothing merges into `null`.
            return self.place(whole, Some(&Value::Null), is_override, guide);
        }
        let relative = Some(value).filter(|value| relative::is_relative(value));
        let result = relative.and_then(|relative| relative::result(relative, None));
        let adjusted = adjusted(inherited, value, guide.bases);
        let inherited = adjusted.as_ref().or(inherited);
        let value = result.as_ref().unwrap_or(value);
        let field = key_field(value);
        let base = match field {
            Some(_) => inherited.filter(|list| list.as_list().is_some()),
            None => guide.base_of(value, inherited),
        };
        let tags = if value.as_object().is_some() { tags_of(value, base) } else { Value::Null };
        let is_open = is_override
            && inherited.is_none()
            && value.as_object().is_some()
            && (field.is_some() || guide.is_always_there(value));
        let starts_instance =
            base.is_some_and(|base| inherited.is_none_or(|it| !std::ptr::eq(it, base)));
        let node = Node {
            path: &self.path,
            value,
            base,
            is_override,
            is_open,
            starts_instance,
            has_inherited: inherited.is_some(),
            is_stale: is_stale(value, base),
            relative,
            tags,
            guide,
        };
        if !(self.visit)(&node) {
            return;
        }
        let (tags, length) = (node.tags, self.path.len());
        if self.is_deep && matches!(guide.content(&tags), Content::Whole) {
            return self.opaque(value, inherited, is_override, guide);
        }
        let mut below = |step: Option<Step>, value, inherited, guide| {
            self.path.extend(step);
            self.place(value, inherited, base.is_some() || is_open, guide);
            self.path.truncate(length);
        };
        if let Some(items) = value.get(marker::ITEMS).unwrap_or(value).as_list() {
            let old = field.and_then(|field| by_key(base?.as_list()?, field)).unwrap_or_default();
            for (index, item) in items.iter().enumerate() {
                let key = field.and_then(|field| key_of(item, field));
                let inherited = key.as_ref().and_then(|key| old.get(key).copied());
                below(
                    Some(key.as_ref().map_or(index.into(), Step::from)),
                    item,
                    inherited,
                    guide.item(index),
                );
            }
        } else if let Value::Object(object) = value {
            let is_whole = matches!(guide.content(&tags), Content::Whole);
            for (key, item) in object.iter().filter(|(key, _)| !is_whole && holds_data(key)) {
                let step = key.text().map(Step::from);
                below(step, item, base.and_then(|base| base.get(key)), guide.entry(&tags, key));
            }
        }
    }

    fn opaque(
        &mut self,
        value: &Value,
        inherited: Option<&Value>,
        is_override: bool,
        guide: Guide<'_>,
    ) {
        if let Some(content) = value.get(marker::VALUE) {
            return self.place(content, None, is_override, guide.entry(value, marker::VALUE));
        } else if value.is_null() && guide.bare().is_nullable {
            return;
        }
        if let Some(inside) = guide.inside(value) {
            self.place(value, inherited, is_override, inside);
        } else if let Some(shape) = guide.stand_in() {
            let own = Guide {
                is_traced: true,
                has_linked_code: guide.has_linked_code,
                ..guide.as_own(&shape)
            };
            if let Ok(today) = normalised(value, None, own, None) {
                self.place(&today, None, is_override, own);
            }
        }
    }
}

pub(crate) fn holds_data(key: &Key) -> bool {
    key.text().is_some() || key == marker::VALUE || key == marker::SOME
}
