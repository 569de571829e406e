//! Content as one file, for a shipped game.
//!
//! [`Database::pack`](crate::Database::pack) writes one. [`Database::open`](crate::Database::open)
//! reads one, and [`OpenOptions::open_packs`](crate::OpenOptions::open_packs) several in layers.

mod blocks;
mod buffer;
mod contents;
mod header;
#[cfg(feature = "crypto")]
mod keys;
mod read;
mod seal;
mod write;

pub(crate) use blocks::Recent;
pub(crate) use buffer::BUFFER_TYPE;
pub use buffer::{Buffer, BufferReader};
#[cfg(feature = "crypto")]
pub use keys::{EncryptionKey, PublicKey, SigningKey};
pub use read::{Pack, PackReader};
pub(crate) use seal::Seals;
pub(crate) use write::Writer;

use crate::{AssetId, Error, ErrorKind, Problem};

/// What goes into a pack. The default is every asset that is not excluded, and all that those use.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct PackOptions {
    pub(crate) packages: Vec<String>,
    pub(crate) roots: Option<Vec<AssetId>>,
    pub(crate) platform: String,
    pub(crate) seals: Seals,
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
    pub fn platform(self, name: &str) -> PackOptions {
        PackOptions { platform: name.to_owned(), ..self }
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
}

/// What [`Database::pack`](crate::Database::pack) did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PackReport {
    /// The pack that it wrote.
    pub info: PackInfo,
    /// The warnings that `check` has about the packed assets.
    pub warnings: Vec<Problem>,
}

fn damaged(cause: &str) -> Error {
    Error::new(ErrorKind::Damaged, format!("the pack is damaged: {cause}"))
}
