//! What can be done to the selected entities, from the World Explorer and the Scene View alike.

use asset_import::components::move_in_place;
use asset_registry::{AssetId, Database, FieldPath, Key, Object, Restructured, Result, Value};
use egui::{Context, Event, Modifiers, Ui};

use crate::Session;
use crate::dialogs::{Chooser, Dialog, TextForm};
use crate::grid::collections::{component_type, paste_component};
use crate::parts::{ENTITY, is_within, parent_of, value_at};
use crate::session::entity_of;

/// On the clipboard, this key has entities by their names.
const ENTITIES: &str = "entities";

pub(crate) struct Commands<'a> {
    pub(crate) database: &'a mut Database,
    pub(crate) session: &'a mut Session,
    pub(crate) scene: &'a AssetId,
}

pub(crate) fn parent_entity(child: &FieldPath) -> FieldPath {
    parent_of(&parent_of(child))
}

fn name_of(child: &FieldPath) -> &str {
    child.steps().last().map_or("", |step| step.text())
}

impl Commands<'_> {
    pub(crate) fn keys(&mut self, ui: &Ui) {
        let is_pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        if is_pressed(Modifiers::COMMAND, egui::Key::D) {
            self.duplicate();
        } else if is_pressed(Modifiers::COMMAND, egui::Key::A) {
            self.select_all();
        } else if is_pressed(Modifiers::NONE, egui::Key::Delete)
            || is_pressed(Modifiers::NONE, egui::Key::Backspace)
        {
            self.delete();
        } else if is_pressed(Modifiers::NONE, egui::Key::F2) {
            self.rename();
        }
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::Copy => self.copy(ui.ctx()),
                Event::Cut => {
                    self.copy(ui.ctx());
                    self.delete();
                }
                Event::Paste(text) => {
                    let beside = self.session.picked_children().last().map(parent_entity);
                    self.paste(&text, &beside.unwrap_or_default());
                }
                _ => {}
            }
        }
    }

    fn data(&mut self) -> Value {
        self.session.contents.data(self.database, self.scene).unwrap_or_default()
    }

    /// Makes one step of a change of each selected child, and selects what comes of them.
    fn restructure(
        &mut self,
        label: &str,
        children: &[FieldPath],
        change: impl Fn(&mut Database, &FieldPath) -> Result<Restructured>,
    ) {
        let warnings = self.session.warnings.clone();
        let one = |database: &mut Database, child| {
            let outcome = change(database, child)?;
            warnings.add(outcome.warnings);
            Ok(outcome.path)
        };
        let all = |database: &mut Database| {
            children.iter().map(|child| one(database, child)).collect::<Result<Vec<_>>>()
        };
        if let Some(paths) =
            self.session.edit(self.database, label, all).filter(|paths| !paths.is_empty())
        {
            self.session.pick(paths);
        }
    }

    fn select_all(&mut self) {
        let data = self.data();
        let names = data["children"].as_object().into_iter().flat_map(Object::names);
        self.session
            .pick(names.map(|name| FieldPath::default().join("children").join(name)).collect());
    }

    pub(crate) fn duplicate(&mut self) {
        let scene = self.scene;
        self.restructure("Duplicate", &self.session.picked_children(), |database, child| {
            database.duplicate_child(scene, child)
        });
    }

    /// With a component selected, that goes.
    pub(crate) fn delete(&mut self) {
        let scene = self.scene;
        let shown = self.session.subject.path.clone();
        if self.session.subject.ids == [scene.clone()] && entity_of(&shown) != shown {
            return self.remove_component(&shown);
        }
        let children = self.session.picked_children();
        let remove = |database: &mut Database| {
            children.iter().try_for_each(|child| database.remove_child(scene, child))
        };
        if !children.is_empty() && self.session.edit(self.database, "Delete", remove).is_some() {
            self.session.pick(Vec::new());
        }
    }

    pub(crate) fn remove_component(&mut self, component: &FieldPath) {
        let list = parent_of(component);
        let mut entries = value_at(&self.data(), &list).cloned().unwrap_or_default();
        let is_slot = list == entity_of(component).join("components");
        if is_slot
            && entries
                .as_object_mut()
                .and_then(|entries| entries.remove(name_of(component)))
                .is_some()
        {
            self.session.edit(self.database, "Remove Component", |database| {
                database.replace(self.scene, &list, entries)
            });
            self.session.pick(vec![entity_of(component)]);
        }
    }

    pub(crate) fn copy(&mut self, ctx: &Context) {
        let data = self.data();
        let mut entities = Object::new();
        let picked = self.session.picked_children();
        for child in &picked {
            let name = crate::parts::free_name(name_of(child), &entities.clone().into());
            entities.extend(value_at(&data, child).map(|entity| (Key::new(&name), entity.clone())));
        }
        let overrides = self.session.contents.overrides(self.database, self.scene);
        let mut relative = overrides.iter().filter(|found| found.relative.is_some());
        if relative.any(|found| picked.iter().any(|child| is_within(&found.path, child))) {
            self.session.say("Relative overrides are copied as fixed values. Duplicate keeps them");
        }
        if !entities.is_empty() {
            self.session.copy(ctx, format!("{:#}", Value::object([(ENTITIES, entities.into())])));
        }
    }

    /// Entities go under `parent`, and a component onto each selected entity.
    pub(crate) fn paste(&mut self, text: &str, parent: &FieldPath) {
        let scene = self.scene;
        let copied: Value = text.parse().unwrap_or_default();
        if component_type(&copied).is_some() {
            let targets = self.session.picked();
            let paste = |database: &mut Database| {
                targets.iter().try_for_each(|entity| {
                    paste_component(database, scene, &entity.join("components"), &copied)
                })
            };
            self.session.edit(self.database, "Paste Component", paste);
        } else if let Some(entities) = copied[ENTITIES].as_object() {
            let add = |database: &mut Database, (name, data): (&Key, &Value)| {
                database.add_child(scene, parent, name.text().unwrap_or_default(), data.clone())
            };
            let paste = |database: &mut Database| {
                entities.iter().map(|entity| add(database, entity)).collect::<Result<Vec<_>>>()
            };
            if let Some(paths) = self.session.edit(self.database, "Paste", paste) {
                self.session.pick(paths);
            }
        } else {
            self.session.say("The clipboard has no entities and no component");
        }
    }

    pub(crate) fn rename(&mut self) {
        let Some(child) = self.session.picked_children().pop() else { return };
        let scene = self.scene.clone();
        let warnings = self.session.warnings.clone();
        let old = name_of(&child).to_owned();
        let renamed = self.session.renamed_entity.clone();
        let rename = move |database: &mut Database, name: &str| {
            let outcome = database.rename_child(&scene, &child, name.trim())?;
            warnings.add(outcome.warnings);
            renamed.set(Some(outcome.path));
            Ok(())
        };
        self.session.dialogs.push(Dialog::Text(TextForm::line("Rename Entity", &old, rename)));
    }

    /// They stay where they are in the world.
    pub(crate) fn reparent(&mut self, children: &[FieldPath], parent: &FieldPath) {
        let scene = self.scene;
        self.restructure("Move", children, |database, child| {
            move_in_place(database, scene, child, parent)
        });
    }

    fn picked_instances(&mut self) -> Vec<FieldPath> {
        let data = self.data();
        let mut children = self.session.picked_children();
        children.retain(|child| {
            value_at(&data, child).is_some_and(|entity| crate::parts::instance_of(entity).is_some())
        });
        children
    }

    pub(crate) fn unpack(&mut self) {
        let scene = self.scene;
        let instances = self.picked_instances();
        self.restructure("Unpack", &instances, |database, child| {
            database.unpack_child(scene, child)
        });
    }

    pub(crate) fn replace(&mut self) {
        let scene = self.scene.clone();
        let children = self.session.picked_children();
        let warnings = self.session.warnings.clone();
        let replace = move |database: &mut Database, prefab: &str| {
            children.iter().try_for_each(|child| {
                database
                    .replace_child(&scene, child, prefab)
                    .map(|outcome| warnings.add(outcome.warnings))
            })
        };
        let is_prefab = |info: &asset_registry::AssetInfo| {
            info.type_name == ENTITY && !info.is_template && info.id != *self.scene
        };
        let chooser =
            Chooser::of_assets("Replace Prefab", self.database, self.session, is_prefab, replace);
        self.session.dialogs.push(Dialog::Choose(chooser));
    }
}
