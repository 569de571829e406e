//! Changes of the content reach spawned entities in place.

use std::fs;

use asset_bevy::prelude::*;
use asset_registry::resources::Event as Change;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;

use crate::game::{Blade, Fighter, Guard, ORC, Project};
use crate::spawning::Berserk;

const LINK: &str = "components[\"std.Link\"]";

#[test]
fn a_saved_file_changes_only_its_changed_fields_in_every_instance() {
    let project = Project::new();
    let mut game = project.play();
    let orc = game.spawn(Prefab::new("orc"));
    let camp = game.spawn(Prefab::new("camp"));
    let sentry = game.child(camp, "sentry");
    let sword = game.child(orc, "sword");
    game.change::<Fighter>(orc).health = 4;
    game.change::<Transform>(sword).translation.y = 9.0;
    let untouched = game.world().entity(sword).get_change_ticks::<Blade>().unwrap().changed;

    project.entity(
        "orc",
        &ORC.replace(r#""speed": 2"#, r#""speed": 6"#).replace("[1, 0, 0]", "[2, 0, 0]"),
    );
    game.until(|game| game.get::<Fighter>(orc).unwrap().speed == 6);
    assert_eq!(game.get(orc), Some(&Fighter { health: 4, speed: 6 }));
    assert_eq!(game.get(sentry), Some(&Fighter { health: 10, speed: 6 }));
    assert_eq!((game.child(orc, "sword"), game.place(sword)), (sword, [2.0, 9.0, 0.0]));
    assert_eq!(game.world().entity(sword).get_change_ticks::<Blade>().unwrap().changed, untouched);
    assert!(game.heard().contains(&Change::Reloaded("orc".into())));
}

#[derive(Component)]
struct Selected;

#[test]
fn children_and_components_come_and_go_and_the_games_own_stay() {
    let project = Project::new();
    let mut game = project.play();
    let orc = game.spawn((Prefab::new("orc"), Selected));
    let sword = game.child(orc, "sword");
    game.world().spawn((Name::new("halo"), ChildOf(orc)));

    project.entity("orc", r#"{"components": {"Blade": {"edge": 1}}, "children": {"bag": {"children": {"coin": {"components": {"Blade": {"edge": 2}}}}}}}"#);
    game.until(|game| game.get::<Blade>(orc).is_some());
    assert!(game.get::<Fighter>(orc).is_none() && game.get::<Selected>(orc).is_some());
    assert_eq!(game.names(orc), ["bag", "halo"]);
    assert_eq!(game.get(game.child(orc, "bag/coin")), Some(&Blade { edge: 2 }));
    assert!(game.world().get_entity(sword).is_err());
}

#[test]
fn what_the_game_has_despawned_or_removed_stays_away() {
    let project = Project::new();
    let mut game = project.play();
    let orc = game.spawn(Prefab::new("orc"));
    let sword = game.child(orc, "sword");
    game.world().despawn(sword);
    game.world().entity_mut(orc).remove::<Fighter>();
    let count = game.world().entity_count();
    game.set("orc", "components.Fighter.speed", "9");
    game.set("orc", "children.sword.children.gem", r#"{"components": {"Blade": {"edge": 1}}}"#);
    game.set("orc", &format!("children.sword.{LINK}.pose.translation"), "[5, 5, 5]");
    assert!(game.get::<Fighter>(orc).is_none());
    assert_eq!(game.world().entity_count(), count);
}

#[test]
fn a_component_that_another_requires_falls_back_to_its_default() {
    let project = Project::new();
    project.entity(
        "chief",
        r#"{"components": {"Berserk": {}, "Fighter": {"health": 50, "speed": 1}}}"#,
    );
    let mut game = project.play();
    let chief = game.spawn(Prefab::new("chief"));
    game.edit(|database| {
        database.edit::<ContentEntity, _>("chief", |chief| chief.detach::<Fighter>())
    });
    assert!(game.get::<Berserk>(chief).is_some());
    assert_eq!(game.get(chief), Some(&Fighter::default()));
}

#[test]
fn links_follow_their_paths_and_targets() {
    let project = Project::new();
    let mut game = project.play();
    let camp = game.spawn(Prefab::new("camp"));
    let sentry = game.child(camp, "sentry");
    let post = |game: &crate::game::Game| game.get::<Guard>(sentry).unwrap().post.entity();

    game.edit(|database| database.rename_child("camp", "children.gate", "portal"));
    assert_eq!(post(&game), Some(game.child(camp, "portal")));
    game.set("camp", "children.sentry.components.Guard.post", r#""../tower""#);
    assert_eq!(post(&game), None);
    game.set("camp", "children.tower", "{}");
    assert_eq!(post(&game), Some(game.child(camp, "tower")));

    game.change::<Guard>(sentry).post = EntityLink::to(camp);
    game.set("orc", "components.Fighter.speed", "9");
    assert_eq!(post(&game), Some(camp));
}

#[test]
fn a_broken_or_missing_file_leaves_the_entities_as_they_are() {
    let project = Project::new();
    let mut game = project.play();
    let orc = game.spawn(Prefab::new("orc"));
    let sword = game.child(orc, "sword");

    fs::write(project.file("orc"), r#"{"id": "orc", "#).unwrap();
    game.until(|game| !game.complaints().is_empty());
    let meanwhile = game.spawn(Prefab::new("orc"));
    assert_eq!(game.get(meanwhile), Some(&Fighter { health: 10, speed: 2 }));
    game.assert_complaints(&["orc.asset.json"]);

    fs::remove_file(project.file("orc")).unwrap();
    game.until(|game| game.heard().contains(&Change::Removed("orc".into())));
    let late = game.spawn(Prefab::new("orc"));
    assert!(game.get::<PrefabError>(late).is_some() && game.get::<PrefabError>(orc).is_none());

    project.entity("orc", &ORC.replace(r#""edge": 3"#, r#""edge": 4"#));
    game.until(|game| {
        game.get(sword) == Some(&Blade { edge: 4 }) && game.get::<Fighter>(late).is_some()
    });
}

#[derive(Resource, Default)]
struct Reloads(Vec<Entity>);

#[test]
fn another_prefab_is_a_change_too_and_without_one_nothing_follows() {
    let project = Project::new();
    project
        .asset("scout", r#""prototype": "orc", "data": {"components": {"Fighter": {"speed": 8}}}"#);
    let mut game = project.play();
    game.0.init_resource::<Reloads>();
    game.0.add_observer(|event: On<PrefabReloaded>, mut reloads: ResMut<Reloads>| {
        reloads.0.push(event.entity)
    });
    let [promoted, freed, asleep] = [(); 3].map(|()| game.spawn(Prefab::new("orc")));
    let sword = game.child(promoted, "sword");
    game.change::<Fighter>(promoted).health = 1;
    game.world().entity_mut(promoted).insert(Prefab::new("scout"));
    game.settle();
    assert_eq!(
        (game.get(promoted), game.child(promoted, "sword")),
        (Some(&Fighter { health: 1, speed: 8 }), sword)
    );
    assert_eq!(game.world().resource::<Reloads>().0, [promoted]);

    game.world().entity_mut(freed).remove::<Prefab>();
    game.world().entity_mut(asleep).insert(Disabled);
    game.set("orc", "components.Fighter.health", "20");
    assert_eq!(
        [promoted, freed, asleep].map(|orc| game.get::<Fighter>(orc).unwrap().health),
        [20, 10, 20]
    );
}

/// Every entity below the root, with all that a prefab gives it.
pub fn outline(game: &crate::game::Game, entity: Entity, path: &str) -> Vec<String> {
    let post = game
        .get::<Guard>(entity)
        .map(|guard| guard.post.entity().and_then(|post| game.get::<Name>(post)));
    let own = (game.get::<Fighter>(entity), game.get::<Blade>(entity), post, game.place(entity));
    let below = game
        .names(entity)
        .into_iter()
        .flat_map(|name| outline(game, game.child(entity, &name), &format!("{path}/{name}")));
    [format!("{path} {own:?}")].into_iter().chain(below).collect()
}

pub fn random_entity(random: &mut fastrand::Rng, depth: u32) -> ContentEntity {
    let mut entity = ContentEntity::new();
    if random.bool() {
        entity.attach(Fighter { health: random.u32(..3), speed: random.u32(..3) });
    }
    if random.bool() {
        entity.attach(Guard {
            post: EntityLink::new(random.choice(["", "a", "../b", "../a/c"]).unwrap()),
        });
    }
    if random.bool() {
        let mut link = asset_import::components::Link::default();
        link.pose.translation[random.usize(..3)] = 1.0;
        entity.attach(link);
    }
    for name in ["a", "b", "c"] {
        if depth > 0 && random.u8(..3) > 0 {
            entity.add_child(name, random_entity(random, depth - 1));
        }
    }
    entity
}

#[test]
fn after_any_changes_a_tree_is_like_a_new_one() {
    let mut random = fastrand::Rng::with_seed(20);
    let project = Project::new();
    let mut game = project.play();
    let old = game.spawn(Prefab::new("orc"));
    for _ in 0..60 {
        game.edit(|database| {
            database.edit::<ContentEntity, _>("orc", |orc| *orc = random_entity(&mut random, 3))
        });
        let new = game.spawn(Prefab::new("orc"));
        assert_eq!(outline(&game, old, ""), outline(&game, new, ""));
        game.world().despawn(new);
    }
}
