//! xlsx.

use std::io::{Cursor, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};

use calamine::{DataRef, Reader, SheetType, Xlsx};

use super::{
    Cell, Kind, MOST_CELLS, MOST_COLUMNS, Row, Sheet, find_headings, invalid, no_headings,
    too_many_cells,
};
use crate::tools::table::DecimalMark;
use crate::tools::table::heading::{Headings, loosely};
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
    Ok(Sheet { rows: rows.map_err(|_| damaged("it is damaged"))??, usual_mark: DecimalMark::Point })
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
        let Some((_, first)) = find_headings(&rows, headings) else {
            lacking = no_headings(rows.first());
            continue;
        };
        if let Some((other, _)) = found.replace((name, rows.split_off(first))) {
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
    let mut cells = std::collections::BTreeMap::new();
    while let Some(found) = reader.next_cell_with_formula().map_err(damaged)? {
        let (row, column) = (found.pos.0 as usize, found.pos.1 as usize);
        cells.extend(cell(found.value, found.formula.is_some()).map(|cell| ((row, column), cell)));
        if cells.len() > MOST_CELLS || column >= MOST_COLUMNS {
            return Err(too_many_cells());
        }
    }
    let mut rows: Vec<Row> = Vec::new();
    for ((index, column), cell) in cells {
        match rows.last_mut().filter(|last| last.number == index + 1) {
            Some(last) => last.cells.push((column, cell)),
            None => rows.push(Row {
                number: index + 1,
                cells: vec![(column, cell)],
                width: MOST_COLUMNS,
            }),
        }
    }
    Ok(rows)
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
