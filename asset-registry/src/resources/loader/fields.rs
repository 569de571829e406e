//! Fills a struct from an asset's data, field by field. `None` leaves the asset to the resolver.

use std::any::Any;

use asset_core::__private::{
    FieldOption, Kind, Reader, Record, Style, ViewMut, field_mut, marker, same_name,
};

use super::input::Input;
use crate::{Descriptor, Key, MAX_DEPTH, Reflect, Value};

/// What the data is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    /// All that an asset has, and the value is new.
    Root,
    /// What differs from a prototype, and the value is that prototype's.
    Overrides,
}

pub(super) struct Filler<'r> {
    pub(super) reader: Reader<'r>,
    pub(super) part: Part,
    /// Whether the root's data has every field of every struct. If not, an override of a part of
    /// a struct may have to bring defaults with it.
    pub(super) is_complete: bool,
}

/// The fields of a struct that is written as an object of them.
pub(super) fn plain_struct(descriptor: &'static Descriptor) -> Option<&'static Record> {
    let Kind::Struct(record) = &descriptor.kind else { return None };
    (record.style == Style::Named && record.len() <= 64 && descriptor.notation().is_none())
        .then_some(record)
}

impl Filler<'_> {
    pub(super) fn fields<'a>(
        &mut self,
        input: &mut impl Input<'a>,
        target: &mut dyn Reflect,
        record: &'static Record,
    ) -> Option<()> {
        let mut cursor = input.enter(false)?;
        let mut seen = 0_u64;
        let mut likely = 0;
        while input.has_more(false, &mut cursor)? {
            let key = input.key().filter(|key| !key.starts_with('$'))?;
            let is_likely = record.names.get(likely).is_some_and(|name| same_name(name, &key));
            let index = if is_likely { likely } else { record.position(&key)? };
            if seen & 1 << index != 0 {
                return None;
            }
            seen |= 1 << index;
            likely = index + 1;
            let is_read = match target.reflect_field_mut(index) {
                Some(field) => self.common(input, field)?,
                None => false,
            };
            if !is_read {
                self.other(input, target, record, index)?;
            }
        }
        if self.part == Part::Root && seen.count_ones() as usize != record.len() {
            self.is_complete = false;
            for index in (0..record.options.len()).filter(|index| seen & 1 << index == 0) {
                if let Some(default) = record.default(index) {
                    field_mut(target, record, index).put(default());
                }
            }
        }
        Some(())
    }

    /// Reads a field of one of the commonest types, and says whether it was one.
    #[inline]
    fn common<'a>(&mut self, input: &mut impl Input<'a>, field: &mut dyn Reflect) -> Option<bool> {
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
                if self.part == Part::Overrides && !self.is_complete {
                    return None;
                }
                self.fields(input, field, record)?;
            }
            _ => return Some(false),
        }
        Some(true)
    }

    fn other<'a>(
        &self,
        input: &mut impl Input<'a>,
        target: &mut dyn Reflect,
        record: &'static Record,
        index: usize,
    ) -> Option<()> {
        if self.part == Part::Root {
            return self
                .reader
                .fill(field_mut(target, record, index), &self_contained(input)?)
                .ok();
        }
        let value = input.value().filter(is_left_as_it_is)?;
        let may_be_unset = value.is_null()
            || value.as_id().is_some_and(|id| id.is_empty())
            || value.as_str() == Some("")
            || value.as_list().is_some();
        if !replaces_whole(record, index, &value) || (record.is_required(index) && may_be_unset) {
            return None;
        }
        field_mut(target, record, index)
            .put(self.reader.build(record.types[index](), &value).ok()?);
        Some(())
    }
}

/// Whether an override of this field takes the place of what is inherited, rather than merging with it.
fn replaces_whole(record: &Record, index: usize, value: &Value) -> bool {
    if value.as_object().is_some()
        || record.has(index, |option| matches!(option, FieldOption::Key(_)))
    {
        return false;
    }
    let mut descriptor = record.types[index]();
    loop {
        match &descriptor.kind {
            Kind::Option(_) if value.is_null() => return true,
            Kind::Option(inner) | Kind::Pointer(inner) => descriptor = inner(),
            Kind::Plain | Kind::Id | Kind::Reference(_) | Kind::Foreign(_) => return true,
            Kind::List(_) | Kind::Array(..) | Kind::Set(_) => return value.as_list().is_some(),
            Kind::Struct(inner) if inner.is_wrapper() => return replaces_whole(inner, 0, value),
            Kind::Struct(inner) => {
                return inner.style != Style::Named
                    && value.as_list().is_some_and(|items| items.len() == inner.len());
            }
            Kind::Enum(variants) => {
                let variant = value.as_str().and_then(|name| variants.position(name));
                return variant
                    .is_some_and(|variant| variants.records[variant].style == Style::Unit);
            }
            Kind::Map(..) | Kind::Trait => return false,
        }
    }
}

/// The value here, if inheritance would leave it as it is.
pub(super) fn self_contained<'a>(input: &mut impl Input<'a>) -> Option<Value> {
    let mut value = input.value()?;
    // A keyed list with nothing to override is its items.
    if crate::inherit::key_field(&value).is_some() && value.as_object()?.len() == 2 {
        value = value.as_object_mut()?.remove(marker::ITEMS)?;
    }
    Some(value).filter(is_left_as_it_is)
}

fn is_left_as_it_is(value: &Value) -> bool {
    let is_idle = |key: &Key| {
        key.text().is_some()
            || [marker::TYPE, marker::VARIANT, marker::VALUE, marker::SOME, marker::ORDERED]
                .contains(&key)
    };
    let mut is_plain = !value.is_deeper_than(MAX_DEPTH / 2);
    value.visit(&mut |key, _| {
        is_plain &= key.is_none_or(is_idle);
        is_plain
    });
    is_plain
}
