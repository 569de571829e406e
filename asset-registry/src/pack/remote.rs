//! A pack whose bytes are elsewhere. Each piece is fetched once, checked, and kept by its hash.

use std::collections::VecDeque;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;

use super::damaged;
use super::header::SIZE;
use super::piece::Piece;
use crate::store::loose::{Durability, write_file};
use crate::{Error, ErrorKind, Result};

/// Neighbouring pieces are asked for together, up to this many bytes.
const LARGEST_REQUEST: u64 = 1 << 20;

/// Gives the bytes of a pack that is not on this machine, for [`PackReader::open_source`](super::PackReader::open_source).
///
/// They are checked, so the source need not be trusted.
pub trait PackSource: Send + Sync + 'static {
    /// The bytes in `range`, or those of them that the pack has.
    ///
    /// A source that cannot wait, as in a browser, starts to get them and fails with
    /// [`WouldBlock`](io::ErrorKind::WouldBlock). The call that wanted them then fails with
    /// [`ErrorKind::Busy`], and asks for the same range when it is made again.
    fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>>;
}

pub(super) struct Remote {
    pub(super) source: Box<dyn PackSource>,
    /// As it was when the pack was opened.
    pub(super) header: Vec<u8>,
    /// Without one, pieces stay in `memory`.
    folder: Option<PathBuf>,
    memory: Mutex<HashMap<[u8; 32], Vec<u8>>>,
}

fn unreachable(cause: io::Error) -> Error {
    let kind =
        if cause.kind() == io::ErrorKind::WouldBlock { ErrorKind::Busy } else { ErrorKind::Io };
    Error::new(kind, format!("cannot fetch the pack: {cause}")).caused_by(cause)
}

fn file_in(folder: &Path, piece: &Piece) -> PathBuf {
    let name = blake3::Hash::from(piece.hash).to_hex();
    folder.join(&name[..2]).join(&name[2..])
}

impl Remote {
    pub(super) fn open(source: Box<dyn PackSource>, folder: Option<PathBuf>) -> Result<Remote> {
        let header = source.read(0..SIZE as u64).map_err(unreachable)?;
        Ok(Remote { source, header, folder, memory: Mutex::default() })
    }

    fn memory(&self) -> MutexGuard<'_, HashMap<[u8; 32], Vec<u8>>> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn has(&self, piece: &Piece) -> bool {
        match &self.folder {
            Some(folder) => file_in(folder, piece)
                .metadata()
                .is_ok_and(|file| file.len() == piece.stored_size()),
            None => self.memory().contains_key(&piece.hash),
        }
    }

    /// In the order of the file, and each once.
    pub(super) fn missing<'a>(&self, pieces: impl Iterator<Item = &'a Piece>) -> VecDeque<Piece> {
        let mut pieces: Vec<&Piece> = pieces.collect();
        pieces.sort_by_key(|piece| piece.stored.start);
        pieces.dedup_by_key(|piece| piece.stored.start);
        pieces.into_iter().filter(|piece| !self.has(piece)).cloned().collect()
    }

    /// One that has been damaged on the disk is fetched again.
    pub(super) fn stored(&self, piece: &Piece) -> Result<Vec<u8>> {
        let kept = match &self.folder {
            Some(folder) => std::fs::read(file_in(folder, piece)).ok(),
            None => self.memory().get(&piece.hash).cloned(),
        };
        match kept.filter(|bytes| blake3::hash(bytes) == piece.hash) {
            Some(bytes) => Ok(bytes),
            None => self.fetch(std::slice::from_ref(piece)),
        }
    }

    /// Makes one request, and takes what that has brought out of `missing`. Returns their stored size.
    pub(super) fn fetch_some(&self, missing: &mut VecDeque<Piece>) -> Result<u64> {
        let pieces = missing.make_contiguous();
        let Some(first) = pieces.first() else { return Ok(0) };
        let follows = |pair: &&[Piece]| {
            pair[0].stored.end == pair[1].stored.start
                && pair[1].stored.end - first.stored.start <= LARGEST_REQUEST
        };
        let count = 1 + pieces.windows(2).take_while(follows).count();
        self.fetch(&pieces[..count])?;
        Ok(missing.drain(..count).map(|piece| piece.stored_size()).sum())
    }

    /// `pieces` lie one after the other.
    fn fetch(&self, pieces: &[Piece]) -> Result<Vec<u8>> {
        let start = pieces[0].stored.start;
        let bytes =
            self.source.read(start..pieces[pieces.len() - 1].stored.end).map_err(unreachable)?;
        for piece in pieces {
            let part = bytes
                .get((piece.stored.start - start) as usize..(piece.stored.end - start) as usize);
            match (part.filter(|part| blake3::hash(part) == piece.hash), &self.folder) {
                (Some(part), Some(folder)) => {
                    write_file(&file_in(folder, piece), part, Durability::Loose)?
                }
                (Some(part), None) => _ = self.memory().insert(piece.hash, part.to_vec()),
                (None, _) => return Err(self.explain_mismatch(part.is_none())),
            }
        }
        Ok(bytes)
    }

    fn explain_mismatch(&self, is_short: bool) -> Error {
        match self.source.read(0..SIZE as u64) {
            Ok(header) if header != self.header => Error::new(
                ErrorKind::Conflict,
                "the pack has been replaced since it was opened; open it again",
            ),
            Ok(_) if is_short => damaged("it is cut short"),
            Ok(_) => damaged("a part of it does not have its hash"),
            Err(cause) => unreachable(cause),
        }
    }
}
