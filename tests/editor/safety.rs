//! Saving, closing, changes on disk, and problems.

use asset_editor::egui::{Key, ViewportCommand, ViewportEvent, ViewportId};
use egui_kittest::kittest::NodeT;
use serde_json::json;

use crate::desk::Desk;

/// Asks the window to close, and says whether that was called off.
fn close(desk: &mut Desk) -> bool {
    desk.harness
        .input_mut()
        .viewports
        .entry(ViewportId::ROOT)
        .or_default()
        .events
        .push(ViewportEvent::Close);
    desk.harness.step();
    let is_cancelled = desk.harness.output().viewport_output[&ViewportId::ROOT]
        .commands
        .contains(&ViewportCommand::CancelClose);
    desk.settle();
    is_cancelled
}

#[test]
fn unsaved_assets_are_marked_until_they_are_saved_or_undone() {
    let mut desk = Desk::new();
    assert!(!desk.is_enabled("Save"));
    desk.click("Ice").enter("seed", "3");
    assert!(
        desk.has("Ice (unsaved)") && desk.has("1 unsaved") && desk.file("ice")["data"]["seed"] == 2
    );
    assert!(desk.undo().has("Ice") && desk.click("Redo").click("Save").has("Ice"));
    assert_eq!(desk.file("ice")["data"]["seed"], 3);
}

#[test]
fn what_is_being_typed_survives_a_save_and_a_click_elsewhere() {
    let mut desk = Desk::new();
    assert_eq!(desk.click("Coupe").start_typing("motto", "Half").saved("coupe")["motto"], "Half");
    desk.start_typing("seed", "42")
        .click("Rally")
        .start_typing("seed", "1")
        .key(Key::Escape)
        .start_typing("mass", "5")
        .key(Key::Tab)
        .write("6")
        .key(Key::Enter);
    assert_eq!(
        [desk.saved("coupe")["seed"].take(), desk.saved("rally")],
        [json!(42), json!({"mass": 5.0, "seed": 6})]
    );
}

#[test]
fn closing_with_changes_asks_first() {
    let mut desk = Desk::new();
    assert!(!close(&mut desk));
    desk.click("Ice").start_typing("seed", "3");
    assert!(close(&mut desk) && desk.click("Cancel").file("ice")["data"]["seed"] == 2);
    assert!(close(&mut desk) && desk.click("Save and Close").file("ice")["data"]["seed"] == 3);

    let mut desk = Desk::new();
    desk.click("Ice").enter("seed", "4");
    assert!(close(&mut desk) && !close(desk.click("Close Without Saving")));
    assert_eq!(desk.file("ice")["data"]["seed"], 2);
}

#[test]
fn a_failed_save_shows_why_and_keeps_the_edits() {
    let mut desk = Desk::new();
    let (file, mut locked) =
        (desk.file_of("ice"), desk.file_of("ice").metadata().unwrap().permissions());
    let free = locked.clone();
    locked.set_readonly(true);
    std::fs::set_permissions(&file, locked).unwrap();
    desk.click("Ice").enter("seed", "3");
    assert!(
        close(&mut desk)
            && desk.click("Save and Close").mentions("marked read-only")
            && desk.has("Ice (unsaved)")
    );
    std::fs::set_permissions(&file, free).unwrap();
    assert_eq!(desk.click("Try Again").file("ice")["data"]["seed"], 3);
}

#[test]
fn outside_changes_appear_live_and_merge_with_edits() {
    let mut desk = Desk::new();
    desk.watch().click("Rally").enter("seed", "3");
    desk.change_on_disk(|db| {
        db.set("chassis", "mass", 70.0)
            .and(db.set("rally", "debt", 8))
            .and(db.rename("ice", "Slush"))
    });
    desk.until(|it| it.has("Slush") && it.node("mass").value().as_deref() == Some("70.0"));
    assert_eq!(desk.saved("rally"), json!({"seed": 3, "debt": 8}));
}

#[test]
fn a_conflict_asks_which_side_to_keep() {
    for (answer, seed) in [("Keep Mine", 3), ("Take Theirs", 4)] {
        let mut desk = Desk::new();
        desk.watch()
            .click("Ice")
            .enter("seed", "3")
            .change_on_disk(|db| db.set("ice", "seed", 4).and(db.set("ice", "grip", 1.0)));
        desk.until(|it| it.has("Ice has changed on disk")).settle().click("Decide Later").save();
        assert_eq!(desk.file("ice")["data"]["seed"], 4);
        assert_eq!(desk.click(answer).saved("ice"), json!({"grip": 1.0, "seed": seed}));
    }
}

#[test]
fn a_problem_leads_to_its_field_and_goes_when_that_is_mended() {
    let mut desk = Desk::with(|db| {
        db.set("rally", "tyres", asset_registry::Value::Id("ice".into())).unwrap();
        db.remove_forced(&["ice"]).unwrap();
        std::fs::write(db.path().join("main/assets/bad.json"), "{").unwrap();
    });
    let row = desk.labels().into_iter().find(|it| it.starts_with("Rally: tyres")).unwrap();
    assert!(desk.has("2 errors, 0 warnings") && desk.mentions("bad.json"));
    assert_eq!(desk.click(&row).node("Tyres").accesskit_node().is_selected(), Some(true));
    assert_eq!(desk.click("tyres").click("Gravel").saved("rally")["tyres"]["$asset"], "gravel");
    assert!(desk.has("1 error, 0 warnings"));
}

#[test]
fn a_read_only_package_cannot_be_edited_but_derived_from() {
    let mut desk = Desk::new();
    desk.click("View").click("Show Hidden Packages").key(Key::Escape).click("Skin");
    assert!(!desk.is_enabled("packs_only_results") && desk.click("Light Theme").has("Dark Theme"));
    desk.menu("Skin", &["Create Derived Copy"]).key(Key::Enter).save();
    assert_eq!(desk.named("Skin Derived").package, "main");
}
