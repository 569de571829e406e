//! What a migration sees of a stored value.

use crate::Value;
use crate::value::marker;

/// One stored value of a type, on its way from one version to the next.
///
/// It is data as it stands in a file. In a derived asset it holds only the overridden fields, so
/// the calls that change a field do nothing where it is absent.
#[derive(Debug)]
pub struct Migration {
    value: Value,
    is_override: bool,
}

impl Migration {
    #[doc(hidden)]
    pub fn new(value: Value, is_override: bool) -> Migration {
        Migration { value, is_override }
    }

    /// Gives a field another name.
    ///
    /// It fails if both names are present, because one of the values would be lost.
    pub fn rename(&mut self, old: &str, new: &str) -> Result<(), String> {
        let Some(fields) = self.value.as_object_mut() else { return Ok(()) };
        if old != new && fields.contains(old) && !fields.rename(old, new) {
            return Err(format!("`{old}` cannot become `{new}`, which is there too; keep one"));
        }
        Ok(())
    }

    /// Replaces a field's value with what `convert` makes of it. `None` means that it cannot be
    /// converted, and fails.
    pub fn change<V: Into<Value>>(
        &mut self,
        field: &str,
        convert: impl FnOnce(&Value) -> Option<V>,
    ) -> Result<(), String> {
        let Some(mut value) = self.value.get_mut(field) else { return Ok(()) };
        if value.get(marker::REPLACE).is_some() {
            value = value.get_mut(marker::REPLACE).expect("it was there a line ago");
        }
        let failure = || format!("`{field}` cannot be converted: it is {}", value.summary());
        *value = convert(value).ok_or_else(failure)?.into();
        Ok(())
    }

    /// Takes a field out.
    pub fn take(&mut self, field: &str) -> Option<Value> {
        self.value.as_object_mut()?.remove(field)
    }

    /// Sets a field, in an override too. Use it for what you made from a field that was present.
    pub fn set(&mut self, field: &str, value: impl Into<Value>) {
        if let Some(fields) = self.value.as_object_mut() {
            fields.insert(field, value);
        }
    }

    /// Gives old content a value for a new field. An override is left alone, and inherits it.
    pub fn fill(&mut self, field: &str, value: impl Into<Value>) {
        if !self.is_override && self.value.get(field).is_none() {
            self.set(field, value);
        }
    }

    /// Whether the value is merged into an inherited one.
    pub fn is_override(&self) -> bool {
        self.is_override
    }

    /// The whole value, for what the other calls cannot do.
    pub fn value_mut(&mut self) -> &mut Value {
        &mut self.value
    }
}
