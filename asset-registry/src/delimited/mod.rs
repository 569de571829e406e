//! The one reader of CSV and TSV, for tables and for data files.

#![allow(missing_docs)]

mod decimal;

pub use decimal::{Convention, DecimalMark};

/// A last row, which only a quote that is never closed can swallow.
const END: &str = "\0";

pub struct Delimited {
    /// With `END` after it.
    text: String,
    /// What a first line such as `sep=;` names. Excel takes that as a hint, and not as a row.
    pub hinted_delimiter: Option<char>,
}

/// A row that has something in it.
pub struct Record {
    /// As a spreadsheet shows it, from 1.
    pub number: usize,
    /// The line of the text on which it starts, from 1.
    pub line: u64,
    pub cells: csv::StringRecord,
    /// Whether its last cell opens a quote that is never closed.
    pub is_unclosed: bool,
}

impl Delimited {
    pub fn new(text: &str) -> Delimited {
        let hint = text.split_once('\n').and_then(|(first, rest)| {
            Some((first.trim_matches(['"', '\r']).strip_prefix("sep=")?, rest))
        });
        // Old tools end a file with Ctrl-Z.
        let rows = hint.map_or(text, |(_, rest)| rest).trim_end_matches('\u{1A}');
        Delimited {
            text: format!("{rows}\n{END}"),
            hinted_delimiter: hint.and_then(|(named, _)| named.chars().next()),
        }
    }

    pub fn records(&self, delimiter: u8) -> impl Iterator<Item = Record> {
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .from_reader(self.text.as_bytes());
        let mut number = 0;
        let next = move || {
            let mut cells = csv::StringRecord::new();
            // Text in memory, read with rows of any length, gives no errors.
            reader.read_record(&mut cells).ok().filter(|has_read| *has_read)?;
            let is_last = reader.position().byte() as usize == self.text.len();
            if is_last && cells.iter().eq([END]) {
                return None;
            }
            let start = cells.position()?;
            number += 1 + empty_lines_at(&self.text, start.byte() as usize);
            Some(Record { number, line: start.line(), cells, is_unclosed: is_last })
        };
        std::iter::from_fn(next)
            .filter(|record| record.cells.iter().any(|cell| !cell.trim().is_empty()))
    }
}

/// The reader passes over empty lines, but a spreadsheet numbers them.
fn empty_lines_at(text: &str, offset: usize) -> usize {
    let (before, rest) = text.split_at(text.floor_char_boundary(offset));
    let rest = rest.strip_prefix('\n').filter(|_| before.ends_with('\r')).unwrap_or(rest);
    let breaks = &rest[..rest.len() - rest.trim_start_matches(['\r', '\n']).len()];
    breaks.len() - breaks.matches("\r\n").count()
}
