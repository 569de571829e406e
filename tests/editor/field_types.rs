//! Flags, ordered maps, ranges, serde's shapes and the inside of opaque values.

use std::ops::Range;

use asset_registry::{Asset, NewAsset, Registry};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::desk::Desk;

bitflags::bitflags! {
    #[derive(Asset, Clone, Default)]
    struct Terrain: u8 { const LAND = 1; const SEA = 2; }
}

#[derive(Clone, Default, Serialize, Deserialize)]
enum Rigging {
    #[default]
    Oars,
    Sails {
        masts: u8,
    },
}

#[derive(Asset, Clone, Serialize)]
#[serde(tag = "kind")]
enum Cargo {
    Grain { sacks: u8 },
}

#[derive(Asset, Clone)]
struct Ferry {
    terrain: Terrain,
    stops: IndexMap<String, u8>,
    crew: Range<u8>,
    cargo: Cargo,
    #[asset(serde)]
    rigging: Rigging,
}

/// With the type linked, and with only its saved description.
fn desks() -> [Desk; 2] {
    let mut linked = Registry::new();
    linked.register::<Ferry>().unwrap();
    let mut described = Registry::new();
    described.import_types(&linked.export_types().unwrap()).unwrap();
    [linked, described].map(|registry| {
        let mut desk = Desk::of(registry, |db| {
            db.add_new("Ferry", NewAsset::named("Old Ferry").id("ferry").folder("Boats")).unwrap();
            db.set("ferry", "stops.z", 1).unwrap();
            db.set("ferry", "stops.a", 2).unwrap();
        });
        desk.click("Old Ferry");
        desk
    })
}

#[test]
fn flags_are_check_boxes() {
    for mut desk in desks() {
        assert_eq!(
            desk.click("terrain SEA").click("terrain LAND").saved("ferry")["terrain"],
            "LAND | SEA"
        );
        assert_eq!(desk.click("terrain SEA").saved("ferry")["terrain"], "LAND");
    }
}

#[test]
fn the_entries_of_an_ordered_map_are_moved() {
    for mut desk in desks() {
        assert!(desk.mentions("2 items") && !desk.mentions("$ordered"));
        let data = desk.click("Move stops.a up").save().on_disk().data("ferry").unwrap();
        assert_eq!(data["stops"].to_string(), r#"{"$ordered":true,"a":2,"z":1}"#);
    }
}

#[test]
fn ranges_tagged_enums_and_opaque_values_show_their_fields() {
    for mut desk in desks() {
        desk.enter("crew.end", "4")
            .enter("cargo.sacks", "5")
            .click("rigging")
            .click("Sails")
            .enter("rigging.Sails.masts", "3");
        let saved = desk.saved("ferry");
        assert_eq!(
            [&saved["crew"], &saved["cargo"]["sacks"], &saved["rigging"]],
            [&json!({"start": 0, "end": 4}), &json!(5), &json!({"Sails": {"masts": 3}})]
        );
    }
}
