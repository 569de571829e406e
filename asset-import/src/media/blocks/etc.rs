//! From ETC2 and EAC back to pixels.
//!
//! A block is one big-endian number. It lists its pixels by columns, and these functions by rows.

/// The small and the large step away from the colour of half a block.
pub(crate) const STEPS: [[i32; 2]; 8] =
    [[2, 8], [5, 17], [9, 29], [13, 42], [18, 60], [24, 80], [33, 106], [47, 183]];

/// How far the modes T and H step away from their colours.
pub(crate) const DISTANCES: [i32; 8] = [3, 6, 11, 16, 23, 32, 41, 64];

/// The steps of EAC below its base. Each of those above is one shorter.
const STEPS_DOWN: [[i32; 4]; 16] = [
    [3, 6, 9, 15],
    [3, 7, 10, 13],
    [2, 5, 8, 13],
    [2, 4, 6, 13],
    [3, 6, 8, 12],
    [3, 7, 9, 11],
    [4, 7, 8, 11],
    [3, 5, 8, 11],
    [2, 6, 8, 10],
    [2, 5, 8, 10],
    [2, 4, 8, 10],
    [2, 5, 7, 10],
    [3, 4, 7, 10],
    [1, 2, 3, 10],
    [4, 6, 8, 9],
    [3, 5, 7, 9],
];

pub(crate) type Colour = [i32; 3];

/// ETC2 marks its further modes by a second colour that is out of range in one channel.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    Halves,
    T,
    H,
    Planar,
}

impl Mode {
    /// For a block whose second colour is relative to the first.
    pub(crate) fn of(block: u64) -> Mode {
        match second_colour(block).iter().position(|value| !(0..32).contains(value)) {
            Some(0) => Mode::T,
            Some(1) => Mode::H,
            Some(_) => Mode::Planar,
            None => Mode::Halves,
        }
    }
}

fn field(block: u64, lowest: u32, count: u32) -> i32 {
    (block >> lowest & ((1 << count) - 1)) as i32
}

/// From a value of 4 to 7 bits to one of 8.
pub(crate) fn widened(value: i32, bits: u32) -> i32 {
    value << (8 - bits) | value >> (2 * bits - 8)
}

pub(crate) fn stepped(colour: Colour, step: i32) -> Colour {
    colour.map(|value| (value + step).clamp(0, 255))
}

/// Where a block lists a pixel.
pub(crate) fn by_columns(pixel: usize) -> u32 {
    (pixel % 4 * 4 + pixel / 4) as u32
}

pub(crate) fn half_of(pixel: usize, is_flipped: bool) -> usize {
    if is_flipped { pixel / 8 } else { pixel % 4 / 2 }
}

pub(crate) fn half_palette(colour: Colour, [small, large]: [i32; 2]) -> [Colour; 4] {
    [small, large, -small, -large].map(|step| stepped(colour, step))
}

/// The palette of the mode T or H, from colours of 4 bits.
pub(crate) fn pair_palette(mode: Mode, colours: [Colour; 2], distance: usize) -> [Colour; 4] {
    let [first, second] = colours.map(|colour| colour.map(|value| widened(value, 4)));
    let step = DISTANCES[distance];
    let (above, below) = (stepped(second, step), stepped(second, -step));
    match mode {
        Mode::T => [first, above, second, below],
        _ => [stepped(first, step), stepped(first, -step), above, below],
    }
}

fn second_colour(block: u64) -> Colour {
    [56, 48, 40].map(|at| field(block, at + 3, 5) + (field(block, at, 3) ^ 4) - 4)
}

/// A block of colours. With `has_holes` it is of the format that has one bit of alpha.
pub(crate) fn colours(block: u64, has_holes: bool) -> [[u8; 4]; 16] {
    let bits = |lowest, count| field(block, lowest, count);
    // That format always has relative colours, and uses their flag to say that a block is opaque.
    let is_relative = has_holes || bits(33, 1) == 1;
    let is_opaque = !has_holes || bits(33, 1) == 1;
    let palettes = match if is_relative { Mode::of(block) } else { Mode::Halves } {
        Mode::Halves => halves(block, is_relative, is_opaque),
        Mode::T => {
            let first = [bits(59, 2) << 2 | bits(56, 2), bits(52, 4), bits(48, 4)];
            let second = [44, 40, 36].map(|at| bits(at, 4));
            let distance = bits(34, 2) << 1 | bits(32, 1);
            [pair_palette(Mode::T, [first, second], distance as usize); 2]
        }
        Mode::H => {
            let first =
                [bits(59, 4), bits(56, 3) << 1 | bits(52, 1), bits(51, 1) << 3 | bits(47, 3)];
            let second = [43, 39, 35].map(|at| bits(at, 4));
            let distance = bits(34, 1) << 2 | bits(32, 1) << 1 | i32::from(first >= second);
            [pair_palette(Mode::H, [first, second], distance as usize); 2]
        }
        Mode::Planar => return planar(block),
    };
    std::array::from_fn(|pixel| {
        let index = bits(16 + by_columns(pixel), 1) << 1 | bits(by_columns(pixel), 1);
        let [red, green, blue] = palettes[half_of(pixel, bits(32, 1) == 1)][index as usize];
        if index == 2 && !is_opaque { [0; 4] } else { [red as u8, green as u8, blue as u8, 255] }
    })
}

fn halves(block: u64, is_relative: bool, is_opaque: bool) -> [[Colour; 4]; 2] {
    let colour = |places: [u32; 3], bits| places.map(|at| widened(field(block, at, bits), bits));
    let colours = if is_relative {
        [colour([59, 51, 43], 5), second_colour(block).map(|value| widened(value, 5))]
    } else {
        [colour([60, 52, 44], 4), colour([56, 48, 40], 4)]
    };
    [(colours[0], 37), (colours[1], 34)].map(|(colour, at)| {
        let [small, large] = STEPS[field(block, at, 3) as usize];
        half_palette(colour, [if is_opaque { small } else { 0 }, large])
    })
}

fn planar(block: u64) -> [[u8; 4]; 16] {
    let bits = |lowest, count| field(block, lowest, count);
    let origin = [
        bits(57, 6),
        bits(56, 1) << 6 | bits(49, 6),
        bits(48, 1) << 5 | bits(43, 2) << 3 | bits(39, 3),
    ];
    let right = [bits(34, 5) << 1 | bits(32, 1), bits(25, 7), bits(19, 6)];
    let below = [bits(13, 6), bits(6, 7), bits(0, 6)];
    let [origin, right, below] = [origin, right, below]
        .map(|[red, green, blue]| [widened(red, 6), widened(green, 7), widened(blue, 6)]);
    std::array::from_fn(|pixel| {
        let (x, y) = (pixel as i32 % 4, pixel as i32 / 4);
        let value = |channel: usize| {
            let start = origin[channel];
            let sum = 4 * start + x * (right[channel] - start) + y * (below[channel] - start);
            ((sum + 2) >> 2).clamp(0, 255) as u8
        };
        [value(0), value(1), value(2), 255]
    })
}

pub(crate) fn eac_steps(table: usize) -> [i32; 8] {
    let down = STEPS_DOWN[table];
    std::array::from_fn(|index| if index < 4 { -down[index] } else { down[index - 4] - 1 })
}

fn chosen_steps(block: u64) -> [i32; 16] {
    let steps = eac_steps(field(block, 48, 4) as usize);
    std::array::from_fn(|pixel| steps[field(block, 45 - 3 * by_columns(pixel), 3) as usize])
}

/// A block of EAC that holds alpha.
pub(crate) fn alphas(block: u64) -> [u8; 16] {
    let (base, scale) = (field(block, 56, 8), field(block, 52, 4));
    chosen_steps(block).map(|step| (base + step * scale).clamp(0, 255) as u8)
}

/// A block of EAC that holds a channel of 11 bits, which are widened to 16.
pub(crate) fn numbers(block: u64) -> [u16; 16] {
    let (base, scale) = (8 * field(block, 56, 8) + 4, (8 * field(block, 52, 4)).max(1));
    chosen_steps(block).map(|step| {
        let value = (base + step * scale).clamp(0, 2047) as u16;
        value << 5 | value >> 6
    })
}
