//! The data of assets that panels have asked for, kept until it changes.

use std::collections::HashMap;
use std::rc::Rc;

use asset_registry::{AssetId, Change, Database, Override, Result, Value};

use super::LocalEdit;
use crate::parts::{is_within, value_at};

/// Past this many, all are read anew.
const MOST_KEPT: usize = 200_000;

#[derive(Default)]
pub(crate) struct Contents {
    data: HashMap<AssetId, Value>,
    overrides: HashMap<AssetId, Rc<Vec<Override>>>,
}

impl Contents {
    pub(super) fn follow(&mut self, changes: &[Change], edit: Option<&LocalEdit>) {
        let data = edit.and_then(|edit| data_after(self.data.remove(&edit.scene)?, edit));
        let overrides =
            edit.and_then(|edit| overrides_after(self.overrides.remove(&edit.scene)?, edit));
        changes.iter().for_each(|change| self.note(change));
        if let Some(LocalEdit { scene, .. }) = edit {
            self.data.extend(data.map(|data| (scene.clone(), data)));
            self.overrides.extend(overrides.map(|overrides| (scene.clone(), overrides)));
        }
    }

    fn note(&mut self, change: &Change) {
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

    pub(crate) fn overrides(&mut self, database: &Database, id: &AssetId) -> Rc<Vec<Override>> {
        let read = || database.overrides(id).unwrap_or_default().into();
        Rc::clone(self.overrides.entry(id.clone()).or_insert_with(read))
    }
}

fn data_after(mut data: Value, edit: &LocalEdit) -> Option<Value> {
    for entity in &edit.entities {
        let narrowed = entity.narrowed.data(&edit.scene).ok()?;
        let mut steps = entity.path.steps().iter();
        let place = steps.try_fold(&mut data, |value, step| value.step_mut(step).ok())?;
        place.clone_from(value_at(&narrowed, &entity.path)?);
    }
    Some(data)
}

fn overrides_after(mut all: Rc<Vec<Override>>, edit: &LocalEdit) -> Option<Rc<Vec<Override>>> {
    let list = Rc::make_mut(&mut all);
    for entity in &edit.entities {
        let is_own = |found: &Override| is_within(&found.path, &entity.path);
        let new = entity.narrowed.overrides(&edit.scene).ok()?.into_iter().filter(is_own);
        // They are in the order of the file, in which those of one entity stand together.
        let start = list.iter().position(is_own).unwrap_or(list.len());
        let count = list[start..].iter().take_while(|found| is_own(found)).count();
        list.splice(start..start + count, new);
    }
    Some(all)
}
