//! A value found inside another.
//!
//! A field marked `#[asset(serde)]` is no `Reflect`, and safe code cannot wrap a reference to it.
//! So whatever walks fields holds one of two kinds of reference.

use std::any::Any;

use crate::describe::descriptor::Record;
use crate::view::{View, ViewMut};
use crate::{Descriptor, Reflect, Value, ValueError};

/// The value that a path leads to.
#[derive(Clone, Copy)]
pub struct FieldRef<'a>(#[doc(hidden)] pub Part<'a>);

/// The value that a path leads to, to change.
pub struct FieldMut<'a>(#[doc(hidden)] pub PartMut<'a>);

impl<'a> FieldRef<'a> {
    /// The value, if its type is exactly `T`.
    #[inline]
    pub fn downcast<T: Any>(self) -> Option<&'a T> {
        self.0.as_any().downcast_ref()
    }

    /// The value, unless it is a field marked `#[asset(serde)]`.
    pub fn as_reflect(self) -> Option<&'a dyn Reflect> {
        if let Part::Reflect(value) = self.0 { Some(value) } else { None }
    }

    /// The value as it would stand in a file.
    pub fn to_value(self) -> Result<Value, ValueError> {
        crate::notation::write::to_value(self.0)
    }
}

impl<'a> FieldMut<'a> {
    /// The value, if its type is exactly `T`.
    #[inline]
    pub fn downcast<T: Any>(self) -> Option<&'a mut T> {
        match self.0 {
            PartMut::Reflect(value) => (value as &mut dyn Any).downcast_mut(),
            PartMut::Foreign(value, _) => value.downcast_mut(),
        }
    }

    /// The value, unless it is a field marked `#[asset(serde)]`.
    pub fn into_reflect(self) -> Option<&'a mut dyn Reflect> {
        if let PartMut::Reflect(value) = self.0 { Some(value) } else { None }
    }
}

impl std::fmt::Debug for FieldRef<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("FieldRef").field(&self.to_value()).finish()
    }
}

impl std::fmt::Debug for FieldMut<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("FieldMut").field(&FieldRef(self.0.shared()).to_value()).finish()
    }
}

#[derive(Clone, Copy)]
pub enum Part<'a> {
    Reflect(&'a dyn Reflect),
    Foreign(&'a (dyn Any + Send + Sync), &'static Descriptor),
}

pub enum PartMut<'a> {
    Reflect(&'a mut dyn Reflect),
    Foreign(&'a mut (dyn Any + Send + Sync), &'static Descriptor),
}

impl<'a> From<&'a dyn Reflect> for Part<'a> {
    #[inline]
    fn from(value: &'a dyn Reflect) -> Self {
        Part::Reflect(value)
    }
}

impl<'a> Part<'a> {
    #[inline]
    pub fn as_any(self) -> &'a dyn Any {
        match self {
            Part::Reflect(value) => value,
            Part::Foreign(value, _) => value,
        }
    }

    #[inline]
    pub fn view(self) -> View<'a> {
        match self {
            Part::Reflect(value) => value.reflect_view(),
            Part::Foreign(value, _) => View::Foreign(value),
        }
    }

    pub fn descriptor(self) -> &'static Descriptor {
        match self {
            Part::Reflect(value) => value.reflect_descriptor(),
            Part::Foreign(_, descriptor) => descriptor,
        }
    }

    pub fn boxed(self) -> Box<dyn Reflect> {
        match self {
            Part::Reflect(value) => value.reflect_boxed(),
            Part::Foreign(value, descriptor) => (descriptor.codec().boxed)(value),
        }
    }
}

impl PartMut<'_> {
    pub fn shared(&self) -> Part<'_> {
        match self {
            PartMut::Reflect(value) => Part::Reflect(&**value),
            PartMut::Foreign(value, descriptor) => Part::Foreign(&**value, descriptor),
        }
    }

    /// Replaces the value with one that was made from its own descriptor.
    pub fn put(self, mut new: Box<dyn Reflect>) {
        let fits = match self {
            PartMut::Reflect(value) => value.reflect_assign(&*new),
            PartMut::Foreign(value, descriptor) => match new.reflect_view_mut() {
                ViewMut::Foreign(new) => (descriptor.codec().swap)(value, new),
                _ => false,
            },
        };
        assert!(fits, "a value was made from the wrong descriptor");
    }
}

/// The index of the current variant, which is 0 for a struct.
#[inline]
pub fn variant_of(value: &dyn Reflect) -> usize {
    if let View::Record(variant) = value.reflect_view() { variant } else { 0 }
}

/// The fields of a struct, or of an enum's current variant.
#[inline]
pub fn record_of(value: &dyn Reflect) -> Option<&'static Record> {
    match value.reflect_descriptor().records() {
        [] => None,
        [record] => Some(record),
        records => records.get(variant_of(value)),
    }
}

const IN_RECORD: &str = "the index comes from the value's own descriptor";

#[inline]
pub fn field(value: &dyn Reflect, index: usize) -> Part<'_> {
    match value.reflect_field(index) {
        Some(field) => Part::Reflect(field),
        None => foreign_field(value, index).expect(IN_RECORD),
    }
}

fn foreign_field(value: &dyn Reflect, index: usize) -> Option<Part<'_>> {
    let record = record_of(value)?;
    Some(Part::Foreign((record.foreign(index)?.get)(value)?, record.types[index]()))
}

/// The value must not be one that changes only as a whole.
#[inline]
pub fn field_mut<'a>(value: &'a mut dyn Reflect, record: &Record, index: usize) -> PartMut<'a> {
    match record.foreign(index) {
        Some(access) => {
            PartMut::Foreign((access.get_mut)(value).expect(IN_RECORD), record.types[index]())
        }
        None => PartMut::Reflect(value.reflect_field_mut(index).expect(IN_RECORD)),
    }
}

/// A copy of a struct's fields, from which another value can be assembled.
pub(crate) fn copied_fields(value: &dyn Reflect) -> Vec<Box<dyn Reflect>> {
    let count = record_of(value).map_or(0, Record::len);
    (0..count).map(|index| field(value, index).boxed()).collect()
}
