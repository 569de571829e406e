//! Numbers the keys that many assets have, so that a change of the content leaves most numbers as they are.

use std::cmp::Reverse;

use foldhash::HashMap;

use crate::binary::LONGEST_SHARED_KEY;
use crate::{Key, Value};

/// Their numbers then take two bytes at most.
pub(super) const MOST_SHARED_KEYS: usize = 8192;
/// These take one.
const SHORT: usize = 64;
/// A rarer key is spelt out.
const FEWEST_USES: u32 = 3;
const MOST_COUNTED: usize = 1 << 20;

#[derive(Default)]
pub(super) struct KeyCounts(HashMap<Key, u32>);

impl KeyCounts {
    pub(super) fn add(&mut self, file: &Value) {
        file.visit(&mut |key, _| {
            let Some(key) =
                key.filter(|key| (1..=LONGEST_SHARED_KEY).contains(&key.written().len()))
            else {
                return true;
            };
            if let Some(count) = self.0.get_mut(key) {
                *count = count.saturating_add(1);
            } else if self.0.len() < MOST_COUNTED {
                self.0.insert(key.clone(), 1);
            }
            true
        });
    }

    /// A key's hash names a few numbers, and it gets the first that no commoner key has taken.
    /// The numbers that are left have empty keys.
    pub(super) fn into_table(self) -> Vec<Box<str>> {
        let mut keys: Vec<(Reverse<u32>, Key)> = self
            .0
            .into_iter()
            .filter(|(_, count)| *count >= FEWEST_USES)
            .map(|(key, count)| (Reverse(count.ilog2()), key))
            .collect();
        keys.sort_unstable();
        let mut table = vec![Box::<str>::default(); MOST_SHARED_KEYS];
        for (_, key) in keys {
            let hash = blake3::hash(key.written().as_bytes());
            let (pairs, _) = hash.as_bytes().as_chunks::<2>();
            let mut choices = pairs.iter().enumerate().map(|(choice, pair)| {
                let number = usize::from(u16::from_le_bytes(*pair));
                number % if choice < 4 { SHORT } else { MOST_SHARED_KEYS }
            });
            if let Some(free) = choices.find(|number| table[*number].is_empty()) {
                table[free] = key.written().into();
            }
        }
        while table.pop_if(|key| key.is_empty()).is_some() {}
        table
    }
}
