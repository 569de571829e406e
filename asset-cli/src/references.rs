//! `deps` and `unused`.

use asset_registry::{ErrorKind, Result, Severity, Value};

use crate::assets::table;
use crate::output::Output;
use crate::project::Source;

pub fn deps(source: &Source, id: &str, is_reverse: bool, output: &mut Output) -> Result<()> {
    let database = source.read(output)?;
    let ids = if is_reverse { database.dependents(&[id]) } else { database.dependencies(id)? };
    // Asking what still uses a removed asset is no typo.
    if ids.is_empty() {
        database.info(id)?;
    }
    let (mut found, mut lacking) = (Vec::new(), Vec::new());
    for id in &ids {
        match database.info(id) {
            Ok(asset) => found.push(asset),
            Err(error) if error.kind() == ErrorKind::NotFound => lacking.push((id, "missing")),
            Err(_) => lacking.push((id, "broken")),
        }
    }
    table(&found, output);
    for (id, state) in lacking {
        output.row(
            || Value::object([("id", id.as_str().into()), (state, true.into())]),
            || format!("{id}  ({state})"),
        );
    }
    output.problems(&database, Severity::Warning);
    Ok(())
}

pub fn unused(source: &Source, output: &mut Output) -> Result<()> {
    let database = source.read(output)?;
    let assets: Vec<_> = database.unused().iter().filter_map(|id| database.info(id).ok()).collect();
    table(&assets, output);
    if database.roots().is_empty() {
        let advice = "the project has no roots, so every asset is unused; list the ids that code uses under \"roots\" in asset-project.json";
        output.report(Severity::Warning, &advice);
    }
    output.problems(&database, Severity::Warning);
    Ok(())
}
