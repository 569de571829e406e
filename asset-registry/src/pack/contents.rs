//! A pack's index.
//!
//! It is an encoded value with the platform, the shared keys, the project and the types, and then
//! four tables, each after its length: blocks, assets, ids and buffers. In the stream the assets come
//! first, in order of id, and then the buffers, in order of hash.

use std::ops::Range;

use asset_core::__private::same_name;

use super::blocks::{BLOCK, Block};
use super::header::{Header, SIZE};
use super::seal::OVERHEAD;
use crate::Value;
use crate::binary::{Decoder, Encoder, LONGEST_SHARED_KEY};
use crate::store::text::MAX_FILE_BYTES;

#[derive(Default)]
pub(super) struct Contents {
    pub(super) facts: Value,
    pub(super) keys: Vec<Box<str>>,
    pub(super) assets: Vec<Row>,
    /// All the ids, one after the other.
    pub(super) ids: String,
    /// Each one's hash, and where it ends in the stream.
    pub(super) buffers: Vec<([u8; 32], u64)>,
}

pub(super) struct Row {
    pub(super) id_end: u32,
    /// An index into the packages of `facts`.
    pub(super) package: u32,
    /// In the stream.
    pub(super) end: u64,
}

impl Contents {
    pub(super) fn id(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |before| self.assets[before].id_end);
        &self.ids[start as usize..self.assets[index].id_end as usize]
    }

    /// `likely` is tried first, because assets are often asked for in order.
    pub(super) fn find(&self, id: &str, likely: usize) -> Option<usize> {
        if likely < self.assets.len() && same_name(self.id(likely), id) {
            return Some(likely);
        }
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

    fn start_of(&self, index: usize) -> u64 {
        index.checked_sub(1).map_or(0, |before| self.assets[before].end)
    }

    pub(super) fn record(&self, index: usize) -> Range<u64> {
        self.start_of(index)..self.assets[index].end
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

    pub(super) fn to_bytes(&self, blocks: &[Block]) -> Vec<u8> {
        let mut out = Encoder::default();
        out.value(&self.facts);
        out.value(&self.keys.iter().map(|key| &**key).collect());
        out.length(blocks.len());
        for Block { stored, hash } in blocks {
            out.length((stored.end - stored.start) as usize);
            out.bytes.extend(hash);
        }
        out.length(self.assets.len());
        for (index, row) in self.assets.iter().enumerate() {
            let sizes = [
                self.id(index).len(),
                row.package as usize,
                (row.end - self.start_of(index)) as usize,
            ];
            sizes.into_iter().for_each(|size| out.length(size));
        }
        out.length(self.ids.len());
        out.bytes.extend(self.ids.as_bytes());
        out.length(self.buffers.len());
        self.buffers
            .iter()
            .for_each(|(hash, end)| out.bytes.extend(hash.iter().chain(&end.to_le_bytes())));
        out.bytes
    }

    /// `None` unless every size and order in it is sound, so that nothing later need doubt them.
    pub(super) fn read(bytes: &[u8], header: &Header) -> Option<(Contents, Vec<Block>)> {
        let mut input = Decoder::new(bytes, &[]);
        let facts = input.value()?;
        let keys = input
            .value()?
            .as_list()?
            .iter()
            .map(|it| it.as_str().filter(|key| key.len() <= LONGEST_SHARED_KEY).map(Box::from))
            .collect::<Option<_>>()?;
        let (mut offset, mut blocks) = (SIZE as u64, Vec::new());
        for _ in 0..input.length()? {
            let size =
                input.natural().filter(|size| (1..=BLOCK + OVERHEAD as u64).contains(size))?;
            blocks.push(Block { stored: offset..offset + size, hash: input.array()? });
            offset += size;
        }
        let (packages, mut assets) = (facts["packages"].as_list()?.len() as u64, Vec::new());
        let (mut id_end, mut end) = (0_u32, 0);
        for _ in 0..input.length()? {
            id_end =
                id_end.checked_add(input.natural()?.try_into().ok().filter(|size| *size > 0)?)?;
            let package = input.natural().filter(|it| *it < packages)? as u32;
            end += input.natural().filter(|size| (1..=MAX_FILE_BYTES).contains(size))?;
            assets.push(Row { id_end, package, end });
        }
        let ids = input.text().filter(|ids| ids.len() == id_end as usize)?.to_owned();
        let count = input.length()?;
        let buffer = |_| Some((input.array()?, u64::from_le_bytes(input.array()?)));
        let buffers = (0..count).map(buffer).collect::<Option<_>>()?;
        let contents = Contents { facts, keys, assets, ids, buffers };
        let is_sound = input.rest.is_empty()
            && offset == header.index_offset
            && contents.length().div_ceil(BLOCK) == blocks.len() as u64
            && contents.assets.iter().all(|row| contents.ids.is_char_boundary(row.id_end as usize))
            && (1..contents.assets.len()).all(|index| contents.id(index - 1) < contents.id(index))
            && contents.buffers.is_sorted_by(|left, right| left.0 < right.0)
            && (0..count).all(|index| contents.start_of_buffer(index) <= contents.buffers[index].1);
        is_sound.then_some((contents, blocks))
    }
}
