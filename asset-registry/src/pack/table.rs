//! One page of a pack's index: some blocks, and the assets and buffers in them.
//!
//! The blocks of a page make one stream. Its assets come first, in order of id, and then its
//! buffers, in order of hash. It is written as four lists: blocks, assets, ids and buffers.

use std::ops::Range;

use asset_core::__private::same_name;

use super::piece::{Piece, read_piece, write_piece};
use super::seal::OVERHEAD;
use crate::binary::{Decoder, Encoder};
use crate::store::text::MAX_FILE_BYTES;

/// Small, because reading one asset means hashing and unpacking its whole block.
pub(super) const BLOCK: usize = 16 << 10;
const LARGEST_BLOCK: usize = 4 * BLOCK;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    /// Format 1 has one page, whose stream is cut at every `BLOCK` bytes.
    Even,
    /// Blocks and pages end where the content says, so that most of them outlast a change.
    Paged,
}

pub(super) struct Block {
    pub(super) piece: Piece,
    /// In the stream.
    pub(super) start: u64,
}

impl Block {
    pub(super) fn end(&self) -> u64 {
        self.start + self.piece.size as u64
    }
}

#[derive(Default)]
pub(super) struct Table {
    pub(super) blocks: Vec<Block>,
    /// How many blocks the pages before it have.
    pub(super) first_block: usize,
    pub(super) assets: Vec<Row>,
    /// All the ids, one after the other.
    pub(super) ids: String,
    /// Each one's hash, and where it ends in the stream.
    pub(super) buffers: Vec<([u8; 32], u64)>,
}

pub(super) struct Row {
    pub(super) id_end: u32,
    /// An index into the pack's packages.
    pub(super) package: u32,
    /// In the stream.
    pub(super) end: u64,
}

impl Table {
    pub(super) fn id(&self, row: usize) -> &str {
        let start = row.checked_sub(1).map_or(0, |before| self.assets[before].id_end);
        &self.ids[start as usize..self.assets[row].id_end as usize]
    }

    pub(super) fn has_at(&self, row: usize, id: &str) -> bool {
        row < self.assets.len() && same_name(self.id(row), id)
    }

    pub(super) fn find(&self, id: &str) -> Option<usize> {
        let mut range = 0..self.assets.len();
        while !range.is_empty() {
            let middle = range.start + range.len() / 2;
            match self.id(middle).cmp(id) {
                std::cmp::Ordering::Less => range.start = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle),
                std::cmp::Ordering::Greater => range.end = middle,
            }
        }
        None
    }

    fn start_of(&self, row: usize) -> u64 {
        row.checked_sub(1).map_or(0, |before| self.assets[before].end)
    }

    pub(super) fn record(&self, row: usize) -> Range<u64> {
        self.start_of(row)..self.assets[row].end
    }

    fn start_of_buffer(&self, index: usize) -> u64 {
        index
            .checked_sub(1)
            .map_or(self.start_of(self.assets.len()), |before| self.buffers[before].1)
    }

    pub(super) fn buffer(&self, hash: &[u8; 32]) -> Option<Range<u64>> {
        let index = self.buffers.binary_search_by_key(&hash, |(own, _)| own).ok()?;
        Some(self.start_of_buffer(index)..self.buffers[index].1)
    }

    /// Of the stream.
    pub(super) fn length(&self) -> u64 {
        self.start_of_buffer(self.buffers.len())
    }

    /// The number of the block that has this place of the stream.
    pub(super) fn block_at(&self, place: u64) -> usize {
        self.blocks.partition_point(|block| block.end() <= place)
    }

    pub(super) fn blocks_of(&self, part: &Range<u64>) -> &[Block] {
        if part.is_empty() {
            return &[];
        }
        &self.blocks[self.block_at(part.start)..=self.block_at(part.end - 1)]
    }

    /// The share that a part of the stream has in the stored size of its blocks.
    pub(super) fn stored_size(&self, part: &Range<u64>) -> u64 {
        let share = |block: &Block| {
            let stored_up_to = |place: u64| {
                let within = place.clamp(block.start, block.end()) - block.start;
                within * block.piece.stored_size() / block.piece.size as u64
            };
            stored_up_to(part.end) - stored_up_to(part.start)
        };
        self.blocks_of(part).iter().map(share).sum()
    }

    pub(super) fn write(&self, layout: Layout, out: &mut Encoder) {
        out.length(self.blocks.len());
        for Block { piece, .. } in &self.blocks {
            if layout == Layout::Paged {
                write_piece(piece, out);
            } else {
                out.length(piece.stored_size() as usize);
                out.bytes.extend(piece.hash);
            }
        }
        out.length(self.assets.len());
        for (index, row) in self.assets.iter().enumerate() {
            out.length(self.id(index).len());
            out.length(row.package as usize);
            out.length((row.end - self.start_of(index)) as usize);
        }
        out.length(self.ids.len());
        out.bytes.extend(self.ids.as_bytes());
        out.length(self.buffers.len());
        for (hash, end) in &self.buffers {
            out.bytes.extend(hash.iter().chain(&end.to_le_bytes()));
        }
    }

    /// `None` unless every size and order in it is sound, so that nothing later need doubt them.
    /// Its blocks must fill `stored`.
    pub(super) fn read(
        mut input: Decoder<'_>,
        layout: Layout,
        stored: &Range<u64>,
        packages: usize,
    ) -> Option<Table> {
        let mut table = Table::default();
        let mut offset = stored.start;
        for _ in 0..input.length()? {
            let piece = match layout {
                Layout::Paged => read_piece(&mut input, &mut offset, LARGEST_BLOCK)?,
                Layout::Even => read_even_block(&mut input, &mut offset)?,
            };
            let start = table.blocks.last().map_or(0, Block::end);
            table.blocks.push(Block { piece, start });
        }
        let mut id_end = 0_u32;
        let mut end = 0;
        for _ in 0..input.length()? {
            id_end =
                id_end.checked_add(input.natural()?.try_into().ok().filter(|size| *size > 0)?)?;
            let package = input.natural().filter(|package| *package < packages as u64)? as u32;
            end += input.natural().filter(|size| (1..=MAX_FILE_BYTES).contains(size))?;
            table.assets.push(Row { id_end, package, end });
        }
        table.ids = input.text().filter(|ids| ids.len() == id_end as usize)?.to_owned();
        for _ in 0..input.length()? {
            table.buffers.push((input.array()?, u64::from_le_bytes(input.array()?)));
        }
        let length = table.length();
        if let Some(last) = table.blocks.last_mut().filter(|_| layout == Layout::Even) {
            let rest = length.checked_sub(last.start)?;
            last.piece.size = Some(rest).filter(|rest| (1..=BLOCK as u64).contains(rest))? as usize;
        }
        (input.rest.is_empty() && offset == stored.end && table.is_sound()).then_some(table)
    }

    fn is_sound(&self) -> bool {
        let mut buffers = self.buffers.iter().enumerate();
        self.blocks.last().map_or(0, Block::end) == self.length()
            && self.assets.iter().all(|row| self.ids.is_char_boundary(row.id_end as usize))
            && (1..self.assets.len()).all(|row| self.id(row - 1) < self.id(row))
            && self.buffers.is_sorted_by(|left, right| left.0 < right.0)
            && buffers.all(|(index, (_, end))| self.start_of_buffer(index) <= *end)
    }
}

fn read_even_block(input: &mut Decoder<'_>, offset: &mut u64) -> Option<Piece> {
    let size = input.natural().filter(|size| (1..=(BLOCK + OVERHEAD) as u64).contains(size))?;
    *offset += size;
    Some(Piece { stored: *offset - size..*offset, size: BLOCK, hash: input.array()? })
}
