//! What the renderer draws.

use std::process::Command;

use crate::sources::flag;
use crate::studio::Studio;

#[test]
#[ignore = "it needs a display and Vulkan"]
fn a_posed_model_looks_as_it_does_through_the_loader_of_bevy() {
    let mut studio = Studio::new();
    let file = flag(studio.path("flag.gltf"), 2.0);
    let id = studio.import(&file).entity.unwrap();
    let picture = |source: &[&str], time: &str| {
        let shot = studio.path("shot.png");
        let mut viewer = Command::new(env!("CARGO_BIN_EXE_viewer"));
        assert!(
            viewer
                .args(source)
                .args(["--time", time, "--shot"])
                .arg(&shot)
                .status()
                .unwrap()
                .success()
        );
        image::open(shot).unwrap().into_rgb8()
    };
    let share_that_differs = |left: &[u8], right: &[u8]| {
        let differing = left.iter().zip(right).filter(|(left, right)| left.abs_diff(**right) > 8);
        differing.count() as f32 / left.len() as f32
    };
    let ours = picture(&[studio.path("content").to_str().unwrap(), id.as_str()], "0.5");
    let theirs = |time| picture(&[file.to_str().unwrap()], time);
    assert!(share_that_differs(&ours, &theirs("0.5")) < 0.002);
    assert!(share_that_differs(&ours, &theirs("0")) > 0.02);
}
