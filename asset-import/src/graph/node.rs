//! What a node type is, and what its code works with.

use std::fmt;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use asset_registry::__private::{Parts, create_field};
use asset_registry::metadata::TypeInfo;
use asset_registry::pack::Buffer;
use asset_registry::{Asset, Descriptor, Error, ErrorKind, Reflect, Result, Value, reflect};

use super::storage::Storage;
use crate::limits;
use crate::media::mesh::{Mesh, MeshRange};
use crate::media::scene::Geometry;
use crate::outcome::{Outcome, lock};

/// A field of a node that needs a wire.
#[derive(Asset, Clone, Debug)]
#[asset(__std, default)]
pub struct Port<T>(Option<T>);

impl<T> Port<T> {
    /// What the wire has brought. In a graph there always is one.
    pub fn get(&self) -> Result<&T> {
        self.0.as_ref().ok_or_else(|| Error::new(ErrorKind::NotFound, "an input has no value"))
    }
}

impl<T> Default for Port<T> {
    fn default() -> Port<T> {
        Port(None)
    }
}

impl<T> From<T> for Port<T> {
    fn from(value: T) -> Port<T> {
        Port(Some(value))
    }
}

/// The attribute that `#[node]` gives a type's metadata.
#[derive(Asset, Clone, Debug, Default, PartialEq, Eq)]
#[asset(__std)]
#[non_exhaustive]
pub struct NodeInfo {
    /// The stored name of the type that it gives.
    pub output: String,
    /// A new version runs every such node again.
    pub version: u32,
    /// Its place in an editor's menu. It may be empty.
    pub category: String,
}

impl NodeInfo {
    /// `None` if the type is no node type.
    pub fn of(info: &TypeInfo) -> Option<NodeInfo> {
        info.attribute()
    }
}

#[doc(hidden)]
pub type Run = fn(&dyn Reflect, &Context<'_>) -> Outcome<Value>;

/// `None` if the program was built without the feature that the node needs.
#[doc(hidden)]
pub struct NodeCode(pub Option<Run>);

pub(super) fn code_of(descriptor: &Descriptor) -> Option<Run> {
    (descriptor.annotations.plugin?.code as &dyn std::any::Any).downcast_ref::<NodeCode>()?.0
}

#[doc(hidden)]
pub fn node_info<T: Asset>(version: u32, category: &str) -> Box<dyn Reflect> {
    let output = T::reflect_describe().name().into_owned();
    Box::new(NodeInfo { output, version, category: category.to_owned() })
}

#[doc(hidden)]
pub fn node_output<T: Asset>(outcome: Outcome<T>) -> Outcome<Value> {
    Ok(reflect::to_value(&outcome?)?)
}

#[doc(hidden)]
pub fn with_defaults<T: Asset>() -> T {
    let record = &T::reflect_describe().records()[0];
    let fields = (0..record.len()).map(|it| create_field(record, it).expect("each has a default"));
    let any: Box<dyn std::any::Any> =
        T::reflect_describe().assemble(&mut Parts::of(0, fields.collect()));
    *any.downcast().expect("it was made from its own descriptor")
}

/// What a running node reads and stores through.
///
/// A node's result is cached by its fields, so it must depend on nothing but those and this.
pub struct Context<'a> {
    pub(super) storage: &'a Storage,
    pub(super) platform: &'a str,
    pub(super) is_cancelled: &'a AtomicBool,
    pub(super) has_asked_platform: AtomicBool,
    pub(super) warnings: Mutex<Vec<String>>,
}

impl Context<'_> {
    /// The data of a buffer.
    pub fn read(&self, buffer: &Buffer) -> Result<Vec<u8>> {
        self.go_on().and_then(|()| self.storage.read(buffer))
    }

    /// Stores large data by its hash, for a field of the output.
    pub fn store(&self, bytes: &[u8]) -> Result<Buffer> {
        limits::check(bytes.len() as u64, limits::DECODED, "bytes in a buffer")?;
        self.go_on().and_then(|()| self.storage.store(bytes))
    }

    /// The platform that is being built for. It is empty for the project's own results.
    pub fn platform(&self) -> &str {
        self.has_asked_platform.store(true, Relaxed);
        self.platform
    }

    /// Tells the user of something that the result lacks.
    pub fn warn(&self, text: impl Into<String>) {
        let (text, mut warnings) = (text.into(), lock(&self.warnings));
        if !warnings.contains(&text) && warnings.len() < limits::WARNINGS {
            warnings.push(text);
        }
    }

    /// Fails once the work is cancelled. A slow node calls it now and then.
    pub fn go_on(&self) -> Result<()> {
        match self.is_cancelled.load(Relaxed) {
            true => Err(Error::new(ErrorKind::Cancelled, "the build was cancelled")),
            false => Ok(()),
        }
    }

    /// Stores a mesh with one range, in the slot `main`.
    pub fn mesh(&self, geometry: &Geometry) -> Result<Mesh> {
        let mut bytes = Vec::new();
        let range = MeshRange { slot: "main".into(), ..geometry.write(&mut bytes)?.into() };
        Ok(Mesh { ranges: vec![range], buffer: self.store(&bytes)?, ..Mesh::default() })
    }

    /// A mesh with each range changed. Slots and materials stay, and the numbers come out as floats.
    pub fn map_mesh(
        &self,
        mesh: &Mesh,
        mut change: impl FnMut(Geometry) -> Outcome<Geometry>,
    ) -> Outcome<Mesh> {
        let (old, mut bytes, mut new) = (self.read(&mesh.buffer)?, Vec::new(), mesh.clone());
        for range in &mut new.ranges {
            let written = change(range.geometry(&old)?)?.write(&mut bytes)?;
            let (slot, material) = (range.slot.clone(), range.material.clone());
            *range = MeshRange {
                slot,
                material,
                tangent_uv_set: range.tangent_uv_set,
                ..written.into()
            };
        }
        if new.ranges.iter().all(|it| it.morph_targets.is_empty()) {
            (new.morph_names, new.weights) = Default::default();
        }
        Ok(Mesh { buffer: self.store(&bytes)?, ..new })
    }
}

impl fmt::Debug for Context<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Context").field("platform", &self.platform).finish_non_exhaustive()
    }
}
