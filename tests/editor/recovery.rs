//! What outlives an editor, and the review of unsaved changes.

use asset_editor::egui::{Key, Theme};
use serde_json::json;

use crate::desk::Desk;

#[test]
fn edits_outlive_a_kill_and_merge_with_what_changed_meanwhile() {
    let mut desk = Desk::new();
    desk.restart()
        .click("Ice")
        .enter("seed", "77")
        .click("Gravel")
        .key(Key::Delete)
        .click("Delete");
    desk.change_on_disk(|db| db.set("ice", "grip", 0.25));
    desk.restart().click("Ask Next Time").restart().click("Bring Back");
    assert_eq!(desk.file("ice")["data"]["seed"], 2);
    desk.restart().click("Bring Back").click("Save All");
    assert_eq!(desk.saved("ice"), json!({"grip": 0.25, "seed": 77}));
    assert!(desk.on_disk().info("gravel").is_err() && !desk.restart().has("Bring Back"));
}

#[test]
fn an_edit_that_comes_back_to_a_changed_value_asks_whose_stays() {
    let mut desk = Desk::new();
    desk.restart().click("Ice").enter("seed", "77");
    desk.change_on_disk(|db| db.set("ice", "seed", 5));
    assert_eq!(desk.restart().click("Bring Back").click("Keep Mine").saved("ice")["seed"], 77);
}

#[test]
fn unsaved_changes_are_dropped_one_by_one() {
    let mut desk = Desk::new();
    desk.click("Coupe").enter("seed", "7").enter("debt", "8").click("Ice").enter("seed", "9");
    desk.click("Project")
        .click("Unsaved Changes…")
        .click("Drop coupe data.seed")
        .click("Drop ice")
        .click("Save All");
    assert_eq!(
        [&desk.file("coupe")["data"], &desk.file("ice")["data"]["seed"]],
        [&json!({"debt": 8}), &json!(2)]
    );
}

#[test]
fn layout_theme_and_selection_are_remembered_where_git_ignores_them() {
    let mut desk = Desk::new();
    desk.restart()
        .click("Light Theme")
        .click("View")
        .click("Show Problems")
        .key(Key::Escape)
        .click("Ice");
    assert!(!desk.restart().has("Search problems") && desk.harness.ctx.theme() == Theme::Light);
    assert_eq!(desk.enter("seed", "4").saved("ice")["seed"], 4);
    assert_eq!(
        std::fs::read_to_string(desk.path("content/.cache/editor/.gitignore")).unwrap(),
        "*\n"
    );
}

#[test]
fn a_change_on_disk_drops_only_the_steps_of_its_file() {
    let mut desk = Desk::new();
    desk.watch().click("Gravel").enter("seed", "8").click("Ice").enter("seed", "9").save();
    desk.change_on_disk(|db| db.set("ice", "grip", 0.25));
    desk.until(|desk| desk.mentions("1 step can no longer be undone")).undo();
    assert_eq!([&desk.saved("gravel")["seed"], &desk.saved("ice")["seed"]], [1, 9]);
}

#[test]
fn a_deleted_asset_that_others_have_come_to_use_stops_the_save() {
    let mut desk = Desk::new();
    desk.click("Gravel").key(Key::Delete).click("Delete");
    desk.change_on_disk(|db| {
        db.derive("gravel", asset_registry::NewAsset::named("Grit")).map(drop)
    });
    assert!(desk.save().has("Nothing was saved") && desk.on_disk().info("gravel").is_ok());
}
