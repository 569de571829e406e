//! Finds the field that a format's key names.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, Visitor};

use super::record::Fields;

pub(super) struct FieldName<'a> {
    pub(super) fields: &'a Fields<'a>,
    pub(super) likely: usize,
}

impl FieldName<'_> {
    #[inline(never)]
    fn search<E: de::Error>(self, name: &str) -> Result<Option<usize>, E> {
        match self.fields.position(name) {
            None => self.fields.pass_over(name).map(|()| None),
            found => Ok(found),
        }
    }
}

/// Compares the two ends of short names as whole words, which is quicker than calling `memcmp`.
#[inline(always)]
pub fn same_name(left: &str, right: &str) -> bool {
    fn same_ends<const N: usize>(left: &[u8], right: &[u8]) -> bool {
        left.first_chunk::<N>() == right.first_chunk()
            && left.last_chunk::<N>() == right.last_chunk()
    }
    let (left, right) = (left.as_bytes(), right.as_bytes());
    left.len() == right.len()
        && match left.len() {
            1 => same_ends::<1>(left, right),
            2..4 => same_ends::<2>(left, right),
            4..8 => same_ends::<4>(left, right),
            8..=16 => same_ends::<8>(left, right),
            _ => left == right,
        }
}

impl<'de> DeserializeSeed<'de> for FieldName<'_> {
    type Value = Option<usize>;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Self::Value, D::Error> {
        input.deserialize_identifier(self)
    }
}

impl Visitor<'_> for FieldName<'_> {
    type Value = Option<usize>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a field name")
    }

    #[inline(always)]
    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self::Value, E> {
        let likely = self.fields.record.names.get(self.likely);
        if likely.is_some_and(|likely| same_name(likely, name)) && self.fields.is_read(self.likely)
        {
            return Ok(Some(self.likely));
        }
        self.search(name)
    }

    fn visit_bytes<E: de::Error>(self, name: &[u8]) -> Result<Self::Value, E> {
        self.visit_str(&String::from_utf8_lossy(name))
    }

    fn visit_u64<E: de::Error>(self, index: u64) -> Result<Self::Value, E> {
        let mut read = (0..self.fields.record.len()).filter(|index| self.fields.is_read(*index));
        Ok(usize::try_from(index).ok().and_then(|index| read.nth(index)))
    }
}
