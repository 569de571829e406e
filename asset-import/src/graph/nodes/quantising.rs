//! Writes a mesh with 16 bits for a number.

use std::collections::BTreeMap;

use glam::Vec3;
use meshopt::{quantize_snorm, quantize_unorm};

use crate::Outcome;
use crate::graph::Context;
use crate::media::Mesh;
use crate::media::mesh::{Encoding, MeshRange, MeshStream};
use crate::media::scene::{Attribute, Geometry};

pub(super) fn quantised(context: &Context<'_>, mesh: &Mesh, has_grid: bool) -> Outcome<Mesh> {
    let old = context.read(&mesh.buffer)?;
    let all = mesh.ranges.iter().map(|it| it.geometry(&old)).collect::<Result<Vec<_>, _>>()?;
    // All ranges share one grid, or cracks would open between them.
    let points = || all.iter().flat_map(Geometry::positions).map(|it| Vec3::from(*it));
    let origin = points().reduce(Vec3::min).unwrap_or_default();
    let step = (points().fold(origin, Vec3::max) - origin).max_element() / 65_535.0;
    let is_fit = has_grid && step.is_normal() && points().all(Vec3::is_finite);
    let grid =
        if is_fit { Encoding::Grid16 { origin: origin.into(), step } } else { Encoding::F32 };

    let (mut bytes, mut ranges) = (Vec::new(), Vec::new());
    for (range, geometry) in mesh.ranges.iter().zip(&all) {
        let indices = indices(geometry, &mut bytes);
        let mut each = |attributes: &BTreeMap<String, Attribute>, is_morph: bool| {
            let one = |(name, it): (&String, &Attribute)| {
                let encoding = if is_morph { Encoding::F32 } else { encoding(name, it, grid) };
                (name.clone(), write(it, encoding, &mut bytes))
            };
            attributes.iter().map(one).collect()
        };
        let attributes = each(&geometry.attributes, false);
        let morph_targets = geometry.morph_targets.iter().map(|it| each(it, true)).collect();
        ranges.push(MeshRange { indices, attributes, morph_targets, ..range.clone() });
    }
    Ok(Mesh { ranges, buffer: context.store(&bytes)?, ..mesh.clone() })
}

fn encoding(name: &str, attribute: &Attribute, grid: Encoding) -> Encoding {
    let is_within =
        |least: f32, most: f32| attribute.values.iter().all(|it| (least..=most).contains(it));
    match name.split('_').next().unwrap_or_default() {
        "POSITION" if name == "POSITION" => grid,
        "NORMAL" | "TANGENT" if is_within(-1.001, 1.001) => Encoding::Snorm16,
        "TEXCOORD" | "COLOR" | "WEIGHTS" if is_within(0.0, 1.0) => Encoding::Unorm16,
        "JOINTS" if is_within(0.0, 65_535.0) => Encoding::U16,
        _ => Encoding::F32,
    }
}

fn indices(geometry: &Geometry, bytes: &mut Vec<u8>) -> MeshStream {
    // The index 65,535 restarts a strip on some cards.
    let encoding = if geometry.positions().len() <= 65_535 { Encoding::U16 } else { Encoding::U32 };
    let (offset, size) = (bytes.len() as u64, encoding.size());
    geometry.indices.iter().for_each(|it| bytes.extend_from_slice(&it.to_le_bytes()[..size]));
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    MeshStream {
        offset,
        count: geometry.indices.len() as u32,
        width: 1,
        stride: size as u8,
        encoding,
    }
}

fn write(attribute: &Attribute, encoding: Encoding, bytes: &mut Vec<u8>) -> MeshStream {
    let (offset, width) = (bytes.len() as u64, attribute.width());
    for item in attribute.values.chunks(width) {
        for (axis, value) in item.iter().enumerate() {
            let word = match encoding {
                Encoding::F32 => value.to_bits() as i32,
                Encoding::U32 | Encoding::U16 => *value as i32,
                Encoding::Unorm16 => quantize_unorm(*value, 16),
                Encoding::Snorm16 => quantize_snorm(*value, 16),
                Encoding::Grid16 { origin, step } => {
                    quantize_unorm((value - origin[axis]) / step / 65_535.0, 16)
                }
            };
            bytes.extend_from_slice(&word.to_le_bytes()[..encoding.size()]);
        }
        bytes.resize(bytes.len().next_multiple_of(4), 0);
    }
    let stride = (width * encoding.size()).next_multiple_of(4) as u8;
    MeshStream { offset, count: attribute.count() as u32, width: width as u8, stride, encoding }
}
