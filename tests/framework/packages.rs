use std::fs;

use asset_registry::{ErrorKind, Search};

use crate::database::{Crate, crates};
use crate::organising::found;
use crate::project::{assert_mentions, files_under, id, lines};

#[test]
fn a_package_anywhere_on_disk_serves_two_projects() {
    let (first, second, outside) = (crates(), crates(), tempfile::tempdir().unwrap());
    let folder = outside.path().join("common");
    let mut db = first.open();
    db.create_package("shared", &folder).unwrap();
    db.set_default_package("shared").unwrap();
    db.add(Crate { mass: 4.0, ..Crate::default() }, id("base")).unwrap();
    db.save().unwrap();
    assert!(folder.join("shared.manifest.json").is_file());

    let mut db = second.open();
    assert_eq!(db.connect_package(&folder).unwrap(), "shared");
    db.set_package_read_only("shared", true).unwrap();
    db.set_package_hidden("shared", true).unwrap();
    db.derive("base", id("own")).unwrap();
    db.set("own", "inner", "base").unwrap();
    let before = files_under(&folder);
    db.sync().unwrap();

    let mut db = second.open();
    assert_eq!((db.get::<Crate>("own").unwrap().mass, lines(db.check())), (4.0, String::new()));
    assert_eq!(
        (found(&db, Search::all()), found(&db, Search::all().in_package("shared"))),
        (vec!["own".into()], vec!["base".into()])
    );
    let refused = [
        db.set("base", "mass", 1),
        db.rename("base", "x"),
        db.remove_forced(&["base"]),
        db.move_to_package("own", "shared"),
        db.push_up("own", "inner"),
    ];
    assert_eq!(refused.map(|it| it.unwrap_err().kind()), [ErrorKind::ReadOnly; 5]);
    assert_eq!(files_under(&folder), before);

    db.disconnect_package("shared").unwrap();
    assert_eq!(db.data("own").unwrap_err().kind(), ErrorKind::NotFound);
    db.undo().unwrap();
    assert_eq!(db.get::<Crate>("own").unwrap().mass, 4.0);
    assert_eq!(db.disconnect_package("main").unwrap_err().kind(), ErrorKind::InUse);
}

#[test]
fn a_package_that_repeats_an_id_is_refused() {
    let (project, other) = (crates(), crates());
    project.asset("a", r#""type": "Crate""#);
    other.asset("a", r#""type": "Crate""#);
    fs::rename(other.root().join("main"), other.root().join("extra")).unwrap();
    let mut db = project.open();
    assert_mentions(
        db.connect_package(other.root().join("extra")).unwrap_err(),
        &["extra/assets/a.asset.json", "main/assets/a.asset.json"],
    );
    assert_eq!(db.connect_package("nowhere").unwrap_err().kind(), ErrorKind::NotFound);
    assert_eq!(db.create_package("../up", "x").unwrap_err().kind(), ErrorKind::Invalid);
    assert_eq!(
        (db.packages().len(), db.has_unsaved_changes(), lines(db.problems())),
        (1, false, String::new())
    );
}

#[test]
fn an_asset_moves_between_packages_with_its_text_and_the_project_file_keeps_its_comments() {
    let project = crates();
    let text = "// mine\n{\"id\": \"a\", \"type\": \"Crate\"}";
    project.write("a", text);
    let file = project.root().join("asset-project.json");
    fs::write(&file, "{\n  // ours\n  \"studio\": 1\n}").unwrap();
    let mut db = project.open();
    db.create_package("dlc", "extra/dlc").unwrap();
    db.move_to_package("a", "dlc").unwrap();
    db.save().unwrap();
    assert_eq!(
        fs::read_to_string(project.root().join("extra/dlc/assets/a.asset.json")).unwrap(),
        text
    );
    assert!(!project.asset_path("a").exists());
    assert_eq!(project.open().info("a").unwrap().package, "dlc");
    assert_mentions(fs::read_to_string(file).unwrap(), &["// ours", "\"studio\": 1"]);
}

#[test]
fn opening_reads_no_asset_that_the_manifest_knows() {
    let project = crates();
    project.asset("a", r#""type": "Crate""#);
    project.open().save().unwrap();
    project.write("a", "broken since");
    let mut db = project.open();
    assert_eq!((found(&db, Search::all()), db.problems()), (vec!["a".into()], vec![]));
    assert_eq!(db.data("a").unwrap_err().kind(), ErrorKind::Syntax);
    db.add(Crate::default(), id("b")).unwrap();
    db.sync().unwrap();
    assert!(db.remove_forced(&["a"]).is_err());
    assert_eq!(project.read("a"), "broken since");
}

#[test]
fn a_package_whose_folder_is_missing_is_reported_and_not_made_anew() {
    let project = crates();
    fs::write(
        project.root().join("asset-project.json"),
        r#"{"packages": [{"name": "main"}, {"name": "usb"}]}"#,
    )
    .unwrap();
    let mut db = project.open();
    db.sync().unwrap();
    assert_mentions(lines(db.problems()), &["`usb` is missing"]);
    assert!(!project.root().join("usb").exists());
}
