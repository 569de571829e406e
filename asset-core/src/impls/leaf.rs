//! Types without parts.

use std::borrow::Cow;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::assemble::Parts;
use crate::describe::descriptor::Kind;
use crate::describe::fit::{Numeric, Textual, fits};
use crate::describe::options::TypeOption;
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
    [] Cow<'static, str>, "String", Kind::Plain, |text| View::Text(text), ViewMut::Text(text.to_mut());
    [] Cow<'static, Path>, "PathBuf", Kind::Plain, |path| View::Path(path), ViewMut::Path(path.to_mut());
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

/// Types that serde already knows how to save, each with its blank value.
///
/// All methods are `inline`, so that only a program that uses the type compiles its serde code.
macro_rules! through_serde {
    ($($(#[$condition:meta])* [$($generics:tt)*] $leaf:ty, $name:expr, $blank:expr $(, $option:expr)?;)*) => {$(
        $(#[$condition])*
        impl<$($generics)*> Reflect for $leaf {
            built_in!(
                @inline $name,
                Kind::Foreign(<Self as Foreign>::CODEC),
                default: Some(|| Box::<Self>::new($blank)),
                options: &[$($option)?]
            );

            #[inline]
            fn reflect_assemble(parts: &mut Parts) -> Self {
                assemble_foreign(parts)
            }

            #[inline]
            fn reflect_clone(&self) -> Self {
                Clone::clone(self)
            }

            views!(Foreign);
        }
    )*};
}

through_serde! {
    [] Duration, "Duration", Duration::ZERO;
    [] Bytes, "Bytes", Bytes::default();
    [] Box<str>, "String", "".into();
    [] Arc<str>, "String", "".into();
    [] IpAddr, "IpAddr", Ipv4Addr::UNSPECIFIED.into();
    [] Ipv4Addr, "Ipv4Addr", Ipv4Addr::UNSPECIFIED;
    [] Ipv6Addr, "Ipv6Addr", Ipv6Addr::UNSPECIFIED;
    [] SocketAddr, "SocketAddr", (Ipv4Addr::UNSPECIFIED, 0).into();
    [] SocketAddrV4, "SocketAddrV4", SocketAddrV4::new(Ipv4Addr::UNSPECIFIED, 0);
    [] SocketAddrV6, "SocketAddrV6", SocketAddrV6::new(Ipv6Addr::UNSPECIFIED, 0, 0, 0);
    #[cfg(feature = "uuid")]
    [] uuid::Uuid, "Uuid", uuid::Uuid::nil();
    #[cfg(feature = "smol_str")]
    [] smol_str::SmolStr, "String", "".into();
    #[cfg(feature = "arrayvec")]
    [const N: usize] arrayvec::ArrayString<N>, "ArrayString", Self::new(), TypeOption::Capacity(N);
}

fits!(Textual: [] Cow<'static, str>);
#[cfg(feature = "smol_str")]
fits!(Textual: [] smol_str::SmolStr);
#[cfg(feature = "arrayvec")]
fits!(Textual: [const N: usize] arrayvec::ArrayString<N>);

macro_rules! non_zero {
    ($($integer:ty)*) => {$(
        through_serde! {
            [] NonZero<$integer>,
            concat!("NonZero<", stringify!($integer), ">"),
            NonZero::new(1).expect("one is not zero"),
            TypeOption::NonZero(<$integer>::reflect_describe);
        }

        fits!(Numeric: [] NonZero<$integer>);
    )*};
}

non_zero!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
