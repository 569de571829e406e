//! To the colour blocks of ETC2. Each mode is tried, and the one with the least error is kept.

use super::Quality;
use super::clusters::{Block, Point, Subset, mean, members, split};
use crate::media::blocks::etc::{
    Colour, Mode, STEPS, by_columns, colours, half_palette, pair_palette, widened,
};

/// Says that the second colour is relative, which the modes T, H and planar need too.
const RELATIVE: u64 = 1 << 33;

/// Ordered by the error first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Attempt {
    error: i32,
    bits: u64,
}

const NO_ATTEMPT: Attempt = Attempt { error: i32::MAX, bits: 0 };

struct Pixels {
    colours: [Colour; 16],
    points: [Point; 16],
}

pub(super) fn encode(block: &Block, quality: Quality) -> [u8; 8] {
    let pixels = Pixels {
        colours: block.map(|[red, green, blue, _]| [red, green, blue].map(i32::from)),
        points: block.map(|[red, green, blue, _]| [red, green, blue, 0].map(f32::from)),
    };
    let good_enough = if quality == Quality::Fast { 48 * 16 } else { 48 };
    let mut best = planar(&pixels);
    if best.error > 0 {
        best = best.min(halves(&pixels, false, quality)).min(halves(&pixels, true, quality));
    }
    if best.error > good_enough {
        best = best.min(two_colours(&pixels));
    }
    best.bits.to_be_bytes()
}

fn distance(first: Colour, second: Colour) -> i32 {
    (0..3).map(|channel| (first[channel] - second[channel]).pow(2)).sum()
}

fn narrowed(value: f32, bits: u32) -> i32 {
    let most = (1 << bits) - 1;
    ((value * most as f32 / 255.0 + 0.5) as i32).clamp(0, most)
}

fn narrowed_colour([red, green, blue, _]: Point, bits: u32) -> Colour {
    [red, green, blue].map(|value| narrowed(value, bits))
}

/// Each value at its lowest bit.
fn placed<const N: usize>(values: [i32; N], places: [u32; N]) -> u64 {
    values.into_iter().zip(places).fold(0, |bits, (value, at)| bits | (value as u64) << at)
}

/// The nearest entry of the palette for each of these pixels.
fn indices(pixels: &Pixels, subset: Subset, palette: [Colour; 4]) -> Attempt {
    let mut attempt = Attempt { error: 0, bits: 0 };
    for pixel in members(subset) {
        // With the index in its lowest bits, the least number names the nearest entry.
        let rank =
            |index: usize| distance(palette[index], pixels.colours[pixel]) << 2 | index as i32;
        let nearest = (0..4).map(rank).fold(i32::MAX, i32::min);
        attempt.error += nearest >> 2;
        attempt.bits |= placed([nearest >> 1 & 1, nearest & 1], [16, 0]) << by_columns(pixel);
    }
    attempt
}

/// Half a block with its colour and its best table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Half {
    indices: Attempt,
    colour: Colour,
    table: i32,
}

impl Half {
    fn with(pixels: &Pixels, subset: Subset, colour: Colour, bits: u32) -> Half {
        let wide = colour.map(|value| widened(value, bits));
        let with_table = |table: usize| {
            let indices = indices(pixels, subset, half_palette(wide, STEPS[table]));
            Half { indices, colour, table: table as i32 }
        };
        (1..8).map(with_table).fold(with_table(0), Half::min)
    }

    /// The best with a colour near the mean of its pixels, which `allowed` may move.
    fn near_mean(
        pixels: &Pixels,
        subset: Subset,
        bits: u32,
        quality: Quality,
        allowed: impl Fn(Colour) -> Colour,
    ) -> Half {
        let centre = mean(&pixels.points, subset);
        let at = |point| Half::with(pixels, subset, allowed(narrowed_colour(point, bits)), bits);
        // The steps are grey, so a lighter or darker colour may suit them better than the mean does.
        let reach = match quality {
            Quality::Fast => 0,
            Quality::Good => 2,
            Quality::Best => 8,
        };
        let third_of_a_step = 85.0 / (1 << bits) as f32;
        let shifts = (-reach..=reach).filter(|shift| *shift != 0);
        let shifted =
            shifts.map(|shift| centre.map(|value| value + shift as f32 * third_of_a_step));
        shifted.map(at).fold(at(centre), Half::min)
    }
}

fn halves(pixels: &Pixels, is_flipped: bool, quality: Quality) -> Attempt {
    let subset: Subset = if is_flipped { 0x00FF } else { 0x3333 };
    let joined = |first: Half, second: Half, colours: u64| Attempt {
        error: first.indices.error + second.indices.error,
        bits: colours
            | placed([first.table, second.table, is_flipped.into()], [37, 34, 32])
            | first.indices.bits
            | second.indices.bits,
    };
    let first = Half::near_mean(pixels, subset, 5, quality, |colour| colour);
    let within_reach = |colour: Colour| -> Colour {
        std::array::from_fn(|at| colour[at].clamp(first.colour[at] - 4, first.colour[at] + 3))
    };
    let second = Half::near_mean(pixels, !subset, 5, quality, within_reach);
    let change: Colour = std::array::from_fn(|at| (second.colour[at] - first.colour[at]) & 7);
    let colours = RELATIVE | placed(first.colour, [59, 51, 43]) | placed(change, [56, 48, 40]);
    let relative = joined(first, second, colours);

    let wanted = narrowed_colour(mean(&pixels.points, !subset), 5);
    if quality == Quality::Fast && within_reach(wanted) == wanted {
        return relative;
    }
    let [first, second] =
        [subset, !subset].map(|half| Half::near_mean(pixels, half, 4, quality, |colour| colour));
    let colours = placed(first.colour, [60, 52, 44]) | placed(second.colour, [56, 48, 40]);
    relative.min(joined(first, second, colours))
}

/// Sets the bits that a mode does not use, so that the block is read in that mode.
fn marked(bits: u64, mode: Mode) -> u64 {
    let spare: &[u32] = match mode {
        Mode::T => &[58, 61, 62, 63],
        Mode::H => &[50, 53, 54, 55, 63],
        _ => &[42, 45, 46, 47, 55, 63],
    };
    let with = |choice: u64| {
        let places = spare.iter().enumerate();
        places.fold(bits | RELATIVE, |bits, (number, at)| bits | (choice >> number & 1) << at)
    };
    let mut all = (0..1 << spare.len()).map(with);
    all.find(|bits| Mode::of(*bits) == mode).expect("the format leaves a way for any colours")
}

/// The modes T and H, for a block with two groups of colours.
fn two_colours(pixels: &Pixels) -> Attempt {
    let subset = split(&pixels.points);
    let [one, other] =
        [subset, !subset].map(|group| narrowed_colour(mean(&pixels.points, group), 4));
    let mut best = NO_ATTEMPT;
    for distance in 0..8 {
        for [first, second] in [[one, other], [other, one]] {
            let mut consider = |mode, colours: u64| {
                let palette = pair_palette(mode, [first, second], distance as usize);
                let Attempt { error, bits } = indices(pixels, Subset::MAX, palette);
                if error < best.error {
                    best = Attempt { error, bits: marked(bits | colours, mode) };
                }
            };
            let [red, green, blue] = first;
            let of_t = placed([red >> 2, red & 3, green, blue], [59, 56, 52, 48])
                | placed(second, [44, 40, 36])
                | placed([distance >> 1, distance & 1], [34, 32]);
            consider(Mode::T, of_t);
            // In H, the order of the colours stands for the lowest bit of the distance.
            if i32::from(first >= second) == distance & 1 {
                let parts = [red, green >> 1, green & 1, blue >> 3, blue & 7];
                let of_h = placed(parts, [59, 56, 52, 51, 47])
                    | placed(second, [43, 39, 35])
                    | placed([distance >> 2, distance >> 1 & 1], [34, 32]);
                consider(Mode::H, of_h);
            }
        }
    }
    best
}

/// A gradient, by least squares.
fn planar(pixels: &Pixels) -> Attempt {
    let centre = mean(&pixels.points, Subset::MAX);
    let corners = |channel: usize, bits: u32| {
        let slope = |place: fn(usize) -> usize| {
            let weighted = |pixel| (place(pixel) as f32 - 1.5) * pixels.points[pixel][channel];
            (0..16).map(weighted).sum::<f32>() / 20.0
        };
        let (across, down) = (slope(|pixel| pixel % 4), slope(|pixel| pixel / 4));
        let origin = centre[channel] - 1.5 * (across + down);
        [origin, origin + 4.0 * across, origin + 4.0 * down].map(|value| narrowed(value, bits))
    };
    let [red, green, blue] = [corners(0, 6), corners(1, 7), corners(2, 6)];
    let fields = placed([red[0], green[0] >> 6, green[0] & 63], [57, 56, 49])
        | placed([blue[0] >> 5, blue[0] >> 3 & 3, blue[0] & 7], [48, 43, 39])
        | placed([red[1] >> 1, red[1] & 1, green[1], blue[1]], [34, 32, 25, 19])
        | placed([red[2], green[2], blue[2]], [13, 6, 0]);
    let bits = marked(fields, Mode::Planar);
    let decoded =
        colours(bits, false).map(|[red, green, blue, _]| [red, green, blue].map(i32::from));
    let errors = decoded.into_iter().zip(pixels.colours).map(|(got, wanted)| distance(got, wanted));
    Attempt { error: errors.sum(), bits }
}
