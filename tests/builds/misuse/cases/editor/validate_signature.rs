use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
pub struct Car {
    #[asset(validate = "check")] // mistake
    pub value: f32,
}

impl Car {
    fn check(&self) -> bool { true }
}

fn main() {}
