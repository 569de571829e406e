//! What is shipped of a rigged scene.

use asset_import::graph::CreationGraph;
use asset_import::media::Bitmap;
use asset_import::media::texture::PixelFormat;
use asset_registry::pack::PackOptions;
use asset_registry::resources::Resources;
use asset_registry::{Database, Entity, Search};

use crate::rigging::{painted, result, world};

#[test]
fn a_pack_holds_the_results_for_its_platform_and_not_what_they_were_made_from() {
    let (studio, scene) = painted();
    let (own, texture) = (format!("{scene}/entity"), format!("{scene}/texture/texture"));
    let source = studio.db.get::<CreationGraph>(&texture).unwrap().inputs["source"]
        .cast::<Bitmap>()
        .unwrap()
        .levels[0]
        .pixels
        .clone();
    for (platform, format) in [
        ("windows", PixelFormat::Bc7),
        ("android", PixelFormat::Etc2Rgb),
        ("ios", PixelFormat::Astc4x4),
    ] {
        studio
            .db
            .pack(studio.path("a.pack"), &PackOptions::default().platform(platform).roots([&own]))
            .unwrap();
        let game = Database::open(studio.path("a.pack")).unwrap();
        let bitmap: Bitmap = result(&game, &texture);
        assert_eq!(
            (
                bitmap.levels[0].format,
                game.search(&Search::all().with_hidden()).len(),
                game.check()
            ),
            (format, 4, vec![])
        );
        assert!(
            game.read_buffer(&bitmap.levels[3].pixels).is_ok()
                && game.read_buffer(&source).is_err()
        );
    }
    for path in ["a.pack", "content"] {
        let resources = Resources::new(Database::open(studio.path(path)).unwrap());
        assert_eq!(
            world(&resources.load_now::<Entity>(&own).unwrap().get().unwrap(), "Body")[0],
            1.0
        );
        assert!(
            resources.load::<CreationGraph>(&texture).wait().unwrap().result::<Bitmap>().is_some()
        );
    }
    assert!(studio.db.dependents(&[&scene]).contains(&own.as_str().into()));
}

#[test]
fn a_package_that_keeps_its_buffers_keeps_the_results_too() {
    let (mut studio, scene) = painted();
    studio.db.set_package_keeps_buffers("main", true).unwrap();
    studio.reimport();
    ["content/.cache", "content/main/sources", "art"].into_iter().for_each(|it| studio.remove(it));
    let bitmap: Bitmap = result(&studio.db, format!("{scene}/texture/texture"));
    assert!(
        studio.db.check().is_empty() && studio.db.read_buffer(&bitmap.levels[1].pixels).is_ok()
    );
}
