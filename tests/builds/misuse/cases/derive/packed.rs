use asset_registry::prelude::*;

#[derive(Asset, Clone, Copy)]
#[repr(C, packed)] // mistake
pub struct Header(pub u8, pub u32);

fn main() {}
