//! CSV and TSV.

use super::{
    Cell, Kind, MOST_CELLS, MOST_COLUMNS, MOST_TITLE_ROWS, Row, Sheet, find_headings, invalid,
    no_headings, too_many_cells,
};
use crate::Result;
use crate::database::table::DecimalMark;
use crate::database::table::heading::Headings;
use crate::store::text::Text;

/// Of those that fit equally well, the last is taken.
const DELIMITERS: [u8; 4] = *b"|\t;,";
/// A last row, which only a quote that is never closed can swallow.
const END: &str = "\0";

pub(in crate::database::table) fn write(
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

pub(super) fn read(bytes: Vec<u8>, headings: &Headings<'_>) -> Result<Sheet> {
    let has_mark = encoding_rs::Encoding::for_bom(&bytes).is_some();
    let text = match Text::decode(bytes.clone()) {
        Ok(text) => text.content,
        Err(error) if has_mark => return Err(error),
        Err(_) => encoding_rs::WINDOWS_1252.decode(&bytes).0.into_owned(),
    };
    // Excel takes a first line `sep=;` as a hint, and does not count it as a row.
    let hint = text
        .split_once('\n')
        .filter(|(first, _)| first.trim_matches(['"', '\r']).starts_with("sep="));
    let text =
        format!("{}\n{END}", hint.map_or(&*text, |(_, rest)| rest).trim_end_matches('\u{1A}'));
    let fit = |delimiter: u8| {
        let top: Vec<Row> = rows(&text, delimiter).take(MOST_TITLE_ROWS + 1).collect();
        find_headings(&top, headings).map(|(score, first)| (score, first, delimiter))
    };
    let best = DELIMITERS.into_iter().filter_map(fit).max_by_key(|(score, ..)| *score);
    let (_, first, delimiter) =
        best.ok_or_else(|| no_headings(rows(&text, b',').next().as_ref()))?;
    let (mut all, mut count) = (Vec::new(), 0);
    for row in rows(&text, delimiter).skip(first) {
        count += row.cells.len();
        if count > MOST_CELLS || row.width > MOST_COLUMNS {
            return Err(too_many_cells());
        }
        all.push(row);
    }
    match all.pop().filter(|last| !matches!(&last.cells[..], [(0, only)] if only.text == END)) {
        Some(last) => Err(invalid(format!(
            "row {}, column {}: a quote is opened and never closed",
            last.number,
            super::letters(last.width - 1)
        ))),
        None => {
            let usual_mark =
                if delimiter == b';' { DecimalMark::Comma } else { DecimalMark::Point };
            Ok(Sheet { rows: all, usual_mark })
        }
    }
}

fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let mut number = 0;
    let row = move |record: csv::StringRecord| {
        number += 1 + empty_lines_at(text, record.position().map_or(0, |it| it.byte() as usize));
        let cells = record.iter().enumerate().filter(|(_, text)| !text.trim().is_empty());
        let cells =
            cells.map(|(column, text)| (column, Cell { text: text.to_owned(), kind: Kind::Text }));
        Row { number, cells: cells.collect(), width: record.len() }
    };
    // Text in memory, read with rows of any length, gives no errors.
    reader.into_records().map_while(Result::ok).map(row).filter(|row| !row.cells.is_empty())
}

/// The reader passes over empty lines, but a spreadsheet numbers them.
fn empty_lines_at(text: &str, offset: usize) -> usize {
    let (before, rest) = text.split_at(text.floor_char_boundary(offset));
    let rest = rest.strip_prefix('\n').filter(|_| before.ends_with('\r')).unwrap_or(rest);
    let breaks = &rest[..rest.len() - rest.trim_start_matches(['\r', '\n']).len()];
    breaks.len() - breaks.matches("\r\n").count()
}
