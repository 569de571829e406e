//! Plays the game without a window, on a copy of its content.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use asset_bevy::prelude::*;
use asset_registry::Database;
use asset_registry::pack::PackOptions;
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::TimeUpdateStrategy;
use platformer::enemies::Enemy;
use platformer::levels::{CurrentLevel, Score};
use platformer::player::{Player, Solid};
use platformer::{GamePlugin, Phase};
use tempfile::TempDir;

fn checkout() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in ["content", "moon"] {
        dircpy::copy_dir(
            Path::new(env!("CARGO_MANIFEST_DIR")).join(name),
            folder.path().join(name),
        )
        .unwrap();
    }
    folder
}

struct Session(App);

impl Session {
    fn start(folder: &TempDir, layers: &[&str]) -> Session {
        let layers: Vec<PathBuf> = layers.iter().map(|name| folder.path().join(name)).collect();
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, AssetPlugin::default(), StatesPlugin, TransformPlugin))
            .add_plugins(ContentPlugin::open_layers(layers).importing())
            .add_plugins(GamePlugin { save_file: folder.path().join("game.save") })
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
            .init_resource::<ButtonInput<KeyCode>>();
        let mut session = Session(app);
        session.finish_loading();
        session
    }

    fn finish_loading(&mut self) {
        let start = Instant::now();
        self.frame(&[]);
        while self.phase() == Phase::Loading {
            assert!(start.elapsed() < Duration::from_secs(60));
            self.frame(&[]);
        }
        assert_eq!(self.0.world().resource::<ContentState>().failed(), 0);
    }

    fn frame(&mut self, held: &[KeyCode]) {
        let mut keys = self.0.world_mut().resource_mut::<ButtonInput<KeyCode>>();
        keys.reset_all();
        held.iter().for_each(|key| keys.press(*key));
        self.0.update();
    }

    fn hold(&mut self, keys: &[KeyCode], frames: usize) {
        (0..frames).for_each(|_| self.frame(keys));
    }

    fn phase(&self) -> Phase {
        *self.0.world().resource::<State<Phase>>().get()
    }

    fn all<T: Component>(&mut self) -> Vec<(Entity, Vec3)> {
        let mut query = self.0.world_mut().query_filtered::<(Entity, &Transform), With<T>>();
        query.iter(self.0.world()).map(|(entity, place)| (entity, place.translation)).collect()
    }

    fn hero(&mut self) -> Vec3 {
        self.all::<Player>()[0].1
    }

    fn put_hero(&mut self, place: Vec3) {
        let hero = self.all::<Player>()[0].0;
        self.0.world_mut().get_mut::<Transform>(hero).unwrap().translation = place;
    }

    fn level(&mut self) -> (String, u32) {
        let mut query = self.0.world_mut().query_filtered::<(&Name, &Score), With<CurrentLevel>>();
        let (name, score) = query.single(self.0.world()).unwrap();
        (name.to_string(), score.coins)
    }

    fn jump_height(&mut self) -> f32 {
        self.put_hero(vec3(2.0, 1.5, 2.0));
        self.hold(&[], 60);
        let ground = self.hero().y;
        self.frame(&[KeyCode::Space]);
        let heights = (0..90).map(|_| {
            self.frame(&[]);
            self.hero().y - ground
        });
        heights.fold(0.0, f32::max)
    }

    /// Runs from each platform to the next, and jumps at the edges.
    fn cross_level(&mut self) {
        for (enemy, _) in self.all::<Enemy>() {
            self.0.world_mut().despawn(enemy);
        }
        let mut platforms = self.all::<Solid>();
        platforms.retain(|(_, place)| place.x.abs() < 3.0);
        platforms.sort_by(|left, right| right.1.z.total_cmp(&left.1.z));
        for pair in platforms.windows(2) {
            let [(from, centre), (_, target)] = *pair else { unreachable!() };
            let edge = centre.z - self.0.world().get::<Solid>(from).unwrap().size.z / 2.0;
            for _ in 0..150 {
                if self.phase() != Phase::Playing {
                    return;
                }
                let hero = self.hero();
                let wishes = [
                    (KeyCode::KeyW, hero.z > target.z + 0.4),
                    (KeyCode::KeyA, hero.x > target.x + 0.4 && hero.z < edge + 1.0),
                    (KeyCode::KeyD, hero.x < target.x - 0.4 && hero.z < edge + 1.0),
                    (KeyCode::Space, (hero.z - edge).abs() < 0.2),
                ];
                let keys: Vec<_> =
                    wishes.into_iter().filter(|wish| wish.1).map(|wish| wish.0).collect();
                self.frame(&keys);
            }
            assert!(
                self.hero().xz().distance(target.xz()) < 1.2,
                "{} is not {target}",
                self.hero()
            );
        }
        while self.phase() == Phase::Playing && self.hero().y > 0.0 {
            self.frame(&[KeyCode::KeyW]);
        }
    }
}

#[test]
fn both_levels_can_be_crossed_and_the_coins_carry_over() {
    let folder = checkout();
    let mut game = Session::start(&folder, &["content"]);
    assert_eq!(game.level(), ("Meadow".to_owned(), 0));
    game.cross_level();
    game.finish_loading();
    let (name, coins) = game.level();
    assert_eq!(name, "Peaks");
    assert!(coins >= 2, "{coins}");
    game.cross_level();
    assert_eq!(game.phase(), Phase::Won);
}

#[test]
fn a_slime_is_squashed_from_above_and_hurts_from_the_side() {
    let folder = checkout();
    let mut game = Session::start(&folder, &["content"]);
    let slime = game.all::<Enemy>()[0].1;
    game.put_hero(slime + Vec3::new(0.0, -0.1, 0.5));
    game.hold(&[], 2);
    assert!(game.hero().z > 0.0, "{}", game.hero());
    let slime = game.all::<Enemy>()[0].1;
    game.put_hero(slime + Vec3::Y * 1.2);
    game.hold(&[], 20);
    assert_eq!(game.all::<Enemy>(), []);
}

#[test]
fn a_save_has_the_place_and_the_coins_that_are_gone() {
    let folder = checkout();
    let mut game = Session::start(&folder, &["content"]);
    game.hold(&[KeyCode::KeyW], 30);
    game.hold(&[], 30);
    game.frame(&[KeyCode::F5]);
    let place = game.hero();
    assert_eq!(game.level().1, 1);
    drop(game);

    let mut game = Session::start(&folder, &["content"]);
    game.frame(&[KeyCode::F9]);
    game.finish_loading();
    game.hold(&[], 30);
    assert!(game.hero().distance(place) < 0.01);
    assert_eq!(game.level(), ("Meadow".to_owned(), 1));
}

#[test]
fn it_runs_from_a_pack_alone_and_the_mod_lets_the_hero_jump_higher() {
    let folder = checkout();
    let usual = Session::start(&folder, &["content"]).jump_height();
    let pack = |project: &str, file: &str| {
        let database = Database::open(folder.path().join(project)).unwrap();
        assert_eq!(database.check(), []);
        database.pack(folder.path().join(file), &PackOptions::default()).unwrap();
    };
    pack("content", "game.pack");
    pack("moon", "moon.pack");
    std::fs::remove_dir_all(folder.path().join("content")).unwrap();

    assert_eq!(Session::start(&folder, &["game.pack"]).jump_height(), usual);
    for layer in ["moon.pack", "moon"] {
        assert!(Session::start(&folder, &["game.pack", layer]).jump_height() > 1.3 * usual);
    }
}
