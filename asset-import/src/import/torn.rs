//! Tells a copy that a power cut has left incomplete from one that somebody has edited.
//!
//! A new copy is not flushed, because its original is still there. It gets the original's time
//! instead, which any edit changes.

use std::io::{BufReader, Read, Seek, SeekFrom};

use super::disk::{Disk, Source};

/// How much of a file's end shows whether that has reached the disk.
const TAIL: u64 = 16;

fn is_untouched(copy: &Source, original: &Source) -> bool {
    copy.modified.is_some() && copy.modified == original.modified
}

pub(super) fn is_torn(disk: &Disk, copy: &Source, original: &Source) -> bool {
    if copy.hash == original.hash || copy.size > original.size || !is_untouched(copy, original) {
        return false;
    }
    let (Ok(copy), Ok(original)) = (disk.open(copy), disk.open(original)) else { return false };
    // What never reached the disk is missing, or reads as zeros.
    let mut pairs = BufReader::new(copy).bytes().zip(BufReader::new(original).bytes());
    pairs.all(|pair| matches!(pair, (Ok(found), Ok(wanted)) if found == wanted || found == 0))
}

/// Some disks keep the size and the times of a torn file, so that its stamp still vouches for it.
pub(super) fn belies_its_stamp(disk: &Disk, copy: &Source, original: &Source) -> bool {
    let ends_in_zeros = |source: &Source| {
        let (mut file, mut tail) = (disk.open(source).ok()?, Vec::new());
        file.seek(SeekFrom::Start(source.size.saturating_sub(TAIL))).ok()?;
        file.take(TAIL).read_to_end(&mut tail).ok().map(|_| tail.iter().all(|it| *it == 0))
    };
    copy.hash == original.hash
        && is_untouched(copy, original)
        && ends_in_zeros(copy) == Some(true)
        && ends_in_zeros(original) == Some(false)
}
