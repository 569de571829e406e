use std::f32::consts::FRAC_PI_2;

use asset_import::media::quads;
use asset_import::media::texture::PlayDirection::{self, *};
use asset_import::media::texture::SpriteAnimation;

use asset_import::media::texture::Sprite;

use super::*;

/// Sprites named `0`, `1` and so on with these durations, and the animation `all`.
fn texture(durations: &[f32], direction: PlayDirection, repeats: Option<u32>) -> Texture {
    let mut texture = Texture::default();
    texture.image.width = 64;
    texture.image.height = 64;
    let mut animation = SpriteAnimation::default();
    animation.name = "all".to_owned();
    animation.direction = direction;
    animation.repeats = repeats;
    for (place, duration) in durations.iter().enumerate() {
        let mut sprite = Sprite::default();
        sprite.name = place.to_string();
        sprite.duration = Some(*duration);
        animation.frames.push(sprite.name.clone());
        texture.sprites.push(sprite);
    }
    texture.animations.push(animation);
    texture
}

/// The sprite at each tenth of a second, with a dot once the animation has ended.
fn shown(durations: &[f32], direction: PlayDirection, repeats: Option<u32>) -> String {
    let sheet = Sheet::new(&texture(durations, direction, repeats), |text| panic!("{text}"));
    let at = |tenth| {
        let quads::Frame { sprite, has_ended, .. } =
            sheet.frame("all", f64::from(tenth) / 10.0).unwrap();
        format!("{sprite}{}", if has_ended { "." } else { "" })
    };
    (0..9).map(at).collect()
}

#[test]
fn frames_follow_their_durations_and_direction() {
    assert_eq!(shown(&[0.1, 0.3, 0.1], Forward, None), "011120111");
    assert_eq!(shown(&[0.1; 3], Reverse, None), "210210210");
    assert_eq!(shown(&[0.2, 0.1, 0.1], PingPong, None), "001210012");
    assert_eq!(shown(&[0.1; 3], PingPongReverse, None), "210121012");
    assert_eq!(shown(&[0.1; 2], PingPong, None), "010101010");
    assert_eq!(shown(&[0.1, 0.0, 0.1], Forward, None), "020202020");
    assert_eq!(shown(&[0.0; 2], Forward, None), "000000000");
}

#[test]
fn an_animation_stays_where_its_repeats_end() {
    assert_eq!(shown(&[0.1; 3], Forward, Some(2)), "0120122.2.2.");
    assert_eq!(shown(&[0.1; 3], Reverse, Some(2)), "2102100.0.0.");
    assert_eq!(shown(&[0.1; 3], PingPong, Some(1)), "0122.2.2.2.2.2.");
    assert_eq!(shown(&[0.1; 3], PingPong, Some(2)), "012100.0.0.0.");
    assert_eq!(shown(&[0.1; 3], PingPong, Some(3)), "01210122.2.");
    assert_eq!(shown(&[0.4], PingPong, Some(2)), "000000000.");
}

#[test]
fn any_time_gives_a_frame() {
    let sheet = Sheet::new(&texture(&[0.1; 3], PingPong, None), drop);
    for seconds in [-5.0, f64::NAN, f64::INFINITY] {
        assert_eq!(sheet.frame("all", seconds).unwrap().sprite, 0);
    }
}

#[test]
fn mistakes_and_guesses_are_named() {
    let error = |texture: &Texture, name| Sheet::new(texture, drop).frame(name, 0.0).unwrap_err();
    let mut walk = texture(&[0.1, -1.0], Forward, None);
    assert_eq!(error(&walk, "run"), "there is no animation `run`");
    assert_eq!(error(&walk, "all"), "the animation `all`: the sprite `1` has a `duration` of -1");
    assert_eq!(error(&texture(&[], Forward, None), "all"), "the animation `all`: it has no frames");

    walk.sprites[1].duration = None;
    let mut warnings = Vec::new();
    let sheet = Sheet::new(&walk, |text| warnings.push(text));
    assert_eq!(warnings, ["the animation `all`: a sprite that has no `duration` shows for 0.1 s"]);
    assert_eq!(sheet.frame("all", 0.15).unwrap().sprite, 1);

    walk.sprites.pop();
    assert_eq!(error(&walk, "all"), "the animation `all`: there is no sprite `1`");
}

/// The corners of a sprite of 4 by 6 pixels, which was trimmed from 10 by 10 by 1 and 2.
fn corners(change: impl FnOnce(&mut Sprite), params: SpriteParams) -> [[i32; 2]; 4] {
    let mut texture = texture(&[0.1], Forward, None);
    let sprite = &mut texture.sprites[0];
    sprite.size = [4, 6];
    sprite.trimmed = [1, 2];
    sprite.full_size = [10, 10];
    change(sprite);
    let quad = placed(&Sheet::new(&texture, drop), 0, Vec2::ZERO, params).unwrap();
    quad.corners.map(|corner| corner.round().as_ivec2().into())
}

#[test]
fn a_sprite_lies_where_it_did_before_it_was_packed() {
    let plain = SpriteParams::default();
    assert_eq!(corners(|_| {}, plain), [[1, 2], [5, 2], [5, 8], [1, 8]]);
    let turn = |sprite: &mut Sprite| {
        sprite.is_rotated = true;
        sprite.size = [6, 4];
    };
    assert_eq!(corners(turn, plain), [[1, 8], [1, 2], [5, 2], [5, 8]]);
    let past_the_edge = |sprite: &mut Sprite| sprite.position = [62, 0];
    assert_eq!(corners(past_the_edge, plain), [[1, 2], [3, 2], [3, 8], [1, 8]]);
}

#[test]
fn a_sprite_is_placed_turned_and_mirrored_by_its_pivot() {
    let plain = SpriteParams::default();
    let flipped = SpriteParams { flip_x: true, ..plain };
    let foot = |sprite: &mut Sprite| sprite.pivot = Some([0.2, 1.0]);
    assert_eq!(corners(foot, plain)[0], [-1, -8]);
    assert_eq!(corners(foot, flipped)[0], [1, -8]);
    assert_eq!(corners(|_| {}, flipped)[0], [9, 2]);
    assert_eq!(corners(foot, SpriteParams { pivot: Some(Vec2::ZERO), ..plain })[0], [1, 2]);
    let turned = SpriteParams { rotation: FRAC_PI_2, scale: Vec2::splat(2.0), ..plain };
    assert_eq!(corners(foot, turned)[0], [16, -2]);
}
