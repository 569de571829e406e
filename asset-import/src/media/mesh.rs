//! Meshes as a game draws them.

use std::collections::BTreeMap;

use asset_registry::pack::Buffer;
use asset_registry::{Asset, AssetRef, Error, ErrorKind, Result};

use super::scene::{Attribute, DccPrimitive, Geometry, Stream, Topology};
use crate::graph::CreationGraph;

/// Vertices and indices.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct Mesh {
    /// Its parts, each with one material.
    #[asset(read_only)]
    pub ranges: Vec<MeshRange>,
    /// The names of its morph targets.
    pub morph_names: Vec<String>,
    /// The weights of its morph targets.
    pub weights: Vec<f32>,
    /// The ranges' streams.
    #[asset(read_only)]
    pub buffer: Buffer,
}

/// A part of a mesh's buffer that is drawn at once.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct MeshRange {
    /// What the ranges with one material are known by.
    pub slot: String,
    /// The material that its source gave it.
    pub material: Option<AssetRef<CreationGraph>>,
    /// The number of the `TEXCOORD_` attribute that its normal map uses.
    pub tangent_uv_set: u32,
    /// What the indices make.
    pub topology: Topology,
    /// Positions in the attributes.
    pub indices: MeshStream,
    /// By glTF's names: `POSITION`, `NORMAL`, `TANGENT`, `TEXCOORD_0` and so on.
    pub attributes: BTreeMap<String, MeshStream>,
    /// What each morph target adds to the attributes.
    pub morph_targets: Vec<BTreeMap<String, MeshStream>>,
}

/// Items of numbers in a buffer.
#[derive(Asset, Clone, Copy, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct MeshStream {
    /// Where it starts, in bytes.
    pub offset: u64,
    /// How many items it has.
    pub count: u32,
    /// How many numbers an item has.
    pub width: u8,
    /// Bytes from one item to the next. For an attribute it is a multiple of 4.
    pub stride: u8,
    /// How each number is stored.
    pub encoding: Encoding,
}

/// How a number is stored.
#[derive(Asset, Clone, Copy, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub enum Encoding {
    /// An `f32`.
    #[default]
    F32,
    /// A `u32`.
    U32,
    /// A `u16`.
    U16,
    /// A `u16` that spans 0 to 1.
    Unorm16,
    /// An `i16` that spans -1 to 1.
    Snorm16,
    /// A `u16` that counts steps from a corner.
    Grid16 {
        /// The position that 0 stands for.
        origin: [f32; 3],
        /// The length of a step.
        step: f32,
    },
}

impl Encoding {
    /// The bytes of one number.
    pub fn size(self) -> usize {
        if matches!(self, Encoding::F32 | Encoding::U32) { 4 } else { 2 }
    }

    fn decode(self, bytes: &[u8], axis: usize) -> f64 {
        let (short, word) =
            ([bytes[0], bytes[1]], bytes.first_chunk().copied().unwrap_or_default());
        let steps = f64::from(u16::from_le_bytes(short));
        match self {
            Encoding::F32 => f32::from_le_bytes(word).into(),
            Encoding::U32 => u32::from_le_bytes(word).into(),
            Encoding::U16 => steps,
            Encoding::Unorm16 => steps / 65_535.0,
            Encoding::Snorm16 => (f64::from(i16::from_le_bytes(short)) / 32_767.0).max(-1.0),
            Encoding::Grid16 { origin, step } => {
                f64::from(origin[axis % 3]) + steps * f64::from(step)
            }
        }
    }
}

impl MeshStream {
    fn numbers<T>(self, buffer: &[u8], convert: fn(f64) -> T) -> Result<Vec<T>> {
        let (size, width, stride) =
            (self.encoding.size(), usize::from(self.width), usize::from(self.stride));
        let length = usize::try_from(u64::from(self.count) * stride as u64).ok();
        let bytes =
            usize::try_from(self.offset).ok().and_then(|start| buffer.get(start..)?.get(..length?));
        let bytes = bytes.filter(|_| (1..=16).contains(&width) && width * size <= stride);
        let bytes = bytes
            .ok_or_else(|| Error::new(ErrorKind::Invalid, "a stream lies outside its buffer"))?;
        let mut numbers = Vec::with_capacity(self.count as usize * width);
        for item in bytes.chunks(stride) {
            numbers.extend(
                (0..width).map(|axis| convert(self.encoding.decode(&item[axis * size..], axis))),
            );
        }
        Ok(numbers)
    }
}

impl MeshRange {
    /// Its numbers as floats, from the data of its mesh's buffer.
    pub fn geometry(&self, buffer: &[u8]) -> Result<Geometry> {
        let all = |streams: &BTreeMap<String, MeshStream>| -> Result<_> {
            let read = |it: &MeshStream| {
                Ok::<_, Error>(Attribute::new(it.width.into(), it.numbers(buffer, |it| it as f32)?))
            };
            streams.iter().map(|(name, it)| Ok((name.clone(), read(it)?))).collect()
        };
        let geometry = Geometry {
            topology: self.topology,
            indices: self.indices.numbers(buffer, |it| it as u32)?,
            attributes: all(&self.attributes)?,
            morph_targets: self.morph_targets.iter().map(all).collect::<Result<_>>()?,
        };
        geometry.check().map(|()| geometry)
    }
}

/// It names the same numbers in the same buffer, and has no slot and no material yet.
impl From<DccPrimitive> for MeshRange {
    fn from(primitive: DccPrimitive) -> MeshRange {
        let stream = |Stream { offset, count, width }, encoding| MeshStream {
            offset,
            count,
            width,
            stride: width.saturating_mul(4),
            encoding,
        };
        let all = |streams: BTreeMap<String, Stream>| {
            streams.into_iter().map(|(name, it)| (name, stream(it, Encoding::F32))).collect()
        };
        MeshRange {
            topology: primitive.topology,
            indices: stream(primitive.indices, Encoding::U32),
            attributes: all(primitive.attributes),
            morph_targets: primitive.morph_targets.into_iter().map(all).collect(),
            ..MeshRange::default()
        }
    }
}

/// A mesh with a material for each of its ranges.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct Model {
    /// The mesh.
    pub mesh: Mesh,
    /// One for each range.
    pub calls: Vec<DrawCall>,
}

/// A range of a mesh, and its material.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct DrawCall {
    /// A position in the mesh's ranges.
    pub range: u32,
    /// A graph that gives a `Material`.
    pub material: Option<AssetRef<CreationGraph>>,
    /// The least and the greatest corner of the box around its vertices.
    pub bounds: [[f32; 3]; 2],
}

impl Model {
    /// The calls for the ranges in a slot, each with its range. The empty slot stands for all.
    pub fn calls_in<'a>(
        &'a self,
        slot: &'a str,
    ) -> impl Iterator<Item = (&'a DrawCall, &'a MeshRange)> {
        let calls =
            self.calls.iter().filter_map(|it| Some((it, self.mesh.ranges.get(it.range as usize)?)));
        calls.filter(move |(_, range)| slot.is_empty() || range.slot == slot)
    }
}
