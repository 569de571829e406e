//! Models that name one image file.

use std::collections::BTreeSet;

use asset_import::media::{Bitmap, Material};
use asset_import::{Import, Status};
use asset_registry::{AssetId, Search};

use crate::rigging::result;
use crate::samples::{model, png};
use crate::studio::{Studio, clone_project, open};

const LARGEST: &str = "nodes.resize.max_size";

fn kit(count: usize) -> (Studio, Vec<AssetId>) {
    let mut studio = Studio::new();
    studio.write("art/textures/colours.png", png(8, 7));
    for number in 0..count {
        studio.write(
            &format!("art/models/part{number:02}.gltf"),
            model("../textures/colours.png").text(),
        );
    }
    // Some come together, and one later.
    let mut reports = studio.import("art/models/part00.gltf");
    reports.extend(studio.import("art/models").into_iter().skip(1));
    (studio, reports.into_iter().map(|report| report.id.unwrap()).collect())
}

fn texture_of(studio: &Studio, scene: &AssetId) -> AssetId {
    let material: Material = result(&studio.db, format!("{scene}/material/Paint"));
    material.maps["base_colour"].texture.id().clone()
}

fn width_in(studio: &Studio, scene: &AssetId) -> u32 {
    result::<Bitmap>(&studio.db, texture_of(studio, scene)).levels[0].width
}

fn textures(studio: &Studio) -> BTreeSet<AssetId> {
    let all = studio.db.search(&Search::all()).into_iter().map(|asset| asset.id);
    all.filter(|id| id.as_str().contains("/texture/")).collect()
}

#[track_caller]
fn assert_is_settled(studio: &mut Studio) {
    assert!(
        studio
            .reimport()
            .iter()
            .all(|report| !report.has_changed_assets() && report.status == Status::Unchanged)
    );
    assert_eq!(studio.db.check(), []);
    studio.remove_clone();
    clone_project(&studio.path("content"), &studio.path("clone"));
    assert_eq!(Import::changed().rebuild(&open(&studio.path("clone"))).unwrap(), []);
}

impl Studio {
    fn remove_clone(&self) {
        self.write("clone/x", "");
        self.remove("clone");
    }
}

#[test]
fn fifteen_models_share_one_texture_which_follows_its_file_and_keeps_its_edits() {
    let (mut studio, scenes) = kit(15);
    let shared = texture_of(&studio, &scenes[0]);
    assert_eq!(scenes.len(), 15);
    assert_eq!(textures(&studio), [shared.clone()].into());
    assert_is_settled(&mut studio);

    studio.db.set(&shared, LARGEST, 16).unwrap();
    studio.write("art/textures/colours.png", png(32, 9));
    studio.reimport();
    assert_eq!(textures(&studio), [shared].into());
    assert!(scenes.iter().all(|scene| width_in(&studio, scene) == 16));
    assert_is_settled(&mut studio);
}

#[test]
fn models_that_come_to_name_another_image_leave_the_rest_alone_and_take_the_edits_along() {
    for leaving in [&[0][..], &[2], &[0, 1]] {
        let (mut studio, scenes) = kit(3);
        let shared = texture_of(&studio, &scenes[0]);
        studio.db.set(&shared, LARGEST, 16).unwrap();
        studio.write("art/other/colours.png", png(32, 9));
        for number in leaving {
            studio.write(
                &format!("art/models/part{number:02}.gltf"),
                model("../other/colours.png").text(),
            );
        }
        studio.reimport();
        for (number, scene) in scenes.iter().enumerate() {
            let has_left = leaving.contains(&number);
            assert_eq!(width_in(&studio, scene), if has_left { 16 } else { 8 }, "{leaving:?}");
            assert_eq!(texture_of(&studio, scene) != shared, has_left);
        }
        assert_eq!(textures(&studio).len(), 2);
        assert_is_settled(&mut studio);
    }
}

#[test]
fn a_shared_texture_goes_only_with_its_last_model() {
    let (mut studio, scenes) = kit(3);
    let shared = texture_of(&studio, &scenes[0]);
    for scene in &scenes[..2] {
        studio.db.remove(&[scene]).unwrap();
        assert_is_settled(&mut studio);
        assert_eq!(texture_of(&studio, &scenes[2]), shared);
    }
    studio.db.remove(&[&scenes[2]]).unwrap();
    assert_eq!(studio.db.search(&Search::all()), []);
}

#[test]
fn a_model_that_moves_to_another_package_gets_a_texture_there() {
    let (mut studio, scenes) = kit(2);
    let shared = texture_of(&studio, &scenes[0]);
    studio.db.create_package("dlc", "dlc").unwrap();
    studio.db.set(&shared, LARGEST, 4).unwrap();
    studio.db.move_to_package(&scenes[0], "dlc").unwrap();
    studio.reimport();
    for (scene, package) in scenes.iter().zip(["dlc", "main"]) {
        assert_eq!(studio.db.info(texture_of(&studio, scene)).unwrap().package, package);
        assert_eq!(width_in(&studio, scene), 4);
    }
    assert_is_settled(&mut studio);
}

#[test]
fn a_like_file_and_another_way_to_sample_are_not_shared() {
    let (mut studio, scenes) = kit(1);
    studio.write("art/textures/copy.png", png(8, 7));
    let like = studio.add("models/like.gltf", model("../textures/copy.png").text());
    let mut sharp = model("../textures/colours.png");
    sharp.json["textures"][0]["sampler"] =
        sharp.add("samplers", serde_json::json!({"magFilter": 9728})).into();
    let sharp = studio.add("models/sharp.gltf", sharp.text());
    let all: BTreeSet<_> =
        [&scenes[0], &like, &sharp].map(|scene| texture_of(&studio, scene)).into();
    assert_eq!(all.len(), 3);
}
