//! F5 saves the level as it stands, and F9 brings that back.

use std::path::{Path, PathBuf};

use asset_bevy::prelude::*;
use bevy::prelude::*;

use crate::hud::Notice;
use crate::levels::{self, CurrentLevel};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

#[derive(Resource)]
pub struct SaveFile(pub PathBuf);

pub fn save(
    mut commands: Commands,
    world: &World,
    content: Res<Content>,
    keys: Res<ButtonInput<KeyCode>>,
    file: Res<SaveFile>,
    level: Single<Entity, With<CurrentLevel>>,
) {
    if keys.just_pressed(KeyCode::F5) {
        let write = || -> Outcome {
            let bytes = content.save(world, *level, Encoding::Json)?;
            Ok(replace_file(&file.0, &bytes)?)
        };
        commands.insert_resource(notice(write(), "Saved", &file.0));
    }
}

/// A crash halfway leaves the old save whole.
fn replace_file(file: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let unfinished = file.with_extension("unfinished");
    std::fs::write(&unfinished, bytes)?;
    std::fs::rename(unfinished, file)
}

pub fn load(
    mut commands: Commands,
    content: Res<Content>,
    keys: Res<ButtonInput<KeyCode>>,
    file: Res<SaveFile>,
) {
    if keys.just_pressed(KeyCode::F9) {
        let read = || -> Outcome<Prefab> { Ok(content.restore(&std::fs::read(&file.0)?)?) };
        let loaded = read().map(|level| commands.queue(levels::start(level)));
        commands.insert_resource(notice(loaded, "Loaded", &file.0));
    }
}

fn notice(outcome: Outcome, success: &str, file: &Path) -> Notice {
    Notice::new(match outcome {
        Ok(()) => success.to_owned(),
        Err(cause) => format!("{}: {cause}", file.display()),
    })
}
