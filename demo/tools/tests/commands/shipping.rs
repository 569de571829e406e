//! `pack`, `verify`, `keygen`, `watch`, and the demo's game.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::{asset, ids, project, rows, run};

pub struct Running(Child, Receiver<String>);

impl Running {
    pub fn start(program: &str, folder: &Path, arguments: &[&str]) -> Running {
        let mut command = Command::new(program);
        let mut child = command
            .args(arguments)
            .current_dir(folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let ((sender, lines), output) = (channel(), BufReader::new(child.stdout.take().unwrap()));
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Running(child, lines)
    }

    /// All that it prints up to a line with `text`.
    #[track_caller]
    pub fn until(&self, text: &str) -> String {
        let mut printed = String::new();
        while !printed.contains(text) {
            printed += &self
                .1
                .recv_timeout(Duration::from_secs(60))
                .unwrap_or_else(|_| panic!("no {text:?} in {printed}"));
            printed.push('\n');
        }
        printed
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn the_game_spawns_its_scene_follows_edits_and_runs_the_same_from_a_pack() {
    let folder = project();
    let root = folder.path();
    let game = Running::start(env!("CARGO_BIN_EXE_demo-game"), root, &["content"]);
    assert!(game.until("press Enter").contains("race/rival at 8 m, 1200 kg"));
    rows(root, &["set", "car", "components.BulletVehicle.body.mass", "950"]);
    assert!(game.until("race/rival at 8 m, 950 kg").contains("Spawned 3 entities"));

    rows(root, &["pack", "game.pack", "--root", "race"]);
    fs::remove_dir_all(root.join("content")).unwrap();
    let (status, output, _) = run(env!("CARGO_BIN_EXE_demo-game"), root, &["game.pack"]);
    assert!(status == 0 && output.contains("race/rival at 8 m, 950 kg"), "{output}");
    assert_eq!(ids(root, &["--pack", "game.pack", "list"]), ["PhysicsMaterial", "car", "race"]);
}

#[test]
fn watch_prints_changes_and_each_problem_once() {
    let folder = project();
    let root = folder.path();
    rows(root, &["derive", "RigidBody", "--id", "crate"]);
    let watch = Running::start(env!("CARGO_BIN_EXE_demo-asset"), root, &["watch"]);
    watch.until("watching");
    rows(root, &["set", "RigidBody", "mass", "5"]);
    assert_eq!(watch.until("inherited"), "changed RigidBody mass\ninherited crate\n");
    fs::write(root.join("content/main/assets/Nitro.asset.json"), "{").unwrap();
    assert!(watch.until("^").starts_with("changed Nitro\nerror: "));
    fs::remove_file(root.join("content/main/assets/crate.asset.json")).unwrap();
    assert_eq!(watch.until("removed"), "removed crate\n");
}

#[test]
fn the_reading_verbs_work_on_a_pack_and_the_others_are_refused() {
    let folder = project();
    let root = folder.path();
    let written = rows(root, &["pack", "game.pack"]);
    assert_eq!(
        (rows(root, &["verify", "game.pack"]), rows(root, &["--pack", "game.pack", "verify"])),
        (written.clone(), written)
    );
    let data = |source: &[&str]| {
        rows(root, &[source, &["show", "--all"]].concat())
            .iter()
            .map(|row| row["data"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(data(&["--pack", "game.pack"]), data(&[]));
    assert_eq!(ids(root, &["--pack", "game.pack", "deps", "RigidBody"]), ["PhysicsMaterial"]);
    assert!(rows(root, &["--pack", "game.pack", "check"]).is_empty());
    for verb in [
        &["set", "Nitro", "factor", "2"][..],
        &["sync"],
        &["new", "Track"],
        &["pack", "again.pack"],
    ] {
        assert_eq!(asset(root, &[&["--pack", "game.pack"], verb].concat()).0, 1, "{verb:?}");
    }
    assert_eq!([asset(root, &["verify"]).0, asset(root, &["pack", "x.pack", "--used"]).0], [2, 1]);
}

#[test]
fn keys_sign_and_encrypt_and_are_never_replaced() {
    let folder = project();
    let root = folder.path();
    for (purpose, file) in [("sign", "ours"), ("sign", "theirs"), ("encrypt", "secret")] {
        rows(root, &["keygen", purpose, file]);
    }
    let key = fs::read(root.join("ours")).unwrap();
    assert_eq!(
        (asset(root, &["keygen", "sign", "ours"]).0, fs::read(root.join("ours")).unwrap()),
        (1, key)
    );
    rows(root, &["pack", "game.pack", "--sign", "ours", "--encrypt", "secret"]);
    assert_eq!(
        rows(root, &["verify", "game.pack", "--signed-by", "ours.pub", "--decrypt", "secret"])[0]["assets"],
        5
    );
    let refusals = [
        (&["--signed-by", "theirs.pub", "--decrypt", "secret"][..], "signed with another key"),
        (&["--signed-by", "ours.pub"], "no key was given"),
        (&["--signed-by", "ours"], "expected `asset-public-key:`"),
    ];
    for (keys, expected) in refusals {
        let (status, _, errors) = asset(root, &[&["verify", "game.pack"], keys].concat());
        assert!(status == 1 && errors.contains(expected), "{errors}");
    }
}

/// Case 25, for a pack.
#[test]
#[cfg(unix)]
fn a_full_disk_leaves_the_old_pack() {
    let folder = project();
    let root = folder.path();
    fs::write(root.join("game.pack"), "old").unwrap();
    let script = r#"trap '' XFSZ; ulimit -f 1; exec "$0" pack game.pack"#;
    assert_eq!(run("sh", root, &["-c", script, env!("CARGO_BIN_EXE_demo-asset")]).0, 1);
    assert_eq!(
        (fs::read(root.join("game.pack")).unwrap(), fs::read_dir(root).unwrap().count()),
        (b"old".to_vec(), 2)
    );
}
