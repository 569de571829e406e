//! Text, however it was saved.

use asset_registry::{Error, ErrorKind, Result};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// UTF-8 or UTF-16, the encoding that an XML declaration names, or else Windows-1252.
pub(crate) fn decode_text(bytes: &[u8]) -> Result<String> {
    let (encoding, start) = Encoding::for_bom(bytes).unwrap_or_else(|| match bytes {
        [1..=255, 0, ..] => (UTF_16LE, 0),
        [0, 1..=255, ..] => (UTF_16BE, 0),
        _ if str::from_utf8(bytes).is_ok() => (UTF_8, 0),
        _ => (declared(bytes).unwrap_or(WINDOWS_1252), 0),
    });
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[start..]);
    // Some old tools end a file with zeros, or with Ctrl-Z.
    let text = text.as_deref().map(|it| it.trim_end_matches(['\0', '\u{1A}']));
    let message = || format!("it is no text, or is damaged {} text", encoding.name());
    text.map(str::to_owned).ok_or_else(|| Error::new(ErrorKind::Syntax, message()))
}

fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|it| *it == b'>').next()?;
    let (_, rest) = str::from_utf8(declaration).ok()?.split_once("encoding")?;
    let named = Encoding::for_label(rest.split(['"', '\'']).nth(1)?.as_bytes())?;
    Some(named.output_encoding()).filter(|it| *it != UTF_8)
}
