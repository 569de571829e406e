//! References that are written as URIs.

/// The file that a URI names.
pub(super) fn unescaped(uri: &str) -> String {
    percent_encoding::percent_decode_str(uri)
        .decode_utf8()
        .map_or_else(|_| uri.to_owned(), String::from)
}
