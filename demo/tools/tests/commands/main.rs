//! The command line and the game loop, run as a user runs them.

mod adopting;
mod assets;
mod git;
mod graphs;
mod levels;
mod media;
mod modding;
mod recovering;
mod shipping;
mod team;
mod terminal;

use std::path::Path;
use std::process::Command;

use serde_json::Value;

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

fn data(folder: &Path, id: &str) -> Value {
    rows(folder, &["show", id])[0]["data"].clone()
}

fn ids(folder: &Path, arguments: &[&str]) -> Vec<String> {
    rows(folder, arguments).iter().map(|row| row["id"].as_str().unwrap().to_owned()).collect()
}
