//! The second `Weapon`: one field is renamed, and one has another unit.

use asset_registry::prelude::*;
use crypt::{Element, Item};

#[derive(Asset, Clone, Default)]
#[asset(version = 2, migrate_from(1, "to_metres"))]
pub struct Weapon {
    #[asset(base)]
    pub item: Item,
    #[asset(alias = "power")]
    pub damage: u32,
    pub element: Element,
    pub metres: f64,
}

impl Weapon {
    fn to_metres(old: &mut Migration) -> Result<(), String> {
        old.rename("feet", "metres")?;
        old.change("metres", |feet| Some(feet.as_f64()? * 0.3048))
    }
}
