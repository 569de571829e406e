//! What a reader must know about saves that are not complete.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::COMMITTED;
use super::lock::has_writer;
use super::record::Record;
use crate::{Error, ErrorKind, Problem, Result};

/// A change of a committed save that is not in place yet.
pub(crate) enum Unfinished {
    /// The new content waits in this file.
    Write(PathBuf),
    Removal,
}

#[derive(Default)]
pub(crate) struct Status {
    /// What readers see in place of the files, by path from the project's folder.
    pub(crate) unfinished: HashMap<String, Unfinished>,
    pub(crate) problems: Vec<Problem>,
}

impl Status {
    pub(crate) fn of(root: &Path) -> Status {
        let mut status = Status::default();
        for file in Record::files_set_aside(root).into_iter().chain([root.join(COMMITTED)]) {
            if let Err(error) = status.add(root, &file) {
                status.problems.push(Problem::error(error));
            }
        }
        status
    }

    fn add(&mut self, root: &Path, file: &Path) -> Result<()> {
        let Some(record) = Record::read(file)? else { return Ok(()) };
        let is_committed = file.ends_with(COMMITTED);
        // It may have ended between the two looks, and then its journal is gone.
        let is_under_way = is_committed && (has_writer(root) || !file.exists());
        let is_shown = is_under_way || (is_committed && !record.is_overtaken(root));
        if is_shown {
            for step in record.steps(root).filter(|step| step.is_untouched()) {
                let change = match step.staged {
                    Some(staged) if staged.exists() => Unfinished::Write(staged),
                    Some(_) => continue,
                    None => Unfinished::Removal,
                };
                self.unfinished.insert(step.change.path.clone(), change);
            }
        }
        let state = if is_shown {
            "its edits are read as if it had ended, and the next save completes it"
        } else {
            "the files have since been restored or switched, so they are read as they are and its edits are kept apart"
        };
        let message = format!(
            "a save of {} was interrupted: {state}; `asset recover --finish` applies it, and `asset recover --drop` takes it back",
            record.summary()
        );
        if !is_under_way {
            self.problems
                .push(Problem::warning(Error::new(ErrorKind::Conflict, message).in_file(file)));
        }
        Ok(())
    }
}
