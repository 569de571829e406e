//! SQLite databases.

use asset_import::Status;
use asset_import::media::Data;
use rusqlite::Connection;

use crate::studio::{Studio, assert_mentions, json};

fn database(script: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("made.db");
    Connection::open(&file).unwrap().execute_batch(script).unwrap();
    std::fs::read(file).unwrap()
}

#[test]
fn each_table_is_a_list_of_its_rows() {
    let tables = r#"
        CREATE TABLE items (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, weight, icon);
        INSERT INTO items VALUES (2, 'bow', 1.5, x'010203'), (1, 'Факел', NULL, 9223372036854775807);
        CREATE TABLE "a""; DROP" ("$type" PRIMARY KEY, twice AS ("$type" * 2)) WITHOUT ROWID;
        INSERT INTO "a""; DROP" VALUES (4);
        CREATE TABLE empty (x);"#;
    for start in ["", "PRAGMA encoding = 'UTF-16be';", "PRAGMA journal_mode = WAL;"] {
        let data = Studio::new().get::<Data>("a.db", database(&format!("{start}{tables}")));
        let items = r#"[{"id": 1, "name": "Факел", "weight": null, "icon": 9223372036854775807},
            {"id": 2, "name": "bow", "weight": 1.5, "icon": "AQID"}]"#;
        assert_eq!(data.value["items"], json(items));
        let odd = &data.value["a\"; DROP"].as_list().unwrap()[0];
        assert_eq!([&odd["$type"], &odd["twice"]], [&json("4"), &json("8")]);
        assert_eq!(data.value["empty"], json("[]"));
        assert_eq!(data.value.as_object().unwrap().len(), 3);
    }
}

#[test]
fn what_is_left_out_is_named() {
    let script = "PRAGMA journal_mode = WAL;
        CREATE VIEW endless AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n;
        CREATE VIRTUAL TABLE words USING fts5(text);
        CREATE TABLE old AS SELECT CAST(x'E9' AS TEXT) AS name;";
    let mut studio = Studio::new();
    let report = studio.try_add("a.sqlite", database(script));
    assert_mentions(
        report.warnings.join("\n"),
        &["`-wal`", "view `endless`", "virtual table `words`", "--encoding"],
    );
    let data = studio.db.get::<Data>(report.id.unwrap()).unwrap();
    assert_eq!(data.value, json(r#"{"old": [{"name": "é"}]}"#));
}

#[test]
fn a_damaged_or_foreign_file_is_an_error_with_its_cause() {
    let mut studio = Studio::new();
    assert_eq!(studio.try_add("Thumbs.db", [0xD0; 200]).status, Status::Skipped);
    assert_mentions(studio.refusal("a.sqlite", [7; 200]), &["no SQLite 3 database"]);
    let whole = database("CREATE TABLE t AS SELECT zeroblob(20000) AS x");
    assert_mentions(studio.refusal("cut.sqlite", &whole[..9000]), &["malformed"]);
    let huge = "CREATE TABLE t (n); INSERT INTO t VALUES (100000000);
        ALTER TABLE t ADD COLUMN x AS (zeroblob(n))";
    assert_mentions(studio.refusal("huge.sqlite", database(huge)), &["table `t`", "too big"]);
}
