//! Gives a type the smallest value that it asks for.

use serde::de::value::StrDeserializer;
use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};

use super::probe::Halt;

/// Types that parse their text accept only some, so each of these gets a try.
pub(super) const TEXTS: [&str; 5] =
    ["a", "1", "", "00000000-0000-0000-0000-000000000000", "127.0.0.1"];
/// A first variant may contain its own enum.
const MOST_LEVELS: usize = 24;

#[derive(Clone, Copy)]
pub(super) struct Sample {
    text: &'static str,
    depth: usize,
}

impl Sample {
    pub(super) fn new(text: &'static str) -> Sample {
        Sample { text, depth: 0 }
    }

    /// What the sample's own type objects to must not pass for an objection of its owner.
    pub(super) fn give<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Halt> {
        let inner = Sample { depth: self.depth + 1, ..self };
        (self.depth < MOST_LEVELS)
            .then(|| seed.deserialize(inner).ok())
            .flatten()
            .ok_or(Halt::Other)
    }
}

impl<'de> Deserializer<'de> for Sample {
    type Error = Halt;

    /// One rather than zero, which some types refuse.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Halt> {
        visitor.visit_u64(1)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Halt> {
        visitor.visit_bool(false)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Halt> {
        visitor.visit_str(self.text)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Halt> {
        visitor.visit_str(self.text)
    }

    fn deserialize_char<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Halt> {
        visitor.visit_char('a')
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Halt> {
        visitor.visit_none()
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Halt> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Halt> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Halt> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Halt> {
        visitor.visit_seq(Items(0, self))
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Halt> {
        visitor.visit_seq(Items(length, self))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Halt> {
        visitor.visit_seq(Items(length, self))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Halt> {
        visitor.visit_map(Samples::of(&[], self))
    }

    /// By position, which aliases do not disturb.
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Halt> {
        visitor.visit_seq(Items(fields.len(), self))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Halt> {
        visitor.visit_enum(Samples::of(variants, self))
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 bytes byte_buf identifier ignored_any
    }
}

/// This many samples.
struct Items(usize, Sample);

impl<'de> SeqAccess<'de> for Items {
    type Error = Halt;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Halt> {
        let Some(left) = self.0.checked_sub(1) else { return Ok(None) };
        self.0 = left;
        self.1.give(seed).map(Some)
    }
}

/// A sample under each of some names. As an enum it is the first of them.
pub(super) struct Samples<'a> {
    names: std::slice::Iter<'a, &'static str>,
    sample: Sample,
}

impl<'a> Samples<'a> {
    pub(super) fn of(names: &'a [&'static str], sample: Sample) -> Samples<'a> {
        Samples { names: names.iter(), sample }
    }
}

impl<'de> MapAccess<'de> for Samples<'_> {
    type Error = Halt;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Halt> {
        self.names.next().map(|name| seed.deserialize(StrDeserializer::new(name))).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Halt> {
        self.sample.give(seed)
    }
}

impl<'de> EnumAccess<'de> for Samples<'_> {
    type Error = Halt;
    type Variant = Sample;

    fn variant_seed<S: DeserializeSeed<'de>>(
        mut self,
        seed: S,
    ) -> Result<(S::Value, Sample), Halt> {
        Ok((self.next_key_seed(seed)?.ok_or(Halt::Other)?, self.sample))
    }
}

impl<'de> VariantAccess<'de> for Sample {
    type Error = Halt;

    fn unit_variant(self) -> Result<(), Halt> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Halt> {
        self.give(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Halt> {
        visitor.visit_seq(Items(length, self))
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Halt> {
        visitor.visit_seq(Items(fields.len(), self))
    }
}
