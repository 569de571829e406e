//! An imported asset, its source and what was made from it are one thing.

use asset_import::Status;
use asset_import::components::{Link, Render};
use asset_import::media::Texture;
use asset_registry::{AssetId, AssetInfo, Entity, ErrorKind, NewAsset, Search};
use serde_json::json;

use crate::samples::{Gltf, model, png};
use crate::studio::{Studio, assert_mentions, json};

fn with_ship() -> (Studio, AssetId) {
    let mut studio = Studio::new();
    studio.db.create_package("dlc", "dlc").unwrap();
    studio.write("art/skin.png", png(4, 10));
    let ship = studio.add("ship.gltf", model("skin.png").text());
    studio.remove("art");
    (studio, ship)
}

fn listed(studio: &Studio) -> Vec<AssetInfo> {
    studio.db.search(&Search::all())
}

#[track_caller]
fn assert_is_up_to_date(studio: &mut Studio) {
    assert!(studio.reimport().iter().all(|report| report.status == Status::Unchanged));
    assert_eq!(studio.db.check(), []);
}

#[test]
fn a_model_moves_and_is_renamed_with_its_source_and_its_parts() {
    let (mut studio, ship) = with_ship();
    studio.db.move_to_package(&ship, "dlc").unwrap();
    studio.db.move_to_folder(&ship, "Fleet").unwrap();
    studio.db.rename(&ship, "galleon").unwrap();
    studio.db.save().unwrap();
    for asset in listed(&studio) {
        let folder = if asset.id == ship { "Fleet" } else { "Fleet/galleon-resources" };
        assert_eq!((&*asset.package, &*asset.folder()), ("dlc", folder));
    }
    assert_eq!(studio.db.info(format!("{ship}/entity")).unwrap().name, "galleon");
    assert_eq!(studio.files("content/dlc/sources"), ["galleon.gltf", "skin.png"]);
    assert_eq!(studio.files("content/main/sources"), [""; 0]);

    (0..3).for_each(|_| assert!(studio.db.undo().unwrap()));
    studio.db.save().unwrap();
    assert_eq!(studio.files("content/main/sources"), ["ship.gltf", "skin.png"]);
    assert_is_up_to_date(&mut studio);
}

#[test]
fn a_move_takes_no_other_assets_source() {
    let (mut studio, ship) = with_ship();
    studio.write("content/dlc/sources/skin.png", png(8, 99));
    let other = studio.import("content/dlc/sources/skin.png").remove(0).id.unwrap();
    studio.db.move_to_package(&ship, "dlc").unwrap();
    assert_is_up_to_date(&mut studio);
    assert_is_up_to_date(&mut studio);
    assert_eq!(studio.db.get::<Texture>(other).unwrap().image.width, 8);
    assert_eq!(studio.files("content/dlc/sources").len(), 3);
}

#[test]
fn a_model_is_removed_with_its_parts_and_its_source_can_come_back() {
    let (mut studio, ship) = with_ship();
    let skin = studio.import("content/main/sources/skin.png").remove(0).id.unwrap();
    let user = studio.db.derive(format!("{ship}/entity"), "Flagship").unwrap();
    assert_eq!(studio.db.remove(&[&ship]).unwrap_err().kind(), ErrorKind::InUse);
    studio.db.remove(&[&ship, &user]).unwrap();
    studio.db.save().unwrap();
    assert_eq!(listed(&studio).into_iter().map(|asset| asset.id).collect::<Vec<_>>(), [skin]);
    assert_eq!(
        studio.files("content/main/sources"),
        [".removed/.gitignore", ".removed/ship.gltf", "skin.png"]
    );
    studio.db.undo().unwrap();
    studio.db.save().unwrap();
    assert_is_up_to_date(&mut studio);
}

#[test]
fn a_lost_source_is_found_by_name_only_among_unused_files_and_with_a_warning() {
    let (mut studio, _) = with_ship();
    studio.write("content/main/sources/rock/skin.png", png(2, 1));
    let rock = studio.import("content/main/sources/rock/skin.png").remove(0).id.unwrap();
    studio.remove("content/main/sources/rock");
    let report_of_rock = |studio: &mut Studio| {
        studio.reimport().into_iter().find(|report| report.id.as_ref() == Some(&rock)).unwrap()
    };
    assert_eq!(report_of_rock(&mut studio).status, Status::Failed);
    studio.write("content/main/sources/stone/skin.png", png(16, 1));
    assert_mentions(&report_of_rock(&mut studio).warnings[0], &["rock/skin.png", "has that name"]);
}

#[test]
fn two_imports_of_one_file_from_two_branches_are_reported() {
    let mut studio = Studio::new();
    let first = studio.add("a.png", png(2, 1));
    studio.db.duplicate(&first, "On purpose").unwrap();
    assert_eq!(studio.db.check(), []);
    let twin = studio.db.duplicate(&first, "a").unwrap();
    assert_mentions(&studio.db.check()[0], &[first.as_str(), twin.as_str()]);
}

#[test]
fn a_node_keeps_its_overrides_when_it_is_renamed_and_changed_at_once() {
    let yard = |nodes: &serde_json::Value| {
        let mut file: serde_json::Value = Gltf::of(|file| {
            file.triangle("Slab", 1.0, None);
            file.triangle("Box", 2.0, None);
        })
        .text()
        .parse()
        .unwrap();
        let tops = (0..nodes.as_array().unwrap().len())
            .filter(|top| *top > 0 || nodes[2]["children"].is_null());
        file["scenes"] = json!([{"nodes": tops.collect::<Vec<_>>()}]);
        file["nodes"] = nodes.clone();
        file.to_string()
    };
    let other = json!({"name": "Crate", "mesh": 1});
    for nodes in [
        json!([{"name": "Gate", "mesh": 0, "translation": [1, 0, 0]}, other]),
        json!([{"name": "Gate", "mesh": 0}, other, {"name": "Props", "children": [0]}]),
        json!([{"name": "Gate", "mesh": 0}, other, {"name": "Door", "mesh": 1}]),
    ] {
        let mut studio = Studio::new();
        let id = studio.add("yard.gltf", yard(&json!([{"name": "Door", "mesh": 0}, other])));
        let entity = format!("{id}/entity");
        studio
            .db
            .set(&entity, r#"children.Door.components["std.Render"].is_hidden"#, true)
            .unwrap();
        studio.add("yard.gltf", yard(&nodes));
        let entity = studio.db.get::<Entity>(entity).unwrap();
        let hidden = entity
            .children()
            .filter_map(|(_, child)| child.find::<Render>())
            .filter(|render| render.is_hidden);
        assert_eq!(
            hidden.map(|render| render.model.id().to_string()).collect::<Vec<_>>(),
            [format!("{id}/mesh/Slab")]
        );
    }
}

#[test]
fn a_prefab_that_is_made_of_a_placed_entity_stands_at_the_origin() {
    let mut studio = Studio::new();
    let scene = studio.db.add(Entity::new(), "Level").unwrap();
    let placed = r#"{"components": {"std.Link": {"pose": {"translation": [7, 1, 0]}}}}"#;
    studio.db.set(&scene, "children.rock", json(placed)).unwrap();
    let prefab = studio.db.extract(&scene, "children.rock", NewAsset::named("Rock")).unwrap();
    let position = |entity: &Entity| entity.find::<Link>().unwrap().pose.translation;
    assert_eq!(position(&studio.db.get(&prefab).unwrap()), [0.0; 3]);
    let scene = studio.db.get::<Entity>(scene).unwrap();
    let rock = scene.child("rock").unwrap();
    assert_eq!((position(rock), rock.instance_of()), ([7.0, 1.0, 0.0], Some(&prefab)));
}

#[test]
fn a_lost_source_is_not_replaced_by_another_packages_of_its_name() {
    let (mut studio, _) = with_ship();
    let ids = [("main", 2), ("dlc", 8)].map(|(package, side)| {
        let file = format!("content/{package}/sources/icon.png");
        studio.write(&file, png(side, 1));
        studio.import(&file).remove(0).id.unwrap()
    });
    studio.remove("content/main/sources/icon.png");
    assert!(studio.reimport().iter().any(|report| report.status == Status::Failed));
    assert_eq!(ids.map(|id| studio.db.get::<Texture>(id).unwrap().image.width), [2, 8]);
}

#[test]
fn a_sprite_keeps_its_overrides_when_it_is_renamed_and_a_newcomer_takes_its_name() {
    let mut studio = Studio::new();
    studio.write("art/icons/sword.png", png(4, 10));
    studio.write("art/icons/shield.png", png(4, 20));
    let atlas = studio.add("all.sprites", "icons/\n");
    let slow = studio.db.derive(&atlas, "Slow").unwrap();
    studio.db.set(&atlas, "sprites.sword.pivot", json("[1, 2]")).unwrap();
    studio.db.set(&slow, "sprites.sword.duration", 3).unwrap();

    studio.rename("art/icons/sword.png", "art/icons/blade.png");
    studio.write("art/icons/sword.png", png(9, 30));
    studio.import("art/all.sprites");
    let texture = studio.db.get::<Texture>(&slow).unwrap();
    let edited =
        texture.sprites.iter().filter(|sprite| sprite.pivot.is_some() || sprite.duration.is_some());
    let edited: Vec<_> =
        edited.map(|sprite| (&*sprite.name, sprite.pivot, sprite.duration)).collect();
    assert_eq!(
        (edited, studio.db.check()),
        (vec![("blade", Some([1.0, 2.0]), Some(3.0))], Vec::new())
    );
}
