//! What the cells of a table mean.

use std::fs;
use std::time::Duration;

use asset_registry::prelude::*;
use asset_registry::{DecimalMark, Entity, Origin, Result, TableOptions, TableReport};
use fastrand::Rng;

use crate::garage::{Coupe, Hub, Motor, Tread, garage};
use crate::project::{Project, assert_mentions, id, json, lines, registry};
use crate::specimen::{BeyondJson, Marker, Metres, Tree, any};

pub fn export(db: &Database, type_name: &str, options: &TableOptions) -> String {
    let folder = tempfile::tempdir().unwrap();
    db.export_table(type_name, folder.path().join("t.csv"), options).unwrap();
    fs::read_to_string(folder.path().join("t.csv")).unwrap()
}

pub fn import_as(
    db: &mut Database,
    type_name: &str,
    table: impl AsRef<[u8]>,
    options: &TableOptions,
) -> Result<TableReport> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, table).unwrap();
    db.import_table(type_name, &file, options)
}

pub fn import(db: &mut Database, table: impl AsRef<[u8]>) -> Result<TableReport> {
    import_as(db, "Coupe", table, &TableOptions::default())
}

pub fn car(db: &Database, id: &str) -> Coupe {
    Coupe::clone(&db.get(id).unwrap())
}

pub fn errors(outcome: Result<TableReport>) -> String {
    format!("{:?}", outcome.unwrap_err())
}

#[test]
fn an_export_has_a_column_for_each_field_path() {
    let expected = [
        r#"id,name,group,category,prototype,mass,top_speed,price,has_roof,label,renames,tyres,motor,"hubs[""front left""].radius","hubs[""front left""].width",hubs.rear.radius,hubs.rear.width,gears,tint[0],tint[1],tint[2],extras,spare,warm_up"#,
        r#"base,base,,,,1000.0,200.0,10,TRUE,plain,0,,Pedals,0.3,0.2,0.3,0.2,"[3.5,2.0]",1.0,1.0,1.0,{},,1.5"#,
        r#"rally,rally,,,base,900,200.0,10,TRUE,plain,0,,Pedals,0.3,0.2,0.3,0.2,"[3.5,2.0]",1.0,1.0,1.0,{},,1.5"#,
    ];
    let project = garage();
    for db in [project.open(), project.open_with(Registry::new())] {
        assert_eq!(export(&db, "Coupe", &TableOptions::default()), expected.join("\r\n") + "\r\n");
    }
}

#[test]
fn a_round_trip_of_any_values_changes_nothing() {
    let project = Project::new(registry![BeyondJson, Marker, Metres, Tree<u8>]);
    let mut db = project.open();
    for seed in 0..12 {
        let [root, child] =
            [seed, seed + 100].map(|seed| any::<BeyondJson>(&mut Rng::with_seed(seed)));
        let root = db.add(root, "Root").unwrap();
        let derived = db.derive(&root, "Child").unwrap();
        db.edit(&derived, |value: &mut BeyondJson| value.exotic.plain = child.exotic.plain)
            .unwrap();
    }
    db.save().unwrap();
    for mut db in [db, project.open_with(Registry::new())] {
        for mark in [DecimalMark::Point, DecimalMark::Comma] {
            let table = export(&db, "BeyondJson", &TableOptions::default().decimal_mark(mark));
            let report = import_as(&mut db, "BeyondJson", table, &TableOptions::default()).unwrap();
            assert_eq!((report.rows, report.imported, report.problems), (24, vec![], vec![]));
            assert!(!db.has_unsaved_changes());
        }
    }
}

#[test]
fn inherited_cells_stay_inherited_when_the_prototypes_row_changes() {
    let project = garage();
    let mut db = project.open();
    // The speed is changed in one row, and the price in both.
    import(&mut db, "id,top_speed,price,mass\nrally,200,20,900\nbase,250,20,900").unwrap();
    db.save().unwrap();
    assert_eq!((car(&db, "rally").top_speed, car(&db, "rally").price), (250.0, 20));
    assert_eq!(project.stored("rally"), json(r#"{"mass": 900}"#));
}

#[test]
fn rows_create_assets_in_any_order_as_one_step_and_a_dry_run_only_reports() {
    let project = garage();
    let mut db = project.open();
    let table = "id,prototype,name,group,category,mass,price\nc,b,,,,5,7\nb,,Bee,Cars,Old/Slow,5,\nrally,c,,,,900,10\n";
    let dry = import_as(&mut db, "Coupe", table, &TableOptions::default().dry_run(true)).unwrap();
    assert!(!db.has_unsaved_changes() && db.undo_label().is_none());
    assert_eq!(import(&mut db, table).unwrap(), dry);
    assert_eq!(
        dry.imported.iter().map(|it| (it.number, it.is_new)).collect::<Vec<_>>(),
        [(2, true), (3, true), (4, false)]
    );
    let info = db.info("b").unwrap();
    assert_eq!((&*info.name, &*info.folder()), ("Bee", "Cars/Old/Slow"));
    assert_eq!(
        (db.origin("c", "mass").unwrap(), car(&db, "rally").price),
        (Origin::Inherited("b".into()), 7)
    );
    assert!(db.undo().unwrap() && !db.has_unsaved_changes());
}

#[test]
fn cells_switch_variants_and_add_items_entries_and_options() {
    let project = garage();
    let table = "id,motor.power,motor,hubs.mid.radius,hubs.mid.width,extras.Wing,spare.radius,spare.width,tint[1],gears,tyres,warm_up\n\
        rally,90,petrol,0.5,0.25,2,1,0.5,0,[4],slick,0.25";
    for mut db in [project.open(), project.open_with(Registry::new())] {
        import(&mut db, table).unwrap();
        let mut expected = Coupe {
            mass: 900.0,
            motor: Motor::Petrol { power: 90, litres: 0.0 },
            extras: [("Wing".into(), 2)].into(),
            spare: Some(Hub { corner: String::new(), radius: 1.0, width: 0.5 }),
            tint: [1.0, 0.0, 1.0],
            gears: vec![4.0],
            tyres: Some(AssetRef::new("slick")),
            warm_up: Duration::from_millis(250),
            ..Coupe::default()
        };
        expected.hubs.push(Hub { corner: "mid".into(), radius: 0.5, width: 0.25 });
        assert_eq!(
            asset_registry::reflect::from_value::<Coupe>(&db.data("rally").unwrap()).unwrap(),
            expected
        );
        assert_eq!(
            db.origin("rally", "hubs.rear.radius").unwrap(),
            Origin::Inherited("base".into())
        );

        import(&mut db, "id,motor,motor.power,motor.litres\nrally,Electric Drive,90,0.0").unwrap();
        assert_eq!(
            db.data("rally").unwrap()["motor"],
            json(r#"{"$variant": "ElectricDrive", "power": 90}"#)
        );
    }
}

#[test]
fn a_heading_or_a_cell_touches_no_more_than_it_names() {
    let project = garage();
    let mut db = project.open();
    import(
        &mut db,
        "id,\"hubs[\"\"Front Left\"\"].Radius\",hubs.rear\nrally,0.5,\"{\"\"width\"\": 0.5}\"",
    )
    .unwrap();
    let paths: Vec<String> =
        db.overrides("rally").unwrap().iter().map(|it| it.path.to_string()).collect();
    assert_eq!(paths, ["mass", "hubs[\"front left\"].radius", "hubs.rear.width"]);
    let found = errors(import(
        &mut db,
        "label,id,hubs[2].radius,motor.power\nx,# old,1,1\n,base,1,1\n,new,,\n,New,,",
    ));
    assert_mentions(
        &found,
        &["an index below 2", "`Pedals` has no field `power`", "did you mean `new`?"],
    );
    assert_eq!(found.lines().count(), 3, "{found}");
}

#[test]
fn a_blank_cell_gives_up_the_assets_own_value() {
    let project = garage();
    let mut db = project.open();
    db.set("base", "tyres", AssetId::new("slick")).unwrap();
    let report = import(&mut db, "id,mass,label,tyres,price\nbase,,,\nrally,,plain,null,").unwrap();
    assert_eq!(db.origin("rally", "mass").unwrap(), Origin::Inherited("base".into()));
    let base = car(&db, "base");
    assert_eq!((base.mass, &*base.label, base.tyres, base.price), (1000.0, "", None, 10));
    assert_eq!(report.problems.len(), 1);
    assert_mentions(lines(report.problems), &["row 2, column B (`mass`)", "keeps its old one"]);
}

#[test]
fn on_change_runs_for_a_cell() {
    let project = garage();
    let mut db = project.open();
    import(&mut db, "id,label,renames,mass\nbase,fast,0,5").unwrap();
    assert_eq!((car(&db, "base").renames, car(&db, "base").mass), (1, 5.0));
}

#[test]
fn every_bad_cell_is_named_and_nothing_changes() {
    let project = garage();
    let mut db = project.open();
    let table = "id,mass,price,has_roof,tyres,motor,top_sped\n\
        good,5,,,,,\n\n\
        base,0,1.5,maybe,slik,Steam,\n\
        rally,5,13,,,,\n\
        Base,5,,,,,\n\
        slick,5,,,,,\n\
        good,,,,base,,\n\
        ,5,,,,,,stray";
    let expected = [
        "row 1, column G: `Coupe` has no field `top_sped`; did you mean `top_speed`?",
        "row 4, column B (`mass`): expected a number in 1.0..=5000.0, found 0",
        "row 4, column C (`price`): expected a whole number",
        "row 4, column D (`has_roof`): expected TRUE or FALSE",
        "row 4, column E (`tyres`): no asset has the id `slik`; did you mean `slick`?",
        "row 4, column F (`motor`): `Motor` has no variant `Steam`",
        "row 5: nobody buys at 13",
        "row 6, column A (`id`): no asset has the id `Base`; did you mean `base`?",
        "row 7, column A (`id`): `slick` is a `Tread`",
        "row 8, column A (`id`): row 2 has the id `good` too",
        "row 9, column A (`id`): the row needs an id",
        "row 9, column H: this cell has no heading",
    ];
    let found = errors(import(&mut db, table));
    assert_mentions(&found, &expected);
    assert_eq!(found.lines().count(), expected.len(), "{found}");
    assert!(!db.has_unsaved_changes());
    assert_mentions(
        errors(import(&mut db, "id,prototype\na,b\nb,a")),
        &["row 2, column B", "row 3, column B"],
    );
    assert_mentions(errors(import(&mut db, "id,mass,Weight\n")), &["`Weight` repeats column B"]);
}

#[test]
fn text_stays_text_in_a_spreadsheet_and_comes_back() {
    let risky = [
        "=1+1",
        "+1",
        "-x",
        "@a",
        "\t=a",
        "'=a",
        "007",
        "1/2",
        "1e5",
        "Mar 1",
        "2024-01-01T10:00:00",
        "TRUE",
        "null",
        " ",
        "\"\"",
        "#1",
    ];
    let harmless = ["'tis", "a=b", "line\nbreak", "é;\"q\",", "2 cars"];
    let [source, copy] = [(); 2].map(|()| Project::new(registry![Tread]));
    let (mut source, mut copy) = (source.open(), copy.open());
    for text in risky.iter().chain(&harmless) {
        source.add(Tread { name: (*text).into(), id: 7 }, id(text)).unwrap();
    }
    let table = export(&source, "Tread", &TableOptions::default());
    assert!(
        table.starts_with("\u{FEFF}id,$name,group,category,prototype,name,\"[\"\"id\"\"]\"\r\n"),
        "{table}"
    );
    risky
        .iter()
        .for_each(|text| assert_mentions(&table, &[&format!("'{}", text.replace('"', "\"\""))]));
    assert_mentions(&table, &["\n'tis,'tis,", "\n2 cars,"]);
    import_as(&mut copy, "Tread", table, &TableOptions::default()).unwrap();
    for text in risky.iter().chain(&harmless) {
        assert_eq!(
            (copy.data(text), copy.info(text).unwrap().name),
            (source.data(text), text.to_string())
        );
    }
}

#[test]
fn case_19_long_numbers_are_shielded_from_rounding() {
    let project = garage();
    let mut db = project.open();
    db.set("base", "", json(r#"{"price": -9223372036854775808, "top_speed": {"$float": "-inf"}}"#))
        .unwrap();
    assert_mentions(
        export(&db, "Coupe", &TableOptions::default()),
        &[",'-inf,'-9223372036854775808,"],
    );
    import(&mut db, "id,price,top_speed\nrally,'9007199254740993,NaN").unwrap();
    assert!(
        car(&db, "rally").price == 9_007_199_254_740_993 && car(&db, "rally").top_speed.is_nan()
    );
    assert_mentions(errors(import(&mut db, "id,price\nbase,9.0072E+15")), &["has rounded"]);
}

#[test]
fn entities_and_types_that_nothing_describes_have_tables_too() {
    let project = garage();
    project.asset("odd", r#""type": "Odd", "data": {"n": 1, "code": "1", "on": true}"#);
    let mut db = project.open();
    db.add(Entity::new(), id("e")).unwrap();
    let options = TableOptions::default();
    import_as(&mut db, "std.Entity", "id,components.Tread.name\ne,12", &options).unwrap();
    assert_eq!(db.get::<Entity>("e").unwrap().find::<Tread>().unwrap().name, "12");
    import_as(&mut db, "Odd", "id;n;code;on\nodd;2,5;2,5;FALSE", &options).unwrap();
    assert_eq!(db.data("odd").unwrap(), json(r#"{"n": 2.5, "code": "2,5", "on": false}"#));
    assert_mentions(
        errors(import_as(&mut db, "Odd", "id,cod\nodd,1", &options)),
        &["did you mean `code`"],
    );
}
