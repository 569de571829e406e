//! Merges the values of a whole file: an asset, the project file or the saved types.

use asset_core::__private::marker;
use foldhash::HashSet;

use super::values::{Merger, Place};
use super::{Conflict, Difference, Side, Three, differences};
use crate::format::{SECOND_FORMAT, is_second_format};
use crate::inherit::live_keys::written_key_in;
use crate::store::header::{KEYS, put_in_order};
use crate::store::stated::{ADDED, MOVED};
use crate::{Key, Object, Value};

/// What both sides started from.
#[derive(Clone, Copy)]
pub(crate) enum Base<'a> {
    Known(&'a Value),
    /// Both have added the file.
    Absent,
    #[cfg(feature = "git")]
    Unreadable,
}

/// The merged file, with `winner`'s value at each conflict.
pub(crate) fn merge_file(
    base: Base<'_>,
    ours: &Value,
    theirs: &Value,
    winner: Side,
) -> (Value, Vec<Conflict>) {
    let has_no_base = !matches!(base, Base::Known(_) | Base::Absent);
    let empty = Value::from(Object::new());
    let files =
        Three { base: if let Base::Known(file) = base { file } else { &empty }, ours, theirs };
    let is_sparse = [ours, theirs].iter().all(|file| !file["prototype"].is_null());
    let is_settings = ours.get("id").is_none();
    let place = Place { is_sparse, has_no_base, is_settings, ..Place::default() };
    let mut merger = Merger::new(winner);
    // Git pairs a removed file with a new one that is much like it, but they are two assets.
    if ours.get("id") != theirs.get("id") && files.agreed().is_none() {
        let ids = files.map(|file| file.get("id").cloned());
        merger.within("id".into(), |merger| merger.note_conflict(ids));
        return (winner.pick(ours, theirs).clone(), merger.conflicts);
    }
    let contents = files.map(|file| (file.get("versions"), file.get("data")));
    let mut files = files.map(|file| (*file).clone());
    // Two imports would merge into one that neither source gives. Ours stays, until a reimport.
    if [&files.ours, &files.theirs].iter().all(|it| it["import"] != files.base["import"]) {
        for file in
            [&mut files.base, &mut files.theirs].into_iter().filter_map(Value::as_object_mut)
        {
            put_in_order(file, "import", ours.get("import").cloned());
        }
    }
    if !is_settings && contents.agreed().is_none() {
        agree_on_versions(&mut files, &mut merger);
    }
    if !is_settings {
        agree_on_notes(&mut files);
    }
    let mut merged = merger.value(files.map(Some), place).unwrap_or_default();
    // One side may have dropped the last use of format 2, while the other added one.
    let is_second = [ours, theirs].into_iter().any(is_second_format)
        && written_key_in(&merged["data"]).is_some();
    if let Some(header) = merged.as_object_mut().filter(|_| is_second) {
        put_in_order(header, "format", Some(SECOND_FORMAT.into()));
    }
    if let Some(header) = merged.as_object_mut().filter(|_| !is_settings) {
        // Keys that both sides added come in the usual order, unless someone chose another.
        let rank = |key: &Key| KEYS.iter().position(|own| *own == key.written());
        let is_usual =
            |file: &Value| file.as_object().is_some_and(|it| it.keys().map(rank).is_sorted());
        if is_usual(&files.ours) {
            header.sort_by_key(rank);
        }
    }
    (merged, merger.conflicts)
}

/// Gives all three files the `versions` that their merged data needs. If one side has migrated a
/// type, the other's edits may be in old units, so that is a conflict and no data is mixed.
fn agree_on_versions(files: &mut Three<Value>, merger: &mut Merger) {
    let Three { base, ours, theirs } = &*files;
    let migrated = migrated_type(base, ours, theirs).or_else(|| migrated_type(base, theirs, ours));
    let settled = match migrated {
        Some(name) => {
            let versions = files.map(|file| Some(version_in(file, &name).unwrap_or(1).into()));
            merger.within("versions".into(), |merger| {
                merger.within((&name).into(), |merger| merger.note_conflict(versions));
            });
            let winner = merger.winner.pick(ours, theirs);
            ["versions", "data"].map(|key| (key, winner.get(key).cloned())).to_vec()
        }
        None => {
            let stated = [ours, theirs].into_iter().filter_map(|file| file["versions"].as_object());
            let all = stated.flat_map(Object::iter).map(|(name, it)| (name.clone(), it.clone()));
            let all: Object = all.collect();
            vec![("versions", (!all.is_empty()).then(|| all.into()))]
        }
    };
    let all = [&mut files.base, &mut files.ours, &mut files.theirs];
    for file in all.into_iter().filter_map(Value::as_object_mut) {
        for (key, value) in &settled {
            put_in_order(file, key, value.clone());
        }
    }
}

/// Gives all three files the `added` and `moved` of both sides. Those follow the data, and are no edit to conflict over.
fn agree_on_notes(files: &mut Three<Value>) {
    for key in [ADDED, MOVED] {
        let [base, ours, theirs] = [&files.base, &files.ours, &files.theirs]
            .map(|file| file[key].as_list().unwrap_or_default());
        if ours == base || theirs == base {
            continue;
        }
        let [in_base, in_ours, in_theirs] = [base, ours, theirs]
            .map(|rows| rows.iter().map(Value::to_string).collect::<HashSet<String>>());
        let kept = ours.iter().filter(|row| {
            in_theirs.contains(&row.to_string()) || !in_base.contains(&row.to_string())
        });
        let gained = theirs.iter().filter(|row| {
            !in_ours.contains(&row.to_string()) && !in_base.contains(&row.to_string())
        });
        let rows: Vec<Value> = kept.chain(gained).cloned().collect();
        let rows = (!rows.is_empty()).then(|| Value::from(rows));
        for file in [&mut files.base, &mut files.ours, &mut files.theirs]
            .into_iter()
            .filter_map(Value::as_object_mut)
        {
            put_in_order(file, key, rows.clone());
        }
    }
}

fn version_in(file: &Value, name: &Key) -> Option<u64> {
    file["versions"].get(name)?.as_integer()
}

/// A type that `newer` holds in a later version than `older` does.
fn migrated_type(base: &Value, newer: &Value, older: &Value) -> Option<Key> {
    let is_migrated = |name: &&Key| match (version_in(newer, name), version_in(older, name)) {
        (Some(new), Some(old)) => new > old,
        // No version means 1, or else that the file does not hold the type.
        (Some(2..), None) if version_in(base, name).is_none() => {
            let [in_newer, in_older] = [newer, older].map(|file| {
                file["type"].as_str() == name.text() || names_type(&file["data"], name)
            });
            in_older || (!in_newer && !has_only_gained(&base["data"], &newer["data"]))
        }
        _ => false,
    };
    newer["versions"].as_object()?.keys().find(is_migrated).cloned()
}

fn names_type(value: &Value, name: &Key) -> bool {
    match value {
        Value::List(items) => items.iter().any(|item| names_type(item, name)),
        Value::Object(object) => {
            object.get(marker::TYPE).and_then(Value::as_str) == name.text()
                || value["components"].get(name).is_some()
                || object.iter().any(|(_, inner)| names_type(inner, name))
        }
        _ => false,
    }
}

/// Whether a change looks like the first use of a type rather than its migration.
fn has_only_gained(old: &Value, new: &Value) -> bool {
    let is_gain = |change: &Difference| match (&change.old, &change.new) {
        (None | Some(Value::Null), _) => true,
        (Some(Value::List(old)), Some(Value::List(new))) => new.len() > old.len(),
        (_, new) => new.as_ref().is_some_and(|new| new.as_object().is_some()),
    };
    let changes = differences(Some(old), Some(new));
    changes.iter().any(is_gain) && changes.iter().all(|change| change.new.is_some())
}
