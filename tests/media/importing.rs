//! Where files and assets land, and what is cached.

use asset_import::media::{DccAsset, Texture};
use asset_import::{Import, Status, find_by_source};
use asset_registry::{Database, NewAsset, Origin, Search};

use crate::samples::{STL, model, png};
use crate::studio::{Studio, assert_mentions, clone_project, json, open, summary};

#[test]
fn a_folder_keeps_its_layout_and_its_assets_land_by_kind() {
    let mut studio = Studio::new();
    studio.write("art/ui/Coin.PNG", png(2, 1));
    studio.write("art/props/box.stl", STL);
    studio.write("art/notes.md", "");
    studio.write("art/.hidden/a.png", png(2, 1));
    let reports = studio.import("art");
    assert_eq!(
        summary(&reports),
        ["notes.md Skipped", "box.stl Imported decoded", "Coin.PNG Imported decoded"]
    );
    assert_eq!(
        (&reports[2].source, &reports[2].facts),
        (&studio.path("art/ui/Coin.PNG"), &json(r#"{"width": 2, "height": 2}"#))
    );
    assert_eq!(studio.files("content/main/sources"), ["art/props/box.stl", "art/ui/Coin.PNG"]);
    let place = |report: usize| {
        studio
            .db
            .info(reports[report].id.as_ref().unwrap())
            .map(|it| (it.name.clone(), it.folder()))
            .unwrap()
    };
    assert_eq!(
        [place(1), place(2)],
        [("box".into(), "Media/Models".into()), ("Coin".into(), "Media/Textures".into())]
    );

    let coin = [reports[2].id.clone().unwrap()];
    assert_eq!(find_by_source(&studio.db, studio.path("art/ui/Coin.PNG")), coin);
    assert_eq!(
        find_by_source(&studio.db, studio.path("content/main/sources/art/ui/Coin.PNG")),
        coin
    );
    assert_eq!(studio.db.search(&Search::all().source("ui/Coin.PNG"))[0].id, coin[0]);
    assert_mentions(
        String::from_utf8(studio.read("content/main/.gitattributes")).unwrap(),
        &["/sources/** -text"],
    );
    assert_eq!(studio.db.check(), []);
}

#[test]
fn the_same_path_updates_its_asset_and_a_taken_name_gets_a_number() {
    let mut studio = Studio::new();
    let ids = [("a/x.png", 1), ("b/x.png", 2), ("c/X.png", 3), ("d/x.png", 1)]
        .map(|(path, side)| studio.add(path, png(side, 0)));
    assert_eq!(studio.files("content/main/sources"), ["X #2.png", "x #1.png", "x #3.png", "x.png"]);
    assert_eq!(studio.db.info(&ids[1]).unwrap().name, "x #1");
    assert_eq!(studio.add("b/x.png", png(9, 0)), ids[1]);
    assert_eq!(ids.map(|id| studio.db.get::<Texture>(id).unwrap().image.width), [1, 9, 3, 1]);
    assert_eq!(studio.read("content/main/sources/x #1.png"), png(9, 0));
}

#[test]
fn a_model_brings_its_files_and_keeps_them_apart_from_namesakes() {
    let mut studio = Studio::new();
    let ids = [("a", 2), ("b", 4)].map(|(folder, side)| {
        let file = model(r"..\Maps\SKIN%20tone.png");
        studio.write(&format!("art/{folder}/maps/skin tone.png"), png(side, 0));
        studio.write(&format!("art/{folder}/models/data.bin"), &file.buffer);
        studio.add(&format!("{folder}/models/m.gltf"), file.text_with("data.bin"))
    });
    let files = [
        "data #1.bin",
        "data.bin",
        "m #1.gltf",
        "m.gltf",
        "maps/skin tone #1.png",
        "maps/skin tone.png",
    ];
    assert_eq!(studio.files("content/main/sources"), files);
    studio.remove("art");
    studio.remove("content/.cache");
    assert_eq!(
        summary(&studio.reimport()),
        ["m #1.gltf Unchanged decoded", "m.gltf Unchanged decoded"]
    );
    assert_eq!(
        ids.map(|id| studio.db.get::<DccAsset>(id).unwrap().images[0]
            .image
            .as_ref()
            .unwrap()
            .width),
        [2, 4]
    );
}

#[test]
fn files_in_the_project_are_not_copied_and_its_own_are_not_imported() {
    let mut studio = Studio::new();
    studio.write("content/main/sources/a.png", png(1, 0));
    studio.write("art/b.png", png(2, 0));
    assert_eq!(summary(&studio.import("content/main/sources")), ["a.png Imported decoded"]);
    assert_eq!(summary(&studio.import("")), ["b.png Imported decoded"]);
    assert_eq!(summary(&studio.import("")), ["b.png Unchanged"]);
    assert_eq!(summary(&studio.import("content")).len(), 2);
    assert_eq!(studio.db.search(&Search::all()).len(), 2);
    assert_mentions(
        studio.import("content/asset-project.json")[0].error.as_ref().unwrap(),
        &["the project's own"],
    );
}

#[test]
fn an_import_takes_a_folder_a_package_and_presets_and_is_one_step_of_undo() {
    let mut studio = Studio::new();
    studio.db.create_package("extra", "extra").unwrap();
    studio.db.add(Texture::default(), NewAsset::named("Tiles").id("tiles").template()).unwrap();
    studio.db.set("tiles", "settings.grid", json(r#"{"cell": [2, 2]}"#)).unwrap();
    studio.write("art/a.png", png(4, 0));
    studio.write("art/b.stl", STL);
    let import =
        Import::files([studio.path("art")]).folder("Levels/One").package("extra").preset("tiles");
    import.clone().run(&mut studio.db).unwrap();
    studio.db.undo().unwrap();
    assert_eq!(studio.db.search(&Search::all()).len(), 1);

    let id = studio.run(import).remove(0).id.unwrap();
    let info = studio.db.info(&id).unwrap();
    assert_eq!(
        (&*info.folder(), &*info.package, info.prototypes),
        ("Levels/One", "extra", vec!["tiles".into()])
    );
    assert_eq!(studio.files("content/extra/sources"), ["art/a.png", "art/b.stl"]);
    assert_eq!(studio.db.get::<Texture>(&id).unwrap().sprites.len(), 4);
    assert_eq!(studio.db.origin(&id, "image.width").unwrap(), Origin::Imported);
    assert_eq!(studio.db.origin(&id, "settings.grid").unwrap(), Origin::Inherited("tiles".into()));

    studio.db.set("tiles", "settings.grid.cell", json("[1, 1]")).unwrap();
    assert_mentions(
        &Import::changed().rebuild(&studio.db).unwrap()[0],
        &["a.png", "run `asset reimport`"],
    );
    assert_eq!(summary(&studio.reimport()), ["a.png Imported decoded", "b.stl Unchanged"]);
    assert_eq!(studio.db.get::<Texture>(&id).unwrap().sprites.len(), 16);
}

#[test]
fn touching_a_file_or_going_back_to_an_earlier_one_decodes_nothing() {
    let mut studio = Studio::new();
    studio.write("art/skin.png", png(1, 0));
    let id = studio.add("m.gltf", model("skin.png").text());
    let file = format!("content/{}", studio.db.info(&id).unwrap().file.display());
    let before = studio.read(&file);
    studio.write("art/skin.png", png(1, 0));
    assert_eq!(summary(&studio.import("art/m.gltf")), ["m.gltf Unchanged"]);
    studio.write("art/skin.png", png(1, 9));
    assert_eq!(summary(&studio.reimport()), ["m.gltf Imported decoded"]);
    studio.write("art/skin.png", png(1, 0));
    assert_eq!(summary(&studio.reimport()), ["m.gltf Imported"]);
    assert_eq!(studio.read(&file), before);
    assert_eq!(summary(&studio.run(Import::changed().force(true))), ["m.gltf Unchanged decoded"]);
}

#[test]
fn a_fresh_clone_rebuilds_its_buffers_and_checkouts_share_a_cache() {
    let mut studio = Studio::new();
    (0..8).for_each(|grey| studio.write(&format!("art/{grey}.png"), png(3, grey)));
    studio.import("art");
    let clones = ["one/content", "two/content", "three/content"].map(|it| studio.path(it));
    clones.iter().for_each(|it| clone_project(&studio.path("content"), it));
    let sharing =
        |root| Database::options().cache_folder(studio.path("shared")).open(root).unwrap();
    assert_mentions(&sharing(&clones[0]).check()[0], &["`asset reimport` rebuilds it"]);
    std::thread::scope(|scope| {
        for root in &clones[..2] {
            let mut db = sharing(root);
            scope.spawn(move || {
                assert!(
                    Import::changed()
                        .run(&mut db)
                        .unwrap()
                        .iter()
                        .all(|it| it.status == Status::Unchanged)
                );
                assert_eq!((db.check(), db.has_unsaved_changes()), (Vec::new(), false));
            });
        }
    });
    assert!(
        Import::changed().run(&mut sharing(&clones[2])).unwrap().iter().all(|it| !it.was_decoded)
    );
    let db = open(&clones[2]);
    assert_eq!((Import::changed().rebuild(&db).unwrap(), db.check()), (Vec::new(), Vec::new()));
}

#[test]
fn a_damaged_cache_is_only_rebuilt() {
    let mut studio = Studio::new();
    let id = studio.add("a.png", png(2, 7));
    studio
        .files("content/.cache")
        .iter()
        .for_each(|it| studio.write(&format!("content/.cache/{it}"), ""));
    assert_eq!(summary(&studio.reimport()), ["a.png Unchanged decoded"]);
    assert_eq!(
        studio.db.read_buffer(&studio.db.get::<Texture>(id).unwrap().image.pixels).unwrap()[..4],
        [7, 7, 7, 255]
    );
}

#[test]
fn a_package_that_keeps_its_buffers_needs_no_sources() {
    let mut studio = Studio::new();
    let id = studio.add("a.png", png(2, 7));
    studio.db.set_package_keeps_buffers("main", true).unwrap();
    assert_eq!(summary(&studio.reimport()), ["a.png Unchanged"]);
    ["art", "content/.cache", "content/main/sources"].into_iter().for_each(|it| studio.remove(it));
    assert_eq!(summary(&studio.reimport()), ["a.png Unchanged"]);
    assert_eq!(
        (Import::changed().rebuild(&studio.db).unwrap(), studio.db.check()),
        (Vec::new(), Vec::new())
    );
    assert_eq!(
        studio.db.read_buffer(&studio.db.get::<Texture>(id).unwrap().image.pixels).unwrap().len(),
        16
    );
}

#[test]
fn a_read_only_package_is_rebuilt_but_not_changed() {
    let mut studio = Studio::new();
    studio.add("a.png", png(2, 7));
    studio.db.set_package_read_only("main", true).unwrap();
    studio.remove("content/.cache");
    assert_eq!(summary(&studio.reimport()), ["a.png Unchanged decoded"]);
    assert_mentions(studio.refusal("a.png", png(3, 7)), &["read-only"]);
    assert_mentions(studio.refusal("b.png", png(3, 7)), &["read-only"]);
    assert_eq!(
        (studio.files("content/main/sources").len(), studio.read("content/main/sources/a.png")),
        (1, png(2, 7))
    );
}

#[test]
fn an_asset_written_by_hand_with_a_source_is_imported() {
    let mut studio = Studio::new();
    studio.write("content/main/sources/a.png", png(5, 0));
    studio.write(
        "content/main/assets/a.json",
        r#"{"id": "a", /* mine */ "type": "std.Texture", "source": "sources/a.png"}"#,
    );
    studio.reopen();
    assert_eq!(summary(&studio.reimport()), ["a.png Imported decoded"]);
    assert_eq!(studio.db.get::<Texture>("a").unwrap().image.width, 5);
    assert_mentions(
        String::from_utf8(studio.read("content/main/assets/a.json")).unwrap(),
        &["/* mine */"],
    );
}
