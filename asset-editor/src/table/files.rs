//! The menu that exports the table for a spreadsheet, and imports it again.

use std::collections::BTreeMap;

use asset_registry::{Database, TableOptions};
use egui::Ui;

use super::listing::Listing;
use crate::Session;
use crate::dialogs::{Wanted, browse};
use crate::explorer::menus::item;
use crate::parts::display_name;
use crate::wording::counted;

/// A file holds the assets of one type.
pub(super) fn menu(ui: &mut Ui, database: &mut Database, session: &mut Session, listing: &Listing) {
    let mut counts = BTreeMap::<&str, usize>::new();
    (0..listing.len())
        .for_each(|row| *counts.entry(&listing.info(row).type_name).or_default() += 1);
    for (type_name, count) in counts {
        let shown = display_name(database.registry(), type_name).to_owned();
        if item(
            ui,
            &format!("Export {shown}…"),
            &counted(count, "row"),
            "These rows and columns, as CSV or TSV",
        ) {
            let options =
                TableOptions::default().query(listing.query.clone()).columns(listing.paths());
            export(database, session, type_name.to_owned(), format!("{shown}.csv"), options);
        }
        if item(
            ui,
            &format!("Import {shown}…"),
            "",
            "From CSV, TSV or xlsx. It is one step for undo",
        ) {
            import(database, session, type_name.to_owned());
        }
    }
}

fn export(
    database: &mut Database,
    session: &mut Session,
    type_name: String,
    name: String,
    options: TableOptions,
) {
    browse(database, session, Wanted::NewFile(name), move |database, session, files| {
        let report = session
            .attempt(database, |database| database.export_table(&type_name, &files[0], &options));
        report.is_some_and(|report| {
            let warning =
                report.problems.first().map(|problem| format!(". Left out: {}", problem.error));
            session.say(format!(
                "Wrote {} to {}{}",
                counted(report.rows, "row"),
                files[0].display(),
                warning.unwrap_or_default()
            ));
            true
        })
    });
}

fn import(database: &mut Database, session: &mut Session, type_name: String) {
    browse(database, session, Wanted::Files, move |database, session, files| {
        let warnings = session.warnings.clone();
        let changed = session.edit_at(None, database, "Import Table", |database| {
            files.iter().try_fold(0, |changed, file| {
                let report = database.import_table(&type_name, file, &TableOptions::default())?;
                warnings.add(report.problems);
                Ok(changed + report.imported.len())
            })
        });
        if let Some(changed) = changed.filter(|_| session.message.is_none()) {
            session.say(format!("The table has changed {}", counted(changed, "asset")));
        }
        changed.is_some()
    });
}
