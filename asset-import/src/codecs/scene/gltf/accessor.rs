//! From buffers to numbers.

use std::ops::Deref;
use std::rc::Rc;

use asset_registry::Value;
use gltf::json::accessor::{Accessor, ComponentType, Type};
use gltf::json::buffer::View;
use gltf::json::validation::Checked::Valid;

use super::{File, typed, within};
use crate::media::scene::Attribute;
use crate::{Outcome, limits};

pub(super) enum Bytes<'a> {
    Plain(&'a [u8]),
    Unpacked(Rc<[u8]>),
}

impl Deref for Bytes<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Bytes::Plain(bytes) => bytes,
            Bytes::Unpacked(bytes) => bytes,
        }
    }
}

/// Where the numbers of one item lie.
struct Layout {
    kind: ComponentType,
    offsets: Vec<usize>,
    size: usize,
}

impl Layout {
    /// Each column of a matrix starts at a multiple of four bytes.
    fn new(kind: ComponentType, shape: Type) -> Layout {
        let count = shape.multiplicity();
        let rows = if matches!(shape, Type::Mat2 | Type::Mat3 | Type::Mat4) {
            count.isqrt()
        } else {
            count
        };
        let column = if rows < count {
            (rows * kind.size()).next_multiple_of(4)
        } else {
            rows * kind.size()
        };
        let offsets = (0..count).map(|it| it / rows * column + it % rows * kind.size()).collect();
        Layout { kind, offsets, size: count / rows * column }
    }

    fn read<T>(
        &self,
        bytes: &[u8],
        [start, stride, count]: [u64; 3],
        convert: impl Fn(f64) -> T,
    ) -> Outcome<Vec<T>> {
        let stride = if stride == 0 { self.size as u64 } else { stride };
        let end = count.checked_sub(1).map(|last| {
            last.saturating_mul(stride).saturating_add(start).saturating_add(self.size as u64)
        });
        if end > Some(bytes.len() as u64) {
            return Err(format!("its {count} items reach past the end of their view").into());
        }
        let number = |at: usize| match self.kind {
            ComponentType::I8 => f64::from(bytes[at] as i8),
            ComponentType::U8 => bytes[at].into(),
            ComponentType::I16 => i16::from_le_bytes([bytes[at], bytes[at + 1]]).into(),
            ComponentType::U16 => u16::from_le_bytes([bytes[at], bytes[at + 1]]).into(),
            ComponentType::U32 => {
                u32::from_le_bytes(std::array::from_fn(|it| bytes[at + it])).into()
            }
            ComponentType::F32 => {
                f32::from_le_bytes(std::array::from_fn(|it| bytes[at + it])).into()
            }
        };
        let places = (0..count).flat_map(|item| {
            self.offsets.iter().map(move |it| (start + item * stride) as usize + it)
        });
        Ok(places.map(|at| convert(number(at))).collect())
    }
}

/// The integer that stands for 1, if the accessor is normalised.
pub(super) fn number_for_one(accessor: &Accessor) -> Option<f64> {
    let Valid(kind) = accessor.component_type else { return None };
    match kind.0 {
        _ if !accessor.normalized => None,
        ComponentType::I8 => Some(127.0),
        ComponentType::U8 => Some(255.0),
        ComponentType::I16 => Some(32_767.0),
        ComponentType::U16 => Some(65_535.0),
        _ => None,
    }
}

impl File<'_> {
    pub(super) fn slice(&self, buffer: usize, offset: u64, length: u64) -> Outcome<&[u8]> {
        let bytes = self
            .buffers
            .get(buffer)
            .and_then(Option::as_ref)
            .ok_or_else(|| format!("the buffer {buffer} has no data"))?;
        let part = usize::try_from(offset).ok().zip(usize::try_from(length).ok());
        let part = part.and_then(|(offset, length)| bytes.get(offset..)?.get(..length));
        Ok(part
            .ok_or_else(|| format!("the buffer {buffer} is cut short, at {} bytes", bytes.len()))?)
    }

    /// A view's bytes and its stride, which is 0 if the items are packed.
    pub(super) fn view(&self, place: usize) -> Outcome<(Bytes<'_>, u64)> {
        let item = self
            .list("bufferViews")
            .get(place)
            .ok_or_else(|| format!("`bufferViews` has no item {place}"))?;
        let read = || {
            let view: View = typed!(item)?;
            let stride = view.byte_stride.map_or(0, |it| it.0 as u64);
            let known = self.unpacked_views.borrow().get(&place).cloned();
            #[cfg(feature = "meshopt")]
            let known = match super::MESHOPT
                .iter()
                .find_map(|it| item["extensions"].get(*it))
                .filter(|_| known.is_none())
            {
                Some(packed) => Some(super::meshopt::unpack(self, packed)?.into()),
                None => known,
            };
            if let Some(bytes) = known {
                self.unpacked_views.borrow_mut().insert(place, Rc::clone(&bytes));
                return Ok((Bytes::Unpacked(bytes), stride));
            }
            let offset = view.byte_offset.map_or(0, |it| it.0);
            Ok((Bytes::Plain(self.slice(view.buffer.value(), offset, view.byte_length.0)?), stride))
        };
        read().map_err(|cause| within("bufferViews", place, cause))
    }

    /// The accessor that `index` names, as floats.
    pub(super) fn attribute(&self, index: &Value) -> Outcome<Rc<Attribute>> {
        let place = self.required("accessors", index)?;
        if let Some(known) = self.accessors.borrow().get(&place) {
            return Ok(Rc::clone(known));
        }
        let (width, values) = self
            .numbers(place, |it| it as f32)
            .map_err(|cause| within("accessors", place, cause))?;
        Ok(Rc::clone(
            self.accessors
                .borrow_mut()
                .entry(place)
                .or_insert(Attribute::new(width, values).into()),
        ))
    }

    /// A float does not hold every index.
    pub(super) fn indices(&self, place: usize) -> Outcome<Vec<u32>> {
        self.numbers(place, |it| it as u32)
            .map(|(_, all)| all)
            .map_err(|cause| within("accessors", place, cause))
    }

    fn numbers<T: Copy + Default>(
        &self,
        place: usize,
        convert: fn(f64) -> T,
    ) -> Outcome<(usize, Vec<T>)> {
        let accessor: Accessor = typed!(self.list("accessors")[place])?;
        let (Valid(kind), Valid(shape)) = (accessor.component_type, accessor.type_) else {
            return Err("its `type` or its `componentType` is unknown".into());
        };
        let (layout, width, count) =
            (Layout::new(kind.0, shape), shape.multiplicity(), accessor.count.0);
        let size = count.saturating_mul(4 * width as u64);
        limits::check(size, limits::DECODED, "bytes when decoded")
            .and_then(|()| self.input.count_stored(size))?;
        let largest = number_for_one(&accessor);
        let convert =
            |number: f64| convert(largest.map_or(number, |largest| (number / largest).max(-1.0)));
        let mut values = match accessor.buffer_view.map(|it| self.view(it.value())).transpose()? {
            Some((bytes, stride)) => layout.read(
                &bytes,
                [accessor.byte_offset.map_or(0, |it| it.0), stride, count],
                convert,
            )?,
            None => vec![T::default(); count as usize * width],
        };
        if let Some(sparse) = accessor.sparse {
            let Valid(index_kind) = sparse.indices.component_type else {
                return Err("its sparse indices have no known type".into());
            };
            let (indices, changes) = (
                self.view(sparse.indices.buffer_view.value())?.0,
                self.view(sparse.values.buffer_view.value())?.0,
            );
            let places = Layout::new(index_kind.0, Type::Scalar).read(
                &indices,
                [sparse.indices.byte_offset.0, 0, sparse.count.0],
                |it| it as usize,
            )?;
            let changes =
                layout.read(&changes, [sparse.values.byte_offset.0, 0, sparse.count.0], convert)?;
            for (place, change) in places.into_iter().zip(changes.chunks(width)) {
                let item = values.chunks_mut(width).nth(place);
                item.ok_or_else(|| format!("a sparse index is {place}, but it has {count} items"))?
                    .copy_from_slice(change);
            }
        }
        Ok((width, values))
    }
}
