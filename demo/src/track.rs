//! Tracks, of which designers make as many as they like.

use asset_registry::prelude::*;

use crate::pickups::Pickup;

/// A circuit to race on.
#[derive(Asset, Clone, Default)]
#[common_component_type(init = "three_laps")]
pub struct Track {
    #[asset(required, range = 1..=99)]
    pub laps: u8,
    pub weather: Weather,
    #[asset(load = "queue")]
    pub pickups: Vec<AssetRef<dyn Pickup>>,
    #[asset(widget = "multiline")]
    pub briefing: String,
}

impl Track {
    fn three_laps(&mut self) {
        self.laps = 3;
    }
}

/// The weather during a race.
#[derive(Asset, Clone, Default)]
pub enum Weather {
    #[default]
    Clear,
    Rain {
        #[asset(range = 0.0..=100.0, unit = "mm/h")]
        intensity: f32,
    },
}
