//! A creation graph as boxes and wires.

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
    desk.watch().menu("Node mipmaps", &["Remove Node"]).drag("From resize", "To compress.bitmap");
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
        data["layout"]["primitive"].is_array() && desk.undo().saved("bark")["layout"].is_null()
    );
}
