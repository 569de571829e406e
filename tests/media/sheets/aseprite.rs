//! Aseprite's own files.

use asset_import::media::texture::PlayDirection;
use asset_import::media::{Texture, TileMap};
use asset_registry::ErrorKind;

use super::writer::{self, Aseprite, Cel, Layer};
use super::{pixels, texture};
use crate::studio::{Studio, assert_mentions, json};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const CLEAR: [u8; 4] = [0; 4];

fn dot(layer: u16, colour: [u8; 4]) -> Vec<u8> {
    Cel::on(layer).image([1, 1], &colour)
}

/// The pixels of each frame, and the warnings.
fn drawn(file: Aseprite) -> (Vec<Vec<[u8; 4]>>, Vec<String>) {
    let mut studio = Studio::new();
    let (sheet, warnings) = texture(&mut studio, "a.aseprite", file.bytes());
    (sheet.sprites.iter().map(|sprite| pixels(&studio, &sheet, sprite)).collect(), warnings)
}

/// One pixel for each frame, in these greys.
fn greys(greys: &[u8], more: Vec<Vec<u8>>) -> Vec<u8> {
    let mut opening = [vec![Layer::named("paint").chunk()], more].concat();
    let mut file = Aseprite::new([1, 1]);
    for grey in greys {
        opening.push(dot(0, [*grey, *grey, *grey, 255]));
        file = file.frame(100, std::mem::take(&mut opening));
    }
    file.bytes()
}

#[test]
fn frames_tags_and_slices_are_kept() {
    let first = vec![
        Layer::named("paint").chunk(),
        writer::tags(&[("walk", [0, 1], 2, 3), ("walk", [2, 2], 1, 0)]),
        writer::user_data("loud"),
        writer::slice(
            "hit",
            &[[1, 0, 0, 2, 1, 1, 0, 1, 1, 1, 0], [2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]],
        ),
        dot(0, RED),
    ];
    let moved = Cel { position: [1, 0], ..Cel::on(0) }.image([2, 1], &[BLUE, RED].concat());
    let file = Aseprite::new([2, 1]).frame(90, first).frame(250, vec![moved]);
    let mut studio = Studio::new();
    let (sheet, warnings) =
        texture(&mut studio, "a.ase", file.frame(10, vec![Cel::on(0).link(0)]).bytes());
    assert_eq!(warnings, [""; 0]);
    let frames: Vec<_> =
        sheet.sprites.iter().map(|sprite| pixels(&studio, &sheet, sprite)).collect();
    assert_eq!(frames, [[RED, CLEAR], [CLEAR, BLUE], [RED, CLEAR]]);
    assert_eq!(sheet.sprites[1].duration, Some(0.25));

    let [walk, other] = &sheet.animations[..] else { panic!() };
    assert_eq!(walk.frames, ["0", "1"]);
    assert_eq!((walk.direction, walk.repeats), (PlayDirection::PingPong, Some(3)));
    assert_eq!(walk.properties["data"], "loud".into());
    assert_eq!(
        (&*other.name, other.direction, other.repeats),
        ("walk #1", PlayDirection::Reverse, None)
    );
    let hit = &sheet.slices[0];
    assert_eq!(
        [0, 1, 2].map(|frame| hit.at(frame).map(|key| key.size)),
        [None, Some([2, 1]), None]
    );
    assert_eq!((hit.keys[0].centre, hit.keys[0].pivot), (Some([1, 0, 1, 1]), Some([1, 0])));
}

#[test]
fn what_does_not_show_is_left_out_by_name() {
    let chunks = vec![
        Layer::named("paint").chunk(),
        writer::user_data("a note"),
        Layer { kind: 1, flags: 2, ..Layer::named("drafts") }.chunk(),
        Layer { depth: 1, ..Layer::named("inner") }.chunk(),
        Layer { flags: 65, ..Layer::named("photo") }.chunk(),
        dot(0, RED),
        dot(2, BLUE),
        dot(3, BLUE),
    ];
    let (frames, warnings) = drawn(Aseprite::new([1, 1]).frame(1, chunks));
    assert_eq!(frames, [[RED]]);
    assert_mentions(
        warnings.join("\n"),
        &["`drafts` is hidden", "`photo` is a reference", "user data of the layer `paint`"],
    );
}

#[test]
fn opacity_blend_modes_and_z_indices_apply() {
    let with = |upper: Layer, cel: Cel| {
        let layers = [Layer::named("lower").chunk(), upper.chunk()];
        let cels = [dot(0, [200, 100, 0, 255]), cel.image([1, 1], &[100, 255, 50, 255])];
        drawn(Aseprite::new([1, 1]).frame(1, [layers, cels].concat())).0[0][0]
    };
    let mode = |mode| with(Layer { mode, ..Layer::named("upper") }, Cel::on(1));
    assert_eq!(mode(1), [78, 100, 0, 255], "multiply");
    assert_eq!(mode(10), [100, 155, 50, 255], "difference");
    assert_eq!(mode(16), [255, 255, 50, 255], "addition");
    let faded =
        with(Layer { opacity: 102, ..Layer::named("upper") }, Cel { opacity: 128, ..Cel::on(1) });
    assert_eq!(faded, [180, 131, 10, 255]);
    assert_eq!(with(Layer::named("upper"), Cel { z_index: -1, ..Cel::on(1) }), [200, 100, 0, 255]);
}

#[test]
fn a_group_has_its_own_opacity_only_where_the_file_says_so() {
    for (flags, alpha) in [(1, 255), (3, 51)] {
        let group = Layer { kind: 1, opacity: 51, ..Layer::named("group") }.chunk();
        let inner = Layer { depth: 1, ..Layer::named("inner") }.chunk();
        let file = Aseprite { flags, ..Aseprite::new([1, 1]) };
        assert_eq!(drawn(file.frame(1, vec![group, inner, dot(1, RED)])).0, [[[255, 0, 0, alpha]]]);
    }
}

#[test]
fn a_palette_may_be_large_and_may_change_between_frames() {
    let cel = || Cel::on(0).image([2, 1], &[0, 1]);
    let first = vec![writer::palette(300, 0, &[RED; 300]), Layer::named("paint").chunk(), cel()];
    let file = Aseprite { depth: 8, ..Aseprite::new([2, 1]) }.frame(1, first);
    let (frames, _) = drawn(file.frame(1, vec![writer::palette(300, 1, &[BLUE]), cel()]));
    assert_eq!(frames, [[CLEAR, RED], [CLEAR, BLUE]]);
}

#[test]
fn a_tilemap_is_drawn_with_its_flips() {
    let tiles = [[CLEAR; 4], [RED, BLUE, CLEAR, CLEAR]].concat().concat();
    let with = |flips: u32| {
        let layer = Layer { kind: 2, ..Layer::named("tiles") }.chunk();
        let chunks =
            vec![writer::tileset([2, 2], &tiles), layer, Cel::on(0).tilemap([1, 1], &[flips | 1])];
        drawn(Aseprite::new([2, 2]).frame(1, chunks)).0.remove(0)
    };
    assert_eq!(with(0), [RED, BLUE, CLEAR, CLEAR]);
    assert_eq!(with(1 << 31), [BLUE, RED, CLEAR, CLEAR]);
    assert_eq!(with(1 << 30), [CLEAR, CLEAR, RED, BLUE]);
    assert_eq!(with(1 << 29), [RED, CLEAR, BLUE, CLEAR]);
}

#[test]
fn one_frame_is_an_ordinary_image_that_a_grid_or_a_map_can_cut() {
    let chunks = vec![Layer::named("paint").chunk(), dot(0, RED)];
    let mut studio = Studio::new();
    let id = studio.add("sets/tiles.aseprite", Aseprite::new([4, 4]).frame(1, chunks).bytes());
    assert_eq!(studio.with::<Texture>(&id, "grid", r#"{"cell": [2, 2]}"#).sprites.len(), 4);
    studio.write("art/sets/ground.tsx", crate::samples::TILESET.replace(".png", ".aseprite"));
    let level = studio.get::<TileMap>("maps/a.tmx", crate::samples::map(""));
    assert_eq!(
        level.tilesets[0].image.as_ref(),
        Some(&studio.db.get::<Texture>(&id).unwrap().image)
    );
}

#[test]
fn overrides_follow_their_frames_tags_and_slices() {
    let file = |frames: &[u8], tag, slice| {
        greys(frames, vec![writer::tags(&[(tag, [0, 1], 0, 0)]), writer::slice(slice, &[[1; 11]])])
    };
    let mut studio = Studio::new();
    let id = studio.add("a.aseprite", file(&[10, 20, 30], "run", "hit"));
    let derived = studio.db.derive(&id, "Derived").unwrap();
    for (owner, frame, grey) in [(&id, 0, 10), (&derived, 1, 20), (&id, 2, 30)] {
        studio
            .db
            .set(owner, &*format!("sprites.{frame}.pivot"), json(&format!("[{grey}, 0]")))
            .unwrap();
    }
    studio.db.set(&id, "animations.run.repeats", 7).unwrap();
    studio.db.set(&id, "slices.hit.properties.harm", 2).unwrap();
    // A frame is put in front, two change places, and one is deleted.
    for frames in [&[5, 10, 20, 30][..], &[5, 30, 20, 10], &[5, 20, 10]] {
        studio.add("a.aseprite", file(frames, "dash", "hurt"));
        let sheet = studio.db.get::<Texture>(&derived).unwrap();
        let pivots: Vec<_> =
            sheet.sprites.iter().map(|sprite| sprite.pivot.map(|pivot| pivot[0] as u8)).collect();
        let wanted: Vec<_> =
            frames.iter().map(|grey| Some(*grey).filter(|grey| *grey != 5)).collect();
        assert_eq!(pivots, wanted);
        assert_eq!((&*sheet.animations[0].name, sheet.animations[0].repeats), ("dash", Some(7)));
        assert_eq!(sheet.slices[0].properties["harm"], 2.into());
    }
}

#[test]
fn a_damaged_file_is_refused_with_the_place() {
    let mut studio = Studio::new();
    let whole = greys(&[1, 2], Vec::new());
    assert_mentions(studio.refusal("a.ase", &whole[..whole.len() - 3]), &["frame 1", "cut short"]);
    assert_mentions(studio.refusal("a.ase", "ASEF swatches"), &["Aseprite's files"]);
    let short = vec![Layer::named("paint").chunk(), Cel::on(0).image([9, 9], &RED)];
    let file = Aseprite::new([1, 1]).frame(1, short);
    assert_mentions(studio.refusal("a.ase", file.bytes()), &["`paint`", "cut short"]);
    let huge = (0..9).fold(Aseprite::new([9000, 9000]), |file, _| file.frame(1, Vec::new()));
    assert_eq!(studio.refusal("a.ase", huge.bytes()).kind(), ErrorKind::Limit);
}

#[test]
fn no_changed_byte_causes_a_panic() {
    let more = vec![
        writer::palette(2, 0, &[RED, BLUE]),
        writer::tileset([1, 1], &[CLEAR, RED].concat()),
        Layer { kind: 2, mode: 12, ..Layer::named("tiles") }.chunk(),
        Cel::on(1).tilemap([1, 1], &[1]),
        writer::tags(&[("run", [0, 1], 0, 0)]),
        writer::user_data("note"),
        writer::slice("hit", &[[1; 11]]),
    ];
    let whole = greys(&[1, 2], more);
    let mut random = fastrand::Rng::with_seed(19);
    let mut studio = Studio::new();
    for round in 0..200 {
        let mut bytes = whole.clone();
        bytes[random.usize(128..whole.len())] = random.u8(..);
        studio.write(&format!("art/{round}.ase"), bytes);
    }
    let reports = studio.import("art");
    let kinds: Vec<_> =
        reports.iter().filter_map(|report| Some(report.error.as_ref()?.kind())).collect();
    assert!(!kinds.contains(&ErrorKind::Panic) && !kinds.is_empty(), "{reports:?}");
    assert_eq!(studio.db.check(), []);
}
