//! Sprites and tile maps as parts of images in their places, which any renderer can draw.
//!
//! Lengths are in pixels, and Y points down.

mod backdrop;
mod cells;
mod grid;
mod objects;
mod plan;
mod quad;
mod rect;
mod sheet;
mod tiles;
mod timeline;

use asset_registry::{Error, ErrorKind};
pub use plan::MapPlan;
pub use quad::Quad;
pub use sheet::{Frame, Sheet};
pub use tiles::MapImage;

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Invalid, message)
}
