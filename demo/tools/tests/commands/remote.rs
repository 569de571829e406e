//! `--pack` with a URL, `--game`, and `pack --report`.

use asset_registry::Database;
use asset_registry::resources::Resources;
use demo as _;
use serde_json::json;

use crate::server::Server;
use crate::{asset, asset_with, draw, ids, project, rows};

#[test]
fn a_pack_on_a_web_server_is_read_in_parts_with_retries_and_kept_on_disk() {
    let (folder, server) = (project(), Server::start());
    let folder = folder.path();
    draw(folder, "wall.tga", 255, 1);
    let wall = ids(folder, &["import", "art"]).remove(0);
    let report = rows(folder, &["pack", "game.pack", "--report"]);
    assert_eq!((&report[0]["id"], &report[0]["used_by"]), (&json!(wall), &json!(null)));
    assert!(report.iter().any(|row| row["type"] == "std.Texture"
        && row["assets"] == 1
        && row["size"] == report[0]["size"]));
    let bytes = std::fs::read(folder.join("game.pack")).unwrap();
    server.state().files.insert("/game.pack".into(), bytes.clone());

    let cache = folder.join("downloads").display().to_string();
    let url = format!("{}/game.pack?key=secret", server.url);
    let run = |arguments: &[&str]| {
        asset_with(&[("ASSET_CACHE", &cache)], folder, &[&["--pack", &url], arguments].concat())
    };
    server.misbehave(|_, number| (number % 2 == 0).then_some((503, "")));
    let (status, shown, errors) = run(&["show", "BulletVehicle"]);
    assert!(status == 0 && shown.contains("mass") && !shown.contains("secret"), "{errors}");
    assert!(server.state().bytes_sent < bytes.len() - 255 * 255);
    server.misbehave(|_, _| None);
    assert_eq!((run(&["show", "BulletVehicle"]).1, server.state().methods.len()), (shown, 1));
    let (status, verified, _) = run(&["verify"]);
    assert!(status == 0 && verified.contains("/game.pack: ") && !verified.contains("secret"));

    let refusals: [(crate::server::Mischief, &str); 4] = [
        (|_, _| Some((200, "")), "no pack"),
        (|_, _| Some((200, "all of it")), "does not serve the ranges"),
        (|_, _| Some((404, "")), "404"),
        (|_, _| Some((500, "")), "500"),
    ];
    for (mischief, cause) in refusals {
        server.misbehave(mischief);
        let (status, _, errors) = run(&["list"]);
        assert!(
            status == 1
                && errors.contains(cause)
                && errors.contains("game.pack")
                && !errors.contains("secret"),
            "{errors}"
        );
    }
}

#[test]
fn a_running_game_is_listed_shown_set_and_reverted() {
    let (folder, elsewhere) = (project(), tempfile::tempdir().unwrap());
    rows(folder.path(), &["pack", "game.pack"]);
    let resources = Resources::new(Database::open(folder.path().join("game.pack")).unwrap());
    let listener = resources.listen("127.0.0.1:0").unwrap();
    let game = |arguments: &[&str]| {
        rows(elsewhere.path(), &[&["--game", listener.url()], arguments].concat())
    };
    let mass = || {
        resources.update();
        let mass = resources.with_database(|db| db.data("BulletVehicle")).unwrap()["body"]["mass"]
            .as_f64();
        assert_eq!(game(&["show", "BulletVehicle"])[0]["data"]["body"]["mass"].as_f64(), mass);
        mass
    };
    let before = mass();
    game(&["set", "BulletVehicle", "body.mass", "777"]);
    assert_eq!(mass(), Some(777.0));
    assert_eq!(game(&["list", "--where", "body.mass=777"]).len(), 1);
    game(&["revert", "BulletVehicle", "body.mass"]);
    assert_eq!(mass(), before);
    assert_eq!(
        asset(elsewhere.path(), &["--game", listener.url(), "remove", "BulletVehicle"]).0,
        2
    );

    let url = listener.url().to_owned();
    drop(listener);
    let (status, _, errors) = asset(elsewhere.path(), &["--game", &url, "list"]);
    assert!(
        status == 1 && errors.contains("cannot reach the game") && !errors.contains(&url),
        "{errors}"
    );
}
