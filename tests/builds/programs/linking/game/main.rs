//! Prints the registry and the prototypes that start-up makes, and saves a hash map.

#![deny(warnings)]
#![forbid(unsafe_code)]

use std::collections::HashMap;

use asset_registry::prelude::*;
use plugin as _;

#[derive(Asset, Clone, Default)]
#[component_type(init = "fill")]
struct Stats(HashMap<String, u32>);

impl Stats {
    fn fill(&mut self) {
        self.0 = (0..20).map(|level| (format!("level {level}"), level)).collect();
    }
}

fn main() -> asset_registry::Result<()> {
    let mut db = Database::open_or_create(std::env::args().nth(1).unwrap_or_default())?;
    db.sync()?;
    println!("{:?} {:?}", db.registry(), db.created());
    Ok(())
}
