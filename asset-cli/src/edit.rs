//! The verbs that change assets. Each saves if it succeeds, and changes nothing if not.

use asset_registry::{AssetId, Database, NewAsset, Result, Severity, Value};

use crate::arguments::{Edit, Place};
use crate::header::header;
use crate::output::Output;
use crate::project::Source;

pub fn run(source: &Source, edit: &Edit, output: &mut Output) -> Result<()> {
    let mut database = source.read(output)?;
    let (done, ids) = database.transaction("", |database| apply(database, edit, output))?;
    let done = if database.has_unsaved_changes() { done } else { "unchanged" };
    let changed = database.unsaved();
    let saved = database.save();
    output.problems(&database, Severity::Warning);
    saved?;
    // Validation methods do not refuse an edit, since a rule over two fields takes two edits to meet.
    let place = match edit {
        Edit::Set { id, path, .. } | Edit::Revert { id, path } => Some((id, path.clone())),
        Edit::Reset { id, path } => Some((id, path.clone().unwrap_or_default())),
        _ => None,
    };
    if let Some((id, path)) = place {
        for complaint in database.validate_at(id, &path) {
            output.report(Severity::Warning, &format_args!("{id}: {complaint}"));
        }
    }
    for id in ids {
        match edit {
            Edit::Remove { .. } => output
                .row(|| Value::object([("id", id.as_str().into())]), || format!("{done} {id}")),
            _ => {
                let mut asset = database.info(&id)?;
                // The edit of a patched asset may have gone to its patch.
                let mut written = changed.iter().filter_map(|id| database.info(id).ok());
                if let Some(patch) = written.find(|patch| patch.patch_of.as_ref() == Some(&id)) {
                    asset.file = patch.file;
                }
                output.row(
                    || header(&asset).into(),
                    || format!("{done} {id} in {}", asset.file.display()),
                );
            }
        }
    }
    Ok(())
}

/// Returns a word for what was done, and the assets that it was done to.
fn apply(
    database: &mut Database,
    edit: &Edit,
    output: &mut Output,
) -> Result<(&'static str, Vec<AssetId>)> {
    let all = |done, ids: &[String]| (done, ids.iter().map(|id| id.as_str().into()).collect());
    let changed = |id: &String| all("changed", std::slice::from_ref(id));
    match edit {
        Edit::New { type_name, place } => {
            Ok(("created", vec![database.add_new(type_name, new_asset(place))?]))
        }
        Edit::Derive { prototype, place } => {
            Ok(("created", vec![database.derive(prototype, new_asset(place))?]))
        }
        Edit::Set { id, path, value } => {
            database.set(id, path, value.clone()).map(|()| changed(id))
        }
        Edit::Revert { id, path } => database.revert(id, path).map(|()| changed(id)),
        Edit::Reset { id, path } => {
            database.reset(id, path.clone().unwrap_or_default()).map(|()| changed(id))
        }
        Edit::Reparent { id, parents, drop_equal: true, .. } => {
            for path in database.reparent_dropping_equal(id, parents)? {
                output.report(
                    Severity::Warning,
                    &format_args!("{id}: `{path}` now has another value, which it inherits"),
                );
            }
            Ok(changed(id))
        }
        Edit::Reparent { id, parents, .. } => database.reparent(id, parents).map(|()| changed(id)),
        Edit::Rename { id, name } => database.rename(id, name).map(|()| changed(id)),
        Edit::Move { id, folder, package } => {
            folder.iter().try_for_each(|folder| database.move_to_folder(id, folder))?;
            package.iter().try_for_each(|package| database.move_to_package(id, package))?;
            Ok(changed(id))
        }
        Edit::Exclude { ids } => {
            ids.iter().try_for_each(|id| database.exclude(id)).map(|()| all("excluded", ids))
        }
        Edit::Restore { ids } => {
            ids.iter().try_for_each(|id| database.restore(id)).map(|()| all("restored", ids))
        }
        Edit::Remove { ids, force: false } => database.remove(ids).map(|()| all("removed", ids)),
        Edit::Remove { ids, force: true } => {
            database.remove_forced(ids).map(|()| all("removed", ids))
        }
    }
}

fn new_asset(place: &Place) -> NewAsset {
    let mut new = NewAsset::named(place.name.as_deref().unwrap_or_default());
    if let Some(id) = &place.id {
        new = new.id(id.as_str());
    }
    if let Some(folder) = &place.folder {
        new = new.folder(folder);
    }
    if let Some(package) = &place.package {
        new = new.package(package);
    }
    if place.template { new.template() } else { new }
}
