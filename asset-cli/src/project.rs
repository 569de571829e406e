//! Finds the project; `init` and `sync`.

use std::path::{Path, PathBuf};

use asset_registry::{Database, Result, Severity};

use crate::arguments::{Arguments, Verb};
use crate::assets::header;
use crate::output::Output;

pub fn folder(arguments: &Arguments) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_else(|_| ".".into());
    // `init` makes a project where it is told to, even inside another.
    let levels = if matches!(arguments.verb, Verb::Init) { 1 } else { usize::MAX };
    let mut candidates =
        here.ancestors().take(levels).flat_map(|above| [above.to_owned(), above.join("content")]);
    let nearest = || candidates.find(|folder| folder.join("asset-project.json").is_file());
    arguments.project.clone().or_else(nearest).unwrap_or_else(|| here.clone())
}

/// Opens the project as it is on disk, without the prototypes that `sync` would add.
pub fn read(folder: &Path) -> Result<Database> {
    Database::options().create_prototypes(false).open(folder)
}

pub fn sync(folder: &Path, create: bool, output: &mut Output) -> Result<()> {
    let mut database = Database::options().create(create).open(folder)?;
    let synced = database.sync();
    output.problems(&database, Severity::Error);
    synced?;
    for id in database.created() {
        let asset = database.info(id)?;
        output
            .row(|| header(&asset).into(), || format!("created {id} in {}", asset.file.display()));
    }
    output.remark(format!("{} is up to date", database.root().display()));
    Ok(())
}
