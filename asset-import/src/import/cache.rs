//! Results by what they were made from, so that no content is decoded twice.
//!
//! A result is filed under its importer, settings and source. Which other files it needs is known
//! only afterwards, so each filing holds one result for each content of those.

use std::path::{Path, PathBuf};

use asset_registry::{Asset, Value, reflect};

use crate::Importer;
use crate::digest::Digest;
use crate::files::staging::{Durability, write_file};

/// What an importer made of a file.
#[derive(Asset, Clone, Default)]
#[asset(__internal)]
pub(super) struct Decoded {
    /// The references that it followed, each with the hash of what it found.
    pub(super) files: Vec<(String, String)>,
    pub(super) facts: Value,
    pub(super) warnings: Vec<String>,
    pub(super) lookalikes: Vec<String>,
    pub(super) data: Value,
}

pub(super) struct Filing(PathBuf);

impl Filing {
    pub(super) fn new(
        cache: &Path,
        importer: &Importer,
        extension: &str,
        [settings, source]: [Digest; 2],
    ) -> Filing {
        let (name, version, type_name) =
            (importer.name(), importer.version(), importer.asset_type().name());
        let key = Digest::of(format!(
            "{name}\n{version}\n{type_name}\n{extension}\n{settings}\n{source}"
        ));
        Filing(cache.join("imports").join(key.to_string()))
    }

    /// Most sources have one result, so the first needs no listing and no folder.
    fn numbered(&self, number: usize) -> PathBuf {
        self.0.with_extension(format!("{number}.json"))
    }

    /// The first result that `fits` with its number, or else the number under which to file a new one.
    pub(super) fn find(&self, fits: impl Fn(&Decoded) -> bool) -> Result<(usize, Decoded), usize> {
        let mut spare = None;
        for number in 0.. {
            let Ok(bytes) = std::fs::read(self.numbered(number)) else {
                return Err(spare.unwrap_or(number));
            };
            let value = str::from_utf8(&bytes).ok().and_then(|it| it.parse().ok());
            match value.and_then(|it| reflect::from_value::<Decoded>(&it).ok()) {
                Some(decoded) if fits(&decoded) => return Ok((number, decoded)),
                Some(_) => {}
                None => spare = spare.or(Some(number)),
            }
        }
        unreachable!("the files run out before the numbers")
    }

    /// If two processes take one number, or the disk is full, a result is only decoded again.
    pub(super) fn put(&self, number: usize, decoded: &Decoded) {
        if let Ok(value) = reflect::to_value(decoded) {
            let _ =
                write_file(&self.numbered(number), value.to_string().as_bytes(), Durability::Loose);
        }
    }
}
