//! Children that were made from a prototype which has been edited since.

use super::Resolver;
use super::typed::saved_form;
use crate::entity::CHILDREN;
use crate::inherit::rebased;
use crate::{Asset, Entity, Key, Result, Value};

impl Resolver {
    /// The saved form of a value, in which such children have today's prototype with their own changes.
    pub(crate) fn saved_form_of_today(&self, value: &dyn Asset) -> Result<Value> {
        let mut saved = saved_form(value)?;
        if let Some(entity) = value.cast::<Entity>().filter(|entity| entity.has_spawns()) {
            self.update_spawns(entity, &mut saved)?;
        }
        Ok(saved)
    }

    fn update_spawns(&self, entity: &Entity, saved: &mut Value) -> Result<()> {
        for (name, child) in entity.children() {
            let Some(saved) =
                saved.get_mut(CHILDREN).and_then(|children| children.get_mut(&Key::new(name)))
            else {
                continue;
            };
            self.update_spawns(child, saved)?;
            let today = child.instance_of().and_then(|id| self.resolve(id.as_str()).ok());
            let Some((then, today)) = child.spawned_from().zip(today) else { continue };
            if then.data != today.data {
                let old = saved_form(&*then.typed)?;
                let new = saved_form(self.any_typed(today)?)?;
                *saved = rebased(Some(&old), saved, Some(&new)).unwrap_or(new);
            }
        }
        Ok(())
    }
}
