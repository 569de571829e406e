//! YAML 1.2, with merge keys.

use std::collections::HashMap;

use asset_registry::{Error, Key, Object, Value};
use saphyr_parser::{Event, Parser, ScalarStyle, StrInput, Tag};

use crate::{Outcome, limits};

const LONGEST_KEY: u64 = 64 << 10;

struct Reader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    /// Each with how many values it has, and bytes of text.
    anchors: HashMap<usize, (Value, [u64; 2])>,
    /// What the document comes to so far, with its aliases written out.
    size: [u64; 2],
    /// The same of the copies in `anchors`. What stands under several anchors is in each.
    copied: [u64; 2],
    line: usize,
}

/// Several documents give a list. A tag of the file's own is kept under the key `!tag`.
pub(super) fn parse(text: &str) -> Outcome<Value> {
    let mut reader = Reader {
        parser: Parser::new_from_str(text),
        anchors: HashMap::new(),
        size: [0; 2],
        copied: [0; 2],
        line: 1,
    };
    let mut documents = Vec::new();
    loop {
        match reader.next()? {
            Event::StreamEnd if documents.len() > 1 => return Ok(documents.into()),
            Event::StreamEnd => return Ok(documents.pop().unwrap_or_default()),
            Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd | Event::Nothing => {}
            event => documents.push(reader.value(event, 0)?),
        }
    }
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Outcome<Event<'a>> {
        let (event, span) = self.parser.next_event().ok_or("it ends too soon")??;
        self.line = span.start.line();
        Ok(event)
    }

    fn grow(&mut self, [values, bytes]: [u64; 2]) -> Outcome {
        self.size = [self.size[0] + values, self.size[1] + bytes];
        limits::check(self.size[0], limits::VALUES, "values or more")?;
        Ok(limits::check(
            self.size[1],
            4 * limits::TEXT,
            "bytes or more with its aliases written out",
        )?)
    }

    fn value(&mut self, event: Event<'a>, depth: u64) -> Outcome<Value> {
        limits::check(depth, limits::DEPTH, "levels of nesting or more")?;
        let before = self.size;
        self.grow([1, 0])?;
        let (value, anchor, tag) = match event {
            Event::Alias(anchor) => {
                let unknown =
                    || format!("line {}: this alias stands inside what it names", self.line);
                let (value, size) = self.anchors.get(&anchor).ok_or_else(unknown)?;
                if value.is_deeper_than((limits::DEPTH - depth) as usize) {
                    limits::check(limits::DEPTH + 1, limits::DEPTH, "levels of nesting or more")?;
                }
                self.grow(*size)?;
                return Ok(self.anchors[&anchor].0.clone());
            }
            Event::Scalar(text, style, anchor, tag) => {
                self.grow([0, text.len() as u64])?;
                let is_text =
                    tag.as_ref().filter(|it| it.is_yaml_core_schema()).map(|it| it.suffix == "str");
                let is_text = is_text.unwrap_or(style != ScalarStyle::Plain);
                (if is_text { (&*text).into() } else { scalar(&text) }, anchor, tag)
            }
            Event::SequenceStart(anchor, tag) => {
                let mut items = Vec::new();
                while let event = self.next()?
                    && event != Event::SequenceEnd
                {
                    items.push(self.value(event, depth + 1)?);
                }
                (items.into(), anchor, tag)
            }
            Event::MappingStart(anchor, tag) => (self.mapping(depth)?.into(), anchor, tag),
            _ => return Err(format!("line {}: expected a value", self.line).into()),
        };
        let tag = tag.filter(|it| !it.is_yaml_core_schema());
        self.grow([0, tag.as_ref().map_or(0, |it| it.handle.len() + it.suffix.len()) as u64])?;
        let value = tagged(value, tag.as_deref());
        if anchor != 0 {
            self.keep(anchor, &value, [0, 1].map(|it| self.size[it] - before[it]))?;
        }
        Ok(value)
    }

    fn keep(&mut self, anchor: usize, value: &Value, size: [u64; 2]) -> Outcome {
        self.copied = [0, 1].map(|it| self.copied[it] + size[it]);
        limits::check(self.copied[0], 2 * limits::VALUES, "values or more under its anchors")?;
        limits::check(self.copied[1], 8 * limits::TEXT, "bytes or more under its anchors")?;
        self.anchors.insert(anchor, (value.clone(), size));
        Ok(())
    }

    /// A list or a mapping as a key is its JSON, whose escapes double with each key that it is inside.
    fn key_text(&mut self, key: &Value) -> Outcome<String> {
        let text = key.to_string();
        limits::check(text.len() as u64, LONGEST_KEY, "bytes in a key that is no text")
            .map_err(|it| Error::new(it.kind(), format!("line {}: {}", self.line, it.message())))?;
        self.grow([0, text.len() as u64]).map(|()| text)
    }

    fn mapping(&mut self, depth: u64) -> Outcome<Object> {
        let (mut object, mut merged) = (Object::new(), Vec::new());
        while let event = self.next()?
            && event != Event::MappingEnd
        {
            let (is_merge, line) = (
                matches!(&event, Event::Scalar(text, ScalarStyle::Plain, ..) if text == "<<"),
                self.line,
            );
            let written =
                if let Event::Scalar(text, ..) = &event { Some(text.to_string()) } else { None };
            let key = self.value(event, depth + 1)?;
            let key = written
                .or(key.as_str().map(str::to_owned))
                .map_or_else(|| self.key_text(&key), Ok)?;
            let event = self.next()?;
            match self.value(event, depth + 1)? {
                Value::List(others) if is_merge => merged.extend(others),
                other if is_merge => merged.push(other),
                value if !object.contains(&*key) => drop(object.insert(&*key, value)),
                _ => {
                    return Err(format!(
                        "line {line}: the key `{key}` appears twice; keep one of them"
                    )
                    .into());
                }
            }
        }
        for other in &merged {
            let entries = other
                .as_object()
                .ok_or_else(|| format!("line {}: `<<` needs mappings", self.line))?;
            let new: Vec<_> = entries.iter().filter(|(key, _)| !object.contains(*key)).collect();
            object.extend(new.into_iter().map(|(key, value)| (key.clone(), value.clone())));
        }
        Ok(object)
    }
}

fn tagged(value: Value, tag: Option<&Tag>) -> Value {
    let Some(tag) = tag else { return value };
    let mut object =
        Object::from_iter([(Key::new("!tag"), format!("{}{}", tag.handle, tag.suffix).into())]);
    match value {
        Value::Object(fields) => {
            object.extend(fields.iter().map(|(key, it)| (key.clone(), it.clone())))
        }
        other => drop(object.insert("value", other)),
    }
    object.into()
}

/// By the core schema, in which `yes` and `no` are text.
fn scalar(text: &str) -> Value {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let in_base =
        |prefix, base| u128::from_str_radix(text.strip_prefix(prefix)?, base).ok().map(Value::from);
    let is_decimal = digits.starts_with(|it: char| it.is_ascii_digit() || it == '.');
    let exact = || text.parse::<Value>().ok().filter(|it| it.as_number().is_some());
    let decimal = || {
        exact()
            .or(text.parse::<i128>().ok().map(Value::from))
            .or(text.parse::<f64>().ok().map(Value::from))
    };
    match (text, digits) {
        ("" | "~" | "null" | "Null" | "NULL", _) => Value::Null,
        ("true" | "True" | "TRUE", _) => true.into(),
        ("false" | "False" | "FALSE", _) => false.into(),
        (".nan" | ".NaN" | ".NAN", _) => f64::NAN.into(),
        (_, ".inf" | ".Inf" | ".INF") => {
            (if text.starts_with('-') { f64::NEG_INFINITY } else { f64::INFINITY }).into()
        }
        _ if is_decimal => {
            in_base("0x", 16).or(in_base("0o", 8)).or_else(decimal).unwrap_or_else(|| text.into())
        }
        _ => text.into(),
    }
}
