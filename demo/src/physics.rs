//! Bodies, vehicles and the surfaces they drive on.

use asset_registry::prelude::*;

/// How a surface behaves on contact.
#[derive(Asset, Clone, Default)]
#[component_type(group = "Physics", category = "Materials", init = "tarmac")]
#[asset_selector(name = "Surfaces")]
#[asset(extension = "material", create_new = "Physics")]
pub struct PhysicsMaterial {
    /// 0 is ice and 1 is dry tarmac.
    #[asset(range = 0.0..=1.0, step = 0.05, widget = "slider")]
    pub friction: f32,
    #[asset(range = 0.0..=1.0)]
    pub bounciness: f32,
}

impl PhysicsMaterial {
    fn tarmac(&mut self) {
        self.friction = 0.9;
    }
}

/// Anything that the simulation moves.
#[derive(Asset, Clone, Default)]
#[component_type(group = "Physics", category = "Entities", init = "settle")]
pub struct RigidBody {
    #[asset(range = 1.0..=50_000.0, unit = "kg", alias = "weight")]
    pub mass: f32,
    #[asset(load = "preload")]
    pub surface: Option<AssetRef<PhysicsMaterial>>,
}

impl RigidBody {
    fn settle(&mut self) {
        self.mass = 10.0;
        self.surface = Some(AssetRef::new("PhysicsMaterial"));
    }
}

/// A car with a simulated wheel at each corner.
#[derive(Asset, Clone, Default)]
#[component_type(name = "Bullet Vehicle", init = "tune")]
#[click_support(action = "honk", double_click)]
#[asset_selector]
pub struct BulletVehicle {
    #[asset(base)]
    pub body: RigidBody,
    #[asset(key = "name", component_list = "Wheel")]
    pub wheels: Vec<Wheel>,
    #[asset(section = "Turbo")]
    pub has_turbo: bool,
    #[asset(section = "Turbo", visible_if = "has_turbo", range = 0.0..=3.0, unit = "bar")]
    pub boost: f32,
    #[asset(skip)]
    pub honks: u32,
}

#[asset_actions]
impl BulletVehicle {
    fn tune(&mut self) {
        self.body.mass = 1200.0;
        self.fit_wheels();
    }

    fn honk(&mut self) -> bool {
        self.honks += 1;
        true
    }

    /// Replaces the wheels with a standard set.
    #[action(label = "Fit Standard Wheels", editor_menu, button)]
    fn fit_wheels(&mut self) {
        let corners = ["front left", "front right", "rear left", "rear right"];
        self.wheels = corners.map(|name| Wheel { name: name.into(), radius: 0.33 }).into();
    }
}

/// One wheel of a vehicle.
#[derive(Asset, Clone, Default)]
pub struct Wheel {
    pub name: String,
    #[asset(range = 0.1..=2.0, unit = "m")]
    pub radius: f32,
}
