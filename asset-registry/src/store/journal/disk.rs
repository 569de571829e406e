//! The calls by which a save changes the disk, so that a test can fail each of them.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread::Builder;

use crate::store::system;

/// A path, its bytes and its permissions.
pub(crate) type NewFile<'a> = (PathBuf, &'a [u8], Option<Permissions>);

pub(crate) trait Disk {
    /// Writes and flushes a file that does not exist yet.
    fn create(
        &mut self,
        path: &Path,
        bytes: &[u8],
        permissions: Option<Permissions>,
    ) -> io::Result<()>;
    /// An error comes with its file's position in `files`.
    fn create_all(&mut self, files: &[NewFile<'_>]) -> Result<(), (usize, io::Error)> {
        in_turn(self, files, 0)
    }
    fn create_folder(&mut self, path: &Path) -> io::Result<()>;
    fn rename(&mut self, from: &Path, to: &Path) -> io::Result<()>;
    /// A file that is gone already is no error.
    fn remove(&mut self, path: &Path) -> io::Result<()>;
    /// Makes the changes to a folder's entries durable.
    fn flush_folder(&mut self, path: &Path) -> io::Result<()>;
}

pub(crate) struct RealDisk;

fn in_turn(
    disk: &mut (impl Disk + ?Sized),
    files: &[NewFile<'_>],
    first: usize,
) -> Result<(), (usize, io::Error)> {
    files.iter().zip(first..).try_for_each(|((path, bytes, permissions), place)| {
        disk.create(path, bytes, permissions.clone()).map_err(|cause| (place, cause))
    })
}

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
        system::flush(&file)
    }

    /// A file system takes flushes that wait together in one go.
    fn create_all(&mut self, files: &[NewFile<'_>]) -> Result<(), (usize, io::Error)> {
        let share = files.len().div_ceil(16).max(4);
        std::thread::scope(|scope| {
            let start = |(files, first)| {
                let work = move || in_turn(&mut RealDisk, files, first);
                (first > 0)
                    .then(|| Builder::new().spawn_scoped(scope, work).ok())
                    .flatten()
                    .ok_or(work)
            };
            let shares: Vec<_> = files.chunks(share).zip((0..).step_by(share)).map(start).collect();
            shares.into_iter().try_for_each(|share| match share {
                Ok(thread) => {
                    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                }
                Err(work) => work(),
            })
        })
    }

    fn create_folder(&mut self, path: &Path) -> io::Result<()> {
        unless(fs::create_dir(path), &[io::ErrorKind::AlreadyExists])
    }

    fn rename(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        system::rename(from, to)
    }

    fn remove(&mut self, path: &Path) -> io::Result<()> {
        unless(fs::remove_file(path), &[io::ErrorKind::NotFound, io::ErrorKind::NotADirectory])
    }

    fn flush_folder(&mut self, path: &Path) -> io::Result<()> {
        use io::ErrorKind::{InvalidInput, NotFound, Unsupported};
        // Windows cannot open a folder, and some network file systems refuse to flush one.
        let flushed = if cfg!(unix) {
            File::open(path).and_then(|folder| system::flush(&folder))
        } else {
            Ok(())
        };
        unless(flushed, &[InvalidInput, NotFound, Unsupported])
    }
}
