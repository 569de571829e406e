//! The entries of ZIP files and Doom WADs.

mod tree;
mod wad;

use std::io::{self, Read, Seek, SeekFrom, Write};

use asset_registry::{Database, Error, ErrorKind, Result};
pub(crate) use tree::Trees;
use zip::ZipArchive;

use crate::limits;
use crate::media::{Archive, ArchiveEntry};

impl Archive {
    /// The content of the entry with this name.
    pub fn read(&self, database: &Database, name: &str) -> Result<Vec<u8>> {
        let mut opened = Opened::new(io::BufReader::new(database.open_buffer(&self.file)?))?;
        let place = opened.entries.iter().position(|it| it.name == name).ok_or_else(|| {
            let names: Vec<&str> = opened.entries.iter().map(|it| &*it.name).collect();
            let hint = asset_registry::__private::hint(name, &names);
            Error::new(ErrorKind::NotFound, format!("the archive has no entry `{name}`{hint}"))
        })?;
        opened.read(place)
    }
}

pub(crate) struct Opened<R> {
    pub(crate) entries: Vec<ArchiveEntry>,
    /// Each entry's number in a ZIP file, or its offset in a WAD.
    places: Vec<u64>,
    reader: Reader<R>,
}

enum Reader<R> {
    Zip(ZipArchive<R>),
    Wad(R),
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Damaged, format!("it is no archive, or is damaged: {cause}"))
}

impl<R: Read + Seek> Opened<R> {
    pub(crate) fn new(mut file: R) -> Result<Opened<R>> {
        let (size, mut start) = (file.seek(SeekFrom::End(0)).map_err(damaged)?, [0; 4]);
        file.rewind().and_then(|()| file.read_exact(&mut start)).map_err(damaged)?;
        let (found, reader) = if matches!(&start, b"IWAD" | b"PWAD") {
            (wad::lumps(&mut file, size)?, Reader::Wad(file))
        } else {
            let mut zip = ZipArchive::new(file).map_err(damaged)?;
            limits::check(zip.len() as u64, limits::ITEMS, "entries")?;
            let mut found = Vec::new();
            for number in 0..zip.len() {
                let entry = zip.by_index_raw(number).map_err(damaged)?;
                let name = entry.name().map_err(damaged)?.replace('\\', "/");
                found.extend(
                    (!name.ends_with('/') && !entry.is_symlink())
                        .then(|| (ArchiveEntry { name, size: entry.size() }, number as u64)),
                );
            }
            (found, Reader::Zip(zip))
        };
        let (entries, places): (Vec<ArchiveEntry>, _) = found.into_iter().unzip();
        let unpacked = entries.iter().fold(0, |sum: u64, it| sum.saturating_add(it.size));
        let most = size.saturating_mul(limits::UNPACK_RATIO).clamp(64 << 20, limits::TOTAL);
        limits::check(unpacked, most, "bytes when unpacked")?;
        Ok(Opened { entries, places, reader })
    }

    fn read(&mut self, place: usize) -> Result<Vec<u8>> {
        limits::check(self.entries[place].size, limits::FILE, "bytes in one entry")?;
        let mut bytes = Vec::new();
        self.copy(place, &mut bytes).map(|()| bytes)
    }

    /// An entry that is sound but cannot be unpacked here is `ErrorKind::UnknownType`.
    pub(crate) fn is_zip(&self) -> bool {
        matches!(self.reader, Reader::Zip(_))
    }

    pub(crate) fn copy(&mut self, place: usize, to: &mut dyn Write) -> Result<()> {
        use zip::result::ZipError::{CompressionMethodNotSupported, UnsupportedArchive};
        let (ArchiveEntry { name, size }, at) = (&self.entries[place], self.places[place]);
        let failed =
            |cause: &dyn std::fmt::Display| damaged(format_args!("the entry `{name}`: {cause}"));
        let copied = match &mut self.reader {
            Reader::Wad(file) => {
                file.seek(SeekFrom::Start(at)).and_then(|_| io::copy(&mut file.take(*size), to))
            }
            // An entry may unpack to more than it says, and its checksum is tested at its end.
            Reader::Zip(zip) => match zip.by_index(at as usize) {
                Ok(entry) => io::copy(&mut entry.take(size + 1), to),
                Err(cause @ (UnsupportedArchive(_) | CompressionMethodNotSupported(_))) => {
                    return Err(Error::new(
                        ErrorKind::UnknownType,
                        format!("the entry `{name}` cannot be read: {cause}"),
                    ));
                }
                Err(cause) => return Err(failed(&cause)),
            },
        };
        match copied.map_err(|cause| failed(&cause))? == *size {
            true => Ok(()),
            false => Err(failed(&"it does not have its stated size")),
        }
    }
}
