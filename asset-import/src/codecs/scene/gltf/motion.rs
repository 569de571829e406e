//! glTF's skins and animations.

use std::collections::HashMap;

use asset_registry::Value;

use super::{File, extensions, name};
use crate::codecs::scene::{AnimationBuilder, bytes_of};
use crate::media::scene::{Channel, DccAnimation, DccAsset, DccSkin, Interpolation, Property};
use crate::{Outcome, limits};

pub(super) fn skin(file: &File<'_>, key: usize, item: &Value) -> Outcome<DccSkin> {
    let joints = item["joints"].as_list().unwrap_or_default();
    let matrices = match item.get("inverseBindMatrices").map(|it| file.attribute(it)).transpose()? {
        Some(given) => given
            .items::<16>()
            .and_then(|it| it.get(..joints.len()))
            .ok_or("it needs a matrix for each joint")?
            .to_vec(),
        None => vec![glam::Mat4::IDENTITY.to_cols_array(); joints.len()],
    };
    Ok(DccSkin {
        key: key.to_string(),
        name: name(item),
        joints: joints
            .iter()
            .map(|it| Ok(file.required("nodes", it)?.to_string()))
            .collect::<Outcome<_>>()?,
        inverse_binds: file.input.store(&bytes_of(matrices.into_iter().flatten()))?,
        extensions: extensions(item, &[]),
    })
}

pub(super) fn animation(file: &File<'_>, key: usize, item: &Value) -> Outcome<DccAnimation> {
    let mut animation = AnimationBuilder::default();
    for channel in item["channels"].as_list().unwrap_or_default() {
        let property = match channel["target"]["path"].as_str() {
            Some("translation") => Some((Property::Translation, 3)),
            Some("rotation") => Some((Property::Rotation, 4)),
            Some("scale") => Some((Property::Scale, 3)),
            Some("weights") => Some((Property::Weights, 1)),
            _ => None,
        };
        let Some(((property, width), node)) =
            property.zip(file.key("nodes", &channel["target"]["node"])?)
        else {
            file.input.warn(format!(
                "animation {key} changes something other than a node, which is left out"
            ));
            continue;
        };
        let sampler = channel["sampler"]
            .as_integer::<usize>()
            .and_then(|it| item["samplers"].as_list()?.get(it));
        let sampler =
            sampler.ok_or_else(|| format!("`samplers` has no item {}", channel["sampler"]))?;
        let (interpolation, per_key) = match sampler["interpolation"].as_str() {
            Some("STEP") => (Interpolation::Step, 1),
            Some("CUBICSPLINE") => (Interpolation::CubicSpline, 3),
            _ => (Interpolation::Linear, 1),
        };
        let (times, values) =
            (file.attribute(&sampler["input"])?, file.attribute(&sampler["output"])?);
        let (wanted, found) = (per_key * times.count(), values.count());
        if times.width() != 1
            || values.width() != width
            || !(found == wanted || (width == 1 && found.is_multiple_of(wanted)))
        {
            return Err(format!("a channel's values do not fit its {} times", times.count()).into());
        }
        animation.add(
            Channel { node, property, interpolation, ..Channel::default() },
            &times,
            &values,
        )?;
    }
    Ok(DccAnimation {
        extensions: extensions(item, &[]),
        ..animation.finish(file.input, key, &name(item))?
    })
}

/// An instanced node has given its mesh to a child for each instance, and those follow the file's own nodes.
pub(super) fn pass_weights_to_instances(file: &File<'_>, scene: &mut DccAsset) -> Outcome {
    let mut instances = HashMap::<&str, Vec<&str>>::new();
    for node in &scene.nodes[file.list("nodes").len()..] {
        instances.entry(node.parent.as_deref().unwrap_or_default()).or_default().push(&node.key);
    }
    let mut count = 0;
    for animation in &mut scene.animations {
        for channel in std::mem::take(&mut animation.channels) {
            match instances.get(&*channel.node).filter(|_| channel.property == Property::Weights) {
                Some(keys) => {
                    count += keys.len() as u64;
                    limits::check(count, limits::ITEMS, "channels or more for instances")?;
                    let copies = keys
                        .iter()
                        .map(|key| Channel { node: (*key).to_owned(), ..channel.clone() });
                    animation.channels.extend(copies);
                }
                None => animation.channels.push(channel),
            }
        }
    }
    Ok(())
}
