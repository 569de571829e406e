//! The sprites and animations of an atlas.

#[cfg(test)]
mod tests;

use asset_import::media::Texture;
pub(crate) use asset_import::media::quads::Sheet;
use asset_registry::IdOf;
use macroquad::color::{Color, WHITE};
use macroquad::math::{Affine2, Vec2};

use crate::Content;
use crate::quad::{self, Quad};
use crate::texture::Picture;

/// Where an animation has got to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// A position in the texture's `sprites`, as `Slice::at` takes it.
    pub sprite: usize,
    /// Whether its repeats are used up. It then stays at its last frame.
    pub has_ended: bool,
}

/// How a sprite is drawn. End it with `..Default::default()`, since it may gain fields.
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
    #[doc(hidden)]
    pub __room_to_grow: (),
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
            __room_to_grow: (),
        }
    }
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
        self.with(sheet.as_ref(), |picture: &mut Picture| {
            let frame = picture.sheet.frame(animation, seconds)?;
            Ok(Frame { sprite: frame.sprite, has_ended: frame.has_ended })
        })
    }

    fn draw_from(
        &mut self,
        id: &str,
        position: Vec2,
        params: SpriteParams,
        choose: impl FnOnce(&Sheet) -> Result<usize, String>,
    ) {
        self.with(id, |Picture { texture, sheet }: &mut Picture| {
            let placed = placed(sheet, choose(sheet)?, position, params);
            quad::draw(placed.as_slice(), std::slice::from_ref(texture));
            Ok(())
        });
    }
}

fn placed(sheet: &Sheet, sprite: usize, position: Vec2, params: SpriteParams) -> Option<Quad> {
    let upright =
        sheet.quad(sprite, params.pivot.map(Into::into), [params.flip_x, params.flip_y])?;
    let placement = Affine2::from_scale_angle_translation(params.scale, params.rotation, position);
    Some(Quad::new(&upright, placement, params.color))
}
