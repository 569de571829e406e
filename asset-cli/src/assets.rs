//! `list` and `show`.

use std::path::{MAIN_SEPARATOR, Path};

use asset_registry::{AssetInfo, Database, Key, Object, Result, Search, Severity, Value};

use crate::output::{Output, aligned};
use crate::project;

pub fn header(asset: &AssetInfo) -> Object {
    let entries: [(&str, Value); 9] = [
        ("id", asset.id.as_str().into()),
        ("type", asset.type_name.as_str().into()),
        ("name", asset.name.as_str().into()),
        ("group", asset.group.as_str().into()),
        ("category", asset.category.as_str().into()),
        ("prototype", asset.prototypes.iter().map(|id| id.as_str()).collect()),
        ("template", asset.is_template.into()),
        ("package", asset.package.as_str().into()),
        ("file", asset.file.to_string_lossy().replace(MAIN_SEPARATOR, "/").into()),
    ];
    entries.into_iter().map(|(key, value)| (Key::new(key), value)).collect()
}

pub fn list(
    folder: &Path,
    text: Option<&str>,
    type_name: Option<&str>,
    output: &mut Output,
) -> Result<()> {
    let database = project::read(folder)?;
    database.rescan();
    let mut search = Search::all().text(text.unwrap_or_default());
    if let Some(name) = type_name {
        // A type that only the files name is no typo.
        if database.search(&Search::all().of_type(name)).is_empty() {
            database.registry().require(name)?;
        }
        search = search.of_type(name);
    }
    let assets = database.search(&search);
    let columns = |asset: &AssetInfo| {
        let folder = format!("{}/{}", asset.group, asset.category).trim_matches('/').to_owned();
        [asset.id.to_string(), asset.type_name.clone(), asset.name.clone(), folder]
    };
    for (asset, line) in assets.iter().zip(aligned(&assets.iter().map(columns).collect::<Vec<_>>()))
    {
        output.row(|| header(asset).into(), || line);
    }
    output.problems(&database, Severity::Warning);
    Ok(())
}

/// Shows every asset if `ids` is empty. One that fails does not stop the others.
pub fn show(folder: &Path, ids: &[String], output: &mut Output) -> Result<()> {
    let database = project::read(folder)?;
    let mut ids = ids.to_vec();
    let is_all = ids.is_empty();
    if is_all {
        database.rescan();
        ids.extend(database.search(&Search::all()).iter().map(|asset| asset.id.to_string()));
    }
    for id in &ids {
        if let Err(error) = show_one(&database, id, output) {
            output.error(&error);
        }
    }
    output.problems(&database, if is_all { Severity::Error } else { Severity::Warning });
    Ok(())
}

fn show_one(database: &Database, id: &str, output: &mut Output) -> Result<()> {
    let (asset, data) = (database.info(id)?, database.data(id)?);
    let json = || {
        let mut row = header(&asset);
        row.insert("data", data.clone());
        row.into()
    };
    output.row(json, || {
        format!(
            "{id}: {} \"{}\" in {}\n{data:#}",
            asset.type_name,
            asset.name,
            asset.file.display()
        )
    });
    if database.registry().is_linked(&asset.type_name) {
        database.get::<dyn asset_registry::Asset>(id)?;
    }
    Ok(())
}
