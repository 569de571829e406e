//! Two databases on one folder import and export.

use asset_import::media::Texture;
use asset_import::{Export, Import};
use asset_registry::{Database, ErrorKind, Search};

use crate::samples::{model, png};
use crate::studio::{Studio, assert_mentions, open};

fn ids(db: &Database) -> Vec<String> {
    db.search(&Search::all()).iter().map(|asset| asset.id.to_string()).collect()
}

/// Both import the same files before either saves, and the studio saves first.
fn race() -> (Studio, Database) {
    let mut studio = Studio::new();
    studio.write("content/main/sources/skin.png", png(4, 10));
    studio.write("content/main/sources/ship.gltf", model("skin.png").text());
    let mut other = open(&studio.path("content"));
    Import::files([studio.path("content/main/sources")]).run(&mut other).unwrap();
    studio.import("content/main/sources");
    (studio, other)
}

#[test]
fn a_source_that_both_import_gets_one_asset() {
    let (mut studio, mut other) = race();
    let first = ids(&studio.db);
    assert!(first.len() > 2 && ids(&other) != first);
    other.save().unwrap();
    assert!(other.problems().iter().any(|problem| problem.to_string().contains("same source")));
    studio.reopen();
    assert_eq!((ids(&studio.db), ids(&other)), (first.clone(), first));
    assert_eq!(studio.db.check(), []);
}

#[test]
fn the_second_asset_is_not_dropped_if_it_has_been_edited() {
    let (_studio, mut other) = race();
    let assets = other.search(&Search::all());
    let is_skin = |source: &str| source.ends_with("skin.png");
    let skin = assets.iter().find(|asset| asset.source.as_deref().is_some_and(is_skin)).unwrap();
    other.set(&skin.id, "settings.premultiply", true).unwrap();
    let error = other.save().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Duplicate);
    assert_mentions(error, &["same source", "remove one of them"]);
}

#[test]
fn an_export_does_not_mix_what_it_had_read_with_a_later_save() {
    let mut studio = Studio::new();
    let [small, large] = [2, 8].map(|side| studio.add(&format!("{side}.png"), png(side, 10)));
    let derived = studio.db.derive(&small, "Derived").unwrap();
    studio.db.save().unwrap();
    let reader = open(&studio.path("content"));
    assert_eq!(reader.get::<Texture>(&derived).unwrap().image.width, 2);

    studio.db.reparent(&derived, &[&large]).unwrap();
    studio.db.save().unwrap();
    Export::asset(&derived).write(&reader, studio.path("out.png")).unwrap();
    assert_eq!(image::open(studio.path("out.png")).unwrap().width(), 8);
}
