//! The textures that a scene gives.

use std::collections::{BTreeSet, HashMap};

use asset_registry::{Database, Result};

use super::Rig;
use crate::digest::Digest;
use crate::media::Bitmap;
use crate::media::texture::Usage;
use crate::names::UniqueNames;

/// One use of a texture of the scene. Colours and numbers are scaled and compressed differently, so each use gets a graph.
pub(super) struct SceneTexture {
    /// The key of the scene's texture, and the position of its usage in `USAGES`.
    pub(super) used_as: (String, usize),
    pub(super) key: String,
    pub(super) name: String,
    pub(super) bitmap: Bitmap,
    /// If its image is a file: a hash of that file's place, and of all else that goes into the graph but the pixels.
    pub(super) signature: Option<Digest>,
}

const USAGES: [(Usage, &str); 3] =
    [(Usage::Colour, "colour"), (Usage::NormalMap, "normals"), (Usage::Linear, "numbers")];

/// The maps that hold colours, although their names do not say so.
const OTHER_COLOURS: [&str; 7] = [
    "diffuse",
    "emissive",
    "matcap",
    "rimmultiply",
    "shademultiply",
    "specularglossiness",
    "ambient",
];

/// A position in `USAGES`. The map of a glTF extension is named as `KHR_materials_sheen/sheenColorTexture`.
pub(super) fn usage_of(map: &str) -> usize {
    let field = map.rsplit('/').next().unwrap_or(map).to_lowercase();
    let meaning = field.strip_suffix("texture").unwrap_or(&field);
    // glTF's `specularTexture` is a strength, and the `specular` of older formats a colour.
    let is_colour = meaning.ends_with("colour")
        || meaning.ends_with("color")
        || OTHER_COLOURS.contains(&meaning)
        || map == "specular";
    if is_colour {
        0
    } else if meaning.ends_with("normal") {
        1
    } else {
        2
    }
}

impl Rig<'_> {
    pub(super) fn textures(&self, database: &Database) -> Result<Vec<SceneTexture>> {
        let scene = self.scene;
        let mut usages = HashMap::<&str, BTreeSet<usize>>::new();
        for (name, map) in scene.materials.iter().flat_map(|material| &material.maps) {
            usages.entry(&map.texture).or_default().insert(usage_of(name));
        }
        let images: HashMap<&str, _> =
            scene.images.iter().map(|image| (&*image.key, image)).collect();
        let files = self.files(database)?;
        let mut keys =
            UniqueNames::besides(scene.textures.iter().map(|texture| texture.key.clone()));
        let mut all = Vec::new();
        for texture in &scene.textures {
            let Some(source) = texture.image.as_deref().and_then(|key| images.get(key)) else {
                continue;
            };
            let Some(image) = &source.image else { continue };
            let file = source.file.as_ref().and_then(|reference| files.get(reference));
            let own_usages = usages.remove(&*texture.key).unwrap_or([0].into());
            for (number, position) in own_usages.into_iter().enumerate() {
                let (usage, word) = USAGES[position];
                let (key, name) = match number {
                    0 => (texture.key.clone(), texture.name.clone()),
                    _ => (keys.give(&format!("{} as {word}", texture.key)), String::new()),
                };
                let bitmap = Bitmap {
                    levels: vec![image.clone()],
                    usage,
                    wrap: texture.wrap,
                    is_pixelated: texture.is_pixelated,
                    ..Bitmap::default()
                };
                let signature = file.map(|file| {
                    let graph = &self.graphs["texture"];
                    Digest::of(format!(
                        "{file} {word} {:?} {} {graph}",
                        bitmap.wrap, bitmap.is_pixelated
                    ))
                });
                all.push(SceneTexture {
                    used_as: (texture.key.clone(), position),
                    key,
                    name,
                    bitmap,
                    signature,
                });
            }
        }
        Ok(all)
    }

    /// The package and the file that each of the scene's references has led to.
    fn files(&self, database: &Database) -> Result<HashMap<String, String>> {
        let has_files = self.scene.images.iter().any(|image| image.file.is_some());
        let state = if has_files { database.import_state(self.id.as_str())? } else { None };
        let Some(state) = state else { return Ok(HashMap::new()) };
        let package = database.info(self.id)?.package;
        let records = state.record["files"].as_list().unwrap_or_default().iter();
        let files = records.filter_map(|record| {
            Some((
                record["reference"].as_str()?.to_owned(),
                format!("{package}:{}", record["file"].as_str()?),
            ))
        });
        Ok(files.collect())
    }
}
