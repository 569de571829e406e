//! The small things of every day.

use asset_editor::egui::{Key, Modifiers};
use serde_json::json;

use crate::desk::Desk;

#[test]
fn values_and_components_are_copied_and_pasted() {
    let mut desk = Desk::new();
    desk.click("Gravel").menu("Grip", &["Copy Value"]).click("Ice").menu("Grip", &["Paste Value"]);
    assert_eq!(desk.saved("ice")["grip"], 0.5);
    desk.double_click("Race")
        .click("Expand marshal")
        .menu("World children.marshal.components.Horn", &["Copy Component"]);
    assert_eq!(
        desk.menu("World root", &["Paste Into"]).saved("race")["components"],
        json!({"Horn": {"toots": 0}})
    );
}

#[test]
fn the_inspector_finds_fields_at_any_depth() {
    let mut desk = Desk::new();
    assert!(!desk.click("Coupe").enter("Search fields", "radius").has("debt"));
    desk.enter("wheels.back.radius", "2");
    assert_eq!(desk.saved("coupe")["wheels"]["$items"][0]["radius"], 2.0);
}

#[test]
fn back_and_forward_retrace_the_selections() {
    let mut desk = Desk::new();
    desk.click("Ice").click("Gravel").click("Back").enter("seed", "5");
    desk.press(Modifiers::ALT, Key::ArrowRight).enter("seed", "6");
    assert_eq!([&desk.saved("ice")["seed"], &desk.saved("gravel")["seed"]], [5, 6]);
}

#[test]
fn the_inheritance_tree_leads_to_relatives_and_changes_the_parent() {
    let mut desk = Desk::new();
    desk.click("Coupe")
        .click("Inheritance")
        .click("Lineage Rally")
        .click("Change Parent…")
        .write("chassis")
        .key(Key::Enter);
    assert_eq!(desk.save().file("rally")["prototype"], "chassis");
}

#[test]
fn references_are_replaced_in_deleting() {
    let mut desk =
        Desk::with(|db| db.set("coupe", "tyres", asset_registry::AssetId::from("ice")).unwrap());
    desk.click("Ice").key(Key::Delete).click("Replace References…").write("gravel").key(Key::Enter);
    assert_eq!(desk.saved("coupe")["tyres"], json!({"$asset": "gravel"}));
    assert!(desk.on_disk().info("ice").is_err());
}

#[test]
fn the_search_box_takes_queries_and_says_what_is_wrong_with_one() {
    let mut desk = Desk::new();
    assert!(!desk.enter("Search assets", "grip>0.3").has("Ice"));
    assert_eq!(
        desk.click("Thumbnails").click("Tile Gravel").enter("seed", "4").saved("gravel")["seed"],
        4
    );
    assert!(desk.enter("Search assets", "tpye:Car").mentions("tpye"));
}

#[test]
fn a_duplicate_gets_its_id_and_file_from_the_typed_name() {
    let mut desk = Desk::new();
    desk.menu("Coupe", &["Duplicate"]).write("Car 10").key(Key::Enter).save();
    let made = desk.named("Car 10");
    assert!(
        made.id.as_str().starts_with("car-10") && made.file.to_string_lossy().contains("car-10"),
        "{made:?}"
    );
    assert!(desk.undo().save().on_disk().info(&made.id).is_err());
}

#[test]
fn the_toolbars_new_asks_for_a_name() {
    let mut desk = Desk::new();
    desk.click("New").click("Entity").write("Island").key(Key::Enter).save();
    assert!(desk.named("Island").id.as_str().starts_with("island"));
}

#[test]
fn a_component_that_only_some_have_is_edited_where_it_is() {
    let mut desk = Desk::new();
    desk.click("Kart").click_with(Modifiers::COMMAND, "Race").enter("components.Horn.toots", "3");
    assert!(desk.mentions("Changed 1 of the 2 selected assets"), "{:?}", desk.labels());
    assert_eq!(
        [&desk.saved("kart")["components"], &desk.saved("race")["components"]],
        [&json!({"Horn": {"toots": 3}}), &json!({})]
    );
}

#[test]
fn add_component_leaves_out_the_inner_types_of_media() {
    let mut desk = Desk::new();
    desk.double_click("Race").menu("World root", &["Add Component…"]);
    assert!(desk.enter("Search choices", "Sampling").has("Nothing fits."));
    desk.enter("Search choices", "light");
    assert!(desk.saved("race")["components"]["std.Light"].is_object());
}

#[test]
fn a_refusal_stands_at_its_field_in_plain_words() {
    let mut desk = Desk::new();
    desk.click("Coupe").enter("seed", "-3");
    let field = desk.node("seed").rect();
    let said = desk.labels().into_iter().rfind(|label| label.contains("whole number")).unwrap();
    assert!(!said.contains("u64"), "{said}");
    assert!(desk.places_of(&said).iter().any(|place| place.distance_to_pos(field.center()) < 40.0));
    assert_eq!(desk.saved("coupe"), json!({}));
}

#[test]
fn problems_are_filtered() {
    let mut desk = Desk::with(|db| {
        db.set("coupe", "tyres", asset_registry::AssetId::from("ice")).unwrap();
        db.remove_forced(&["ice"]).unwrap();
    });
    assert!(desk.enter("Search problems", "gravel").mentions("0 of "));
    assert!(!desk.enter("Search problems", "ice").mentions("0 of "));
    assert!(desk.click("Gong").click("Only Selected").mentions("0 of "));
}

#[test]
fn the_window_fits_a_small_screen() {
    let mut desk = Desk::new();
    desk.restart().harness.set_size([800.0, 600.0].into());
    desk.restart().click("Ice");
    assert!(desk.node("Search the table").rect().width() > 100.0);
    for label in ["Save", "Light Theme", "Search assets", "Graph tab", "seed"] {
        let place = desk.node(label).rect();
        assert!(place.right() <= 800.0 && place.bottom() <= 600.0, "{label} {place}");
    }
    assert_eq!(desk.enter("seed", "3").saved("ice")["seed"], 3);
}
