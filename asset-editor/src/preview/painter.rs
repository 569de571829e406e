//! Draws motifs.

use std::sync::Arc;

use asset_import::graph::Evaluator;
use asset_import::media::texture::{Image, Usage};
use asset_import::media::{SampleFormat, Sound};
use egui::{Color32, ColorImage, Rgba};

use super::View;
use super::motif::Motif;
use crate::draw::{Order, Painter, decoded, level_of};

/// From the four bytes of a pixel.
type ColourOf = fn(u8, u8, u8, u8) -> Color32;

/// A bitmap is multiplied by alpha in linear light, and a `Color32` as sRGB.
fn premultiplied_light(red: u8, green: u8, blue: u8, alpha: u8) -> Color32 {
    let [red, green, blue] = [red, green, blue].map(egui::ecolor::linear_f32_from_gamma_u8);
    Rgba::from_rgba_premultiplied(red, green, blue, f32::from(alpha) / 255.0).into()
}

pub(super) fn paint(painter: &mut Painter, motif: &Motif, view: View) -> Option<ColorImage> {
    match motif {
        Motif::Image(bitmap) => {
            let colour_of: ColourOf = match (bitmap.is_premultiplied, bitmap.usage) {
                (false, _) => Color32::from_rgba_unmultiplied,
                (true, Usage::Colour) => premultiplied_light,
                (true, _) => Color32::from_rgba_premultiplied,
            };
            let most = view.size[0].max(view.size[1]);
            reduced(painter.data(), &level_of(bitmap)?, bitmap.usage, colour_of, most)
        }
        Motif::Wave(sound) => {
            Some(wave(sound, &painter.data().read(&sound.samples).ok()?, view.size))
        }
        Motif::Stage(stage) => {
            let mut order = Order::of_whole(Arc::clone(stage), view.size);
            order.camera.yaw -= view.turn.x;
            order.camera.pitch += view.turn.y;
            Some(painter.paint(&order).image)
        }
    }
}

/// No side is longer than `most`. Each pixel is the mean of up to 16.
fn reduced(
    data: &Evaluator,
    image: &Image,
    usage: Usage,
    colour_of: ColourOf,
    most: usize,
) -> Option<ColorImage> {
    let [width, height] = [image.width, image.height].map(|side| side as usize);
    let rgba = decoded(data, image, usage).ok()?;
    let step = width.max(height).div_ceil(most.max(1));
    let (size, taps) = ([width, height].map(|it| it.div_ceil(step)), step.min(4));
    let pixel = |place: usize| {
        let mut sum = [0_usize; 4];
        for tap in 0..taps * taps {
            let x = (place % size[0] * step + tap % taps * step / taps).min(width - 1);
            let y = (place / size[0] * step + tap / taps * step / taps).min(height - 1);
            let own = &rgba[4 * (y * width + x)..];
            let own = colour_of(own[0], own[1], own[2], own[3]);
            sum.iter_mut().zip(own.to_array()).for_each(|(sum, it)| *sum += usize::from(it));
        }
        let [red, green, blue, alpha] = sum.map(|it| (it / (taps * taps)) as u8);
        Color32::from_rgba_premultiplied(red, green, blue, alpha)
    };
    Some(ColorImage::new(size, (0..size[0] * size[1]).map(pixel).collect()))
}

/// The least and the greatest sample in each column, with a lane for each of the first two channels.
pub(crate) fn wave(sound: &Sound, bytes: &[u8], size: [usize; 2]) -> ColorImage {
    let (width, channels) =
        (if sound.format == SampleFormat::I16 { 2 } else { 4 }, usize::from(sound.channels.max(1)));
    let sample = |place: usize| match (sound.format, &bytes[place * width..][..width]) {
        (_, &[low, high]) => f32::from(i16::from_le_bytes([low, high])) / 32_768.0,
        (SampleFormat::F32, &[a, b, c, d]) => f32::from_le_bytes([a, b, c, d]),
        (_, word) => f32::from(i16::from_le_bytes([word[2], word[3]])) / 32_768.0,
    };
    let (frames, lanes) =
        (bytes.len() / width / channels, if size[1] > 96 { channels.min(2) } else { 1 });
    let (mut image, height) = (ColorImage::filled(size, Color32::TRANSPARENT), size[1] / lanes);
    // A thumbnail is too small to show a quiet sound as it is.
    let peak = || {
        (0..frames * channels)
            .step_by(frames / 20_000 + 1)
            .map(|it| sample(it).abs())
            .fold(0.01, f32::max)
    };
    let gain = if size[1] > 96 { 1.0 } else { 1.0 / peak() };
    for (lane, x) in (0..lanes).flat_map(|lane| (0..size[0]).map(move |x| (lane, x))) {
        let (first, end) = (frames * x / size[0], (frames * (x + 1)).div_ceil(size[0]));
        let values =
            (first..end).step_by((end - first) / 2000 + 1).map(|it| sample(it * channels + lane));
        let (least, most) =
            values.fold((0.0_f32, 0.0_f32), |(least, most), it| (least.min(it), most.max(it)));
        let row = |value: f32| {
            (((1.0 - (gain * value).clamp(-1.0, 1.0)) / 2.0 * height as f32) as usize)
                .min(height - 1)
                + lane * height
        };
        (row(most)..=row(least)).for_each(|y| image[(x, y)] = Color32::from_rgb(64, 170, 160));
    }
    image
}
