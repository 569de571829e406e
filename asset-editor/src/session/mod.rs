//! What the panels share.

mod backups;
mod catalogue;
mod checks;
mod contents;
mod feedback;
#[cfg(feature = "live")]
mod game;
mod imports;
mod local_edit;
mod selection;
mod typing;

use std::cell::Cell;
use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::rc::Rc;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use asset_import::media::scene::Pose;
use asset_registry::{AssetId, Change, Database, ErrorKind, FieldPath, Result};
pub(crate) use backups::{Backup, private_folder};
pub(crate) use catalogue::{Catalogue, Listed};
use egui::{Context, DragAndDrop, Id, LayerId, Rect};
pub(crate) use feedback::{Message, Warnings};
pub(crate) use local_edit::LocalEdit;
pub(crate) use selection::{KeyOwner, Subject, entity_of};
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

/// Makes an asset with a name.
pub(crate) type Maker = Rc<dyn Fn(&mut Database, &str) -> Result<AssetId>>;

/// An asset that has just been made, and is being named. It is made again with that name, so that
/// its id and its file come from it.
pub(crate) struct Unnamed {
    pub(crate) id: AssetId,
    pub(crate) make: Maker,
}

/// What the panels of one database share: the open assets, dialogs, imports and thumbnails.
pub struct Session {
    changes: Receiver<Vec<Change>>,
    /// It grows with every change, so that a panel knows when what it has worked out is old.
    pub(crate) revision: u64,
    /// What has led to this revision, if it is such an edit.
    local_edit: Option<Rc<LocalEdit>>,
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
    #[cfg(feature = "live")]
    pub(crate) game: game::GameLink,
    typing: Option<typing::Typing>,
    is_pointer_down: bool,
    /// Whether the drag that is under way has its step in the history.
    drag_has_step: bool,
    pub(crate) may_close: bool,
    pub(crate) contents: contents::Contents,
    /// The selected entities, as long as the last is what the Object Editor shows.
    picked: Vec<FieldPath>,
    /// That of the last of them, while a gizmo moves it.
    pub(crate) dragged_pose: Option<Pose>,
    /// Where a dialog leaves the new path of the entity that it has renamed.
    pub(crate) renamed_entity: Rc<Cell<Option<FieldPath>>>,
    trail: selection::Trail,
    pub(crate) key_owner: Option<KeyOwner>,
    /// Whether a dialog has been shown in this frame, whose keys are not for the panels.
    had_dialog: bool,
    /// Whether the asset was opened by a double click.
    pub(crate) is_opened_fully: bool,
    pub(crate) unnamed: Option<Unnamed>,
    /// What was copied last. A menu cannot read the system's clipboard.
    pub(crate) copied: Option<String>,
    /// The columns that the user has chosen, by the rows that they are for.
    pub(crate) columns: BTreeMap<String, Vec<FieldPath>>,
    pub(crate) warnings: Warnings,
    refusal: Option<feedback::Refusal>,
    /// Where a refusal goes if the edit names no field.
    pointer: Option<Rect>,
    last_edited: Vec<(AssetId, Vec<FieldPath>)>,
    lost_steps: usize,
    backups: Option<backups::Backups>,
    /// Whether a view has asked for another frame, to finish its picture or its figures.
    pub(crate) is_drawing: bool,
    /// Whether the system's file dialogs are tried before our own.
    pub(crate) has_system_dialogs: bool,
}

impl Session {
    /// A session for this database. Its panels must always be given the same one.
    pub fn new(database: &mut Database) -> Session {
        Session {
            changes: database.observe(),
            revision: 1,
            local_edit: None,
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
            #[cfg(feature = "live")]
            game: game::GameLink::default(),
            typing: None,
            is_pointer_down: false,
            drag_has_step: false,
            may_close: false,
            contents: contents::Contents::default(),
            picked: Vec::new(),
            dragged_pose: None,
            renamed_entity: Rc::default(),
            trail: selection::Trail::default(),
            key_owner: None,
            had_dialog: false,
            is_opened_fully: false,
            unnamed: None,
            copied: None,
            columns: BTreeMap::new(),
            warnings: Warnings::default(),
            refusal: None,
            pointer: None,
            last_edited: Vec::new(),
            lost_steps: database.lost_undo_steps(),
            backups: None,
            is_drawing: false,
            has_system_dialogs: false,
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
        self.is_drawing = false;
        self.pointer =
            ctx.pointer_latest_pos().map(|place| Rect::from_center_size(place, egui::Vec2::ZERO));
        self.had_dialog = !self.dialogs.is_empty();
        if ctx.input(|input| input.pointer.any_pressed())
            && !ctx.any_popup_open()
            && !self.had_dialog
        {
            self.key_owner = None;
        }
        self.commit_if_left(ctx, database);
        if self.imports.is_watching() && self.attempt(database, Database::update) == Some(true) {
            self.checks.note_files();
            self.unsaved = database.unsaved().into_iter().collect();
            self.ask_about_conflicts(database);
            self.outdate_backup();
        }
        self.run_imports(ctx, database);
        self.absorb(database);
        #[cfg(feature = "live")]
        self.hear_from_game(ctx);
        self.forget_edit();
        self.report_lost_steps(database);
        self.extend_trail();
        self.back_up_if_due(ctx, database);
        self.offer_orphaned_backups();
        self.run_checks(ctx, database);
        self.pictures.update(ctx, self.revision, self.checks.is_paused());
        dialogs::show(ctx, database, self);
        if let Some(path) = self.renamed_entity.take() {
            self.pick(vec![path]);
        }
        self.show_dragged(ctx);
        self.show_refusal(ctx);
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

    /// Shows an entity in the World Explorer and the Scene View.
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
        self.unnamed = None;
        self.back_up(database);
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
        if is_free {
            self.back_up(database);
        }
        is_free
    }

    /// Whether imports, checks, pictures or a backup are still being worked on.
    pub fn is_busy(&self) -> bool {
        self.imports.progress().is_some()
            || self.checks.left() > 0
            || self.pictures.is_busy()
            || self.is_drawing
            || self.is_backup_due()
    }

    /// Makes one step for undo of `change`, or of all the changes of one drag. A failure is shown.
    pub(crate) fn edit<R>(
        &mut self,
        database: &mut Database,
        label: &str,
        change: impl FnOnce(&mut Database) -> Result<R>,
    ) -> Option<R> {
        let field = self.pointer.filter(|_| !self.had_dialog);
        self.edit_at(field, database, label, change)
    }

    /// The same for a field, at which a refusal is shown.
    pub(crate) fn edit_at<R>(
        &mut self,
        field: Option<Rect>,
        database: &mut Database,
        label: &str,
        change: impl FnOnce(&mut Database) -> Result<R>,
    ) -> Option<R> {
        self.absorb(database);
        self.forget_edit();
        self.message = None;
        let before = self.revision;
        let outcome = if self.drag_has_step {
            database.amend(change)
        } else {
            database.transaction(label, change)
        };
        self.absorb(database);
        self.drag_has_step |= self.is_pointer_down && self.revision != before;
        match &outcome {
            Ok(_) => self.report_edit(database),
            Err(error) => {
                self.complain(error);
                field.into_iter().for_each(|field| self.refuse_at(field, database, error));
            }
        }
        outcome.ok()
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

    /// Puts text on the clipboard.
    pub(crate) fn copy(&mut self, ctx: &Context, text: String) {
        ctx.copy_text(text.clone());
        self.copied = Some(text);
    }

    /// Makes an asset with a name for now, selects it, and offers to name it.
    pub(crate) fn create(&mut self, database: &mut Database, label: &str, name: &str, make: Maker) {
        let id = self.edit(database, label, |database| make(database, name));
        self.unnamed = id.clone().map(|id| Unnamed { id, make });
        self.welcome(id, false);
    }

    /// Selects a new asset, and offers to name it.
    pub(crate) fn welcome(&mut self, id: Option<AssetId>, is_named: bool) {
        if let Some(id) = id {
            self.inspect([id.clone()]);
            self.wanted_row = Some((id, !is_named));
            self.key_owner = Some(KeyOwner::Explorer);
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

    /// The edit of `scene`, if nothing else has happened since `revision`.
    pub(crate) fn local_edit_since(&self, revision: u64, scene: &AssetId) -> Option<Rc<LocalEdit>> {
        self.local_edit.clone().filter(|edit| revision + 1 == self.revision && edit.scene == *scene)
    }

    fn absorb(&mut self, database: &Database) {
        let changes: Vec<Change> = self.changes.try_iter().flatten().collect();
        if changes.is_empty() {
            return;
        }
        #[cfg(feature = "live")]
        self.game.follow(database, &changes);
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
        self.outdate_backup();
        let renamed = self
            .unnamed
            .take()
            .filter(|unnamed| changes.contains(&Change::Removed(unnamed.id.clone())));
        self.local_edit = LocalEdit::of(database, &changes).map(Rc::new);
        self.contents.follow(&changes, self.local_edit.as_deref());
        for change in changes {
            self.checks.note(&change);
            match change {
                Change::Removed(id) => self.forget_removed(&id),
                Change::Added(id) if renamed.is_some() => self.welcome(Some(id), true),
                Change::Edited(id, paths) => self.last_edited.push((id, paths)),
                _ => {}
            }
        }
    }

    pub(crate) fn ask_about_conflicts(&mut self, database: &Database) -> bool {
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
