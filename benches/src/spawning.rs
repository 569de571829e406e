//! 10,000 prefabs in Bevy, beside the same entities from code and from Bevy's own scenes.

use asset_bevy::{ContentPlugin, ContentState, Prefab, bevy_component};
use asset_registry::{Asset, Database, Entity as ContentEntity, NewAsset};
use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{AssetPlugin, AssetServer, Assets};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use bevy_scene::{Scene, ScenePatch, bsn};
use bevy_transform::prelude::*;
use bevy_world_serialization::WorldAsset;

use crate::Outcome;
use crate::report::Peer::{self, BevyScene, BevyWorldAsset, Commands, Floor, Ours};
use crate::report::{header, median, row};
use crate::timing::milliseconds;

const COUNT: usize = 10_000;
const ROUNDS: usize = 31;
const PEERS: [Peer; 5] = [Ours, Floor, Commands, BevyScene, BevyWorldAsset];

#[derive(Asset, Component, Reflect, Clone, Default)]
#[bevy_component]
#[reflect(Component, Clone)]
struct Health {
    now: u32,
    most: u32,
}

#[derive(Asset, Component, Reflect, Clone, Default)]
#[bevy_component]
#[reflect(Component, Clone)]
struct Gait {
    speed: f32,
    turning: f32,
}

#[derive(Asset, Component, Reflect, Clone, Default)]
#[bevy_component]
#[reflect(Component, Clone)]
struct Faction {
    number: u8,
}

#[derive(Asset, Component, Reflect, Clone, Default)]
#[bevy_component]
#[reflect(Component, Clone)]
struct Gear {
    weight: f32,
    strength: u32,
}

const HEALTH: Health = Health { now: 30, most: 30 };
const GAIT: Gait = Gait { speed: 2.0, turning: 1.0 };
const FACTION: Faction = Faction { number: 2 };
const GEAR: Gear = Gear { weight: 3.0, strength: 7 };
const CHILDREN: [&str; 2] = ["shield", "sword"];

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Alone,
    WithChildren,
}

pub fn run() -> Outcome {
    header(&PEERS);
    let shapes = [
        (Shape::WithChildren, "Spawn 10,000 prefabs with two children each (µs)"),
        (Shape::Alone, "The same without children (µs)"),
    ];
    for (shape, title) in shapes {
        let mut samples = PEERS.map(|_| Vec::new());
        for _ in 0..ROUNDS {
            for (peer, samples) in PEERS.into_iter().zip(&mut samples) {
                samples.push(time(peer, shape)? * 1e3);
            }
        }
        let results: Vec<_> = PEERS.into_iter().zip(samples.map(median)).collect();
        row(title, &results, &[(Floor, 2.0), (BevyScene, 1.0), (BevyWorldAsset, 1.0)]);
    }
    Ok(())
}

/// All is loaded or resolved beforehand, and the clock stops after one frame.
fn time(peer: Peer, shape: Shape) -> Outcome<f64> {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default()));
    let spawn: Spawner = match peer {
        Ours => with_prefabs(&mut app, shape)?,
        Floor => Box::new(move |world| {
            in_batches(world, shape);
            Ok(())
        }),
        Commands => Box::new(move |world| {
            with_commands(world, shape, COUNT);
            Ok(())
        }),
        BevyScene => with_scenes(&app, shape)?,
        _ => with_world_assets(&mut app, shape),
    };
    app.update();
    let time = milliseconds(|| {
        spawn(app.world_mut())?;
        app.update();
        Ok(())
    })?;
    check(app.world_mut(), shape)?;
    Ok(time)
}

fn check(world: &mut World, shape: Shape) -> Outcome {
    let mut roots =
        world.query_filtered::<&Health, (With<Gait>, With<Faction>, With<Name>, With<Transform>)>();
    let mut children =
        world.query_filtered::<&Gear, (With<ChildOf>, With<Name>, With<Transform>)>();
    let found = [
        roots.iter(world).filter(|health| health.most == HEALTH.most).count(),
        children.iter(world).filter(|gear| gear.strength == GEAR.strength).count(),
    ];
    let expected = [COUNT, if shape == Shape::Alone { 0 } else { COUNT * CHILDREN.len() }];
    if found == expected {
        Ok(())
    } else {
        Err(format!("spawned {found:?} of {expected:?}").into())
    }
}

type Spawner = Box<dyn FnOnce(&mut World) -> Outcome>;

fn with_prefabs(app: &mut App, shape: Shape) -> Outcome<Spawner> {
    let mut orc = ContentEntity::new();
    orc.attach(HEALTH);
    orc.attach(GAIT);
    orc.attach(FACTION);
    for name in CHILDREN.into_iter().filter(|_| shape == Shape::WithChildren) {
        let mut child = ContentEntity::new();
        child.attach(GEAR);
        orc.add_child(name, child);
    }
    let mut database = Database::in_memory()?;
    let id = database.add(orc, NewAsset::from("orc"))?;
    app.add_plugins(ContentPlugin::new(database).preload([&id]));
    while !app.world().resource::<ContentState>().is_ready() {
        app.update();
    }
    Ok(Box::new(move |world| {
        world.spawn_batch(std::iter::repeat_n(Prefab::new(&id), COUNT));
        Ok(())
    }))
}

fn root() -> (Name, Transform, Health, Gait, Faction) {
    (Name::new("orc"), Transform::IDENTITY, HEALTH, GAIT, FACTION)
}

fn child(name: &'static str) -> (Name, Transform, Gear) {
    (Name::new(name), Transform::IDENTITY, GEAR)
}

fn in_batches(world: &mut World, shape: Shape) {
    let roots: Vec<Entity> = world.spawn_batch((0..COUNT).map(|_| root())).collect();
    for name in CHILDREN.into_iter().filter(|_| shape == Shape::WithChildren) {
        world.spawn_batch(roots.iter().map(|root| (child(name), ChildOf(*root))));
    }
}

fn with_commands(world: &mut World, shape: Shape, count: usize) {
    let mut commands = world.commands();
    for _ in 0..count {
        match shape {
            Shape::Alone => commands.spawn(root()),
            Shape::WithChildren => {
                commands.spawn((root(), children![child(CHILDREN[0]), child(CHILDREN[1])]))
            }
        };
    }
    world.flush();
}

fn root_scene() -> impl Scene {
    bsn! {
        #orc
        Transform
        Health { now: 30, most: 30 }
        Gait { speed: 2.0, turning: 1.0 }
        Faction { number: 2 }
    }
}

fn with_scenes(app: &App, shape: Shape) -> Outcome<Spawner> {
    let server = app.world().resource::<AssetServer>();
    let mut patch = match shape {
        Shape::Alone => ScenePatch::load(server, root_scene()),
        Shape::WithChildren => ScenePatch::load(
            server,
            bsn! {
                @root_scene()
                Children [
                    #shield Transform Gear { weight: 3.0, strength: 7 }
                    --
                    #sword Transform Gear { weight: 3.0, strength: 7 }
                ]
            },
        ),
    };
    patch.resolve(server, &Assets::default())?;
    Ok(Box::new(move |world| {
        for _ in 0..COUNT {
            patch.spawn(world)?;
        }
        Ok(())
    }))
}

fn with_world_assets(app: &mut App, shape: Shape) -> Spawner {
    let mut template = World::new();
    with_commands(&mut template, shape, 1);
    let asset = WorldAsset::new(template);
    app.register_type::<(Name, Transform, GlobalTransform, TransformTreeChanged, ChildOf, Children)>();
    app.register_type::<(Health, Gait, Faction, Gear)>();
    let types = app.world().resource::<AppTypeRegistry>().clone();
    Box::new(move |world| {
        let mut entities = EntityHashMap::default();
        for _ in 0..COUNT {
            entities.clear();
            asset.write_to_world_with(world, &mut entities, &types)?;
        }
        Ok(())
    })
}
