//! Reads lists, sets and maps from a `Value`.

use std::any::TypeId;
use std::collections::HashMap;

use super::read::{Mode, Reader};
use super::{check_capacity, key_for, variant_key};
use crate::assemble::Parts;
use crate::describe::descriptor::Kind;
use crate::ops::navigate::item_key;
use crate::part::PartMut;
use crate::value::marker;
use crate::view::{Map, ViewMut};
use crate::{Descriptor, Reflect, Value, ValueError};

type Outcome<T = ()> = Result<T, ValueError>;

fn items(value: &Value) -> Outcome<&[Value]> {
    let list = value.get(marker::ITEMS).unwrap_or(value).as_list();
    list.ok_or_else(|| ValueError::expected("a list", value))
}

fn exactly(length: usize, value: &Value) -> Outcome<&[Value]> {
    let items = value.as_list().filter(|items| items.len() == length);
    items.ok_or_else(|| ValueError::expected(&format!("a list of {length}"), value))
}

/// Whether a type that is written as text may also be written as other JSON of the same spelling.
pub(super) fn may_be_other(descriptor: &Descriptor) -> bool {
    match &descriptor.kind {
        Kind::Option(_) => true,
        Kind::Pointer(target) => may_be_other(target()),
        Kind::Struct(record) if record.is_wrapper() => {
            matches!(record.types[0]().kind, Kind::Option(_))
        }
        _ => descriptor.type_id == TypeId::of::<Value>(),
    }
}

impl Reader<'_> {
    pub(super) fn build_array(
        &self,
        array: &Descriptor,
        item: &'static Descriptor,
        length: usize,
        value: &Value,
    ) -> Outcome<Box<dyn Reflect>> {
        let inner = self.inner()?;
        let items = exactly(length, value)?.iter().enumerate();
        let parts =
            items.map(|(index, value)| inner.build(item, value).map_err(|e| e.within(index)));
        Ok(array.assemble(&mut Parts::of(0, parts.collect::<Result<_, _>>()?)))
    }

    pub(super) fn build_whole_list(
        &self,
        list: &Descriptor,
        item: &'static Descriptor,
        value: &Value,
    ) -> Outcome<Box<dyn Reflect>> {
        let values = items(value)?;
        check_capacity(list, values.len())?;
        let build = |(index, value)| self.build(item, value).map_err(|error| error.within(index));
        let parts = values.iter().enumerate().map(build).collect::<Outcome<_>>()?;
        Ok(list.assemble(&mut Parts::of(0, parts)))
    }

    /// `target` is a list or an array.
    pub(super) fn fill_list(
        &self,
        target: &mut dyn Reflect,
        key: Option<&str>,
        value: &Value,
    ) -> Outcome {
        let descriptor = target.descriptor();
        let ViewMut::List(list) = target.reflect_view_mut() else {
            unreachable!("the caller has looked")
        };
        let Kind::List(item) = descriptor.kind else {
            return exactly(list.length(), value)?.iter().enumerate().try_for_each(
                |(index, value)| {
                    let target = list.item_mut(index).expect("the length was checked");
                    self.fill(PartMut::Reflect(target), value).map_err(|error| error.within(index))
                },
            );
        };
        let values = items(value)?;
        check_capacity(descriptor, values.len())?;
        // Such a list is copied whole for each item that comes or goes.
        let is_whole = descriptor.capacity().is_some();
        let mut old_items = HashMap::new();
        for index in (0..list.length()).rev().filter(|_| self.mode == Mode::Update) {
            let old = match list.item(index) {
                Some(item) if is_whole => item.reflect_boxed(),
                _ => list.remove(index),
            };
            let identity = key.and_then(|key| item_key(&*old, key));
            old_items.insert(identity.unwrap_or_else(|| key_for(&index.into())), old);
        }
        list.clear();
        let mut gathered = Vec::new();
        for (index, value) in values.iter().enumerate() {
            let identity = || key_for(key.and_then(|key| value.get(key)).unwrap_or(&index.into()));
            let old = if old_items.is_empty() { None } else { old_items.remove(&identity()) };
            let new = self.renew(old, item(), value).map_err(|error| error.within(index))?;
            if is_whole {
                gathered.push(new);
            } else {
                list.insert(index, &mut Parts::one(new));
            }
        }
        if is_whole {
            PartMut::Reflect(target).put(descriptor.assemble(&mut Parts::of(0, gathered)));
        }
        Ok(())
    }

    fn renew(
        &self,
        old: Option<Box<dyn Reflect>>,
        descriptor: &'static Descriptor,
        value: &Value,
    ) -> Outcome<Box<dyn Reflect>> {
        match old {
            Some(mut old) => self.fill(PartMut::Reflect(&mut *old), value).map(|()| old),
            None => self.build(descriptor, value),
        }
    }

    pub(super) fn fill_set(
        &self,
        set: &mut dyn Map,
        key: &'static Descriptor,
        value: &Value,
    ) -> Outcome {
        set.clear();
        for (index, value) in items(value)?.iter().enumerate() {
            set.insert(&mut Parts::one(
                self.build(key, value).map_err(|error| error.within(index))?,
            ));
        }
        Ok(())
    }

    pub(super) fn fill_map(
        &self,
        map: &mut dyn Map,
        key_type: &'static Descriptor,
        item: &'static Descriptor,
        value: &Value,
    ) -> Outcome {
        let object = value.as_object().ok_or_else(|| ValueError::expected("an object", value))?;
        let mut entries = Vec::with_capacity(object.len());
        for (written, value) in object.iter() {
            let Some(text) = written.text() else { continue };
            let entry = self.map_key(key_type, text).and_then(|key| {
                let old = if self.mode == Mode::Update { map.remove(&*key) } else { None };
                Ok((written, key, self.renew(old, item, value)?))
            });
            entries.push(entry.map_err(|error| error.within(text))?);
        }
        map.clear();
        for (written, key, item) in entries {
            if map.get(&*key).is_some() {
                let message = "this key is given twice, in different spellings; keep one";
                return Err(ValueError::new(message).within(written));
            }
            map.insert(&mut Parts::two(key, item));
        }
        Ok(())
    }

    /// The key of a map, from its text: that text itself if the type takes it, or else its JSON.
    pub(crate) fn map_key(
        &self,
        descriptor: &'static Descriptor,
        text: &str,
    ) -> Outcome<Box<dyn Reflect>> {
        // An enum with a variant for unknown names would take any text for that one.
        let has_data = matches!(descriptor.kind, Kind::Enum(_)) && text.ends_with(['}', ')']);
        let as_text = || self.build(descriptor, &text.into());
        let parsed = || text.parse().ok().or_else(|| variant_key::parse(text));
        let as_json = || parsed().map(|json: Value| self.build(descriptor, &json));
        if has_data || may_be_other(descriptor) {
            return match as_json() {
                Some(Err(error)) if has_data => as_text().or(Err(error)),
                parsed => parsed.and_then(Result::ok).map_or_else(as_text, Ok),
            };
        }
        as_text().or_else(|error| as_json().unwrap_or(Err(error)))
    }
}
