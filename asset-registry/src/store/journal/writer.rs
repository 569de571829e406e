//! Carries a save out, and finishes or discards one that was interrupted.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::disk::Disk;
use super::record::{Change, Record, fingerprint};
use super::{COMMITTED, PENDING};
use crate::store::text::{MAX_FILE_BYTES, Text, read_bytes, too_large};
use crate::{Error, ErrorKind, Problem, Result};

/// What a file must hold for a save to replace it.
#[derive(Clone, Copy)]
pub(crate) enum Expected<'a> {
    /// This text, or `None` for no file.
    Exactly(Option<&'a Text>),
    /// These bytes, or `None` for no file.
    Bytes(Option<&'a [u8]>),
    /// It holds nothing that cannot be made again.
    Anything,
}

/// The one process that may change a project just now. It changes nothing until `commit`.
pub(crate) struct Writer<'a> {
    root: &'a Path,
    disk: &'a mut dyn Disk,
    record: Record,
    /// The new content for each change. It is empty for a removal.
    contents: Vec<Vec<u8>>,
    warnings: &'a mut Vec<Problem>,
    _locks: Vec<File>,
}

impl<'a> Writer<'a> {
    /// `packages` are locked too, because other projects may share them.
    pub(crate) fn begin(
        root: &'a Path,
        packages: Vec<PathBuf>,
        disk: &'a mut dyn Disk,
        warnings: &'a mut Vec<Problem>,
    ) -> Result<Writer<'a>> {
        let _locks = super::lock::lock(packages.into_iter().chain([root.to_owned()]))?;
        let mut writer =
            Writer { root, disk, record: Record::new(), contents: Vec::new(), warnings, _locks };
        if let Some(committed) = Record::read(&root.join(COMMITTED))? {
            writer.finish(&committed)?;
        }
        if root.join(PENDING).exists() {
            // One that was cut short has no temporary files yet.
            let pending = Record::read(&root.join(PENDING)).ok().flatten().unwrap_or_default();
            writer.discard(&pending)?;
        }
        Ok(writer)
    }

    /// Plans to write `new` at `path`, or to remove the file, unless that is what the disk says already.
    pub(crate) fn replace(
        &mut self,
        path: &str,
        new: Option<&Text>,
        expected: Expected<'_>,
    ) -> Result<()> {
        self.replace_bytes(path, new.map(Text::to_bytes), expected)
    }

    pub(crate) fn replace_bytes(
        &mut self,
        path: &str,
        content: Option<Vec<u8>>,
        expected: Expected<'_>,
    ) -> Result<()> {
        let file = self.root.join(path);
        let old = read_bytes(&file)?;
        if old == content {
            return Ok(());
        }
        if content.as_ref().is_some_and(|bytes| bytes.len() as u64 > MAX_FILE_BYTES) {
            return Err(too_large(&file));
        }
        let fingerprint = old.as_deref().map(fingerprint);
        let is_expected = match expected {
            Expected::Exactly(text) => {
                old.map(Text::decode).transpose().is_ok_and(|old| old.as_ref() == text)
            }
            Expected::Bytes(bytes) => old.as_deref() == bytes,
            Expected::Anything => true,
        };
        if !is_expected {
            let message = "the file keeps changing on disk, so nothing was saved; try again";
            return Err(Error::new(ErrorKind::Conflict, message).in_file(&file));
        }
        if file.metadata().is_ok_and(|facts| facts.permissions().readonly()) {
            return Err(Error::new(
                ErrorKind::ReadOnly,
                "the file is marked read-only, so nothing was saved",
            )
            .in_file(&file));
        }
        self.record.changes.push(Change {
            path: path.to_owned(),
            old: fingerprint,
            is_removal: content.is_none(),
        });
        self.contents.push(content.unwrap_or_default());
        Ok(())
    }

    /// After an error nothing has changed. Otherwise everything has, and survives a crash.
    pub(crate) fn commit(mut self) -> Result<()> {
        let record = std::mem::take(&mut self.record);
        if record.changes.is_empty() {
            return Ok(());
        }
        let (pending, committed) = (self.root.join(PENDING), self.root.join(COMMITTED));
        let mut outcome = self.stage(&record).and_then(|()| {
            self.disk.rename(&pending, &committed).map_err(failed("commit the save", &committed))
        });
        if outcome.is_ok() {
            let flushed = self.flush([self.root.to_owned()].into());
            // A commit that can be neither made durable nor taken back is best carried through.
            if flushed.is_err() && self.disk.rename(&committed, &pending).is_ok() {
                outcome = flushed;
            } else if let Err(error) = self.finish(&record) {
                let message = format!(
                    "{error}; the save is safe in its journal, and the next one completes it"
                );
                self.warnings.push(Problem::warning(Error::new(error.kind(), message)));
            }
        }
        // What cannot be cleared away now is left to the next writer.
        outcome.inspect_err(|_| drop(self.discard(&record)))
    }

    fn stage(&mut self, record: &Record) -> Result<()> {
        let pending = self.root.join(PENDING);
        self.disk
            .create(&pending, &record.to_bytes()?, None)
            .map_err(failed("write the file", &pending))?;
        // Without the list, nobody would know which temporary files a power cut has left.
        self.flush([self.root.to_owned()].into())?;
        let (mut folders, mut files, mut targets) = (BTreeSet::new(), Vec::new(), Vec::new());
        for (step, content) in record.steps(self.root).zip(&self.contents) {
            let Some(staged) = &step.staged else { continue };
            let lacking: Vec<&Path> =
                step.folder().ancestors().take_while(|it| !it.exists()).collect();
            for folder in lacking.into_iter().rev() {
                self.disk.create_folder(folder).map_err(failed("create the folder", folder))?;
                folders.extend(folder.parent().map(Path::to_owned));
            }
            let permissions = step.target.metadata().ok().map(|old| old.permissions());
            files.push((staged.clone(), &content[..], permissions));
            folders.insert(step.folder().to_owned());
            targets.push(step.target);
        }
        let created = self.disk.create_all(&files);
        created.map_err(|(place, cause)| failed("write the file", &targets[place])(cause))?;
        self.flush(folders)
    }

    fn finish(&mut self, record: &Record) -> Result<()> {
        let mut folders = BTreeSet::new();
        for step in record.steps(self.root) {
            folders.insert(step.folder().to_owned());
            let target = &step.target;
            // A file that another program holds is not one that it has changed.
            if target.is_file() && step.staged.as_ref().is_none_or(|it| it.exists()) {
                File::open(target).map_err(failed("read the file", target))?;
            }
            match &step.staged {
                None if step.is_untouched() => {
                    self.disk.remove(target).map_err(failed("remove the file", target))?
                }
                Some(staged) if staged.exists() && step.is_untouched() => {
                    self.disk.rename(staged, target).map_err(failed("replace the file", target))?;
                }
                Some(staged) if staged.exists() => {
                    let aside = target.with_added_extension(format!("{}.unsaved", record.token));
                    self.disk
                        .rename(staged, &aside)
                        .map_err(failed("set the file aside", &aside))?;
                    let message = format!(
                        "it changed during a save, so what that would have written is in {}",
                        aside.display()
                    );
                    self.warnings.push(Problem::warning(
                        Error::new(ErrorKind::Conflict, message).in_file(target),
                    ));
                }
                _ => {}
            }
        }
        self.flush(folders)?;
        self.remove(&self.root.join(COMMITTED))?;
        self.flush([self.root.to_owned()].into())
    }

    fn discard(&mut self, record: &Record) -> Result<()> {
        // A commit that was taken back must not return in a power cut, once its files are gone.
        self.flush([self.root.to_owned()].into())?;
        record
            .steps(self.root)
            .filter_map(|step| step.staged)
            .try_for_each(|staged| self.remove(&staged))?;
        self.remove(&self.root.join(PENDING))
    }

    fn remove(&mut self, file: &Path) -> Result<()> {
        self.disk.remove(file).map_err(failed("remove the file", file))
    }

    fn flush(&mut self, folders: BTreeSet<PathBuf>) -> Result<()> {
        folders
            .iter()
            .try_for_each(|it| self.disk.flush_folder(it).map_err(failed("flush the folder", it)))
    }
}

fn failed(doing: &str, path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::io(doing, path, &cause)
}
