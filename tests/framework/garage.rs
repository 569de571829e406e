//! A small project of cars, for the tests of working as a team.

use std::collections::BTreeMap;
use std::time::Duration;

use asset_registry::prelude::*;

use crate::project::{Project, id, registry};

/// A car for the road.
#[derive(Asset, Clone, Debug, PartialEq)]
#[asset(validate = "has_a_sane_price")]
pub struct Coupe {
    /// Without the driver.
    #[asset(range = 1.0..=5000.0, unit = "kg", alias = "weight")]
    pub mass: f32,
    pub top_speed: f64,
    pub price: i64,
    pub has_roof: bool,
    #[asset(on_change = "count_rename")]
    pub label: String,
    pub renames: u8,
    pub tyres: Option<AssetRef<Tread>>,
    pub motor: Motor,
    #[asset(key = "corner")]
    pub hubs: Vec<Hub>,
    pub gears: Vec<f32>,
    pub tint: [f32; 3],
    pub extras: BTreeMap<String, u32>,
    pub spare: Option<Hub>,
    pub warm_up: Duration,
}

impl Default for Coupe {
    fn default() -> Coupe {
        let hub = |corner: &str| Hub { corner: corner.into(), radius: 0.3, width: 0.2 };
        Coupe {
            mass: 1000.0,
            top_speed: 200.0,
            price: 10,
            has_roof: true,
            label: "plain".into(),
            renames: 0,
            tyres: None,
            motor: Motor::Pedals,
            hubs: vec![hub("front left"), hub("rear")],
            gears: vec![3.5, 2.0],
            tint: [1.0; 3],
            extras: BTreeMap::new(),
            spare: None,
            warm_up: Duration::from_millis(1500),
        }
    }
}

impl Coupe {
    fn has_a_sane_price(&self) -> Result<(), String> {
        if self.price == 13 { Err("nobody buys at 13".into()) } else { Ok(()) }
    }

    fn count_rename(&mut self) {
        self.renames = self.renames.saturating_add(1);
    }
}

/// Its `Default` is out of range, as a derived one often is.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
pub struct Hub {
    pub corner: String,
    #[asset(range = 0.1..=2.0)]
    pub radius: f32,
    #[asset(range = 0.1..1.0)]
    pub width: f32,
}

#[derive(Asset, Clone, Debug, PartialEq)]
pub enum Motor {
    /// The driver does the work.
    Pedals,
    Petrol {
        power: u16,
        litres: f32,
    },
    ElectricDrive {
        power: u16,
    },
}

#[derive(Asset, Clone, Debug, Default, PartialEq)]
pub struct Tread {
    pub name: String,
    pub id: u8,
}

/// Has the cars `base` and `rally`, which derives from it, and the tyres `slick`.
pub fn garage() -> Project {
    let project = Project::new(registry![Coupe]);
    let mut db = project.open();
    db.add(Tread::default(), id("slick")).unwrap();
    db.add(Coupe::default(), id("base")).unwrap();
    db.derive("base", id("rally")).unwrap();
    db.set("rally", "mass", 900).unwrap();
    db.sync().unwrap();
    project
}

/// The garage's cars as assets of another type, because no two types here can share a name.
pub fn renamed(type_name: &str, registry: Registry) -> Project {
    let (old, new) = (garage(), Project::new(registry));
    ["base", "rally"].iter().for_each(|id| new.write(id, old.read(id).replace("Coupe", type_name)));
    new
}
