//! The types of a small dungeon game, but for its `Weapon`, which the test changes along the way.

#![forbid(unsafe_code)]

use std::collections::BTreeMap;

use asset_import::media::Texture;
use asset_registry::prelude::*;
use crypt_engine::{Behaviour, Position};

#[derive(Asset, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Element {
    #[default]
    Steel,
    Fire,
}

#[derive(Asset, Clone, Default)]
#[component_type(group = "Items")]
pub struct Item {
    pub title: String,
    pub icon: AssetRef<Texture>,
}

#[derive(Asset, Clone, Default)]
pub struct Potion {
    #[asset(base)]
    pub item: Item,
    pub effects: Vec<Box<dyn Effect>>,
}

#[asset_trait]
pub trait Effect {
    fn apply(&self, health: &mut Health);
}

#[derive(Asset, Clone, Default)]
#[asset(implements(Effect))]
pub struct Heal {
    pub amount: u32,
}

impl Effect for Heal {
    fn apply(&self, health: &mut Health) {
        health.now = health.most.min(health.now + self.amount);
    }
}

#[derive(Asset, Clone, Default)]
#[asset(implements(Effect))]
pub struct Ward(pub Element);

impl Effect for Ward {
    fn apply(&self, health: &mut Health) {
        health.resists.insert(self.0, 0.5);
    }
}

#[derive(Asset, Clone, Default)]
#[asset(validate = "is_sane")]
pub struct Health {
    pub now: u32,
    pub most: u32,
    pub resists: BTreeMap<Element, f32>,
}

impl Health {
    fn is_sane(&self) -> Result<(), String> {
        if self.now > self.most { Err("it has more than its most".into()) } else { Ok(()) }
    }
}

#[derive(Asset, Clone, Default)]
pub struct Stack {
    pub item: AssetRef<Item>,
    pub count: u32,
}

#[derive(Asset, Clone, Default)]
pub struct Inventory {
    #[asset(key = "item")]
    pub stacks: Vec<Stack>,
}

#[derive(Asset, Clone, Default)]
pub struct Find {
    pub roll: u8,
    pub item: AssetRef<Item>,
}

#[derive(Asset, Clone, Default)]
pub struct Loot {
    #[asset(key = "roll")]
    pub finds: Vec<Find>,
}

#[derive(Asset, Clone, Default)]
#[asset(implements(Behaviour))]
pub struct Patrol {
    pub speed: f32,
}

impl Behaviour for Patrol {
    fn tick(&self, position: &mut Position) {
        position.at.x += self.speed;
    }
}

#[derive(Asset, Clone, Default)]
#[asset(file_format("maze", "read"))]
pub struct Maze {
    pub rows: Vec<String>,
}

impl Maze {
    fn read(bytes: &[u8]) -> Result<Option<Maze>, String> {
        Ok(Some(Maze { rows: String::from_utf8_lossy(bytes).lines().map(String::from).collect() }))
    }
}

/// Has the values that need a notation of their own.
#[derive(Asset, Clone, Default)]
pub struct Oddities {
    pub endless: f64,
    pub huge: u128,
    pub perhaps: Option<Option<u8>>,
    pub bytes: asset_registry::Bytes,
    pub by_item: BTreeMap<AssetRef<Item>, char>,
    pub anything: asset_registry::Value,
}
