//! BC6H and the formats of phones, read back by decoders that share no code with their encoders.

use asset_import::Export;
use asset_import::graph::{CreationGraph, Evaluator};
use asset_import::media::Bitmap;
use asset_import::media::texture::{PixelFormat, Usage};
use asset_registry::NewAsset;
use asset_registry::pack::PackOptions;
use texture2ddecoder::{
    decode_astc_block, decode_etc2_a8_block, decode_etc2_rgb_block, decode_etc2_rgba8_block,
};

use super::{Bench, painting, sizes};
use crate::studio::{assert_mentions, json};

/// Rows of pixels, from the blocks of a square image.
fn assembled<T: Copy>(side: usize, bytes: &[u8], decode: impl Fn(&[u8]) -> [T; 16]) -> Vec<T> {
    let columns = side.div_ceil(4);
    let blocks: Vec<_> = bytes.chunks(bytes.len() / columns / columns).map(decode).collect();
    let places = (0..side).flat_map(|y| (0..side).map(move |x| (x, y)));
    places.map(|(x, y)| blocks[y / 4 * columns + x / 4][y % 4 * 4 + x % 4]).collect()
}

fn decoded(format: PixelFormat, side: usize, bytes: &[u8]) -> Vec<[u8; 4]> {
    assembled(side, bytes, |block| {
        let mut bgra = [0; 16];
        match format {
            PixelFormat::Astc4x4 => decode_astc_block(block, 4, 4, &mut bgra),
            PixelFormat::Etc2Rgb => decode_etc2_rgb_block(block, &mut bgra),
            PixelFormat::Etc2Rgba => decode_etc2_rgba8_block(block, &mut bgra),
            // The crate's decoder for 11 bits misreads the indices. That for alpha is as good to 8 bits.
            _ => {
                let [mut red, mut green] = [[0; 16]; 2];
                decode_etc2_a8_block(&block[..8], &mut red);
                decode_etc2_a8_block(&block[8..], &mut green);
                bgra = std::array::from_fn(|at| red[at] >> 24 << 16 | green[at] >> 24 << 8);
            }
        }
        bgra.map(u32::to_le_bytes).map(|[blue, green, red, alpha]| [red, green, blue, alpha])
    })
}

fn psnr(pairs: impl Iterator<Item = (f64, f64)>, peak: f64) -> f64 {
    let squares: Vec<f64> = pairs.map(|(found, wanted)| (found - wanted).powi(2)).collect();
    10.0 * (peak * peak * squares.len() as f64 / squares.iter().sum::<f64>()).log10()
}

fn psnr_of(found: &[[u8; 4]], wanted: &[u8], channels: usize) -> f64 {
    let pixels = found.iter().zip(wanted.chunks(4));
    let pairs = pixels.flat_map(|(found, wanted)| found.iter().zip(wanted).take(channels));
    psnr(pairs.map(|(found, wanted)| (f64::from(*found), f64::from(*wanted))), 255.0)
}

fn opaque(mut rgba: Vec<u8>) -> Vec<u8> {
    rgba.chunks_mut(4).for_each(|pixel| pixel[3] = 255);
    rgba
}

impl Bench {
    fn build_for(&mut self, platform: &str) {
        let evaluator = std::mem::replace(&mut self.evaluator, Evaluator::new(&self.studio.db));
        self.evaluator = evaluator.platform(platform);
    }

    fn floats(&self, side: u32, format: PixelFormat, values: &[f32]) -> Bitmap {
        let bytes: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        self.bitmap([side; 2], format, Usage::Colour, &bytes)
    }
}

#[test]
fn the_formats_of_phones_decode_back_above_the_stated_psnr() {
    let mut bench = Bench::new();
    for (name, usage, format, channels, least) in [
        ("Astc", Usage::Colour, PixelFormat::Astc4x4, 3, 41.0),
        ("Astc", Usage::Colour, PixelFormat::Astc4x4, 4, 41.0),
        ("Etc2", Usage::Colour, PixelFormat::Etc2Rgb, 3, 37.0),
        ("Etc2", Usage::Colour, PixelFormat::Etc2Rgba, 4, 37.0),
        ("Etc2", Usage::NormalMap, PixelFormat::EacRg, 2, 46.0),
    ] {
        for side in [64, 30] {
            let source = painting(side, side.into());
            let source = if channels == 4 { source } else { opaque(source) };
            let bitmap = bench.bitmap([side; 2], PixelFormat::Rgba8, usage, &source);
            let made = bench.run("Compress", &format!(r#"{{"format": "{name}"}}"#), &bitmap);
            assert_eq!(made.levels[0].format, format);
            let found = decoded(format, side as usize, &bench.pixels(&made, 0));
            let psnr = psnr_of(&found, &source, channels);
            println!("{format:?} {channels} {side}: {psnr:.1} dB");
            assert!(psnr > least, "{format:?}: {psnr} dB");
        }
    }
}

/// Blocks of two to four flat colours with a little grain, some grey and some opaque.
fn patchwork(side: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(5);
    let mut rgba = vec![[0_u8; 4]; side * side];
    for block in 0..side * side / 16 {
        let colours: [[u8; 4]; 4] = std::array::from_fn(|_| random.u32(..).to_le_bytes());
        let count = 1 + block % 4;
        let [across, down] = [random.usize(..4), random.usize(..4)];
        for (x, y) in (0..16).map(|pixel| (pixel % 4, pixel / 4)) {
            let grain = if count == 1 { 0 } else { random.u8(..8) };
            let mut pixel = colours[(x * across + y * down) / 5 % count].map(|value| value ^ grain);
            match block / 4 % 3 {
                0 => pixel = [pixel[0], pixel[0], pixel[0], 255],
                1 => pixel[3] = 255,
                _ => {}
            }
            rgba[(block / (side / 4) * 4 + y) * side + block % (side / 4) * 4 + x] = pixel;
        }
    }
    rgba.into_flattened()
}

/// Files hold hashes of the results, so a change to these needs a new version of `Compress`.
#[test]
fn every_machine_gets_the_same_blocks_and_more_effort_gives_better_ones() {
    let mut bench = Bench::new();
    let source = patchwork(32);
    let bitmap = bench.bitmap([32; 2], PixelFormat::Rgba8, Usage::Linear, &source);
    let mut checksums = Vec::new();
    for name in ["Astc", "Etc2", "Bc6h"] {
        let mut last = 20.0;
        let mut checksum = flate2::Crc::new();
        for quality in ["Fast", "Good", "Best"] {
            let settings = format!(r#"{{"format": "{name}", "quality": "{quality}"}}"#);
            let made = bench.run("Compress", &settings, &bitmap);
            let bytes = bench.pixels(&made, 0);
            checksum.update(&bytes);
            if name != "Bc6h" {
                let psnr = psnr_of(&decoded(made.levels[0].format, 32, &bytes), &source, 4);
                assert!(psnr > last, "{settings}: {psnr} dB after {last}");
                last = psnr;
            }
        }
        checksums.push(checksum.sum());
    }
    assert_eq!(checksums, [1_449_282_381, 1_274_393_815, 2_161_822_118]);
}

#[test]
fn our_decoders_agree_with_the_others_on_blocks_of_every_mode() {
    let mut bench = Bench::new();
    let mut random = fastrand::Rng::with_seed(3);
    let source = bench.bitmap([32; 2], PixelFormat::Rgba8, Usage::Linear, &patchwork(32));
    let astc = bench.run("Compress", r#"{"format": "Astc", "quality": "Good"}"#, &source);
    // Any bits are a block of ETC2.
    let noise: Vec<u8> = (0..1024).map(|_| random.u8(..)).collect();
    for (format, bytes, slack) in [
        (PixelFormat::Astc4x4, &bench.pixels(&astc, 0)[..], 1),
        (PixelFormat::Etc2Rgb, &noise[..512], 0),
        (PixelFormat::Etc2Rgba, &noise, 0),
        (PixelFormat::EacRg, &noise, 2),
    ] {
        let image = &bench.bitmap([32; 2], format, Usage::Linear, bytes).levels[0];
        let ours = image.to_rgba8(bytes, Usage::Linear).unwrap();
        let channels = if format == PixelFormat::EacRg { 2 } else { 4 };
        for (ours, theirs) in ours.chunks(4).zip(decoded(format, 32, bytes)) {
            let is_near = (0..channels).all(|at| ours[at].abs_diff(theirs[at]) <= slack);
            assert!(is_near, "{format:?}: {ours:?} and {theirs:?}");
        }
    }
}

fn decoded_floats(side: usize, bytes: &[u8]) -> Vec<f32> {
    let decode = |block: &[u8]| {
        let mut pixels = [[0.0; 3]; 16];
        bcdec_rs::bc6h_float(block, pixels.as_flattened_mut(), 12, false);
        pixels
    };
    assembled(side, bytes, decode).into_flattened()
}

#[test]
fn bc6h_decodes_back_above_the_stated_psnr() {
    let mut bench = Bench::new();
    for side in [64, 30] {
        let painted = painting(side, side.into());
        let colours = painted.chunks(4).flat_map(|pixel| &pixel[..3]);
        // The painting is spread over 16 stops of light, and judged in stops.
        let stops: Vec<f32> = colours.map(|value| f32::from(*value) / 255.0 * 16.0 - 8.0).collect();
        let light: Vec<f32> = stops.iter().map(|stop| stop.exp2()).collect();
        let bitmap = bench.floats(side, PixelFormat::RgbF32, &light);
        let made = bench.run("Compress", r#"{"format": "Bc6h"}"#, &bitmap);
        let found = decoded_floats(side as usize, &bench.pixels(&made, 0));
        let pairs = found.iter().zip(stops).map(|(found, stop)| (found.log2().into(), stop.into()));
        let psnr = psnr(pairs, 16.0);
        println!("Bc6h {side}: {psnr:.1} dB");
        assert!(psnr > 41.0, "{psnr} dB");
    }
}

#[test]
fn bc6h_takes_linear_light_and_tells_of_what_it_cannot_hold() {
    let mut bench = Bench::new();
    let settings = r#"{"format": "Bc6h"}"#;
    let grey = bench.bitmap([4, 4], PixelFormat::Grey8, Usage::Colour, &[188; 16]);
    let made = bench.run("Compress", settings, &grey);
    let bytes = bench.pixels(&made, 0);
    assert!(decoded_floats(4, &bytes).iter().all(|light| (light - 0.503).abs() < 0.005));
    assert_eq!(made.levels[0].to_rgba8(&bytes, Usage::Colour).unwrap()[..4], [188, 188, 188, 255]);

    let wild = bench.floats(4, PixelFormat::RgbaF32, &[-1.0, f32::NAN, 1e9, 0.5].repeat(16));
    let made = bench.run("Compress", settings, &wild);
    let found = decoded_floats(4, &bench.pixels(&made, 0));
    assert!(found[0] < 1e-3 && found[1] < 1e-3 && found[2] > 60_000.0, "{found:?}");
    assert_mentions(bench.warnings.concat(), &["drops its opacity", "from 0 to 65504"]);
    bench.run("Compress", r#"{"format": "Bc7"}"#, &wild);
    assert_mentions(&bench.warnings[0], &["from 0 to 1"]);
}

#[test]
fn each_platform_gets_blocks_that_it_reads() {
    use PixelFormat::*;
    let mut bench = Bench::new();
    let mut bitmaps = [
        bench.bitmap([4, 4], Rgba8, Usage::Colour, &[255; 64]),
        bench.bitmap([4, 4], Rgba8, Usage::Colour, &[128; 64]),
        bench.bitmap([4, 4], Rgb8, Usage::NormalMap, &[128; 48]),
        bench.floats(4, RgbaF32, &[1.0; 64]),
        bench.floats(4, RgbaF32, &[0.5; 64]),
        bench.bitmap([4, 4], Bc1, Usage::Colour, &[0; 8]),
        bench.bitmap([4, 4], Etc2Rgb, Usage::Colour, &[0; 8]),
        bench.bitmap([4, 4], Bc1, Usage::Colour, &[0; 8]),
    ];
    bitmaps[7].is_pixelated = true;
    for (platform, wanted) in [
        ("linux", [Bc7, Bc7, Bc5, Bc6h, RgbaF32, Bc1, Bc7, Bc1]),
        ("iOS", [Astc4x4, Astc4x4, Astc4x4, RgbaF32, RgbaF32, Astc4x4, Etc2Rgb, Rgba8]),
        ("android", [Etc2Rgb, Etc2Rgba, EacRg, RgbaF32, RgbaF32, Etc2Rgb, Etc2Rgb, Rgba8]),
    ] {
        bench.build_for(platform);
        let made =
            bitmaps.iter().map(|bitmap| bench.run("Compress", "{}", bitmap).levels[0].format);
        assert_eq!(made.collect::<Vec<_>>(), wanted, "{platform}");
    }
    for (settings, wanted) in [
        (r#"{"format": "Bc1"}"#, Etc2Rgb),
        (r#"{"format": "None"}"#, Rgba8),
        (r#"{"platforms": {"android": "Astc"}}"#, Astc4x4),
        (r#"{"platforms": {"android": "Bc1"}}"#, Bc1),
    ] {
        assert_eq!(bench.run("Compress", settings, &bitmaps[0]).levels[0].format, wanted);
    }
}

/// With the graph `t`, which gives a painting.
fn with_graph() -> Bench {
    let mut bench = Bench::new();
    let source = opaque(painting(8, 1));
    let bitmap = bench.bitmap([8, 8], PixelFormat::Rgba8, Usage::Colour, &source);
    let db = &mut bench.studio.db;
    db.add_buffer(&*source).unwrap();
    db.derive("std.texture", NewAsset::named("T").id("t")).unwrap();
    db.edit("t", |graph: &mut CreationGraph| _ = graph.set_input("source", bitmap)).unwrap();
    db.save().unwrap();
    bench.studio.reimport();
    bench
}

#[test]
fn a_mistyped_platform_is_reported() {
    let mut studio = with_graph().studio;
    let warnings = |studio: &crate::studio::Studio, platform: &str| {
        let options = PackOptions::default().platform(platform);
        let packed = studio.db.pack(studio.path("a.pack"), &options).unwrap().warnings;
        let export = Export::asset("t").platform(platform);
        let exported = export.write(&studio.db, studio.path("a.ktx2")).unwrap().warnings;
        assert_eq!(packed.len(), exported.len(), "{packed:?} and {exported:?}");
        let packed = packed.iter().map(|warning| warning.error.to_string());
        packed.chain(exported).collect::<Vec<_>>()
    };
    assert!(["", "Android", "ios", "web"].iter().all(|name| warnings(&studio, name).is_empty()));
    for (platform, advice) in [
        ("andriod", "did you mean `android`"),
        ("iso", "did you mean `ios`"),
        ("iphone", "add it to `platforms`"),
    ] {
        let both = warnings(&studio, platform);
        assert_eq!(both.len(), 2);
        both.iter().for_each(|warning| assert_mentions(warning, &[platform, advice]));
    }
    studio.db.set("t", "nodes.compress.platforms.iphone", "Astc").unwrap();
    studio.db.save().unwrap();
    studio.reimport();
    assert_eq!(warnings(&studio, "iphone"), [""; 0]);
    studio.db.set("t", "nodes.compress.platforms", json(r#"{"androd": "None"}"#)).unwrap();
    assert_mentions(studio.reimport()[0].warnings.concat(), &["`androd`", "`android`"]);
}

#[test]
fn ktx2_holds_the_new_blocks_and_dds_those_that_it_can() {
    let mut studio = with_graph().studio;
    for (name, vulkan, dxgi) in [("Bc6h", 143, 95), ("Astc", 158, 29), ("Etc2", 148, 29)] {
        studio.db.set("t", "nodes.compress.format", name).unwrap();
        let write =
            |file| Export::asset("t").write(&studio.db, studio.path(file)).unwrap().warnings;
        assert_eq!(write("a.ktx2"), [""; 0]);
        let ktx = ktx2::Reader::new(studio.read("a.ktx2")).unwrap();
        assert_eq!((ktx.header().format.unwrap().value(), ktx.levels().len()), (vulkan, 4));
        assert_eq!(write("a.dds").concat().contains("DDS cannot hold"), dxgi == 29);
        assert_eq!(studio.read("a.dds")[128], dxgi);
        assert_mentions(write("a.png").concat(), &["mipmaps"]);
        let shown = image::open(studio.path("a.png")).unwrap().into_rgba8();
        let psnr = psnr_of(shown.as_chunks().0, &painting(8, 1), 3);
        assert!(psnr > 30.0, "{name}: {psnr} dB");
    }
}

#[test]
fn the_nodes_work_on_every_face_and_keep_the_levels_that_there_are() {
    let mut bench = Bench::new();
    let grey = |bench: &Bench, side: u32, shade: u8| {
        let bytes = vec![shade; (side * side) as usize];
        bench.bitmap([side; 2], PixelFormat::Grey8, Usage::Colour, &bytes).levels.remove(0)
    };
    let shades = |bench: &Bench, bitmap: &Bitmap, level: usize| -> Vec<u8> {
        let first = |image: &asset_import::media::texture::Image| {
            image.to_rgba8(&bench.evaluator.read(&image.pixels).unwrap(), Usage::Colour).unwrap()[0]
        };
        bitmap.faces().map(|levels| first(&levels[level])).collect()
    };
    let mut cube = Bitmap::default();
    cube.levels = vec![grey(&bench, 8, 0)];
    cube.other_faces = (1..6).map(|face| vec![grey(&bench, 8, 10 * face)]).collect();
    let smaller = bench.run("Resize", r#"{"max_size": 4}"#, &cube);
    let levelled = bench.run("Mipmaps", "{}", &smaller);
    let made = bench.run("Compress", r#"{"format": "Astc"}"#, &levelled);
    assert_eq!(sizes(&made), [[4, 4], [2, 2], [1, 1]]);
    assert_eq!(shades(&bench, &made, 2), [0, 10, 20, 30, 40, 50]);
    assert_mentions(
        bench.try_run("Resize", r#"{"size": [4, 2]}"#, &cube).unwrap_err(),
        &["square"],
    );

    let mut drawn = Bitmap::default();
    drawn.levels = vec![grey(&bench, 8, 0), grey(&bench, 4, 200)];
    assert_eq!(bench.run("Mipmaps", "{}", &drawn), drawn);
    let halved = bench.run("Resize", r#"{"max_size": 4}"#, &drawn);
    assert_eq!(shades(&bench, &halved, 0), [200]);
    bench.run("Resize", r#"{"max_size": 3}"#, &drawn);
    assert_mentions(&bench.warnings[0], &["mipmaps are left out"]);
}
