//! `check`.

use std::path::Path;

use asset_registry::{Error, ErrorKind, Problem, Result, Severity, Value};

use crate::output::{Output, with_slashes};
use crate::project::Source;

pub fn run(
    source: &Source,
    denies_warnings: bool,
    is_fix: bool,
    output: &mut Output,
) -> Result<()> {
    let mut database = match source.open() {
        // A project file that is broken is a finding like any other.
        Err(error) if error.kind() != ErrorKind::NoProject => {
            output.finding(Severity::Error, &error, || json("error", &error, &source.folder));
            output.fail();
            return Ok(());
        }
        opened => opened?,
    };
    match is_fix.then(|| database.fix()) {
        Some(Ok(fixed)) => fixed.iter().for_each(|Problem { error, .. }| {
            let text = || format!("fixed {}", error.file().unwrap_or(&source.folder).display());
            output.row(|| json("fixed", error, database.path()), text);
        }),
        Some(Err(error)) => output.error(&error),
        None => {}
    }
    let outdated = crate::project::rebuild_imports(&database)?;
    let problems = [database.check(), outdated].concat();
    for Problem { severity, error, .. } in &problems {
        output.finding(*severity, error, || json(&severity.to_string(), error, database.path()));
    }
    let errors = problems.iter().filter(|problem| problem.severity == Severity::Error).count();
    output.remark(format!("errors: {errors}, warnings: {}", problems.len() - errors));
    if errors > 0 || (denies_warnings && !problems.is_empty()) {
        output.fail();
    }
    Ok(())
}

pub fn json(severity: &str, error: &Error, root: &Path) -> Value {
    let root = &std::path::absolute(root).unwrap_or_default();
    let file = error.file().map(|file| with_slashes(file.strip_prefix(root).unwrap_or(file)));
    let entries = [
        ("severity", Some(severity.into())),
        ("message", Some(error.message().into())),
        ("file", Some(file.map_or(Value::Null, Value::from))),
        ("line", error.position().map(|(line, _)| line.into())),
        ("column", error.position().map(|(_, column)| column.into())),
        ("source_line", error.source_line().map(Value::from)),
        ("id", error.asset().map(|id| id.as_str().into())),
        ("path", (!error.path().is_empty()).then(|| error.path().to_string().into())),
    ];
    Value::object(entries.into_iter().filter_map(|(key, value)| Some((key, value?))))
}
