//! The tree of packages, folders and assets.

mod dropping;
mod keys;
mod menus;
mod tree;

use std::collections::BTreeSet;
use std::rc::Rc;

use asset_registry::{AssetId, AssetInfo, Click, Database, FieldPath};
use egui::{Align, ComboBox, Id, Layout, Response, Ui, UiBuilder};
use tree::{Filter, Folds, Item, Key, Line, Lister};

use crate::Session;
use crate::actions::Owner;
use crate::dialogs::Target;
use crate::parts::{ENTITY, Part, display_name, may_have_parts};
use crate::rows::{Icon, Row, list, placeholder, search_box};
use crate::session::{Catalogue, Dragged, Field, Subject};
use crate::theme::ROW;

/// A tree of the project's templates, packages, folders and assets, with a search and context menus.
#[derive(Default)]
pub struct AssetExplorer {
    filter: Filter,
    folds: Folds,
    pub(crate) shows_hidden: bool,
    listing: Option<Listing>,
    selected: BTreeSet<AssetId>,
    /// Where the arrow keys and a range start from.
    cursor: Option<AssetId>,
    renamed: Option<AssetId>,
    /// Whether it was clicked last, and so gets the keys.
    is_active: bool,
    wants_cursor: bool,
}

#[derive(Clone)]
struct Listing {
    catalogue: Rc<Catalogue>,
    lines: Rc<[Line]>,
    shows_hidden: bool,
    /// Set if it has parts of assets, which any edit may change.
    revision: Option<u64>,
}

impl Listing {
    fn asset_at(&self, line: &Line) -> Option<&AssetInfo> {
        if let Item::Asset(place) = line.item {
            Some(&self.catalogue.assets[place].info)
        } else {
            None
        }
    }

    fn position_of(&self, id: &AssetId) -> Option<usize> {
        self.lines.iter().position(|it| self.asset_at(it).is_some_and(|it| it.id == *id))
    }
}

impl AssetExplorer {
    /// Fills `ui` with one frame.
    pub fn show(&mut self, ui: &mut Ui, database: &mut Database, session: &mut Session) {
        if ui.input(|it| it.pointer.any_pressed()) {
            self.is_active = ui.rect_contains_pointer(ui.available_rect_before_wrap());
        }
        let catalogue = session.catalogue(database);
        self.filter_bar(ui, database, &catalogue);
        if let Some((id, renames)) = session.wanted_row.take()
            && let Some(asset) = catalogue.find(&id)
        {
            if self.listing(database, session).position_of(&id).is_none() {
                self.folds.open_way_to(&asset.info);
                (self.filter, self.listing, self.shows_hidden) =
                    (Filter::default(), None, self.shows_hidden || asset.is_hidden);
            }
            (self.selected, self.cursor, self.wants_cursor) =
                ([id].into(), Some(asset.info.id.clone()), true);
            if renames {
                self.start_renaming(ui, &asset.info);
            }
        }
        let listing = self.listing(database, session);
        self.keys(ui, database, session, &listing);
        if listing.lines.is_empty() {
            placeholder(ui, "Nothing is found.");
        }
        let reveal = self
            .cursor
            .as_ref()
            .filter(|_| std::mem::take(&mut self.wants_cursor))
            .and_then(|it| listing.position_of(it));
        let background = ui.interact(
            ui.available_rect_before_wrap(),
            ui.scope_id().with("background"),
            egui::Sense::CLICK,
        );
        background.context_menu(|ui| menus::place(ui, database, session, &Target::default()));
        list(ui, ROW, listing.lines.len(), reveal, |ui, place| {
            let Line { depth, item } = &listing.lines[place];
            match item {
                Item::Place(target, count) => {
                    self.place_row(ui, database, session, (target, *count), *depth)
                }
                Item::Asset(asset) => self.asset_row(
                    ui,
                    database,
                    session,
                    &listing,
                    &listing.catalogue.assets[*asset].info,
                    *depth,
                ),
                Item::Part(asset, part) => self.part_row(
                    ui,
                    database,
                    session,
                    (&listing.catalogue.assets[*asset].info.id, part),
                    *depth,
                ),
            }
        });
    }

    fn listing(&mut self, database: &Database, session: &mut Session) -> Listing {
        let (catalogue, shows_hidden) = (session.catalogue(database), self.shows_hidden);
        self.listing.take_if(|it| {
            !Rc::ptr_eq(&it.catalogue, &catalogue)
                || it.shows_hidden != shows_hidden
                || it.revision.is_some_and(|it| it != session.revision)
        });
        let list = || {
            let lines =
                Lister { database, catalogue: &catalogue, folds: &self.folds, lines: Vec::new() }
                    .list(&self.filter, shows_hidden);
            self.selected.retain(|it| catalogue.find(it).is_some());
            Listing {
                catalogue: Rc::clone(&catalogue),
                lines: lines.into(),
                shows_hidden,
                revision: self.folds.has_open_asset().then_some(session.revision),
            }
        };
        self.listing.get_or_insert_with(list).clone()
    }

    fn filter_bar(&mut self, ui: &mut Ui, database: &Database, catalogue: &Catalogue) {
        let (registry, before) = (database.registry(), self.filter.type_name.clone());
        ui.allocate_ui_with_layout(
            egui::vec2(ui.available_width(), ROW),
            Layout::right_to_left(Align::Center),
            |ui| {
                let text = before.as_deref().map_or("All types", |it| display_name(registry, it));
                let combo = |ui: &mut Ui| {
                    ComboBox::from_id_salt("type filter")
                        .selected_text(text)
                        .width(96.0)
                        .height(420.0)
                        .truncate()
                        .show_ui(ui, |ui| {
                            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                            ui.selectable_value(&mut self.filter.type_name, None, "All types");
                            let above = catalogue
                                .types
                                .keys()
                                .filter_map(|it| registry.find(it))
                                .flat_map(|it| &it.supertypes);
                            let names: BTreeSet<(&str, &String)> = catalogue
                                .types
                                .keys()
                                .chain(above)
                                .map(|it| (display_name(registry, it), it))
                                .collect();
                            names.into_iter().for_each(|(label, name)| {
                                _ = ui.selectable_value(
                                    &mut self.filter.type_name,
                                    Some(name.clone()),
                                    label,
                                )
                            });
                        })
                };
                ui.allocate_ui(egui::vec2(96.0, ROW), combo)
                    .inner
                    .response
                    .accessible_name("Type filter");
                let search = search_box(ui, &mut self.filter.search, "Search assets");
                if ui.input_mut(|it| it.consume_key(egui::Modifiers::COMMAND, egui::Key::F)) {
                    Field::focus(ui.ctx(), search.id, &self.filter.search);
                }
                self.listing.take_if(|_| search.changed() || before != self.filter.type_name);
            },
        );
    }

    fn toggle(&mut self, key: Key, is_open: bool) {
        self.folds.set(key, is_open);
        self.listing = None;
    }

    fn place_row(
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

    fn asset_row(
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
            detail: if detail == info.name { "" } else { &detail },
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
        if self.renamed.as_ref() == Some(&info.id) {
            let (mut inner, id) =
                (ui.new_child(UiBuilder::new().max_rect(shown.text)), info.id.clone());
            let field = Field {
                id: rename_field(),
                text: &info.name,
                hint: "",
                width: shown.text.width(),
                is_multiline: false,
                name: "Asset name",
                label: "Rename",
            };
            let is_left = !field
                .show(&mut inner, database, session, move |db, name| db.rename(&id, name.trim()))
                .has_focus();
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

    fn clicks(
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

    fn start_renaming(&mut self, ui: &Ui, info: &AssetInfo) {
        Field::focus(ui.ctx(), rename_field(), &info.name);
        (self.renamed, self.wants_cursor) = (Some(info.id.clone()), true);
    }

    fn part_row(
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

fn rename_field() -> Id {
    Id::unique("asset explorer rename")
}

/// With `fully`, an entity also opens as a scene.
fn open(session: &mut Session, info: &AssetInfo, fully: bool) {
    session.inspect([info.id.clone()]);
    session.opened = Some(info.id.clone());
    if fully && info.type_name == ENTITY {
        session.open_scene(&info.id);
    }
}

impl std::fmt::Debug for AssetExplorer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("AssetExplorer")
            .field("selected", &self.selected)
            .finish_non_exhaustive()
    }
}
