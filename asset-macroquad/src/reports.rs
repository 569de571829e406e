//! Tells of each failure once, though a game asks for the same thing in every frame.

use std::collections::{HashMap, HashSet};

use asset_registry::resources::Event;
use asset_registry::{AssetId, Error, ErrorKind};
use macroquad::logging::{error, warn};

/// What goes to macroquad's log at once, and to the game with the next update.
#[derive(Default)]
pub(crate) struct Reports {
    events: Vec<Event>,
    /// The messages that each asset has had since it last changed.
    told: HashMap<AssetId, HashSet<String>>,
}

impl Reports {
    pub(crate) fn tell(&mut self, event: Event) {
        match &event {
            Event::Failed(id, error) | Event::LoadFailed(id, error) => {
                if !self.is_new(id, error) {
                    return;
                }
                error!("error: {:#}", error);
            }
            Event::Warning(id, warning) => {
                if !self.is_new(id, warning) {
                    return;
                }
                warn!("warning: {:#}", warning);
            }
            Event::Problem(error) => {
                error!("error: {:#}", error);
            }
            Event::Reloaded(id) => self.forget(id.as_str()),
            _ => {}
        }
        self.events.push(event);
    }

    /// For something that is left out or guessed, or that the game has asked for in vain.
    pub(crate) fn warn(&mut self, id: &AssetId, message: impl Into<String>) {
        self.tell(Event::Warning(id.clone(), invalid(message).in_asset(id)));
    }

    pub(crate) fn forget(&mut self, id: &str) {
        self.told.remove(id);
    }

    pub(crate) fn take(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    fn is_new(&mut self, id: &AssetId, error: &Error) -> bool {
        self.told.entry(id.clone()).or_default().insert(error.to_string())
    }
}

pub(crate) fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Invalid, message)
}
