//! Draws the headings and the rows, and follows the pointer and the typing in them.

use asset_registry::metadata::Shape;
use asset_registry::{AssetInfo, Cells, Database, FieldPath, Override, Registry, Value};
use egui::{
    Align, Align2, FontId, Id, Key, Layout, Modifiers, Rect, Response, Role, Sense, Stroke,
    StrokeKind, Ui, UiBuilder, WidgetInfo, vec2,
};

use super::listing::{Listing, Order, value_in};
use super::selection::{Selection, Spot};
use crate::Session;
use crate::explorer::menus::item;
use crate::grid::Grid;
use crate::place::{Form, Place, variant_name};
use crate::rows::{Row, paint_in, paint_text};
use crate::session::{Catalogue, Dragged, Field};
use crate::theme::accent;

pub(super) const HEIGHT: f32 = 24.0;
pub(super) const NAME_WIDTH: f32 = 200.0;
const HEADING_HEIGHT: f32 = 36.0;

/// What the user has asked of a column.
pub(super) enum Request {
    Sort(Option<Order>),
    Show(Vec<FieldPath>),
}

/// One frame of the table's body.
pub(super) struct Body<'a> {
    pub(super) database: &'a mut Database,
    pub(super) session: &'a mut Session,
    pub(super) listing: &'a Listing,
    pub(super) selection: &'a mut Selection,
    /// Whether the cursor's cell is being typed into.
    pub(super) is_typing: &'a mut bool,
    /// Whether the pointer is being dragged over a range.
    pub(super) is_sweeping: &'a mut bool,
    pub(super) has_moved: bool,
    /// Where the cursor's cell was drawn.
    pub(super) cursor_rect: Option<Rect>,
}

pub(super) fn field_id() -> Id {
    Id::unique("asset table cell")
}

impl Body<'_> {
    /// The names stay in view, and the cells pass under them.
    fn name_rect(ui: &Ui, line: Rect) -> Rect {
        let left = ui.clip_rect().left().max(line.left());
        Rect::from_x_y_ranges(left..=left + NAME_WIDTH, line.y_range())
    }

    fn cell_rects(&self, line: Rect) -> Vec<Rect> {
        let mut left = line.left() + NAME_WIDTH;
        let mut rect = |width: f32| {
            left += width;
            Rect::from_x_y_ranges(left - width..=left, line.y_range())
        };
        self.listing.columns.iter().map(|column| rect(column.width())).collect()
    }

    pub(super) fn headings(&mut self, ui: &mut Ui, order: Option<&Order>) -> Option<Request> {
        let (_, line) = ui.allocate_space(vec2(ui.available_width(), HEADING_HEIGHT));
        let names = Body::name_rect(ui, line);
        let visuals = ui.visuals().clone();
        ui.painter().hline(line.x_range(), line.bottom(), visuals.widgets.noninteractive.bg_stroke);
        paint_text(ui, names.shrink(4.0), "Name", visuals.strong_text_color(), Align2::LEFT_BOTTOM);
        let mut cells = ui.new_child(UiBuilder::new().id_salt("headings").max_rect(line));
        cells.shrink_clip_rect(line.with_min_x(names.right()));
        let mut request = None;
        for (place, (column, rect)) in
            self.listing.columns.iter().zip(self.cell_rects(line)).enumerate()
        {
            if self.selection.wants_view
                && place == self.selection.cursor.column
                && !self.selection.rows.is_empty()
            {
                ui.scroll_to_rect_animation(
                    rect.with_min_x(rect.left() - NAME_WIDTH),
                    None,
                    egui::style::ScrollAnimation::none(),
                );
            }
            let response = cells.interact(rect, ui.scope_id().with(&column.path), Sense::CLICK);
            response.widget_info(|| {
                WidgetInfo::labeled(Role::ColumnHeader, true, format!("Sort by {}", column.label))
            });
            let is_descending =
                order.filter(|order| order.path == column.path).map(|order| order.is_descending);
            let arrow =
                is_descending.map_or("", |is_descending| if is_descending { " ⏷" } else { " ⏶" });
            let (above, name) = column.captions();
            let colour = if response.hovered() { accent(ui) } else { visuals.strong_text_color() };
            let side = if column.is_numeric { Align::Max } else { Align::Min };
            let nearest = above.rsplit(" › ").next().unwrap_or_default();
            paint_in(
                &cells,
                rect.shrink2(vec2(6.0, 2.0)),
                nearest,
                (FontId::proportional(10.5), visuals.weak_text_color()),
                Align2([side, Align::Min]),
            );
            paint_text(
                &cells,
                rect.shrink2(vec2(6.0, 4.0)),
                &format!("{name}{arrow}"),
                colour,
                Align2([side, Align::Max]),
            );
            if response.clicked() {
                let next =
                    Order { path: column.path.clone(), is_descending: is_descending.is_some() };
                request = Some(Request::Sort((is_descending != Some(true)).then_some(next)));
            }
            response
                .on_hover_text(&column.label)
                .context_menu(|ui| request = self.heading_menu(ui, place).or(request.take()));
        }
        request
    }

    fn heading_menu(&mut self, ui: &mut Ui, place: usize) -> Option<Request> {
        let mut paths = self.listing.paths();
        if item(ui, "Select Column", "Ctrl+A", "") {
            self.selection.cursor.column = place;
            self.selection.select_column(self.listing);
            self.has_moved = true;
        }
        if place > 0 && item(ui, "Move Left", "", "") {
            paths.swap(place - 1, place);
        }
        if place + 1 < paths.len() && item(ui, "Move Right", "", "") {
            paths.swap(place, place + 1);
        }
        if item(ui, "Hide Column", "", "") {
            paths.remove(place);
        }
        (paths != self.listing.paths()).then_some(Request::Show(paths))
    }

    pub(super) fn row(&mut self, ui: &mut Ui, row: usize) {
        let info = self.listing.info(row);
        let (_, line) = ui.allocate_space(vec2(ui.available_width(), HEIGHT));
        if row % 2 == 1 {
            ui.painter().rect_filled(line, 0.0, ui.visuals().faint_bg_color);
        }
        let names = Body::name_rect(ui, line);
        self.name(ui, names, row);
        let mut cells = ui.new_child(UiBuilder::new().id_salt(&info.id).max_rect(line));
        cells.shrink_clip_rect(line.with_min_x(names.right()));
        let registry = self.database.registry().clone();
        let data = self.session.contents.data(self.database, &info.id).unwrap_or_default();
        let overrides = self.session.contents.overrides(self.database, &info.id);
        let root = Place::of_asset(&info.type_name, data);
        for (column, rect) in self.cell_rects(line).into_iter().enumerate() {
            let spot = Spot { row, column };
            if cells.is_rect_visible(rect) || spot == self.selection.cursor {
                let place = root.clone().descend(&registry, &self.listing.columns[column].path);
                self.cell(&mut cells, rect, spot, &registry, place.as_ref(), &overrides);
            }
        }
    }

    fn name(&mut self, ui: &mut Ui, rect: Rect, row: usize) {
        let info = self.listing.info(row);
        let mut cell =
            ui.new_child(UiBuilder::new().id_salt((&info.id, "name")).max_rect(rect.shrink(1.0)));
        let shown = Row {
            label: &info.name,
            detail: if info.is_template {
                "📐 template"
            } else {
                self.listing.catalogue.detail(&info.id, "")
            },
            icon: self.session.icon(self.database, &info.id, &info.type_name),
            is_selected: self.selection.rows.contains(&row),
            is_unsaved: self.session.unsaved.contains(&info.id),
            height: Some(HEIGHT - 2.0),
            ..Row::default()
        };
        let response = shown
            .show(&mut cell, ui.scope_id().with(&info.id))
            .response
            .accessible_name(format!("Row {}", info.name));
        response.dnd_set_drag_payload(Dragged::Assets(vec![info.id.clone()]));
        if response.double_clicked() && self.selection.cursor.row == row {
            self.session.reveal(&info.id, &FieldPath::default());
        } else if response.clicked() {
            self.selection.press(row, None, ui.input(|input| input.modifiers));
            self.has_moved = true;
        }
    }

    fn cell<'r>(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        spot: Spot,
        registry: &'r Registry,
        place: Option<&Place<'r>>,
        overrides: &[Override],
    ) {
        let info = self.listing.info(spot.row);
        let column = &self.listing.columns[spot.column];
        let text = place
            .map(|place| text_of(&place.innermost(registry), registry, &self.listing.catalogue));
        let source = place.map(|place| Source::of(place, info, overrides));
        let name = format!("{}: {}", info.name, column.path);
        let response =
            ui.interact(rect, ui.scope_id().with(spot.column), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo {
            current_text_value: text.clone(),
            ..WidgetInfo::labeled(Role::Cell, true, &name)
        });
        ui.ctx().accesskit_node_builder(response.id, |node| {
            node.set_description(source.map_or("absent", Source::word))
        });
        self.follow_pointer(ui, &response, spot);
        let visuals = ui.visuals().clone();
        if self.selection.has(spot) {
            ui.painter().rect_filled(rect, 0.0, visuals.selection.bg_fill.gamma_multiply(0.55));
        }
        if source == Some(Source::Overridden) {
            ui.painter().rect_filled(
                rect.shrink2(vec2(1.0, 3.0)),
                1.0,
                accent(ui).gamma_multiply(0.1),
            );
            ui.painter().rect_filled(
                Rect::from_min_size(rect.min + vec2(1.0, 3.0), vec2(3.0, HEIGHT - 6.0)),
                1.0,
                accent(ui),
            );
        }
        let is_cursor = spot == self.selection.cursor && self.selection.has(spot);
        let inside = rect.shrink2(vec2(6.0, 2.0));
        let inner = |ui: &mut Ui| {
            ui.new_child(
                UiBuilder::new()
                    .id_salt("cursor")
                    .max_rect(inside)
                    .layout(Layout::left_to_right(Align::Center)),
            )
        };
        if is_cursor {
            self.cursor_rect = Some(rect);
            ui.painter().rect_stroke(rect, 0.0, Stroke::new(1.5, accent(ui)), StrokeKind::Inside);
        }
        match place {
            _ if is_cursor && *self.is_typing => self.field(&mut inner(ui), spot, &name),
            Some(place) if is_cursor && is_chosen_from(place, registry) => {
                self.chooser(&mut inner(ui), registry, place)
            }
            _ => {
                let colour = match source {
                    Some(Source::Overridden) => accent(ui),
                    Some(Source::Own) => visuals.strong_text_color(),
                    Some(Source::Inherited) => visuals.weak_text_color(),
                    None => visuals.weak_text_color().gamma_multiply(0.5),
                };
                let side =
                    if column.is_numeric { Align2::RIGHT_CENTER } else { Align2::LEFT_CENTER };
                paint_text(ui, inside, text.as_deref().unwrap_or("·"), colour, side);
            }
        }
        response.context_menu(|ui| self.menu(ui));
    }

    fn follow_pointer(&mut self, ui: &Ui, response: &Response, spot: Spot) {
        let modifiers = ui.input(|input| input.modifiers);
        if response.double_clicked() && self.selection.cursor == spot {
            self.start_typing(ui);
        } else if response.clicked()
            || response.drag_started()
            || (response.secondary_clicked() && !self.selection.has(spot))
        {
            // What is being typed goes to the cells that it was typed for.
            self.session.commit_typing(self.database);
            *self.is_typing = false;
            self.selection.press(spot.row, Some(spot.column), modifiers);
            *self.is_sweeping = response.drag_started();
            self.has_moved = true;
        } else if *self.is_sweeping && ui.rect_contains_pointer(response.rect) {
            self.selection.extend_to(spot);
        }
    }

    fn cursor_text(&self) -> String {
        let Spot { row, column } = self.selection.cursor;
        let cells = self.listing.columns.get(column).map(|column| {
            self.database.cells(&self.listing.ids([row]), std::slice::from_ref(&column.path))
        });
        cells.and_then(Result::ok).map(|cells| cells.text(0, 0).to_owned()).unwrap_or_default()
    }

    pub(super) fn start_typing(&mut self, ui: &Ui) {
        *self.is_typing = !self.listing.columns.is_empty();
        self.selection.wants_view = true;
        Field::focus(ui.ctx(), field_id(), &self.cursor_text());
    }

    fn field(&mut self, ui: &mut Ui, spot: Spot, name: &str) {
        if let Some(text) = self.session.take_pasted_cells(ui) {
            *self.is_typing = false;
            let cells = self.selection.fitted_to(self.listing, &text);
            return self.set("Paste", &cells);
        }
        let range = self.selection.range(self.session, self.listing);
        let label = format!("Set {}", self.listing.columns[spot.column].captions().1);
        let field = Field {
            id: field_id(),
            text: &self.cursor_text(),
            hint: "",
            width: ui.available_width(),
            is_multiline: false,
            name,
            label: &label,
        };
        let response = field.show(ui, self.database, self.session, move |database, text| {
            range.set(database, &Cells::one(text))
        });
        if response.has_focus() {
            return;
        }
        *self.is_typing = false;
        let is_pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let is_refused = self.session.message.as_ref().is_some_and(|message| message.is_error);
        let [down, right] = [is_pressed(Key::Enter), is_pressed(Key::Tab)];
        if (down && self.selection.rows.len() == 1 || right) && !is_refused {
            self.selection.step(self.listing, down.into(), right.into(), false);
        }
        self.has_moved |= down || right || ui.input(|input| input.key_pressed(Key::Escape));
    }

    /// The Object Editor's widget, for all selected rows that have the place.
    fn chooser<'r>(&mut self, ui: &mut Ui, registry: &'r Registry, place: &Place<'r>) {
        let is_used = ui.rect_contains_pointer(ui.max_rect()) || ui.ctx().any_popup_open();
        let mut rows = vec![self.selection.cursor.row];
        for row in self
            .selection
            .rows
            .iter()
            .copied()
            .filter(|row| is_used && *row != self.selection.cursor.row)
        {
            rows.extend(
                value_in(self.database, self.session, self.listing.info(row), &place.path)
                    .map(|_| row),
            );
        }
        let ids = self.listing.ids(rows);
        let place = Place { others: vec![place.value.clone(); ids.len() - 1], ..place.clone() };
        let mut grid = Grid {
            database: self.database,
            session: self.session,
            registry,
            ids: &ids,
            overrides: &[],
            wires: &[],
            id: field_id(),
            prefix: "Cell ",
        };
        grid.head(ui, &place);
    }

    pub(super) fn set(&mut self, label: &str, cells: &Cells) {
        let range = self.selection.range(self.session, self.listing);
        self.session
            .edit_at(self.cursor_rect, self.database, label, |database| range.set(database, cells));
        self.has_moved = true;
    }

    fn menu(&mut self, ui: &mut Ui) {
        if item(ui, "Copy", "Ctrl+C", "") {
            self.selection.copy(ui, self.database, self.session, self.listing);
        }
        if let Some(text) = self.session.copied.clone()
            && item(ui, "Paste", "Ctrl+V", "")
        {
            let cells = self.selection.fitted_to(self.listing, &text);
            self.set("Paste", &cells);
        }
        if item(ui, "Fill Down", "Ctrl+D", "")
            && let Some(cells) = self.selection.first_row(self.database, self.session, self.listing)
        {
            self.set("Fill Down", &cells);
        }
        if item(ui, "Clear", "Del", "An override is inherited again") {
            self.set("Clear Cells", &Cells::one(""));
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Own,
    Inherited,
    Overridden,
}

impl Source {
    fn of(place: &Place<'_>, info: &AssetInfo, overrides: &[Override]) -> Source {
        match () {
            _ if place.is_overridden_by(overrides) => Source::Overridden,
            _ if info.prototypes.is_empty() && place.instance_depth.is_none() => Source::Own,
            _ => Source::Inherited,
        }
    }

    fn word(self) -> &'static str {
        match self {
            Source::Own => "own",
            Source::Inherited => "inherited",
            Source::Overridden => "overridden",
        }
    }
}

/// Whether its value is picked rather than typed.
fn is_chosen_from<'r>(place: &Place<'r>, registry: &'r Registry) -> bool {
    let is_reference = |shape: &Shape| matches!(shape, Shape::Id | Shape::Reference { .. });
    match place.form(registry) {
        Form::Leaf(shape) => is_reference(&shape) || place.value.as_bool().is_some(),
        Form::Optional(shape) => is_reference(&shape),
        form => matches!(form, Form::Enum(..)),
    }
}

fn text_of<'r>(place: &Place<'r>, registry: &'r Registry, catalogue: &Catalogue) -> String {
    match (&place.value, place.form(registry)) {
        (_, Form::Enum(_, Some(variant))) => variant.display_name.clone(),
        (value, Form::Enum(..)) => variant_name(value).to_owned(),
        (Value::Null, _) => String::new(),
        (Value::Bool(flag), _) => if *flag { "✔" } else { "no" }.to_owned(),
        (Value::String(text), _) => text.clone(),
        (Value::Id(id), _) => catalogue.name_of(id).to_owned(),
        (Value::List(items), _) if items.len() > 20 => format!("{} items", items.len()),
        (other, _) => other.to_string(),
    }
}
