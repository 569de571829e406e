//! Colour spaces, premultiplied alpha, and what the common formats hold besides one image.

use asset_import::media::Bitmap;
use asset_import::media::texture::Usage;
use image::codecs::jpeg::JpegEncoder;
use image::{
    ImageBuffer, ImageEncoder, ImageFormat, LumaA, Rgb32FImage, RgbImage, Rgba, RgbaImage,
};
use moxcms::ColorProfile;

use super::*;

/// One white pixel, with further chunks.
fn png_with(chunks: &[(&[u8; 4], Vec<u8>)]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut writer = png::Encoder::new(&mut file, 1, 1).write_header().unwrap();
    for (name, content) in chunks {
        writer.write_chunk(png::chunk::ChunkType(**name), content).unwrap();
    }
    writer.write_image_data(&[255]).unwrap();
    writer.finish().unwrap();
    file
}

fn gamma(exponent: u32) -> (&'static [u8; 4], Vec<u8>) {
    (b"gAMA", exponent.to_be_bytes().to_vec())
}

fn profile_chunk(profile: &ColorProfile) -> (&'static [u8; 4], Vec<u8>) {
    let mut packer = flate2::write::ZlibEncoder::new(b"name\0\0".to_vec(), Default::default());
    std::io::Write::write_all(&mut packer, &profile.encode().unwrap()).unwrap();
    (b"iCCP", packer.finish().unwrap())
}

#[test]
fn premultiplying_is_done_in_linear_light_and_a_png_has_straight_alpha() {
    let mut studio = Studio::new();
    let source = RgbaImage::from_fn(2, 1, |x, _| Rgba([255, 100, 0, [128, 255][x as usize]]));
    let id = studio.add("a.png", encoded(source.clone(), ImageFormat::Png));
    let texture = studio.with::<Texture>(&id, "premultiply", "true");
    assert_eq!(pixels(&studio, &texture), [188, 72, 0, 128, 255, 100, 0, 255]);
    let back = exported(&studio, &id).into_rgba8();
    assert!(back.iter().zip(&*source).all(|(back, was)| back.abs_diff(*was) <= 1), "{back:?}");

    let numbers = studio.with::<Texture>(&id, "usage", r#""Linear""#);
    assert_eq!(pixels(&studio, &numbers)[..4], [128, 50, 0, 128]);
    assert_eq!(exported(&studio, &id).into_rgba8(), source);

    let deep = ImageBuffer::from_pixel(1, 1, LumaA([65_535_u16, 32_768]));
    let id = studio.add("deep.png", encoded(deep, ImageFormat::Png));
    let texture = studio.with::<Texture>(&id, "premultiply", "true");
    assert_eq!(pixels(&studio, &texture)[..2], 48_192_u16.to_le_bytes());
    assert!(exported(&studio, &id).into_luma_alpha16()[(0, 0)][0] > 65_530);
}

#[test]
fn the_chunks_of_a_png_say_whether_it_is_linear_and_any_other_space_is_named() {
    let mut linear = ColorProfile::new_srgb();
    let curve = Some(moxcms::ToneReprCurve::Parametric(vec![1.0]));
    [linear.red_trc, linear.green_trc, linear.blue_trc] = [curve.clone(), curve.clone(), curve];
    let wide = [31_270_u32, 32_900, 68_000, 32_000, 26_500, 69_000, 15_000, 6_000];
    let mut studio = Studio::new();
    for (chunks, usage, warnings) in [
        (vec![], Usage::Colour, &[][..]),
        (vec![gamma(100_000)], Usage::Linear, &[]),
        (vec![gamma(45_455)], Usage::Colour, &[]),
        (vec![gamma(55_556)], Usage::Colour, &["gamma of 1.80"]),
        (vec![(b"sRGB", vec![0]), gamma(100_000)], Usage::Colour, &[]),
        (vec![(b"cHRM", wide.map(u32::to_be_bytes).concat())], Usage::Colour, &["chromaticities"]),
        (vec![(b"cICP", vec![1, 8, 0, 1]), gamma(45_455)], Usage::Linear, &[]),
        (vec![(b"cICP", vec![9, 16, 0, 1])], Usage::Colour, &["transfer function 16"]),
        (vec![profile_chunk(&ColorProfile::new_srgb()), gamma(100_000)], Usage::Colour, &[]),
        (vec![profile_chunk(&linear)], Usage::Linear, &[]),
        (vec![profile_chunk(&ColorProfile::new_display_p3())], Usage::Colour, &["Display P3"]),
    ] {
        let (texture, found) = imported(&mut studio, "a.png", png_with(&chunks));
        assert_eq!(Bitmap::from(&*texture).usage, usage, "{chunks:?}");
        assert_warns(&found, warnings);
    }
}

#[test]
fn a_linear_png_stays_so_through_exports_unless_the_user_says_otherwise() {
    let mut studio = Studio::new();
    let id = studio.add("a.png", png_with(&[gamma(100_000)]));
    let vulkan_format = |studio: &Studio| written(studio, &id, "a.ktx2").0[12];
    assert_eq!(vulkan_format(&studio), 37);
    let copy = written(&studio, &id, "b.png").0;
    assert!(studio.get::<Texture>("b.png", copy).is_linear);
    studio.db.set(&id, "is_linear", false).unwrap();
    assert_eq!(vulkan_format(&studio), 43);
}

#[test]
fn the_profile_and_the_orientation_of_a_photo_are_named() {
    let mut file = Vec::new();
    let mut encoder = JpegEncoder::new(&mut file);
    encoder.set_icc_profile(ColorProfile::new_adobe_rgb().encode().unwrap()).unwrap();
    let turned = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    encoder.set_exif_metadata(turned.to_vec()).unwrap();
    encoder.encode_image(&RgbImage::new(2, 1)).unwrap();
    let mut studio = Studio::new();
    let (photo, warnings) = imported(&mut studio, "a.jpg", file);
    assert_warns(&warnings, &["apply_orientation", "Adobe RGB"]);
    assert_eq!(
        studio.with::<Texture>(Shared::id(&photo), "apply_orientation", "true").image.width,
        1
    );
}

#[test]
fn further_frames_and_an_exposure_are_named() {
    let mut animated = Vec::new();
    let mut encoder = png::Encoder::new(&mut animated, 1, 1);
    encoder.set_animated(3, 0).unwrap();
    let mut writer = encoder.write_header().unwrap();
    [7, 8, 9].iter().for_each(|shade| writer.write_image_data(&[*shade]).unwrap());
    writer.finish().unwrap();
    let mut studio = Studio::new();
    let (first, warnings) = imported(&mut studio, "a.png", animated);
    assert_eq!(pixels(&studio, &first), [7]);
    assert_warns(&warnings, &["3 frames"]);

    let mut sky = encoded(Rgb32FImage::new(1, 1), ImageFormat::Hdr);
    let second_line = sky.iter().position(|byte| *byte == b'\n').unwrap() + 1;
    sky.splice(second_line..second_line, *b"EXPOSURE=2.5\n");
    assert_warns(&imported(&mut studio, "a.hdr", sky).1, &["EXPOSURE=2.5"]);
}

#[test]
fn a_premultiplied_tga_is_stored_straight() {
    let mut file = encoded(RgbaImage::from_pixel(1, 1, Rgba([128, 64, 0, 128])), ImageFormat::Tga);
    let extension = file.len() as u32;
    file.extend([&495_u16.to_le_bytes()[..], &[0; 492], &[4]].concat());
    file.extend([&extension.to_le_bytes()[..], &[0; 4], b"TRUEVISION-XFILE.\0"].concat());
    let mut studio = Studio::new();
    let texture = studio.get::<Texture>("a.tga", file);
    assert_eq!(pixels(&studio, &texture), [255, 128, 0, 128]);
}

#[test]
fn an_export_names_the_sprites_that_it_leaves_out() {
    let mut studio = Studio::new();
    let id = studio.add("a.png", png(4, 0));
    assert_warns(&written(&studio, &id, "a.png").1, &[]);
    studio.with::<Texture>(&id, "grid", r#"{"cell": [2, 2]}"#);
    for file in ["a.png", "a.dds", "a.ktx2"] {
        assert_warns(&written(&studio, &id, file).1, &["sprites"]);
    }
}

#[test]
fn a_file_of_another_format_is_refused_by_that_name() {
    let mut studio = Studio::new();
    for (name, content, cause) in [
        ("a.png", &b"GIF89a\x01\0\x01\0"[..], "GIF"),
        ("a.ktx2", b"\xABKTX 11\xBB\r\n\x1A\n", "KTX 1"),
        ("a.dds", b"", "empty"),
    ] {
        assert_mentions(studio.refusal(name, content), &[cause]);
    }
}
