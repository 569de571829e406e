//! A variant with data as people write it in a path: `Enemy(Drone)`, `Cell(2,3)` or `Door(locked:true)`.

use crate::value::marker;
use crate::{MAX_DEPTH, Object, Value};

/// The variant in the notation of files.
pub fn parse(text: &str) -> Option<Value> {
    let (value, rest) = text.ends_with(')').then(|| part(text, 0))??;
    rest.is_empty().then_some(value)
}

/// The other way round, from a key's JSON, if the variant's data is plain enough to read back the same.
pub fn respelt(key: &str) -> Option<String> {
    let variant: Value = key.starts_with('{').then(|| key.parse().ok())??;
    printed(&variant).filter(|text| parse(text).as_ref() == Some(&variant))
}

/// The value that `text` starts with, and what follows it.
fn part(text: &str, depth: usize) -> Option<(Value, &str)> {
    let (word, rest) = text.split_at(text.find(['(', ')', ',']).unwrap_or(text.len()));
    let word = word.trim();
    let Some(mut rest) = rest.strip_prefix('(').filter(|_| depth < MAX_DEPTH) else {
        return Some((word.parse().unwrap_or_else(|_| word.into()), rest));
    };
    let mut variant = Object::from_iter([(marker::VARIANT.clone(), word.into())]);
    loop {
        let position = (variant.len() - 1).to_string();
        let named = rest.split_once(':').filter(|(name, _)| !name.contains(['(', ')', ',']));
        let (name, content) = named.unwrap_or((&position, rest));
        let (field, after) = part(content, depth + 1)?;
        variant.insert(name.trim(), field);
        match after.trim_start().split_at_checked(1)? {
            (",", more) => rest = more,
            (")", after) => return Some((variant.into(), after)),
            _ => return None,
        }
    }
}

fn printed(value: &Value) -> Option<String> {
    let Value::Object(variant) = value else {
        return Some(value.as_str().map_or_else(|| value.to_string(), str::to_owned));
    };
    let name = variant.get(marker::VARIANT)?.as_str()?;
    let field = |key: &crate::Key| {
        let content = printed(variant.get(key)?)?;
        let is_position = key.written().parse::<usize>().is_ok();
        Some(if is_position { content } else { format!("{}:{content}", key.text()?) })
    };
    let fields: Vec<String> = variant.names().map(field).collect::<Option<_>>()?;
    Some(format!("{name}({})", fields.join(",")))
}
