//! The drivers, called by a real git.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{asset, data, ids, project, rows};

/// Whether it succeeded, and all that it printed.
fn try_git(folder: &Path, arguments: &[&str]) -> (bool, String) {
    run_git(Command::new("git").env_remove("GIT_PAGER_IN_USE"), folder, arguments)
}

/// What a person sees in git's pager.
fn paged(folder: &Path, arguments: &[&str]) -> String {
    run_git(Command::new("git").env("GIT_PAGER_IN_USE", "true"), folder, arguments).1
}

fn run_git(command: &mut Command, folder: &Path, arguments: &[&str]) -> (bool, String) {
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

pub fn git(folder: &Path, arguments: &[&str]) -> String {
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

    let diff = paged(root, &["diff", "HEAD^", "HEAD"]);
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
    assert!(paged(folder.path(), &["diff", "HEAD^"]).contains("+ data.laps"));
}

#[test]
fn outside_a_repository_nothing_is_installed() {
    let folder = project();
    let (status, _, errors) = asset(folder.path(), &["install-git"]);
    assert!(status == 1 && errors.contains("repository"), "{errors}");
    assert!(!folder.path().join("content/.gitattributes").exists());
}

const BODY: &str = "content/main/assets/RigidBody.asset.json";

/// Edits, adds, removes and renames assets, and stages some of that.
#[cfg(unix)]
fn change_all_kinds(root: &Path) {
    let assets = root.join("content/main/assets");
    rows(root, &["set", "RigidBody", "mass", "20"]);
    rows(root, &["remove", "gone"]);
    fs::rename(assets.join("moved.asset.json"), assets.join("é \"new\".json")).unwrap();
    fs::write(assets.join("no end.json"), r#"{"id": "n", "type": "Track"}"#).unwrap();
    fs::write(assets.join("empty.json"), "").unwrap();
    let wide = "\u{FEFF}{\"id\": \"w\", \"type\": \"Track\"}".encode_utf16();
    fs::write(assets.join("wide.json"), wide.flat_map(u16::to_le_bytes).collect::<Vec<_>>())
        .unwrap();
    fs::remove_file(assets.join("linked.asset.json")).unwrap();
    std::os::unix::fs::symlink("elsewhere", assets.join("linked.asset.json")).unwrap();
    git(root, &["add", "--all"]);
    let text = fs::read_to_string(root.join(BODY)).unwrap();
    fs::write(root.join(BODY), text.replace("20", "21")).unwrap();
}

#[test]
#[cfg(unix)]
fn a_diff_that_no_person_reads_is_a_patch_of_every_change() {
    let new = ["gone", "moved", "linked"].map(|id| ["new", "Track", "--id", id]);
    let folder = branches(&[&["install-git"], &new[0], &new[1], &new[2]], &[], &[]);
    let root = folder.path();
    let only_the_program = format!("'{}' diff --", env!("CARGO_BIN_EXE_demo-asset"));
    let setups: [&dyn Fn(); 3] =
        [&|| (), &|| drop(rows(root, &["install-git", "--program", "/gone/asset"])), &|| {
            drop(git(root, &["config", "diff.asset.command", &only_the_program]))
        }];
    for setup in setups {
        setup();
        change_all_kinds(root);
        let patch = tempfile::NamedTempFile::new().unwrap();
        fs::write(&patch, git(root, &["diff", "HEAD"])).unwrap();
        git(root, &["add", "--all"]);
        let wanted = git(root, &["write-tree"]);
        git(root, &["reset", "--hard"]);
        git(root, &["apply", "--index", patch.path().to_str().unwrap()]);
        assert_eq!(git(root, &["write-tree"]), wanted);
        git(root, &["reset", "--hard"]);
    }
}

#[test]
fn without_the_program_git_merges_by_itself() {
    let install: &[&[&str]] = &[&["install-git", "--program", "/gone/asset"]];
    let ours: &[&[&str]] = &[&["set", "RigidBody", "mass", "20"]];
    let folder = branches(install, ours, &[&["rename", "RigidBody", "Body"]]);
    git(folder.path(), &["merge", "theirs"]);
    let merged = &rows(folder.path(), &["show", "RigidBody"])[0];
    assert!(merged["name"] == "Body" && merged["data"]["mass"] == 20);

    let folder = branches(install, ours, &[&["set", "RigidBody", "mass", "30"]]);
    assert!(!try_git(folder.path(), &["merge", "theirs"]).0);
    let text = fs::read_to_string(folder.path().join(BODY)).unwrap();
    assert!(text.contains("20,\n=======\n    \"mass\": 30"), "{text}");
}

#[test]
fn a_merge_that_the_driver_cannot_do_keeps_both_sides() {
    let ours: &[&[&str]] = &[&["set", "RigidBody", "mass", "20"]];
    let folder = branches(&[&["install-git"]], ours, &[&["set", "RigidBody", "mass", "30"]]);
    let root = folder.path();
    let stops_with_both = |arguments: &[&str]| {
        assert!(!try_git(root, arguments).0);
        let text = fs::read_to_string(root.join(BODY)).unwrap();
        assert!(text.contains("\"mass\": 20") && text.contains("\"mass\": 30"), "{text}");
        git(root, &["merge", "--abort"]);
    };
    stops_with_both(&["merge", "-X", "theirs", "theirs"]);
    let text = fs::read_to_string(root.join(BODY)).unwrap();
    fs::write(root.join(BODY), text + "no JSON\n").unwrap();
    commit(root, &[]);
    stops_with_both(&["merge", "theirs"]);

    let by_lines = "merge.asset.driver=git merge-file --theirs %A %O %B";
    git(root, &["-c", by_lines, "merge", "-X", "theirs", "theirs"]);
    assert!(fs::read_to_string(root.join(BODY)).unwrap().contains("\"mass\": 30"));
}

#[test]
fn each_worktree_keeps_its_own_program() {
    let folder = branches(&[&["install-git", "--program", "first-build"]], &[], &[]);
    let root = folder.path();
    let outside = tempfile::tempdir().unwrap();
    git(outside.path(), &["clone", "--bare", root.to_str().unwrap(), "bare"]);
    for (repository, name) in [(root, "a"), (&outside.path().join("bare"), "b")] {
        let driver = |tree: &Path| try_git(tree, &["config", "merge.asset.driver"]).1;
        let before = driver(repository);
        let tree = outside.path().join(name);
        git(repository, &["worktree", "add", tree.to_str().unwrap(), "theirs"]);
        rows(&tree, &["install-git", "--program", "second-build"]);
        assert_eq!(driver(repository), before);
        assert_eq!(git(&tree, &["status", "--short"]), "");
        assert!(driver(&tree).contains("second-build"));
    }
    rows(root, &["install-git", "--program", "third-build"]);
    assert!(git(&outside.path().join("a"), &["config", "merge.asset.driver"]).contains("second"));
}

#[test]
fn a_submodule_that_is_not_checked_out_is_missing_and_stays_empty() {
    let folder = branches(&[], &[], &[]);
    let root = folder.path();
    let library = root.join("content/library");
    fs::create_dir(&library).unwrap();
    fs::write(root.join("a.txt"), "text").unwrap();
    fs::write(root.join(".gitmodules"), "[submodule \"l\"]\n\tpath = content/library\n").unwrap();
    for path in ["library", "library/inner"] {
        let packages =
            format!(r#"{{"packages": [{{"name": "main"}}, {{"name": "l", "path": "{path}"}}]}}"#);
        fs::write(root.join("content/asset-project.json"), packages).unwrap();
        let verbs: [(&[&str], i32); 7] = [
            (&["sync"], 0),
            (&["check", "--fix", "--deny-warnings"], 1),
            (&["pack", "game.pack"], 1),
            (&["new", "Track", "--package", "l"], 1),
            (&["move", "RigidBody", "--package", "l"], 1),
            (&["import", "a.txt", "--package", "l"], 1),
            (&["check"], 0),
        ];
        for (verb, wanted) in verbs {
            let (status, output, errors) = asset(root, verb);
            let said = output + &errors;
            assert!(status == wanted && said.contains("git submodule update"), "{verb:?}: {said}");
        }
        assert_eq!(asset(root, &["install-git"]).0, 0);
        assert_eq!(asset(root, &["pack", "main.pack", "--package", "main"]).0, 0);
        assert_eq!(fs::read_dir(&library).unwrap().count(), 0);
    }
}
