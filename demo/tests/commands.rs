//! The demo and the command line, run as a user runs them.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

/// The exit status, standard output and standard error.
fn run(program: &str, folder: &Path, arguments: &[&str]) -> (i32, String, String) {
    let output = Command::new(program).args(arguments).current_dir(folder).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn asset(folder: &Path, arguments: &[&str]) -> (i32, String, String) {
    run(env!("CARGO_BIN_EXE_demo-asset"), folder, arguments)
}

fn rows(folder: &Path, arguments: &[&str]) -> Vec<Value> {
    let (status, output, errors) = asset(folder, &[&["--json"], arguments].concat());
    assert_eq!((status, &*errors), (0, ""));
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn project() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(rows(folder.path(), &["--project", "content", "init"]).len(), 5);
    folder
}

#[test]
fn the_demo_prints_its_tree_and_creates_nothing_the_second_time() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] =
        [(); 2].map(|()| run(env!("CARGO_BIN_EXE_demo"), folder.path(), &["content"]).1);
    assert!(
        first.contains("Physics\n  Entities\n    Bullet Vehicle")
            && first.contains("1.0..=50000.0, kg")
    );
    assert_eq!(
        first.replace(
            "Created 5 prototypes.",
            "Created nothing: every prototype was already there."
        ),
        second
    );
    assert_ne!(first, second);
}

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
fn a_closed_pipe_is_no_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(env!("CARGO_BIN_EXE_demo-asset"));
    let output = command.arg("types").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}
