//! DDS and KTX2 as sources.

use asset_import::graph::{CreationGraph, Evaluator};
use asset_import::media::texture::Usage;
use asset_import::media::{Bitmap, DccAsset};
use asset_registry::{ErrorKind, NewAsset};
use ktx2::dfd::{Basic, Block, DataFormatFlags};
use ktx2::{ColorModel, Format};

use super::*;
use crate::samples::model;
use crate::studio::json;

fn words(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

const ALL_FACES: u32 = 0xFE00;

/// With the old header. `format` is its flags, its four letters, its bits and its four masks.
fn old_dds(side: u32, levels: u32, faces: u32, format: [u32; 7], data: &[u8]) -> Vec<u8> {
    let head = words(&[124, 0x2_1007, side, side, 0, 0, levels]);
    let caps = words(&[0x1000, faces, 0, 0, 0]);
    [b"DDS ", &head[..], &[0; 44], &words(&[32]), &words(&format), &caps, data].concat()
}

fn named(letters: &[u8; 4]) -> [u32; 7] {
    [4, u32::from_le_bytes(*letters), 0, 0, 0, 0, 0]
}

fn new_dds(side: u32, dxgi: u32, layers: u32, data: &[u8]) -> Vec<u8> {
    old_dds(side, 1, 0, named(b"DX10"), &[&words(&[dxgi, 3, 0, layers, 0]), data].concat())
}

struct Ktx {
    format: u32,
    description: Basic,
    /// Width, height, depth, layers and faces.
    extent: [u32; 5],
    scheme: u32,
    pairs: Vec<&'static str>,
    levels: Vec<Vec<u8>>,
}

impl Ktx {
    fn new(format: Format, side: u32, levels: &[&[u8]]) -> Ktx {
        Ktx {
            format: format.value(),
            description: Basic::from_format(format).unwrap().0,
            extent: [side, side, 0, 0, 1],
            scheme: 0,
            pairs: Vec::new(),
            levels: levels.iter().map(|level| level.to_vec()).collect(),
        }
    }

    fn bytes(&self) -> Vec<u8> {
        let block = Block::Basic(self.description.clone()).to_vec();
        let description = [words(&[4 + block.len() as u32]), block].concat();
        let mut pairs = Vec::new();
        for pair in &self.pairs {
            pairs.extend([&words(&[pair.len() as u32]), pair.as_bytes()].concat());
            pairs.resize(pairs.len().next_multiple_of(4), 0);
        }
        let start = 80 + 24 * self.levels.len() as u32;
        let pairs_start = start + description.len() as u32;
        let mut file = ktx2::MAGIC.to_vec();
        file.extend(words(&[self.format, 1]).into_iter().chain(words(&self.extent)));
        file.extend(words(&[
            self.levels.len() as u32,
            self.scheme,
            start,
            description.len() as u32,
        ]));
        file.extend(words(&[pairs_start, pairs.len() as u32, 0, 0, 0, 0]));
        let mut body = [description, pairs].concat();
        for level in &self.levels {
            let packed = match self.scheme {
                2 => zstd::encode_all(&level[..], 3).unwrap(),
                _ => level.clone(),
            };
            let place = start + body.len() as u32;
            file.extend(words(&[place, 0, packed.len() as u32, 0, level.len() as u32, 0]));
            body.extend(packed);
        }
        [file, body].concat()
    }
}

/// The data of each level of each face.
fn contents(studio: &Studio, bitmap: &Bitmap) -> Vec<Vec<u8>> {
    let evaluator = Evaluator::cached(&studio.db);
    bitmap.faces().flatten().map(|image| evaluator.read(&image.pixels).unwrap()).collect()
}

#[test]
fn the_blocks_of_a_cube_map_survive_both_exports_and_a_graph() {
    let blocks: Vec<Vec<u8>> =
        (0..12).map(|number| vec![number; [64, 16][number as usize % 2]]).collect();
    let mut studio = Studio::new();
    let file = old_dds(8, 2, ALL_FACES, named(b"DXT5"), &blocks.concat());
    let (cube, warnings) = imported(&mut studio, "a.dds", file);
    let bitmap = Bitmap::from(&*cube);
    assert_eq!(
        (cube.image.format, bitmap.usage, warnings.len()),
        (PixelFormat::Bc3, Usage::Colour, 0)
    );
    assert_eq!(contents(&studio, &bitmap), blocks);

    let id = Shared::id(&cube);
    let (dds, _) = written(&studio, id, "b.dds");
    assert_eq!(
        (&dds[112..116], &dds[128..144]),
        (&words(&[ALL_FACES])[..], &words(&[78, 3, 4, 1])[..])
    );
    let (ktx, _) = written(&studio, id, "b.ktx2");
    let reader = ktx2::Reader::new(&ktx).unwrap();
    let smaller: Vec<u8> = blocks.iter().skip(1).step_by(2).flatten().copied().collect();
    assert_eq!(
        (reader.header().face_count, reader.levels().nth(1).unwrap().data),
        (6, &smaller[..])
    );
    for (name, file) in [("b.dds", &dds), ("b.ktx2", &ktx)] {
        assert_eq!(Bitmap::from(&*imported(&mut studio, name, file).0), bitmap, "{name}");
    }
    assert_warns(&written(&studio, id, "b.png").1, &["mipmaps", "+X"]);

    studio.db.derive("std.texture", NewAsset::named("T").id("t")).unwrap();
    let nodes = format!(
        r#"{{"file": {{"$type": "std.FromAsset", "asset": {{"$asset": "{id}"}}}}, "pixels": {{"$type": "std.FromTexture"}}}}"#
    );
    studio.db.set("t", "nodes", json(&nodes)).unwrap();
    studio
        .db
        .set("t", "wires", json(r#"{"pixels.texture": "file", "resize.bitmap": "pixels"}"#))
        .unwrap();
    studio.reimport();
    assert_eq!(studio.db.get::<CreationGraph>("t").unwrap().result::<Bitmap>(), Some(&bitmap));
}

#[test]
fn the_pixel_formats_of_dds_give_their_values_and_their_meaning() {
    let bgr = [0x40, 0, 24, 0xFF_0000, 0xFF00, 0xFF, 0];
    let red_block = [0x00, 0xF8, 0, 0, 0, 0, 0, 0];
    let clear_block = [0, 0, 0, 0, 255, 255, 255, 255];
    let fifteen_bits = [0x40, 0, 16, 0x7C00, 0x3E0, 0x1F, 0];
    let grey_alpha = [0x2_0001, 0, 16, 0xFF, 0xFF, 0xFF, 0xFF00];
    let indexed = [&[0; 4][..], &[5, 6, 7, 0], &[0; 1016], &[1]].concat();
    let bc2 = [[0x88; 8], red_block].concat();
    let mut studio = Studio::new();
    for (file, format, usage, wanted) in [
        (old_dds(1, 1, 0, bgr, &[1, 2, 3]), PixelFormat::Rgb8, Usage::Colour, &[3, 2, 1][..]),
        (old_dds(1, 1, 0, named(b"DXT1"), &red_block), PixelFormat::Bc1, Usage::Colour, &red_block),
        (
            old_dds(1, 1, 0, fifteen_bits, &[16, 0x7C]),
            PixelFormat::Rgb8,
            Usage::Colour,
            &[255, 0, 132],
        ),
        (old_dds(1, 1, 0, grey_alpha, &[1, 2]), PixelFormat::GreyAlpha8, Usage::Colour, &[1, 2]),
        (
            old_dds(1, 1, 0, [0x20, 0, 8, 0, 0, 0, 0], &indexed),
            PixelFormat::Rgb8,
            Usage::Colour,
            &[5, 6, 7],
        ),
        (new_dds(1, 72, 1, &clear_block), PixelFormat::Bc1Alpha, Usage::Colour, &clear_block),
        (
            old_dds(1, 1, 0, named(b"DXT3"), &bc2),
            PixelFormat::Rgba8,
            Usage::Colour,
            &[255, 0, 0, 136],
        ),
        (
            old_dds(1, 1, 0, named(b"ATI1"), &[9, 0, 0, 0, 0, 0, 0, 0]),
            PixelFormat::Grey8,
            Usage::Linear,
            &[9],
        ),
        (new_dds(1, 87, 1, &[1, 2, 3, 4]), PixelFormat::Rgba8, Usage::Linear, &[3, 2, 1, 4]),
        (new_dds(1, 54, 1, &[0, 0x44]), PixelFormat::GreyF32, Usage::Colour, &4_f32.to_le_bytes()),
    ] {
        let (texture, warnings) = imported(&mut studio, "a.dds", file);
        assert_eq!((texture.image.format, texture.usage()), (format, usage));
        assert_eq!((&pixels(&studio, &texture)[..], warnings.len()), (wanted, 0), "{format:?}");
    }
    assert!(
        imported(&mut studio, "a.dds", old_dds(1, 1, 0, named(b"DXT2"), &bc2)).0.is_premultiplied
    );
}

#[test]
fn a_ktx2_is_unpacked_turned_and_swizzled_as_it_says() {
    let mut studio = Studio::new();
    let mut file = Ktx::new(Format::R8G8_SRGB, 2, &[&[1, 2, 3, 4, 5, 6, 7, 8], &[9, 10]]);
    file.scheme = 2;
    file.pairs = vec!["KTXorientation\0ru\0", "KTXswizzle\0rrrg\0"];
    file.description.flags = DataFormatFlags::ALPHA_PREMULTIPLIED;
    let bitmap = Bitmap::from(&*studio.get::<Texture>("a.ktx2", file.bytes()));
    assert_eq!(
        contents(&studio, &bitmap),
        [vec![5, 5, 5, 6, 7, 7, 7, 8, 1, 1, 1, 2, 3, 3, 3, 4], vec![9, 9, 9, 10]]
    );
    assert_eq!((bitmap.usage, bitmap.is_premultiplied), (Usage::Colour, true));
}

#[test]
fn etc2_with_one_bit_of_alpha_is_decoded() {
    let mut random = fastrand::Rng::with_seed(2);
    let blocks: Vec<u8> = (0..512).map(|_| random.u8(..)).collect();
    let mut wanted = [0; 32 * 32];
    texture2ddecoder::decode_etc2_rgba1(&blocks, 32, 32, &mut wanted).unwrap();
    let as_rgba = |bgra: u32| match bgra.to_le_bytes() {
        [.., 0] => [0; 4],
        [blue, green, red, alpha] => [red, green, blue, alpha],
    };
    let mut studio = Studio::new();
    let file = Ktx::new(Format::ETC2_R8G8B8A1_SRGB_BLOCK, 32, &[&blocks]);
    let texture = studio.get::<Texture>("a.ktx2", file.bytes());
    assert!(pixels(&studio, &texture) == wanted.map(as_rgba).concat());
}

#[test]
fn basis_is_decoded_to_plain_pixels() {
    // The mode of UASTC for one colour, in five bits, and then that colour.
    let block = (0x17 | u128::from(u32::from_le_bytes([200, 100, 50, 255])) << 5).to_le_bytes();
    let mut file = Ktx::new(Format::ASTC_4x4_SRGB_BLOCK, 4, &[&block, &block]);
    file.format = 0;
    file.scheme = 2;
    file.description.color_model = Some(ColorModel::UASTC);
    let mut studio = Studio::new();
    let bitmap = Bitmap::from(&*studio.get::<Texture>("a.ktx2", file.bytes()));
    assert_eq!(contents(&studio, &bitmap), [[200, 100, 50].repeat(16), [200, 100, 50].repeat(4)]);
    file.levels[0].truncate(8);
    assert_mentions(studio.refusal("cut.ktx2", file.bytes()), &["Basis Universal"]);
}

#[test]
fn what_a_texture_cannot_hold_is_named() {
    let grey = |extent, levels| Ktx { extent, ..Ktx::new(Format::R8_UNORM, 0, levels) }.bytes();
    let mut wide = Ktx::new(Format::R8G8B8_SRGB, 1, &[&[7; 3]]);
    wide.description.color_primaries = Some(ktx2::ColorPrimaries::DISPLAYP3);
    let mut studio = Studio::new();
    for (name, file, warnings) in [
        ("a.ktx2", grey([1, 1, 0, 3, 1], &[&[7, 8, 9]]), &["3 layers"][..]),
        ("a.ktx2", grey([1, 1, 2, 0, 1], &[&[7, 8], &[9]]), &["2 slices", "mipmaps"]),
        ("a.ktx2", wide.bytes(), &["DISPLAYP3"]),
        ("a.dds", new_dds(1, 61, 2, &[7, 8]), &["2 layers"]),
        ("a.dds", new_dds(1, 63, 1, &[135]), &["from -1 to 1"]),
        ("a.dds", old_dds(1, 1, 0xE00, named(b"DXT1"), &[7; 16]), &["2 of 6 faces"]),
        ("a.dds", old_dds(4, 3, 0, named(b"DXT1"), &[7; 8]), &["states 3 levels"]),
    ] {
        let (texture, found) = imported(&mut studio, name, file);
        assert_warns(&found, warnings);
        assert!(pixels(&studio, &texture)[0].abs_diff(7) <= 1, "{warnings:?}");
    }
}

#[test]
fn a_bad_file_is_refused_with_the_cause() {
    let mut studio = Studio::new();
    for (name, file, cause) in [
        ("a.dds", old_dds(8, 1, 0, named(b"DXT1"), &[0; 9]), "cut short"),
        ("b.dds", old_dds(4, 1, 0, named(b"WHAT"), &[0; 8]), "WHAT"),
        ("c.dds", old_dds(100_000, 1, 0, named(b"DXT1"), &[]), "limit"),
        ("d.dds", old_dds(0, 1, 0, named(b"DXT1"), &[]), "no pixels"),
        ("a.ktx2", Ktx::new(Format::R32_SINT, 1, &[&[0; 4]]).bytes(), "R32_SINT"),
        ("b.ktx2", Ktx::new(Format::R8_UNORM, 1, &[&[0], &[0]]).bytes(), "2 levels"),
        ("c.ktx2", Ktx::new(Format::R8_UNORM, 2, &[&[0]]).bytes(), "cut short"),
        (
            "d.ktx2",
            Ktx { scheme: 3, ..Ktx::new(Format::R8_UNORM, 1, &[&[1; 9]]) }.bytes(),
            "level 0",
        ),
    ] {
        assert_mentions(studio.refusal(name, file), &[cause]);
    }
}

#[test]
fn no_changed_byte_makes_a_reader_panic() {
    let mut packed = Ktx::new(Format::BC7_SRGB_BLOCK, 4, &[&[64; 16], &[64; 16]]);
    packed.scheme = 2;
    packed.pairs = vec!["KTXorientation\0lu\0"];
    let samples = [("ktx2", packed.bytes()), ("dds", new_dds(2, 87, 1, &[5; 16]))];
    let mut random = fastrand::Rng::with_seed(11);
    let mut studio = Studio::new();
    for (extension, whole) in samples {
        for place in (0..whole.len()).step_by(2) {
            let mut changed = whole.clone();
            changed[place] = random.u8(..);
            studio.write(&format!("art/{place}.{extension}"), changed);
        }
    }
    for report in studio.import("art") {
        assert_ne!(
            report.error.as_ref().map(|error| error.kind()),
            Some(ErrorKind::Panic),
            "{report:?}"
        );
    }
}

#[test]
fn each_model_that_names_one_gets_its_pixels_and_is_told_of_the_rest() {
    let red_block = [0x00, 0xF8, 0, 0, 0, 0, 0, 0];
    let mut studio = Studio::new();
    studio.write("art/skin.dds", old_dds(2, 2, 0, named(b"DXT1"), &red_block.repeat(2)));
    studio.write("art/a.gltf", model("skin.dds").text());
    studio.write("art/b.gltf", model("./skin.dds").text());
    let files = ["art/a.gltf", "art/b.gltf"].map(|file| studio.path(file));
    let reports = studio.run(asset_import::Import::files(files));
    for report in &reports[..2] {
        assert_mentions(report.warnings.concat(), &["skin.dds", "mipmaps"]);
        let scene = studio.db.get::<DccAsset>(report.id.as_ref().unwrap()).unwrap();
        let image = scene.images[0].image.as_ref().unwrap();
        assert_eq!(studio.db.read_buffer(&image.pixels).unwrap(), [255, 0, 0, 255].repeat(4));
    }
}
