//! Follows a path through a reflected value.

use crate::describe::descriptor::{Kind, Record, Style};
use crate::link::TypeLookup;
use crate::notation::read::{Mode, Reader};
use crate::notation::write::{map_key, to_value};
use crate::notation::{key_for, variant_key};
use crate::part::{Part, PartMut, field, field_mut, record_of};
use crate::view::{List, Map, View, ViewMut};
use crate::{Descriptor, Key, MAX_DEPTH, Reflect, Step, Value, ValueError};

type Outcome<T> = Result<T, ValueError>;

/// The key field of the list that the last step reached, if that is a keyed list.
pub(super) type ListKey = Option<(&'static Record, usize)>;

/// Most paths only name fields of structs, which this follows without leaving the registers.
#[inline(always)]
pub fn get<'a>(root: &'a dyn Reflect, steps: &[Step]) -> Outcome<Part<'a>> {
    match steps.iter().try_fold(root, |value, step| value.reflect_step(step)) {
        Some(value) => Ok(Part::Reflect(value)),
        None => get_anywhere(root, steps),
    }
}

fn get_anywhere<'a>(root: &'a dyn Reflect, steps: &[Step]) -> Outcome<Part<'a>> {
    let (mut part, mut owner) = (Part::Reflect(root), None);
    for (taken, step) in steps.iter().enumerate() {
        (part, owner) =
            child(part, step, owner, 0).map_err(|error| error.under(&steps[..taken]))?;
    }
    Ok(part)
}

#[inline(always)]
pub fn get_mut<'a>(root: &'a mut dyn Reflect, steps: &[Step]) -> Outcome<PartMut<'a>> {
    let mut value = root;
    for (taken, step) in steps.iter().enumerate() {
        match named_field(value, step) {
            // A field with options may be a keyed list, which the next step must know.
            Some((record, index))
                if !record.is_irregular
                    && (taken + 1 == steps.len() || record.options(index).is_empty()) =>
            {
                value =
                    value.reflect_field_mut(index).expect("a regular record lends out its fields");
            }
            _ => return reach_from(value, steps, taken).map(|(part, _)| part),
        }
    }
    Ok(PartMut::Reflect(value))
}

pub(super) fn reach<'a>(
    root: &'a mut dyn Reflect,
    steps: &[Step],
) -> Outcome<(PartMut<'a>, ListKey)> {
    reach_from(root, steps, 0)
}

/// Follows the steps from `start` on.
fn reach_from<'a>(
    value: &'a mut dyn Reflect,
    steps: &[Step],
    start: usize,
) -> Outcome<(PartMut<'a>, ListKey)> {
    let (mut part, mut owner) = (PartMut::Reflect(value), None);
    for (taken, step) in steps.iter().enumerate().skip(start) {
        (part, owner) =
            child_mut(part, step, owner).map_err(|error| error.under(&steps[..taken]))?;
    }
    Ok((part, owner))
}

#[inline(always)]
fn named_field(value: &dyn Reflect, step: &Step) -> ListKey {
    match &value.reflect_descriptor().kind {
        Kind::Struct(record) if record.style == Style::Named => {
            Some((record, step.field_of(record)?))
        }
        _ => None,
    }
}

/// The struct or enum whose field the last step names, and that field.
pub fn owner_of<'a>(
    root: &'a dyn Reflect,
    steps: &[Step],
) -> Option<(&'a dyn Reflect, &'static Record, usize)> {
    let (last, above) = steps.split_last()?;
    let mut part = get(root, above).ok()?;
    for _ in 0..3 * MAX_DEPTH {
        part = match (part.view(), part) {
            (View::Option(Some(inner)) | View::Pointer(inner) | View::Dynamic(inner), _) => {
                inner.into()
            }
            (View::Record(_), Part::Reflect(value)) if wrapper(value.descriptor()).is_some() => {
                field(value, 0)
            }
            (View::Record(_), Part::Reflect(value)) => {
                return field_index(value, last).ok().map(|(record, index)| (value, record, index));
            }
            _ => break,
        };
    }
    None
}

fn wrapper(descriptor: &'static Descriptor) -> Option<&'static Record> {
    if let Kind::Struct(record) = &descriptor.kind {
        Some(record).filter(|r| r.is_wrapper())
    } else {
        None
    }
}

/// Steps into the options, pointers and newtypes that a path does not mention.
pub fn unwrapped(mut part: PartMut<'_>) -> Outcome<PartMut<'_>> {
    for _ in 0..3 * MAX_DEPTH {
        let PartMut::Reflect(value) = part else { return Ok(part) };
        let descriptor = value.reflect_descriptor();
        part = match (wrapper(descriptor), &descriptor.kind) {
            (Some(record), _) => field_mut(value, record, 0),
            (_, Kind::Option(_) | Kind::Pointer(_)) => {
                PartMut::Reflect(match value.reflect_view_mut() {
                    ViewMut::Pointer(inner) | ViewMut::Dynamic(inner) => inner,
                    ViewMut::Option(option) => option.content().ok_or_else(is_none)?,
                    _ => unreachable!("the view follows the kind"),
                })
            }
            _ => return Ok(PartMut::Reflect(value)),
        };
    }
    Err(ValueError::too_deep())
}

fn child<'a>(
    part: Part<'a>,
    step: &Step,
    owner: ListKey,
    hops: usize,
) -> Outcome<(Part<'a>, ListKey)> {
    let found = match (part.view(), part) {
        _ if hops > 3 * MAX_DEPTH => return Err(ValueError::too_deep()),
        (View::Option(None), _) => return Err(is_none()),
        (View::Option(Some(inner)) | View::Pointer(inner) | View::Dynamic(inner), _) => {
            return child(inner.into(), step, owner, hops + 1);
        }
        (View::Record(_), Part::Reflect(value)) if wrapper(value.descriptor()).is_some() => {
            return child(
                field(value, 0),
                step,
                Some((&value.descriptor().records()[0], 0)),
                hops + 1,
            );
        }
        (View::Record(_), Part::Reflect(value)) => {
            let (record, index) = field_index(value, step)?;
            return Ok((field(value, index), Some((record, index))));
        }
        (View::List(list), _) => list.item(item_index(list, step, owner)?),
        (View::Map(map), _) => map.get(&*existing_key(map, part.descriptor(), step)?),
        (View::Value(value), _) => Some(value.step(step)? as &dyn Reflect),
        _ => None,
    };
    Ok((found.ok_or_else(|| has_no_parts(part.descriptor(), step))?.into(), None))
}

fn child_mut<'a>(
    part: PartMut<'a>,
    step: &Step,
    owner: ListKey,
) -> Outcome<(PartMut<'a>, ListKey)> {
    let part = unwrapped(part)?;
    let descriptor = part.shared().descriptor();
    let PartMut::Reflect(value) = part else { return Err(has_no_parts(descriptor, step)) };
    if matches!(descriptor.kind, Kind::Struct(_) | Kind::Enum(_)) {
        let (record, index) = field_index(value, step)?;
        if matches!(value.reflect_view_mut(), ViewMut::Whole) {
            let message =
                format!("`{}` lends out no field to change; use `set`", descriptor.name());
            return Err(ValueError::new(message));
        }
        return Ok((field_mut(value, record, index), Some((record, index))));
    }
    let found = match value.reflect_view_mut() {
        ViewMut::List(list) => list.item_mut(item_index(list, step, owner)?),
        ViewMut::Map(map) => map.get_mut(&*existing_key(map, descriptor, step)?),
        ViewMut::Value(value) => Some(value.step_mut(step)? as &mut dyn Reflect),
        _ => None,
    };
    Ok((PartMut::Reflect(found.ok_or_else(|| has_no_parts(descriptor, step))?), None))
}

fn is_none() -> ValueError {
    ValueError::new("this option is empty; set it to a value first")
}

fn has_no_parts(descriptor: &Descriptor, step: &Step) -> ValueError {
    ValueError::new(format!(
        "`{}` is one value and has no part `{}`",
        descriptor.name(),
        step.text()
    ))
}

pub(super) fn field_index(value: &dyn Reflect, step: &Step) -> Outcome<(&'static Record, usize)> {
    let record = record_of(value).expect("the value is a record");
    let by_position =
        || step.index().filter(|at| record.style != Style::Named && *at < record.len());
    let index = step.field_of(record).or_else(by_position).ok_or_else(|| {
        let descriptor = value.descriptor();
        let owner = match &descriptor.kind {
            Kind::Enum(variants) => {
                format!(
                    "`{}::{}`",
                    descriptor.name(),
                    variants.names[crate::part::variant_of(value)]
                )
            }
            _ => format!("`{}`", descriptor.name()),
        };
        ValueError::no_such(&owner, "field", step.text(), record.names.iter().copied())
    })?;
    Ok((record, index))
}

/// The value of the field `key` of a keyed list's item.
pub(crate) fn item_key(item: &dyn Reflect, key: &str) -> Option<Key> {
    Some(key_for(&to_value(get(item, &[key.into()]).ok()?).ok()?))
}

pub(super) fn item_index(list: &dyn List, step: &Step, owner: ListKey) -> Outcome<usize> {
    let key =
        owner.filter(|_| step.position().is_none()).and_then(|(record, at)| record.list_key(at));
    let Some(key) = key else { return position(step, list.length()) };
    let keys: Vec<_> = (0..list.length()).map(|index| item_key(list.item(index)?, key)).collect();
    let texts = keys.iter().map(|key| key.as_ref().and_then(Key::text));
    let found = texts.clone().position(|text| text == Some(step.text()));
    found.ok_or_else(|| ValueError::no_such("the list", "item", step.text(), texts.flatten()))
}

pub(super) fn position(step: &Step, length: usize) -> Outcome<usize> {
    match step.index() {
        Some(index) if index < length => Ok(index),
        Some(index) => Err(ValueError::past_the_end(index, length)),
        None => Err(ValueError::new(format!("expected an index, found `{}`", step.text()))),
    }
}

/// Keys are plain data, so following a path needs no registry.
struct NoTypes;

impl TypeLookup for NoTypes {
    fn descriptor(&self, name: &str) -> Outcome<&'static Descriptor> {
        Err(ValueError::new(format!("a path cannot name a key of the polymorphic type `{name}`")))
    }
}

pub(super) fn parse_key(map: &Descriptor, step: &Step) -> Outcome<Box<dyn Reflect>> {
    let (Kind::Map(key, _) | Kind::Set(key)) = map.kind else {
        unreachable!("only maps have keys")
    };
    Reader::new(&NoTypes, Mode::Set).map_key(key(), step.text())
}

pub(super) fn existing_key(
    map: &dyn Map,
    descriptor: &Descriptor,
    step: &Step,
) -> Outcome<Box<dyn Reflect>> {
    let key = parse_key(descriptor, step)?;
    if map.get(&*key).is_some() {
        return Ok(key);
    }
    let entries = super::order::sorted_entries(map);
    let known: Vec<_> = entries.into_iter().filter_map(|(key, _)| map_key(key, 0).ok()).collect();
    Err(ValueError::no_such("the map", "key", step.text(), known.iter().filter_map(Key::text)))
}

#[doc(hidden)]
impl Value {
    /// The key of this object that `step` names: a user's, an id, or one of the notation.
    pub fn key_at(&self, step: &Step) -> Outcome<Key> {
        let object = self.as_object().ok_or_else(|| ValueError::expected("an object", self))?;
        self.find_key(step).ok_or_else(|| {
            let keys = object.keys().filter_map(Key::text);
            ValueError::no_such("the object", "key", step.text(), keys)
        })
    }

    /// Like `key_at`, without the search for a similar key that its error needs.
    pub fn find_key(&self, step: &Step) -> Option<Key> {
        let object = self.as_object()?;
        let spellings = [Key::new, Key::for_id, Key::from_written].map(|spell| spell(step.text()));
        let variant = variant_key::parse(step.text()).map(|key| key_for(&key));
        spellings.into_iter().chain(variant).find(|key| object.contains(key))
    }

    pub fn step(&self, step: &Step) -> Outcome<&Value> {
        match self {
            Value::List(items) => Ok(&items[position(step, items.len())?]),
            _ => Ok(self.get(&self.key_at(step)?).expect("the key was found")),
        }
    }

    pub fn step_mut(&mut self, step: &Step) -> Outcome<&mut Value> {
        match self {
            Value::List(items) => position(step, items.len()).map(|index| &mut items[index]),
            _ => self.key_at(step).map(|key| self.get_mut(&key).expect("the key was found")),
        }
    }
}
