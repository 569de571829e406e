//! Tuning an app from outside.

use asset_bevy::ContentListener;
use asset_bevy::prelude::*;
use asset_registry::live;

use crate::game::{Blade, Fighter, Game, Project};

#[test]
fn a_tool_tunes_spawned_prefabs_sees_what_differs_and_runs_their_actions() {
    let project = Project::new();
    let mut game = Game::new(ContentPlugin::open(project.path()).listen("127.0.0.1:0"));
    let camp = game.spawn(Prefab::new("camp"));
    let (sentry, sword) = (game.child(camp, "sentry"), game.child(camp, "sentry/sword"));
    game.change::<Fighter>(sentry).health = 4;
    game.change::<Blade>(sword).edge = 1;
    let mut link = live::Game::connect(game.world().resource::<ContentListener>().url()).unwrap();

    let tool = std::thread::spawn(move || {
        let [camp] = &link.instances().unwrap()[..] else { panic!() };
        let state = link.inspect(&camp.name).unwrap();
        let (owner, action) = &state.actions[0];
        link.run_action(&camp.name, owner, &action.name).unwrap();
        link.set("orc", "components.Fighter.speed", 9).unwrap();
        state.differences.iter().map(ToString::to_string).collect::<Vec<_>>()
    });
    game.until(|_| tool.is_finished());
    assert_eq!(
        tool.join().unwrap(),
        [
            "~ children.sentry.components.Fighter.health: 10 -> 4",
            "~ children.sentry.children.sword.components.Blade.edge: 3 -> 1"
        ]
    );
    game.settle();
    assert_eq!(
        (game.get(sentry), game.get(sword)),
        (Some(&Fighter { health: 4, speed: 9 }), Some(&Blade { edge: 3 }))
    );
}
