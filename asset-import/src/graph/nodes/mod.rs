//! The standard nodes.
//!
//! Those for textures need the feature `texture-nodes` to run, and those that change a mesh `mesh-nodes`.

#[cfg(feature = "texture-nodes")]
mod blocks;
#[cfg(feature = "texture-nodes")]
mod choice;
mod material;
#[cfg_attr(not(feature = "mesh-nodes"), allow(unused_imports))]
mod mesh;
#[cfg(feature = "texture-nodes")]
mod planes;
#[cfg(feature = "mesh-nodes")]
mod quantising;
mod shapes;
#[cfg_attr(not(feature = "texture-nodes"), allow(unused_imports))]
mod texture;

pub use material::{Draw, PbrMaterial};
pub use mesh::{Normals, Optimise, Quantise, Simplify, Tangents};
pub use shapes::{Primitive, Shape};
pub use texture::{Compress, Compression, Filter, FromTexture, Mipmaps, Quality, Resize};
