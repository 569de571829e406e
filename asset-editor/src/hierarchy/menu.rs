//! The right-click menu of an entity or a component.

use std::collections::BTreeSet;

use asset_registry::{AssetId, Database, Entity, FieldPath, Value, reflect};
use egui::Ui;

use super::Commands;
use crate::Session;
use crate::actions::Owner;
use crate::dialogs::{Chooser, Dialog, Target};
use crate::explorer::menus::item;
use crate::grid::collections::new_of_type;
use crate::parts::{ENTITY, Part, free_name, value_at, written_at};

impl Commands<'_> {
    /// For the selection, of which `part` was clicked.
    pub(crate) fn menu(&mut self, ui: &mut Ui, part: &Part) {
        let registry = self.database.registry().clone();
        if part.type_name == ENTITY {
            self.adding(ui, &part.path);
            ui.separator();
            self.editing(ui, part);
        } else {
            if item(ui, "Copy Component", "", "") {
                self.session
                    .copy(ui.ctx(), format!("{:#}", registry.tagged(&part.type_name, &part.value)));
            }
            if item(ui, "Remove", "Del", "") {
                self.remove_component(&part.path);
            }
        }
        let components =
            if part.type_name == ENTITY { part.components(&registry) } else { vec![part.clone()] };
        for component in &components {
            let owner = Owner {
                ids: std::slice::from_ref(self.scene),
                path: &component.path,
                type_name: &component.type_name,
            };
            owner.menu(ui, self.database, self.session);
        }
    }

    fn adding(&mut self, ui: &mut Ui, entity: &FieldPath) {
        let scene = self.scene;
        if item(ui, "Add Child", "", "") {
            let add = |database: &mut Database| {
                database.add_child(scene, entity, "Entity", reflect::to_value(&Entity::new())?)
            };
            if let Some(path) = self.session.edit(self.database, "Add Child", add) {
                self.session.pick(vec![path]);
            }
        }
        if item(ui, "Add Component…", "", "") {
            let (scene, entities) = (scene.clone(), self.session.picked());
            let attach = move |database: &mut Database, type_name: &str| {
                entities.iter().try_for_each(|entity| attach(database, &scene, entity, type_name))
            };
            self.session
                .dialogs
                .push(Dialog::Choose(Chooser::of_components(self.database.registry(), attach)));
        }
        let groups = ui.menu_button("Add To Asset Database", |ui| self.groups(ui, entity));
        groups.response.accessible_name("Add To Asset Database");
    }

    fn groups(&mut self, ui: &mut Ui, entity: &FieldPath) {
        let catalogue = self.session.catalogue(self.database);
        let own = self.database.registry().find(ENTITY).and_then(|info| info.default_group.clone());
        let groups: BTreeSet<&String> =
            catalogue.folders.iter().filter(|folder| !folder.contains('/')).chain(&own).collect();
        for group in groups {
            if self.database.folder_takes(group, ENTITY)
                && ui.button(group).accessible_name(format!("Group {group}")).clicked()
            {
                let target = Target { folder: Some(group.clone()), ..Target::default() };
                make_prototype(self.database, self.session, self.scene, entity, &target);
            }
        }
    }

    fn editing(&mut self, ui: &mut Ui, part: &Part) {
        let is_child = !part.path.is_empty();
        if is_child && item(ui, "Duplicate", "Ctrl+D", "") {
            self.duplicate();
        }
        if is_child && item(ui, "Copy", "Ctrl+C", "") {
            self.copy(ui.ctx());
        }
        if let Some(text) = self.session.copied.clone()
            && item(ui, "Paste Into", "", "Entities become its children")
        {
            self.paste(&text, &part.path);
        }
        if is_child && item(ui, "Rename…", "F2", "") {
            self.rename();
        }
        if is_child && item(ui, "Delete", "Del", "") {
            self.delete();
        }
        if let Some(prefab) = part.instance_of().filter(|_| is_child) {
            ui.separator();
            if item(ui, "Go to Prototype", "", "") {
                self.session.reveal(prefab, &FieldPath::default());
            }
            if item(ui, "Replace Prefab…", "", "It keeps its place and its overrides") {
                self.replace();
            }
            if item(ui, "Unpack", "", "It follows its prefab no more") {
                self.unpack();
            }
        }
    }
}

fn attach(
    database: &mut Database,
    scene: &AssetId,
    entity: &FieldPath,
    type_name: &str,
) -> asset_registry::Result<()> {
    let list = entity.join("components");
    let slot =
        free_name(type_name, value_at(&database.data(scene)?, &list).unwrap_or(&Value::Null));
    let path = list.join(&*slot);
    database.set(scene, &path, written_at(&path, new_of_type(database, type_name)?))
}

pub(crate) fn make_prototype(
    database: &mut Database,
    session: &mut Session,
    scene: &AssetId,
    path: &FieldPath,
    target: &Target,
) {
    let catalogue = session.catalogue(database);
    let name = path.steps().last().map_or(catalogue.name_of(scene), |step| step.text());
    let made = session.edit(database, "Make Prototype", |database| {
        database.extract(scene, path, target.new_asset(name))
    });
    session.wanted_row = made.map(|id| (id, false));
}
