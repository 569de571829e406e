//! Our importers and exporters. They register at link time, as a user's do.

#[cfg(feature = "archives")]
mod archive;
#[cfg(feature = "textures")]
mod containers;
#[cfg(feature = "data")]
mod data;
#[cfg(feature = "fonts")]
mod font;
#[cfg(any(feature = "data", feature = "textures"))]
mod json;
#[cfg(feature = "maps")]
mod map;
#[cfg(feature = "scenes")]
pub(crate) mod scene;
#[cfg(feature = "sounds")]
mod sound;
#[cfg(feature = "textures")]
pub(crate) mod texture;
#[cfg(any(feature = "scenes", feature = "svg"))]
mod uri;
#[cfg(any(feature = "data", feature = "textures"))]
mod xml;
