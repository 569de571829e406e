//! Sprite sheets that other tools wrote.

mod aseprite;
mod folders;
mod writer;

use asset_import::media::Texture;
use asset_import::media::texture::{PlayDirection, Sprite, Usage};
use asset_registry::Shared;
use image::{ImageFormat, RgbaImage, imageops};

use crate::samples::{encoded, png};
use crate::studio::{Studio, assert_mentions, json};

/// The texture of a file, and the warnings.
#[track_caller]
fn texture(
    studio: &mut Studio,
    name: &str,
    content: impl AsRef<[u8]>,
) -> (Shared<Texture>, Vec<String>) {
    let report = studio.try_add(name, content);
    assert!(report.error.is_none(), "{report:?}");
    assert_eq!(studio.db.check(), []);
    (studio.db.get(report.id.unwrap()).unwrap(), report.warnings)
}

fn pixels(studio: &Studio, sheet: &Texture, sprite: &Sprite) -> Vec<[u8; 4]> {
    let bytes = studio.db.read_buffer(&sheet.image.pixels).unwrap();
    let rgba = sheet.image.to_rgba8(&bytes, Usage::Colour).unwrap();
    let whole = RgbaImage::from_raw(sheet.image.width, sheet.image.height, rgba).unwrap();
    let [left, top] = sprite.position;
    let own = imageops::crop_imm(&whole, left, top, sprite.size[0], sprite.size[1]).to_image();
    own.pixels().map(|pixel| pixel.0).collect()
}

fn studio() -> Studio {
    let studio = Studio::new();
    studio.write("art/sheet.png", png(8, 0));
    studio
}

const FRAME: &str = r#""frame": {"x": 0, "y": 0, "w": 4, "h": 4}"#;

#[test]
fn aseprites_tags_and_slices_are_kept_from_its_json() {
    let sheet = format!(
        r##"{{"frames": {{"b 0": {{{FRAME}, "duration": 90}}, "a 1": {{{FRAME}, "duration": 90}}}}, "meta": {{
        "image": "sheet.png", "scale": "1", "layers": [{{"name": "Ink", "opacity": 255, "blendMode": "normal"}}],
        "frameTags": [{{"name": "stroll", "from": 0, "to": 1, "direction": "pingpong_reverse", "repeat": "2", "data": "soft"}}],
        "slices": [{{"name": "hurt", "color": "#0000ffff", "keys": [{{"frame": 1, "pivot": {{"x": 2, "y": 3}},
        "bounds": {{"x": -1, "y": 1, "w": 3, "h": 2}}, "center": {{"x": 1, "y": 0, "w": 1, "h": 2}}}}]}}]}}}}"##
    );
    let (sheet, warnings) = texture(&mut studio(), "a.json", sheet);
    assert_eq!(warnings, [""; 0]);
    let stroll = &sheet.animations[0];
    assert_eq!(stroll.frames, ["b 0", "a 1"]);
    assert_eq!((stroll.direction, stroll.repeats), (PlayDirection::PingPongReverse, Some(2)));
    assert_eq!(stroll.properties["data"], "soft".into());
    let key = sheet.slices[0].at(1).unwrap();
    assert_eq!((key.position, key.size), ([-1, 1], [3, 2]));
    assert_eq!((key.centre, key.pivot), (Some([1, 0, 1, 2]), Some([2, 3])));
}

#[test]
fn the_layout_for_pixi_has_anchors_borders_and_animations() {
    let sheet = format!(
        r#"{{"frames": {{"a": {{{FRAME}, "anchor": {{"x": 0.5, "y": 1}}, "borders": {{"left": 1, "top": 0, "right": 1, "bottom": 3}}}}}},
        "animations": {{"idle": ["a", "far", "a"]}}, "meta": {{"image": "sheet.png", "related_multi_packs": ["b.json"]}}}}"#
    );
    let (sheet, warnings) = texture(&mut studio(), "a.json", sheet);
    assert_eq!(
        (sheet.sprites[0].pivot, sheet.sprites[0].centre),
        (Some([0.5, 1.0]), Some([1, 0, 2, 1]))
    );
    assert_eq!(sheet.animations[0].frames, ["a", "a"]);
    assert_mentions(warnings.join("\n"), &["`far`", "`b.json`"]);
}

#[test]
fn the_pages_of_phasers_layout_become_one_image() {
    let mut studio = Studio::new();
    let page = |number: u8| {
        let image = RgbaImage::from_pixel(4 + u32::from(number), 5, [number, 0, 0, 255].into());
        studio.write(&format!("art/{number}.png"), encoded(image, ImageFormat::Png));
        format!(
            r#"{{"image": "{number}.png", "scale": 1, "frames": [{{"filename": "{number}", {FRAME}}}]}}"#
        )
    };
    let pages = [0, 1, 2, 3, 4].map(page).join(",");
    let (sheet, warnings) = texture(&mut studio, "a.json", format!(r#"{{"textures": [{pages}]}}"#));
    assert_eq!((sheet.sprites.len(), warnings.len()), (5, 0));
    for sprite in &sheet.sprites {
        assert_eq!(
            pixels(&studio, &sheet, sprite),
            [[sprite.name.parse().unwrap(), 0, 0, 255]; 16]
        );
    }
    let own = studio.add("own.json", r#"{"textures": [{"image": "0.png", "frames": 4}]}"#);
    assert_eq!(studio.db.info(&own).unwrap().type_name, "std.Data");
}

#[test]
fn texturepackers_own_xml_is_read() {
    let xml = r#"<TextureAtlas imagePath="sheet.png" width="8" height="8">
        <sprite n="run" x="1" y="2" w="4" h="3" pX="0.5" pY="1" oX="2" oY="1" oW="8" oH="7" r="y"/></TextureAtlas>"#;
    let (sheet, warnings) = texture(&mut studio(), "a.xml", xml);
    let run = &sheet.sprites[0];
    assert_eq!(
        (run.position, run.size, run.trimmed, run.full_size),
        ([1, 2], [4, 3], [2, 1], [8, 7])
    );
    assert_eq!((run.is_rotated, run.pivot, warnings.len()), (true, Some([0.5, 1.0]), 0));
}

#[test]
fn what_a_sheet_states_and_a_texture_cannot_hold_is_named() {
    let sheet = format!(
        r#"{{"frames": [{{"filename": "a", {FRAME}, "vertices": [[0, 0]]}}], "meta": {{"image": "sheet.png", "scale": "0.5",
        "size": {{"w": 16, "h": 8}}, "normalMap": "n.png", "frameTags": [{{"name": "long", "from": 0, "to": 5}}],
        "layers": [{{"name": "Ink", "cels": [{{"frame": 0, "data": "step"}}]}}]}}}}"#
    );
    let (_, warnings) = texture(&mut studio(), "a.json", sheet);
    assert_mentions(
        warnings.join("\n"),
        &["`vertices`", "`scale`", "16x8", "`normalMap`", "`long`", "`cels`"],
    );
    let wrong = r#"{"frames": {"a": {"frame": {"x": "left"}}}, "meta": {"image": "sheet.png"}}"#;
    assert_mentions(studio().refusal("a.json", wrong), &["the frame `a`", "`x`", "left"]);
}

#[test]
fn a_renamed_sprite_keeps_its_overrides_when_the_packer_turns_it() {
    let upright = RgbaImage::from_fn(3, 2, |x, y| [x as u8, y as u8, 0, 255].into());
    let sheet = |name: &str, is_rotated: bool| {
        format!(
            r#"{{"frames": {{"{name}": {{"frame": {{"x": 0, "y": 0, "w": 3, "h": 2}}, "rotated": {is_rotated}}}}},
            "meta": {{"image": "sheet.png"}}}}"#
        )
    };
    let mut studio = Studio::new();
    studio.write("art/sheet.png", encoded(upright.clone(), ImageFormat::Png));
    let id = studio.add("a.json", sheet("sword", false));
    studio.db.set(&id, "sprites.sword.pivot", json("[1, 0]")).unwrap();
    studio.write("art/sheet.png", encoded(imageops::rotate90(&upright), ImageFormat::Png));
    let (turned, _) = texture(&mut studio, "a.json", sheet("blade", true));
    assert_eq!((&*turned.sprites[0].name, turned.sprites[0].pivot), ("blade", Some([1.0, 0.0])));
}
