//! Reads a root asset straight into its type. It gives up, with `None`, at whatever it is unsure of.

use std::any::Any;

use asset_core::__private::{
    Kind, Mode, Reader, Record, Style, ViewMut, field_mut, marker, run_on_load, same_name,
};

use super::Built;
use super::input::Input;
use super::plan::{Plan, Plans};
use crate::format::FORMAT;
use crate::guard::guarded;
use crate::{Descriptor, Key, MAX_DEPTH, Reflect, Registry, Value};

pub(super) fn asset<'a>(
    input: &mut impl Input<'a>,
    id: &str,
    plans: &mut Plans,
    registry: &Registry,
) -> Option<Built> {
    let (mut cursor, mut seen) = (input.enter(false)?, 0_u32);
    let (mut type_name, mut versions, mut built) = (None, Value::Null, None);
    while input.has_more(false, &mut cursor)? {
        let key = input.key()?;
        let mut once = |bit: u32| (seen & 1 << bit == 0).then(|| seen |= 1 << bit);
        match &*key {
            "format" => {
                once(0).and(input.integer().filter(|it| *it == i64::from(FORMAT)).map(drop))?
            }
            "id" => once(1).and(input.pass_text(Some(id)))?,
            "type" => type_name = Some(once(2).and(input.text())?),
            "name" => once(3).and(input.pass_text(None))?,
            "group" => once(4).and(input.pass_text(None))?,
            "category" => once(5).and(input.pass_text(None))?,
            "source" => once(6).and(input.pass_text(None))?,
            "template" => once(7).and(input.flag().map(drop))?,
            "excluded" => once(8).and(input.flag().map(drop))?,
            "versions" if built.is_none() => versions = once(9).and(input.value())?,
            "data" if built.is_none() => {
                let plan = plans
                    .of(type_name.as_ref()?, registry)
                    .filter(|plan| is_current(plan, &versions, registry))?;
                let read = || {
                    let mut value = data(input, plan, registry)?;
                    if plan.may_have_on_load {
                        run_on_load(&mut *value);
                    }
                    Some(value)
                };
                let value = guarded(plan.descriptor, "", read).ok()??;
                built = Some(Built {
                    value: value.reflect_into_asset()?,
                    sources: Vec::new(),
                    may_refer: plan.may_refer,
                    findings: None,
                });
            }
            _ => return None,
        }
    }
    built.filter(|_| seen & 1 << 1 != 0 && input.is_done())
}

fn is_current(plan: &Plan, stated: &Value, registry: &Registry) -> bool {
    let is_todays = |(name, version): (&Key, &Value)| {
        registry
            .find(name.written())
            .is_some_and(|info| version.as_integer() == Some(info.version.unwrap_or(1)))
    };
    stated.as_object().map_or(stated.is_null(), |all| all.iter().all(is_todays))
        && plan
            .versions
            .iter()
            .all(|(name, version)| stated[&**name].as_integer() == Some(*version))
}

fn data<'a>(
    input: &mut impl Input<'a>,
    plan: &Plan,
    registry: &Registry,
) -> Option<Box<dyn Reflect>> {
    let (descriptor, reader) = (plan.descriptor, Reader::new(registry, Mode::Exact));
    match plain_struct(descriptor).zip(descriptor.default).filter(|_| plan.is_plain) {
        Some((record, default)) => {
            let mut value = default();
            fields(input, &mut *value, record, &reader.for_new_value()).map(|()| value)
        }
        None if matches!(descriptor.kind, Kind::Trait) => None,
        None => reader.build(descriptor, &self_contained(input)?).ok(),
    }
}

/// The fields of a struct that is written as an object of them.
fn plain_struct(descriptor: &'static Descriptor) -> Option<&'static Record> {
    let Kind::Struct(record) = &descriptor.kind else { return None };
    (record.style == Style::Named && record.len() <= 64 && descriptor.notation().is_none())
        .then_some(record)
}

fn fields<'a>(
    input: &mut impl Input<'a>,
    target: &mut dyn Reflect,
    record: &'static Record,
    reader: &Reader<'_>,
) -> Option<()> {
    let (mut cursor, mut seen, mut next) = (input.enter(false)?, 0_u64, 0);
    while input.has_more(false, &mut cursor)? {
        let key = input.key().filter(|key| !key.starts_with('$'))?;
        let index = if record.names.get(next).is_some_and(|name| same_name(name, &key)) {
            next
        } else {
            record.position(&key)?
        };
        (seen, next) = ((seen >> index & 1 == 0).then_some(seen | 1 << index)?, index + 1);
        let is_read = target
            .reflect_field_mut(index)
            .map_or(Some(false), |field| common(input, field, reader))?;
        if !is_read {
            reader.fill(field_mut(target, record, index), &self_contained(input)?).ok()?;
        }
    }
    for index in (0..record.options.len()).filter(|index| seen >> index & 1 == 0) {
        record.default(index).inspect(|default| field_mut(target, record, index).put(default()));
    }
    Some(())
}

/// Reads a field of one of the commonest types, and says whether it was one.
#[inline]
fn common<'a>(
    input: &mut impl Input<'a>,
    field: &mut dyn Reflect,
    reader: &Reader<'_>,
) -> Option<bool> {
    match field.reflect_view_mut() {
        ViewMut::F32(number) => *number = input.narrow_float()?,
        ViewMut::F64(number) => *number = input.float()?,
        ViewMut::U32(number) => *number = input.integer()?.try_into().ok()?,
        ViewMut::I32(number) => *number = input.integer()?.try_into().ok()?,
        ViewMut::Bool(flag) => *flag = input.flag()?,
        ViewMut::Text(text) => *text = input.text()?.into_owned(),
        ViewMut::List(list) => {
            let Some(floats) = (list as &mut dyn Any).downcast_mut::<Vec<f32>>() else {
                return Some(false);
            };
            let mut cursor = input.enter(true)?;
            *floats = Vec::with_capacity(cursor);
            while input.has_more(true, &mut cursor)? {
                floats.push(input.narrow_float()?);
            }
        }
        ViewMut::Record => {
            let Some(record) = plain_struct(field.descriptor()) else { return Some(false) };
            fields(input, field, record, reader)?;
        }
        _ => return Some(false),
    }
    Some(true)
}

/// The value here, if inheritance would leave it as it is.
fn self_contained<'a>(input: &mut impl Input<'a>) -> Option<Value> {
    fn is_plain(value: &Value) -> bool {
        let is_idle = |key: &Key| {
            key.text().is_some()
                || [marker::TYPE, marker::VARIANT, marker::VALUE, marker::SOME, marker::ORDERED]
                    .contains(&key)
        };
        match value {
            Value::List(items) => items.iter().all(is_plain),
            Value::Object(object) => {
                object.iter().all(|(key, item)| is_idle(key) && is_plain(item))
            }
            _ => true,
        }
    }
    let mut value = input.value().filter(|value| !value.is_deeper_than(MAX_DEPTH / 2))?;
    // A keyed list with nothing to override is its items.
    if crate::inherit::key_field(&value).is_some() && value.as_object()?.len() == 2 {
        value = value.as_object_mut()?.remove(marker::ITEMS)?;
    }
    is_plain(&value).then_some(value)
}
