//! A part of a pack's file that is sealed, checked and fetched as one.

use std::ops::Range;

use super::seal::{BEST_RATIO, OVERHEAD};
use crate::binary::{Decoder, Encoder};

#[derive(Clone)]
pub(crate) struct Piece {
    /// In the file.
    pub(super) stored: Range<u64>,
    /// Once it is unpacked.
    pub(super) size: usize,
    /// Of the stored bytes.
    pub(super) hash: [u8; 32],
}

impl Piece {
    pub(crate) fn stored_size(&self) -> u64 {
        self.stored.end - self.stored.start
    }
}

/// Its place is left out, because an earlier piece that grows would change that.
pub(super) fn write_piece(piece: &Piece, out: &mut Encoder) {
    out.length(piece.stored_size() as usize);
    out.length(piece.size);
    out.bytes.extend(piece.hash);
}

/// The piece that lies at `offset`, which moves past it.
pub(super) fn read_piece(
    input: &mut Decoder<'_>,
    offset: &mut u64,
    largest: usize,
) -> Option<Piece> {
    let stored_size = input.natural()?;
    let size = input.natural().filter(|size| (1..=largest as u64).contains(size))?;
    if !(size / BEST_RATIO as u64..=size + OVERHEAD as u64).contains(&stored_size) {
        return None;
    }
    let start = std::mem::replace(offset, offset.checked_add(stored_size)?);
    Some(Piece { stored: start..*offset, size: size as usize, hash: input.array()? })
}
