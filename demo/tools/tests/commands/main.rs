//! The command line and the game loop, run as a user runs them.

mod adopting;
mod assets;
mod crossing;
mod git;
mod graphs;
mod levels;
mod media;
mod modding;
mod pruning;
mod recovering;
mod remote;
mod server;
mod shipping;
mod team;
mod team_cache;
mod terminal;

use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// The exit status, standard output and standard error.
fn run(program: &str, folder: &Path, arguments: &[&str]) -> (i32, String, String) {
    outcome(Command::new(program).args(arguments).current_dir(folder))
}

fn outcome(command: &mut Command) -> (i32, String, String) {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn asset(folder: &Path, arguments: &[&str]) -> (i32, String, String) {
    run(env!("CARGO_BIN_EXE_demo-asset"), folder, arguments)
}

fn asset_with(
    variables: &[(&str, &str)],
    folder: &Path,
    arguments: &[&str],
) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_demo-asset"));
    outcome(command.envs(variables.iter().copied()).args(arguments).current_dir(folder))
}

/// A grey image of noise in the folder `art`.
fn draw(folder: &Path, name: &str, side: u8, seed: u32) {
    let header = [0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, side, 0, side, 0, 8, 0];
    let noise = std::iter::successors(Some(seed), |last| {
        Some(last.wrapping_mul(1_664_525).wrapping_add(1_013_904_223))
    });
    let pixels = noise.skip(2).map(|number| (number >> 24) as u8).take(usize::from(side).pow(2));
    std::fs::create_dir_all(folder.join("art")).unwrap();
    std::fs::write(
        folder.join("art").join(name),
        header.into_iter().chain(pixels).collect::<Vec<u8>>(),
    )
    .unwrap();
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
