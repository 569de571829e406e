//! A game's content from its first asset to its pack, and the files that earlier releases wrote of it.

mod journey;
#[path = "../weapon.rs"]
mod weapon;
mod workshop;
