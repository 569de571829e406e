//! The explorer's context menus.

use asset_import::Import;
use asset_registry::{AssetId, AssetInfo, Database, FieldPath, NewAsset, Result};
use egui::{Button, Ui};

use super::tree::target_of;
use crate::Session;
use crate::actions::Owner;
use crate::dialogs::{Chooser, Deleting, Dialog, ImportForm, Restoring, Target, TextForm};
use crate::parts::{ENTITY, GRAPH};

fn item(ui: &mut Ui, text: &str, keys: &str, help: &str) -> bool {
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
    let registry = database.registry().clone();
    let types: Vec<_> =
        registry.types().filter(|it| it.create_new && target.takes(database, &it.name)).collect();
    let menu = |ui: &mut Ui| {
        for info in &types {
            if item(ui, &info.display_name, "", &info.help) {
                let id = session.edit(database, "Create", |db| {
                    db.add_new(&info.name, target.new_asset(&format!("New {}", info.display_name)))
                });
                session.welcome(id, false);
            }
        }
    };
    ui.add_enabled_ui(!types.is_empty(), |ui| {
        ui.menu_button("Create New", menu).response.accessible_name("Create New")
    });
    let dialog = [
        item(ui, "Add New…", "", "Derive from a template").then(|| {
            Dialog::Choose(Chooser::of_templates(database, session, Some(target.clone())))
        }),
        item(ui, "Add Instance…", "", "Derive from an existing asset")
            .then(|| Dialog::Choose(Chooser::of_prototypes(database, session, target.clone()))),
        item(ui, "Add New Custom Type…", "", "Make an asset of any type")
            .then(|| Dialog::Choose(Chooser::of_custom_types(database, target.clone()))),
        item(ui, "Import Media…", "", "Import art, sound and data files")
            .then(|| Dialog::Import(ImportForm::new(target.clone()))),
        item(ui, "Import Database Assets…", "", "Bring excluded assets back")
            .then(|| Dialog::Restore(Restoring::of(database, target))),
    ];
    session.dialogs.extend(dialog.into_iter().flatten());
}

/// For the selected assets, of which `info` was clicked. It says whether that is to be renamed.
pub(super) fn assets(
    ui: &mut Ui,
    database: &mut Database,
    session: &mut Session,
    info: &AssetInfo,
    ids: &[AssetId],
) -> bool {
    if info.type_name == ENTITY && item(ui, "Open in World Explorer", "Enter", "") {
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
    if item(ui, "Exclude", "", "Leave it out of lists. Import Database Assets brings it back") {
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
    let one = |db: &mut Database, id: &AssetId| {
        let info = db.info(id)?;
        let package = Some(info.package).filter(|it| catalogue.is_writable(it));
        copy(
            db,
            id,
            Target { package, ..Target::default() }.new_asset(&format!("{} {word}", info.name)),
        )
    };
    let made = session
        .edit(database, label, |db| ids.iter().map(|id| one(db, id)).collect::<Result<Vec<_>>>());
    session.welcome(made.and_then(|mut it| it.pop()), ids.len() > 1);
}
