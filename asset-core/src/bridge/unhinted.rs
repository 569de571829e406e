//! Reads a field that serde would buffer first, with the same result and mostly without the buffer.
//!
//! A format gets no hint of the type of a buffered value, and some then read it differently.

use serde::de::{Deserialize, DeserializeSeed, Deserializer, Visitor};

use super::content::read::Buffer;
use super::record::{Slot, Slots};
use crate::view::ViewMut;

/// A field of a record that is not irregular.
pub(super) struct UnhintedSlot<'a, 'b>(pub(super) Slot<'a, 'b>);

impl<'de> DeserializeSeed<'de> for UnhintedSlot<'_, '_> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        let Slot(fields, index) = self.0;
        let in_place = match &mut fields.slots {
            Slots::Blank(owner) => owner.reflect_field_mut(index),
            _ => None,
        };
        match in_place.map_or(ViewMut::Record, |field| field.reflect_view_mut()) {
            ViewMut::F32(number) => *number = Deserialize::deserialize(Unhinted(input))?,
            ViewMut::U32(number) => *number = Deserialize::deserialize(Unhinted(input))?,
            ViewMut::I32(number) => *number = Deserialize::deserialize(Unhinted(input))?,
            _ => {
                let content = Buffer(fields.context).deserialize(input)?;
                Slot(fields, index).deserialize(content.replay())?;
            }
        }
        Ok(())
    }
}

struct Unhinted<D>(D);

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Unhinted<D> {
    type Error = D::Error;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}
