//! The widgets for fields that are picked from the assets.

use asset_registry::metadata::Shape;
use asset_registry::{AssetId, Database, FieldPath, Value};
use egui::{Align2, Rect, Response, Role, Sense, Ui, WidgetInfo, vec2};

use super::Grid;
use super::widgets::MIXED;
use crate::AssetSelector;
use crate::dialogs::Dialog;
use crate::place::Place;
use crate::rows::{dropped, icon_button, paint_text};
use crate::session::Dragged;

impl<'a> Grid<'a> {
    /// `shape` is `None` if nothing says what it may name, and `cleared` is its value when it is not set.
    pub(super) fn reference(
        &mut self,
        ui: &mut Ui,
        place: &Place<'a>,
        shape: Option<&Shape>,
        cleared: Value,
    ) {
        let target = place
            .value
            .as_id()
            .cloned()
            .or(place.value.as_str().map(AssetId::from))
            .filter(|it| !it.is_empty());
        let (name, catalogue) = (self.name_of(place), self.session.catalogue(self.database));
        let info = target.as_ref().and_then(|id| {
            catalogue.find(id).map(|it| it.info.clone()).or_else(|| self.database.info(id).ok())
        });
        let (text, colour) = match (&target, &info) {
            _ if place.is_mixed() => (MIXED.to_owned(), ui.visuals().text_color()),
            (_, Some(info)) => (info.name.clone(), ui.visuals().text_color()),
            (Some(id), None) => (format!("{id} (missing)"), ui.visuals().error_fg_color),
            (None, _) => ("None".to_owned(), ui.visuals().weak_text_color()),
        };
        ui.spacing_mut().item_spacing.x = 0.0;
        let buttons = if target.is_some() && ui.available_width() > 100.0 { 40.0 } else { 0.0 };
        let (_, rect) = ui.allocate_space(vec2((ui.available_width() - buttons).max(30.0), 20.0));
        let response = ui.interact(rect, self.id_of(place), Sense::click());
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(text.clone()),
            ..WidgetInfo::labeled(Role::Button, ui.is_enabled(), &name)
        });
        let look = *ui.style().interact(&response);
        ui.painter().rect_filled(rect, look.corner_radius, look.weak_bg_fill);
        let mut inside = rect.shrink2(vec2(4.0, 0.0));
        if let Some(info) = info.as_ref().filter(|_| !place.is_mixed()) {
            self.session
                .icon(self.database, &info.id, &info.type_name)
                .paint(ui, Rect::from_min_size(rect.min + vec2(2.0, 1.0), vec2(18.0, 18.0)));
            inside.min.x += 20.0;
        }
        paint_text(ui, inside, &text, colour, Align2::LEFT_CENTER);
        self.as_picker(ui, place, response, shape.is_some());
        if let Some(target) = target.filter(|_| buttons > 0.0) {
            if icon_button(ui, "➡", &format!("Go to {name}"), "Show this asset").clicked() {
                self.session.reveal(&target, &FieldPath::default());
            }
            if icon_button(ui, "✖", &format!("Clear {name}"), "Refer to nothing").clicked() {
                self.set(place, cleared);
            }
        }
    }

    /// For a value whose type has an `#[asset_selector]`, which gets a copy of the choice.
    pub(super) fn pick_button(&mut self, ui: &mut Ui, place: &Place<'a>, type_name: &str) {
        if let Some(selector) = self.registry.find(type_name).and_then(|it| it.selector.as_ref()) {
            let button =
                ui.button("Pick…").accessible_name(format!("Pick {}", self.name_of(place)));
            self.as_picker(
                ui,
                place,
                button.on_hover_text(format!("Copy one of the list {}", selector.name)),
                true,
            );
        }
    }

    /// A click opens the selector, and a dropped asset is assigned.
    fn as_picker(&mut self, ui: &Ui, place: &Place<'a>, response: Response, is_typed: bool) {
        if !response.clicked() && !response.contains_pointer() {
            return;
        }
        let ids = self.setter(place).ids;
        let path = &place.path;
        if response.clicked() {
            self.session.message = None;
            let selector = AssetSelector::for_field(&ids[0], path);
            self.session.dialogs.push(Dialog::Select {
                selector,
                ids: ids.to_vec(),
                path: path.clone(),
                is_typed,
            });
        }
        let is_one =
            |it: &Dragged| ui.is_enabled() && matches!(it, Dragged::Assets(ids) if ids.len() == 1);
        if let Some(Dragged::Assets(choice)) = dropped(ui, &response, is_one).as_deref() {
            let store = |db: &mut Database, id| {
                if is_typed {
                    db.pick(id, path, &choice[0])
                } else {
                    db.set(id, path, Value::Id(choice[0].clone()))
                }
            };
            self.session.edit(self.database, &format!("Set {}", place.label), |db| {
                ids.iter().try_for_each(|id| store(db, id))
            });
        }
    }
}
