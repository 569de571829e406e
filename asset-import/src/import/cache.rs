//! Results by what they were made from, so that no content is decoded twice.
//!
//! A result is filed under its importer, settings and source. Which other files it needs is known
//! only afterwards, so each filing holds one result for each content of those. The same goes for
//! the encoding of text.

use asset_registry::{Asset, Value, reflect};

use crate::Importer;
use crate::digest::Digest;
use crate::files::store::Store;
use crate::outcome::Provenance;

/// What an importer made of a file.
#[derive(Asset, Clone, Default)]
#[asset(__internal)]
pub(super) struct Decoded {
    /// The references that it followed, each with the hash of what it found.
    pub(super) files: Vec<(String, String)>,
    /// How the text that is not Unicode was read, if there was any.
    pub(super) read_as: String,
    pub(super) facts: Value,
    pub(super) warnings: Vec<String>,
    pub(super) lookalikes: Vec<String>,
    pub(super) data: Value,
}

impl Decoded {
    fn read(text: &str) -> Option<Decoded> {
        reflect::from_value(&text.parse().ok()?).ok()
    }

    fn text(&self) -> String {
        reflect::to_value(self).unwrap_or_default().to_string()
    }
}

pub(super) struct Filing<'a> {
    store: &'a Store,
    key: Digest,
}

impl<'a> Filing<'a> {
    pub(super) fn new(
        store: &'a Store,
        importer: &Importer,
        extension: &str,
        program: &str,
        [settings, source]: [Digest; 2],
    ) -> Filing<'a> {
        let (name, version, type_name) =
            (importer.name(), importer.version(), importer.asset_type().name());
        let key = Digest::of(format!(
            "{name}\n{version}\n{type_name}\n{extension}\n{settings}\n{source}{program}"
        ));
        Filing { store, key }
    }

    /// Most sources have one result, so the first needs no listing and no folder.
    fn numbered(&self, number: usize) -> String {
        format!("imports/{}.{number}", self.key)
    }

    /// The first result that `fits` with its number, or else the number under which to file a new one.
    pub(super) fn find(&self, fits: impl Fn(&Decoded) -> bool) -> Result<(usize, Decoded), usize> {
        let read = |number: usize| Decoded::read(&self.store.blobs.record(&self.numbered(number))?);
        let mut number = 0;
        while let Some(decoded) = read(number) {
            if fits(&decoded) {
                return Ok((number, decoded));
            }
            number += 1;
        }
        Err(number)
    }

    /// If two processes take one number, or the disk is full, a result is only decoded again.
    pub(super) fn put(&self, number: usize, decoded: &Decoded) {
        self.store.blobs.put_record(&self.numbered(number), &decoded.text());
    }

    /// In the team's cache the latest result stands under the key alone. It says which files count,
    /// and each content of those has a name of its own.
    fn team_name(&self, files: &[(String, String)]) -> String {
        if files.is_empty() {
            return format!("imports/{}", self.key);
        }
        let listing: Value =
            files.iter().flat_map(|(reference, hash)| [&**reference, hash]).collect();
        format!("imports/{}.{}", self.key, Digest::of(listing.to_string()))
    }

    /// `hash_of` gives the hash of what a reference leads to here.
    pub(super) fn find_in_team(
        &self,
        fits: impl Fn(&Decoded) -> bool,
        hash_of: impl Fn(&str) -> Option<String>,
    ) -> Option<Decoded> {
        let latest = Decoded::read(&self.store.team_record(&self.team_name(&[]))?)?;
        if fits(&latest) {
            return Some(latest);
        }
        let here =
            |(reference, _): (String, String)| hash_of(&reference).map(|hash| (reference, hash));
        let files: Vec<_> = latest.files.into_iter().map(here).collect::<Option<_>>()?;
        Decoded::read(&self.store.team_record(&self.team_name(&files))?).filter(fits)
    }

    pub(super) fn share(&self, decoded: &Decoded, provenance: Provenance) {
        if !decoded.files.is_empty() {
            self.store.share(&self.team_name(&decoded.files), || decoded.text(), provenance);
        }
        self.store.share(&self.team_name(&[]), || decoded.text(), provenance);
    }
}
