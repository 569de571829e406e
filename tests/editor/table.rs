//! Balancing in the table.

use asset_editor::egui::{Key, Modifiers};
use asset_registry::NewAsset;
use egui_kittest::kittest::NodeT;
use serde_json::{Value, json};

use crate::desk::Desk;
use crate::game::Car;

const VANS: [&str; 4] = ["van-1", "van-2", "van-3", "van-4"];

/// With four vans of 100 to 400 kg in the table.
fn vans() -> Desk {
    let mut desk = Desk::with(|db| {
        for (id, number) in VANS.into_iter().zip(1_u8..) {
            let van =
                Car { mass: 100.0 * f32::from(number), debt: number.into(), ..Car::default() };
            db.add(van, NewAsset::named(&format!("Van {number}")).id(id).folder("Cars")).unwrap();
        }
    });
    desk.enter("Search the table", "van");
    desk
}

impl Desk {
    fn of_vans(&mut self, field: &str) -> Value {
        VANS.map(|id| self.saved(id)[field].as_f64().unwrap() as i64).into()
    }
}

#[test]
fn pasted_lines_fill_rows_and_an_unclear_number_is_refused() {
    let mut desk = vans();
    assert_eq!(
        desk.click("Van 1: mass").paste("80\r\n95\r\n").of_vans("mass"),
        json!([80, 95, 300, 400])
    );
    desk.click("Van 3: mass").key(Key::Enter).paste("7\n8");
    assert_eq!(desk.of_vans("mass"), json!([80, 95, 7, 8]));
    assert!(desk.fill("Van 1: mass", "1,500").mentions("1,500"), "{:?}", desk.labels());
    assert_eq!(desk.key(Key::Escape).of_vans("mass")[0], 80);
}

#[test]
fn an_edit_goes_to_all_selected_rows_and_may_be_a_sum() {
    let mut desk = vans();
    desk.fill("Van 1: mass", "1200*2");
    assert_eq!(desk.of_vans("mass"), json!([2400, 200, 300, 400]));
    desk.click("Row Van 1").click_with(Modifiers::SHIFT, "Row Van 4").fill("Van 2: mass", "*1.1");
    assert_eq!(desk.of_vans("mass"), json!([2640, 220, 330, 440]));
    assert_eq!(desk.fill("Van 3: debt", "7").of_vans("debt"), json!([7, 7, 7, 7]));
    assert_eq!(desk.undo().undo().of_vans("mass"), json!([2400, 200, 300, 400]));
}

#[test]
fn keys_move_and_extend_and_a_range_is_copied_and_filled() {
    let mut desk = vans();
    desk.click("Van 1: mass").key(Key::ArrowDown).press(Modifiers::SHIFT, Key::ArrowDown);
    desk.press(Modifiers::SHIFT, Key::ArrowRight).press(Modifiers::SHIFT, Key::ArrowRight);
    assert_eq!(desk.copy().lines().collect::<Vec<_>>(), ["200.0\t0\t2", "300.0\t0\t3"]);
    desk.drag("Van 2: mass", "Van 4: mass").press(Modifiers::COMMAND, Key::D);
    assert_eq!(
        [desk.of_vans("mass"), desk.of_vans("debt")],
        [json!([100, 200, 200, 200]), json!([1, 2, 3, 4])]
    );
}

#[test]
fn inherited_cells_differ_from_overridden_ones_and_an_edit_says_how_far_it_reaches() {
    let mut desk = Desk::new();
    desk.enter("Search the table", "type:Car").fill("Rally: mass", "900");
    let source = |desk: &Desk, cell| desk.node(cell).accesskit_node().description().unwrap();
    assert_eq!(
        ["Chassis: mass", "Coupe: mass", "Rally: mass"].map(|cell| source(&desk, cell)),
        ["own", "inherited", "overridden"]
    );
    assert!(desk.fill("Chassis: debt", "5").mentions("2 more inherit that"), "{:?}", desk.labels());
    desk.click("Row Chassis").click_with(Modifiers::COMMAND, "Row Rally");
    assert!(desk.mentions("1 template") && desk.mentions("1 more asset"), "{:?}", desk.labels());
    assert_eq!(
        desk.click("Coupe: mass").click("Rally: mass").key(Key::Delete).saved("rally").get("mass"),
        None
    );
}

#[test]
fn rows_of_mixed_types_take_an_edit_where_they_have_the_place() {
    let mut desk = Desk::new();
    desk.enter("Search the table", "has:seed -is:template -is:derived or Gong").click("Ice: seed");
    desk.press(Modifiers::COMMAND, Key::A).write("+=10").key(Key::Enter);
    assert!(desk.mentions("Changed 2 of the 3"), "{:?}", desk.labels());
    assert_eq!([&desk.saved("ice")["seed"], &desk.saved("gravel")["seed"]], [12, 11]);
}

#[test]
fn deep_columns_and_searches_are_kept() {
    let mut desk = Desk::new();
    desk.restart().enter("Search the table", "type:std.Entity").click("Columns").click("Hide All");
    desk.enter("Search columns", "toots").click("Column components.Horn.toots").key(Key::Escape);
    desk.click("Search the table: saved")
        .click("Save This Search…")
        .write("things")
        .key(Key::Enter)
        .save();
    assert_eq!(desk.on_disk().saved_searches()["things"], "type:std.Entity");
    desk.restart()
        .enter("Search the table", "ice")
        .click("Search the table: saved")
        .click("Search things");
    assert_eq!(desk.labels().iter().filter(|label| label.starts_with("Sort by")).count(), 1);
    assert_eq!(
        desk.fill("Kart: components.Horn.toots", "3").saved("kart")["components"]["Horn"]["toots"],
        3
    );
}

#[test]
fn a_column_has_figures_and_the_plots_select_assets() {
    let mut desk = vans();
    desk.click("Van 1: mass").click("Charts");
    assert!(
        desk.labels()
            .iter()
            .any(|label| ["100", "250", "400"].iter().all(|figure| label.contains(figure)))
    );
    assert!(
        desk.click("Up axis")
            .click("Plot Mass")
            .click("Across axis")
            .click("Plot Debt")
            .has("Histogram")
    );
    let plot = desk.node("Scatter plot").rect();
    desk.drag_between(plot.center(), plot.right_top()).fill("Van 4: debt", "0");
    assert_eq!(desk.of_vans("debt"), json!([1, 2, 0, 0]));
}

#[test]
fn the_menu_exports_the_rows_and_imports_them_through_the_built_in_picker() {
    let mut desk = vans();
    let (folder, file) = (desk.path("").display().to_string(), desk.path("Car.csv"));
    desk.click("Spreadsheet").click("Export Car…").enter("Folder", &folder).click("Write");
    let text = std::fs::read_to_string(&file).unwrap();
    assert_eq!(text.lines().count(), 5);
    std::fs::write(&file, text.replace("300", "333")).unwrap();
    desk.click("Spreadsheet")
        .click("Import Car…")
        .enter("Folder", &folder)
        .click("File Car.csv")
        .click("Choose");
    assert_eq!(desk.of_vans("mass"), json!([100, 200, 333, 400]));
}

#[test]
fn a_click_narrows_a_whole_column_to_one_cell() {
    let mut desk = vans();
    desk.click("Van 1: debt").press(Modifiers::COMMAND, Key::A).fill("Van 3: debt", "9");
    assert_eq!(desk.of_vans("debt"), json!([1, 2, 9, 4]));
}
