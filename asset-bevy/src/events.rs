//! Brings the content's changes into the app, and tells the game and the log of them.

use std::ops::Deref;

use asset_registry::AssetId;
use asset_registry::resources::Event;
use bevy_ecs::prelude::{Message, MessageWriter, Res, World};
use foldhash::HashSet;

use crate::content::{Content, lock};
use crate::prefab::library::Library;

/// An asset has loaded, changed or failed. Failures and warnings are logged too.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
pub struct ContentEvent(pub Event);

impl ContentEvent {
    /// Whether it says that this asset has a value that it did not have before.
    pub fn gives_value_to(&self, id: impl AsRef<str>) -> bool {
        matches!(&self.0, Event::Loaded(own) | Event::Reloaded(own) if own.as_str() == id.as_ref())
    }
}

impl Deref for ContentEvent {
    type Target = Event;

    fn deref(&self) -> &Event {
        &self.0
    }
}

pub(crate) fn take_changes(world: &mut World) {
    let content = world.resource::<Content>().clone();
    let events = content.resources().update();
    let changed: HashSet<&AssetId> = events
        .iter()
        .filter_map(|event| match event {
            Event::Reloaded(id) | Event::Removed(id) | Event::Failed(id, _) => Some(id),
            _ => None,
        })
        .collect();
    if !changed.is_empty() {
        world.resource_mut::<Library>().note_changes(&changed);
        #[cfg(any(feature = "audio", feature = "images", feature = "text"))]
        world.resource_mut::<crate::media::Conversions>().note_changes(&changed);
    }
    lock(&content.0.reports).extend(events);
}

pub(crate) fn send_reports(content: Res<Content>, mut messages: MessageWriter<ContentEvent>) {
    let events = std::mem::take(&mut *lock(&content.0.reports));
    for event in events {
        match &event {
            Event::Failed(_, error) | Event::LoadFailed(_, error) | Event::Problem(error) => {
                tracing::error!("{error:#}");
            }
            Event::Warning(_, warning) => tracing::warn!("{warning:#}"),
            Event::Reloaded(id) => tracing::info!("reloaded `{id}`"),
            Event::Removed(id) => tracing::info!("`{id}` was removed"),
            _ => {}
        }
        messages.write(ContentEvent(event));
    }
}
