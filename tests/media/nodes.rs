//! What the standard nodes make of textures and meshes.

mod blocks;

use std::collections::VecDeque;

use asset_import::graph::nodes::Shape;
use asset_import::graph::{CreationGraph, Evaluator};
use asset_import::media::mesh::MeshRange;
use asset_import::media::scene::Geometry;
use asset_import::media::texture::{Image, PixelFormat, Usage};
use asset_import::media::{Bitmap, Mesh};
use asset_registry::{Asset, NewAsset, Result, reflect};
use glam::Vec3;

use crate::studio::{Studio, assert_mentions, assert_near, json};

struct Bench {
    studio: Studio,
    evaluator: Evaluator,
    warnings: Vec<String>,
}

impl Bench {
    fn new() -> Bench {
        let studio = Studio::new();
        Bench { evaluator: Evaluator::new(&studio.db), studio, warnings: Vec::new() }
    }

    /// Runs the node `std.NAME` with these settings.
    fn try_run<T: Asset + Clone>(&mut self, name: &str, settings: &str, input: &T) -> Result<T> {
        let port =
            if T::reflect_describe().name() == "std.Mesh" { "node.mesh" } else { "node.bitmap" };
        let mut node = json(settings);
        node.as_object_mut().unwrap().extend(
            json(&format!(r#"{{"$type": "std.{name}"}}"#))
                .as_object()
                .unwrap()
                .iter()
                .map(|(key, it)| (key.clone(), it.clone())),
        );
        let mut graph = CreationGraph::default();
        graph.nodes.insert("node".into(), reflect::from_value(&node).unwrap());
        graph.set_input("in", input.clone()).connect("in", port).add_output("out", "node");
        let made = self.evaluator.run_graph(&self.studio.db, &graph)?;
        self.warnings = made.warnings.clone();
        Ok(made.get::<T>("out").unwrap().clone())
    }

    fn run<T: Asset + Clone>(&mut self, name: &str, settings: &str, input: &T) -> T {
        self.try_run(name, settings, input).unwrap()
    }

    fn bitmap(
        &self,
        [width, height]: [u32; 2],
        format: PixelFormat,
        usage: Usage,
        bytes: &[u8],
    ) -> Bitmap {
        let mut bitmap = Bitmap::default();
        (bitmap.levels, bitmap.usage) =
            (vec![Image::new(width, height, format, self.evaluator.store(bytes).unwrap())], usage);
        bitmap
    }

    fn pixels(&self, bitmap: &Bitmap, level: usize) -> Vec<u8> {
        self.evaluator.read(&bitmap.levels[level].pixels).unwrap()
    }

    fn mesh(&self, geometry: &Geometry) -> Mesh {
        let (mut mesh, mut bytes) = (Mesh::default(), Vec::new());
        mesh.ranges.push(MeshRange::from(geometry.write(&mut bytes).unwrap()));
        mesh.buffer = self.evaluator.store(&bytes).unwrap();
        mesh
    }

    fn change(&mut self, name: &str, settings: &str, geometry: &Geometry) -> Geometry {
        let mesh = self.run(name, settings, &self.mesh(geometry));
        mesh.ranges[0].geometry(&self.evaluator.read(&mesh.buffer).unwrap()).unwrap()
    }
}

fn sizes(bitmap: &Bitmap) -> Vec<[u32; 2]> {
    bitmap.levels.iter().map(|it| [it.width, it.height]).collect()
}

#[test]
fn mipmaps_average_light_opacity_and_directions() {
    let mut bench = Bench::new();
    let mut halved = |format, usage, bytes: &[u8]| {
        let made = bench.run("Mipmaps", "{}", &bench.bitmap([2, 1], format, usage, bytes));
        bench.pixels(&made, 1)
    };
    assert_eq!(halved(PixelFormat::Grey8, Usage::Colour, &[0, 255]), [188]);
    assert_eq!(halved(PixelFormat::Grey8, Usage::Linear, &[0, 254]), [127]);
    assert_eq!(
        halved(PixelFormat::Grey16, Usage::Colour, &[0, 0, 255, 255]),
        48_192_u16.to_le_bytes()
    );
    assert_eq!(
        halved(
            PixelFormat::GreyF32,
            Usage::Colour,
            [0.0_f32, 8.0].map(f32::to_le_bytes).as_flattened()
        ),
        4_f32.to_le_bytes()
    );
    // What does not show hardly tints what does, and a clear area keeps its colour.
    assert_eq!(
        halved(PixelFormat::Rgba8, Usage::Colour, &[255, 0, 0, 254, 0, 255, 0, 0]),
        [255, 3, 0, 127]
    );
    assert_eq!(halved(PixelFormat::GreyAlpha8, Usage::Colour, &[90, 0, 90, 0]), [90, 0]);
    assert_eq!(
        halved(PixelFormat::Rgb8, Usage::NormalMap, &[255, 128, 128, 128, 128, 255]),
        [218, 128, 218]
    );
    assert_eq!(
        halved(PixelFormat::Rgb8, Usage::NormalMap, &[255, 128, 128, 0, 127, 127]),
        [128, 128, 255]
    );

    let odd = bench.run(
        "Mipmaps",
        "{}",
        &bench.bitmap([13, 3], PixelFormat::Grey8, Usage::Colour, &[77; 39]),
    );
    assert_eq!(
        (sizes(&odd), bench.pixels(&odd, 3)),
        (vec![[13, 3], [6, 1], [3, 1], [1, 1]], vec![77])
    );
}

#[test]
fn resize_keeps_the_shape_and_refuses_what_it_cannot_read() {
    let mut bench = Bench::new();
    let wide = bench.bitmap([100, 40], PixelFormat::Rgb8, Usage::Colour, &[200; 12_000]);
    for (settings, size) in [
        ("{}", [100, 40]),
        (r#"{"max_size": 50}"#, [50, 20]),
        (r#"{"power_of_two": true}"#, [128, 32]),
        (r#"{"power_of_two": true, "max_size": 100}"#, [64, 32]),
        (r#"{"size": [3, 7]}"#, [3, 7]),
        (r#"{"max_size": 1}"#, [1, 1]),
    ] {
        let made = bench.run("Resize", settings, &wide);
        assert!(
            sizes(&made) == [size] && bench.pixels(&made, 0).iter().all(|it| *it == 200),
            "{settings}"
        );
    }
    let sharp = bench.run(
        "Resize",
        r#"{"size": [4, 1], "filter": "Nearest"}"#,
        &bench.bitmap([2, 1], PixelFormat::Grey8, Usage::Colour, &[10, 250]),
    );
    assert_eq!(bench.pixels(&sharp, 0), [10, 10, 250, 250]);
    let compressed = bench.run("Compress", "{}", &wide);
    let decoded = bench.run("Mipmaps", "{}", &compressed);
    assert!(decoded.levels.iter().all(|level| level.format == PixelFormat::Rgba8));
    assert_mentions(&bench.warnings[0], &["`node`", "compressed already"]);
    let short = bench.bitmap([9, 9], PixelFormat::Rgb8, Usage::Colour, &[1]);
    assert_mentions(bench.try_run("Mipmaps", "{}", &short).unwrap_err(), &["does not hold 9x9"]);
    assert_eq!(bench.run("Compress", "{}", &Bitmap::default()), Bitmap::default());
}

/// Smooth colours and opacity, with edges and grain.
fn painting(side: u32, seed: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    let pixel = |(x, y): (u32, u32)| {
        let (wave, grain) = (
            (x as f32 / 9.0).sin() * 50.0 + if y % 23 < 9 { 60.0 } else { 0.0 },
            random.f32() * 6.0,
        );
        [
            90.0 + wave + grain,
            20.0 + 3.0 * y as f32 + grain,
            120.0 - wave / 2.0 + grain,
            255.0 - 2.0 * x as f32,
        ]
        .map(|it| it as u8)
    };
    (0..side).flat_map(|y| (0..side).map(move |x| (x, y))).flat_map(pixel).collect()
}

#[test]
fn compressed_textures_decode_back_above_the_stated_psnr() {
    let mut bench = Bench::new();
    type Decode = fn(&[u8], &mut [u8], usize);
    let cases: [(&str, Decode, usize, usize, f64); 4] = [
        ("Bc1", bcdec_rs::bc1, 4, 3, 35.0),
        ("Bc3", bcdec_rs::bc3, 4, 4, 35.0),
        ("Bc5", |from, to, pitch| bcdec_rs::bc5(from, to, pitch, false), 2, 2, 42.0),
        ("Bc7", bcdec_rs::bc7, 4, 4, 38.0),
    ];
    for ((format, decode, width, channels, least), side) in
        cases.into_iter().flat_map(|it| [(it, 64), (it, 30)])
    {
        let (source, blocks) = (painting(side as u32, side as u64), usize::div_ceil(side, 4));
        let bitmap = bench.bitmap([side as u32; 2], PixelFormat::Rgba8, Usage::Colour, &source);
        let made = bench.run("Compress", &format!(r#"{{"format": "{format}"}}"#), &bitmap);
        let (bytes, mut decoded, pitch) =
            (bench.pixels(&made, 0), vec![0; 16 * blocks * blocks * width], 4 * blocks * width);
        for (number, block) in bytes.chunks(bytes.len() / blocks / blocks).enumerate() {
            decode(
                block,
                &mut decoded[number / blocks * 4 * pitch + number % blocks * 4 * width..],
                pitch,
            );
        }
        let ours = made.levels[0].to_rgba8(&bytes, Usage::Colour).unwrap();
        let mut squares = 0.0;
        for (pixel, channel) in
            (0..side * side).flat_map(|it| (0..channels).map(move |channel| (it, channel)))
        {
            let found = decoded[pixel / side * pitch + pixel % side * width + channel];
            assert!(found.abs_diff(ours[4 * pixel + channel]) <= 1);
            squares += f64::from(found.abs_diff(source[4 * pixel + channel])).powi(2);
        }
        let psnr = 10.0 * (255.0 * 255.0 * (side * side * channels) as f64 / squares).log10();
        println!("{format} {side}: {psnr:.1} dB");
        assert!(psnr > least, "{format}: {psnr} dB");
        assert_eq!(bench.warnings.len(), usize::from(side == 30) + usize::from(channels < 4));
    }
}

#[test]
fn the_format_goes_by_the_platform_and_by_what_the_pixels_mean() {
    let mut bench = Bench::new();
    let [colour, normals] = [Usage::Colour, Usage::NormalMap]
        .map(|it| bench.bitmap([4, 4], PixelFormat::Rgb8, it, &[128; 48]));
    let odd = bench.bitmap([2, 8], PixelFormat::Rgb8, Usage::Colour, &[128; 48]);
    let floats = bench.bitmap([4, 4], PixelFormat::GreyF32, Usage::Linear, &[0; 64]);
    let settings = r#"{"platforms": {"old": "Bc1", "phone": "None"}}"#;
    let formats = [&colour, &normals, &odd, &floats]
        .map(|it| bench.run("Compress", settings, it).levels[0].format);
    assert_eq!(
        formats,
        [PixelFormat::Bc7, PixelFormat::Bc5, PixelFormat::Rgb8, PixelFormat::GreyF32]
    );
    for (platform, format) in
        [("Old", PixelFormat::Bc1), ("phone", PixelFormat::Rgb8), ("pc", PixelFormat::Bc7)]
    {
        bench.evaluator = std::mem::replace(&mut bench.evaluator, Evaluator::new(&bench.studio.db))
            .platform(platform);
        assert_eq!(bench.run("Compress", settings, &colour).levels[0].format, format);
    }
}

#[test]
fn ktx2_and_dds_hold_every_level() {
    let mut bench = Bench::new();
    let bitmap = bench.bitmap([16, 8], PixelFormat::Rgba8, Usage::Colour, &painting(16, 1)[..512]);
    let db = &mut bench.studio.db;
    db.add_buffer(&painting(16, 1)[..512]).unwrap();
    db.derive("std.texture", NewAsset::named("T").id("t")).unwrap();
    db.edit("t", |it: &mut CreationGraph| _ = it.set_input("source", bitmap)).unwrap();
    let formats =
        [("Bc1", 132, 72), ("Bc3", 138, 78), ("Bc5", 141, 83), ("Bc7", 146, 99), ("None", 43, 29)];
    for (format, vulkan, dxgi) in formats {
        bench.studio.db.set("t", "nodes.compress.format", format).unwrap();
        let (Bench { studio, evaluator, .. }, db) = (&bench, &bench.studio.db);
        let made = evaluator.run(db, "t").unwrap().get::<Bitmap>("texture").unwrap().clone();
        let levels: Vec<_> = (0..5).map(|it| bench.pixels(&made, it)).collect();
        ["a.ktx2", "a.dds", "a.png"].iter().for_each(|it| {
            drop(asset_import::Export::asset("t").write(db, studio.path(it)).unwrap())
        });
        let ktx = ktx2::Reader::new(studio.read("a.ktx2")).unwrap();
        assert_eq!((ktx.header().format.unwrap().value(), ktx.header().pixel_height), (vulkan, 8));
        assert_eq!(ktx.levels().map(|it| it.data.to_vec()).collect::<Vec<_>>(), levels);
        let dds = studio.read("a.dds");
        assert_eq!(
            (&dds[..4], dds[12], dds[16], dds[28], dds[128], &dds[148..]),
            (&b"DDS "[..], 8, 16, 5, dxgi, &levels.concat()[..])
        );
        assert_eq!(image::load_from_memory(&studio.read("a.png")).unwrap().width(), 16);
    }
}

fn corners(geometry: &Geometry) -> impl Iterator<Item = [Vec3; 3]> {
    geometry
        .indices
        .as_chunks::<3>()
        .0
        .iter()
        .map(|it| it.map(|it| Vec3::from(geometry.positions()[it as usize])))
}

/// Each with its winding, in an order that does not depend on the mesh's.
fn triangles(geometry: &Geometry) -> Vec<[[u32; 3]; 3]> {
    let turned = |corners: [Vec3; 3]| {
        let [a, b, c] = corners.map(|it| (it + 0.0).to_array().map(f32::to_bits));
        [a, b, c].min([b, c, a]).min([c, a, b])
    };
    let mut all: Vec<_> = corners(geometry).map(turned).collect();
    all.sort_unstable();
    all
}

/// Misses for each triangle, with a queue of 16 vertices.
fn miss_ratio(geometry: &Geometry) -> f32 {
    let (mut cache, mut misses) = (VecDeque::new(), 0.0);
    for index in &geometry.indices {
        if !cache.contains(index) {
            cache.push_front(*index);
            cache.truncate(16);
            misses += 3.0;
        }
    }
    misses / geometry.indices.len() as f32
}

fn volume(geometry: &Geometry) -> f32 {
    corners(geometry).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

const SHAPES: [Shape; 6] =
    [Shape::Box, Shape::Plane, Shape::Sphere, Shape::Cylinder, Shape::Cone, Shape::Torus];

#[test]
fn shapes_face_outwards_and_fill_their_size() {
    let pi = std::f32::consts::PI;
    for (shape, wanted) in
        SHAPES.into_iter().zip([1.0, 0.0, pi / 6.0, pi / 4.0, pi / 12.0, 3.0 * pi * pi / 64.0])
    {
        let geometry = shape.geometry([1.0, 2.0, 3.0], 64);
        assert!(
            (volume(&geometry) / 6.0 - wanted).abs() < 0.01,
            "{shape:?}: {}",
            volume(&geometry)
        );
        let normals = geometry.attributes["NORMAL"].items::<3>().unwrap();
        for ([a, b, c], indices) in corners(&geometry).zip(geometry.indices.chunks(3)) {
            assert!(
                (b - a).cross(c - a).normalize().dot(normals[indices[0] as usize].into()) > 0.6,
                "{shape:?}"
            );
        }
    }
}

#[test]
fn optimised_meshes_keep_their_triangles_and_never_miss_the_cache_more() {
    let (mut bench, mut random) = (Bench::new(), fastrand::Rng::with_seed(8));
    for shape in SHAPES {
        let tidy = shape.geometry([1.0; 3], random.u32(12..40));
        let mut shuffled = tidy.clone();
        random.shuffle(shuffled.indices.as_chunks_mut::<3>().0);
        let better = bench.change("Optimise", "{}", &shuffled);
        for source in [&tidy, &shuffled, &better] {
            let made = bench.change("Optimise", "{}", source);
            assert!(
                triangles(&made) == triangles(source) && miss_ratio(&made) <= miss_ratio(source),
                "{shape:?}"
            );
        }
        assert!(
            tidy.indices.len() < 800 || miss_ratio(&better) < 0.7 * miss_ratio(&shuffled),
            "{shape:?}"
        );
    }
}

#[test]
fn normals_follow_the_crease_angle_and_tangents_follow_gltf() {
    let (mut bench, mut bare) = (Bench::new(), Shape::Box.geometry([2.0; 3], 1));
    bare.attributes.retain(|name, _| name == "POSITION");
    bare.morph_targets.push([("POSITION".to_owned(), bare.attributes["POSITION"].clone())].into());
    let (flat, round) = (
        bench.change("Normals", "{}", &bare),
        bench.change("Normals", r#"{"crease_angle": 100}"#, &bare),
    );
    assert_eq!(
        (flat.positions().len(), round.positions().len(), triangles(&round)),
        (24, 8, triangles(&bare))
    );
    assert_eq!(
        (&flat.attributes["NORMAL"].values[..3], &round.morph_targets[0]["POSITION"]),
        (&[1.0, 0.0, 0.0][..], &round.attributes["POSITION"])
    );
    for (normal, corner) in
        round.attributes["NORMAL"].items().unwrap().iter().zip(round.positions())
    {
        assert!(Vec3::from(*normal).dot(Vec3::from(*corner).normalize()) > 0.97);
    }
    assert_eq!(bench.change("Normals", "{}", &round), round);

    // U runs along X, and the top of the texture lies towards negative Z, which is normal × tangent.
    let plane = bench.change("Tangents", "{}", &Shape::Plane.geometry([1.0; 3], 1));
    assert_near(&plane.attributes["TANGENT"].values, &[1.0, 0.0, 0.0, 1.0].repeat(4));
    assert_eq!(bench.change("Tangents", "{}", &flat), flat);

    bare.attributes.get_mut("POSITION").unwrap().values[0] = f32::NAN;
    for node in ["Normals", "Simplify", "Optimise"] {
        assert!(
            bench.change(node, "{}", &bare).indices == bare.indices && bench.warnings.len() == 1
        );
    }
}

#[test]
fn simplified_and_quantised_meshes_stay_near_their_source() {
    let (mut bench, ball) = (Bench::new(), Shape::Sphere.geometry([4.0; 3], 64));
    let simple = bench.change("Simplify", r#"{"ratio": 0.25}"#, &ball);
    assert!(
        simple.indices.len() <= ball.indices.len() / 4
            && simple.positions().len() < ball.positions().len() / 2
    );
    assert!((volume(&simple) / volume(&ball) - 1.0).abs() < 0.03);
    assert!(
        bench.change("Simplify", r#"{"ratio": 0, "max_error": 0.0001}"#, &ball).indices.len()
            > ball.indices.len() / 2
    );

    assert_mentions(&bench.warnings[0], &["max_error"]);
    let [floats, shorts] =
        [r#"{"enabled": false}"#, "{}"].map(|it| bench.run("Quantise", it, &bench.mesh(&ball)));
    let [before, after] = [&floats, &shorts].map(|it| bench.evaluator.read(&it.buffer).unwrap());
    let decoded = shorts.ranges[0].geometry(&after).unwrap();
    assert!(after.len() * 10 < before.len() * 6 && decoded.indices == ball.indices);
    ball.attributes
        .iter()
        .for_each(|(name, it)| assert_near(&decoded.attributes[name].values, &it.values));
    assert!(shorts.ranges[0].geometry(&after[..100]).is_err());
}
