//! The one decoder of text that other programs have saved, for tables and for importers.

#![allow(missing_docs)]

use encoding_rs::{Encoding, ISO_2022_JP, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::{Error, ErrorKind, Result};

pub const UNNAMED_ENCODING: &str = "it is not Unicode, and was read as Windows-1252; if that is wrong, name its encoding with `--encoding`, or with `encoding` in asset-project.json";

fn encoding_named(label: &str) -> Result<&'static Encoding> {
    // Text in ISO-2022-JP is valid UTF-8 too, so its name would have no effect.
    let found = Encoding::for_label_no_replacement(label.as_bytes());
    found.filter(|encoding| *encoding != ISO_2022_JP).ok_or_else(|| {
        let examples = "windows-1251, shift_jis, gbk, big5 or euc-kr";
        let message = format!("the encoding `{label}` is not known; name one such as {examples}");
        Error::new(ErrorKind::Invalid, message)
    })
}

/// The form of Unicode that text is in. `None` if it needs its encoding named.
pub fn unicode_form(bytes: &[u8]) -> Option<&'static Encoding> {
    match (Encoding::for_bom(bytes), bytes) {
        (Some((marked, _)), _) => Some(marked),
        (None, [1..=255, 0, ..]) => Some(UTF_16LE),
        (None, [0, 1..=255, ..]) => Some(UTF_16BE),
        _ => str::from_utf8(bytes).is_ok().then_some(UTF_8),
    }
}

/// The encoding for text that is not Unicode. Without a name, `UNNAMED_ENCODING` is to be reported.
pub fn legacy_encoding(label: Option<&str>) -> Result<&'static Encoding> {
    label.map_or(Ok(WINDOWS_1252), encoding_named)
}

pub fn decode_as(bytes: &[u8], encoding: &'static Encoding) -> Result<String> {
    let (text, has_errors) = encoding.decode_with_bom_removal(bytes);
    if !has_errors {
        return Ok(text.into_owned());
    }
    let before = text.split('\u{FFFD}').next().unwrap_or_default();
    let line = before.matches('\n').count() + 1;
    let message = format!("line {line}: it is no text, or is damaged {} text", encoding.name());
    Err(Error::new(ErrorKind::Syntax, message))
}
