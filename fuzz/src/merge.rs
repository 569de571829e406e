//! Any three files merge or are refused, and a side that changes no value gives the other.

use std::fs;

use asset_registry::Value;
use asset_registry::merge::{MergeOptions, diff_files, merge_files};

use crate::garage::{self, RALLY};
use crate::{joined, parts, shown};

pub fn seeds() -> Vec<Vec<u8>> {
    let folder = garage::create();
    garage::options().open(&folder).unwrap().sync().unwrap();
    let manifest = fs::read_to_string(folder.path().join("main/main.manifest.json")).unwrap();
    let project = r#"{"packages": [{"name": "rear", "path": "1"}], "roots": ["a", "b"]}"#;
    let sides = |base: &str| {
        let ours = base.replace("1", "4").replace("\"format\": 4", "\"format\": 1");
        let theirs = base.replace("rear", "back").replace("street", "road").replace("wider", "w");
        joined(&[base.as_bytes(), ours.as_bytes(), theirs.as_bytes()])
    };
    let small = "{\n\"id\": \"a\", // wider\n\"data\": {\"rear\": [1, {\"b\": 1}]}\n}";
    let texts = [garage::BASE, RALLY, garage::TOWN, &manifest, project, small];
    texts.into_iter().chain(garage::SECOND_FORMAT).map(sides).collect()
}

pub fn run(input: &[u8]) {
    let [base, ours, theirs] = parts(input)[..] else { return };
    let value = |bytes: &[u8]| str::from_utf8(bytes).ok()?.parse::<Value>().ok();
    if let Some((merged, true)) = merge([base, ours, theirs])
        && [ours, theirs].iter().all(|it| value(it).is_some() && !is_manifest(it))
    {
        assert!(value(&merged).is_some(), "{}", String::from_utf8_lossy(&merged));
    }
    let (Some(old), Some(new)) = (value(base), value(ours)) else { return };
    if is_manifest(base) || is_manifest(ours) {
        return;
    }
    // Laid out anew, so that the merge answers and not a comparison of bytes.
    let same = format!("{old} ");
    for files in [[base, ours, same.as_bytes()], [base, same.as_bytes(), ours]] {
        if let Some((merged, is_clean)) = merge(files) {
            assert_eq!((value(&merged).as_ref(), is_clean), (Some(&new), true));
        }
    }
}

/// A manifest is merged by its lines, and the rows that make no sense are dropped.
fn is_manifest(file: &[u8]) -> bool {
    String::from_utf8_lossy(file).contains("\"assets\"")
}

/// The merged file, and whether it has no conflicts.
fn merge(contents: [&[u8]; 3]) -> Option<(Vec<u8>, bool)> {
    let folder = tempfile::tempdir().unwrap();
    let files = ["base", "ours", "theirs"].map(|it| folder.path().join(it));
    files.iter().zip(contents).for_each(|(file, content)| fs::write(file, content).unwrap());
    let [base, ours, theirs] = &files;
    diff_files(Some(base), Some(ours)).unwrap();
    let conflicts = shown(merge_files(base, ours, theirs, &MergeOptions::default()));
    let merged = fs::read(ours).unwrap();
    assert!(conflicts.is_some() || merged == contents[1], "an error changed our file");
    conflicts.map(|it| (merged, it.is_empty()))
}
