//! Reads the fields of another tool's file, and names the one that is wrong.

#![allow(dead_code, reason = "which are used depends on the features")]

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use asset_registry::{Error, ErrorKind, Result, Value};

use crate::Input;

pub(crate) fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Invalid, message.into())
}

/// Says where in a file a step has failed.
pub(crate) fn within<T>(place: impl Display, step: impl FnOnce() -> Result<T>) -> Result<T> {
    step().map_err(|error| Error::new(error.kind(), format!("{place}: {error}")))
}

/// A number, or the text of one. Some tools write a whole number as `16.0`.
pub(crate) fn number_of<T: FromStr>(value: &Value) -> Option<T> {
    let text = match value {
        Value::String(text) => Cow::Borrowed(text.trim()),
        Value::Number(number) => Cow::Owned(number.to_string()),
        _ => return None,
    };
    text.parse().ok().or_else(|| text.parse::<f64>().ok()?.to_string().parse().ok())
}

/// An object. A field that is absent, `null` or empty text is not set, and any value may be text, as in XML.
#[derive(Clone, Copy)]
pub(crate) struct Fields<'a>(pub(crate) &'a Value);

impl<'a> Fields<'a> {
    pub(crate) fn get(self, key: &str) -> Option<&'a Value> {
        self.0.get(key).filter(|value| !value.is_null() && value.as_str() != Some(""))
    }

    pub(crate) fn part(self, key: &str) -> Option<Fields<'a>> {
        self.get(key).map(Fields)
    }

    /// Empty if it is not set.
    pub(crate) fn text(self, key: &str) -> &'a str {
        self.text_or(key, "")
    }

    pub(crate) fn text_or(self, key: &str, default: &'a str) -> &'a str {
        self.get(key).and_then(Value::as_str).unwrap_or(default)
    }

    fn read<T>(
        self,
        key: &str,
        wanted: &str,
        convert: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(value) = self.get(key) else { return Ok(None) };
        let wrong = || invalid(format!("`{key}` is {}, which is not {wanted}", value.summary()));
        convert(value).map(Some).ok_or_else(wrong)
    }

    pub(crate) fn number<T: FromStr>(self, key: &str) -> Result<Option<T>> {
        self.read(key, "a number that it can have", number_of)
    }

    pub(crate) fn number_or<T: FromStr>(self, key: &str, default: T) -> Result<T> {
        Ok(self.number(key)?.unwrap_or(default))
    }

    pub(crate) fn required<T: FromStr>(self, key: &str) -> Result<T> {
        self.number(key)?.ok_or_else(|| invalid(format!("`{key}` is missing")))
    }

    /// Two numbers that are both required.
    pub(crate) fn pair<T: FromStr>(self, [first, second]: [&str; 2]) -> Result<[T; 2]> {
        Ok([self.required(first)?, self.required(second)?])
    }

    pub(crate) fn pair_or<T: FromStr + Copy>(self, keys: [&str; 2], default: T) -> Result<[T; 2]> {
        Ok([self.number_or(keys[0], default)?, self.number_or(keys[1], default)?])
    }

    /// One field that is a list of `N` numbers.
    pub(crate) fn numbers<T: FromStr, const N: usize>(self, key: &str) -> Result<[T; N]> {
        let convert = |value: &Value| {
            let numbers: Option<Vec<T>> = value.as_list()?.iter().map(number_of).collect();
            numbers?.try_into().ok()
        };
        self.read(key, "a list of the numbers that it needs", convert)?
            .ok_or_else(|| invalid(format!("`{key}` is missing")))
    }

    pub(crate) fn flag_or(self, key: &str, default: bool) -> Result<bool> {
        let convert = |value: &Value| match value.as_str().map(str::trim) {
            Some(word) if word.eq_ignore_ascii_case("true") => Some(true),
            Some(word) if word.eq_ignore_ascii_case("false") => Some(false),
            _ => value.as_bool().or_else(|| Some(number_of::<i64>(value)? != 0)),
        };
        Ok(self.read(key, "true or false", convert)?.unwrap_or(default))
    }

    /// Empty if it is not set.
    pub(crate) fn list(self, key: &str) -> Result<&'a [Value]> {
        Ok(self.read(key, "a list", Value::as_list)?.unwrap_or_default())
    }

    /// The objects in a list.
    pub(crate) fn items(
        self,
        key: &str,
    ) -> Result<impl DoubleEndedIterator<Item = Fields<'a>> + use<'a>> {
        let list = self.list(key)?;
        match list.iter().find(|item| item.as_object().is_none()) {
            Some(odd) => Err(invalid(format!("`{key}` has {} among its objects", odd.summary()))),
            None => Ok(list.iter().map(Fields)),
        }
    }

    pub(crate) fn entries(self) -> impl Iterator<Item = (&'a str, &'a Value)> {
        let entries = self.0.as_object().into_iter().flat_map(|object| object.iter());
        entries.map(|(key, value)| (key.text().unwrap_or(key.written()), value))
    }

    /// Warns of each field that is set and is not among the `known`, which spaces separate.
    pub(crate) fn warn_of_others(self, input: &Input<'_>, owner: &str, known: &str) {
        for (key, _) in self.entries() {
            if self.get(key).is_some() && !known.split_whitespace().any(|word| word == key) {
                input.warn(format!("`{key}` of {owner} is left out"));
            }
        }
    }
}
