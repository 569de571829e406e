//! Walk with the arrow keys or WASD, and pick all the fruit. R starts again.

use std::collections::HashSet;

use asset_import::media::TileMap;
use asset_import::media::map::{LayerContent, MapObject};
use asset_macroquad::{Content, MapParams, SpriteParams};
use asset_registry::Result;
use macroquad::audio::PlaySoundParams;
use macroquad::prelude::*;
use orchard::{Fruit, Game};

const CONTENT: &str = if cfg!(feature = "import") { "content" } else { "game.pack" };

/// Only what the player has changed. All else is read from the assets in each frame, and so follows their files.
#[derive(Default)]
struct Play {
    position: Vec2,
    faces_left: bool,
    /// How long the hero has been walking, if it is.
    walked: Option<f64>,
    /// The ids of the map's objects.
    picked: HashSet<u32>,
    points: u32,
}

#[macroquad::main("Orchard")]
async fn main() -> Result<()> {
    set_default_filter_mode(FilterMode::Nearest);
    let mut content = Content::open(CONTENT).await?;
    let mut play = None;
    loop {
        content.update();
        let game = content.get::<Game>("game")?;
        // A mistake in the content is in the log, and the game goes on once the file is mended.
        if let Ok(map) = content.get(&game.map) {
            let play = play.get_or_insert_with(|| Play::start(&map));
            if is_key_pressed(KeyCode::R) {
                *play = Play::start(&map);
            }
            play.walk(&mut content, &game);
            play.pick(&mut content, &map);
            play.draw_world(&mut content, &game, &map);
            play.draw_score(&mut content, &game, &map);
        }
        next_frame().await;
    }
}

fn objects(map: &TileMap) -> impl Iterator<Item = &MapObject> {
    map.layers.iter().flat_map(|layer| match &layer.content {
        LayerContent::Objects { objects, .. } => &objects[..],
        _ => &[],
    })
}

impl Play {
    fn start(map: &TileMap) -> Play {
        let start = objects(map).find(|object| object.name == "start");
        Play {
            position: start.map_or(Vec2::ZERO, |start| start.position.into()),
            ..Play::default()
        }
    }

    fn fruit_left<'a>(&self, map: &'a TileMap) -> Vec<&'a MapObject> {
        let is_left = |object: &&MapObject| !self.picked.contains(&object.id);
        objects(map).filter(|object| !object.class.is_empty()).filter(is_left).collect()
    }

    fn walk(&mut self, content: &mut Content, game: &Game) {
        use KeyCode::{A, D, Down, Left, Right, S, Up, W};
        let held = |keys: [KeyCode; 2]| f32::from(keys.into_iter().any(is_key_down));
        let heading = vec2(held([Right, D]) - held([Left, A]), held([Down, S]) - held([Up, W]));
        // A long frame must not carry the hero through a wall.
        let seconds = get_frame_time().min(0.05);
        let step = heading.normalize_or_zero() * game.hero.speed * seconds;

        let mut is_blocked = |position: Vec2| {
            let corners = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(1.0, 1.0)];
            let points = corners.map(|corner| position + corner * game.hero.footprint);
            points.into_iter().any(|point| content.cell_at(&game.map, "walls", point).is_some())
        };
        // One axis at a time, so that the hero slides along walls. It may leave one that an edit has put on it.
        for axis in Vec2::AXES {
            let next = self.position + step * axis;
            if !is_blocked(next) || is_blocked(self.position) {
                self.position = next;
            }
        }
        if heading.x != 0.0 {
            self.faces_left = heading.x < 0.0;
        }
        let walked = self.walked.unwrap_or_default() + f64::from(seconds);
        self.walked = (heading != Vec2::ZERO).then_some(walked);
    }

    fn pick(&mut self, content: &mut Content, map: &TileMap) {
        for object in self.fruit_left(map) {
            let Ok(fruit) = content.get::<Fruit>(&object.class) else { continue };
            if self.position.distance(object.position.into()) < fruit.reach {
                self.picked.insert(object.id);
                self.points = self.points.saturating_add(fruit.points);
                let params = PlaySoundParams { looped: false, volume: fruit.volume };
                content.play_sound(&fruit.sound, params);
            }
        }
    }

    fn draw_world(&self, content: &mut Content, game: &Game, map: &TileMap) {
        let camera = self.camera(game, map);
        set_camera(&camera);
        let layers = |layers| MapParams { layers, ..Default::default() };
        content.draw_map(&game.map, &camera, layers(&["ground", "walls"]));
        for object in self.fruit_left(map) {
            let Ok(fruit) = content.get::<Fruit>(&object.class) else { continue };
            let position = object.position.into();
            let plain = SpriteParams::default();
            content.draw_animation(&fruit.sheet, &fruit.animation, get_time(), position, plain);
        }
        let (animation, seconds) = match self.walked {
            Some(seconds) => ("walk", seconds),
            None => ("stand", get_time()),
        };
        let facing = SpriteParams { flip_x: self.faces_left, ..Default::default() };
        content.draw_animation(&game.hero.sheet, animation, seconds, self.position, facing);
        content.draw_map(&game.map, &camera, layers(&["treetops"]));
    }

    /// It follows the hero up to the map's edges.
    fn camera(&self, game: &Game, map: &TileMap) -> Camera2D {
        // A whole number of the screen's pixels for each of the map's keeps them all one size.
        let scale = (screen_height() / game.view_height).floor().max(1.0);
        let half_view = vec2(screen_width(), screen_height()) / scale / 2.0;
        let map_size = UVec2::from(map.size).as_vec2() * UVec2::from(map.tile_size).as_vec2();
        let target = self.position.min(map_size - half_view).max(half_view);
        let target = (target * scale).round() / scale;
        Camera2D { target, zoom: half_view.recip(), ..Default::default() }
    }

    fn draw_score(&self, content: &mut Content, game: &Game, map: &TileMap) {
        set_default_camera();
        let label = &game.score;
        let words = if self.fruit_left(map).is_empty() { &label.won } else { &label.playing };
        let font = content.font(&label.font);
        let params = TextParams {
            font: font.as_ref(),
            font_size: label.size,
            color: Color::from_vec(label.colour),
            ..Default::default()
        };
        draw_text_ex(
            format!("{words} {}", self.points),
            label.position.x,
            label.position.y,
            params,
        );
    }
}
