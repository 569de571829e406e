//! Lets tools tune the game, and shows them its spawned prefabs.

use std::ops::Deref;

use asset_registry::live::Listener;
use asset_registry::resources::Event;
use asset_registry::{AssetId, FieldPath};
use bevy_app::App;
use bevy_ecs::prelude::{Entity, Name, Resource, With, World};

use crate::prefab::Tree;
use crate::{Content, Prefab};

/// It is there after [`ContentPlugin::listen`](crate::ContentPlugin::listen), and has the URL. Removing it closes the link.
#[derive(Resource, Debug)]
pub struct ContentListener(Listener);

impl Deref for ContentListener {
    type Target = Listener;

    fn deref(&self) -> &Listener {
        &self.0
    }
}

pub(crate) fn start(app: &mut App, content: &Content, address: &str) {
    match content.resources().listen(address) {
        Ok(listener) => {
            tracing::info!("tune this game with `asset --game {} edit`", listener.url());
            app.insert_resource(ContentListener(listener));
        }
        Err(error) => content.report(Event::Problem(error)),
    }
}

pub(crate) fn show_prefabs(world: &mut World) {
    let content = world.resource::<Content>().clone();
    content.resources().show_instances(|instances| {
        let mut spawned = world.query_filtered::<(Entity, &Prefab, Option<&Name>), With<Tree>>();
        let describe = |(root, prefab, name): (Entity, &Prefab, Option<&Name>)| {
            (
                format!("{} {root}", name.map_or(prefab.id().as_str(), Name::as_str)),
                prefab.id().clone(),
                root,
            )
        };
        let mut roots: Vec<(String, AssetId, Entity)> = spawned.iter(world).map(describe).collect();
        roots.sort();
        for (name, prototype, root) in roots {
            let copy = |world: &mut World| content.capture(world, root);
            let run = |world: &mut World, path: &FieldPath, action: &str| {
                content.run_action(world, root, path, action)
            };
            instances.add_foreign(&name, &prototype, world, copy, run);
        }
    });
}
