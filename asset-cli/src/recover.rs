//! `recover`.

use asset_registry::{Problem, Result, Severity};

use crate::check;
use crate::output::Output;
use crate::project::Source;

#[derive(clap::Args)]
pub struct Recover {
    /// Apply its edits. A file that has changed since is first copied beside itself
    #[arg(long)]
    finish: bool,
    /// Take back the edits that it had made, and delete the rest
    #[arg(long, conflicts_with = "finish")]
    drop: bool,
}

pub fn run(source: &Source, choice: &Recover, output: &mut Output) -> Result<()> {
    let mut database = source.open()?;
    let interrupted = database.interrupted_saves();
    if interrupted.is_empty() {
        output.remark("no save was interrupted".to_owned());
        return Ok(());
    }
    if !choice.finish && !choice.drop {
        for Problem { severity, error, .. } in &interrupted {
            output.finding(*severity, error, || {
                check::json(&severity.to_string(), error, database.path())
            });
        }
        output.fail();
        return Ok(());
    }
    if choice.drop {
        database.drop_interrupted_saves()?;
    } else {
        for warning in database.finish_interrupted_saves()? {
            output.report(Severity::Warning, &warning.error);
        }
    }
    // This writes only the manifests.
    database.save()?;
    output.remark(format!(
        "{}: {}",
        if choice.drop { "dropped" } else { "finished" },
        interrupted.len()
    ));
    Ok(())
}
