//! `platformer` plays the folder `content`, and `platformer game.pack MOD..` a pack with its mods.

use std::path::PathBuf;

use asset_bevy::prelude::*;
use bevy::prelude::*;
use platformer::GamePlugin;

fn main() -> AppExit {
    let mut layers: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    if layers.is_empty() {
        layers.push(concat!(env!("CARGO_MANIFEST_DIR"), "/content").into());
    }
    let content = ContentPlugin::open_layers(layers);
    #[cfg(feature = "import")]
    let content = content.importing();
    #[cfg(feature = "live")]
    let content = content.listen("127.0.0.1:0");

    let window = Window { title: "Platformer".into(), ..default() };
    App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .add_plugins((content, GamePlugin { save_file: "platformer.save".into() }))
        .run()
}
