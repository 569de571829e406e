//! From a `Value` to bytes.

use foldhash::HashMap;

use super::{LONGEST_SHARED_KEY, tag};
use crate::{Bytes, Key, Number, Value, reflect};

/// Shorter text is not worth testing for base64.
const SHORTEST_BYTES: usize = 64;

#[derive(Default)]
pub(crate) struct Encoder {
    pub(crate) bytes: Vec<u8>,
    /// The keys that are written once, for all the values of a pack.
    pub(crate) keys: Vec<Box<str>>,
    /// How many of those there may be.
    most_keys: usize,
    places: HashMap<Key, usize>,
}

impl Encoder {
    /// It shares the first so many keys that it meets.
    #[cfg(feature = "packs")]
    pub(crate) fn gathering_keys(most_keys: usize) -> Encoder {
        Encoder { most_keys, ..Encoder::default() }
    }

    /// It shares these keys and no others.
    #[cfg(feature = "packs")]
    pub(crate) fn with_keys(keys: Vec<Box<str>>) -> Encoder {
        let used = keys.iter().enumerate().filter(|(_, key)| !key.is_empty());
        let places = used.map(|(place, key)| (Key::from_written(key), place)).collect();
        Encoder { keys, places, ..Encoder::default() }
    }

    pub(crate) fn length(&mut self, number: usize) {
        self.natural(number as u64);
    }

    fn natural(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    fn fixed(&mut self, tag: u8, content: &[u8]) {
        self.bytes.push(tag);
        self.bytes.extend(content);
    }

    fn sized(&mut self, tag: u8, content: &[u8]) {
        self.bytes.push(tag);
        self.length(content.len());
        self.bytes.extend(content);
    }

    pub(crate) fn value(&mut self, value: &Value) {
        match value {
            Value::Bool(flag) => self.bytes.push(if *flag { tag::TRUE } else { tag::FALSE }),
            Value::Number(number) => self.number(number),
            Value::String(text) => match as_bytes(value) {
                Some(bytes) => self.sized(tag::BYTES, &bytes),
                None => self.sized(tag::TEXT, text.as_bytes()),
            },
            Value::Id(id) => self.sized(tag::ID, id.as_str().as_bytes()),
            Value::List(items) => {
                self.bytes.push(tag::LIST);
                self.length(items.len());
                items.iter().for_each(|item| self.value(item));
            }
            Value::Object(object) => {
                self.bytes.push(tag::OBJECT);
                self.length(object.len());
                for (key, item) in object.iter() {
                    self.key(key);
                    self.value(item);
                }
            }
            _ => self.bytes.push(tag::NULL),
        }
    }

    fn key(&mut self, key: &Key) {
        let has_room =
            self.keys.len() < self.most_keys && key.written().len() <= LONGEST_SHARED_KEY;
        if has_room && !self.places.contains_key(key) {
            self.places.insert(key.clone(), self.keys.len());
            self.keys.push(key.written().into());
        }
        match self.places.get(key) {
            Some(place) => self.length(place * 2),
            None => {
                self.length(key.written().len() * 2 + 1);
                self.bytes.extend(key.written().as_bytes());
            }
        }
    }

    fn number(&mut self, number: &Number) {
        let (text, float) = (number.to_string(), number.as_f64());
        if let Ok(natural) = text.parse::<u64>() {
            self.bytes.push(tag::NATURAL);
            self.natural(natural);
        } else if let Ok(negative @ ..0) = text.parse::<i64>() {
            self.bytes.push(tag::NEGATIVE);
            self.natural(!negative as u64);
        } else if let Ok(wide) = text.parse::<u128>() {
            self.fixed(tag::U128, &wide.to_le_bytes());
        } else if let Ok(wide @ ..0) = text.parse::<i128>() {
            self.fixed(tag::I128, &wide.to_le_bytes());
        } else if Number::from(float as f32) == *number {
            // Every NaN is written alike, whatever bits it had.
            self.fixed(
                tag::F32,
                &if float.is_nan() { f32::NAN } else { float as f32 }.to_le_bytes(),
            );
        } else if Number::from(float) == *number {
            self.fixed(tag::F64, &float.to_le_bytes());
        } else {
            self.sized(tag::DECIMAL, text.as_bytes());
        }
    }
}

/// The bytes that give exactly this text again.
fn as_bytes(text: &Value) -> Option<Bytes> {
    text.as_str().filter(|it| it.len() >= SHORTEST_BYTES && it.len() % 4 == 0)?;
    reflect::from_value::<Bytes>(text)
        .ok()
        .filter(|bytes| reflect::to_value(bytes).as_ref() == Ok(text))
}
