//! `check` and `fix`, and files as people save them.

use std::fs;

use asset_registry::{Registry, Severity};

use crate::garage::{Coupe, garage};
use crate::project::{Project, assert_mentions, faults, lines};

fn manifest(project: &Project) -> std::path::PathBuf {
    project.root().join("main/main.manifest.json")
}

#[test]
fn one_run_reports_every_kind_of_problem() {
    let project = garage();
    let derived =
        |id, data: &str| project.asset(id, &format!(r#""prototype": "base", "data": {data}"#));
    project.write("syntax", "{\"id\": \"syntax\",\n\"data\": {\"mass\" 1}}");
    derived(
        "several",
        r#"{"mass": 0, "price": "dear", "top_sped": 1, "tyres": {"$asset": "base"}}"#,
    );
    derived("dangling", r#"{"tyres": {"$asset": "slik"}}"#);
    derived("unlucky", r#"{"price": 13}"#);
    derived("stale", r#"{"spare": {"$patch": true, "radius": 1}}"#);
    project.asset("hen", r#""prototype": "egg""#);
    project.asset("egg", r#""prototype": "hen""#);
    project.asset("orphan", r#""type": "Coupe", "prototype": "gone", "data": {"mas": 1, "motor": {"power": 1}, "price": 0.5}"#);
    project.write("copy", project.read("rally"));
    let expected = [
        "syntax.asset.json:2:17: `mass`: expected colon",
        "`mass`: expected a number in 1.0..=5000.0",
        "`price`: expected a whole number from",
        "did you mean `top_speed`?",
        "expected a reference to a `Tread`, but `base` is a `Coupe`",
        "did you mean `slick`?",
        "`spare`: this override is kept but not applied",
        "prototypes form a loop: egg -> hen -> egg",
        "no asset has the id `gone`",
        "`orphan`: `mas`: `Coupe` has no field",
        "`orphan`: `price`: expected a whole number",
        "has this id too",
        "the manifest is stale",
    ];
    let (found, by_stock) =
        (lines(project.open().check()), lines(project.open_with(Registry::new()).check()));
    assert_mentions(&found, &expected);
    assert_mentions(&found, &["nobody buys at 13"]);
    assert!(!found.contains("`motor`"), "{found}");
    assert_mentions(by_stock, &expected);
}

#[test]
fn each_fault_is_reported_once_with_or_without_the_types() {
    let cases = [
        (r#"{"warm_up": 2.5}"#, "expected a duration"),
        (r#"{"mass": 5, "weight": 6}"#, "given twice"),
        (
            r#"{"hubs": [{"corner": "a", "radius": 1, "width": 0.5}, {"corner": "a", "radius": 1, "width": 0.5}]}"#,
            "a `corner` of its own",
        ),
        (
            r#"{"spare": {"radius": 1}}"#,
            "`spare.width`: expected a number in 0.1..1.0, found 0.0; that is its default",
        ),
        (r#"{"extras": {"$remov": ["a"]}}"#, "did you mean `$remove`?"),
        (
            r#"{"hubs": {"$key": "corner", "$remove": ["rear", "gone"]}, "warm_up": {"secs": 1}}"#,
            "`hubs.gone`: this is removed here",
        ),
    ];
    let project = garage();
    for (data, expected) in cases {
        project.asset(
            "rally",
            &format!(r#""type": "Coupe", "name": "rally", "prototype": "base", "data": {data}"#),
        );
        for mut db in [project.open(), project.open_with(Registry::new())] {
            db.derive("rally", "Child").unwrap();
            let found = faults(&db);
            assert!(found.contains(expected) && found.lines().count() == 1, "{found}");
        }
    }
}

#[test]
fn what_is_ambiguous_is_shown_with_its_line() {
    let cases: [(&[u8], &str, &str); 4] = [
        (
            b"\t\"mass\": 1, \"mass\": 2",
            ":2:13: `mass`: the key",
            "2 |  \"mass\": 1, \"mass\": 2}}\n    |             ^",
        ),
        (
            b"\"mass\": 1e39",
            ":2:9: asset `x`: `mass`: expected a number that fits",
            "1e39}}\n    |         ^",
        ),
        (
            b"\"label\": \"Gr\xF6\xDFe\"",
            ":2:13: `label`: this is neither UTF-8",
            "\"label\": \"Gr\u{FFFD}",
        ),
        (b"<<<<<<< ours\n", ":2:1: a merge left a conflict here", "| <<<<<<< ours"),
    ];
    for (data, place, shown) in cases {
        let project = garage();
        project.write(
            "x",
            [br#"{"id": "x", "type": "Coupe", "data": {"#, &b"\r\n"[..], data, b"}}"].concat(),
        );
        let error = project.open().get::<Coupe>("x").unwrap_err();
        assert_mentions(format!("{error:#}"), &[place, shown]);
        assert_eq!(error.to_string().lines().count(), 1);
    }
}

#[test]
fn of_a_very_long_line_only_the_place_is_shown() {
    let project = garage();
    let padding = "é".repeat(5000);
    project.asset("x", &format!(r#""type": "Coupe", "name": "{padding}", "data": {{"mass": true, "label": "{padding}"}}"#));
    let error = project.open().get::<Coupe>("x").unwrap_err();
    let shown = format!("{error:#}");
    let [_, line, mark] = shown.lines().collect::<Vec<_>>()[..] else { panic!("{shown}") };
    let under_mark: String = line.chars().skip(mark.len() - 1).take(4).collect();
    assert!(under_mark == "true" && line.chars().count() < 160, "{shown}");
}

/// Case 24.
#[test]
fn every_file_reads_the_same_however_it_was_saved() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{text}").encode_utf16().flat_map(bytes).collect()
    };
    type Way<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let ways: [Way; 7] = [
        &|text| format!("\u{FEFF}{text}").into(),
        &|text| utf16(text, u16::to_le_bytes),
        &|text| utf16(&text.replace('\n', "\r\n"), u16::to_be_bytes),
        &|text| text.replace('\n', " // why\n").into(),
        &|text| text.replace("\n}", ",\n}").replace("\n  ]", ",\n  ]").into(),
        &|text| {
            text.replace("\"format\": 1,", "\"format\": 1.0,")
                .replace("1000.0", "1000")
                .replace(": 10,", ": 10.0,")
                .into()
        },
        &|text| serde_json::from_str::<serde_json::Value>(text).unwrap().to_string().into(),
    ];
    let clean = garage().open().data("rally").unwrap();
    for way in ways {
        let project = garage();
        for (path, bytes) in
            project.files().into_iter().filter(|(path, _)| path.extension().is_some())
        {
            fs::write(project.root().join(path), way(str::from_utf8(&bytes).unwrap())).unwrap();
        }
        for db in [project.open(), project.open_with(Registry::new())] {
            assert_eq!((db.data("rally").unwrap(), faults(&db)), (clean.clone(), String::new()));
        }
    }
}

#[test]
fn a_stale_manifest_is_a_warning_that_fix_ends() {
    type Spoiler<'a> = &'a dyn Fn(&Project);
    let spoilers: [(Spoiler, &str); 4] = [
        (&|it| it.asset("new", r#""prototype": "base""#), "no row for `new.asset.json`"),
        (&|it| fs::remove_file(it.asset_path("rally")).unwrap(), "a row too many"),
        (
            &|it| it.write("rally", it.read("rally").replace("\"name\": \"", "\"name\": \"x")),
            "is out of date",
        ),
        (&|it| fs::write(manifest(it), "{\"assets\": [],\n\"assets\": []}").unwrap(), "json:2:1"),
    ];
    for (spoil, expected) in spoilers {
        let project = garage();
        spoil(&project);
        let mut db = project.open();
        let found = db.check();
        assert_eq!((found.len(), found[0].severity), (1, Severity::Warning));
        assert_mentions(&found[0], &["main.manifest.json", expected]);
        assert_eq!(db.fix().unwrap(), found);
        assert_eq!(project.open().check(), []);
    }
}

#[test]
fn unsaved_changes_make_no_manifest_stale() {
    let project = garage();
    let mut db = project.open();
    db.derive("base", "New").unwrap();
    db.rename("base", "Other").unwrap();
    db.remove(&["rally"]).unwrap();
    assert_eq!(db.check(), []);
}

#[test]
fn a_manifest_with_conflict_markers_is_rebuilt_by_any_save() {
    let project = garage();
    let clean = fs::read_to_string(manifest(&project)).unwrap();
    let row = clean.lines().find(|line| line.contains("\"rally\"")).unwrap();
    let theirs = row.replace("\"name\":\"rally\"", "\"name\":\"Wrong\"");
    fs::write(
        manifest(&project),
        clean.replace(row, &format!("<<<<<<< HEAD\n{theirs}\n=======\n{row}\n>>>>>>> other")),
    )
    .unwrap();
    let mut db = project.open();
    assert_eq!(db.search(&asset_registry::Search::all())[1].name, "rally");
    db.save().unwrap();
    assert_eq!(fs::read_to_string(manifest(&project)).unwrap(), clean);
}
