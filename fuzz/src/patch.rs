//! A mod with any files opens over the game, and its pack gives what its folder gave.

use asset_registry::pack::{Pack, PackOptions};
use asset_registry::{Database, Value};

use crate::garage::{self, ASSETS};
use crate::{joined, parts, shown, write};

const PROJECT: &str = r#"{"packages": [{"name": "game", "pack": "game.pack"}, {"name": "mod"}]}"#;
pub const PATCHES: [&str; 5] = [
    r#"{"format": 2, "id": "heavy", "patch": "base", "data": {"weight": {"$multiply": 2}, "speed": {"$add": 5},
"hubs": {"$key": "corner", "$items": [{"corner": "rear", "$patch": true, "radius": {"$add": 1}}]},
"horn": {"$variant": "Air", "$patch": true, "tunes": {"$append": [3]}}, "extras": {"$remove": ["a"]}}}"#,
    r#"{"format": 2, "id": "loud", "patch": "rally", "data": {"gears": {"$append": [1]}, "radio": "Off"}}"#,
    r#"{"format": 2, "id": "gone", "patch": "street", "removes": true}"#,
    r#"{"format": 2, "id": "wide", "patch": "town", "added": ["children.west"], "data": {"children": {
"north": {"$patch": true, "children": {"kerb": {"$patch": true, "components": {"Car": {"$patch": true, "mass": 7}}}}},
"west": {"$prototype": "street"}}}}"#,
    garage::SECOND_FORMAT[1],
];

pub fn seeds() -> Vec<Vec<u8>> {
    let pairs = PATCHES.windows(2).map(|pair| joined(&[pair[0].as_bytes(), pair[1].as_bytes()]));
    pairs.chain(PATCHES.map(Vec::from)).collect()
}

pub fn run(input: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    write(&path("asset-project.json"), PROJECT);
    write(&path("game.pack"), garage::pack());
    for (number, file) in parts(input).into_iter().take(3).enumerate() {
        write(&path(&format!("mod/assets/{number}.asset.json")), file);
    }
    let mut db = garage::options().open(&folder).unwrap();
    garage::read_all(&db);
    db.patch_conflicts();
    shown(db.set("base", "price", 4));
    let data = |db: &Database| -> [Option<Value>; 4] { ASSETS.map(|(id, _)| db.data(id).ok()) };
    if shown(db.pack(path("mod.pack"), &PackOptions::default())).is_some() {
        let packs = ["game.pack", "mod.pack"].map(|name| Pack::open(path(name)).unwrap());
        let open = || garage::options().open_packs(packs.clone()).unwrap();
        assert_eq!(data(&open()), data(&db));
        garage::compare_loaders(open);
    }
}
