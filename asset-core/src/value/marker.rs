//! The `$` keys with which files say more than plain JSON can.

use super::Key;

/// `{"$asset": id}` is a reference.
pub const ASSET: &Key = &Key::fixed("$asset");
/// Starts a map key that is an asset id.
pub const ID_KEY_PREFIX: &str = "$asset:";
/// `{"$float": "nan"}`, `"inf"` or `"-inf"`.
pub const FLOAT: &Key = &Key::fixed("$float");
/// Carries a number as text through a serde format that would round it.
pub const NUMBER: &Key = &Key::fixed("$number");
/// `{"$some": null}` is `Some` of something that is itself written as `null`.
pub const SOME: &Key = &Key::fixed("$some");
/// The type of a polymorphic value.
pub const TYPE: &Key = &Key::fixed("$type");
/// The content of a polymorphic value that is no object.
pub const VALUE: &Key = &Key::fixed("$value");
/// An enum variant with data.
pub const VARIANT: &Key = &Key::fixed("$variant");
/// Replaces the inherited value without merging.
pub const REPLACE: &Key = &Key::fixed("$replace");
/// Drops inherited entries.
pub const REMOVE: &Key = &Key::fixed("$remove");
/// Marks an override that means nothing without its base.
pub const PATCH: &Key = &Key::fixed("$patch");
/// The field that identifies the items of a keyed list.
pub const KEY: &Key = &Key::fixed("$key");
/// The items of a keyed list.
pub const ITEMS: &Key = &Key::fixed("$items");
/// The order of a keyed list or an ordered map, where it differs from the inherited one.
pub const ORDER: &Key = &Key::fixed("$order");
/// Marks a map whose order is part of its value.
pub const ORDERED: &Key = &Key::fixed("$ordered");
/// The asset that a nested object is an instance of.
pub const PROTOTYPE: &Key = &Key::fixed("$prototype");

/// Every key above.
pub const ALL: [&Key; 15] = [
    ASSET, FLOAT, NUMBER, SOME, TYPE, VALUE, VARIANT, REPLACE, REMOVE, PATCH, KEY, ITEMS, ORDER,
    ORDERED, PROTOTYPE,
];

/// Adds to the inherited number. This and the next three mean nothing in a file of format 1.
pub const ADD: &Key = &Key::fixed("$add");
/// Multiplies the inherited number.
pub const MULTIPLY: &Key = &Key::fixed("$multiply");
/// Adds items to the inherited list.
pub const APPEND: &Key = &Key::fixed("$append");
/// Gives an inherited instance the `$prototype` beside it.
pub const SWAP: &Key = &Key::fixed("$swap");

/// Keys that layers have only in memory. Their spelling sets them apart from the unknown keys that
/// a file of format 1 may hold.
pub mod live {
    use super::Key;

    /// `$add`, once it is known to count.
    pub const ADD: &Key = &Key::fixed("$\0add");
    /// Likewise `$multiply`.
    pub const MULTIPLY: &Key = &Key::fixed("$\0multiply");
    /// Likewise `$append`.
    pub const APPEND: &Key = &Key::fixed("$\0append");
    /// Likewise `$swap`.
    pub const SWAP: &Key = &Key::fixed("$\0swap");
    /// What a relative override applies to.
    pub const BASE: &Key = &Key::fixed("$\0base");
    /// Marks a relative override whose result is rounded.
    pub const WHOLE: &Key = &Key::fixed("$\0whole");
    /// The inherited entries that give way to additions, each with its new name or `null`.
    pub const ASIDE: &Key = &Key::fixed("$\0aside");
}
