//! Tells a copy that a power cut has left incomplete from one that somebody has edited.
//!
//! A new copy is not flushed, because its original is still there. It gets the original's time
//! instead, which any edit changes.

use std::io::{BufReader, Read};

use super::disk::{Disk, Source};

pub(super) fn is_torn(disk: &Disk, copy: &Source, original: &Source) -> bool {
    let is_untouched = copy.modified.is_some() && copy.modified == original.modified;
    if copy.hash == original.hash || copy.size > original.size || !is_untouched {
        return false;
    }
    let (Ok(copy), Ok(original)) = (disk.open(copy), disk.open(original)) else { return false };
    // What never reached the disk is missing, or reads as zeros.
    let mut pairs = BufReader::new(copy).bytes().zip(BufReader::new(original).bytes());
    pairs.all(|pair| matches!(pair, (Ok(found), Ok(wanted)) if found == wanted || found == 0))
}
