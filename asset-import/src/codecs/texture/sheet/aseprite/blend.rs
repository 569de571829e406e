//! Blend modes, rounded as Aseprite rounds them, so that a frame looks as it does there.

use aseprite_loader::binary::blend_mode::BlendMode;

/// Red, green, blue and alpha, each from 0 to 255.
type Pixel = [i32; 4];

/// `value` times `factor`, where 255 stands for 1.
pub(super) fn scaled(value: i32, factor: i32) -> i32 {
    let product = value * factor + 128;
    (product + (product >> 8)) >> 8
}

pub(super) fn blend(below: [u8; 4], above: [u8; 4], opacity: i32, mode: BlendMode) -> [u8; 4] {
    let below = below.map(i32::from);
    let above = above.map(i32::from);
    let mut result = over(below, above, opacity);
    if below[3] != 0 && !matches!(mode, BlendMode::Normal | BlendMode::Unknown(_)) {
        // A mode counts only as far as there is something below.
        let blended = over(below, mixed(below, above, mode), opacity);
        let shared = scaled(below[3], scaled(above[3], opacity));
        for weight in [below[3], shared] {
            result =
                std::array::from_fn(|at| result[at] + scaled(blended[at] - result[at], weight));
        }
    }
    result.map(|channel| channel as u8)
}

fn over(below: Pixel, above: Pixel, opacity: i32) -> Pixel {
    let cover = scaled(above[3], opacity);
    if cover == 0 {
        return below;
    }
    let alpha = cover + below[3] - scaled(below[3], cover);
    let channel = |at: usize| below[at] + (above[at] - below[at]) * cover / alpha;
    [channel(0), channel(1), channel(2), alpha]
}

/// The colour that a mode makes of two, with the alpha of the upper one.
fn mixed(below: Pixel, above: Pixel, mode: BlendMode) -> Pixel {
    let [lower, upper] =
        [below, above].map(|pixel| [0, 1, 2].map(|at| f64::from(pixel[at]) / 255.0));
    let colour = match mode {
        BlendMode::Hue => {
            with_luminosity(with_saturation(upper, saturation(lower)), luminosity(lower))
        }
        BlendMode::Saturation => {
            with_luminosity(with_saturation(lower, saturation(upper)), luminosity(lower))
        }
        BlendMode::Color => with_luminosity(upper, luminosity(lower)),
        BlendMode::Luminosity => with_luminosity(lower, luminosity(upper)),
        _ => {
            let [red, green, blue] = [0, 1, 2].map(|at| mixed_channel(below[at], above[at], mode));
            return [red, green, blue, above[3]];
        }
    };
    let [red, green, blue] = colour.map(|channel| (channel * 255.0) as i32);
    [red, green, blue, above[3]]
}

fn mixed_channel(below: i32, above: i32, mode: BlendMode) -> i32 {
    let screen = |first: i32, second: i32| first + second - scaled(first, second);
    let hard_light = |base: i32, light: i32| {
        if light < 128 { scaled(base, 2 * light) } else { screen(base, 2 * light - 255) }
    };
    let divided = |value: i32, divisor: i32| match value {
        0 => 0,
        _ if value >= divisor => 255,
        _ => (value * 255 + divisor / 2) / divisor,
    };
    match mode {
        BlendMode::Multiply => scaled(below, above),
        BlendMode::Screen => screen(below, above),
        BlendMode::Overlay => hard_light(above, below),
        BlendMode::Darken => below.min(above),
        BlendMode::Lighten => below.max(above),
        BlendMode::ColorDodge => divided(below, 255 - above),
        BlendMode::ColorBurn => 255 - divided(255 - below, above),
        BlendMode::HardLight => hard_light(below, above),
        BlendMode::SoftLight => soft_light(f64::from(below) / 255.0, f64::from(above) / 255.0),
        BlendMode::Difference => (below - above).abs(),
        BlendMode::Exclusion => below + above - 2 * scaled(below, above),
        BlendMode::Addition => (below + above).min(255),
        BlendMode::Subtract => (below - above).max(0),
        BlendMode::Divide => divided(below, above),
        _ => above,
    }
}

fn soft_light(base: f64, light: f64) -> i32 {
    let lifted =
        if base <= 0.25 { ((16.0 * base - 12.0) * base + 4.0) * base } else { base.sqrt() };
    let reach = if light <= 0.5 { base * (1.0 - base) } else { lifted - base };
    ((base + (2.0 * light - 1.0) * reach) * 255.0 + 0.5) as i32
}

fn luminosity([red, green, blue]: [f64; 3]) -> f64 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

/// The lowest and the highest channel.
fn span([red, green, blue]: [f64; 3]) -> [f64; 2] {
    [red.min(green).min(blue), red.max(green).max(blue)]
}

fn saturation(colour: [f64; 3]) -> f64 {
    let [lowest, highest] = span(colour);
    highest - lowest
}

fn with_saturation(colour: [f64; 3], wanted: f64) -> [f64; 3] {
    let [lowest, highest] = span(colour);
    colour.map(|channel| match channel {
        _ if channel == lowest => 0.0,
        _ if channel == highest => wanted,
        _ => (channel - lowest) * wanted / (highest - lowest),
    })
}

/// A channel that would leave its range pulls all of them toward grey.
fn with_luminosity(colour: [f64; 3], wanted: f64) -> [f64; 3] {
    let shift = wanted - luminosity(colour);
    let mut colour = colour.map(|channel| channel + shift);
    let grey = luminosity(colour);
    let [lowest, highest] = span(colour);
    if lowest < 0.0 {
        colour = colour.map(|channel| grey + (channel - grey) * grey / (grey - lowest));
    }
    if highest > 1.0 {
        colour = colour.map(|channel| grey + (channel - grey) * (1.0 - grey) / (highest - grey));
    }
    colour
}
