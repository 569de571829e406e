//! The types that are edited.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use asset_editor::egui;
use asset_registry::prelude::*;
use asset_registry::{Entity, NewAsset};

#[derive(Asset, Clone, Default)]
#[asset_selector(name = "Surfaces")]
pub struct Surface {
    #[asset(range = 0.0..=1.0, widget = "slider")]
    pub grip: f32,
    pub seed: u64,
}

#[derive(Asset, Clone, Default)]
pub struct Wheel {
    pub name: String,
    pub radius: f32,
}

#[derive(Asset, Clone, Default)]
pub enum Drive {
    #[default]
    Rear,
    Front,
    All {
        split: f32,
    },
}

#[asset_trait]
pub trait Gadget {}

#[derive(Asset, Clone, Default)]
#[asset(implements(Gadget))]
pub struct Horn {
    pub toots: u8,
}

#[asset_actions]
impl Horn {
    #[action(editor_menu, button)]
    fn toot(&mut self) {
        self.toots += 1;
    }
}

#[derive(Asset, Clone)]
#[asset(implements(Gadget))]
pub struct Radio {
    pub station: String,
}

impl Gadget for Horn {}
impl Gadget for Radio {}

#[derive(Asset, Clone, Default)]
pub struct Stars {
    pub count: u8,
}

fn stars(ui: &mut egui::Ui, stars: &mut Stars) -> bool {
    let is_clicked = ui.button("One More Star").clicked();
    stars.count += u8::from(is_clicked);
    is_clicked
}

asset_editor::register_widget!(Stars, stars);

#[derive(Asset, Clone, Default)]
#[asset(create_new = "Cars")]
pub struct Car {
    /// With a full tank.
    #[asset(range = 0.0..=5000.0, unit = "kg", step = 10.0)]
    pub mass: f32,
    pub seed: u64,
    pub debt: i64,
    pub motto: String,
    pub drive: Drive,
    pub tyres: Option<AssetRef<Surface>>,
    #[asset(range = 1..=9)]
    pub seats: Option<u8>,
    #[asset(key = "name", component_list = "Wheel")]
    pub wheels: Vec<Wheel>,
    #[asset(on_change = "count_gears")]
    pub gears: Vec<f32>,
    #[asset(read_only)]
    pub gear_count: usize,
    pub prices: BTreeMap<String, u32>,
    pub gadgets: Vec<Box<dyn Gadget>>,
}

#[asset_actions]
impl Car {
    #[action(label = "Lighten", editor_menu, button)]
    fn lighten(&mut self) {
        self.mass /= 2.0;
    }
}

impl Car {
    fn count_gears(&mut self) {
        self.gear_count = self.gears.len();
    }
}

#[derive(Asset, Clone, Default)]
pub struct Lamp {
    pub is_lit: bool,
    #[asset(visible_if = "is_lit", section = "Light", widget = "colour")]
    pub colour: [f32; 3],
    #[asset(visible_if = "is_wide", widget = "multiline")]
    pub warning: String,
    #[asset(widget = "angle")]
    pub cone: f32,
    #[asset(hidden)]
    pub secret: u8,
    pub delay: Duration,
    pub position: glam::Vec3,
    pub pair: (bool, char),
    pub tags: BTreeSet<String>,
    pub rating: Stars,
    pub base: Surface,
}

impl Lamp {
    fn is_wide(&self) -> bool {
        self.cone > 1.0
    }
}

#[derive(Asset, Clone, Default)]
#[click_support(action = "ring")]
#[click_support(action = "ring_twice", double_click)]
pub struct Bell {
    pub rings: u8,
}

impl Bell {
    /// It leaves the third click to the editor.
    fn ring(&mut self) -> bool {
        self.rings += 1;
        self.rings != 3
    }

    fn ring_twice(&mut self) -> bool {
        self.rings += 100;
        true
    }
}

pub fn fill(db: &mut Database) {
    let new = |name: &str, folder| NewAsset::named(name).id(&*name.to_lowercase()).folder(folder);
    let wheels = ["front", "back"].map(|name| Wheel { name: name.into(), radius: 0.5 }).into();
    db.add(
        Car { mass: 1000.0, wheels, gears: vec![3.0, 2.0], ..Car::default() },
        new("Chassis", "Cars").template(),
    )
    .unwrap();
    db.derive("chassis", new("Coupe", "Cars")).unwrap();
    db.derive("coupe", new("Rally", "Cars")).unwrap();
    db.add(Surface { grip: 0.5, seed: 1 }, new("Gravel", "Ground")).unwrap();
    db.add(Surface { grip: 0.1, seed: 2 }, new("Ice", "Ground")).unwrap();
    db.add(Surface::default(), new("Soil", "Ground").template()).unwrap();
    db.add(Lamp::default(), new("Torch", "Props")).unwrap();
    db.add(Bell::default(), new("Gong", "Props")).unwrap();
    let (mut kart, mut race) = (Entity::new(), Entity::new());
    kart.attach(Horn::default());
    race.add_child("marshal", kart.clone());
    db.add(kart, new("Kart", "Scenes")).unwrap();
    db.add(race, new("Race", "Scenes")).unwrap();
    db.restrict_group("Cars", &["Car"]).unwrap();
    db.sync().unwrap();
}
