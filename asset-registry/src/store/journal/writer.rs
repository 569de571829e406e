//! Carries a save out, and deals with one that was interrupted.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::disk::{Disk, NewFile};
use super::record::{Record, Step};
use super::{COMMITTED, FileChange, PENDING};
use crate::{Error, ErrorKind, Problem, Result};

/// The one process that may change a project just now.
pub(crate) struct Writer<'a> {
    root: PathBuf,
    disk: &'a mut dyn Disk,
    _locks: Vec<File>,
}

impl<'a> Writer<'a> {
    /// Takes the lock, and completes a save that was interrupted, unless git has overtaken it.
    pub(crate) fn begin(
        root: &Path,
        packages: Vec<PathBuf>,
        disk: &'a mut dyn Disk,
        warnings: &mut Vec<Problem>,
    ) -> Result<Writer<'a>> {
        let mut writer = Writer::lock(root, packages, disk)?;
        match Record::read(&root.join(COMMITTED))? {
            Some(record) if record.is_overtaken(root) => writer.set_aside(&record)?,
            Some(record) => {
                writer.finish(&record, warnings)?;
                let message = format!("an interrupted save of {} was completed", record.summary());
                warnings
                    .push(Problem::warning(Error::new(ErrorKind::Conflict, message).in_file(root)));
            }
            None => {}
        }
        Ok(writer)
    }

    /// `packages` are locked too, because other projects may share them.
    pub(super) fn lock(
        root: &Path,
        mut packages: Vec<PathBuf>,
        disk: &'a mut dyn Disk,
    ) -> Result<Writer<'a>> {
        packages.push(root.to_owned());
        let mut writer =
            Writer { root: root.to_owned(), disk, _locks: super::lock::lock_to_write(packages)? };
        let pending = root.join(PENDING);
        if pending.exists() {
            // One that was cut short has no temporary files yet.
            writer.discard(&Record::read(&pending).ok().flatten().unwrap_or_default())?;
        }
        Ok(writer)
    }

    /// After an error nothing has changed. Otherwise everything has, and survives a crash.
    pub(crate) fn write(
        &mut self,
        changes: Vec<FileChange>,
        warnings: &mut Vec<Problem>,
    ) -> Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        changes.iter().try_for_each(|change| check_is_writable(&self.root.join(&change.path)))?;
        let (record, content) = Record::new(&self.root, &changes);
        if let Err(error) = self.stage(&record, &changes, &content).and_then(|()| self.commit()) {
            // What cannot be cleared away now is left to the next writer.
            let _ = self.discard(&record);
            return Err(error);
        }
        if let Err(error) = self.finish(&record, warnings) {
            let message =
                format!("{error}; the save is safe in its journal, and the next one completes it");
            warnings.push(Problem::warning(Error::new(error.kind(), message)));
        }
        Ok(())
    }

    fn stage(&mut self, record: &Record, changes: &[FileChange], content: &[u8]) -> Result<()> {
        let root = self.root.clone();
        let pending = root.join(PENDING);
        self.disk
            .create(&pending, &record.to_bytes()?, None)
            .map_err(failed("write the file", &pending))?;
        // Without the list, nobody would know which temporary files a power cut has left.
        self.flush_root()?;
        let mut folders = BTreeSet::new();
        let mut files: Vec<NewFile<'_>> = Vec::new();
        let mut targets = Vec::new();
        for (step, change) in record.steps(&root).zip(changes) {
            let Some((staged, bytes)) = step.staged.clone().zip(change.new.as_deref()) else {
                continue;
            };
            self.create_folder(step.folder(), &mut folders)?;
            files.push((staged, bytes, step.target.metadata().ok().map(|old| old.permissions())));
            targets.push(step.target);
        }
        if !content.is_empty() {
            files.push((record.content_file(&root), content, None));
            targets.push(record.content_file(&root));
        }
        let created = self.disk.create_all(&files);
        created.map_err(|(place, cause)| failed("write the file", &targets[place])(cause))?;
        self.flush(folders)
    }

    /// Adds to `changed` the folders whose entries must then be flushed.
    fn create_folder(&mut self, folder: &Path, changed: &mut BTreeSet<PathBuf>) -> Result<()> {
        let lacking: Vec<&Path> = folder.ancestors().take_while(|above| !above.exists()).collect();
        for new in lacking.into_iter().rev() {
            self.disk.create_folder(new).map_err(failed("create the folder", new))?;
            changed.extend(new.parent().map(Path::to_owned));
        }
        changed.insert(folder.to_owned());
        Ok(())
    }

    fn commit(&mut self) -> Result<()> {
        let pending = self.root.join(PENDING);
        let committed = self.root.join(COMMITTED);
        self.disk.rename(&pending, &committed).map_err(failed("commit the save", &committed))?;
        match self.flush_root() {
            Err(error) if self.disk.rename(&committed, &pending).is_ok() => Err(error),
            // A commit that can be neither made durable nor taken back is best carried through.
            _ => Ok(()),
        }
    }

    fn finish(&mut self, record: &Record, warnings: &mut Vec<Problem>) -> Result<()> {
        let root = self.root.clone();
        let mut folders = BTreeSet::new();
        for step in record.steps(&root) {
            folders.insert(step.folder().to_owned());
            warnings.extend(self.finish_step(&step, &record.token)?);
        }
        self.flush(folders)?;
        self.remove(&record.content_file(&root))?;
        self.remove(&root.join(COMMITTED))?;
        self.flush_root()
    }

    /// Returns a warning if the target has changed meanwhile, and so stays as it is.
    fn finish_step(&mut self, step: &Step<'_>, token: &str) -> Result<Option<Problem>> {
        let target = &step.target;
        if step.staged.as_ref().is_some_and(|staged| !staged.exists()) {
            return Ok(None);
        }
        // A file that another program holds is not one that it has changed.
        if target.is_file() {
            File::open(target).map_err(failed("read the file", target))?;
        }
        match (&step.staged, step.is_untouched()) {
            (None, true) => self.remove(target)?,
            (None, false) => {}
            (Some(staged), true) => {
                self.disk.rename(staged, target).map_err(failed("replace the file", target))?
            }
            (Some(staged), false) => {
                let aside = target.with_added_extension(format!("{token}.unsaved"));
                self.disk.rename(staged, &aside).map_err(failed("set the file aside", &aside))?;
                let message = format!(
                    "it changed during a save, so what that would have written is in {}",
                    aside.display()
                );
                return Ok(Some(Problem::warning(
                    Error::new(ErrorKind::Conflict, message).in_file(target),
                )));
            }
        }
        Ok(None)
    }

    /// Keeps the committed save and all its files, where it stands in no other save's way.
    pub(super) fn set_aside(&mut self, record: &Record) -> Result<()> {
        let aside = record.file_when_set_aside(&self.root);
        self.disk
            .rename(&self.root.join(COMMITTED), &aside)
            .map_err(failed("set the save aside", &aside))?;
        self.flush_root()
    }

    fn discard(&mut self, record: &Record) -> Result<()> {
        // A commit that was taken back must not return in a power cut, once its files are gone.
        self.flush_root()?;
        self.remove_with_its_files(record, &self.root.join(PENDING))
    }

    pub(super) fn remove_with_its_files(&mut self, record: &Record, file: &Path) -> Result<()> {
        let root = self.root.clone();
        for staged in record.steps(&root).filter_map(|step| step.staged) {
            self.remove(&staged)?;
        }
        self.remove(&record.content_file(&root))?;
        self.remove(file)
    }

    fn remove(&mut self, file: &Path) -> Result<()> {
        self.disk.remove(file).map_err(failed("remove the file", file))
    }

    fn flush_root(&mut self) -> Result<()> {
        self.disk.flush_folder(&self.root).map_err(failed("flush the folder", &self.root))
    }

    fn flush(&mut self, folders: BTreeSet<PathBuf>) -> Result<()> {
        for folder in &folders {
            self.disk.flush_folder(folder).map_err(failed("flush the folder", folder))?;
        }
        Ok(())
    }
}

fn check_is_writable(file: &Path) -> Result<()> {
    if file.metadata().is_ok_and(|facts| facts.permissions().readonly()) {
        let message = "the file is marked read-only, so nothing was saved";
        return Err(Error::new(ErrorKind::ReadOnly, message).in_file(file));
    }
    Ok(())
}

fn failed(doing: &str, path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::io(doing, path, &cause)
}
