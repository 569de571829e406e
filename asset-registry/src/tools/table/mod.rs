//! The assets of one type as a spreadsheet: a row for each asset and a column for each field path.

pub(crate) mod arithmetic;
mod cell;
mod columns;
pub(crate) mod export;
mod fields;
mod heading;
pub(crate) mod import;
pub(crate) mod range;
mod rows;
mod sheet;
mod shield;

pub use range::Cells;

use crate::content::Snapshot;
pub use crate::delimited::DecimalMark;
use crate::merge::Difference;
use crate::{AssetId, FieldPath, Problem, Query, Result, Search};

/// Choices for [`Database::export_table`](crate::Database::export_table) and [`Database::import_table`](crate::Database::import_table).
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct TableOptions {
    decimal_mark: Option<DecimalMark>,
    encoding: Option<String>,
    sheet: Option<String>,
    is_dry_run: bool,
    query: Option<Query>,
    columns: Vec<FieldPath>,
}

impl TableOptions {
    /// How fractions are written. With a comma, an exported CSV has semicolons between its cells.
    /// An import needs this only for a number such as `1,234` that the table does not explain.
    pub fn decimal_mark(self, mark: DecimalMark) -> TableOptions {
        TableOptions { decimal_mark: Some(mark), ..self }
    }

    /// The encoding of a table to import that is not Unicode, such as `windows-1251`. The default is
    /// [the project's](crate::Database::text_encoding), or else Windows-1252 with a warning.
    pub fn encoding(self, label: &str) -> TableOptions {
        TableOptions { encoding: Some(label.to_owned()), ..self }
    }

    /// The sheet of a workbook to import. The default is the one named after the type, or else the
    /// only one with an `id` column.
    pub fn sheet(self, name: &str) -> TableOptions {
        TableOptions { sheet: Some(name.to_owned()), ..self }
    }

    /// Exports only the assets that a query finds.
    pub fn query(self, query: Query) -> TableOptions {
        TableOptions { query: Some(query), ..self }
    }

    /// Exports only the fields at or below these paths. The default is all.
    pub fn columns(self, paths: impl IntoIterator<Item = FieldPath>) -> TableOptions {
        TableOptions { columns: paths.into_iter().collect(), ..self }
    }

    /// Whether an import only reports what it would do.
    pub fn dry_run(self, is_dry_run: bool) -> TableOptions {
        TableOptions { is_dry_run, ..self }
    }
}

/// What an export or an import did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableReport {
    /// How many assets the table has.
    pub rows: usize,
    /// The rows that created or changed an asset, in the table's order.
    pub imported: Vec<ImportedRow>,
    /// The assets that could not be exported, and what an import warns of.
    pub problems: Vec<Problem>,
}

/// A row that created or changed an asset.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImportedRow {
    /// Its number as a spreadsheet shows it, from 1.
    pub number: usize,
    /// The asset.
    pub id: AssetId,
    /// Whether the asset is new.
    pub is_new: bool,
    /// How the asset's file changes.
    pub changes: Vec<Difference>,
}

/// Today's name of a type that the registry or the files know, and its assets without subtypes.
fn assets_of(snapshot: &Snapshot, type_name: &str) -> Result<(String, Vec<AssetId>)> {
    let name = snapshot.registry().stored_name(type_name);
    let all = snapshot.search(&Search::all().with_hidden()).into_iter();
    let ids: Vec<AssetId> =
        all.filter(|asset| asset.type_name == name).map(|asset| asset.id).collect();
    if ids.is_empty() {
        snapshot.registry().require(name)?;
    }
    Ok((name.to_owned(), ids))
}
