//! A game's content from its first asset to its pack, and the files that earlier releases wrote of it.

mod journey;
mod released;
#[path = "../weapon.rs"]
mod weapon;
mod workshop;
