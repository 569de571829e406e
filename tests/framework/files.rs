//! Files as people write and save them.

use std::fs;

use asset_registry::{Database, ErrorKind};

use crate::database::{Crate, crates};
use crate::project::assert_mentions;

const HAND_WRITTEN: &str = r#"// A note
{
  "id": "a", "type": "Crate", "owner": "Größe",
  "data": {
    // kilograms
    "weight": 5, /* about */
    "colour": {"$future": 1.000000000000000000001},
    "label": "é",
  },
}
"#;

#[test]
fn an_edit_keeps_comments_unknown_data_and_the_encoding() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{FEFF}{text}").encode_utf16().flat_map(bytes).collect()
    };
    let encodings: [&dyn Fn(&str) -> _; 4] = [
        &|text| text.into(),
        &|text| format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into(),
        &|text| utf16(text, u16::to_le_bytes),
        &|text| utf16(text, u16::to_be_bytes),
    ];
    for encode in encodings {
        let project = crates();
        project.write("a", encode(HAND_WRITTEN));
        let mut db = project.open();
        assert_eq!(
            db.get::<Crate>("a").map(|it| (it.mass, it.label.clone())),
            Ok((5.0, "é".into()))
        );
        db.edit("a", |it: &mut Crate| it.mass = 6.5).unwrap();
        db.save().unwrap();
        let expected = HAND_WRITTEN.replace(r#""weight": 5"#, r#""weight": 6.5"#);
        assert_eq!(fs::read(project.asset_path("a")).unwrap(), encode(&expected));
    }
}

#[test]
fn a_bad_file_names_its_place_and_stops_no_other() {
    let deep = format!("{{\"id\": \"a\", \"type\": \"Crate\", \"data\": {}", "[".repeat(100_000));
    let cases: [(&[u8], &[&str]); 9] = [
        (b"{\"id\": \"a\",\n  \"type\" \"Crate\"}", &["a.asset.json:2:10", "colon"]),
        (
            b"{\"id\": \"a\", \"type\": \"Crate\",\n\"data\": {\"mass\": 1, \"mass\": 2}}",
            &[":2:21", "`mass`", "twice"],
        ),
        (
            b"{\"id\": \"a\", \"type\": \"Crate\",\n\"data\": {\"mass\": \"1\"}}",
            &[":2:18", "`mass`", "expected a number"],
        ),
        (
            b"{\"id\": \"a\", \"type\": \"Crate\", \"data\": {\"mass\": 1e60}}",
            &["`mass`", "fits an f32"],
        ),
        (
            b"{\"id\": \"a\", \"type\": \"Crate\", \"data\": {\"mass\": 1, \"weight\": 2}}",
            &["given twice"],
        ),
        (b"{\"id\": \"a\", \"tpye\": \"Crate\"}", &["a `type` or a `prototype`", "`tpye`"]),
        (b"{\"id\": \"a\", \"type\": \"Crate\",\n\"name\": \"caf\xE9\"}", &[":2:13", "UTF-8"]),
        (b"{\"id\": \"a\", \"format\": 3}", &["format 3", "newer"]),
        (deep.as_bytes(), &["128 levels"]),
    ];
    for (content, expected) in cases {
        let project = crates();
        project.write("a", content);
        project.write("b", r#"{"id": "b", "type": "Crate"}"#);
        let mut db = project.open();
        assert_mentions(db.get::<Crate>("a").unwrap_err(), expected);
        db.edit("b", |it: &mut Crate| it.mass = 1.0).unwrap();
        db.sync().unwrap();
        assert_eq!(fs::read(project.asset_path("a")).unwrap(), content);
    }
}

#[test]
fn a_repaired_file_loads_without_reopening() {
    let project = crates();
    project.write("a", r#"{"id": "a", "type": }"#);
    let db = project.open();
    assert_eq!(
        (db.get::<Crate>("a").unwrap_err().kind(), db.problems().len()),
        (ErrorKind::Syntax, 1)
    );
    project.write("a", r#"{"id": "a", "type": "Crate"}"#);
    assert!(db.get::<Crate>("a").is_ok() && db.problems().is_empty());
}

#[test]
fn a_bad_project_file_names_its_place() {
    let project = crates();
    let open = |settings: &str| {
        fs::write(project.root().join("asset-project.json"), settings).unwrap();
        Database::options().registry(project.registry.clone()).open(project.root())
    };
    assert_mentions(
        open("{\n\"packages\": 3}").unwrap_err(),
        &["asset-project.json:2:13", "expected a list"],
    );
    assert_mentions(open(r#"{"default_package": "mian"}"#).unwrap_err(), &["did you mean `main`"]);
    assert_mentions(open(r#"{"packages": [{"name": "../x"}]}"#).unwrap_err(), &["`packages[0]`"]);
    assert_eq!(open(r#"{"format": 7}"#).unwrap_err().kind(), ErrorKind::NewerFormat);
    assert_mentions(
        &open(r#"{"inspect_crate": []}"#).unwrap().problems()[0],
        &["warning", "`inspect_crates`"],
    );
}
