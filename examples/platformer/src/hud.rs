//! The text over the game.

use asset_bevy::prelude::*;
use bevy::prelude::*;

use crate::levels::{CurrentLevel, Score};
use crate::{Game, Phase};

#[derive(Component)]
pub struct Hud;

/// A line that shows for a few seconds.
#[derive(Resource)]
pub struct Notice {
    pub text: String,
    timer: Timer,
}

impl Notice {
    pub fn new(text: String) -> Notice {
        Notice { text, timer: Timer::from_seconds(3.0, TimerMode::Once) }
    }
}

pub fn spawn(mut commands: Commands) {
    // Levels bring their own cameras. This one also draws while there is no level.
    let overlay = Camera { order: 1, clear_color: ClearColorConfig::None, ..default() };
    commands.spawn((Camera2d, overlay, IsDefaultUiCamera));
    commands.spawn((Hud, Text::default(), Node { margin: UiRect::all(px(16)), ..default() }));
    commands.insert_resource(Notice::new(String::new()));
}

pub fn update(
    content: Res<Content>,
    state: Res<ContentState>,
    phase: Res<State<Phase>>,
    time: Res<Time>,
    mut notice: ResMut<Notice>,
    level: Option<Single<(&Name, &Score), With<CurrentLevel>>>,
    hud: Single<(&mut Text, &mut TextFont, &mut TextColor), With<Hud>>,
) {
    let (mut text, mut font, mut colour) = hud.into_inner();
    let game = content.get::<Game>(Game::ID);
    if let Some(game) = &game {
        font.set_if_neq(TextFont::from(content.font(&game.font)).with_font_size(game.font_size));
        colour.set_if_neq(TextColor(game.text_colour));
    }
    let mut shown = match (state.error(), game.zip(level.as_deref()), phase.get()) {
        (Some(error), ..) => error.to_string(),
        (_, Some((game, (name, score))), Phase::Playing) => {
            format!("{name}   Coins: {}\n{}", score.coins, game.help)
        }
        (_, Some((game, (_, score))), Phase::Won) => {
            format!("Coins: {}\n{}", score.coins, game.congratulation)
        }
        _ if state.failed() > 0 => {
            "Some content is missing or broken. The log says why.".to_owned()
        }
        _ => format!("Loading {:.0}%", 100.0 * state.fraction()),
    };
    if !notice.timer.tick(time.delta()).is_finished() {
        shown = format!("{shown}\n{}", notice.text);
    }
    text.set_if_neq(Text(shown));
}
