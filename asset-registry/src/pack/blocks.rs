//! Reads and checks the pieces of a pack, and keeps the blocks that were last used.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::Seals;
use super::piece::Piece;
use super::remote::Remote;
use super::table::Table;
use crate::{Error, Result};

/// About 8 MiB.
const CACHED_BLOCKS: usize = 512;

pub(super) enum Source {
    File(Mutex<File>),
    Memory(Box<dyn AsRef<[u8]> + Send + Sync>),
    Remote(Remote),
}

impl Source {
    /// Callers have bounded the range's size.
    pub(super) fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        match self {
            Source::Memory(bytes) => {
                let part = (**bytes).as_ref().get(range.start as usize..range.end as usize);
                part.map(<[u8]>::to_vec).ok_or(io::ErrorKind::UnexpectedEof.into())
            }
            Source::File(file) => {
                let mut bytes = vec![0; (range.end - range.start) as usize];
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                file.seek(SeekFrom::Start(range.start))?;
                file.read_exact(&mut bytes).map(|()| bytes)
            }
            Source::Remote(remote) => remote.source.read(range),
        }
    }
}

/// A block's number in its pack, and its bytes.
type Unsealed = Arc<(usize, Vec<u8>)>;

/// The block that a reader last used, and its pack's address. The next asset is likely in it too.
#[derive(Default)]
pub(crate) struct Recent(Option<(usize, Unsealed)>);

pub(super) struct Blocks {
    pub(super) path: PathBuf,
    source: Source,
    seals: Seals,
    cache: Box<[Mutex<Option<Unsealed>>]>,
}

impl Blocks {
    /// It has no cache yet.
    pub(super) fn new(path: PathBuf, source: Source, seals: Seals) -> Blocks {
        Blocks { path, source, seals, cache: Box::default() }
    }

    pub(super) fn with_cache_for(self, blocks: usize) -> Blocks {
        let cache = (0..blocks.min(CACHED_BLOCKS)).map(|_| Mutex::default()).collect();
        Blocks { cache, ..self }
    }

    pub(super) fn remote(&self) -> Option<&Remote> {
        if let Source::Remote(remote) = &self.source { Some(remote) } else { None }
    }

    /// Gets pieces that are about to be read in few requests, if the pack is elsewhere.
    pub(super) fn fetch<'a>(&self, pieces: impl Iterator<Item = &'a Piece>) -> Result<()> {
        let Some(remote) = self.remote() else { return Ok(()) };
        let mut missing = remote.missing(pieces);
        while !missing.is_empty() {
            remote.fetch_some(&mut missing).map_err(|error| error.in_file(&self.path))?;
        }
        Ok(())
    }

    /// Reads and checks a piece, past the cache in memory.
    pub(super) fn unsealed(&self, piece: &Piece) -> Result<Vec<u8>> {
        let stored = match &self.source {
            Source::Remote(remote) => remote.stored(piece),
            local => local
                .read(piece.stored.clone())
                .map_err(|cause| Error::io("read the pack", &self.path, &cause)),
        };
        let unsealed =
            stored.and_then(|stored| self.seals.unsealed(stored, &piece.hash, piece.size));
        unsealed.map_err(|error| error.in_file(&self.path))
    }

    fn cached<'r>(&self, table: &Table, index: usize, recent: &'r mut Recent) -> Result<&'r [u8]> {
        let address = std::ptr::from_ref(self).addr();
        let number = table.first_block + index;
        let block = match recent.0.take() {
            Some((pack, block)) if pack == address && block.0 == number => block,
            _ => {
                let mut place = self.cache[number % self.cache.len()]
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner);
                match place.as_ref().filter(|block| block.0 == number) {
                    Some(block) => Arc::clone(block),
                    None => {
                        let bytes = self.unsealed(&table.blocks[index].piece)?;
                        Arc::clone(place.insert(Arc::new((number, bytes))))
                    }
                }
            }
        };
        Ok(&recent.0.insert((address, block)).1.1)
    }

    /// A part of a table's stream that is not empty. Memory grows only as its blocks prove sound.
    pub(super) fn read<'r>(
        &self,
        table: &Table,
        range: Range<u64>,
        recent: &'r mut Recent,
    ) -> Result<Cow<'r, [u8]>> {
        let first = table.block_at(range.start);
        let part = |index: usize| {
            let block = &table.blocks[index];
            let end = range.end.min(block.end()) - block.start;
            range.start.saturating_sub(block.start) as usize..end as usize
        };
        if range.end <= table.blocks[first].end() {
            return Ok(self.cached(table, first, recent)?[part(first)].into());
        }
        let blocks = table.blocks_of(&range);
        self.fetch(blocks.iter().map(|block| &block.piece))?;
        let mut bytes = Vec::new();
        for index in first..first + blocks.len() {
            bytes.extend_from_slice(&self.cached(table, index, recent)?[part(index)]);
        }
        Ok(bytes.into())
    }
}
