//! Which columns the rows offer, and which are shown.

use std::collections::HashMap;

use asset_registry::{AssetInfo, Database, FieldPath, Query, Registry};
use egui::Ui;

use crate::Session;
use crate::parts::{ENTITY, display_name, is_within};
use crate::place::{Form, Place};
use crate::rows::{list, matcher, search_box};
use crate::theme::ROW;

/// How many rows are looked at, spread over all.
const SAMPLED: usize = 400;
const MOST_OFFERED: usize = 10_000;
const MOST_AT_FIRST: usize = 30;
/// A longer list is one cell.
const LONGEST_SPREAD_LIST: usize = 8;
const DEEPEST: usize = 12;

#[derive(Clone)]
pub(super) struct Column {
    pub(super) path: FieldPath,
    pub(super) label: String,
    /// How many of the rows that were looked at have it.
    count: usize,
    pub(super) is_numeric: bool,
    /// Whether it lies in a list or a map, whose entries differ from row to row.
    is_of_an_entry: bool,
}

impl Column {
    /// What stands above its own name, and that name.
    pub(super) fn captions(&self) -> (&str, &str) {
        self.label.rsplit_once(" › ").unwrap_or(("", &self.label))
    }

    pub(super) fn width(&self) -> f32 {
        let least: f32 = if self.is_numeric { 84.0 } else { 130.0 };
        least.max(7.0 * self.captions().1.chars().count() as f32 + 28.0).min(220.0)
    }
}

/// The columns of some rows, in the order in which they were met.
#[derive(Default)]
pub(super) struct Census {
    all: Vec<Column>,
    places: HashMap<FieldPath, usize>,
    rows: usize,
}

impl Census {
    pub(super) fn of(database: &Database, session: &mut Session, rows: &[&AssetInfo]) -> Census {
        let mut census = Census::default();
        for info in rows.iter().step_by(rows.len().div_ceil(SAMPLED).max(1)) {
            let mut data = session.contents.data(database, &info.id).unwrap_or_default();
            if info.type_name == ENTITY {
                data.as_object_mut().and_then(|fields| fields.remove("children"));
            }
            census.rows += 1;
            census.add(database.registry(), &Place::of_asset(&info.type_name, data), "", false);
        }
        census
    }

    fn add<'a>(
        &mut self,
        registry: &'a Registry,
        place: &Place<'a>,
        label: &str,
        is_of_an_entry: bool,
    ) {
        let own = place.innermost(registry);
        let form = own.form(registry);
        let has_parts = match &form {
            _ if place.path.steps().len() > DEEPEST => false,
            Form::Numbers(shape, letters) => {
                for index in 0..own.value.as_list().map_or(0, <[_]>::len) {
                    let letter = letters.get(index).cloned().unwrap_or(index.to_string());
                    self.count(
                        &own.number(index, shape),
                        &format!("{label} {letter}"),
                        is_of_an_entry,
                    );
                }
                return;
            }
            Form::Enum(..) => {
                self.count(place, label, is_of_an_entry);
                true
            }
            Form::List { .. } => {
                let items = own.value.as_list().unwrap_or_default();
                items.len() <= LONGEST_SPREAD_LIST
                    && items.iter().any(|item| item.as_object().is_some())
            }
            Form::Struct(_) | Form::Map { .. } | Form::Fixed(..) => true,
            _ => false,
        };
        if !has_parts {
            return self.count(place, label, is_of_an_entry);
        }
        let is_collection = matches!(form, Form::List { .. } | Form::Map { .. }) && !own.has_slots;
        for child in own
            .children(registry)
            .iter()
            .filter(|child| child.field.is_none_or(|field| !field.hidden))
        {
            let name = child.tag.as_ref().map_or(&*child.label, |tag| display_name(registry, tag));
            let label = match () {
                _ if child.has_slots || child.field.is_some_and(|field| field.is_base) => {
                    label.to_owned()
                }
                _ if label.is_empty() => name.to_owned(),
                _ => format!("{label} › {name}"),
            };
            self.add(registry, child, &label, is_of_an_entry || is_collection);
        }
    }

    fn count(&mut self, place: &Place<'_>, label: &str, is_of_an_entry: bool) {
        if !self.places.contains_key(&place.path)
            && self.all.len() < MOST_OFFERED
            && !place.path.is_empty()
        {
            self.places.insert(place.path.clone(), self.all.len());
            self.all.push(Column {
                path: place.path.clone(),
                label: label.to_owned(),
                count: 0,
                is_numeric: false,
                is_of_an_entry,
            });
        }
        if let Some(column) = self.places.get(&place.path).map(|place| &mut self.all[*place]) {
            column.count += 1;
            column.is_numeric |= place.value.as_number().is_some();
        }
    }

    /// A path that no row has been seen with is a column too.
    pub(super) fn column(&self, path: &FieldPath) -> Column {
        let unseen = || {
            let steps =
                path.steps().iter().map(|step| step.text()).filter(|step| *step != "components");
            Column {
                path: path.clone(),
                label: steps.collect::<Vec<_>>().join(" › "),
                count: 0,
                is_numeric: false,
                is_of_an_entry: false,
            }
        };
        self.places.get(path).map_or_else(unseen, |place| self.all[*place].clone())
    }

    /// What the query asks about, or else what most rows have.
    pub(super) fn usual(&self, query: &Query) -> Vec<FieldPath> {
        let asked: Vec<FieldPath> = query.paths().iter().flat_map(with_components).collect();
        let mut chosen: Vec<&Column> = self
            .all
            .iter()
            .filter(|column| asked.iter().any(|path| is_within(&column.path, path)))
            .collect();
        if chosen.is_empty() {
            let most = self.all.iter().map(|column| column.count).max().unwrap_or_default();
            chosen.extend(self.all.iter().filter(|column| 10 * column.count >= most));
            chosen.sort_by_key(|column| column.is_of_an_entry);
        }
        chosen.sort_by_key(|column| std::cmp::Reverse(column.count));
        chosen.into_iter().take(MOST_AT_FIRST).map(|column| column.path.clone()).collect()
    }

    /// A list to tick. It says whether `shown` has changed.
    pub(super) fn choose(
        &self,
        ui: &mut Ui,
        search: &mut String,
        shown: &mut Vec<FieldPath>,
    ) -> bool {
        let before = shown.clone();
        ui.set_width(380.0);
        search_box(ui, search, "Search columns");
        let has = matcher(search);
        let mut found: Vec<&Column> = self
            .all
            .iter()
            .filter(|column| has(&format!("{} {}", column.label, column.path).to_lowercase()))
            .collect();
        found.sort_by_key(|column| std::cmp::Reverse(column.count));
        ui.horizontal(|ui| {
            if ui.button("Hide All").clicked() {
                shown.clear();
            }
            let typed = search
                .trim()
                .parse::<FieldPath>()
                .ok()
                .filter(|path| found.is_empty() && !path.is_empty() && !shown.contains(path));
            if let Some(path) = typed
                && ui.button("Add as a Path").clicked()
            {
                shown.push(path);
            }
        });
        ui.allocate_ui(egui::vec2(380.0, 280.0), |ui| {
            list(ui, ROW, found.len(), None, |ui, place| {
                let Column { path, label, count, .. } = found[place];
                let mut is_shown = shown.contains(path);
                ui.allocate_ui_with_layout(
                    egui::vec2(ui.available_width(), ROW),
                    egui::Layout::left_to_right(egui::Align::Center),
                    |ui| {
                        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
                        let text = if *count == self.rows {
                            label.clone()
                        } else {
                            format!("{label}  ({}%)", (100 * count).div_ceil(self.rows))
                        };
                        if ui
                            .checkbox(&mut is_shown, text)
                            .accessible_name(format!("Column {path}"))
                            .changed()
                        {
                            shown.retain(|own| own != path);
                            shown.extend(is_shown.then(|| path.clone()));
                        }
                    },
                );
            });
        });
        *shown != before
    }
}

/// A query may leave out an entity's `components`, and may end in a wildcard.
fn with_components(path: &FieldPath) -> [FieldPath; 2] {
    let plain = || path.steps().iter().take_while(|step| step.text() != "*").cloned();
    [plain().collect(), ["components".into()].into_iter().chain(plain()).collect()]
}
