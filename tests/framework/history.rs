use asset_registry::prelude::*;
use asset_registry::{Change, ErrorKind};

use crate::database::{Crate, crates};
use crate::project::{id, json};

#[test]
fn a_transaction_is_one_step_and_one_message() {
    let project = crates();
    project.asset("a", r#""type": "Crate""#);
    project.asset("heir", r#""prototype": "a""#);
    let mut db = project.open();
    db.data("heir").unwrap();
    let changes = db.observe();
    db.transaction("Tidy", |db| {
        db.set("a", "mass", 1)?;
        db.set("a", "mass", 2)?;
        db.rename("a", "Box")?;
        assert!(db.set("a", "mass", "heavy").is_err() && changes.try_recv().is_err());
        db.add(Crate::default(), id("b"))
    })
    .unwrap();
    let edited = Change::Edited("a".into(), vec!["mass".parse().unwrap()]);
    let told = |last| {
        [edited.clone(), Change::Organised("a".into()), last, Change::Inherited("heir".into())]
    };
    assert_eq!(changes.try_recv().unwrap(), told(Change::Added("b".into())));

    assert_eq!((db.undo_label(), db.redo_label()), (Some("Tidy"), None));
    assert_eq!((db.undo(), db.undo(), db.has_unsaved_changes()), (Ok(true), Ok(false), false));
    let undone = changes.try_recv().unwrap();
    assert!(told(Change::Removed("b".into())).iter().all(|change| undone.contains(change)));
    assert_eq!((db.redo(), db.get::<Crate>("heir").unwrap().mass), (Ok(true), 2.0));
}

#[test]
fn a_transaction_that_fails_or_panics_leaves_nothing() {
    let project = crates();
    project.asset("a", r#""type": "Crate""#);
    let mut db = project.open();
    let changes = db.observe();
    let failed = db.transaction("", |db| db.set("a", "mass", 1).and_then(|()| db.save()));
    assert_eq!(failed.unwrap_err().kind(), ErrorKind::Busy);
    let panics =
        |db: &mut Database| db.add_folder("X").and(db.remove(&["a"])).map(|()| panic!("midway"));
    assert!(
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| db.transaction::<()>("", panics)))
            .is_err()
    );
    assert_eq!(
        (db.has_unsaved_changes(), db.undo_label(), changes.try_iter().count()),
        (false, None, 0)
    );
    assert_eq!(db.get::<Crate>("a").unwrap().mass, 0.0);
}

#[test]
fn undoing_a_saved_removal_brings_the_same_file_back() {
    let project = crates();
    let text = "/* note */ {\"id\": \"a\", \"type\": \"Crate\"}\r\n";
    project.write("sub/odd name", text);
    let mut db = project.open();
    db.remove(&["a"]).unwrap();
    db.save().unwrap();
    db.undo().unwrap();
    db.save().unwrap();
    assert_eq!(project.read("sub/odd name"), text);
}

#[test]
fn a_conflict_loses_neither_side_and_discard_is_the_way_out() {
    let project = crates();
    ["a", "b", "c"].iter().for_each(|id| project.asset(id, r#""type": "Crate""#));
    let (mut ours, mut theirs) = (project.open(), project.open());
    ours.set("a", "mass", 1).unwrap();
    ours.rename("b", "Ours").unwrap();
    theirs.set("a", "mass", 2).unwrap();
    theirs.rename("c", "Theirs").unwrap();
    theirs.save().unwrap();
    assert_eq!(ours.save().unwrap_err().kind(), ErrorKind::Conflict);
    assert_eq!(
        (ours.get::<Crate>("a").unwrap().mass, project.stored("a")),
        (1.0, json(r#"{"mass": 2}"#))
    );

    let changes = ours.observe();
    ours.discard("a").unwrap();
    assert!(
        changes
            .try_recv()
            .unwrap()
            .contains(&Change::Edited("a".into(), vec!["mass".parse().unwrap()]))
    );
    ours.save().unwrap();
    assert_eq!((ours.get::<Crate>("a").unwrap().mass, ours.lost_undo_steps()), (2.0, 1));
    let names: Vec<_> =
        project.open().search(&Default::default()).into_iter().map(|it| it.name).collect();
    assert_eq!(names, ["a", "Ours", "Theirs"]);
    assert_eq!(
        (ours.undo(), ours.undo(), &*ours.info("b").unwrap().name),
        (Ok(true), Ok(false), "b")
    );
}

#[test]
fn a_file_that_changed_or_appeared_on_disk_is_neither_removed_nor_replaced() {
    let project = crates();
    project.asset("a", r#""type": "Crate""#);
    type Edit = fn(&mut Database);
    let edits: [(&str, Edit); 2] = [
        ("a", |db| db.remove_forced(&["a"]).unwrap()),
        ("b", |db| drop(db.add(Crate::default(), id("b")))),
    ];
    for (file, edit) in edits {
        let mut db = project.open();
        edit(&mut db);
        project.asset(file, r#""type": "Crate", "name": "Theirs""#);
        let before = project.files();
        assert_eq!((db.save().unwrap_err().kind(), project.files()), (ErrorKind::Conflict, before));
    }
}

#[test]
fn saves_from_several_writers_never_interleave() {
    let project = crates();
    let ids = ["a", "b", "c"];
    ids.iter().for_each(|id| project.asset(id, r#""type": "Crate""#));
    let sign = |letter| {
        let mut db = project.open();
        ids.iter().for_each(|id| db.edit(id, |it: &mut Crate| it.label.push(letter)).unwrap());
        db.save().inspect_err(|error| assert_eq!(error.kind(), ErrorKind::Conflict)).is_ok()
    };
    std::thread::scope(|scope| {
        for letter in 'w'..='z' {
            scope.spawn(move || {
                std::iter::repeat_with(|| sign(letter)).filter(|is_saved| *is_saved).take(5).count()
            });
        }
    });
    let [a, b, c] = ids.map(|id| project.open().get::<Crate>(id).unwrap().label.clone());
    assert_eq!((a.len(), &a, &a), (20, &b, &c));
}
