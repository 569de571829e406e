//! Saving over files that others have changed. Case 23.

use std::fs;

use asset_registry::merge::Side;
use asset_registry::prelude::*;
use asset_registry::{Change, ErrorKind};

use crate::garage::{Coupe, garage};
use crate::project::{Project, assert_mentions, json, lines, registry};

fn pull(project: &Project, id: &str, old: &str, new: &str) {
    assert!(project.read(id).contains(old));
    project.write(id, project.read(id).replace(old, new));
}

#[test]
fn the_edited_asset_merges_and_the_untouched_one_reloads() {
    let project = garage();
    let mut db = project.open();
    let changes = db.observe();
    db.set("rally", "price", 20).unwrap();
    pull(&project, "base", "200.0", "250.0");
    pull(&project, "rally", "\"mass\": 900", "// lighter\n    \"mass\": 800");
    db.save().unwrap();
    for db in [&db, &project.open()] {
        let rally = db.get::<Coupe>("rally").unwrap();
        assert_eq!((rally.mass, rally.price, rally.top_speed), (800.0, 20, 250.0));
        assert_eq!(db.check(), []);
    }
    assert_mentions(project.read("rally"), &["// lighter"]);
    assert!(
        changes
            .try_iter()
            .flatten()
            .any(|it| it == Change::Edited("rally".into(), vec!["mass".parse().unwrap()]))
    );
    // An undo would take their edit back too.
    assert!(!db.undo().unwrap() && !db.has_unsaved_changes());
}

#[test]
fn a_conflict_keeps_both_sides_until_one_is_chosen() {
    for (winner, mass) in [(Side::Ours, 700), (Side::Theirs, 800)] {
        let project = garage();
        let mut db = project.open();
        db.set("rally", "", json(r#"{"mass": 700, "price": 20}"#)).unwrap();
        db.set("base", "price", 11).unwrap();
        pull(&project, "rally", "\"mass\": 900", "\"mass\": 800, \"has_roof\": false");
        let before = project.files();
        let error = db.save().unwrap_err();
        assert_mentions(&error, &["rally.asset.json", "`data.mass`: ours is 700, theirs is 800"]);
        assert_eq!((error.kind(), project.files()), (ErrorKind::Conflict, before));
        assert_eq!(db.get::<Coupe>("rally").unwrap().mass, 700.0);
        assert_eq!(
            (db.conflicts("rally").unwrap().len(), db.conflicts("base").unwrap().len()),
            (1, 0)
        );
        db.resolve_conflicts("rally", winner).unwrap();
        db.save().unwrap();
        assert_eq!(
            project.stored("rally"),
            json(&format!(r#"{{"mass": {mass}, "price": 20, "has_roof": false}}"#))
        );
    }
}

#[test]
fn a_removal_on_one_side_and_an_edit_on_the_other_conflict() {
    for (removes_here, winner) in
        [true, false].into_iter().flat_map(|it| [(it, Side::Ours), (it, Side::Theirs)])
    {
        let project = garage();
        let (mut remover, mut editor) = (project.open(), project.open());
        remover.remove(&["rally"]).unwrap();
        editor.set("rally", "mass", 5).unwrap();
        let (ours, theirs) =
            if removes_here { (&mut remover, &mut editor) } else { (&mut editor, &mut remover) };
        theirs.save().unwrap();
        assert_mentions(ours.save().unwrap_err(), &["absent", "\"mass\":5"]);
        ours.resolve_conflicts("rally", winner).unwrap();
        ours.save().unwrap();
        let mass = project.open().get::<Coupe>("rally").ok().map(|it| it.mass);
        assert_eq!(mass, (removes_here != (winner == Side::Ours)).then_some(5.0));
        assert_eq!(lines(project.open().check()), "");
    }
}

#[test]
fn an_edit_follows_a_file_that_either_side_has_moved() {
    let project = garage();
    let mut db = project.open();
    db.create_package("more", "more").unwrap();
    db.move_to_package("base", "more").unwrap();
    db.set("rally", "price", 20).unwrap();
    pull(&project, "base", "200.0", "250.0");
    pull(&project, "rally", "900", "800");
    fs::rename(project.asset_path("rally"), project.asset_path("moved")).unwrap();
    db.save().unwrap();
    let db = project.open();
    let rally = db.get::<Coupe>("rally").unwrap();
    assert_eq!((rally.mass, rally.price, rally.top_speed), (800.0, 20, 250.0));
    assert!(!project.asset_path("rally").exists() && !project.asset_path("base").exists());
    assert_eq!(lines(db.check()), "");
}

#[test]
fn a_file_that_became_broken_is_left_alone() {
    let project = garage();
    let mut db = project.open();
    db.set("rally", "price", 20).unwrap();
    pull(&project, "rally", "900", "9 00");
    assert_mentions(db.save().unwrap_err(), &["rally.asset.json:", "cannot be merged"]);
    pull(&project, "rally", "9 00", "901");
    db.save().unwrap();
    assert_eq!(project.stored("rally"), json(r#"{"mass": 901, "price": 20}"#));
}

#[test]
fn a_prototype_that_start_up_made_gives_way_to_a_colleagues_edit_of_it() {
    #[derive(Asset, Clone, Default)]
    #[component_type]
    struct Jack {
        lift: u8,
    }
    let project = Project::new(registry![Jack]);
    let (mut ours, mut theirs) = (project.open(), project.open());
    theirs.set("Jack", "lift", 4).unwrap();
    theirs.save().unwrap();
    ours.save().unwrap();
    assert_eq!(ours.prototype::<Jack>().unwrap().lift, 4);
}

#[test]
fn the_project_file_merges_too() {
    let project = garage();
    let (mut ours, mut theirs) = (project.open(), project.open());
    for (db, name) in [(&mut theirs, "rally"), (&mut ours, "slick")] {
        db.add_root(name).unwrap();
        db.create_package(name, name).unwrap();
        db.add_folder(&format!("Cars/{name}")).unwrap();
        db.save().unwrap();
    }
    let db = project.open();
    assert_eq!((db.roots().len(), db.packages().len(), db.groups()[0].categories.len()), (2, 3, 2));
}

#[test]
fn writers_of_different_fields_all_succeed_at_once() {
    let project = garage();
    std::thread::scope(|scope| {
        for number in 0..6 {
            let mut db = project.open();
            db.set("rally", format!("extras.part{number}"), number).unwrap();
            scope.spawn(move || db.save().unwrap());
        }
    });
    assert_eq!(project.open().get::<Coupe>("rally").unwrap().extras.len(), 6);
}
