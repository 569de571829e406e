//! Large data that stays out of the asset files, and is read as a stream.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::Arc;

use super::Pack;
use super::blocks::BLOCK;
use crate::Asset;

pub(crate) const BUFFER_TYPE: &str = "std.Buffer";
const PREFIX: &str = "blake3:";

/// Names large data by its hash. The default names no data.
///
/// [`Database::add_buffer`](crate::Database::add_buffer) stores the data, and
/// [`Database::open_buffer`](crate::Database::open_buffer) streams it.
#[derive(Asset, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[asset(__std, __internal)]
pub struct Buffer(String);

impl Buffer {
    #[doc(hidden)]
    pub fn of(hash: blake3::Hash) -> Buffer {
        Buffer(format!("{PREFIX}{hash}"))
    }

    pub(crate) fn named(text: &str) -> Buffer {
        Buffer(text.to_owned())
    }

    #[doc(hidden)]
    pub fn hash(&self) -> Option<blake3::Hash> {
        Buffer::hash_in(&self.0)
    }

    pub(crate) fn hash_in(name: &str) -> Option<blake3::Hash> {
        blake3::Hash::from_hex(name.strip_prefix(PREFIX)?).ok()
    }

    /// Whether it names no data.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// As in a file: `blake3:` and the hash.
impl fmt::Display for Buffer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0)
    }
}

/// The data of a [`Buffer`]. From a pack it holds one block at a time, and checks each.
pub struct BufferReader {
    origin: Origin,
    size: u64,
}

enum Origin {
    File(File),
    Memory(io::Cursor<Arc<[u8]>>),
    Pack { pack: Pack, start: u64, position: u64, block: Option<(u64, Vec<u8>)> },
}

impl BufferReader {
    pub(crate) fn is_packed(&self) -> bool {
        matches!(self.origin, Origin::Pack { .. })
    }

    pub(crate) fn loose(file: File) -> io::Result<BufferReader> {
        Ok(BufferReader { size: file.metadata()?.len(), origin: Origin::File(file) })
    }

    pub(crate) fn in_memory(bytes: Arc<[u8]>) -> BufferReader {
        BufferReader { size: bytes.len() as u64, origin: Origin::Memory(io::Cursor::new(bytes)) }
    }

    pub(super) fn packed(pack: &Pack, range: Range<u64>) -> BufferReader {
        let origin =
            Origin::Pack { pack: pack.clone(), start: range.start, position: 0, block: None };
        BufferReader { origin, size: range.end - range.start }
    }

    /// How many bytes it has.
    pub fn size(&self) -> u64 {
        self.size
    }
}

impl Read for BufferReader {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let (pack, start, position, block) = match &mut self.origin {
            Origin::File(file) => return file.read(out),
            Origin::Memory(bytes) => return bytes.read(out),
            Origin::Pack { position, .. } if *position >= self.size => return Ok(0),
            Origin::Pack { pack, start, position, block } => (pack, *start, position, block),
        };
        let (number, offset) = ((start + *position) / BLOCK, (start + *position) % BLOCK);
        let bytes = match block.take().filter(|(own, _)| *own == number) {
            Some((_, bytes)) => bytes,
            None => pack
                .0
                .blocks
                .unsealed(number as usize)
                .map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error))?,
        };
        let count = (&bytes[offset as usize..]).take(self.size - *position).read(out)?;
        (*position, *block) = (*position + count as u64, Some((number, bytes)));
        Ok(count)
    }
}

impl Seek for BufferReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match &mut self.origin {
            Origin::File(file) => return file.seek(to),
            Origin::Memory(bytes) => return bytes.seek(to),
            Origin::Pack { position, .. } => position,
        };
        let new = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => position.checked_add_signed(offset),
        };
        *position = new.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(*position)
    }
}

impl fmt::Debug for BufferReader {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("BufferReader").field("size", &self.size).finish_non_exhaustive()
    }
}
