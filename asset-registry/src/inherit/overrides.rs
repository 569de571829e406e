//! Works out what an asset must store in order to resolve to a given value.

use std::collections::HashSet;

use asset_core::__private::{key_for, marker};

use super::additions::without_ended_clashes;
use super::adjusted::{adjusted, adjusting_keys};
use super::guide::{Content, Guide, TAGS, merges_into, same_tags};
use super::keyed;
use super::overlay::{is_partial, overlay};
use super::relative::{is_relative, still_appending};
use crate::{Key, Object, Step, Value};

/// The layer for which `overlay(inherited, layer)` is `desired`, or `None` if none is needed.
///
/// Whatever `previous`, the asset's layer so far, overrode stays overridden, and what is still
/// right in it is kept as it was written.
pub(crate) fn overrides(
    inherited: Option<&Value>,
    desired: &Value,
    previous: Option<&Value>,
    guide: Guide<'_>,
) -> Option<Value> {
    match previous.map(|previous| (previous, overlay(inherited, previous, guide.bases))) {
        Some((previous, now)) if now.as_ref().or(inherited) == Some(desired) => {
            return Some(previous.clone());
        }
        None if inherited == Some(desired) => return None,
        _ => {}
    }
    let special = previous.and_then(|previous| {
        still_appending(previous, inherited, desired)
            .or_else(|| over_adjusted(inherited, desired, previous, guide))
    });
    // Only `set` asks for a relative override, which it does by putting one in the data.
    if let Some(layer) = is_relative(desired).then(|| desired.clone()).or(special) {
        return Some(layer);
    }
    let guide = Guide { can_inherit: guide.can_inherit || inherited.is_some(), ..guide };
    let was_whole = previous.is_some_and(|previous| {
        !is_partial(previous)
            && keyed::key_field(previous).is_none()
            && !inherited.is_some_and(|it| merges_into(previous, it))
    });
    let base = inherited.filter(|_| !was_whole);
    let previous = previous.map(|previous| previous.get(marker::REPLACE).unwrap_or(previous));
    let layer = match desired {
        Value::Object(object) => {
            let is_whole = matches!(guide.content(desired), Content::Whole);
            let base = base
                .filter(|base| !is_whole && base.as_object().is_some() && same_tags(base, desired));
            // What overrode another kind of value says nothing about this one.
            let previous = previous.filter(|previous| {
                merges_into(previous, desired) && (base.is_some() || same_tags(previous, desired))
            });
            let layer =
                object_overrides(base.and_then(Value::as_object), desired, object, previous, guide);
            // Half of one leaf and half of another may be no value at all, whatever is inherited later.
            let must_replace = (is_whole && guide.can_inherit)
                || (base.is_none()
                    && inherited.is_some_and(|inherited| merges_into(&layer, inherited)));
            return Some(if must_replace {
                Value::object([(marker::REPLACE, layer)])
            } else {
                layer
            });
        }
        Value::List(items) => {
            // A list that someone wrote plainly stays plain, and so replaces what it inherits.
            let field = guide
                .bare()
                .key
                .filter(|_| previous.is_none_or(|it| keyed::key_field(it).is_some()));
            let base = base.and_then(Value::as_list).unwrap_or_default();
            let keyed = field
                .filter(|_| !was_whole)
                .and_then(|field| keyed::list_overrides(base, items, previous, field, guide));
            let earlier =
                |index| previous.and_then(Value::as_list).and_then(|earlier| earlier.get(index));
            let item = |(index, item)| {
                overrides(
                    None,
                    item,
                    earlier(index),
                    Guide { can_inherit: false, ..guide.item(index) },
                )
            };
            keyed.unwrap_or_else(|| items.iter().enumerate().filter_map(item).collect())
        }
        _ => desired.clone(),
    };
    Some(layer)
}

/// The layer, if `previous` adjusts what it inherits and can go on doing so.
fn over_adjusted(
    inherited: Option<&Value>,
    desired: &Value,
    previous: &Value,
    guide: Guide<'_>,
) -> Option<Value> {
    let previous = &without_ended_clashes(previous, desired);
    let base =
        adjusted(inherited, previous, guide.bases).filter(|base| same_tags(base, desired))?;
    let keys = adjusting_keys(previous);
    let mut plain = previous.clone();
    plain.as_object_mut()?.remove(*keys.last()?);
    let mut layer = overrides(Some(&base), desired, Some(&plain), guide)?;
    if let Some(object) = layer.as_object_mut().filter(|object| !object.contains(marker::REPLACE)) {
        object.extend(
            keys.iter().filter_map(|key| Some(((*key).clone(), previous.get(*key)?.clone()))),
        );
    }
    Some(layer)
}

fn object_overrides(
    base: Option<&Object>,
    desired: &Value,
    entries: &Object,
    previous: Option<&Value>,
    guide: Guide<'_>,
) -> Value {
    // With its tags, a partial override can tell when the base has become something else. One that
    // someone wrote without them stays so.
    let tags = previous.filter(|_| base.is_some()).unwrap_or(desired);
    let mut layer: Object =
        TAGS.iter().filter_map(|tag| Some(((*tag).clone(), tags.get(*tag)?.clone()))).collect();
    if base.is_some() && previous.map_or(guide.bare().is_optional || !layer.is_empty(), is_partial)
    {
        layer.insert(marker::PATCH, true);
        // It would only keep a prefab in use that has since been swapped out.
        if previous.is_none() {
            layer.remove(marker::PROTOTYPE);
        }
    }
    let base = base.or_else(|| guide.bases.of(desired)?.as_object());
    for (key, value) in entries.iter().filter(|(key, _)| !TAGS.contains(key)) {
        let earlier = previous.and_then(|previous| previous.get(key));
        let own = overrides(
            base.and_then(|base| base.get(key)),
            value,
            earlier,
            guide.entry(desired, key),
        );
        layer.extend(own.map(|own| (key.clone(), own)));
    }
    let is_gone = |key: &Key| !entries.contains(key) && base.is_none_or(|base| !base.contains(key));
    let earlier = previous.and_then(Value::as_object).into_iter().flat_map(Object::iter);
    for (key, value) in earlier.filter(|(_, value)| is_partial(value) || is_relative(value)) {
        if is_gone(key) {
            layer.insert(key, value.clone());
        }
    }

    let removed: Vec<&Key> =
        base.into_iter().flat_map(Object::keys).filter(|key| !entries.contains(*key)).collect();
    if removed.iter().any(|key| key.text().is_none()) {
        // `$remove` lists users' keys, so it cannot drop one of the notation.
        let guide = guide.with_bases(&super::bases::NO_BASES);
        return Value::object([(
            marker::REPLACE,
            object_overrides(None, desired, entries, None, guide),
        )]);
    }
    // A removal stays one while the prototype lacks the key.
    let mut names =
        previous.and_then(|it| it.get(marker::REMOVE)?.as_list()).unwrap_or_default().to_vec();
    names.retain(|name| desired.key_at(&Step::from(&key_for(name))).is_err());
    let listed: HashSet<Key> = names.iter().map(key_for).collect();
    let is_new =
        |name: &&str| !listed.contains(&Key::new(name)) && !listed.contains(&Key::for_id(name));
    names.extend(removed.iter().filter_map(|key| key.text()).filter(is_new).map(Value::from));
    if !names.is_empty() {
        layer.insert(marker::REMOVE, names);
    }
    if entries.is_ordered() {
        super::ordered::add_order(&mut layer, base, entries, previous);
    }
    layer.into()
}
