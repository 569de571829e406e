//! Lists an asset's unsaved changes, and takes them back one by one.

use std::collections::BTreeMap;
use std::sync::Arc;

use asset_core::__private::marker;

use super::Workspace;
use crate::content::{Placed, Snapshot};
use crate::format::is_second_format;
use crate::inherit::layer_paths::{Reach, descend};
use crate::merge::Difference;
use crate::store::document::Document;
use crate::store::header::Header;
use crate::store::stated::{ADDED, MOVED, added_in, put_added};
use crate::{AssetId, Error, ErrorKind, FieldPath, Key, Object, Result, Step, Value};

/// The keys of a file that only follow from the others.
const BOOKKEEPING: [&str; 4] = ["format", "versions", ADDED, MOVED];

/// An asset as its file has it, and as it is now. `None` is no such asset.
#[derive(Default)]
pub(super) struct Versions {
    pub(super) saved: Option<Placed>,
    pub(super) now: Option<Placed>,
}

/// A move to another package changes two files, which come together here.
pub(super) fn unsaved_assets(snapshot: &Snapshot) -> BTreeMap<AssetId, Versions> {
    let mut assets: BTreeMap<AssetId, Versions> = BTreeMap::new();
    for file in snapshot.unsaved() {
        if let Some(document) = &file.on_disk {
            let saved = Placed { location: file.location.clone(), document: Arc::clone(document) };
            assets.entry(document.header.id.clone()).or_default().saved = Some(saved);
        }
        if let Some(now) = file.placed() {
            let id = now.document.header.id.clone();
            assets.entry(id).or_default().now = Some(now);
        }
    }
    assets
}

/// A change, with the keys that lead to it in the file.
type Change = (Vec<Key>, Difference);

impl Workspace {
    fn versions_of(&self, id: &str) -> Versions {
        let snapshot = self.snapshot();
        let is_it = |document: &Arc<Document>| document.header.id == id;
        let saved = snapshot.unsaved().find_map(|file| {
            let document = file.on_disk.clone().filter(is_it)?;
            Some(Placed { location: file.location.clone(), document })
        });
        let now = snapshot.unsaved().find(|file| file.now.as_ref().is_some_and(is_it));
        Versions { saved, now: now.and_then(|file| file.placed()) }
    }

    pub(crate) fn unsaved_changes(&self, id: &str) -> Vec<Difference> {
        let Versions { saved, now } = self.versions_of(id);
        let file = |placed: &Placed| placed.document.file.clone();
        let whole = Difference {
            path: FieldPath::default(),
            old: saved.as_ref().map(file),
            new: now.as_ref().map(file),
        };
        match (saved, now) {
            (None, None) => Vec::new(),
            (Some(saved), Some(now)) if is_in_place(&saved, &now) => {
                let changes = changes(&saved.document.file, &now.document.file);
                let changes: Vec<Difference> =
                    changes.into_iter().map(|(_, change)| change).collect();
                if changes.is_empty() { vec![whole] } else { changes }
            }
            _ => vec![whole],
        }
    }

    pub(crate) fn drop_change(&mut self, id: &AssetId, path: &FieldPath) -> Result<()> {
        let unchanged = || {
            Error::new(ErrorKind::NotFound, "there is no such unsaved change")
                .under(path.steps())
                .in_asset(id)
        };
        self.transaction("Drop Change", |workspace| match workspace.versions_of(id.as_str()) {
            Versions { saved: None, now: Some(_) } if path.is_empty() => workspace.remove(&[id]),
            Versions { saved: Some(saved), .. } if path.is_empty() => {
                workspace.put(id, Some(saved))
            }
            Versions { saved: Some(saved), now: Some(now) } if is_in_place(&saved, &now) => {
                let all = changes(&saved.document.file, &now.document.file);
                let change = all.iter().find(|(_, change)| change.path == *path);
                let change = change.ok_or_else(unchanged)?;
                if all.len() == 1 {
                    return workspace.put(id, Some(saved));
                }
                let Difference { old, new, .. } = &change.1;
                let is_an_entry = matches!((old, new), (None, Some(Value::Object(_))) | (Some(Value::Object(_)), None));
                if is_an_entry && saved.document.file[MOVED] != now.document.file[MOVED] {
                    let message = "this may be half of a rename or a move; undo that, or drop all of the asset's changes";
                    return Err(Error::new(ErrorKind::Invalid, message).under(path.steps()).in_asset(id));
                }
                let document = without(change, &saved.document, &now.document)?.into();
                workspace.put(id, Some(Placed { location: now.location, document }))?;
                workspace.resolver.resolve(id.as_str()).map(drop)
            }
            _ => Err(unchanged()),
        })
    }
}

/// Whether all that differs is in the file's own text, and no other file goes with it.
fn is_in_place(saved: &Placed, now: &Placed) -> bool {
    saved.location == now.location
        && saved.document.attached == now.document.attached
        && saved.document.header.source == now.document.header.source
}

fn changes(saved: &Value, now: &Value) -> Vec<Change> {
    let mut found = Vec::new();
    add_changes(Some(saved), Some(now), &mut Vec::new(), &mut found);
    found
}

fn add_changes(
    old: Option<&Value>,
    new: Option<&Value>,
    keys: &mut Vec<Key>,
    found: &mut Vec<Change>,
) {
    let is_bookkeeping = matches!(&keys[..], [key] if BOOKKEEPING.contains(&key.written()));
    if old == new || is_bookkeeping {
        return;
    }
    let Some([old_fields, new_fields]) = as_alike_objects(old, new, keys) else {
        let path = keys.iter().map(Step::from).collect();
        return found
            .push((keys.clone(), Difference { path, old: old.cloned(), new: new.cloned() }));
    };
    for key in new_fields.keys().chain(old_fields.keys().filter(|key| !new_fields.contains(*key))) {
        keys.push(key.clone());
        add_changes(old_fields.get(key), new_fields.get(key), keys, found);
        keys.pop();
    }
}

/// `None` if the two make one change, whose parts cannot be taken back alone.
fn as_alike_objects(old: Option<&Value>, new: Option<&Value>, keys: &[Key]) -> Option<[Object; 2]> {
    let is_at = |name: &str| matches!(keys, [key] if key.written() == name);
    let object = |side: Option<&Value>| match side {
        None if is_at("data") => Some(Object::new()),
        side => side?.as_object().cloned(),
    };
    let [old, new] = [object(old)?, object(new)?];
    let kinds = [marker::TYPE, marker::VARIANT, marker::PROTOTYPE, marker::PATCH, marker::KEY];
    let is_alike = kinds.iter().all(|key| old.get(*key) == new.get(*key));
    (is_alike && !is_at("import")).then_some([old, new])
}

fn without((keys, change): &Change, saved: &Document, now: &Document) -> Result<Document> {
    let mut document = now.clone();
    let (last, way) = keys.split_last().expect("two files are alike objects");
    let mut holder = document.keys_mut();
    for key in way {
        if !holder.contains(key) {
            holder.insert(key, Object::new());
        }
        holder =
            holder.get_mut(key).and_then(Value::as_object_mut).expect("changes lie in objects");
    }
    match &change.old {
        Some(old) => holder.insert(last, old.clone()),
        None => holder.remove(last),
    };
    let mut data = document.file["data"].clone();
    let mut added = [added_in(&saved.file), added_in(&now.file)].concat();
    added.retain(|path| descend(&mut data, path.steps(), Reach::All).is_some());
    put_added(document.keys_mut(), &added);
    if is_second_format(&saved.file) {
        document.keys_mut().insert("format", saved.file["format"].clone());
    }
    document.header = Header::read(&document.file)?;
    Ok(document)
}
