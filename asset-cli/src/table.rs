//! `table export` and `table import`.

use asset_registry::{DecimalMark, ImportedRow, Result, TableOptions, TableReport, Value};

use crate::arguments::{Decimal, Table};
use crate::git;
use crate::output::Output;
use crate::project::Source;

pub fn run(source: &Source, verb: &Table, output: &mut Output) -> Result<()> {
    let mut database = source.read(output)?;
    let (Table::Export { table, .. } | Table::Import { table, .. }) = verb;
    let mut options = match table.decimal {
        Some(Decimal::Point) => TableOptions::default().decimal_mark(DecimalMark::Point),
        Some(Decimal::Comma) => TableOptions::default().decimal_mark(DecimalMark::Comma),
        None => TableOptions::default(),
    };
    let report = match verb {
        Table::Export { query, .. } => {
            if let Some(query) = query {
                options = options.query(query.parse()?);
            }
            source.check_is_no_input(&table.file, &[])?;
            let report = database.export_table(&table.type_name, &table.file, &options)?;
            let json = || Value::object([("rows", report.rows.into())]);
            output.row(json, || format!("wrote {} rows to {}", report.rows, table.file.display()));
            // A file that is too broken to show its type may be one of these assets.
            output.problems(&database, asset_registry::Severity::Warning);
            report
        }
        Table::Import { dry_run, sheet, encoding, .. } => {
            options = sheet.iter().fold(options, |options, sheet| options.sheet(sheet));
            options = encoding.iter().fold(options, |options, label| options.encoding(label));
            options = options.dry_run(*dry_run);
            let report = database.import_table(&table.type_name, &table.file, &options)?;
            if database.has_unsaved_changes() {
                database.save()?;
            }
            print_import(&report, *dry_run, output);
            report
        }
    };
    report.problems.iter().for_each(|problem| output.report(problem.severity, &problem.error));
    Ok(())
}

fn print_import(report: &TableReport, is_dry_run: bool, output: &mut Output) {
    for ImportedRow { number, id, is_new, changes, .. } in &report.imported {
        let status = if *is_new { "created" } else { "changed" };
        let json = || {
            let changes = changes.iter().map(git::json).collect();
            Value::object([
                ("id", id.as_str().into()),
                ("row", (*number).into()),
                ("status", status.into()),
                ("changes", changes),
            ])
        };
        let lines = changes.iter().filter(|_| !is_new).map(|change| format!("\n  {change}"));
        output.row(json, || format!("row {number}: {status} {id}{}", lines.collect::<String>()));
    }
    let created = report.imported.iter().filter(|row| row.is_new).count();
    let (changed, unchanged) =
        (report.imported.len() - created, report.rows - report.imported.len());
    let caveat = if is_dry_run { "; this was a dry run, so nothing was saved" } else { "" };
    output
        .remark(format!("created: {created}, changed: {changed}, unchanged: {unchanged}{caveat}"));
}
