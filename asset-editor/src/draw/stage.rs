//! What there is to draw of an asset. It names its data by hashes, and needs no database to be drawn.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use asset_import::media::TileMap;
use asset_import::media::mesh::MeshRange;
use asset_import::media::quads::Quad;
use asset_import::media::scene::{Pose, Sampling, Surface};
use asset_import::media::texture::Image;
use asset_registry::FieldPath;
use asset_registry::pack::Buffer;
use glam::Mat4;

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Stage {
    /// The root is first, and each is followed by all that lie below it.
    pub(crate) nodes: Vec<Node>,
    pub(super) pieces: Vec<Piece>,
    pub(super) flats: Vec<Flat>,
    /// What is left out, and why.
    pub(crate) warnings: BTreeSet<String>,
}

/// An entity.
#[derive(Clone, PartialEq)]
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

#[derive(Clone, PartialEq)]
pub(super) struct Piece {
    pub(super) node: usize,
    pub(super) part: Arc<Part>,
    pub(super) matrix: Mat4,
    pub(super) skin: Option<Skin>,
    pub(super) weights: Vec<f32>,
}

/// A range of a mesh with its material.
#[derive(Clone, PartialEq)]
pub(super) struct Part {
    /// `None` is a ball.
    pub(super) mesh: Option<(MeshRange, Buffer)>,
    pub(super) surface: Surface,
    pub(super) texture: Option<(Image, Sampling)>,
    pub(super) usual_weights: Vec<f32>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Skin {
    /// In the world.
    pub(super) joints: Vec<Mat4>,
    pub(super) inverse_binds: Buffer,
}

#[derive(Clone, PartialEq)]
pub(super) struct Flat {
    pub(super) node: usize,
    /// From its pixels to the world.
    pub(super) matrix: Mat4,
    pub(super) content: FlatContent,
}

#[derive(Clone, PartialEq)]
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

    /// Takes the entity at `path` from a stage of the same scene. It is `None`, and the stage of no
    /// more use, unless the entity has as many nodes and things to draw in both.
    pub(crate) fn renew(&mut self, path: &FieldPath, other: Stage) -> Option<()> {
        let (own, new) = (self.find(path)?, other.find(path)?);
        let own_nodes = own..self.nodes[own].end;
        let new_nodes = new..other.nodes[new].end;
        let renumbered = |node: usize| node - new + own;
        let parent = self.nodes[own].parent;
        overwrite(&mut self.nodes[own_nodes.clone()], &other.nodes[new_nodes.clone()], |node| {
            node.parent = node.parent.filter(|above| *above >= new).map(renumbered).or(parent);
            node.end = renumbered(node.end);
        })?;

        let places = within(&self.pieces, &own_nodes, |piece| piece.node);
        let pieces = &other.pieces[within(&other.pieces, &new_nodes, |piece| piece.node)];
        overwrite(&mut self.pieces[places], pieces, |piece| piece.node = renumbered(piece.node))?;
        let places = within(&self.flats, &own_nodes, |flat| flat.node);
        let flats = &other.flats[within(&other.flats, &new_nodes, |flat| flat.node)];
        overwrite(&mut self.flats[places], flats, |flat| flat.node = renumbered(flat.node))?;
        self.warnings.extend(other.warnings);
        Some(())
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

/// Where the things of these nodes are. `things` are in order of node.
fn within<T>(things: &[T], nodes: &Range<usize>, node_of: fn(&T) -> usize) -> Range<usize> {
    let first_from = |node: usize| things.partition_point(|thing| node_of(thing) < node);
    first_from(nodes.start)..first_from(nodes.end)
}

fn overwrite<T: Clone>(old: &mut [T], new: &[T], adjust: impl Fn(&mut T)) -> Option<()> {
    (old.len() == new.len()).then(|| {
        old.clone_from_slice(new);
        old.iter_mut().for_each(adjust);
    })
}
