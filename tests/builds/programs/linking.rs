//! Builds the three crates under `linking` in every way that changes how records are linked.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Optimising the database would take minutes, and the records are in the other crates.
const PROFILES: &str = "[profile.dev]\ndebug = false\nincremental = false\n\
    [profile.release.package.asset-registry]\nopt-level = 0\n\
    [profile.lto]\ninherits = \"release\"\nlto = \"fat\"\n";

fn write_workspace(folder: &Path) {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR"));
    let framework =
        format!("path = {:?}, default-features = false", tests.join("../../../asset-registry"));
    let features = "[features]\ninventory = [\"asset-registry/inventory\"]\nlinkme = [\"asset-registry/linkme\"]";
    let packages = [
        (
            "engine",
            "[lib]",
            "lib.rs",
            format!("renamed = {{ package = \"asset-registry\", {framework} }}"),
        ),
        ("plugin", "[lib]", "lib.rs", "engine.path = \"../engine\"".to_owned()),
        (
            "game",
            "[[bin]]",
            "main.rs",
            format!("plugin.path = \"../plugin\"\nasset-registry = {{ {framework} }}\n{features}"),
        ),
    ];
    for (name, target, file, dependencies) in packages {
        let source = tests.join("linking").join(name).join(file);
        let manifest = format!(
            "[package]\nname = \"{name}\"\nedition = \"2024\"\n\
             {target}\nname = \"{name}\"\npath = {source:?}\n[dependencies]\n{dependencies}\n"
        );
        fs::create_dir_all(folder.join(name)).unwrap();
        fs::write(folder.join(name).join("Cargo.toml"), manifest).unwrap();
    }
    let workspace = format!("[workspace]\nresolver = \"3\"\nmembers = [\"game\"]\n{PROFILES}");
    fs::write(folder.join("Cargo.toml"), workspace).unwrap();
    fs::copy(tests.join("../../../Cargo.lock"), folder.join("Cargo.lock")).unwrap();
}

/// The text of each file under `root`, by its path from there.
fn texts(root: &Path, folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(root.join(folder)).unwrap() {
        let path = folder.join(entry.unwrap().file_name());
        if root.join(&path).is_dir() {
            found.extend(texts(root, &path));
        } else {
            found.insert(path.clone(), fs::read_to_string(root.join(path)).unwrap());
        }
    }
    found
}

#[test]
fn both_backends_give_the_same_registry_and_the_same_files() {
    compare_builds("linking", &["dev"]);
}

#[test]
#[ignore = "it takes minutes, so `.ci/release` runs it"]
fn optimising_and_lto_drop_no_record() {
    compare_builds("linking-optimised", &["dev", "release", "lto"]);
}

fn compare_builds(folder: &str, profiles: &[&str]) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(folder);
    write_workspace(&folder);
    let mut projects = Vec::new();
    for backend in ["inventory", "linkme"] {
        for profile in profiles {
            let project = tempfile::tempdir().unwrap();
            let run = Command::new("cargo")
                .args([
                    "run",
                    "--quiet",
                    "--package",
                    "game",
                    "--features",
                    backend,
                    "--profile",
                    profile,
                    "--",
                ])
                .arg(project.path())
                .current_dir(&folder)
                .env("CARGO_TARGET_DIR", folder.join("target"))
                .output()
                .unwrap();
            assert_eq!(
                String::from_utf8_lossy(&run.stdout).trim(),
                r#"["Door", "SecretDoor", "Spawnable", "Stats", "std.Entity", "std.EntityPath"] ["Door", "Stats"]"#,
                "{backend}, {profile}: {}",
                String::from_utf8_lossy(&run.stderr)
            );
            projects.push(texts(project.path(), Path::new("")));
        }
    }
    assert!(projects.iter().all(|files| files.len() == 6 && *files == projects[0]));
}
