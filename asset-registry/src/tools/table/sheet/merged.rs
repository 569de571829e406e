//! Gives a merged cell's value to the cells that it covers.

use std::ops::RangeInclusive;

use calamine::Dimensions;

use super::{Cell, Kind, MOST_CELLS, Row, too_many_cells};
use crate::Result;

/// A copy of a text counts as one more cell for each so many bytes.
const BYTES_OF_A_CELL: usize = 64;

struct Area {
    /// As a spreadsheet numbers them.
    rows: RangeInclusive<usize>,
    columns: RangeInclusive<usize>,
}

impl Area {
    /// Rows without a cell of their own are in no sheet, so a table of double rows has each once.
    fn rows_in<'r>(&self, rows: &'r mut [Row]) -> &'r mut [Row] {
        let start = rows.partition_point(|row| row.number < *self.rows.start());
        let count = rows[start..].partition_point(|row| row.number <= *self.rows.end());
        &mut rows[start..start + count]
    }
}

pub(super) struct Merged {
    areas: Vec<Area>,
    /// How many more cells may be visited. Areas may overlap, or cover a whole sheet.
    allowance: usize,
}

impl Merged {
    pub(super) fn new(areas: &[Dimensions]) -> Merged {
        let area = |Dimensions { start, end }: &Dimensions| Area {
            rows: start.0 as usize + 1..=end.0 as usize + 1,
            columns: start.1 as usize..=end.1 as usize,
        };
        Merged { areas: areas.iter().map(area).collect(), allowance: MOST_CELLS }
    }

    /// Fills each area's first column. This comes before the headings are looked for, which may be two rows high.
    pub(super) fn fill_down(&mut self, rows: &mut Vec<Row>) -> Result<()> {
        // A spreadsheet may keep what the covered cells held, though nobody sees it.
        for area in &self.areas {
            for row in area.rows_in(rows) {
                spend(&mut self.allowance, "")?;
                let shown = usize::from(row.number == *area.rows.start());
                let hidden = area.columns.start() + shown..=*area.columns.end();
                row.cells.retain(|(column, _)| !hidden.contains(column));
            }
        }
        rows.retain(|row| !row.cells.is_empty());
        for area in &self.areas {
            let column = *area.columns.start();
            let [top, below @ ..] = area.rows_in(rows) else { continue };
            let Some(cell) = top.cell(column).filter(|_| top.number == *area.rows.start()) else {
                continue;
            };
            for row in below {
                spend(&mut self.allowance, &cell.text)?;
                row.put(column, cell.clone());
            }
        }
        Ok(())
    }

    /// Fills the other columns, as far as they have a heading. The first row has the headings.
    pub(super) fn fill_across(&mut self, rows: &mut [Row], id_column: usize) -> Result<()> {
        let [headings, body @ ..] = rows else { return Ok(()) };
        for area in &self.areas {
            let first = *area.columns.start();
            let headed = headings.cells.iter().map(|(column, _)| *column);
            let covered: Vec<usize> =
                headed.filter(|column| *column > first && area.columns.contains(column)).collect();
            for row in area.rows_in(body) {
                let Some(mut cell) = row.cell(first).cloned() else { continue };
                let is_note = cell.text.trim_start().starts_with('#');
                if area.columns.contains(&id_column) && !is_note {
                    let text = "it is merged with the id; if the row is a note, start it with `#`";
                    cell = Cell { text: text.into(), kind: Kind::Unusable };
                }
                for column in &covered {
                    spend(&mut self.allowance, &cell.text)?;
                    row.put(*column, cell.clone());
                }
            }
        }
        Ok(())
    }
}

fn spend(allowance: &mut usize, text: &str) -> Result<()> {
    let cost = 1 + text.len() / BYTES_OF_A_CELL;
    *allowance = allowance.checked_sub(cost).ok_or_else(too_many_cells)?;
    Ok(())
}
