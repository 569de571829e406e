//! What there is to draw of an asset. It names its data by hashes, and needs no database to be drawn.

use std::collections::BTreeSet;
use std::sync::Arc;

use asset_import::media::TileMap;
use asset_import::media::mesh::MeshRange;
use asset_import::media::quads::Quad;
use asset_import::media::scene::{Pose, Sampling, Surface};
use asset_import::media::texture::Image;
use asset_registry::FieldPath;
use asset_registry::pack::Buffer;
use glam::Mat4;

#[derive(Default, PartialEq)]
pub(crate) struct Stage {
    /// The root is first, and each is followed by all that lie below it.
    pub(crate) nodes: Vec<Node>,
    pub(super) pieces: Vec<Piece>,
    pub(super) flats: Vec<Flat>,
    /// What is left out, and why.
    pub(crate) warnings: BTreeSet<String>,
}

/// An entity.
#[derive(PartialEq)]
pub(crate) struct Node {
    pub(crate) name: String,
    pub(crate) parent: Option<usize>,
    /// The first node after it that does not lie below it.
    pub(crate) end: usize,
    /// From what its pose is relative to, to the world.
    pub(crate) base: Mat4,
    pub(crate) pose: Pose,
    pub(crate) world: Mat4,
    pub(crate) is_instance: bool,
    pub(crate) sign: Option<Sign>,
}

/// What stands for an entity that shows nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sign {
    Light,
    Camera,
    Empty,
}

#[derive(PartialEq)]
pub(super) struct Piece {
    pub(super) node: usize,
    pub(super) part: Arc<Part>,
    pub(super) matrix: Mat4,
    pub(super) skin: Option<Skin>,
    pub(super) weights: Vec<f32>,
}

/// A range of a mesh with its material.
#[derive(PartialEq)]
pub(super) struct Part {
    /// `None` is a ball.
    pub(super) mesh: Option<(MeshRange, Buffer)>,
    pub(super) surface: Surface,
    pub(super) texture: Option<(Image, Sampling)>,
    pub(super) usual_weights: Vec<f32>,
}

#[derive(PartialEq)]
pub(super) struct Skin {
    /// In the world.
    pub(super) joints: Vec<Mat4>,
    pub(super) inverse_binds: Buffer,
}

#[derive(PartialEq)]
pub(super) struct Flat {
    pub(super) node: usize,
    /// From its pixels to the world.
    pub(super) matrix: Mat4,
    pub(super) content: FlatContent,
}

#[derive(PartialEq)]
pub(super) enum FlatContent {
    Sprite(Image, Quad),
    Map(Arc<TileMap>),
}

impl Stage {
    /// Whether it has only sprites and maps.
    pub(crate) fn is_flat(&self) -> bool {
        self.pieces.is_empty() && !self.flats.is_empty()
    }

    pub(crate) fn shows_nothing(&self) -> bool {
        self.pieces.is_empty() && self.flats.is_empty()
    }

    pub(crate) fn triangles(&self) -> u64 {
        let ranges = self.pieces.iter().filter_map(|piece| piece.part.mesh.as_ref());
        ranges.map(|(range, _)| u64::from(range.indices.count) / 3).sum()
    }

    /// The node itself, and then those above it.
    pub(crate) fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |node| self.nodes[*node].parent)
    }

    pub(crate) fn path_of(&self, node: usize) -> FieldPath {
        let lineage: Vec<usize> = self.lineage(node).collect();
        let names = lineage.iter().rev().skip(1).map(|node| &*self.nodes[*node].name);
        names.flat_map(|name| ["children".into(), name.into()]).collect()
    }

    pub(crate) fn find(&self, path: &FieldPath) -> Option<usize> {
        path.steps().chunks(2).try_fold(0, |parent, pair| {
            let within = |node: usize| (node < self.nodes[parent].end).then_some(node);
            let mut children =
                std::iter::successors(within(parent + 1), |node| within(self.nodes[*node].end));
            children
                .find(|node| Some(&*self.nodes[*node].name) == pair.get(1).map(|name| name.text()))
        })
    }
}
