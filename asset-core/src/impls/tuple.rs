//! Tuples of up to twelve fields, and `PhantomData`.

use std::marker::PhantomData;

use crate::Reflect;
use crate::assemble::Parts;
use crate::describe::descriptor::{Kind, Record, Style};

macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($done:tt)*] $index:tt $field:ident $($rest:tt)*) => {
        tuple!($($done)* $index $field);
        tuples!([$($done)* $index $field] $($rest)*);
    };
}

macro_rules! tuple {
    ($($index:tt $field:ident)*) => {
        impl<$($field: Reflect),*> Reflect for ($($field,)*) {
            built_in!("tuple", Kind::Struct(Record::plain(
                Style::Anonymous,
                &[$(stringify!($index)),*],
                &[$($field::reflect_describe),*],
            )));

            fn reflect_assemble(parts: &mut Parts) -> Self {
                ($(parts.take::<$field>(),)*)
            }

            fn reflect_clone(&self) -> Self {
                ($(self.$index.reflect_clone(),)*)
            }

            fn reflect_field(&self, index: usize) -> Option<&dyn Reflect> {
                match index {
                    $($index => Some(&self.$index),)*
                    _ => None,
                }
            }

            fn reflect_field_mut(&mut self, index: usize) -> Option<&mut dyn Reflect> {
                match index {
                    $($index => Some(&mut self.$index),)*
                    _ => None,
                }
            }
        }
    };
}

tuples!([] 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H 8 I 9 J 10 K 11 L);

impl<T: Send + Sync + ?Sized + 'static> Reflect for PhantomData<T> {
    built_in!("PhantomData", Kind::Struct(Record::plain(Style::Unit, &[], &[])));

    fn reflect_assemble(_: &mut Parts) -> Self {
        PhantomData
    }

    fn reflect_clone(&self) -> Self {
        PhantomData
    }
}
