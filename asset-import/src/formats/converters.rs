//! Gives each converter an importer.

use std::path::Path;
use std::sync::Mutex;

use asset_registry::Result;

use super::{About, Formats, Importer, Reader, importer};
use crate::converters::{Converter, read_settings};
use crate::media::DccAsset;
use crate::outcome::lock;

/// Raised with that of the glTF importer, and whenever Blender's script changes.
const VERSION: u32 = 1;

/// An importer's texts last for ever, so each converter is kept once, however often its settings are read.
static KEPT: Mutex<Vec<Importer>> = Mutex::new(Vec::new());

impl Formats {
    /// Adds the converters of a file in the form of the user's `converters.json`.
    /// It names programs to run, so never take it from a project that others write to.
    pub fn add_converters(&mut self, file: impl AsRef<Path>) -> Result<()> {
        read_settings(file.as_ref())?
            .into_iter()
            .for_each(|converter| self.add_converter(converter));
        Ok(())
    }

    pub(super) fn add_converter(&mut self, converter: Converter) {
        self.importers.retain(|importer| importer.name() != converter.name);
        self.add_importer(importer_for(converter));
    }
}

fn importer_for(converter: Converter) -> Importer {
    let mut kept = lock(&KEPT);
    let is_same =
        |importer: &&Importer| matches!(importer.reader, Reader::Program(own) if *own == converter);
    if let Some(known) = kept.iter().find(is_same) {
        return *known;
    }
    let converter: &'static Converter = Box::leak(Box::new(converter));
    let extensions = converter.extensions.iter().map(String::as_str).collect::<Vec<_>>().leak();
    let about = About { name: &converter.name, help: &converter.help, extensions };
    let plain = importer::<DccAsset>(about, VERSION, Some("Media/Models"), None, |_, _| Ok(()));
    *kept.push_mut(Importer { reader: Reader::Program(converter), ..plain })
}
