//! Any file is adopted or changes nothing. An input is an extension and the file.

use asset_registry::AdoptOptions;

use crate::{garage, joined, parts, shown};

const FILES: [(&str, &str); 4] = [
    (
        "ron",
        r#"(mass: 1.5, letter: 'a', motor: Twin(Petrol(power: 1, litres: 2), 3), seat: Some(None),
grid: {(1, 2): (corner: "c", radius: 1)}, horn: (kind: "Air", litres: 1, tunes: [1]), tows: Some("base"),
radio: Some(Station("a", Some(Tape(songs: {1: 2.5}, from: "base")))), warm_up: (secs: 1, nanos: 2))"#,
    ),
    (
        "yaml",
        "weight: &a 2\ngears: [*a, .inf]\nmotor: !Petrol {power: 1, litres: 2}\nnotes: {a: [~]}\nradio: Off\n",
    ),
    (
        "toml",
        "mass = 1\ntint = [1, 2, 3]\n[[hubs]]\ncorner = 'a'\nradius = 1\n[horn]\nkind = 'Silent'\n[extras]\na = 1\n",
    ),
    (
        "json",
        r#"{"serial": 7, "tags": [1], "radio": {"Tape": {"songs": {"1": 2}, "from": "base"}}}"#,
    ),
];

pub fn seeds() -> Vec<Vec<u8>> {
    FILES.map(|(extension, text)| joined(&[extension.as_bytes(), text.as_bytes()])).into()
}

pub fn run(input: &[u8]) {
    let [extension, content] = parts(input)[..] else { return };
    let Some((extension, _)) = FILES.iter().find(|it| it.0.as_bytes() == extension) else { return };
    let folder = garage::create();
    let file = folder.path().join(format!("old.{extension}"));
    crate::write(&file, content);
    let mut db = garage::options().open(&folder).unwrap();
    if shown(db.adopt("Car", &[file], &AdoptOptions::default())).is_none() {
        return assert!(db.unsaved().is_empty());
    }
    let adopted = db.data("old").unwrap();
    db.save().unwrap();
    assert_eq!(garage::options().open(&folder).unwrap().data("old").unwrap(), adopted);
}
