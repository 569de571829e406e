//! Text, however it was saved.

use asset_registry::__private::{decode_as, legacy_encoding, unicode_form};
use asset_registry::Result;
use encoding_rs::{Encoding, UTF_8};

/// UTF-8 or UTF-16, the encoding that an XML declaration names, or else Windows-1252.
///
/// It asks for no encoding and gives no warning. Text that ends up in an asset goes through `Input::decode`.
#[allow(dead_code, reason = "whether it is used depends on the features")]
pub(crate) fn decode_text(bytes: &[u8]) -> Result<String> {
    decode_in(bytes, own_encoding(bytes).map_or_else(|| legacy_encoding(None), Ok)?)
}

/// `None` if the text does not show its encoding.
pub(crate) fn own_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    unicode_form(bytes).or_else(|| declared(bytes))
}

pub(crate) fn decode_in(bytes: &[u8], encoding: &'static Encoding) -> Result<String> {
    let mut text = decode_as(bytes, encoding)?;
    // Some old tools end a file with zeros, or with Ctrl-Z.
    text.truncate(text.trim_end_matches(['\0', '\u{1A}']).len());
    Ok(text)
}

fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|byte| *byte == b'>').next()?;
    let (_, rest) = str::from_utf8(declaration).ok()?.split_once("encoding")?;
    let named = Encoding::for_label(rest.split(['"', '\'']).nth(1)?.as_bytes())?;
    Some(named.output_encoding()).filter(|encoding| *encoding != UTF_8)
}
