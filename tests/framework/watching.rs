//! Watching goes on whatever becomes of the folders, and follows links.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use asset_registry::Database;
use asset_registry::resources::{Event, Handle, Resources};

use crate::hot_reload::{next_batch, reloaded, watching};
use crate::project::{files_under, registry};
use crate::resources::{Room, rooms, write_room};

#[track_caller]
fn wait_for_size(resources: &Resources, room: &Handle<Room>, size: Option<u32>) {
    let start = Instant::now();
    while room.get().map(|room| room.size) != size {
        assert!(start.elapsed() < Duration::from_secs(60), "{:?}", room.state());
        resources.update();
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn write(file: &Path, id: &str, size: u32) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, format!(r#"{{"id": "{id}", "type": "Room", "data": {{"size": {size}}}}}"#))
        .unwrap();
}

#[test]
fn watching_survives_the_project_and_its_parent_going_away() {
    let top = tempfile::tempdir().unwrap();
    let root = top.path().join("game/content");
    let file = root.join("main/assets/a.asset.json");
    write(&file, "a", 1);
    let db = Database::options().registry(registry![Room]).create(true).open(&root).unwrap();
    let kept = files_under(&root);
    let resources = Resources::options().threads(0).start(db);
    resources.watch().unwrap();
    let room = resources.load_now::<Room>("a").unwrap();
    for (gone, size) in [(root.clone(), 2), (top.path().join("game"), 3)] {
        fs::remove_dir_all(gone).unwrap();
        wait_for_size(&resources, &room, None);
        for (path, bytes) in &kept {
            fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
            fs::write(root.join(path), bytes).unwrap();
        }
        wait_for_size(&resources, &room, Some(1));
        write(&file, "a", size);
        wait_for_size(&resources, &room, Some(size));
    }
}

#[cfg(unix)]
#[test]
fn watching_follows_links_to_files_and_folders() {
    use std::os::unix::fs::symlink;
    let (project, outside) = (rooms(&[]), tempfile::tempdir().unwrap());
    let files = ["single/file.json", "tree/deep/a.json", "late/b.json"]
        .map(|path| outside.path().join(path));
    let ids = ["file", "in-tree", "late"];
    files.iter().zip(ids).for_each(|(file, id)| write(file, id, 1));
    let assets = project.root().join("main/assets");
    symlink(&files[0], assets.join("linked.json")).unwrap();
    symlink(outside.path().join("tree"), assets.join("tree")).unwrap();
    symlink(&assets, assets.join("circle")).unwrap();
    let resources = watching(&project);
    let held = ids.map(|id| resources.load::<Room>(id));
    symlink(outside.path().join("late"), assets.join("late")).unwrap();
    for ((file, id), room) in files.iter().zip(ids).zip(&held) {
        wait_for_size(&resources, room, Some(1));
        write(file, id, 2);
        wait_for_size(&resources, room, Some(2));
        // As an editor saves, and as git restores.
        fs::remove_file(file).unwrap();
        wait_for_size(&resources, room, None);
        write(file, id, 3);
        wait_for_size(&resources, room, Some(3));
    }
}

#[test]
fn single_files_are_taken_in_as_a_whole_scan_would() {
    let project = rooms(&[("a", "'size': 1"), ("b", "'size': 2")]);
    let resources = watching(&project);
    let held = ["a", "b"].map(|id| resources.load_now::<Room>(id).unwrap());

    let [a, b] = ["a", "b"].map(|id| project.read(id));
    project.write("a", &b);
    project.write("b", a.replace('1', "5"));
    wait_for_size(&resources, &held[0], Some(5));
    assert_eq!(resources.with_database(|db| db.file_problems()), []);

    project.write("copy", b.replace('2', "6"));
    write_room(&project, "new", "");
    while !next_batch(&resources).contains(&Event::Added("new".into())) {}
    assert_eq!(resources.with_database(|db| db.file_problems().len()), 1);
    fs::remove_file(project.asset_path("a")).unwrap();
    assert_eq!(next_batch(&resources), [reloaded("b")]);
    assert_eq!(
        (held[1].get().unwrap().size, resources.with_database(|db| db.file_problems())),
        (6, vec![])
    );
}
