//! CSV and TSV.

use super::{
    Cell, Kind, MOST_CELLS, MOST_COLUMNS, MOST_TITLE_ROWS, Row, Sheet, find_headings, invalid,
    no_headings, too_many_cells,
};
use crate::Result;
use crate::delimited::{Delimited, Record};
use crate::store::encodings::{decode_as, legacy_encoding, unicode_form};
use crate::tools::table::heading::Headings;

/// Of those that fit equally well, the last is taken.
const DELIMITERS: [u8; 4] = *b"|\t;,";

pub(in crate::tools::table) fn write(
    rows: impl Iterator<Item = Vec<String>>,
    delimiter: u8,
) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(delimiter)
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::new());
    rows.for_each(|row| writer.write_record(row).expect("the rows have one length"));
    let bytes = writer.into_inner().expect("writing to memory does not fail");
    // Excel takes a file for UTF-8 only if it has the mark, and some scripts trip over one.
    if bytes.is_ascii() { bytes } else { ["\u{FEFF}".as_bytes(), &bytes].concat() }
}

pub(super) fn read(bytes: &[u8], encoding: Option<&str>, headings: &Headings<'_>) -> Result<Sheet> {
    let unicode = unicode_form(bytes);
    let text = decode_as(bytes, unicode.map_or_else(|| legacy_encoding(encoding), Ok)?)?;
    let table = Delimited::new(&text);
    let fit = |delimiter: u8| {
        let top: Vec<Row> =
            table.records(delimiter).take(MOST_TITLE_ROWS + 1).map(row_of).collect();
        find_headings(&top, headings).map(|(score, first)| (score, first, delimiter))
    };
    let best = DELIMITERS.into_iter().filter_map(fit).max_by_key(|(score, ..)| *score);
    let (_, first, delimiter) =
        best.ok_or_else(|| no_headings(table.records(b',').next().map(row_of).as_ref()))?;
    let mut rows = Vec::new();
    let mut cell_count = 0;
    for record in table.records(delimiter).skip(first) {
        if record.is_unclosed {
            let column = super::letters(record.cells.len() - 1);
            return Err(invalid(format!(
                "row {}, column {column}: a quote is opened and never closed",
                record.number
            )));
        }
        let row = row_of(record);
        cell_count += row.cells.len();
        if cell_count > MOST_CELLS || row.width > MOST_COLUMNS {
            return Err(too_many_cells());
        }
        rows.push(row);
    }
    Ok(Sheet { rows, delimiter, lacks_encoding: unicode.is_none() && encoding.is_none() })
}

fn row_of(record: Record) -> Row {
    let filled = record.cells.iter().enumerate().filter(|(_, text)| !text.trim().is_empty());
    let cells =
        filled.map(|(column, text)| (column, Cell { text: text.to_owned(), kind: Kind::Text }));
    Row { cells: cells.collect(), ..Row::empty(record.number, record.cells.len()) }
}
