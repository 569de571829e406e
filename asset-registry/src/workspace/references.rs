//! Replaces every use of one asset with another.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Workspace;
use crate::resolve::references::Purpose;
use crate::{AssetId, Error, ErrorKind, Key, Problem, Result, Value};

impl Workspace {
    pub(crate) fn replace_references(
        &mut self,
        old: &AssetId,
        new: &AssetId,
    ) -> Result<Vec<Problem>> {
        self.resolver.info(new)?;
        if old == new {
            return Ok(Vec::new());
        }
        let users = self.survey().resolver.dependents(&BTreeSet::from([old.clone()]));
        self.transaction("Replace References", |workspace| {
            let mut left = Vec::new();
            for user in users.iter().filter(|user| *user != new) {
                let outcome = workspace
                    .transaction("", |workspace| workspace.replace_in(user.as_str(), old, new));
                let cause = match outcome {
                    Err(cause) if cause.kind() == ErrorKind::WrongType => return Err(cause),
                    Err(cause) => cause,
                    Ok(())
                        if workspace
                            .resolver
                            .dependencies_for(user.as_str(), Purpose::Project)?
                            .contains(old) =>
                    {
                        let cause = "that comes from its importer, its type or its serde code";
                        workspace.resolver.blame(Error::new(ErrorKind::InUse, cause), user.as_str())
                    }
                    Ok(()) => continue,
                };
                left.push(Problem::warning(
                    cause.leading_to(&format!("`{user}` still uses `{old}`: ")),
                ));
            }
            if workspace.snapshot().roots().contains(old) {
                workspace.remove_root(old)?;
                workspace.add_root(new)?;
            }
            Ok(left)
        })
    }

    fn replace_in(&mut self, user: &str, old: &AssetId, new: &AssetId) -> Result<()> {
        let mut prototypes = self.resolver.document(user)?.header.prototypes.clone();
        if prototypes.contains(old) {
            prototypes.retain(|id| id != new);
            prototypes.iter_mut().filter(|id| *id == old).for_each(|id| id.clone_from(new));
            self.reparent(user, &prototypes)?;
        }
        let asset = Arc::clone(self.resolver.resolve(user)?);
        let mut layer = asset.layers.own.clone();
        layer.iter_mut().try_for_each(|layer| replace_id(layer, old, new))?;
        self.store(&asset, layer)
    }
}

fn replace_id(value: &mut Value, old: &AssetId, new: &AssetId) -> Result<()> {
    match value {
        Value::Id(id) if id == old => id.clone_from(new),
        Value::List(items) => items.iter_mut().try_for_each(|item| replace_id(item, old, new))?,
        Value::Object(object) => {
            let [old_key, new_key] = [old, new].map(|id| Key::for_id(id.as_str()));
            if object.contains(&old_key) && object.contains(&new_key) {
                return Err(Error::new(ErrorKind::Duplicate, "a map has both as keys"));
            }
            object.rename(&old_key, &new_key);
            object.iter_mut().try_for_each(|(_, inner)| replace_id(inner, old, new))?;
        }
        _ => {}
    }
    Ok(())
}
