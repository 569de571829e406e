//! What is still to be fetched of packs that are elsewhere.

use std::collections::VecDeque;
use std::fmt;

use super::Pack;
use super::piece::Piece;
use crate::Result;

/// The bytes that some assets still need. [`Database::download`](crate::Database::download) makes one.
///
/// It can be moved to another thread. What it has fetched stays if it is dropped.
#[must_use = "nothing is fetched until `fetch_next` is called"]
pub struct Download {
    missing: Vec<(Pack, VecDeque<Piece>)>,
    total: u64,
    remaining: u64,
}

impl Download {
    /// Of those of these buffers that the packs have.
    pub(crate) fn of(packs: &[Pack], buffers: &[blake3::Hash]) -> Result<Download> {
        let mut wanted: Vec<Vec<&Piece>> = vec![Vec::new(); packs.len()];
        for hash in buffers {
            for level in super::buffer_search_order(packs) {
                if let Some((table, range)) = packs[level].find_buffer(*hash)? {
                    wanted[level].extend(table.blocks_of(&range).iter().map(|block| &block.piece));
                    break;
                }
            }
        }
        let lacking = |(pack, pieces): (&Pack, Vec<&Piece>)| {
            Some((pack.clone(), pack.0.blocks.remote()?.missing(pieces.into_iter())))
        };
        let missing: Vec<_> = packs.iter().zip(wanted).filter_map(lacking).collect();
        let total = missing.iter().flat_map(|(_, pieces)| pieces).map(Piece::stored_size).sum();
        Ok(Download { missing, total, remaining: total })
    }

    /// How many bytes were missing when it was made.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// How many of those it has not fetched yet.
    pub fn remaining(&self) -> u64 {
        self.remaining
    }

    /// Fetches about a mebibyte at most, and says whether more remains. After an error it can be called again.
    pub fn fetch_next(&mut self) -> Result<bool> {
        if let Some((pack, pieces)) = self.missing.iter_mut().find(|(_, pieces)| !pieces.is_empty())
            && let Some(remote) = pack.0.blocks.remote()
        {
            self.remaining -=
                remote.fetch_some(pieces).map_err(|error| error.in_file(pack.path()))?;
        }
        Ok(self.remaining > 0)
    }
}

impl fmt::Debug for Download {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Download({} of {} bytes remain)", self.remaining, self.total)
    }
}
