//! Opening content, typed access and the loading state.

use std::fs;

use asset_bevy::prelude::*;
use asset_registry::pack::PackOptions;
use asset_registry::{Database, Value};
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;

use crate::game::{Fighter, Game, Project};

#[derive(ContentAsset, Clone, Default)]
struct Campaign {
    levels: Vec<AssetRef<ContentEntity>>,
}

#[derive(Resource, Default)]
struct Read(Vec<usize>);

#[test]
fn a_system_reads_any_asset_and_hears_of_its_changes() {
    let project = Project::new();
    project.asset("campaign", r#""type": "Campaign", "data": {"levels": [{"$asset": "camp"}]}"#);
    let mut game = project.play();
    game.0.init_resource::<Read>();
    game.0.add_systems(
        Update,
        |content: Res<Content>, mut events: MessageReader<ContentEvent>, mut read: ResMut<Read>| {
            let campaign = content.get::<Campaign>("campaign");
            if events.read().any(|event| event.gives_value_to("campaign")) {
                read.0.push(campaign.unwrap().levels.len());
            }
        },
    );
    game.until(|game| !game.0.world().resource::<Read>().0.is_empty());
    game.set("campaign", "levels", "[]");
    assert_eq!(game.world().resource::<Read>().0, [1, 0]);

    let content = game.content();
    assert!(
        content.get::<Fighter>("campaign").is_none()
            && content.get::<Fighter>("campaign").is_none()
    );
    game.settle();
    game.assert_complaints(&["expected a `Fighter`, found a `Campaign`"]);
}

#[test]
fn the_state_is_ready_once_all_that_is_referred_to_has_loaded_or_failed() {
    let project = Project::new();
    let ids: Vec<String> = (0..200).map(|number| format!("level-{number}")).collect();
    ids[1..].iter().for_each(|id| project.entity(id, "{}"));
    let levels = Value::List(ids.iter().map(|id| Value::Id(id.as_str().into())).collect());
    project.asset("campaign", &format!(r#""type": "Campaign", "data": {{"levels": {levels}}}"#));
    let mut game = Game::new(ContentPlugin::open(project.path()).preload(["campaign"]));
    assert_eq!((game.state().is_ready(), game.state().fraction()), (false, 0.0));
    game.settle();
    assert_eq!((game.state().fraction(), game.state().failed()), (1.0, 1));
    let content = game.content();
    assert!(
        ids[1..].iter().all(|id| content.resources().load::<ContentEntity>(id).get().is_some())
    );

    content.release("campaign");
    game.until(|game| game.content().resources().usage().assets == 0);
}

#[test]
fn content_that_cannot_be_opened_is_an_error_and_no_panic() {
    let project = Project::new();
    let plugins = [
        (ContentPlugin::open(project.path().join("nowhere")), "nowhere"),
        (ContentPlugin::open_layers([project.file("orc")]), "orc.asset.json"),
        (ContentPlugin::open_layers([project.path(), project.path()]), "only one layer"),
    ];
    for (plugin, cause) in plugins {
        let mut game = Game::new(plugin);
        let orc = game.world().spawn(Prefab::new("orc")).id();
        game.until(|game| game.get::<PrefabError>(orc).is_some());
        assert!(game.state().error().unwrap().to_string().contains(cause), "{:?}", game.state());
        assert!(!game.state().is_ready() && game.complaints()[0].contains(cause));
    }
}

#[test]
fn a_pack_plays_alone_and_under_a_mod_that_is_packed_or_being_made() {
    let project = Project::new();
    let folder = tempfile::tempdir().unwrap();
    let [base, making, packed] =
        ["game.pack", "hard", "hard.pack"].map(|name| folder.path().join(name));
    Database::open(project.path())
        .unwrap()
        .pack(&base, &PackOptions::default().name("game"))
        .unwrap();
    drop(project);
    fs::create_dir_all(making.join("hard/assets")).unwrap();
    let packages = r#"{"packages": [{"name": "game", "pack": "../game.pack"}, {"name": "hard"}]}"#;
    fs::write(making.join("asset-project.json"), packages).unwrap();
    let mut modder = Database::open(&making).unwrap();
    modder.patch("orc").unwrap();
    modder
        .set("orc", "components.Fighter.health", r#"{"$multiply": 3}"#.parse::<Value>().unwrap())
        .unwrap();
    modder.save().unwrap();
    modder.pack(&packed, &PackOptions::default().name("hard").requires("game")).unwrap();

    let health = |game: &Game, orc| game.get::<Fighter>(orc).unwrap().health;
    for (layers, expected) in
        [(vec![&base], 10), (vec![&packed, &base], 30), (vec![&base, &making], 30)]
    {
        let mut game = Game::new(ContentPlugin::open_layers(&layers));
        let camp = game.spawn(Prefab::new("camp"));
        let sentry = game.child(camp, "sentry");
        assert_eq!(health(&game, sentry), expected);
        if layers.contains(&&making) {
            modder.set("orc", "components.Fighter.health", 1).unwrap();
            modder.save().unwrap();
            game.until(|game| health(game, sentry) == 1);
        }
    }
}
