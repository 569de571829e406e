//! Results by what they were made from, so that no content is decoded twice.
//!
//! A result is filed under its importer, settings and source. Which other files it needs is known
//! only afterwards, so each filing holds one result for each content of those. The same goes for
//! the encoding of text.

use asset_registry::__private::Blobs;
use asset_registry::{Asset, Value, reflect};

use crate::Importer;
use crate::digest::Digest;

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

pub(super) struct Filing<'a> {
    cache: &'a Blobs,
    key: Digest,
}

impl<'a> Filing<'a> {
    pub(super) fn new(
        cache: &'a Blobs,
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
        Filing { cache, key }
    }

    /// Most sources have one result, so the first needs no listing and no folder.
    fn numbered(&self, number: usize) -> String {
        format!("imports/{}.{number}", self.key)
    }

    /// The first result that `fits` with its number, or else the number under which to file a new one.
    pub(super) fn find(&self, fits: impl Fn(&Decoded) -> bool) -> Result<(usize, Decoded), usize> {
        let read = |number: usize| {
            let value = self.cache.record(&self.numbered(number))?.parse().ok()?;
            reflect::from_value::<Decoded>(&value).ok()
        };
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
        if let Ok(value) = reflect::to_value(decoded) {
            self.cache.put_record(&self.numbered(number), &value.to_string());
        }
    }
}
