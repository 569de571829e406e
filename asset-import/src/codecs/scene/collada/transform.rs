//! A node's list of transforms, of which animations change single numbers.

use glam::{DMat4, DVec3};

use super::{Element, fault, numbers};
use crate::Outcome;

#[derive(Clone)]
pub(super) struct Step<'a> {
    pub(super) kind: &'a str,
    /// What an animation names it by.
    pub(super) sid: Option<&'a str>,
    pub(super) numbers: Vec<f64>,
}

pub(super) fn steps(node: Element<'_>) -> Outcome<Vec<Step<'_>>> {
    let size = |kind: &str| {
        [("matrix", 16), ("lookat", 9), ("skew", 7), ("rotate", 4), ("translate", 3), ("scale", 3)]
            .into_iter()
            .find(|it| it.0 == kind)
    };
    let mut steps = Vec::new();
    for (element, (kind, size)) in
        node.children().filter_map(|it| Some((it, size(it.tag_name().name())?)))
    {
        let numbers = numbers(element)?;
        if numbers.len() != size {
            return Err(fault(element, format!("it needs {size} numbers")));
        }
        steps.push(Step { kind, sid: element.attribute("sid"), numbers });
    }
    Ok(steps)
}

pub(super) fn matrix(steps: &[Step<'_>]) -> DMat4 {
    let one = |Step { kind, numbers, .. }: &Step<'_>| {
        let vector = |start: usize| DVec3::from_slice(&numbers[start..]);
        match *kind {
            "matrix" => DMat4::from_cols_slice(numbers).transpose(),
            "translate" => DMat4::from_translation(vector(0)),
            "scale" => DMat4::from_scale(vector(0)),
            "rotate" => vector(0).try_normalize().map_or(DMat4::IDENTITY, |axis| {
                DMat4::from_axis_angle(axis, numbers[3].to_radians())
            }),
            "lookat" => {
                let back = (vector(0) - vector(3)).normalize_or(DVec3::Z);
                let right = vector(6).cross(back).normalize_or(back.any_orthonormal_vector());
                DMat4::from_cols(
                    right.extend(0.0),
                    back.cross(right).extend(0.0),
                    back.extend(0.0),
                    vector(0).extend(1.0),
                )
            }
            _ => {
                let [turned, along] =
                    [1, 4].map(|start| vector(start).normalize_or_zero().extend(0.0));
                let slope = along * numbers[0].to_radians().tan();
                DMat4::IDENTITY
                    + DMat4::from_cols(
                        slope * turned.x,
                        slope * turned.y,
                        slope * turned.z,
                        glam::DVec4::ZERO,
                    )
            }
        }
    };
    steps.iter().map(one).product()
}
