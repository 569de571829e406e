//! Overrides that change what they inherit: `$add`, `$multiply` and `$append`.

use asset_core::__private::marker::{self, live};

use super::adjusted::adjusted;
use super::complete::completed;
use super::guide::{Guide, merges_into, tags_of};
use super::keyed::{by_key, key_field, key_of};
use super::live_keys::{change_each_object, first_key};
use super::overlay::overlay;
use crate::{Key, Number, Value, ValueError};

const OPERATIONS: [&Key; 3] = [live::ADD, live::MULTIPLY, live::APPEND];

pub(crate) fn is_relative(layer: &Value) -> bool {
    layer.as_object().is_some_and(|object| OPERATIONS.iter().any(|key| object.contains(*key)))
}

pub(crate) fn holds_relative(layer: &Value) -> bool {
    first_key(layer, |key| OPERATIONS.contains(&key)).is_some()
}

pub(super) fn check_form(relative: &Value) -> Result<(), ValueError> {
    let is_append = relative.get(live::APPEND).is_some();
    for (key, operand) in relative.as_object().into_iter().flat_map(|object| object.iter()) {
        if key == live::APPEND {
            operand.as_list().ok_or_else(|| ValueError::expected("a list to append", operand))?;
        } else if OPERATIONS.contains(&key) && !is_append {
            let number = operand.as_number().filter(|number| number.is_finite());
            number
                .ok_or_else(|| ValueError::expected("a number to add or multiply by", operand))?;
        } else if key != live::BASE && key != live::WHOLE {
            return Err(ValueError::new(
                "a relative override has `$append`, or else `$multiply` and `$add`, and no other key",
            ));
        }
    }
    Ok(())
}

/// `None` if there is no number or list to apply it to.
pub(super) fn result(relative: &Value, inherited: Option<&Value>) -> Option<Value> {
    let base = inherited.or(relative.get(live::BASE))?;
    if let Some(items) = relative.get(live::APPEND) {
        return Some(base.as_list()?.iter().chain(items.as_list()?).cloned().collect());
    }
    let base = base.as_number()?;
    let factor = relative.get(live::MULTIPLY).and_then(Value::as_number);
    let term = relative.get(live::ADD).and_then(Value::as_number);
    let exact = || {
        let product = base.as_i128()?.checked_mul(factor.map_or(Some(1), Number::as_i128)?)?;
        product.checked_add(term.map_or(Some(0), Number::as_i128)?)
    };
    if let Some(whole) = exact() {
        return Some(whole.into());
    }
    let product = base.as_f64() * factor.map_or(1.0, Number::as_f64);
    let number = without_noise(product + term.map_or(0.0, Number::as_f64), 15);
    Some(if relative.get(live::WHOLE).is_some() {
        (number.round() as i128).into()
    } else {
        number.into()
    })
}

/// So that 0.1 and 0.2 make 0.3.
pub(super) fn without_noise(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

/// `layer` without its relative overrides, and without the plain lists that have one as an item.
pub(crate) fn without_relatives(layer: &Value) -> Value {
    let is_dropped = |value: &Value| {
        is_relative(value) || value.as_list().is_some_and(|items| items.iter().any(is_relative))
    };
    let mut rest = if is_dropped(layer) { Value::Null } else { layer.clone() };
    change_each_object(&mut rest, &|object| object.retain(|_, value| !is_dropped(value)));
    rest
}

/// Notes in each relative override what it applies to. That takes the types, for their defaults and
/// their rounding, and `overlay` has none.
pub(crate) fn with_relative_bases(
    layer: Value,
    inherited: Option<&Value>,
    guide: Guide<'_>,
) -> Value {
    if !holds_relative(&layer) {
        return layer;
    }
    let mut layer = layer;
    // Completing costs as much as the whole asset, and only a default needs it.
    if changes_only_stated_numbers(&layer, inherited) {
        note_bases(&mut layer, Around { inherited, without: inherited }, guide);
        return layer;
    }
    let complete = |data: &Value| completed(data, None, guide);
    let inherited_in_full = inherited.map(complete);
    let without =
        overlay(inherited, &without_relatives(&layer), guide.bases).as_ref().map(complete);
    note_bases(
        &mut layer,
        Around { inherited: inherited_in_full.as_ref(), without: without.as_ref() },
        guide,
    );
    layer
}

/// Whether each relative override has an inherited number, and is reached by plain keys alone.
fn changes_only_stated_numbers(layer: &Value, inherited: Option<&Value>) -> bool {
    match (layer, inherited) {
        _ if is_relative(layer) => inherited.is_some_and(|base| base.as_number().is_some()),
        (Value::Object(object), Some(Value::Object(base))) => object.iter().all(|(key, inner)| {
            key == marker::PATCH
                || (key.text().is_some() && changes_only_stated_numbers(inner, base.get(key)))
        }),
        _ => !holds_relative(layer),
    }
}

/// What stands at a place of a layer.
#[derive(Clone, Copy)]
struct Around<'a> {
    inherited: Option<&'a Value>,
    /// In the result, if the layer had no relative overrides.
    without: Option<&'a Value>,
}

impl<'a> Around<'a> {
    fn map(self, step: impl Fn(&'a Value) -> Option<&'a Value>) -> Around<'a> {
        Around { inherited: self.inherited.and_then(&step), without: self.without.and_then(&step) }
    }
}

fn note_bases(layer: &mut Value, around: Around<'_>, guide: Guide<'_>) {
    if is_relative(layer) {
        return note_base(layer, around.inherited.or(around.without), guide);
    } else if let Some(whole) = layer.get_mut(marker::REPLACE) {
        return note_bases(whole, Around { inherited: None, ..around }, guide);
    } else if let Some(field) = key_field(layer).map(str::to_owned) {
        return note_in_keyed_list(layer, &field, around, guide);
    }
    let adjusted = adjusted(around.inherited, layer, guide.bases);
    let around = Around { inherited: adjusted.as_ref().or(around.inherited), ..around };
    // What is in a plain list goes by its position, and so needs the prototype of an instance itself.
    let merged_into = around.inherited.filter(|inherited| merges_into(layer, inherited));
    let prototype = guide.bases.of(layer).filter(|_| merged_into.is_none());
    let prototype =
        prototype.filter(|_| holds_relative(layer)).map(|data| completed(data, None, guide));
    let tags = tags_of(layer, around.without);
    match layer {
        Value::List(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                note_bases(item, around.map(|list| list.as_list()?.get(index)), guide.item(index));
            }
        }
        Value::Object(object) => {
            let around = Around { inherited: merged_into.or(prototype.as_ref()), ..around };
            for (key, inner) in object.iter_mut() {
                note_bases(inner, around.map(|outer| outer.get(key)), guide.entry(&tags, key));
            }
        }
        _ => {}
    }
}

fn note_in_keyed_list(list: &mut Value, field: &str, around: Around<'_>, guide: Guide<'_>) {
    let [inherited, without] = [around.inherited, around.without].map(|list| {
        by_key(list.and_then(Value::as_list).unwrap_or_default(), field).unwrap_or_default()
    });
    let Some(Value::List(items)) = list.get_mut(marker::ITEMS) else { return };
    for (index, item) in items.iter_mut().enumerate() {
        let Some(key) = key_of(item, field) else { continue };
        let around =
            Around { inherited: inherited.get(&key).copied(), without: without.get(&key).copied() };
        note_bases(item, around, guide.item(index));
    }
}

fn note_base(relative: &mut Value, base: Option<&Value>, guide: Guide<'_>) {
    let base = base.filter(|base| result(relative, Some(base)).is_some());
    let Some(object) = relative.as_object_mut() else { return };
    object.remove(live::BASE);
    object.extend(base.map(|base| (live::BASE.clone(), base.clone())));
    if guide.bare().shape.integer_limits().is_some() {
        object.insert(live::WHOLE, true);
    }
}

/// `previous`, which appends, changed so that it gives `desired`. `None` if no append does.
pub(super) fn still_appending(
    previous: &Value,
    inherited: Option<&Value>,
    desired: &Value,
) -> Option<Value> {
    previous.get(live::APPEND)?;
    let base = inherited.or(previous.get(live::BASE))?.as_list()?;
    let added = desired.as_list()?.strip_prefix(base)?;
    let mut layer = previous.clone();
    *layer.get_mut(live::APPEND)? = added.to_vec().into();
    Some(layer)
}
