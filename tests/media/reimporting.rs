//! Assets follow their sources, and edits survive.

use std::time::{Duration, Instant};

use asset_import::media::{DccAsset, Texture};
use asset_import::{Import, Report, SourceWatcher, Status};
use asset_registry::merge::{MergeOptions, merge_files};
use asset_registry::{AssetId, Database, Origin, Search};
use serde_json::json;

use crate::samples::{Gltf, model, png};
use crate::studio::{Studio, assert_mentions, clone_project, open, summary};

fn width(studio: &Studio, id: &AssetId) -> u32 {
    studio.db.get::<Texture>(id).unwrap().image.width
}

/// A mesh for each name and size.
fn meshes(parts: &[(&str, f32)]) -> String {
    let file = Gltf::of(|file| {
        for (name, size) in parts {
            let material = file
                .add("materials", json!({"name": name, "emissiveFactor": [size / 100.0, 0, 0]}));
            file.triangle(name, *size, Some(material));
        }
    });
    file.text()
}

/// The size of the triangle on each node that is hidden.
fn hidden_sizes(studio: &Studio, id: &AssetId) -> Vec<f32> {
    let scene = studio.db.get::<DccAsset>(id).unwrap();
    let size = |key: &String| {
        let mesh = scene.meshes.iter().find(|it| it.key == *key).unwrap();
        mesh.primitives[0].attributes["POSITION"]
            .read(&studio.db.read_buffer(&mesh.buffer).unwrap())
            .unwrap()
            .values[3]
    };
    scene.nodes.iter().filter(|it| it.is_hidden).map(|it| size(it.mesh.as_ref().unwrap())).collect()
}

#[test]
fn edits_follow_their_parts_when_those_are_reordered_changed_or_renamed() {
    type Parts<'a> = &'a [(&'a str, f32)];
    let cases: [(Parts<'_>, Parts<'_>, f32); 6] = [
        (&[("A", 1.0), ("B", 2.0)], &[("New", 7.0), ("B", 5.0), ("A", 6.0)], 6.0),
        (&[("A", 1.0), ("B", 2.0)], &[("B", 1.0), ("A", 2.0)], 2.0),
        (&[("", 1.0), ("", 2.0), ("", 3.0)], &[("", 3.0), ("", 2.0), ("", 1.0)], 1.0),
        (&[("Same", 1.0), ("Same", 2.0)], &[("Same", 2.0), ("Same", 1.0)], 1.0),
        (&[("Same", 1.0), ("Same", 2.0)], &[("Same", 2.0), ("Same", 9.0)], 9.0),
        (&[("A", 1.0), ("B", 2.0)], &[("B", 2.0), ("Renamed", 1.0)], 1.0),
    ];
    for (before, after, size) in cases {
        let mut studio = Studio::new();
        let id = studio.add("m.gltf", meshes(before));
        let hide = |scene: &mut DccAsset| {
            (scene.nodes[0].is_hidden, scene.materials[0].surface.roughness) = (true, 0.5)
        };
        studio.db.edit(&id, hide).unwrap();
        assert_eq!(studio.add("m.gltf", meshes(after)), id);
        assert_eq!(hidden_sizes(&studio, &id), [size], "{after:?}");
        let scene = studio.db.get::<DccAsset>(&id).unwrap();
        let rough: Vec<f32> = scene
            .materials
            .iter()
            .filter(|it| it.surface.roughness == 0.5)
            .map(|it| it.surface.emissive[0])
            .collect();
        assert_eq!(
            (rough, scene.nodes.len(), studio.db.check()),
            (vec![size / 100.0], after.len(), Vec::new()),
            "{after:?}"
        );
    }
}

#[test]
fn an_edit_of_a_part_that_is_gone_is_kept_and_an_edit_can_be_reverted() {
    let mut studio = Studio::new();
    let id = studio.add("m.gltf", meshes(&[("A", 1.0), ("B", 2.0)]));
    studio.db.set(&id, "nodes.A.is_hidden", true).unwrap();
    let child = studio.db.derive(&id, "Child").unwrap();
    studio.add("m.gltf", meshes(&[("B", 2.0), ("C", 3.0)]));
    assert_eq!((hidden_sizes(&studio, &id), studio.db.check().len()), (Vec::new(), 1));
    studio.add("m.gltf", meshes(&[("A", 4.0), ("B", 2.0)]));
    assert_eq!([hidden_sizes(&studio, &id), hidden_sizes(&studio, &child)], [[4.0]; 2]);
    assert_eq!(studio.db.origin(&id, "nodes.A.is_hidden").unwrap(), Origin::Own);
    studio.db.revert(&id, "nodes.A.is_hidden").unwrap();
    assert_eq!(hidden_sizes(&studio, &child), [0.0; 0]);
}

#[test]
fn a_changed_texture_or_buffer_reimports_its_model_and_nothing_else() {
    let mut studio = Studio::new();
    for name in ["a", "b"] {
        let file = model(&format!("{name}.png"));
        studio.write(&format!("art/{name}.png"), png(1, 0));
        studio.write(&format!("art/{name}.bin"), &file.buffer);
        studio.add(&format!("{name}.gltf"), file.text_with(&format!("{name}.bin")));
    }
    studio.write("art/a.png", png(2, 0));
    assert_eq!(summary(&studio.reimport()), ["a.gltf Imported decoded", "b.gltf Unchanged"]);
    studio.write("content/main/sources/b.bin", [0; 60]);
    assert_eq!(summary(&studio.reimport()), ["a.gltf Unchanged", "b.gltf Imported decoded"]);
    assert_eq!(summary(&studio.import("art/b.gltf")), ["b.gltf Unchanged"]);
    studio.write("art/a.png", png(3, 0));
    assert_eq!(
        summary(&studio.import("art/a.png")),
        ["a.png Imported decoded", "a.gltf Imported decoded"]
    );
}

#[test]
fn a_missing_texture_is_a_warning_until_it_appears() {
    let mut studio = Studio::new();
    let report = studio.try_add("m.gltf", model("C:/Users/artist/skin.png").text());
    assert_eq!(
        (report.status, &report.warnings[..]),
        (Status::Imported, &["the file `C:/Users/artist/skin.png` is missing".to_owned()][..])
    );
    assert_eq!(studio.reimport()[0].warnings, report.warnings);
    studio.write("art/Textures/skin.png", png(2, 0));
    let report = studio.reimport().remove(0);
    assert_eq!((report.status, report.warnings.len()), (Status::Imported, 0));
}

#[test]
fn a_source_that_is_moved_keeps_its_asset() {
    let mut studio = Studio::new();
    let id = studio.add("a.png", png(1, 0));
    studio.db.rename(&id, "Mine").unwrap();
    studio.rename("art/a.png", "art/moved/b.png");
    assert_eq!(studio.import("art/moved")[0].id.as_ref(), Some(&id));
    studio.write("art/moved/b.png", png(2, 0));
    studio.reimport();
    assert_eq!(width(&studio, &id), 2);

    studio.rename("content/main/sources/Mine.png", "content/main/sources/ui/c.png");
    assert_eq!(summary(&studio.reimport()), ["c.png Imported"]);
    studio.remove("content/main/sources/ui");
    studio.write("content/main/sources/hud/c.png", png(3, 0));
    assert_eq!(summary(&studio.reimport()), ["c.png Imported decoded"]);
    studio.rename("content/main/sources/hud/c.png", "content/main/sources/d.png");
    assert_eq!(studio.import("content/main/sources")[0].id.as_ref(), Some(&id));
    let all = studio.db.search(&Search::all());
    assert_eq!(
        (all.len(), &*all[0].name, all[0].source.as_deref(), width(&studio, &id)),
        (1, "Mine", Some("sources/d.png"), 3)
    );
}

#[test]
fn a_model_that_is_moved_with_its_texture_still_follows_it() {
    let mut studio = Studio::new();
    studio.write("art/old/skin.png", png(1, 0));
    let id = studio.add("old/m.gltf", model("skin.png").text());
    let skin = |studio: &Studio| {
        studio.db.get::<DccAsset>(&id).unwrap().images[0].image.as_ref().unwrap().width
    };
    studio.rename("art/old", "art/new");
    studio.import("art/new/m.gltf");
    studio.write("art/new/skin.png", png(2, 0));
    studio.reimport();
    assert_eq!(skin(&studio), 2);
    studio.remove("art");
    ["m.gltf", "skin.png"].into_iter().for_each(|it| {
        studio
            .rename(&format!("content/main/sources/{it}"), &format!("content/main/sources/in/{it}"))
    });
    studio.write("content/main/sources/in/skin.png", png(3, 0));
    studio.reimport();
    assert_eq!(skin(&studio), 3);
}

#[test]
fn a_failed_import_keeps_the_last_good_result_and_its_source() {
    let mut studio = Studio::new();
    let id = studio.add("a.png", png(4, 0));
    assert_eq!(studio.try_add("a.png", &png(5, 0)[..40]).id.as_ref(), Some(&id));
    assert_eq!(summary(&studio.reimport()), ["a.png Failed decoded"]);
    assert_eq!((width(&studio, &id), studio.read("content/main/sources/a.png")), (4, png(4, 0)));
    ["art", "content/main/sources"].into_iter().for_each(|it| studio.remove(it));
    assert_mentions(studio.reimport()[0].error.as_ref().unwrap(), &["sources/a.png", "is missing"]);
    assert_eq!((width(&studio, &id), studio.db.check()), (4, Vec::new()));
}

#[test]
fn no_original_overwrites_work_in_the_project() {
    let mut studio = Studio::new();
    let id = studio.add("a.png", png(1, 0));
    clone_project(&studio.path("content"), &studio.path("branch"));
    studio.add("a.png", png(2, 0));

    // A colleague whose original is older, and then a switch to the earlier branch.
    clone_project(&studio.path("content"), &studio.path("colleague/content"));
    studio.write("colleague/art/a.png", png(1, 0));
    let report =
        Import::changed().run(&mut open(&studio.path("colleague/content"))).unwrap().remove(0);
    assert_mentions(&report.warnings[0], &["differs from the project's copy"]);
    assert_eq!(studio.read("colleague/content/main/sources/a.png"), png(2, 0));
    clone_project(&studio.path("branch"), &studio.path("content"));
    studio.reopen();
    assert_eq!(
        (summary(&studio.reimport()), width(&studio, &id)),
        (vec!["a.png Unchanged".to_owned()], 1)
    );

    studio.write("content/main/sources/a.png", png(7, 0));
    assert_mentions(
        &studio.try_add("a.png", png(3, 0)).warnings[0],
        &["was edited too", "a.png.edited"],
    );
    assert_eq!(
        (width(&studio, &id), studio.read("content/main/sources/a.png.edited")),
        (3, png(7, 0))
    );
}

#[test]
fn a_type_can_report_what_would_be_replaced_and_wait() {
    let mut studio = Studio::new();
    studio.db.set_confirm_reimport("std.DccAsset", true).unwrap();
    let (id, old) = (studio.add("m.gltf", meshes(&[("A", 1.0)])), meshes(&[("A", 1.0)]));
    studio.add("t.png", png(1, 0));
    studio.db.set(&id, "materials.A.surface.emissive", crate::studio::json("[1, 1, 1]")).unwrap();
    studio.db.set(&id, "nodes.A.is_hidden", true).unwrap();
    studio.write("art/m.gltf", meshes(&[("A", 2.0)]));
    studio.write("art/t.png", png(2, 0));
    let reports = studio.reimport();
    assert_eq!(summary(&reports), ["m.gltf Waiting decoded", "t.png Imported decoded"]);
    let changed: Vec<String> = reports[0].changes.iter().map(|it| it.path.to_string()).collect();
    assert_mentions(changed.join(" "), &["meshes.A.buffer", "materials.A.surface.emissive"]);
    assert_eq!(
        reports[0].edits.iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["materials.A.surface.emissive"]
    );
    assert_eq!(
        (hidden_sizes(&studio, &id), studio.read("content/main/sources/m.gltf")),
        (vec![1.0], old.into_bytes())
    );
    assert_eq!(summary(&studio.run(Import::assets([&id]).confirmed(true))), ["m.gltf Imported"]);
    assert_eq!(hidden_sizes(&studio, &id), [2.0]);
}

#[test]
fn a_duplicate_and_a_moved_asset_follow_the_source_too() {
    let mut studio = Studio::new();
    let id = studio.add("a.png", png(1, 0));
    let copy = studio.db.duplicate(&id, "Copy").unwrap();
    studio.db.create_package("other", "other").unwrap();
    studio.db.move_to_package(&id, "other").unwrap();
    studio.add("a.png", png(2, 0));
    assert_eq!([width(&studio, &id), width(&studio, &copy)], [2, 2]);
}

#[test]
fn two_branches_that_both_reimport_merge_and_are_put_right_by_the_next_reimport() {
    let mut studio = Studio::new();
    let id = studio.add("a.png", png(2, 0));
    let file = format!("content/{}", studio.db.info(&id).unwrap().file.display());
    studio.write("base.json", studio.read(&file));
    studio.with::<Texture>(&id, "grid", r#"{"cell": [1, 1]}"#);
    studio.write("theirs.json", studio.read(&file));
    studio.write(&file, studio.read("base.json"));
    studio.reopen();
    studio.add("a.png", png(3, 0));
    let conflicts = merge_files(
        studio.path("base.json"),
        studio.path(&file),
        studio.path("theirs.json"),
        &MergeOptions::default(),
    );
    assert_eq!(conflicts.unwrap().len(), 0);
    studio.reopen();
    studio.reimport();
    assert_eq!(studio.db.get::<Texture>(&id).unwrap().sprites.len(), 9);
}

fn next_reports(watcher: &mut SourceWatcher, db: &mut Database) -> Vec<Report> {
    let start = Instant::now();
    loop {
        let reports = watcher.update(db).unwrap();
        if !reports.is_empty() {
            return reports;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "nothing was imported");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_watcher_follows_originals_copies_settings_moves_and_new_files() {
    let mut studio = Studio::new();
    let id = studio.add("a.png", png(1, 0));
    let mut watcher = Import::changed().watch(&mut studio.db).unwrap();
    let mut next = |studio: &mut Studio| summary(&next_reports(&mut watcher, &mut studio.db));
    studio.write("art/a.png", png(2, 0));
    assert_eq!(
        (next(&mut studio), width(&studio, &id)),
        (vec!["a.png Imported decoded".to_owned()], 2)
    );
    studio.write("content/main/sources/a.png", "broken");
    assert_eq!(next(&mut studio), ["a.png Failed decoded"]);
    studio.write("content/main/sources/new/b.png", png(3, 0));
    assert_eq!(next(&mut studio), ["b.png Imported decoded"]);
    studio.write("content/main/sources/a.png", png(4, 0));
    assert_eq!(next(&mut studio), ["a.png Imported decoded"]);
    studio.db.set(&id, "settings.premultiply", true).unwrap();
    assert_eq!(next(&mut studio), ["a.png Imported decoded"]);
    studio.rename("content/main/sources/a.png", "content/main/sources/new/c.png");
    assert_eq!(next(&mut studio), ["c.png Imported"]);
    assert_eq!((studio.db.search(&Search::all()).len(), width(&studio, &id)), (2, 4));
}

#[test]
fn a_watcher_follows_a_folder_of_originals_that_is_made_again() {
    let mut studio = Studio::new();
    let id = studio.add("out/a.png", png(1, 0));
    studio.remove("art/out");
    let mut watcher = Import::changed().watch(&mut studio.db).unwrap();
    while watcher.job().is_some() {
        watcher.update(&mut studio.db).unwrap();
    }
    studio.write("art/out/a.png", png(2, 0));
    next_reports(&mut watcher, &mut studio.db);
    assert_eq!(width(&studio, &id), 2);
}

#[test]
fn a_copy_that_a_power_cut_has_torn_is_made_again_and_an_edit_is_not() {
    let (whole, copy) = ("a = 1\nb = 2\n", "content/main/sources/a.lua");
    for (left, keeps_time, wanted) in [
        ("", true, whole),
        ("a = 1\n", true, whole),
        ("a = 1\n\0\0\0\0\0\0", true, whole),
        ("a = 1\n", false, "a = 1\n"),
        ("a = 3\n", true, "a = 3\n"),
    ] {
        let mut studio = Studio::new();
        let id = studio.add("a.lua", whole);
        let time = studio.path(copy).metadata().unwrap().modified().unwrap();
        studio.write(copy, left);
        let later = Duration::from_secs(u64::from(!keeps_time));
        std::fs::File::options()
            .write(true)
            .open(studio.path(copy))
            .unwrap()
            .set_modified(time + later)
            .unwrap();
        studio.reimport();
        assert_eq!(studio.db.get::<asset_import::media::Script>(id).unwrap().text, wanted);
        assert_eq!(studio.read(copy), wanted.as_bytes());
        assert!(left == wanted || studio.read(&format!("{copy}.edited")) == left.as_bytes());
    }
}

#[test]
fn an_imported_edit_is_not_taken_for_torn_when_all_files_get_one_time() {
    let (mut studio, copy) = (Studio::new(), "content/main/sources/a.lua");
    studio.add("a.lua", "a = 1\nb = 2\n");
    studio.write(copy, "a = 1\n");
    studio.reimport();
    for file in [copy, "art/a.lua"] {
        let file = std::fs::File::options().write(true).open(studio.path(file)).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    assert_eq!(
        (summary(&studio.reimport()), studio.read(copy)),
        (vec!["a.lua Unchanged".into()], "a = 1\n".into())
    );
}
