//! Tile maps.

mod losses;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use asset_import::media::TileMap;
use asset_import::media::map::Cell;
use asset_import::media::quads::{MapImage, MapPlan};
use asset_import::media::texture::{Image, Usage};
use asset_registry::resources::Loaded;
use asset_registry::{IdOf, Result};
use macroquad::camera::{Camera, Camera2D};
use macroquad::color::WHITE;
use macroquad::math::{Affine2, Rect, Vec2};
use macroquad::texture::{FilterMode, Texture2D};
use macroquad::time::get_time;
use macroquad::window::{screen_height, screen_width};

use crate::cache::{Context, Made};
use crate::quad::Quad;
use crate::{Content, pixels, quad};

/// How a map is drawn. End it with `..Default::default()`, since it may gain fields.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MapParams<'a> {
    /// The layers and groups to draw, as `walls` or `Level_0/walls`. With none, all are drawn.
    pub layers: &'a [&'a str],
    /// Where the map's origin lies.
    pub position: Vec2,
    /// The clock of its animated tiles. The default is macroquad's `get_time`.
    pub seconds: Option<f64>,
    #[doc(hidden)]
    pub __room_to_grow: (),
}

impl Content {
    /// Draws what a camera sees of a map, with one unit for each of its pixels and Y downward.
    ///
    /// `camera` is the one that you have set, or `None` for macroquad's default.
    pub fn draw_map<'a>(
        &mut self,
        map: impl IdOf<TileMap>,
        camera: impl Into<Option<&'a Camera2D>>,
        params: MapParams<'_>,
    ) {
        let screen = || Rect::new(0.0, 0.0, screen_width(), screen_height());
        let view = camera.into().map_or_else(screen, view_of);
        let params = MapParams { seconds: params.seconds.or_else(|| Some(get_time())), ..params };
        self.with(map.as_ref(), |map: &mut Map| {
            let mut quads = Vec::new();
            let outcome = add_quads(&map.plan, view, params, &mut quads);
            quad::draw(&quads, &map.textures);
            outcome
        });
    }

    /// The topmost tile in a layer or a group, at a point in the map's pixels.
    ///
    /// Hidden layers count too, and parallax does not.
    pub fn cell_at(&mut self, map: impl IdOf<TileMap>, layer: &str, point: Vec2) -> Option<Cell> {
        self.with(map.as_ref(), |map: &mut Map| map.plan.cell_at(layer, point.into())).flatten()
    }
}

fn add_quads(
    plan: &MapPlan,
    view: Rect,
    params: MapParams<'_>,
    quads: &mut Vec<Quad>,
) -> Result<(), String> {
    let Rect { x, y, w, h } = view.offset(-params.position);
    let seconds = params.seconds.unwrap_or_default();
    let mut seen = Vec::new();
    let outcome = plan.add_quads(Some([x, y, w, h]), params.layers, seconds, &mut seen);
    let placement = Affine2::from_translation(params.position);
    quads.extend(seen.iter().map(|quad| Quad::new(quad, placement, WHITE)));
    outcome
}

/// The rectangle around all that a camera sees.
fn view_of(camera: &Camera2D) -> Rect {
    let to_world = camera.matrix().inverse();
    let corners = quad::corners(Rect::new(-1.0, -1.0, 2.0, 2.0));
    quad::bounds(corners.map(|corner| to_world.transform_point3(corner.extend(0.0)).truncate()))
}

pub(crate) struct Map {
    source: Loaded<'static, TileMap>,
    plan: MapPlan,
    /// One for each of the plan's images.
    textures: Vec<Texture2D>,
}

impl Made for Map {
    type Source = TileMap;

    fn make(
        map: Loaded<'static, TileMap>,
        old: Option<&Map>,
        context: &mut Context<'_>,
    ) -> Result<Map> {
        if let Some(old) = old {
            losses::check(&old.source, &map)?;
        }
        let mut warnings = Vec::new();
        let plan = MapPlan::new(&map, |buffer| context.read(buffer), &mut warnings)?;
        let kept: HashMap<&MapImage, &Texture2D> =
            old.iter().flat_map(|old| old.plan.images().iter().zip(&old.textures)).collect();
        let texture = |source: &MapImage| match kept.get(source) {
            Some(&texture) => Ok(texture.clone()),
            None => upload(&source.image, source.is_cut, context),
        };
        let textures = plan.images().iter().map(texture).collect::<Result<_>>()?;
        warnings.into_iter().for_each(|warning| context.warn(warning));
        Ok(Map { source: map, plan, textures })
    }
}

fn upload(image: &Image, is_cut: bool, context: &Context<'_>) -> Result<Texture2D> {
    let pixels = pixels::convert(image, &context.read(&image.pixels)?, Usage::Colour, false)?;
    let texture = Texture2D::from_image(&pixels);
    // Smoothing would blend each tile with its neighbours in the image, which shows as seams.
    if is_cut {
        texture.set_filter(FilterMode::Nearest);
    }
    Ok(texture)
}
