//! Reviewing unsaved changes, and bringing them back from a backup.

use asset_registry::{Database, ErrorKind, NewAsset};

use crate::queries::crew;

fn saved_crew() -> (tempfile::TempDir, Database) {
    let folder = tempfile::tempdir().unwrap();
    let mut db = Database::open_or_create(folder.path()).unwrap();
    crew(&mut db);
    db.save().unwrap();
    (folder, db)
}

#[test]
fn a_backup_holds_every_kind_of_change_and_merges_with_later_saves() {
    let (folder, mut db) = saved_crew();
    db.set("loot", "damage", 99).unwrap();
    db.derive("pirate", NewAsset::named("cook").id("cook").folder("Galley")).unwrap();
    db.remove(&["captain"]).unwrap();
    db.save_search("armed", Some(&"has:Boathook".parse().unwrap())).unwrap();
    let backup = db.back_up_unsaved().unwrap();

    let mut db = Database::open(folder.path()).unwrap();
    db.set("loot", "weight", 2.0).unwrap();
    assert!(db.restore_unsaved(&backup).is_err());
    db.save().unwrap();
    assert!(db.restore_unsaved(&backup[..backup.len() / 2]).is_err() && !db.has_unsaved_changes());
    assert!(db.restore_unsaved(&backup).unwrap().is_empty());
    db.save().unwrap();

    let db = Database::open(folder.path()).unwrap();
    let loot = db.instantiate::<crate::queries::Boathook>("loot").unwrap();
    assert_eq!((loot.damage, loot.weight), (99, 2.0));
    assert_eq!(db.info("cook").unwrap().group, "Galley");
    assert!(db.info("captain").is_err() && db.saved_searches().contains_key("armed"));
}

#[test]
fn a_dropped_change_leaves_the_others_and_can_be_undone() {
    let (_folder, mut db) = saved_crew();
    db.set("loot", "damage", 99).unwrap();
    db.set("loot", "weight", 2.0).unwrap();
    db.remove(&["captain"]).unwrap();
    let paths = |db: &Database| {
        db.unsaved_changes("loot").iter().map(|it| it.path.to_string()).collect::<Vec<_>>()
    };
    db.drop_change("loot", "data.damage").unwrap();
    assert_eq!(paths(&db), ["data.weight"]);
    db.undo().unwrap();
    assert_eq!(paths(&db), ["data.damage", "data.weight"]);
    db.drop_change("loot", "").unwrap();
    db.drop_change("captain", "").unwrap();
    assert!(!db.has_unsaved_changes());
}

#[test]
fn a_restored_edit_of_an_asset_that_others_removed_is_a_conflict() {
    let (folder, mut db) = saved_crew();
    db.set("loot", "damage", 99).unwrap();
    let backup = db.back_up_unsaved().unwrap();
    let mut db = Database::open(folder.path()).unwrap();
    db.remove(&["loot"]).unwrap();
    db.save().unwrap();
    db.restore_unsaved(&backup).unwrap();
    assert_eq!(db.save().unwrap_err().kind(), ErrorKind::Conflict);
    db.resolve_conflicts("loot", asset_registry::merge::Side::Ours).unwrap();
    db.save().unwrap();
    assert_eq!(
        Database::open(folder.path()).unwrap().data("loot").unwrap()["damage"].to_string(),
        "99"
    );
}

#[test]
fn half_of_a_rename_cannot_be_dropped() {
    let (_folder, mut db) = saved_crew();
    db.place("parrot", "", "mate").unwrap();
    db.save().unwrap();
    db.rename_child("parrot", r#"children["First Mate"]"#, "keeper").unwrap();
    assert!(
        db.drop_change("parrot", "data.children.keeper").unwrap_err().message().contains("rename")
    );
    db.drop_change("parrot", "").unwrap();
    assert!(!db.has_unsaved_changes());
}
