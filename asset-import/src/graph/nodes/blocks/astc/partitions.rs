//! The ways in which ASTC can divide a block of 4 by 4 pixels in two.

use std::sync::LazyLock;

use super::super::clusters::Subset;

#[derive(Clone, Copy)]
pub(super) struct Partition {
    /// What a block names it by.
    pub(super) seed: u32,
    /// The pixels of the second part.
    pub(super) second: Subset,
}

/// Many seeds give the same division, or none.
static DISTINCT: LazyLock<Vec<Partition>> = LazyLock::new(|| {
    let unordered = |partition: &Partition| partition.second.min(!partition.second);
    let mut all: Vec<_> = (0..1024).map(Partition::of).collect();
    all.retain(|partition| unordered(partition) != 0);
    all.sort_by_key(unordered);
    all.dedup_by_key(|partition| unordered(partition));
    all
});

impl Partition {
    /// The `count` that differ from `wanted` in the fewest pixels.
    pub(super) fn nearest(wanted: Subset, count: usize) -> impl Iterator<Item = Partition> {
        let with_misses = move |misses: u32| {
            DISTINCT.iter().copied().filter(move |partition| {
                let differing = (partition.second ^ wanted).count_ones();
                differing.min(16 - differing) == misses
            })
        };
        (0..=8).flat_map(with_misses).take(count)
    }

    /// The specification's "partition pattern generation", for two parts of a small, flat block.
    fn of(seed: u32) -> Partition {
        let random = hashed(seed + 1024);
        let shift = if seed & 2 == 0 { 5 } else { 4 };
        let shifts = if seed & 1 == 0 { [5, shift] } else { [shift, 5] };
        let slopes: [u32; 4] =
            std::array::from_fn(|place| (random >> (4 * place) & 15).pow(2) >> shifts[place % 2]);
        let mut second = 0;
        for pixel in 0..16 {
            let (x, y) = (pixel % 4 * 2, pixel / 4 * 2);
            let of_first = (slopes[0] * x + slopes[1] * y + (random >> 14)) & 63;
            let of_second = (slopes[2] * x + slopes[3] * y + (random >> 10)) & 63;
            second |= Subset::from(of_second > of_first) << pixel;
        }
        Partition { seed, second }
    }
}

fn hashed(mut number: u32) -> u32 {
    number ^= number >> 15;
    number = number.wrapping_mul(0xEEDE_0891);
    number ^= number >> 5;
    number = number.wrapping_add(number << 16);
    number ^= number >> 7;
    number ^= number >> 3;
    number ^= number << 6;
    number ^ number >> 17
}
