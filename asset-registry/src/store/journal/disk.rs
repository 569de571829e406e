//! The calls by which a save changes the disk, so that a test can fail each of them.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::Path;

pub(crate) trait Disk {
    /// Writes and flushes a file that does not exist yet.
    fn create(
        &mut self,
        path: &Path,
        bytes: &[u8],
        permissions: Option<Permissions>,
    ) -> io::Result<()>;
    fn create_folder(&mut self, path: &Path) -> io::Result<()>;
    fn rename(&mut self, from: &Path, to: &Path) -> io::Result<()>;
    /// A file that is gone already is no error.
    fn remove(&mut self, path: &Path) -> io::Result<()>;
    /// Makes the changes to a folder's entries durable.
    fn flush_folder(&mut self, path: &Path) -> io::Result<()>;
}

pub(crate) struct RealDisk;

fn unless(outcome: io::Result<()>, harmless: &[io::ErrorKind]) -> io::Result<()> {
    outcome.or_else(|cause| if harmless.contains(&cause.kind()) { Ok(()) } else { Err(cause) })
}

impl Disk for RealDisk {
    fn create(
        &mut self,
        path: &Path,
        bytes: &[u8],
        permissions: Option<Permissions>,
    ) -> io::Result<()> {
        let mut file = File::create_new(path)?;
        file.write_all(bytes)?;
        permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
        file.sync_all()
    }

    fn create_folder(&mut self, path: &Path) -> io::Result<()> {
        unless(fs::create_dir(path), &[io::ErrorKind::AlreadyExists])
    }

    fn rename(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn remove(&mut self, path: &Path) -> io::Result<()> {
        unless(fs::remove_file(path), &[io::ErrorKind::NotFound, io::ErrorKind::NotADirectory])
    }

    fn flush_folder(&mut self, path: &Path) -> io::Result<()> {
        use io::ErrorKind::{InvalidInput, NotFound, Unsupported};
        // Windows cannot open a folder, and some network file systems refuse to flush one.
        let flushed =
            if cfg!(unix) { File::open(path).and_then(|it| it.sync_all()) } else { Ok(()) };
        unless(flushed, &[InvalidInput, NotFound, Unsupported])
    }
}
