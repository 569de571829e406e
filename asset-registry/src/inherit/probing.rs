//! Takes relative overrides through a migration, which is code that knows only plain values.
//!
//! The migration runs on stand-ins. Where its result follows a stand-in is where the override
//! belongs now, and how it follows gives the new amount.

use asset_core::__private::marker::live;

use super::live_keys::change_each_object;
use super::relative::{check_form, is_relative, without_noise};
use crate::{Value, ValueError};

type Outcome<T = Value> = Result<T, ValueError>;

/// Stand-ins lie this far apart. Twice the first fits any integer type, and the second outlasts a division.
const STRIDES: [f64; 2] = [60.0, 60_000.0];
/// What is left of a number that a migration has worked out as `f32`.
const DIGITS: usize = 6;

pub(super) fn migrated_with_relatives(
    layer: &Value,
    migrate: &dyn Fn(Value) -> Outcome,
) -> Outcome {
    let mut layer = layer.clone();
    // It changes nothing, and nothing could show where it belongs.
    let is_idle = |value: &Value| {
        value.get(live::APPEND).and_then(Value::as_list).is_some_and(<[Value]>::is_empty)
    };
    change_each_object(&mut layer, &|object| object.retain(|_, value| !is_idle(value)));
    let mut relatives = Vec::new();
    replace_relatives(&mut layer.clone(), &mut |relative| {
        relatives.push(relative.clone());
        Value::Null
    });
    relatives.iter().try_for_each(check_form)?;

    let run = |probed: Option<(usize, Value)>| {
        let mut plain = layer.clone();
        let mut numbers = 0..;
        replace_relatives(&mut plain, &mut |relative| match (&probed, numbers.next()) {
            (Some((wanted, value)), Some(number)) if *wanted == number => value.clone(),
            _ => stand_ins(relative, STRIDES[0]).swap_remove(0),
        });
        migrate(plain)
    };
    let mut migrated = run(None)?;
    for (number, relative) in relatives.iter().enumerate() {
        for stride in STRIDES {
            let probes =
                stand_ins(relative, stride).into_iter().map(|value| run(Some((number, value))));
            let results = match probes.collect::<Outcome<Vec<Value>>>() {
                // The small stand-ins have left no trace, so the migration drops the value.
                Err(_) if stride != STRIDES[0] => break,
                results => results?,
            };
            if restore(&mut migrated, &Vec::from_iter(&results), relative)? {
                break;
            }
        }
    }
    Ok(migrated)
}

fn replace_relatives(value: &mut Value, replacement: &mut dyn FnMut(&Value) -> Value) {
    match value {
        _ if is_relative(value) => *value = replacement(value),
        Value::List(items) => {
            items.iter_mut().for_each(|item| replace_relatives(item, replacement))
        }
        Value::Object(object) => {
            object.iter_mut().for_each(|(_, inner)| replace_relatives(inner, replacement))
        }
        _ => {}
    }
}

/// For a list, its items once and twice. For a number, a low and a high one, and then each with the amount added.
fn stand_ins(relative: &Value, stride: f64) -> Vec<Value> {
    if let Some(items) = relative.get(live::APPEND).and_then(Value::as_list) {
        return vec![items.to_vec().into(), [items, items].concat().into()];
    }
    let term = relative.get(live::ADD).and_then(Value::as_f64).unwrap_or(0.0);
    // An unsigned number must stay above zero.
    let low = stride + (-term).max(0.0).ceil();
    [low, 2.0 * low, low + term, 2.0 * low + term].map(plain_number).into()
}

fn plain_number(number: f64) -> Value {
    if number.fract() == 0.0 { (number as i128).into() } else { number.into() }
}

/// Puts the override back wherever the `results` differ, and says whether they do.
fn restore(migrated: &mut Value, results: &[&Value], relative: &Value) -> Outcome<bool> {
    if results.iter().all(|result| *result == results[0]) {
        return Ok(false);
    }
    if let Some(carried) = carried(migrated, results, relative) {
        *migrated = carried;
        return Ok(true);
    }
    let lost = || {
        ValueError::new(
            "the migration does something to a value that its relative override cannot follow; set a plain value there",
        )
    };
    let count = migrated.children().count();
    if count == 0 || results.iter().any(|result| result.children().count() != count) {
        return Err(lost());
    }
    let mut parts: Vec<_> = results.iter().map(|result| result.children()).collect();
    let mut restore_next = |inner: &mut Value| {
        let results: Vec<&Value> = parts.iter_mut().filter_map(Iterator::next).collect();
        restore(inner, &results, relative).map(drop)
    };
    match migrated {
        Value::List(items) => items.iter_mut().try_for_each(restore_next)?,
        Value::Object(object) => {
            object.iter_mut().try_for_each(|(_, inner)| restore_next(inner))?
        }
        _ => return Err(lost()),
    }
    Ok(true)
}

/// The override for this very place, if the results here are its stand-ins in another unit.
fn carried(migrated: &Value, results: &[&Value], relative: &Value) -> Option<Value> {
    if let [once, twice] = results {
        let once = once.as_list()?;
        let is_doubled = twice.as_list()? == [once, once].concat();
        return is_doubled.then(|| Value::object([(live::APPEND, migrated.clone())]));
    }
    migrated.as_number()?;
    let numbers: Vec<f64> = results.iter().map(|result| result.as_f64()).collect::<Option<_>>()?;
    let [low, high, low_added, high_added] = numbers[..] else { return None };
    let is_near =
        |left: f64, right: f64| (left - right).abs() <= high.abs().max(high_added.abs()) * 1e-5;
    let mut carried = relative.clone();
    if relative.get(live::MULTIPLY).is_some() && !is_near(2.0 * low, high) {
        return None;
    }
    if let Some(term) = carried.get_mut(live::ADD) {
        let added = low_added - low;
        is_near(added, high_added - high).then_some(())?;
        let is_unchanged = term
            .as_f64()
            .is_some_and(|old| without_noise(old, DIGITS) == without_noise(added, DIGITS));
        if !is_unchanged {
            *term = plain_number(if added.fract() == 0.0 {
                added
            } else {
                without_noise(added, DIGITS)
            });
        }
    }
    Some(carried)
}
