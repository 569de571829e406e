//! Works out the files that a save changes, and that each is still as it was read.

use std::sync::Arc;

use crate::content::{Placed, Snapshot, Unsaved};
use crate::source::beside;
use crate::store::document::Document;
use crate::store::journal::FileChange;
use crate::store::project::{PROJECT_FILE, Settings};
use crate::store::text::{MAX_FILE_BYTES, Text, too_large};
use crate::{Error, ErrorKind, Result};

/// What a file must hold for a save to replace it. `None` is no file.
#[derive(Clone, Copy)]
enum Expected<'a> {
    Text(Option<&'a Text>),
    Bytes(Option<&'a [u8]>),
    /// It holds nothing that cannot be made again.
    Anything,
}

impl Expected<'_> {
    fn is_met_by(self, bytes: Option<&[u8]>) -> bool {
        match self {
            Expected::Text(text) => {
                let found = bytes.map(|bytes| Text::decode(bytes.to_vec())).transpose();
                found.is_ok_and(|found| found.as_ref() == text)
            }
            Expected::Bytes(expected) => bytes == expected,
            Expected::Anything => true,
        }
    }
}

pub(super) struct Plan<'a> {
    snapshot: &'a Snapshot,
    changes: Vec<FileChange>,
}

impl Plan<'_> {
    pub(super) fn new(snapshot: &Snapshot) -> Plan<'_> {
        Plan { snapshot, changes: Vec::new() }
    }

    pub(super) fn into_changes(self) -> Vec<FileChange> {
        self.changes
    }

    /// Returns the assets as their files will have them.
    pub(super) fn add_assets(&mut self) -> Result<Vec<Placed>> {
        let mut written = Vec::new();
        for file in self.snapshot.unsaved() {
            let id = &file.documents().next().expect("a change has a side").header.id;
            written.extend(self.add_asset(file).map_err(|error| error.in_asset(id))?);
        }
        Ok(written)
    }

    fn add_asset(&mut self, file: &Unsaved) -> Result<Option<Placed>> {
        let path = self.snapshot.relative_path(&file.location);
        let expected = match file.on_disk.as_ref().map(|document| document.origin.as_deref()) {
            // The base of a restored edit that is not merged yet. Even a missing file differs from it.
            Some(None) => Expected::Bytes(Some(&[])),
            text => Expected::Text(text.flatten()),
        };
        // A removed asset leaves its data file, which may be someone's only copy.
        let Some(document) = &file.now else {
            return self.add(&path, None, expected).map(|()| None);
        };
        let text = document.text(file.on_disk.as_deref())?;
        self.add(&path, Some(text.to_bytes()), expected)?;
        if let Some((name, bytes)) =
            document.header.data_file.as_ref().zip(document.attached.as_deref())
        {
            let with_this_file =
                file.on_disk.as_ref().filter(|old| old.header.data_file.as_ref() == Some(name));
            let old =
                with_this_file.map_or(&document.found_attached, |old| &old.attached).as_deref();
            if old != Some(bytes) {
                self.add(&beside(&path, name), Some(bytes.to_vec()), Expected::Bytes(old))?;
            }
        }
        let saved = Document {
            origin: Some(text.into()),
            found_attached: None,
            ..Document::clone(document)
        };
        Ok(Some(Placed { location: file.location.clone(), document: saved.into() }))
    }

    /// Returns the settings as the project file will have them.
    pub(super) fn add_settings(&mut self) -> Result<Arc<Settings>> {
        let saved = self.snapshot.saved_settings();
        let edited = self.snapshot.settings();
        if edited.file == saved.file {
            return Ok(Arc::clone(saved));
        }
        let origin = saved.origin.edited(&edited.file)?;
        self.add(PROJECT_FILE, Some(origin.to_bytes()), Expected::Text(Some(&saved.origin)))?;
        Ok(Arc::new(Settings { origin, ..Settings::clone(edited) }))
    }

    /// Without a text, the file stays as it is.
    pub(super) fn add_derived(&mut self, path: &str, text: Option<Text>) -> Result<()> {
        text.map_or(Ok(()), |text| self.add(path, Some(text.to_bytes()), Expected::Anything))
    }

    fn add(&mut self, path: &str, new: Option<Vec<u8>>, expected: Expected<'_>) -> Result<()> {
        let source = self.snapshot.source();
        let old = source.bytes(path)?;
        if old == new {
            return Ok(());
        }
        if new.as_ref().is_some_and(|bytes| bytes.len() as u64 > MAX_FILE_BYTES) {
            return Err(too_large(&source.root().join(path)));
        }
        if !expected.is_met_by(old.as_deref()) {
            let message = "the file keeps changing on disk, so nothing was saved; try again";
            return Err(Error::new(ErrorKind::Conflict, message).in_file(&source.root().join(path)));
        }
        let is_derived = matches!(expected, Expected::Anything);
        self.changes.push(FileChange { path: path.to_owned(), old, new, is_derived });
        Ok(())
    }
}
