//! Where a graph's nodes and pins are, in the units of the canvas.

use std::collections::HashMap;

use asset_import::graph::editing::{NodePins, Pin, pins};
use asset_registry::{AssetId, Database, FieldPath, Object, Result, Value};
use egui::{Pos2, Rect, Vec2, pos2, vec2};

use crate::parts::{display_name, is_within};

pub(super) const WIDTH: f32 = 170.0;
pub(super) const TITLE: f32 = 38.0;
pub(super) const LINE: f32 = 18.0;
/// The name under which the box of outputs has its place. No wire can name a node so.
pub(super) const OUTPUTS: &str = "";

/// Where a wire ends.
#[derive(Clone, Debug, PartialEq, Hash)]
pub(super) enum End {
    Field(FieldPath),
    Output(String),
    NewOutput,
}

pub(super) struct Socket<T> {
    pub(super) of: T,
    pub(super) label: String,
    /// The type that it carries.
    pub(super) shape: String,
    pub(super) is_required: bool,
}

pub(super) struct Node {
    pub(super) name: String,
    pub(super) type_name: String,
    pub(super) caption: String,
    /// Its place in the graph's data.
    pub(super) path: FieldPath,
    pub(super) position: Pos2,
    pub(super) starts: Vec<Socket<FieldPath>>,
    pub(super) ends: Vec<Socket<End>>,
}

pub(super) struct Sheet {
    pub(super) nodes: Vec<Node>,
    pub(super) wires: Vec<(FieldPath, End)>,
}

impl Node {
    pub(super) fn rect(&self) -> Rect {
        Rect::from_min_size(
            self.position,
            vec2(WIDTH, TITLE + LINE * (self.starts.len() + self.ends.len()) as f32 + 6.0),
        )
    }

    pub(super) fn start_at(&self, place: usize) -> Pos2 {
        self.position + vec2(WIDTH, TITLE + LINE * (place as f32 + 0.7))
    }

    pub(super) fn end_at(&self, place: usize) -> Pos2 {
        self.start_at(self.starts.len() + place) - Vec2::X * WIDTH
    }
}

fn texts<'a>(data: &'a Value, list: &str) -> impl Iterator<Item = (&'a str, FieldPath)> + use<'a> {
    data[list]
        .as_object()
        .into_iter()
        .flat_map(Object::iter)
        .filter_map(|(key, it)| Some((key.text()?, it.as_str()?.parse().ok()?)))
}

fn node_of(path: &FieldPath) -> &str {
    path.steps().first().map_or(OUTPUTS, |it| it.text())
}

impl Sheet {
    /// A node shows only its wired and required pins, unless it is the selected one.
    pub(super) fn of(
        database: &Database,
        id: &AssetId,
        selected: &FieldPath,
        known: &mut HashMap<String, Pos2>,
    ) -> Result<Sheet> {
        let data = database.data(id)?;
        let inner = texts(&data, "wires")
            .filter_map(|(to, from)| Some((from, End::Field(to.parse().ok()?))));
        let wires: Vec<_> = inner
            .chain(texts(&data, "outputs").map(|(name, from)| (from, End::Output(name.to_owned()))))
            .collect();
        let node = |NodePins { name, type_name, is_input, ends, starts, .. }| {
            let path =
                FieldPath::default().join(if is_input { "inputs" } else { "nodes" }).join(&*name);
            let (is_open, has_port) =
                (is_within(selected, &path), ends.iter().any(|it| it.is_required));
            let socket = |pin: Pin| {
                let label = pin
                    .path
                    .steps()
                    .get(1)
                    .map_or(pin.shape.to_string().replace("std.", ""), |it| it.text().to_owned());
                Socket {
                    label,
                    shape: pin.shape.to_string(),
                    is_required: pin.is_required,
                    of: pin.path,
                }
            };
            let is_subgraph = type_name == "std.Subgraph";
            let is_used = |pin: &Pin| wires.iter().any(|(from, _)| is_within(from, &pin.path));
            let starts = starts.into_iter().filter(|it| {
                (is_open && !has_port) || is_subgraph || it.path.steps().len() == 1 || is_used(it)
            });
            let is_wired = |pin: &Pin| {
                wires.iter().any(|(_, to)| matches!(to, End::Field(to) if is_within(to, &pin.path)))
            };
            let ends = ends
                .into_iter()
                .filter(|it| is_open || is_subgraph || it.is_required || is_wired(it))
                .map(socket);
            let ends = ends.map(|it| Socket {
                of: End::Field(it.of),
                label: it.label,
                shape: it.shape,
                is_required: it.is_required,
            });
            let shown = display_name(database.registry(), &type_name);
            let caption = if is_input { format!("Input: {shown}") } else { shown.to_owned() };
            Node {
                starts: starts.map(socket).collect(),
                ends: ends.collect(),
                name,
                caption,
                type_name,
                path,
                position: Pos2::ZERO,
            }
        };
        let mut nodes: Vec<Node> = pins(database, id)?.into_iter().map(node).collect();
        let socket = |of, label: &str| Socket {
            of,
            label: label.to_owned(),
            shape: String::new(),
            is_required: false,
        };
        let ends = texts(&data, "outputs")
            .map(|(name, _)| socket(End::Output(name.to_owned()), name))
            .chain([socket(End::NewOutput, "new output")]);
        let path = FieldPath::default().join("outputs");
        nodes.push(Node {
            name: OUTPUTS.into(),
            type_name: "Outputs".into(),
            caption: "What the graph gives".into(),
            path,
            position: Pos2::ZERO,
            starts: Vec::new(),
            ends: ends.collect(),
        });
        let mut sheet = Sheet { nodes, wires };
        sheet.arrange();
        sheet.settle(&data["layout"], known);
        Ok(sheet)
    }

    /// Each node goes in the column after those that it needs. Long chains wrap.
    fn arrange(&mut self) {
        let mut depths: HashMap<&str, usize> = HashMap::new();
        // A cycle would go on for ever.
        for _ in 0..self.nodes.len().min(64) {
            for (from, to) in &self.wires {
                let (after, to) = (
                    depths.get(node_of(from)).map_or(1, |it| it + 1),
                    if let End::Field(path) = to { node_of(path) } else { OUTPUTS },
                );
                depths.entry(to).and_modify(|it| *it = after.max(*it)).or_insert(after);
            }
        }
        let last = depths
            .iter()
            .filter(|(name, _)| **name != OUTPUTS)
            .map(|(_, it)| *it)
            .max()
            .unwrap_or_default()
            + 1;
        let depths: Vec<usize> = self
            .nodes
            .iter()
            .map(|it| {
                if it.name == OUTPUTS {
                    last
                } else {
                    depths.get(&*it.name).copied().unwrap_or_default()
                }
            })
            .collect();
        let (mut bottoms, mut top) = ([0.0_f32; 3], 0.0);
        let mut order: Vec<usize> = (0..depths.len()).collect();
        order.sort_by_key(|it| depths[*it]);
        for band in order.chunk_by(|left, right| depths[*left] / 3 == depths[*right] / 3) {
            bottoms.fill(top);
            for place in band {
                let (node, column) = (&mut self.nodes[*place], depths[*place] % 3);
                node.position = pos2(column as f32 * (WIDTH + 44.0), bottoms[column]);
                // The room is the same whichever node is selected, so that none moves under the pointer.
                bottoms[column] += 190.0;
            }
            top = bottoms.into_iter().fold(top, f32::max);
        }
    }

    /// A stored place comes first. Other nodes stay where they were first shown, and new ones go below.
    fn settle(&mut self, stored: &Value, known: &mut HashMap<String, Pos2>) {
        let is_first = known.is_empty();
        let mut below = known.values().fold(0.0, |below: f32, it| below.max(it.y));
        for node in &mut self.nodes {
            let number = |axis: usize| {
                Some(stored[&*node.name].as_list()?.get(axis)?.as_f64()? as f32)
                    .filter(|it| it.abs() < 1e6)
            };
            let fresh = || {
                below += if is_first { 0.0 } else { 190.0 };
                if is_first { node.position } else { pos2(0.0, below) }
            };
            let usual = *known.entry(node.name.clone()).or_insert_with(fresh);
            node.position = number(0).zip(number(1)).map_or(usual, Pos2::from);
        }
    }

    /// The pin that stands for a wire's start. One into a part of a field is drawn at the field.
    pub(super) fn start_of(&self, from: &FieldPath) -> Option<(Pos2, &str)> {
        let node = self.nodes.iter().find(|it| it.name == node_of(from))?;
        let place = node.starts.iter().rposition(|it| is_within(from, &it.of))?;
        Some((node.start_at(place), &node.starts[place].shape))
    }

    pub(super) fn end_of(&self, to: &End) -> Option<Pos2> {
        self.nodes.iter().find_map(|node| {
            node.ends.iter().position(|it| it.of.stands_for(to)).map(|it| node.end_at(it))
        })
    }
}

impl End {
    pub(super) fn stands_for(&self, wired: &End) -> bool {
        self == wired
            || matches!((self, wired), (End::Field(pin), End::Field(to)) if is_within(to, pin))
    }
}
