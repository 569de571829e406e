//! The compact encoding of a `Value`, for packs and save games.
//!
//! It names every field, so it outlives changes to the types as JSON does. Each value is a tag and
//! then its content. Lengths and small integers are LEB128, and the rest is little-endian.

mod read;
mod write;

pub(crate) use read::Decoder;
pub(crate) use write::Encoder;

/// How many values one encoded value may hold, however well it was compressed.
pub(crate) const MOST_VALUES: usize = 20_000_000;
/// One byte can stand for a shared key, so long ones would let a small pack fill any memory.
pub(crate) const LONGEST_SHARED_KEY: usize = 64;

pub(crate) mod tag {
    pub(crate) const NULL: u8 = 0;
    pub(crate) const FALSE: u8 = 1;
    pub(crate) const TRUE: u8 = 2;
    pub(crate) const NATURAL: u8 = 3;
    /// Followed by the complement of the number.
    pub(crate) const NEGATIVE: u8 = 4;
    /// Stands for the shortest decimal that gives this `f32`.
    pub(crate) const F32: u8 = 5;
    pub(crate) const F64: u8 = 6;
    pub(crate) const U128: u8 = 7;
    pub(crate) const I128: u8 = 8;
    /// Any other number, as its text.
    pub(crate) const DECIMAL: u8 = 9;
    pub(crate) const TEXT: u8 = 10;
    /// Text that is base64, as the bytes that it stands for.
    pub(crate) const BYTES: u8 = 11;
    pub(crate) const ID: u8 = 12;
    pub(crate) const LIST: u8 = 13;
    /// Each key is twice its index in a table, or twice its length and one, and then its text.
    pub(crate) const OBJECT: u8 = 14;
}
