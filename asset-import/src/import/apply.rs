//! Stores what the tasks have found.

use std::collections::BTreeSet;
use std::path::Path;

use asset_registry::__private::keep_bytes_in_git;
use asset_registry::{Database, FieldPath, NewAsset, Result, Value};

use super::sprite_names::renamed_sprites;
use super::task::{Change, Done};
use super::{Import, Report, Status};

pub(super) fn apply(
    database: &mut Database,
    options: &Import,
    done: Vec<Done>,
) -> Result<Vec<Report>> {
    let changed: BTreeSet<&String> =
        done.iter().filter_map(|it| Some(&it.change.as_ref()?.package)).collect();
    for package in changed.into_iter().filter_map(|it| database.package(it).ok()) {
        keep_bytes_in_git(&database.path().join(package.folder))?;
    }
    database.transaction("Import", |database| {
        let one = |Done { mut report, change, .. }: Done| {
            if let Some(Err(error)) =
                change.map(|change| store(database, options, change, &mut report))
            {
                (report.status, report.error) =
                    (Status::Failed, Some(error.in_file(&report.source)));
            }
            report
        };
        Ok(done.into_iter().map(one).collect())
    })
}

fn store(
    database: &mut Database,
    options: &Import,
    change: Change,
    report: &mut Report,
) -> Result<()> {
    let Change { importer, preset, package, source, record, data } = change;
    let new_data = data.as_ref().unwrap_or(&Value::Null);
    match &report.id {
        Some(id) if report.status == Status::Waiting => {
            report.changes = database.import_differences(id.as_str(), new_data)?;
            let meets = |edit: &FieldPath| {
                report.changes.iter().any(|it| {
                    it.path.steps().iter().zip(edit.steps()).all(|(a, b)| a.text() == b.text())
                })
            };
            report.edits =
                database.overrides(id)?.into_iter().map(|it| it.path).filter(meets).collect();
        }
        Some(id) => {
            let renamed = renamed_sprites(database, id, new_data);
            database.set_import(id.as_str(), Some(&source), record.to_value(), data.as_ref())?;
            if let Some(renamed) = renamed {
                let warnings = database.follow_renamed_items(id.as_str(), renamed)?;
                report.warnings.extend(warnings.iter().map(|warning| warning.error.to_string()));
            }
        }
        None => {
            let name = Path::new(&source).file_stem().unwrap_or_default().to_string_lossy();
            let folder = options.folder.as_deref().unwrap_or(importer.folder());
            let new = NewAsset::named(&name).folder(folder).package(&package).source(&source);
            let import = (record.to_value(), new_data);
            report.id =
                Some(database.add_imported(importer.asset_type(), preset.as_ref(), import, new)?);
        }
    }
    Ok(())
}
