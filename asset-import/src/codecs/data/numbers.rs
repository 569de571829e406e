//! Decides which columns of a table are numbers.
//!
//! No type says so, as it does in `table import`. What may be a code, a list or a telephone number
//! therefore stays text, which loses nothing.

use asset_registry::__private::{Convention, DecimalMark};
use asset_registry::Value;

use crate::Outcome;

/// What spreadsheets put in a number, and JSON does not.
const SPREADSHEET_MARKS: [char; 4] = [',', '\u{A0}', '\u{202F}', '’'];

pub(super) struct Numbers {
    delimiter: u8,
    is_named: bool,
    /// For a column that does not show its own.
    convention: Convention,
}

/// Why a column stays text, with the index of the cell that says so.
pub(super) enum Obstacle {
    /// Most cells are text, or all are blank.
    Words,
    StrayWord(usize),
    Doubt(usize, String),
}

impl Numbers {
    pub(super) fn of(columns: &[Vec<&str>], delimiter: u8, mark: Option<char>) -> Outcome<Numbers> {
        let convention = match mark {
            Some('.') => Convention::Certain(DecimalMark::Point),
            Some(',') => Convention::Certain(DecimalMark::Comma),
            Some(other) => {
                return Err(format!("the decimal mark is `.` or `,`, and not `{other}`").into());
            }
            None => {
                let is_numeric = |column: &&Vec<&str>| filled(column).all(is_numeral);
                let cells = columns.iter().filter(is_numeric).flat_map(|column| filled(column));
                // Two points may be an address or a version, which says nothing of numbers.
                let telling =
                    cells.filter(|cell| delimiter == b';' || cell.matches('.').count() < 2);
                Convention::of(delimiter, telling)
            }
        };
        Ok(Numbers { delimiter, is_named: mark.is_some(), convention })
    }

    /// A blank cell is `null`.
    pub(super) fn column(&self, cells: &[&str]) -> Result<Vec<Value>, Obstacle> {
        let shows_its_own = !self.is_named && filled(cells).any(Convention::is_shown_by);
        let convention = if shows_its_own {
            Convention::of(self.delimiter, filled(cells).filter(|cell| self.may_be_number(cell)))
        } else {
            self.convention
        };
        let mut values = Vec::new();
        let mut words = Vec::new();
        let mut doubt = None;
        for (index, cell) in cells.iter().map(|cell| cell.trim()).enumerate() {
            match self.cell(cell, convention) {
                Ok(Some(value)) => values.push(value),
                Ok(None) => words.push(index),
                Err(cause) => doubt = doubt.or(Some(Obstacle::Doubt(index, cause))),
            }
        }
        let numbers = filled(cells).count() - words.len();
        match words.first() {
            _ if numbers <= words.len() => Err(Obstacle::Words),
            Some(index) => Err(Obstacle::StrayWord(*index)),
            None => doubt.map_or(Ok(values), Err),
        }
    }

    /// Marks between thousands, and a decimal comma, need semicolons between the cells or a named mark.
    fn may_be_number(&self, cell: &str) -> bool {
        let is_plain = || !has_spreadsheet_marks(cell) && cell.matches('.').count() < 2;
        is_numeral(cell) && (self.is_named || self.delimiter == b';' || is_plain())
    }

    fn cell(&self, cell: &str, convention: Convention) -> Result<Option<Value>, String> {
        if cell.is_empty() {
            return Ok(Some(Value::Null));
        } else if self.may_be_number(cell) {
            return convention.read(cell);
        }
        let may_be_meant = is_numeral(cell) && has_spreadsheet_marks(cell);
        if may_be_meant && convention.read(cell) != Ok(None) {
            return Err(format!("`{cell}` may be a number or text"));
        }
        Ok(None)
    }
}

fn filled<'a>(cells: &'a [&str]) -> impl Iterator<Item = &'a str> {
    cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
}

fn has_spreadsheet_marks(cell: &str) -> bool {
    cell.contains(SPREADSHEET_MARKS)
}

/// Whether it starts and ends as a number of JSON does, which `007` and `+49` do not.
fn is_numeral(cell: &str) -> bool {
    let digits = cell.strip_prefix('-').unwrap_or(cell).as_bytes();
    !matches!(digits, [b'0', b'0'..=b'9', ..])
        && digits.first().is_some_and(u8::is_ascii_digit)
        && digits.last().is_some_and(u8::is_ascii_digit)
        && cell.chars().all(|sign| {
            sign.is_ascii_digit() || "+-.eE".contains(sign) || SPREADSHEET_MARKS.contains(&sign)
        })
}
