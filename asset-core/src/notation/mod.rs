//! Reflected values as they stand in files, which say more than serde's JSON does.

pub(crate) mod read;
mod read_collection;
pub(crate) mod read_record;
pub mod variant_key;
pub(crate) mod write;

use crate::describe::descriptor::Kind;
use crate::link::TypeLookup;
use crate::value::marker;
use crate::{Descriptor, Key, Reflect, Value, ValueError};

/// The object key for a map key: text as it is, an id marked, anything else as JSON.
pub fn key_for(key: &Value) -> Key {
    match key {
        Value::String(text) => Key::new(text),
        Value::Id(id) => Key::for_id(id.as_str()),
        other => Key::new(&other.to_string()),
    }
}

/// `Some(content)`, which is the content itself unless that would read as `None`.
pub fn wrap_some(content: Value) -> Value {
    if content.is_null() || content.get(marker::SOME).is_some() {
        return Value::object([(marker::SOME, content)]);
    }
    content
}

/// The content of an option.
pub fn unwrap_some(option: &Value) -> Option<&Value> {
    (!option.is_null()).then(|| option.get(marker::SOME).unwrap_or(option))
}

pub(crate) fn check_capacity(list: &Descriptor, length: usize) -> Result<(), ValueError> {
    match list.capacity().filter(|most| length > *most) {
        Some(most) => {
            Err(ValueError::new(format!("expected at most {most} items, found {length}")))
        }
        None => Ok(()),
    }
}

/// The type called `name`, if a box of the trait `target` can hold it.
pub(crate) fn implementor(
    types: &dyn TypeLookup,
    name: &str,
    target: &Descriptor,
) -> Result<&'static Descriptor, ValueError> {
    let value = Value::reflect_describe();
    let found = if name == value.base_name { value } else { types.descriptor(name)? };
    check_implementor(found, target).map(|()| found)
}

fn check_implementor(found: &Descriptor, target: &Descriptor) -> Result<(), ValueError> {
    let (name, target_name) = (|| found.name(), || target.name());
    if matches!(found.kind, Kind::Trait) {
        Err(ValueError::new(format!("`{}` is a trait; name a type that implements it", name())))
    } else if found.fits_box_of(target) {
        Ok(())
    } else {
        let (name, target) = (name(), target_name());
        Err(ValueError::new(format!(
            "expected a `{target}`, found `{name}`, which lacks `#[asset(implements({target}))]`"
        )))
    }
}

/// Refuses to write the content of a trait object that could not be read back.
pub(crate) fn check_content(
    pointer: &dyn Reflect,
    content: &dyn Reflect,
) -> Result<(), ValueError> {
    match pointer.reflect_descriptor().kind {
        Kind::Pointer(target) => check_implementor(content.reflect_descriptor(), target()),
        _ => Ok(()),
    }
}
