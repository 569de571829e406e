//! Past one of these, a file or a graph is refused.

#![allow(dead_code, reason = "which are used depends on the features")]

use asset_registry::{Error, ErrorKind, Result};

/// Bytes of a file that is decoded, or of an entry of an archive. Videos and archives may be larger.
pub(crate) const FILE: u64 = 1 << 30;
/// Bytes of a data file or a script, whose content goes into the asset's file.
pub(crate) const TEXT: u64 = 16 << 20;
/// Pixels of an image: 16,384 squared.
pub(crate) const PIXELS: u64 = 1 << 28;
/// Bytes of one decoded image, sound, mesh or layer.
pub(crate) const DECODED: u64 = 1 << 30;
/// Bytes that are decoded from one file in all, or unpacked from one archive.
pub(crate) const TOTAL: u64 = 4 << 30;
/// How many times its own size an archive may unpack to, once that is more than 64 MiB.
pub(crate) const UNPACK_RATIO: u64 = 200;
/// Entries of an archive, sprites of a texture, or nodes of a scene.
pub(crate) const ITEMS: u64 = 200_000;
/// Values in the result for one file.
pub(crate) const VALUES: u64 = 5_000_000;
/// Levels of nesting in data, or of groups in a map.
pub(crate) const DEPTH: u64 = 100;

/// Nodes of a graph, with its subgraphs written out.
pub(crate) const NODES: u64 = 100_000;
/// Levels of subgraphs.
pub(crate) const SUBGRAPHS: u64 = 32;
/// Warnings past this many, for one file or node, are left out.
pub(crate) const WARNINGS: usize = 50;

/// `what` is the plural of the thing counted.
pub(crate) fn check(amount: u64, limit: u64, what: &str) -> Result<()> {
    let refusal = || format!("it has {amount} {what}, and the limit is {limit}");
    if amount > limit { Err(Error::new(ErrorKind::Limit, refusal())) } else { Ok(()) }
}
