//! Unpacks WOFF and WOFF2.

use crate::media::Font;
use crate::{Input, Outcome, importer, limits};

/// The most that the decoder of WOFF2 gives.
const MOST_UNPACKED: u64 = 128 << 20;

const LENGTH: usize = 8;
const TABLE_COUNT: usize = 12;
const UNPACKED_LENGTH: usize = 16;
const FIRST_HEADER: usize = 44;
const FIRST_ENTRY: usize = 20;

/// WOFF and WOFF2, which are stored as the TrueType or OpenType font inside.
#[importer(name = "std.woff", extensions("woff", "woff2"), folder = "Media/Fonts")]
fn read_woff(input: &Input<'_>, font: &mut Font) -> Outcome {
    super::read_font(input, font)
}

/// `None` if it is neither, whatever its extension.
pub(super) fn unpacked(input: &Input<'_>, bytes: &[u8]) -> Outcome<Option<Vec<u8>>> {
    // The header of WOFF2 has one more field before those of the two optional blocks.
    let (format, shift) = match bytes.first_chunk() {
        Some(b"wOFF") => ("WOFF", 0),
        Some(b"wOF2") => ("WOFF2", 4),
        _ => return Ok(None),
    };
    let word = |at: usize| {
        let word = bytes.get(at..).and_then(<[u8]>::first_chunk);
        word.map(|word| u64::from(u32::from_be_bytes(*word)))
            .ok_or("it is cut short, in its header")
    };
    let length = word(LENGTH)?;
    let Some(bytes) = bytes.get(..length as usize) else {
        return Err(format!("it is cut short, after {} of {length} bytes", bytes.len()).into());
    };
    limits::check(word(UNPACKED_LENGTH)?, MOST_UNPACKED, "bytes when unpacked")?;
    let unpacked = if format == "WOFF" {
        // The decoder reserves what each table claims, whatever the header says of the sum.
        let tables = 0..(word(TABLE_COUNT)? >> 16) as usize;
        let sizes = tables.map(|table| word(FIRST_HEADER + table * FIRST_ENTRY + 12));
        limits::check(sizes.sum::<Result<_, _>>()?, MOST_UNPACKED, "bytes when unpacked")?;
        wuff::decompress_woff1(bytes)
    } else {
        wuff::decompress_woff2(bytes)
    };
    // The decoder's error says no more than this.
    let unpacked = unpacked.map_err(|_| {
        format!("its {format} directory or compressed tables are damaged, and cannot be unpacked")
    })?;
    for (length_at, block) in
        [(28, "extended metadata, such as its licence,"), (40, "private data")]
    {
        if word(length_at + shift)? > 0 {
            input.warn(format!("its {block} is left out"));
        }
    }
    Ok(Some(unpacked))
}
