//! What an editor needs of a graph asset: the pins of its nodes, and rewiring. No node type need be linked.

use asset_registry::metadata::{Layout, Shape};
use asset_registry::{
    AssetId, Database, Error, ErrorKind, FieldPath, Object, Registry, Result, Value,
};

use super::node::NodeInfo;
use super::plan::{FROM_ASSET, Plan, SUBGRAPH, data_of};
use super::wiring::{named, port_content, untagged};

/// A node or an input of a graph.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NodePins {
    /// Its name in the graph.
    pub name: String,
    /// The stored name of its type.
    pub type_name: String,
    /// Whether it is one of the graph's inputs.
    pub is_input: bool,
    /// Where wires may end.
    pub ends: Vec<Pin>,
    /// Where wires may start: at all that it gives, and at each field of that.
    pub starts: Vec<Pin>,
}

/// A place for a wire.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pin {
    /// As a wire names it, starting with the node.
    pub path: FieldPath,
    /// Its type.
    pub shape: Shape,
    /// Whether it needs a wire.
    pub is_required: bool,
}

fn entries<'a>(
    data: &'a Value,
    list: &str,
) -> impl Iterator<Item = (&'a str, &'a Value)> + use<'a> {
    let all = data[list].as_object().into_iter().flat_map(Object::iter);
    all.filter_map(|(key, value)| Some((key.text()?, value)))
}

fn fields(registry: &Registry, node: &FieldPath, type_name: &str) -> Vec<Pin> {
    let fields = registry
        .find(type_name)
        .filter(|it| it.layout == Layout::Struct)
        .into_iter()
        .flat_map(|it| &it.fields);
    let pin = |field: &asset_registry::metadata::FieldInfo| {
        let content = port_content(registry, &field.shape);
        Pin {
            path: node.join(&*field.name),
            shape: content.unwrap_or(&field.shape).clone(),
            is_required: content.is_some(),
        }
    };
    fields.filter(|it| !it.hidden).map(pin).collect()
}

/// The inputs and the nodes of a graph asset, even of one that has faults.
pub fn pins(database: &Database, graph: &AssetId) -> Result<Vec<NodePins>> {
    let (data, registry) = (data_of(database, graph)?, database.registry());
    let describe = |(is_input, (name, value)): (bool, (&str, &Value))| {
        let ((type_name, value), path) = (untagged(value), FieldPath::default().join(name));
        let pin = |path, type_name: &str| Pin { path, shape: named(type_name), is_required: false };
        let (ends, starts) = if let (SUBGRAPH, Some(id)) = (type_name, value["graph"].as_id()) {
            let (inner, plan) =
                (data_of(database, id).unwrap_or_default(), Plan::of_asset(database, id).ok());
            let outputs = plan
                .iter()
                .flat_map(|it| &it.outputs)
                .map(|(name, of, _)| pin(path.join(&**name), of));
            (
                entries(&inner, "inputs")
                    .map(|(name, it)| pin(path.join(name), untagged(it).0))
                    .collect(),
                outputs.collect(),
            )
        } else {
            let asset = value["asset"]
                .as_id()
                .filter(|_| type_name == FROM_ASSET)
                .and_then(|it| database.info(it).ok());
            let output = registry.find(type_name).and_then(NodeInfo::of).map(|it| it.output);
            let output =
                output.or(asset.map(|it| it.type_name)).unwrap_or_else(|| type_name.to_owned());
            let ends = if is_input || type_name == FROM_ASSET {
                Vec::new()
            } else {
                fields(registry, &path, type_name)
            };
            (ends, [vec![pin(path.clone(), &output)], fields(registry, &path, &output)].concat())
        };
        NodePins { name: name.to_owned(), type_name: type_name.to_owned(), is_input, ends, starts }
    };
    let all = entries(&data, "inputs")
        .map(|it| (true, it))
        .chain(entries(&data, "nodes").map(|it| (false, it)));
    Ok(all.map(describe).collect())
}

/// Adds a wire to a graph asset, in place of one with the same end. A wrong type and a cycle are refused.
pub fn connect(
    database: &mut Database,
    graph: &AssetId,
    from: &FieldPath,
    to: &FieldPath,
) -> Result<()> {
    set_checked(database, graph, ["wires", &to.to_string()], from)
}

/// Adds or replaces an output of a graph asset. One that is no struct or enum is refused.
pub fn connect_output(
    database: &mut Database,
    graph: &AssetId,
    from: &FieldPath,
    name: &str,
) -> Result<()> {
    set_checked(database, graph, ["outputs", name], from)
}

fn set_checked(
    database: &mut Database,
    graph: &AssetId,
    [list, key]: [&str; 2],
    from: &FieldPath,
) -> Result<()> {
    let faults = |database: &Database| Plan::of_asset(database, graph).err().unwrap_or_default();
    let old = faults(database);
    database.transaction("Connect", |database| {
        database.set(graph, FieldPath::default().join(list).join(key), from.to_string())?;
        let is_new = |it: &Error| {
            matches!(it.kind(), ErrorKind::WrongType | ErrorKind::Cycle) && !old.contains(it)
        };
        faults(database)
            .into_iter()
            .find(is_new)
            .map_or(Ok(()), |it| Err(Error::new(it.kind(), it.message())))
    })
}

/// Removes a node or an input from a graph asset, with its wires and the outputs that it gives.
pub fn remove_node(database: &mut Database, graph: &AssetId, name: &str) -> Result<()> {
    let is_at_node = |path: &str| {
        path.parse::<FieldPath>()
            .is_ok_and(|it| it.steps().first().is_some_and(|it| it.text() == name))
    };
    let remove = |data: &mut Value| {
        for list in ["inputs", "nodes", "layout", "wires", "outputs"] {
            let Some(entries) = data.get_mut(list).and_then(Value::as_object_mut) else { continue };
            entries.retain(|key, value| match list {
                "wires" | "outputs" => {
                    !(value.as_str().is_some_and(is_at_node)
                        || (list == "wires" && key.text().is_some_and(is_at_node)))
                }
                _ => key.text() != Some(name),
            });
        }
    };
    database.transaction("Remove Node", |database| database.edit_data(graph, remove))
}
