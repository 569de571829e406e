//! What the panels share.

mod catalogue;
mod checks;
mod imports;
mod typing;

use std::collections::HashSet;
use std::fmt;
use std::rc::Rc;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use asset_registry::{AssetId, Change, Database, Error, ErrorKind, FieldPath, Result};
pub(crate) use catalogue::{Catalogue, Listed};
use egui::{Context, DragAndDrop, Id, LayerId};
pub(crate) use typing::Field;

use crate::dialogs::{self, Dialog};
use crate::preview::Pictures;
use crate::rows::Icon;

/// How often an idle editor looks for changes on disk.
const IDLE: Duration = Duration::from_millis(250);

/// What is being dragged.
pub(crate) enum Dragged {
    Assets(Vec<AssetId>),
    Folder(String),
    /// A child entity of a scene.
    Entity(AssetId, FieldPath),
}

/// What the Object Editor shows.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Subject {
    pub(crate) ids: Vec<AssetId>,
    /// The component, child entity or node within them.
    pub(crate) path: FieldPath,
}

pub(crate) struct Message {
    pub(crate) text: String,
    pub(crate) is_error: bool,
}

/// What the panels of one database share: the open assets, dialogs, imports and thumbnails.
pub struct Session {
    changes: Receiver<Vec<Change>>,
    /// It grows with every change, so that a panel knows when what it has worked out is old.
    pub(crate) revision: u64,
    catalogue: Option<Rc<Catalogue>>,
    pub(crate) unsaved: HashSet<AssetId>,
    pub(crate) subject: Subject,
    /// The field that the Object Editor is to scroll to.
    pub(crate) wanted_field: Option<FieldPath>,
    /// The asset that the explorer is to show, and whether to start renaming it.
    pub(crate) wanted_row: Option<(AssetId, bool)>,
    /// The asset that was opened since the editor last looked.
    pub(crate) opened: Option<AssetId>,
    pub(crate) scene: Option<AssetId>,
    pub(crate) dialogs: Vec<Dialog>,
    pub(crate) message: Option<Message>,
    /// The folder under the pointer in the last frame, for files from the desktop.
    pub(crate) drop_folder: Option<String>,
    pub(crate) checks: checks::Checks,
    pub(crate) imports: imports::Imports,
    pub(crate) pictures: Pictures,
    typing: Option<typing::Typing>,
    is_pointer_down: bool,
    /// Whether the drag that is under way has its step in the history.
    drag_has_step: bool,
    pub(crate) may_close: bool,
}

impl Session {
    /// A session for this database. Its panels must always be given the same one.
    pub fn new(database: &mut Database) -> Session {
        Session {
            changes: database.observe(),
            revision: 1,
            catalogue: None,
            unsaved: database.unsaved().into_iter().collect(),
            subject: Subject::default(),
            wanted_field: None,
            wanted_row: None,
            opened: None,
            scene: None,
            dialogs: Vec::new(),
            message: None,
            drop_folder: None,
            checks: checks::Checks::new(),
            imports: imports::Imports::default(),
            pictures: Pictures::new(database),
            typing: None,
            is_pointer_down: false,
            drag_has_step: false,
            may_close: false,
        }
    }

    /// Follows changes to the files and to the sources, and builds graphs as they are edited.
    ///
    /// Leave it out if something else updates the database, as `Resources` does.
    pub fn watch(&mut self, database: &mut Database) -> Result<()> {
        database.watch().and_then(|()| self.imports.watch(database))
    }

    /// Call it once a frame, before the panels. It takes in changes, runs imports and shows the dialogs.
    pub fn update(&mut self, ctx: &Context, database: &mut Database) {
        self.is_pointer_down = ctx.input(|it| it.pointer.any_down());
        self.drag_has_step &= self.is_pointer_down;
        self.commit_if_left(ctx, database);
        if self.imports.is_watching() && self.attempt(database, Database::update) == Some(true) {
            self.checks.note_files();
            self.unsaved = database.unsaved().into_iter().collect();
            self.ask_about_conflicts(database);
        }
        self.run_imports(ctx, database);
        self.absorb(database);
        self.run_checks(ctx, database);
        self.pictures.update(ctx, self.revision);
        dialogs::show(ctx, database, self);
        self.show_dragged(ctx);
        ctx.request_repaint_after(IDLE);
    }

    /// Shows assets in the Object Editor.
    pub fn inspect(&mut self, ids: impl IntoIterator<Item = AssetId>) {
        self.subject = Subject { ids: ids.into_iter().collect(), path: FieldPath::default() };
    }

    /// The assets that the Object Editor shows.
    pub fn inspected(&self) -> &[AssetId] {
        &self.subject.ids
    }

    /// Shows an asset in the explorer, and one of its fields in the Object Editor.
    pub fn reveal(&mut self, id: &AssetId, field: &FieldPath) {
        self.inspect([id.clone()]);
        (self.wanted_row, self.wanted_field) =
            (Some((id.clone(), false)), Some(field.clone()).filter(|it| !it.is_empty()));
    }

    /// Shows an entity in the World Explorer.
    pub fn open_scene(&mut self, id: &AssetId) {
        (self.scene, self.opened) = (Some(id.clone()), Some(id.clone()));
    }

    /// Saves, with what is being typed. If that fails, a dialog says why and the edits stay.
    pub fn save(&mut self, database: &mut Database) -> bool {
        if !self.commit_typing(database) {
            return false;
        }
        let outcome = database.save();
        self.absorb(database);
        self.unsaved = database.unsaved().into_iter().collect();
        self.checks.note_files();
        match &outcome {
            Ok(()) => self.say("Saved"),
            Err(error)
                if error.kind() == ErrorKind::Conflict && self.ask_about_conflicts(database) => {}
            Err(error) => self.dialogs.push(Dialog::SaveFailed(error.clone())),
        }
        outcome.is_ok()
    }

    /// Takes back the last step.
    pub fn undo(&mut self, database: &mut Database) {
        self.commit_typing(database);
        let label = database.undo_label().map(|it| format!("Undone: {it}"));
        self.attempt(database, Database::undo).and(label).into_iter().for_each(|it| self.say(it));
    }

    /// Repeats the last step that was taken back.
    pub fn redo(&mut self, database: &mut Database) {
        self.commit_typing(database);
        let label = database.redo_label().map(|it| format!("Redone: {it}"));
        self.attempt(database, Database::redo).and(label).into_iter().for_each(|it| self.say(it));
    }

    /// Whether the window may close now. If there are unsaved changes it asks first, and closes the window itself.
    pub fn request_close(&mut self, database: &mut Database) -> bool {
        self.commit_typing(database);
        let is_free = self.may_close || !(database.has_unsaved_changes() || self.imports.is_busy());
        if !is_free && !matches!(self.dialogs.last(), Some(Dialog::Closing)) {
            self.dialogs.push(Dialog::Closing);
        }
        is_free
    }

    /// Whether imports, checks or thumbnails are still being worked on.
    pub fn is_busy(&self) -> bool {
        self.imports.progress().is_some() || self.checks.left() > 0 || self.pictures.is_busy()
    }

    /// Makes one step for undo of `change`, or of all the changes of one drag. A failure is shown.
    pub(crate) fn edit<R>(
        &mut self,
        database: &mut Database,
        label: &str,
        change: impl FnOnce(&mut Database) -> Result<R>,
    ) -> Option<R> {
        self.absorb(database);
        let (before, is_amendment) = (self.revision, self.drag_has_step);
        self.message = None;
        let outcome = self.attempt(database, |db| {
            if is_amendment { db.amend(change) } else { db.transaction(label, change) }
        });
        self.drag_has_step |= self.is_pointer_down && self.revision != before;
        outcome
    }

    pub(crate) fn attempt<R>(
        &mut self,
        database: &mut Database,
        call: impl FnOnce(&mut Database) -> Result<R>,
    ) -> Option<R> {
        let outcome = call(database);
        self.absorb(database);
        outcome.map_err(|error| self.complain(&error)).ok()
    }

    pub(crate) fn say(&mut self, text: impl Into<String>) {
        self.message = Some(Message { text: text.into(), is_error: false });
    }

    pub(crate) fn complain(&mut self, error: &Error) {
        let text = if error.asset().is_some() || error.file().is_none() {
            crate::rows::in_words(error)
        } else {
            error.to_string()
        };
        self.message = Some(Message { text, is_error: true });
    }

    /// Selects a new asset, and offers to name it.
    pub(crate) fn welcome(&mut self, id: Option<AssetId>, is_named: bool) {
        if let Some(id) = id {
            self.inspect([id.clone()]);
            self.wanted_row = Some((id, !is_named));
        }
    }

    pub(crate) fn catalogue(&mut self, database: &Database) -> Rc<Catalogue> {
        Rc::clone(self.catalogue.get_or_insert_with(|| Catalogue::of(database).into()))
    }

    /// An asset's thumbnail, or else its type's tile.
    pub(crate) fn icon(&mut self, database: &Database, id: &AssetId, type_name: &str) -> Icon {
        self.pictures
            .thumbnail(database, id, type_name)
            .map_or_else(|| Icon::Type(type_name.to_owned()), Icon::Picture)
    }

    fn absorb(&mut self, database: &Database) {
        let changes: Vec<Change> = self.changes.try_iter().flatten().collect();
        if changes.is_empty() {
            return;
        }
        // An edit of the whole may be one of its prototypes, or a broken file that is repaired.
        let keeps_lists = |change: &Change| match change {
            Change::Edited(id, _) => self
                .catalogue
                .as_ref()
                .and_then(|it| it.find(id))
                .is_none_or(|it| database.info(id).is_ok_and(|now| now == it.info)),
            other => matches!(other, Change::Inherited(_)),
        };
        if !changes.iter().all(keeps_lists) {
            self.catalogue = None;
        }
        self.revision += 1;
        self.unsaved = database.unsaved().into_iter().collect();
        for change in &changes {
            self.checks.note(change);
            if let Change::Removed(id) = change {
                self.subject.ids.retain(|it| it != id);
                self.scene.take_if(|it| it == id);
            }
        }
    }

    fn ask_about_conflicts(&mut self, database: &Database) -> bool {
        self.dialogs.retain(|it| !matches!(it, Dialog::Conflict(_)));
        let ids = database.conflicting();
        self.dialogs.extend(
            ids.iter().rev().map(|id| Dialog::Conflict(dialogs::Conflict::of(database, id))),
        );
        !ids.is_empty()
    }

    fn show_dragged(&self, ctx: &Context) {
        let Some((dragged, place)) =
            DragAndDrop::payload::<Dragged>(ctx).zip(ctx.pointer_latest_pos())
        else {
            return;
        };
        let text = match &*dragged {
            Dragged::Assets(ids) if ids.len() > 1 => format!("{} assets", ids.len()),
            Dragged::Assets(ids) => self
                .catalogue
                .as_ref()
                .and_then(|it| it.find(ids.first()?))
                .map(|it| it.info.name.clone())
                .unwrap_or_default(),
            Dragged::Folder(folder) => folder.clone(),
            Dragged::Entity(_, path) => {
                path.steps().last().map(|it| it.text().to_owned()).unwrap_or_default()
            }
        };
        let (painter, style) = (
            ctx.layer_painter(LayerId::new(egui::Order::Tooltip, Id::unique("dragged asset"))),
            ctx.global_style(),
        );
        let galley = painter.layout_no_wrap(
            text,
            egui::TextStyle::Body.resolve(&style),
            style.visuals.strong_text_color(),
        );
        let rect = egui::Rect::from_min_size(place + egui::vec2(16.0, 10.0), galley.size());
        painter.rect_filled(rect.expand(4.0), 3.0, style.visuals.selection.bg_fill);
        painter.galley(rect.min, galley, style.visuals.text_color());
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Session")
            .field("inspected", &self.subject.ids)
            .finish_non_exhaustive()
    }
}
