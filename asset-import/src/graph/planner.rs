//! Checks a graph's wires, and writes its nodes and subgraphs out as tasks.

use std::collections::BTreeMap;

use asset_registry::__private::{hint, nearest};
use asset_registry::metadata::Shape;
use asset_registry::{AssetId, Database, Error, ErrorKind, FieldPath, Result, Step, Value};

use super::node::NodeInfo;
use super::order::sorted;
use super::plan::{FROM_ASSET, Faults, GRAPH, Plan, SUBGRAPH, Tap, Task, data_of, text};
use super::wiring::{bare, fits, follow, get, named, port_content, untagged};
use crate::limits;

/// What a wire can start at.
#[derive(Clone)]
enum Source {
    Whole(Tap),
    Outputs(BTreeMap<String, Tap>),
    /// Its fault has been noted.
    Broken,
}

/// A wire, with the path of its end within a node.
struct Wire<'a> {
    end: Vec<Step>,
    from: usize,
    start: Vec<Step>,
    texts: [&'a str; 2],
}

struct Planner<'a> {
    database: &'a Database,
    tasks: Vec<Task>,
    /// The graphs that are being written out.
    way: Vec<AssetId>,
    /// Nodes and subgraphs so far.
    size: u64,
}

impl Plan {
    pub(crate) fn of_asset(database: &Database, id: &AssetId) -> Result<Plan, Faults> {
        let data = data_of(database, id).map_err(|it| vec![it])?;
        Plan::of(database, Some(id), &data)
    }

    pub(crate) fn of(
        database: &Database,
        id: Option<&AssetId>,
        data: &Value,
    ) -> Result<Plan, Faults> {
        let way = id.into_iter().cloned().collect();
        let mut planner = Planner { database, tasks: Vec::new(), way, size: 0 };
        let (mut outputs, mut faults) = (Vec::new(), Faults::new());
        for (name, tap) in planner.graph(data, "", &[])? {
            match bare(database.registry(), &tap.shape).clone() {
                Shape::Named { name: type_name } => outputs.push((name, type_name, tap)),
                other => {
                    let message =
                        format!("it is a `{other}`, but an output is a struct or an enum");
                    faults.push(fault(ErrorKind::WrongType, ["outputs", &name], message));
                }
            }
        }
        if faults.is_empty() { Ok(Plan { tasks: planner.tasks, outputs }) } else { Err(faults) }
    }
}

fn fault(kind: ErrorKind, [list, name]: [&str; 2], cause: impl std::fmt::Display) -> Error {
    let what = list.trim_end_matches('s');
    Error::new(kind, format!("the {what} `{name}`: {cause}")).under(&[list.into(), name.into()])
}

/// In order of name.
fn entries<'a>(data: &'a Value, list: &str) -> BTreeMap<&'a str, &'a Value> {
    let entries = data[list].as_object().into_iter().flat_map(|it| it.iter());
    entries.filter_map(|(key, value)| Some((key.text()?, value))).collect()
}

/// The position of the node that a path starts with, and the rest of the path.
fn place_of(path: &str, names: &[&str]) -> Result<(usize, Vec<Step>), String> {
    let path: FieldPath = path.parse().map_err(|it: asset_registry::ValueError| it.to_string())?;
    let (first, rest) = path.steps().split_first().ok_or("it names no node")?;
    let place = names.binary_search(&first.text());
    let unknown =
        |_| format!("there is no node or input `{}`{}", first.text(), hint(first.text(), names));
    Ok((place.map_err(unknown)?, rest.to_vec()))
}

impl Planner<'_> {
    /// `given` are wires from outside, whose ends start with the name of an input.
    fn graph(
        &mut self,
        data: &Value,
        prefix: &str,
        given: &[(Vec<Step>, Tap)],
    ) -> Result<BTreeMap<String, Tap>, Faults> {
        let (inputs, mut all, mut faults) =
            (entries(data, "inputs"), entries(data, "nodes"), Faults::new());
        for (name, value) in &inputs {
            if all.insert(name, value).is_some() {
                faults.push(fault(
                    ErrorKind::Duplicate,
                    ["nodes", name],
                    "an input has this name too",
                ));
            }
        }
        self.size += 1 + all.len() as u64;
        limits::check(self.size, limits::NODES, "nodes with its subgraphs, or more")
            .map_err(|it| vec![it])?;
        let names: Vec<&str> = all.keys().copied().collect();
        let mut wires: Vec<Vec<Wire<'_>>> = names.iter().map(|_| Vec::new()).collect();
        let mut is_miswired = vec![false; names.len()];
        for (to, from) in entries(data, "wires") {
            let texts = [from.as_str().unwrap_or_default(), to];
            match (place_of(to, &names), place_of(texts[0], &names)) {
                (Ok((node, _)), _) if inputs.contains_key(names[node]) => {
                    faults.push(fault(
                        ErrorKind::Invalid,
                        ["wires", to],
                        "it cannot end at an input",
                    ));
                }
                (Ok((node, end)), Ok((from, start))) => {
                    wires[node].push(Wire { end, from, start, texts })
                }
                (to_place, from_place) => {
                    to_place.iter().for_each(|(node, _)| is_miswired[*node] = true);
                    let cause = to_place.and(from_place).err().unwrap_or_default();
                    faults.push(fault(ErrorKind::Invalid, ["wires", to], cause));
                }
            }
        }
        let (order, ring) = sorted(
            &wires.iter().map(|it| it.iter().map(|it| it.from).collect()).collect::<Vec<_>>(),
        );
        if let Some(first) = ring.first() {
            let ring: Vec<&str> = ring.iter().chain([first]).map(|it| names[*it]).collect();
            faults.push(fault(
                ErrorKind::Cycle,
                ["nodes", ring[0]],
                format!("it is in a cycle: {}", ring.join(" -> ")),
            ));
        }

        let mut sources = vec![Source::Broken; names.len()];
        for node in order.into_iter().filter(|it| !is_miswired[*it]) {
            let name = names[node];
            let place = [if inputs.contains_key(name) { "inputs" } else { "nodes" }, name];
            let outside = given.iter().filter(|(end, _)| end[0].text() == name);
            let mut taps: Vec<_> =
                outside.map(|(end, tap)| (end[1..].to_vec(), tap.clone())).collect();
            let count = taps.len() + wires[node].len();
            for Wire { end, from, start, texts } in &wires[node] {
                match self.tap(&sources[*from], start) {
                    Ok(tap) => taps.extend(tap.map(|tap| (end.clone(), tap))),
                    Err(cause) => faults.push(fault(
                        ErrorKind::Invalid,
                        place,
                        format!("the wire from `{}` to `{}`: {cause}", texts[0], texts[1]),
                    )),
                }
            }
            if untagged(all[name]).0.is_empty() {
                let others: Vec<&str> = names.iter().copied().filter(|it| *it != name).collect();
                let hint = nearest(name, others)
                    .map(|it| format!("; did you mean `{it}`?"))
                    .unwrap_or_default();
                faults.push(fault(
                    ErrorKind::Invalid,
                    place,
                    format!("it has no `$type`, and none is inherited{hint}"),
                ));
            // What lies after a broken node is not blamed for that.
            } else if taps.len() == count {
                match self.node(all[name], &format!("{prefix}{name}"), taps) {
                    Ok(source) => sources[node] = source,
                    Err(error) if error.kind() == ErrorKind::Limit => return Err(vec![error]),
                    Err(error) => faults.push(fault(error.kind(), place, error.message())),
                }
            }
        }

        let mut outputs = BTreeMap::new();
        for (name, from) in entries(data, "outputs") {
            let place = place_of(from.as_str().unwrap_or_default(), &names);
            match place.and_then(|(node, path)| self.tap(&sources[node], &path)) {
                Ok(tap) => outputs.extend(tap.map(|tap| (name.to_owned(), tap))),
                Err(cause) => faults.push(fault(ErrorKind::Invalid, ["outputs", name], cause)),
            }
        }
        if faults.is_empty() { Ok(outputs) } else { Err(faults) }
    }

    /// `None` if the source is broken.
    fn tap(&self, source: &Source, path: &[Step]) -> Result<Option<Tap>, String> {
        let (whole, path) = match (source, path.split_first()) {
            (Source::Broken, _) => return Ok(None),
            (Source::Whole(tap), _) => (tap, path),
            (Source::Outputs(all), Some((first, rest))) if all.contains_key(first.text()) => {
                (&all[first.text()], rest)
            }
            (Source::Outputs(all), _) => {
                let names: Vec<&str> = all.keys().map(String::as_str).collect();
                return Err(format!("name one of the subgraph's outputs: {}", names.join(", ")));
            }
        };
        let (shape, path) = follow(self.database.registry(), whole.shape.clone(), path)
            .map_err(|it| it.to_string())?;
        Ok(Some(Tap { task: whole.task, path: [&whole.path[..], &path].concat(), shape }))
    }

    fn node(
        &mut self,
        node: &Value,
        name: &str,
        mut wires: Vec<(Vec<Step>, Tap)>,
    ) -> Result<Source> {
        let (registry, (type_name, mut value)) = (self.database.registry(), untagged(node));
        let mut type_name = type_name.to_owned();
        let target = |field: &str| {
            let id = value[field].as_id().cloned().or(value[field].as_str().map(AssetId::from));
            let unset = || Error::new(ErrorKind::NotFound, format!("its `{field}` is not set"));
            id.filter(|it| !it.is_empty()).ok_or_else(unset)
        };
        if type_name == SUBGRAPH {
            return self.subgraph(target("graph")?, &value, name, &wires);
        } else if type_name == FROM_ASSET {
            let id = target("asset")?;
            (type_name, value) = (self.database.info(&id)?.type_name, self.database.data(&id)?);
            if type_name == GRAPH {
                return Err(Error::new(
                    ErrorKind::WrongType,
                    format!("`{id}` is a graph; use a `{SUBGRAPH}`"),
                ));
            }
        }
        let info = registry.require(&type_name)?;
        for (end, tap) in &mut wires {
            let (shape, steps) = follow(registry, named(&info.name), end)
                .map_err(|it| Error::new(ErrorKind::Invalid, it.message()))?;
            if !fits(registry, &tap.shape, &shape) {
                let (from, wanted) = (&self.tasks[tap.task].name, bare(registry, &shape));
                let end = if end.is_empty() { "it".to_owned() } else { format!("`{}`", text(end)) };
                let message = format!(
                    "{end} takes a `{wanted}`, but the wire from `{from}` brings a `{}`",
                    bare(registry, &tap.shape)
                );
                return Err(Error::new(ErrorKind::WrongType, message));
            }
            *end = steps;
        }
        // A wire into a part applies after the one into the whole.
        wires.sort_by_key(|(end, _)| end.len());
        let is_missing = |field: &&asset_registry::metadata::FieldInfo| {
            let is_wired =
                wires.iter().any(|(end, _)| end.first().is_none_or(|it| it.text() == field.name));
            port_content(registry, &field.shape).is_some()
                && !is_wired
                && get(&value, &[field.name.as_str().into()]).ok().is_none_or(Value::is_null)
        };
        let missing: Vec<&str> =
            info.fields.iter().filter(is_missing).map(|it| &*it.name).collect();
        if !missing.is_empty() {
            return Err(Error::new(
                ErrorKind::NotFound,
                match missing[..] {
                    [only] => format!("its input `{only}` has no wire"),
                    _ => format!("its inputs `{}` have no wires", missing.join("` and `")),
                },
            ));
        }
        let node = NodeInfo::of(info);
        let shape = named(node.as_ref().map_or(&info.name, |it| &it.output));
        let (name, type_name) = (name.to_owned(), info.name.clone());
        self.tasks.push(Task { name, type_name, version: node.map(|it| it.version), value, wires });
        Ok(Source::Whole(Tap { task: self.tasks.len() - 1, path: Vec::new(), shape }))
    }

    fn subgraph(
        &mut self,
        id: AssetId,
        node: &Value,
        name: &str,
        wires: &[(Vec<Step>, Tap)],
    ) -> Result<Source> {
        if self.way.contains(&id) {
            let ring: Vec<&str> = self
                .way
                .iter()
                .skip_while(|it| **it != id)
                .chain([&id])
                .map(AssetId::as_str)
                .collect();
            return Err(Error::new(
                ErrorKind::Cycle,
                format!("a graph contains itself: {}", ring.join(" -> ")),
            ));
        }
        limits::check(self.way.len() as u64, limits::SUBGRAPHS, "levels of subgraphs, or more")?;
        let mut data = data_of(self.database, &id)?;
        let (known, replaced) =
            (entries(&data, "inputs").into_keys().collect::<Vec<_>>(), entries(node, "inputs"));
        let ends = wires.iter().map(|(end, _)| end.first().map_or("", Step::text));
        if let Some(unknown) = ends.chain(replaced.keys().copied()).find(|it| !known.contains(it)) {
            let message = format!("`{id}` has no input `{unknown}`{}", hint(unknown, &known));
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        if let Some(inputs) = data.get_mut("inputs").and_then(Value::as_object_mut) {
            replaced.into_iter().for_each(|(name, value)| drop(inputs.insert(name, value.clone())));
        }
        self.way.push(id.clone());
        let outputs = self.graph(&data, &format!("{name}/"), wires);
        self.way.pop();
        outputs.map(Source::Outputs).map_err(|mut faults| match faults.remove(0) {
            first if first.kind() == ErrorKind::Limit => first,
            first => Error::new(first.kind(), format!("in `{id}`, {}", first.message())),
        })
    }
}
