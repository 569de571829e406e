//! To ASTC, in blocks of 4 by 4 pixels.
//!
//! A block holds lines between two colours, and for each pixel a weight that is its place on a line.
//! Several layouts are tried, and the one with the least error is kept.

mod partitions;
mod ranges;

use partitions::Partition;
use ranges::Range;

use super::Quality;
use super::clusters::{Block, Point, Subset, dot, line, members, minus, moved, split};

/// What the ends of a line hold, by the format's number for it.
#[derive(Clone, Copy, PartialEq)]
enum Channels {
    Grey = 0,
    Rgb = 8,
    Rgba = 12,
}

impl Channels {
    fn count(self) -> usize {
        self as usize / 4 + 1
    }
}

#[derive(Clone, Copy)]
enum Lines {
    One,
    /// This channel has weights of its own.
    Apart(usize),
    /// Each part of the block has a line of its own.
    Divided(Partition),
}

#[derive(Clone, Copy)]
struct Layout {
    channels: Channels,
    lines: Lines,
    /// From 2 to 5. What the weights leave is for the ends.
    weight_bits: u32,
}

/// A line through some pixels, as it is stored.
#[derive(Clone, Copy)]
struct Fit {
    ends: [[u8; 4]; 2],
    /// Zero for the other pixels.
    weights: [u8; 16],
    error: i32,
}

pub(super) fn encode(block: &Block, quality: Quality) -> [u8; 16] {
    if block.iter().all(|pixel| *pixel == block[0]) {
        return plain(block[0]).to_le_bytes();
    }
    let is_grey = |[red, green, blue, _]: &[u8; 4]| red == green && green == blue;
    // Bits for a weight with one line, and with two.
    let (channels, single, divided): (_, &[u32], &[u32]) = match block {
        _ if block.iter().any(|pixel| pixel[3] != 255) => (Channels::Rgba, &[3, 4], &[2]),
        _ if block.iter().all(is_grey) => (Channels::Grey, &[5], &[4]),
        _ => (Channels::Rgb, &[4], &[2, 3]),
    };
    let (good_enough, partitions) = match quality {
        Quality::Fast => (64 * 3, 1),
        Quality::Good => (48, 6),
        Quality::Best => (0, 32),
    };
    let points = block.map(|pixel| pixel.map(f32::from));
    let whole = single.iter().map(|bits| (Lines::One, *bits));
    let apart = (0..channels.count()).rev().filter(|_| channels != Channels::Grey);
    let apart = apart.map(|channel| (Lines::Apart(channel), 2));
    // Most blocks are good enough before a partition is looked for.
    let in_parts = std::iter::once_with(|| Partition::nearest(split(&points), partitions))
        .flatten()
        .flat_map(|partition| divided.iter().map(move |bits| (Lines::Divided(partition), *bits)));
    let mut best = (i32::MAX, 0);
    for (lines, weight_bits) in whole.chain(apart).chain(in_parts) {
        best = best.min(Layout { channels, lines, weight_bits }.attempt(&points));
        if best.0 <= good_enough {
            break;
        }
    }
    best.1.to_le_bytes()
}

/// A block of one colour, which the specification calls a void extent.
fn plain(colour: [u8; 4]) -> u128 {
    let channels =
        colour.iter().rev().fold(0, |bits, value| (bits << 16) | (u128::from(*value) * 257));
    channels << 64 | 0xFFFF_FFFF_FFFF_FDFC
}

impl Layout {
    /// The squared error, and the block.
    fn attempt(self, points: &[Point; 16]) -> (i32, u128) {
        let fit = |points: &[Point; 16], subset| Fit::best(points, subset, self);
        match self.lines {
            Lines::One => {
                let whole = fit(points, Subset::MAX);
                (whole.error, self.packed(&[whole.ends], &whole.weights))
            }
            Lines::Divided(Partition { second, .. }) => {
                let [first, second] = [!second, second].map(|subset| fit(points, subset));
                let weights: [u8; 16] =
                    std::array::from_fn(|pixel| first.weights[pixel] | second.weights[pixel]);
                (first.error + second.error, self.packed(&[first.ends, second.ends], &weights))
            }
            Lines::Apart(channel) => {
                let mut rest = *points;
                let mut alone = [[0.0; 4]; 16];
                for (point, own) in rest.iter_mut().zip(&mut alone) {
                    std::mem::swap(&mut point[channel], &mut own[channel]);
                }
                // The colours of each rise from one end to the other, so those of both do too.
                let [mut rest, alone] = [rest, alone].map(|points| fit(&points, Subset::MAX));
                for (end, own) in rest.ends.iter_mut().zip(alone.ends) {
                    end[channel] = own[channel];
                }
                let weights: [[u8; 2]; 16] =
                    std::array::from_fn(|pixel| [rest.weights[pixel], alone.weights[pixel]]);
                (rest.error + alone.error, self.packed(&[rest.ends], weights.as_flattened()))
            }
        }
    }

    fn range(self) -> &'static Range {
        let values = 2 * self.channels.count() as u32;
        let weights = 16 * self.weight_bits;
        match self.lines {
            Lines::One => Range::fitting(values, 128 - 17 - weights),
            Lines::Apart(_) => Range::fitting(values, 128 - 19 - 2 * weights),
            Lines::Divided(_) => Range::fitting(2 * values, 128 - 29 - weights),
        }
    }

    fn packed(self, lines: &[[[u8; 4]; 2]], weights: &[u8]) -> u128 {
        // The block mode for a grid of 4 by 4 weights.
        let mode = [0x042, 0x053, 0x242, 0x253][self.weight_bits as usize - 2];
        let count = self.channels.count();
        let values: Vec<u8> = lines
            .iter()
            .flat_map(|[from, to]| (0..count).flat_map(|channel| [from[channel], to[channel]]))
            .collect();
        let ends = self.range().packed(&values);
        let channels = self.channels as u128;
        let head = match self.lines {
            Lines::One => channels << 13 | ends << 17,
            Lines::Apart(channel) => {
                let below_weights = 126 - 32 * self.weight_bits;
                1 << 10 | channels << 13 | ends << 17 | (channel as u128) << below_weights
            }
            Lines::Divided(Partition { seed, .. }) => {
                1 << 11 | u128::from(seed) << 13 | channels << 25 | ends << 29
            }
        };
        let add = |bits: u128, weight: &u8| bits << self.weight_bits | u128::from(*weight);
        // The weights run down from the top of the block.
        mode | head | weights.iter().rev().fold(0, add).reverse_bits()
    }
}

/// How far along its line a weight is, in 64ths.
fn place_of(weight: u8, bits: u32) -> i32 {
    let repeated = i32::from(weight) * (1 + (1 << bits) + (1 << (2 * bits)));
    let place = repeated >> (3 * bits - 6);
    place + i32::from(place > 32)
}

impl Fit {
    fn best(points: &[Point; 16], subset: Subset, layout: Layout) -> Fit {
        let range = layout.range();
        let between = |ends: [Point; 2]| {
            let ends = ends.map(|end| end.map(|value| range.rounded(value)));
            Fit::between(ends, points, subset, layout.weight_bits)
        };
        let mut best = between(line(points, subset));
        for _ in 0..2 {
            match best.ends_for_weights(points, subset, layout.weight_bits).map(between) {
                Some(better) if better.error < best.error => best = better,
                _ => break,
            }
        }
        best
    }

    fn between(mut ends: [[u8; 4]; 2], points: &[Point; 16], subset: Subset, bits: u32) -> Fit {
        // With the lighter end first, a decoder would take them for another notation.
        ends.sort_by_key(|end| end[..3].iter().copied().map(u32::from).sum::<u32>());
        let [from, to] = ends.map(|end| end.map(f32::from));
        let direction = minus(to, from);
        let most = (1 << bits) - 1;
        let scale = f32::from(most) / dot(direction, direction).max(1.0);
        let mut fit = Fit { ends, weights: [0; 16], error: 0 };
        for pixel in members(subset) {
            let along = dot(minus(points[pixel], from), direction) * scale;
            fit.weights[pixel] = ((along + 0.5) as u8).min(most);
            let place = place_of(fit.weights[pixel], bits);
            for (channel, wanted) in points[pixel].into_iter().enumerate() {
                let [from, to] = ends.map(|end| i32::from(end[channel]) * 257);
                let decoded = (from * (64 - place) + to * place + 32) >> 14;
                fit.error += (decoded - wanted as i32).pow(2);
            }
        }
        fit
    }

    /// By least squares. `None` if all weights are the same.
    fn ends_for_weights(
        &self,
        points: &[Point; 16],
        subset: Subset,
        bits: u32,
    ) -> Option<[Point; 2]> {
        let [mut near_squares, mut products, mut far_squares] = [0.0; 3];
        let [mut near_sum, mut far_sum] = [[0.0; 4]; 2];
        for pixel in members(subset) {
            let far = place_of(self.weights[pixel], bits) as f32 / 64.0;
            let near = 1.0 - far;
            near_squares += near * near;
            products += near * far;
            far_squares += far * far;
            near_sum = moved(near_sum, points[pixel], near);
            far_sum = moved(far_sum, points[pixel], far);
        }
        let determinant = near_squares * far_squares - products * products;
        let end = |own: Point, squares: f32, other: Point| {
            moved(own.map(|sum| sum * squares), other, -products).map(|sum| sum / determinant)
        };
        (determinant > 1e-3)
            .then(|| [end(near_sum, far_squares, far_sum), end(far_sum, near_squares, near_sum)])
    }
}
