//! The catalogue, on files in memory.

use std::sync::Arc;

use super::*;
use crate::source::{Memory, Save, Source};
use crate::store::journal::FileChange;
use crate::{ErrorKind, Registry};

pub(crate) fn write(memory: &Memory, path: &str, text: Option<&str>) {
    let new = text.map(|text| text.replace('\'', "\"").into_bytes());
    let change = FileChange { path: format!("main/{path}"), old: None, new, is_derived: false };
    Box::new(memory.clone()).commit(vec![change], &mut Vec::new()).unwrap();
}

fn write_asset(memory: &Memory, file: &str, id: &str) {
    write(memory, &format!("assets/{file}.json"), Some(&format!("{{'id': '{id}', 'type': 'T'}}")));
}

pub(crate) fn open(memory: &Memory) -> Tracker {
    Tracker::open(Arc::new(memory.clone()), Registry::new(), memory.settings().unwrap(), &[])
}

fn files_by_id(snapshot: &Snapshot) -> String {
    let pairs =
        snapshot.entries().map(|entry| format!("{}={}", entry.header.id, entry.location.file));
    pairs.collect::<Vec<_>>().join(" ")
}

fn news(tracker: &mut Tracker) -> Vec<String> {
    let describe = |(id, before)| match before {
        Before::Absent => format!("+{id}"),
        Before::Unknown => format!("?{id}"),
        Before::Known(_) => format!("={id}"),
    };
    std::mem::take(&mut tracker.news).into_iter().map(describe).collect()
}

#[test]
fn a_snapshot_stays_as_it_is_whatever_is_derived_from_it() {
    let memory = Memory::new().unwrap();
    write_asset(&memory, "a", "a");
    let mut tracker = open(&memory);
    let before = Arc::clone(tracker.snapshot());
    let removed = tracker.put(&"a".into(), None);
    write_asset(&memory, "b", "b");
    tracker.scan(Scan::NewFiles);
    assert_eq!((files_by_id(&before), before.unsaved().count()), ("a=a.json".into(), 0));
    assert_eq!(
        (files_by_id(tracker.snapshot()), tracker.snapshot().unsaved().count()),
        ("b=b.json".into(), 1)
    );
    assert!(tracker.snapshot().revision > before.revision);

    tracker.put(&"a".into(), removed);
    assert_eq!(tracker.snapshot().unsaved().count(), 0);
}

#[test]
fn a_manifest_is_believed_until_a_file_says_otherwise() {
    let memory = Memory::new().unwrap();
    write_asset(&memory, "a", "real");
    let rows = "{'id': 'stale', 'type': 'T', 'file': 'a.json'}, {'id': 'gone', 'type': 'T', 'file': 'gone.json'}";
    write(&memory, "main.manifest.json", Some(&format!("{{'format': 1, 'assets': [{rows}]}}")));
    let mut tracker = open(&memory);
    assert_eq!(files_by_id(tracker.snapshot()), "stale=a.json");
    assert_eq!(tracker.placed("stale").err().map(|error| error.kind()), Some(ErrorKind::NotFound));
    assert_eq!(
        (files_by_id(tracker.snapshot()), news(&mut tracker)),
        ("real=a.json".into(), vec!["?stale".into(), "+real".into()])
    );
    let rows: Vec<_> = tracker
        .corrections()
        .values()
        .map(|row| row.as_ref().map(|header| header.id.as_str()))
        .collect();
    assert_eq!(rows, [Some("real"), None]);
}

#[test]
fn an_id_stays_with_the_file_that_had_it() {
    let memory = Memory::new().unwrap();
    write_asset(&memory, "original", "a");
    let mut tracker = open(&memory);
    write_asset(&memory, "copy", "a");
    tracker.scan(Scan::NewFiles);
    assert_eq!(
        (files_by_id(tracker.snapshot()), news(&mut tracker).len()),
        ("a=original.json".into(), 0)
    );
    assert_eq!(tracker.snapshot().problems()[0].error.kind(), ErrorKind::Duplicate);
    // Without any history, the shorter name has it.
    assert_eq!(files_by_id(open(&memory).snapshot()), "a=copy.json");

    write(&memory, "assets/original.json", None);
    tracker.scan(Scan::NewFiles);
    assert_eq!(
        (files_by_id(tracker.snapshot()), tracker.snapshot().problems()),
        ("a=copy.json".into(), Vec::new())
    );
}

#[test]
fn a_scan_keeps_no_document_and_still_notices_a_change() {
    let memory = Memory::new().unwrap();
    ["a", "b", "c"].iter().for_each(|id| write_asset(&memory, id, id));
    let mut tracker = open(&memory);
    tracker.placed("a").unwrap();
    tracker.scan(Scan::All);
    assert_eq!(tracker.snapshot().entries().filter_map(Entry::placed).count(), 1);
    let pinned = Content::new(Tracker::on(Arc::clone(tracker.snapshot()), Role::Pinned));
    for id in ["a", "b"] {
        write(
            &memory,
            &format!("assets/{id}.json"),
            Some(&format!("{{'id': '{id}', 'type': 'U'}}")),
        );
    }
    tracker.scan(Scan::Read);
    assert_eq!(news(&mut tracker), ["=a", "?b"]);
    assert_eq!(pinned.document("a").unwrap().header.type_name.as_deref(), Some("T"));
    assert_eq!(pinned.document("b").err().map(|error| error.kind()), Some(ErrorKind::Conflict));
}
