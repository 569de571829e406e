//! The World Explorer.

use asset_editor::egui::Key;
use serde_json::json;

use crate::desk::Desk;

#[test]
fn a_dropped_prototype_becomes_an_instance_whose_edits_are_overrides() {
    let mut desk = Desk::new();
    desk.double_click("Race")
        .drag("Kart", "World root")
        .drag("Kart", "World root")
        .drag("Ice", "World children.marshal");
    desk.click("World children.Kart").enter("children.Kart.components.Horn.toots", "4");
    let children = desk.saved("race")["children"].take();
    assert_eq!(
        children["Kart"],
        json!({"$prototype": {"$asset": "kart"}, "components": {"Horn": {"$patch": true, "toots": 4}}})
    );
    assert_eq!(
        (&children["Kart 2"], &children["marshal"]["components"]["Surface"]["grip"]),
        (&json!({"$prototype": {"$asset": "kart"}}), &json!(0.1))
    );
    assert!(desk.menu("Toots", &[]).has("Overrides 0 from Kart"));
    assert!(
        desk.key(Key::Escape).drag("Race", "World root").mentions("contains itself")
            && !desk.db().has_unsaved_changes()
    );
}

#[test]
fn an_entity_that_is_dragged_out_becomes_a_prototype() {
    let mut desk = Desk::new();
    desk.double_click("Race").drag("World children.marshal", "Props").save();
    let made = desk.named("marshal");
    assert_eq!(
        (&*made.group, &desk.file(made.id.as_str())["data"]["components"]),
        ("Props", &json!({"Horn": {"toots": 0}}))
    );
    assert_eq!(
        desk.saved("race")["children"]["marshal"],
        json!({"$prototype": {"$asset": made.id.as_str()}})
    );
    assert_eq!(desk.undo().saved("race")["children"]["marshal"]["components"]["Horn"]["toots"], 0);
}

#[test]
fn add_to_asset_database_offers_the_groups_that_accept_it_and_keeps_an_instances_prototype() {
    let mut desk = Desk::new();
    desk.double_click("Race")
        .drag("Kart", "World root")
        .menu("World children.Kart", &["Toot"])
        .menu("World children.Kart", &["Rename…"])
        .write("rival")
        .key(Key::Enter);
    desk.menu("World children.rival", &["Add To Asset Database"]);
    assert!(desk.has("Group Entities") && !desk.has("Group Cars"));
    desk.click("Group Scenes").save();
    let made = desk.file(desk.named("rival").id.as_str());
    assert_eq!(
        (&made["prototype"], &made["data"]["components"]["Horn"]["toots"]),
        (&json!("kart"), &json!(1))
    );
    assert_eq!(
        desk.saved("race")["children"]["rival"],
        json!({"$prototype": {"$asset": made["id"]}})
    );
}

#[test]
fn the_menus_add_and_remove_and_run_the_components_actions() {
    let mut desk = Desk::new();
    desk.menu("Race", &["Open as Scene"])
        .click("Expand marshal")
        .menu("World children.marshal.components.Horn", &["Toot"]);
    desk.menu("World root", &["Add Child"])
        .menu("World children.Entity", &["Add Component…"])
        .write("bell")
        .key(Key::Enter);
    let children = desk.saved("race")["children"].take();
    assert_eq!(
        [&children["marshal"]["components"], &children["Entity"]["components"]],
        [&json!({"Horn": {"toots": 1}}), &json!({"Bell": {"rings": 0}})]
    );
    assert_eq!(
        desk.menu("World children.marshal", &["Delete"]).saved("race")["children"]
            .as_object()
            .unwrap()
            .len(),
        1
    );
}
