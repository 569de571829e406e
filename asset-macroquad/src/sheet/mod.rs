//! The sprites and animations of an atlas.

#[cfg(test)]
mod tests;
mod timeline;

use std::collections::HashMap;

use asset_import::media::Texture;
use asset_import::media::texture::Sprite;
use asset_registry::IdOf;
use macroquad::color::{Color, WHITE};
use macroquad::math::{Affine2, UVec2, Vec2, vec2};
use timeline::Timeline;

use crate::Content;
use crate::quad::{self, Cutout, Quad, rectangle};
use crate::texture::Picture;

/// How a sprite is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpriteParams {
    /// What its pixels are multiplied by.
    pub color: Color,
    /// The size of one of its pixels.
    pub scale: Vec2,
    /// Clockwise about its pivot, in radians.
    pub rotation: f32,
    /// Mirrors it about its pivot, or in place if it has none.
    pub flip_x: bool,
    /// The same from top to bottom.
    pub flip_y: bool,
    /// Replaces the sprite's own pivot. It goes from 0 to 1 across the untrimmed sprite.
    pub pivot: Option<Vec2>,
}

impl Default for SpriteParams {
    fn default() -> SpriteParams {
        SpriteParams {
            color: WHITE,
            scale: Vec2::ONE,
            rotation: 0.0,
            flip_x: false,
            flip_y: false,
            pivot: None,
        }
    }
}

/// Where an animation has got to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// A position in the texture's `sprites`, as `Slice::at` takes it.
    pub sprite: usize,
    /// Whether its repeats are used up. It then stays at its last frame.
    pub has_ended: bool,
}

impl Content {
    /// Draws a sprite with its pivot at `position`, or else its untrimmed top left corner.
    pub fn draw_sprite(
        &mut self,
        sheet: impl IdOf<Texture>,
        sprite: &str,
        position: Vec2,
        params: SpriteParams,
    ) {
        self.draw_from(sheet.as_ref(), position, params, |sheet| sheet.find(sprite));
    }

    /// Draws the sprite that an animation shows so many `seconds` after its start.
    pub fn draw_animation(
        &mut self,
        sheet: impl IdOf<Texture>,
        animation: &str,
        seconds: f64,
        position: Vec2,
        params: SpriteParams,
    ) {
        let choose = |sheet: &Sheet| Ok(sheet.frame(animation, seconds)?.sprite);
        self.draw_from(sheet.as_ref(), position, params, choose);
    }

    /// Where an animation is so many `seconds` after its start.
    pub fn frame(
        &mut self,
        sheet: impl IdOf<Texture>,
        animation: &str,
        seconds: f64,
    ) -> Option<Frame> {
        self.with(sheet.as_ref(), |picture: &mut Picture| picture.sheet.frame(animation, seconds))
    }

    fn draw_from(
        &mut self,
        id: &str,
        position: Vec2,
        params: SpriteParams,
        choose: impl FnOnce(&Sheet) -> Result<usize, String>,
    ) {
        self.with(id, |Picture { texture, sheet }: &mut Picture| {
            let placed = sheet.quad(choose(sheet)?, position, params);
            quad::draw(placed.as_slice(), std::slice::from_ref(texture));
            Ok(())
        });
    }
}

#[derive(Default)]
pub(crate) struct Sheet {
    size: Vec2,
    sprites: Vec<Sprite>,
    /// Positions in `sprites`, by name.
    places: HashMap<String, usize>,
    /// A broken animation is reported when it is used, and leaves the others alone.
    animations: HashMap<String, Result<Timeline, String>>,
}

impl Sheet {
    pub(crate) fn new(texture: &Texture, mut warn: impl FnMut(String)) -> Sheet {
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

    fn find(&self, name: &str) -> Result<usize, String> {
        self.places.get(name).copied().ok_or_else(|| format!("there is no sprite `{name}`"))
    }

    fn frame(&self, name: &str, seconds: f64) -> Result<Frame, String> {
        match self.animations.get(name) {
            Some(Ok(timeline)) => Ok(timeline.at(seconds)),
            Some(Err(message)) => Err(message.clone()),
            None => Err(format!("there is no animation `{name}`")),
        }
    }

    fn quad(&self, place: usize, position: Vec2, params: SpriteParams) -> Option<Quad> {
        let sprite = &self.sprites[place];
        let stored = UVec2::from(sprite.size).as_vec2();
        let full_size = UVec2::from(sprite.full_size).as_vec2();
        let upright = if sprite.is_rotated {
            // A quarter turn back, after which the stored top left corner is the bottom left.
            Affine2::from_cols(Vec2::NEG_Y, Vec2::X, vec2(0.0, stored.x))
        } else {
            Affine2::IDENTITY
        };
        let untrimmed = Affine2::from_translation(sprite.trimmed.map(|cut| cut as f32).into());

        let pivot = params.pivot.or(sprite.pivot.map(Vec2::from));
        let mirror = [params.flip_x, params.flip_y].map(|flips| if flips { -1.0 } else { 1.0 });
        let axis = pivot.unwrap_or(Vec2::splat(0.5)) * full_size;
        let flipped = Affine2::from_translation(axis - pivot.unwrap_or(Vec2::ZERO) * full_size)
            * Affine2::from_scale(mirror.into())
            * Affine2::from_translation(-axis);
        let placed = Affine2::from_scale_angle_translation(params.scale, params.rotation, position);

        let area = rectangle(UVec2::from(sprite.position).as_vec2(), stored);
        let cutout = Cutout { image: 0, image_size: self.size, area };
        cutout.placed(placed * flipped * untrimmed * upright, params.color)
    }
}
