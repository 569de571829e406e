//! Animations for GLB.

use std::collections::HashSet;

use glam::Vec4;

use super::mesh::Meshes;
use super::{F32, Places, Writer, extras, object};
use crate::Outcome;
use crate::media::scene::{Attribute, Interpolation, Property};

impl Writer<'_, '_> {
    pub(super) fn animations(&mut self, nodes: &Places<'_>, meshes: &Meshes<'_>) -> Outcome {
        let scene = self.scene;
        for animation in &scene.animations {
            let buffer = self.output.read(&animation.buffer)?;
            let (mut channels, mut samplers, mut targets) =
                (Vec::new(), Vec::new(), HashSet::new());
            for (channel, node) in
                animation.channels.iter().filter_map(|it| Some((it, *nodes.get(&*it.node)?)))
            {
                let morph_targets = || {
                    scene.nodes[node]
                        .mesh
                        .as_deref()
                        .and_then(|it| meshes.get(it))
                        .map_or(0, |it| it.morph_targets)
                };
                let (path, width, numbers) = match channel.property {
                    Property::Translation => ("translation", 3, 3),
                    Property::Rotation => ("rotation", 4, 4),
                    Property::Scale => ("scale", 3, 3),
                    Property::Weights => ("weights", 1, morph_targets()),
                };
                let (mode, parts) = match channel.interpolation {
                    Interpolation::Linear => ("LINEAR", 1),
                    Interpolation::Step => ("STEP", 1),
                    Interpolation::CubicSpline => ("CUBICSPLINE", 3),
                };
                let (times, values) =
                    (channel.times.read(&buffer)?.values, channel.values.read(&buffer)?.values);
                let fits = numbers > 0 && values.len() == times.len() * numbers * parts;
                let (mut kept_times, mut kept_values) = (Vec::<f32>::new(), Vec::new());
                // Times start at 0 or later, and rise.
                for (time, key) in times
                    .iter()
                    .zip(values.chunks((numbers * parts).max(1)))
                    .filter(|(time, _)| fits && time.is_finite())
                {
                    if kept_times.last().is_some_and(|last| time.max(0.0) <= *last) {
                        kept_values.truncate(kept_values.len() - key.len());
                    } else {
                        kept_times.push(time.max(0.0));
                    }
                    kept_values.extend(key);
                }
                if kept_times.len() < parts.min(2) || !targets.insert((node, path)) {
                    self.output.warn(format!(
                        "a channel of `{}` does not fit its node, and is left out",
                        animation.key
                    ));
                    continue;
                }
                for turn in kept_values
                    .as_chunks_mut::<4>()
                    .0
                    .iter_mut()
                    .filter(|_| width == 4)
                    .skip(parts / 2)
                    .step_by(parts)
                {
                    *turn = Vec4::from(*turn).normalize_or(Vec4::W).to_array();
                }
                let [input, output] =
                    [Attribute::new(1, kept_times), Attribute::new(width, kept_values)]
                        .map(|it| self.accessor(&it, F32, None));
                channels.push(object!("sampler" => samplers.len(), "target" => object!("node" => node, "path" => path)));
                samplers
                    .push(object!("input" => input, "output" => output, "interpolation" => mode));
            }
            if !channels.is_empty() {
                let extras = extras(&animation.extensions);
                self.add("animations", object!("name" => &*animation.name, "channels" => channels, "samplers" => samplers, "extras" => extras));
            }
        }
        Ok(())
    }
}
