//! The explorer's context menus.

use std::rc::Rc;

use asset_import::Import;
use asset_registry::{AssetId, AssetInfo, Database, FieldPath, NewAsset, Result};
use egui::{Button, Ui};

use super::tree::target_of;
use crate::Session;
use crate::actions::Owner;
use crate::dialogs::{Chooser, Deleting, Dialog, ImportForm, Restoring, Target, TextForm};
use crate::parts::{ENTITY, GRAPH};

pub(crate) fn item(ui: &mut Ui, text: &str, keys: &str, help: &str) -> bool {
    let button = ui.add(Button::new(text).shortcut_text(keys)).accessible_name(text);
    (if help.is_empty() { button } else { button.on_hover_text(help) }).clicked()
}

/// For Base Types, a package or a folder.
pub(super) fn place(ui: &mut Ui, database: &mut Database, session: &mut Session, target: &Target) {
    adding(ui, database, session, target);
    if target.is_for_templates {
        return;
    }
    ui.separator();
    let parent = target.folder.clone().unwrap_or_default();
    if item(ui, "New Folder…", "", "") {
        let within = parent.clone();
        session.dialogs.push(Dialog::Text(TextForm::line("New Folder", "", move |db, name| {
            db.add_folder(&format!("{within}/{name}"))
        })));
    }
    let Some(folder) = &target.folder else { return };
    if item(ui, "Rename Folder…", "", "") {
        let (above, own) = folder.rsplit_once('/').unwrap_or(("", folder));
        let above = above.to_owned();
        session.dialogs.push(Dialog::Text(TextForm::line(
            "Rename Folder",
            own,
            move |db, name| db.move_folder(&parent, &format!("{above}/{name}")),
        )));
    }
    if item(ui, "Delete Folder", "", "Only an empty one can be deleted") {
        session.edit(database, "Delete Folder", |db| db.remove_folder(folder));
    }
}

fn adding(ui: &mut Ui, database: &mut Database, session: &mut Session, target: &Target) {
    ui.menu_button("New", |ui| new(ui, database, session, Some(target)))
        .response
        .accessible_name("New here");
    if item(ui, "Restore Excluded…", "", "Bring excluded assets back") {
        session.dialogs.push(Dialog::Restore(Restoring::of(database, target)));
    }
}

/// Every way to make an asset. Without a target, each goes where its type or its prototype has it.
pub(crate) fn new(
    ui: &mut Ui,
    database: &mut Database,
    session: &mut Session,
    target: Option<&Target>,
) {
    let place = target.cloned().unwrap_or_default();
    let registry = database.registry().clone();
    let types: Vec<_> = registry
        .types()
        .filter(|info| info.create_new && place.takes(database, &info.name))
        .collect();
    for info in &types {
        if item(ui, &info.display_name, "", &info.help) {
            let (type_name, place) = (info.name.clone(), place.clone());
            let make = move |database: &mut Database, name: &str| {
                database.add_new(&type_name, place.new_asset(name))
            };
            session.create(
                database,
                "Create",
                &format!("New {}", info.display_name),
                Rc::new(make),
            );
        }
    }
    if !types.is_empty() {
        ui.separator();
    }
    let dialogs = [
        item(ui, "From a Template…", "", "It inherits from the template")
            .then(|| Dialog::Choose(Chooser::of_templates(database, session, target.cloned()))),
        item(ui, "From an Asset…", "", "It inherits from an existing asset")
            .then(|| Dialog::Choose(Chooser::of_prototypes(database, session, place.clone()))),
        item(ui, "Of Any Type…", "", "It starts from the type's defaults")
            .then(|| Dialog::Choose(Chooser::of_custom_types(database, place.clone()))),
        item(
            ui,
            "From Files…",
            "Ctrl+I",
            "Import art, sound and data. You can also drop files on this window",
        )
        .then(|| Dialog::Import(ImportForm::new(place.clone()))),
    ];
    session.dialogs.extend(dialogs.into_iter().flatten());
}

/// For the selected assets, of which `info` was clicked. It says whether that is to be renamed.
pub(super) fn assets(
    ui: &mut Ui,
    database: &mut Database,
    session: &mut Session,
    info: &AssetInfo,
    ids: &[AssetId],
) -> bool {
    if info.type_name == ENTITY && item(ui, "Open as Scene", "Enter", "") {
        super::open(session, info, true);
    }
    if item(ui, "Create Derived Copy", "", "A new asset that inherits everything from this one") {
        copies(database, session, ids, "Derive", |db, id, new| db.derive(id, new), "Derived");
    }
    if item(ui, "Duplicate", "Ctrl+D", "A copy that no edit of this one reaches") {
        duplicate(database, session, ids);
    }
    let renames = ids.len() == 1 && item(ui, "Rename", "F2", "");
    let catalogue = session.catalogue(database);
    let all = || ids.iter().filter_map(|it| Some(&catalogue.find(it)?.info));
    if all().all(|it| it.source.is_some() || it.type_name == GRAPH)
        && item(ui, "Reimport", "", "Bring it up to date with its source")
    {
        session.imports.start(Import::assets(ids));
    }
    if all().all(|it| it.type_name == info.type_name) {
        Owner { ids, path: &FieldPath::default(), type_name: &info.type_name }
            .menu(ui, database, session);
    }
    ui.separator();
    if item(ui, "Exclude", "", "Leave it out of lists. Restore Excluded brings it back") {
        session.edit(database, "Exclude", |db| ids.iter().try_for_each(|id| db.exclude(id)));
    }
    if item(ui, "Delete…", "Del", "") {
        session.dialogs.push(Dialog::Delete(Deleting::of(database, ids.to_vec())));
    }
    ui.separator();
    adding(
        ui,
        database,
        session,
        &Target { is_for_templates: info.is_template, ..target_of(&info.package, &info.folder()) },
    );
    renames
}

pub(super) fn duplicate(database: &mut Database, session: &mut Session, ids: &[AssetId]) {
    copies(database, session, ids, "Duplicate", |db, id, new| db.duplicate(id, new), "Copy");
}

/// Each goes beside its original, or to the default package if that one's is read-only.
fn copies(
    database: &mut Database,
    session: &mut Session,
    ids: &[AssetId],
    label: &str,
    copy: fn(&mut Database, &AssetId, NewAsset) -> Result<AssetId>,
    word: &str,
) {
    let catalogue = session.catalogue(database);
    let name_of = |id: &AssetId| format!("{} {word}", catalogue.name_of(id));
    let maker = |id: &AssetId| {
        let package = catalogue.find(id).map(|listed| listed.info.package.clone());
        let target = Target {
            package: package.filter(|name| catalogue.is_writable(name)),
            ..Target::default()
        };
        let id = id.clone();
        move |database: &mut Database, name: &str| copy(database, &id, target.new_asset(name))
    };
    if let [only] = ids {
        return session.create(database, label, &name_of(only), Rc::new(maker(only)));
    }
    let made = session.edit(database, label, |database| {
        ids.iter().map(|id| maker(id)(database, &name_of(id))).collect::<Result<Vec<_>>>()
    });
    session.welcome(made.and_then(|mut made| made.pop()), true);
}
