//! Which types each attribute fits. The macros ask for these traits to get a plain compile error.
//!
//! The parameter `Lazy` makes a derived impl's condition generic. The compiler then leaves it alone
//! until an attribute asks, and so accepts one that is false or, for a recursive type, circular.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;

use crate::{AssetId, AssetRef};

macro_rules! fit_traits {
    ($($name:ident: $message:literal, $note:literal;)*) => {$(
        #[diagnostic::on_unimplemented(message = $message, label = "does not fit", note = $note)]
        pub trait $name<Lazy = ()> {
            const FITS: () = ();
        }
    )*};
}

fit_traits! {
    Numeric: "this attribute needs a number, and `{Self}` is none",
        "remove it, or make the field a number, or an option, list or newtype of numbers";
    Textual: "`widget = \"multiline\"` needs text, and `{Self}` is none",
        "remove it, or make the field a `String`";
    Colour: "`widget = \"colour\"` does not fit `{Self}`",
        "use three or four numbers in an array, tuple or struct, a `u32`, or a `String`";
    HoldsReferences: "`load` needs a reference, and `{Self}` is none",
        "remove it, or make the field an `AssetRef`, or an option, list or map of them";
    HoldsIds: "`allowed` needs an `AssetId`, and `{Self}` is none",
        "remove it, or make the field an `AssetId`, or an option, list or map of them";
    Listed: "`component_list` needs a list, and `{Self}` is none",
        "use `component` for a single value";
    Flag: "`visible_if` needs a `bool` field, and this one is `{Self}`",
        "name a `bool` field, or a method `fn(&self) -> bool`";
    HasDefault: "`{Self}` has no `Default`, which this attribute needs",
        "add `#[derive(Default)]` to it";
    IsAsset: "`{Self}` is not an asset type", "add `#[derive(Asset)]` to it";
    IsAssetTrait: "`{Self}` is not an asset trait", "add `#[asset_trait]` to the trait";
}

#[diagnostic::on_unimplemented(
    message = "`key` needs a `Vec` or `VecDeque` of structs, and `{Self}` is none",
    label = "does not fit",
    note = "remove it: only the items of a list have keys"
)]
pub trait Keyed {
    type Item;
}

impl<T> Keyed for Vec<T> {
    type Item = T;
}

impl<T> Keyed for VecDeque<T> {
    type Item = T;
}

#[diagnostic::on_unimplemented(
    message = "a field that is not saved needs a default, and `{Self}` has none",
    label = "no `Default`",
    note = "implement `Default` for it, or add `#[asset(default = expression)]` to the field"
)]
pub trait Skippable {
    fn unsaved() -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Default> Skippable for T {
    #[inline]
    fn unsaved() -> T {
        T::default()
    }
}

macro_rules! fits {
    ($name:ident: $([$($generics:tt)*] $target:ty),* $(,)?) => {$(
        #[diagnostic::do_not_recommend]
        impl<Lazy, $($generics)*> $name<Lazy> for $target {}
    )*};
}
pub(crate) use fits;

/// An attribute on a container applies to what it holds.
macro_rules! through_containers {
    ($($name:ident)*) => {$(
        fits! { $name:
            [T: $name<Lazy>] Option<T>, [T: $name<Lazy>] Box<T>, [T: $name<Lazy>] Arc<T>, [T: $name<Lazy>] Vec<T>,
            [T: $name<Lazy>] VecDeque<T>, [T: $name<Lazy>, const N: usize] [T; N],
            [T: $name<Lazy>] BTreeSet<T>, [T: $name<Lazy>, S] HashSet<T, S>,
            [K, T: $name<Lazy>] BTreeMap<K, T>, [K, T: $name<Lazy>, S] HashMap<K, T, S>,
        }
    )*};
}

through_containers!(Numeric Textual HoldsReferences HoldsIds);

fits!(Numeric: [A: Numeric<Lazy>, B: Numeric<Lazy>] (A, B), [A: Numeric<Lazy>, B: Numeric<Lazy>, C: Numeric<Lazy>] (A, B, C));
fits!(Textual: [] String, [] PathBuf, [] Box<str>, [] Arc<str>);
fits!(HoldsReferences: [T: ?Sized] AssetRef<T>);
fits!(HoldsIds: [] AssetId);
fits!(Listed: [T] Vec<T>, [T] VecDeque<T>, [T, const N: usize] [T; N]);
fits!(Flag: [] bool);
fits!(HasDefault: [T: Default] T);
fits!(IsAsset: [T: crate::Asset] T);
fits!(IsAssetTrait: [T: crate::AssetType + ?Sized] T);
fits! { Colour:
    [] u32, [] String, [T: Numeric<Lazy>] [T; 3], [T: Numeric<Lazy>] [T; 4], [T: Numeric<Lazy>] (T, T, T),
    [T: Numeric<Lazy>] (T, T, T, T), [T: Colour<Lazy>] Option<T>, [T: Colour<Lazy>] Vec<T>,
}
