//! Cuts assets and buffers into blocks and pages, and writes those.
//!
//! A cut goes by the hash of the name before it and not by a count of bytes. So after a change the
//! cuts soon fall where they did before, and the blocks between them have the same bytes.

use std::io::{self, Read, Write};

use super::Seals;
use super::contents::Page;
use super::header::SIZE;
use super::piece::Piece;
use super::table::{BLOCK, Block, Layout, Row, Table};

/// The usual size of a page's table.
const TABLE: u64 = 6 << 10;
/// What a row takes in a table besides its name.
const ROW: u64 = 4;
/// And what a block takes.
const BLOCK_ROW: u64 = 36;

/// Makes parts that have the size `usual` on average, and from half of that to twice.
struct Cutter {
    usual: u64,
    filled: u64,
}

impl Cutter {
    /// Whether the part ends after an item of this size. `chance` is fixed by the item's name.
    fn ends_after(&mut self, size: u64, chance: u64) -> bool {
        self.filled += size;
        let half = self.usual / 2;
        let ends = self.filled >= 2 * self.usual || (self.filled >= half && chance % half < size);
        if ends {
            self.filled = 0;
        }
        ends
    }
}

pub(super) struct PageWriter<'a, W> {
    out: W,
    seals: &'a Seals,
    layout: Layout,
    /// Where the file ends so far.
    pub(super) offset: u64,
    pages: Vec<Page>,
    table: Table,
    /// The start of the next block.
    waiting: Vec<u8>,
    block_cutter: Cutter,
    page_cutter: Cutter,
    /// What has been added to the table since the page could last have ended.
    table_growth: u64,
}

impl<'a, W: Write> PageWriter<'a, W> {
    /// `out` is past the header. `block` is the usual size of one in a paged layout.
    pub(super) fn new(out: W, seals: &'a Seals, layout: Layout, block: u64) -> PageWriter<'a, W> {
        PageWriter {
            out,
            seals,
            layout,
            offset: SIZE as u64,
            pages: Vec::new(),
            table: Table::default(),
            waiting: Vec::new(),
            block_cutter: Cutter { usual: block, filled: 0 },
            page_cutter: Cutter { usual: TABLE * block / BLOCK as u64, filled: 0 },
            table_growth: 0,
        }
    }

    pub(super) fn piece(&mut self, bytes: &[u8]) -> io::Result<Piece> {
        let stored = self.seals.sealed(bytes);
        self.out.write_all(&stored)?;
        let start = self.offset;
        self.offset += stored.len() as u64;
        Ok(Piece {
            stored: start..self.offset,
            size: bytes.len(),
            hash: blake3::hash(&stored).into(),
        })
    }

    fn end_of_blocks(&self) -> u64 {
        self.table.blocks.last().map_or(0, Block::end)
    }

    fn end_block(&mut self) -> io::Result<()> {
        if !self.waiting.is_empty() {
            let bytes = std::mem::take(&mut self.waiting);
            let block = Block { piece: self.piece(&bytes)?, start: self.end_of_blocks() };
            self.table.blocks.push(block);
            self.table_growth += BLOCK_ROW;
        }
        self.block_cutter.filled = 0;
        Ok(())
    }

    fn end_page(&mut self) -> io::Result<()> {
        self.end_block()?;
        let first_block = self.table.first_block + self.table.blocks.len();
        let table = std::mem::replace(&mut self.table, Table { first_block, ..Table::default() });
        let start = self.pages.last().map_or(SIZE as u64, |last| last.stored.end);
        if self.layout == Layout::Even || !table.assets.is_empty() || !table.buffers.is_empty() {
            self.pages.push(Page::of(table, start..self.offset));
        }
        self.page_cutter.filled = 0;
        Ok(())
    }

    /// In order of id.
    pub(super) fn asset(&mut self, id: &str, package: u32, bytes: &[u8]) -> io::Result<()> {
        let end = self.append(&mut &*bytes, bytes.len() as u64)?;
        self.table.ids.push_str(id);
        self.table.assets.push(Row { id_end: self.table.ids.len() as u32, package, end });
        self.cut_after(id.as_bytes(), bytes.len() as u64)
    }

    /// After the assets, and in order of hash.
    pub(super) fn buffer(
        &mut self,
        hash: [u8; 32],
        data: &mut dyn Read,
        size: u64,
    ) -> io::Result<()> {
        if self.layout == Layout::Paged && !self.table.assets.is_empty() {
            self.end_page()?;
        }
        let end = self.append(data, size)?;
        self.table.buffers.push((hash, end));
        self.cut_after(&hash, size)
    }

    /// Returns where the stream ends then.
    fn append(&mut self, data: &mut dyn Read, size: u64) -> io::Result<u64> {
        if self.layout == Layout::Paged {
            if size < self.block_cutter.usual {
                data.take(size).read_to_end(&mut self.waiting)?;
                return Ok(self.end_of_blocks() + self.waiting.len() as u64);
            }
            // What is large has blocks of its own.
            self.end_block()?;
        }
        while data.take((BLOCK - self.waiting.len()) as u64).read_to_end(&mut self.waiting)? > 0 {
            if self.waiting.len() == BLOCK {
                self.end_block()?;
            }
        }
        Ok(self.end_of_blocks() + self.waiting.len() as u64)
    }

    fn cut_after(&mut self, name: &[u8], size: u64) -> io::Result<()> {
        if self.layout == Layout::Even {
            return Ok(());
        }
        let hash = blake3::hash(name);
        let chance = |number: usize| u64::from_le_bytes(hash.as_bytes().as_chunks().0[number]);
        self.table_growth += name.len() as u64 + ROW;
        if self.block_cutter.ends_after(size, chance(0)) {
            self.end_block()?;
            if self.page_cutter.ends_after(std::mem::take(&mut self.table_growth), chance(1)) {
                self.end_page()?;
            }
        }
        Ok(())
    }

    /// Only pieces of the index may follow.
    pub(super) fn finish_pages(&mut self) -> io::Result<Vec<Page>> {
        self.end_page()?;
        Ok(std::mem::take(&mut self.pages))
    }

    pub(super) fn into_output(self) -> W {
        self.out
    }
}
