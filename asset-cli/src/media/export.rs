//! `export` and `formats`.

use std::path::Path;

use asset_import::media::Archive;
use asset_import::{Formats, Import};
use asset_registry::__private::write_output;
use asset_registry::{Database, Problem, Result, Severity, Value};

use crate::output::{Output, aligned, with_slashes};

pub(super) fn export(
    database: &Database,
    id: &str,
    file: &Path,
    entry: Option<&str>,
    platform: &str,
    output: &mut Output,
) -> Result<()> {
    let own = database.info(id)?;
    // A graph is run below, whatever it has stored.
    let is_moot =
        |it: &Problem| own.type_name == "std.CreationGraph" && it.error.asset() == Some(&own.id);
    for problem in Import::assets([id]).rebuild(database)?.into_iter().filter(|it| !is_moot(it)) {
        output.report(Severity::Warning, &problem.error);
    }
    let warnings = match entry {
        None => asset_import::Export::asset(id).platform(platform).write(database, file)?.warnings,
        Some(name) => {
            let bytes = database.get::<Archive>(id)?.read(database, name)?;
            database.check_output(file)?;
            write_output(file, &bytes)?;
            Vec::new()
        }
    };
    warnings.iter().for_each(|it| output.report(Severity::Warning, it));
    let json = || Value::object([("id", id.into()), ("file", with_slashes(file).into())]);
    output.row(json, || format!("wrote {}", file.display()));
    Ok(())
}

pub(super) fn formats(output: &mut Output) -> Result<()> {
    let formats = Formats::installed()?;
    let importers = formats
        .importers()
        .iter()
        .map(|it| ("import", it.name(), it.asset_type(), it.extensions(), it.help()));
    let exporters = formats
        .exporters()
        .iter()
        .map(|it| ("export", it.name(), it.asset_type(), it.extensions(), it.help()));
    let all: Vec<_> = importers.chain(exporters).collect();
    let rows: Vec<_> = all
        .iter()
        .map(|(kind, name, of, extensions, _)| {
            [(*kind).into(), (*name).into(), of.name().into(), extensions.join(" ")]
        })
        .collect();
    for ((kind, name, of, extensions, help), line) in all.iter().zip(aligned(&rows)) {
        let json = || {
            let extensions = extensions.iter().copied().collect();
            Value::object([
                ("kind", (*kind).into()),
                ("name", (*name).into()),
                ("type", (*of.name()).into()),
                ("extensions", extensions),
                ("help", (*help).into()),
            ])
        };
        output.row(json, || line);
    }
    Ok(())
}
