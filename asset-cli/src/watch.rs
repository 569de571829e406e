//! `watch`.

use std::time::Duration;

use asset_registry::{Change, Database, Problem, Result, Severity, Value};

use crate::check;
use crate::output::Output;
use crate::project::Source;

const INTERVAL: Duration = Duration::from_millis(25);

/// Runs until it is interrupted, or nobody reads its output.
pub fn run(source: &Source, output: &mut Output) -> Result<()> {
    let mut database = source.open()?;
    database.watch()?;
    #[cfg(feature = "import-core")]
    let mut sources = crate::media::Follower::new(&mut database)?;
    // An observed database keeps what it checks, which lets a change be told by field, and to its heirs.
    let changes = database.observe();
    let mut known = report_new_problems(&database, &[], output);
    output.row(
        || Value::object([("event", "watching".into())]),
        || format!("watching {}", database.path().display()),
    );
    while output.flush() {
        std::thread::sleep(INTERVAL);
        let has_changed = database.update();
        #[cfg(feature = "import-core")]
        let has_changed =
            has_changed.and_then(|it| Ok(sources.update(&mut database, output)? || it));
        match has_changed {
            Ok(false) => continue,
            Ok(true) => {}
            Err(error) => output
                .finding(Severity::Error, &error, || check::json("error", &error, database.path())),
        }
        changes.try_iter().flatten().for_each(|change| print(&change, output));
        known = report_new_problems(&database, &known, output);
    }
    Ok(())
}

fn print(change: &Change, output: &mut Output) {
    let (event, id, paths) = match change {
        Change::Added(id) => ("added", Some(id), &[][..]),
        Change::Removed(id) => ("removed", Some(id), &[][..]),
        Change::Edited(id, paths) => ("changed", Some(id), &paths[..]),
        Change::Organised(id) => ("organised", Some(id), &[][..]),
        Change::Inherited(id) => ("inherited", Some(id), &[][..]),
        Change::Settings => ("settings", None, &[][..]),
        _ => ("rescanned", None, &[][..]),
    };
    let paths: Vec<String> =
        paths.iter().map(ToString::to_string).filter(|it| !it.is_empty()).collect();
    let json = || {
        let id = id.map(|id| ("id", id.as_str().into()));
        Value::object(
            [("event", event.into())]
                .into_iter()
                .chain(id)
                .chain([("paths", paths.iter().map(String::as_str).collect())]),
        )
    };
    output.row(json, || {
        format!("{event} {} {}", id.map_or("", |id| id.as_str()), paths.join(", "))
            .trim_end()
            .to_owned()
    });
}

/// Returns all the problems. A manifest is stale after any hand edit, which is no news.
fn report_new_problems(
    database: &Database,
    known: &[Problem],
    output: &mut Output,
) -> Vec<Problem> {
    let mut problems = database.check();
    problems.retain(|it| {
        it.error.file().is_none_or(|file| !file.to_string_lossy().ends_with(".manifest.json"))
    });
    let known: std::collections::HashSet<String> = known.iter().map(ToString::to_string).collect();
    for Problem { severity, error, .. } in
        problems.iter().filter(|it| !known.contains(&it.to_string()))
    {
        output.finding(*severity, error, || {
            check::json(&severity.to_string(), error, database.path())
        });
    }
    problems
}
