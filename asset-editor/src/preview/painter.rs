//! Draws motifs without a graphics card, so that the panels work with any of egui's backends.

use std::collections::HashMap;
use std::rc::Rc;

use asset_import::graph::Evaluator;
use asset_import::graph::nodes::Shape;
use asset_import::media::scene::{Attribute, Geometry, Topology};
use asset_import::media::texture::{Image, Usage};
use asset_import::media::{SampleFormat, Sound};
use egui::{Color32, ColorImage, Rgba};
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles};

use super::View;
use super::motif::{Look, Motif, level_of};

pub(super) struct Painter {
    /// It reads the buffers.
    pub(super) data: Evaluator,
    /// Small copies, because a model is drawn again as it is turned.
    pub(super) textures: HashMap<Image, Option<Rc<ColorImage>>>,
}

/// From the four bytes of a pixel.
type ColourOf = fn(u8, u8, u8, u8) -> Color32;

/// A bitmap is multiplied by alpha in linear light, and a `Color32` as sRGB.
fn premultiplied_light(red: u8, green: u8, blue: u8, alpha: u8) -> Color32 {
    let [red, green, blue] = [red, green, blue].map(egui::ecolor::linear_f32_from_gamma_u8);
    Rgba::from_rgba_premultiplied(red, green, blue, f32::from(alpha) / 255.0).into()
}

impl Painter {
    pub(super) fn paint(&mut self, motif: &Motif, view: View) -> Option<ColorImage> {
        match motif {
            Motif::Image(bitmap) => {
                let colour_of: ColourOf = match (bitmap.is_premultiplied, bitmap.usage) {
                    (false, _) => Color32::from_rgba_unmultiplied,
                    (true, Usage::Colour) => premultiplied_light,
                    (true, _) => Color32::from_rgba_premultiplied,
                };
                let most = view.size[0].max(view.size[1]);
                self.reduced(&level_of(bitmap)?, bitmap.usage, colour_of, most)
            }
            Motif::Wave(sound) => {
                Some(wave(sound, &self.data.read(&sound.samples).ok()?, view.size))
            }
            Motif::Material(look) => Some(
                self.solid(&[(Shape::Sphere.geometry([1.0; 3], 32), Mat4::IDENTITY, look)], view),
            ),
            Motif::Solid(pieces) => {
                let (mut buffers, mut all) = (HashMap::new(), Vec::new());
                for piece in pieces.iter().filter(|it| it.range.topology == Topology::Triangles) {
                    let bytes = buffers
                        .entry(&piece.buffer)
                        .or_insert_with(|| self.data.read(&piece.buffer).unwrap_or_default());
                    all.extend(
                        piece.range.geometry(bytes).ok().map(|it| (it, piece.matrix, &piece.look)),
                    );
                }
                (!all.is_empty()).then(|| self.solid(&all, view))
            }
        }
    }

    /// No side is longer than `most`. Each pixel is the mean of up to 16.
    fn reduced(
        &self,
        image: &Image,
        usage: Usage,
        colour_of: ColourOf,
        most: usize,
    ) -> Option<ColorImage> {
        let (mut bytes, [width, height]) = (
            self.data.read(&image.pixels).ok()?,
            [image.width, image.height].map(|it| it as usize),
        );
        if image.format == asset_import::media::texture::PixelFormat::GreyF32 {
            spread(bytes.as_chunks_mut().0);
        }
        let rgba = image.to_rgba8(&bytes, usage).ok()?;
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

    fn texture(&mut self, image: &Image) -> Option<Rc<ColorImage>> {
        if !self.textures.contains_key(image) {
            if self.textures.len() > 64 {
                self.textures.clear();
            }
            let reduced = self.reduced(image, Usage::Colour, Color32::from_rgba_unmultiplied, 512);
            self.textures.insert(image.clone(), reduced.map(Rc::new));
        }
        self.textures[image].clone()
    }

    /// Seen from far away, and lit from beside the viewer.
    fn solid(
        &mut self,
        pieces: &[(Geometry, Mat4, &Look)],
        View { size, turn }: View,
    ) -> ColorImage {
        let turn = Mat4::from_rotation_x(turn.y) * Mat4::from_rotation_y(turn.x);
        let place = |(geometry, matrix, _): &(Geometry, Mat4, _)| {
            geometry
                .positions()
                .iter()
                .map(|it| (turn * *matrix).transform_point3((*it).into()))
                .collect()
        };
        let placed: Vec<Vec<Vec3>> = pieces.iter().map(place).collect();
        let finite = || placed.iter().flatten().copied().filter(|it| it.is_finite());
        let (least, most) =
            (finite().fold(Vec3::MAX, Vec3::min), finite().fold(Vec3::MIN, Vec3::max));
        let room = Vec2::new(size[0] as f32, size[1] as f32);
        let scale =
            (0.92 * room / (most - least).xy().max(Vec2::splat(f32::MIN_POSITIVE))).min_element();
        let on_screen = |point: Vec3| {
            room / 2.0 + (point - (least + most) / 2.0).xy() * Vec2::new(scale, -scale)
        };
        let (mut image, mut depths) =
            (ColorImage::filled(size, Color32::TRANSPARENT), vec![f32::MIN; size[0] * size[1]]);
        for ((geometry, _, look), points) in pieces.iter().zip(&placed) {
            let texture = look.texture.as_ref().and_then(|it| self.texture(it));
            let mapped = texture
                .as_deref()
                .zip(geometry.attributes.get("TEXCOORD_0").and_then(Attribute::items::<2>));
            for triangle in geometry.indices.as_chunks::<3>().0 {
                let corners = triangle.map(|it| points[it as usize]);
                let normal = ((corners[1] - corners[0]) * scale)
                    .cross((corners[2] - corners[0]) * scale)
                    .normalize_or_zero();
                let light = 0.25
                    + 0.8 * (normal * normal.z.signum()).dot(Vec3::new(-0.35, 0.6, 0.72)).max(0.0);
                let tint = Rgba::from_rgb(
                    look.colour[0] * light,
                    look.colour[1] * light,
                    look.colour[2] * light,
                );
                fill(corners.map(on_screen), size, |pixel, weights| {
                    let depth = weights.dot(corners.map(|it| it.z).into());
                    if depth <= depths[pixel] {
                        return;
                    }
                    let texel = mapped.map_or(Color32::WHITE, |(texture, uvs)| {
                        let uv: Vec2 = (0..3)
                            .map(|it| Vec2::from(uvs[triangle[it] as usize]) * weights[it])
                            .sum();
                        let [x, y] = [0, 1].map(|axis| {
                            ((uv[axis].rem_euclid(1.0) * texture.resolution()[axis] as f32)
                                as usize)
                                .min(texture.resolution()[axis] - 1)
                        });
                        texture[(x, y)]
                    });
                    if texel.a() >= 32 {
                        (depths[pixel], image[(pixel % size[0], pixel / size[0])]) =
                            (depth, (Rgba::from(texel.to_opaque()) * tint).into());
                    }
                });
            }
        }
        image
    }
}

/// Calls `plot` for each pixel within a triangle, with the weights of its corners.
fn fill([a, b, c]: [Vec2; 3], size: [usize; 2], mut plot: impl FnMut(usize, Vec3)) {
    let area = (b - a).perp_dot(c - a);
    if !area.is_normal() {
        return;
    }
    let (least, most) = (a.min(b).min(c), a.max(b).max(c));
    for y in least.y as usize..(most.y as usize).saturating_add(1).min(size[1]) {
        for x in least.x as usize..(most.x as usize).saturating_add(1).min(size[0]) {
            let point = Vec2::new(x as f32, y as f32) + 0.5;
            let weights = Vec3::new(
                (c - b).perp_dot(point - b),
                (a - c).perp_dot(point - c),
                (b - a).perp_dot(point - a),
            ) / area;
            if weights.min_element() >= -1e-4 {
                plot(y * size[0] + x, weights);
            }
        }
    }
}

/// Heights may be in any unit, so they are shown from the lowest to the highest.
fn spread(values: &mut [[u8; 4]]) {
    let all = || values.iter().map(|it| f32::from_le_bytes(*it)).filter(|it| it.abs() < 1e30);
    let (least, most) = (all().fold(f32::MAX, f32::min), all().fold(f32::MIN, f32::max));
    values
        .iter_mut()
        .for_each(|it| *it = ((f32::from_le_bytes(*it) - least) / (most - least)).to_le_bytes());
}

/// The least and the greatest sample in each column, with a lane for each of the first two channels.
fn wave(sound: &Sound, bytes: &[u8], size: [usize; 2]) -> ColorImage {
    let (width, channels) =
        (if sound.format == SampleFormat::I16 { 2 } else { 4 }, usize::from(sound.channels.max(1)));
    let sample = |place: usize| match (sound.format, &bytes[place * width..][..width]) {
        (_, &[low, high]) => f32::from(i16::from_le_bytes([low, high])) / 32_768.0,
        (SampleFormat::F32, &[a, b, c, d]) => f32::from_le_bytes([a, b, c, d]),
        (_, word) => f32::from(i16::from_le_bytes([word[2], word[3]])) / 32_768.0,
    };
    let (frames, lanes) =
        (bytes.len() / width / channels, if size[1] > 64 { channels.min(2) } else { 1 });
    let (mut image, height) = (ColorImage::filled(size, Color32::TRANSPARENT), size[1] / lanes);
    // A thumbnail is too small to show a quiet sound as it is.
    let peak = || {
        (0..frames * channels)
            .step_by(frames / 20_000 + 1)
            .map(|it| sample(it).abs())
            .fold(0.01, f32::max)
    };
    let gain = if size[1] > 64 { 1.0 } else { 1.0 / peak() };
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
