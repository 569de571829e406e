//! The tree of packages, folders and assets.

mod dropping;
mod keys;
mod lines;
pub(crate) mod menus;
mod tiles;
mod tree;

use std::collections::BTreeSet;
use std::rc::Rc;

use asset_registry::{AssetId, AssetInfo, Database, Error};
use egui::{Align, ComboBox, Id, Layout, Ui};
use tree::{Filter, Folds, Item, Key, Line, Lister, is_of_resources};

use crate::Session;
use crate::dialogs::Target;
use crate::parts::{ENTITY, display_name};
use crate::rows::{list, placeholder};
use crate::search::{query_box, show_mistake};
use crate::session::{Catalogue, Field, KeyOwner};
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
    /// Whether it shows a grid of thumbnails in place of the tree.
    pub(crate) shows_tiles: bool,
    wants_cursor: bool,
}

#[derive(Clone)]
struct Listing {
    catalogue: Rc<Catalogue>,
    lines: Rc<[Line]>,
    shows_hidden: bool,
    shows_tiles: bool,
    /// What is wrong with the query.
    mistake: Option<Error>,
    /// Set if it rests on the assets' data, which any edit may change.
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
        let has_keys =
            session.gives_keys_to(ui, ui.available_rect_before_wrap(), KeyOwner::Explorer);
        let catalogue = session.catalogue(database);
        self.filter_bar(ui, database, session, &catalogue);
        // The click that has made an asset would take the focus from the box for its name.
        let is_clicked = ui.input(|input| input.pointer.any_click());
        if let Some((id, renames)) = session.wanted_row.take_if(|_| !is_clicked)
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
        if has_keys {
            self.keys(ui, database, session, &listing);
        }
        if let Some(mistake) = &listing.mistake {
            show_mistake(ui, mistake);
        } else if listing.lines.is_empty() {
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
        if self.shows_tiles {
            return self.tiles(ui, database, session, &listing, reveal);
        }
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
                || it.shows_tiles != self.shows_tiles
                || it.revision.is_some_and(|it| it != session.revision)
        });
        let list = || {
            let found = self.filter.found(database);
            let lister =
                Lister { database, catalogue: &catalogue, folds: &self.folds, lines: Vec::new() };
            let reads_data = !matches!(found, Ok(None));
            let lines = match &found {
                Ok(found) => {
                    lister.list(&self.filter, found.as_ref(), shows_hidden, self.shows_tiles)
                }
                Err(_) => Vec::new(),
            };
            self.selected.retain(|it| catalogue.find(it).is_some());
            Listing {
                catalogue: Rc::clone(&catalogue),
                lines: lines.into(),
                shows_hidden,
                shows_tiles: self.shows_tiles,
                mistake: found.err(),
                revision: (reads_data || self.folds.has_open_asset()).then_some(session.revision),
            }
        };
        self.listing.get_or_insert_with(list).clone()
    }

    fn filter_bar(
        &mut self,
        ui: &mut Ui,
        database: &mut Database,
        session: &mut Session,
        catalogue: &Catalogue,
    ) {
        let before = self.filter.clone();
        let search = query_box(ui, database, session, &mut self.filter.search, "Search assets");
        if ui.input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, egui::Key::F)) {
            Field::focus(ui.ctx(), search.id, &self.filter.search);
        }
        ui.allocate_ui_with_layout(
            egui::vec2(ui.available_width(), ROW),
            Layout::right_to_left(Align::Center),
            |ui| {
                let tiles = ui.toggle_value(&mut self.shows_tiles, "⊞");
                tiles.accessible_name("Thumbnails").on_hover_text("A grid of thumbnails");
                let width = (ui.available_width() - 8.0) / 2.0;
                let registry = database.registry();
                let types = || {
                    let known = catalogue.types.keys().filter_map(|name| registry.find(name));
                    let names =
                        catalogue.types.keys().chain(known.flat_map(|info| &info.supertypes));
                    names
                        .map(|name| (display_name(registry, name).to_owned(), name.clone()))
                        .collect()
                };
                let shown = self
                    .filter
                    .type_name
                    .as_deref()
                    .map(|name| display_name(registry, name).to_owned());
                choice(
                    ui,
                    width,
                    ["Type filter", "All types"],
                    shown,
                    &mut self.filter.type_name,
                    types,
                );
                let folders = || {
                    catalogue
                        .folders
                        .iter()
                        .filter(|folder| !is_of_resources(folder))
                        .map(|folder| (folder.clone(), folder.clone()))
                        .collect()
                };
                choice(
                    ui,
                    width,
                    ["Folder filter", "All folders"],
                    self.filter.folder.clone(),
                    &mut self.filter.folder,
                    folders,
                );
            },
        );
        self.listing.take_if(|_| before != self.filter);
    }

    fn toggle(&mut self, key: Key, is_open: bool) {
        self.folds.set(key, is_open);
        self.listing = None;
    }
}

/// `options` gives each label with its value. `all` is the label for none.
fn choice(
    ui: &mut Ui,
    width: f32,
    [name, all]: [&str; 2],
    shown: Option<String>,
    chosen: &mut Option<String>,
    options: impl FnOnce() -> BTreeSet<(String, String)>,
) {
    let combo = ComboBox::from_id_salt(name)
        .selected_text(shown.as_deref().unwrap_or(all))
        .width(width)
        .height(420.0)
        .truncate();
    let list = |ui: &mut Ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.selectable_value(chosen, None, all);
        for (label, value) in options() {
            ui.selectable_value(chosen, Some(value), label);
        }
    };
    ui.allocate_ui(egui::vec2(width, ROW), |ui| combo.show_ui(ui, list))
        .inner
        .response
        .accessible_name(name);
}

fn rename_field() -> Id {
    Id::unique("asset explorer rename")
}

/// With `fully`, an entity also opens as a scene.
fn open(session: &mut Session, info: &AssetInfo, fully: bool) {
    session.inspect([info.id.clone()]);
    session.opened = Some(info.id.clone());
    session.is_opened_fully = fully;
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
