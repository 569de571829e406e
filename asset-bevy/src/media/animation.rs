//! Skins and animations.

use asset_import::media::scene::{Channel, DccAnimation, DccSkin, Interpolation, Property};
use asset_registry::{AssetId, Result};
use bevy_animation::animatable::Animatable;
use bevy_animation::animation_curves::{
    AnimatableCurve, AnimatableKeyframeCurve, AnimatableProperty, AnimationCompatibleCurve,
    WeightsCurve,
};
use bevy_animation::gltf_curves::{
    CubicKeyframeCurve, CubicRotationCurve, SteppedKeyframeCurve, WideCubicKeyframeCurve,
    WideLinearKeyframeCurve, WideSteppedKeyframeCurve,
};
use bevy_animation::graph::AnimationGraph;
use bevy_animation::{AnimationClip, AnimationTargetId, VariableCurve, animated_field};
use bevy_asset::Handle;
use bevy_curve::{ConstantCurve, Interval};
use bevy_math::{Mat4, Quat, Vec3, Vec4};
use bevy_mesh::skinning::SkinnedMeshInverseBindposes;
use bevy_transform::components::Transform;

use super::{Input, Made, invalid};
use crate::Content;

impl Made for AnimationClip {}
impl Made for AnimationGraph {}
impl Made for SkinnedMeshInverseBindposes {}

impl Content {
    /// The `DccAnimation` of a graph. It moves any model whose nodes have the same keys.
    pub fn animation(&self, id: impl AsRef<str>) -> Handle<AnimationClip> {
        self.convert(id.as_ref(), String::new(), clip)
    }

    /// The clips hang from its root, and are numbered from 1.
    pub(crate) fn animation_graph(&self, ids: Vec<AssetId>) -> Handle<AnimationGraph> {
        self.make(format!("{ids:?}"), move |input| {
            AnimationGraph::from_clips(ids.iter().map(|id| input.content.animation(id))).0
        })
    }

    pub(crate) fn inverse_binds(&self, id: &AssetId) -> Handle<SkinnedMeshInverseBindposes> {
        self.convert(id.as_str(), String::new(), |input| {
            let skin = input.get::<DccSkin>()?;
            let bytes = input.read(&skin.inverse_binds)?;
            let numbers: Vec<f32> =
                bytes.as_chunks().0.iter().map(|word| f32::from_le_bytes(*word)).collect();
            let matrices: Vec<Mat4> =
                numbers.as_chunks().0.iter().map(Mat4::from_cols_array).collect();
            if matrices.len() < skin.joints.len() {
                return Err(invalid("its buffer lacks the matrices of some joints"));
            }
            Ok(matrices.into())
        })
    }
}

/// What clips know the node of a scene by.
pub(crate) fn target_of(key: &str) -> AnimationTargetId {
    AnimationTargetId::from_iter([key])
}

fn clip(input: &Input) -> Result<AnimationClip> {
    let animation = input.get::<DccAnimation>()?;
    let buffer = input.read(&animation.buffer)?;
    let mut clip = AnimationClip::default();
    for channel in &animation.channels {
        let times = channel.times.read(&buffer)?.values;
        let values = channel.values.read(&buffer)?.values;
        match curve(channel, times, values) {
            Some(curve) => clip.add_variable_curve_to_target(target_of(&channel.node), curve),
            None => input.warn(format!(
                "the {:?} of `{}` is not animated, since Bevy cannot make a curve of its keys",
                channel.property, channel.node
            )),
        }
    }
    clip.set_duration(clip.duration().max(animation.duration));
    Ok(clip)
}

fn curve(channel: &Channel, times: Vec<f32>, numbers: Vec<f32>) -> Option<VariableCurve> {
    let vectors = || numbers.as_chunks().0.iter().map(|numbers| Vec3::from_array(*numbers));
    let fours = || numbers.as_chunks().0.iter().map(|numbers| Vec4::from_array(*numbers));
    let is_spline = channel.interpolation == Interpolation::CubicSpline && times.len() > 1;
    match channel.property {
        Property::Translation if is_spline => Some(bound(
            animated_field!(Transform::translation),
            CubicKeyframeCurve::new(times, vectors()).ok()?,
        )),
        Property::Scale if is_spline => Some(bound(
            animated_field!(Transform::scale),
            CubicKeyframeCurve::new(times, vectors()).ok()?,
        )),
        Property::Rotation if is_spline => Some(bound(
            animated_field!(Transform::rotation),
            CubicRotationCurve::new(times, fours()).ok()?,
        )),
        Property::Translation => {
            keyed(animated_field!(Transform::translation), channel, times, vectors().collect())
        }
        Property::Scale => {
            keyed(animated_field!(Transform::scale), channel, times, vectors().collect())
        }
        Property::Rotation => keyed(
            animated_field!(Transform::rotation),
            channel,
            times,
            fours().map(Quat::from_vec4).collect(),
        ),
        Property::Weights => weights(channel, times, numbers),
        _ => None,
    }
}

fn bound<P: AnimatableProperty + Clone>(
    property: P,
    curve: impl AnimationCompatibleCurve<P::Property>,
) -> VariableCurve {
    VariableCurve::new(AnimatableCurve::new(property, curve))
}

fn keyed<P, T>(
    property: P,
    channel: &Channel,
    times: Vec<f32>,
    values: Vec<T>,
) -> Option<VariableCurve>
where
    P: AnimatableProperty<Property = T> + Clone,
    T: Animatable + Clone,
    ConstantCurve<T>: AnimationCompatibleCurve<T>,
    SteppedKeyframeCurve<T>: AnimationCompatibleCurve<T>,
    AnimatableKeyframeCurve<T>: AnimationCompatibleCurve<T>,
{
    if times.len() == 1 {
        // The key of a spline stands between its two tangents.
        let value = values.get(values.len() / 2)?.clone();
        return Some(bound(property, ConstantCurve::new(Interval::EVERYWHERE, value)));
    }
    let keys = times.into_iter().zip(values);
    match channel.interpolation {
        Interpolation::Step => Some(bound(property, SteppedKeyframeCurve::new(keys).ok()?)),
        _ => Some(bound(property, AnimatableKeyframeCurve::new(keys).ok()?)),
    }
}

fn weights(channel: &Channel, times: Vec<f32>, mut numbers: Vec<f32>) -> Option<VariableCurve> {
    if times.len() == 1 {
        if channel.interpolation == Interpolation::CubicSpline {
            let count = numbers.len() / 3;
            numbers = numbers[count..2 * count].to_vec();
        }
        return Some(VariableCurve::new(WeightsCurve(ConstantCurve::new(
            Interval::EVERYWHERE,
            numbers,
        ))));
    }
    Some(match channel.interpolation {
        Interpolation::Step => {
            VariableCurve::new(WeightsCurve(WideSteppedKeyframeCurve::new(times, numbers).ok()?))
        }
        Interpolation::CubicSpline => {
            VariableCurve::new(WeightsCurve(WideCubicKeyframeCurve::new(times, numbers).ok()?))
        }
        _ => VariableCurve::new(WeightsCurve(WideLinearKeyframeCurve::new(times, numbers).ok()?)),
    })
}
