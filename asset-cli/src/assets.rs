//! `list` and `show`.

use asset_registry::{AssetInfo, Database, Object, Query, Result, Search, Severity};

use crate::arguments::Filter;
use crate::header::header;
use crate::output::{Output, aligned};
use crate::project::Source;

pub fn list(source: &Source, filter: &Filter, output: &mut Output) -> Result<()> {
    let database = source.read(output)?;
    table(&found_by(&database, filter, output)?, output);
    output.problems(&database, Severity::Warning);
    Ok(())
}

pub fn found_by(
    database: &Database,
    filter: &Filter,
    output: &mut Output,
) -> Result<Vec<AssetInfo>> {
    database.rescan();
    let mut search = Search::all().text(filter.text.as_deref().unwrap_or_default());
    if let Some(name) = &filter.type_name {
        // A type that only the files name is no typo.
        if database.search(&Search::all().with_hidden().of_type(name)).is_empty() {
            database.registry().require(name)?;
        }
        search = search.of_type(name);
    }
    if let Some(name) = &filter.package {
        // The built-in package is not among the project's.
        if database.search(&Search::all().in_package(name)).is_empty() {
            database.package(name)?;
        }
        search = search.in_package(name);
    }
    search = filter.folder.iter().fold(search, |search, folder| search.in_folder(folder));
    search = if filter.patches { search.patches() } else { search };
    search = if filter.excluded { search.excluded() } else { search };
    let mut found = match &filter.query {
        Some(query) => {
            let report = database.query(&query.parse()?, &search)?;
            for problem in &report.problems {
                output.report(problem.severity, &problem.error);
            }
            report.assets
        }
        None => database.search(&search),
    };
    let is_like_a_query =
        |text: &String| text.parse::<Query>().is_ok_and(|query| !query.is_only_words());
    if found.is_empty() && filter.text.as_ref().is_some_and(is_like_a_query) {
        output.remark("no name has these words; a query goes after --where".to_owned());
    }
    if let Some(file) = &filter.source {
        #[cfg(feature = "import-core")]
        let imported = asset_import::find_by_source(database, file);
        #[cfg(not(feature = "import-core"))]
        let imported = Vec::new();
        let by_name =
            || database.search(&search.source(file)).into_iter().map(|it| it.id).collect();
        let ids = if imported.is_empty() { by_name() } else { imported };
        found.retain(|it| ids.binary_search(&it.id).is_ok());
    }
    Ok(found)
}

pub fn table(assets: &[AssetInfo], output: &mut Output) {
    let columns = |asset: &AssetInfo| {
        [asset.id.to_string(), asset.type_name.clone(), asset.name.clone(), asset.folder()]
    };
    for (asset, line) in assets.iter().zip(aligned(&assets.iter().map(columns).collect::<Vec<_>>()))
    {
        output.row(|| header(asset).into(), || line);
    }
}

/// Shows every asset if `ids` is empty.
pub fn show(source: &Source, ids: &[String], output: &mut Output) -> Result<()> {
    let database = source.read(output)?;
    show_each(&database, ids, &|asset| asset, output);
    // Finding the problems would fetch all the other assets.
    if ids.is_empty() || !source.has_url() {
        output
            .problems(&database, if ids.is_empty() { Severity::Error } else { Severity::Warning });
    }
    Ok(())
}

/// One that fails does not stop the others.
pub fn show_each(
    database: &Database,
    ids: &[String],
    as_shown: &dyn Fn(AssetInfo) -> AssetInfo,
    output: &mut Output,
) {
    let mut ids = ids.to_vec();
    if ids.is_empty() {
        database.rescan();
        let all = database.search(&Search::all().with_hidden());
        let own = all.iter().filter(|asset| database.package(&asset.package).is_ok());
        ids.extend(own.map(|asset| asset.id.to_string()));
    }
    for id in &ids {
        if let Err(error) =
            database.info(id).and_then(|asset| show_one(database, id, &as_shown(asset), output))
        {
            output.error(&error);
        }
    }
}

fn show_one(database: &Database, id: &str, asset: &AssetInfo, output: &mut Output) -> Result<()> {
    let data = database.data(id)?;
    let world = world_transforms(database, id);
    let json = || {
        let mut row = header(asset);
        row.insert("data", data.clone());
        if !world.is_empty() {
            row.insert("world", world.clone());
        }
        row.into()
    };
    output.row(json, || {
        let places: String = world
            .iter()
            .map(|(path, it)| format!("\nworld transform of {}: {it}", path.written()))
            .collect();
        format!(
            "{id}: {} \"{}\" in {}\n{data:#}{places}",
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

/// The matrices of an entity's Transform components, which no file holds, by their paths.
#[cfg(feature = "import-core")]
fn world_transforms(database: &Database, id: &str) -> Object {
    use asset_import::components::Transform;
    use asset_registry::{Entity, FieldPath};
    let (root, mut all) = (database.get::<Entity>(id).ok(), Object::new());
    let mut waiting: Vec<(FieldPath, &Entity)> =
        root.iter().map(|it| (FieldPath::default(), &**it)).collect();
    while let Some((path, entity)) = waiting.pop() {
        if let Some(matrix) = entity.find::<Transform>().map(Transform::matrix) {
            let name = if path.is_empty() { "root".to_owned() } else { path.to_string() };
            all.insert(&*name, asset_registry::reflect::to_value(&matrix).unwrap_or_default());
        }
        let children: Vec<_> =
            entity.children().map(|(name, it)| (path.join("children").join(name), it)).collect();
        waiting.extend(children.into_iter().rev());
    }
    all
}

#[cfg(not(feature = "import-core"))]
fn world_transforms(_: &Database, _: &str) -> Object {
    Object::new()
}
