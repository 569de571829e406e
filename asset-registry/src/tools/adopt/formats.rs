//! Hands a file to the parser for its extension, and finds the place of an error.

use std::convert::identity;
use std::path::Path;

use asset_core::__private::Position;
use ron::value::RawValue;

use super::entries::{Entry, Reading};
use crate::guard::guarded;
use crate::store::text::{Text, existing};
use crate::{Descriptor, Error, ErrorKind, Registry, Result};

pub(super) struct Read {
    pub(super) entries: Vec<Entry>,
    pub(super) dropped: Vec<Error>,
}

pub(super) fn read(
    file: &Path,
    descriptor: &'static Descriptor,
    registry: &Registry,
    is_each: bool,
) -> Result<Read> {
    let parse = match &*file.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
        "ron" => from_ron,
        "yaml" | "yml" => from_yaml,
        "toml" => from_toml,
        "json" => from_json,
        _ => {
            let message = "its extension must be `.ron`, `.yaml`, `.yml`, `.toml` or `.json`, which tells its format";
            return Err(Error::new(ErrorKind::Invalid, message));
        }
    };
    let text = Text::decode(existing(file)?)?.content;
    let read = |follows_paths: bool| {
        let mut reading = Reading::new(descriptor, registry, is_each);
        reading.follows_paths = follows_paths;
        let entries = guarded(descriptor, "`Default` or `Deserialize`", || parse(&text, &reading))?;
        let entries = entries.map_err(|error| error.under(reading.failed_at.borrow().steps()))?;
        Ok(Read { entries, dropped: reading.into_dropped() })
    };
    // serde_ignored refuses a map whose keys are tuples or structs.
    read(true).or_else(|error: Error| {
        if error.message().contains("non-string key") { read(false) } else { Err(error) }
    })
}

fn from_ron(text: &str, reading: &Reading<'_>) -> Result<Vec<Entry>> {
    // A key may be a variant, which RON reads only as its own type or as source text.
    let id_of =
        |key: Box<RawValue>| key.into_rust().unwrap_or_else(|_| key.trim().get_ron().to_owned());
    let read = ron::Deserializer::from_str(text).and_then(|mut input| {
        let entries =
            reading.entries(&mut input, id_of).and_then(|entries| input.end().map(|()| entries));
        entries.map_err(|error| input.span_error(error))
    });
    read.map_err(|error| {
        at_line(text, &error.code.to_string(), error.span.start.line, error.span.start.col)
    })
}

fn from_yaml(text: &str, reading: &Reading<'_>) -> Result<Vec<Entry>> {
    serde_saphyr::with_deserializer_from_str(text, |input| reading.entries(input, identity))
        .map_err(|error| {
            let (line, column) =
                error.location().map_or((0, 0), |at| (at.line() as usize, at.column() as usize));
            at_line(
                text,
                &error.without_snippet().render_with_formatter(&serde_saphyr::UserMessageFormatter),
                line,
                column,
            )
        })
}

fn from_toml(text: &str, reading: &Reading<'_>) -> Result<Vec<Entry>> {
    toml::Deserializer::parse(text).and_then(|input| reading.entries(input, identity)).map_err(
        |error| {
            Error::new(ErrorKind::Invalid, error.message())
                .at(error.span().map(|span| Position::of(text, span.start)))
        },
    )
}

fn from_json(text: &str, reading: &Reading<'_>) -> Result<Vec<Entry>> {
    let mut input = serde_json::Deserializer::from_str(text);
    let entries =
        reading.entries(&mut input, identity).and_then(|entries| input.end().map(|()| entries));
    entries.map_err(|error| at_line(text, &error.to_string(), error.line(), error.column()))
}

/// Lines and columns count from 1, and line 0 is no place. The message loses the place that it ends with.
fn at_line(text: &str, message: &str, line: usize, column: usize) -> Error {
    let start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    let within: usize = text[start..]
        .chars()
        .take(column.saturating_sub(1))
        .take_while(|letter| *letter != '\n')
        .map(char::len_utf8)
        .sum();
    let cause =
        message.rsplit_once(&format!(" at line {line}")).map_or(message, |(cause, _)| cause);
    Error::new(ErrorKind::Invalid, cause).at((line > 0).then(|| Position::of(text, start + within)))
}
