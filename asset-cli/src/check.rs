//! `check`.

use std::path::Path;

use asset_registry::{Problem, Result, Severity, Value};

use crate::output::{Output, with_slashes};
use crate::project;

pub fn run(folder: &Path, output: &mut Output) -> Result<()> {
    let database = project::read(folder)?;
    let problems = database.check();
    for problem in &problems {
        output.row(|| json(problem, database.root()), || problem.to_string());
    }
    let errors = problems.iter().filter(|problem| problem.severity == Severity::Error).count();
    output.remark(format!("errors: {errors}, warnings: {}", problems.len() - errors));
    if errors > 0 {
        output.fail();
    }
    Ok(())
}

fn json(Problem { severity, error, .. }: &Problem, root: &Path) -> Value {
    let file = error.file().map(|file| with_slashes(file.strip_prefix(root).unwrap_or(file)));
    let entries = [
        ("severity", Some(severity.to_string().into())),
        ("message", Some(error.message().into())),
        ("file", Some(file.map_or(Value::Null, Value::from))),
        ("line", error.position().map(|(line, _)| line.into())),
        ("column", error.position().map(|(_, column)| column.into())),
        ("id", error.asset().map(|id| id.as_str().into())),
        ("path", (!error.path().is_empty()).then(|| error.path().to_string().into())),
    ];
    Value::object(entries.into_iter().filter_map(|(key, value)| Some((key, value?))))
}
