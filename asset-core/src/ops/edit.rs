//! Changes one place in a reflected value. What fails changes nothing.

use super::navigate::{
    ListKey, existing_key, field_index, get_mut, item_index, item_key, parse_key, position, reach,
    unwrapped,
};
use crate::assemble::{Parts, create};
use crate::describe::descriptor::Kind;
use crate::link::TypeLookup;
use crate::notation::check_capacity;
use crate::notation::read::{Mode, Reader};
use crate::part::{PartMut, copied_fields, variant_of};
use crate::view::{List, ViewMut};
use crate::{Descriptor, Key, Reflect, Step, Value, ValueError};

type Outcome<T = ()> = Result<T, ValueError>;

#[derive(Clone, Copy)]
pub enum Edit<'a> {
    /// Sets the value at the path, which may be a new key of a map.
    Set(&'a Value),
    /// Adds to the list or set at the path, at an index or the end; without a value, a new one.
    Insert(Option<usize>, Option<&'a Value>),
    /// Takes out the item or entry at the path.
    Remove,
    /// Moves the item at the path to an index of its list.
    Move(usize),
    Switch(&'a str),
}

type Build<'a> = &'a dyn Fn(&'static Descriptor, &Value) -> Outcome<Box<dyn Reflect>>;
/// Approves a new value before it is put in place.
type Check<'a> = &'a dyn Fn(&dyn Reflect) -> Outcome;

pub fn apply(
    root: &mut dyn Reflect,
    steps: &[Step],
    edit: Edit<'_>,
    types: &dyn TypeLookup,
    check: Check<'_>,
) -> Outcome {
    apply_in_place(root, steps, edit, types, check).or_else(|error| {
        let depth = (0..steps.len()).find(|depth| is_whole_record(root, &steps[..*depth]));
        let (above, below) = steps.split_at(depth.ok_or(error)?);
        let owner = container(get_mut(root, above)?)?;
        apply_to_copy(owner, below, edit, types, check).map_err(|error| error.under(above))
    })
}

fn apply_in_place(
    root: &mut dyn Reflect,
    steps: &[Step],
    edit: Edit<'_>,
    types: &dyn TypeLookup,
    check: Check<'_>,
) -> Outcome {
    let reader = Reader::new(types, Mode::Set);
    let build = |descriptor, value: &Value| {
        reader.build(descriptor, value).and_then(|built| check(&*built).map(|()| built))
    };
    let here = |error: ValueError| error.under(steps);
    match (edit, steps.split_last()) {
        (Edit::Set(value), last) => {
            if let Some((last, above)) = last
                && let Ok(PartMut::Reflect(parent)) = unwrapped(get_mut(root, above)?)
                && add_entry(parent, last, value, &build).map_err(here)?
            {
                return Ok(());
            }
            let target = get_mut(root, steps)?;
            let mut copy = target.shared().boxed();
            reader
                .fill(PartMut::Reflect(&mut *copy), value)
                .and_then(|()| check(&*copy))
                .map_err(here)?;
            target.put(copy);
            Ok(())
        }
        (Edit::Insert(index, value), _) => {
            let (part, owner) = reach(root, steps)?;
            container(part).and_then(|list| insert(list, owner, index, value, &build)).map_err(here)
        }
        (Edit::Switch(name), _) => container(get_mut(root, steps)?)
            .and_then(|value| switch(value, name, &reader))
            .map_err(here),
        (Edit::Remove | Edit::Move(_), Some((last, above))) => {
            let (part, owner) = reach(root, above)?;
            let to = if let Edit::Move(to) = edit { Some(to) } else { None };
            let taken = container(part).and_then(|parent| take(parent, owner, last, to));
            taken.map_err(|error| error.under(above))
        }
        (_, None) => Err(ValueError::new("expected the path of an item, found an empty path")),
    }
}

fn is_whole_record(root: &mut dyn Reflect, steps: &[Step]) -> bool {
    let Ok(value) = get_mut(root, steps).and_then(container) else { return false };
    matches!(value.descriptor().kind, Kind::Struct(_))
        && matches!(value.reflect_view_mut(), ViewMut::Whole)
}

/// Edits a copy of one field of a struct that lends out none, and assembles the struct again.
fn apply_to_copy(
    owner: &mut dyn Reflect,
    steps: &[Step],
    edit: Edit<'_>,
    types: &dyn TypeLookup,
    check: Check<'_>,
) -> Outcome {
    let (_, index) = field_index(owner, &steps[0])?;
    let mut fields = copied_fields(owner);
    apply(&mut *fields[index], &steps[1..], edit, types, check)
        .map_err(|error| error.under(&steps[..1]))?;
    let changed = owner.descriptor().assemble(&mut Parts::of(0, fields));
    PartMut::Reflect(owner).put(changed);
    Ok(())
}

fn container(part: PartMut<'_>) -> Outcome<&mut dyn Reflect> {
    match unwrapped(part)? {
        PartMut::Reflect(value) => Ok(value),
        PartMut::Foreign(..) => {
            Err(ValueError::new("a field saved through serde is set as a whole"))
        }
    }
}

fn not_a(expected: &str, found: &Descriptor) -> ValueError {
    ValueError::new(format!("expected {expected}, found `{}`", found.name()))
}

/// Adds `value` under a key that the map lacks. False if `parent` is no map, or has the key.
fn add_entry(
    parent: &mut dyn Reflect,
    step: &Step,
    value: &Value,
    build: Build<'_>,
) -> Outcome<bool> {
    let descriptor = parent.reflect_descriptor();
    match (parent.reflect_view_mut(), &descriptor.kind) {
        (ViewMut::Map(map), Kind::Map(_, item)) => {
            let key = parse_key(descriptor, step)?;
            let is_new = map.get(&*key).is_none();
            if is_new {
                map.insert(&mut Parts::two(key, build(item(), value)?));
            }
            Ok(is_new)
        }
        (ViewMut::Value(parent), _) if parent.key_at(step).is_err() => {
            let object = parent.as_object_mut();
            Ok(object.map(|object| object.insert(step.text(), value.clone())).is_some())
        }
        _ => Ok(false),
    }
}

fn insert(
    target: &mut dyn Reflect,
    owner: ListKey,
    index: Option<usize>,
    value: Option<&Value>,
    build: Build<'_>,
) -> Outcome {
    let descriptor = target.reflect_descriptor();
    let new = |item: &'static Descriptor| match value {
        Some(value) => build(item, value),
        None => create(item).ok_or_else(|| not_a("a value for an item without a default", item)),
    };
    let place = |length: usize| index.map_or(Ok(length), |at| position(&at.into(), length + 1));
    match (target.reflect_view_mut(), &descriptor.kind) {
        (ViewMut::List(list), Kind::List(item)) => {
            let (index, item) = (place(list.length())?, new(item())?);
            check_capacity(descriptor, list.length() + 1)?;
            check_key_is_free(list, owner, &*item)?;
            list.insert(index, &mut Parts::one(item));
        }
        (ViewMut::Set(set), Kind::Set(item)) => set.insert(&mut Parts::one(new(item())?)),
        (ViewMut::Value(Value::List(items)), _) => {
            items.insert(place(items.len())?, value.cloned().unwrap_or_default());
        }
        _ => return Err(not_a("a list or a set", descriptor)),
    }
    Ok(())
}

fn check_key_is_free(list: &dyn List, owner: ListKey, item: &dyn Reflect) -> Outcome {
    let Some(field) = owner.and_then(|(record, index)| record.list_key(index)) else {
        return Ok(());
    };
    let key = item_key(item, field);
    if (0..list.length()).any(|index| list.item(index).and_then(|old| item_key(old, field)) == key)
    {
        let text = key.as_ref().and_then(Key::text).unwrap_or_default();
        return Err(ValueError::new(format!(
            "the list already has an item whose `{field}` is `{text}`"
        )));
    }
    Ok(())
}

/// Takes out what `step` names, and puts it back at `to` if that is given.
fn take(parent: &mut dyn Reflect, owner: ListKey, step: &Step, to: Option<usize>) -> Outcome {
    let descriptor = parent.reflect_descriptor();
    let place = |length| to.map(|to| position(&to.into(), length)).transpose();
    match (parent.reflect_view_mut(), &descriptor.kind, to) {
        (ViewMut::List(list), Kind::List(_), _) => {
            let (from, to) = (item_index(list, step, owner)?, place(list.length())?);
            let item = list.remove(from);
            if let Some(to) = to {
                list.insert(to, &mut Parts::one(item));
            }
        }
        (ViewMut::Value(Value::List(items)), ..) => {
            let (from, to) = (position(step, items.len())?, place(items.len())?);
            let item = items.remove(from);
            if let Some(to) = to {
                items.insert(to, item);
            }
        }
        (ViewMut::Map(map) | ViewMut::Set(map), _, None) => {
            map.remove(&*existing_key(map, descriptor, step)?);
        }
        (ViewMut::Value(value), _, None) => {
            let key = value.key_at(step)?;
            value.as_object_mut().and_then(|object| object.remove(&key));
        }
        (.., None) => return Err(not_a("a list, a map or a set", descriptor)),
        (.., Some(_)) => return Err(not_a("a list", descriptor)),
    }
    Ok(())
}

fn switch(target: &mut dyn Reflect, name: &str, reader: &Reader<'_>) -> Outcome {
    let descriptor = target.reflect_descriptor();
    let Kind::Enum(variants) = &descriptor.kind else { return Err(not_a("an enum", descriptor)) };
    if variants.position(name) != Some(variant_of(target)) {
        PartMut::Reflect(target).put(reader.build(descriptor, &name.into())?);
    }
    Ok(())
}
