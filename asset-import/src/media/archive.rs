//! Archives.

use asset_registry::Asset;
use asset_registry::pack::Buffer;

/// A ZIP file or a Doom WAD. With the feature `archives`, `read` gives an entry.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std, shared)]
#[non_exhaustive]
pub struct Archive {
    /// Its files or lumps, in order.
    #[asset(read_only)]
    pub entries: Vec<ArchiveEntry>,
    /// The archive itself.
    #[asset(read_only)]
    pub file: Buffer,
}

/// A file or a lump.
#[derive(Asset, Clone, Debug, Default, PartialEq, Eq)]
#[asset(__std)]
#[non_exhaustive]
pub struct ArchiveEntry {
    /// Its path. A lump has an extension that fits its content, and a map's lumps are in its folder.
    pub name: String,
    /// Its size when unpacked.
    #[asset(unit = "bytes")]
    pub size: u64,
}
