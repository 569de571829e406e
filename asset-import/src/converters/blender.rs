//! Blender's own files. The script asks for the images and libraries that one names, and is run again once it has them.

use std::collections::{HashMap, HashSet};

use asset_registry::{Asset, Error, ErrorKind, Key, Object, Result, Value, reflect};

use super::Converter;
use super::workshop::{Workshop, write};
use crate::digest::Digest;
use crate::media::DccAsset;
use crate::media::texture::Image;
use crate::{Input, Outcome};

/// Blender heeds these in order, so a file's scripts are switched off before it is opened.
pub(super) const ARGUMENTS: &str = "--background --factory-startup --disable-autoexec {input} --python-exit-code 1 --python {output}.py -- {output}";

/// Each level of libraries within libraries takes a run.
const MOST_RUNS: usize = 10;

/// What the script writes to `notes.json`.
#[derive(Asset, Clone, Default)]
#[asset(__internal)]
struct Notes {
    /// The files that it needs first.
    wanted: Vec<String>,
    warnings: Vec<String>,
    /// The names of objects.
    hidden: Vec<String>,
    unit: f64,
}

pub(super) fn read(
    blender: &Converter,
    workshop: &Workshop,
    input: &Input<'_>,
    scene: &mut DccAsset,
) -> Outcome {
    write(&workshop.output().with_added_extension("py"), include_bytes!("export.py"))?;
    let mut places = Object::new();
    let mut references = HashMap::new();
    for _ in 0..MOST_RUNS {
        write(
            &workshop.folder().join("places.json"),
            Value::from(places.clone()).to_string().as_bytes(),
        )?;
        let log = blender.convert(workshop, input)?;
        let text = std::fs::read_to_string(workshop.folder().join("notes.json"))
            .map_err(|_| blender.failure("did not run the export", &log))?;
        let notes: Notes = reflect::from_value(&text.parse()?)?;
        if notes.wanted.is_empty() {
            blender.import_output(workshop, &log, input, scene)?;
            name_files(input, scene, &references);
            apply(notes, input, scene);
            return Ok(());
        }
        for reference in notes.wanted {
            // One that is missing gets a place too, so that Blender reads nothing outside.
            let name =
                reference.rsplit(['/', '\\', ':']).next().unwrap_or_default().trim_matches('.');
            let elsewhere = || workshop.folder().join(format!("elsewhere/{}/{name}", places.len()));
            let place = workshop.place_of(&reference).unwrap_or_else(elsewhere);
            if let Some(bytes) = fetch(input, &reference)? {
                write(&place, &bytes)?;
                references.insert(Digest::of(&bytes), reference.clone());
            }
            places.insert(&Key::from_written(&reference), &*place.to_string_lossy());
        }
    }
    Err(Error::new(
        ErrorKind::Limit,
        format!("its libraries link to others more than {} levels deep", MOST_RUNS - 2),
    )
    .into())
}

fn fetch(input: &Input<'_>, reference: &str) -> Result<Option<Vec<u8>>> {
    match input.read(reference) {
        Err(missing) if missing.kind() == ErrorKind::NotFound => {
            input.warn(missing.message());
            Ok(None)
        }
        read => read.map(Some),
    }
}

/// Blender copies a PNG or a JPEG into the GLB as it is. Naming its file lets models share the texture.
fn name_files(input: &Input<'_>, scene: &mut DccAsset, references: &HashMap<Digest, String>) {
    let mut decoded: Vec<(&String, Image)> = references
        .iter()
        .filter_map(|(hash, reference)| Some((reference, input.decoded_image(*hash)?)))
        .collect();
    decoded.sort_by_key(|(reference, _)| *reference);
    for image in &mut scene.images {
        let same = decoded.iter().find(|(_, pixels)| image.image.as_ref() == Some(pixels));
        image.file = same.map(|(reference, _)| (*reference).clone());
    }
}

fn apply(notes: Notes, input: &Input<'_>, scene: &mut DccAsset) {
    notes.warnings.into_iter().for_each(|warning| input.warn(warning));
    scene.unit = notes.unit;
    // A bone may have the name of an object.
    let joints: HashSet<&String> = scene.skins.iter().flat_map(|skin| &skin.joints).collect();
    let hidden: HashSet<String> = notes.hidden.into_iter().collect();
    for node in scene.nodes.iter_mut().filter(|node| !joints.contains(&node.key)) {
        node.is_hidden |= hidden.contains(&node.name);
    }
}
