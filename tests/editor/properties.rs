//! The Object Editor, the table and the selector.

use asset_editor::egui::{Key, Modifiers};
use asset_registry::Registry;
use serde_json::json;

use crate::desk::Desk;

#[test]
fn integers_stay_exact_when_typed_dragged_and_left_alone() {
    let mut desk = Desk::new();
    desk.click("Coupe")
        .enter("seed", "18446744073709551615")
        .enter("debt", "-9223372036854775808")
        .enter("mass", "12,5");
    assert_eq!(desk.saved("coupe"), json!({"mass": 12.5, "seed": u64::MAX, "debt": i64::MIN}));
    desk.enter("seed", "9007199254740993")
        .drag_by("seed", [8.0, 0.0])
        .drag_by("debt", [-40.0, 0.0]);
    assert_eq!(
        desk.saved("coupe"),
        json!({"mass": 12.5, "seed": (1_u64 << 53) + 3, "debt": i64::MIN})
    );
}

#[test]
fn a_value_out_of_range_is_refused_with_its_reason() {
    let mut desk = Desk::new();
    assert!(desk.click("Coupe").enter("mass", "9000").mentions("5000"));
    assert!(desk.enter("seed", "many").mentions("`many` is no number"));
    assert_eq!(desk.drag_by("mass", [-900.0, 0.0]).saved("coupe"), json!({"mass": 0.0}));
}

#[test]
fn a_drag_is_one_step_for_undo_and_redo() {
    let mut desk = Desk::new();
    desk.click("Coupe")
        .enter("motto", "Go")
        .drag_by("mass", [40.0, 0.0])
        .drag_by("mass", [20.0, 0.0]);
    assert_eq!(desk.saved("coupe")["mass"], 1150.0);
    assert_eq!(desk.undo().saved("coupe")["mass"], 1100.0);
    assert_eq!(desk.undo().saved("coupe"), json!({"motto": "Go"}));
    assert_eq!(
        desk.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z).saved("coupe")["mass"],
        1100.0
    );
    assert_eq!(
        desk.click("Gravel").drag_by("Slide grip", [400.0, 0.0]).saved("gravel")["grip"],
        1.0
    );
    assert_eq!(desk.click("Undo").saved("gravel")["grip"], 0.5);
}

#[test]
fn variants_and_options_are_switched() {
    let mut desk = Desk::new();
    desk.click("Coupe").click("drive").click("All").enter("drive.split", "0.25").click("Has seats");
    assert_eq!(
        desk.saved("coupe"),
        json!({"drive": {"$variant": "All", "split": 0.25}, "seats": 1})
    );
    desk.click("drive").click("Front").enter("seats", "4").click("Rally").click("Has seats");
    assert_eq!(
        [desk.saved("coupe"), desk.saved("rally")],
        [json!({"drive": "Front", "seats": 4}), json!({"seats": null})]
    );
}

#[test]
fn a_list_is_added_to_reordered_and_removed_from_and_on_change_runs() {
    let mut desk = Desk::new();
    desk.click("Chassis")
        .click("Add to gears")
        .enter("gears[2]", "1")
        .click("Move gears[2] up")
        .click("Add to gears")
        .click("Remove gears[0]");
    let data = desk.saved("chassis");
    assert_eq!(
        (&data["gears"], &data["gear_count"], desk.is_enabled("gear_count")),
        (&json!([1.0, 2.0, 0.0]), &json!(3), false)
    );
}

#[test]
fn a_keyed_list_stores_only_what_differs() {
    let mut desk = Desk::new();
    desk.click("Coupe")
        .click("Add to wheels")
        .click("Remove wheels.front")
        .click("Move wheels.new up")
        .enter("wheels.new.name", "spare");
    desk.click("Chassis").enter("wheels.back.radius", "2").save();
    assert_eq!(desk.file("coupe")["data"]["wheels"]["$remove"], json!(["front"]));
    let wheels = desk
        .on_disk()
        .get::<crate::game::Car>("coupe")
        .unwrap()
        .wheels
        .iter()
        .map(|it| (it.name.clone(), it.radius))
        .collect::<Vec<_>>();
    assert_eq!(wheels, [("spare".into(), 0.0), ("back".into(), 2.0)]);
}

#[test]
fn a_map_gets_entries_and_refuses_a_key_twice() {
    let mut desk = Desk::new();
    desk.click("Coupe")
        .click("Add to prices")
        .write("red")
        .key(Key::Enter)
        .enter("prices.red", "70")
        .click("Add to prices")
        .write("red")
        .key(Key::Enter);
    assert!(desk.mentions("there is a `red` already"));
    desk.start_typing("Text", "$blue")
        .click("OK")
        .menu("red", &["Rename Key…"])
        .write("green")
        .key(Key::Enter);
    assert_eq!(desk.saved("coupe")["prices"], json!({"$$blue": 0, "green": 70}));
    assert_eq!(desk.click("Remove prices.$blue").saved("coupe")["prices"], json!({"green": 70}));
}

#[test]
fn the_type_of_a_polymorphic_value_is_chosen() {
    let mut desk = Desk::new();
    desk.click("Coupe").click("Add to gadgets").click("Horn").click("Choose").click("Toot");
    assert_eq!(desk.saved("coupe")["gadgets"], json!([{"$type": "Horn", "toots": 1}]));
    desk.click("Type of gadgets[0]")
        .write("rad")
        .key(Key::Enter)
        .enter("gadgets[0].station", "Jazz");
    assert_eq!(desk.saved("coupe")["gadgets"], json!([{"$type": "Radio", "station": "Jazz"}]));
}

#[test]
fn the_grid_honours_visibility_sections_and_widgets() {
    let mut desk = Desk::new();
    desk.click("Torch");
    assert_eq!(
        ["secret", "warning", "Light", "Colour of colour"].map(|it| desk.has(it)),
        [false; 4]
    );
    desk.click("is_lit")
        .enter("cone", "90")
        .enter("colour[1]", "0.5")
        .enter("delay", "1.25")
        .enter("position[2]", "-3")
        .enter("pair[1]", "é");
    assert_eq!(["secret", "Light", "Colour of colour"].map(|it| desk.has(it)), [false, true, true]);
    desk.click("Add to tags")
        .write("night")
        .key(Key::Enter)
        .start_typing("warning", "Hot")
        .key(Key::Enter)
        .write("Very");
    let data = desk.saved("torch");
    let found = ["cone", "colour", "delay", "position", "pair", "tags", "warning"]
        .map(|it| data[it].to_string())
        .join(" ");
    assert_eq!(
        found,
        r#"1.5707964 [0.0,0.5,0.0] {"nanos":250000000,"secs":1} [0.0,0.0,-3.0] [false,"é"] ["night"] "Hot\nVery""#
    );
}

#[test]
fn a_custom_widget_replaces_the_grid_and_unknown_data_is_shown_and_kept() {
    let mut desk = Desk::new();
    let text = std::fs::read_to_string(desk.file_of("torch"))
        .unwrap()
        .replace(r#""count""#, r#""by": "critic", "count""#)
        .replace(r#""is_lit""#, r#""future": [1, 2], "is_lit""#);
    std::fs::write(desk.file_of("torch"), text).unwrap();
    desk.db().reload().unwrap();
    desk.settle().click("Torch").click("One More Star");
    assert!(desk.has("future") && !desk.is_enabled("future[0]") && !desk.has("rating.count"));
    let data = desk.saved("torch");
    assert_eq!(
        (&data["rating"], &data["future"]),
        (&json!({"by": "critic", "count": 1}), &json!([1, 2]))
    );
}

#[test]
fn an_asset_of_an_unknown_type_is_edited_as_it_is() {
    let mut desk = Desk::with(|db| {
        let text = r#"{"id": "x", "name": "Alien", "type": "Alien", "data": {"legs": 3, "eyes": [true], "kin": {"$asset": "ice"}}}"#;
        std::fs::write(db.path().join("main/assets/x.json"), text).unwrap();
    });
    desk.click("Alien")
        .enter("legs", "5")
        .click("eyes[0]")
        .drag("Gravel", "kin")
        .menu("eyes", &["Edit as JSON…"])
        .write("[null, 1.5]")
        .click("OK");
    assert_eq!(
        desk.saved("x"),
        json!({"legs": 5, "eyes": [null, 1.5], "kin": {"$asset": "gravel"}})
    );
}

#[test]
fn an_override_says_what_it_hides_and_is_reverted_or_applied_to_the_prototype() {
    let mut desk = Desk::new();
    assert!(!desk.click("Rally").has("Revert mass"));
    desk.enter("mass", "800")
        .enter("seed", "7")
        .enter("debt", "2")
        .click("Revert debt")
        .menu("Mass", &[]);
    assert!(desk.has("Overrides 1000.0 from Chassis"));
    desk.click("Apply to Prototype");
    assert_eq!(
        [desk.saved("rally"), desk.saved("coupe")],
        [json!({"seed": 7}), json!({"mass": 800.0})]
    );
    assert!(desk.menu("Mass", &[]).has("Inherited from Coupe"));
    desk.key(Key::Escape)
        .click("Remove wheels.front")
        .click("Overrides (2)")
        .click("Revert override wheels.front")
        .menu("Seed", &["Revert"]);
    assert_eq!(desk.saved("rally"), json!({}));
}

#[test]
fn several_assets_are_edited_at_once_even_of_different_types() {
    let mut desk = Desk::new();
    desk.click("Gravel").click_with(Modifiers::COMMAND, "Ice");
    assert_eq!(desk.node("grip").value().as_deref(), Some(""));
    desk.enter("grip", "0.75").save().click_with(Modifiers::COMMAND, "Coupe");
    assert!(!desk.has("grip") && !desk.has("mass"));
    desk.enter("seed", "5");
    assert_eq!(
        ["gravel", "ice", "coupe"].map(|it| desk.saved(it)),
        [json!({"grip": 0.75, "seed": 5}), json!({"grip": 0.75, "seed": 5}), json!({"seed": 5})]
    );
    assert_eq!(
        [desk.undo().saved("gravel")["seed"].take(), desk.saved("coupe")],
        [json!(1), json!({})]
    );
}

#[test]
fn the_table_shows_all_assets_of_a_type_and_sorts_and_edits_them() {
    let mut desk = Desk::new();
    desk.click("Table type").click("Surface (3)").click("Sort by Grip");
    assert!(["Row Soil", "Row Ice", "Row Gravel"].map(|it| desk.node(it).rect().top()).is_sorted());
    assert_eq!(desk.fill("Ice: grip", "0.25").saved("ice")["grip"], 0.25);
    assert_eq!(desk.click("Rally").fill("Coupe: mass", "5.5").saved("coupe"), json!({"mass": 5.5}));
}

#[test]
fn the_selector_is_filtered_and_searchable() {
    let mut desk = Desk::new();
    desk.click("Coupe").click("Ground").click("Props").click("Base Types").click("tyres");
    assert_eq!(
        ["Surfaces", "Import", "Gravel", "Ice", "Soil", "Torch"].map(|it| desk.has(it)),
        [true, true, true, true, false, false]
    );
    assert!(!desk.write("gra").has("Ice"));
    assert_eq!(desk.click("Gravel").saved("coupe"), json!({"tyres": {"$asset": "gravel"}}));
    assert_eq!(desk.click("Clear tyres").saved("coupe"), json!({"tyres": null}));
    desk.click("Props").click("Torch").click("Pick base").write("ice").key(Key::Enter);
    assert_eq!(desk.saved("torch")["base"], json!({"grip": 0.1, "seed": 2}));
}

#[test]
fn an_asset_is_dragged_onto_a_reference_and_is_then_among_the_uses() {
    let mut desk = Desk::new();
    assert!(desk.click("Coupe").drag("Torch", "tyres").mentions("is not on the list"));
    assert_eq!(desk.drag("Ice", "tyres").saved("coupe")["tyres"]["$asset"], "ice");
    desk.click("Collapse wheels").click("Uses").click("Used by");
    assert!(desk.has("Go to Chassis") && desk.has("Go to Rally"));
    assert!(desk.click("Go to Ice").has("grip") && desk.has("Go to Coupe"));
}

#[test]
fn without_the_games_code_only_the_methods_are_greyed_out() {
    let mut desk = Desk::of(Registry::new(), |_| {});
    assert!(
        !desk.click("Coupe").is_enabled("Lighten") && desk.enter("mass", "9000").mentions("5000")
    );
    desk.click("drive")
        .click("All")
        .click("tyres")
        .click("Ice")
        .click("Add to gadgets")
        .write("horn")
        .key(Key::Enter);
    assert_eq!(
        desk.saved("coupe"),
        json!({"drive": {"$variant": "All", "split": 0.0}, "tyres": {"$asset": "ice"}, "gadgets": [{"$type": "Horn", "toots": 0}]})
    );
    desk.menu("Cars", &["New here", "Car"]).key(Key::Enter).save();
    assert_eq!(desk.named("New Car").type_name, "Car");
}

#[test]
fn a_relative_override_shows_its_operation_until_a_value_is_typed() {
    let operation = r#"{"$add": 50, "$multiply": 1.5}"#;
    let mut desk = Desk::with(|db| {
        db.set("coupe", "mass", operation.parse::<asset_registry::Value>().unwrap()).unwrap()
    });
    assert!(desk.click("Coupe").mentions("×1.5 +50"));
    assert!(!desk.enter("mass", "900").mentions("×1.5"));
    assert_eq!(desk.saved("coupe"), json!({"mass": 900.0}));
}

#[test]
fn a_read_only_asset_is_edited_through_its_patch() {
    let mut desk = Desk::with(|db| {
        db.create_package("mod", "mod").unwrap();
        db.set_default_package("mod").unwrap();
        db.patch("coupe").unwrap();
        db.save().unwrap();
        db.set_package_read_only("main", true).unwrap();
    });
    assert_eq!(desk.click("Coupe").enter("mass", "900").saved("coupe"), json!({}));
    assert_eq!(desk.on_disk().data("rally").unwrap()["mass"], 900.into());
}
