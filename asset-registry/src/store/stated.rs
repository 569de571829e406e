//! A layer in an asset's file or a save game, and what the file states about it.

use super::header::{is_patch, put_in_order};
use crate::format::{FORMAT, SECOND_FORMAT, is_second_format};
use crate::inherit::layer_paths::Move;
use crate::inherit::live_keys::{activated, needs_second_format, written_form, written_key_in};
use crate::{FieldPath, Object, Value, ValueError};

/// The paths of what the layer adds, as opposed to what it overrides.
pub(crate) const ADDED: &str = "added";
/// The children and items that were renamed or moved, oldest first.
pub(crate) const MOVED: &str = "moved";

pub(crate) fn layer_in(file: &Value) -> Option<Value> {
    let written = file.get("data")?;
    Some(if is_second_format(file) { activated(written) } else { written.clone() })
}

/// Sets the data, and the format that it needs.
pub(crate) fn put_layer(file: &mut Object, layer: Option<Value>) -> Result<(), ValueError> {
    let is_second = is_patch(file) || layer.as_ref().is_some_and(needs_second_format);
    if let Some(key) = layer.as_ref().filter(|_| is_second).and_then(written_key_in) {
        return Err(ValueError::new(format!(
            "this needs format 2, in which the `{}` that the file has would come to count; remove that first",
            key.written()
        )));
    }
    if is_second || file.contains("format") {
        put_in_order(file, "format", Some(if is_second { SECOND_FORMAT } else { FORMAT }.into()));
    }
    put_in_order(file, "data", layer.as_ref().map(written_form));
    Ok(())
}

/// What is no path is passed over, since these lists hold no data.
pub(crate) fn added_in(file: &Value) -> Vec<FieldPath> {
    file[ADDED].children().filter_map(path).collect()
}

pub(crate) fn put_added(file: &mut Object, added: &[FieldPath]) {
    let mut paths: Vec<String> = added.iter().map(ToString::to_string).collect();
    paths.sort_unstable();
    paths.dedup();
    put_in_order(file, ADDED, (!paths.is_empty()).then(|| paths.into_iter().collect()));
}

pub(crate) fn moves_in(file: &Value) -> Vec<Move> {
    let read = |row: &Value| Some(Move { from: path(&row["from"])?, to: path(&row["to"])? });
    file[MOVED].children().filter_map(read).collect()
}

pub(crate) fn push_move(file: &mut Object, Move { from, to }: &Move) {
    let row = Value::object([("from", from.to_string().into()), ("to", to.to_string().into())]);
    let rows =
        file.get(MOVED).into_iter().flat_map(Value::children).cloned().chain([row]).collect();
    put_in_order(file, MOVED, Some(rows));
}

fn path(text: &Value) -> Option<FieldPath> {
    text.as_str()?.parse().ok()
}
