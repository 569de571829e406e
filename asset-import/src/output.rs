//! What an exporter writes to.

use std::io::{self, Write};

use asset_registry::pack::Buffer;
use asset_registry::{Database, Result};

use crate::graph::Evaluator;

/// Where an exporter writes its file.
#[derive(Debug)]
pub struct Output<'a> {
    pub(crate) database: &'a Database,
    pub(crate) evaluator: &'a Evaluator,
    pub(crate) extension: &'a str,
    pub(crate) bytes: Vec<u8>,
    pub(crate) warnings: Vec<String>,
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
