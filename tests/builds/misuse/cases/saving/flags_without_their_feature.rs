use asset_registry::prelude::*;

bitflags::bitflags! {
    #[derive(Asset, Clone)] // mistake
    pub struct Layers: u8 {
        const GROUND = 1;
    }
}

fn main() {}
