//! XML within limits.

use asset_registry::{Error, ErrorKind, Result};
use roxmltree::{Document, Node, ParsingOptions};

use crate::limits;

/// How often the parser lets one entity use others.
const MOST_NESTED: u64 = 256;

/// Entities outside the file are never read.
pub(super) fn parse(text: &str, most_levels: u64) -> Result<Document<'_>> {
    let entities = text.split("<!ENTITY").skip(1).filter_map(|declared| {
        let start = declared.find(['"', '\''])?;
        declared[start + 1..].split(&declared[start..=start]).next()
    });
    if let Some(longest) = entities.clone().map(str::len).max() {
        let factor = if entities.clone().any(|it| it.contains('&')) { MOST_NESTED } else { 1 };
        let most = (text.matches('&').count() as u64).saturating_mul(longest as u64 * factor);
        limits::check(most, limits::TEXT, "bytes that its entities may expand to")?;
    }
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text.trim_start(), options);
    let document = document
        .map_err(|cause| Error::new(ErrorKind::Syntax, format!("it is no XML: {cause}")))?;
    let mut open: Vec<Node<'_, '_>> = Vec::new();
    for element in document.descendants().filter(Node::is_element) {
        while open.pop_if(|last| Some(*last) != element.parent()).is_some() {}
        open.push(element);
        limits::check(open.len() as u64, most_levels, "levels of nesting or more")?;
    }
    Ok(document)
}
