//! The standard library's small structs and enums: ranges, `Bound`, `Result` and wrappers of numbers.

use std::num::{Saturating, Wrapping};
use std::ops::{Bound, Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

use crate::Reflect;
use crate::assemble::{Parts, switch};
use crate::describe::descriptor::{Argument, Kind, Record, Style, Variants};
use crate::describe::fit::{Numeric, fits};
use crate::describe::options::TypeOption;
use crate::view::{View, ViewMut};

macro_rules! options {
    ($($argument:ident)*) => {
        &[
            TypeOption::Arguments(&[$(Argument::Type($argument::reflect_describe)),*]),
            TypeOption::DenyUnknownFields,
        ]
    };
}

macro_rules! structs {
    ($($name:ident $style:ident [$($index:literal $field:tt),*];)*) => {$(
        impl<T: Reflect> Reflect for $name<T> {
            built_in!(
                stringify!($name),
                Kind::Struct(Record::plain(
                    Style::$style,
                    &[$(stringify!($field)),*],
                    &[$({ stringify!($field); T::reflect_describe }),*],
                )),
                options: options!(T)
            );
            fields!($($index $field),*);

            fn reflect_assemble(parts: &mut Parts) -> Self {
                $name { $($field: parts.take()),* }
            }

            fn reflect_clone(&self) -> Self {
                $name { $($field: self.$field.reflect_clone()),* }
            }
        }

        fits!(Numeric: [T: Numeric<Lazy>] $name<T>);
    )*};
}

structs! {
    Range Named [0 start, 1 end];
    RangeFrom Named [0 start];
    RangeTo Named [0 end];
    RangeToInclusive Named [0 end];
    Wrapping Transparent [0 0];
    Saturating Transparent [0 0];
}

impl Reflect for RangeFull {
    built_in!("RangeFull", Kind::Struct(Record::plain(Style::Unit, &[], &[])));

    fn reflect_assemble(_: &mut Parts) -> Self {
        ..
    }

    fn reflect_clone(&self) -> Self {
        ..
    }
}

impl<T: Reflect> Reflect for RangeInclusive<T> {
    built_in!(
        "RangeInclusive",
        Kind::Struct(Record {
            style: Style::Named,
            names: &["start", "end"],
            types: &[T::reflect_describe, T::reflect_describe],
            options: &[],
            is_irregular: true,
        }),
        options: options!(T)
    );

    fn reflect_assemble(parts: &mut Parts) -> Self {
        parts.take()..=parts.take()
    }

    fn reflect_clone(&self) -> Self {
        self.start().reflect_clone()..=self.end().reflect_clone()
    }

    fn reflect_field(&self, index: usize) -> Option<&dyn Reflect> {
        [self.start(), self.end()].get(index).map(|end| *end as _)
    }

    fn reflect_view_mut(&mut self) -> ViewMut<'_> {
        ViewMut::Whole
    }
}

fits!(Numeric: [T: Numeric<Lazy>] RangeInclusive<T>);

macro_rules! enums {
    ($($name:ident<$($argument:ident),*> [$($empty:ident)?] [$($index:literal $variant:ident $content:ident),*];)*) => {$(
        impl<$($argument: Reflect),*> Reflect for $name<$($argument),*> {
            built_in!(
                stringify!($name),
                Kind::Enum(Variants {
                    names: &[$(stringify!($empty),)? $(stringify!($variant)),*],
                    records: const { &[
                        $({ stringify!($empty); Record::plain(Style::Unit, &[], &[]) },)?
                        $(Record::plain(Style::Newtype, &["0"], &[$content::reflect_describe])),*
                    ] },
                    options: &[],
                    switch: switch::<Self>,
                }),
                options: options!($($argument)*)
            );

            fn reflect_assemble(parts: &mut Parts) -> Self {
                match parts.variant(Self::reflect_describe()) {
                    $(0 => Self::$empty,)?
                    $($index => Self::$variant(parts.take()),)*
                    _ => unreachable!("the index comes from the descriptor"),
                }
            }

            fn reflect_clone(&self) -> Self {
                match self {
                    $(Self::$empty => Self::$empty,)?
                    $(Self::$variant(content) => Self::$variant(content.reflect_clone()),)*
                }
            }

            fn reflect_view(&self) -> View<'_> {
                View::Record(match self {
                    $(Self::$empty => 0,)?
                    $(Self::$variant(_) => $index,)*
                })
            }

            fn reflect_field(&self, index: usize) -> Option<&dyn Reflect> {
                match (self, index) {
                    $((Self::$variant(content), 0) => Some(content),)*
                    _ => None,
                }
            }

            fn reflect_field_mut(&mut self, index: usize) -> Option<&mut dyn Reflect> {
                match (self, index) {
                    $((Self::$variant(content), 0) => Some(content),)*
                    _ => None,
                }
            }
        }
    )*};
}

enums! {
    Bound<T> [Unbounded] [1 Included T, 2 Excluded T];
    Result<T, E> [] [0 Ok T, 1 Err E];
}
