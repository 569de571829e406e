//! Images, terrain, sprites and fonts.

mod colours;
mod containers;
mod exr;
mod tiffs;

use std::io::Cursor;

use asset_import::Export;
use asset_import::media::texture::PixelFormat;
use asset_import::media::{Font, Texture};
use asset_registry::Shared;
use image::{
    DynamicImage, ImageBuffer, ImageFormat, Luma, Rgb, Rgb32FImage, RgbImage, Rgba, RgbaImage,
};
use tiff::encoder::{TiffEncoder, colortype};
use tiff::tags::Tag;

use crate::samples::{encoded, font, png};
use crate::studio::{Studio, assert_mentions};

fn pixels(studio: &Studio, texture: &Texture) -> Vec<u8> {
    studio.db.read_buffer(&texture.image.pixels).unwrap()
}

/// Imports a file, and gives its warnings too.
#[track_caller]
fn imported(
    studio: &mut Studio,
    name: &str,
    file: impl AsRef<[u8]>,
) -> (Shared<Texture>, Vec<String>) {
    let report = studio.try_add(name, file);
    assert_eq!(report.error, None);
    (studio.db.get(report.id.unwrap()).unwrap(), report.warnings)
}

/// The file, and the warnings.
fn written(studio: &Studio, id: impl AsRef<str>, name: &str) -> (Vec<u8>, Vec<String>) {
    let report = Export::asset(id).write(&studio.db, studio.path(name)).unwrap();
    (studio.read(name), report.warnings)
}

/// There is one warning for each of `parts`, which mentions it.
#[track_caller]
fn assert_warns(warnings: &[String], parts: &[&str]) {
    assert_eq!(warnings.len(), parts.len(), "{warnings:?}");
    for (warning, part) in warnings.iter().zip(parts) {
        assert_mentions(warning, &[part]);
    }
}

fn exported(studio: &Studio, id: impl AsRef<str>) -> DynamicImage {
    Export::asset(id).write(&studio.db, studio.path("out.png")).unwrap();
    image::open(studio.path("out.png")).unwrap()
}

#[test]
fn each_format_gives_its_pixels_and_png_gives_them_back() {
    let colours = RgbImage::from_fn(3, 2, |x, y| Rgb([x as u8, y as u8, 200]));
    let mut studio = Studio::new();
    let formats = [
        ("png", ImageFormat::Png),
        ("tga", ImageFormat::Tga),
        ("bmp", ImageFormat::Bmp),
        ("tif", ImageFormat::Tiff),
        ("webp", ImageFormat::WebP),
        ("jpg", ImageFormat::Png),
    ];
    for (extension, format) in formats {
        let texture =
            studio.get::<Texture>(&format!("a.{extension}"), encoded(colours.clone(), format));
        assert_eq!(
            (texture.image.format, pixels(&studio, &texture)),
            (PixelFormat::Rgb8, colours.to_vec()),
            "{extension}"
        );
    }
    let photo = studio.get::<Texture>("photo.jpeg", encoded(colours, ImageFormat::Jpeg));
    assert!(pixels(&studio, &photo)[2].abs_diff(200) < 8);
    let deep =
        DynamicImage::from(ImageBuffer::from_fn(2, 2, |x, y| Luma([(60_000 * x + y) as u16])));
    let id = studio.add("deep.png", encoded(deep.clone(), ImageFormat::Png));
    assert_eq!(exported(&studio, &id), deep);
    assert!(
        !String::from_utf8(studio.read(&format!("content/main/assets/{id}.asset.json")))
            .unwrap()
            .contains("60000")
    );
}

#[test]
fn an_hdr_keeps_its_range_and_is_a_panorama() {
    let mut studio = Studio::new();
    let sky = studio.get::<Texture>(
        "sky.hdr",
        encoded(Rgb32FImage::from_pixel(4, 2, Rgb([64.0, 32.0, 0.5])), ImageFormat::Hdr),
    );
    assert_eq!((sky.is_panorama, &pixels(&studio, &sky)[..4]), (true, &64_f32.to_le_bytes()[..]));
    assert_mentions(
        &Export::asset(Shared::id(&sky))
            .write(&studio.db, studio.path("sky.png"))
            .unwrap()
            .warnings[0],
        &["cut off"],
    );
}

#[test]
fn a_geotiff_gives_heights_and_their_place() {
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap();
    let mut image = encoder.new_image::<colortype::GrayI16>(2, 2).unwrap();
    image.encoder().write_tag(Tag::ModelPixelScaleTag, &[30.0, 20.0, 0.0][..]).unwrap();
    image
        .encoder()
        .write_tag(Tag::ModelTiepointTag, &[1.0, 0.0, 0.0, 1000.0, 5000.0, 0.0][..])
        .unwrap();
    image
        .encoder()
        .write_tag(
            Tag::GeoKeyDirectoryTag,
            &[1_u16, 1, 0, 2, 1025, 0, 1, 2, 3072, 0, 1, 32_633][..],
        )
        .unwrap();
    image.encoder().write_tag(Tag::GdalNodata, "-9999").unwrap();
    image.write_data(&[-10, 90, -9999, 40]).unwrap();
    let mut studio = Studio::new();
    let id = studio.add("land.tiff", file.into_inner());
    let land = studio.db.get::<Texture>(&id).unwrap();
    let (heights, place) = (land.heights.unwrap(), land.placement.clone().unwrap());
    assert_eq!((heights.lowest, heights.highest, heights.no_data), (-10.0, 90.0, Some(-9999.0)));
    assert_eq!(
        (place.origin, place.column_step, place.row_step, place.epsg),
        ([955.0, 5010.0], [30.0, 0.0], [0.0, -20.0], Some(32_633))
    );
    assert_eq!(
        pixels(&studio, &land),
        [-10_f32, 90.0, -9999.0, 40.0].map(f32::to_le_bytes).concat()
    );
    assert_eq!(exported(&studio, &id).to_luma16().to_vec(), [0, 65_535, 0, 32_768]);
}

#[test]
fn an_svg_is_drawn_at_any_scale_with_the_images_that_it_names() {
    let svg = r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 1"><rect width="1" height="1" fill="#f00" opacity="0.5"/>
        <image x="1" width="1" height="1" href="dot.png"/><image href="https://example.invalid/a.png"/></svg>"##;
    let mut studio = Studio::new();
    studio.write("art/dot.png", png(1, 9));
    let report = studio.try_add("a.svg", svg);
    assert_mentions(&report.warnings[0], &["is not fetched"]);
    let id = report.id.unwrap();
    assert_eq!(
        pixels(&studio, &studio.db.get::<Texture>(&id).unwrap()),
        [255, 0, 0, 128, 9, 9, 9, 255]
    );
    let faded = studio.with::<Texture>(&id, "premultiply", "true");
    assert_eq!(pixels(&studio, &faded)[..4], [188, 0, 0, 128]);
    assert_eq!(studio.with::<Texture>(&id, "svg_scale", "8").image.width, 16);
}

#[test]
fn a_grid_or_another_tools_sheet_gives_sprites() {
    let mut studio = Studio::new();
    let id = studio.add("sheet.png", png(10, 0));
    let cut = studio.with::<Texture>(&id, "grid", r#"{"cell": [4, 9], "margin": 1, "spacing": 1}"#);
    assert_eq!(
        cut.sprites.iter().map(|it| (&*it.name, it.position)).collect::<Vec<_>>(),
        [("0", [1, 1]), ("1", [6, 1])]
    );

    let json = r#"{"frames": {"run": {"frame": {"x": 1, "y": 2, "w": 3, "h": 4}, "rotated": true, "duration": 250,
        "spriteSourceSize": {"x": 2, "y": 1}, "sourceSize": {"w": 8, "h": 8}}}, "meta": {"image": "sheet.png"}}"#;
    let xml = r#"<TextureAtlas imagePath="sheet.png"><SubTexture name="run" x="1" y="2" width="4" height="3" rotated="true"
        frameX="-2" frameY="-1" frameWidth="8" frameHeight="8"/></TextureAtlas>"#;
    for (name, text, duration) in [("a.json", json, Some(0.25)), ("a.xml", xml, None)] {
        let sheet = studio.get::<Texture>(name, text);
        let it = &sheet.sprites[0];
        assert_eq!(
            (&*it.name, it.position, it.size, it.trimmed, it.full_size),
            ("run", [1, 2], [4, 3], [2, 1], [8, 8])
        );
        assert_eq!((it.is_rotated, it.duration, sheet.image.width), (true, duration, 10));
    }
}

#[test]
fn an_atlas_holds_each_image_whole_and_follows_its_folder() {
    let (mut studio, mut random) = (Studio::new(), fastrand::Rng::with_seed(7));
    for number in 0..40 {
        let image =
            RgbaImage::from_pixel(random.u32(1..20), random.u32(1..20), Rgba([number, 0, 0, 255]));
        studio.write(&format!("art/icons/{number}.png"), encoded(image, ImageFormat::Png));
    }
    let id = studio.add("all.sprites", "# icons\r\nicons/\r\n");
    let (atlas, sprites) = (
        exported(&studio, &id).into_rgba8(),
        studio.db.get::<Texture>(&id).unwrap().sprites.clone(),
    );
    for sprite in &sprites {
        let ([left, top], [width, height]) = (sprite.position, sprite.size);
        let mut around =
            (left - 1..=left + width).flat_map(|x| (top - 1..=top + height).map(move |y| (x, y)));
        assert!(
            around.all(|at| atlas[at].0 == [sprite.name.parse().unwrap(), 0, 0, 255]),
            "{sprite:?}"
        );
    }
    assert!(sprites.len() == 40 && atlas.width() <= 128);
    studio.write("art/icons/new.png", png(1, 0));
    studio.reimport();
    assert_eq!(studio.db.get::<Texture>(&id).unwrap().sprites.len(), 41);
    ["art", "content/.cache"].into_iter().for_each(|it| studio.remove(it));
    assert_eq!(crate::studio::summary(&studio.reimport()), ["all.sprites Unchanged decoded"]);
}

#[test]
fn a_font_gives_its_name_its_metrics_and_its_file() {
    let mut studio = Studio::new();
    let read = studio.get::<Font>("a.ttf", font("Größe"));
    assert_eq!(
        (&*read.family, read.glyphs, read.units_per_em, read.ascent, read.descent),
        ("Größe", 3, 2048, 1600.0, -400.0)
    );
    assert_eq!(studio.db.read_buffer(&read.file).unwrap(), font("Größe"));
}

#[test]
fn a_premultiplied_tiff_is_stored_straight() {
    let mut file = Cursor::new(Vec::new());
    let mut encoder = tiff::encoder::TiffEncoder::new(&mut file).unwrap();
    let mut image = encoder.new_image::<tiff::encoder::colortype::RGBA8>(1, 1).unwrap();
    image.encoder().write_tag(tiff::tags::Tag::ExtraSamples, 1_u16).unwrap();
    image.write_data(&[128, 64, 0, 128]).unwrap();
    let mut studio = Studio::new();
    let texture = studio.get::<Texture>("a.tif", file.into_inner());
    assert_eq!(pixels(&studio, &texture), [255, 128, 0, 128]);
}

#[test]
fn an_svg_finds_an_escaped_name_and_tells_of_an_image_that_it_cannot_draw() {
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1">
        <image width="1" height="1" href="my%20dot.png"/><image href="old.bmp"/></svg>"#;
    let mut studio = Studio::new();
    studio.write("art/my dot.png", png(1, 9));
    studio.write("art/old.bmp", encoded(image::RgbImage::new(1, 1), ImageFormat::Bmp));
    let report = studio.try_add("a.svg", svg);
    assert_eq!(
        report.warnings,
        ["the image `old.bmp` is left out: it is no PNG, JPEG, WebP or SVG"]
    );
    assert_eq!(
        pixels(&studio, &studio.db.get::<Texture>(report.id.unwrap()).unwrap()),
        [9, 9, 9, 255]
    );
}
