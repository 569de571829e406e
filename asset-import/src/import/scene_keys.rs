//! What is done to every scene after its importer: checks, counts, and keys that outlast a reimport.

use std::collections::{HashMap, HashSet, VecDeque};

use asset_registry::{Asset, Error, ErrorKind, Reflect, Result, Value, reflect};

use super::Input;
use crate::digest::Digest;
use crate::formats::SETTINGS;
use crate::media::scene::{DccAsset, DccNode, Topology};
use crate::names::UniqueNames;
use crate::{Importer, Outcome, limits};

pub(super) fn finish(input: &Input<'_>, asset: &mut dyn Asset) -> Outcome {
    let Some(scene) = asset.cast_mut::<DccAsset>() else { return Ok(()) };
    limits::check(scene.nodes.len() as u64, limits::ITEMS, "nodes")?;
    scene.top_down()?;
    if !(scene.unit.is_normal() && scene.unit > 0.0) {
        input.warn(format!("its unit of {} m is taken as 1", scene.unit));
        scene.unit = 1.0;
    }
    scene.unit *= scene.settings.scale;
    scene.axes = scene.settings.axes.unwrap_or(scene.axes);
    scene.axes.check()?;
    let primitives = scene.meshes.iter().flat_map(|it| &it.primitives);
    let triangles = primitives
        .filter(|it| it.topology == Topology::Triangles)
        .map(|it| it.indices.count as usize / 3);
    let counts = [
        ("nodes", scene.nodes.len()),
        ("meshes", scene.meshes.len()),
        ("materials", scene.materials.len()),
        ("images", scene.images.len()),
        ("animations", scene.animations.len()),
        ("skins", scene.skins.len()),
        ("cameras", scene.cameras.len()),
        ("lights", scene.lights.len()),
        ("triangles", triangles.sum()),
    ];
    counts.into_iter().for_each(|(name, count)| input.fact(name, count));
    Ok(())
}

/// `data`, in which each part of a scene has the key that it had in `old`, or else one from its name.
pub(super) fn with_lasting_keys(
    importer: &Importer,
    data: Value,
    old: Option<&Value>,
) -> Result<Value> {
    if importer.asset_type().id() != std::any::TypeId::of::<DccAsset>() {
        return Ok(data);
    }
    let mut scene: DccAsset = reflect::from_value(&data)?;
    rekey(&mut scene, &old.and_then(|it| reflect::from_value(it).ok()).unwrap_or_default())?;
    let mut data = reflect::to_value(&scene)?;
    data.as_object_mut().and_then(|it| it.remove(SETTINGS));
    Ok(data)
}

/// What a part is known by.
struct Traits {
    key: String,
    name: String,
    /// What tells parts of one name apart, even after they have changed.
    context: String,
    content: String,
    /// What it stays known by under another name: what a node shows, a mesh's vertices, or else its content.
    essence: String,
}

fn traits(part: &dyn Reflect, context: String, ignored: &[&str]) -> Traits {
    let mut value = reflect::to_value(part).unwrap_or_default();
    let [key, name] = ["key", "name"].map(|it| value[it].as_str().unwrap_or_default().to_owned());
    if let Some(fields) = value.as_object_mut() {
        fields
            .retain(|it, _| !["key", "name"].iter().chain(ignored).any(|own| *own == it.written()));
    }
    let content = value.to_string();
    let essence = value.get("buffer").map_or_else(|| content.clone(), Value::to_string);
    Traits { key, name, context, essence, content }
}

/// From the importer's keys to the lasting ones.
struct Keys(HashMap<String, String>, &'static str);

impl Keys {
    /// Pairs new parts with old ones, by the surest sign first and among equals in order.
    fn of(kind: &'static str, new: Vec<Traits>, old: Vec<Traits>) -> Result<Keys> {
        type Sign = fn(&Traits) -> Option<[&str; 3]>;
        const SIGNS: [Sign; 6] = [
            |it| Some([&it.name, &it.context, &it.content]),
            |it| {
                Some([&*it.name, &it.context, ""])
                    .filter(|_| !it.name.is_empty() && !it.context.is_empty())
            },
            |it| Some([&it.name, "", &it.content]),
            |it| Some([&*it.name, "", ""]).filter(|_| !it.name.is_empty()),
            |it| Some(["", &it.context, &it.content]),
            |it| Some([&it.name, "", ""]),
        ];
        const FIRST_SIGN_BY_NAME_ALONE: usize = 3;
        let (mut keys, mut used) = (vec![None; new.len()], vec![false; old.len()]);
        for (number, sign) in SIGNS.into_iter().enumerate() {
            if number == FIRST_SIGN_BY_NAME_ALONE {
                pair_renamed(&new, &old, &mut keys, &mut used);
            }
            let mut free = HashMap::<_, VecDeque<usize>>::new();
            for (place, part) in old.iter().enumerate().filter(|(place, _)| !used[*place]) {
                free.entry(sign(part)).or_default().push_back(place);
            }
            free.remove(&None);
            for (part, key) in new.iter().zip(&mut keys).filter(|(_, key)| key.is_none()) {
                if let Some(place) = free.get_mut(&sign(part)).and_then(VecDeque::pop_front) {
                    (*key, used[place]) = (Some(old[place].key.clone()), true);
                }
            }
        }
        // No new part gets the key of one that has just gone, or it would get its edits too.
        let mut names = UniqueNames::besides(old.iter().map(|it| it.key.clone()));
        let mut all = HashMap::new();
        for (part, key) in new.into_iter().zip(keys) {
            let key = key.unwrap_or_else(|| {
                names.give(if part.name.is_empty() { kind } else { &part.name })
            });
            if all.insert(part.key.clone(), key).is_some() {
                return Err(invalid(format!(
                    "the importer gave the key `{}` to more than one {kind}",
                    part.key
                )));
            }
        }
        Ok(Keys(all, kind))
    }

    fn change<'a>(&self, keys: impl IntoIterator<Item = &'a mut String>) -> Result<()> {
        keys.into_iter().try_for_each(|key| {
            *key = self
                .0
                .get(key)
                .ok_or_else(|| invalid(format!("the {} `{key}` does not exist", self.1)))?
                .clone();
            Ok(())
        })
    }
}

/// Pairs a part that has a new name with the one old part that it has its essence from. That goes
/// before a match by name, which may be a newcomer's that has taken the old name.
fn pair_renamed(new: &[Traits], old: &[Traits], keys: &mut [Option<String>], used: &mut [bool]) {
    let old_names: HashSet<&str> = old.iter().map(|part| &*part.name).collect();
    let mut by_essence = HashMap::<&str, [Vec<usize>; 2]>::new();
    for (place, part) in old.iter().enumerate().filter(|(place, _)| !used[*place]) {
        by_essence.entry(&part.essence).or_default()[0].push(place);
    }
    for (place, part) in new.iter().enumerate().filter(|(place, _)| keys[*place].is_none()) {
        by_essence.entry(&part.essence).or_default()[1].push(place);
    }
    by_essence.remove("");
    for [were, are] in by_essence.into_values() {
        if let ([was], [is]) = (&were[..], &are[..])
            && !old_names.contains(&*new[*is].name)
        {
            keys[*is] = Some(old[*was].key.clone());
            used[*was] = true;
        }
    }
}

fn invalid(message: String) -> Error {
    Error::new(ErrorKind::Invalid, message)
}

/// Parts are dealt with before those that name them, so that equal content reads alike.
fn rekey(new: &mut DccAsset, old: &DccAsset) -> Result<()> {
    macro_rules! keys {
        ($list:ident, $kind:literal $(, $ignored:literal)*) => {{
            let all = |scene: &DccAsset| scene.$list.iter().map(|it| traits(it, String::new(), &[$($ignored),*])).collect();
            let keys = Keys::of($kind, all(new), all(old))?;
            keys.change(new.$list.iter_mut().map(|it| &mut it.key))?;
            keys
        }};
    }
    keys!(images, "image", "file").change(new.textures.iter_mut().flat_map(|it| &mut it.image))?;
    let textures = keys!(textures, "texture");
    textures.change(
        new.materials.iter_mut().flat_map(|it| it.maps.values_mut()).map(|it| &mut it.texture),
    )?;
    let materials = keys!(materials, "material");
    for mesh in &mut new.meshes {
        let mut names = UniqueNames::default();
        for primitive in &mut mesh.primitives {
            materials.change(&mut primitive.material)?;
            primitive.key = names.give(primitive.material.as_deref().unwrap_or("primitive"));
        }
    }
    keys!(meshes, "mesh").change(new.nodes.iter_mut().flat_map(|it| &mut it.mesh))?;
    keys!(cameras, "camera").change(new.nodes.iter_mut().flat_map(|it| &mut it.camera))?;
    keys!(lights, "light").change(new.nodes.iter_mut().flat_map(|it| &mut it.light))?;

    let nodes = Keys::of("node", node_traits(new), node_traits(old))?;
    nodes.change(new.nodes.iter_mut().flat_map(|it| it.parent.iter_mut().chain([&mut it.key])))?;
    nodes.change(new.skins.iter_mut().flat_map(|it| &mut it.joints))?;
    nodes
        .change(new.animations.iter_mut().flat_map(|it| &mut it.channels).map(|it| &mut it.node))?;
    keys!(skins, "skin").change(new.nodes.iter_mut().flat_map(|it| &mut it.skin))?;
    keys!(animations, "animation");
    Ok(())
}

/// A node's context is what it holds, and the names of all above it.
fn node_traits(scene: &DccAsset) -> Vec<Traits> {
    let mut paths = vec![Digest::of(""); scene.nodes.len()];
    for (node, parent) in scene.top_down().unwrap_or_default() {
        if let Some(parent) = parent {
            paths[node] = Digest::of(format!("{} {}", paths[parent], scene.nodes[parent].name));
        }
    }
    let one = |(node, path): (&DccNode, _)| {
        let shown = [&node.mesh, &node.camera, &node.light];
        let essence = if shown.iter().any(|key| key.is_some()) {
            format!("{shown:?}")
        } else {
            String::new()
        };
        Traits { essence, ..traits(node, format!("{path} {shown:?}"), &["parent", "skin"]) }
    };
    scene.nodes.iter().zip(paths).map(one).collect()
}
