//! All the assets of a type, side by side.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::rc::Rc;

use asset_registry::metadata::Shape;
use asset_registry::{AssetId, Database, FieldPath, Override, Registry, Value};
use egui::{
    Align, Align2, ComboBox, Layout, Rect, Role, ScrollArea, Sense, Ui, UiBuilder, WidgetInfo, vec2,
};

use crate::Session;
use crate::grid::Grid;
use crate::parts::{display_name, value_at};
use crate::place::{Form, Place};
use crate::rows::{Row, list, matcher, paint_text, placeholder, search_box};
use crate::session::{Catalogue, Dragged};
use crate::theme::accent;

const HEIGHT: f32 = 26.0;
const NAME_WIDTH: f32 = 210.0;
const MOST_COLUMNS: usize = 60;

/// A table with a row for each asset of one type, whose cells can be edited. It follows the type of the inspected asset.
#[derive(Default)]
pub struct AssetTable {
    type_name: String,
    /// The inspected asset whose type it last took.
    followed: Option<AssetId>,
    search: String,
    /// The column, and whether the greatest comes first.
    order: Option<(FieldPath, bool)>,
    /// Positions in that catalogue.
    rows: Option<(Rc<Catalogue>, Rc<[usize]>)>,
    columns: Vec<Column>,
    /// The data of the rows that were in view, as of a revision.
    loaded: (u64, HashMap<AssetId, Loaded>),
}

type Loaded = Rc<(Value, Vec<Override>)>;

struct Column {
    label: String,
    path: FieldPath,
    width: f32,
}

/// A struct gives a column for each of its fields.
fn add_columns<'a>(
    registry: &'a Registry,
    place: &Place<'a>,
    prefix: &str,
    columns: &mut Vec<Column>,
) {
    for child in place
        .children(registry)
        .into_iter()
        .filter(|it| !it.is_unknown && it.field.is_none_or(|it| !it.hidden))
    {
        let label = format!("{prefix}{}", child.label);
        let width = match child.form(registry) {
            Form::Struct(info)
                if child.path.steps().len() < 3
                    && crate::custom::widget_for(&info.name).is_none() =>
            {
                add_columns(
                    registry,
                    &child,
                    &if child.field.is_some_and(|it| it.is_base) {
                        prefix.to_owned()
                    } else {
                        format!("{label} › ")
                    },
                    columns,
                );
                continue;
            }
            Form::Leaf(Shape::Bool) => 50.0,
            Form::Numbers(..) => 220.0,
            Form::Leaf(shape) if crate::place::is_number(&shape) => 100.0,
            Form::List { .. } | Form::Map { .. } => 100.0,
            _ => 160.0,
        };
        columns.push(Column {
            width: f32::max(width, 7.0 * label.chars().count() as f32 + 24.0).min(240.0),
            label,
            path: child.path,
        });
    }
}

impl AssetTable {
    /// Shows the assets of the type with this stored name.
    pub fn set_type(&mut self, type_name: &str) {
        if self.type_name != type_name {
            (self.type_name, self.order, self.rows) = (type_name.to_owned(), None, None);
        }
    }

    /// Fills `ui` with one frame.
    pub fn show(&mut self, ui: &mut Ui, database: &mut Database, session: &mut Session) {
        let (catalogue, registry) = (session.catalogue(database), database.registry().clone());
        let is_new = self.followed.as_ref() != session.subject.ids.first();
        if is_new {
            self.followed = session.subject.ids.first().cloned();
            self.followed
                .as_ref()
                .and_then(|it| catalogue.find(it))
                .inspect(|it| self.set_type(&it.info.type_name));
        }
        ui.horizontal(|ui| {
            let text = if self.type_name.is_empty() {
                "Choose a type"
            } else {
                display_name(&registry, &self.type_name)
            };
            let combo = ComboBox::from_id_salt("type")
                .selected_text(text.to_owned())
                .width(180.0)
                .height(420.0)
                .show_ui(ui, |ui| {
                    for (name, count) in &catalogue.types {
                        if ui
                            .selectable_label(
                                *name == self.type_name,
                                format!("{} ({count})", display_name(&registry, name)),
                            )
                            .clicked()
                        {
                            self.set_type(name);
                        }
                    }
                });
            combo.response.accessible_name("Table type");
            let is_changed = search_box(ui, &mut self.search, "Search the table").changed();
            self.rows.take_if(|(own, _)| is_changed || !Rc::ptr_eq(own, &catalogue));
        });
        if self.type_name.is_empty() {
            return placeholder(
                ui,
                "Click an asset or choose a type, to compare all assets of that type.",
            );
        }
        let rows = self
            .rows
            .clone()
            .map_or_else(|| self.list_rows(database, &catalogue), |(_, rows)| rows);
        if self.loaded.0 != session.revision || self.loaded.1.len() > 1000 {
            self.loaded = (session.revision, HashMap::new());
        }
        let width = NAME_WIDTH + self.columns.iter().map(|it| it.width).sum::<f32>();
        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            ui.set_width(width.max(ui.available_width()));
            self.headings(ui);
            let is_followed =
                |it: &usize| Some(&catalogue.assets[*it].info.id) == self.followed.as_ref();
            let reveal = is_new.then(|| rows.iter().position(is_followed)).flatten();
            list(ui, HEIGHT, rows.len(), reveal, |ui, place| {
                self.row(
                    ui,
                    database,
                    session,
                    &registry,
                    &catalogue.assets[rows[place]].info,
                    place,
                )
            });
        });
    }

    fn list_rows(&mut self, database: &Database, catalogue: &Rc<Catalogue>) -> Rc<[usize]> {
        let (has, assets, registry) =
            (matcher(&self.search), &catalogue.assets, database.registry());
        let mut rows: Vec<usize> = (0..assets.len())
            .filter(|it| {
                assets[*it].info.type_name == self.type_name
                    && !assets[*it].is_hidden
                    && has(&assets[*it].words)
            })
            .collect();
        let data = |place: &usize| database.data(&assets[*place].info.id).unwrap_or_default();
        // Without the type, the first asset stands in for it.
        let sample = registry
            .find(&self.type_name)
            .and_then(|it| it.default.clone())
            .or(rows.first().map(data))
            .unwrap_or_default();
        self.columns.clear();
        add_columns(
            registry,
            &Place::root(Shape::Named { name: self.type_name.clone() }, sample),
            "",
            &mut self.columns,
        );
        self.columns.truncate(MOST_COLUMNS);
        if let Some((path, is_reversed)) = &self.order {
            let mut keyed: Vec<_> = rows
                .iter()
                .map(|it| (value_at(&data(it), path).cloned().unwrap_or_default(), *it))
                .collect();
            keyed.sort_by(
                |(left, _), (right, _)| {
                    if *is_reversed { compare(right, left) } else { compare(left, right) }
                },
            );
            rows = keyed.into_iter().map(|(_, it)| it).collect();
        }
        Rc::clone(&self.rows.insert((Rc::clone(catalogue), rows.into())).1)
    }

    fn headings(&mut self, ui: &mut Ui) {
        let (_, line) = ui.allocate_space(vec2(ui.available_width(), HEIGHT));
        ui.painter().hline(
            line.x_range(),
            line.bottom(),
            ui.visuals().widgets.noninteractive.bg_stroke,
        );
        paint_text(
            ui,
            line.shrink2(vec2(4.0, 0.0)),
            "Name",
            ui.visuals().strong_text_color(),
            Align2::LEFT_CENTER,
        );
        let mut left = line.left() + NAME_WIDTH;
        for Column { label, path, width } in &self.columns {
            let (rect, order) = (
                Rect::from_x_y_ranges(left..=left + width, line.y_range()),
                self.order.as_ref().filter(|(own, _)| own == path).map(|it| it.1),
            );
            let response = ui.interact(rect, ui.scope_id().with(path), Sense::click());
            response.widget_info(|| {
                WidgetInfo::labeled(Role::ColumnHeader, true, format!("Sort by {label}"))
            });
            let colour =
                if response.hovered() { accent(ui) } else { ui.visuals().strong_text_color() };
            paint_text(
                ui,
                rect.shrink2(vec2(4.0, 0.0)),
                &format!("{label}{}", order.map_or("", |it| if it { " ⏷" } else { " ⏶" })),
                colour,
                Align2::LEFT_CENTER,
            );
            if response.clicked() {
                (self.order, self.rows) =
                    ((order != Some(true)).then(|| (path.clone(), order.is_some())), None);
            }
            left += width;
        }
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        database: &mut Database,
        session: &mut Session,
        registry: &Registry,
        info: &asset_registry::AssetInfo,
        number: usize,
    ) {
        let (_, line) = ui.allocate_space(vec2(ui.available_width(), HEIGHT));
        if number % 2 == 1 {
            ui.painter().rect_filled(line, 0.0, ui.visuals().faint_bg_color);
        }
        let (id, ids) = (ui.scope_id().with(&info.id), std::slice::from_ref(&info.id));
        let mut cell = ui.new_child(
            UiBuilder::new()
                .id_salt(id)
                .max_rect(line.with_max_x(line.left() + NAME_WIDTH).shrink(2.0)),
        );
        let (is_selected, is_unsaved) =
            (session.subject.ids.contains(&info.id), session.unsaved.contains(&info.id));
        let row = Row {
            label: &info.name,
            detail: session.catalogue(database).detail(&info.id, ""),
            icon: session.icon(database, &info.id, &info.type_name),
            is_selected,
            is_unsaved,
            height: Some(HEIGHT - 4.0),
            ..Row::default()
        };
        let response =
            row.show(&mut cell, id).response.accessible_name(format!("Row {}", info.name));
        response.dnd_set_drag_payload(Dragged::Assets(ids.to_vec()));
        if response.clicked() {
            session.reveal(&info.id, &FieldPath::default());
        }
        let load = || {
            Rc::new((
                database.data(&info.id).unwrap_or_default(),
                database.overrides(&info.id).unwrap_or_default(),
            ))
        };
        let loaded = Rc::clone(self.loaded.1.entry(info.id.clone()).or_insert_with(load));
        let is_read_only = !session.catalogue(database).takes_edits(info);
        let root = Place {
            is_read_only,
            ..Place::root(Shape::Named { name: info.type_name.clone() }, loaded.0.clone())
        };
        let (fields, prefix) = (root.children(registry), format!("{}: ", info.name));
        let mut grid = Grid {
            database,
            session,
            registry,
            ids,
            overrides: &loaded.1,
            wires: &[],
            id,
            prefix: &prefix,
        };
        let mut left = line.left() + NAME_WIDTH;
        for Column { path, width, .. } in &self.columns {
            let rect =
                Rect::from_x_y_ranges(left..=left + width, line.y_range()).shrink2(vec2(4.0, 2.0));
            left += width;
            let top =
                fields.iter().find(|it| ui.is_rect_visible(rect) && it.is_at(&path.steps()[0]));
            let Some(place) = top.and_then(|it| {
                it.clone().descend(registry, &path.steps()[1..].iter().cloned().collect())
            }) else {
                continue;
            };
            if grid.is_overridden(&place) {
                ui.painter().rect_filled(
                    Rect::from_x_y_ranges(rect.left() - 4.0..=rect.left() - 1.0, rect.y_range()),
                    1.0,
                    accent(ui),
                );
            }
            let mut cell = ui.new_child(
                UiBuilder::new()
                    .id_salt((id, path))
                    .max_rect(rect)
                    .layout(Layout::left_to_right(Align::Center)),
            );
            cell.shrink_clip_rect(rect.expand(1.0));
            grid.head(&mut cell, &place);
        }
    }
}

/// Numbers by their value, and after them all else by its text.
fn compare(left: &Value, right: &Value) -> Ordering {
    let number = |it: &Value| it.as_number().filter(|it| !it.as_f64().is_nan()).cloned();
    match (number(left), number(right)) {
        (Some(left), Some(right)) => left.compare(&right).unwrap_or(Ordering::Equal),
        (None, None) => left.to_string().to_lowercase().cmp(&right.to_string().to_lowercase()),
        (left, right) => right.is_some().cmp(&left.is_some()),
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
