//! The verbs that read and edit assets.

use std::fs;

use serde_json::{Value, json};

use crate::{asset, data, ids, project, rows, run};

#[test]
fn sync_brings_back_a_deleted_prototype_and_reading_does_not() {
    let folder = project();
    fs::remove_file(folder.path().join("content/main/assets/Nitro.asset.json")).unwrap();
    assert_eq!(rows(folder.path(), &["list"]).len(), 4);
    assert_eq!(rows(&folder.path().join("content/main"), &["sync"])[0]["id"], "Nitro");
    assert!(rows(folder.path(), &["init"]).is_empty());
}

#[test]
fn list_show_and_types_print_one_object_a_line() {
    let folder = project();
    let text =
        r#"{"id": "rally", "prototype": "BulletVehicle", "data": {"body": {"weight": 950}}}"#;
    fs::write(folder.path().join("content/main/assets/x.json"), text).unwrap();
    let listed = rows(folder.path(), &["list", "--type", "RigidBody"]);
    assert_eq!(
        listed.iter().map(|row| &row["id"]).collect::<Vec<_>>(),
        ["BulletVehicle", "RigidBody", "rally"]
    );
    assert_eq!(
        (&listed[2]["type"], &listed[2]["file"]),
        (&json!("BulletVehicle"), &json!("main/assets/x.json"))
    );
    assert_eq!(rows(folder.path(), &["list", "oil"])[0]["name"], "Oil Slick");
    let body = json!({"mass": 950, "surface": {"$asset": "PhysicsMaterial"}});
    assert_eq!(rows(folder.path(), &["show", "rally"])[0]["data"]["body"], body);
    assert_eq!(rows(folder.path(), &["show", "--all"]).len(), 6);
    assert_eq!(rows(folder.path(), &["types", "RigidBody"])[0]["fields"][0]["unit"], "kg");
    assert!(rows(folder.path(), &["types"]).iter().all(|row| row["fields"].is_array()));
    assert!(asset(folder.path(), &["types", "Weather"]).1.contains("range: 0.0..=100.0"));
}

#[test]
fn the_status_tells_content_problems_from_wrong_usage() {
    let folder = project();
    let (status, output, errors) = asset(folder.path(), &["show", "nitro", "OilSlick"]);
    assert!(
        status == 1 && output.starts_with("OilSlick") && errors.contains("did you mean `Nitro`")
    );
    assert_eq!(asset(folder.path(), &["list", "--type", "Nitor"]).0, 1);
    assert_eq!(asset(folder.path(), &["--project", "elsewhere", "sync"]).0, 1);
    assert_eq!(asset(folder.path(), &["show"]).0, 2);

    fs::write(folder.path().join("content/main/assets/bad.json"), "{").unwrap();
    let (status, output, errors) = asset(folder.path(), &["show", "--all"]);
    assert!(status == 1 && output.contains("RigidBody") && errors.contains("bad.json:1:1"));
    assert_eq!(asset(folder.path(), &["list"]).0, 0);
}

#[test]
fn an_asset_is_derived_set_reverted_reset_and_reparented() {
    let folder = project();
    let root = folder.path();
    assert_eq!(ids(root, &["derive", "RigidBody", "--id", "crate"]), ["crate"]);
    rows(root, &["set", "RigidBody", "mass", "20"]);
    rows(root, &["set", "crate", "mass", "35"]);
    assert_eq!(data(root, "crate")["mass"], 35);
    rows(root, &["revert", "crate", "mass"]);
    assert_eq!(data(root, "crate")["mass"], 20);
    rows(root, &["reparent", "crate", "--none"]);
    rows(root, &["reset", "RigidBody", "mass"]);
    assert_eq!(data(root, "RigidBody")["mass"], 10.0);
    assert_eq!(data(root, "crate")["mass"], 20);

    let (status, _, errors) = asset(root, &["set", "crate", "mass", "-1"]);
    assert!(status == 1 && errors.contains("1.0..=50000.0"), "{errors}");
    assert_eq!(asset(root, &["set", "crate", "mass", "heavy"]).0, 2);
    assert_eq!(asset(root, &["reparent", "crate", "Nitro"]).0, 1);
}

#[test]
fn assets_are_organised_and_removal_respects_references() {
    let folder = project();
    let root = folder.path();
    rows(root, &["new", "Track", "--id", "alps", "--name", "Alps"]);
    rows(root, &["set", "alps", "pickups", r#"[{"$asset": "Nitro"}]"#]);
    rows(root, &["rename", "alps", "High Alps"]);
    rows(root, &["move", "alps", "Tracks/Snow"]);
    assert_eq!(ids(root, &["list", "high", "--folder", "Tracks"]), ["alps"]);
    assert_eq!(ids(root, &["deps", "alps"]), ["Nitro"]);
    assert_eq!(ids(root, &["deps", "Nitro", "--reverse"]), ["alps"]);

    rows(root, &["exclude", "OilSlick"]);
    assert!(rows(root, &["sync"]).is_empty());
    assert_eq!(ids(root, &["list", "--excluded"]), ["OilSlick"]);
    rows(root, &["restore", "OilSlick"]);
    let roots = r#"{"roots": ["alps", "BulletVehicle"]}"#;
    fs::write(root.join("content/asset-project.json"), roots).unwrap();
    assert_eq!(ids(root, &["unused"]), ["OilSlick", "RigidBody"]);

    let (status, _, errors) = asset(root, &["remove", "Nitro"]);
    assert!(status == 1 && errors.contains("used by `alps`"), "{errors}");
    assert!(rows(root, &["check"]).is_empty());
    assert_eq!(asset(root, &["remove", "Nitro", "--force"]).0, 0);
    let (status, output, _) = asset(root, &["--json", "check"]);
    let problem: Value = serde_json::from_str(&output).unwrap();
    assert_eq!((status, &problem["file"]), (1, &json!("main/assets/alps.asset.json")));
}

/// Case 25, with a write that the system really refuses.
#[test]
#[cfg(unix)]
fn a_full_disk_leaves_the_project_as_it_was() {
    let folder = project();
    let root = folder.path();
    rows(root, &["new", "Track", "--id", "alps"]);
    let before = data(root, "alps");
    let text = format!("\"{}\"", "long ".repeat(2000));
    let script = r#"trap '' XFSZ; ulimit -f 4; exec "$0" set alps briefing "$1""#;
    let (status, _, errors) =
        run("sh", root, &["-c", script, env!("CARGO_BIN_EXE_demo-asset"), &text]);
    assert!(status == 1 && errors.contains("cannot write the file"), "{errors}");
    assert_eq!(data(root, "alps"), before);
    assert_eq!(fs::read_dir(root.join("content/main/assets")).unwrap().count(), 6);
}

#[test]
fn init_says_whether_it_made_the_project() {
    let folder = tempfile::tempdir().unwrap();
    for ending in ["is a new project\n", "is up to date\n"] {
        let (_, output, errors) = asset(folder.path(), &["init"]);
        assert!([&output, &errors].iter().any(|text| text.ends_with(ending)), "{output}{errors}");
    }
}
