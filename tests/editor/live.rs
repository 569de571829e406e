//! The editor beside a game that runs from a pack.

use std::cell::RefCell;

use asset_registry::Database;
use asset_registry::pack::PackOptions;
use asset_registry::resources::Resources;
use serde_json::json;

use crate::desk::Desk;
use crate::game::Car;

#[test]
fn edits_reach_the_game_unsaved_and_a_value_from_play_is_kept() {
    let mut desk = Desk::new();
    desk.on_disk().pack(desk.path("game.pack"), &PackOptions::default()).unwrap();
    let resources = Resources::new(Database::open(desk.path("game.pack")).unwrap());
    let listener = resources.listen("127.0.0.1:0").unwrap();
    let player = RefCell::new(resources.instantiate::<Car>("rally").unwrap());
    let frame = || {
        let mut player = player.borrow_mut();
        resources.update();
        resources.with_database(|db| db.refresh(&mut player)).unwrap();
        resources.show_instances(|instances| instances.add("player", &mut player));
        player.mass
    };

    desk.click("Coupe").enter("mass", "800").click("Game tab");
    desk.enter("Game URL", "asset://nowhere").until(|desk| desk.mentions("asset://HOST:PORT/"));
    desk.enter("Game URL", listener.url()).until(|_| frame() == 800.0);
    desk.enter("mass", "600").until(|_| frame() == 600.0);
    desk.undo().until(|_| frame() == 800.0);

    desk.until(|desk| frame() > 0.0 && desk.has("Instance player")).click("Instance player");
    desk.until(|desk| frame() > 0.0 && desk.has("Run Lighten")).click("Run Lighten");
    player.borrow_mut().debt += 1;
    desk.until(|desk| frame() == 400.0 && desk.has("Keep mass") && desk.has("Keep debt"));
    let place = desk.node("Keep debt").rect();
    desk.click("Keep mass");
    assert_eq!(desk.saved("rally"), json!({"mass": 400.0}));
    desk.until(|desk| frame() == 400.0 && !desk.is_enabled("Keep mass"));
    assert_eq!(desk.node("Keep debt").rect(), place, "rows stay while the pointer is over them");
    player.borrow_mut().debt -= 1;
    desk.until(|desk| frame() == 400.0 && desk.mentions("It is just like Rally"));

    drop(listener);
    desk.until(|desk| desk.has("Connect") && desk.mentions("cannot reach the game"));
}
