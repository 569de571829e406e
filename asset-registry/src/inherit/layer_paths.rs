//! Finds and moves what a layer says about one place.

use asset_core::__private::{key_for, marker};

use super::keyed::{key_field, key_of};
use crate::{FieldPath, Key, MAX_DEPTH, Object, Step, Value};

/// Whether a path goes on into a value that the layer replaces, and that so owes nothing to a prototype.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    All,
    Overrides,
}

/// A child or a keyed item that has got another name or parent.
#[derive(Clone)]
pub(crate) struct Move {
    pub(crate) from: FieldPath,
    pub(crate) to: FieldPath,
}

fn unwrapped(layer: &mut Value, reach: Reach) -> Option<&mut Value> {
    match [marker::REPLACE, marker::VALUE, marker::SOME]
        .into_iter()
        .find(|key| layer.get(*key).is_some())
    {
        Some(wrapper) if wrapper == marker::REPLACE && reach == Reach::Overrides => None,
        Some(wrapper) => unwrapped(layer.get_mut(wrapper)?, reach),
        None => Some(layer),
    }
}

fn has_key(item: &Value, field: &str, name: &Step) -> bool {
    key_of(item, field).is_some_and(|key| key.text() == Some(name.text()))
}

fn member<'v>(holder: &'v mut Value, name: &Step) -> Option<&'v mut Value> {
    match key_field(holder).map(str::to_owned) {
        Some(field) => match holder.get_mut(marker::ITEMS)? {
            Value::List(items) => items.iter_mut().find(|item| has_key(item, &field, name)),
            _ => None,
        },
        None => {
            let key = holder.find_key(name)?;
            holder.get_mut(&key)
        }
    }
}

pub(crate) fn descend<'v>(
    layer: &'v mut Value,
    steps: &[Step],
    reach: Reach,
) -> Option<&'v mut Value> {
    steps
        .iter()
        .try_fold(unwrapped(layer, reach)?, |holder, step| unwrapped(member(holder, step)?, reach))
}

/// Like `descend` along the path of an entity or of its children, making what the layer lacks of it.
pub(crate) fn make_way<'v>(
    layer: &'v mut Value,
    steps: &[Step],
    reach: Reach,
) -> Option<&'v mut Value> {
    let mut place = unwrapped(layer, reach)?;
    for (depth, step) in steps.iter().enumerate() {
        let key = Key::new(step.text());
        if place.get(&key).is_none() {
            let is_entity = depth % 2 == 1;
            place
                .as_object_mut()?
                .insert(&key, Value::object(is_entity.then_some((marker::PATCH, true.into()))));
        }
        place = unwrapped(place.get_mut(&key)?, reach)?;
    }
    Some(place)
}

/// What a layer says about one child.
#[derive(Default)]
pub(crate) struct Mention {
    pub(crate) layer: Option<Value>,
    pub(crate) is_removed: bool,
}

impl Move {
    /// Brings the layer along. `may_go` can keep what it has at the old place from moving.
    pub(crate) fn apply(
        &self,
        layer: &mut Value,
        reach: Reach,
        may_go: fn(&Value) -> bool,
    ) -> Option<()> {
        let (written_name, old_parent) = self.from.steps().split_last()?;
        let (new_name, new_parent) = self.to.steps().split_last()?;
        let holder = descend(layer, old_parent, reach)?;
        // Under its own name stands an addition, to which the inherited one has given way.
        let aside = holder
            .get(marker::live::ASIDE)
            .and_then(|aside| aside.get(&Key::new(written_name.text())));
        let name = &match aside.filter(|_| reach == Reach::Overrides) {
            Some(other_name) => Step::from(other_name.as_str()?),
            None => written_name.clone(),
        };
        // The record may come from anyone, and must not nest a layer without bound.
        let room = MAX_DEPTH.checked_sub(self.to.steps().len())?;
        if member(holder, name).is_some_and(|own| !may_go(own) || own.is_deeper_than(room)) {
            return None;
        } else if old_parent == new_parent {
            return rename(holder, name, new_name);
        } else if descend(layer, self.to.steps(), reach).is_some() {
            return None;
        }
        let mention = take(descend(layer, old_parent, reach)?.as_object_mut()?, name);
        if put(layer, self.to.steps(), &mention, reach).is_none() {
            // The new parent is replaced here, so the override stays, to be reported as stale.
            return put(layer, self.from.steps(), &mention, reach);
        }
        prune(layer, old_parent);
        Some(())
    }

    /// Gives the new place a copy of what the layer says about the old one.
    pub(crate) fn copy(&self, layer: &mut Value) -> Option<()> {
        let (name, parent) = self.from.steps().split_last()?;
        let mut holder = descend(layer, parent, Reach::Overrides)?.as_object()?.clone();
        descend(layer, self.to.steps(), Reach::Overrides).is_none().then_some(())?;
        put(layer, self.to.steps(), &take(&mut holder, name), Reach::Overrides)
    }
}

fn rename(holder: &mut Value, old: &Step, new: &Step) -> Option<()> {
    if member(holder, new).is_some() {
        return None;
    }
    // A key keeps its kind.
    let rename_key = |key: &mut Value| {
        *key = match key {
            _ if key_for(key).text() != Some(old.text()) => return,
            Value::Id(_) => Value::Id(new.text().into()),
            Value::Number(_) => new.text().parse().unwrap_or_else(|_| new.text().into()),
            _ => new.text().into(),
        }
    };
    for listed in [marker::REMOVE, marker::ORDER] {
        if let Some(Value::List(keys)) = holder.get_mut(listed) {
            keys.iter_mut().for_each(rename_key);
        }
    }
    match key_field(holder).map(Key::new) {
        Some(field) => rename_key(unwrapped(member(holder, old)?, Reach::All)?.get_mut(&field)?),
        None => {
            holder.as_object_mut()?.rename(&Key::new(old.text()), &Key::new(new.text()));
        }
    }
    Some(())
}

fn take(children: &mut Object, name: &Step) -> Mention {
    let mut is_removed = false;
    if let Some(Value::List(names)) = children.get_mut(marker::REMOVE) {
        is_removed =
            names.extract_if(.., |listed| listed.as_str() == Some(name.text())).count() > 0;
        if names.is_empty() {
            children.remove(marker::REMOVE);
        }
    }
    Mention { layer: children.remove(&Key::new(name.text())), is_removed }
}

/// Makes the layer say that about the child at `path`.
pub(crate) fn put(layer: &mut Value, path: &[Step], mention: &Mention, reach: Reach) -> Option<()> {
    if mention.layer.is_none() && !mention.is_removed {
        return Some(());
    }
    let (name, parent) = path.split_last()?;
    let children = make_way(layer, parent, reach)?.as_object_mut()?;
    children.extend(mention.layer.clone().map(|child| (Key::new(name.text()), child)));
    if mention.is_removed {
        let listed = children.get(marker::REMOVE).and_then(Value::as_list).unwrap_or_default();
        let names: Value = listed.iter().cloned().chain([name.text().into()]).collect();
        children.insert(marker::REMOVE, names);
    }
    Some(())
}

/// Drops what `make_way` makes, where nothing is left in it.
fn prune(layer: &mut Value, steps: &[Step]) {
    for (depth, step) in steps.iter().enumerate().rev() {
        let Some(Value::Object(holder)) = descend(layer, &steps[..depth], Reach::All) else {
            return;
        };
        let is_entity = depth % 2 == 1;
        let idle = Value::object(is_entity.then_some((marker::PATCH, true.into())));
        if holder.get(&Key::new(step.text())) != Some(&idle) {
            return;
        }
        holder.remove(&Key::new(step.text()));
    }
}
