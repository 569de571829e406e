//! CSV and TSV as data.

use asset_registry::{Key, Value};

use crate::media::Data;
use crate::names::UniqueNames;
use crate::{Input, Outcome, importer, limits};

/// Of those that fit equally well, the last is taken. A decimal comma is likelier than a stray semicolon.
const DELIMITERS: [u8; 4] = *b"|,;\t";
/// A last row, which only a quote that is never closed can swallow.
const END: &str = "\0";

/// A table, as a list of its rows. Blank rows are left out.
#[importer(name = "std.table", extensions("csv", "tsv"), folder = "Media/Data")]
fn read_table(input: &Input<'_>, data: &mut Data) -> Outcome {
    let text = super::text(input)?;
    // Excel takes a first line `sep=;` as a hint.
    let hint = text
        .split_once('\n')
        .and_then(|(first, rest)| Some((first.trim_matches('"').strip_prefix("sep=")?, rest)));
    let text = format!("{}\n{END}", hint.map_or(&*text, |(_, rest)| rest));
    let delimiter = match data.settings.delimiter.or(hint.and_then(|(it, _)| it.chars().next())) {
        Some(given) if given.is_ascii() => given as u8,
        Some(given) => {
            return Err(format!("`{given}` cannot be a delimiter, since it is no ASCII").into());
        }
        None if input.extension() == "tsv" => b'\t',
        None => likeliest_delimiter(&text),
    };
    let mut rows: Vec<_> = rows(&text, delimiter).collect();
    if let Some(last) = rows.pop().filter(|it| it != [END].as_slice()) {
        let line = last.position().map_or(0, csv::Position::line);
        return Err(format!("line {line}: a quote is opened and never closed").into());
    }
    let is_used =
        |row: &csv::StringRecord| row.iter().rev().skip_while(|it| it.trim().is_empty()).count();
    let width = rows.iter().map(is_used).max().unwrap_or_default();
    limits::check(width as u64 * rows.len() as u64, limits::VALUES, "cells")?;
    let headings = (data.settings.headings && !rows.is_empty()).then(|| rows.remove(0));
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
    input.fact("columns", width.max(headings.as_ref().map_or(0, csv::StringRecord::len)));

    let column = |place: usize| {
        let cells = rows.iter().map(|row| row.get(place).unwrap_or_default());
        let cells = cells.map(|it| it.strip_prefix(' ').filter(|_| is_spaced).unwrap_or(it));
        let (texts, figures): (Vec<_>, Vec<_>) = cells
            .clone()
            .zip(&rows)
            .filter(|(it, _)| !it.trim().is_empty())
            .partition(|(it, _)| number(it, delimiter).is_none());
        if let Some((text, row)) =
            texts.first().filter(|_| data.settings.numbers && figures.len() > texts.len())
        {
            let line = row.position().map_or(0, csv::Position::line);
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
fn likeliest_delimiter(text: &str) -> u8 {
    let fit = |delimiter: &u8| {
        let widths: Vec<usize> = rows(text, *delimiter).take(50).map(|it| it.len()).collect();
        let first = widths.first().copied().filter(|it| *it > 1);
        (
            first.map(|first| (widths.iter().filter(|it| **it == first).count(), first)),
            first.is_none() && *delimiter == b',',
        )
    };
    DELIMITERS.into_iter().max_by_key(fit).unwrap_or(b',')
}

fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = csv::StringRecord> {
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    // Text in memory, read with rows of any length, gives no errors.
    reader
        .into_records()
        .map_while(Result::ok)
        .filter(|row| row.iter().any(|it| !it.trim().is_empty()))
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
