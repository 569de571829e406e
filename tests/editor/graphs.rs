//! A creation graph as boxes and wires.

use asset_editor::egui::Key;
use asset_registry::NewAsset;
use serde_json::json;

use crate::desk::Desk;

fn with_graph() -> Desk {
    let mut desk = Desk::with(|db| {
        drop(db.derive("std.texture", NewAsset::named("Bark").id("bark").folder("Props")).unwrap())
    });
    desk.click("Bark");
    desk
}

#[test]
fn a_graph_is_rewired_by_dragging_and_refuses_a_cycle_and_a_wrong_type() {
    let mut desk = with_graph();
    assert_eq!(
        desk.drag("From resize", "To compress.bitmap").saved("bark"),
        json!({"wires": {"compress.bitmap": "resize"}})
    );
    assert!(desk.drag("From compress", "To resize.bitmap").mentions("cycle"));
    assert!(
        desk.click("Node mipmaps")
            .drag("From source", "To mipmaps.enabled")
            .mentions("takes a `bool`")
    );
    assert_eq!(
        desk.drag_by("To mipmaps.bitmap", [-20.0, 150.0]).saved("bark")["wires"]["$remove"],
        json!(["mipmaps.bitmap"])
    );
    assert!(desk.mentions("its input `bitmap` has no wire"));
    assert_eq!(desk.undo().undo().saved("bark"), json!({}));
}

#[test]
fn nodes_are_added_moved_set_and_removed_and_the_graph_is_built_as_it_changes() {
    let mut desk = with_graph();
    desk.watch().click("Node mipmaps").key(Key::Delete).drag("From resize", "To compress.bitmap");
    desk.click("Add Node")
        .click("Meshes nodes")
        .click("Primitive")
        .enter("nodes.primitive.segments", "5");
    desk.click("Fit")
        .drag("From primitive", "To new output")
        .drag_by("Node primitive", [30.0, 40.0]);
    desk.until(|it| it.db().data("bark").unwrap()["results"].get("primitive").is_some());
    let data = desk.saved("bark");
    assert_eq!(
        (&data["nodes"]["$remove"], &data["nodes"]["primitive"]["segments"], &data["outputs"]),
        (&json!(["mipmaps"]), &json!(5), &json!({"primitive": "primitive"}))
    );
    assert!(
        data["layout"]["primitive"][0].as_f64()
            > desk.undo().saved("bark")["layout"]["primitive"][0].as_f64()
    );
}

#[test]
fn rewiring_moves_no_node_and_an_undone_fault_is_gone() {
    let mut desk = with_graph();
    let before = desk.watch().node("Node compress").rect();
    desk.drag_by("To mipmaps.bitmap", [-20.0, 150.0]).until(|it| it.has("1 error, 0 warnings"));
    desk.click("Project").click("Reimport All");
    assert_eq!(desk.node("Node compress").rect(), before);
    desk.undo().until(|it| it.has("0 errors, 0 warnings"));
    assert_eq!(desk.saved("bark"), json!({}));
}
