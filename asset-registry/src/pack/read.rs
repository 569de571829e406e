//! Opens and checks one pack.

use std::fmt;
use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::blocks::{Blocks, Recent, Source};
use super::contents::{Contents, Place};
use super::header::{Header, LARGEST_INDEX, SIZE};
use super::label::Label;
use super::remote::Remote;
use super::table::Table;
use super::{BufferReader, PackInfo, PackSource, Seals, damaged};
use crate::binary::Decoder;
use crate::store::document::Document;
use crate::{Error, ErrorKind, Result, Value};

/// An open pack. Copies share it.
///
/// Opening checks the header and the index. Each further part is checked when it is read.
#[derive(Clone)]
pub struct Pack(pub(super) Arc<Parts>);

pub(super) struct Parts {
    header: Header,
    is_verified: bool,
    pub(super) contents: Contents,
    pub(super) blocks: Blocks,
}

/// The keys to open a pack with. [`Pack::reader`] makes one.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct PackReader {
    seals: Seals,
    cache_folder: Option<PathBuf>,
}

impl PackReader {
    /// Refuses a pack that this key's owner has not signed.
    #[cfg(feature = "crypto")]
    pub fn signed_by(mut self, key: super::PublicKey) -> PackReader {
        self.seals.public = Some(key);
        self
    }

    /// Decrypts the pack, and refuses one that is not encrypted with this key.
    #[cfg(feature = "crypto")]
    pub fn decrypt(mut self, key: super::EncryptionKey) -> PackReader {
        self.seals.encryption = Some(key);
        self
    }

    /// Opens a file, and keeps it open.
    pub fn open(&self, file: impl AsRef<Path>) -> Result<Pack> {
        let path = std::path::absolute(&file).unwrap_or_else(|_| file.as_ref().to_owned());
        // Checked before opening, which would block on a named pipe.
        let opened = path.metadata().and_then(|facts| match facts.is_file() {
            true => File::open(&path).and_then(|file| Ok((file.metadata()?.len(), file))),
            false => Err(std::io::Error::other("it is no ordinary file")),
        });
        let (size, file) = opened.map_err(|cause| Error::io("read the pack", &path, &cause))?;
        self.read_local(Source::File(file.into()), size, path.clone())
            .map_err(|error| error.in_file(&path))
    }

    /// Opens a pack in memory, such as a `Vec<u8>` or what `include_bytes!` gives.
    pub fn open_bytes(&self, bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Pack> {
        let size = bytes.as_ref().len() as u64;
        self.read_local(Source::Memory(Box::new(bytes)), size, "(pack in memory)".into())
    }

    /// Keeps what is fetched of packs that are elsewhere in this folder, and not in memory.
    ///
    /// Parts are kept by their hash, so a new version of a pack needs only those that have changed.
    pub fn cache_folder(self, folder: impl Into<PathBuf>) -> PackReader {
        PackReader { cache_folder: Some(folder.into()), ..self }
    }

    /// Opens a pack on a web server that serves ranges. Its parts are fetched as they are used.
    #[cfg(feature = "http")]
    pub fn open_url(&self, url: &str) -> Result<Pack> {
        self.open_source(&crate::http::shown_url(url), super::web::Web::new(url))
    }

    /// Opens a pack whose parts `source` gives as they are used. Messages call it by `name`.
    pub fn open_source(&self, name: &str, source: impl PackSource) -> Result<Pack> {
        let open = || {
            let remote = Remote::open(Box::new(source), self.cache_folder.clone())?;
            self.read(Header::read(&remote.header, None)?, Source::Remote(remote), name.into())
        };
        open().map_err(|error| error.in_file(Path::new(name)))
    }

    fn read_local(&self, source: Source, size: u64, path: PathBuf) -> Result<Pack> {
        let start = source.read(0..size.min(SIZE as u64));
        let start = start.map_err(|cause| Error::io("read the pack", &path, &cause))?;
        self.read(Header::read(&start, Some(size))?, source, path)
    }

    fn read(&self, header: Header, source: Source, path: PathBuf) -> Result<Pack> {
        self.seals.check(&header)?;
        if header.index_stored.max(header.index_unpacked) > LARGEST_INDEX {
            return Err(Error::new(
                ErrorKind::Limit,
                format!("its index claims more than {} MiB", LARGEST_INDEX >> 20),
            ));
        }
        let blocks = Blocks::new(path, source, self.seals.clone());
        let contents = Contents::read(&blocks.unsealed(&header.index())?, &header, &blocks)?;
        let blocks = blocks.with_cache_for(contents.pages.last().map_or(0, |last| last.blocks.end));
        let is_verified = self.seals.checks_signature();
        Ok(Pack(Arc::new(Parts { header, is_verified, contents, blocks })))
    }
}

impl Pack {
    /// Opens a file that needs no key. A signature that it has is not checked.
    pub fn open(file: impl AsRef<Path>) -> Result<Pack> {
        Pack::reader().open(file)
    }

    /// For a pack that is signed, encrypted, in memory or elsewhere.
    pub fn reader() -> PackReader {
        PackReader::default()
    }

    /// What it holds.
    pub fn info(&self) -> PackInfo {
        info(&self.0.header, &self.0.contents)
    }

    /// Whether it was opened with `signed_by`, and so is that key's owner's.
    pub fn is_verified(&self) -> bool {
        self.0.is_verified
    }

    /// Reads every byte and checks it against its hash, and checks that every asset decodes.
    pub fn verify(&self) -> Result<()> {
        let Parts { contents, blocks, .. } = &*self.0;
        blocks.fetch(contents.pages.iter().filter_map(|page| page.piece.as_ref()))?;
        let tables: Vec<&Table> =
            (0..contents.pages.len()).map(|page| self.table(page)).collect::<Result<_>>()?;
        let pieces = || tables.iter().flat_map(|table| &table.blocks).map(|block| &block.piece);
        blocks.fetch(pieces())?;
        pieces().try_for_each(|piece| blocks.unsealed(piece).map(drop))?;
        let mut recent = Recent::default();
        for (page, table) in tables.iter().enumerate() {
            for row in 0..table.assets.len() {
                self.document(Place { page, row }, &mut recent)?;
            }
        }
        Ok(())
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0.blocks.path
    }

    pub(crate) fn facts(&self) -> &Value {
        &self.0.contents.facts
    }

    pub(crate) fn asset_count(&self) -> usize {
        self.0.contents.pages.iter().map(|page| page.assets).sum()
    }

    #[inline]
    pub(super) fn table(&self, page: usize) -> Result<&Table> {
        self.0.contents.table(page, &self.0.blocks)
    }

    /// In order.
    pub(crate) fn ids(&self) -> Result<impl Iterator<Item = (&str, Place)>> {
        let tables = self.0.contents.asset_tables(&self.0.blocks)?.into_iter().enumerate();
        Ok(tables.flat_map(|(page, table)| {
            (0..table.assets.len()).map(move |row| (table.id(row), Place { page, row }))
        }))
    }

    /// Gets these assets in few requests, if the pack is elsewhere.
    pub(crate) fn fetch_assets(&self, places: impl Iterator<Item = Place>) -> Result<()> {
        let mut pieces = Vec::new();
        for Place { page, row } in places {
            let table = self.table(page)?;
            pieces.extend(table.blocks_of(&table.record(row)).iter().map(|block| &block.piece));
        }
        self.0.blocks.fetch(pieces.into_iter())
    }

    pub(crate) fn is_elsewhere(&self) -> bool {
        self.0.blocks.remote().is_some()
    }

    pub(crate) fn package_at(&self, Place { page, row }: Place) -> Option<&str> {
        let number = self.table(page).ok()?.assets[row].package;
        self.facts()["packages"][number as usize]["name"].as_str()
    }

    /// `likely` is tried first, because assets are often asked for in order.
    #[inline]
    pub(crate) fn find(&self, id: &str, likely: Place) -> Result<Option<Place>> {
        let contents = &self.0.contents;
        let table = contents.pages.get(likely.page).and_then(|page| page.table.get());
        if table.is_some_and(|table| table.has_at(likely.row, id)) {
            return Ok(Some(likely));
        }
        let Some(page) = contents.page_of_asset(id) else { return Ok(None) };
        Ok(self.table(page)?.find(id).map(|row| Place { page, row }))
    }

    pub(super) fn find_buffer(&self, hash: blake3::Hash) -> Result<Option<(&Table, Range<u64>)>> {
        let Some(page) = self.0.contents.page_of_buffer(hash.as_bytes()) else { return Ok(None) };
        let table = self.table(page)?;
        Ok(table.buffer(hash.as_bytes()).map(|range| (table, range)))
    }

    pub(crate) fn buffer(&self, hash: blake3::Hash) -> Result<Option<BufferReader>> {
        let found = self.0.contents.page_of_buffer(hash.as_bytes()).zip(self.find_buffer(hash)?);
        Ok(found.map(|(page, (_, range))| BufferReader::packed(self, page, range)))
    }

    /// An asset's encoding. One that spans blocks is put together in `spare`.
    #[cfg(feature = "resources")]
    pub(crate) fn decoder<'a>(
        &'a self,
        Place { page, row }: Place,
        recent: &'a mut Recent,
        spare: &'a mut Vec<u8>,
    ) -> Option<Decoder<'a>> {
        let Parts { contents, blocks, .. } = &*self.0;
        let table = contents.pages[page].table.get()?;
        let bytes = match blocks.read(table, table.record(row), recent).ok()? {
            std::borrow::Cow::Borrowed(bytes) => bytes,
            std::borrow::Cow::Owned(bytes) => {
                *spare = bytes;
                spare
            }
        };
        Some(Decoder::new(bytes, &contents.keys))
    }

    pub(crate) fn document(
        &self,
        Place { page, row }: Place,
        recent: &mut Recent,
    ) -> Result<Document> {
        let Parts { contents, blocks, .. } = &*self.0;
        let table = self.table(page)?;
        let id = table.id(row);
        let file =
            Decoder::new(&blocks.read(table, table.record(row), recent)?, &contents.keys).whole();
        let header = file.as_ref().and_then(|file| crate::store::header::Header::read(file).ok());
        let (header, file) =
            header.filter(|header| header.id == id).zip(file).ok_or_else(|| {
                damaged("an asset does not decode").in_asset(&id.into()).in_file(&blocks.path)
            })?;
        Ok(Document { header, file, origin: None, attached: None, found_attached: None })
    }
}

pub(super) fn info(header: &Header, contents: &Contents) -> PackInfo {
    let Label { name, version, requires, after } = Label::read(&contents.facts);
    PackInfo {
        name,
        version,
        requires,
        after,
        assets: contents.pages.iter().map(|page| page.assets).sum(),
        buffers: contents.pages.iter().map(|page| page.buffers).sum(),
        size: header.index_offset + header.index_stored,
        platform: contents.facts["platform"].as_str().unwrap_or_default().to_owned(),
        hash: header.hash().to_string(),
        is_signed: header.is_signed,
        is_encrypted: header.is_encrypted,
    }
}

impl fmt::Debug for Pack {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Pack").field(&self.0.blocks.path).finish()
    }
}
