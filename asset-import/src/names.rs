//! Names that are unique in their list.

use std::collections::{HashMap, HashSet};

/// Gives each name once, and then with " #1", " #2" and so on.
#[derive(Default)]
pub(crate) struct UniqueNames {
    taken: HashSet<String>,
    /// The last number that each name got, so that many equal names take linear time.
    numbers: HashMap<String, usize>,
}

impl UniqueNames {
    pub(crate) fn besides(taken: impl Iterator<Item = String>) -> UniqueNames {
        UniqueNames { taken: taken.collect(), numbers: HashMap::new() }
    }

    pub(crate) fn give(&mut self, name: &str) -> String {
        let mut unique = name.to_owned();
        while !self.taken.insert(unique.clone()) {
            let number = self.numbers.entry(name.to_owned()).or_default();
            *number += 1;
            unique = format!("{name} #{number}");
        }
        unique
    }
}
