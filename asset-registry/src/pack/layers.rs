//! Several packs as one content. Of two assets with one id, the later pack's counts.

use std::path::Path;

use super::blocks::Recent;
use super::{Buffer, BufferReader, Pack};
use crate::store::archive::Archive;
use crate::store::document::Document;
use crate::store::header::Header;
use crate::{Result, Value};

pub(crate) struct Layers(pub(crate) Vec<Pack>);

impl Layers {
    fn find(&self, id: &str, likely: usize) -> Option<(&Pack, usize)> {
        self.0.iter().rev().find_map(|pack| Some((pack, pack.0.contents.find(id, likely)?)))
    }

    /// What the index of each pack says besides its tables, the top one first.
    pub(crate) fn facts(&self) -> impl Iterator<Item = &Value> {
        self.0.iter().rev().map(|pack| &pack.0.contents.facts)
    }

    pub(crate) fn count(&self) -> usize {
        self.0.iter().map(|pack| pack.0.contents.assets.len()).sum()
    }

    pub(crate) fn buffer(&self, buffer: &Buffer) -> Option<BufferReader> {
        let hash = buffer.hash()?;
        self.0.iter().rev().find_map(|pack| {
            Some(BufferReader::packed(pack, pack.0.contents.buffer(hash.as_bytes())?))
        })
    }

    /// Hands an asset's encoding to `read`. `next` is the index to try first, and is moved on.
    #[cfg(feature = "resources")]
    pub(crate) fn with_record<R>(
        &self,
        id: &str,
        (next, recent): &mut (usize, Recent),
        read: impl FnOnce(crate::binary::Decoder<'_>) -> Option<R>,
    ) -> Option<R> {
        let (Pack(pack), index) = self.find(id, *next)?;
        *next = index + 1;
        let bytes = pack.blocks.read(pack.contents.record(index), recent).ok()?;
        read(crate::binary::Decoder::new(&bytes, &pack.contents.keys))
    }
}

impl Archive for Layers {
    fn document(&self, id: &str) -> Option<Result<Document>> {
        self.find(id, 0).map(|(pack, index)| pack.document(index, &mut Recent::default()))
    }

    fn list(&self, found: &mut dyn FnMut(&str, Result<Header>)) {
        let mut recent = Recent::default();
        for pack in &self.0 {
            let contents = &pack.0.contents;
            for (index, row) in contents.assets.iter().enumerate() {
                let package = contents.facts["packages"][row.package as usize]["name"].as_str();
                found(
                    package.unwrap_or_default(),
                    pack.document(index, &mut recent).map(|it| it.header),
                );
            }
        }
    }

    fn path_of(&self, id: &str) -> &Path {
        let pack = self.find(id, 0).map(|(pack, _)| pack).or(self.0.last());
        pack.map_or(Path::new(""), |pack| &pack.0.blocks.path)
    }
}
