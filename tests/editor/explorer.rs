//! Finding, adding and organising assets.

use asset_editor::egui::{Key, Modifiers};
use egui_kittest::kittest::{NodeT, Queryable};
use serde_json::json;

use crate::desk::Desk;

#[test]
fn base_types_come_first_and_search_and_type_filter_narrow_the_tree() {
    let mut desk = Desk::new();
    let places = ["Base Types", "Chassis", "main", "Cars", "Coupe", "Ground"]
        .map(|it| desk.node(it).rect().top());
    assert!(places.is_sorted() && !desk.has("Mesh"));
    desk.press(Modifiers::COMMAND, Key::F).write("RA");
    assert_eq!(
        ["Rally", "Gravel", "Race", "Coupe"].map(|it| desk.has(it)),
        [true, true, true, false]
    );
    desk.click("Type filter").click("Surface");
    assert!(!desk.has("Rally"));
    assert_eq!(desk.click("Gravel").enter("seed", "9").saved("gravel")["seed"], 9);
}

#[test]
fn an_asset_expands_into_its_components_which_open_alone() {
    let mut desk = Desk::new();
    desk.click("Expand Coupe").click("Wheel back").enter("wheels.back.radius", "0.75");
    assert!(!desk.has("mass"));
    assert_eq!(
        desk.saved("coupe")["wheels"]["$items"],
        json!([{"$patch": true, "name": "back", "radius": 0.75}])
    );
    assert_eq!(
        desk.click("Expand Kart").menu("Horn", &["Toot"]).saved("kart")["components"]["Horn"]["toots"],
        1
    );
}

#[test]
fn create_new_offers_the_types_that_opt_in_and_fit_the_group_and_asks_for_a_name() {
    let mut desk = Desk::new();
    desk.menu("Cars", &["New here"]);
    assert!(desk.has("Car") && !desk.has("Entity") && !desk.has("Surface"));
    desk.key(Key::Escape)
        .key(Key::Escape)
        .menu("Props", &["New here", "Entity"])
        .write("Crate")
        .key(Key::Enter)
        .save();
    assert_eq!(
        (&*desk.named("Crate").type_name, &*desk.named("Crate").group),
        ("std.Entity", "Props")
    );
}

#[test]
fn add_new_derives_from_a_template_that_the_group_accepts() {
    let mut desk = Desk::new();
    desk.click("Base Types").menu("Cars", &["New here", "From a Template…"]);
    assert!(desk.has("Chassis") && !desk.has("Soil"));
    desk.start_typing("New name", "Van").click("Add").save();
    assert_eq!(
        (desk.named("Van").prototypes, desk.named("Van").is_template),
        (vec!["chassis".into()], false)
    );
}

#[test]
fn add_instance_derives_from_an_existing_asset() {
    let mut desk = Desk::new();
    desk.menu("Props", &["New here", "From an Asset…"]).write("ice").key(Key::Enter).save();
    assert_eq!(
        (desk.named("New Ice").prototypes, &*desk.named("New Ice").group),
        (vec!["ice".into()], "Props")
    );
}

#[test]
fn add_new_custom_type_finds_a_type_without_default_only_when_asked() {
    let mut desk = Desk::new();
    desk.menu("Props", &["New here", "Of Any Type…"]).write("radio");
    assert!(!desk.has("Radio") && !desk.is_enabled("Add"));
    desk.click("Include types without default").enter("New name", "Tuner").save();
    assert_eq!(desk.file(desk.named("Tuner").id.as_str())["data"], json!({"station": ""}));
}

#[test]
fn the_toolbar_offers_every_template() {
    let mut desk = Desk::new();
    desk.click("New").click("From a Template…");
    assert!(desk.has("Texture"));
    desk.write("so").click("Add").save();
    assert_eq!(
        (desk.named("New Soil").prototypes, &*desk.named("New Soil").group),
        (vec!["soil".into()], "Ground")
    );
}

#[test]
fn a_derived_copy_inherits_and_a_duplicate_does_not() {
    let mut desk = Desk::new();
    desk.menu("Ice", &["Create Derived Copy"])
        .key(Key::Enter)
        .menu("Gravel", &["Duplicate"])
        .write("Sand")
        .key(Key::Enter);
    desk.click("Torch").press(Modifiers::COMMAND, Key::D).key(Key::Escape).save();
    let [derived, copy] = ["Ice Derived", "Sand"].map(|it| desk.file(desk.named(it).id.as_str()));
    assert_eq!(
        (&derived["prototype"], &derived["data"], &copy["data"]["grip"]),
        (&json!("ice"), &json!({}), &json!(0.5))
    );
    assert_eq!(desk.named("Torch Copy").type_name, "Lamp");
}

#[test]
fn the_keys_move_and_rename_and_escape_drops_a_new_name() {
    let mut desk = Desk::new();
    desk.click("Gravel").key(Key::ArrowDown).key(Key::F2).write("Black Ice").key(Key::Enter);
    desk.menu("Gravel", &["Rename"]).write("Oops").key(Key::Escape).save();
    assert_eq!([&desk.file("ice")["name"], &desk.file("gravel")["name"]], ["Black Ice", "Gravel"]);
}

#[test]
fn excluded_assets_are_restored_by_ticking_them() {
    let mut desk = Desk::new();
    desk.click("Gravel").click_with(Modifiers::SHIFT, "Ice").menu("Ice", &["Exclude"]).save();
    assert!(desk.file("ice")["excluded"] == true && !desk.has("Ice"));
    desk.menu("main", &["Restore Excluded…"]).click("Ice").click("Restore").save();
    assert_eq!(
        [&desk.file("ice")["excluded"], &desk.file("gravel")["excluded"]],
        [&json!(null), &json!(true)]
    );
}

#[test]
fn delete_shows_what_refers_to_the_asset() {
    let mut desk = Desk::new();
    let files = ["coupe", "rally", "ice"].map(|it| desk.file_of(it));
    desk.menu("Coupe", &["Delete…"]);
    assert!(desk.has("Rally (rally)") && !desk.has("Delete"));
    desk.click("Cancel").click("Ice").key(Key::Delete).click("Delete").save();
    assert_eq!(files.each_ref().map(|it| it.exists()), [true, true, false]);
    desk.menu("Coupe", &["Delete…", "Add These Too", "Delete"]).save();
    assert!(!files[0].exists() && !files[1].exists());
    desk.undo().save();
    assert!(files[0].exists() && files[1].exists());
}

#[test]
fn dragging_moves_assets_and_folders_unless_the_group_refuses() {
    let mut desk = Desk::new();
    desk.drag("Ice", "Cars");
    assert!(desk.mentions("takes only `Car`"));
    desk.menu("Props", &["New Folder…"])
        .write("Cold")
        .key(Key::Enter)
        .drag("Ice", "Cold")
        .drag("Cold", "Scenes")
        .save();
    assert_eq!([&desk.file("ice")["group"], &desk.file("ice")["category"]], ["Scenes", "Cold"]);
}

#[test]
fn dragging_onto_base_types_makes_a_template() {
    let mut desk = Desk::new();
    desk.drag("Ice", "Base Types").save();
    assert!(desk.named("Ice Template").is_template && !desk.named("Ice").is_template);
}

#[test]
fn a_click_goes_to_the_type_first_and_opens_the_editor_only_if_it_is_not_handled() {
    let mut desk = Desk::new();
    assert!(!desk.click("Gong").has("rings"));
    assert!(!desk.double_click("Gong (unsaved)").has("rings"));
    assert_eq!(desk.saved("gong")["rings"], 102);
    desk.db().set("gong", "rings", 2).unwrap();
    assert!(desk.save().click("Gong").has("rings"));
}

#[test]
fn the_types_own_actions_are_in_the_menu_and_among_the_buttons() {
    let mut desk = Desk::new();
    assert_eq!(desk.menu("Coupe", &["Lighten"]).saved("coupe")["mass"], 500.0);
    assert_eq!(desk.click("Rally").click("Lighten").saved("rally")["mass"], 250.0);
}

#[test]
fn search_results_with_one_name_show_their_folders() {
    let mut desk = Desk::with(|db| {
        for folder in ["Props/Old", "Props/New"] {
            db.derive("gravel", asset_registry::NewAsset::named("Dust").folder(folder)).unwrap();
        }
    });
    desk.press(Modifiers::COMMAND, Key::F).write("dus");
    let rows = desk.harness.query_all_by_label("Dust");
    let mut details: Vec<String> =
        rows.filter_map(|it| it.accesskit_node().description()).collect();
    details.sort();
    assert_eq!(details, ["New", "Old"]);
}
