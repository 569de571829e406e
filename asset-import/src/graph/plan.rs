//! A graph as steps that can run without the database.

use asset_registry::metadata::Shape;
use asset_registry::{AssetId, Database, Error, ErrorKind, FieldPath, Result, Step, Value};

use crate::digest::Digest;

pub(crate) const GRAPH: &str = "std.CreationGraph";
pub(super) const SUBGRAPH: &str = "std.Subgraph";
pub(super) const FROM_ASSET: &str = "std.FromAsset";

/// A part of what a task gives.
#[derive(Clone)]
pub(super) struct Tap {
    pub(super) task: usize,
    pub(super) path: Vec<Step>,
    pub(super) shape: Shape,
}

pub(super) struct Task {
    /// Its node's name, after those of the subgraphs that it is in.
    pub(super) name: String,
    pub(super) type_name: String,
    /// `None` for a value, which gives itself.
    pub(super) version: Option<u32>,
    pub(super) value: Value,
    pub(super) wires: Vec<(Vec<Step>, Tap)>,
}

pub(crate) struct Plan {
    /// Each comes after those that it needs.
    pub(super) tasks: Vec<Task>,
    /// Each with the stored name of its type.
    pub(super) outputs: Vec<(String, String, Tap)>,
}

/// What is wrong with a graph. A missing input has the kind `NotFound`.
pub(crate) type Faults = Vec<Error>;

impl Plan {
    /// Whether an output depends on each task.
    pub(super) fn needed(&self) -> Vec<bool> {
        let mut needed = vec![false; self.tasks.len()];
        self.outputs.iter().for_each(|(.., tap)| needed[tap.task] = true);
        for (place, task) in self.tasks.iter().enumerate().rev() {
            if needed[place] {
                task.wires.iter().for_each(|(_, tap)| needed[tap.task] = true);
            }
        }
        needed
    }

    /// A hash of all that the outputs depend on.
    pub(crate) fn hash(&self) -> Digest {
        let mut hashes: Vec<Digest> = Vec::new();
        for Task { type_name, version, value, wires, .. } in &self.tasks {
            let wires: Vec<_> = wires
                .iter()
                .map(|(end, tap)| format!("{}={}{}", text(end), hashes[tap.task], text(&tap.path)))
                .collect();
            hashes.push(Digest::of(format!(
                "{type_name} {} {} {}",
                version.unwrap_or_default(),
                Digest::of_value(value),
                wires.join(" ")
            )));
        }
        let output = |(name, _, tap): &(String, String, Tap)| {
            format!("{name}={}{}\n", hashes[tap.task], text(&tap.path))
        };
        Digest::of(self.outputs.iter().map(output).collect::<String>())
    }

    #[cfg(feature = "pipeline")]
    pub(crate) fn has_outputs(&self) -> bool {
        !self.outputs.is_empty()
    }
}

pub(super) fn text(path: &[Step]) -> String {
    path.iter().cloned().collect::<FieldPath>().to_string()
}

pub(crate) fn data_of(database: &Database, id: &AssetId) -> Result<Value> {
    let type_name = database.info(id)?.type_name;
    let data = database.data(id)?;
    let wrong =
        || Error::new(ErrorKind::WrongType, format!("`{id}` is a `{type_name}`, and no graph"));
    if type_name == GRAPH { Ok(data) } else { Err(wrong()) }
}
