//! The precisions in which ASTC stores the ends of its lines, and how it packs them.
//!
//! A code is some plain bits, and above those perhaps a digit in base 3 or 5.

use std::sync::LazyLock;

pub(super) struct Range {
    bits: u32,
    /// 1 if there is no digit.
    base: u32,
    /// For each byte, the nearest one that can be stored.
    nearest: [u8; 256],
    /// The code of each byte that can be stored.
    codes: [u8; 256],
}

/// From 256 values down to 16. No layout here leaves room for fewer.
static RANGES: LazyLock<Vec<Range>> = LazyLock::new(|| {
    let finer = (4..8).rev().flat_map(|bits| [(bits - 1, 3), (bits - 2, 5), (bits, 1)]);
    [(8, 1)].into_iter().chain(finer).map(|(bits, base)| Range::new(bits, base)).collect()
});

/// The bits for each group of digits, read as a number with the first digit lowest. The least of
/// several spellings ends in the zeros that an incomplete group leaves out.
static TRITS: LazyLock<Vec<u32>> = LazyLock::new(|| spellings(243, 256, trits_in));
static QUINTS: LazyLock<Vec<u32>> = LazyLock::new(|| spellings(125, 128, quints_in));

impl Range {
    /// A block does not state its range. It has the finest that fits.
    pub(super) fn fitting(count: u32, room: u32) -> &'static Range {
        let mut all = RANGES.iter();
        all.find(|range| range.length(count) <= room).expect("each layout has room for 16 values")
    }

    fn new(bits: u32, base: u32) -> Range {
        let values: Vec<u8> = (0..base << bits).map(|code| value_of(code, bits, base)).collect();
        let mut codes = [0; 256];
        for (code, value) in values.iter().enumerate() {
            codes[usize::from(*value)] = code as u8;
        }
        let nearest = std::array::from_fn(|byte| {
            let all = values.iter().copied();
            all.min_by_key(|value| value.abs_diff(byte as u8)).unwrap_or_default()
        });
        Range { bits, base, nearest, codes }
    }

    fn length(&self, count: u32) -> u32 {
        let digits = match self.base {
            3 => (8 * count).div_ceil(5),
            5 => (7 * count).div_ceil(3),
            _ => 0,
        };
        self.bits * count + digits
    }

    pub(super) fn rounded(&self, value: f32) -> u8 {
        self.nearest[usize::from((value + 0.5) as u8)]
    }

    /// The values must come from [`Range::rounded`].
    pub(super) fn packed(&self, values: &[u8]) -> u128 {
        // The bits of a group's digits are shared out after the plain bits of its members.
        let (shares, spellings): (&[u32], &[u32]) = match self.base {
            3 => (&[2, 2, 1, 2, 1], &TRITS),
            5 => (&[3, 2, 2], &QUINTS),
            _ => (&[0], &[0]),
        };
        let mut packed = 0;
        let mut length = 0;
        for group in values.chunks(shares.len()) {
            let codes = group.iter().map(|value| u32::from(self.codes[usize::from(*value)]));
            let number =
                codes.clone().rev().fold(0, |sum, code| sum * self.base + (code >> self.bits));
            let mut digits = spellings[number as usize];
            for (code, share) in codes.zip(shares) {
                let field = part(code, 0, self.bits) | part(digits, 0, *share) << self.bits;
                packed |= u128::from(field) << length;
                length += self.bits + share;
                digits >>= share;
            }
        }
        packed
    }
}

fn part(number: u32, lowest: u32, count: u32) -> u32 {
    number >> lowest & ((1 << count) - 1)
}

/// The specification's "endpoint unquantization".
fn value_of(code: u32, bits: u32, base: u32) -> u8 {
    if base == 1 {
        return (code << (8 - bits) | code >> (2 * bits - 8)) as u8;
    }
    let middle = part(code, 1, bits - 1);
    let (scale, offset) = match (base, bits) {
        (3, 3) => (44, middle << 7 | middle << 2 | middle),
        (3, 4) => (22, middle << 6 | middle),
        (3, 5) => (11, middle << 5 | middle >> 2),
        (3, _) => (5, middle << 4 | middle >> 4),
        (_, 2) => (54, middle << 8 | middle << 3 | middle << 2),
        (_, 3) => (26, middle << 7 | middle << 1 | middle >> 1),
        (_, 4) => (13, middle << 6 | middle >> 1),
        _ => (6, middle << 5 | middle >> 3),
    };
    let mirror = (code & 1) * 0x1FF;
    (mirror & 0x80 | (((code >> bits) * scale + offset) ^ mirror) >> 2) as u8
}

fn spellings(numbers: usize, patterns: u32, number_in: fn(u32) -> u32) -> Vec<u32> {
    let mut all = vec![0; numbers];
    for pattern in (0..patterns).rev() {
        all[number_in(pattern) as usize] = pattern;
    }
    all
}

/// Five digits in base 3, from 8 bits.
fn trits_in(bits: u32) -> u32 {
    let (rest, fourth, fifth) = match (part(bits, 2, 3), part(bits, 5, 2)) {
        (7, _) => (part(bits, 5, 3) << 2 | part(bits, 0, 2), 2, 2),
        (_, 3) => (part(bits, 0, 5), bits >> 7, 2),
        (_, fourth) => (part(bits, 0, 5), fourth, bits >> 7),
    };
    let [first, second, third] = match (part(rest, 0, 2), part(rest, 2, 2)) {
        (3, first) => [first.min(2), rest >> 4, 2],
        (first, 3) => [first, 2, 2],
        (first, second) => [first, second, rest >> 4],
    };
    first + 3 * second + 9 * third + 27 * fourth + 81 * fifth
}

/// Three digits in base 5, from 7 bits.
fn quints_in(bits: u32) -> u32 {
    let (rest, third) = match (part(bits, 1, 2), part(bits, 5, 2)) {
        (3, 0) => return 24 + 25 * if bits & 1 == 1 { 4 } else { part(bits, 3, 2) },
        (3, top) => (part(bits, 3, 2) << 3 | (3 - top) << 1 | bits & 1, 4),
        (_, third) => (part(bits, 0, 5), third),
    };
    let [first, second] = match part(rest, 0, 3) {
        5 => [rest >> 3, 4],
        first => [first, rest >> 3],
    };
    first + 5 * second + 25 * third
}
