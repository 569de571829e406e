//! INI, line by line. A backslash is part of a Windows path, and a lone quote is an apostrophe.

use asset_registry::{Object, Value};

use crate::{Input, Outcome};

/// INI has no types, so values stay text. A repeated key gives a list.
pub(super) fn parse(input: &Input<'_>, text: &str) -> Outcome<Value> {
    let (mut all, mut section) = (Object::new(), None);
    let lines = (1..).zip(text.lines().map(str::trim));
    for (number, line) in lines.filter(|(_, it)| !it.is_empty() && !it.starts_with([';', '#'])) {
        if let Some((name, rest)) = line.strip_prefix('[').and_then(|it| it.split_once(']')) {
            let rest = rest.trim();
            if !rest.is_empty() && !rest.starts_with([';', '#']) {
                input.warn(format!("line {number}: `{rest}` after the section's name is left out"));
            }
            let name = *section.insert(name.trim());
            match all.get(name) {
                None => drop(all.insert(name, Object::new())),
                Some(Value::Object(_)) => {}
                Some(_) => {
                    return Err(format!("line {number}: `{name}` is a key and a section").into());
                }
            }
            continue;
        }
        let (key, value) = line
            .split_once(['=', ':'])
            .ok_or_else(|| format!("line {number}: `{line}` is no `key = value`"))?;
        let object = match section {
            Some(name) => {
                all.get_mut(name).and_then(Value::as_object_mut).expect("it is a section")
            }
            None => &mut all,
        };
        let written = value.trim();
        let (key, value) = (key.trim(), unquoted(written));
        if let Some(remark) = trailing_remark(written).filter(|_| value == written) {
            input.warn(format!(
                "line {number}: `{remark}` is kept in the value; a comment needs a line of its own"
            ));
        }
        match object.get_mut(key) {
            Some(Value::List(values)) => values.push(value.into()),
            Some(first) => *first = vec![std::mem::take(first), value.into()].into(),
            None => drop(object.insert(key, value)),
        }
    }
    Ok(all.into())
}

/// What some programs would take for a comment. Without the spaces it may be a colour or a list.
fn trailing_remark(value: &str) -> Option<&str> {
    let mut marks = value.match_indices([';', '#']).map(|(place, _)| value.split_at(place));
    let stands_alone = |(before, remark): &(&str, &str)| {
        before.ends_with(char::is_whitespace) && remark[1..].starts_with(char::is_whitespace)
    };
    marks.find(stands_alone).map(|(_, remark)| remark)
}

fn unquoted(value: &str) -> &str {
    let inside =
        |quote| value.strip_prefix(quote)?.strip_suffix(quote).filter(|it| !it.contains(quote));
    inside('"').or_else(|| inside('\'')).unwrap_or(value)
}
