//! A value in serde's own terms, held until it is known what to make of it.

#[cfg(feature = "ron")]
mod from_ron;
pub(super) mod read;
pub(super) mod write;

use std::borrow::Cow;

/// A variant's enum, index and name.
#[derive(Clone, Copy)]
pub(super) struct Label {
    pub(super) owner: &'static str,
    pub(super) index: u32,
    pub(super) name: &'static str,
}

pub(super) type Entries<'de> = Vec<(Content<'de>, Content<'de>)>;

/// Lists the values without parts for a macro, each with its two serde methods.
macro_rules! with_scalars {
    ($callback:ident) => {
        $callback! {
            Bool(bool) visit_bool serialize_bool; Char(char) visit_char serialize_char;
            F32(f32) visit_f32 serialize_f32; F64(f64) visit_f64 serialize_f64;
            I8(i8) visit_i8 serialize_i8; I16(i16) visit_i16 serialize_i16;
            I32(i32) visit_i32 serialize_i32; I64(i64) visit_i64 serialize_i64;
            U8(u8) visit_u8 serialize_u8; U16(u16) visit_u16 serialize_u16;
            U32(u32) visit_u32 serialize_u32; U64(u64) visit_u64 serialize_u64;
            I128(i128) visit_i128 serialize_i128; U128(u128) visit_u128 serialize_u128;
        }
    };
}
use with_scalars;

macro_rules! define_content {
    ($($variant:ident($scalar:ty) $visit:ident $serialize:ident;)*) => {
        pub(super) enum Content<'de> {
            $($variant($scalar),)*
            Text(Cow<'de, str>),
            Bytes(Vec<u8>),
            None,
            Some(Box<Content<'de>>),
            Unit,
            Newtype(&'static str, Box<Content<'de>>),
            List(Vec<Content<'de>>),
            Map(Entries<'de>),
            // Only a serializer is told the following.
            UnitStruct(&'static str),
            Tuple(Vec<Content<'de>>),
            TupleStruct(&'static str, Vec<Content<'de>>),
            Struct(&'static str, Vec<(&'static str, Content<'de>)>),
            UnitVariant(Label),
            /// It holds a `Newtype`, a `TupleStruct` or a `Struct` under the variant's name.
            Variant(Label, Box<Content<'de>>),
        }
    };
}
with_scalars!(define_content);

impl Content<'_> {
    #[inline]
    pub(super) fn as_str(&self) -> Option<&str> {
        match self {
            Content::Text(text) => Some(text),
            Content::Bytes(bytes) => str::from_utf8(bytes).ok(),
            _ => None,
        }
    }
}
