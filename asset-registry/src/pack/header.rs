//! The start of a pack. After it come the blocks, and then the index.
//!
//! The header has the hash of the index, which leads to the hash of each piece. So the header's own
//! hash covers every byte, and a signature of it does too.

use super::damaged;
use super::piece::Piece;
use super::table::Layout;
use crate::binary::Decoder;
use crate::format::{FORMAT, check_format};
use crate::{Error, ErrorKind, Result, Value};

const MAGIC: [u8; 8] = *b"ASSETPAK";
const SIGNED: u32 = 1;
const ENCRYPTED: u32 = 2;
const PAGED: u32 = 4;
pub(super) const SIZE: usize = 8 + 4 + 4 + 3 * 8 + 32 + 64 + 32;
/// For the index, stored or unpacked. That is some millions of assets.
pub(super) const LARGEST_INDEX: u64 = 128 << 20;

#[derive(Clone)]
pub(super) struct Header {
    pub(super) format: u32,
    pub(super) layout: Layout,
    pub(super) is_signed: bool,
    pub(super) is_encrypted: bool,
    pub(super) index_offset: u64,
    pub(super) index_stored: u64,
    pub(super) index_unpacked: u64,
    pub(super) index_hash: [u8; 32],
    /// Zeros if there is none.
    pub(super) signature: [u8; 64],
}

impl Header {
    /// The part that is signed.
    pub(super) fn claims(&self) -> Vec<u8> {
        let flags = u32::from(self.is_signed) * SIGNED
            + u32::from(self.is_encrypted) * ENCRYPTED
            + u32::from(self.layout == Layout::Paged) * PAGED;
        let sizes =
            [self.index_offset, self.index_stored, self.index_unpacked].map(u64::to_le_bytes);
        [
            &MAGIC[..],
            &self.format.to_le_bytes(),
            &flags.to_le_bytes(),
            sizes.as_flattened(),
            &self.index_hash,
        ]
        .concat()
    }

    pub(super) fn hash(&self) -> blake3::Hash {
        blake3::Hasher::new().update(&self.claims()).update(&self.signature).finalize()
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        [&self.claims()[..], &self.signature, self.hash().as_bytes()].concat()
    }

    pub(super) fn index(&self) -> Piece {
        Piece {
            stored: self.index_offset..self.index_offset + self.index_stored,
            size: self.index_unpacked as usize,
            hash: self.index_hash,
        }
    }

    /// `bytes` are the start of a file, whose `size` may be unknown.
    pub(super) fn read(bytes: &[u8], size: Option<u64>) -> Result<Header> {
        let mut input = Decoder::new(bytes, &[]);
        if input.array() != Some(MAGIC) {
            return Err(Error::new(ErrorKind::Damaged, "this is no pack, or its start is damaged"));
        }
        let format = input.array().map_or(FORMAT, u32::from_le_bytes).max(FORMAT);
        check_format(&Value::object([("format", format.into())]))?;
        let mut fields = || {
            let flags = u32::from_le_bytes(input.array()?);
            Some(Header {
                format,
                layout: if flags & PAGED == 0 { Layout::Even } else { Layout::Paged },
                is_signed: flags & SIGNED != 0,
                is_encrypted: flags & ENCRYPTED != 0,
                index_offset: u64::from_le_bytes(input.array()?),
                index_stored: u64::from_le_bytes(input.array()?),
                index_unpacked: u64::from_le_bytes(input.array()?),
                index_hash: input.array()?,
                signature: input.array()?,
            })
        };
        let header =
            fields().filter(|_| bytes.len() == SIZE).ok_or_else(|| damaged("it is cut short"))?;
        match (header.index_offset.checked_add(header.index_stored), size) {
            _ if header.to_bytes() != bytes => Err(damaged("its header was altered")),
            (Some(end), Some(size)) if end < size => Err(damaged("something was appended to it")),
            (Some(end), _) if size.is_none_or(|size| end == size) => Ok(header),
            (_, Some(size)) => Err(damaged(&format!("it is cut short, at {size} bytes"))),
            (_, None) => Err(damaged("it is cut short")),
        }
    }
}
