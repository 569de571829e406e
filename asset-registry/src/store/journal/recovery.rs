//! Finishes or takes back an interrupted save, at the user's word.

use std::path::{Path, PathBuf};

use super::disk::Disk;
use super::record::{Record, Step, Versions, fingerprint};
use super::writer::Writer;
use super::{COMMITTED, FileChange};
use crate::store::text::read_bytes;
use crate::{Error, ErrorKind, Problem, Result};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Recovery {
    Finish,
    Drop,
}

/// Either way is a save of its own, so it too is all or nothing.
pub(crate) fn recover(
    root: &Path,
    packages: Vec<PathBuf>,
    disk: &mut dyn Disk,
    recovery: Recovery,
    warnings: &mut Vec<Problem>,
) -> Result<()> {
    let mut writer = Writer::lock(root, packages, disk)?;
    if let Some(record) = Record::read(&root.join(COMMITTED))? {
        writer.set_aside(&record)?;
    }
    for file in Record::files_set_aside(root) {
        let Some(record) = Record::read(&file)? else { continue };
        let mut changes = Vec::new();
        for (step, kept) in record.steps(root).zip(record.kept_versions(root)) {
            let now = read_bytes(&step.target)?;
            match recovery {
                _ if step.change.is_derived => {}
                Recovery::Finish => finish(&record, &step, kept, now, &mut changes, warnings)?,
                Recovery::Drop => changes.extend(taken_back(&step, kept, now)),
            }
        }
        writer.write(changes, warnings)?;
        writer.remove_with_its_files(&record, &file)?;
    }
    Ok(())
}

fn finish(
    record: &Record,
    step: &Step<'_>,
    kept: Option<Versions>,
    now: Option<Vec<u8>>,
    changes: &mut Vec<FileChange>,
    warnings: &mut Vec<Problem>,
) -> Result<()> {
    let path = &step.change.path;
    let mut warn = |message: String| {
        warnings
            .push(Problem::warning(Error::new(ErrorKind::Conflict, message).in_file(&step.target)));
    };
    let new = match &step.staged {
        None => None,
        Some(staged) => match read_bytes(staged)?.or(kept.map(|versions| versions.new)) {
            Some(bytes) => Some(bytes),
            None => {
                if step.is_untouched() {
                    warn("what the interrupted save had for this file is gone".to_owned());
                }
                return Ok(());
            }
        },
    };
    if now == new {
        return Ok(());
    }
    if now.is_some() && !step.is_untouched() {
        let copy = format!("{path}.{}.replaced", record.token);
        warn(format!(
            "it had changed since the interrupted save, and that version is now in {copy}"
        ));
        changes.push(FileChange { path: copy, old: None, new: now.clone(), is_derived: false });
    }
    changes.push(FileChange { path: path.clone(), old: now, new, is_derived: false });
    Ok(())
}

/// The way back for a file that still holds what the save gave it.
fn taken_back(step: &Step<'_>, kept: Option<Versions>, now: Option<Vec<u8>>) -> Option<FileChange> {
    let change = step.change;
    let is_applied =
        now.as_deref().map(fingerprint) == change.new && (change.is_removal || now.is_some());
    let original = match change.old {
        Some(_) => Some(kept?.old),
        // A new data file stays, like that of any removed asset.
        None if super::record::is_asset_file(&change.path) => None,
        None => return None,
    };
    is_applied.then(|| FileChange {
        path: change.path.clone(),
        old: now,
        new: original,
        is_derived: false,
    })
}
