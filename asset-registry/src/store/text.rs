//! Reads a text file however it was saved, and remembers how.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use asset_core::__private::{Position, mistake_at, syntax_tree};
use jsonc_parser::ast;
use jsonc_parser::common::Ranged;

use crate::{Error, ErrorKind, Key, Result, Step, Value};

/// The size of the largest file that is read or written.
pub(crate) const MAX_FILE_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Encoding {
    #[default]
    Utf8,
    Utf8WithMark,
    Utf16Little,
    Utf16Big,
}

/// A file's text, without its byte-order mark.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Text {
    pub(crate) content: String,
    encoding: Encoding,
}

pub(crate) fn too_large(file: &Path) -> Error {
    Error::new(ErrorKind::Limit, format!("larger than the limit of {} MiB", MAX_FILE_BYTES >> 20))
        .in_file(file)
}

/// A file's bytes, or `None` if there is no such file.
pub(crate) fn read_bytes(path: &Path) -> Result<Option<Vec<u8>>> {
    let failed = |cause: io::Error| Error::io("read the file", path, &cause);
    // Checked before opening, which would block on a named pipe.
    let size = match path.metadata() {
        Err(cause)
            if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) =>
        {
            return Ok(None);
        }
        Ok(facts) if !facts.is_file() => {
            return Err(failed(io::Error::other("it is no ordinary file")));
        }
        facts => facts.map_err(failed)?.len(),
    };
    if size > MAX_FILE_BYTES {
        return Err(too_large(path));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes))
        .map_err(failed)?;
    Ok(Some(bytes))
}

pub(crate) fn existing(file: &Path) -> Result<Vec<u8>> {
    read_bytes(file)?
        .ok_or_else(|| Error::new(ErrorKind::Io, "there is no such file").in_file(file))
}

impl Text {
    /// The text of a new file.
    pub(crate) fn canonical(value: &Value) -> Text {
        Text::from(format!("{value:#}\n"))
    }

    pub(crate) fn read(path: &Path) -> Result<Option<Text>> {
        read_bytes(path)?
            .map(|bytes| Text::decode(bytes).map_err(|error| error.in_file(path)))
            .transpose()
    }

    pub(crate) fn decode(mut bytes: Vec<u8>) -> Result<Text> {
        let (encoding, unit): (_, fn([u8; 2]) -> u16) = match bytes[..] {
            [0xFF, 0xFE, ..] | [1..=255, 0, ..] => (Encoding::Utf16Little, u16::from_le_bytes),
            [0xFE, 0xFF, ..] | [0, 1..=255, ..] => (Encoding::Utf16Big, u16::from_be_bytes),
            _ => {
                let has_mark = bytes.starts_with("\u{FEFF}".as_bytes());
                bytes.drain(..if has_mark { 3 } else { 0 });
                let content = String::from_utf8(bytes).map_err(|error| {
                    let text = String::from_utf8_lossy(error.as_bytes());
                    undecodable(&text, error.utf8_error().valid_up_to())
                })?;
                return Ok(Text {
                    content,
                    encoding: if has_mark { Encoding::Utf8WithMark } else { Encoding::Utf8 },
                });
            }
        };
        let (pairs, odd_byte) = bytes.as_chunks();
        let mut content = String::new();
        for letter in
            char::decode_utf16(pairs.iter().copied().map(unit).skip_while(|unit| *unit == 0xFEFF))
        {
            let letter = letter
                .ok()
                .filter(|letter| *letter != '\0')
                .ok_or_else(|| undecodable(&content, content.len()))?;
            content.push(letter);
        }
        if odd_byte.is_empty() {
            Ok(Text { content, encoding })
        } else {
            Err(undecodable(&content, content.len()))
        }
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let units = || "\u{FEFF}".encode_utf16().chain(self.content.encode_utf16());
        match self.encoding {
            Encoding::Utf8 => self.content.clone().into_bytes(),
            Encoding::Utf8WithMark => ["\u{FEFF}", &self.content].concat().into_bytes(),
            Encoding::Utf16Little => units().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Big => units().flat_map(u16::to_be_bytes).collect(),
        }
    }

    pub(crate) fn parse(&self) -> Result<Value> {
        Ok(self.content.parse::<Value>()?)
    }

    /// This text, changed only as far as it takes to say `value`.
    pub(crate) fn edited(&self, value: &Value) -> Result<Text> {
        Ok(self.edited_from(&self.parse()?, value))
    }

    /// Like `edited`, for a text that is known to say `old`.
    pub(crate) fn edited_from(&self, old: &Value, new: &Value) -> Text {
        self.with_content(super::splice::splice(&self.content, old, new))
    }

    /// Another text in this one's encoding.
    pub(crate) fn with_content(&self, content: String) -> Text {
        Text { content, ..*self }
    }

    /// The line and column of the value at a path, if the text has it.
    pub(crate) fn position_of(&self, steps: &[Step]) -> Option<Position> {
        self.position_near(steps).filter(|(_, taken)| *taken == steps.len()).map(|(place, _)| place)
    }

    /// The line and column of as much of a path as the text has, and the number of those steps.
    pub(crate) fn position_near(&self, steps: &[Step]) -> Option<(Position, usize)> {
        let tree = syntax_tree(&self.content).ok()?;
        let mut rest = steps.iter();
        let nodes = std::iter::successors(Some(&tree), |node| member(node, rest.next()?));
        let (taken, node) = nodes.enumerate().last()?;
        Some((Position::of(&self.content, node.start()), taken))
    }
}

fn member<'n, 't>(node: &'n ast::Value<'t>, step: &Step) -> Option<&'n ast::Value<'t>> {
    let object = match node {
        ast::Value::Array(array) => return array.elements.get(step.index()?),
        _ => node.as_object()?,
    };
    if let Some(inner) = ["$replace", "$value", "$some"].iter().find_map(|key| object.get(key)) {
        return member(&inner.value, step);
    }
    let Some(items) = object.get_array("$items") else {
        let spellings = [Key::new(step.text()), Key::for_id(step.text())];
        return spellings.iter().find_map(|key| Some(&object.get(key.written())?.value));
    };
    let is_it = |item: &&ast::Value<'_>| {
        let key = || item.as_object()?.get_string(&object.get_string("$key")?.value);
        key().is_some_and(|key| key.value == step.text())
    };
    items.elements.iter().find(is_it).or_else(|| items.elements.get(step.position()?))
}

/// How the lines of `text` end.
pub(crate) fn line_end(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

impl From<String> for Text {
    fn from(content: String) -> Text {
        Text { content, encoding: Encoding::Utf8 }
    }
}

fn undecodable(text: &str, offset: usize) -> Error {
    let message = "this is neither UTF-8 nor UTF-16; save the file as UTF-8";
    mistake_at(text, offset, message.into()).into()
}
