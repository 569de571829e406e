//! `patch`, `conflicts` and `origin`.

use asset_registry::{FieldPath, Origin, PatchConflict, Result, Severity, Value};
use clap::Subcommand;

use crate::header::header;
use crate::output::Output;
use crate::project::Source;

#[derive(Subcommand)]
pub enum Mods {
    /// Start a patch of another package's asset; edits of it then go there
    Patch {
        id: String,
        /// Take the asset out instead
        #[arg(long)]
        remove: bool,
    },
    /// List the values that two patches both replace
    Conflicts,
    /// Say which asset, and which package or pack, gives a value
    Origin {
        id: String,
        /// The field, such as wheels[2].radius
        path: FieldPath,
    },
}

pub fn run(source: &Source, verb: &Mods, output: &mut Output) -> Result<()> {
    match verb {
        Mods::Patch { id, remove } => patch(source, id, *remove, output),
        Mods::Conflicts => conflicts(source, output),
        Mods::Origin { id, path } => origin(source, id, path, output),
    }
}

fn patch(source: &Source, id: &str, is_removal: bool, output: &mut Output) -> Result<()> {
    let mut database = source.read(output)?;
    let mut users = if is_removal { database.dependents(&[id]) } else { Vec::new() };
    users.retain(|user| database.info(user).is_ok_and(|user| user.patch_of.is_none()));
    let patch = if is_removal { database.patch_to_remove(id) } else { database.patch(id) }?;
    database.save()?;
    if let Some(first) = users.first() {
        let others =
            if users.len() > 1 { format!(" and {} more", users.len() - 1) } else { String::new() };
        let message =
            format!("`{id}` is still used by `{first}`{others}; `asset check` has the places");
        output.report(Severity::Warning, &message);
    }
    let patch = database.info(patch)?;
    let done = if is_removal { "removed" } else { "patched" };
    output.row(|| header(&patch).into(), || format!("{done} {id} in {}", patch.file.display()));
    Ok(())
}

fn conflicts(source: &Source, output: &mut Output) -> Result<()> {
    for PatchConflict { id, path, layers, .. } in source.read(output)?.patch_conflicts() {
        let json = || {
            Value::object([
                ("id", id.as_str().into()),
                ("path", path.to_string().into()),
                ("layers", layers.iter().map(String::as_str).collect()),
            ])
        };
        let place = if path.is_empty() { "as a whole".to_owned() } else { format!("`{path}`") };
        output.row(json, || format!("{id} {place}: {}", layers.join(", ")));
    }
    Ok(())
}

fn origin(source: &Source, id: &str, path: &FieldPath, output: &mut Output) -> Result<()> {
    let database = source.read(output)?;
    let (kind, giver) = match database.origin(id, path)? {
        Origin::Own => ("own", None),
        Origin::Inherited(giver) => ("inherited", Some(giver.to_string())),
        Origin::Imported => ("imported", None),
        Origin::Patched(_) => ("patched", None),
        _ => ("default", None),
    };
    let layer = database.layer_at(id, path)?;
    let json = || {
        let known = [("asset", &giver), ("layer", &layer)]
            .into_iter()
            .filter_map(|(key, text)| Some((key, text.as_deref()?.into())));
        Value::object([("origin", kind.into())].into_iter().chain(known))
    };
    let from = giver.as_ref().map(|giver| format!(" from {giver}")).unwrap_or_default();
    let within = layer.as_ref().map(|layer| format!(" in {layer}")).unwrap_or_default();
    output.row(json, || format!("{kind}{from}{within}"));
    Ok(())
}
