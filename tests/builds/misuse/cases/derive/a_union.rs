use asset_registry::prelude::*;

#[derive(Asset, Clone, Copy)]
pub union Bits { // mistake
    pub whole: u32,
}

fn main() {}
