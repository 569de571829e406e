//! `import`, `reimport`, `export` and `formats`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::shipping::Running;
use crate::{asset, data, ids, project, rows};

/// A grey TGA of one row.
fn draw(root: &Path, file: &str, width: u8) {
    let header = [0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, width, 0, 1, 0, 8, 0];
    fs::create_dir_all(root.join(file).parent().unwrap()).unwrap();
    fs::write(root.join(file), [&header[..], &vec![9; width.into()]].concat()).unwrap();
}

fn statuses(rows: &[Value]) -> Vec<[&str; 2]> {
    rows.iter().map(|row| ["source", "status"].map(|key| row[key].as_str().unwrap())).collect()
}

#[test]
fn import_prints_a_line_for_each_file_and_fails_for_a_broken_one() {
    let folder = project();
    let root = folder.path();
    draw(root, "art/ui/a.TGA", 2);
    fs::write(root.join("art/notes.md"), "").unwrap();
    let first = rows(root, &["import", "art", "--folder", "Icons"]);
    assert_eq!(statuses(&first), [["art/notes.md", "skipped"], ["art/ui/a.TGA", "imported"]]);
    let id = first[1]["id"].as_str().unwrap();
    for source in ["art/ui/a.TGA", "a.TGA"] {
        assert_eq!(ids(root, &["list", "--source", source, "--folder", "Icons"]), [id]);
    }
    fs::write(root.join("art/broken.png"), "no image").unwrap();
    let (status, output, errors) = asset(root, &["--json", "import", "art/"]);
    let again: Vec<Value> =
        output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        (status, &statuses(&again)[..1], &statuses(&again)[2..]),
        (1, &[["art/broken.png", "failed"]][..], &[["art/ui/a.TGA", "unchanged"]][..])
    );
    assert!(
        again[2]["facts"] == json!({"width": 2, "height": 1})
            && errors.starts_with("error: art/broken.png: it is no PNG"),
        "{errors}"
    );
    assert_eq!(
        [
            asset(root, &["import"]).0,
            asset(root, &["reimport", "Nitro"]).0,
            asset(root, &["export", id, "a.wav"]).0
        ],
        [2, 1, 1]
    );
    assert!(
        rows(root, &["formats"])
            .iter()
            .any(|row| row["kind"] == "export" && row["extensions"] == json!(["glb"]))
    );
}

#[test]
fn check_export_and_pack_rebuild_what_a_fresh_clone_lacks() {
    let folder = project();
    let root = folder.path();
    draw(root, "a.tga", 2);
    let id = ids(root, &["import", "a.tga"]).remove(0);
    for verb in
        [&["check", "--deny-warnings"][..], &["export", &id, "a.png"], &["pack", "game.pack"]]
    {
        fs::remove_dir_all(root.join("content/.cache")).unwrap();
        rows(root, verb);
    }
    rows(root, &["--pack", "game.pack", "export", &id, "b.png"]);
    assert_eq!(fs::read(root.join("a.png")).unwrap(), fs::read(root.join("b.png")).unwrap());
    assert_eq!(asset(root, &["--pack", "game.pack", "import", "a.tga"]).0, 1);
    draw(root, "content/main/sources/a.tga", 3);
    assert_eq!(rows(root, &["check"])[0]["file"], "main/sources/a.tga");
}

#[test]
fn a_reimport_that_must_be_confirmed_says_what_it_would_replace() {
    let folder = project();
    let root = folder.path();
    fs::write(root.join("content/asset-project.json"), r#"{"confirm_reimport": ["std.Texture"]}"#)
        .unwrap();
    draw(root, "a.tga", 2);
    let id = ids(root, &["import", "a.tga"]).remove(0);
    draw(root, "a.tga", 3);
    let (status, output, _) = asset(root, &["reimport"]);
    assert!(
        status == 0 && output.contains("~ image.width: 2 -> 3") && output.contains("--yes"),
        "{output}"
    );
    assert_eq!(statuses(&rows(root, &["reimport"])), [["main/sources/a.tga", "skipped"]]);
    rows(root, &["reimport", &id, "--yes"]);
    assert_eq!(data(root, &id)["image"]["width"], 3);
}

#[test]
fn watch_reimports_and_saves() {
    let folder = project();
    let root = folder.path();
    draw(root, "art/a.tga", 2);
    let id = ids(root, &["import", "art"]).remove(0);
    let watch = Running::start(env!("CARGO_BIN_EXE_demo-asset"), root, &["watch"]);
    watch.until("watching");
    draw(root, "art/a.tga", 3);
    assert!(watch.until(&format!("changed {id}")).contains("(width 3, height 1)"));
    assert_eq!(data(root, &id)["image"]["width"], 3);
}
