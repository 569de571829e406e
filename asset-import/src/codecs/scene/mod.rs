//! Scenes. Importers key their parts by position, and the lasting keys are given afterwards.

mod collada;
pub(crate) mod dialects;
#[cfg(feature = "fbx")]
mod fbx;
mod glb;
pub(crate) mod gltf;
mod shapes;
mod stl;

use super::uri::unescaped;
use crate::media::scene::{
    Attribute, Channel, DccAnimation, DccMesh, DccPrimitive, Geometry, Pose, Stream,
};
use crate::{Input, Outcome, limits};

/// A mesh whose primitives are being added.
#[derive(Default)]
struct MeshBuilder {
    primitives: Vec<DccPrimitive>,
    buffer: Vec<u8>,
}

impl MeshBuilder {
    fn add(&mut self, geometry: &Geometry, material: Option<usize>) -> Outcome<&mut DccPrimitive> {
        let primitive = geometry.write(&mut self.buffer)?;
        limits::check(self.buffer.len() as u64, limits::DECODED, "bytes or more in one mesh")?;
        Ok(self
            .primitives
            .push_mut(DccPrimitive { material: material.map(|it| it.to_string()), ..primitive }))
    }

    fn finish(self, input: &Input<'_>, key: usize, name: &str) -> Outcome<DccMesh> {
        let (key, name, buffer) = (key.to_string(), name.to_owned(), input.store(&self.buffer)?);
        Ok(DccMesh { key, name, primitives: self.primitives, buffer, ..DccMesh::default() })
    }
}

/// An animation whose channels are being added.
#[derive(Default)]
struct AnimationBuilder {
    animation: DccAnimation,
    buffer: Vec<u8>,
    /// Channels often share their times.
    last_times: Option<(Attribute, Stream)>,
}

impl AnimationBuilder {
    /// `channel` has all but its streams.
    fn add(&mut self, channel: Channel, times: &Attribute, values: &Attribute) -> Outcome {
        let known = self.last_times.take().filter(|(old, _)| old == times);
        let (_, stream) = self.last_times.insert(
            known.unwrap_or_else(|| (times.clone(), Stream::write(times, &mut self.buffer))),
        );
        self.animation.duration =
            times.values.iter().copied().fold(self.animation.duration, f32::max);
        self.animation.channels.push(Channel {
            times: *stream,
            values: Stream::write(values, &mut self.buffer),
            ..channel
        });
        Ok(limits::check(
            self.buffer.len() as u64,
            limits::DECODED,
            "bytes or more in one animation",
        )?)
    }

    fn finish(self, input: &Input<'_>, key: usize, name: &str) -> Outcome<DccAnimation> {
        let (key, name, buffer) = (key.to_string(), name.to_owned(), input.store(&self.buffer)?);
        Ok(DccAnimation { key, name, buffer, ..self.animation })
    }
}

fn bytes_of(values: impl IntoIterator<Item = f32>) -> Vec<u8> {
    values.into_iter().flat_map(f32::to_le_bytes).collect()
}

/// Whether no pose comes near it.
fn is_sheared(matrix: glam::DMat4) -> bool {
    let pose = Pose::of(matrix);
    let largest =
        pose.scale.iter().chain(&pose.translation).fold(0.0, |most, part| part.abs().max(most));
    !pose.matrix().abs_diff_eq(matrix, 0.01 * f64::from(largest))
}

/// The last part of a path from any system.
fn file_name(reference: &str) -> &str {
    reference.rsplit(['/', '\\']).next().unwrap_or(reference)
}
