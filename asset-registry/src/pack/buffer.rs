//! Large data that stays out of the asset files, and is read as a stream.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::Arc;

use super::Pack;
use crate::{Asset, Error, ErrorKind};

pub(crate) const BUFFER_TYPE: &str = "std.Buffer";
const PREFIX: &str = "blake3:";
/// How much of a buffer is fetched at once from a pack that is elsewhere.
const READ_AHEAD: u64 = 1 << 20;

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
    Pack(Packed),
}

struct Packed {
    pack: Pack,
    page: usize,
    /// In the stream of that page.
    range: Range<u64>,
    position: u64,
    /// Where the block that was last read starts, and its bytes.
    block: (u64, Vec<u8>),
}

impl Packed {
    fn read(&mut self, out: &mut [u8]) -> crate::Result<usize> {
        let place = self.range.start.saturating_add(self.position);
        if place >= self.range.end {
            return Ok(0);
        }
        if !(self.block.0..self.block.0 + self.block.1.len() as u64).contains(&place) {
            self.block = self.block_at(place)?;
        }
        let rest = &self.block.1[(place - self.block.0) as usize..];
        let count = ((self.range.end - place).min(rest.len() as u64) as usize).min(out.len());
        out[..count].copy_from_slice(&rest[..count]);
        self.position += count as u64;
        Ok(count)
    }

    fn block_at(&self, place: u64) -> crate::Result<(u64, Vec<u8>)> {
        let blocks = &self.pack.0.blocks;
        let ahead =
            self.pack.table(self.page)?.blocks_of(&(place..self.range.end.min(place + READ_AHEAD)));
        if blocks.remote().is_some_and(|remote| !remote.has(&ahead[0].piece)) {
            blocks.fetch(ahead.iter().map(|block| &block.piece))?;
        }
        Ok((ahead[0].start, blocks.unsealed(&ahead[0].piece)?))
    }
}

fn as_io_error(error: Error) -> io::Error {
    let is_busy = error.kind() == ErrorKind::Busy;
    io::Error::new(
        if is_busy { io::ErrorKind::WouldBlock } else { io::ErrorKind::InvalidData },
        error,
    )
}

impl BufferReader {
    pub(crate) fn is_packed(&self) -> bool {
        matches!(self.origin, Origin::Pack(_))
    }

    pub(crate) fn loose(file: File) -> io::Result<BufferReader> {
        Ok(BufferReader { size: file.metadata()?.len(), origin: Origin::File(file) })
    }

    pub(crate) fn in_memory(bytes: Arc<[u8]>) -> BufferReader {
        BufferReader { size: bytes.len() as u64, origin: Origin::Memory(io::Cursor::new(bytes)) }
    }

    pub(super) fn packed(pack: &Pack, page: usize, range: Range<u64>) -> BufferReader {
        let size = range.end - range.start;
        let packed =
            Packed { pack: pack.clone(), page, range, position: 0, block: (0, Vec::new()) };
        BufferReader { origin: Origin::Pack(packed), size }
    }

    /// How many bytes it has.
    pub fn size(&self) -> u64 {
        self.size
    }
}

impl Read for BufferReader {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        match &mut self.origin {
            Origin::File(file) => file.read(out),
            Origin::Memory(bytes) => bytes.read(out),
            Origin::Pack(packed) => packed.read(out).map_err(as_io_error),
        }
    }
}

impl Seek for BufferReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match &mut self.origin {
            Origin::File(file) => return file.seek(to),
            Origin::Memory(bytes) => return bytes.seek(to),
            Origin::Pack(packed) => &mut packed.position,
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
