//! From an asset to a file of some format.

use std::path::Path;

use asset_registry::__private::{Durability, write_file};
use asset_registry::{Asset, AssetId, Database, Error, ErrorKind, Result};

use crate::files::paths::{extension_of, names_of};
use crate::graph::{CreationGraph, Evaluator};
use crate::outcome::guarded;
use crate::{Formats, Output};

/// An export, before it is run.
///
/// ```no_run
/// # let db = asset_registry::Database::open("content")?;
/// for warning in asset_import::Export::asset("hero").write(&db, "hero.glb")?.warnings {
///     eprintln!("{warning}");
/// }
/// # Ok::<(), asset_registry::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Export {
    id: AssetId,
    platform: String,
    formats: Option<Formats>,
}

/// What an export has come to.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExportReport {
    /// What the file lacks of the asset.
    pub warnings: Vec<String>,
}

impl Export {
    /// Exports this asset, with its edits. A graph is run first.
    pub fn asset(id: impl AsRef<str>) -> Export {
        Export { id: id.as_ref().into(), platform: String::new(), formats: None }
    }

    /// Runs a graph for this platform.
    pub fn platform(self, name: &str) -> Export {
        Export { platform: name.to_owned(), ..self }
    }

    /// Uses these exporters instead of [`Formats::linked`].
    pub fn formats(self, formats: Formats) -> Export {
        Export { formats: Some(formats), ..self }
    }

    /// Writes the file whole or not at all, in the format of its extension. It replaces none of a project's own files.
    ///
    /// A buffer of the cache that turns out to be damaged is made again from its source.
    pub fn write(&self, database: &Database, file: impl AsRef<Path>) -> Result<ExportReport> {
        database.check_output(&file)?;
        match self.write_one_state(database, file.as_ref()) {
            Err(error) if error.kind() == ErrorKind::Damaged && database.path().is_dir() => {
                let obstacles = crate::Import::assets([&self.id]).rebuild(database)?;
                self.write_one_state(database, file.as_ref()).map_err(|again| {
                    // Why the buffer could not be made again says what to do.
                    let obstacle =
                        obstacles.into_iter().find(|_| again.kind() == ErrorKind::NotFound);
                    obstacle.map_or(again, |obstacle| obstacle.error)
                })
            }
            outcome => outcome,
        }
    }

    fn write_one_state(&self, database: &Database, file: &Path) -> Result<ExportReport> {
        // One file is one state, and a look at the others would make a loop of exports quadratic.
        if database.dependencies(&self.id)?.is_empty() {
            return self.try_to_write(database, file);
        }
        database.with_one_state(|database| self.try_to_write(database, file))
    }

    fn try_to_write(&self, database: &Database, file: &Path) -> Result<ExportReport> {
        let id = self.id.as_str();
        let formats = self.formats.clone().unwrap_or_else(Formats::linked);
        let evaluator = &Evaluator::cached(database).platform(&self.platform);
        let (stored, mut warnings) = (database.get::<dyn Asset>(id)?, Vec::new());
        // In a pack there may be nothing left to run.
        let mut graph = stored.cast::<CreationGraph>().filter(|it| !it.outputs.is_empty()).cloned();
        if let Some(graph) = &mut graph {
            let made = evaluator.run(database, id)?;
            (graph.results, warnings) = (made.results, made.warnings);
        }
        let asset: &dyn Asset = graph.as_ref().map_or(&*stored, |it| it);
        let (extension, blame) = (extension_of(file), |it: Error| it.in_asset(&id.into()));
        let Some(exporter) = formats.exporters_for(&extension).find(|it| (it.takes)(asset)) else {
            let fitting = formats.exporters().iter().filter(|it| (it.takes)(asset));
            let name = <dyn Asset>::descriptor(asset).name();
            let message = match names_of(fitting.flat_map(|it| it.extensions())) {
                none if none.is_empty() => format!("no exporter takes a `{name}`"),
                some => format!("a `{name}` is exported as {some}"),
            };
            return Err(blame(Error::new(ErrorKind::Invalid, message).in_file(file)));
        };
        let mut output =
            Output { database, evaluator, extension: &extension, bytes: Vec::new(), warnings };
        guarded(exporter.name(), || (exporter.write)(&mut output, asset)).map_err(blame)?;
        write_file(file, &output.bytes, Durability::Flushed)
            .map(|()| ExportReport { warnings: output.warnings })
    }
}
