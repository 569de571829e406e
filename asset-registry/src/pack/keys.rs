//! Keys for Ed25519 signatures and XChaCha20-Poly1305 encryption.

use std::fmt;
use std::str::FromStr;

use chacha20poly1305::XChaCha20Poly1305;
use chacha20poly1305::aead::{Aead, KeyInit};
use ed25519_dalek::{Signature, Signer, VerifyingKey};

use crate::{Error, ErrorKind, Result};

macro_rules! key {
    ($(#[$doc:meta])* $name:ident, $label:literal) => {
        $(#[$doc])*
        ///
        #[doc = concat!("As text it is `", $label, ":` and 64 hexadecimal digits. `Debug` does not show those.")]
        #[derive(Clone)]
        pub struct $name([u8; 32]);

        impl fmt::Debug for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.debug_tuple(stringify!($name)).finish_non_exhaustive()
            }
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<$name> {
                parse(text, $label).map($name)
            }
        }

        impl $name {
            /// Its text. This is no `Display`, so that no key gets into a log by accident.
            pub fn to_text(&self) -> String {
                format!("{}:{}", $label, blake3::Hash::from_bytes(self.0))
            }

            /// The key whose text is in this file.
            pub fn read(file: impl AsRef<std::path::Path>) -> Result<$name> {
                let text = crate::store::text::Text::decode(crate::store::text::existing(file.as_ref())?);
                // An error about the encoding would show the key.
                text.unwrap_or_default().content.parse().map_err(|error: Error| error.in_file(file.as_ref()))
            }
        }
    };
}

key! {
    /// Signs packs. It stays with whoever builds them, and never ships.
    SigningKey, "asset-signing-key"
}
key! {
    /// Checks the signature of a [`SigningKey`]. It ships with the game, and is no secret.
    PublicKey, "asset-public-key"
}
key! {
    /// Encrypts and decrypts packs. The game needs it, so whoever has the game can find it.
    EncryptionKey, "asset-encryption-key"
}

fn parse(text: &str, label: &str) -> Result<[u8; 32]> {
    let digits = text
        .trim_start_matches('\u{FEFF}')
        .trim()
        .strip_prefix(label)
        .and_then(|it| it.strip_prefix(':'));
    let key = digits.and_then(|digits| blake3::Hash::from_hex(digits).ok());
    let message = || format!("expected `{label}:` and 64 hexadecimal digits");
    key.map(Into::into).ok_or_else(|| Error::new(ErrorKind::Invalid, message()))
}

fn random() -> Result<[u8; 32]> {
    let mut bytes = [0; 32];
    let failed =
        |cause| Error::new(ErrorKind::Io, format!("the system gives no random numbers: {cause}"));
    getrandom::fill(&mut bytes).map(|()| bytes).map_err(failed)
}

impl SigningKey {
    /// A new key, from the system's random numbers.
    pub fn generate() -> Result<SigningKey> {
        random().map(SigningKey)
    }

    /// The key that checks this one's signatures.
    pub fn public_key(&self) -> PublicKey {
        PublicKey(ed25519_dalek::SigningKey::from_bytes(&self.0).verifying_key().to_bytes())
    }

    pub(super) fn signature(&self, message: &[u8]) -> [u8; 64] {
        ed25519_dalek::SigningKey::from_bytes(&self.0).sign(message).to_bytes()
    }
}

impl PublicKey {
    pub(super) fn has_signed(&self, message: &[u8], signature: &[u8; 64]) -> bool {
        let key = VerifyingKey::from_bytes(&self.0);
        key.and_then(|key| key.verify_strict(message, &Signature::from_bytes(signature))).is_ok()
    }
}

impl EncryptionKey {
    /// A new key, from the system's random numbers.
    pub fn generate() -> Result<EncryptionKey> {
        random().map(EncryptionKey)
    }

    fn cipher(&self) -> XChaCha20Poly1305 {
        XChaCha20Poly1305::new(&blake3::derive_key("asset-registry pack 1 cipher", &self.0).into())
    }

    /// The nonce is a keyed hash of the piece. So a pack is reproducible, and a nonce repeats only
    /// with the same piece, which shows no more than that the two are equal.
    pub(super) fn encrypted(&self, piece: &[u8]) -> Vec<u8> {
        let hash =
            blake3::keyed_hash(&blake3::derive_key("asset-registry pack 1 nonce", &self.0), piece);
        let nonce: [u8; 24] = std::array::from_fn(|index| hash.as_bytes()[index]);
        let sealed = self
            .cipher()
            .encrypt(&nonce.into(), piece)
            .expect("a piece is far below the cipher's limit");
        [&nonce[..], &sealed].concat()
    }

    pub(super) fn decrypted(&self, stored: &[u8]) -> Result<Vec<u8>> {
        let parts = stored.split_first_chunk::<24>();
        let piece =
            parts.and_then(|(nonce, sealed)| self.cipher().decrypt(&(*nonce).into(), sealed).ok());
        piece.ok_or_else(|| {
            Error::new(ErrorKind::Damaged, "the pack was altered, or encrypted with another key")
        })
    }
}
