//! TIFF with a palette, with further bands and with further pages.

use tiff::encoder::{TiffEncoder, colortype};

use super::*;

/// An uncompressed image with these further tags, whose numbers have 16 bits.
fn tiff(is_big_endian: bool, size: [u16; 2], data: &[u8], tags: &[(u16, &[u16])]) -> Vec<u8> {
    let short = if is_big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
    let long = if is_big_endian { u32::to_be_bytes } else { u32::to_le_bytes };
    let length = [data.len() as u16];
    let mut all = vec![(256, &size[..1]), (257, &size[1..]), (273, &[8]), (279, &length)];
    all.extend(tags);
    all.sort();
    let mut body = data.to_vec();
    let mut directory = short(all.len() as u16).to_vec();
    for (tag, numbers) in all {
        let mut value: Vec<u8> = numbers.iter().copied().flat_map(short).collect();
        if value.len() > 4 {
            let place = long(8 + body.len() as u32);
            body.extend(std::mem::replace(&mut value, place.to_vec()));
        }
        value.resize(4, 0);
        directory
            .extend([&short(tag)[..], &short(3), &long(numbers.len() as u32), &value].concat());
    }
    let mark = if is_big_endian { b"MM" } else { b"II" };
    [mark, &short(42)[..], &long(8 + body.len() as u32), &body, &directory, &[0; 4]].concat()
}

const BITS: u16 = 258;
const KIND: u16 = 262;
const FILL_ORDER: u16 = 266;
const CHANNELS: u16 = 277;
const MAP: u16 = 320;
const EXTRA: u16 = 338;

#[test]
fn a_palette_gives_its_colours_however_it_is_stored() {
    let mut studio = Studio::new();
    let map = [10, 20, 30, 255, 0, 1, 2, 3, 7, 7, 7, 7];
    for (is_big_endian, scale) in [(false, 257), (true, 256), (false, 1)] {
        let map = map.map(|entry| entry * scale);
        let tags: [(u16, &[u16]); 3] = [(BITS, &[2]), (KIND, &[3]), (MAP, &map)];
        let file = tiff(is_big_endian, [3, 2], &[0b0001_1000, 0b1100_0000], &tags);
        let (texture, warnings) = imported(&mut studio, "a.tif", file);
        assert_eq!(
            (texture.image.format, pixels(&studio, &texture), warnings.len()),
            (
                PixelFormat::Rgb8,
                vec![10, 0, 7, 20, 1, 7, 30, 2, 7, 255, 3, 7, 10, 0, 7, 10, 0, 7],
                0
            )
        );
    }
    let with_map = |map| tiff(false, [1, 1], &[0x80], &[(BITS, &[1]), (KIND, &[3]), (MAP, map)]);
    let deep = studio.get::<Texture>("deep.tif", with_map(&[0, 1000, 0, 2000, 0, 3000]));
    assert_eq!(pixels(&studio, &deep), [1000, 2000, 3000].map(u16::to_le_bytes).concat());
    assert_mentions(studio.refusal("short.tif", with_map(&[0, 0, 0])), &["colour 1", "palette"]);
}

#[test]
fn bytes_that_are_filled_from_their_lowest_bit_are_turned() {
    let mut studio = Studio::new();
    let file = tiff(false, [3, 1], &[0b011], &[(BITS, &[1]), (KIND, &[1]), (FILL_ORDER, &[2])]);
    let texture = studio.get::<Texture>("a.tif", file);
    assert_eq!(pixels(&studio, &texture), [255, 255, 0]);
}

#[test]
fn an_odd_depth_is_refused_by_its_bits() {
    let file = tiff(false, [1, 1], &[0; 2], &[(BITS, &[4, 4, 4]), (KIND, &[2]), (CHANNELS, &[3])]);
    assert_mentions(Studio::new().refusal("a.tif", file), &["4 bits for a channel"]);
}

#[test]
fn a_second_band_is_alpha_or_is_named() {
    let with_extra = |extra| {
        let tags: [(u16, &[u16]); 4] =
            [(BITS, &[8, 8]), (KIND, &[1]), (CHANNELS, &[2]), (EXTRA, extra)];
        tiff(false, [1, 1], &[50, 128], &tags)
    };
    let mut studio = Studio::new();
    for (extra, wanted, warnings) in
        [(&[2], &[50, 128][..], &[][..]), (&[1], &[100, 128], &[]), (&[0], &[50], &["2 channels"])]
    {
        let (texture, found) = imported(&mut studio, "a.tif", with_extra(extra));
        assert_eq!(pixels(&studio, &texture), wanted);
        assert_warns(&found, warnings);
    }
}

#[test]
fn further_pages_inks_and_lost_precision_are_named() {
    let mut studio = Studio::new();
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap();
    encoder.write_image::<colortype::CMYK8>(1, 1, &[0; 4]).unwrap();
    encoder.write_image::<colortype::Gray8>(1, 1, &[0]).unwrap();
    assert_warns(&imported(&mut studio, "a.tif", file.into_inner()).1, &["CMYK", "2 pages"]);

    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new_big(&mut file).unwrap();
    encoder.write_image::<colortype::Gray64Float>(1, 1, &[0.1]).unwrap();
    assert_warns(&imported(&mut studio, "b.tif", file.into_inner()).1, &["rounded"]);
}
