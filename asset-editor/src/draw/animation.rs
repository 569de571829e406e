//! What an animation makes of a model's nodes at one moment.

use std::collections::HashMap;

use asset_import::media::scene::{Channel, DccAnimation, Interpolation, Pose, Property};
use asset_registry::Result;
use glam::{Quat, Vec4};

/// The animated values, by the key of their node.
#[derive(Default)]
pub(crate) struct Posing(HashMap<String, Vec<(Property, Vec<f32>)>>);

impl Posing {
    pub(crate) fn at(animation: &DccAnimation, buffer: &[u8], seconds: f32) -> Result<Posing> {
        let mut posing = Posing::default();
        for channel in &animation.channels {
            let times = channel.times.read(buffer)?.values;
            let values = channel.values.read(buffer)?.values;
            let sampled = sample(channel, &times, &values, seconds);
            let own = posing.0.entry(channel.node.clone()).or_default();
            own.extend(sampled.map(|numbers| (channel.property, numbers)));
        }
        Ok(posing)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn apply(&self, key: &str, pose: &mut Pose) {
        for (property, numbers) in self.0.get(key).into_iter().flatten() {
            match (property, &numbers[..]) {
                (Property::Translation, &[x, y, z]) => pose.translation = [x, y, z],
                (Property::Scale, &[x, y, z]) => pose.scale = [x, y, z],
                (Property::Rotation, &[x, y, z, w]) => pose.rotation = [x, y, z, w],
                _ => {}
            }
        }
    }

    pub(super) fn weights(&self, key: &str) -> Option<&[f32]> {
        let found = self.0.get(key)?.iter().find(|(property, _)| *property == Property::Weights);
        found.map(|(_, weights)| &weights[..])
    }
}

/// `None` if the channel has no keys.
fn sample(channel: &Channel, times: &[f32], values: &[f32], seconds: f32) -> Option<Vec<f32>> {
    let is_spline = channel.interpolation == Interpolation::CubicSpline;
    let each = if is_spline { 3 } else { 1 };
    let width = values.len().checked_div(times.len() * each)?;
    // A spline's key stands between its two tangents.
    let part = |key: usize, part: usize| &values[(key * each + part) * width..][..width];
    let value = |key: usize| part(key, each / 2);
    let next = times.partition_point(|time| *time <= seconds);
    let last = next.saturating_sub(1);
    if next == 0 || next == times.len() || channel.interpolation == Interpolation::Step {
        return Some(value(last).to_vec());
    }
    let span = times[next] - times[last];
    let t = (seconds - times[last]) / span;
    if channel.property == Property::Rotation && width == 4 && !is_spline {
        let turn = |key| {
            Vec4::from_slice(value(key)).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
        };
        return Some(turn(last).slerp(turn(next), t).to_array().into());
    }
    let number = |axis: usize| {
        let [from, to] = [value(last)[axis], value(next)[axis]];
        if !is_spline {
            return from + (to - from) * t;
        }
        let [leaving, arriving] = [part(last, 2)[axis] * span, part(next, 0)[axis] * span];
        from + (to - from) * t * t * (3.0 - 2.0 * t)
            + t * (1.0 - t) * (leaving * (1.0 - t) - arriving * t)
    };
    Some((0..width).map(number).collect())
}
