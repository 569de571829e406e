//! An atlas of a folder is the same in every checkout.

use asset_import::media::Texture;
use asset_import::{Import, Status};
use asset_registry::{AssetId, Database};

use crate::samples::png;
use crate::studio::{Studio, assert_mentions, clone_project, open, summary};

fn studio() -> Studio {
    let studio = Studio::new();
    studio.write("art/ui/ok.png", png(4, 1));
    studio.write("art/ui/old.png", png(5, 2));
    studio.write("art/ui.sprites", "ui/\n");
    studio
}

fn import_atlas(studio: &mut Studio, path: &str) -> AssetId {
    let reports = studio.import(path);
    let atlas = reports.into_iter().find(|report| report.source.ends_with("ui.sprites"));
    atlas.unwrap().id.unwrap()
}

fn names(db: &Database, atlas: &AssetId) -> Vec<String> {
    db.get::<Texture>(atlas).unwrap().sprites.iter().map(|sprite| sprite.name.clone()).collect()
}

/// After a reimport, both this checkout and a fresh clone have these sprites and nothing left to do.
#[track_caller]
fn assert_everywhere(studio: &mut Studio, atlas: &AssetId, wanted: &[&str]) {
    studio.reimport();
    assert_eq!(names(&studio.db, atlas), wanted);
    let again = studio.reimport();
    assert!(again.iter().all(|report| report.status == Status::Unchanged), "{:?}", summary(&again));

    let elsewhere = tempfile::tempdir().unwrap();
    let root = elsewhere.path().join("content");
    clone_project(&studio.path("content"), &root);
    let mut clone = open(&root);
    let reports = Import::changed().run(&mut clone).unwrap();
    assert!(reports.iter().all(|report| report.status == Status::Unchanged), "{reports:?}");
    assert_eq!(names(&clone, atlas), wanted);
}

#[test]
fn the_copy_loses_what_the_original_loses() {
    let mut studio = studio();
    let atlas = import_atlas(&mut studio, "art/ui.sprites");
    studio.rename("art/ui/old.png", "art/ui/new.png");
    assert_everywhere(&mut studio, &atlas, &["new", "ok"]);
    studio.remove("art/ui/ok.png");
    assert_everywhere(&mut studio, &atlas, &["new"]);
    assert_eq!(studio.files("content/main/sources/ui"), ["new.png"]);
    assert_eq!(studio.files("content/main/sources/.removed/ui"), ["ok.png", "old.png"]);
}

#[test]
fn an_image_that_was_imported_alone_is_in_the_copy_too() {
    let mut studio = studio();
    studio.import("art/ui/ok.png");
    let atlas = import_atlas(&mut studio, "art/ui.sprites");
    assert_everywhere(&mut studio, &atlas, &["ok", "old"]);
    assert_eq!(studio.files("content/main/sources/ui"), ["ok.png", "old.png"]);
}

#[test]
fn a_copy_that_another_asset_needs_stays_but_leaves_the_atlas() {
    let mut studio = studio();
    let atlas = import_atlas(&mut studio, "art");
    studio.remove("art/ui/old.png");
    assert_everywhere(&mut studio, &atlas, &["ok"]);
    assert_eq!(studio.files("content/main/sources/art/ui"), ["ok.png", "old.png"]);
}

#[test]
fn two_atlases_of_one_folder_both_lose_an_image() {
    let mut studio = studio();
    let first = import_atlas(&mut studio, "art/ui.sprites");
    let second = studio.add("again.sprites", "ui\\\n");
    studio.remove("art/ui/old.png");
    assert_everywhere(&mut studio, &first, &["ok"]);
    assert_everywhere(&mut studio, &second, &["ok"]);
}

#[test]
fn folders_of_one_name_are_kept_apart() {
    let mut studio = studio();
    studio.write("content/main/sources/ui/loose.png", png(2, 5));
    let first = import_atlas(&mut studio, "art/ui.sprites");
    studio.write("other/ui/ok.png", png(6, 3));
    studio.write("other/ui/more.png", png(7, 4));
    studio.write("other/ui.sprites", "# other\nui/\n");
    let second = import_atlas(&mut studio, "other/ui.sprites");
    assert_everywhere(&mut studio, &first, &["ok", "old"]);
    assert_everywhere(&mut studio, &second, &["more", "ok"]);
    assert_eq!(studio.db.get::<Texture>(&second).unwrap().sprites[1].size, [6, 6]);
}

#[test]
fn a_folder_above_the_list_is_the_same_in_a_clone() {
    let mut studio = studio();
    let atlas = studio.add("lists/all.sprites", "../ui/\n");
    assert_everywhere(&mut studio, &atlas, &["ok", "old"]);
    studio.write("content/main/sources/ui/put.png", png(3, 9));
    assert_everywhere(&mut studio, &atlas, &["ok", "old", "put"]);
}

#[test]
fn a_colleague_without_the_originals_adds_and_deletes_in_the_copy() {
    let mut studio = studio();
    let atlas = import_atlas(&mut studio, "art/ui.sprites");
    studio.rename("art", "away");
    studio.write("content/main/sources/ui/put.png", png(3, 9));
    studio.remove("content/main/sources/ui/old.png");
    assert_everywhere(&mut studio, &atlas, &["ok", "put"]);
    studio.remove("away/ui/old.png");
    studio.rename("away", "art");
    assert_everywhere(&mut studio, &atlas, &["ok", "put"]);
}

#[test]
fn what_is_not_packed_is_named_and_is_not_copied() {
    let mut studio = studio();
    studio.write("art/ui/draft.psd", "layers");
    studio.write("art/ui/big/logo.png", png(2, 7));
    let report = studio.import("art/ui.sprites").remove(0);
    assert_mentions(report.warnings.join("\n"), &["`ui/draft.psd`", "`ui/big/`"]);
    assert_everywhere(&mut studio, &report.id.unwrap(), &["ok", "old"]);
    assert_eq!(studio.files("content/main/sources/ui"), ["ok.png", "old.png"]);
    assert_eq!(studio.try_add("ui.sprites", "ui/\nui/big/").warnings.len(), 1);
}

#[test]
fn an_atlas_without_an_image_says_why() {
    let mut studio = Studio::new();
    assert_mentions(studio.refusal("a.sprites", "lost.png"), &["`lost.png` is missing"]);
    studio.write("art/bad.png", "text");
    assert_mentions(studio.refusal("a.sprites", "bad.png"), &["`bad.png`", "no PNG"]);
}
