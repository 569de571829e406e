//! The standard media types. A shipped game needs only these.
//!
//! In each, `settings` says how to import, and the importer gives every other field. Large data is
//! in [`Buffer`](asset_registry::pack::Buffer)s, whose numbers are little-endian.

mod archive;
mod data;
mod font;
pub mod map;
pub mod scene;
mod sound;
pub mod texture;

pub use archive::{Archive, ArchiveEntry};
pub use data::{Blob, Data, DataSettings, Script, Video};
pub use font::{Font, FontAxis};
pub use map::TileMap;
pub use scene::DccAsset;
pub use sound::{SampleFormat, Sound, SoundSettings};
pub use texture::Texture;
