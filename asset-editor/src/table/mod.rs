//! The assets that a query finds, side by side as in a spreadsheet.

mod cells;
mod charts;
mod columns;
mod files;
mod listing;
mod selection;

use std::rc::Rc;

use asset_registry::{AssetId, Database, FieldPath, Result};
use cells::{Body, HEIGHT, NAME_WIDTH, Request};
use charts::Charts;
use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{
    ComboBox, Event, EventFilter, Key, Modifiers, Panel, PopupCloseBehavior, Rect, ScrollArea,
    Sense, Ui,
};
use listing::{Listing, Order};
use selection::Selection;

use crate::Session;
use crate::parts::display_name;
use crate::rows::{list, placeholder};
use crate::search::{query_box, show_mistake};
use crate::session::KeyOwner;
use crate::wording::counted;

/// A table with a row for each asset of a type or a query, whose cells can be edited. Without a query it follows the type of the inspected asset.
#[derive(Default)]
pub struct AssetTable {
    /// Empty for all types.
    pub(crate) type_name: String,
    /// Whether that only follows the inspected asset, and so gives way to a query.
    is_following: bool,
    /// The inspected asset whose type it last took.
    followed: Option<AssetId>,
    pub(crate) search: String,
    order: Option<Order>,
    listing: Option<Result<Listing>>,
    selection: Selection,
    is_typing: bool,
    is_sweeping: bool,
    cursor_rect: Option<Rect>,
    column_search: String,
    pub(crate) shows_charts: bool,
    charts: Charts,
}

impl AssetTable {
    /// Shows the assets of the type with this stored name.
    pub fn set_type(&mut self, type_name: &str) {
        self.is_following = false;
        if self.type_name != type_name {
            self.type_name = type_name.to_owned();
            self.order = None;
            self.listing = None;
        }
    }

    /// Fills `ui` with one frame.
    pub fn show(&mut self, ui: &mut Ui, database: &mut Database, session: &mut Session) {
        self.follow_inspected(database, session);
        ui.horizontal(|ui| self.filter_bar(ui, database, session));
        if self.type_name.is_empty() && self.search.trim().is_empty() {
            return placeholder(
                ui,
                "Click an asset, choose a type or search, to compare assets side by side.",
            );
        }
        let catalogue = session.catalogue(database);
        let is_current = |listing: &Result<Listing>| {
            listing.as_ref().is_ok_and(|listing| Rc::ptr_eq(&listing.catalogue, &catalogue))
        };
        let kept = self.listing.take().filter(is_current);
        let is_new = kept.is_none();
        let mut listing = kept.unwrap_or_else(|| self.list(database, session));
        let mut request = None;
        match &mut listing {
            Err(mistake) => show_mistake(ui, mistake),
            Ok(listing) => {
                self.selection.follow(session, listing, is_new);
                request =
                    ui.horizontal_wrapped(|ui| self.toolbar(ui, database, session, listing)).inner;
                self.footer(ui, database, session, listing);
                request = self.body(ui, database, session, listing).or(request);
                if let Some(Request::Show(paths)) = &request {
                    listing.show_columns(paths);
                    session.columns.insert(self.columns_key(), paths.clone());
                }
            }
        }
        match request {
            Some(Request::Sort(order)) => self.order = order,
            _ => self.listing = Some(listing),
        }
    }

    fn follow_inspected(&mut self, database: &Database, session: &mut Session) {
        if self.followed.as_ref() == session.subject.ids.first() {
            return;
        }
        self.followed = session.subject.ids.first().cloned();
        let catalogue = session.catalogue(database);
        let inspected = self.followed.as_ref().and_then(|id| catalogue.find(id));
        if let Some(listed) = inspected.filter(|listed| {
            self.search.trim().is_empty() && listed.info.type_name != self.type_name
        }) {
            self.set_type(&listed.info.type_name);
            self.is_following = true;
        }
    }

    /// A query keeps its columns while it is narrowed by further terms.
    fn columns_key(&self) -> String {
        format!("{} {}", self.type_name, self.search.split_whitespace().next().unwrap_or_default())
    }

    fn list(&mut self, database: &Database, session: &mut Session) -> Result<Listing> {
        self.charts.forget();
        self.is_typing = false;
        let mut listing =
            Listing::of(database, session, &self.type_name, &self.search, self.order.as_ref())?;
        let chosen: Option<Vec<FieldPath>> = session.columns.get(&self.columns_key()).cloned();
        listing.show_columns(&chosen.unwrap_or_else(|| listing.census.usual(&listing.query)));
        Ok(listing)
    }

    fn filter_bar(&mut self, ui: &mut Ui, database: &mut Database, session: &mut Session) {
        let catalogue = session.catalogue(database);
        let registry = database.registry();
        let shown = if self.type_name.is_empty() {
            "All types"
        } else {
            display_name(registry, &self.type_name)
        };
        let combo = ComboBox::from_id_salt("type")
            .selected_text(shown.to_owned())
            .width(130.0)
            .height(420.0);
        let types = |ui: &mut Ui| {
            let counted = catalogue.types.iter().map(|(name, count)| {
                (&**name, format!("{} ({count})", display_name(registry, name)))
            });
            for (name, label) in [("", "All types".to_owned())].into_iter().chain(counted) {
                if ui.selectable_label(name == self.type_name, label).clicked() {
                    self.set_type(name);
                }
            }
        };
        combo.show_ui(ui, types).response.accessible_name("Table type");
        let search = query_box(ui, database, session, &mut self.search, "Search the table");
        if search.changed() && self.is_following {
            self.set_type("");
        }
        let is_entered = search.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        self.listing.take_if(|_| search.changed() || is_entered);
    }

    fn toolbar(
        &mut self,
        ui: &mut Ui,
        database: &mut Database,
        session: &mut Session,
        listing: &Listing,
    ) -> Option<Request> {
        let mut paths = listing.paths();
        let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let (_, chooser) = MenuButton::new("Columns")
            .config(stays_open)
            .ui(ui, |ui| listing.census.choose(ui, &mut self.column_search, &mut paths));
        ui.toggle_value(&mut self.shows_charts, "Charts");
        ui.menu_button("Spreadsheet", |ui| files::menu(ui, database, session, listing));
        let selected = Some(self.selection.rows.len())
            .filter(|count| *count > 1)
            .map(|count| format!(", {count} selected"));
        ui.weak(counted(listing.len(), "row") + &selected.unwrap_or_default());
        chooser.is_some_and(|chooser| chooser.inner).then_some(Request::Show(paths))
    }

    fn footer(
        &mut self,
        ui: &mut Ui,
        database: &Database,
        session: &mut Session,
        listing: &Listing,
    ) {
        let current = self.selection.cursor.column;
        if self.shows_charts {
            let tallest = (0.6 * ui.available_height()).max(110.0);
            let charts =
                Panel::bottom("charts").resizable(true).size_range(tallest.min(190.0)..=tallest);
            let picked = charts
                .show(ui, |ui| {
                    self.charts.show(ui, database, session, listing, current, &self.selection.rows)
                })
                .inner;
            if let Some(rows) = picked {
                self.selection.select_rows(rows);
                self.selection.share(session, listing);
            }
        }
        let column = listing.columns.get(current).filter(|column| {
            column.is_numeric && (self.shows_charts || session.key_owner == Some(KeyOwner::Table))
        });
        let figures =
            column.map(|column| self.charts.figures(ui, database, session, listing, column));
        Panel::bottom("figures").show(ui, |ui| {
            let hint = "Grey is inherited, and blue overridden. Type 1200*2, or *1.1 for all that is selected.";
            ui.add(egui::Label::new(figures.map_or(egui::RichText::new(hint).weak(), egui::RichText::new)).truncate());
        });
    }

    fn body(
        &mut self,
        ui: &mut Ui,
        database: &mut Database,
        session: &mut Session,
        listing: &Listing,
    ) -> Option<Request> {
        let area = ui.available_rect_before_wrap();
        // It holds the keyboard's focus, so that the arrows and Tab stay in the table.
        let holder =
            ui.interact(area, ui.scope_id().with("table keys"), Sense::focusable_noninteractive());
        let is_owner = session.gives_keys_to(ui, area, KeyOwner::Table);
        let has_keys = is_owner
            && !self.is_typing
            && !self.selection.rows.is_empty()
            && ui.memory(|memory| memory.focused().is_none_or(|id| id == holder.id));
        let mut body = Body {
            database,
            session,
            listing,
            selection: &mut self.selection,
            is_typing: &mut self.is_typing,
            is_sweeping: &mut self.is_sweeping,
            has_moved: false,
            cursor_rect: self.cursor_rect,
        };
        if has_keys {
            holder.request_focus();
            let filter = EventFilter {
                tab: true,
                horizontal_arrows: true,
                vertical_arrows: true,
                ..Default::default()
            };
            ui.memory_mut(|memory| memory.set_focus_lock_filter(holder.id, filter));
            follow_keys(ui, &mut body);
        }
        let reveal = body.selection.wants_view.then_some(body.selection.cursor.row);
        let width = NAME_WIDTH + listing.columns.iter().map(columns::Column::width).sum::<f32>();
        let request = ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            ui.set_width(width.max(ui.available_width()));
            let request = body.headings(ui, self.order.as_ref());
            body.selection.wants_view = false;
            list(ui, HEIGHT, listing.len(), reveal, |ui, row| body.row(ui, row));
            request
        });
        let has_swept = *body.is_sweeping && !ui.input(|input| input.pointer.any_down());
        *body.is_sweeping &= !has_swept;
        if body.has_moved || has_swept {
            body.selection.share(body.session, listing);
            body.session.key_owner = Some(KeyOwner::Table);
            if !*body.is_typing {
                holder.request_focus();
            }
        }
        self.cursor_rect = body.cursor_rect;
        request.inner
    }
}

fn follow_keys(ui: &Ui, body: &mut Body<'_>) {
    body.has_moved |= body.selection.movement_keys(ui, body.listing);
    if let Some((label, cells)) =
        body.selection.editing_keys(ui, body.database, body.session, body.listing)
    {
        body.set(label, &cells);
    }
    let is_asked = [Key::Enter, Key::F2]
        .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
    // The text stays among the events, so the cell's box gets it.
    if is_asked.contains(&true)
        || ui.input(|input| input.events.iter().any(|event| matches!(event, Event::Text(_))))
    {
        body.start_typing(ui);
    }
}

impl std::fmt::Debug for AssetTable {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("AssetTable")
            .field("type_name", &self.type_name)
            .finish_non_exhaustive()
    }
}
