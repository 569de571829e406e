//! The property grid: a row for each value, with the widget that its metadata asks for.

pub(crate) mod collections;
mod leaves;
mod marks;
pub(crate) mod number_box;
mod numbers;
mod references;
mod widgets;

use std::collections::{HashMap, HashSet};

use asset_registry::metadata::{FieldInfo, Visibility};
use asset_registry::{
    Asset, AssetId, Database, FieldPath, Override, Registry, Result, Step, Value, reflect,
};
use egui::{
    Align, Align2, Id, Layout, Rect, RichText, Role, Sense, Ui, UiBuilder, WidgetInfo, vec2,
};

use crate::Session;
use crate::actions::Owner;
use crate::parts::{display_name, is_within, written_at};
use crate::place::Place;
use crate::rows::{expander, paint_text};
use crate::theme::{ROW, accent};

/// A long collection shows this many items, and more on request.
const PAGE: usize = 100;
const INDENT: f32 = 12.0;

/// What the user has opened and closed. It carries over from one asset to the next.
#[derive(Debug, Default)]
pub(crate) struct Folds {
    is_open: HashMap<FieldPath, bool>,
    shown: HashMap<FieldPath, usize>,
    pub(crate) highlight: Option<FieldPath>,
    /// What a search has found, and what lies on the way to that.
    pub(crate) found: Option<Found>,
}

#[derive(Debug, Default)]
pub(crate) struct Found {
    pub(crate) matches: HashSet<FieldPath>,
    pub(crate) ways: HashSet<FieldPath>,
}

/// Edits the same places of some assets.
pub(crate) struct Grid<'a> {
    pub(crate) database: &'a mut Database,
    pub(crate) session: &'a mut Session,
    pub(crate) registry: &'a Registry,
    pub(crate) ids: &'a [AssetId],
    /// Those of the first asset.
    pub(crate) overrides: &'a [Override],
    /// In a graph, the fields that wires set, each with where its wire starts.
    pub(crate) wires: &'a [(FieldPath, String)],
    /// What the ids of its widgets are made from.
    pub(crate) id: Id,
    /// What the names of its widgets start with, for screen readers.
    pub(crate) prefix: &'a str,
}

/// Sets one place in each of some assets.
#[derive(Clone)]
struct Setter {
    ids: Vec<AssetId>,
    path: FieldPath,
    tag: Option<String>,
}

impl Setter {
    fn new(ids: &[AssetId], place: &Place<'_>) -> Setter {
        let is_content =
            !matches!(place.shape, asset_registry::metadata::Shape::Polymorphic { .. });
        Setter {
            ids: place.owners.as_ref().map_or_else(
                || ids.to_vec(),
                |owners| owners.iter().map(|owner| ids[*owner].clone()).collect(),
            ),
            path: place.path.clone(),
            tag: place.tag.clone().filter(|_| is_content),
        }
    }

    /// Like `set`, with a value for each asset that follows from its old one.
    fn set_each(
        &self,
        database: &mut Database,
        olds: &[Value],
        new: impl Fn(&Value) -> Result<Value>,
    ) -> Result<()> {
        let olds = olds.iter().cycle();
        self.ids.iter().zip(olds).try_for_each(|(id, old)| {
            database.set(id, &self.path, self.written(database, &new(old)?))
        })
    }

    fn written(&self, database: &Database, value: &Value) -> Value {
        self.tag.as_ref().map_or_else(
            || value.clone(),
            |it| written_at(&self.path, database.registry().tagged(it, value)),
        )
    }

    /// It becomes an override, even where it equals what is inherited.
    fn set(&self, database: &mut Database, value: &Value) -> Result<()> {
        let value = self.written(database, value);
        self.ids.iter().try_for_each(|id| database.set(id, &self.path, value.clone()))
    }

    fn replace(&self, database: &mut Database, value: &Value) -> Result<()> {
        let value = self.written(database, value);
        self.ids.iter().try_for_each(|id| database.replace(id, &self.path, value.clone()))
    }

    /// Changes each asset's own value. `olds` has one for each.
    fn change(
        &self,
        database: &mut Database,
        olds: &[Value],
        change: impl Fn(&mut Value) -> Result<()>,
    ) -> Result<()> {
        self.ids.iter().zip(olds).try_for_each(|(id, old)| {
            let mut new = old.clone();
            change(&mut new)?;
            database.replace(id, &self.path, self.written(database, &new))
        })
    }
}

impl Place<'_> {
    fn values(&self) -> Vec<Value> {
        [self.value.clone()].into_iter().chain(self.others.iter().cloned()).collect()
    }
}

impl<'a> Grid<'a> {
    fn setter(&self, place: &Place<'_>) -> Setter {
        Setter::new(self.ids, place)
    }

    fn set(&mut self, place: &Place<'_>, value: impl Into<Value>) {
        let (setter, value) = (self.setter(place), value.into());
        self.session
            .edit(self.database, &format!("Set {}", place.label), |db| setter.set(db, &value));
    }

    fn change(
        &mut self,
        place: &Place<'_>,
        label: &str,
        change: impl Fn(&mut Value) -> Result<()>,
    ) {
        let setter = self.setter(place);
        self.session.edit(self.database, label, |db| setter.change(db, &place.values(), change));
    }

    fn wire_to(&self, place: &Place<'_>) -> Option<&'a str> {
        let is_it = |end: &FieldPath| is_within(end, &place.path) && is_within(&place.path, end);
        self.wires.iter().find(|(end, _)| is_it(end)).map(|(_, from)| &**from)
    }

    fn id_of(&self, place: &Place<'_>) -> Id {
        self.id.with((&self.ids[0], &place.path))
    }

    fn name_of(&self, place: &Place<'_>) -> String {
        format!(
            "{}{}",
            self.prefix,
            if place.path.is_empty() { "value".into() } else { place.path.to_string() }
        )
    }

    /// The rows for what a place holds, and its action buttons. `wanted` is the rest of a path to scroll to.
    pub(crate) fn rows(
        &mut self,
        ui: &mut Ui,
        parent: &Place<'a>,
        depth: usize,
        folds: &mut Folds,
        wanted: Option<&[Step]>,
    ) {
        let (count, inner) = (parent.child_count(self.registry), parent.innermost(self.registry));
        let target = wanted.and_then(<[Step]>::first).filter(|_| count > PAGE);
        if let Some(place) = target
            .and_then(|step| parent.children(self.registry).iter().position(|it| it.is_at(step)))
        {
            folds.shown.insert(parent.path.clone(), place + PAGE);
        }
        let found = folds.found.as_ref().filter(|found| found.ways.contains(&parent.path));
        let shown = if found.is_some() {
            usize::MAX
        } else {
            folds.shown.get(&parent.path).copied().unwrap_or(PAGE)
        };
        let mut children = parent.first_children(self.registry, shown);
        if let Some(found) = found {
            children.retain(|child| {
                found.matches.contains(&child.path) || found.ways.contains(&child.path)
            });
        }
        let is_cut = children.len() == shown && count > shown;
        children.retain(|it| it.field.is_none_or(|field| self.is_visible(field, it, &inner)));
        // The fields of a section come together, after those that have none.
        let section = |place: &Place<'a>| place.field.and_then(|it| it.section.as_deref());
        let order: Vec<_> = [None].into_iter().chain(children.iter().map(section)).collect();
        children.sort_by_cached_key(|place| order.iter().position(|it| *it == section(place)));
        for group in children.chunk_by(|left, right| section(left) == section(right)) {
            if let Some(name) = section(&group[0]) {
                ui.add_space(4.0);
                indented(ui, depth, |ui| {
                    let label = ui.label(RichText::new(name).strong()).rect;
                    ui.painter().hline(
                        label.right() + 8.0..=ui.max_rect().right(),
                        label.center().y,
                        ui.visuals().widgets.noninteractive.bg_stroke,
                    );
                });
            }
            for child in group {
                let rest =
                    wanted.and_then(<[Step]>::split_first).filter(|(step, _)| child.is_at(step));
                self.row(ui, child, &inner, depth, folds, rest.map(|(_, rest)| rest));
            }
        }
        if is_cut {
            indented(ui, depth, |ui| {
                if ui.button(format!("Show More ({} left)", count - shown)).clicked() {
                    folds.shown.insert(parent.path.clone(), shown + PAGE);
                }
            });
        }
        self.action_buttons(ui, parent, depth);
    }

    pub(crate) fn action_buttons(&mut self, ui: &mut Ui, place: &Place<'a>, depth: usize) {
        // A base's actions are among those of its subtype.
        let Some(type_name) =
            place.type_name(self.registry).filter(|_| place.field.is_none_or(|it| !it.is_base))
        else {
            return;
        };
        let owner = Owner { ids: self.ids, path: &place.path, type_name: &type_name };
        let actions = owner.actions(self.database, |it| it.button);
        if !actions.is_empty() {
            indented(ui, depth, |ui| {
                actions.iter().for_each(|it| owner.button(ui, self.database, self.session, it))
            });
        }
    }

    pub(crate) fn is_visible(
        &self,
        field: &FieldInfo,
        place: &Place<'_>,
        parent: &Place<'_>,
    ) -> bool {
        let by_method = || {
            reflect::is_visible(&*self.database.get::<dyn Asset>(&self.ids[0]).ok()?, &place.path)
                .ok()
        };
        match &field.visible_if {
            _ if field.hidden => false,
            Some(Visibility::Field { name, .. }) => {
                parent.values().iter().any(|it| it[&**name].as_bool() != Some(false))
            }
            Some(_) => by_method().unwrap_or(true),
            None => true,
        }
    }

    pub(crate) fn row(
        &mut self,
        ui: &mut Ui,
        place: &Place<'a>,
        parent: &Place<'a>,
        depth: usize,
        folds: &mut Folds,
        wanted: Option<&[Step]>,
    ) {
        let (id, name) = (self.id_of(place), self.name_of(place));
        let count = if self.custom_widget(place).is_some() || self.wire_to(place).is_some() {
            0
        } else {
            place.child_count(self.registry)
        };
        let goes_on = count > 0 && wanted.is_some_and(|rest| !rest.is_empty());
        if goes_on {
            folds.is_open.insert(place.path.clone(), true);
        }
        // The rows of position, rotation and scale say the same more plainly.
        let is_rigging = matches!(place.tag.as_deref(), Some("std.Link" | "std.SceneTree"));
        let usual = depth < 3
            && !is_rigging
            && (count <= 16 || depth == 0)
            && !place.is_read_only
            && !(parent.child_count(self.registry) > 6 && place.field.is_none());
        let leads_to_a_match =
            folds.found.as_ref().is_some_and(|found| found.ways.contains(&place.path));
        let is_open = leads_to_a_match
            || count > 0
                && folds
                    .is_open
                    .get(&place.path)
                    .copied()
                    .unwrap_or(usual || (depth == 0 && place.is_unknown));
        let (width, background) = (ui.available_width(), ui.painter().add(egui::Shape::Noop));
        let top = Rect::from_min_size(ui.cursor().min, vec2(width, ROW));
        let label = top.with_max_x(top.left() + (0.38 * width).clamp(110.0, 240.0));
        let left = label.left() + 4.0 + (INDENT * depth as f32).min(label.width() - 60.0);

        let response = ui.interact(label, id.with("label"), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &place.label));
        let is_toggled = count > 0
            && (expander(
                ui,
                Rect::from_x_y_ranges(left..=left + 14.0, top.y_range()),
                id,
                is_open,
                &name,
            ) || response.clicked());
        if is_toggled {
            folds.is_open.insert(place.path.clone(), !is_open);
        }
        let is_overridden = self.is_overridden(place);
        let holds_override =
            is_overridden || self.overrides.iter().any(|it| is_within(&it.path, &place.path));
        let colour = match () {
            _ if place.is_unknown => ui.visuals().warn_fg_color,
            _ if is_overridden => accent(ui),
            _ => ui.visuals().text_color(),
        };
        let text = place.tag.as_ref().map_or(&*place.label, |it| display_name(self.registry, it));
        paint_text(
            ui,
            label.with_min_x(left + 15.0).shrink2(vec2(1.0, 0.0)),
            text,
            colour,
            Align2::LEFT_CENTER,
        );
        if holds_override {
            let bar = top.with_max_x(top.left() + 3.0).shrink2(vec2(0.0, 2.0));
            ui.painter().rect_filled(
                bar,
                1.0,
                accent(ui).gamma_multiply(if is_overridden { 1.0 } else { 0.4 }),
            );
        }
        let response = response.on_hover_ui(|ui| self.explain(ui, place));
        response.context_menu(|ui| self.menu(ui, place, parent));

        let area = top.with_min_x(label.right());
        let mut tools = ui.new_child(
            UiBuilder::new()
                .id_salt((id, "tools"))
                .max_rect(area)
                .layout(Layout::right_to_left(Align::Center)),
        );
        tools.spacing_mut().item_spacing.x = 0.0;
        self.revert_button(&mut tools, place);
        self.item_buttons(&mut tools, place, parent);
        if let Some(owners) = place.owners.as_ref().filter(|_| place.owners != parent.owners) {
            let help =
                "The other selected assets do not have this, and an edit leaves them as they are";
            let share = format!(" {} of {} ", owners.len(), self.ids.len());
            tools.colored_label(ui.visuals().warn_fg_color, share).on_hover_text(help);
        }
        let area = area
            .with_max_x((area.right() - tools.min_rect().width() - 2.0).max(area.left() + 30.0));
        let mut head = ui.new_child(
            UiBuilder::new()
                .id_salt(id)
                .max_rect(area)
                .layout(Layout::left_to_right(Align::Center)),
        );
        self.head(&mut head, place);
        let whole = top.with_max_y(head.min_rect().bottom().max(top.bottom()));
        ui.advance_cursor_after_rect(whole);

        if wanted.is_some() && !goes_on {
            folds.highlight = Some(place.path.clone());
            ui.scroll_to_rect(whole, Some(Align::Center));
            ui.ctx().request_repaint();
        }
        if folds.highlight.as_ref() == Some(&place.path) {
            ui.painter().set(
                background,
                egui::Shape::rect_filled(
                    whole,
                    3.0,
                    ui.visuals().warn_fg_color.gamma_multiply(0.2),
                ),
            );
            ui.ctx().accesskit_node_builder(response.id, |node| node.set_selected(true));
        }
        if is_open {
            self.rows(ui, place, depth + 1, folds, wanted);
        }
    }
}

fn indented(ui: &mut Ui, depth: usize, content: impl FnOnce(&mut Ui)) {
    ui.horizontal_wrapped(|ui| {
        ui.add_space(19.0 + INDENT * depth as f32);
        content(ui);
    });
}
