//! Draws each kind of line, and follows clicks on it.

use std::collections::BTreeSet;
use std::rc::Rc;

use asset_registry::{AssetId, AssetInfo, Click, Database, FieldPath};
use egui::{Response, Ui, UiBuilder};

use super::tree::Key;
use super::{AssetExplorer, Listing, dropping, menus, open, rename_field, tree};
use crate::Session;
use crate::actions::Owner;
use crate::dialogs::Target;
use crate::parts::{Part, display_name, may_have_parts};
use crate::rows::{Icon, Row, Shown};
use crate::session::{Dragged, Field, Subject};

impl AssetExplorer {
    pub(super) fn place_row(
        &mut self,
        ui: &mut Ui,
        database: &mut Database,
        session: &mut Session,
        (target, count): (&Target, usize),
        depth: usize,
    ) {
        let (label, glyph) = match (&target.folder, &target.package) {
            (Some(folder), _) => (folder.rsplit('/').next().unwrap_or_default(), "🗀"),
            (None, Some(package)) => (
                &**package,
                if session.catalogue(database).is_writable(package) { "📦" } else { "🔒" },
            ),
            (None, None) => ("Base Types", "📐"),
        };
        let key = Key::Place(target.clone());
        let (is_open, colour) = (
            self.folds.is_open(&key, count),
            (depth == 0).then(|| ui.visuals().strong_text_color()),
        );
        let shown = Row {
            label,
            detail: &count.to_string(),
            icon: Icon::Glyph(glyph),
            depth,
            is_open: Some(is_open),
            colour,
            ..Row::default()
        }
        .show(ui, ui.scope_id().with(&key));
        if shown.is_toggled || shown.response.clicked() {
            self.toggle(key, !is_open);
        }
        target
            .folder
            .iter()
            .for_each(|it| shown.response.dnd_set_drag_payload(Dragged::Folder(it.clone())));
        dropping::onto(ui, database, session, &shown.response, target);
        shown.response.context_menu(|ui| menus::place(ui, database, session, target));
    }

    pub(super) fn asset_row(
        &mut self,
        ui: &mut Ui,
        database: &mut Database,
        session: &mut Session,
        listing: &Listing,
        info: &AssetInfo,
        depth: usize,
    ) {
        let (key, registry) =
            (Key::Asset(info.id.clone(), FieldPath::default()), database.registry());
        let is_open =
            may_have_parts(registry, &info.type_name).then(|| self.folds.is_open(&key, 0));
        let usual = display_name(registry, &info.type_name);
        let detail = if self.filter.is_active() {
            listing.catalogue.flat_detail(&info.id, usual)
        } else {
            listing.catalogue.detail(&info.id, usual).to_owned()
        };
        let row = Row {
            label: &info.name,
            detail: match () {
                _ if info.is_template && self.filter.is_active() => "📐 template",
                _ if detail == info.name => "",
                _ => &detail,
            },
            icon: session.icon(database, &info.id, &info.type_name),
            depth,
            is_open,
            is_selected: self.selected.contains(&info.id),
            is_unsaved: session.unsaved.contains(&info.id),
            ..Row::default()
        };
        let shown = row.show(ui, ui.scope_id().with(&key));
        if shown.is_toggled {
            self.toggle(key, is_open == Some(false));
        }
        self.follow_pointer(ui, database, session, listing, info, &shown);
    }

    /// What a row and a tile have in common.
    pub(super) fn follow_pointer(
        &mut self,
        ui: &mut Ui,
        database: &mut Database,
        session: &mut Session,
        listing: &Listing,
        info: &AssetInfo,
        shown: &Shown,
    ) {
        if self.renamed.as_ref() == Some(&info.id) {
            let mut inner = ui.new_child(UiBuilder::new().max_rect(shown.text));
            let id = info.id.clone();
            let make = session
                .unnamed
                .as_ref()
                .filter(|unnamed| unnamed.id == id)
                .map(|unnamed| Rc::clone(&unnamed.make));
            let rename = move |database: &mut Database, name: &str| match make
                .filter(|_| !name.trim().is_empty())
            {
                Some(make) => database
                    .remove_forced(&[&id])
                    .and_then(|()| make(database, name.trim()))
                    .map(drop),
                None => database.rename(&id, name.trim()),
            };
            let field = Field {
                id: rename_field(),
                text: &info.name,
                hint: "",
                width: shown.text.width(),
                is_multiline: false,
                name: "Asset name",
                label: "Rename",
            };
            let is_left = !field.show(&mut inner, database, session, rename).has_focus();
            self.renamed.take_if(|_| is_left);
        }
        if self.filter.is_active() {
            shown.response.clone().on_hover_text(format!("{}/{}", info.package, info.folder()));
        }
        self.clicks(ui, database, session, listing, info, &shown.response);
        let group = || {
            if self.selected.contains(&info.id) {
                self.selected.iter().cloned().collect()
            } else {
                vec![info.id.clone()]
            }
        };
        if shown.response.drag_started() {
            shown.response.dnd_set_drag_payload(Dragged::Assets(group()));
        }
        if shown.response.contains_pointer() {
            let beside = if info.is_template {
                tree::BASE_TYPES
            } else {
                tree::target_of(&info.package, &info.folder())
            };
            dropping::onto(ui, database, session, &shown.response, &beside);
        }
        let mut wants_rename = false;
        shown
            .response
            .context_menu(|ui| wants_rename = menus::assets(ui, database, session, info, &group()));
        if wants_rename {
            session.wanted_row = Some((info.id.clone(), true));
        }
    }

    pub(super) fn clicks(
        &mut self,
        ui: &Ui,
        database: &mut Database,
        session: &mut Session,
        listing: &Listing,
        info: &AssetInfo,
        response: &Response,
    ) {
        let (id, modifiers) = (&info.id, ui.input(|it| it.modifiers));
        if response.secondary_clicked() && !self.selected.contains(id) {
            (self.selected, self.cursor) = ([id.clone()].into(), Some(id.clone()));
        } else if response.clicked() && (modifiers.command || modifiers.shift) {
            let ends = self
                .cursor
                .as_ref()
                .and_then(|it| listing.position_of(it))
                .zip(listing.position_of(id))
                .filter(|_| modifiers.shift);
            match ends {
                Some((from, to)) => {
                    self.selected = listing.lines[from.min(to)..=from.max(to)]
                        .iter()
                        .filter_map(|it| Some(listing.asset_at(it)?.id.clone()))
                        .collect()
                }
                None if self.selected.remove(id) => {}
                None => _ = self.selected.insert(self.cursor.insert(id.clone()).clone()),
            }
            session.inspect(self.selected.iter().cloned());
        } else if response.clicked() {
            let click = if response.double_clicked() && self.cursor.as_ref() == Some(id) {
                Click::Double
            } else {
                Click::Single
            };
            (self.selected, self.cursor) = ([id.clone()].into(), Some(id.clone()));
            if session.attempt(database, |db| db.click(id, click)) != Some(true) {
                open(session, info, click == Click::Double);
            }
        }
    }

    pub(super) fn start_renaming(&mut self, ui: &Ui, info: &AssetInfo) {
        Field::focus(ui.ctx(), rename_field(), &info.name);
        (self.renamed, self.wants_cursor) = (Some(info.id.clone()), true);
    }

    pub(super) fn part_row(
        &mut self,
        ui: &mut Ui,
        database: &mut Database,
        session: &mut Session,
        (id, part): (&AssetId, &Part),
        depth: usize,
    ) {
        let (key, subject) = (
            Key::Asset(id.clone(), part.path.clone()),
            Subject { ids: vec![id.clone()], path: part.path.clone() },
        );
        let (label, detail) = part.captions(database.registry());
        let is_open = part.has_children(database.registry()).then(|| self.folds.is_open(&key, 0));
        let row = Row {
            label,
            detail,
            icon: Icon::Type(part.type_name.clone()),
            depth,
            is_open,
            is_selected: session.subject == subject,
            ..Row::default()
        };
        let shown = row.show(ui, ui.scope_id().with(&key));
        if shown.is_toggled {
            self.toggle(key, is_open == Some(false));
        }
        let owner = Owner { ids: &subject.ids, path: &part.path, type_name: &part.type_name };
        if !owner.actions(database, |it| it.editor_menu).is_empty() {
            shown.response.context_menu(|ui| owner.menu(ui, database, session));
        }
        if shown.response.clicked() {
            (session.subject, self.selected) = (subject, BTreeSet::new());
        }
    }
}
