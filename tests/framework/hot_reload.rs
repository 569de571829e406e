//! Changes to files, through a real watcher.

use std::fs;
use std::time::{Duration, Instant};

use asset_registry::resources::{Event, Handle, LoadState, Resources};

use crate::project::{Project, assert_mentions};
use crate::resources::{Room, changes, manual, rooms, write_room};

pub fn watching(project: &Project) -> Resources {
    let resources = manual(project);
    resources.watch().unwrap();
    resources
}

/// The events of the next update that has any.
#[track_caller]
pub fn next_batch(resources: &Resources) -> Vec<Event> {
    let start = Instant::now();
    loop {
        let events = changes(resources.update());
        if !events.is_empty() {
            return events;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "nothing was reloaded");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub fn size(room: &Handle<Room>) -> u32 {
    room.get().unwrap().size
}

pub fn reloaded(id: &str) -> Event {
    Event::Reloaded(id.into())
}

#[test]
fn case_14_an_edit_of_the_root_reaches_the_leaf_at_the_games_own_point() {
    let project = rooms(&[
        ("root", "'size': 1"),
        ("user", "'beside': ['leaf']"),
        ("top", "'needs': ['user']"),
        ("other", ""),
    ]);
    project.asset("middle", r#""prototype": "root""#);
    project.asset("leaf", r#""prototype": "middle", "data": {"notes": "own"}"#);
    project.open().save().unwrap();
    let (resources, leaf_file) = (watching(&project), project.read("leaf"));
    let group = resources.load_group(["top", "other"]);
    group.wait();
    let (leaf, mut live) =
        (resources.load::<Room>("leaf"), resources.instantiate::<Room>("leaf").unwrap());
    for new in [2, 3] {
        let held = leaf.get().unwrap();
        write_room(&project, "root", &format!("'size': {new}"));
        std::thread::sleep(Duration::from_millis(250));
        assert_eq!(size(&leaf), new - 1);
        let told = ["top", "user"].map(|id| Event::DependencyChanged(id.into()));
        assert_eq!(next_batch(&resources), [&[reloaded("leaf")], &told[..]].concat());
        assert_eq!((size(&leaf), held.size, &*leaf.get().unwrap().notes), (new, new - 1, "own"));
        assert!(resources.with_database(|db| db.refresh(&mut live)).unwrap() && live.size == new);
    }
    assert_eq!(
        (resources.with_database(|db| db.overrides("leaf")).unwrap().len(), project.read("leaf")),
        (1, leaf_file)
    );
}

#[test]
fn added_moved_and_removed_files_update_their_handles() {
    let project = rooms(&[("a", "'size': 1")]);
    let resources = watching(&project);
    let (a, b) = (resources.load_now::<Room>("a").unwrap(), resources.load::<Room>("b"));
    assert!(b.wait().is_err());
    write_room(&project, "b", "'size': 2");
    assert_eq!(
        (next_batch(&resources), size(&b)),
        (vec![Event::Added("b".into()), reloaded("b")], 2)
    );

    project.write("deep/er/moved", project.read("a").replace('1', "5"));
    fs::remove_file(project.asset_path("a")).unwrap();
    while size(&a) != 5 {
        assert!(!next_batch(&resources).contains(&Event::Removed("a".into())));
    }
    let assets = project.root().join("main/assets");
    fs::rename(assets.join("deep"), assets.join("other")).unwrap();
    project.write("other/er/moved", project.read("other/er/moved").replace('5', "6"));
    while size(&a) != 6 {
        next_batch(&resources);
    }
    fs::remove_file(project.asset_path("b")).unwrap();
    assert_eq!(next_batch(&resources), [Event::Removed("b".into())]);
    assert!(matches!(b.state(), LoadState::Missing(_)) && b.get().is_none());
}

#[test]
fn case_21_every_way_of_saving_reloads_and_no_backup_becomes_an_asset() {
    let project = rooms(&[("a", "'size': 0")]);
    let resources = watching(&project);
    let (room, file) = (resources.load_now::<Room>("a").unwrap(), project.asset_path("a"));
    let (text, beside) = (project.read("a"), |name: &str| file.with_file_name(name));
    for number in 1..=6 {
        let new = text.replace('0', &number.to_string());
        fs::write(beside(".a.asset.json.swp"), &text).unwrap();
        if number % 2 == 0 {
            fs::write(beside("a.asset.json.tmp123"), new).unwrap();
            fs::rename(beside("a.asset.json.tmp123"), &file).unwrap();
        } else {
            fs::rename(&file, beside("a.asset.json~")).unwrap();
            fs::write(&file, new).unwrap();
        }
        assert_eq!((next_batch(&resources), size(&room)), (vec![reloaded("a")], number));
    }
    assert_eq!(resources.with_database(|db| db.check()), []);
}

#[test]
fn case_22_each_break_is_one_error_and_the_last_good_value_stays() {
    for broken in ["'size': ", "'size': 'big'"] {
        let project = rooms(&[("a", ""), ("other", "")]);
        write_room(&project, "a", broken);
        let resources = watching(&project);
        let (room, _other) = (resources.load::<Room>("a"), resources.load_now::<Room>("other"));
        assert!(room.wait().is_err());
        for good in 1..=2 {
            write_room(&project, "a", &format!("'size': {good}"));
            assert!(next_batch(&resources).contains(&reloaded("a")) && room.error().is_none());
            write_room(&project, "a", broken);
            let [Event::Failed(_, error)] = &next_batch(&resources)[..] else { panic!() };
            assert_mentions(error, &["a.asset.json:1:"]);
            write_room(&project, "other", &format!("'size': {good}"));
            assert_eq!(next_batch(&resources), [reloaded("other")]);
            assert_eq!(
                (size(&room), room.state(), room.error().as_ref()),
                (good, LoadState::Loaded, Some(error))
            );
        }
    }
}

#[test]
fn a_checkout_is_one_batch_even_if_git_pauses_or_replaces_the_folder() {
    // Few enough that a slow machine writes them within the longest time that a batch may take.
    let ids: Vec<String> = (0..400).map(|number| format!("r{number}")).collect();
    let project = rooms(&ids.iter().map(|id| (&**id, "")).collect::<Vec<_>>());
    let lock = project.root().join(".git/index.lock");
    fs::create_dir(lock.parent().unwrap()).unwrap();
    let resources = watching(&project);
    let group = resources.load_group(&ids);
    group.wait();
    for new in 1..=3 {
        fs::write(&lock, "").unwrap();
        if new == 2 {
            fs::remove_dir_all(project.root().join("main/assets")).unwrap();
        }
        for half in ids.chunks(200) {
            half.iter().for_each(|id| write_room(&project, id, &format!("'size': {new}")));
            std::thread::sleep(Duration::from_millis(200));
            assert_eq!(changes(resources.update()), []);
        }
        fs::remove_file(&lock).unwrap();
        assert_eq!(next_batch(&resources).len(), 400);
    }
}

#[test]
fn a_reload_loads_new_preloads_first_and_lets_old_ones_go() {
    let project = rooms(&[("a", "'needs': ['old']"), ("old", ""), ("new", "'needs': ['a']")]);
    let resources = manual(&project);
    let _room = resources.load_now::<Room>("a").unwrap();
    let old = resources.load::<Room>("old").downgrade();
    write_room(&project, "a", "'needs': ['new']");
    assert_eq!(changes(resources.reload())[0], reloaded("a"));
    assert_eq!((old.upgrade(), resources.load::<Room>("new").state()), (None, LoadState::Loaded));
}

#[test]
fn edits_and_packages_reach_handles_too() {
    let project = rooms(&[("a", "'size': 1")]);
    let resources = watching(&project);
    let (room, extra) = (resources.load_now::<Room>("a").unwrap(), resources.load::<Room>("extra"));
    assert!(extra.wait().is_err());
    resources.with_database_mut(|db| db.set("a", "size", 2)).unwrap();
    assert_eq!(
        (size(&room), changes(resources.update()), size(&room)),
        (1, vec![reloaded("a")], 2)
    );

    let mut other = project.open();
    other.create_package("more", "more").unwrap();
    other.add(Room::default(), crate::project::id("extra").package("more")).unwrap();
    other.save().unwrap();
    assert_eq!(next_batch(&resources), [reloaded("extra")]);
    other.set("extra", "size", 7).unwrap();
    other.save().unwrap();
    assert_eq!((next_batch(&resources), size(&extra)), (vec![reloaded("extra")], 7));

    fs::write(project.root().join("asset-project.json"), "{").unwrap();
    assert!(matches!(&next_batch(&resources)[..], [Event::Problem(_)]));
}

#[cfg(unix)]
#[test]
fn a_link_in_a_circle_causes_no_rescans() {
    let project = rooms(&[("a", "")]);
    let mut db = project.open();
    std::os::unix::fs::symlink(".", db.path().join("main/assets/loop")).unwrap();
    db.watch().unwrap();
    std::thread::sleep(Duration::from_millis(250));
    assert!(!db.update().unwrap());
}

#[test]
fn a_package_that_is_removed_and_made_again_is_still_watched() {
    let project = rooms(&[]);
    let mut db = project.open();
    db.create_package("extra", "packs/extra").and_then(|()| db.save()).unwrap();
    let (folder, aside) = (db.path().join("packs/extra"), db.path().join("aside"));
    db.watch().unwrap();
    let mut wait = || {
        let start = Instant::now();
        while !db.update().unwrap() {
            assert!(start.elapsed() < Duration::from_secs(60), "nothing was noticed");
            std::thread::sleep(Duration::from_millis(5));
        }
        db.search(&asset_registry::Search::all().in_package("extra")).len()
    };
    fs::rename(&folder, &aside).unwrap();
    assert_eq!(wait(), 0);
    fs::create_dir_all(aside.join("assets")).unwrap();
    fs::write(aside.join("assets/b.json"), r#"{"id": "b", "type": "Room"}"#).unwrap();
    fs::rename(&aside, &folder).unwrap();
    assert_eq!(wait(), 1);
}
