//! Reads glTF and GLB.
//!
//! The `gltf` crate refuses a whole file for one part that it does not know, so it is given each
//! part alone, and only those that it describes in full.

mod accessor;
#[cfg(feature = "draco")]
mod draco;
mod material;
mod mesh;
#[cfg(feature = "meshopt")]
mod meshopt;
mod motion;
mod node;

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use asset_registry::Value;
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::unescaped;
use crate::codecs::json;
use crate::files::text::decode_text;
use crate::media::scene::{Attribute, DccAsset, Extensions};
use crate::rig::OF_THE_SCENE;
use crate::{Input, Outcome, importer};

const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
const DRACO: &str = "KHR_draco_mesh_compression";
const LIGHTS: &str = "KHR_lights_punctual";

struct File<'a> {
    input: &'a Input<'a>,
    json: Value,
    /// `None` for one that only stands in for compressed data.
    buffers: Vec<Option<Cow<'a, [u8]>>>,
    unpacked_views: RefCell<HashMap<usize, Rc<[u8]>>>,
    accessors: RefCell<HashMap<usize, Rc<Attribute>>>,
}

/// glTF 2.0, as text or binary.
#[importer(
    name = "std.gltf",
    extensions("gltf", "glb", "vrm"),
    version = 2,
    folder = "Media/Models"
)]
fn read_gltf(input: &Input<'_>, scene: &mut DccAsset) -> Outcome {
    read(input, input.bytes()?, scene)
}

/// `bytes` are those of the input, or what a converter has made of it.
pub(crate) fn read<'a>(input: &'a Input<'a>, bytes: &'a [u8], scene: &mut DccAsset) -> Outcome {
    let file = File::open(input, bytes)?;
    scene.images = file.each("images", material::image)?;
    scene.textures = file.each("textures", material::texture)?;
    scene.materials = file.each("materials", material::material)?;
    scene.meshes = file.each("meshes", mesh::mesh)?;
    scene.cameras = file.each("cameras", node::camera)?;
    scene.lights = file.each(LIGHTS, node::light)?;
    scene.nodes = node::tree(&file)?;
    scene.skins = file.each("skins", motion::skin)?;
    if scene.settings.animations {
        scene.animations = file.each("animations", motion::animation)?;
        motion::pass_weights_to_instances(&file, scene)?;
    }
    scene.extensions = extensions(&file.json, &[LIGHTS]);
    scene.extensions.insert("asset".to_owned(), file.json["asset"].clone());
    if let Some(extras) = file.shown_scene()?.and_then(|shown| shown.get("extras")) {
        scene.extensions.insert(OF_THE_SCENE.to_owned(), extras.clone());
    }
    if file.list("scenes").len() > 1 {
        scene.extensions.insert("scenes".to_owned(), file.json["scenes"].clone());
    }
    Ok(())
}

impl<'a> File<'a> {
    fn open(input: &'a Input<'a>, bytes: &'a [u8]) -> Outcome<File<'a>> {
        let (text, mut binary) = match bytes.strip_prefix(b"glTF").map(|it| it.as_chunks::<4>().0) {
            Some([_, length, ..])
                if (20..=bytes.len()).contains(&(u32::from_le_bytes(*length) as usize)) =>
            {
                let glb = gltf::Glb::from_slice(&bytes[..u32::from_le_bytes(*length) as usize])?;
                (decode_text(&glb.json)?, glb.bin)
            }
            Some(_) => return Err("this GLB is cut short".into()),
            None => (input.text()?, None),
        };
        let mut json = json::parse(&text)?;
        respell_integers(&mut json);
        match json["asset"]["version"].as_str() {
            Some(version) if version.starts_with('2') => {}
            Some(version) => {
                return Err(format!("it is glTF {version}, and only 2 is supported").into());
            }
            None => return Err("it is no glTF: it has no `asset.version`".into()),
        }
        for name in json["extensionsRequired"]
            .as_list()
            .unwrap_or_default()
            .iter()
            .filter_map(Value::as_str)
        {
            let is_harmless = ["KHR_materials_", "KHR_texture_", "EXT_texture_"]
                .iter()
                .any(|it| name.starts_with(it))
                || [
                    LIGHTS,
                    "KHR_mesh_quantization",
                    "KHR_animation_pointer",
                    "KHR_node_visibility",
                    "EXT_mesh_gpu_instancing",
                ]
                .contains(&name);
            let is_decoded = (cfg!(feature = "meshopt") && MESHOPT.contains(&name))
                || (cfg!(feature = "draco") && name == DRACO);
            if !is_harmless && !is_decoded {
                return Err(format!(
                    "it needs the extension `{name}`, which is not supported; export it without"
                )
                .into());
            }
        }
        let mut file = File {
            input,
            json,
            buffers: Vec::new(),
            unpacked_views: RefCell::default(),
            accessors: RefCell::default(),
        };
        for (number, buffer) in file.list("buffers").to_vec().iter().enumerate() {
            let is_stand_in = MESHOPT
                .iter()
                .any(|it| buffer["extensions"][*it]["fallback"].as_bool() == Some(true));
            file.buffers.push(match buffer["uri"].as_str() {
                _ if is_stand_in && cfg!(feature = "meshopt") => None,
                Some(uri) => Some(file.content(uri)?.into()),
                None => binary.take().filter(|_| number == 0),
            });
        }
        Ok(file)
    }

    fn content(&self, uri: &str) -> Outcome<Vec<u8>> {
        const LENIENT: GeneralPurposeConfig =
            GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
        Ok(match uri.strip_prefix("data:").and_then(|it| it.split_once(',')) {
            Some((kind, data)) if kind.ends_with(";base64") => {
                GeneralPurpose::new(&base64::alphabet::STANDARD, LENIENT).decode(data)?
            }
            Some((_, data)) => percent_encoding::percent_decode_str(data).collect(),
            // Some tools write a name as it is, though it has a `%`.
            None => self
                .input
                .read(&unescaped(uri))
                .or_else(|error| self.input.read(uri).map_err(|_| error))?,
        })
    }

    fn list(&self, name: &str) -> &[Value] {
        let list = if name == LIGHTS {
            &self.json["extensions"][LIGHTS]["lights"]
        } else {
            &self.json[name]
        };
        list.as_list().unwrap_or_default()
    }

    fn shown_scene(&self) -> Outcome<Option<&Value>> {
        Ok(self.list("scenes").get(self.place("scenes", &self.json["scene"])?.unwrap_or_default()))
    }

    /// Converts each item of a list, and names the one that fails.
    fn each<T>(
        &self,
        name: &str,
        convert: impl Fn(&Self, usize, &Value) -> Outcome<T>,
    ) -> Outcome<Vec<T>> {
        let one =
            |(place, item)| convert(self, place, item).map_err(|cause| within(name, place, cause));
        self.list(name).iter().enumerate().map(one).collect()
    }

    /// The position in a list that `index` gives, if it is there.
    fn place(&self, list: &str, index: &Value) -> Outcome<Option<usize>> {
        match index.as_integer::<usize>().filter(|it| *it < self.list(list).len()) {
            None if !index.is_null() => Err(format!("`{list}` has no item {index}").into()),
            found => Ok(found),
        }
    }

    fn required(&self, list: &str, index: &Value) -> Outcome<usize> {
        Ok(self.place(list, index)?.ok_or_else(|| format!("it needs an item of `{list}`"))?)
    }

    fn key(&self, list: &str, index: &Value) -> Outcome<Option<String>> {
        Ok(self.place(list, index)?.map(|it| it.to_string()))
    }
}

/// glTF allows an integer to be written as `3.0` or `3e0`.
fn respell_integers(value: &mut Value) {
    match value {
        Value::Number(number) => {
            let float = number.as_f64();
            if float.fract() == 0.0 && float.is_sign_positive() && float < 2_f64.powi(53) {
                *value = (float as u64).into();
            }
        }
        Value::List(items) => items.iter_mut().for_each(respell_integers),
        Value::Object(fields) => {
            let own = fields.iter_mut().filter(|(key, _)| key.written() != "extras");
            own.for_each(|(_, field)| respell_integers(field));
        }
        _ => {}
    }
}

/// Keeps the kind of our own errors.
fn within(
    list: &str,
    place: usize,
    cause: Box<dyn std::error::Error + Send + Sync>,
) -> Box<dyn std::error::Error + Send + Sync> {
    use asset_registry::{Error, ErrorKind};
    let own = cause.downcast_ref::<Error>();
    let message = own.map_or_else(|| cause.to_string(), |it| it.message().to_owned());
    Error::new(own.map_or(ErrorKind::Invalid, Error::kind), format!("{list}[{place}]: {message}"))
        .into()
}

/// An item as the `gltf` crate's type.
macro_rules! typed {
    ($item:expr) => {
        // The line and column would be those of the item alone.
        gltf::json::deserialize::from_str(&$item.to_string()).map_err(|cause| {
            cause.to_string().split(" at line ").next().unwrap_or_default().to_owned()
        })
    };
}
use typed;

fn name(item: &Value) -> String {
    item["name"].as_str().unwrap_or_default().to_owned()
}

fn numbers(list: &Value) -> Vec<f32> {
    list.as_list()
        .unwrap_or_default()
        .iter()
        .filter_map(Value::as_f64)
        .map(|it| it as f32)
        .collect()
}

/// An item's `extras`, and its extensions but for those that have been `used`.
fn extensions(item: &Value, used: &[&str]) -> Extensions {
    let all = item["extensions"].as_object().into_iter().flat_map(|it| it.iter());
    let all = all
        .filter_map(|(name, value)| Some((name.text()?, value)))
        .chain(item.get("extras").map(|it| ("extras", it)));
    all.filter(|(name, _)| !used.contains(name))
        .map(|(name, value)| (name.to_owned(), value.clone()))
        .collect()
}
