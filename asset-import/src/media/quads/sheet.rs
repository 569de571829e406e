//! The sprites and animations of an atlas.

use std::collections::HashMap;

use glam::{Affine2, UVec2, Vec2, Vec4, vec2};

use super::quad::{Cutout, Quad};
use super::rect::rectangle;
use super::timeline::Timeline;
use crate::media::Texture;
use crate::media::texture::Sprite;

/// Where an animation has got to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// A position in the texture's `sprites`, as `Slice::at` takes it.
    pub sprite: usize,
    /// Whether its repeats are used up. It then stays at its last frame.
    pub has_ended: bool,
}

/// A texture's sprites and animations, ready to be looked up and drawn.
#[derive(Debug, Default)]
pub struct Sheet {
    size: Vec2,
    pub(super) sprites: Vec<Sprite>,
    /// Positions in `sprites`, by name.
    places: HashMap<String, usize>,
    /// A broken animation is reported when it is used, and leaves the others alone.
    animations: HashMap<String, Result<Timeline, String>>,
}

impl Sheet {
    /// `warn` is told of each duration that has to be guessed.
    pub fn new(texture: &Texture, mut warn: impl FnMut(String)) -> Sheet {
        let names = texture.sprites.iter().map(|sprite| sprite.name.clone());
        let mut sheet = Sheet {
            size: UVec2::new(texture.image.width, texture.image.height).as_vec2(),
            sprites: texture.sprites.clone(),
            places: names.zip(0..).collect(),
            animations: HashMap::new(),
        };
        for animation in &texture.animations {
            let name = &animation.name;
            let about = |message| format!("the animation `{name}`: {message}");
            let timeline = Timeline::new(animation, &sheet, |message| warn(about(message)));
            sheet.animations.insert(name.clone(), timeline.map_err(about));
        }
        sheet
    }

    /// A sprite's position in the texture's `sprites`.
    pub fn find(&self, sprite: &str) -> Result<usize, String> {
        self.places.get(sprite).copied().ok_or_else(|| format!("there is no sprite `{sprite}`"))
    }

    /// Where an animation is so many `seconds` after its start.
    pub fn frame(&self, animation: &str, seconds: f64) -> Result<Frame, String> {
        self.timeline(animation).map(|timeline| timeline.at(seconds))
    }

    /// The seconds until an animation ends, or until an endless one starts again.
    pub fn duration(&self, animation: &str) -> Result<f64, String> {
        self.timeline(animation).map(Timeline::duration)
    }

    fn timeline(&self, name: &str) -> Result<&Timeline, String> {
        match self.animations.get(name) {
            Some(timeline) => timeline.as_ref().map_err(String::clone),
            None => Err(format!("there is no animation `{name}`")),
        }
    }

    /// A sprite, upright and untrimmed, with its pivot at the origin or else its top left corner.
    ///
    /// `pivot` replaces its own, and goes from 0 to 1. `flips` mirror it across and down, about its
    /// pivot or in place. `None` if there is no such sprite, or it has no pixels.
    pub fn quad(&self, sprite: usize, pivot: Option<[f32; 2]>, flips: [bool; 2]) -> Option<Quad> {
        let sprite = self.sprites.get(sprite)?;
        let stored = UVec2::from(sprite.size).as_vec2();
        let full_size = UVec2::from(sprite.full_size).as_vec2();
        let upright = if sprite.is_rotated {
            // A quarter turn back, after which the stored top left corner is the bottom left.
            Affine2::from_cols(Vec2::NEG_Y, Vec2::X, vec2(0.0, stored.x))
        } else {
            Affine2::IDENTITY
        };
        let untrimmed = Affine2::from_translation(sprite.trimmed.map(|cut| cut as f32).into());

        let pivot = pivot.or(sprite.pivot).map(Vec2::from);
        let mirror = flips.map(|flips| if flips { -1.0 } else { 1.0 });
        let axis = pivot.unwrap_or(Vec2::splat(0.5)) * full_size;
        let flipped = Affine2::from_translation(axis - pivot.unwrap_or(Vec2::ZERO) * full_size)
            * Affine2::from_scale(mirror.into())
            * Affine2::from_translation(-axis);

        let area = rectangle(UVec2::from(sprite.position).as_vec2(), stored);
        let cutout = Cutout { image: Some(0), image_size: self.size, area };
        cutout.placed(flipped * untrimmed * upright, Vec4::ONE)
    }
}
