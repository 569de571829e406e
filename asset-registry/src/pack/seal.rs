//! What is done to a pack's pieces on their way in and out: compression, encryption and the signature.

use super::damaged;
use super::header::Header;
#[cfg(feature = "crypto")]
use super::keys::{EncryptionKey, PublicKey, SigningKey};
use crate::{Error, ErrorKind, Result};

/// LZ4 makes nothing smaller than by this factor.
pub(super) const BEST_RATIO: usize = 256;
/// The most that encryption adds to a piece.
pub(super) const OVERHEAD: usize = 24 + 16;

#[derive(Clone, Debug, Default)]
pub(crate) struct Seals {
    #[cfg(feature = "crypto")]
    pub(super) signing: Option<SigningKey>,
    #[cfg(feature = "crypto")]
    pub(super) public: Option<PublicKey>,
    #[cfg(feature = "crypto")]
    pub(super) encryption: Option<EncryptionKey>,
}

impl Seals {
    /// What does not get smaller is stored as it is, which its size tells.
    pub(super) fn sealed(&self, piece: &[u8]) -> Vec<u8> {
        let compressed = Some(lz4_flex::block::compress(piece)).filter(|it| it.len() < piece.len());
        let stored = compressed.unwrap_or_else(|| piece.to_vec());
        #[cfg(feature = "crypto")]
        if let Some(key) = &self.encryption {
            return key.encrypted(&stored);
        }
        stored
    }

    /// The piece of `size` bytes, from what was stored under `hash`.
    pub(super) fn unsealed(
        &self,
        stored: Vec<u8>,
        hash: &[u8; 32],
        size: usize,
    ) -> Result<Vec<u8>> {
        if blake3::hash(&stored) != *hash {
            return Err(damaged("a part of it does not have its hash"));
        }
        #[cfg(feature = "crypto")]
        let stored = self
            .encryption
            .as_ref()
            .map(|key| key.decrypted(&stored))
            .transpose()?
            .unwrap_or(stored);
        if stored.len() == size {
            return Ok(stored);
        }
        let unpacked = (size / BEST_RATIO <= stored.len()).then(|| {
            let mut piece = vec![0; size];
            (lz4_flex::block::decompress_into(&stored, &mut piece).ok() == Some(size))
                .then_some(piece)
        });
        unpacked.flatten().ok_or_else(|| damaged("a part of it does not unpack to its stated size"))
    }

    pub(super) fn finish(
        &self,
        #[cfg_attr(not(feature = "crypto"), expect(unused_mut))] mut header: Header,
    ) -> Header {
        #[cfg(feature = "crypto")]
        {
            (header.is_signed, header.is_encrypted) =
                (self.signing.is_some(), self.encryption.is_some());
            header.signature =
                self.signing.as_ref().map_or([0; 64], |key| key.signature(&header.claims()));
        }
        header
    }

    /// A key that was given must be used, or anyone could swap in a plain pack.
    pub(super) fn check(&self, header: &Header) -> Result<()> {
        let refusal = |message| Err(Error::new(ErrorKind::Damaged, message));
        #[cfg(feature = "crypto")]
        match (&self.public, &self.encryption) {
            (Some(_), _) if !header.is_signed => {
                return refusal("the pack should be signed, and is not");
            }
            (Some(key), _) if !key.has_signed(&header.claims(), &header.signature) => {
                return refusal("the pack was altered, or signed with another key");
            }
            (_, Some(_)) if !header.is_encrypted => {
                return refusal("the pack should be encrypted, and is not");
            }
            (_, Some(_)) => return Ok(()),
            _ => {}
        }
        if header.is_encrypted {
            refusal("the pack is encrypted, and no key was given")
        } else {
            Ok(())
        }
    }
}

impl Seals {
    pub(super) fn checks_signature(&self) -> bool {
        #[cfg(feature = "crypto")]
        return self.public.is_some();
        #[cfg(not(feature = "crypto"))]
        false
    }
}
