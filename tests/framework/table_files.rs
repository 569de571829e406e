//! Tables as spreadsheets save them.

use asset_registry::{Asset, DecimalMark, TableOptions};
use rust_xlsxwriter::{Format, Workbook, Worksheet};

use crate::garage::garage;
use crate::project::{Project, assert_mentions, json, lines, registry};
use crate::tables::{car, errors, import, import_as};

#[test]
fn every_dialect_gives_the_same_asset() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let tables: [&[u8]; 8] = [
        "id,mass,top_speed,has_roof,label\nrally,1234.5,0.25,false,Größe €".as_bytes(),
        b"id;mass;top_speed;has_roof;label\r\nrally;1234,5;0,25;FALSCH;Gr\xF6\xDFe \x80\r\n\x1A",
        &utf16("\u{FEFF}id\tmass\ttop_speed\thas_roof\tlabel\r\nrally\t\"1,234.50\"\t25%\tFALSE\tGröße €\r\n"),
        "\u{FEFF}Cars, by id;;;;\n;;;;\nID;Mass (kg); Top Speed ;HAS ROOF;Label\n\n;;;;\nrally;1.234,5;2,50E-01;0;Größe €\n;;;;\n".as_bytes(),
        "sep=;\nid;weight;topSpeed;has_roof;label;;\n rally ;1\u{A0}234,5 kg;,25;no;Größe €;;\n".as_bytes(),
        "ID\n\n,# notes,label,has_roof,top_speed,mass,id\r,x,Größe €,False,\"0,25\",\"1234,5\",rally\r".as_bytes(),
        "id|mass|top_speed|has_roof|label\n# Light cars\nid|mass|top_speed|has_roof|label\nrally|+1234.5|.25|FALSE|Größe €".as_bytes(),
        &workbook(|sheet| {
            sheet.write_row(3, 1, ["rally", "1,234.5", "", "", "Größe €"]).unwrap();
            sheet.write_formula(3, 3, "=1/4").unwrap().set_formula_result(3, 3, "0.25000000000000006");
            sheet.write(3, 4, false).unwrap();
        }),
    ];
    let project = garage();
    for (number, table) in tables.iter().enumerate() {
        let mut db = project.open();
        assert_eq!(import(&mut db, table).unwrap().rows, 1, "table {number}");
        let car = car(&db, "rally");
        assert_eq!(
            (car.mass, car.top_speed, car.has_roof, &*car.label),
            (1234.5, 0.25, false, "Größe €"),
            "table {number}"
        );
    }
}

/// A sheet of notes, and one with a title and headings in row 3.
fn workbook(fill: impl Fn(&mut Worksheet)) -> Vec<u8> {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(1_000_000, 16_000, "a stray note").unwrap();
    let sheet = workbook.add_worksheet();
    sheet.write(0, 0, "Cars").unwrap();
    sheet.write_row(2, 1, ["Id", "Mass", "Top Speed", "Has Roof", "Label", "Price"]).unwrap();
    fill(sheet);
    workbook.save_to_buffer().unwrap()
}

#[test]
fn a_number_that_may_be_two_is_not_guessed() {
    let project = garage();
    let speed = |table: &str, options: TableOptions| {
        let mut db = project.open();
        import_as(&mut db, "Coupe", table, &options).ok().map(|_| car(&db, "base").top_speed)
    };
    let tables = [
        ("id,top_speed\nbase,1.234", Some(1.234)),
        ("id;top_speed\nbase;1,234", Some(1.234)),
        ("id;top_speed\nbase;1.234", None),
        ("id,top_speed\nbase,\"1,234\"", None),
        ("id;top_speed;mass\nbase;1.234;2,5", Some(1234.0)),
        ("id;top_speed;mass\nbase;1.234;2.5", Some(1.234)),
        ("id,top_speed,mass\nbase,\"1,234\",2.5", Some(1234.0)),
        ("id,top_speed,mass\nbase,1.234,\"2,5\"", None),
        ("id,top_speed\nbase,\"1,23,4\"", None),
    ];
    tables.iter().for_each(|(table, expected)| {
        assert_eq!(speed(table, TableOptions::default()), *expected, "{table}")
    });
    assert_eq!(
        speed(tables[2].0, TableOptions::default().decimal_mark(DecimalMark::Comma)),
        Some(1234.0)
    );
    assert_mentions(
        errors(import(&mut project.open(), tables[2].0)),
        &["row 2, column B", "may be 1.234 or 1234"],
    );
}

#[test]
fn what_a_workbook_has_spoilt_is_refused_by_cell() {
    let table = workbook(|sheet| {
        sheet.write(3, 1, "rally").unwrap();
        sheet.write_formula(3, 2, "=1/0").unwrap().set_formula_result(3, 2, "#DIV/0!");
        sheet.write_with_format(3, 5, 45_000, &Format::new().set_num_format("d-mmm")).unwrap();
        sheet.write(3, 6, 9_007_199_254_740_993_f64).unwrap();
    });
    let found = errors(import(&mut garage().open(), table));
    assert_mentions(
        found,
        &[
            "row 4, column C (`Mass`)",
            "#DIV/0!",
            "column F (`Label`): the spreadsheet has made a date",
            "has rounded",
        ],
    );
}

#[test]
fn of_several_sheets_with_ids_one_must_be_named() {
    let mut workbook = Workbook::new();
    for (name, mass) in [("Old", "1"), ("New", "2")] {
        workbook
            .add_worksheet()
            .set_name(name)
            .unwrap()
            .write_row_matrix(0, 0, [["id", "mass"], ["base", mass]])
            .unwrap();
    }
    let (table, project) = (workbook.save_to_buffer().unwrap(), garage());
    let mut db = project.open();
    assert_mentions(errors(import(&mut db, &table)), &["`Old` and `New`", "--sheet"]);
    assert_mentions(
        errors(import_as(&mut db, "Coupe", &table, &TableOptions::default().sheet("Nwe"))),
        &["did you mean `New`"],
    );
    import_as(&mut db, "Coupe", &table, &TableOptions::default().sheet("new")).unwrap();
    assert_eq!(car(&db, "base").mass, 2.0);
}

#[test]
fn a_damaged_file_is_an_error_and_never_a_panic() {
    let project = garage();
    let mut db = project.open();
    assert_mentions(
        errors(import(&mut db, "id,label\r\n\r\nbase,\"open\r\nrally,x\r\n")),
        &["row 3, column B", "never closed"],
    );
    assert_mentions(errors(import(&mut db, "")), &["column `id`"]);
    assert_mentions(errors(import(&mut db, b"\xD0\xCF\x11\xE0")), &["save it as xlsx"]);
    assert_mentions(errors(import(&mut db, "ï»¿id,label\n")), &["as UTF-8"]);
    let footers = errors(import(&mut db, "id,mass\nnew,\nTotal,5\nAs of May,\n---"));
    assert_mentions(
        &footers,
        &["row 3, column A (`id`): this looks like a note", "row 4", "row 5"],
    );
    assert!(!footers.contains("row 2"));
    let mut rng = fastrand::Rng::with_seed(3);
    let csv = crate::tables::export(&db, "Coupe", &TableOptions::default()).into_bytes();
    for whole in [csv, workbook(|_| {})] {
        let refused = (0..150).filter(|_| {
            let mut bytes = whole.clone();
            bytes[rng.usize(..whole.len())] = *rng.choice(b"\",;\n.[]{}'\0\xFF9x").unwrap();
            import_as(&mut db, "Coupe", bytes, &TableOptions::default().dry_run(true)).is_err()
        });
        assert!(refused.count() > 30);
    }
}

#[test]
fn text_that_is_not_unicode_is_read_as_the_option_or_the_project_says() {
    let table = b"id,label\nbase,\xD4\xE0\xEA\xE5\xEB";
    let project = garage();
    let mut db = project.open();
    assert_mentions(lines(import(&mut db, table).unwrap().problems), &["`--encoding`"]);
    assert_eq!(car(&db, "base").label, "Ôàêåë");
    db.set_text_encoding(Some("windows-1251")).unwrap();
    assert_eq!(import(&mut db, table).unwrap().problems, []);
    assert_eq!(car(&db, "base").label, "Факел");
    let mut read = |table: &[u8], label| {
        import_as(&mut db, "Coupe", table, &TableOptions::default().encoding(label))
            .map(|_| car(&db, "base").label)
    };
    assert_eq!(read(b"id,label\nbase,\xBB\xF0\xB0\xD1", "gbk").unwrap(), "火把");
    assert_eq!(read("id,label\nbase,é".as_bytes(), "gbk").unwrap(), "é");
    assert_mentions(read(table, "utf-8").unwrap_err(), &["line 2", "UTF-8"]);
    assert_mentions(read(b"id", "klingon").unwrap_err(), &["`klingon`"]);
}

#[test]
fn a_merged_cell_holds_for_all_that_it_covers() {
    let merge = |sheet: &mut Worksheet, [top, left, bottom, right]: [u16; 4], text: &str| {
        sheet.merge_range(top.into(), left, bottom.into(), right, text, &Format::new()).unwrap();
    };
    let table = workbook(|sheet| {
        merge(sheet, [1, 1, 1, 6], "id");
        sheet.write_column(3, 1, ["base", "rally"]).unwrap();
        merge(sheet, [3, 2, 4, 3], "70");
        merge(sheet, [3, 5, 9, 5], "red");
        sheet.write(4, 5, "hidden").unwrap();
        sheet.write(3, 6, 3).unwrap();
        merge(sheet, [4, 6, 4, 9], "4");
        merge(sheet, [10, 1, 10, 6], "# a note");
    });
    let project = garage();
    let mut db = project.open();
    db.set("rally", "label", "blue").unwrap();
    assert_eq!(import(&mut db, table).unwrap().rows, 2);
    for (id, price) in [("base", 3), ("rally", 4)] {
        let car = car(&db, id);
        assert_eq!((car.mass, car.top_speed, &*car.label, car.price), (70.0, 70.0, "red", price));
    }
    let banner = workbook(|sheet| merge(sheet, [3, 1, 3, 6], "Vans"));
    assert_mentions(errors(import(&mut db, banner)), &["row 4", "merged with the id"]);
}

#[derive(Asset, Clone, Default)]
struct Odds {
    #[asset(unit = "%")]
    chance: f64,
    #[asset(unit = "%")]
    whole: u8,
    share: f64,
    text: String,
}

#[test]
fn a_percentage_is_what_the_cell_shows() {
    let project = Project::new(registry![Odds]);
    let mut db = project.open();
    let mut read = |format: &str, numbers: [f64; 4]| {
        let mut workbook = Workbook::new();
        let sheet = workbook.add_worksheet();
        sheet.write_row(0, 0, ["id", "chance", "whole", "share", "text"]).unwrap();
        sheet.write(1, 0, "a").unwrap();
        sheet.write_row_with_format(1, 1, numbers, &Format::new().set_num_format(format)).unwrap();
        let table = workbook.save_to_buffer().unwrap();
        import_as(&mut db, "Odds", table, &TableOptions::default()).unwrap();
        let odds = db.get::<Odds>("a").unwrap();
        (odds.chance, odds.whole, odds.share, odds.text.clone())
    };
    for literal in ["0.00\"%\"", "0.00\\%"] {
        assert_eq!(read(literal, [0.25, 7.0, 2.0, 3.0]), (0.25, 7, 2.0, "3".into()));
    }
    for format in ["0%", "[Red]0.0 %"] {
        assert_eq!(read(format, [0.25, 0.07, 0.01234, 0.5]), (25.0, 7, 0.01234, "50%".into()));
    }
    db.set("a", "chance", json("0.3")).unwrap();
    import_as(&mut db, "Odds", "id,chance\na,30%", &TableOptions::default()).unwrap();
    assert_eq!(db.get::<Odds>("a").unwrap().chance, 30.0);
}

#[test]
fn nan_is_not_stored_in_silence() {
    let project = garage();
    let mut db = project.open();
    let table = "id,top_speed,label\nbase,NaN,NaN";
    let problems = import(&mut db, table).unwrap().problems;
    assert_eq!(problems.len(), 1);
    assert_mentions(lines(problems), &["row 2, column B", "missing value"]);
    assert_eq!(import(&mut db, table).unwrap().problems, []);
    for column in ["mass", "price", "warm_up"] {
        assert_mentions(errors(import(&mut db, format!("id,{column}\nbase,nan"))), &["row 2"]);
    }
}
