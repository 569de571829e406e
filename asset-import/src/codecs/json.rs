//! JSON that others have written, in which no `$` key has a meaning.

#[cfg(feature = "textures")]
pub(super) mod fields;

use asset_registry::{Key, Result, Value};

pub(super) fn parse(text: &str) -> Result<Value> {
    Ok(plain(&text.parse()?))
}

/// Whether a file is text with this word in it, which an importer asks before it parses the file.
#[cfg(feature = "textures")]
pub(super) fn text_with(bytes: &[u8], word: &str) -> Option<String> {
    crate::files::text::decode_text(bytes).ok().filter(|text| text.contains(word))
}

fn plain(value: &Value) -> Value {
    match value {
        Value::Id(id) => Value::object([("$asset", id.as_str().into())]),
        Value::Number(number) if !number.is_finite() => {
            Value::object([("$float", number.as_f64().to_string().to_lowercase().into())])
        }
        Value::List(items) => items.iter().map(plain).collect(),
        Value::Object(object) => Value::Object(
            object.iter().map(|(key, it)| (Key::new(key.written()), plain(it))).collect(),
        ),
        other => other.clone(),
    }
}
