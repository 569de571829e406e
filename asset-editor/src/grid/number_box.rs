//! A number that is dragged, or clicked and typed in. An integer never passes through a float.

use asset_registry::__private::typed_number;
use asset_registry::metadata::{FieldInfo, Shape, Widget};
use asset_registry::{Database, Number, Result, Value};
use egui::{Align2, CursorIcon, Id, Role, Sense, Ui, WidgetInfo, vec2};

use super::widgets::MIXED;
use crate::Session;
use crate::rows::paint_text;
use crate::session::Field;

/// How a field's numbers are shown and changed.
#[derive(Clone)]
pub(crate) struct Scale {
    /// Whether its type has no fractions.
    is_integer: bool,
    pub(super) is_whole: bool,
    is_f32: bool,
    /// Whether it is stored in radians and shown in degrees.
    is_angle: bool,
    pub(super) step: Option<f64>,
    /// The least and the greatest value.
    pub(super) ends: [Option<Number>; 2],
}

impl Scale {
    pub(crate) fn of(shape: &Shape, hints: Option<&FieldInfo>, own: &Number) -> Scale {
        let (range, limits) = (hints.and_then(|it| it.range.as_ref()), shape.integer_limits());
        let is_whole = limits.is_some()
            || (*shape == Shape::Value && !own.to_string().contains(['.', 'e', 'n', 'N']));
        let greatest = range.and_then(|range| match range.max()? {
            end if !range.excludes_max() => Some(end.clone()),
            end if is_whole => Some((end.as_i128()? - 1).into()),
            end => Some((end.as_f64() as f32).next_down().into()),
        });
        Scale {
            is_integer: limits.is_some(),
            is_whole,
            is_f32: *shape == Shape::F32,
            is_angle: !is_whole
                && hints.is_some_and(|it| it.widget == Some(Widget::Angle) && it.unit.is_none()),
            step: hints.and_then(|it| it.step.as_ref()?.as_f64()).filter(|it| *it > 0.0),
            ends: [
                range.and_then(|it| it.min().cloned()).or(limits.map(|it| it.0.into())),
                greatest.or(limits.map(|it| it.1.into())),
            ],
        }
    }

    fn text(&self, number: &Number) -> String {
        if self.is_angle {
            ((number.as_f64().to_degrees() * 1e3).round() / 1e3).to_string()
        } else {
            number.to_string()
        }
    }

    pub(super) fn float(&self, value: f64) -> Number {
        if self.is_f32 && (value as f32).is_finite() { (value as f32).into() } else { value.into() }
    }

    /// A number, or a sum that may start from the `old` one.
    fn parse(&self, text: &str, old: &Number) -> Result<Value> {
        if let Ok(special) = text.trim().parse::<f64>()
            && !text.contains(char::is_numeric)
        {
            return Ok(special.into());
        }
        let shown = if self.is_angle { old.as_f64().to_degrees().into() } else { old.clone() };
        let typed = typed_number(&text.replace('_', ""), &shown)?;
        let number = typed.as_f64().unwrap_or_default();
        Ok(match () {
            _ if self.is_integer && text.contains(['*', '/']) => (number.round() as i128).into(),
            _ if self.is_whole => typed,
            _ => {
                Value::Number(self.float(if self.is_angle { number.to_radians() } else { number }))
            }
        })
    }

    /// For degrees that are stored as such.
    pub(crate) fn in_steps(self, step: f64) -> Scale {
        Scale { step: Some(step), ..self }
    }

    /// `start`, after a drag of so many points.
    fn dragged(&self, start: &Number, points: f32) -> Number {
        let span = self.ends[1]
            .as_ref()
            .zip(self.ends[0].as_ref())
            .map(|(most, least)| most.as_f64() - least.as_f64());
        let moved = if self.is_whole {
            let distance =
                (f64::from(points / 4.0).round() * self.step.unwrap_or(1.0).max(1.0)) as i128;
            let large = || start.as_u128().map(|it| it.saturating_add_signed(distance).into());
            start
                .as_i128()
                .and_then(|it| it.checked_add(distance))
                .map(Number::from)
                .or_else(large)
                .unwrap_or(start.clone())
        } else if self.is_angle && self.step.is_none() {
            self.float((start.as_f64().to_degrees() + f64::from(points)).round().to_radians())
        } else {
            let size = span.unwrap_or(f64::MAX).min(start.as_f64().abs().max(1.0) * 3.0);
            let step = self.step.unwrap_or(10_f64.powf((size / 200.0).log10().floor()));
            let distance =
                f64::from(if self.step.is_some() { points / 4.0 } else { points }).round() * step;
            // Twelve digits hide the error of the sum.
            self.float(format!("{:.11e}", start.as_f64() + distance).parse().unwrap_or_default())
        };
        self.clamped(moved)
    }

    pub(super) fn clamped(&self, number: Number) -> Number {
        let below =
            self.ends[0].as_ref().filter(|end| number.compare(end).is_some_and(|it| it.is_lt()));
        let above =
            self.ends[1].as_ref().filter(|end| number.compare(end).is_some_and(|it| it.is_gt()));
        below.or(above).cloned().unwrap_or(number)
    }
}

/// Gives the new value for an old one.
pub(crate) type NumberEdit<'a> = &'a dyn Fn(&Number) -> Result<Value>;

pub(crate) struct NumberBox<'a> {
    pub(crate) id: Id,
    /// For screen readers.
    pub(crate) name: &'a str,
    /// For the history.
    pub(crate) label: &'a str,
    /// What stands before the number, such as `x`.
    pub(crate) prefix: &'a str,
    pub(crate) unit: &'a str,
    pub(crate) scale: Scale,
    pub(crate) value: Number,
    pub(crate) is_mixed: bool,
    pub(crate) width: f32,
}

impl NumberBox<'_> {
    /// `store` is asked for the call that makes an edit, only if there may be one.
    pub(crate) fn show<Store>(
        self,
        ui: &mut Ui,
        database: &mut Database,
        session: &mut Session,
        store: impl FnOnce() -> Store,
    ) where
        Store: FnOnce(&mut Database, NumberEdit<'_>) -> Result<()> + 'static,
    {
        let NumberBox { id, name, label, width, .. } = self;
        let text = if self.is_mixed { String::new() } else { self.scale.text(&self.value) };
        // Tab leads straight into the text.
        let has_focus = ui.is_enabled()
            && ui.memory_mut(|memory| {
                memory.interested_in_focus(id, ui.layer_id());
                memory.has_focus(id)
            });
        if has_focus {
            if !ui.memory(|memory| memory.had_focus_last_frame(id)) {
                Field::focus(ui.ctx(), id, &text);
            }
            let has_pasted_cells = session.take_pasted_cells(ui).is_some();
            let field =
                Field { id, text: &text, hint: "", width, is_multiline: false, name, label };
            let store = store();
            let scale = self.scale;
            let commit = move |database: &mut Database, text: &str| {
                store(database, &|old| scale.parse(text, old))
            };
            let response = field.show(ui, database, session, commit);
            if has_pasted_cells {
                session
                    .refuse(response.rect, "These are several values. Paste them into the table.");
            }
            return;
        }
        let response = self.paint(ui, &text);
        if response.clicked() {
            Field::focus(ui.ctx(), id, &text);
        } else if let Some(moved) =
            response.total_drag_delta().filter(|_| response.dragged() && self.value.is_finite())
        {
            if response.drag_started() {
                ui.data_mut(|data| data.insert_temp(id, self.value.clone()));
            }
            let start = ui.data(|data| data.get_temp::<Number>(id)).unwrap_or(self.value.clone());
            let new = self.scale.dragged(&start, moved.x);
            if new != self.value {
                let edit = |_: &Number| Ok(Value::Number(new.clone()));
                session.edit_at(Some(response.rect), database, label, |database| {
                    store()(database, &edit)
                });
            }
        }
    }

    fn paint(&self, ui: &mut Ui, text: &str) -> egui::Response {
        let (_, rect) = ui.allocate_space(vec2(self.width.max(16.0), 20.0));
        let response = ui.interact(rect, self.id.with("drag"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(text.to_owned()),
            ..WidgetInfo::labeled(Role::SpinButton, ui.is_enabled(), self.name)
        });
        let look = *ui.style().interact(&response);
        ui.painter().rect_filled(rect, look.corner_radius, look.weak_bg_fill);
        let weak = ui.visuals().weak_text_color();
        let mut inside = rect.shrink2(vec2(4.0, 0.0));
        if !self.prefix.is_empty() {
            inside.min.x += paint_text(ui, inside, self.prefix, weak, Align2::LEFT_CENTER) + 4.0;
        }
        let shown = if text.is_empty() { MIXED } else { text };
        inside.min.x += paint_text(ui, inside, shown, look.text_color(), Align2::LEFT_CENTER) + 3.0;
        let unit = if self.scale.is_angle { "°" } else { self.unit };
        if inside.width() > 7.0 * unit.chars().count() as f32 {
            paint_text(ui, inside, unit, weak, Align2::LEFT_CENTER);
        }
        response.on_hover_cursor(CursorIcon::ResizeHorizontal)
    }
}
