//! What a prefab gives.

use asset_bevy::prelude::*;
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_transform::prelude::*;

use crate::game::{Blade, Fighter, Game, Guard, Project};

#[test]
fn a_prefab_gains_components_children_names_and_transforms() {
    let project = Project::new();
    let mut game = project.play();
    let camp = game.spawn((Prefab::new("camp"), Transform::from_xyz(0.0, 7.0, 0.0)));
    assert_eq!(game.get::<Name>(camp).unwrap().as_str(), "camp");
    assert_eq!(game.names(camp), ["gate", "sentry"]);
    let sword = game.child(camp, "sentry/sword");
    assert_eq!(game.get(game.child(camp, "sentry")), Some(&Fighter { health: 10, speed: 2 }));
    assert_eq!(game.get(sword), Some(&Blade { edge: 3 }));
    assert_eq!(game.place(sword), [1.0, 7.0, 5.0]);
    game.assert_complaints(&[]);
}

#[test]
fn each_tree_has_links_to_its_own_entities() {
    let project = Project::new();
    let mut game = project.play();
    let camps: Vec<_> = game.world().spawn_batch(vec![Prefab::new("camp"); 3]).collect();
    game.settle();
    for camp in camps {
        let guard = game.get::<Guard>(game.child(camp, "sentry")).unwrap();
        assert_eq!(guard.post.entity(), Some(game.child(camp, "gate")));
    }
}

#[derive(ContentAsset, Component, Clone, Default)]
#[bevy_component]
#[require(Fighter)]
pub struct Berserk;

#[test]
fn components_that_were_there_stay_but_a_required_default_does_not() {
    let project = Project::new();
    project.entity(
        "chief",
        r#"{"components": {"Berserk": {}, "Fighter": {"health": 50, "speed": 1}}}"#,
    );
    let mut game = project.play();
    let own =
        game.world().spawn((Prefab::new("chief"), Fighter::default(), Name::new("Grok"))).id();
    let plain = game.spawn(Prefab::new("chief"));
    assert_eq!(game.get::<Fighter>(own).unwrap().health, 0);
    assert_eq!(game.get::<Name>(own).unwrap().as_str(), "Grok");
    assert_eq!(game.get::<Fighter>(plain).unwrap().health, 50);
}

#[derive(ContentAsset, Clone, Default)]
struct Lore;

#[derive(ContentAsset, Component, Clone, Default)]
struct Elsewhere;

#[test]
fn what_is_left_out_is_reported_once() {
    let project = Project::new();
    for id in ["book", "scroll"] {
        project.entity(id, r#"{"components": {"Lore": {}, "Elsewhere": {}}, "children": {"page": {"components": {"Lore": {}}}}}"#);
    }
    project.entity(
        "odd",
        r#"{"components": {
        "Gone": {}, "std.Light": {}, "Guard": {"post": "tower"},
        "Blade": {"edge": 1}, "second": {"$type": "Blade", "edge": 2}
    }}"#,
    );
    let mut game = Game::new(ContentPlugin::open(project.path()).with_component::<Elsewhere>());
    let [book, .., odd] =
        ["book", "scroll", "book", "odd", "odd"].map(|id| game.spawn(Prefab::new(id)));
    assert!(game.get::<Elsewhere>(book).is_some());
    assert_eq!(game.get(odd), Some(&Blade { edge: 1 }));
    assert_eq!(game.get::<Guard>(odd).unwrap().post.entity(), None);
    game.assert_complaints(&[
        "asset `book`: `components.Lore`: `Lore` is left out, here and elsewhere, because its type is not marked `#[bevy_component]`",
        "`Gone` is left out, here and elsewhere, because this program has no such type",
        "needs the feature `render`",
        "`components.second`: Bevy's entities have one `Blade` each",
        "`components.Guard`: `tower` leads to no entity",
    ]);
}

#[test]
fn a_prefab_that_cannot_spawn_says_why_and_spawns_once_it_is_mended() {
    let project = Project::new();
    project.entity("broken", r#"{"components": {"Fighter": {"health": "many"}}}"#);
    project.asset("stats", r#""type": "Fighter", "data": {"health": 1, "speed": 1}"#);
    project.asset("draft", r#""type": "std.Entity", "template": true"#);
    let mut game = project.play();
    let [missing, broken, stats, draft] =
        ["troll", "broken", "stats", "draft"].map(|id| game.spawn(Prefab::new(id)));
    for (entity, cause) in
        [(missing, "troll"), (broken, "health"), (stats, "found a `Fighter`"), (draft, "template")]
    {
        let error = game.get::<PrefabError>(entity).unwrap().0.to_string();
        assert!(error.contains(cause), "{error}");
    }
    game.assert_complaints(&["troll", "health", "found a `Fighter`", "template"]);

    project.entity("troll", crate::game::ORC);
    project.entity("broken", crate::game::ORC);
    game.until(|game| {
        [missing, broken].iter().all(|entity| game.get::<Fighter>(*entity).is_some())
    });
    assert!(
        game.get::<PrefabError>(missing).is_none() && game.get::<PrefabError>(broken).is_none()
    );
    assert_eq!(game.complaints().len(), 4);
}

#[test]
fn despawning_takes_the_tree_along_and_unloads_the_prefab() {
    let project = Project::new();
    let mut game = project.play();
    game.settle();
    let before = game.world().entity_count();
    let hasty = game.world().spawn(Prefab::new("orc")).id();
    game.world().despawn(hasty);
    let camp = game.spawn(Prefab::new("camp"));
    game.world().despawn(camp);
    game.until(|game| game.content().resources().usage().assets == 0);
    assert_eq!(game.world().entity_count(), before);
}

#[derive(Resource, Default)]
struct Seen(Vec<(bool, usize)>);

#[test]
fn a_preloaded_prefab_is_whole_in_the_frame_that_asks_for_it() {
    let project = Project::new();
    let mut game = Game::new(ContentPlugin::open(project.path()).preload(["orc"]));
    game.settle();
    game.0.init_resource::<Seen>();
    game.0.add_systems(Update, |mut commands: Commands| {
        commands.spawn(Prefab::new("orc"));
    });
    game.0.add_observer(
        |spawned: On<PrefabSpawned>,
         fighters: Query<&Fighter>,
         blades: Query<&Blade>,
         mut seen: ResMut<Seen>| {
            seen.0.push((fighters.contains(spawned.entity), blades.count()));
        },
    );
    game.0.update();
    game.0.update();
    assert_eq!(game.world().resource::<Seen>().0, [(true, 1), (true, 2)]);
}

#[test]
fn an_observer_or_a_hook_of_a_component_finds_the_basics_and_the_children() {
    fn is_whole(root: EntityRef<'_>) -> bool {
        root.contains::<Transform>() && root.get::<Children>().is_some_and(|own| own.len() == 1)
    }
    let ways: [fn(&mut World); 3] = [
        |world| {
            world.add_observer(|added: On<Add<Children>>, mut world: DeferredWorld<'_>| {
                let root = world.entity(added.entity);
                if root.contains::<Prefab>() {
                    let is_whole = is_whole(root);
                    world.resource_mut::<Seen>().0.push((is_whole, 0));
                }
            });
        },
        |world| {
            world.add_observer(|added: On<Add<Fighter>>, mut world: DeferredWorld<'_>| {
                let is_whole = is_whole(world.entity(added.entity));
                world.resource_mut::<Seen>().0.push((is_whole, 0));
            });
        },
        |world| {
            world.register_component_hooks::<Fighter>().on_insert(|mut world, context| {
                let is_whole = is_whole(world.entity(context.entity));
                world.resource_mut::<Seen>().0.push((is_whole, 0));
            });
        },
    ];
    for watch in ways {
        let project = Project::new();
        let mut game = project.play();
        game.0.init_resource::<Seen>();
        watch(game.world());
        game.spawn(Prefab::new("orc"));
        assert_eq!(game.world().resource::<Seen>().0, [(true, 0)]);
    }
}

#[test]
fn observers_may_despawn_what_is_being_spawned() {
    let project = Project::new();
    let mut game = project.play();
    game.0.add_observer(
        |added: On<Add<Blade>>, parents: Query<&ChildOf>, mut commands: Commands| {
            commands.entity(parents.root_ancestor(added.entity)).try_despawn();
        },
    );
    let roots = ["camp", "orc", "orc"].map(|id| game.world().spawn(Prefab::new(id)).id());
    game.settle();
    assert!(roots.iter().all(|root| game.world().get_entity(*root).is_err()));
}

#[test]
fn a_child_hangs_from_the_node_of_an_imported_scene() {
    let project = Project::new();
    project.entity("statue", r#"{
        "components": {"std.SceneTree": {"to_standard": {"scale": [0.5, 0.5, 0.5]}, "animations": [], "nodes": [
            {"key": "a", "name": "Arm", "parent": null, "pose": {"translation": [0, 100, 0]}},
            {"key": "h", "name": "Hand", "parent": "a", "pose": {"translation": [20, 0, 0]}}
        ]}},
        "children": {"ring": {"components": {"std.Link": {"node": "h", "pose": {"translation": [0, 0, 2]}}}}}
    }"#);
    let mut game = project.play();
    let statue = game.spawn(Prefab::new("statue"));
    let ring = game.child(statue, "units/Arm/Hand/ring");
    assert_eq!(game.place(ring), [10.0, 50.0, 1.0]);

    game.set("statue", "children.ring.components[\"std.Link\"].node", r#""a""#);
    assert_eq!(game.child(statue, "units/Arm/ring"), ring);
    assert_eq!(game.place(ring), [0.0, 50.0, 1.0]);
}
