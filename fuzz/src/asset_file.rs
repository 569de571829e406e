//! A project with any asset file opens, and what is edited and saved is there when it opens again.

use asset_registry::Value;

use crate::garage::{self, ASSETS};
use crate::shown;

pub fn seeds() -> Vec<Vec<u8>> {
    let wide = [0xFEFF].into_iter().chain(garage::RALLY.encode_utf16()).flat_map(u16::to_le_bytes);
    let others = [wide.collect(), garage::RALLY.replace('\n', "\r\n").into()];
    let texts = ASSETS.map(|(_, text)| text).into_iter().chain(garage::SECOND_FORMAT);
    texts.map(Vec::from).chain(others).collect()
}

pub fn run(input: &[u8]) {
    let folder = garage::create();
    // It takes the place of the asset that it names first, so that others inherit from it.
    let text = String::from_utf8_lossy(input);
    let named = ASSETS.iter().filter_map(|(id, _)| Some((text.find(id)?, *id))).min();
    let id = named.map_or("rally", |(_, id)| id);
    crate::write(&garage::file(folder.path(), id), input);

    let mut db = garage::options().open(&folder).unwrap();
    garage::read_all(&db);
    for found in db.overrides(id).unwrap_or_default().iter().skip(input.len() % 8).take(2) {
        shown(db.push_up(id, &found.path).or_else(|_| db.revert(id, &found.path)));
    }
    for path in ["mass", "hubs.rear.radius", "extras.z", "children.north.components.Hub.radius"] {
        shown(db.set(id, path, 4));
    }
    shown(db.rename(id, "Renamed"));
    let data = |db: &asset_registry::Database| -> [Option<Value>; 4] {
        ASSETS.map(|(id, _)| db.data(id).ok())
    };
    let edited = data(&db);
    db.save().unwrap();
    // Only a file that the manifest lists is loaded directly, so the input comes back after the save.
    let saved = std::fs::read(garage::file(folder.path(), id)).unwrap();
    crate::write(&garage::file(folder.path(), id), input);
    garage::compare_loaders(|| garage::options().open(&folder).unwrap());
    crate::write(&garage::file(folder.path(), id), saved);
    assert_eq!(data(&garage::options().open(&folder).unwrap()), edited);
}
