//! The cells of a file, however a spreadsheet saved it.

pub(super) mod delimited;
mod merged;
mod workbook;

use std::path::Path;

use super::TableOptions;
use super::heading::{Heading, Headings};
use crate::store::encodings::legacy_encoding;
use crate::store::text::existing;
use crate::{Error, ErrorKind, Result};

/// As many as Excel has.
pub(super) const MOST_COLUMNS: usize = 16_384;
const MOST_CELLS: usize = 10_000_000;
/// How many rows that are not blank may stand above the headings.
const MOST_TITLE_ROWS: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Text,
    /// A workbook's number, in Rust's spelling.
    Number,
    /// A workbook's number that is shown as a percentage. The text is that, such as `2.5%`.
    Percentage,
    /// Text that a person has typed or pasted into a range.
    Typed,
    /// Arithmetic that was typed there.
    Sum,
    /// The text says why.
    Unusable,
}

#[derive(Clone)]
pub(super) struct Cell {
    pub(super) text: String,
    pub(super) kind: Kind,
}

/// A row that is not blank.
pub(super) struct Row {
    /// From 1.
    pub(super) number: usize,
    /// The cells that are not blank, in order of column.
    pub(super) cells: Vec<(usize, Cell)>,
    /// Where its line ends. A cell past that is not even blank.
    pub(super) width: usize,
    /// The columns before that which it leaves alone.
    pub(super) skipped: Vec<usize>,
}

impl Row {
    pub(super) fn empty(number: usize, width: usize) -> Row {
        Row { number, cells: Vec::new(), width, skipped: Vec::new() }
    }

    /// Whether it says anything about a column, if only by a blank.
    pub(super) fn reaches(&self, column: usize) -> bool {
        column < self.width && !self.skipped.contains(&column)
    }

    pub(super) fn cell(&self, column: usize) -> Option<&Cell> {
        let place = self.cells.binary_search_by_key(&column, |(own, _)| *own).ok()?;
        Some(&self.cells[place].1)
    }

    fn put(&mut self, column: usize, cell: Cell) {
        match self.cells.binary_search_by_key(&column, |(own, _)| *own) {
            Ok(place) => self.cells[place].1 = cell,
            Err(place) => self.cells.insert(place, (column, cell)),
        }
    }
}

pub(super) struct Sheet {
    /// The first has the headings.
    pub(super) rows: Vec<Row>,
    /// A workbook counts as having commas.
    pub(super) delimiter: u8,
    /// Whether it is not Unicode, and nobody has said what it is.
    pub(super) lacks_encoding: bool,
}

pub(super) fn read(
    file: &Path,
    options: &TableOptions,
    type_name: &str,
    headings: &Headings<'_>,
) -> Result<Sheet> {
    // A mistyped name is reported even if this table does not need it.
    legacy_encoding(options.encoding.as_deref())?;
    let bytes = existing(file)?;
    let read = match bytes[..] {
        [b'P', b'K', 3, 4, ..] => {
            workbook::read(&bytes, options.sheet.as_deref(), type_name, headings)
        }
        [0xD0, 0xCF, 0x11, 0xE0, ..] => Err(invalid(
            "this is an old or a protected workbook; save it as xlsx or CSV, without a password",
        )),
        _ => delimited::read(&bytes, options.encoding.as_deref(), headings),
    };
    read.map_err(|error| error.in_file(file))
}

pub(super) fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Invalid, message)
}

/// `first` is the table's first row.
fn no_headings(first: Option<&Row>) -> Error {
    // That is a byte-order mark, read as Windows-1252.
    if first.is_some_and(|row| row.cells[0].1.text.starts_with("ï»¿")) {
        return invalid(
            "the spreadsheet has garbled this table's text; open the CSV again, as UTF-8",
        );
    }
    invalid(
        "no row of headings with a column `id` was found; `asset table export` writes an example",
    )
}

fn too_many_cells() -> Error {
    Error::new(
        ErrorKind::Limit,
        format!("it has more than {MOST_CELLS} cells, or {MOST_COLUMNS} columns"),
    )
}

/// How many headings the likeliest row of headings has, and its index. A title may say `id` too.
fn find_headings(rows: &[Row], headings: &Headings<'_>) -> Option<(usize, usize)> {
    let score = |(index, row): (usize, &Row)| {
        let found: Vec<Heading> =
            row.cells.iter().filter_map(|(_, cell)| headings.find(&cell.text)).collect();
        found.contains(&Heading::Id).then_some((found.len(), index))
    };
    let scores = rows.iter().take(MOST_TITLE_ROWS + 1).enumerate().filter_map(score);
    scores.rev().max_by_key(|(score, _)| *score)
}

/// A column's name in a spreadsheet: A to Z, then AA.
pub(super) fn letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    (column / 26)
        .checked_sub(1)
        .map_or_else(|| last.to_string(), |rest| format!("{}{last}", letters(rest)))
}
