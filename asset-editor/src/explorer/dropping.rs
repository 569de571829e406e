//! What is dropped on a folder.

use asset_registry::{AssetId, Database, Result};
use egui::{Response, Ui};

use crate::Session;
use crate::dialogs::Target;
use crate::rows::dropped;
use crate::session::Dragged;

pub(super) fn onto(
    ui: &Ui,
    database: &mut Database,
    session: &mut Session,
    row: &Response,
    target: &Target,
) {
    if row.contains_pointer() {
        session.drop_folder = target.folder.clone();
    }
    let takes = |it: &Dragged| {
        !(row.dragged()
            || row.drag_stopped()
            || (target.is_for_templates && matches!(it, Dragged::Folder(_))))
    };
    let folder = target.folder.as_deref().unwrap_or_default();
    match dropped(ui, row, takes).as_deref() {
        Some(Dragged::Assets(ids)) if target.is_for_templates => {
            let copy = |db: &mut Database, id: &AssetId| match db.info(id)? {
                info if info.is_template => Ok(info.id),
                info => db.copy_as_template(id, format!("{} Template", info.name)),
            };
            let made = session.edit(database, "Make Template", |db| {
                ids.iter().map(|id| copy(db, id)).collect::<Result<Vec<_>>>()
            });
            session.welcome(made.and_then(|mut it| it.pop()), true);
        }
        Some(Dragged::Assets(ids)) => {
            let one = |db: &mut Database, id| {
                db.move_to_folder(id, folder).and_then(|()| {
                    target.package.iter().try_for_each(|it| db.move_to_package(id, it))
                })
            };
            session.edit(database, "Move", |db| ids.iter().try_for_each(|id| one(db, id)));
        }
        Some(Dragged::Folder(from)) => {
            session.edit(database, "Move Folder", |db| {
                db.move_folder(
                    from,
                    &format!("{folder}/{}", from.rsplit('/').next().unwrap_or_default()),
                )
            });
        }
        Some(Dragged::Entity(scene, path)) => {
            crate::hierarchy::make_prototype(database, session, scene, path, target)
        }
        None => {}
    }
}
