//! The tree of packages, folders and assets.

mod dropping;
mod keys;
mod lines;
mod menus;
mod tree;

use std::collections::BTreeSet;
use std::rc::Rc;

use asset_registry::{AssetId, AssetInfo, Database};
use egui::{Align, ComboBox, Id, Layout, Ui};
use tree::{Filter, Folds, Item, Key, Line, Lister};

use crate::Session;
use crate::dialogs::Target;
use crate::parts::{ENTITY, display_name};
use crate::rows::{list, placeholder, search_box};
use crate::session::{Catalogue, Field};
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
