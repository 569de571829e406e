//! Merges manifests. They only repeat the assets, whose own files show any conflict, so they have none.

use crate::merge::values::{Merger, Place};
use crate::merge::{Side, Three};
use crate::store::manifest;
use crate::store::text::{Text, line_end};
use crate::{Key, Object, Value};

pub(super) fn is_manifest(text: &Text) -> bool {
    match text.parse() {
        Ok(file) => file.get("id").is_none() && file["assets"].as_list().is_some(),
        Err(_) => manifest::opening().lines().eq(text.content.lines().take(3)),
    }
}

/// The rows by id. Between conflict markers, each line that is a row still counts.
pub(super) fn rows(text: &Text) -> Value {
    let by_line = |_| text.content.lines().filter_map(manifest::row_on).collect();
    let rows = manifest::read(text).unwrap_or_else(by_line);
    Value::Object(
        rows.iter().map(|row| (Key::new(row.1.id.as_str()), manifest::row_value(row))).collect(),
    )
}

pub(super) fn merged(base: &Text, ours: &Text, theirs: &Text) -> Text {
    let sides = Three { base: rows(base), ours: rows(ours), theirs: rows(theirs) };
    let merged =
        Merger::new(Side::Ours).value(sides.map(Some), Place::default()).unwrap_or_default();
    let rows = merged.as_object().into_iter().flat_map(Object::iter);
    let text = manifest::text(rows.filter_map(|(_, row)| manifest::row_of(row)).collect());
    ours.with_content(text.content.replace('\n', line_end(&ours.content)))
}
