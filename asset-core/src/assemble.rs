//! Makes values: from their parts, from blanks or from their defaults.

use std::any::{Any, TypeId};
use std::sync::atomic::Ordering;

use crate::describe::descriptor::{Kind, Record};
use crate::{Descriptor, Reflect};

/// What a value is assembled from. Where no part is given, a blank one is made.
///
/// Callers give parts of the right types, and leave them out only where `has_blank` holds.
#[derive(Default)]
pub struct Parts {
    /// False for a blank, which is the case that must be quick.
    is_given: bool,
    variant: Option<usize>,
    /// The first two stand apart, so that an item or a map entry needs no vector.
    first: Option<Box<dyn Reflect>>,
    second: Option<Box<dyn Reflect>>,
    /// Last part first.
    rest: Vec<Box<dyn Reflect>>,
}

impl Parts {
    pub fn one(part: Box<dyn Reflect>) -> Parts {
        Parts { is_given: true, first: Some(part), ..Parts::default() }
    }

    pub fn two(first: Box<dyn Reflect>, second: Box<dyn Reflect>) -> Parts {
        Parts { is_given: true, first: Some(first), second: Some(second), ..Parts::default() }
    }

    pub fn of(variant: usize, mut parts: Vec<Box<dyn Reflect>>) -> Parts {
        parts.reverse();
        Parts { is_given: true, variant: Some(variant), rest: parts, ..Parts::default() }
    }

    #[inline]
    pub(crate) fn blank_variant(variant: usize) -> Parts {
        Parts { variant: Some(variant), ..Parts::default() }
    }

    /// The variant to assemble of the enum that `descriptor` describes. It is told once, so that
    /// an enum among the blank fields does not take it for its own.
    #[inline]
    pub fn variant(&mut self, descriptor: &Descriptor) -> usize {
        self.variant.take().or_else(|| blank_variant(descriptor)).unwrap_or(0)
    }

    #[inline]
    pub(crate) fn next(&mut self) -> Option<Box<dyn Reflect>> {
        self.first.take().or_else(|| self.second.take()).or_else(|| self.rest.pop())
    }

    // Not inlined: one copy for each field type is shared by all the types that have such a field.
    #[inline(never)]
    pub fn take<T: Reflect>(&mut self) -> T {
        if self.is_given { self.take_given() } else { T::reflect_assemble(self) }
    }

    /// All the parts that are left, as the items of a list.
    pub(crate) fn take_all<T: Reflect>(&mut self) -> impl Iterator<Item = T> {
        std::iter::from_fn(|| self.next()).map(|part| Parts::one(part).take())
    }

    #[inline(never)]
    fn take_given<T: Reflect>(&mut self) -> T {
        match self.next() {
            Some(part) => *(part as Box<dyn Any>).downcast().expect("a part of the right type"),

            None => Parts::default().take(),
        }
    }
}

pub fn construct<T: Reflect>(parts: &mut Parts) -> Box<dyn Reflect> {
    T::reflect_assemble(parts).reflect_box()
}

pub fn switch<T: Reflect>(value: &mut dyn Reflect, parts: &mut Parts) {
    *crate::cast::receiver_mut(value) = T::reflect_assemble(parts);
}

const NOT_CACHED: u32 = 0;
const NO_BLANK: u32 = u32::MAX;

/// Whether a value can be made without input. A trait object cannot, nor can a type that holds one.
#[inline]
pub fn has_blank(descriptor: &Descriptor) -> bool {
    blank_variant(descriptor).is_some()
}

#[inline]
pub(crate) fn fields_have_blanks(record: &Record) -> bool {
    record.types.iter().all(|describe| has_blank(describe()))
}

#[inline]
fn blank_variant(descriptor: &Descriptor) -> Option<usize> {
    if let Kind::Plain = descriptor.kind {
        return Some(0);
    }
    match descriptor.facts.map_or(NOT_CACHED, |facts| facts.blank.load(Ordering::Relaxed)) {
        NOT_CACHED => {
            let variant = shallowest(descriptor, &mut Vec::new()).map(|(_, variant)| variant);
            if let Some(facts) = descriptor.facts {
                facts.blank.store(variant.map_or(NO_BLANK, |at| at as u32 + 1), Ordering::Relaxed);
            }
            variant
        }
        NO_BLANK => None,
        cached => Some(cached as usize - 1),
    }
}

/// The height and index of the variant whose blank nests least. Always choosing that one is what
/// makes the blank of mutually recursive enums finite.
fn shallowest(descriptor: &Descriptor, enclosing: &mut Vec<TypeId>) -> Option<(usize, usize)> {
    match descriptor.kind {
        Kind::Struct(_) | Kind::Enum(_) if !enclosing.contains(&descriptor.type_id) => {}
        Kind::Struct(_) | Kind::Enum(_) | Kind::Trait => return None,
        Kind::Pointer(inner) | Kind::Array(inner, 1..) => return shallowest(inner(), enclosing),
        Kind::Foreign(_) => return descriptor.default.map(|_| (0, 0)),
        _ => return Some((0, 0)),
    }
    if let Some((empty, _)) = saved_records(descriptor).find(|(_, record)| record.len() == 0) {
        return Some((0, empty));
    }
    enclosing.push(descriptor.type_id);
    let heights = saved_records(descriptor).filter_map(|(variant, record)| {
        let mut fields = record.types.iter().map(|describe| shallowest(describe(), enclosing));
        Some((fields.try_fold(0, |most, field| Some(field?.0.max(most)))? + 1, variant))
    });
    let best = heights.min();
    enclosing.pop();
    best
}

/// The records of the variants that can be assembled, with their indices.
pub fn saved_records(descriptor: &Descriptor) -> impl Iterator<Item = (usize, &Record)> {
    let is_skipped =
        |index: usize| matches!(&descriptor.kind, Kind::Enum(all) if all.is_skipped(index));
    descriptor.records().iter().enumerate().filter(move |(index, _)| !is_skipped(*index))
}

/// A new value: the type's `Default`, or else one built field by field.
pub fn create(descriptor: &Descriptor) -> Option<Box<dyn Reflect>> {
    create_within(descriptor, &mut Vec::new())
}

fn create_within(descriptor: &Descriptor, enclosing: &mut Vec<TypeId>) -> Option<Box<dyn Reflect>> {
    if let Some(default) = descriptor.default {
        return Some(default());
    }
    let mut parts = match descriptor.kind {
        Kind::Struct(_) | Kind::Enum(_) if enclosing.contains(&descriptor.type_id) => return None,
        Kind::Struct(_) | Kind::Enum(_) => {
            enclosing.push(descriptor.type_id);
            let parts = saved_records(descriptor).find_map(|(variant, record)| {
                let fields = (0..record.len()).map(|index| field_within(record, index, enclosing));
                Some(Parts::of(variant, fields.collect::<Option<_>>()?))
            });
            enclosing.pop();
            parts?
        }
        Kind::Pointer(target) => Parts::one(create_within(target(), enclosing)?),
        Kind::Array(item, length) => {
            let items = (0..length).map(|_| create_within(item(), enclosing));
            Parts::of(0, items.collect::<Option<_>>()?)
        }
        Kind::Trait | Kind::Foreign(_) => return None,
        _ => Parts::default(),
    };
    Some(descriptor.assemble(&mut parts))
}

/// A new value for one field: its own default, or else its type's.
pub fn create_field(record: &Record, index: usize) -> Option<Box<dyn Reflect>> {
    field_within(record, index, &mut Vec::new())
}

fn field_within(record: &Record, index: usize, seen: &mut Vec<TypeId>) -> Option<Box<dyn Reflect>> {
    let foreign_default = record.foreign(index).and_then(|field| field.default);
    match record.default(index).or(foreign_default) {
        Some(default) => Some(default()),
        None => create_within(record.types[index](), seen),
    }
}
