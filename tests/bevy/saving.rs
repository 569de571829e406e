//! A spawned tree as a save game.

use asset_bevy::prelude::*;
use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;

use crate::game::{Blade, Fighter, Game, Guard, ORC, Project};
use crate::reloading::{outline, random_entity};

fn save(game: &mut Game, root: Entity, encoding: Encoding) -> Vec<u8> {
    game.content().save(game.world(), root, encoding).unwrap()
}

fn restore(game: &mut Game, bytes: &[u8]) -> Entity {
    let prefab = game.content().restore(bytes).unwrap();
    game.spawn(prefab)
}

fn overrides(game: &mut Game, root: Entity) -> Vec<String> {
    let content = game.content();
    let instance = content.capture(game.world(), root).unwrap();
    let found =
        content.resources().with_database(|database| database.instance_overrides(&instance));
    found.unwrap().iter().map(|found| found.path.to_string()).collect()
}

#[test]
fn a_save_holds_only_what_the_game_has_changed_and_loads_on_todays_content() {
    let project = Project::new();
    let mut game = project.play();
    let camp = game.spawn(Prefab::new("camp"));
    assert_eq!(overrides(&mut game, camp), [""; 0]);
    let sentry = game.child(camp, "sentry");
    game.change::<Fighter>(sentry).health = 4;
    game.change::<Transform>(sentry).translation.x = 3.0;
    assert_eq!(
        overrides(&mut game, camp),
        [
            "children.sentry.components.Fighter.health",
            "children.sentry.components[\"std.Link\"].pose.translation"
        ]
    );
    let saves = [Encoding::Json, Encoding::Binary, Encoding::Compact]
        .map(|encoding| save(&mut game, camp, encoding));

    project
        .entity("orc", &ORC.replace(r#""health": 10, "speed": 2"#, r#""health": 20, "speed": 7"#));
    let mut later = project.play();
    for bytes in saves {
        let camp = restore(&mut later, &bytes);
        let sentry = later.child(camp, "sentry");
        assert_eq!(
            (later.get(sentry), later.place(sentry)),
            (Some(&Fighter { health: 4, speed: 7 }), [3.0, 0.0, 5.0])
        );
        assert_eq!(
            later.get::<Guard>(sentry).unwrap().post.entity(),
            Some(later.child(camp, "gate"))
        );
    }
}

#[test]
fn what_was_despawned_added_or_moved_stays_so_and_still_follows_the_content() {
    let project = Project::new();
    let mut game = project.play();
    let camp = game.spawn((Prefab::new("camp"), Blade { edge: 1 }));
    let [gate, sentry, sword] =
        ["gate", "sentry", "sentry/sword"].map(|path| game.child(camp, path));
    let [first, _] = [1.0, 2.0]
        .map(|x| game.spawn((Prefab::new("orc"), Transform::from_xyz(x, 0.0, 0.0), ChildOf(camp))));
    game.world().despawn(gate);
    game.world()
        .entity_mut(sentry)
        .remove::<Fighter>()
        .insert(Guard { post: EntityLink::to(first) });
    game.world().entity_mut(sword).insert(ChildOf(first));
    game.world().spawn((Name::new("dust"), ChildOf(camp)));
    game.world().spawn((
        Name::new("dagger"),
        Blade { edge: 8 },
        Transform::from_xyz(0.0, 1.0, 0.0),
        ChildOf(sentry),
    ));
    game.world().spawn((Prefab::new("orc"), Name::new("unborn"), ChildOf(camp)));

    let bytes = save(&mut game, camp, Encoding::Json);
    let mut later = project.play();
    let camp = restore(&mut later, &bytes);
    assert_eq!(later.names(camp), ["orc", "orc 2", "sentry", "unborn"]);
    assert_eq!(later.names(later.child(camp, "orc")), ["sword", "sword 2"]);
    let [sentry, second, dagger] =
        ["sentry", "orc 2", "sentry/dagger"].map(|path| later.child(camp, path));
    assert_eq!((later.get(camp), later.get::<Fighter>(sentry)), (Some(&Blade { edge: 1 }), None));
    assert_eq!(later.get::<Guard>(sentry).unwrap().post.entity(), Some(later.child(camp, "orc")));
    assert_eq!(
        (later.names(sentry), later.place(dagger)),
        (vec!["dagger".to_owned()], [0.0, 1.0, 5.0])
    );
    assert_eq!(later.place(second), [2.0, 0.0, 0.0]);
    assert_eq!(save(&mut later, camp, Encoding::Json), bytes);

    later.change::<Fighter>(second).health = 1;
    later.set("orc", "components.Fighter.speed", "9");
    later.set("camp", "children.well", "{}");
    assert_eq!(later.get(second), Some(&Fighter { health: 1, speed: 9 }));
    assert_eq!(later.names(camp), ["orc", "orc 2", "sentry", "unborn", "well"]);
    later.assert_complaints(&[]);
}

#[test]
fn an_edit_that_the_world_has_not_followed_is_no_override() {
    let project = Project::new();
    let mut game = project.play();
    let orc = game.spawn(Prefab::new("orc"));
    game.content()
        .resources()
        .with_database_mut(|database| database.set("orc", "components.Fighter.speed", 9))
        .unwrap();
    assert_eq!(overrides(&mut game, orc), [""; 0]);
}

#[test]
fn a_save_finds_a_child_that_was_renamed_since() {
    let project = Project::new();
    let mut game = project.play();
    let camp = game.spawn(Prefab::new("camp"));
    let sentry = game.child(camp, "sentry");
    game.change::<Fighter>(sentry).health = 4;
    let bytes = save(&mut game, camp, Encoding::Binary);
    game.edit(|database| database.rename_child("camp", "children.sentry", "warden"));
    let camp = restore(&mut game, &bytes);
    assert_eq!(game.get::<Fighter>(game.child(camp, "warden")).unwrap().health, 4);
}

#[test]
fn what_cannot_be_saved_or_restored_is_said() {
    let project = Project::new();
    let mut game = project.play();
    let outsider = game.world().spawn_empty().id();
    let orc = game.spawn((Prefab::new("orc"), Guard { post: EntityLink::to(outsider) }));
    let content = game.content();
    assert!(
        content
            .save(game.world(), outsider, Encoding::Json)
            .unwrap_err()
            .to_string()
            .contains("`Prefab`")
    );
    let bytes = save(&mut game, orc, Encoding::Binary);
    assert!(content.restore(&bytes[..bytes.len() - 1]).is_err());
    game.settle();
    game.assert_complaints(&["a link in a `Guard` leads out of the saved tree"]);

    (0..200).fold(orc, |parent, _| game.world().spawn((Blade::default(), ChildOf(parent))).id());
    assert!(
        content.save(game.world(), orc, Encoding::Json).unwrap_err().to_string().contains("deep")
    );
}

#[test]
fn any_play_comes_back_as_it_was() {
    let mut random = fastrand::Rng::with_seed(21);
    let project = Project::new();
    let mut game = project.play();
    for _ in 0..20 {
        let mut new = random_entity(&mut random, 2);
        // A link out of a prefab that the game has spawned finds its entity only after a restore.
        new.detach::<Guard>();
        game.edit(|database| database.edit::<ContentEntity, _>("orc", |orc| *orc = new));
        let mut root = game.spawn(Prefab::new("camp"));
        for round in 0..3 {
            // One that came back to its place would have its old name again.
            let mut moved = Vec::new();
            for step in 0..4 {
                let mut all = vec![root];
                for next in 0.. {
                    let Some(parent) = all.get(next) else { break };
                    all.extend(game.get::<Children>(*parent).into_iter().flatten());
                }
                // One that comes later in that list is not above an earlier one.
                let place = random.usize(..all.len());
                let [chosen, earlier] = [all[place], all[random.usize(..place.max(1))]];
                let name = Name::new(format!("new {round} {step}"));
                match random.u8(..6) {
                    0 if place > 0 => drop(game.world().despawn(chosen)),
                    1 if place > 0
                        && !moved.contains(&chosen)
                        && game.get::<ChildOf>(chosen).unwrap().parent() != earlier =>
                    {
                        game.world().entity_mut(chosen).insert((ChildOf(earlier), name));
                        moved.push(chosen);
                    }
                    2 => drop(game.spawn((Prefab::new("orc"), name, ChildOf(chosen)))),
                    3 => drop(
                        game.world().entity_mut(chosen).insert(Fighter { health: 7, speed: 1 }),
                    ),
                    4 => drop(game.world().entity_mut(chosen).remove::<Fighter>()),
                    _ => game.change::<Transform>(chosen).translation.y += 1.0,
                }
            }
            game.settle();
            let bytes = save(&mut game, root, Encoding::Json);
            let restored = restore(&mut game, &bytes);
            assert_eq!(
                outline(&game, restored, ""),
                outline(&game, root, ""),
                "{}",
                String::from_utf8_lossy(&bytes)
            );
            game.world().despawn(root);
            root = restored;
        }
        game.world().despawn(root);
    }
}
