//! Short hashes, by which results are known.

use std::fmt;

use asset_registry::Value;

/// The first 128 bits of a BLAKE3 hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Digest(u128);

impl Digest {
    pub(crate) fn of(bytes: impl AsRef<[u8]>) -> Digest {
        blake3::hash(bytes.as_ref()).into()
    }

    /// The order of an object's keys makes no difference.
    pub(crate) fn of_value(value: &Value) -> Digest {
        fn sort(value: &mut Value) {
            match value {
                Value::List(items) => items.iter_mut().for_each(sort),
                Value::Object(object) => {
                    object.sort_by_key(Clone::clone);
                    object.iter_mut().for_each(|(_, it)| sort(it));
                }
                _ => {}
            }
        }
        let mut sorted = value.clone();
        sort(&mut sorted);
        Digest::of(sorted.to_string())
    }

    pub(crate) fn parse(text: &str) -> Option<Digest> {
        u128::from_str_radix(text, 16).ok().map(Digest)
    }

    #[cfg(feature = "pipeline")]
    pub(crate) fn modulo(self, count: u32) -> u32 {
        (self.0 % u128::from(count)) as u32
    }

    #[cfg(feature = "pipeline")]
    pub(crate) fn text(digest: Option<Digest>) -> String {
        digest.map(|it| it.to_string()).unwrap_or_default()
    }
}

impl From<blake3::Hash> for Digest {
    fn from(hash: blake3::Hash) -> Digest {
        Digest(u128::from_be_bytes(std::array::from_fn(|place| hash.as_bytes()[place])))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:032x}", self.0)
    }
}
