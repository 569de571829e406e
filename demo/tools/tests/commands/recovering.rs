//! `recover`, after a command was killed while it saved.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::{asset, project, rows};

const LIGHTS: usize = 400;

fn brightened(folder: &Path) -> usize {
    let (_, shown, _) = asset(folder, &["--json", "show", "--all"]);
    shown.lines().filter(|row| row.contains(r#""intensity":50"#)).count()
}

/// Kills a table import as soon as its save is committed. `None` if the save ended first.
fn try_to_interrupt() -> Option<tempfile::TempDir> {
    let folder = project();
    let mut table = "id,intensity\n".to_owned();
    for number in 0..LIGHTS {
        let file = folder.path().join(format!("content/main/assets/l{number}.asset.json"));
        let light =
            format!(r#"{{"id": "l{number}", "type": "std.Light", "data": {{"intensity": 1}}}}"#);
        fs::write(file, light).unwrap();
        table += &format!("l{number},50\n");
    }
    fs::write(folder.path().join("t.csv"), table).unwrap();
    rows(folder.path(), &["sync"]);
    let mut import = Command::new(env!("CARGO_BIN_EXE_demo-asset"))
        .args(["table", "import", "std.Light", "t.csv"])
        .current_dir(folder.path())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let journal = folder.path().join("content/.save.journal");
    while !journal.exists() && import.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    import.kill().unwrap();
    import.wait().unwrap();
    journal.exists().then_some(folder)
}

#[test]
fn an_interrupted_save_is_reported_until_it_is_finished_or_dropped() {
    for (choice, expected) in [("--finish", LIGHTS), ("--drop", 0)] {
        let folder = (0..20).find_map(|_| try_to_interrupt()).unwrap();
        let folder = folder.path();
        let (status, _, warnings) = asset(folder, &["list"]);
        assert!(status == 0 && warnings.contains("asset recover"), "{warnings}");
        let (status, output, errors) = asset(folder, &["recover"]);
        assert!(status == 1 && (output + &errors).contains("was interrupted"));

        assert_eq!(asset(folder, &["recover", choice]).0, 0);
        assert_eq!(brightened(folder), expected);
        let (status, output, _) = asset(folder, &["recover"]);
        assert!(status == 0 && output.contains("no save was interrupted"));
    }
}
