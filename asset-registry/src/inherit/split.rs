//! Takes the override at one path out of a layer.

use asset_core::__private::{key_for, marker};

use super::adjusted::adjusted;
use super::guide::{Guide, TAGS, tags_of};
use super::keyed::{key_field, key_of};
use super::overlay::{is_partial, is_stale};
use super::relative::is_relative;
use crate::{AssetId, Key, Object, Step, Value};

/// A layer in two parts.
#[derive(Default)]
pub(crate) struct Split {
    pub(crate) kept: Option<Value>,
    /// A layer that holds only the override: for the asset, or else for `instance`.
    pub(crate) taken: Option<Value>,
    /// The innermost instance that this layer starts on the way, and the steps that lie within it.
    pub(crate) instance: Option<(AssetId, usize)>,
    /// The steps that lie within a value which the layer replaces as a whole. Nothing is taken then.
    pub(crate) within_whole: Option<usize>,
    /// Whether the way leads through an override whose base is gone.
    pub(crate) is_stale: bool,
    /// Whether the place is a field that its type does not have.
    pub(crate) is_unknown: bool,
}

pub(crate) fn split(
    layer: &Value,
    inherited: Option<&Value>,
    steps: &[Step],
    guide: Guide<'_>,
) -> Split {
    let adjusted = adjusted(inherited, layer, guide.bases);
    let inherited = adjusted.as_ref().or(inherited);
    let base = guide.base_of(layer, inherited);
    let is_stale = is_stale(layer, base);
    let Some((step, rest)) = steps.split_first() else {
        return Split { taken: Some(layer.clone()), is_stale, ..Split::default() };
    };
    let mut parts = match (layer, key_field(layer)) {
        (Value::Object(list), Some(field)) => item(list, field, inherited, step, rest, guide),
        (Value::Object(object), _) if !object.contains(marker::REPLACE) && !is_relative(layer) => {
            entry(object, base, steps, guide)
        }
        _ => {
            return Split {
                kept: Some(layer.clone()),
                within_whole: Some(steps.len()),
                ..Split::default()
            };
        }
    };
    let starts_instance =
        !is_partial(layer) && inherited.is_none_or(|it| !super::guide::merges_into(layer, it));
    let link = super::bases::link(layer).filter(|_| starts_instance);
    if let Some(id) = link.filter(|_| parts.instance.is_none()) {
        parts.instance = Some((id.into(), steps.len()));
        parts
            .taken
            .as_mut()
            .and_then(Value::as_object_mut)
            .and_then(|it| it.remove(marker::PROTOTYPE));
    }
    // An object that is left without overrides goes too, unless it is what makes the value exist.
    let is_needless = link.is_none()
        && (base.is_some()
            || is_stale
            || (key_field(layer).is_some() && inherited.is_some())
            || guide.is_always_there(layer));
    if parts.taken.is_some()
        && is_needless
        && parts.kept.as_ref().is_some_and(|kept| says_nothing(kept, None))
    {
        parts.kept = None;
    }
    Split { is_stale: is_stale || parts.is_stale, ..parts }
}

fn says_nothing(layer: &Value, key_field: Option<&str>) -> bool {
    let is_idle = |(key, value): (&Key, &Value)| {
        TAGS.contains(&key)
            || [marker::PATCH, marker::KEY, marker::ORDERED, marker::live::ASIDE].contains(&key)
            || (key_field.is_some() && key.text() == key_field)
            || (key == marker::ITEMS && value.as_list().is_some_and(<[Value]>::is_empty))
    };
    layer.as_object().is_some_and(|object| object.iter().all(is_idle))
}

/// The markers of `object`, around one more entry.
fn around(object: &Object, key: &Key, value: Value) -> Value {
    let mut shell = object.clone();
    shell.retain(|key, _| TAGS.contains(&key) || [marker::PATCH, marker::KEY].contains(&key));
    if shell.contains(marker::KEY) {
        shell.insert(marker::ITEMS, Vec::new());
    }
    shell.insert(key, value);
    shell.into()
}

/// Moves `name` from the `$remove` of `object` to a layer of its own.
fn removal(object: &Object, name: &str, rest: &[Step]) -> Option<Split> {
    let listed = object.get(marker::REMOVE)?.as_list().filter(|_| rest.is_empty())?;
    let (taken, others): (Vec<Value>, _) =
        listed.iter().cloned().partition(|key| key_for(key).text() == Some(name));
    let mut kept = object.clone();
    if others.is_empty() {
        kept.remove(marker::REMOVE)
    } else {
        kept.insert(marker::REMOVE, others)
    };
    (!taken.is_empty()).then(|| Split {
        kept: Some(kept.into()),
        taken: Some(around(object, marker::REMOVE, taken.into())),
        ..Split::default()
    })
}

fn entry(object: &Object, base: Option<&Value>, steps: &[Step], guide: Guide<'_>) -> Split {
    if object.contains(marker::live::SWAP) && steps[0].text() == marker::PROTOTYPE.written() {
        let mut kept = object.clone();
        kept.retain(|key, _| key != marker::PROTOTYPE && key != marker::live::SWAP);
        let taken = around(object, marker::live::SWAP, true.into());
        return Split { kept: Some(kept.into()), taken: Some(taken), ..Split::default() };
    }
    let layer = Value::from(object.clone());
    let tags = tags_of(&layer, base);
    let named = guide.key_named(&tags, steps[0].text());
    let (key, rest) =
        match [marker::VALUE, marker::SOME].into_iter().find(|key| object.contains(*key)) {
            Some(wrapper) => (wrapper.clone(), steps),
            None if object.contains(&named) => (named, &steps[1..]),
            None => (
                layer.key_at(&steps[0]).ok().filter(|key| key.text().is_some()).unwrap_or(named),
                &steps[1..],
            ),
        };
    let Some(own) = object.get(&key) else {
        let untouched = || Split { kept: Some(layer.clone()), ..Split::default() };
        return key.text().and_then(|name| removal(object, name, rest)).unwrap_or_else(untouched);
    };
    let inner = guide.entry(&tags, &key);
    let mut parts = split(own, base.and_then(|base| base.get(&key)), rest, inner);
    parts.is_unknown |= guide.fields(&tags).is_some() && inner.field.is_none();
    let mut kept = object.clone();
    match parts.kept.take() {
        Some(value) => kept.insert(&key, value),
        None => kept.remove(&key),
    };
    if parts.instance.is_none() {
        parts.taken = parts.taken.map(|taken| around(object, &key, taken));
    }
    Split { kept: Some(kept.into()), ..parts }
}

fn item(
    list: &Object,
    field: &str,
    inherited: Option<&Value>,
    step: &Step,
    rest: &[Step],
    guide: Guide<'_>,
) -> Split {
    let is_it =
        |item: &Value| key_of(item, field).is_some_and(|key| key.text() == Some(step.text()));
    let mut items = list.get(marker::ITEMS).and_then(Value::as_list).unwrap_or_default().to_vec();
    let index =
        items.iter().position(is_it).filter(|_| !matches!(rest, [only] if only.text() == field));
    let Some(index) = index else {
        let untouched = || Split { kept: Some(list.clone().into()), ..Split::default() };
        return removal(list, step.text(), rest).unwrap_or_else(untouched);
    };
    let old =
        inherited.and_then(Value::as_list).and_then(|old| old.iter().find(|item| is_it(item)));
    let own = items.remove(index);
    let mut parts = split(&own, old, rest, guide.item(index));
    let overrides_item =
        is_partial(&own) || old.is_some_and(|old| super::guide::merges_into(&own, old));
    let is_spent =
        |kept: &Value| parts.taken.is_some() && overrides_item && says_nothing(kept, Some(field));
    if let Some(kept) = parts.kept.take().filter(|kept| !is_spent(kept)) {
        items.insert(index, kept);
    }
    if let Some(taken) = parts.taken.as_mut().filter(|_| parts.instance.is_none()) {
        if let Some(fields) = taken.as_object_mut().filter(|_| !rest.is_empty()) {
            fields.insert(field, own[field].clone());
        }
        *taken = around(list, marker::ITEMS, vec![taken.clone()].into());
    }
    let mut kept = list.clone();
    kept.insert(marker::ITEMS, items);
    Split { kept: Some(kept.into()), ..parts }
}
