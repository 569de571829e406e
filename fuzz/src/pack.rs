//! Any pack is refused or can be read.
//!
//! An input is the index before and after its table of blocks, and the stream. The hashes are
//! worked out here, as no mutation would get past them. An input of one part is a pack as it is.

use std::io::{Read, Seek, SeekFrom};

use asset_registry::pack::{Pack, PackOptions};
use asset_registry::{Value, reflect};

use crate::garage::{self, Car};
use crate::{joined, parts, shown};

pub const HEADER: usize = 168;
const BLOCK: usize = 16 << 10;

pub fn seeds() -> Vec<Vec<u8>> {
    let folder = garage::create();
    let mut db = garage::options().open(&folder).unwrap();
    let manual = db.add_buffer(&b"turn the key"[..]).unwrap();
    db.set("base", "manual", reflect::to_value(&manual).unwrap()).unwrap();
    db.save().unwrap();
    let file = folder.path().join("game.pack");
    db.pack(&file, &PackOptions::default()).unwrap();

    let pack = std::fs::read(file).unwrap();
    let offset = u64::from_le_bytes(pack[16..24].try_into().unwrap()) as usize;
    let unpacked = |bytes| lz4_flex::block::decompress(bytes, 1 << 20).unwrap();
    let (block, index) = (&pack[HEADER..offset], unpacked(&pack[offset..]));
    let table = table_of(&[block]);
    let start = index.windows(table.len()).position(|it| it == table).expect("it has one block");
    let (before, after, stream) = (&index[..start], &index[start + table.len()..], unpacked(block));
    Pack::reader().open_bytes(sealed(before, after, &stream)).unwrap().verify().unwrap();
    vec![joined(&[before, after, &stream]), pack]
}

pub fn run(input: &[u8]) {
    let bytes = match parts(input)[..] {
        [before, after, stream] => sealed(before, after, stream),
        _ => input.to_vec(),
    };
    let Some(pack) = shown(Pack::reader().open_bytes(bytes)) else { return };
    read_all(&pack);
}

pub fn read_all(pack: &Pack) {
    let _ = (pack.info(), shown(pack.verify()));
    // Without the game's types, those that the pack describes are used.
    let tool = asset_registry::Database::options().registry(asset_registry::Registry::new());
    for options in [garage::options(), tool] {
        let Some(db) = shown(options.clone().open_packs([pack.clone()])) else { continue };
        garage::read_all(&db);
        garage::compare_loaders(|| options.clone().open_packs([pack.clone()]).unwrap());
        shown(db.instantiate::<Car>("rally"));
        if let Some(mut download) = shown(db.download(["rally", "town"])) {
            while shown(download.fetch_next()) == Some(true) {}
        }
        let data: Value = db.data("base").unwrap_or_default();
        let manual = shown(reflect::from_value(&data["manual"]));
        if let Some(mut reader) = manual.and_then(|it| shown(db.open_buffer(&it))) {
            shown(reader.seek(SeekFrom::End(-3)));
            shown(reader.read_to_end(&mut Vec::new()));
        }
    }
}

pub fn natural(mut number: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    [bytes, vec![number as u8]].concat()
}

fn table_of(blocks: &[&[u8]]) -> Vec<u8> {
    let row = |block: &&[u8]| [&natural(block.len())[..], blake3::hash(block).as_bytes()].concat();
    natural(blocks.len()).into_iter().chain(blocks.iter().flat_map(row)).collect()
}

/// Nothing is compressed. A stream that is shorter than the index says is taken for LZ4.
fn sealed(before: &[u8], after: &[u8], stream: &[u8]) -> Vec<u8> {
    let index = [before, &table_of(&stream.chunks(BLOCK).collect::<Vec<_>>()), after].concat();
    [&header(1, 0, stream.len(), &index, index.len()), stream, &index].concat()
}

/// `index` is as it is stored, after `offset` bytes of other pieces.
pub fn header(format: u32, flags: u32, offset: usize, index: &[u8], unpacked: usize) -> Vec<u8> {
    let sizes = [HEADER + offset, index.len(), unpacked].map(|it| it as u64);
    let header = [
        &b"ASSETPAK"[..],
        [format, flags].map(u32::to_le_bytes).as_flattened(),
        sizes.map(u64::to_le_bytes).as_flattened(),
        blake3::hash(index).as_bytes(),
        &[0; 64],
    ]
    .concat();
    [&header[..], blake3::hash(&header).as_bytes()].concat()
}
