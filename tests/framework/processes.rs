//! Several databases on one folder: what an edit checked still holds when it is saved.

use std::sync::mpsc::channel;
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use asset_registry::pack::PackOptions;
use asset_registry::prelude::*;
use asset_registry::{ErrorKind, Result, Search};

use crate::project::{Project, assert_mentions, id, lines, registry};
use crate::resources::{Room, rooms};

type Edit = fn(&mut Database) -> Result<()>;

/// Makes both edits before either is saved, and returns what the second save says.
#[track_caller]
fn race(project: &Project, first: Edit, second: Edit) -> (Database, Result<()>) {
    let mut both = [project.open(), project.open()];
    first(&mut both[0]).unwrap();
    second(&mut both[1]).unwrap();
    let [mut first, mut second] = both;
    first.save().unwrap();
    let outcome = second.save();
    assert_eq!(lines(project.open().check()), "");
    (second, outcome)
}

#[test]
fn a_removal_and_a_new_use_cannot_both_be_saved() {
    let remove: Edit = |db| db.remove(&["a"]);
    let uses: [Edit; 4] = [
        |db| db.derive("a", id("child")).map(drop),
        |db| db.reparent("b", &["a"]),
        |db| db.edit("b", |room: &mut Room| room.far = Some(AssetRef::new("a"))),
        |db| db.add_root("a"),
    ];
    for use_it in uses {
        let project = rooms(&[("a", ""), ("b", "")]);
        let (mut db, outcome) = race(&project, use_it, remove);
        assert_eq!(
            (outcome.unwrap_err().kind(), db.save().unwrap_err().kind()),
            (ErrorKind::InUse, ErrorKind::InUse)
        );
        db.discard("a").unwrap();
        db.save().unwrap();

        let project = rooms(&[("a", ""), ("b", "")]);
        let (mut db, outcome) = race(&project, remove, use_it);
        assert_mentions(outcome.unwrap_err(), &["`a`", "removed meanwhile"]);
        assert!(db.save().is_err() && db.undo().unwrap());
        db.save().unwrap();
    }
}

#[test]
fn a_forced_removal_is_not_checked_again() {
    let project = rooms(&[("a", "")]);
    let (mut ours, mut theirs) = (project.open(), project.open());
    ours.remove_forced(&["a"]).unwrap();
    theirs.derive("a", id("child")).unwrap();
    theirs.save().unwrap();
    ours.save().unwrap();
    assert!(!project.asset_path("a").exists());
}

#[test]
fn two_halves_of_a_loop_cannot_both_be_saved() {
    let project = rooms(&[("a", ""), ("b", "")]);
    project.asset("below-b", r#""prototype": "b""#);
    project.open().save().unwrap();
    let (_, outcome) =
        race(&project, |db| db.reparent("b", &["a"]), |db| db.reparent("a", &["below-b"]));
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cycle);
}

#[test]
fn two_ids_that_give_one_file_name_get_two_files() {
    let others: [Edit; 2] = [
        |db| db.add(Room::default(), id("x_y")).map(drop),
        |db| db.add(Room::default(), id("X Y")).map(drop),
    ];
    for other in others {
        let project = rooms(&[]);
        let (db, outcome) =
            race(&project, |db| db.add(Room::default(), id("x y")).map(drop), other);
        outcome.unwrap();
        let listed = project.open().search(&Search::all());
        let [first, second] = [0, 1].map(|at| listed[at].file.to_string_lossy().to_lowercase());
        assert_ne!(first, second);
        assert_eq!(db.search(&Search::all()), listed);
    }
}

/// Lets a test stop a reader in the middle of the project.
static GATE: Mutex<Option<(mpsc::Sender<()>, mpsc::Receiver<()>)>> = Mutex::new(None);

#[derive(Asset, Clone, Default)]
#[asset(validate = "waits_at_the_gate")]
struct Turnstile {
    turns: u32,
}

impl Turnstile {
    fn waits_at_the_gate(&self) -> std::result::Result<(), String> {
        let gate = GATE.lock().unwrap().take();
        if let Some((arrived, may_pass)) = gate {
            arrived.send(()).unwrap();
            may_pass.recv().unwrap();
        }
        Ok(())
    }
}

#[test]
fn a_pack_has_all_of_a_save_or_none_of_it() {
    let project = Project::new(registry![Turnstile]);
    let mut writer = project.open();
    let ids = ["a", "b", "c"];
    let set_all = |db: &mut Database, turns: u32| {
        ids.iter().try_for_each(|id| db.set(id, "turns", turns)).unwrap()
    };
    ids.iter().for_each(|name| drop(writer.add(Turnstile::default(), id(name))));
    writer.save().unwrap();
    let (reader, file) = (project.open(), project.root().join("game.pack"));
    let packed = || {
        let pack = Database::options().registry(project.registry.clone()).open(&file).unwrap();
        ids.map(|id| pack.get::<Turnstile>(id).unwrap().turns)
    };

    // What the reader holds from before the save must not be mixed with the rest.
    reader.data("a").unwrap();
    set_all(&mut writer, 1);
    writer.save().unwrap();
    reader.pack(&file, &PackOptions::default()).unwrap();
    assert_eq!(packed(), [1; 3]);

    set_all(&mut writer, 2);
    let ((arrived, has_arrived), (let_pass, may_pass)) = (channel(), channel());
    *GATE.lock().unwrap() = Some((arrived, may_pass));
    std::thread::scope(|scope| {
        scope.spawn(|| reader.pack(&file, &PackOptions::default()).unwrap());
        has_arrived.recv().unwrap();
        let save = scope.spawn(|| writer.save().unwrap());
        std::thread::sleep(Duration::from_millis(200));
        let has_waited = !save.is_finished();
        let_pass.send(()).unwrap();
        assert!(has_waited);
    });
    assert_eq!(packed(), [1; 3]);

    // A hand edit takes no lock, so it is noticed instead.
    let ((arrived, has_arrived), (let_pass, may_pass)) = (channel(), channel());
    *GATE.lock().unwrap() = Some((arrived, may_pass));
    let refusal = std::thread::scope(|scope| {
        let pack = scope.spawn(|| project.open().pack(&file, &PackOptions::default()));
        has_arrived.recv().unwrap();
        project.write("c", project.read("c").replace("2", "3"));
        let_pass.send(()).unwrap();
        pack.join().unwrap().map(|_| packed())
    });
    assert!(
        refusal.as_ref().is_err_and(|error| error.kind() == ErrorKind::Conflict)
            || refusal == Ok([2; 3])
    );
}

#[test]
fn the_temporary_file_of_a_killed_run_is_cleared_and_that_of_a_live_one_is_not() {
    let project = rooms(&[("a", "")]);
    let names = [".0123456789ab.tmp", ".ba9876543210.tmp", ".someone-elses.tmp"]
        .map(|name| project.root().join(name));
    names.iter().for_each(|file| std::fs::write(file, "half").unwrap());
    let live = std::fs::File::open(&names[1]).unwrap();
    live.lock().unwrap();
    project.open().pack(project.root().join("game.pack"), &PackOptions::default()).unwrap();
    assert_eq!(names.map(|file| file.exists()), [false, true, true]);
}
