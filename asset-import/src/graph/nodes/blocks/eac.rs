//! To EAC, which holds one channel as a base and eight steps away from it.

use super::Quality;
use super::clusters::Block;
use crate::media::blocks::etc::{by_columns, eac_steps};

/// The only table with a step of nothing.
const FLAT_TABLE: usize = 13;

pub(super) fn encode(block: &Block, channel: usize, quality: Quality) -> [u8; 8] {
    let values = block.map(|pixel| i32::from(pixel[channel]));
    let lowest = values.into_iter().fold(255, i32::min);
    let highest = values.into_iter().fold(0, i32::max);
    // That table has every step from -3 to 2.
    if highest - lowest <= 5 {
        return attempt(&values, (lowest + 3).min(255), 1, FLAT_TABLE).1.to_be_bytes();
    }
    let (scale_reach, base_reach) = match quality {
        Quality::Fast => (0, 0),
        Quality::Good => (1, 1),
        Quality::Best => (1, 4),
    };
    let mut best = (i32::MAX, 0);
    for table in 0..16 {
        let [.., down, _, _, _, up] = eac_steps(table);
        let fitting = (highest - lowest + (up - down) / 2) / (up - down);
        for scale in (fitting - scale_reach).clamp(1, 15)..=(fitting + scale_reach).clamp(1, 15) {
            let middle = (lowest + highest - (up + down) * scale + 1) / 2;
            for base in middle - base_reach..=middle + base_reach {
                best = best.min(attempt(&values, base.clamp(0, 255), scale, table));
            }
        }
    }
    best.1.to_be_bytes()
}

/// The squared error, and the block.
fn attempt(values: &[i32; 16], base: i32, scale: i32, table: usize) -> (i32, u64) {
    let palette = eac_steps(table).map(|step| (base + step * scale).clamp(0, 255));
    let mut block = (base as u64) << 56 | (scale as u64) << 52 | (table as u64) << 48;
    let mut error = 0;
    for (pixel, value) in values.iter().enumerate() {
        // With the index in its lowest bits, the least number names the nearest entry.
        let ranked = (0..8).map(|index| (palette[index] - value).pow(2) << 3 | index as i32);
        let nearest = ranked.fold(i32::MAX, i32::min);
        error += nearest >> 3;
        block |= ((nearest & 7) as u64) << (45 - 3 * by_columns(pixel));
    }
    (error, block)
}
