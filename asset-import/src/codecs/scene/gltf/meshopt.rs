//! Unpacks a compressed view.

use asset_registry::Value;

use super::File;
use crate::{Outcome, limits};

/// The library takes the size of a vertex from a type.
#[derive(Clone)]
#[repr(transparent)]
struct Vertex<const WORDS: usize>([u32; WORDS]);

impl<const WORDS: usize> Default for Vertex<WORDS> {
    fn default() -> Self {
        Vertex([0; WORDS])
    }
}

fn vertices<const WORDS: usize>(packed: &[u8], count: usize) -> meshopt::Result<Vec<u8>> {
    let all = meshopt::decode_vertex_buffer::<Vertex<WORDS>>(packed, count)?;
    Ok(meshopt::typed_to_bytes(&all).to_vec())
}

/// The library aborts on a size that it does not expect, so each is checked here.
pub(super) fn unpack(file: &File<'_>, view: &Value) -> Outcome<Vec<u8>> {
    let number = |key: &str| view[key].as_integer::<u64>().unwrap_or_default();
    let packed = file.slice(
        file.required("buffers", &view["buffer"])?,
        number("byteOffset"),
        number("byteLength"),
    )?;
    let size = number("count").saturating_mul(number("byteStride"));
    limits::check(size, limits::DECODED, "bytes when decoded")
        .and_then(|()| file.input.count_stored(size))?;
    let (count, stride) = (number("count") as usize, number("byteStride") as usize);
    let narrowed = |all: Vec<u32>| {
        all.into_iter().flat_map(|it| it.to_le_bytes().into_iter().take(stride)).collect()
    };
    macro_rules! by_size {
        ($($words:literal)*) => {
            match (view["mode"].as_str().unwrap_or_default(), stride) {
                $(("ATTRIBUTES", _) if stride == 4 * $words => vertices::<$words>(packed, count),)*
                ("TRIANGLES", 2 | 4) if count.is_multiple_of(3) => meshopt::decode_index_buffer(packed, count).map(narrowed),
                ("INDICES", 2 | 4) => meshopt::decode_index_sequence(packed, count).map(narrowed),
                (mode, _) => return Err(format!("the mode `{mode}` cannot have {count} items of {stride} bytes").into()),
            }
        };
    }
    let unpacked = by_size!(
        1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
        33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
    );
    filtered(
        unpacked.map_err(|_| "its compressed data is damaged")?,
        view["filter"].as_str().unwrap_or("NONE"),
        stride,
    )
}

fn filtered(bytes: Vec<u8>, filter: &str, stride: usize) -> Outcome<Vec<u8>> {
    macro_rules! through {
        ($filter:ident, $number:ty) => {{
            let mut numbers: Vec<$number> =
                bytes.as_chunks().0.iter().map(|it| <$number>::from_le_bytes(*it)).collect();
            meshopt::$filter(numbers.as_chunks_mut().0);
            numbers.into_iter().flat_map(<$number>::to_le_bytes).collect()
        }};
    }
    Ok(match (filter, stride) {
        ("NONE", _) => bytes,
        ("OCTAHEDRAL", 4) => through!(decode_filter_oct, i8),
        ("OCTAHEDRAL", 8) => through!(decode_filter_oct, i16),
        ("QUATERNION", 8) => through!(decode_filter_quat, i16),
        ("COLOR", 4) => through!(decode_filter_color, i8),
        ("COLOR", 8) => through!(decode_filter_color, i16),
        ("EXPONENTIAL", _) if stride.is_multiple_of(4) => {
            let mut words: Vec<_> =
                bytes.as_chunks().0.iter().map(|it| [u32::from_le_bytes(*it)]).collect();
            meshopt::decode_filter_exp(&mut words);
            words.into_iter().flat_map(|[word]| word.to_le_bytes()).collect()
        }
        _ => {
            return Err(format!("the filter `{filter}` cannot have items of {stride} bytes").into());
        }
    })
}
