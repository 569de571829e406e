use asset_registry::prelude::*;

#[derive(Asset, Clone)]
pub struct Curve<T>(pub Vec<T>);

#[asset_actions]
impl Curve<f32> { // mistake
    #[action]
    pub fn clear(&mut self) {}
}

fn main() {}
