//! Data without its type.

pub(crate) mod deserializer;
mod key;
pub mod marker;
mod number;
mod object;
pub(crate) mod parse;
pub(crate) mod print;
mod serde_impls;
pub(crate) mod serializer;
mod stream;
pub(crate) mod syntax_error;
mod visit;

pub use key::{AsKey, Key};
pub use number::Number;
pub(crate) use number::same_float;
pub use object::Object;

use crate::{AssetId, AssetRef};

/// Any data that an asset file can hold, with its key order and its exact numbers.
///
/// `{}` prints it as one line of JSON and `{:#}` as it stands in a file.
///
/// ```
/// # use asset_core::Value;
/// let value: Value = r#"{ "mass": 950.0, "tyres": { "$asset": "gravel" } }"#.parse()?;
/// assert_eq!(value["mass"].as_f64(), Some(950.0));
/// assert_eq!(value["tyres"].as_id().map(|id| id.as_str()), Some("gravel"));
/// # Ok::<(), asset_core::SyntaxError>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// `null`.
    #[default]
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number, NaN and the infinities included.
    Number(Number),
    /// Text.
    String(String),
    /// A reference, written `{"$asset": id}`.
    Id(AssetId),
    /// Values in order.
    List(Vec<Value>),
    /// Values by key.
    Object(Object),
}

impl Value {
    /// An object of the given entries.
    pub fn object<'a, K: AsKey + ?Sized + 'a>(
        entries: impl IntoIterator<Item = (&'a K, Value)>,
    ) -> Value {
        Value::Object(entries.into_iter().map(|(key, value)| (key.to_key(), value)).collect())
    }

    /// Whether this is `null`.
    pub fn is_null(&self) -> bool {
        matches!(self, Value::Null)
    }

    /// The boolean, if this is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Value::Bool(flag) = self { Some(*flag) } else { None }
    }

    /// The number, if this is one.
    pub fn as_number(&self) -> Option<&Number> {
        if let Value::Number(number) = self { Some(number) } else { None }
    }

    /// The nearest `f64`, if this is a number.
    pub fn as_f64(&self) -> Option<f64> {
        self.as_number().map(Number::as_f64)
    }

    /// The integer, if this is a whole number that fits `T`.
    pub fn as_integer<T: TryFrom<i128> + TryFrom<u128>>(&self) -> Option<T> {
        let number = self.as_number()?;
        match number.as_u128() {
            Some(natural) => natural.try_into().ok(),
            None => number.as_i128()?.try_into().ok(),
        }
    }

    /// The text, if this is text.
    pub fn as_str(&self) -> Option<&str> {
        if let Value::String(text) = self { Some(text) } else { None }
    }

    /// The id, if this is a reference.
    pub fn as_id(&self) -> Option<&AssetId> {
        if let Value::Id(id) = self { Some(id) } else { None }
    }

    /// The items, if this is a list.
    pub fn as_list(&self) -> Option<&[Value]> {
        if let Value::List(items) = self { Some(items) } else { None }
    }

    /// The entries, if this is an object.
    pub fn as_object(&self) -> Option<&Object> {
        if let Value::Object(object) = self { Some(object) } else { None }
    }

    /// The entries to change, if this is an object.
    pub fn as_object_mut(&mut self) -> Option<&mut Object> {
        if let Value::Object(object) = self { Some(object) } else { None }
    }

    /// The value under `key`, if this is an object that has it.
    pub fn get<K: AsKey + ?Sized>(&self, key: &K) -> Option<&Value> {
        self.as_object()?.get(key)
    }

    /// The value under `key` to change, if this is an object that has it.
    pub fn get_mut<K: AsKey + ?Sized>(&mut self, key: &K) -> Option<&mut Value> {
        self.as_object_mut()?.get_mut(key)
    }

    /// Whether the value's JSON nests more than `levels` deep.
    #[doc(hidden)]
    pub fn is_deeper_than(&self, levels: usize) -> bool {
        let is_deeper = |inner: &Value| inner.is_deeper_than(levels - 1);
        match self {
            Value::List(items) => levels == 0 || items.iter().any(is_deeper),
            Value::Object(object) => levels == 0 || object.iter().any(|(_, item)| is_deeper(item)),
            Value::Id(_) => levels == 0,
            Value::Number(number) => levels == 0 && !number.is_finite(),
            _ => false,
        }
    }

    /// Turns the one-key objects that stand for references and special floats into those.
    pub(crate) fn from_written(object: Object) -> Value {
        let Some((key, Value::String(text))) = object.only_entry() else {
            return Value::Object(object);
        };
        match text.as_str() {
            id if key == marker::ASSET => Value::Id(id.into()),
            "nan" if key == marker::FLOAT => f64::NAN.into(),
            "inf" if key == marker::FLOAT => f64::INFINITY.into(),
            "-inf" if key == marker::FLOAT => f64::NEG_INFINITY.into(),
            _ => Value::Object(object),
        }
    }

    /// A few words for this value, for an error message.
    #[doc(hidden)]
    pub fn summary(&self) -> String {
        const SHOWN_CHARACTERS: usize = 40;
        match self {
            Value::List(items) => format!("a list of {}", items.len()),
            Value::Object(_) => "an object".to_owned(),
            Value::Id(id) => format!("a reference to `{id}`"),
            Value::Number(number) if !number.is_finite() => number.to_string(),
            _ => {
                let text = self.to_string();
                match text.char_indices().nth(SHOWN_CHARACTERS) {
                    Some((end, _)) => format!("{}...", &text[..end]),
                    None => text,
                }
            }
        }
    }
}

/// Gives `null` for a key that is absent.
impl std::ops::Index<&str> for Value {
    type Output = Value;

    fn index(&self, key: &str) -> &Value {
        self.get(key).unwrap_or(&Value::Null)
    }
}

/// Gives `null` past the end.
impl std::ops::Index<usize> for Value {
    type Output = Value;

    fn index(&self, index: usize) -> &Value {
        self.as_list().and_then(|items| items.get(index)).unwrap_or(&Value::Null)
    }
}

macro_rules! conversions {
    ($($variant:ident: $($source:ty),*;)*) => {$($(
        impl From<$source> for Value {
            fn from(source: $source) -> Value {
                Value::$variant(source.into())
            }
        }
    )*)*};
}

conversions! {
    Bool: bool;
    Number: Number, f32, f64, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize;
    String: String, &str, char;
    Id: AssetId, &AssetId;
    List: Vec<Value>;
    Object: Object;
}

impl<T: ?Sized> From<AssetRef<T>> for Value {
    fn from(reference: AssetRef<T>) -> Value {
        reference.id().into()
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Value {
        Value::List(items.into_iter().map(Into::into).collect())
    }
}
