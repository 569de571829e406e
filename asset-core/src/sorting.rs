//! One sort for lists that are short or seldom sorted.
//!
//! The standard sorts are compiled again for each closure, which came to an eighth of the
//! database's code. This one sorts positions, so it is compiled once.

use std::cmp::Ordering;

/// Like `sort_by_cached_key`, it is stable and asks for each key once.
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl FnMut(&T) -> K) {
    if items.len() < 2 {
        return;
    }
    let keys: Vec<K> = items.iter().map(key).collect();
    for (left, right) in swaps(keys.len(), &|left, right| keys[left].cmp(&keys[right])) {
        items.swap(left, right);
    }
}

/// The swaps that put `count` items in order.
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut sources: Vec<usize> = (0..count).collect();
    sources.sort_by(|left, right| compare(*left, *right));
    let mut swaps = Vec::new();
    for start in 0..count {
        // The item from `start` is handed on around its cycle, and each place that it leaves is done.
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start {
                break;
            }
            swaps.push((place, source));
            place = source;
        }
    }
    swaps
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_short_list_is_sorted_as_the_standard_stable_sort_would() {
        for length in 0..=6 {
            for digits in 0..4_usize.pow(length) {
                let item = |place| (digits / 4_usize.pow(place) % 4, place);
                let mut ours: Vec<_> = (0..length).map(item).collect();
                let mut standard = ours.clone();
                super::sort_by_key(&mut ours, |(key, _)| *key);
                standard.sort_by_key(|(key, _)| *key);
                assert_eq!(ours, standard);
            }
        }
    }
}
