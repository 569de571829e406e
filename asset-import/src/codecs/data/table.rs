//! CSV and TSV as data.

use asset_registry::__private::{Delimited, DelimitedRecord};
use asset_registry::{Key, Value};

use super::numbers::{Numbers, Obstacle};
use crate::media::Data;
use crate::names::UniqueNames;
use crate::{Input, Outcome, importer, limits};

/// Of those that fit equally well, the last is taken. A decimal comma is likelier than a stray semicolon.
const DELIMITERS: [u8; 4] = *b"|,;\t";

/// A table, as a list of its rows. Blank rows are left out.
#[importer(name = "std.table", extensions("csv", "tsv"), version = 2, folder = "Media/Data")]
fn read_table(input: &Input<'_>, data: &mut Data) -> Outcome {
    let table = Delimited::new(&super::text(input)?);
    let delimiter = match data.settings.delimiter.or(table.hinted_delimiter) {
        Some(given) if given.is_ascii() => given as u8,
        Some(given) => {
            return Err(format!("`{given}` cannot be a delimiter, since it is no ASCII").into());
        }
        None if input.extension() == "tsv" => b'\t',
        None => likeliest_delimiter(&table),
    };
    let mut rows: Vec<DelimitedRecord> = table.records(delimiter).collect();
    if let Some(last) = rows.last().filter(|last| last.is_unclosed) {
        return Err(format!("line {}: a quote is opened and never closed", last.line).into());
    }
    let used_width = |row: &DelimitedRecord| {
        row.cells.iter().rev().skip_while(|cell| cell.trim().is_empty()).count()
    };
    let width = rows.iter().map(used_width).max().unwrap_or_default();
    limits::check(width as u64 * rows.len() as u64, limits::VALUES, "cells")?;
    let headings = (data.settings.headings && !rows.is_empty()).then(|| rows.remove(0));
    let is_named = |place: &usize| {
        headings
            .as_ref()
            .is_none_or(|row| row.cells.get(*place).is_some_and(|text| !text.trim().is_empty()))
    };
    if let Some(place) = (0..width).find(|it| !is_named(it)) {
        input.warn(format!("column {} has no heading; the first row must hold the headings, with no title above them", place + 1));
    }
    // Someone has typed a space after each comma.
    let is_spaced = headings.as_ref().is_some_and(|row| {
        row.cells.len() > 1 && row.cells.iter().skip(1).all(|text| text.starts_with(' '))
    });
    input.fact("rows", rows.len());
    input.fact("columns", width.max(headings.as_ref().map_or(0, |row| row.cells.len())));

    let cells_at = |place: usize| {
        let cells = rows.iter().map(|row| row.cells.get(place).unwrap_or_default());
        cells.map(|cell| cell.strip_prefix(' ').filter(|_| is_spaced).unwrap_or(cell)).collect()
    };
    let cells: Vec<Vec<&str>> = (0..width).map(cells_at).collect();
    let numbers = Numbers::of(&cells, delimiter, data.settings.decimal_mark)?;
    let mut columns = Vec::new();
    for (place, cells) in cells.iter().enumerate() {
        let read = if data.settings.numbers { numbers.column(cells) } else { Err(Obstacle::Words) };
        let values = read.unwrap_or_else(|obstacle| {
            warn_of_text(input, obstacle, place, cells, &rows);
            cells.iter().copied().map(Value::from).collect()
        });
        columns.push(values.into_iter());
    }
    let keys = headings.map(|row| keys_of(input, &row, width));
    // Each row repeats the headings, and no asset's file could hold more.
    let per_row: usize = keys.iter().flatten().map(|it| it.written().len()).sum();
    let repeated = per_row as u64 * rows.len() as u64;
    limits::check(repeated, 16 * limits::TEXT, "bytes of headings, which each row repeats")?;
    let row = |_| {
        let cells = columns.iter_mut().filter_map(Iterator::next);
        match &keys {
            Some(keys) => Value::Object(keys.iter().cloned().zip(cells).collect()),
            None => cells.collect(),
        }
    };
    data.value = (0..rows.len()).map(row).collect();
    Ok(())
}

fn warn_of_text(
    input: &Input<'_>,
    obstacle: Obstacle,
    place: usize,
    cells: &[&str],
    rows: &[DelimitedRecord],
) {
    let (index, cause, advice) = match obstacle {
        Obstacle::Words => return,
        Obstacle::StrayWord(index) => (index, format!("`{}` is no number", cells[index]), ""),
        Obstacle::Doubt(index, cause) => (index, cause, "; set `settings.decimal_mark`"),
    };
    let line = rows[index].line;
    input.warn(format!("line {line}: {cause}, so all of column {} stays text{advice}", place + 1));
}

fn keys_of(input: &Input<'_>, headings: &DelimitedRecord, width: usize) -> Vec<Key> {
    let mut names = UniqueNames::default();
    let key = |place: usize| {
        let heading = headings.cells.get(place).map(str::trim).filter(|text| !text.is_empty());
        let wanted = heading.map_or_else(|| format!("column {}", place + 1), str::to_owned);
        let name = names.give(&wanted);
        if name != wanted {
            input.warn(format!("column {} repeats `{wanted}`, and is named `{name}`", place + 1));
        }
        Key::new(&name)
    };
    (0..width).map(key).collect()
}

/// The one that gives the first row several cells, and most rows as many.
fn likeliest_delimiter(table: &Delimited) -> u8 {
    let fit = |delimiter: &u8| {
        let widths: Vec<usize> =
            table.records(*delimiter).take(50).map(|row| row.cells.len()).collect();
        let first = widths.first().copied().filter(|it| *it > 1);
        (
            first.map(|first| (widths.iter().filter(|it| **it == first).count(), first)),
            first.is_none() && *delimiter == b',',
        )
    };
    DELIMITERS.into_iter().max_by_key(fit).unwrap_or(b',')
}
