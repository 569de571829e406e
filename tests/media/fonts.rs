//! Fonts.

use std::io::Write;

use asset_import::media::Font;
use flate2::write::ZlibEncoder;

use crate::samples::font;
use crate::studio::{Studio, assert_mentions};

fn word(bytes: &[u8], at: usize) -> usize {
    u32::from_be_bytes(bytes[at..at + 4].try_into().unwrap()) as usize
}

fn words(all: &[usize]) -> Vec<u8> {
    all.iter().flat_map(|word| (*word as u32).to_be_bytes()).collect()
}

/// The tag and content of each.
fn tables(font: &[u8]) -> Vec<(&[u8], &[u8])> {
    let entries = font[12..].chunks(16).take(usize::from(font[5]));
    entries.map(|entry| (&entry[..4], &font[word(entry, 8)..][..word(entry, 12)])).collect()
}

fn woff(font: &[u8], private: &[u8]) -> Vec<u8> {
    let tables = tables(font);
    let start = 44 + 20 * tables.len();
    let mut directory = Vec::new();
    let mut data = Vec::new();
    for (tag, table) in &tables {
        let mut encoder = ZlibEncoder::new(Vec::new(), Default::default());
        encoder.write_all(table).unwrap();
        let packed = encoder.finish().unwrap();
        let stored = if packed.len() < table.len() { &packed } else { *table };
        directory.extend(*tag);
        directory.extend(words(&[start + data.len(), stored.len(), table.len(), 0]));
        data.extend(stored);
        data.resize(data.len().next_multiple_of(4), 0);
    }
    let end = start + data.len();
    let private_start = if private.is_empty() { 0 } else { end };
    let header = words(&[0x10000, end + private.len(), tables.len() << 16, font.len(), 0, 0, 0, 0]);
    [b"wOFF", &*header, &words(&[private_start, private.len()]), &directory, &data, private]
        .concat()
}

/// Its Brotli stream is one block that is not compressed. Each table has under 128 bytes.
fn woff2(font: &[u8]) -> Vec<u8> {
    let tables = tables(font);
    let entry = |(tag, table): &(&[u8], &[u8])| [&[63], *tag, &[table.len() as u8]].concat();
    let directory: Vec<u8> = tables.iter().flat_map(entry).collect();
    let data: Vec<u8> = tables.iter().flat_map(|(_, table)| table.to_vec()).collect();
    let block_header = ((data.len() as u32 - 1) << 4 | 1 << 20).to_le_bytes();
    let stream = [&block_header[..3], &data, &[3]].concat();
    let length = (48 + directory.len() + stream.len()).next_multiple_of(4);
    let header = words(&[0x10000, length, tables.len() << 16, font.len(), stream.len()]);
    let mut file = [b"wOF2", &*header, &[0; 24], &directory, &stream].concat();
    file.resize(length, 0);
    file
}

#[test]
fn a_web_font_is_stored_as_the_font_inside() {
    let plain = font("Name");
    let mut studio = Studio::new();
    for (name, file) in
        [("a.woff", woff(&plain, b"")), ("b.woff2", woff2(&plain)), ("c.ttf", woff2(&plain))]
    {
        let read = studio.get::<Font>(name, file);
        assert_eq!((&*read.family, read.glyphs, read.ascent), ("Name", 3, 1600.0), "{name}");
        let stored = studio.db.read_buffer(&read.file).unwrap();
        // `head` has a checksum of the whole file.
        let others = |font| tables(font).into_iter().filter(|(tag, _)| tag != b"head");
        assert!(others(&stored).eq(others(&plain)), "{name}");
    }
    assert_mentions(
        &studio.try_add("d.woff", woff(&plain, b"note")).warnings[0],
        &["private data"],
    );
}

#[test]
fn a_damaged_web_font_is_refused_with_the_cause() {
    let mut studio = Studio::new();
    let mut file = woff2(&font("Name"));
    assert_mentions(studio.refusal("a.woff2", &file[..100]), &["cut short, after 100"]);
    file[78] = 0xFF;
    assert_mentions(studio.refusal("b.woff2", file), &["WOFF2", "damaged"]);
    let mut file = woff(&font("Name"), b"");
    file[56] = 0xF0;
    assert_mentions(studio.refusal("c.woff", file), &["when unpacked", "limit"]);
}
