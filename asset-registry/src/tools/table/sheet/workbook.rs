//! xlsx.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};

use calamine::{DataRef, Reader, SheetType, Xlsx};

use super::merged::Merged;
use super::{
    Cell, Kind, MOST_CELLS, MOST_COLUMNS, Row, Sheet, find_headings, invalid, no_headings,
    too_many_cells,
};
use crate::tools::table::cell::without_noise;
use crate::tools::table::heading::{Heading, Headings, loosely};
use crate::{Error, ErrorKind, Result, ValueError};

const MOST_UNPACKED_BYTES: u64 = 1 << 30;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

fn damaged(cause: impl std::fmt::Display) -> Error {
    invalid(format!("this cannot be read as xlsx ({cause}); save it as xlsx or CSV"))
}

pub(super) fn read(
    bytes: &[u8],
    sheet: Option<&str>,
    type_name: &str,
    headings: &Headings<'_>,
) -> Result<Sheet> {
    check_size(bytes)?;
    // The reader is not ours, and a damaged file must not take the program down.
    let rows = catch_unwind(AssertUnwindSafe(|| choose_sheet(bytes, sheet, type_name, headings)));
    Ok(Sheet {
        rows: rows.map_err(|_| damaged("it is damaged"))??,
        delimiter: b',',
        lacks_encoding: false,
    })
}

/// By unpacking it, because the sizes that an archive states may be false.
fn check_size(bytes: &[u8]) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut left = MOST_UNPACKED_BYTES;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let size = match part.size() {
            stated if stated > left => stated,
            _ => std::io::copy(&mut part.take(left + 1), &mut std::io::sink()).map_err(damaged)?,
        };
        let message = || format!("unpacked, it is larger than {} MiB", MOST_UNPACKED_BYTES >> 20);
        left = left.checked_sub(size).ok_or_else(|| Error::new(ErrorKind::Limit, message()))?;
    }
    Ok(())
}

fn choose_sheet(
    bytes: &[u8],
    wanted: Option<&str>,
    type_name: &str,
    headings: &Headings<'_>,
) -> Result<Vec<Row>> {
    let mut workbook = Workbook::new(Cursor::new(bytes)).map_err(damaged)?;
    let sheets =
        workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let mut names: Vec<String> = sheets.map(|sheet| sheet.name.clone()).collect();
    let exact = names.iter().find(|name| Some(name.as_str()) == wanted);
    let named = exact.or_else(|| {
        names.iter().find(|name| loosely(name) == loosely(wanted.unwrap_or(type_name)))
    });
    match (named.cloned(), wanted) {
        (Some(name), _) => names = vec![name],
        (None, Some(wanted)) => {
            return Err(ValueError::no_such(
                "the workbook",
                "sheet",
                wanted,
                names.iter().map(String::as_str),
            )
            .into());
        }
        (None, None) => {}
    }
    let mut found: Option<(&str, Vec<Row>)> = None;
    let mut lacking = no_headings(None);
    for name in &names {
        let mut rows = rows(&mut workbook, name)?;
        let mut merged = Merged::new(&workbook.merge_cells_by_sheet_name(name).map_err(damaged)?);
        merged.fill_down(&mut rows)?;
        let Some((_, first)) = find_headings(&rows, headings) else {
            lacking = no_headings(rows.first());
            continue;
        };
        let mut rows = rows.split_off(first);
        let is_id = |(_, cell): &&(usize, Cell)| headings.find(&cell.text) == Some(Heading::Id);
        let id_column = rows[0].cells.iter().find(is_id).map_or(0, |(column, _)| *column);
        merged.fill_across(&mut rows, id_column)?;
        if let Some((other, _)) = found.replace((name, rows)) {
            return Err(invalid(format!(
                "both `{other}` and `{name}` have a column `id`; choose one with `--sheet`"
            )));
        }
    }
    found.map(|(_, rows)| rows).ok_or(lacking)
}

/// Cell by cell, because one stray cell far out would make a grid of the sheet enormous.
fn rows(workbook: &mut Workbook<'_>, sheet: &str) -> Result<Vec<Row>> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let mut cells = BTreeMap::new();
    while let Some(found) = reader.next_cell_with_formula().map_err(damaged)? {
        let (row, column) = (found.pos.0 as usize, found.pos.1 as usize);
        cells.extend(cell(found.value, found.formula.is_some()).map(|cell| ((row, column), cell)));
        if cells.len() > MOST_CELLS || column >= MOST_COLUMNS {
            return Err(too_many_cells());
        }
    }
    drop(reader);
    show_percentages(workbook, sheet, &mut cells)?;
    let mut rows: Vec<Row> = Vec::new();
    for ((index, column), cell) in cells {
        match rows.last_mut().filter(|last| last.number == index + 1) {
            Some(last) => last.cells.push((column, cell)),
            None => rows.push(Row {
                skipped: Vec::new(),
                number: index + 1,
                cells: vec![(column, cell)],
                width: MOST_COLUMNS,
            }),
        }
    }
    Ok(rows)
}

/// A workbook stores 25% as 0.25, and only the cell's format tells them apart.
fn show_percentages(
    workbook: &mut Workbook<'_>,
    sheet: &str,
    cells: &mut BTreeMap<(usize, usize), Cell>,
) -> Result<()> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let formats = reader.styles().iter().map(|style| style.number_format.as_ref());
    let is_percentage: Vec<bool> =
        formats.map(|format| format.is_some_and(|format| scales(&format.format_code))).collect();
    if !is_percentage.contains(&true) {
        return Ok(());
    }
    while let Some((row, column, style)) = reader.next_style_id().map_err(damaged)? {
        if is_percentage[style]
            && let Some(cell) = cells.get_mut(&(row as usize, column as usize))
            && cell.kind == Kind::Number
            && let Ok(fraction) = cell.text.parse::<f64>()
        {
            let text = format!("{}%", without_noise(fraction * 100.0));
            *cell = Cell { text, kind: Kind::Percentage };
        }
    }
    Ok(())
}

/// Whether a number format has a percent sign that multiplies. One that is quoted or escaped is only text.
fn scales(format: &str) -> bool {
    let mut letters = format.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '%' => return true,
            '"' => _ = letters.find(|inner| *inner == '"'),
            '[' => _ = letters.find(|inner| *inner == ']'),
            '\\' | '_' | '*' => _ = letters.next(),
            _ => {}
        }
    }
    false
}

/// `None` for a blank one.
fn cell(value: DataRef<'_>, has_formula: bool) -> Option<Cell> {
    let (kind, text) = match value {
        DataRef::String(text) => (Kind::Text, text),
        DataRef::SharedString(text) => (Kind::Text, text.to_owned()),
        DataRef::Bool(flag) => (Kind::Text, flag.to_string().to_uppercase()),
        DataRef::Int(number) => (Kind::Number, number.to_string()),
        DataRef::Float(number) => (Kind::Number, number.to_string()),
        DataRef::Error(error) => (Kind::Unusable, format!("its formula gives {error}")),
        DataRef::Empty if has_formula => {
            (Kind::Unusable, "its formula has no result yet; open the file in a spreadsheet and save it".into())
        }
        DataRef::Empty => return None,
        DataRef::DateTime(_) | DataRef::DateTimeIso(_) | DataRef::DurationIso(_) => {
            (Kind::Unusable, "the spreadsheet has made a date or a time of it; format the cell as text and type it again".into())
        }
    };
    (!text.trim().is_empty()).then_some(Cell { text, kind })
}
