//! A pack's assets and buffers are one stream of bytes, cut into blocks that are each sealed alone.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::Seals;
use crate::{Error, Result};

/// Small, because reading one asset means hashing and unpacking its whole block.
pub(super) const BLOCK: u64 = 16 << 10;
/// 8 MiB.
const CACHED_BLOCKS: usize = 512;

pub(super) enum Source {
    File(Mutex<File>),
    Memory(Box<dyn AsRef<[u8]> + Send + Sync>),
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
        }
    }
}

pub(super) struct Block {
    pub(super) stored: Range<u64>,
    pub(super) hash: [u8; 32],
}

/// A block's bytes, and which it is.
type Unsealed = Arc<(usize, Vec<u8>)>;

/// The block that a reader last used, and its pack's address. The next asset is likely in it too.
#[derive(Default)]
pub(crate) struct Recent(Option<(usize, Unsealed)>);

pub(super) struct Blocks {
    pub(super) path: PathBuf,
    source: Source,
    seals: Seals,
    all: Vec<Block>,
    /// Of the stream.
    length: u64,
    cache: Box<[Mutex<Option<Unsealed>>]>,
}

impl Blocks {
    pub(super) fn new(
        path: PathBuf,
        source: Source,
        seals: Seals,
        all: Vec<Block>,
        length: u64,
    ) -> Blocks {
        let cache = (0..all.len().min(CACHED_BLOCKS)).map(|_| Mutex::default()).collect();
        Blocks { path, source, seals, all, length, cache }
    }

    pub(super) fn count(&self) -> usize {
        self.all.len()
    }

    /// Reads and checks a block, past the cache.
    pub(super) fn unsealed(&self, number: usize) -> Result<Vec<u8>> {
        let Block { stored, hash } = &self.all[number];
        let stored = self
            .source
            .read(stored.clone())
            .map_err(|cause| Error::io("read the pack", &self.path, &cause))?;
        let size = BLOCK.min(self.length - number as u64 * BLOCK) as usize;
        self.seals.unsealed(stored, hash, size).map_err(|error| error.in_file(&self.path))
    }

    fn cached<'r>(&self, number: usize, recent: &'r mut Recent) -> Result<&'r [u8]> {
        let address = std::ptr::from_ref(self).addr();
        let block = match recent.0.take() {
            Some((pack, block)) if pack == address && block.0 == number => block,
            _ => {
                let mut place = self.cache[number % self.cache.len()]
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner);
                match place.as_ref().filter(|block| block.0 == number) {
                    Some(block) => Arc::clone(block),
                    None => Arc::clone(place.insert(Arc::new((number, self.unsealed(number)?)))),
                }
            }
        };
        Ok(&recent.0.insert((address, block)).1.1)
    }

    /// A part of the stream that is not empty. Memory grows only as its blocks prove sound.
    pub(super) fn read<'r>(
        &self,
        range: Range<u64>,
        recent: &'r mut Recent,
    ) -> Result<Cow<'r, [u8]>> {
        let (first, last) = (range.start / BLOCK, (range.end - 1) / BLOCK);
        let part = |number: u64| {
            let start = number * BLOCK;
            range.start.saturating_sub(start) as usize..(range.end - start).min(BLOCK) as usize
        };
        if first == last {
            return Ok(self.cached(first as usize, recent)?[part(first)].into());
        }
        let mut bytes = Vec::new();
        for number in first..=last {
            bytes.extend_from_slice(&self.cached(number as usize, recent)?[part(number)]);
        }
        Ok(bytes.into())
    }
}
