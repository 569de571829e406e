//! The standard media types. A shipped game needs only these.
//!
//! In an imported one, `settings` says how to import, and the importer gives every other field.
//! [`Bitmap`], [`Material`], [`Mesh`] and [`Model`] are what graphs make of those. Large data is
//! in [`Buffer`](asset_registry::pack::Buffer)s, whose numbers are little-endian.

mod archive;
pub(crate) mod bitmap;
#[cfg(feature = "texture-nodes")]
pub(crate) mod blocks;
mod data;
mod font;
pub mod map;
pub mod material;
pub mod mesh;
// For the editor and the adapters, which name this crate's exact version.
#[doc(hidden)]
pub mod quads;
pub mod scene;
mod sound;
pub mod texture;

pub use archive::{Archive, ArchiveEntry};
pub use bitmap::Bitmap;
pub use data::{Blob, Data, DataSettings, Script, Video};
pub use font::{Font, FontAxis};
pub use map::TileMap;
pub use material::Material;
pub use mesh::{Mesh, Model};
pub use scene::DccAsset;
pub use sound::{SampleFormat, Sound, SoundSettings};
pub use texture::Texture;
