//! What a reflected value shows of itself.

use std::any::Any;
use std::path::{Path, PathBuf};

use crate::assemble::Parts;
use crate::{AssetId, Reflect, Value};

/// Lists every number type for a macro, with its variant name and serde methods.
macro_rules! with_numbers {
    ($callback:ident) => {
        $callback! {
            F32(f32) serialize_f32; F64(f64) serialize_f64;
            I8(i8) serialize_i8; I16(i16) serialize_i16; I32(i32) serialize_i32;
            I64(i64) serialize_i64; I128(i128) serialize_i128; Isize(isize) serialize_i64;
            U8(u8) serialize_u8; U16(u16) serialize_u16; U32(u32) serialize_u32;
            U64(u64) serialize_u64; U128(u128) serialize_u128; Usize(usize) serialize_u64;
        }
    };
}
pub(crate) use with_numbers;

macro_rules! define_views {
    ($($variant:ident($number:ty) $serialize:ident;)*) => {
        pub enum View<'a> {
            $($variant(&'a $number),)*
            Unit,
            Bool(bool),
            Char(char),
            Text(&'a str),
            Path(&'a Path),
            Id(&'a AssetId),
            Value(&'a Value),
            /// Its descriptor has the codec.
            Foreign(&'a dyn Any),
            /// A struct, a tuple or an enum, with the index of its variant. Its descriptor names the fields.
            Record(usize),
            Option(Option<&'a dyn Reflect>),
            List(&'a dyn List),
            Set(&'a dyn Map),
            Map(&'a dyn Map),
            Pointer(&'a dyn Reflect),
            /// The content of a pointer to a trait.
            Dynamic(&'a dyn Reflect),
        }

        pub enum ViewMut<'a> {
            $($variant(&'a mut $number),)*
            Unit,
            Bool(&'a mut bool),
            Char(&'a mut char),
            Text(&'a mut String),
            Path(&'a mut PathBuf),
            Id(&'a mut AssetId),
            Value(&'a mut Value),
            Foreign(&'a mut dyn Any),
            /// It lends out no part of itself, and so is changed only by being replaced.
            Whole,
            Record,
            Option(&'a mut dyn Optional),
            List(&'a mut dyn List),
            Set(&'a mut dyn Map),
            Map(&'a mut dyn Map),
            Pointer(&'a mut dyn Reflect),
            Dynamic(&'a mut dyn Reflect),
        }

        impl View<'_> {
            pub fn as_number(&self) -> Option<crate::Number> {
                match *self {
                    $(View::$variant(number) => Some((*number).into()),)*
                    _ => None,
                }
            }
        }
    };
}
with_numbers!(define_views);

pub trait Optional {
    fn content(&mut self) -> Option<&mut dyn Reflect>;
    fn put(&mut self, content: &mut Parts) -> &mut dyn Reflect;
    fn clear(&mut self);
}

/// A list or an array. Callers keep indices in range, and leave an array's length alone.
pub trait List: Any {
    fn length(&self) -> usize;
    fn item(&self, index: usize) -> Option<&dyn Reflect>;
    fn item_mut(&mut self, index: usize) -> Option<&mut dyn Reflect>;
    fn insert(&mut self, index: usize, item: &mut Parts) -> &mut dyn Reflect;
    fn remove(&mut self, index: usize) -> Box<dyn Reflect>;
    fn clear(&mut self);
}

pub type Entry<'a> = (&'a dyn Reflect, &'a dyn Reflect);

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    /// It differs between processes.
    Random,
    Sorted,
    /// It is that of insertion, and part of the value.
    Chosen,
}

/// A map, or a set, whose values are `()`.
pub trait Map {
    fn length(&self) -> usize;
    fn order(&self) -> Order;
    fn entries(&self) -> Vec<Entry<'_>>;
    fn get(&self, key: &dyn Reflect) -> Option<&dyn Reflect>;
    fn get_mut(&mut self, key: &dyn Reflect) -> Option<&mut dyn Reflect>;
    /// Takes a key from `parts` and then, for a map, a value.
    fn insert(&mut self, parts: &mut Parts);
    fn remove(&mut self, key: &dyn Reflect) -> Option<Box<dyn Reflect>>;
    fn clear(&mut self);
}
