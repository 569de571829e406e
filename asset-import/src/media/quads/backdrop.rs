//! Image layers, and the colour behind one of LDtk's levels.

use crate::media::map::MapLayer;
use glam::{Affine2, BVec2, Vec2, Vec4, vec2};

use super::grid::text;
use super::quad::{Cutout, Quad};
use super::tiles::Pass;

/// Of a repeated image in one view.
const MOST_COPIES: f32 = 65_536.0;

pub(super) struct Backdrop {
    cutout: Cutout,
    colour: Vec4,
    repeats: BVec2,
}

impl Backdrop {
    pub(super) fn image(cutout: Cutout, repeats: [bool; 2]) -> Backdrop {
        Backdrop { cutout, colour: Vec4::ONE, repeats: repeats.into() }
    }

    pub(super) fn of_level(level: &MapLayer, size: Vec2) -> Option<Backdrop> {
        let digits = text(&level.attributes, "backgroundcolor").strip_prefix('#')?;
        let colour = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        let colour = Vec4::from(colour.map(f32::from)) / 255.0;
        Some(Backdrop { cutout: Cutout::whole(None, size), colour, repeats: BVec2::FALSE })
    }

    pub(super) fn add_quads(&self, pass: &Pass<'_>, quads: &mut Vec<Quad>) -> Result<(), String> {
        let size = self.cutout.area.size();
        let view = pass.view;
        let repeats = self.repeats & BVec2::splat(!pass.sees_all);
        let first = Vec2::select(repeats, (view.point() / size).floor(), Vec2::ZERO);
        let end = ((view.point() + view.size()) / size).ceil();
        let count = Vec2::select(repeats, end - first, Vec2::ONE);
        if count.max_element().max(count.x * count.y) > MOST_COPIES {
            return Err(format!(
                "its image is not drawn where over {MOST_COPIES} copies are in view"
            ));
        }
        let colour = self.colour * pass.tint;
        for row in 0..count.y as u32 {
            for column in 0..count.x as u32 {
                let start = (first + vec2(column as f32, row as f32)) * size;
                let quad = self.cutout.placed(Affine2::from_translation(start), colour);
                quads.extend(quad.filter(|quad| pass.sees(quad)));
            }
        }
        Ok(())
    }
}
