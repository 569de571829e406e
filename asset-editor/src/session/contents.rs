//! The data of assets that panels have asked for, kept until it changes.

use std::collections::HashMap;
use std::rc::Rc;

use asset_registry::{AssetId, Change, Database, Override, Result, Value};

/// Past this many, all are read anew.
const MOST_KEPT: usize = 200_000;

#[derive(Default)]
pub(crate) struct Contents {
    data: HashMap<AssetId, Value>,
    overrides: HashMap<AssetId, Rc<[Override]>>,
}

impl Contents {
    pub(super) fn note(&mut self, change: &Change) {
        match change {
            Change::Edited(id, _)
            | Change::Inherited(id)
            | Change::Removed(id)
            | Change::Added(id) => {
                self.data.remove(id);
                self.overrides.remove(id);
            }
            Change::Organised(_) => {}
            _ => *self = Contents::default(),
        }
    }

    pub(crate) fn has(&self, id: &AssetId) -> bool {
        self.data.contains_key(id)
    }

    pub(crate) fn data(&mut self, database: &Database, id: &AssetId) -> Result<Value> {
        if self.data.len() > MOST_KEPT {
            *self = Contents::default();
        }
        if !self.has(id) {
            self.data.insert(id.clone(), database.data(id)?);
        }
        Ok(self.data[id].clone())
    }

    pub(crate) fn overrides(&mut self, database: &Database, id: &AssetId) -> Rc<[Override]> {
        let read = || database.overrides(id).unwrap_or_default().into();
        Rc::clone(self.overrides.entry(id.clone()).or_insert_with(read))
    }
}
