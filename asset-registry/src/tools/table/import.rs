//! Creates and updates assets from a table's rows.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

use super::export::{columns_of, leaves_of};
use super::heading::{Heading, Headings};
use super::sheet::{self, Kind, Row, Sheet, invalid, letters};
use super::{DecimalMark, ImportedRow, TableOptions, TableReport, assets_of};
use crate::delimited::Convention;
use crate::inherit::Guide;
use crate::merge::differences;
use crate::metadata::Shape;
use crate::resolve::Resolved;
use crate::store::encodings::UNNAMED_ENCODING;
use crate::workspace::Workspace;
use crate::workspace::history::{Commit, transact};
use crate::{AssetId, Error, Problem, Result, Value};

/// An import gives up at this many errors.
const MOST_ERRORS: usize = 1000;

pub(super) struct Column {
    pub(super) index: usize,
    pub(super) heading: Heading,
    /// The heading as the table has it.
    pub(super) text: String,
    /// A value that an asset has there, or `null`.
    pub(super) sample: Value,
}

/// A row, and its asset as it was before the import.
pub(super) struct Target<'a> {
    pub(super) row: &'a Row,
    pub(super) id: AssetId,
    pub(super) old: Option<Arc<Resolved>>,
}

/// Where the cells come from, by which errors name them.
enum Source<'a> {
    File(&'a Path),
    /// A range, with the asset of each row.
    Range(&'a [AssetId]),
}

pub(super) struct Import<'a> {
    source: Source<'a>,
    /// Whether one row is meant for all, so that no cell counts as left alone.
    pub(super) is_filling: bool,
    pub(super) type_name: String,
    /// A value comes before its parts.
    pub(super) columns: Vec<Column>,
    pub(super) numbers: Convention,
    /// Each with its row and column, for the order.
    errors: Vec<((usize, usize), Error)>,
    /// It follows the errors, if there are any.
    last_error: Option<Error>,
    pub(super) warnings: Vec<Problem>,
}

pub(crate) fn import_table(
    workspace: &mut Workspace,
    type_name: &str,
    file: impl AsRef<Path>,
    options: &TableOptions,
) -> Result<TableReport> {
    let file = file.as_ref();
    workspace.rescan();
    let (type_name, ids) = assets_of(&workspace.snapshot(), type_name)?;
    let registry = workspace.resolver.registry.clone();
    let shape = Shape::Named { name: type_name.clone() };
    let guide = Guide::new(&registry, &shape);
    let assets = ids.iter().filter_map(|id| workspace.resolver.resolve(id.as_str()).ok());
    let known = columns_of(
        assets.map(|asset| leaves_of(&workspace.resolver, asset, DecimalMark::Point)),
        guide,
    )
    .list();
    let headings = Headings::new(known.iter().map(|(path, _)| path.clone()), guide);
    let encoding = options.encoding.clone().or_else(|| workspace.snapshot().text_encoding());
    let options = &TableOptions { encoding, ..options.clone() };
    let sheet = sheet::read(file, options, &type_name, &headings)?;
    let mut import =
        Import { source: Source::File(file), type_name, ..Import::of_range(&[], Vec::new()) };
    if sheet.lacks_encoding {
        import.warnings.push(Problem::warning(invalid(UNNAMED_ENCODING).in_file(file)));
    }
    import.read_headings(&sheet, &headings, &known.into_iter().collect());
    import.numbers = options
        .decimal_mark
        .map_or_else(|| import.convention(sheet.delimiter, &sheet.rows[1..]), Convention::Certain);
    let commit = if options.is_dry_run { Commit::DryRun } else { Commit::Step("Import Table") };
    transact(workspace, commit, |workspace| {
        let targets = import.targets(workspace, &sheet);
        let targets = import.create_missing(workspace, targets);
        targets.iter().for_each(|target| import.apply_header(workspace, target));
        // Garbled text may be the cause of the errors, which come without the warnings.
        import.last_error = sheet.lacks_encoding.then(|| invalid(UNNAMED_ENCODING).in_file(file));
        import.apply(workspace, targets)
    })
}

impl<'a> Import<'a> {
    pub(super) fn of_range(ids: &'a [AssetId], columns: Vec<Column>) -> Import<'a> {
        Import {
            source: Source::Range(ids),
            is_filling: false,
            type_name: String::new(),
            columns,
            numbers: Convention::Mixed,
            errors: Vec::new(),
            last_error: None,
            warnings: Vec::new(),
        }
    }

    /// `error` with the name of its cell, or of its row.
    pub(super) fn at(&self, row: &Row, column: Option<usize>, error: &Error) -> Error {
        let heading = self.columns.iter().find(|known| Some(known.index) == column);
        let file = match (&self.source, heading.map(|column| &column.heading)) {
            (Source::File(file), _) => file,
            (Source::Range(ids), Some(Heading::Field(path))) if error.path().is_empty() => {
                return error.clone().under(path.steps()).in_asset(&ids[row.number - 1]);
            }
            (Source::Range(ids), _) => return error.clone().in_asset(&ids[row.number - 1]),
        };
        let column = column.map(|index| format!(", column {}", letters(index))).unwrap_or_default();
        let heading = heading.map(|heading| format!(" (`{}`)", heading.text)).unwrap_or_default();
        let path =
            Some(error.path()).filter(|path| !path.is_empty()).map(|path| format!("`{path}`: "));
        let cause = if error.file().is_some() {
            error.to_string()
        } else {
            path.unwrap_or_default() + error.message()
        };
        Error::new(error.kind(), format!("row {}{column}{heading}: {cause}", row.number))
            .in_file(file)
    }

    pub(super) fn fail(&mut self, row: &Row, column: Option<usize>, error: impl Into<Error>) {
        if self.has_room() {
            self.errors.push((
                (row.number, column.unwrap_or(usize::MAX)),
                self.at(row, column, &error.into()),
            ));
        }
    }

    pub(super) fn has_room(&self) -> bool {
        self.errors.len() < MOST_ERRORS
    }

    fn read_headings(
        &mut self,
        sheet: &Sheet,
        headings: &Headings<'_>,
        samples: &HashMap<crate::FieldPath, Value>,
    ) {
        let top = &sheet.rows[0];
        let mut taken = HashMap::default();
        for (index, cell) in top.cells.iter().filter(|(_, cell)| !is_note(&cell.text)) {
            let index = *index;
            let text = cell.text.trim().to_owned();
            let Some(heading) = headings.find(&cell.text) else {
                let hint =
                    headings.nearest(&text).map(|nearest| format!("did you mean `{nearest}`? "));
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
        self.columns.sort_by_key(|column| {
            if let Heading::Field(path) = &column.heading { path.steps().len() } else { 0 }
        });
    }

    pub(super) fn convention(&self, delimiter: u8, rows: &[Row]) -> Convention {
        let is_numeric = |column: &&Column| {
            column.sample.as_number().is_some() || column.sample.get("secs").is_some()
        };
        let cells = self
            .columns
            .iter()
            .filter(is_numeric)
            .flat_map(|column| rows.iter().filter_map(|row| row.cell(column.index)));
        Convention::of(
            delimiter,
            cells
                .filter(|cell| matches!(cell.kind, Kind::Text | Kind::Typed))
                .map(|cell| &*cell.text),
        )
    }

    /// Sets the fields. It fails if any cell so far was bad.
    pub(super) fn apply(
        &mut self,
        workspace: &mut Workspace,
        mut targets: Vec<Target<'_>>,
    ) -> Result<TableReport> {
        // A descendant's cell is compared with what it inherits once its ancestors are done.
        targets.sort_by_cached_key(|target| {
            workspace.resolver.resolve(target.id.as_str()).map_or(0, |asset| asset.ancestor_count)
        });
        for target in &targets {
            if let Some(error) =
                self.has_room().then(|| self.apply_fields(workspace, target).err()).flatten()
            {
                self.fail(target.row, None, error);
            }
        }
        targets.sort_by_key(|target| target.row.number);
        targets.iter().for_each(|target| self.validate(workspace, target));
        self.errors.sort_by_key(|(place, _)| *place);
        if let Some(last) = self.last_error.take().filter(|_| !self.errors.is_empty()) {
            self.errors.push(((0, 0), last));
        }
        Error::unless_empty(self.errors.drain(..).map(|(_, error)| error))?;
        let imported = |Target { row, id, old }: &Target<'_>| {
            let now = workspace.resolver.placed(id.as_str()).ok()?.document;
            let changes =
                differences(old.as_ref().map(|placed| &placed.document.file), Some(&now.file));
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
}

pub(super) fn is_note(text: &str) -> bool {
    text.trim_start().starts_with('#')
}
