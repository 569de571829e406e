//! Our art as Bevy's assets and components.

mod models;
mod pictures;
mod sources;
mod studio;
mod textures;
