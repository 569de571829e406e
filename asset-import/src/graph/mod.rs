//! Creation graphs, which make game-ready data of imported or procedural data.
//!
//! ```
//! use asset_import::graph::nodes::{Draw, Primitive};
//! use asset_import::graph::{CreationGraph, Evaluator};
//! use asset_import::media::Model;
//!
//! # let folder = tempfile::tempdir()?;
//! # let db = asset_registry::Database::open_or_create(folder.path())?;
//! let mut graph = CreationGraph::default();
//! graph.add_node("shape", Primitive::default()).add_node("draw", Draw::default());
//! graph.connect("shape", "draw.mesh").add_output("model", "draw");
//! let made = Evaluator::new(&db).run_graph(&db, &graph)?;
//! assert_eq!(made.get::<Model>("model").map(|it| it.calls.len()), Some(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod editing;
pub(crate) mod evaluator;
pub(crate) mod hooks;
pub(crate) mod node;
pub mod nodes;
mod order;
pub(crate) mod plan;
mod planner;
pub(crate) mod run;
pub(crate) mod storage;
pub(crate) mod stored;
mod wiring;

use std::collections::BTreeMap;

use asset_registry::{Asset, AssetId, AssetRef};
pub use evaluator::{Evaluation, Evaluator};
pub use node::{Context, NodeInfo, Port};

/// Nodes and the wires between them.
///
/// A node is a value of a [node type](macro@crate::node), or of any other type, and then it gives
/// itself. A wire ends at a path into a node, such as `resize.bitmap`. It starts at a node or an
/// input, or at a path into what that gives.
#[derive(Asset, Clone, Debug, Default)]
#[asset(__std, shared, create_new = "Graphs")]
#[non_exhaustive]
pub struct CreationGraph {
    /// What a caller may replace, each with its usual value.
    pub inputs: BTreeMap<String, Box<dyn Asset>>,
    /// The nodes, by name.
    pub nodes: BTreeMap<String, Box<dyn Asset>>,
    /// For the end of each wire, its start.
    pub wires: BTreeMap<String, String>,
    /// For each output, where it is taken from.
    pub outputs: BTreeMap<String, String>,
    /// Whether a pack holds only its results, so that a game cannot run it.
    pub packs_only_results: bool,
    /// Where an editor draws each node.
    #[asset(hidden)]
    pub layout: BTreeMap<String, [f32; 2]>,
    /// Each output of the last run that succeeded.
    #[asset(read_only)]
    pub results: BTreeMap<String, Box<dyn Asset>>,
}

impl CreationGraph {
    /// Adds or replaces an input.
    pub fn set_input(&mut self, name: &str, value: impl Asset) -> &mut CreationGraph {
        self.inputs.insert(name.to_owned(), Box::new(value));
        self
    }

    /// Adds or replaces a node.
    pub fn add_node(&mut self, name: &str, node: impl Asset) -> &mut CreationGraph {
        self.nodes.insert(name.to_owned(), Box::new(node));
        self
    }

    /// Adds a wire, in place of one with the same end.
    pub fn connect(&mut self, from: &str, to: &str) -> &mut CreationGraph {
        self.wires.insert(to.to_owned(), from.to_owned());
        self
    }

    /// Adds or replaces an output.
    pub fn add_output(&mut self, name: &str, from: &str) -> &mut CreationGraph {
        self.outputs.insert(name.to_owned(), from.to_owned());
        self
    }

    /// The first of its results, in order of name, that is a `T`.
    pub fn result<T: Asset>(&self) -> Option<&T> {
        self.results.values().find_map(|it| it.cast())
    }
}

/// Runs another graph. Wires end at `NAME.INPUT` and start at `NAME.OUTPUT`.
#[derive(Asset, Clone, Debug, Default)]
#[asset(__std)]
#[non_exhaustive]
pub struct Subgraph {
    /// The graph.
    #[asset(load = "none")]
    pub graph: AssetRef<CreationGraph>,
    /// What replaces the usual values of its inputs.
    pub inputs: BTreeMap<String, Box<dyn Asset>>,
}

impl Subgraph {
    /// With the usual inputs.
    pub fn of(graph: impl Into<AssetId>) -> Subgraph {
        Subgraph { graph: AssetRef::new(graph), inputs: BTreeMap::new() }
    }
}

/// Gives the value of an asset.
#[derive(Asset, Clone, Debug, Default)]
#[asset(__std)]
#[non_exhaustive]
pub struct FromAsset {
    /// The asset.
    pub asset: AssetId,
}

impl FromAsset {
    /// For this asset.
    pub fn of(asset: impl Into<AssetId>) -> FromAsset {
        FromAsset { asset: asset.into() }
    }
}

/// A number as an input or a node. It can be wired to a setting of any number type.
#[derive(Asset, Clone, Copy, Debug, Default, PartialEq)]
#[asset(__std)]
pub struct Number(pub f64);
