//! Types without parts.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::assemble::Parts;
use crate::describe::descriptor::Kind;
use crate::describe::fit::{Numeric, fits};
use crate::describe::probe::boxed_default;
use crate::foreign::{Foreign, assemble_foreign};
use crate::view::{View, ViewMut, with_numbers};
use crate::{Asset, AssetId, AssetRef, AssetType, Bytes, Descriptor, Reflect, Value};

macro_rules! blank_by_default {
    () => {
        #[inline]
        fn reflect_assemble(_: &mut Parts) -> Self {
            Self::default()
        }

        #[inline]
        fn reflect_clone(&self) -> Self {
            Clone::clone(self)
        }
    };
}

macro_rules! numbers {
    ($($variant:ident($number:ty) $serialize:ident;)*) => {$(
        impl Reflect for $number {
            built_in!(stringify!($number), Kind::Plain);
            blank_by_default!();
            views!($variant);
        }

        fits!(Numeric: [] $number);
    )*};
}
with_numbers!(numbers);

macro_rules! plain {
    ($([$($generics:tt)*] $leaf:ty, $name:literal, $kind:expr,
        |$this:pat_param| $view:expr, $view_mut:expr;)*) => {$(
        impl<$($generics)*> Reflect for $leaf {
            built_in!($name, $kind);
            blank_by_default!();

            #[inline]
            fn reflect_view(&self) -> View<'_> {
                let $this = self;
                $view
            }

            #[inline]
            fn reflect_view_mut(&mut self) -> ViewMut<'_> {
                let $this = self;
                $view_mut
            }
        }
    )*};
}

plain! {
    [] (), "()", Kind::Plain, |_| View::Unit, ViewMut::Unit;
    [] bool, "bool", Kind::Plain, |flag| View::Bool(*flag), ViewMut::Bool(flag);
    [] char, "char", Kind::Plain, |letter| View::Char(*letter), ViewMut::Char(letter);
    [] String, "String", Kind::Plain, |text| View::Text(text), ViewMut::Text(text);
    [] PathBuf, "PathBuf", Kind::Plain, |path| View::Path(path), ViewMut::Path(path);
    [] AssetId, "AssetId", Kind::Id, |id| View::Id(id), ViewMut::Id(id);
    [T: AssetType + ?Sized] AssetRef<T>, "AssetRef", Kind::Reference(T::describe),
        |reference| View::Id(&reference.id), ViewMut::Id(&mut reference.id);
}

impl Reflect for Value {
    fn reflect_describe() -> &'static Descriptor {
        const { &Descriptor::of::<Value>("std.Value", Kind::Plain) }
    }

    fn reflect_into_asset(self: Box<Self>) -> Option<Box<dyn Asset>> {
        Some(self)
    }

    blank_by_default!();
    views!(Value);
}

impl Asset for Value {}

/// Types that serde already knows how to save.
macro_rules! through_serde {
    ($($(#[$condition:meta])* $leaf:ty, $name:literal;)*) => {$(
        $(#[$condition])*
        impl Reflect for $leaf {
            fn reflect_describe() -> &'static Descriptor {
                const {
                    &Descriptor {
                        default: Some(boxed_default::<Self>),
                        ..Descriptor::of::<Self>($name, Kind::Foreign(Self::foreign_read))
                    }
                }
            }

            fn reflect_into_asset(self: Box<Self>) -> Option<Box<dyn Asset>> {
                None
            }

            fn reflect_assemble(parts: &mut Parts) -> Self {
                assemble_foreign(parts)
            }

            fn reflect_clone(&self) -> Self {
                Clone::clone(self)
            }

            views!(Foreign);
        }
    )*};
}

through_serde! {
    Duration, "Duration";
    Bytes, "Bytes";
    Box<str>, "String";
    Arc<str>, "String";
    #[cfg(feature = "uuid")]
    uuid::Uuid, "Uuid";
}
