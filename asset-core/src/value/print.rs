//! Canonical JSON text.

use std::fmt::{self, Write};

use super::{Object, Value, marker};

const INDENT: &str = "  ";
/// A list of plain values stays on one line up to this many characters.
const INLINE_WIDTH: usize = 80;

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = formatter.alternate().then_some(0);
        Printer { out: formatter, level }.value(self)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// Writes `text` as a JSON string.
pub fn write_quoted(out: &mut dyn Write, text: &str) -> fmt::Result {
    out.write_char('"')?;
    let mut start = 0;
    for (index, byte) in text.bytes().enumerate() {
        if byte >= b' ' && byte != b'"' && byte != b'\\' {
            continue;
        }
        out.write_str(&text[start..index])?;
        start = index + 1;
        match byte {
            b'\n' => out.write_str("\\n"),
            b'\r' => out.write_str("\\r"),
            b'\t' => out.write_str("\\t"),
            b'"' | b'\\' => write!(out, "\\{}", byte as char),
            _ => write!(out, "\\u{byte:04x}"),
        }?;
    }
    out.write_str(&text[start..])?;
    out.write_char('"')
}

struct Printer<'a> {
    out: &'a mut dyn Write,
    /// How far lines are indented, or `None` for one line without spaces.
    level: Option<usize>,
}

impl Printer<'_> {
    fn value(&mut self, value: &Value) -> fmt::Result {
        match value {
            Value::Null => self.out.write_str("null"),
            Value::Bool(flag) => write!(self.out, "{flag}"),
            Value::Number(number) if number.is_finite() => write!(self.out, "{number}"),
            Value::Number(number) => self.marked(marker::FLOAT.written(), &number.to_string()),
            Value::String(text) => write_quoted(self.out, text),
            Value::Id(id) => self.marked(marker::ASSET.written(), id.as_str()),
            Value::List(items) => self.list(items),
            Value::Object(object) => self.object(object),
        }
    }

    fn marked(&mut self, marker: &str, text: &str) -> fmt::Result {
        let space = self.space();
        write!(self.out, "{{{space}\"{marker}\":{space}")?;
        write_quoted(self.out, text)?;
        write!(self.out, "{space}}}")
    }

    fn list(&mut self, items: &[Value]) -> fmt::Result {
        let inline = self.level.is_none() || fits_one_line(items);
        self.out.write_char('[')?;
        self.indent(1);
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                write!(self.out, ",{}", if inline { self.space() } else { "" })?;
            }
            if !inline {
                self.new_line()?;
            }
            self.value(item)?;
        }
        self.indent(-1);
        if !inline {
            self.new_line()?;
        }
        self.out.write_char(']')
    }

    fn object(&mut self, object: &Object) -> fmt::Result {
        self.out.write_char('{')?;
        self.indent(1);
        for (index, (key, value)) in object.iter().enumerate() {
            if index > 0 {
                self.out.write_char(',')?;
            }
            self.new_line()?;
            write_quoted(self.out, key.written())?;
            write!(self.out, ":{}", self.space())?;
            self.value(value)?;
        }
        self.indent(-1);
        if !object.is_empty() {
            self.new_line()?;
        }
        self.out.write_char('}')
    }

    fn space(&self) -> &'static str {
        if self.level.is_some() { " " } else { "" }
    }

    fn indent(&mut self, change: isize) {
        self.level = self.level.map(|level| level.saturating_add_signed(change));
    }

    fn new_line(&mut self) -> fmt::Result {
        let Some(level) = self.level else { return Ok(()) };
        self.out.write_char('\n')?;
        (0..level).try_for_each(|_| self.out.write_str(INDENT))
    }
}

fn fits_one_line(items: &[Value]) -> bool {
    let mut width = 0;
    items.iter().all(|item| {
        !matches!(item, Value::List(_) | Value::Object(_) | Value::Id(_)) && {
            width += item.to_string().len() + ", ".len();
            width <= INLINE_WIDTH
        }
    })
}
