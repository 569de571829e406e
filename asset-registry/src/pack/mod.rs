//! Content as one file, for a shipped game.
//!
//! [`Database::pack`](crate::Database::pack) writes one. [`Database::open`](crate::Database::open)
//! reads one, and [`OpenOptions::open_packs`](crate::OpenOptions::open_packs) several in layers.

mod blocks;
mod buffer;
mod contents;
mod download;
mod header;
#[cfg(feature = "crypto")]
mod keys;
pub(crate) mod label;
mod order;
mod pages;
mod piece;
#[doc(hidden)]
pub mod platform;
mod read;
mod remote;
mod seal;
mod shared_keys;
mod table;
#[cfg(feature = "http")]
mod web;
mod write;

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

pub(crate) use blocks::Recent;
pub(crate) use buffer::BUFFER_TYPE;
pub use buffer::{Buffer, BufferReader};
pub(crate) use contents::Place;
pub use download::Download;
#[cfg(feature = "crypto")]
pub use keys::{EncryptionKey, PublicKey, SigningKey};
pub use order::in_load_order;
pub(crate) use order::unmet_in;
pub use read::{Pack, PackReader};
pub use remote::PackSource;
pub(crate) use seal::Seals;
pub(crate) use write::{Writer, Written};

use crate::{AssetId, Error, ErrorKind, Problem};

/// What goes into a pack. The default is every asset that is not excluded, and all that those use.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct PackOptions {
    pub(crate) packages: Vec<String>,
    pub(crate) roots: Option<Vec<AssetId>>,
    pub(crate) platform: String,
    pub(crate) seals: Seals,
    pub(crate) label: label::Label,
    pub(crate) is_first_format: bool,
    pub(crate) lists_assets: bool,
    /// A pack never changes, so a panic cannot leave it half done.
    pub(crate) since: Option<Arc<AssertUnwindSafe<Pack>>>,
}

impl PackOptions {
    /// Only the assets of this package, and of the others named so. What they use from elsewhere
    /// must come from another layer.
    pub fn package(mut self, name: &str) -> PackOptions {
        self.packages.push(name.to_owned());
        self
    }

    pub(crate) fn takes(&self, package: &str) -> bool {
        self.packages.is_empty() || self.packages.iter().any(|name| name == package)
    }

    /// Only these assets, and what they refer to or inherit from at any distance.
    pub fn roots(self, ids: impl IntoIterator<Item = impl AsRef<str>>) -> PackOptions {
        PackOptions { roots: Some(ids.into_iter().map(|id| id.as_ref().into()).collect()), ..self }
    }

    /// The name that build steps are given, and that the pack states.
    ///
    /// It may be any name, but a near miss of `windows`, `linux`, `macos`, `web`, `ios` or `android`
    /// is a warning.
    pub fn platform(self, name: &str) -> PackOptions {
        PackOptions { platform: name.to_owned(), ..self }
    }

    /// The name by which other packs require this one.
    pub fn name(mut self, name: &str) -> PackOptions {
        self.label.name = name.to_owned();
        self
    }

    /// Numbers with dots between them, such as `1.2`.
    pub fn version(mut self, version: &str) -> PackOptions {
        self.label.version = version.to_owned();
        self
    }

    /// A pack that must lie below this one, as `game` or `game>=1.2`. See [`in_load_order`].
    pub fn requires(mut self, pack: &str) -> PackOptions {
        self.label.requires.push(pack.to_owned());
        self
    }

    /// A pack that must lie below this one if it is there at all.
    pub fn after(mut self, name: &str) -> PackOptions {
        self.label.after.push(name.to_owned());
        self
    }

    /// Only what differs from `old`, removals included, as a layer over that. It takes the name of `old`.
    pub fn since(self, old: Pack) -> PackOptions {
        PackOptions { since: Some(Arc::new(AssertUnwindSafe(old))), ..self }
    }

    /// Keeps to format 1, for a game that reads no other. A change then moves most of the pack's bytes.
    pub fn first_format(self, is_first_format: bool) -> PackOptions {
        PackOptions { is_first_format, ..self }
    }

    /// Fills [`PackReport::assets`].
    pub fn list_assets(self, lists_assets: bool) -> PackOptions {
        PackOptions { lists_assets, ..self }
    }

    /// Signs the pack.
    #[cfg(feature = "crypto")]
    pub fn sign(mut self, key: SigningKey) -> PackOptions {
        self.seals.signing = Some(key);
        self
    }

    /// Encrypts the pack, its index included.
    #[cfg(feature = "crypto")]
    pub fn encrypt(mut self, key: EncryptionKey) -> PackOptions {
        self.seals.encryption = Some(key);
        self
    }
}

/// What a pack holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PackInfo {
    /// How many assets.
    pub assets: usize,
    /// How many buffers.
    pub buffers: usize,
    /// The size of the file in bytes.
    pub size: u64,
    /// The platform that it was built for. It is empty if none was given.
    pub platform: String,
    /// The BLAKE3 hash that covers every byte, in hexadecimal.
    pub hash: String,
    /// Whether it has a signature. That means something only if it was opened with the public key.
    pub is_signed: bool,
    /// Whether it is encrypted.
    pub is_encrypted: bool,
    /// The name by which other packs require it. This and the next are empty if none was given.
    pub name: String,
    /// Its version.
    pub version: String,
    /// The packs that must lie below it, such as `game>=1.2`.
    pub requires: Vec<String>,
    /// The packs that must lie below it if they are there at all.
    pub after: Vec<String>,
}

/// What [`Database::pack`](crate::Database::pack) did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PackReport {
    /// The pack that it wrote.
    pub info: PackInfo,
    /// The warnings that `check` has about the packed assets.
    pub warnings: Vec<Problem>,
    /// What takes the space, the largest first. It is empty without [`PackOptions::list_assets`].
    pub assets: Vec<PackedAsset>,
}

/// What one asset takes in a pack, and why it is there.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PackedAsset {
    /// Its id.
    pub id: AssetId,
    /// Its type's name.
    pub type_name: String,
    /// Its share of the file in bytes, with its buffers. Assets that name the same buffer split its size.
    pub size: u64,
    /// How much of that is buffers.
    pub buffer_size: u64,
    /// The asset that leads to it on a shortest way from those that were asked for. It is `None` for one of those.
    pub used_by: Option<AssetId>,
}

/// The levels of `packs`, in the order in which they are asked for a buffer. A pack only claims its
/// buffers' hashes, so a mod must not be believed over the game.
pub(crate) fn buffer_search_order(packs: &[Pack]) -> impl Iterator<Item = usize> {
    (0..packs.len()).filter(|level| packs[*level].is_verified()).chain(0..packs.len())
}

fn damaged(cause: &str) -> Error {
    Error::new(ErrorKind::Damaged, format!("the pack is damaged: {cause}"))
}
