//! Opens and checks one pack.

use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::blocks::{Blocks, Recent, Source};
use super::contents::Contents;
use super::header::{Header, LARGEST_INDEX, SIZE};
use super::label::Label;
use super::{BufferReader, PackInfo, Seals, damaged};
use crate::binary::Decoder;
use crate::store::document::Document;
use crate::{Error, ErrorKind, Result, Value};

/// An open pack. Copies share it.
///
/// Opening checks the header and the index. Each block is checked when it is read.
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
        self.read(Source::File(file.into()), size, path.clone())
            .map_err(|error| error.in_file(&path))
    }

    /// Opens a pack in memory, such as a `Vec<u8>` or what `include_bytes!` gives.
    pub fn open_bytes(&self, bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Pack> {
        let size = bytes.as_ref().len() as u64;
        self.read(Source::Memory(Box::new(bytes)), size, "(pack in memory)".into())
    }

    fn read(&self, source: Source, size: u64, path: PathBuf) -> Result<Pack> {
        let read =
            |range| source.read(range).map_err(|cause| Error::io("read the pack", &path, &cause));
        let header = Header::read(&read(0..size.min(SIZE as u64))?, size)?;
        self.seals.check(&header)?;
        if header.index_stored.max(header.index_unpacked) > LARGEST_INDEX {
            return Err(Error::new(
                ErrorKind::Limit,
                format!("its index claims more than {} MiB", LARGEST_INDEX >> 20),
            ));
        }
        let index = self.seals.unsealed(
            read(header.index_offset..size)?,
            &header.index_hash,
            header.index_unpacked as usize,
        )?;
        let (contents, blocks) =
            Contents::read(&index, &header).ok_or_else(|| damaged("its index makes no sense"))?;
        let blocks = Blocks::new(path, source, self.seals.clone(), blocks, contents.length());
        Ok(Pack(Arc::new(Parts {
            header,
            is_verified: self.seals.checks_signature(),
            contents,
            blocks,
        })))
    }
}

impl Pack {
    /// Opens a file that needs no key. A signature that it has is not checked.
    pub fn open(file: impl AsRef<Path>) -> Result<Pack> {
        Pack::reader().open(file)
    }

    /// For a pack that is signed, encrypted or in memory.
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

    /// In order, so that an id's position is its asset's place.
    pub(crate) fn ids(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.0.contents.assets.len()).map(|place| self.0.contents.id(place))
    }

    pub(crate) fn package_at(&self, place: usize) -> Option<&str> {
        self.facts()["packages"][self.0.contents.assets[place].package as usize]["name"].as_str()
    }

    /// Reads every byte and checks it against its hash, and checks that every asset decodes.
    pub fn verify(&self) -> Result<()> {
        let (Parts { contents, blocks, .. }, mut recent) = (&*self.0, Recent::default());
        (0..blocks.count()).try_for_each(|number| blocks.unsealed(number).map(drop))?;
        (0..contents.assets.len()).try_for_each(|index| self.document(index, &mut recent).map(drop))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0.blocks.path
    }

    pub(crate) fn facts(&self) -> &Value {
        &self.0.contents.facts
    }

    /// An asset's place. `likely` is tried first.
    pub(crate) fn find(&self, id: &str, likely: usize) -> Option<usize> {
        self.0.contents.find(id, likely)
    }

    pub(crate) fn ids_in(&self, package: &str) -> impl Iterator<Item = &str> {
        let contents = &self.0.contents;
        let packages = contents.facts["packages"].as_list().unwrap_or_default();
        let is_in_it = move |place: &usize| {
            packages[contents.assets[*place].package as usize]["name"].as_str() == Some(package)
        };
        (0..contents.assets.len()).filter(is_in_it).map(|place| contents.id(place))
    }

    pub(crate) fn buffer(&self, hash: blake3::Hash) -> Option<BufferReader> {
        Some(BufferReader::packed(self, self.0.contents.buffer(hash.as_bytes())?))
    }

    /// An asset's encoding. One that spans blocks is put together in `spare`.
    #[cfg(feature = "resources")]
    pub(crate) fn decoder<'a>(
        &'a self,
        place: usize,
        recent: &'a mut Recent,
        spare: &'a mut Vec<u8>,
    ) -> Option<Decoder<'a>> {
        let Parts { contents, blocks, .. } = &*self.0;
        let bytes = match blocks.read(contents.record(place), recent).ok()? {
            std::borrow::Cow::Borrowed(bytes) => bytes,
            std::borrow::Cow::Owned(bytes) => {
                *spare = bytes;
                spare
            }
        };
        Some(Decoder::new(bytes, &contents.keys))
    }

    pub(crate) fn document(&self, index: usize, recent: &mut Recent) -> Result<Document> {
        let Parts { contents, blocks, .. } = &*self.0;
        let file =
            Decoder::new(&blocks.read(contents.record(index), recent)?, &contents.keys).whole();
        let header = file.as_ref().and_then(|file| crate::store::header::Header::read(file).ok());
        let (header, file) =
            header.filter(|it| it.id == contents.id(index)).zip(file).ok_or_else(|| {
                damaged("an asset does not decode")
                    .in_asset(&contents.id(index).into())
                    .in_file(&blocks.path)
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
        assets: contents.assets.len(),
        buffers: contents.buffers.len(),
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
