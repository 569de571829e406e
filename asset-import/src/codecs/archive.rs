//! Archives as assets.

use std::io;

use asset_registry::ErrorKind;

use crate::archive::Opened;
use crate::media::{Archive, Blob};
use crate::{Input, Outcome, importer};

/// ZIP files and Doom WADs. Every entry is checked.
#[importer(name = "std.archive", extensions("zip", "pk3", "wad"), folder = "Media/Archives")]
fn read_archive(input: &Input<'_>, archive: &mut Archive) -> Outcome {
    let mut opened = Opened::new(input.open()?)?;
    for place in 0..opened.entries.len() {
        input.go_on()?;
        match opened.copy(place, &mut io::sink()) {
            Err(error) if error.kind() == ErrorKind::UnknownType => input.warn(error.message()),
            other => other?,
        }
    }
    input.fact(if opened.is_zip() { "files" } else { "lumps" }, opened.entries.len());
    (archive.entries, archive.file) = (opened.entries, input.store_file()?);
    Ok(())
}

/// Lumps of a WAD, kept as they are.
#[importer(name = "std.lump", extensions("lmp"), folder = "Media/Data")]
fn read_lump(input: &Input<'_>, blob: &mut Blob) -> Outcome {
    input.fact("bytes", input.size());
    blob.file = input.store_file()?;
    Ok(())
}
