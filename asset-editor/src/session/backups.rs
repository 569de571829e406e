//! Keeps the unsaved edits in a file, so that they outlast the editor's process.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use asset_registry::__private::{Durability, write_file};
use asset_registry::{Database, Error, Result};
use egui::Context;

use super::Session;
use crate::dialogs::Dialog;

/// How long after an edit it is written, so that a run of them is written once.
const REST: Duration = Duration::from_millis(300);
const EXTENSION: &str = "unsaved";

/// A backup, which no other editor offers while this is held.
pub(crate) struct Backup {
    pub(crate) file: PathBuf,
    _lock: File,
}

pub(super) struct Backups {
    own: Option<Backup>,
    /// Those that were there at the start, and have not been offered yet.
    earlier: Vec<PathBuf>,
    /// Since when the file has been out of date.
    due: Option<Instant>,
}

/// The editor's own folder in a project, which git ignores.
pub(crate) fn private_folder(database: &Database) -> Result<PathBuf> {
    let folder = database.path().join(".cache/editor");
    fs::create_dir_all(&folder).map_err(|cause| Error::io("create the folder", &folder, &cause))?;
    if !folder.join(".gitignore").exists() {
        write_file(&folder.join(".gitignore"), b"*\n", Durability::Flushed)?;
    }
    Ok(folder)
}

impl Backup {
    /// The system lets go of the lock however its process ends.
    fn claim(file: PathBuf) -> std::io::Result<Backup> {
        let lock = File::create(file.with_extension("lock"))?;
        lock.try_lock()?;
        Ok(Backup { file, _lock: lock })
    }

    pub(crate) fn remove(self) {
        let file = self.file.clone();
        fs::remove_file(&file).ok();
        drop(self);
        fs::remove_file(file.with_extension("lock")).ok();
    }
}

fn backups_in(folder: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<PathBuf> =
        files.filter(|file| file.extension().is_some_and(|own| own == EXTENSION)).collect();
    files.sort();
    files
}

impl Session {
    /// From now on keeps a backup of the unsaved edits in the project's `.cache/editor`, and offers
    /// those that an earlier editor has left there.
    pub fn keep_backups(&mut self, database: &Database) -> Result<()> {
        if database.path().is_dir() {
            let earlier = backups_in(&private_folder(database)?);
            self.backups = Some(Backups { own: None, earlier, due: None });
        }
        Ok(())
    }

    /// It keeps trying, since an editor that was killed a moment ago may still hold its lock.
    pub(super) fn offer_orphaned_backups(&mut self) {
        let Some(backups) = &mut self.backups else { return };
        for file in std::mem::take(&mut backups.earlier).into_iter().filter(|file| file.exists()) {
            match Backup::claim(file.clone()) {
                Ok(backup) => self.dialogs.push(Dialog::Recover(Some(backup))),
                Err(_) => backups.earlier.push(file),
            }
        }
    }

    pub(super) fn outdate_backup(&mut self) {
        if let Some(backups) = &mut self.backups {
            backups.due.get_or_insert_with(Instant::now);
        }
    }

    pub(super) fn is_backup_due(&self) -> bool {
        self.backups.as_ref().is_some_and(|backups| backups.due.is_some())
    }

    pub(super) fn back_up_if_due(&mut self, ctx: &Context, database: &Database) {
        let Some(due) = self.backups.as_ref().and_then(|backups| backups.due) else { return };
        if due.elapsed() < REST || self.is_pointer_down {
            ctx.request_repaint_after(REST);
        } else {
            self.back_up(database);
        }
    }

    /// It says whether the backup is now up to date.
    pub(crate) fn back_up(&mut self, database: &Database) -> bool {
        let is_needed = database.has_unsaved_changes() && !self.may_close;
        let outcome =
            self.backups.as_mut().map_or(Ok(()), |backups| backups.write(database, is_needed));
        if let Err(error) = &outcome {
            let text = format!("Your unsaved edits have no backup: {error}");
            self.message = Some(super::Message { text, is_error: true });
        }
        outcome.is_ok()
    }
}

impl Backups {
    fn write(&mut self, database: &Database, is_needed: bool) -> Result<()> {
        self.due = None;
        if !is_needed {
            self.own.take().into_iter().for_each(Backup::remove);
            return Ok(());
        }
        // Someone may have cleared the cache meanwhile.
        let folder = private_folder(database)?;
        let own = match &mut self.own {
            Some(own) => own,
            none => {
                let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
                let file = folder.join(format!("{now}-{}.{EXTENSION}", std::process::id()));
                none.insert(
                    Backup::claim(file)
                        .map_err(|cause| Error::io("lock a file in", &folder, &cause))?,
                )
            }
        };
        write_file(&own.file, database.back_up_unsaved()?.as_bytes(), Durability::Flushed)
    }
}
