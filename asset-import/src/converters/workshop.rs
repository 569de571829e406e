//! The temporary folder in which a converter works. It is given copies under names of ours.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use asset_registry::{Error, Result};

use crate::{Input, limits};

/// The source lies this deep, so that what it names in the folders above has a place too.
const SOURCE_FOLDER: &str = "files/1/2/3/4";

pub(super) struct Workshop {
    folder: tempfile::TempDir,
    pub(super) source: PathBuf,
}

impl Workshop {
    pub(super) fn new() -> Result<Workshop> {
        let folder = tempfile::Builder::new().prefix("asset-converter-").tempdir();
        let folder =
            folder.map_err(|cause| Error::io("make a folder in", &std::env::temp_dir(), &cause))?;
        Ok(Workshop { source: folder.path().join(SOURCE_FOLDER).join("source"), folder })
    }

    pub(super) fn with_source(input: &Input<'_>) -> Result<Workshop> {
        limits::check(input.size(), limits::FILE, "bytes")?;
        let mut workshop = Workshop::new()?;
        workshop.source.set_extension(input.extension());
        write(&workshop.source, input.bytes()?)?;
        Ok(workshop)
    }

    pub(super) fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub(super) fn output(&self) -> PathBuf {
        self.folder().join("output.glb")
    }

    pub(super) fn read_output(&self) -> Result<Option<Vec<u8>>> {
        let path = self.output();
        let Ok(facts) = path.metadata() else { return Ok(None) };
        limits::check(facts.len(), limits::FILE, "bytes as GLB")?;
        fs::read(&path).map(Some).map_err(|cause| Error::io("read", &path, &cause))
    }

    /// Where a relative reference leads from the source, unless that is outside.
    pub(super) fn place_of(&self, reference: &str) -> Option<PathBuf> {
        let mut parts: Vec<&str> = SOURCE_FOLDER.split('/').collect();
        for (number, part) in reference.split(['/', '\\']).enumerate() {
            match part {
                _ if part.contains(':') || (number == 0 && part.is_empty()) => return None,
                "" | "." => {}
                ".." if parts.len() == 1 => return None,
                ".." => drop(parts.pop()),
                _ => parts.push(part),
            }
        }
        Some(self.folder().join(parts.iter().collect::<PathBuf>()))
            .filter(|path| *path != self.source)
    }

    /// The end of a file of any size, with this folder's path taken out.
    pub(super) fn read_log(&self, path: &Path) -> io::Result<String> {
        const KEPT: u64 = 1 << 20;
        let mut file = File::open(path)?;
        let start = file.metadata()?.len().saturating_sub(KEPT);
        io::Seek::seek(&mut file, io::SeekFrom::Start(start))?;
        let mut bytes = Vec::new();
        io::Read::read_to_end(&mut io::Read::take(file, KEPT), &mut bytes)?;
        let source_folder = self.folder().join(SOURCE_FOLDER).join("");
        let text = String::from_utf8_lossy(&bytes).replace(&*source_folder.to_string_lossy(), "");
        Ok(text.replace(&*self.folder().join("").to_string_lossy(), ""))
    }
}

pub(super) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let written =
        fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::write(path, bytes));
    written.map_err(|cause| Error::io("write", path, &cause))
}
