//! Three-way merges and differences of a project's files, by structure and without their types.
//!
//! [`Database::save`](crate::Database::save) merges with what others have saved. The feature `git`
//! adds the same merge for files, as git calls it.

mod difference;
mod file;
#[cfg(feature = "git")]
mod git;
mod lists;
mod members;
mod objects;
mod order;
mod values;

use std::fmt;

pub use difference::Difference;
pub(crate) use difference::{changed_paths, differences};
pub(crate) use file::{Base, merge_file};
#[cfg(feature = "git")]
pub use git::{FileDiff, MergeOptions, diff_files, merge_files, print_patch_for_git};
#[cfg(feature = "git")]
pub(crate) use git::{diff_command, merge_command};

use crate::{Error, ErrorKind, FieldPath, Value};

/// One of the two sides of a merge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The current branch, or the unsaved edits.
    Ours,
    /// The other branch, or the file on disk.
    Theirs,
}

impl Side {
    pub(crate) fn pick<T>(self, ours: T, theirs: T) -> T {
        if self == Side::Ours { ours } else { theirs }
    }
}

/// A place that both sides have changed, in different ways. `None` is no value there.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    /// The place, from the top of the file, such as `data.mass` or `name`.
    pub path: FieldPath,
    /// What both started from.
    pub base: Option<Value>,
    /// What our side made of it.
    pub ours: Option<Value>,
    /// What their side made of it.
    pub theirs: Option<Value>,
}

impl Conflict {
    fn values(&self) -> String {
        format!("ours is {}, theirs is {}", brief(&self.ours), brief(&self.theirs))
    }

    pub(crate) fn to_error(&self, advice: &str) -> Error {
        Error::new(ErrorKind::Conflict, self.values()).advising(advice).under(self.path.steps())
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(formatter, "`{}`: ", self.path)?;
        }
        formatter.write_str(&self.values())
    }
}

fn brief(value: &Option<Value>) -> String {
    const SHOWN_CHARACTERS: usize = 200;
    let text = value.as_ref().map_or("absent".to_owned(), Value::to_string);
    let end = text.char_indices().nth(SHOWN_CHARACTERS);
    end.map_or(text.clone(), |(end, _)| format!("{}...", &text[..end]))
}

/// One thing, as the three versions have it.
#[derive(Clone, Copy)]
struct Three<T> {
    base: T,
    ours: T,
    theirs: T,
}

impl<T> Three<T> {
    fn map<'a, U>(&'a self, convert: impl Fn(&'a T) -> U) -> Three<U> {
        Three {
            base: convert(&self.base),
            ours: convert(&self.ours),
            theirs: convert(&self.theirs),
        }
    }

    /// The result, unless both sides have made different changes.
    fn agreed(&self) -> Option<&T>
    where
        T: PartialEq,
    {
        if self.ours == self.theirs || self.base == self.theirs {
            Some(&self.ours)
        } else {
            (self.base == self.ours).then_some(&self.theirs)
        }
    }
}

impl<T> Three<Option<T>> {
    fn all(self) -> Option<Three<T>> {
        Some(Three { base: self.base?, ours: self.ours?, theirs: self.theirs? })
    }
}
