//! A mistake in a text, and where it stands.

use std::fmt;

use crate::{FieldPath, Step};

/// How many characters of a line are kept on each side of a place.
const CONTEXT: usize = 70;

/// Text that is no JSON, or that could mean two things.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    message: String,
    position: Position,
    pub(super) path: FieldPath,
}

/// A place in a text. `{}` prints its line, with a mark under it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// The line, or in a long one what stands around the place.
    pub excerpt: String,
    column_in_excerpt: usize,
}

impl Position {
    /// The place at the byte `offset` of `text`.
    pub fn of(text: &str, offset: usize) -> Position {
        let (before, after) = text.split_at(text.floor_char_boundary(offset));
        let left = before.rsplit('\n').next().unwrap_or_default();
        let right = after.split(['\r', '\n']).next().unwrap_or_default();
        let column = left.chars().count() + 1;
        let left = match left.char_indices().nth_back(CONTEXT) {
            Some((start, _)) => format!("...{}", &left[start..]),
            None => left.to_owned(),
        };
        let right = match right.char_indices().nth(CONTEXT) {
            Some((end, _)) => format!("{}...", &right[..end]),
            None => right.to_owned(),
        };
        Position {
            line: before.matches('\n').count() + 1,
            column,
            column_in_excerpt: left.chars().count() + 1,
            // A tab would move the line from under its mark.
            excerpt: (left + &right).replace(char::is_control, " "),
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, column) = (self.line.to_string().len(), self.column_in_excerpt);
        write!(formatter, "  {} | {}\n  {:width$} | {:>column$}", self.line, self.excerpt, "", "^")
    }
}

impl SyntaxError {
    pub(super) fn at(text: &str, offset: usize, message: String) -> SyntaxError {
        SyntaxError { message, position: Position::of(text, offset), path: FieldPath::default() }
    }

    /// The cause, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The line, from 1.
    pub fn line(&self) -> usize {
        self.position.line
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> usize {
        self.position.column
    }

    /// The field that holds the mistake, where that is known.
    pub fn path(&self) -> &FieldPath {
        &self.path
    }

    #[doc(hidden)]
    pub fn position(&self) -> &Position {
        &self.position
    }

    pub(super) fn within(mut self, step: Step) -> SyntaxError {
        self.path.prepend(step);
        self
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}, column {}: {}", self.line(), self.column(), self.message)
    }
}

impl std::error::Error for SyntaxError {}
