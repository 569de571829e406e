//! The selected cells, and what the keys do to them.

use std::collections::{BTreeSet, HashSet};
use std::ops::RangeInclusive;

use asset_registry::{AssetId, Cells, Database, FieldPath, Result};
use egui::{Event, Key, Modifiers, Ui};

use super::listing::Listing;
use crate::Session;
use crate::session::Warnings;

/// How far Page Up and Page Down move.
const PAGE: isize = 20;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Spot {
    pub(super) row: usize,
    pub(super) column: usize,
}

#[derive(Default)]
pub(super) struct Selection {
    pub(super) rows: BTreeSet<usize>,
    /// Where a range started.
    anchor: Spot,
    /// Where it ends, and what is typed into.
    pub(super) cursor: Spot,
    /// Whether the rows were chosen as such, so that a click in one of them keeps the others.
    is_by_rows: bool,
    pub(super) wants_view: bool,
    /// The assets that it last agreed on with the other panels.
    shared: Vec<AssetId>,
}

/// The cells that an edit goes to.
pub(super) struct Range {
    pub(super) ids: Vec<AssetId>,
    paths: Vec<FieldPath>,
    warnings: Warnings,
}

impl Range {
    pub(super) fn set(&self, database: &mut Database, cells: &Cells) -> Result<()> {
        database
            .set_cells(&self.ids, &self.paths, cells)
            .map(|report| self.warnings.add(report.problems))
    }
}

impl Selection {
    pub(super) fn columns(&self) -> RangeInclusive<usize> {
        self.anchor.column.min(self.cursor.column)..=self.anchor.column.max(self.cursor.column)
    }

    pub(super) fn has(&self, spot: Spot) -> bool {
        self.rows.contains(&spot.row) && self.columns().contains(&spot.column)
    }

    pub(super) fn select_rows(&mut self, rows: BTreeSet<usize>) {
        if !rows.contains(&self.cursor.row) {
            self.cursor.row = rows.first().copied().unwrap_or_default();
            self.wants_view = !rows.is_empty();
        }
        self.anchor = self.cursor;
        self.rows = rows;
        self.is_by_rows = true;
    }

    pub(super) fn select_column(&mut self, listing: &Listing) {
        self.select_rows((0..listing.len()).collect());
        self.is_by_rows = false;
    }

    pub(super) fn extend_to(&mut self, spot: Spot) {
        self.cursor = spot;
        self.rows = (self.anchor.row.min(spot.row)..=self.anchor.row.max(spot.row)).collect();
    }

    /// `column` is `None` for a row's name.
    pub(super) fn press(&mut self, row: usize, column: Option<usize>, modifiers: Modifiers) {
        let spot = Spot { row, column: column.unwrap_or(self.cursor.column) };
        let keeps_rows =
            column.is_some() && self.is_by_rows && self.rows.contains(&row) && modifiers.is_none();
        self.is_by_rows = keeps_rows || column.is_none() || modifiers.command;
        if modifiers.shift && !self.rows.is_empty() {
            return self.extend_to(spot);
        } else if modifiers.command {
            self.rows = &self.rows ^ &[row].into();
        } else if !keeps_rows {
            self.rows = [row].into();
        }
        self.anchor = spot;
        self.cursor = spot;
    }

    pub(super) fn step(&mut self, listing: &Listing, down: isize, right: isize, extends: bool) {
        let moved = |from: usize, by: isize, count: usize| {
            from.saturating_add_signed(by).min(count.saturating_sub(1))
        };
        let spot = Spot {
            row: moved(self.cursor.row, down, listing.len()),
            column: moved(self.cursor.column, right, listing.columns.len()),
        };
        if extends && down == 0 {
            self.cursor = spot;
        } else if extends {
            self.extend_to(spot);
        } else {
            let keeps_rows = down == 0 && self.is_by_rows;
            self.is_by_rows = keeps_rows;
            self.press(spot.row, Some(spot.column), Modifiers::NONE);
        }
        self.wants_view = true;
    }

    /// Takes the rows from the other panels if those have changed them, or if `is_new` says that the rows have.
    pub(super) fn follow(&mut self, session: &Session, listing: &Listing, is_new: bool) {
        if is_new || self.shared != session.subject.ids {
            self.shared.clone_from(&session.subject.ids);
            let ids: HashSet<&AssetId> = self.shared.iter().collect();
            let rows =
                (0..listing.len()).filter(|row| ids.contains(&listing.info(*row).id)).collect();
            self.cursor.row = self.cursor.row.min(listing.len().saturating_sub(1));
            self.select_rows(rows);
        }
        let last = listing.columns.len().saturating_sub(1);
        self.cursor.column = self.cursor.column.min(last);
        self.anchor.column = self.anchor.column.min(last);
    }

    /// Gives the rows to the other panels.
    pub(super) fn share(&mut self, session: &mut Session, listing: &Listing) {
        self.shared = listing.ids(self.rows.iter().copied());
        session.inspect(self.shared.iter().cloned());
    }

    pub(super) fn range(&self, session: &Session, listing: &Listing) -> Range {
        let columns = listing.columns.get(self.columns()).unwrap_or_default();
        Range {
            ids: listing.ids(self.rows.iter().copied()),
            paths: columns.iter().map(|column| column.path.clone()).collect(),
            warnings: session.warnings.clone(),
        }
    }

    /// It says whether the selection has moved.
    pub(super) fn movement_keys(&mut self, ui: &Ui, listing: &Listing) -> bool {
        let modifiers = ui.input(|input| input.modifiers);
        let far = if modifiers.command { isize::MAX } else { 1 };
        let ways = [
            (Key::ArrowUp, -far, 0),
            (Key::ArrowDown, far, 0),
            (Key::ArrowLeft, 0, -far),
            (Key::ArrowRight, 0, far),
            (Key::PageUp, -PAGE, 0),
            (Key::PageDown, PAGE, 0),
            (Key::Home, 0, isize::MIN),
            (Key::End, 0, isize::MAX),
            (Key::Tab, 0, if modifiers.shift { -1 } else { 1 }),
        ];
        let mut has_moved = false;
        for (key, down, right) in ways {
            for _ in 0..ui.input_mut(|input| input.count_and_consume_key(modifiers, key)) {
                self.step(listing, down, right, modifiers.shift && key != Key::Tab);
                has_moved = true;
            }
        }
        if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::A)) {
            self.select_column(listing);
            has_moved = true;
        }
        has_moved
    }

    /// The edit that a key or a paste asks for, with its label.
    pub(super) fn editing_keys(
        &mut self,
        ui: &Ui,
        database: &Database,
        session: &mut Session,
        listing: &Listing,
    ) -> Option<(&'static str, Cells)> {
        let is_pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        if is_pressed(Modifiers::NONE, Key::Delete) || is_pressed(Modifiers::NONE, Key::Backspace) {
            return Some(("Clear Cells", Cells::one("")));
        } else if is_pressed(Modifiers::COMMAND, Key::D) {
            return self.first_row(database, session, listing).map(|cells| ("Fill Down", cells));
        }
        let mut edit = None;
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::Copy | Event::Cut => self.copy(ui, database, session, listing),
                Event::Paste(text) => edit = Some(("Paste", self.fitted_to(listing, &text))),
                _ => {}
            }
        }
        edit
    }

    pub(super) fn first_row(
        &self,
        database: &Database,
        session: &Session,
        listing: &Listing,
    ) -> Option<Cells> {
        let range = self.range(session, listing);
        database.cells(range.ids.get(..1)?, &range.paths).ok()
    }

    pub(super) fn copy(
        &self,
        ui: &Ui,
        database: &Database,
        session: &mut Session,
        listing: &Listing,
    ) {
        let range = self.range(session, listing);
        match database.cells(&range.ids, &range.paths) {
            Ok(cells) => session.copy(ui.ctx(), cells.to_string()),
            Err(error) => session.complain(&error),
        }
    }

    /// Grows the selection to the size of what is pasted, as far as the table goes.
    pub(super) fn fitted_to(&mut self, listing: &Listing, text: &str) -> Cells {
        let cells = Cells::from_clipboard(text);
        let [height, width] = cells.size();
        let top = self.rows.first().copied().unwrap_or_default();
        if height > self.rows.len() {
            self.rows = (top..listing.len()).take(height).collect();
        }
        let left = *self.columns().start();
        if width > self.columns().count() {
            self.anchor.column = (left + width).min(listing.columns.len()).saturating_sub(1);
            self.cursor.column = left;
        }
        cells
    }
}
