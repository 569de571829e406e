//! The Scene View, and the hierarchy beside it.

use asset_editor::egui::{
    Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2, TouchPhase, vec2,
};
use asset_import::components::{Camera, Light, Placement, place_at};
use asset_registry::{Entity, NewAsset};
use glam::{Mat4, Vec3};
use serde_json::json;

use crate::desk::Desk;

const SLAB: &str =
    "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nv 0 1 0\nf 4 3 5\nf 3 2 5\nf 2 1 5\nf 1 4 5\n";

/// With the empty scene Yard open, and the model `tent` at hand.
fn yard() -> Desk {
    let mut desk = Desk::with(|db| {
        let new = |name: &str| NewAsset::named(name).id(&*name.to_lowercase()).folder("Scenes");
        let mut sun = Entity::new();
        sun.attach(Light::default());
        db.add(sun, new("Sun")).unwrap();
        let mut eye = Entity::new();
        eye.attach(Camera::default());
        db.add(eye, new("Eye")).unwrap();
        db.add(Entity::new(), new("Yard")).unwrap();
    });
    std::fs::write(desk.path("tent.obj"), SLAB).unwrap();
    let file = desk.path("tent.obj").display().to_string();
    desk.press(Modifiers::COMMAND, Key::I).write(&file).click("Start Import").save();
    desk.double_click("Yard");
    desk
}

impl Desk {
    fn in_view(&self, right: f32, down: f32) -> Pos2 {
        self.node("Scene View").rect().center() + vec2(right, down)
    }

    fn drop_at(&mut self, asset: &str, right: f32, down: f32) -> &mut Desk {
        self.drag_between(self.node(asset).rect().center(), self.in_view(right, down))
    }

    /// Where the saved files put a child of Yard in the world.
    fn world_of(&mut self, path: &str) -> Mat4 {
        let placement = Placement::of(&self.save().on_disk(), "yard", path).unwrap();
        Mat4::from_cols_array_2d(&placement.base)
            * Mat4::from_cols_array_2d(&placement.pose.to_matrix())
    }

    fn position_of(&mut self, path: &str) -> Vec3 {
        self.world_of(path).w_axis.truncate()
    }

    fn children(&mut self) -> Vec<String> {
        let children = self.saved("yard")["children"].take();
        children.as_object().into_iter().flat_map(|it| it.keys().cloned()).collect()
    }
}

#[test]
fn a_dropped_model_becomes_an_instance_of_its_entity_under_the_pointer() {
    let mut desk = yard();
    let position = desk.drop_at("tent", 150.0, 100.0).position_of("children.tent");
    assert!(
        position.length() > 0.9 && position.y == 0.0 && position % 0.5 == Vec3::ZERO,
        "{position}"
    );
    let prefab = desk.saved("yard")["children"]["tent"]["$prototype"]["$asset"].take();
    assert_eq!(desk.on_disk().info(prefab.as_str().unwrap()).unwrap().type_name, "std.Entity");
    assert!(desk.node("Move XZ").rect().center().distance(desk.in_view(150.0, 100.0)) < 80.0);
}

#[test]
fn each_drag_of_a_gizmo_snaps_and_is_one_step() {
    let mut desk = yard();
    let start = desk.drop_at("tent", 0.0, 0.0).world_of("children.tent");
    let way = desk.drag_by("Move Y", [0.0, -130.0]).position_of("children.tent")
        - start.w_axis.truncate();
    assert!(way.x == 0.0 && way.z == 0.0 && way.y > 0.0 && way.y % 0.5 == 0.0, "{way}");
    assert_eq!(desk.undo().world_of("children.tent"), start);

    desk.key(Key::E).drag_by("Rotate Y", [60.0, 25.0]);
    let (axis, angle) =
        desk.world_of("children.tent").to_scale_rotation_translation().1.to_axis_angle();
    let steps = angle.to_degrees() / 15.0;
    assert!(
        axis.y.abs() > 0.999 && steps > 0.9 && (steps - steps.round()).abs() < 0.01,
        "{axis} {steps}"
    );
    assert_eq!(desk.undo().world_of("children.tent"), start);

    desk.click("Scale tool").drag_by("Scale Y", [0.0, -60.0]);
    let scale = desk.world_of("children.tent").to_scale_rotation_translation().0;
    assert!(scale.x == 1.0 && scale.y > 1.0, "{scale}");
    assert_eq!(desk.undo().world_of("children.tent"), start);
}

#[test]
fn clicks_and_boxes_pick_what_shows_and_the_world_explorer_shares_it() {
    let mut desk = yard();
    desk.drop_at("tent", -200.0, 0.0).drop_at("tent", 200.0, 0.0).drop_at("Sun", 0.0, 250.0);
    desk.click_at(desk.in_view(-200.0, -5.0)).key(Key::Delete);
    assert_eq!(desk.children(), ["Sun", "tent 2"]);
    assert_eq!(desk.undo().click("Light Sun").key(Key::Delete).children(), ["tent", "tent 2"]);
    desk.undo();
    desk.drag_between(desk.in_view(-330.0, -150.0), desk.in_view(330.0, 120.0));
    assert_eq!(desk.menu("World children.tent", &["Delete"]).children(), ["Sun"]);
}

#[test]
fn framing_brings_the_selection_to_the_middle_where_its_menu_opens() {
    let mut desk = yard();
    desk.drop_at("Kart", 250.0, 200.0).key(Key::F);
    assert!(desk.node("Empty Kart").rect().center().distance(desk.in_view(0.0, 0.0)) < 2.0);
    desk.menu("Empty Kart", &["Toot"]);
    assert_eq!(desk.saved("yard")["children"]["Kart"]["components"]["Horn"]["toots"], 1);
    desk.menu("Empty Kart", &["Add To Asset Database", "Group Props"]);
    let made = desk.saved("yard")["children"]["Kart"]["$prototype"]["$asset"].take();
    assert_eq!(desk.on_disk().info(made.as_str().unwrap()).unwrap().group, "Props");
}

#[test]
fn the_wheel_zooms_and_the_selection_is_highlighted() {
    let mut desk = yard();
    let selected = desk.drop_at("tent", 200.0, 0.0).image("view");
    assert_ne!(desk.click_at(desk.in_view(-300.0, -300.0)).image("view"), selected);
    let before = desk.click("World children.tent").node("Move XZ").rect().center();
    desk.harness.hover_at(desk.in_view(0.0, 0.0));
    let (unit, phase) = (MouseWheelUnit::Point, TouchPhase::Move);
    desk.harness.event(Event::MouseWheel {
        source: MouseWheelSource::Trackpad,
        unit,
        phase,
        delta: vec2(0.0, -300.0),
        modifiers: Modifiers::NONE,
    });
    assert!(desk.settle().node("Move XZ").rect().center().x < before.x - 20.0);
}

#[test]
fn orbiting_and_panning_change_where_a_drop_lands_and_nothing_else() {
    let mut desk = yard();
    let first = desk.drop_at("Sun", 200.0, 0.0).position_of("children.Sun");
    let saved = desk.saved("yard");
    let (left, right) = (desk.in_view(-224.0, -250.0), desk.in_view(225.0, -250.0));
    // This is half a turn around the middle of the view.
    assert_eq!(desk.drag_with(PointerButton::Secondary, left, right).saved("yard"), saved);
    let turned = desk.drop_at("Kart", 200.0, 0.0).position_of("children.Kart");
    assert!(first.length() > 1.0 && turned.distance(-first) < 0.8, "{first} {turned}");

    desk.drag_with(PointerButton::Middle, desk.in_view(0.0, -250.0), desk.in_view(-200.0, -250.0));
    let panned = desk.drop_at("tent", 0.0, 0.0).position_of("children.tent");
    assert!(panned.distance(turned) < 0.8, "{turned} {panned}");
}

#[test]
fn a_camera_has_an_icon_that_picks_it() {
    let mut desk = yard();
    desk.drop_at("Eye", -100.0, 0.0).drop_at("Sun", 100.0, 0.0);
    assert_eq!(desk.click("Camera Eye").key(Key::Delete).children(), ["Sun"]);
}

#[test]
fn a_large_scene_shows_after_an_edit_what_it_shows_when_read_anew() {
    let mut desk = yard();
    desk.drop_at("tent", -150.0, 0.0).drop_at("Kart", 0.0, 100.0);
    desk.drag("World children.tent", "World children.Kart").key(Key::F);
    for number in 0..70 {
        place_at(desk.db(), "yard", "", "sun", [number as f32, 0.0, -400.0]).unwrap();
    }
    let low = desk.click("World children.Kart.children.tent").node("Move XZ").rect().center();
    let high = desk.drag_by("Move Y", [0.0, -250.0]).node("Move XZ").rect().center();
    let picks = |desk: &mut Desk, place| desk.click("World root").click_at(place).has("Move XZ");
    assert_eq!((picks(&mut desk, low), picks(&mut desk, high)), (false, true));

    let edits: [fn(&mut Desk); 4] = [
        |desk| _ = desk.click("World children.Kart").enter("Position y", "0.5"),
        |desk| _ = desk.click("World children.Kart.children.tent").enter("Scale y", "3"),
        |desk| _ = desk.undo(),
        |desk| _ = desk.click("World children.Kart.children.tent").key(Key::Delete),
    ];
    for edit in edits {
        let before = desk.settle().saved("yard");
        edit(&mut desk);
        assert_ne!(desk.saved("yard"), before);
        let shown = |desk: &Desk| (desk.labels(), desk.places_of("Move XZ"));
        let followed = shown(&desk);
        // An edit of a prefab makes the panels read all of the scene.
        desk.db().set("sun", r#"components["std.Light"].intensity"#, 7).unwrap();
        desk.db().undo().unwrap();
        assert_eq!(shown(desk.settle().save()), followed);
    }
}

#[test]
fn the_inspector_has_position_degrees_and_scale() {
    let mut desk = yard();
    desk.drop_at("tent", 0.0, 0.0)
        .enter("Position x", "2*3")
        .enter("Rotation y", "90")
        .enter("Scale z", "2");
    let world = desk.world_of("children.tent");
    assert_eq!(world.w_axis.x, 6.0);
    assert!(world.transform_vector3(Vec3::Z).abs_diff_eq(2.0 * Vec3::X, 1e-4), "{world}");
}

#[test]
fn a_texture_becomes_a_sprite_that_the_flat_view_draws() {
    let mut desk = yard();
    std::fs::write(
        desk.path("wall.tga"),
        [&[0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 200, 0, 200, 0, 8, 0][..], &[200; 40_000]].concat(),
    )
    .unwrap();
    let file = desk.path("wall.tga").display().to_string();
    desk.press(Modifiers::COMMAND, Key::I).write(&file).click("Start Import").save();
    desk.double_click("Yard").click("2D").drop_at("wall", 100.0, -100.0);
    let position = desk.position_of("children.wall");
    assert!(position.x > 0.0 && position.y > 0.0 && position.z == 0.0, "{position}");
    desk.click("World root");
    desk.click_at(desk.in_view(110.0, -110.0)).press(Modifiers::COMMAND, Key::D);
    assert_eq!(desk.children(), ["wall", "wall 2"]);
}

#[test]
fn the_usual_keys_duplicate_copy_paste_rename_and_delete_several() {
    let mut desk = yard();
    desk.drop_at("Kart", -100.0, 0.0).drop_at("Sun", 100.0, 0.0);
    desk.click("World children.Kart").click_with(Modifiers::SHIFT, "World children.Sun");
    let copied = desk.copy();
    assert_eq!(
        desk.press(Modifiers::COMMAND, Key::D).children(),
        ["Kart", "Kart 2", "Sun", "Sun 2"]
    );
    assert_eq!(desk.key(Key::Delete).children(), ["Kart", "Sun"]);
    assert_eq!(desk.paste(&copied).children(), ["Kart", "Kart 2", "Sun", "Sun 2"]);
    desk.click(r#"World children["Kart 2"]"#).key(Key::F2).write("rival").key(Key::Enter);
    let children = desk.saved("yard")["children"].take();
    assert_eq!(
        (&children["rival"], &children["rival"]["$prototype"]),
        (&children["Kart"], &json!({"$asset": "kart"}))
    );
}

#[test]
fn an_entity_keeps_its_place_under_a_new_parent() {
    let mut desk = yard();
    desk.drop_at("Kart", -100.0, 80.0)
        .enter("Rotation y", "40")
        .enter("Scale x", "2")
        .enter("Scale y", "2")
        .enter("Scale z", "2");
    let before = desk.drop_at("Sun", 200.0, 0.0).world_of("children.Sun");
    let after = desk
        .drag("World children.Sun", "World children.Kart")
        .world_of("children.Kart.children.Sun");
    assert!(after.abs_diff_eq(before, 1e-3), "{before} {after}");
}

#[test]
fn a_prefab_is_replaced_in_its_place_and_unpacked() {
    let mut desk = yard();
    let before = desk.drop_at("Sun", 200.0, 0.0).world_of("children.Sun");
    desk.menu("World children.Sun", &["Replace Prefab…"]).write("kart").key(Key::Enter);
    assert_eq!(desk.saved("yard")["children"]["Sun"]["$prototype"]["$asset"], "kart");
    let unpacked =
        desk.menu("World children.Sun", &["Unpack"]).saved("yard")["children"]["Sun"].take();
    assert_eq!(
        (unpacked.get("$prototype"), &unpacked["components"]["Horn"]),
        (None, &json!({"toots": 0}))
    );
    assert_eq!(desk.world_of("children.Sun"), before);
}

#[test]
fn a_prefab_that_is_dropped_onto_an_instance_overrides_nothing() {
    let mut desk = yard();
    desk.drag("Sun", "World root").drag("Kart", "World children.Sun");
    assert_eq!(
        desk.saved("yard")["children"]["Sun"]["children"]["Kart"],
        json!({"$prototype": {"$asset": "kart"}})
    );
    assert!(
        desk.click("World children.Sun.children.Kart").has("Toots")
            && !desk.mentions("Revert children"),
        "{:?}",
        desk.labels()
    );
}
