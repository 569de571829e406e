//! CSV and TSV as data.

use asset_registry::__private::{Delimited, DelimitedRecord};
use asset_registry::{Key, Value};

use crate::media::Data;
use crate::names::UniqueNames;
use crate::{Input, Outcome, importer, limits};

/// Of those that fit equally well, the last is taken. A decimal comma is likelier than a stray semicolon.
const DELIMITERS: [u8; 4] = *b"|,;\t";

/// A table, as a list of its rows. Blank rows are left out.
#[importer(name = "std.table", extensions("csv", "tsv"), folder = "Media/Data")]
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
    let headings = (data.settings.headings && !rows.is_empty()).then(|| rows.remove(0).cells);
    let is_named = |place: &usize| {
        headings.as_ref().is_none_or(|it| it.get(*place).is_some_and(|it| !it.trim().is_empty()))
    };
    if let Some(place) = (0..width).find(|it| !is_named(it)) {
        input.warn(format!("column {} has no heading; the first row must hold the headings, with no title above them", place + 1));
    }
    // Someone has typed a space after each comma.
    let is_spaced = headings
        .as_ref()
        .is_some_and(|it| it.len() > 1 && it.iter().skip(1).all(|it| it.starts_with(' ')));
    input.fact("rows", rows.len());
    input.fact("columns", width.max(headings.as_ref().map_or(0, |row| row.len())));

    let column = |place: usize| {
        let cells = rows.iter().map(|row| row.cells.get(place).unwrap_or_default());
        let cells = cells.map(|it| it.strip_prefix(' ').filter(|_| is_spaced).unwrap_or(it));
        let (texts, figures): (Vec<_>, Vec<_>) = cells
            .clone()
            .zip(&rows)
            .filter(|(it, _)| !it.trim().is_empty())
            .partition(|(it, _)| number(it, delimiter).is_none());
        if let Some((text, row)) =
            texts.first().filter(|_| data.settings.numbers && figures.len() > texts.len())
        {
            let line = row.line;
            input.warn(format!(
                "line {line}: `{text}` is no number, so all of column {} stays text",
                place + 1
            ));
        }
        let numbers: Option<Vec<Value>> = cells.clone().map(|it| number(it, delimiter)).collect();
        let numbers =
            numbers.filter(|all| data.settings.numbers && !all.iter().all(Value::is_null));
        numbers.unwrap_or_else(|| cells.map(Value::from).collect()).into_iter()
    };
    let (mut columns, mut names) =
        ((0..width).map(column).collect::<Vec<_>>(), UniqueNames::default());
    let keys: Option<Vec<Key>> = headings.map(|row| {
        let name = |place: usize| {
            row.get(place).map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned)
        };
        (0..width)
            .map(|it| Key::new(&names.give(&name(it).unwrap_or(format!("column {}", it + 1)))))
            .collect()
    });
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

/// `null` for a blank cell. What JSON would not take, such as `007`, is no number.
fn number(cell: &str, delimiter: u8) -> Option<Value> {
    let cell =
        if delimiter == b';' { cell.trim().replace(',', ".") } else { cell.trim().to_owned() };
    match cell.bytes().all(|it| it.is_ascii_digit() || b"+-.eE".contains(&it)) {
        _ if cell.is_empty() => Some(Value::Null),
        true => cell.parse().ok(),
        false => None,
    }
}
