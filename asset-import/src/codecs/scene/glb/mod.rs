//! Writes GLB. Sources are looser than glTF allows, so each value is brought within its rules.

mod extensions;
mod material;
mod mesh;
mod motion;
mod node;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::Write;

use asset_registry::{Object, Value};

use crate::media::scene::{Attribute, DccAsset, Extensions};
use crate::{Outcome, Output, exporter};

const ARRAY_BUFFER: u32 = 34_962;
const ELEMENT_ARRAY_BUFFER: u32 = 34_963;
const U16: u32 = 5123;
const U32: u32 = 5125;
const F32: u32 = 5126;

/// An object without the entries that are `null` or empty, which glTF forbids.
macro_rules! object {
    ($($key:literal => $value:expr),* $(,)?) => {
        $crate::codecs::scene::glb::filled(vec![$(($key, $value.into())),*])
    };
}
use object;

fn filled(entries: Vec<(&str, Value)>) -> Value {
    let is_empty = |it: &Value| {
        it.is_null()
            || it.as_str() == Some("")
            || it.as_list().is_some_and(<[_]>::is_empty)
            || it.as_object().is_some_and(Object::is_empty)
    };
    Value::object(entries.into_iter().filter(|(_, it)| !is_empty(it)))
}

fn optional(value: Option<impl Into<Value>>) -> Value {
    value.map_or(Value::Null, Into::into)
}

fn finite(number: f32) -> f32 {
    if number.is_finite() { number } else { 0.0 }
}

fn floats(numbers: &[f32]) -> Value {
    numbers.iter().copied().map(finite).collect()
}

/// Our notation for special numbers and `$` keys must not get into another format.
fn foreign(value: &Value) -> Value {
    match value {
        Value::Number(number) if !number.is_finite() => Value::Null,
        Value::List(items) => items.iter().map(foreign).collect(),
        Value::Object(object) => {
            let entries = object.iter().filter_map(|(key, it)| {
                Some((asset_registry::Key::from_written(key.text()?), foreign(it)))
            });
            Value::Object(entries.collect())
        }
        other => other.clone(),
    }
}

fn extras(extensions: &Extensions) -> Value {
    extensions.get("extras").map(foreign).unwrap_or_default()
}

/// The position in the file of each part that is written, by key.
type Places<'a> = HashMap<&'a str, usize>;

struct Writer<'a, 'o> {
    output: &'a mut Output<'o>,
    scene: &'a DccAsset,
    lists: BTreeMap<&'static str, Vec<Value>>,
    binary: Vec<u8>,
    used_extensions: BTreeSet<String>,
}

/// glTF 2.0 in one file, in metres and with Y up. A scene that is not gets a root node that makes it so.
#[exporter(name = "std.glb", extensions("glb"))]
fn write_glb(output: &mut Output<'_>, scene: &DccAsset) -> Outcome {
    let mut writer = Writer {
        output,
        scene,
        lists: BTreeMap::new(),
        binary: Vec::new(),
        used_extensions: BTreeSet::new(),
    };
    for name in extensions::left_out(scene) {
        writer.output.warn(format!("`{name}` among its extensions is left out"));
    }
    let materials = writer.materials()?;
    let meshes = writer.meshes(&materials)?;
    let nodes = writer.nodes(&meshes)?;
    writer.animations(&nodes, &meshes)?;

    let Writer { output, mut lists, mut binary, used_extensions, .. } = writer;
    let about = scene.extensions.get("asset").unwrap_or(&Value::Null);
    let mut json = object!(
        "asset" => object!("version" => "2.0", "generator" => "asset-import", "copyright" => optional(about["copyright"].as_str())),
        "extensionsUsed" => used_extensions.into_iter().collect::<Value>(),
        "extensions" => object!("KHR_lights_punctual" => object!("lights" => lists.remove("lights").unwrap_or_default())),
        "extras" => extras(&scene.extensions),
        "scene" => 0,
        "buffers" => Vec::from_iter((!binary.is_empty()).then(|| object!("byteLength" => binary.len()))),
    );
    lists
        .into_iter()
        .for_each(|(name, items)| drop(json.as_object_mut().map(|it| it.insert(name, items))));
    let mut text = json.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    binary.resize(binary.len().next_multiple_of(4), 0);
    let chunks = [(b"JSON", text), (b"BIN\0", binary)]
        .into_iter()
        .filter(|(_, bytes)| !bytes.is_empty())
        .collect::<Vec<_>>();
    let size = u32::try_from(12 + chunks.iter().map(|(_, it)| 8 + it.len()).sum::<usize>())
        .map_err(|_| "a GLB holds at most 4 GiB")?;
    output.write_all([*b"glTF", 2_u32.to_le_bytes(), size.to_le_bytes()].as_flattened())?;
    for (kind, bytes) in chunks {
        output.write_all([(bytes.len() as u32).to_le_bytes(), *kind].as_flattened())?;
        output.write_all(&bytes)?;
    }
    Ok(())
}

impl Writer<'_, '_> {
    fn add(&mut self, list: &'static str, item: Value) -> usize {
        let items = self.lists.entry(list).or_default();
        items.push(item);
        items.len() - 1
    }

    fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let offset = self.binary.len().next_multiple_of(4);
        self.binary.resize(offset, 0);
        self.binary.extend_from_slice(bytes);
        self.add("bufferViews", object!("buffer" => 0, "byteOffset" => offset, "byteLength" => bytes.len(), "target" => optional(target)))
    }

    /// `kind` is `F32` or `U16`.
    fn accessor(&mut self, attribute: &Attribute, kind: u32, target: Option<u32>) -> usize {
        let values = || attribute.values.iter().copied().map(finite);
        let bytes: Vec<u8> = match kind {
            U16 => values().flat_map(|it| (it as u16).to_le_bytes()).collect(),
            _ => values().flat_map(f32::to_le_bytes).collect(),
        };
        let width = attribute.width();
        // As doubles, which a reader rounds back to just these floats.
        let bound = |pick: fn(f32, f32) -> f32| -> Value {
            (0..width)
                .filter(|_| kind == F32 && width <= 3)
                .filter_map(|part| values().skip(part).step_by(width).reduce(pick))
                .map(f64::from)
                .collect()
        };
        let shape = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(width - 1).unwrap_or(&"MAT4");
        let view = self.view(&bytes, target);
        let accessor = object!(
            "bufferView" => view, "componentType" => kind, "count" => attribute.count(), "type" => *shape,
            "min" => bound(f32::min), "max" => bound(f32::max),
        );
        self.add("accessors", accessor)
    }
}
