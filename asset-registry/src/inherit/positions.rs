//! Remembers where the items of keyed lists are, for a caller that follows many paths through one value.

use std::cell::RefCell;

use foldhash::HashMap;

use super::keyed::key_of;
use crate::{Step, Value};

/// By the path of each list. It notices items that are appended, and must be told of other changes.
#[derive(Default)]
pub(crate) struct Positions(RefCell<HashMap<Vec<Step>, List>>);

#[derive(Default)]
struct List {
    length: usize,
    by_key: HashMap<String, usize>,
}

impl Positions {
    pub(super) fn find(
        &self,
        path: &[Step],
        items: &[Value],
        field: &str,
        key: &str,
    ) -> Option<usize> {
        let mut lists = self.0.borrow_mut();
        let list = lists.entry(path.to_vec()).or_default();
        for (index, item) in items.iter().enumerate().skip(list.length) {
            if let Some(text) = key_of(item, field).as_ref().and_then(|key| key.text()) {
                list.by_key.entry(text.to_owned()).or_insert(index);
            }
        }
        list.length = items.len();
        list.by_key.get(key).copied()
    }

    /// Forgets the lists at this path and below it.
    #[cfg(feature = "tables")]
    pub(crate) fn forget_under(&mut self, path: &[Step]) {
        self.0.get_mut().retain(|list, _| !list.starts_with(path));
    }
}
