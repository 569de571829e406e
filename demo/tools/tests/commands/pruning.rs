//! `prune`.

use std::fs;
use std::path::Path;

use asset_registry::Database;

use crate::{asset, asset_with, draw, ids, project, rows, run};

fn count(folder: &Path) -> usize {
    fs::read_dir(folder)
        .unwrap()
        .filter(|file| file.as_ref().unwrap().file_name().len() == 64)
        .count()
}

#[test]
fn old_results_go_and_what_is_used_or_has_no_other_copy_stays() {
    let folder = project();
    let (folder, content) = (folder.path(), folder.path().join("content"));
    fs::write(
        content.join("asset-project.json"),
        r#"{"packages": [{"name": "main", "keep_buffers": true}]}"#,
    )
    .unwrap();
    draw(folder, "floor.tga", 8, 1);
    draw(folder, "wall.tga", 8, 2);
    let imported = ids(folder, &["import", "art"]);
    draw(folder, "wall.tga", 8, 3);
    rows(folder, &["import", "art"]);
    Database::open(&content).unwrap().add_buffer(&b"a recording"[..]).unwrap();
    let floor = content.join(rows(folder, &["show", &imported[0]])[0]["file"].as_str().unwrap());
    let text = fs::read_to_string(&floor).unwrap();
    fs::write(&floor, format!("<<<<<<< ours\n{text}")).unwrap();
    let counts = || [count(&content.join("main/buffers")), count(&content.join(".cache/buffers"))];

    let statuses = |arguments: &[&str]| {
        rows(folder, arguments)
            .iter()
            .map(|row| row["status"].to_string())
            .collect::<Vec<_>>()
            .join(",")
    };
    assert_eq!(statuses(&["prune", "--dry-run"]), r#""would remove","would remove","kept","kept""#);
    assert_eq!(counts(), [4, 3]);
    rows(folder, &["prune"]);
    assert_eq!((counts(), &*statuses(&["prune"])), ([4, 2], r#""kept","kept""#));
    fs::write(&floor, text).unwrap();
    assert!(rows(folder, &["reimport"]).iter().all(|row| row["decoded"] == false));

    let git = |arguments: &[&str]| {
        assert_eq!(
            run(
                "git",
                folder,
                &[&["-c", "user.name=a", "-c", "user.email=a@example.org"], arguments].concat()
            )
            .0,
            0
        )
    };
    [&["init"][..], &["add", "content"], &["commit", "-m", "All"]].into_iter().for_each(git);
    assert_eq!((&*statuses(&["prune"]), counts()), (r#""removed","removed""#, [2, 2]));
    assert_eq!(asset(folder, &["pack", "game.pack"]).0, 0);
}

#[test]
fn a_cache_keeps_what_another_project_or_an_editors_backup_uses() {
    let (ours, theirs, cache) = (project(), project(), tempfile::tempdir().unwrap());
    let with_cache = |folder: &Path, arguments: &[&str]| {
        assert_eq!(
            asset_with(&[("ASSET_CACHE", cache.path().to_str().unwrap())], folder, arguments).0,
            0
        );
        count(&cache.path().join("buffers"))
    };
    draw(theirs.path(), "wall.tga", 8, 1);
    with_cache(theirs.path(), &["import", "art"]);
    draw(ours.path(), "wall.tga", 8, 2);
    let mut editor =
        Database::options().cache_folder(cache.path()).open(ours.path().join("content")).unwrap();
    asset_import::Import::files([ours.path().join("art")]).run(&mut editor).unwrap();
    let backup = ours.path().join("content/.cache/editor/1.unsaved");
    fs::create_dir_all(backup.parent().unwrap()).unwrap();
    fs::write(&backup, editor.back_up_unsaved().unwrap()).unwrap();

    assert_eq!(with_cache(ours.path(), &["prune"]), 2);
    fs::remove_file(backup).unwrap();
    assert_eq!(with_cache(ours.path(), &["prune"]), 1);
    drop(theirs);
    assert_eq!(with_cache(ours.path(), &["prune"]), 0);
}

#[test]
fn data_that_no_importer_makes_again_is_kept_in_the_package_of_its_asset() {
    let folder = project();
    let (folder, content) = (folder.path(), folder.path().join("content"));
    let packages = r#"{"packages": [{"name": "main"}, {"name": "extra", "keep_buffers": true}]}"#;
    fs::write(content.join("asset-project.json"), packages).unwrap();
    fs::create_dir_all(content.join("extra/assets")).unwrap();
    rows(folder, &["sync"]);
    draw(folder, "floor.tga", 8, 1);
    draw(folder, "wall.tga", 8, 2);
    let imported = ids(folder, &["import", "art"]);
    rows(folder, &["derive", &imported[0], "--id", "mine"]);
    assert!(!content.join("main/buffers").exists());
    rows(folder, &["reparent", "mine", "--none"]);
    rows(folder, &["remove", &imported[0]]);
    rows(folder, &["move", &imported[1], "--package", "extra"]);

    fs::remove_dir_all(content.join(".cache")).unwrap();
    fs::remove_dir_all(content.join("extra/sources")).unwrap();
    assert_eq!(["main", "extra"].map(|it| count(&content.join(it).join("buffers"))), [1, 1]);
    assert_eq!(rows(folder, &["pack", "game.pack"])[0]["buffers"], 2);
}
