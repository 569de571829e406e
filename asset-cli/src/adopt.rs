//! `adopt`.

use asset_registry::{AdoptOptions, Result, Value};

use crate::arguments::Adopt;
use crate::output::{Output, with_slashes};
use crate::project::Source;

pub fn run(source: &Source, verb: &Adopt, output: &mut Output) -> Result<()> {
    let mut database = source.read(output)?;
    let options = AdoptOptions::default().each(verb.each).dry_run(verb.dry_run);
    let options = options.prefix(verb.prefix.as_deref().unwrap_or_default());
    let options = verb.folder.iter().fold(options, |options, folder| options.folder(folder));
    let options = verb.package.iter().fold(options, |options, package| options.package(package));
    let report = database.adopt(&verb.type_name, &verb.files, &options)?;
    if !verb.dry_run {
        database.save()?;
    }
    for (id, file) in &report.assets {
        let json =
            || Value::object([("id", id.as_str().into()), ("source", with_slashes(file).into())]);
        output.row(json, || format!("adopted {id} from {}", file.display()));
    }
    report.problems.iter().for_each(|problem| output.report(problem.severity, &problem.error));
    let caveat = if verb.dry_run { "; this was a dry run, so nothing was saved" } else { "" };
    output.remark(format!("adopted: {}{caveat}", report.assets.len()));
    Ok(())
}
