//! The resource manager.

use std::future::IntoFuture;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};

use asset_registry::pack::PackOptions;
use asset_registry::prelude::*;
use asset_registry::resources::{Event, Group, Handle, LoadState, Loaded, Resources};
use asset_registry::{ErrorKind, reflect};
use fastrand::Rng;

use crate::garage::{Coupe, Tread, garage};
use crate::project::{Project, assert_mentions, registry};
use crate::specimen::{BeyondJson, Marker, Metres, Tree, any};

#[derive(Asset, Clone, Debug, Default)]
pub struct Room {
    pub size: u32,
    #[asset(load = "preload")]
    pub needs: Vec<AssetRef<Room>>,
    #[asset(load = "queue")]
    pub beside: Vec<AssetRef<Room>>,
    pub unmarked: Option<AssetRef<Room>>,
    #[asset(load = "none")]
    pub far: Option<AssetRef<Room>>,
    pub named: AssetId,
    pub notes: String,
}

/// Each room is its id and its data, in which `'` stands for `"`.
pub fn rooms(all: &[(&str, &str)]) -> Project {
    let project = Project::new(registry![Room, Tread]);
    all.iter().for_each(|(id, data)| write_room(&project, id, data));
    project.open().save().unwrap();
    project
}

pub fn write_room(project: &Project, id: &str, data: &str) {
    project.asset(id, &format!(r#""type": "Room", "data": {{{}}}"#, data.replace('\'', "\"")));
}

/// Nothing loads but in a call, so a test sees each step.
pub fn manual(project: &Project) -> Resources {
    Resources::options().threads(0).start(project.open())
}

/// Without those that tell of a first load.
pub fn changes(mut events: Vec<Event>) -> Vec<Event> {
    events.retain(|event| !matches!(event, Event::Loaded(_) | Event::LoadFailed(..)));
    events
}

fn is_loaded(resources: &Resources, id: &str) -> bool {
    resources.load::<Room>(id).state() == LoadState::Loaded
}

#[test]
fn every_thread_and_handle_shares_one_copy_which_goes_with_the_last() {
    let project = rooms(&[("a", "'size': 3")]);
    let resources = Resources::new(project.open());
    let handles: Vec<Handle<Room>> = std::thread::scope(|scope| {
        let threads: Vec<_> =
            (0..4).map(|_| scope.spawn(|| resources.load_now("a").unwrap())).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    let (value, untyped, weak) = (
        Loaded::into_owned(handles[0].get().unwrap()),
        handles[1].cast::<dyn Asset>(),
        handles[2].downgrade(),
    );
    assert!(
        handles.iter().all(|it| *it == handles[0] && std::ptr::eq(&*it.get().unwrap(), &*value))
    );
    drop(handles);
    assert_eq!(untyped.get().unwrap().cast::<Room>().unwrap().size, 3);
    assert_eq!(weak.upgrade(), Some(untyped.cast()));
    drop(untyped);
    assert_eq!((weak.upgrade(), resources.usage().assets, value.size), (None, 0, 3));
}

#[test]
fn states_tell_loading_loaded_missing_and_invalid_apart() {
    let project = rooms(&[("good", "'size': 1"), ("bad", "'size': -1")]);
    project.asset("orphan", r#""prototype": "gone""#);
    let resources = manual(&project);
    let [good, bad, missing, orphan] =
        ["good", "bad", "Good", "orphan"].map(|id| resources.load::<Room>(id));
    resources.set_fallback(good.clone());
    assert!(good.state() == LoadState::Loading && bad.get().is_none());
    let group: Group = [&good, &bad, &missing, &orphan].into_iter().cloned().collect();
    assert_eq!(
        (group.progress().fraction(), group.wait().failed, group.progress().fraction()),
        (0.0, 3, 1.0)
    );
    assert_eq!((good.state(), good.error()), (LoadState::Loaded, None));
    let (LoadState::Invalid(invalid), LoadState::Missing(absent)) = (bad.state(), missing.state())
    else {
        panic!()
    };
    assert_mentions(&invalid, &["bad.asset.json:1:", "`size`"]);
    assert_mentions(absent, &["did you mean `good`?"]);
    assert!(matches!(orphan.state(), LoadState::Invalid(_)));
    assert_eq!(
        (bad.wait().unwrap_err(), bad.get().unwrap().size, missing.get().unwrap().size),
        (invalid, 1, 1)
    );
    let other = good.cast::<Tread>();
    assert!(other.get().is_none() && other.error().unwrap().kind() == ErrorKind::WrongType);
}

#[test]
fn references_load_as_they_are_marked() {
    let hall =
        "'needs': ['pre'], 'beside': ['next'], 'unmarked': 'plain', 'far': 'far', 'named': 'bare'";
    let others = ["deep", "next", "plain", "far", "bare"].map(|id| (id, ""));
    let project =
        rooms(&[&[("hall", hall), ("pre", "'needs': ['deep', 'gone']")], &others[..]].concat());
    let resources = manual(&project);
    let hall = resources.load_now::<Room>("hall").unwrap();
    let loaded =
        || ["pre", "deep", "next", "plain", "far", "bare"].map(|id| is_loaded(&resources, id));
    assert_eq!(loaded(), [true, true, false, false, false, false]);
    let group = Group::from_iter([hall]);
    assert_eq!(
        (group.progress().loaded, group.progress().failed, group.progress().total),
        (3, 1, 6)
    );
    group.wait();
    assert_eq!(loaded(), [true, true, true, true, false, false]);
    drop(group);
    assert_eq!(resources.usage().assets, 0);
}

#[test]
fn case_10_a_ring_loads_as_one_and_unloads() {
    for mark in ["needs", "beside"] {
        let links = ["b", "c", "d", "a", "me"].map(|next| format!("'{mark}': ['{next}', 'leaf']"));
        let ring: Vec<_> =
            ["a", "b", "c", "d", "me"].into_iter().zip(links.iter().map(String::as_str)).collect();
        let project = rooms(&[&ring[..], &[("leaf", "")]].concat());
        project
            .open()
            .pack(project.root().join("ring.pack"), &PackOptions::default().roots(["a", "me"]))
            .unwrap();
        let packed = Database::options()
            .registry(project.registry.clone())
            .open(project.root().join("ring.pack"));
        for resources in [manual(&project), Resources::new(packed.unwrap())] {
            let group = resources.load_group(["a", "me"]);
            assert_eq!(group.wait().loaded, 6);
            let inner = resources.load::<Room>("c");
            drop(group);
            assert_eq!(resources.usage().assets, 5);
            drop(inner);
            assert_eq!(resources.usage().assets, 0);
        }
    }
}

#[test]
fn a_long_chain_of_preloads_needs_no_stack() {
    let resources = manual(&rooms(&[]));
    let link = |number: usize| Room {
        needs: vec![AssetRef::new(format!("r{}", number + 1))],
        ..Room::default()
    };
    let mut head = resources.insert("r20000", Room::default()).unwrap();
    for number in (0..20_000).rev() {
        head = resources.insert(format!("r{number}"), link(number)).unwrap();
    }
    assert_eq!((head.state(), resources.usage().assets), (LoadState::Loaded, 20_001));
    drop(head);
    assert_eq!(resources.usage().assets, 0);
}

#[test]
fn higher_priorities_load_first_and_a_dropped_load_never_runs() {
    static ORDER: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
    #[derive(Asset, Clone, Default)]
    #[asset(version = 2, migrate_from(1, "note"))]
    struct Tile {
        name: String,
    }
    impl Tile {
        fn note(old: &mut asset_registry::Migration) -> Result<(), String> {
            ORDER.lock().unwrap().push(old.value_mut()["name"].as_str().unwrap().to_owned());
            Ok(())
        }
    }
    let project = Project::new(registry![Tile]);
    let tiles =
        [("far", -5), ("near", 9), ("dropped", 20), ("middle", 0), ("raised", -9), ("lowered", 30)];
    tiles.iter().for_each(|(id, _)| {
        project.asset(id, &format!(r#""type": "Tile", "data": {{"name": "{id}"}}"#))
    });
    let resources = manual(&project);
    let mut handles =
        Vec::from(tiles.map(|(id, priority)| resources.load_with_priority::<Tile>(id, priority)));
    handles[4].set_priority(5);
    handles[5].set_priority(-7);
    drop(handles.remove(2));
    while handles.iter().any(|it| it.state() == LoadState::Loading) {
        resources.update();
    }
    assert_eq!(*ORDER.lock().unwrap(), ["near", "raised", "middle", "far", "lowered"]);
}

#[test]
fn a_handle_can_be_awaited_without_a_runtime() {
    struct Unpark(std::thread::Thread);
    impl Wake for Unpark {
        fn wake(self: Arc<Self>) {
            self.0.unpark();
        }
    }
    let project = rooms(&[("a", "'size': 3, 'needs': ['b']"), ("b", "")]);
    let resources = manual(&project);
    let waker = Waker::from(Arc::new(Unpark(std::thread::current())));
    let mut future = std::pin::pin!(resources.load::<Room>("a").into_future());
    let mut poll = || future.as_mut().poll(&mut Context::from_waker(&waker));
    assert!(poll().is_pending());
    let other = resources.clone();
    std::thread::spawn(move || other.load_now::<Room>("a").map(drop));
    let room = loop {
        std::thread::park();
        if let Poll::Ready(room) = poll() {
            break room.unwrap();
        }
    };
    assert!(room.size == 3 && is_loaded(&resources, "b"));
}

#[test]
fn a_budget_keeps_the_most_recently_dropped_assets() {
    let notes = format!("'notes': '{}'", "x".repeat(10_000));
    let project = rooms(&["a", "b", "c", "d"].map(|id| (id, &*notes)));
    let resources = Resources::options().threads(0).memory_budget(25_000).start(project.open());
    for id in ["a", "b", "a", "c"] {
        drop(resources.load_now::<Room>(id).unwrap());
    }
    assert_eq!(["b", "a", "c"].map(|id| is_loaded(&resources, id)), [false, true, true]);
    assert!((20_000..25_000).contains(&resources.usage().bytes) && resources.usage().cached == 2);
    // What is held stays, whatever the budget.
    let all = resources.load_group(["a", "b", "c", "d"]);
    assert_eq!((all.wait().loaded, resources.usage().cached), (4, 0));
    drop(all);
    assert_eq!(resources.usage().assets, 2);
}

#[test]
fn a_memory_only_asset_is_found_replaced_and_never_saved() {
    let project = rooms(&[("a", "'needs': ['made']")]);
    let (resources, files) = (manual(&project), project.files());
    let made = resources.insert("made", Room { size: 1, ..Room::default() }).unwrap();
    let room = resources.load_now::<Room>("a").unwrap();
    drop(resources.insert("made", Room { size: 2, ..Room::default() }).unwrap());
    assert_eq!(
        (made.get().unwrap().size, made.revision(), changes(resources.reload())),
        (2, 1, vec![])
    );
    drop(made);
    assert_eq!(resources.load::<Room>(&room.get().unwrap().needs[0]).get().unwrap().size, 2);
    assert_eq!(resources.insert("a", Room::default()).unwrap_err().kind(), ErrorKind::Duplicate);
    resources.with_database_mut(Database::save).unwrap();
    drop(room);
    assert_eq!((resources.usage().assets, project.files()), (0, files));
}

#[test]
fn handles_outlive_their_manager() {
    let project = rooms(&[("a", "'size': 3"), ("b", "")]);
    let resources = manual(&project);
    let (loaded, waiting) = (resources.load_now::<Room>("a").unwrap(), resources.load::<Room>("b"));
    drop(resources);
    assert_eq!(loaded.get().unwrap().size, 3);
    assert_mentions(waiting.wait().unwrap_err(), &["was dropped"]);
}

#[track_caller]
fn assert_loads_as_the_database_does(project: &Project, content: &std::path::Path, ids: &[&str]) {
    let open = || Database::options().registry(project.registry.clone()).open(content).unwrap();
    let (db, resources) = (open(), Resources::options().threads(0).start(open()));
    for id in ids {
        match (db.get::<dyn Asset>(id), resources.load::<dyn Asset>(id).wait()) {
            (Ok(expected), Ok(found)) => {
                assert!(reflect::equal(&*expected, &*found), "{expected:?}\n{found:?}")
            }
            (expected, found) => assert_eq!(expected.err(), found.err(), "{}", project.read(id)),
        }
    }
}

/// The manager has a quick way of its own to read a root asset.
#[test]
fn any_value_loads_as_the_database_gives_it() {
    let project = Project::new(registry![
        BeyondJson,
        Marker,
        Metres,
        Tree<u8>,
        Coupe,
        crate::specimen::Plain
    ]);
    let (mut db, mut ids) = (project.open(), Vec::new());
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        let coupe = Coupe {
            mass: rng.f32() + 1.0,
            top_speed: any(&mut rng),
            price: any(&mut rng),
            label: any(&mut rng),
            gears: any(&mut rng),
            ..Coupe::default()
        };
        ids.push(db.add(coupe, "Coupe").unwrap());
        let mut value: BeyondJson = any(&mut rng);
        value.exotic.plain.by_id.clear();
        ids.push(db.add(value, "Any").unwrap());
    }
    db.save().unwrap();
    let ids: Vec<&str> = ids.iter().map(AssetId::as_str).collect();
    assert_loads_as_the_database_does(&project, project.root(), &ids);
    let (pack, coupes) =
        (project.root().join("x.pack"), Vec::from_iter(ids.iter().copied().step_by(2)));
    db.pack(&pack, &PackOptions::default().roots(&coupes)).unwrap();
    assert_loads_as_the_database_does(&project, &pack, &coupes);
}

#[test]
fn any_damage_to_a_file_has_the_outcome_that_the_database_gives_it() {
    let project = garage();
    let (whole, mut rng) = (project.read("base"), Rng::with_seed(2));
    let snippets = [
        ",",
        "}",
        "]",
        "\"",
        "$",
        "-",
        ".",
        "e9",
        "e99",
        "0",
        "// a\n",
        "null",
        "\"mass\": 1,",
        "\"weight\": 2,",
        "\"$patch\": true,",
        "\"prototype\": \"slick\",",
        "\"versions\": {\"Coupe\": 2},",
    ];
    for _ in 0..1200 {
        let (mut text, start) = (whole.clone(), rng.usize(..whole.len()));
        let start = if rng.bool() { start } else { whole[..start].rfind('\n').unwrap_or_default() };
        let end = whole.len().min(start + rng.usize(..2));
        text.replace_range(
            start..end,
            if rng.u8(..5) == 0 { "" } else { snippets[rng.usize(..snippets.len())] },
        );
        project.write("base", text);
        assert_loads_as_the_database_does(&project, project.root(), &["base"]);
    }
}

/// It runs itself again under the limit. `benches` does the same with 100,000.
#[test]
#[cfg(unix)]
fn many_loads_at_once_need_few_open_files() {
    const NAME: &str = "resources::many_loads_at_once_need_few_open_files";
    if std::env::var_os("HAS_FEW_FILES").is_none() {
        let mut again = std::process::Command::new("sh");
        again
            .args(["-c", r#"ulimit -n 32; exec "$0" --exact "$1""#])
            .arg(std::env::current_exe().unwrap())
            .arg(NAME);
        let output = again.env("HAS_FEW_FILES", "1").output().unwrap();
        return assert_mentions(String::from_utf8_lossy(&output.stdout), &["1 passed"]);
    }
    let ids: Vec<String> = (0..2000).map(|number| format!("r{number}")).collect();
    let project = rooms(&ids.iter().map(|id| (&**id, "")).collect::<Vec<_>>());
    assert_eq!(
        Resources::options().threads(4).start(project.open()).load_group(&ids).wait().loaded,
        2000
    );
}
