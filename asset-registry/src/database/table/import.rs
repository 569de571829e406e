//! Creates and updates assets from a table's rows.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

use super::decimal::Convention;
use super::export::{columns_of, header_text, prototypes_in};
use super::heading::{Heading, Headings, loosely};
use super::sheet::{self, Kind, Row, Sheet, letters};
use super::shield::unshielded_name;
use super::{DecimalMark, ImportedRow, TableOptions, TableReport};
use crate::database::resolved::Resolved;
use crate::inherit::Guide;
use crate::merge::differences;
use crate::metadata::Shape;
use crate::{AssetId, Database, Error, ErrorKind, NewAsset, Problem, Result, Value};

/// An import gives up at this many errors.
const MOST_ERRORS: usize = 1000;

const SUMMARIES: [&str; 5] = ["total", "totals", "grandtotal", "sum", "average"];

pub(super) struct Column {
    pub(super) index: usize,
    pub(super) heading: Heading,
    /// The heading as the table has it.
    text: String,
    /// A value that an asset has there, or `null`.
    pub(super) sample: Value,
}

/// A row, and its asset as it was before the import.
pub(super) struct Target<'a> {
    pub(super) row: &'a Row,
    pub(super) id: AssetId,
    pub(super) old: Option<Arc<Resolved>>,
}

pub(super) struct Import<'a> {
    file: &'a Path,
    type_name: String,
    /// A value comes before its parts.
    pub(super) columns: Vec<Column>,
    pub(super) numbers: Convention,
    /// Each with its row and column, for the order.
    errors: Vec<((usize, usize), Error)>,
    pub(super) warnings: Vec<Problem>,
}

impl Database {
    /// Creates and updates assets of one type from a CSV, TSV or xlsx file, in one transaction.
    ///
    /// Only cells that differ from their asset's value are stored, so inherited ones stay inherited.
    /// If any cell is bad nothing changes, and the error has the [others](Error::others) with it.
    pub fn import_table(
        &mut self,
        type_name: &str,
        file: impl AsRef<Path>,
        options: &TableOptions,
    ) -> Result<TableReport> {
        let (file, (type_name, ids)) = (file.as_ref(), self.assets_of(type_name)?);
        let (registry, shape) = (self.registry.clone(), Shape::Named { name: type_name.clone() });
        let guide = Guide::new(&registry, &shape);
        let assets = ids.iter().filter_map(|id| self.resolve(id.as_str()).ok());
        let known =
            columns_of(assets.map(|it| self.leaves_of(it, DecimalMark::Point)), guide).list();
        let headings = Headings::new(known.iter().map(|(path, _)| path.clone()), guide);
        let sheet = sheet::read(file, options.sheet.as_deref(), &type_name, &headings)?;
        let numbers = Convention::Mixed;
        let (columns, errors, warnings) = Default::default();
        let mut import = Import { file, type_name, columns, numbers, errors, warnings };
        import.read_headings(&sheet, &headings, &known.into_iter().collect());
        import.numbers =
            options.decimal_mark.map_or_else(|| import.convention(&sheet), Convention::Certain);
        let mut dry_report = None;
        let outcome = self.transaction("Import Table", |db| {
            let report = import.run(db, &sheet)?;
            if options.is_dry_run {
                dry_report = Some(report);
                return Err(Error::new(ErrorKind::Invalid, "a dry run is taken back"));
            }
            Ok(report)
        });
        dry_report.map_or(outcome, Ok)
    }
}

impl Import<'_> {
    /// `error` with the name of its cell, or of its row.
    pub(super) fn at(&self, row: &Row, column: Option<usize>, error: &Error) -> Error {
        let heading = self.columns.iter().find(|it| Some(it.index) == column);
        let column = column.map(|index| format!(", column {}", letters(index))).unwrap_or_default();
        let heading = heading.map(|it| format!(" (`{}`)", it.text)).unwrap_or_default();
        let path = Some(error.path()).filter(|it| !it.is_empty()).map(|it| format!("`{it}`: "));
        let cause = if error.file().is_some() {
            error.to_string()
        } else {
            path.unwrap_or_default() + error.message()
        };
        Error::new(error.kind(), format!("row {}{column}{heading}: {cause}", row.number))
            .in_file(self.file)
    }

    pub(super) fn fail(&mut self, row: &Row, column: Option<usize>, error: impl Into<Error>) {
        if self.has_room() {
            self.errors.push((
                (row.number, column.unwrap_or(usize::MAX)),
                self.at(row, column, &error.into()),
            ));
        }
    }

    fn has_room(&self) -> bool {
        self.errors.len() < MOST_ERRORS
    }

    fn read_headings(
        &mut self,
        sheet: &Sheet,
        headings: &Headings<'_>,
        samples: &HashMap<crate::FieldPath, Value>,
    ) {
        let (top, mut taken) = (&sheet.rows[0], HashMap::default());
        for (index, cell) in top.cells.iter().filter(|(_, cell)| !is_note(&cell.text)) {
            let (index, text) = (*index, cell.text.trim().to_owned());
            let Some(heading) = headings.find(&cell.text) else {
                let hint = headings.nearest(&text).map(|it| format!("did you mean `{it}`? "));
                let message = format!(
                    "`{}` has no field `{text}`; {}a heading that starts with `#` is passed over",
                    self.type_name,
                    hint.unwrap_or_default()
                );
                self.fail(top, Some(index), invalid(message));
                continue;
            };
            if let Some(other) = taken.insert(heading.clone(), index) {
                self.fail(
                    top,
                    Some(index),
                    invalid(format!("`{text}` repeats column {}; keep one", letters(other))),
                );
                continue;
            }
            let sample =
                if let Heading::Field(path) = &heading { samples.get(path).cloned() } else { None };
            self.columns.push(Column { index, heading, text, sample: sample.unwrap_or_default() });
        }
        self.columns.sort_by_key(|it| {
            if let Heading::Field(path) = &it.heading { path.steps().len() } else { 0 }
        });
    }

    fn convention(&self, sheet: &Sheet) -> Convention {
        let is_numeric =
            |it: &&Column| it.sample.as_number().is_some() || it.sample.get("secs").is_some();
        let cells = self
            .columns
            .iter()
            .filter(is_numeric)
            .flat_map(|column| sheet.rows[1..].iter().filter_map(|row| row.cell(column.index)));
        Convention::of(
            sheet.usual_mark,
            cells.filter(|it| it.kind == Kind::Text).map(|it| &*it.text),
        )
    }

    fn run(&mut self, db: &mut Database, sheet: &Sheet) -> Result<TableReport> {
        let targets = self.targets(db, sheet);
        let mut targets = self.create_missing(db, targets);
        targets.iter().for_each(|target| self.apply_header(db, target));
        // A descendant's cell is compared with what it inherits once its ancestors are done.
        targets
            .sort_by_cached_key(|it| db.resolve(it.id.as_str()).map_or(0, |it| it.ancestor_count));
        for target in &targets {
            if let Some(error) =
                self.has_room().then(|| self.apply_fields(db, target).err()).flatten()
            {
                self.fail(target.row, None, error);
            }
        }
        targets.sort_by_key(|target| target.row.number);
        targets.iter().for_each(|target| self.validate(db, target));
        self.errors.sort_by_key(|(place, _)| *place);
        Error::unless_empty(self.errors.drain(..).map(|(_, error)| error))?;
        let imported = |Target { row, id, old }: &Target<'_>| {
            let now = db.index().placed(id.as_str()).ok()?.document;
            let changes = differences(old.as_ref().map(|it| &it.document.file), Some(&now.file));
            (!changes.is_empty()).then(|| ImportedRow {
                number: row.number,
                id: id.clone(),
                is_new: old.is_none(),
                changes,
            })
        };
        let imported = targets.iter().filter_map(imported).collect();
        Ok(TableReport {
            rows: targets.len(),
            imported,
            problems: std::mem::take(&mut self.warnings),
        })
    }

    fn column_of(&self, heading: &Heading) -> Option<usize> {
        self.columns.iter().find(|column| column.heading == *heading).map(|column| column.index)
    }

    /// The text under a heading of the asset's identity or place, unless it is blank.
    fn text_under<'r>(&self, heading: &Heading, row: &'r Row) -> Option<&'r str> {
        let cell = row.cell(self.column_of(heading)?).filter(|cell| cell.kind != Kind::Unusable)?;
        Some(unshielded_name(&cell.text))
    }

    fn targets<'s>(&mut self, db: &Database, sheet: &'s Sheet) -> Vec<Target<'s>> {
        let (top, id_column) = (&sheet.rows[0], self.column_of(&Heading::Id));
        let mut by_case: HashMap<String, AssetId> =
            db.index().entries.keys().map(|id| (id.as_str().to_lowercase(), id.clone())).collect();
        let (mut targets, mut numbers) = (Vec::new(), HashMap::default());
        for row in &sheet.rows[1..] {
            let mut cells = row
                .cells
                .iter()
                .filter(|(index, _)| top.cell(*index).is_none_or(|it| !is_note(&it.text)));
            let repeats_headings =
                row.cells.iter().map(|it| &it.1.text).eq(top.cells.iter().map(|it| &it.1.text));
            let first = id_column.and_then(|it| row.cell(it)).unwrap_or(&row.cells[0].1);
            let is_comment = is_note(&first.text);
            if repeats_headings || is_comment || cells.clone().next().is_none() {
                continue;
            }
            if let Some((index, _)) = cells.find(|(index, _)| top.cell(*index).is_none()) {
                let message =
                    "this cell has no heading; give it one, which starts with `#` for notes";
                self.fail(row, Some(*index), invalid(message));
            }
            let id =
                self.text_under(&Heading::Id, row).ok_or_else(|| invalid("the row needs an id"));
            let target = id.and_then(|id| match numbers.insert(id, row.number) {
                Some(other) => Err(Error::new(
                    ErrorKind::Duplicate,
                    format!("row {other} has the id `{id}` too"),
                )),
                None => {
                    Ok(Target { row, id: id.into(), old: self.existing(db, id, &mut by_case)? })
                }
            });
            // A note or a sum below a table must not become an asset.
            let is_footer = |it: &Target<'_>| {
                let is_prose = row.width == 1 || it.id.as_str().contains(' ');
                let is_alone = row.cells.len() == 1 && top.cells.len() > 1;
                it.old.is_none()
                    && ((is_alone && is_prose) || SUMMARIES.contains(&&*loosely(it.id.as_str())))
            };
            match target {
                Ok(target) if is_footer(&target) => {
                    let message = "this looks like a note or a sum; start it with `#`, or create the asset with `asset new` first";
                    self.fail(row, id_column, invalid(message));
                }
                Ok(target) => targets.push(target),
                Err(error) => self.fail(row, id_column, error),
            }
        }
        targets
    }

    fn existing(
        &self,
        db: &Database,
        id: &str,
        by_case: &mut HashMap<String, AssetId>,
    ) -> Result<Option<Arc<Resolved>>> {
        if db.index().entries.contains_key(id) {
            return self.of_the_type(db, id).map(Some);
        }
        // Spreadsheets capitalise what is typed.
        let twin = by_case.insert(id.to_lowercase(), id.into());
        twin.map_or(Ok(None), |twin| {
            Err(invalid(format!("no asset has the id `{id}`; did you mean `{twin}`?")))
        })
    }

    fn of_the_type(&self, db: &Database, id: &str) -> Result<Arc<Resolved>> {
        let asset = db.resolve(id)?;
        if asset.type_name == self.type_name {
            return Ok(Arc::clone(asset));
        }
        let message = format!("`{id}` is a `{}`, not a `{}`", asset.type_name, self.type_name);
        Err(Error::new(ErrorKind::WrongType, message))
    }

    /// Returns the rows that have an asset then. A prototype may stand below its descendants.
    fn create_missing<'s>(
        &mut self,
        db: &mut Database,
        targets: Vec<Target<'s>>,
    ) -> Vec<Target<'s>> {
        const PROTOTYPE: Heading = Heading::Header("prototype");
        let (mut done, mut waiting): (Vec<_>, Vec<_>) =
            targets.into_iter().partition(|it| it.old.is_some());
        while !waiting.is_empty() && self.has_room() {
            let parent = |it: &Target<'_>| {
                prototypes_in(self.text_under(&PROTOTYPE, it.row)?).into_iter().next()
            };
            let all: Vec<_> = waiting.into_iter().map(|target| (parent(&target), target)).collect();
            let is_ready = |it: &Option<AssetId>| {
                it.as_ref().is_none_or(|id| db.index().entries.contains_key(id))
            };
            let is_stuck = !all.iter().any(|(parent, _)| is_ready(parent));
            let (now, later): (Vec<_>, Vec<_>) =
                all.into_iter().partition(|(it, _)| is_stuck || is_ready(it));
            waiting = later.into_iter().map(|(_, target)| target).collect();
            for (parent, target) in now {
                let new = NewAsset::default().id(target.id.clone());
                let (column, created) = match &parent {
                    _ if !self.has_room() => break,
                    Some(id) => (
                        PROTOTYPE,
                        self.of_the_type(db, id.as_str()).and_then(|_| db.derive(id, new)),
                    ),
                    None => (Heading::Id, db.add_new(&self.type_name, new)),
                };
                match created {
                    Ok(_) => done.push(target),
                    Err(error) => self.fail(target.row, self.column_of(&column), error),
                }
            }
        }
        done
    }

    /// A blank cell changes nothing here, except for a category beside a group.
    fn apply_header(&mut self, db: &mut Database, Target { row, id, .. }: &Target<'_>) {
        let Ok(placed) = db.index().placed(id.as_str()) else { return };
        let header = &placed.document.header;
        let text = |key| self.text_under(&Heading::Header(key), row);
        let changed = |key| text(key).filter(|it| *it != header_text(header, key));
        let has_category =
            self.column_of(&Heading::Header("category")).is_some_and(|it| it < row.width);
        let category = text("category").or(text("group").filter(|_| has_category).and(Some("")));
        let [old_group, old_category] = ["group", "category"].map(|key| header_text(header, key));
        let folder = [text("group").unwrap_or(&old_group), category.unwrap_or(&old_category)];
        let outcomes = [
            ("name", changed("name").map(|name| db.rename(id, name))),
            ("prototype", changed("prototype").map(|ids| db.reparent(id, &prototypes_in(ids)))),
            (
                "group",
                (folder != [&old_group, &old_category])
                    .then(|| db.move_to_folder(id, &folder.join("/"))),
            ),
        ];
        for (key, outcome) in outcomes {
            if let Some(Err(error)) = outcome {
                self.fail(row, self.column_of(&Heading::Header(key)), error);
            }
        }
        let is_header = |column: &&Column| matches!(column.heading, Heading::Header(_));
        let cells = self
            .columns
            .iter()
            .filter(is_header)
            .filter_map(|it| Some((it.index, row.cell(it.index)?)));
        for (index, cell) in
            cells.filter(|(_, cell)| cell.kind == Kind::Unusable).collect::<Vec<_>>()
        {
            self.fail(row, Some(index), invalid(&*cell.text));
        }
    }
}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Invalid, message)
}

fn is_note(text: &str) -> bool {
    text.trim_start().starts_with('#')
}
