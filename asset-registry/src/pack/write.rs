//! Writes a pack, a block at a time.

use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::Path;

use super::blocks::{BLOCK, Block};
use super::contents::{Contents, Row};
use super::header::{Header, LARGEST_INDEX, SIZE};
use super::{PackInfo, Seals};
use crate::binary::{Encoder, MOST_VALUES};
use crate::format::{FORMAT, SECOND_FORMAT, is_second_format};
use crate::inherit::instance_links;
use crate::store::loose::Staged;
use crate::store::text::MAX_FILE_BYTES;
use crate::{AssetId, Error, ErrorKind, Result, Value};

/// Their indices then take two bytes at most.
const MOST_SHARED_KEYS: usize = 8192;

/// Takes the assets in order of id, and then the buffers in order of hash. The file appears only
/// when it is finished.
pub(crate) struct Writer<'a> {
    path: &'a Path,
    seals: &'a Seals,
    out: BufWriter<std::fs::File>,
    staged: Staged,
    encoder: Encoder,
    contents: Contents,
    blocks: Vec<Block>,
    /// The start of the next block.
    waiting: Vec<u8>,
    format: u32,
}

impl<'a> Writer<'a> {
    pub(crate) fn create(path: &'a Path, seals: &'a Seals) -> Result<Writer<'a>> {
        let (staged, mut encoder) = (Staged::beside(path)?, Encoder::default());
        encoder.most_keys = MOST_SHARED_KEYS;
        let started =
            staged.file.try_clone().and_then(|mut file| file.write_all(&[0; SIZE]).map(|()| file));
        let out = BufWriter::new(started.map_err(failed(path))?);
        let (contents, blocks, waiting) = Default::default();
        Ok(Writer { path, seals, out, staged, encoder, contents, blocks, waiting, format: FORMAT })
    }

    fn stored_end(&self) -> u64 {
        self.blocks.last().map_or(SIZE as u64, |last| last.stored.end)
    }

    fn end_block(&mut self) -> Result<()> {
        let (stored, start) = (self.seals.sealed(&self.waiting), self.stored_end());
        self.blocks.push(Block {
            stored: start..start + stored.len() as u64,
            hash: blake3::hash(&stored).into(),
        });
        self.waiting.clear();
        self.out.write_all(&stored).map_err(failed(self.path))
    }

    /// Returns where the stream ends then.
    fn append(&mut self, mut bytes: &[u8]) -> Result<u64> {
        while !bytes.is_empty() {
            let part;
            (part, bytes) = bytes.split_at(bytes.len().min(BLOCK as usize - self.waiting.len()));
            self.waiting.extend_from_slice(part);
            if self.waiting.len() == BLOCK as usize {
                self.end_block()?;
            }
        }
        Ok(self.blocks.len() as u64 * BLOCK + self.waiting.len() as u64)
    }

    pub(crate) fn asset(&mut self, id: &AssetId, package: usize, file: &Value) -> Result<()> {
        if is_second_format(file) {
            self.format = SECOND_FORMAT;
        }
        self.encoder.value(file);
        let bytes = std::mem::take(&mut self.encoder.bytes);
        if bytes.len() as u64 > MAX_FILE_BYTES || instance_links(file).1 > MOST_VALUES as u64 {
            let message = format!(
                "it has more than {} MiB or {MOST_VALUES} values; use a `Buffer`",
                MAX_FILE_BYTES >> 20
            );
            return Err(Error::new(ErrorKind::Limit, message).in_asset(id));
        }
        let end = self.append(&bytes)?;
        self.contents.ids.push_str(id.as_str());
        self.contents.assets.push(Row {
            id_end: self.contents.ids.len() as u32,
            package: package as u32,
            end,
        });
        self.check_index_size(self.contents.ids.len())
    }

    pub(crate) fn buffer(&mut self, hash: blake3::Hash, mut data: impl Read) -> Result<()> {
        let (mut hasher, mut part) = (blake3::Hasher::new(), vec![0; BLOCK as usize]);
        let unreadable =
            |cause| Error::new(ErrorKind::Io, format!("cannot read the buffer `{hash}`: {cause}"));
        let end = loop {
            let count = data.read(&mut part).map_err(unreadable)?;
            hasher.update(&part[..count]);
            let end = self.append(&part[..count])?;
            if count == 0 {
                break end;
            }
        };
        if hasher.finalize() != hash {
            return Err(Error::new(
                ErrorKind::Damaged,
                format!("the buffer `{hash}` does not have that hash any longer"),
            ));
        }
        self.contents.buffers.push((hash.into(), end));
        Ok(())
    }

    fn check_index_size(&self, size: usize) -> Result<()> {
        let message = || {
            format!(
                "its index would have more than {} MiB; split it into layers",
                LARGEST_INDEX >> 20
            )
        };
        if size as u64 > LARGEST_INDEX {
            Err(Error::new(ErrorKind::Limit, message()).in_file(self.path))
        } else {
            Ok(())
        }
    }

    pub(crate) fn finish(mut self, facts: Value) -> Result<PackInfo> {
        if !self.waiting.is_empty() {
            self.end_block()?;
        }
        // An older program would keep what an update removes.
        if !facts[super::label::REMOVED].is_null() {
            self.format = SECOND_FORMAT;
        }
        (self.contents.facts, self.contents.keys) = (facts, std::mem::take(&mut self.encoder.keys));
        let index = self.contents.to_bytes(&self.blocks);
        let stored = self.seals.sealed(&index);
        self.check_index_size(index.len().max(stored.len()))?;
        let header = self.seals.finish(Header {
            format: self.format,
            is_signed: false,
            is_encrypted: false,
            index_offset: self.stored_end(),
            index_stored: stored.len() as u64,
            index_unpacked: index.len() as u64,
            index_hash: blake3::hash(&stored).into(),
            signature: [0; 64],
        });
        (self.out.write_all(&stored))
            .and_then(|()| self.out.rewind())
            .and_then(|()| self.out.write_all(&header.to_bytes()))
            .and_then(|()| self.out.flush())
            .map_err(failed(self.path))?;
        self.staged.replace(self.path).map(|()| super::read::info(&header, &self.contents))
    }
}

fn failed(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::io("write the pack", path, &cause)
}
