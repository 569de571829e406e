//! A path, followed through data.

use asset_core::__private::marker;

use super::guide::{Content, Guide, merges_into};
use super::keyed::key_of;
use super::misspelt::no_such_field;
use super::positions::Positions;
use crate::metadata::{FieldInfo, Shape};
use crate::{Key, Step, Value, ValueError};

#[derive(Clone)]
enum Hop {
    Key(Key),
    Item(usize),
}

/// What the last step of a path may name that is not there yet.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum New {
    Nothing,
    /// Nothing, and nobody reads the error, so it need not search for a similar name.
    NothingAndNoHint,
    Entry,
    EntryOrItem,
}

/// The way to one place in a value.
#[derive(Clone)]
pub(crate) struct Route<'a> {
    hops: Vec<Hop>,
    /// The path under today's names, with keys rather than positions for keyed items.
    pub(crate) steps: Vec<Step>,
    pub(crate) guide: Guide<'a>,
    /// The key field, if the place is a keyed item.
    item_key: Option<&'a str>,
    /// Whether the place is the key field of a keyed item.
    is_item_key: bool,
    /// The key field and the key, if the place is a keyed item that is yet to be added.
    new_key: Option<(&'a str, String)>,
    pub(crate) has_on_change: bool,
}

impl<'a> Route<'a> {
    /// With `may_add`, the last step may be a key that an object lacks.
    pub(crate) fn find(
        data: &Value,
        steps: &[Step],
        guide: Guide<'a>,
        may_add: bool,
    ) -> Result<Route<'a>, ValueError> {
        Route::follow(data, steps, guide, if may_add { New::Entry } else { New::Nothing }, None)
    }

    pub(crate) fn existing(data: &Value, steps: &[Step], guide: Guide<'a>) -> Option<Route<'a>> {
        Route::follow(data, steps, guide, New::NothingAndNoHint, None).ok()
    }

    /// The key field, if the place is an item of a keyed list.
    pub(crate) fn item_key(&self) -> Option<&'a str> {
        self.item_key
    }

    /// The last step may also be a key that a keyed list lacks, or the position after a list's end.
    pub(crate) fn to_set(
        data: &Value,
        steps: &[Step],
        guide: Guide<'a>,
    ) -> Result<Route<'a>, ValueError> {
        Route::follow(data, steps, guide, New::EntryOrItem, None)
    }

    pub(crate) fn follow(
        data: &Value,
        steps: &[Step],
        guide: Guide<'a>,
        new: New,
        positions: Option<&Positions>,
    ) -> Result<Route<'a>, ValueError> {
        let mut route = Route {
            hops: Vec::new(),
            steps: Vec::new(),
            guide,
            item_key: None,
            is_item_key: false,
            new_key: None,
            has_on_change: false,
        };
        let mut value = data;
        for (taken, step) in steps.iter().enumerate() {
            let applies = taken + 1 == steps.len() || new == New::NothingAndNoHint;
            let next = route.step(value, step, if applies { new } else { New::Nothing }, positions);
            value = next.map_err(|error| error.under(&steps[..taken]))?;
        }
        Ok(route)
    }

    fn step<'v>(
        &mut self,
        value: &'v Value,
        step: &Step,
        new: New,
        positions: Option<&Positions>,
    ) -> Result<&'v Value, ValueError> {
        let guide = self.guide;
        for wrapper in [marker::VALUE, marker::SOME] {
            if let Some(inner) = value.get(wrapper) {
                self.hops.push(Hop::Key(wrapper.clone()));
                self.guide = guide.entry(value, wrapper);
                return self.step(inner, step, new, positions);
            }
        }
        let outer_key = self.item_key.take();
        if let Value::List(items) = value {
            let field = guide.bare().key;
            let found = match positions.zip(field).filter(|_| step.position().is_none()) {
                Some((positions, field)) => positions.find(&self.steps, items, field, step.text()),
                None => position(items, step, guide),
            };
            let index = match found.filter(|index| *index < items.len()) {
                Some(index) => index,
                None if new == New::EntryOrItem && is_new_item(items, step, guide) => {
                    self.hops.push(Hop::Item(items.len()));
                    self.steps.push(step.clone());
                    self.new_key = field
                        .filter(|_| step.position().is_none())
                        .map(|it| (it, step.text().to_owned()));
                    (self.guide, self.item_key, self.is_item_key) =
                        (guide.item(items.len()), field, false);
                    return Ok(&Value::Null);
                }
                None if new == New::NothingAndNoHint => {
                    return Err(ValueError::new("no such item"));
                }
                None => return Err(no_item(items, step, guide, found)),
            };
            let key = field.and_then(|field| key_of(&items[index], field));
            self.hops.push(Hop::Item(index));
            self.steps.push(key.as_ref().map_or(index.into(), Step::from));
            (self.guide, self.item_key, self.is_item_key) = (guide.item(index), field, false);
            return Ok(&items[index]);
        }
        if let (Some(name), Content::Enum(_)) = (value.as_str(), guide.content(value)) {
            return Err(ValueError::new(format!(
                "the variant `{name}` has no field `{}` here",
                step.text()
            )));
        }
        let (key, fields) = (guide.key_named(value, step.text()), guide.fields(value));
        let is_field = fields.map(|fields| FieldInfo::find(fields, step.text()).is_some());
        // A path may leave out a flattened field, as serde's form does.
        let has_it = |field: &&FieldInfo| {
            field.is_flattened && value[&*field.name].get(step.text()).is_some()
        };
        if let Some(field) =
            fields.and_then(|all| all.iter().find(has_it)).filter(|_| is_field == Some(false))
        {
            let inner = self.step(value, &(&*field.name).into(), New::Nothing, positions)?;
            return self.step(inner, step, new, positions);
        }
        let key = match (value.get(&key), value.find_key(step), is_field) {
            (Some(_), ..) => key,
            (_, Some(found), _) => found,
            _ if new == New::NothingAndNoHint => return Err(ValueError::new("no such key")),
            (.., Some(false)) => {
                let owner = guide.type_info(value).map_or("", |info| &info.name);
                return Err(no_such_field(owner, fields.unwrap_or_default(), step.text(), guide));
            }
            _ if new != New::Nothing && value.as_object().is_some() => key,
            _ => value.key_at(step)?,
        };
        self.guide = guide.entry(value, &key);
        self.has_on_change |= self.guide.field.is_some_and(|field| field.has_on_change);
        self.is_item_key = outer_key.is_some() && outer_key == key.text();
        self.steps.push((&key).into());
        self.hops.push(Hop::Key(key.clone()));
        Ok(value.get(&key).unwrap_or(&Value::Null))
    }

    /// The way on through any `$value` or `$some` here, for which a path has no step.
    #[cfg(feature = "saves")]
    pub(crate) fn unwrapped(mut self, data: &Value) -> Route<'a> {
        while let Some(value) = self.get(data)
            && let Some(wrapper) =
                [marker::VALUE, marker::SOME].into_iter().find(|it| value.get(*it).is_some())
        {
            self.guide = self.guide.entry(value, wrapper);
            self.hops.push(Hop::Key(wrapper.clone()));
        }
        self
    }

    /// `given` with what the path has said already: a new item's key, or the field that a list is keyed by.
    pub(crate) fn spelt_out(&self, mut given: Value) -> Result<Value, ValueError> {
        let Some(object) = given.as_object_mut() else { return Ok(given) };
        let is_list_edit = [marker::ITEMS, marker::REMOVE, marker::ORDER]
            .into_iter()
            .any(|it| object.contains(it));
        if let Some(field) =
            self.guide.bare().key.filter(|_| is_list_edit && !object.contains(marker::KEY))
        {
            object.insert(marker::KEY, field);
        }
        let Some((field, text)) = &self.new_key else { return Ok(given) };
        let shape = self.guide.entry(&Value::Null, &Key::new(field)).bare().shape;
        let number = shape.integer_limits().and_then(|_| text.parse().ok());
        if !object.contains(*field) {
            object.insert(*field, number.unwrap_or_else(|| Value::from(&**text)));
        }
        match key_of(&given, field).is_some_and(|it| it.text().or(it.id()) == Some(text)) {
            true => Ok(given),
            false => {
                Err(ValueError::new(format!("a new item `{text}` needs that as its `{field}`")))
            }
        }
    }

    /// Whether a new value here may give a keyed item another key.
    #[cfg(feature = "tables")]
    pub(crate) fn may_change_a_key(&self) -> bool {
        self.is_item_key || self.item_key.is_some()
    }

    /// The value here in `data`, which has the structure that the route was found in.
    pub(crate) fn get<'v>(&self, data: &'v Value) -> Option<&'v Value> {
        self.hops.iter().try_fold(data, |value, hop| match hop {
            Hop::Key(key) => value.get(key),
            Hop::Item(index) => value.as_list()?.get(*index),
        })
    }

    /// `data`, in which the route was found, with `new` here.
    pub(crate) fn put(&self, data: &Value, new: Value) -> Value {
        let mut changed = data.clone();
        self.put_in_place(&mut changed, new);
        changed
    }

    pub(crate) fn put_in_place(&self, data: &mut Value, new: Value) {
        let place = self.hops.iter().try_fold(data, |value, hop| match (hop, value) {
            (Hop::Key(key), Value::Object(object)) => {
                if !object.contains(key) {
                    object.insert(key, Value::Null);
                }
                object.get_mut(key)
            }
            (Hop::Item(index), Value::List(items)) => {
                items.extend((*index == items.len()).then_some(Value::Null));
                items.get_mut(*index)
            }
            _ => None,
        });
        *place.expect("the route was found in this data") = new;
    }
}

fn is_new_item(items: &[Value], step: &Step, guide: Guide<'_>) -> bool {
    let guide = guide.bare();
    let can_grow = matches!(guide.shape, Shape::List { .. } | Shape::Set { .. } | Shape::Value);
    can_grow && step.position().map_or(guide.key.is_some(), |it| it == items.len())
}

/// What each item is called, where items have names.
fn item_names<'v>(items: &'v [Value], guide: Guide<'v>) -> impl Iterator<Item = Option<Key>> {
    let guide = guide.bare();
    items.iter().enumerate().map(move |(index, item)| match (guide.key, guide.shape) {
        (Some(field), _) => key_of(item, field),
        (_, Shape::Vector { labels, .. }) => labels.get(index).map(|label| Key::new(label)),
        _ => None,
    })
}

/// It may lie past the end.
fn position(items: &[Value], step: &Step, guide: Guide<'_>) -> Option<usize> {
    let is_it = |name: Option<Key>| name.is_some_and(|name| name.text() == Some(step.text()));
    let named = || item_names(items, guide).position(is_it);
    // In a list that is keyed by numbers, a key that is gone must not be taken for a position.
    let numbered = || step.index().filter(|_| guide.bare().key.is_none());
    step.position().or_else(named).or_else(numbered)
}

fn no_item(items: &[Value], step: &Step, guide: Guide<'_>, position: Option<usize>) -> ValueError {
    if let Some(index) = position {
        return ValueError::past_the_end(index, items.len());
    }
    let names: Vec<Key> = item_names(items, guide).flatten().collect();
    ValueError::no_such("the list", "item", step.text(), names.iter().filter_map(Key::text))
}

/// `after` with a stand-in wherever `given`, which was set at `route`, added a value or left it as it
/// is in `before`. Storing that first and `after` next makes those values overrides all the same.
pub(super) fn pinned(
    before: &Value,
    after: &Value,
    route: &Route<'_>,
    given: &Value,
    inherits: bool,
) -> Value {
    fn blur(
        old: Option<&Value>,
        new: &Value,
        given: &Value,
        key: Option<&str>,
        guide: Guide<'_>,
    ) -> Value {
        let is_whole = matches!(guide.content(new), Content::Whole);
        match (old, new) {
            (_, Value::Object(entries))
                if !is_whole && merges_into(given, old.unwrap_or(given)) =>
            {
                let entry = |(name, value): (&Key, &Value)| match given.get(name) {
                    Some(given) if name.text().is_some_and(|name| Some(name) != key) => (
                        name.clone(),
                        blur(
                            old.and_then(|it| it.get(name)),
                            value,
                            given,
                            None,
                            guide.entry(new, name),
                        ),
                    ),
                    _ => (name.clone(), value.clone()),
                };
                Value::Object(entries.iter().map(entry).collect())
            }
            // A list that is stored anew is stored plainly, which is only right if it must replace one.
            (_, Value::List(_)) if !guide.can_inherit || given.get(marker::ITEMS).is_some() => {
                new.clone()
            }
            _ if old.is_none_or(|old| old == new) => format!("not {}", new.summary()).into(),
            _ => new.clone(),
        }
    }
    let mut guide = route.guide;
    guide.can_inherit = inherits;
    match route.get(after).filter(|_| !route.is_item_key) {
        Some(new) => route.put(after, blur(route.get(before), new, given, route.item_key, guide)),
        None => after.clone(),
    }
}
