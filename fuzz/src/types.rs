//! A tool that lacks the game's types works with any `asset-types.json`, traced shapes included.

use std::fs;

use asset_registry::{Database, Registry};

use crate::{garage, shown};

pub fn seeds() -> Vec<Vec<u8>> {
    let folder = garage::create();
    garage::options().open(&folder).unwrap().sync().unwrap();
    let types = fs::read(folder.path().join("asset-types.json")).unwrap();
    vec![serde_json::from_slice::<serde_json::Value>(&types).unwrap().to_string().into(), types]
}

pub fn run(input: &[u8]) {
    let folder = garage::create();
    crate::write(&folder.path().join("asset-types.json"), input);
    let Some(mut db) = shown(Database::options().registry(Registry::new()).open(&folder)) else {
        return;
    };
    garage::read_all(&db);
    shown(db.add_new("Car", "new"));
    shown(db.set("rally", "radio", "Off"));
    shown(db.set("rally", "hubs.rear.radius", 4));
    shown(db.sync());
}
