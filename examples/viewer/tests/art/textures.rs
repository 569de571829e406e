//! Textures, atlases, sounds and fonts.

use bevy::audio::{Decodable, Source};
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;

use crate::sources::{of_the_game, png};
use crate::studio::Studio;

#[test]
fn an_image_keeps_its_handle_through_a_reimport() {
    let mut studio = Studio::new();
    let id = studio.import(&png(studio.path("wall.png"), 16, [200, 30, 30])).id.unwrap();
    let handle = studio.content().image(&id);
    let image = studio.asset(&handle);
    assert_eq!(image.texture_descriptor.format, TextureFormat::Rgba8UnormSrgb);
    assert_eq!(image.data.as_ref().unwrap()[..4], [200, 30, 30, 255]);

    studio.import(&png(studio.path("wall.png"), 32, [10, 20, 250]));
    assert_eq!(studio.content().image(&id), handle);
    let image = studio.asset(&handle);
    assert_eq!(image.size(), UVec2::new(32, 16));
    assert_eq!(image.data.as_ref().unwrap()[..4], [10, 20, 250, 255]);
}

#[test]
fn a_texture_that_is_no_colour_is_linear() {
    let mut studio = Studio::new();
    let id = studio.import(&png(studio.path("wall.png"), 16, [128, 128, 255])).id.unwrap();
    let handle = studio.content().image(&id);
    studio.set(id.as_str(), "settings.usage", r#""NormalMap""#);
    assert_eq!(studio.asset(&handle).texture_descriptor.format, TextureFormat::Rgba8Unorm);
}

#[test]
fn an_atlas_follows_its_sheet() {
    let mut studio = Studio::new();
    let id = studio.import(&png(studio.path("sheet.png"), 32, [0; 3])).id.unwrap();
    studio.set(id.as_str(), "settings.grid", r#"{"cell": [16, 16]}"#);
    let atlas = studio.content().atlas(&id);
    assert_eq!(
        studio.asset(&atlas).textures,
        [URect::new(0, 0, 16, 16), URect::new(16, 0, 32, 16)]
    );
    let second = studio.content().sprite(&id, "1");
    assert_eq!(studio.asset(&second.layout).textures[second.index], URect::new(16, 0, 32, 16));

    studio.set(id.as_str(), "settings.grid", r#"{"cell": [8, 16]}"#);
    assert_eq!(studio.asset(&atlas).len(), 4);
    assert_eq!(studio.asset(&second.layout).textures[second.index], URect::new(8, 0, 16, 16));
}

#[test]
fn bevy_decodes_the_samples_of_the_source() {
    let mut studio = Studio::new();
    let id = studio.import(&of_the_game("coin.wav")).id.unwrap();
    let handle = studio.content().sound(&id);
    let ours = studio.asset(&handle).decoder();
    let theirs =
        AudioSource { bytes: std::fs::read(of_the_game("coin.wav")).unwrap().into() }.decoder();
    assert_eq!(ours.sample_rate(), theirs.sample_rate());
    assert_eq!(ours.collect::<Vec<_>>(), theirs.collect::<Vec<_>>());
}

#[test]
fn a_font_has_the_bytes_of_its_file() {
    let mut studio = Studio::new();
    let id = studio.import(&of_the_game("pixel.ttf")).id.unwrap();
    let handle = studio.content().font(&id);
    assert_eq!(
        studio.asset(&handle).data.as_ref(),
        std::fs::read(of_the_game("pixel.ttf")).unwrap()
    );
}

#[test]
fn art_that_is_missing_or_of_another_kind_is_reported_once() {
    let mut studio = Studio::new();
    let sound = studio.import(&of_the_game("coin.wav")).id.unwrap();
    let _held = [studio.content().image(&sound), studio.content().image("nothing")];
    studio.settle();
    let complaints = studio.complaints();
    assert_eq!(complaints.len(), 2, "{complaints:?}");
    assert!(complaints.iter().any(|text| text.contains("found a `std.Sound`")), "{complaints:?}");
    assert!(complaints.iter().any(|text| text.contains("`nothing`")), "{complaints:?}");
}
