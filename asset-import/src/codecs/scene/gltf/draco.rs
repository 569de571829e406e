//! Unpacks a primitive that is compressed with Draco.

use asset_registry::{Error, ErrorKind, Value};
use draco_core::{DataType, DecodeLimits, DecoderBuffer, DracoError, Mesh, MeshDecoder};
use gltf::json::accessor::Accessor;
use gltf::json::validation::Checked::Valid;

use super::accessor::number_for_one;
use super::mesh::Unpacked;
use super::{DRACO, File, typed};
use crate::media::scene::Attribute;
use crate::{Outcome, limits};

/// Nothing for a primitive that is not compressed.
pub(super) fn unpack(file: &File<'_>, primitive: &Value) -> Outcome<Unpacked> {
    let Some(packed) = primitive["extensions"].get(DRACO) else { return Ok(Unpacked::default()) };
    let (bytes, _) = file.view(file.required("bufferViews", &packed["bufferView"])?)?;
    let mesh = decode(&bytes).map_err(failure)?;
    file.input.count_stored(12 * mesh.num_faces() as u64)?;
    let corners = mesh.faces().as_flattened().iter().map(|point| point.0);
    let mut unpacked = Unpacked {
        triangles: (mesh.num_faces() > 0).then(|| corners.collect()),
        ..Unpacked::default()
    };
    for (name, id) in packed["attributes"].as_object().into_iter().flat_map(|all| all.iter()) {
        let Some(place) =
            file.place("accessors", primitive["attributes"].get(name).unwrap_or(&Value::Null))?
        else {
            continue;
        };
        let source = id.as_integer().and_then(|id| mesh.attribute_by_unique_id(id));
        let source = source.ok_or_else(|| {
            format!("its Draco data has no attribute {id}, for {}", name.written())
        })?;
        let accessor: Accessor = typed!(file.list("accessors")[place])?;
        let Valid(shape) = accessor.type_ else {
            return Err(format!("the `type` of accessor {place} is unknown").into());
        };
        let width = shape.multiplicity();
        let size = 4 * width as u64 * mesh.num_points() as u64;
        limits::check(size, limits::DECODED, "bytes when decoded")
            .and_then(|()| file.input.count_stored(size))?;
        let mut values = source.read_f32s(mesh.num_points(), width);
        if let Some(one) =
            number_for_one(&accessor).filter(|_| source.data_type() != DataType::Float32)
        {
            values.iter_mut().for_each(|value| *value = (f64::from(*value) / one).max(-1.0) as f32);
        }
        unpacked.attributes.insert(place, Attribute::new(width, values).into());
    }
    Ok(unpacked)
}

fn decode(bytes: &[u8]) -> Result<Mesh, DracoError> {
    // A point and a face each take at least three words.
    let most = DecodeLimits::default()
        .with_max_points(limits::DECODED / 12)
        .with_max_faces(limits::DECODED / 12)
        .with_max_decoded_bytes(limits::DECODED);
    let mut mesh = Mesh::new();
    MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(most), &mut mesh)?;
    Ok(mesh)
}

fn failure(cause: DracoError) -> Error {
    let is_limit = cause.kind() == draco_core::ErrorKind::LimitExceeded;
    Error::new(
        if is_limit { ErrorKind::Limit } else { ErrorKind::Invalid },
        format!("its Draco data cannot be read: {cause}"),
    )
}
