//! A pack's index.
//!
//! In format 1 it is one piece: the facts, such as the platform and the types, the shared keys,
//! and one table. A paged pack has a piece for each of those and for each further table, and its
//! index only lists them. A table is then read when it is first needed.

use std::ops::Range;
use std::sync::OnceLock;

use super::blocks::Blocks;
use super::damaged;
use super::header::{Header, LARGEST_INDEX, SIZE};
use super::piece::{Piece, read_piece, write_piece};
use super::table::{Layout, Table};
use crate::binary::{Decoder, Encoder, LONGEST_SHARED_KEY};
use crate::{Error, Result, Value};

/// What an asset takes in a table at least.
const SMALLEST_ROW: usize = 4;

pub(super) struct Contents {
    pub(super) facts: Value,
    pub(super) keys: Vec<Box<str>>,
    pub(super) pages: Vec<Page>,
    /// Each of those has no buffers, and each of these no assets, unless there is only one page.
    asset_pages: Range<usize>,
    buffer_pages: Range<usize>,
}

pub(super) struct Page {
    /// Its first id, or else the hash of its first buffer.
    pub(super) first: Box<[u8]>,
    pub(super) assets: usize,
    pub(super) buffers: usize,
    pub(super) blocks: Range<usize>,
    /// Where its blocks lie.
    pub(super) stored: Range<u64>,
    /// `None` in format 1, where the table is there from the start.
    pub(super) piece: Option<Piece>,
    pub(super) table: OnceLock<Table>,
}

/// Where an asset is in a pack.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place {
    pub(super) page: usize,
    pub(super) row: usize,
}

impl Place {
    #[cfg(feature = "resources")]
    pub(crate) fn next(self) -> Place {
        Place { row: self.row + 1, ..self }
    }
}

impl Page {
    pub(super) fn of(table: Table, stored: Range<u64>) -> Page {
        let first = match table.buffers.first() {
            _ if !table.assets.is_empty() => table.id(0).as_bytes(),
            Some((hash, _)) => hash,
            None => &[],
        };
        Page {
            first: first.into(),
            assets: table.assets.len(),
            buffers: table.buffers.len(),
            blocks: table.first_block..table.first_block + table.blocks.len(),
            stored,
            piece: None,
            table: table.into(),
        }
    }
}

fn senseless() -> Error {
    damaged("its index makes no sense")
}

impl Contents {
    pub(super) fn new(facts: Value, keys: Vec<Box<str>>, pages: Vec<Page>) -> Contents {
        let asset_pages = 0..pages.iter().take_while(|page| page.assets > 0).count();
        let with_buffers = pages.iter().rev().take_while(|page| page.buffers > 0).count();
        let buffer_pages = pages.len() - with_buffers..pages.len();
        Contents { facts, keys, pages, asset_pages, buffer_pages }
    }

    pub(super) fn read(index: &[u8], header: &Header, blocks: &Blocks) -> Result<Contents> {
        if header.layout == Layout::Even {
            return Contents::read_even(index, header).ok_or_else(senseless);
        }
        let (pages, pieces) = read_pages(index, header).ok_or_else(senseless)?;
        blocks.fetch(pieces.iter())?;
        let [keys, facts] = pieces.map(|piece| blocks.unsealed(&piece));
        let keys = Decoder::new(&keys?, &[]).whole().as_ref().and_then(keys_in);
        let facts = Decoder::new(&facts?, &[]).whole();
        let contents = facts.zip(keys).map(|(facts, keys)| Contents::new(facts, keys, pages));
        contents.filter(Contents::is_in_order).ok_or_else(senseless)
    }

    fn read_even(index: &[u8], header: &Header) -> Option<Contents> {
        let mut input = Decoder::new(index, &[]);
        let facts = input.value()?;
        let keys = keys_in(&input.value()?)?;
        let stored = SIZE as u64..header.index_offset;
        let table = Table::read(input, Layout::Even, &stored, facts["packages"].as_list()?.len())?;
        Some(Contents::new(facts, keys, vec![Page::of(table, stored)]))
    }

    fn is_in_order(&self) -> bool {
        let is_sorted = |pages: &Range<usize>| {
            self.pages[pages.clone()].is_sorted_by(|left, right| left.first < right.first)
        };
        self.asset_pages.end == self.buffer_pages.start
            && is_sorted(&self.asset_pages)
            && is_sorted(&self.buffer_pages)
    }

    #[inline]
    pub(super) fn table(&self, page: usize, blocks: &Blocks) -> Result<&Table> {
        self.pages[page].table.get().map_or_else(|| self.read_table(page, blocks), Ok)
    }

    #[cold]
    fn read_table(&self, number: usize, blocks: &Blocks) -> Result<&Table> {
        let page = &self.pages[number];
        let bytes = blocks.unsealed(page.piece.as_ref().expect("it would be read already"))?;
        let packages = self.facts["packages"].as_list().unwrap_or_default().len();
        let table = Table::read(Decoder::new(&bytes, &[]), Layout::Paged, &page.stored, packages);
        let as_page = table.map(|table| {
            Page::of(Table { first_block: page.blocks.start, ..table }, page.stored.clone())
        });
        let table = as_page.filter(|found| self.agrees(number, found));
        let table = table.and_then(|found| found.table.into_inner());
        let table = table.ok_or_else(|| senseless().in_file(&blocks.path))?;
        Ok(page.table.get_or_init(|| table))
    }

    /// Whether a page that was read is as the index lists it, and ends before the next.
    fn agrees(&self, number: usize, found: &Page) -> bool {
        let listed = &self.pages[number];
        let Some(table) = found.table.get() else { return false };
        let last = match table.buffers.last() {
            Some((hash, _)) => hash,
            None if table.assets.is_empty() => return false,
            None => table.id(table.assets.len() - 1).as_bytes(),
        };
        let next = self.pages.get(number + 1).filter(|_| number + 1 != self.buffer_pages.start);
        (found.assets, found.buffers) == (listed.assets, listed.buffers)
            && (&found.first, &found.blocks) == (&listed.first, &listed.blocks)
            && next.is_none_or(|next| *last < *next.first)
    }

    /// The tables of all pages with assets.
    pub(super) fn asset_tables(&self, blocks: &Blocks) -> Result<Vec<&Table>> {
        let unread =
            self.pages[self.asset_pages.clone()].iter().filter(|page| page.table.get().is_none());
        blocks.fetch(unread.filter_map(|page| page.piece.as_ref()))?;
        self.asset_pages.clone().map(|page| self.table(page, blocks)).collect()
    }

    pub(super) fn page_of_asset(&self, id: &str) -> Option<usize> {
        self.page_among(&self.asset_pages, id.as_bytes())
    }

    pub(super) fn page_of_buffer(&self, hash: &[u8; 32]) -> Option<usize> {
        self.page_among(&self.buffer_pages, hash)
    }

    fn page_among(&self, pages: &Range<usize>, key: &[u8]) -> Option<usize> {
        let later = self.pages[pages.clone()].get(1..)?;
        Some(pages.start + later.partition_point(|page| *page.first <= *key))
    }
}

fn keys_in(list: &Value) -> Option<Vec<Box<str>>> {
    let key =
        |key: &Value| key.as_str().filter(|key| key.len() <= LONGEST_SHARED_KEY).map(Box::from);
    list.as_list()?.iter().map(key).collect()
}

/// The index of a paged pack. In the file come the blocks, the tables, and then the two `pieces`.
pub(super) fn write_pages(pages: &[Page], pieces: &[Piece; 2], out: &mut Encoder) {
    out.length(pages.len());
    for page in pages {
        out.length(page.first.len());
        out.bytes.extend(&page.first);
        for count in [page.assets, page.buffers, page.blocks.len()] {
            out.length(count);
        }
        out.bytes.extend((page.stored.end - page.stored.start).to_le_bytes());
    }
    let tables = pages.iter().filter_map(|page| page.piece.as_ref());
    tables.chain(pieces).for_each(|piece| write_piece(piece, out));
}

/// The pages, and the pieces with the keys and the facts.
fn read_pages(index: &[u8], header: &Header) -> Option<(Vec<Page>, [Piece; 2])> {
    let mut input = Decoder::new(index, &[]);
    let mut pages: Vec<Page> = Vec::new();
    let mut offset = SIZE as u64;
    for _ in 0..input.length()? {
        let first = input.sized()?.into();
        let mut count = || input.natural().filter(|count| *count <= LARGEST_INDEX);
        let [assets, buffers, blocks] = [count()?, count()?, count()?].map(|count| count as usize);
        let first_block = pages.last().map_or(0, |last| last.blocks.end);
        let start = offset;
        offset = offset.checked_add(u64::from_le_bytes(input.array()?))?;
        pages.push(Page {
            first,
            assets,
            buffers,
            blocks: first_block..first_block.checked_add(blocks)?,
            stored: start..offset,
            piece: None,
            table: OnceLock::new(),
        });
    }
    let mut room = LARGEST_INDEX as usize;
    let mut next_piece =
        || read_piece(&mut input, &mut offset, room).inspect(|piece| room -= piece.size);
    for page in &mut pages {
        // Memory is reserved by these counts before any table is read.
        let rows = page.assets + page.buffers + page.blocks.len();
        page.piece = Some(next_piece().filter(|piece| rows <= piece.size / SMALLEST_ROW)?);
    }
    let pieces = [next_piece()?, next_piece()?];
    (input.rest.is_empty() && offset == header.index_offset).then_some((pages, pieces))
}
