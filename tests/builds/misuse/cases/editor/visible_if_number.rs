use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
pub struct Car {
    pub turbo: u8,
    #[asset(visible_if = "turbo")] // mistake
    pub boost: f32,
}

fn main() {}
