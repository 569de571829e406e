//! The drivers, called by a real git.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{asset, data, ids, project, rows};

/// Whether it succeeded, and all that it printed.
fn try_git(folder: &Path, arguments: &[&str]) -> (bool, String) {
    let mut command = Command::new("git");
    command
        .current_dir(folder)
        .env("GIT_CONFIG_GLOBAL", "/dev/null")
        .env("GIT_CONFIG_NOSYSTEM", "1");
    let output = command
        .args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"])
        .args(arguments)
        .output()
        .unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn git(folder: &Path, arguments: &[&str]) -> String {
    let (succeeded, printed) = try_git(folder, arguments);
    assert!(succeeded, "{printed}");
    printed
}

fn commit(folder: &Path, commands: &[&[&str]]) {
    commands.iter().for_each(|command| drop(rows(folder, command)));
    git(folder, &["add", "--all"]);
    git(folder, &["commit", "--allow-empty", "--message", "work"]);
}

/// A repository on `ours`, in which each branch has run its commands.
fn branches(install: &[&[&str]], ours: &[&[&str]], theirs: &[&[&str]]) -> tempfile::TempDir {
    let folder = project();
    let root = folder.path();
    git(root, &["init", "--initial-branch", "ours"]);
    commit(root, install);
    git(root, &["checkout", "-b", "theirs"]);
    commit(root, theirs);
    git(root, &["checkout", "ours"]);
    commit(root, ours);
    folder
}

#[test]
fn branches_that_add_assets_and_edit_neighbouring_lines_merge_cleanly() {
    let ours: &[&[&str]] =
        &[&["new", "Track", "--id", "a1"], &["set", "BulletVehicle", "has_turbo", "true"]];
    let theirs: &[&[&str]] =
        &[&["new", "Track", "--id", "a2"], &["set", "BulletVehicle", "boost", "2"]];
    assert!(!try_git(branches(&[], ours, theirs).path(), &["merge", "theirs"]).0);

    let folder = branches(&[&["install-git"], &["install-git"]], ours, theirs);
    let root = folder.path();
    git(root, &["merge", "theirs"]);
    let vehicle = data(root, "BulletVehicle");
    assert!(vehicle["has_turbo"] == true && vehicle["boost"] == 2);
    assert_eq!(ids(root, &["list", "--type", "Track"]), ["a1", "a2"]);
    assert!(rows(root, &["check", "--deny-warnings"]).is_empty());
    assert_eq!(
        fs::read_to_string(root.join("content/main/.gitattributes")).unwrap().lines().count(),
        2
    );

    let diff = git(root, &["diff", "HEAD^", "HEAD"]);
    let changed = "content/main/assets/BulletVehicle.asset.json\n  ~ data.boost: 0.0 -> 2\n";
    assert!(
        diff.contains(changed) && diff.contains("+ data.laps: 3") && diff.contains("+ a2.type"),
        "{diff}"
    );
}

#[test]
fn a_true_conflict_stops_the_merge_at_its_field() {
    let ours: &[&[&str]] = &[&["set", "RigidBody", "mass", "20"]];
    let theirs: &[&[&str]] = &[&["set", "RigidBody", "", r#"{"mass": 30, "surface": null}"#]];
    let folder = branches(&[&["install-git"]], ours, theirs);
    let (succeeded, printed) = try_git(folder.path(), &["merge", "theirs"]);
    let message = "content/main/assets/RigidBody.asset.json: conflict at `data.mass`: ours is 20, theirs is 30";
    assert!(!succeeded && printed.contains(message), "{printed}");
    let file =
        fs::read_to_string(folder.path().join("content/main/assets/RigidBody.asset.json")).unwrap();
    let marked = "<<<<<<< ours\n    \"mass\": 20,\n=======\n    \"mass\": 30,\n>>>>>>> theirs\n    \"surface\": null\n";
    assert!(file.contains(marked), "{file}");
    git(folder.path(), &["diff", "--cached"]);
    let (status, output, _) = asset(folder.path(), &["check"]);
    assert!(status == 1 && output.contains("a merge left a conflict here"), "{output}");
}

#[test]
fn a_manifest_that_plain_git_left_with_markers_is_rebuilt() {
    let folder =
        branches(&[], &[&["new", "Track", "--id", "a1"]], &[&["new", "Track", "--id", "a2"]]);
    let root = folder.path();
    let manifest = || fs::read_to_string(root.join("content/main/main.manifest.json")).unwrap();
    assert!(!try_git(root, &["merge", "theirs"]).0 && manifest().contains("<<<<<<<"));
    assert_eq!(ids(root, &["list", "--type", "Track"]), ["a1", "a2"]);
    assert_eq!([asset(root, &["check"]).0, asset(root, &["check", "--deny-warnings"]).0], [0, 1]);
    assert_eq!(rows(root, &["check", "--fix", "--deny-warnings"])[0]["severity"], "fixed");
    let rebuilt: serde_json::Value = serde_json::from_str(&manifest()).unwrap();
    assert_eq!(rebuilt["assets"].as_array().unwrap().len(), 7);
}

#[test]
#[cfg(unix)]
fn the_programs_path_is_only_a_path_to_the_shell() {
    let tools = tempfile::tempdir().unwrap();
    let program = tools.path().join("it's $HOME 100%A; asset");
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_demo-asset"), &program).unwrap();
    let install: &[&str] = &["install-git", "--program", program.to_str().unwrap()];
    let folder = branches(&[install], &[&["new", "Track"]], &[&["new", "Track"]]);
    git(folder.path(), &["merge", "theirs"]);
    assert!(git(folder.path(), &["diff", "HEAD^"]).contains("+ data.laps"));
}

#[test]
fn outside_a_repository_nothing_is_installed() {
    let folder = project();
    let (status, _, errors) = asset(folder.path(), &["install-git"]);
    assert!(status == 1 && errors.contains("repository"), "{errors}");
    assert!(!folder.path().join("content/.gitattributes").exists());
}
