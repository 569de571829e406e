//! The buffers that imported data names.

use std::sync::Arc;

use asset_registry::__private::{Blobs, buffers_in};
use asset_registry::{Database, Result, Value};

use crate::outcome::Provenance;
#[cfg(feature = "team-cache")]
use crate::team_cache::Team;

/// How sure a caller must be that a buffer is there.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Proof {
    /// A file has its name. That is enough where the data is not about to be used.
    Name,
    /// A file has its hash.
    Content,
}

pub(crate) struct Store {
    pub(crate) blobs: Arc<Blobs>,
}

#[cfg(feature = "team-cache")]
impl Store {
    pub(crate) fn team_record(&self, name: &str) -> Option<String> {
        Team::get()?.record(name)
    }

    /// `text` is JSON, and the buffers that it names go with it.
    pub(crate) fn share(&self, name: &str, text: impl FnOnce() -> String, provenance: Provenance) {
        if let Some(team) = Team::get() {
            team.share(&self.blobs, name, &text(), provenance);
        }
    }

    pub(crate) fn resume_uploads(&self) {
        if let Some(team) = Team::get() {
            team.resume(&self.blobs);
        }
    }

    fn fetch(&self, hash: blake3::Hash) -> bool {
        Team::get().is_some_and(|team| team.fetch_buffer(hash, &self.blobs))
    }
}

#[cfg(not(feature = "team-cache"))]
impl Store {
    pub(crate) fn team_record(&self, _: &str) -> Option<String> {
        None
    }

    pub(crate) fn share(&self, _: &str, _: impl FnOnce() -> String, _: Provenance) {}

    pub(crate) fn resume_uploads(&self) {}

    fn fetch(&self, _: blake3::Hash) -> bool {
        false
    }
}

impl Store {
    pub(crate) fn of(database: &Database) -> Store {
        let packages =
            database.packages().into_iter().map(|package| database.path().join(package.folder));
        Store { blobs: Blobs::new(database.cache_folder(), packages).into() }
    }

    /// Like `keep`, for the package with this name.
    pub(crate) fn keep_in(database: &Database, package: &str, data: &Value) -> Result<()> {
        let place = database.packages().iter().position(|own| own.name == package);
        place.map_or(Ok(()), |place| Store::of(database).keep(data, place))
    }

    /// The buffers that `data` seems to name, and that are nowhere.
    pub(crate) fn lacking(&self, data: &Value, proof: Proof) -> impl Iterator<Item = String> {
        let is_there = move |hash| match proof {
            Proof::Name => self.blobs.lists(hash),
            Proof::Content => matches!(self.blobs.open(hash), Ok(Some(_))),
        };
        buffers_in(data)
            .into_iter()
            .filter(move |(hash, _)| !is_there(*hash))
            .map(|(_, buffer)| buffer.to_string())
    }

    /// `lookalikes` are texts in the data that only have the form of a buffer's name, in order.
    pub(crate) fn has_all(&self, data: &Value, lookalikes: &[String], proof: Proof) -> bool {
        self.lacking(data, proof).all(|name| lookalikes.binary_search(&name).is_ok())
    }

    /// Like `has_all`, once it has fetched what it can from the team's cache.
    pub(crate) fn obtains_all(&self, data: &Value, lookalikes: &[String], proof: Proof) -> bool {
        let hash_in = |name: &str| blake3::Hash::from_hex(name.split_once(':')?.1).ok();
        let is_unobtainable = |name: &String| {
            lookalikes.binary_search(name).is_err()
                && !hash_in(name).is_some_and(|hash| self.fetch(hash))
        };
        // It goes on after a failure, so that every damaged object is found and then replaced.
        self.lacking(data, proof).filter(is_unobtainable).count() == 0
    }

    #[cfg(feature = "scenes")]
    pub(crate) fn read(&self, buffer: &asset_registry::pack::Buffer) -> Result<Vec<u8>> {
        use asset_registry::{Error, ErrorKind};
        let failed = |cause: std::io::Error| {
            Error::new(ErrorKind::Io, format!("cannot read `{buffer}` from the cache: {cause}"))
        };
        let file = buffer.hash().map(|hash| self.blobs.open(hash)).transpose()?.flatten();
        let mut file = file.ok_or_else(|| failed(std::io::ErrorKind::NotFound.into()))?;
        let mut bytes = Vec::new();
        std::io::Read::read_to_end(&mut file, &mut bytes).map_err(failed)?;
        Ok(bytes)
    }

    /// Copies the buffers that `data` names into a package.
    pub(crate) fn keep(&self, data: &Value, package: usize) -> Result<()> {
        buffers_in(data)
            .into_iter()
            .try_for_each(|(hash, _)| self.blobs.keep_in_package(package, hash))
    }
}
