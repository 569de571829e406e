//! COLLADA's animations. They change single numbers of a node's transforms, so poses are sampled.

use std::collections::{HashMap, HashSet};

use glam::Vec4;

use super::transform::{self, Step};
use super::{Element, File, children, fault, label, names, number};
use crate::codecs::scene::AnimationBuilder;
use crate::media::scene::{Attribute, Channel, DccAnimation, Interpolation, Pose, Property};
use crate::{Outcome, limits};

const RATE: f32 = 30.0;
/// A longer stretch between two keys gets no more samples than this.
const MOST_BETWEEN: f32 = 1800.0;

struct Curve<'a> {
    /// The `sid` of a transform, and what follows it in the target.
    sid: &'a str,
    member: &'a str,
    times: Vec<f32>,
    values: Vec<f32>,
    kinds: Vec<&'a str>,
    /// Before and after each key, as a time and a value for each number.
    handles: Option<[Vec<f32>; 2]>,
}

pub(super) fn convert<'a>(
    file: &File<'a>,
    nodes: &[(usize, Element<'a>)],
) -> Outcome<Vec<DccAnimation>> {
    let mut clips = Vec::new();
    for clip in file.library("library_animation_clips", "animation_clip") {
        let parts = children(clip, "instance_animation")
            .filter_map(|it| file.find(it.attribute("url")?, &["animation"]));
        let [start, end] = ["start", "end"].map(|it| clip.attribute(it).and_then(number::<f32>));
        clips.push((label(clip), parts.collect::<Vec<_>>(), start.unwrap_or(0.0), end));
    }
    if clips.is_empty() {
        clips.push((
            String::new(),
            file.library("library_animations", "animation").collect(),
            0.0,
            None,
        ));
    }
    let (ids, mut animations) =
        (nodes.iter().filter_map(|it| it.1.attribute("id")).collect::<HashSet<_>>(), Vec::new());
    for (name, parts, start, end) in clips {
        let mut curves = HashMap::<&str, Vec<Curve<'a>>>::new();
        for channel in
            parts.iter().flat_map(|it| it.descendants()).filter(|it| it.has_tag_name("channel"))
        {
            let target = channel.attribute("target").unwrap_or_default();
            match target.split_once('/').filter(|(id, _)| ids.contains(id)) {
                Some((id, rest)) => curves.entry(id).or_default().push(curve(file, channel, rest)?),
                None => file
                    .input
                    .warn(format!("the animation of `{target}` moves no node, and is left out")),
            }
        }
        let mut animation = AnimationBuilder::default();
        for (place, element) in nodes {
            if let Some(curves) = element.attribute("id").and_then(|id| curves.get(id)) {
                file.input.go_on()?;
                let steps = transform::steps(*element)?;
                for Curve { sid, .. } in curves
                    .iter()
                    .filter(|curve| steps.iter().all(|step| step.sid != Some(curve.sid)))
                {
                    file.input.warn(format!(
                        "the animation of `{sid}` in `{}` is no transform, and is left out",
                        label(*element)
                    ));
                }
                bake(&mut animation, *place, steps, curves, (start, end))?;
            }
        }
        if !animation.animation.channels.is_empty() {
            animations.push(animation.finish(file.input, animations.len(), &name)?);
        }
    }
    Ok(animations)
}

fn curve<'a>(file: &File<'a>, channel: Element<'a>, target: &'a str) -> Outcome<Curve<'a>> {
    let sampler = file.target(channel, "source", &["sampler"])?;
    let read = |meaning| -> Outcome<_> {
        file.source_for(sampler, meaning)?.map(|it| Ok(file.attribute(it)?.values)).transpose()
    };
    let (times, values) = (read("INPUT")?.unwrap_or_default(), read("OUTPUT")?.unwrap_or_default());
    if !values.len().is_multiple_of(times.len()) || !times.is_sorted() {
        return Err(fault(sampler, "its values do not fit its times"));
    }
    let handles = read("IN_TANGENT")?.zip(read("OUT_TANGENT")?).map(<[_; 2]>::from);
    let (sid, member) = target.split_at(target.find(['.', '(']).unwrap_or(target.len()));
    let kinds = file.source_for(sampler, "INTERPOLATION")?.map(names).unwrap_or_default();
    Ok(Curve {
        sid,
        member,
        handles: handles.filter(|it| it.iter().all(|it| it.len() == 2 * values.len())),
        times,
        values,
        kinds,
    })
}

impl Curve<'_> {
    fn apply(&self, steps: &mut [Step<'_>], time: f32) -> Option<()> {
        let step = steps.iter_mut().find(|it| it.sid == Some(self.sid))?;
        let first = match self.member.trim_start_matches('.') {
            "" | "X" => 0,
            "Y" => 1,
            "Z" => 2,
            "ANGLE" => 3,
            // A matrix is written by rows, and its numbers are named by column and then row.
            places => {
                match places.split(['(', ')']).filter_map(number::<u8>).collect::<Vec<_>>()[..] {
                    [only] => only.into(),
                    [column, row] => 4 * usize::from(row) + usize::from(column),
                    _ => return None,
                }
            }
        };
        let width = self.values.len().checked_div(self.times.len())?;
        step.numbers
            .iter_mut()
            .skip(first)
            .zip(0..width)
            .for_each(|(it, part)| *it = self.value(time, part, width).into());
        Some(())
    }

    fn value(&self, time: f32, part: usize, width: usize) -> f32 {
        let next = self.times.partition_point(|it| *it <= time);
        let key = |place: usize| [self.times[place], self.values[place * width + part]];
        let ([start, from], [end, to]) =
            (key(next.saturating_sub(1)), key(next.min(self.times.len() - 1)));
        match (self.kinds.get(next.saturating_sub(1)).copied(), &self.handles) {
            (kind, _) if start >= end || kind == Some("STEP") => from,
            (Some("BEZIER"), Some([before, after])) => {
                let [leaving, arriving] = [
                    &after[2 * ((next - 1) * width + part)..],
                    &before[2 * (next * width + part)..],
                ];
                let cubic = |[a, b, c, d]: [f32; 4], s: f32| {
                    a * (1.0 - s).powi(3)
                        + 3.0 * s * (1.0 - s) * (b * (1.0 - s) + c * s)
                        + d * s.powi(3)
                };
                let halve = |[low, high]: [f32; 2], _| match (low + high) / 2.0 {
                    middle if cubic([start, leaving[0], arriving[0], end], middle) <= time => {
                        [middle, high]
                    }
                    middle => [low, middle],
                };
                cubic([from, leaving[1], arriving[1], to], (0..24).fold([0.0, 1.0], halve)[0])
            }
            _ => from + (to - from) * (time - start) / (end - start),
        }
    }
}

fn bake(
    animation: &mut AnimationBuilder,
    node: usize,
    mut steps: Vec<Step<'_>>,
    curves: &[Curve<'_>],
    (start, end): (f32, Option<f32>),
) -> Outcome {
    let is_stepped =
        curves.iter().all(|it| !it.kinds.is_empty() && it.kinds.iter().all(|it| *it == "STEP"));
    let mut times = Vec::from_iter(end.map(|end| [start, end]).into_iter().flatten());
    for curve in curves {
        times.extend(&curve.times);
        let turns = steps.iter().any(|it| it.sid == Some(curve.sid) && it.kind == "rotate");
        let is_even = is_stepped || (!turns && curve.kinds.iter().all(|it| *it == "LINEAR"));
        for [from, to] in curve.times.array_windows().filter(|_| !is_even) {
            let count = ((to - from) * RATE).round().min(MOST_BETWEEN);
            times.extend((1..count as u32).map(|it| from + (to - from) * it as f32 / count));
            limits::check(times.len() as u64, limits::VALUES, "keys or more for one node")?;
        }
    }
    times.retain(|it| *it >= start && end.is_none_or(|end| *it <= end));
    times.sort_by(f32::total_cmp);
    times.dedup_by(|later, earlier| *later - *earlier < 1e-5);
    let mut poses = Vec::<Pose>::new();
    for time in &times {
        if curves.iter().filter_map(|it| it.apply(&mut steps, *time)).count() == 0 {
            return Ok(());
        }
        let mut pose = Pose::of(transform::matrix(&steps));
        // Of the two quaternions for a turn, the nearer one keeps the way between keys short.
        if poses
            .last()
            .is_some_and(|last| Vec4::from(last.rotation).dot(pose.rotation.into()) < 0.0)
        {
            pose.rotation = pose.rotation.map(|it| -it);
        }
        poses.push(pose);
    }
    let times: Attribute = times.iter().map(|it| [it - start]).collect();
    let interpolation = if is_stepped { Interpolation::Step } else { Interpolation::Linear };
    let parts = [
        (Property::Translation, poses.iter().map(|it| it.translation).collect()),
        (Property::Rotation, poses.iter().map(|it| it.rotation).collect()),
        (Property::Scale, poses.iter().map(|it| it.scale).collect::<Attribute>()),
    ];
    parts.into_iter().filter(|_| !poses.is_empty()).try_for_each(|(property, values)| {
        animation.add(
            Channel { node: node.to_string(), property, interpolation, ..Channel::default() },
            &times,
            &values,
        )
    })
}
