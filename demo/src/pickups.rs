//! Things to drive over. The trait's annotation gives each implementor a prototype.

use std::time::Duration;

use asset_registry::prelude::*;

/// Something that changes a car for a while.
#[asset_trait]
#[component_type(group = "Gameplay", category = "Pickups")]
pub trait Pickup {
    fn speed_factor(&self) -> f32;
}

/// A burst of speed.
#[derive(Asset, Clone)]
#[asset(implements(Pickup))]
pub struct Nitro {
    #[asset(range = 1.0..=3.0)]
    pub factor: f32,
    pub lasts: Duration,
}

impl Default for Nitro {
    fn default() -> Nitro {
        Nitro { factor: 1.5, lasts: Duration::from_secs(3) }
    }
}

impl Pickup for Nitro {
    fn speed_factor(&self) -> f32 {
        self.factor
    }
}

/// Halves the speed of whoever drives through it.
#[derive(Asset, Clone, Default)]
#[asset(implements(Pickup))]
pub struct OilSlick {
    #[asset(widget = "colour")]
    pub tint: [f32; 3],
}

impl Pickup for OilSlick {
    fn speed_factor(&self) -> f32 {
        0.5
    }
}
