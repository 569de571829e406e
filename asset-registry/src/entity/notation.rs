//! An entity in a file, where a slot's name stands for its `$type` and the prototype is a marker.

use std::collections::BTreeMap;

use asset_core::__private::{Fill, Notation, marker, receiver_mut};

use super::{COMPONENTS, Entity};
use crate::guard::guarded;
use crate::inherit::repeats_slot;
use crate::{Key, Object, Reflect, Value, ValueError};

pub(super) const NOTATION: Notation = Notation { write, read, slots: COMPONENTS };

fn prototype_field() -> Key {
    Key::new(marker::PROTOTYPE.written())
}

fn slots(entity: &mut Value) -> impl Iterator<Item = (&str, &mut Value)> {
    let components = entity.get_mut(COMPONENTS).and_then(Value::as_object_mut);
    let entries = components.into_iter().flat_map(Object::iter_mut);
    entries.filter_map(|(slot, component)| Some((slot.text()?, component)))
}

fn write(mut entity: Value) -> Value {
    if let Some(fields) = entity.as_object_mut() {
        fields.rename(&prototype_field(), marker::PROTOTYPE);
        fields.retain(|key, value| key != marker::PROTOTYPE || value.as_id().is_some());
    }
    for (slot, component) in slots(&mut entity) {
        if repeats_slot(component, slot) {
            component.as_object_mut().and_then(|fields| fields.remove(marker::TYPE));
        }
    }
    entity
}

fn read(target: &mut dyn Reflect, written: &Value, fill: Fill<'_>) -> Result<(), ValueError> {
    let mut data = written.clone();
    if let Some(fields) = data.as_object_mut() {
        // Only the marker is checked for missing prototypes and loops.
        fields.remove(&prototype_field());
        fields.rename(marker::PROTOTYPE, &prototype_field());
    }
    for (slot, component) in slots(&mut data) {
        match component {
            Value::Object(fields) if fields.contains(marker::TYPE) => {}
            Value::Object(fields) => drop(fields.insert(marker::TYPE, slot)),
            other => {
                *other =
                    Value::object([(marker::TYPE, slot.into()), (marker::VALUE, other.clone())]);
            }
        }
    }
    let entity: &mut Entity = receiver_mut(target);
    // Data that gives the children is a whole entity, so a link that it lacks is gone.
    if written.get(marker::PROTOTYPE).is_none() && written.get("children").is_some() {
        entity.prototype = None;
    }
    let types = |entity: &Entity| -> BTreeMap<_, _> {
        entity.components().map(|(slot, it)| (slot.to_owned(), it.descriptor().id())).collect()
    };
    let before = types(entity);
    fill(entity, &data)?;
    for (slot, _) in types(entity).into_iter().filter(|(slot, id)| before.get(slot) != Some(id)) {
        let Some(mut component) = entity.components.remove(&slot) else { continue };
        let outcome =
            guarded(component.descriptor(), "`on_attach`", || entity.announce(&mut *component));
        entity.components.insert(slot.clone(), component);
        outcome
            .map_err(|panic| ValueError::new(panic.message()).within(&*slot).within(COMPONENTS))?;
    }
    entity.settle();
    Ok(())
}
