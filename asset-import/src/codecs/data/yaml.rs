//! YAML 1.2, with merge keys.

use std::collections::HashMap;

use asset_registry::{Error, Key, Object, Value};
use saphyr_parser::{Event, Parser, ScalarStyle, StrInput, Tag};

use crate::{Input, Outcome, limits};

const LONGEST_KEY: u64 = 64 << 10;
/// What `!!` stands for.
const STANDARD: &str = "tag:yaml.org,2002:";
/// It makes a scalar text, and means nothing on a list or a mapping.
const NON_SPECIFIC: &str = "!";
const TAG_KEY: &str = "!tag";

struct Reader<'a> {
    input: &'a Input<'a>,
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
pub(super) fn parse(input: &Input<'_>, text: &str) -> Outcome<Value> {
    let mut reader = Reader {
        input,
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
        let line = self.line;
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
                (self.tagged_scalar(&text, style, tag.as_deref()), anchor, tag)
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
        let value = match tag.as_deref().map(full_name) {
            Some(tag) => self.tagged(value, &tag, line)?,
            None => value,
        };
        if anchor != 0 {
            self.keep(anchor, &value, [0, 1].map(|it| self.size[it] - before[it]))?;
        }
        Ok(value)
    }

    fn tagged_scalar(&self, text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Value {
        let tag = tag.map(full_name).unwrap_or_default();
        let Some(kind) = tag.strip_prefix(STANDARD) else {
            let is_text = style != ScalarStyle::Plain || tag == NON_SPECIFIC;
            return if is_text { text.into() } else { scalar(text) };
        };
        let value = scalar(text);
        let is_of_its_kind = match kind {
            "str" | "binary" | "timestamp" => return text.into(),
            "int" | "float" => value.as_number().is_some(),
            "bool" => value.as_bool().is_some(),
            "null" => value.is_null(),
            _ => true,
        };
        if !is_of_its_kind {
            let line = self.line;
            self.input
                .warn(format!("line {line}: `{text}` is no `!!{kind}`, so that tag is left out"));
        }
        value
    }

    /// Keeps a tag of the file's own, and warns of one that the value does not show.
    fn tagged(&mut self, value: Value, tag: &str, line: usize) -> Outcome<Value> {
        const CORE: [&str; 8] = ["str", "int", "float", "bool", "null", "seq", "map", "merge"];
        if let Some(kind) = tag.strip_prefix(STANDARD) {
            if !CORE.contains(&kind) {
                self.input.warn(format!(
                    "the tag `!!{kind}` is left out, and its value is kept as written"
                ));
            }
            return Ok(value);
        } else if tag == NON_SPECIFIC {
            return Ok(value);
        }
        self.grow([0, tag.len() as u64])?;
        if value.get(TAG_KEY).is_some() {
            self.input.warn(format!(
                "line {line}: the tag `{tag}` is left out, since the mapping has a key `{TAG_KEY}`"
            ));
        }
        let mut object = Object::from_iter([(Key::new(TAG_KEY), tag.into())]);
        match value {
            Value::Object(fields) => {
                object.extend(fields.iter().map(|(key, field)| (key.clone(), field.clone())))
            }
            other => drop(object.insert("value", other)),
        }
        Ok(object.into())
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
            if let Some(tag) =
                key.get(TAG_KEY).and_then(Value::as_str).filter(|_| written.is_some())
            {
                self.input.warn(format!("line {line}: the tag `{tag}` of a key is left out"));
            }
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
            // A merge takes a mapping's entries, and not its tag.
            let is_new = |key: &Key| key.text() != Some(TAG_KEY) && !object.contains(key);
            let new: Vec<_> = entries.iter().filter(|(key, _)| is_new(key)).collect();
            object.extend(new.into_iter().map(|(key, value)| (key.clone(), value.clone())));
        }
        Ok(object)
    }
}

fn full_name(tag: &Tag) -> String {
    format!("{}{}", tag.handle, tag.suffix)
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
