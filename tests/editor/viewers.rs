//! Hearing and seeing media.

use std::collections::HashSet;
use std::path::Path;

use asset_editor::egui::{FontDefinitions, Key, Modifiers};
use serde_json::json;

use crate::desk::Desk;

/// Imports a file and shows the asset with this name.
fn view(desk: &mut Desk, file: &Path, name: &str) {
    desk.press(Modifiers::COMMAND, Key::I).write(&file.display().to_string()).click("Start Import");
    desk.save().double_click(name);
}

fn viewing_orchards(file: &str, name: &str) -> Desk {
    let sources = "../../asset-macroquad/example/content/main/sources";
    let mut desk = Desk::new();
    view(&mut desk, &Path::new(env!("CARGO_MANIFEST_DIR")).join(sources).join(file), name);
    desk
}

#[test]
fn a_sound_plays_or_says_that_there_is_no_device() {
    let mut desk = viewing_orchards("pick.wav", "pick");
    assert!(desk.has("Wave") && desk.mentions("0.00 of "));
    desk.node("Play").click();
    desk.until(|desk| desk.has("Stop") || desk.mentions("no sound device"));
}

#[test]
fn a_font_sets_what_is_typed_and_names_what_it_lacks() {
    let mut desk = Desk::new();
    let file = desk.path("light.ttf");
    std::fs::write(&file, FontDefinitions::default().font_data["Ubuntu-Light"].bytes()).unwrap();
    view(&mut desk, &file, "light");
    assert!(!desk.start_typing("Sample", "AB").mentions("This font lacks"));
    assert!(desk.write("🔒").has("This font lacks 🔒") && desk.has("Set sample"));
}

#[test]
fn a_map_shows_its_tiles() {
    let desk = viewing_orchards("orchard.tmx", "orchard");
    let picture = desk.image("view");
    let green = picture.pixels().iter().filter(|pixel| pixel.g() > pixel.b().saturating_add(30));
    assert!(green.count() > picture.pixels().len() / 10);
}

#[test]
fn a_texture_shows_its_channels_levels_and_size() {
    let mut desk = Desk::new();
    // The header of a DDS of 8 × 8 with four levels.
    let mut words = [0_u32; 37];
    words[..8].copy_from_slice(&[u32::from_le_bytes(*b"DDS "), 124, 0x2_1007, 8, 8, 0, 0, 4]);
    words[19..22].copy_from_slice(&[32, 4, u32::from_le_bytes(*b"DX10")]);
    words[32..36].copy_from_slice(&[29, 3, 0, 1]);
    let (file, header) = (desk.path("rust.dds"), words.map(u32::to_le_bytes));
    std::fs::write(&file, [header.as_flattened(), &[200, 90, 10, 255].repeat(85)].concat())
        .unwrap();
    view(&mut desk, &file, "rust");
    assert!(desk.mentions("8 × 8") && desk.mentions("340 bytes"), "{:?}", desk.labels());
    assert_eq!(desk.image("texture").pixels()[0].to_array(), [200, 90, 10, 255]);
    desk.click("Channel R").click("Channel B").click("Channel A");
    assert_eq!(desk.image("texture").pixels()[0].to_array(), [90, 90, 90, 255]);
    assert_eq!(desk.click("Mipmap").click("Mipmap 2: 2 × 2").image("texture").resolution(), [2, 2]);
    assert_eq!(desk.click("1:1").node("Texture").value().as_deref(), Some("100%"));
}

#[test]
fn a_sheets_animation_is_played() {
    let mut desk = viewing_orchards("hero.json", "hero");
    desk.click("Animation").click("walk").click("Play");
    let mut seen = HashSet::new();
    for _ in 0..20 {
        desk.harness.step();
        seen.extend(desk.labels().into_iter().filter(|label| label.starts_with("Sprite walk")));
    }
    assert!(seen.len() > 1, "{:?}", desk.labels());
}

#[test]
fn a_models_animation_is_scrubbed() {
    let mut desk = Desk::new();
    let corners = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0_f32];
    let (times, scales) = ([0.0, 1.0], [1.0, 1.0, 1.0, 0.1, 0.1, 0.1]);
    let numbers = [&corners[..], &times, &scales].concat();
    let bytes: Vec<u8> = numbers.into_iter().flat_map(f32::to_le_bytes).collect();
    std::fs::write(desk.path("sail.bin"), &bytes).unwrap();
    let accessor = |offset: u8, count: u8, kind: &str| json!({"bufferView": 0, "byteOffset": offset, "count": count, "type": kind, "componentType": 5126});
    let mut positions = accessor(0, 3, "VEC3");
    (positions["min"], positions["max"]) = (json!([0, 0, 0]), json!([1, 1, 0]));
    let model = json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "cloth", "mesh": 0}],
        "buffers": [{"uri": "sail.bin", "byteLength": bytes.len()}],
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "accessors": [positions, accessor(36, 2, "SCALAR"), accessor(44, 2, "VEC3")],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "animations": [{"name": "furl", "samplers": [{"input": 1, "output": 2}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]}],
    });
    let file = desk.path("sail.gltf");
    std::fs::write(&file, model.to_string()).unwrap();
    view(&mut desk, &file, "sail");
    let spread = desk.click("Animation").click("furl").image("view");
    assert_ne!(desk.click("Time").image("view"), spread);
    assert!(desk.has("0.50 s"), "{:?}", desk.labels());
}
