//! FBX's animation stacks, as keys with even changes between them.

use std::collections::HashMap;

use ufbx::{AnimStack, BakeOpts, BakedVec3, Scene};

use super::mesh::blend_channels;
use super::{failure, key, quaternion, triple};
use crate::codecs::scene::AnimationBuilder;
use crate::media::scene::{Attribute, Channel, DccAnimation, Property};
use crate::{Input, Outcome, limits};

/// `None` for a stack that moves nothing, as many tools add to every file.
pub(super) fn animation(
    input: &Input<'_>,
    source: &Scene,
    stack: &AnimStack,
) -> Outcome<Option<DccAnimation>> {
    let mut options = BakeOpts {
        trim_start_time: true,
        resample_rate: 30.0,
        // By default the rate falls wherever two keys are more than a second apart.
        max_keyframe_segments: 1 << 16,
        key_reduction_enabled: true,
        ..BakeOpts::default()
    };
    (options.temp_allocator.memory_limit, options.result_allocator.memory_limit) =
        (limits::DECODED as usize, limits::DECODED as usize);
    let (baked, mut animation) = (
        ufbx::bake_anim(source, &stack.anim, options).map_err(failure)?,
        AnimationBuilder::default(),
    );
    super::left_out::warn_of_properties(input, source, &baked);
    let mut add = |node: String, property, times: Vec<f64>, values: Attribute| {
        let times = times.into_iter().map(|it| [it as f32]).collect();
        animation.add(Channel { node, property, ..Channel::default() }, &times, &values)
    };
    // Clips that are cut from one timeline have all of its keys. The length is 0 if none is stated.
    let clipped = |mut times: Vec<f64>| {
        if baked.playback_duration > 0.0 {
            times.iter_mut().for_each(|it| *it = it.clamp(0.0, baked.playback_duration));
        }
        times.dedup();
        times
    };
    for node in baked.nodes.iter().filter(|it| it.typed_id != source.root_node.element.typed_id) {
        for (property, keys) in
            [(Property::Translation, &node.translation_keys), (Property::Scale, &node.scale_keys)]
        {
            let times = clipped(keys.iter().map(|it| it.time).collect());
            let values =
                times.iter().map(|it| triple(ufbx::evaluate_baked_vec3(keys, *it))).collect();
            add(node.typed_id.to_string(), property, times, values)?;
        }
        let keys = &node.rotation_keys;
        let times = clipped(keys.iter().map(|it| it.time).collect());
        let values =
            times.iter().map(|it| quaternion(ufbx::evaluate_baked_quat(keys, *it))).collect();
        add(node.typed_id.to_string(), Property::Rotation, times, values)?;
    }

    let percents = baked.elements.iter().filter_map(|it| {
        Some((it.element_id, &*it.props.iter().find(|it| it.name == "DeformPercent")?.keys))
    });
    let percents: HashMap<u32, &[BakedVec3]> = percents.collect();
    for (node, mesh) in source.nodes.iter().filter_map(|it| Some((it, it.mesh.as_ref()?))) {
        let curves: Vec<_> = blend_channels(mesh)
            .map(|it| {
                (it.weight, percents.get(&it.element.element_id).copied().unwrap_or_default())
            })
            .collect();
        let mut times: Vec<f64> =
            curves.iter().flat_map(|(_, keys)| *keys).map(|it| it.time).collect();
        times.sort_by(f64::total_cmp);
        let times = clipped(times);
        limits::check(
            (times.len() * curves.len() * 4) as u64,
            limits::DECODED,
            "bytes in one animation",
        )?;
        let at = |time: f64| {
            curves.iter().map(move |(still, keys)| {
                [sampled(keys, time).map_or(*still, |it| it / 100.0) as f32]
            })
        };
        if !times.is_empty() {
            let values = times.iter().flat_map(|time| at(*time)).collect();
            add(key(&node.element), Property::Weights, times, values)?;
        }
    }
    let is_used = !animation.animation.channels.is_empty();
    is_used
        .then(|| animation.finish(input, stack.element.typed_id as usize, &stack.element.name))
        .transpose()
}

fn sampled(keys: &[BakedVec3], time: f64) -> Option<f64> {
    let next = keys.partition_point(|it| it.time <= time);
    Some(match (next.checked_sub(1).map(|it| &keys[it]), keys.get(next)) {
        (Some(from), Some(to)) => {
            from.value.x + (to.value.x - from.value.x) * (time - from.time) / (to.time - from.time)
        }
        (before, after) => before.or(after)?.value.x,
    })
}
