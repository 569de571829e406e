//! The directory of a Doom WAD.

use std::io::{self, Read, Seek, SeekFrom};

use asset_registry::Result;

use super::damaged;
use crate::limits;
use crate::media::ArchiveEntry;
use crate::names::UniqueNames;

/// Each map repeats these names after a marker with its own.
const MAP_LUMPS: [&str; 16] = [
    "THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS", "SSECTORS", "NODES", "SECTORS", "REJECT",
    "BLOCKMAP", "BEHAVIOR", "SCRIPTS", "TEXTMAP", "ZNODES", "DIALOGUE", "ENDMAP",
];

/// Every lump with its offset, markers included. The first four bytes have been read.
pub(super) fn lumps(file: &mut (impl Read + Seek), size: u64) -> Result<Vec<(ArchiveEntry, u64)>> {
    let number =
        |bytes: &[u8]| u64::from(u32::from_le_bytes(std::array::from_fn(|place| bytes[place])));
    let mut header = [0; 8];
    file.read_exact(&mut header).map_err(damaged)?;
    let (count, start) = (number(&header), number(&header[4..]));
    if start + 16 * count > size {
        return Err(damaged("its directory lies past its end"));
    }
    limits::check(count, limits::ITEMS, "lumps")?;
    let mut directory = vec![[0; 16]; count as usize];
    file.seek(SeekFrom::Start(start))
        .and_then(|_| file.read_exact(directory.as_flattened_mut()))
        .map_err(damaged)?;

    let (mut names, mut map, mut found) = (UniqueNames::default(), None, Vec::new());
    for entry in &directory {
        let (offset, length) = (number(entry), number(&entry[4..]));
        // Sprites use `\` as a letter, and Doom's tools write it as `^` in file names.
        let letter = |byte: &u8| match *byte {
            b'\\' => '^',
            byte if byte.is_ascii_graphic() && !b"/.".contains(&byte) => {
                byte.to_ascii_uppercase().into()
            }
            _ => '_',
        };
        let name: String = entry[8..].iter().take_while(|it| **it != 0).map(letter).collect();
        if length > 0 && offset + length > size {
            return Err(damaged(format_args!("the lump `{name}` lies past its end")));
        }
        let path = match map.as_ref().filter(|_| MAP_LUMPS.contains(&&*name)) {
            Some(map) => names.give(&format!("{map}/{name}")),
            None => map.insert(names.give(if name.is_empty() { "_" } else { &name })).clone(),
        };
        let name = format!("{path}.{}", extension(file, offset, length).map_err(damaged)?);
        found.push((ArchiveEntry { name, size: length }, offset));
    }
    Ok(found)
}

/// Newer engines keep ordinary files in lumps.
fn extension(file: &mut (impl Read + Seek), offset: u64, length: u64) -> io::Result<&'static str> {
    let mut start = [0; 12];
    if length >= 12 {
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(&mut start)?;
    }
    Ok(match &start {
        [0x89, b'P', b'N', b'G', ..] => "png",
        [0xFF, 0xD8, 0xFF, 0xE0 | 0xE1, ..] => "jpg",
        [b'O', b'g', b'g', b'S', ..] => "ogg",
        [b'f', b'L', b'a', b'C', ..] => "flac",
        [b'I', b'D', b'3', 2..=4, ..] => "mp3",
        [b'R', b'I', b'F', b'F', .., b'W', b'A', b'V', b'E'] => "wav",
        _ => "lmp",
    })
}
