//! From an asset to a file of some format.

use std::io::{self, Write};
use std::path::Path;

use asset_registry::pack::Buffer;
use asset_registry::{Asset, Database, Error, ErrorKind, Result};

use crate::Formats;
use crate::graph::{CreationGraph, Evaluator};
use crate::import::staging::{Durability, write_file};
use crate::import::{extension_of, names_of};
use crate::outcome::guarded;

/// Where an exporter writes its file.
#[derive(Debug)]
pub struct Output<'a> {
    database: &'a Database,
    evaluator: &'a Evaluator,
    extension: &'a str,
    bytes: Vec<u8>,
    warnings: Vec<String>,
}

impl<'a> Output<'a> {
    /// The file's extension, in lower case.
    pub fn extension(&self) -> &'a str {
        self.extension
    }

    /// The data of one of the asset's buffers.
    pub fn read(&self, buffer: &Buffer) -> Result<Vec<u8>> {
        self.evaluator.read(buffer)
    }

    /// The database, for what the asset refers to.
    pub fn database(&self) -> &'a Database {
        self.database
    }

    /// Tells the user of something that the file lacks.
    pub fn warn(&mut self, text: impl Into<String>) {
        let text = text.into();
        if !self.warnings.contains(&text) {
            self.warnings.push(text);
        }
    }
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes an asset, with its edits, in the format of the file's extension. It returns the warnings.
///
/// The file is written whole or not at all. A graph is run first.
pub fn export(
    database: &Database,
    id: impl AsRef<str>,
    file: impl AsRef<Path>,
) -> Result<Vec<String>> {
    Formats::linked().export(database, id, file)
}

impl Evaluator {
    /// Like [`export`], and a graph is run for this evaluator's platform.
    pub fn export(
        &self,
        database: &Database,
        id: impl AsRef<str>,
        file: impl AsRef<Path>,
    ) -> Result<Vec<String>> {
        Formats::linked().export_with(self, database, id.as_ref(), file.as_ref())
    }
}

impl Formats {
    /// Like [`export`], with these exporters.
    pub fn export(
        &self,
        database: &Database,
        id: impl AsRef<str>,
        file: impl AsRef<Path>,
    ) -> Result<Vec<String>> {
        self.export_with(&Evaluator::cached(database), database, id.as_ref(), file.as_ref())
    }

    fn export_with(
        &self,
        evaluator: &Evaluator,
        database: &Database,
        id: &str,
        file: &Path,
    ) -> Result<Vec<String>> {
        let (stored, mut warnings) = (database.get::<dyn Asset>(id)?, Vec::new());
        // In a pack there may be nothing left to run.
        let mut graph = stored.cast::<CreationGraph>().filter(|it| !it.outputs.is_empty()).cloned();
        if let Some(graph) = &mut graph {
            let made = evaluator.run(database, id)?;
            (graph.results, warnings) = (made.results, made.warnings);
        }
        let asset: &dyn Asset = graph.as_ref().map_or(&*stored, |it| it);
        let (extension, blame) = (extension_of(file), |it: Error| it.in_asset(&id.into()));
        let Some(exporter) = self.exporters_for(&extension).find(|it| (it.takes)(asset)) else {
            let fitting = self.exporters().iter().filter(|it| (it.takes)(asset));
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
        write_file(file, &output.bytes, Durability::Flushed).map(|()| output.warnings)
    }
}
