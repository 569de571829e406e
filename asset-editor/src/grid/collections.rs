//! Adds, removes and reorders in lists, sets and maps.

use std::collections::HashMap;

use asset_registry::__private::key_for;
use asset_registry::metadata::Shape;
use asset_registry::{AssetId, Database, Error, ErrorKind, FieldPath, Key, Result, Value, reflect};
use egui::Ui;

use super::Grid;
use super::widgets::note;
use crate::dialogs::{Chooser, Dialog, TextForm};
use crate::parts::{free_name, written_at};
use crate::place::{Form, Place, Position};
use crate::rows::icon_button;

/// A new polymorphic value, after its `init` if the type is linked.
pub(crate) fn new_of_type(database: &Database, name: &str) -> Result<Value> {
    let registry = database.registry();
    let data = match registry.is_linked(name) {
        true => Some(reflect::to_value(&*registry.create(name)?)?),
        false => registry.require(name)?.default.clone(),
    };
    Ok(registry.tagged(name, &data.ok_or_else(no_default)?))
}

pub(crate) fn component_type(copied: &Value) -> Option<&str> {
    copied.get(asset_registry::__private::marker::TYPE)?.as_str()
}

/// It takes the place of the component in its type's slot, if there is one.
pub(crate) fn paste_component(
    database: &mut Database,
    id: &AssetId,
    list: &FieldPath,
    copied: &Value,
) -> Result<()> {
    let path = list.join(component_type(copied).unwrap_or_default());
    database.replace(id, &path, written_at(&path, copied.clone()))
}

fn no_default() -> Error {
    Error::new(ErrorKind::Invalid, "its type has no default; use Edit as JSON")
}

/// A key or a set's member, as it was typed.
fn typed(shape: &Shape, text: &str) -> Value {
    match shape {
        Shape::Text | Shape::Path | Shape::Char => text.into(),
        Shape::Id | Shape::Reference { .. } => Value::Id(text.trim().into()),
        _ => text.parse().unwrap_or_else(|_| text.into()),
    }
}

fn insert(whole: &mut Value, key: &Key, value: Value) -> Result<()> {
    match whole.as_object_mut() {
        Some(entries) if entries.contains(key) => {
            Err(Error::new(ErrorKind::Duplicate, format!("there is a `{}` already", key.written())))
        }
        Some(entries) => {
            entries.insert(key, value);
            Ok(())
        }
        None => Ok(()),
    }
}

/// Two items of a list, or two entries of an ordered map.
fn swap(whole: &mut Value, one: usize, other: usize) {
    match whole {
        Value::List(items) if items.len() > one.max(other) => items.swap(one, other),
        Value::Object(entries) if entries.names().count() > one.max(other) => {
            let mut names: Vec<Key> = entries.names().cloned().collect();
            names.swap(one, other);
            let places: HashMap<Key, usize> = names.into_iter().zip(0..).collect();
            entries.sort_by_key(|key| places.get(key).copied());
        }
        _ => {}
    }
}

/// In a keyed list the item gets a key that is free.
fn append(whole: &mut Value, key: Option<&str>, mut item: Value) -> Result<()> {
    let Value::List(items) = whole else { return Ok(()) };
    if let Some((key, own)) = key.and_then(|key| Some((key, item.get_mut(key)?))) {
        let start = own.as_str().map(|it| if it.is_empty() { "new" } else { it }.to_owned());
        let candidate = |number: usize| match &start {
            Some(text) if number == 0 => text.as_str().into(),
            Some(text) => format!("{text} {}", number + 1).into(),
            None => Value::from(number),
        };
        let is_free = |candidate: &Value| items.iter().all(|it| it[key] != *candidate);
        if start.is_some() || (own.as_number().is_some() && !is_free(own)) {
            *own = (0..).map(candidate).find(is_free).unwrap_or_default();
        }
    }
    items.push(item);
    Ok(())
}

impl<'a> Grid<'a> {
    pub(super) fn collection(&mut self, ui: &mut Ui, place: &Place<'a>, form: &Form<'a>) {
        let count = place.child_count(self.registry);
        if !place.is_read_only
            && icon_button(ui, "➕", &format!("Add to {}", self.name_of(place)), "Add one")
                .clicked()
        {
            self.add(place, form);
        }
        note(
            ui,
            match count {
                _ if place.is_mixed() => "These differ".to_owned(),
                0 => "Empty".to_owned(),
                1 => "1 item".to_owned(),
                _ => format!("{count} items"),
            },
        );
    }

    fn add(&mut self, place: &Place<'a>, form: &Form<'a>) {
        let (setter, olds, key) =
            (self.setter(place), place.values(), place.field.and_then(|it| it.key.clone()));
        let dialog = match form {
            Form::List { item: Shape::Polymorphic { bound }, .. }
            | Form::Map { key: Shape::Text, item: Shape::Polymorphic { bound } } => {
                let add = move |db: &mut Database, name: &str| {
                    let new = new_of_type(db, name)?;
                    setter.change(db, &olds, |whole| match whole {
                        Value::List(_) => append(whole, key.as_deref(), new.clone()),
                        _ => {
                            let key = free_name(name, whole);
                            insert(
                                whole,
                                &Key::new(&key),
                                written_at(&setter.path.join(&*key), new.clone()),
                            )
                        }
                    })
                };
                Dialog::Choose(match place.has_slots {
                    true => Chooser::of_components(self.registry, add),
                    false => Chooser::of_types("Add Item", self.registry.implementors(bound), add),
                })
            }
            Form::List { item, is_set: false } => {
                let like_last = place
                    .value
                    .as_list()
                    .and_then(<[Value]>::last)
                    .filter(|_| matches!(item, Shape::Value | Shape::Opaque));
                let new = like_last.cloned().or(self.start_value(place, item));
                return self.change(place, "Add Item", |whole| {
                    append(whole, key.as_deref(), new.clone().ok_or_else(no_default)?)
                });
            }
            Form::List { item, .. } => {
                let item = item.clone();
                Dialog::Text(TextForm::line("Add Member", "", move |db, text| {
                    setter.change(db, &olds, |whole| append(whole, None, typed(&item, text)))
                }))
            }
            Form::Map { key, item } => {
                let (key, new) = (key.clone(), self.start_value(place, item));
                let add = move |db: &mut Database, text: &str| {
                    setter.change(db, &olds, |whole| {
                        insert(
                            whole,
                            &key_for(&typed(&key, text)),
                            new.clone().ok_or_else(no_default)?,
                        )
                    })
                };
                Dialog::Text(TextForm::line("Add Entry", "", add))
            }
            _ => return,
        };
        self.session.dialogs.push(dialog);
    }

    /// From right to left.
    pub(super) fn item_buttons(&mut self, ui: &mut Ui, place: &Place<'a>, parent: &Place<'a>) {
        if place.position == Position::Fixed || parent.is_read_only {
            return;
        }
        let name = self.name_of(place);
        if icon_button(ui, "✖", &format!("Remove {name}"), "Remove it").clicked() {
            let remove = |whole: &mut Value| {
                match (&place.position, whole) {
                    (Position::Item { index, .. }, Value::List(items)) if *index < items.len() => {
                        drop(items.remove(*index))
                    }
                    (Position::Entry(key), Value::Object(entries)) => drop(entries.remove(key)),
                    _ => {}
                }
                Ok(())
            };
            self.change(parent, "Remove Item", remove);
        }
        let ordered = parent.value.as_object().filter(|entries| entries.is_ordered());
        let (index, count) = &match (&place.position, parent.form(self.registry), ordered) {
            (Position::Item { index, count }, Form::List { is_set: false, .. }, _) => {
                (*index, *count)
            }
            (Position::Entry(key), _, Some(entries)) => {
                (entries.names().take_while(|own| *own != key).count(), entries.names().count())
            }
            _ => return,
        };
        for (glyph, way, other) in [
            ("⏷", "down", Some(index + 1).filter(|it| it < count)),
            ("⏶", "up", index.checked_sub(1)),
        ] {
            let button = ui.add_enabled_ui(other.is_some(), |ui| {
                icon_button(ui, glyph, &format!("Move {name} {way}"), &format!("Move it {way}"))
            });
            if let Some(other) = other.filter(|_| button.inner.clicked()) {
                let swap = |whole: &mut Value| {
                    swap(whole, *index, other);
                    Ok(())
                };
                self.change(parent, "Move Item", swap);
            }
        }
    }

    /// Most maps are kept in order of key, so this is also how their entries are reordered.
    pub(super) fn rename_key(&mut self, place: &Place<'a>, parent: &Place<'a>, old: &Key) {
        let Form::Map { key, .. } = parent.form(self.registry) else { return };
        let (setter, olds, old, slot) =
            (self.setter(parent), parent.values(), old.clone(), place.tag.clone());
        let rename = move |db: &mut Database, text: &str| {
            let registry = db.registry().clone();
            setter.change(db, &olds, |whole| {
                let new = key_for(&typed(&key, text));
                if whole.as_object_mut().is_some_and(|it| it.is_ordered() && it.rename(&old, &new))
                {
                    return Ok(());
                }
                match whole.as_object_mut().and_then(|it| it.remove(&old)) {
                    // In another slot a component must say its type.
                    Some(value) => {
                        let lacks_type =
                            value.get(asset_registry::__private::marker::TYPE).is_none();
                        let value = slot
                            .as_ref()
                            .filter(|_| lacks_type)
                            .map_or(value.clone(), |it| registry.tagged(it, &value));
                        insert(whole, &new, value)
                    }
                    None => Ok(()),
                }
            })
        };
        self.session.dialogs.push(Dialog::Text(TextForm::line("Rename Key", &place.label, rename)));
    }
}
