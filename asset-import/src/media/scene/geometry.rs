//! Meshes, and the streams of numbers in a scene's buffers.

use std::collections::BTreeMap;

use asset_registry::pack::Buffer;
use asset_registry::{Asset, Error, ErrorKind, Result};

use super::Extensions;

/// A mesh.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct DccMesh {
    /// What other parts name it by.
    #[asset(read_only)]
    pub key: String,
    /// Its name in the source.
    pub name: String,
    /// Its parts, each with one material.
    #[asset(key = "key")]
    pub primitives: Vec<DccPrimitive>,
    /// The names of its morph targets.
    pub morph_names: Vec<String>,
    /// The weights of its morph targets.
    pub weights: Vec<f32>,
    /// The primitives' streams.
    #[asset(read_only)]
    pub buffer: Buffer,
    /// Whatever else the file says of it.
    pub extensions: Extensions,
}

/// A part of a mesh, with one material.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct DccPrimitive {
    /// It is unique in its mesh.
    #[asset(read_only)]
    pub key: String,
    /// The material's key.
    pub material: Option<String>,
    /// What the indices make.
    #[asset(read_only)]
    pub topology: Topology,
    /// These are `u32`.
    #[asset(read_only)]
    pub indices: Stream,
    /// By glTF's names: `POSITION`, `NORMAL`, `TANGENT`, `TEXCOORD_0`, `COLOR_0`, `JOINTS_0` and so on.
    #[asset(read_only)]
    pub attributes: BTreeMap<String, Stream>,
    /// What each morph target adds to the attributes.
    #[asset(read_only)]
    pub morph_targets: Vec<BTreeMap<String, Stream>>,
    /// Whatever else the file says of it.
    pub extensions: Extensions,
}

/// What a list of indices makes. Strips, loops, fans and polygons are imported as lists.
#[derive(Asset, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[asset(__std)]
#[non_exhaustive]
pub enum Topology {
    /// Three indices each, anticlockwise from the front.
    #[default]
    Triangles,
    /// Two indices each.
    Lines,
    /// One index each.
    Points,
}

impl Topology {
    /// How many indices make one shape.
    pub fn corners(self) -> usize {
        3 - self as usize
    }
}

/// Numbers in a buffer, one after the other. They are `f32`, except for indices.
#[derive(Asset, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[asset(__std)]
#[non_exhaustive]
pub struct Stream {
    /// Where it starts, in bytes.
    pub offset: u64,
    /// How many items it has.
    pub count: u32,
    /// How many numbers an item has.
    pub width: u8,
}

impl Stream {
    /// Appends an attribute to the data of a buffer.
    pub fn write(attribute: &Attribute, buffer: &mut Vec<u8>) -> Stream {
        Stream::of_words(
            attribute.values.iter().map(|it| it.to_le_bytes()),
            attribute.width,
            buffer,
        )
    }

    /// Its numbers, from the data of its buffer.
    pub fn read(self, buffer: &[u8]) -> Result<Attribute> {
        let values = self.words(buffer)?.iter().map(|word| f32::from_le_bytes(*word)).collect();
        Ok(Attribute::new(self.width.into(), values))
    }

    fn of_words(
        words: impl ExactSizeIterator<Item = [u8; 4]>,
        width: usize,
        buffer: &mut Vec<u8>,
    ) -> Stream {
        let (offset, count) = (buffer.len() as u64, (words.len() / width) as u32);
        buffer.reserve(4 * words.len());
        words.for_each(|word| buffer.extend_from_slice(&word));
        Stream { offset, count, width: width as u8 }
    }

    fn words(self, buffer: &[u8]) -> Result<&[[u8; 4]]> {
        let size = usize::try_from(4 * u64::from(self.count) * u64::from(self.width)).ok();
        let bytes =
            usize::try_from(self.offset).ok().and_then(|start| buffer.get(start..)?.get(..size?));
        bytes
            .map(|it| it.as_chunks().0)
            .ok_or_else(|| invalid("a stream lies outside its buffer".into()))
    }
}

/// The numbers of a stream.
#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    width: usize,
    /// One item after the other.
    pub values: Vec<f32>,
}

impl Attribute {
    /// Items of `width` numbers each, which is from 1 to 16.
    pub fn new(width: usize, values: Vec<f32>) -> Attribute {
        Attribute { width: width.clamp(1, 16), values }
    }

    /// How many numbers an item has.
    pub fn width(&self) -> usize {
        self.width
    }

    /// How many items it has.
    pub fn count(&self) -> usize {
        self.values.len() / self.width
    }

    /// Its items, if they have `N` numbers.
    pub fn items<const N: usize>(&self) -> Option<&[[f32; N]]> {
        (self.width == N).then(|| self.values.as_chunks().0)
    }
}

impl<const N: usize> FromIterator<[f32; N]> for Attribute {
    fn from_iter<I: IntoIterator<Item = [f32; N]>>(items: I) -> Attribute {
        Attribute::new(N, items.into_iter().flatten().collect())
    }
}

/// The numbers of a [`DccPrimitive`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Geometry {
    /// What the indices make.
    pub topology: Topology,
    /// Positions in the attributes.
    pub indices: Vec<u32>,
    /// By name, each with one item for each vertex.
    pub attributes: BTreeMap<String, Attribute>,
    /// What each morph target adds to the attributes.
    pub morph_targets: Vec<BTreeMap<String, Attribute>>,
}

impl Geometry {
    /// The numbers of a primitive, from the data of its mesh's buffer.
    pub fn read(primitive: &DccPrimitive, buffer: &[u8]) -> Result<Geometry> {
        let all = |streams: &BTreeMap<String, Stream>| -> Result<_> {
            streams.iter().map(|(name, it)| Ok((name.clone(), it.read(buffer)?))).collect()
        };
        let geometry = Geometry {
            topology: primitive.topology,
            indices: primitive
                .indices
                .words(buffer)?
                .iter()
                .map(|it| u32::from_le_bytes(*it))
                .collect(),
            attributes: all(&primitive.attributes)?,
            morph_targets: primitive.morph_targets.iter().map(all).collect::<Result<_>>()?,
        };
        geometry.check().map(|()| geometry)
    }

    /// Appends it to the data of a mesh's buffer. It fails if its parts do not fit together.
    pub fn write(&self, buffer: &mut Vec<u8>) -> Result<DccPrimitive> {
        self.check()?;
        let indices = Stream::of_words(self.indices.iter().map(|it| it.to_le_bytes()), 1, buffer);
        let mut all = |attributes: &BTreeMap<String, Attribute>| {
            attributes.iter().map(|(name, it)| (name.clone(), Stream::write(it, buffer))).collect()
        };
        Ok(DccPrimitive {
            topology: self.topology,
            indices,
            attributes: all(&self.attributes),
            morph_targets: self.morph_targets.iter().map(all).collect(),
            ..DccPrimitive::default()
        })
    }

    /// The attribute `POSITION`.
    pub fn positions(&self) -> &[[f32; 3]] {
        self.attributes.get("POSITION").and_then(Attribute::items).unwrap_or_default()
    }

    pub(crate) fn check(&self) -> Result<()> {
        let count = self.positions().len();
        let mut all = self.attributes.iter().chain(self.morph_targets.iter().flatten());
        if let Some((name, odd)) = all.find(|(_, it)| it.values.len() != count * it.width) {
            Err(invalid(format!("`{name}` has {} items for {count} positions", odd.count())))
        } else if let Some(index) = self.indices.iter().find(|it| **it as usize >= count) {
            Err(invalid(format!("an index is {index}, but there are {count} vertices")))
        } else if !self.indices.len().is_multiple_of(self.topology.corners()) {
            Err(invalid(format!(
                "{} indices make no whole {:?}",
                self.indices.len(),
                self.topology
            )))
        } else {
            Ok(())
        }
    }
}

fn invalid(message: String) -> Error {
    Error::new(ErrorKind::Invalid, message)
}
