//! The game's `asset` command, with the first `Weapon`.

use asset_registry::prelude::*;
use crypt::{Element, Item};

#[derive(Asset, Clone, Default)]
struct Weapon {
    #[asset(base)]
    item: Item,
    power: u32,
    element: Element,
    feet: f64,
}

fn main() -> std::process::ExitCode {
    asset_cli::main()
}
