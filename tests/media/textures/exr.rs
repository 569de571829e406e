//! OpenEXR.

use ::exr::prelude::{
    AnyChannel, AnyChannels, Encoding, FlatSamples, Image, IntegerBounds, Layer, LayerAttributes,
    Levels, Vec2, WritableImage, f16,
};

use super::*;

type Picture = Image<Layer<AnyChannels<FlatSamples>>>;

/// Two by one pixels. Each channel has one value.
fn picture(channels: &[(&str, f32)]) -> Picture {
    let channel = |&(name, value): &(&str, f32)| {
        AnyChannel::new(name, FlatSamples::F16(vec![f16::from_f32(value); 2]))
    };
    let channels = AnyChannels::sort(channels.iter().map(channel).collect());
    Image::from_layer(Layer::new((2, 1), LayerAttributes::default(), Encoding::default(), channels))
}

fn bytes_of(picture: &Picture) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.write().to_buffered(&mut file).unwrap();
    file.into_inner()
}

fn floats(studio: &Studio, image: &asset_import::media::texture::Image) -> Vec<f32> {
    let bytes = studio.db.read_buffer(&image.pixels).unwrap();
    bytes.as_chunks().0.iter().map(|value| f32::from_le_bytes(*value)).collect()
}

#[test]
fn the_colours_are_found_among_the_channels_and_the_rest_is_named() {
    let passes = [
        ("View.AO.R", 9.0),
        ("View.AO.G", 9.0),
        ("View.AO.B", 9.0),
        ("View.Combined.R", 1.0),
        ("View.Combined.G", 2.0),
        ("View.Combined.B", 3.0),
    ];
    let mut studio = Studio::new();
    for (channels, first, warnings) in [
        (&[("R", 64.0), ("G", -2.0), ("B", 0.5)][..], &[64.0, -2.0, 0.5][..], &[][..]),
        (&[("R", 1.0), ("G", 2.0), ("B", 3.0), ("Z", 4.0)], &[1.0, 2.0, 3.0], &["`Z`"]),
        (&[("Y", 5.0)], &[5.0], &[]),
        (&[("Y", 5.0), ("A", 0.5)], &[5.0, 5.0, 5.0, 0.5], &[]),
        (&[("height", 700.0)], &[700.0], &[]),
        (&passes, &[1.0, 2.0, 3.0], &["`View.AO.R`"]),
    ] {
        let (texture, found) = imported(&mut studio, "a.exr", bytes_of(&picture(channels)));
        assert_eq!(floats(&studio, &texture.image), first.repeat(2));
        assert_eq!(texture.is_panorama, first.len() > 1);
        assert_warns(&found, warnings);
    }
}

#[test]
fn its_colours_are_premultiplied_and_a_png_of_them_is_not() {
    let mut studio = Studio::new();
    let file = bytes_of(&picture(&[("R", 0.5), ("G", 0.0), ("B", 0.0), ("A", 0.5)]));
    let id = studio.add("a.exr", file);
    let texture = studio.with::<Texture>(&id, "premultiply", "true");
    assert!(texture.is_premultiplied);
    assert_eq!(floats(&studio, &texture.image)[..4], [0.5, 0.0, 0.0, 0.5]);
    assert_eq!(exported(&studio, &id).into_rgba8()[(0, 0)].0, [255, 0, 0, 128]);
}

#[test]
fn the_image_is_the_display_window() {
    let mut shifted = picture(&[("Y", 5.0)]);
    shifted.attributes.display_window = IntegerBounds::new((-1, -1), (2, 2));
    let mut studio = Studio::new();
    let (texture, warnings) = imported(&mut studio, "a.exr", bytes_of(&shifted));
    assert_eq!(floats(&studio, &texture.image), [0.0, 0.0, 0.0, 5.0]);
    assert_warns(&warnings, &["outside its display window"]);
}

#[test]
fn its_mipmaps_are_kept() {
    let levels = Levels::Mip {
        rounding_mode: ::exr::math::RoundingMode::Down,
        level_data: vec![FlatSamples::F32(vec![1.0; 4]), FlatSamples::F32(vec![7.0])],
    };
    let channels = AnyChannels::sort([AnyChannel::new("Y", levels)].into_iter().collect());
    let tiled =
        Encoding { blocks: ::exr::image::Blocks::Tiles(Vec2(2, 2)), ..Encoding::UNCOMPRESSED };
    let mut file = Cursor::new(Vec::new());
    let layer = Layer::new((2, 2), LayerAttributes::default(), tiled, channels);
    Image::from_layer(layer).write().to_buffered(&mut file).unwrap();
    let mut studio = Studio::new();
    let texture = studio.get::<Texture>("a.exr", file.get_ref());
    assert_eq!(floats(&studio, &texture.mipmaps[0]), [7.0]);
    let cut = &file.get_ref()[..file.get_ref().len() - 3];
    assert_mentions(studio.refusal("cut.exr", cut), &["cut short"]);
}
