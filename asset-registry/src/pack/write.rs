//! Writes a pack.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::contents::{Contents, write_pages};
use super::header::{Header, LARGEST_INDEX, SIZE};
use super::pages::PageWriter;
use super::shared_keys::{KeyCounts, MOST_SHARED_KEYS};
use super::table::{BLOCK, Layout};
use super::{BufferReader, PackInfo, PackOptions};
use crate::binary::{Decoder, Encoder, MOST_VALUES};
use crate::format::{FORMAT, SECOND_FORMAT, is_second_format};
use crate::inherit::instance_links;
use crate::store::loose::Staged;
use crate::store::text::MAX_FILE_BYTES;
use crate::{AssetId, Error, ErrorKind, Result, Value};

/// Up to this many bytes pages would save nothing, and so are not worth format 2.
const SMALL: u64 = 64 << 10;
/// The assets of a pack make about this many blocks at least, so that one of them is a small part.
const FEWEST_BLOCKS: u64 = 32;

/// Opens a buffer, or gives `None` if that is to be left out.
pub(crate) type OpenBuffer<'a> = &'a dyn Fn(blake3::Hash) -> Result<Option<BufferReader>>;

/// Takes the assets in order of id. They wait in a file, since their keys are numbered only when
/// all are known. The pack appears only when it is finished.
pub(crate) struct Writer<'a> {
    path: PathBuf,
    options: &'a PackOptions,
    spool: BufWriter<Staged>,
    /// The id, the package and the size of each asset in the spool.
    spooled: Vec<(AssetId, u32, u32)>,
    /// It numbers keys as they come.
    encoder: Encoder,
    counts: KeyCounts,
    format: u32,
}

/// A pack that has been written.
pub(crate) struct Written {
    pub(crate) info: PackInfo,
    contents: Contents,
}

impl<'a> Writer<'a> {
    pub(crate) fn create(path: &Path, options: &'a PackOptions) -> Result<Writer<'a>> {
        Ok(Writer {
            path: path.to_owned(),
            options,
            spool: BufWriter::new(Staged::beside(path)?),
            spooled: Vec::new(),
            encoder: Encoder::gathering_keys(MOST_SHARED_KEYS),
            counts: KeyCounts::default(),
            format: FORMAT,
        })
    }

    fn failed(&self, cause: &io::Error) -> Error {
        Error::io("write the pack", &self.path, cause)
    }

    pub(crate) fn asset(&mut self, id: &AssetId, package: usize, file: &Value) -> Result<()> {
        if is_second_format(file) {
            self.need_second_format().map_err(|error| error.in_asset(id))?;
        }
        self.counts.add(file);
        self.encoder.value(file);
        let bytes = std::mem::take(&mut self.encoder.bytes);
        if bytes.len() as u64 > MAX_FILE_BYTES || instance_links(file).1 > MOST_VALUES as u64 {
            return Err(too_large(id));
        }
        self.spooled.push((id.clone(), package as u32, bytes.len() as u32));
        self.spool.write_all(&bytes).map_err(|cause| self.failed(&cause))
    }

    fn need_second_format(&mut self) -> Result<()> {
        if self.options.is_first_format {
            let message = "format 1 has no patches, relative overrides, swaps or removals";
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        self.format = SECOND_FORMAT;
        Ok(())
    }

    /// `buffers` are in order.
    pub(crate) fn finish(
        mut self,
        facts: Value,
        buffers: &[blake3::Hash],
        open: OpenBuffer<'_>,
    ) -> Result<Written> {
        // An older program would keep what an update removes.
        if !facts[super::label::REMOVED].is_null() {
            self.need_second_format()?;
        }
        self.check_index_size(self.spooled.iter().map(|(id, ..)| id.as_str().len()).sum())?;
        let asset_bytes: u64 = self.spooled.iter().map(|(.., size)| u64::from(*size)).sum();
        let layout = self.layout_for(asset_bytes, buffers, open)?;
        let block = (asset_bytes / FEWEST_BLOCKS).next_power_of_two().clamp(4 << 10, BLOCK as u64);

        let staged = Staged::beside(&self.path)?;
        let mut out = BufWriter::new(&staged.file);
        out.write_all(&[0; SIZE]).map_err(|cause| self.failed(&cause))?;
        let mut writer = PageWriter::new(out, &self.options.seals, layout, block);
        let keys = self.write_assets(&mut writer, layout)?;
        for hash in buffers {
            open(*hash)?.map_or(Ok(()), |data| self.write_buffer(&mut writer, *hash, data))?;
        }
        let pages = writer.finish_pages().map_err(|cause| self.failed(&cause))?;
        let mut contents = Contents::new(facts, keys, pages);
        let (header, index_size) =
            self.write_index(writer, &mut contents, layout).map_err(|cause| self.failed(&cause))?;
        self.check_index_size(index_size)?;
        staged.replace(&self.path)?;
        Ok(Written { info: super::read::info(&header, &contents), contents })
    }

    fn layout_for(
        &self,
        mut size: u64,
        buffers: &[blake3::Hash],
        open: OpenBuffer<'_>,
    ) -> Result<Layout> {
        if self.options.is_first_format {
            return Ok(Layout::Even);
        }
        let mut buffers = buffers.iter();
        while size <= SMALL {
            let Some(hash) = buffers.next() else { return Ok(Layout::Even) };
            size += open(*hash)?.map_or(0, |data| data.size());
        }
        Ok(Layout::Paged)
    }

    /// Returns the shared keys.
    fn write_assets(
        &mut self,
        writer: &mut PageWriter<'_, impl Write>,
        layout: Layout,
    ) -> Result<Vec<Box<str>>> {
        let mut renumbering = (layout == Layout::Paged)
            .then(|| Encoder::with_keys(std::mem::take(&mut self.counts).into_table()));
        self.spool.flush().map_err(|cause| self.failed(&cause))?;
        let mut spool = BufReader::new(&self.spool.get_ref().file);
        spool.rewind().map_err(|cause| self.failed(&cause))?;
        for (id, package, size) in &self.spooled {
            let mut bytes = vec![0; *size as usize];
            spool.read_exact(&mut bytes).map_err(|cause| self.failed(&cause))?;
            if let Some(encoder) = &mut renumbering {
                let file = Decoder::new(&bytes, &self.encoder.keys).whole();
                encoder
                    .value(&file.ok_or_else(|| self.failed(&io::ErrorKind::InvalidData.into()))?);
                bytes = std::mem::take(&mut encoder.bytes);
            }
            if bytes.len() as u64 > MAX_FILE_BYTES {
                return Err(too_large(id));
            }
            writer.asset(id.as_str(), *package, &bytes).map_err(|cause| self.failed(&cause))?;
        }
        Ok(renumbering.unwrap_or_else(|| std::mem::take(&mut self.encoder)).keys)
    }

    fn write_buffer(
        &self,
        writer: &mut PageWriter<'_, impl Write>,
        hash: blake3::Hash,
        data: BufferReader,
    ) -> Result<()> {
        let size = data.size();
        let mut hashed = Hashed { data, hasher: blake3::Hasher::new() };
        writer
            .buffer(hash.into(), &mut hashed, size)
            .map_err(|cause| Error::io(&format!("pack the buffer `{hash}`"), &self.path, &cause))?;
        if hashed.hasher.finalize() != hash {
            let message = format!("the buffer `{hash}` does not have that hash any longer");
            return Err(Error::new(ErrorKind::Damaged, message));
        }
        Ok(())
    }

    /// Writes the header too. Returns that, and the size of all pieces of the index.
    fn write_index(
        &self,
        mut writer: PageWriter<'_, BufWriter<&File>>,
        contents: &mut Contents,
        layout: Layout,
    ) -> io::Result<(Header, usize)> {
        let keys: Value = contents.keys.iter().map(|key| &**key).collect();
        let mut index = Encoder::default();
        let mut size = 0;
        let mut write_apart = |write: &dyn Fn(&mut Encoder)| {
            let mut encoder = Encoder::default();
            write(&mut encoder);
            size += encoder.bytes.len();
            writer.piece(&encoder.bytes)
        };
        if layout == Layout::Even {
            index.value(&contents.facts);
            index.value(&keys);
            contents.pages[0].table.get().inspect(|table| table.write(layout, &mut index));
        } else {
            for page in &mut contents.pages {
                let table = page.table.get().expect("it has just been made");
                page.piece = Some(write_apart(&|encoder| table.write(layout, encoder))?);
            }
            let keys = write_apart(&|encoder| encoder.value(&keys))?;
            let facts = write_apart(&|encoder| encoder.value(&contents.facts))?;
            write_pages(&contents.pages, &[keys, facts], &mut index);
        }
        let index = writer.piece(&index.bytes)?;
        let header = self.options.seals.finish(Header {
            format: if layout == Layout::Paged { SECOND_FORMAT } else { self.format },
            layout,
            is_signed: false,
            is_encrypted: false,
            index_offset: index.stored.start,
            index_stored: index.stored_size(),
            index_unpacked: index.size as u64,
            index_hash: index.hash,
            signature: [0; 64],
        });
        let mut out = writer.into_output();
        out.rewind()?;
        out.write_all(&header.to_bytes())?;
        out.flush()?;
        Ok((header, size + index.size.max(index.stored_size() as usize)))
    }

    fn check_index_size(&self, size: usize) -> Result<()> {
        if size as u64 <= LARGEST_INDEX {
            return Ok(());
        }
        let message = format!(
            "its index would have more than {} MiB; split it into layers",
            LARGEST_INDEX >> 20
        );
        Err(Error::new(ErrorKind::Limit, message).in_file(&self.path))
    }
}

fn too_large(id: &AssetId) -> Error {
    let message = format!(
        "it has more than {} MiB or {MOST_VALUES} values; use a `Buffer`",
        MAX_FILE_BYTES >> 20
    );
    Error::new(ErrorKind::Limit, message).in_asset(id)
}

struct Hashed {
    data: BufferReader,
    hasher: blake3::Hasher,
}

impl Read for Hashed {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.data.read(out)?;
        self.hasher.update(&out[..count]);
        Ok(count)
    }
}

impl Written {
    /// The bytes of the file that an asset's own data takes. It is `None` if that was left out.
    pub(crate) fn size_of_asset(&self, id: &str) -> Option<u64> {
        let table = self.contents.pages[self.contents.page_of_asset(id)?].table.get()?;
        Some(table.stored_size(&table.record(table.find(id)?)))
    }

    pub(crate) fn size_of_buffer(&self, hash: &[u8; 32]) -> Option<u64> {
        let table = self.contents.pages[self.contents.page_of_buffer(hash)?].table.get()?;
        Some(table.stored_size(&table.buffer(hash)?))
    }
}
