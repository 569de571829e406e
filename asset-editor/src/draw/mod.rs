//! Draws scenes without a graphics card, so that the panels work with any of egui's backends, and with none.

mod animation;
mod camera;
mod canvas;
mod easel;
mod painter;
mod rendering;
mod shading;
mod stage;
mod staging;
mod stock;

pub(crate) use animation::Posing;
pub(crate) use camera::{Bounds, Camera, Lens};
pub(crate) use easel::Easel;
pub(crate) use painter::{Order, Painter, Picture};
pub use rendering::Rendering;
pub(crate) use stage::{Sign, Stage};
pub(crate) use stock::{decoded, level_of};
