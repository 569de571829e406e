//! Skins and animations.

use asset_registry::Asset;
use asset_registry::pack::Buffer;

use super::{Extensions, Stream};

/// The nodes that move a mesh's vertices.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct DccSkin {
    /// What other parts name it by.
    #[asset(read_only)]
    pub key: String,
    /// Its name in the source.
    pub name: String,
    /// Their keys. A mesh's `JOINTS_` attributes are positions in this list.
    #[asset(read_only)]
    pub joints: Vec<String>,
    /// For each joint, the matrix from the mesh to that joint, as 16 `f32` by columns.
    #[asset(read_only)]
    pub inverse_binds: Buffer,
    /// Whatever else the file says of it.
    pub extensions: Extensions,
}

/// Values of nodes over time.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct DccAnimation {
    /// What other parts name it by.
    #[asset(read_only)]
    pub key: String,
    /// Its name in the source.
    pub name: String,
    /// The time of its last key.
    #[asset(unit = "s")]
    pub duration: f32,
    /// What it changes.
    #[asset(read_only)]
    pub channels: Vec<Channel>,
    /// The channels' streams.
    #[asset(read_only)]
    pub buffer: Buffer,
    /// Whatever else the file says of it.
    pub extensions: Extensions,
}

/// The keys of one property of one node.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct Channel {
    /// The node's key.
    pub node: String,
    /// What changes.
    pub property: Property,
    /// What happens between keys.
    pub interpolation: Interpolation,
    /// In seconds.
    pub times: Stream,
    /// One for each time, or for weights one for each morph target at each time.
    pub values: Stream,
}

/// What an animation can change in a node.
#[derive(Asset, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[asset(__std)]
#[non_exhaustive]
pub enum Property {
    /// That of its pose.
    #[default]
    Translation,
    /// That of its pose.
    Rotation,
    /// That of its pose.
    Scale,
    /// Those of its morph targets.
    Weights,
}

/// What happens between two keys.
#[derive(Asset, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[asset(__std)]
#[non_exhaustive]
pub enum Interpolation {
    /// An even change.
    #[default]
    Linear,
    /// None, and then a jump.
    Step,
    /// A curve. Each key has three values: the tangent before it, itself, and the tangent after it.
    CubicSpline,
}
