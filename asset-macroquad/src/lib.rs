//! Draws and plays a project's assets in macroquad, and follows their files as they change.
//!
//! ```no_run
//! use asset_macroquad::Content;
//! use macroquad::prelude::*;
//!
//! #[macroquad::main("Cave")]
//! async fn main() -> asset_registry::Result<()> {
//!     let mut content = Content::open("content").await?; // or "game.pack"
//!     loop {
//!         content.update();
//!         content.draw_map("cave", None, Default::default());
//!         content.draw_animation("hero", "walk", get_time(), vec2(40.0, 60.0), Default::default());
//!         next_frame().await;
//!     }
//! }
//! ```
//!
//! The feature `audio` adds sounds, and `import` imports a folder's sources while the game runs.

#![forbid(unsafe_code)]

mod cache;
mod content;
mod font;
#[cfg(feature = "import")]
mod import;
mod map;
mod pixels;
mod quad;
mod reports;
mod sheet;
#[cfg(feature = "audio")]
mod sound;
mod texture;

pub use content::Content;
pub use map::MapParams;
pub use sheet::{Frame, SpriteParams};

#[cfg(doctest)]
#[doc = include_str!("../../docs/macroquad.md")]
struct Manual;
