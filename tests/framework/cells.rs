//! Ranges of cells, and the sums that are typed into them.

use asset_registry::{AssetId, Cells, Database, FieldPath, Result, TableReport, Value};

use crate::queries::crew;

fn paths() -> [FieldPath; 1] {
    ["components.Boathook.damage".parse().unwrap()]
}

fn set(db: &mut Database, ids: &[&str], text: &str) -> Result<TableReport> {
    let ids: Vec<AssetId> = ids.iter().map(|id| (*id).into()).collect();
    let cells =
        if text.contains(['\n', '\t']) { Cells::from_clipboard(text) } else { Cells::one(text) };
    db.set_cells(&ids, &paths(), &cells)
}

fn damages(db: &Database) -> String {
    let ids = ["pirate", "mate", "captain", "parrot"].map(AssetId::from);
    db.cells(&ids, &paths()).unwrap().to_string().replace('\n', ";")
}

fn ship() -> Database {
    let mut db = Database::in_memory().unwrap();
    crew(&mut db);
    db
}

#[test]
fn a_factor_reaches_each_asset_once_and_keeps_what_is_inherited() {
    let mut db = ship();
    let report = set(&mut db, &["captain", "pirate", "mate", "parrot"], "*1.1").unwrap();
    assert_eq!(damages(&db), "11;11;28;;");
    assert!(db.overrides("mate").unwrap().is_empty());
    let warnings: Vec<_> = report.problems.iter().map(|it| it.error.message()).collect();
    assert_eq!(warnings, ["it has no such value, so it is left as it is", "27.5 is rounded to 28"]);
    db.undo().unwrap();
    assert_eq!(damages(&db), "10;10;25;;");
}

#[test]
fn sums_follow_the_usual_order() {
    for (text, damage) in
        [("2+3*4", 14), ("(2+3)*4", 20), ("/5", 5), ("+=5", 30), ("-=5", 20), ("+7", 7)]
    {
        let mut db = ship();
        set(&mut db, &["captain"], text).unwrap();
        assert_eq!(damages(&db), format!("10;10;{damage};;"), "{text}");
    }
}

#[test]
fn one_bad_cell_changes_nothing() {
    for text in ["1\nmany", "1\n=1/0", "1\n12/1/26", "1\n*9999", "1\n(2", "1\n2\n3", "1\t2"] {
        let mut db = ship();
        assert!(set(&mut db, &["pirate", "captain"], text).is_err(), "{text}");
        assert_eq!(damages(&db), "10;10;25;;");
    }
}

#[test]
fn the_clipboard_quotes_what_would_part_cells() {
    let text = "\"a\tb\"\t\"say \"\"hi\"\"\"\n\"two\nlines\"\t\n";
    let cells = Cells::from_clipboard(&text.replace('\n', "\r\n"));
    assert_eq!(
        (cells.text(0, 1), cells.text(1, 0), cells.size()),
        ("say \"hi\"", "two\nlines", [2, 2])
    );
    assert_eq!(cells.to_string(), text);
}

#[test]
fn a_typed_number_reaches_relative_overrides_and_says_that_they_end() {
    let mut db = ship();
    db.set("captain", &paths()[0], r#"{"$add": 5}"#.parse::<Value>().unwrap()).unwrap();
    let report = set(&mut db, &["pirate", "mate", "captain"], "15").unwrap();
    assert_eq!(damages(&db), "15;15;15;;");
    assert!(db.overrides("mate").unwrap().is_empty());
    assert!(
        matches!(&report.problems[..], [only] if only.error.message().contains("fixed number"))
    );
}

#[test]
fn a_factor_leaves_what_is_no_number() {
    let mut db = ship();
    let paths = ["damage", "tags[0]"].map(|path| path.parse().unwrap());
    let report = db.set_cells(&["loot".into()], &paths, &Cells::one("*2")).unwrap();
    assert_eq!(db.cells(&["loot".into()], &paths).unwrap().to_string(), "20\tsharp\n");
    assert_eq!(report.problems.len(), 1);
}
