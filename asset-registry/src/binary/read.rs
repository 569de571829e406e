//! From bytes to a `Value`. `None` means that they are no such encoding.

use super::{MOST_VALUES, tag};
use crate::{Bytes, Key, MAX_DEPTH, Object, Value, reflect};

/// Each level of nested objects may claim as many entries as there are bytes left.
const LARGEST_RESERVATION: usize = 64;

pub(crate) struct Decoder<'a> {
    pub(crate) rest: &'a [u8],
    keys: &'a [Box<str>],
    values_left: usize,
}

impl<'a> Decoder<'a> {
    pub(crate) fn new(bytes: &'a [u8], keys: &'a [Box<str>]) -> Decoder<'a> {
        Decoder { rest: bytes, keys, values_left: MOST_VALUES }
    }

    #[inline]
    pub(crate) fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (first, rest) = self.rest.split_first_chunk()?;
        self.rest = rest;
        Some(*first)
    }

    #[inline]
    pub(crate) fn tag(&mut self) -> Option<u8> {
        self.array().map(|[tag]| tag)
    }

    #[inline]
    pub(crate) fn natural(&mut self) -> Option<u64> {
        if let [small @ ..0x80, rest @ ..] = self.rest {
            self.rest = rest;
            return Some(u64::from(*small));
        }
        self.long_natural()
    }

    fn long_natural(&mut self) -> Option<u64> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.tag().filter(|byte| shift < 63 || *byte < 2)?;
            number |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }

    /// A number of things that each take at least a byte, so no claim can exceed the input.
    #[inline]
    pub(crate) fn length(&mut self) -> Option<usize> {
        self.natural()?.try_into().ok().filter(|length| *length <= self.rest.len())
    }

    #[inline]
    pub(crate) fn sized(&mut self) -> Option<&'a [u8]> {
        let length = self.length()?;
        self.rest.split_off(..length)
    }

    #[inline]
    pub(crate) fn text(&mut self) -> Option<&'a str> {
        str::from_utf8(self.sized()?).ok()
    }

    /// A key as it is written in a file.
    #[inline(always)]
    pub(crate) fn key(&mut self) -> Option<&'a str> {
        let code = usize::try_from(self.natural()?).ok()?;
        match code % 2 {
            0 => self.keys.get(code / 2).map(|key| &**key),
            _ => str::from_utf8(self.rest.split_off(..code / 2)?).ok(),
        }
    }

    pub(crate) fn value(&mut self) -> Option<Value> {
        self.nested(0)
    }

    /// The value, if nothing follows it.
    pub(crate) fn whole(mut self) -> Option<Value> {
        self.value().filter(|_| self.rest.is_empty())
    }

    fn nested(&mut self, depth: usize) -> Option<Value> {
        self.values_left = self.values_left.checked_sub(1)?;
        Some(match self.tag()? {
            tag::NULL => Value::Null,
            tag::FALSE => false.into(),
            tag::TRUE => true.into(),
            tag::NATURAL => self.natural()?.into(),
            tag::NEGATIVE => (!i64::try_from(self.natural()?).ok()?).into(),
            tag::F32 => f32::from_le_bytes(self.array()?).into(),
            tag::F64 => f64::from_le_bytes(self.array()?).into(),
            tag::U128 => u128::from_le_bytes(self.array()?).into(),
            tag::I128 => i128::from_le_bytes(self.array()?).into(),
            tag::DECIMAL => {
                let text = self.text().filter(|it| !it.contains(['[', '{']))?;
                text.parse::<Value>().ok()?.as_number()?.clone().into()
            }
            tag::TEXT => self.text()?.into(),
            tag::BYTES => reflect::to_value(&Bytes::from(self.sized()?)).ok()?,
            tag::ID => Value::Id(self.text()?.into()),
            _ if depth >= MAX_DEPTH => return None,
            tag::LIST => {
                (0..self.length()?).map(|_| self.nested(depth + 1)).collect::<Option<_>>()?
            }
            tag::OBJECT => {
                let count = self.length()?;
                let mut object = Object::with_capacity(count.min(LARGEST_RESERVATION));
                for _ in 0..count {
                    let key = Key::from_written(self.key()?);
                    object.extend([(key, self.nested(depth + 1)?)]);
                }
                (object.len() == count).then_some(object)?.into()
            }
            _ => return None,
        })
    }
}
