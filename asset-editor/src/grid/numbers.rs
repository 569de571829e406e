//! The widgets for numbers and colours. An integer never passes through a float.

use asset_registry::metadata::{FieldInfo, Shape, Widget};
use asset_registry::{Error, ErrorKind, Number, Result, Value};
use egui::{Align2, Color32, CursorIcon, Rgba, Role, Sense, Slider, Ui, WidgetInfo, vec2};

use super::Grid;
use super::widgets::MIXED;
use crate::place::{Place, Position};
use crate::rows::paint_text;
use crate::session::Field;

/// How a field's numbers are shown and changed.
#[derive(Clone)]
struct Scale {
    is_whole: bool,
    is_f32: bool,
    /// Whether it is stored in radians and shown in degrees.
    is_angle: bool,
    step: Option<f64>,
    /// The least and the greatest value.
    ends: [Option<Number>; 2],
}

impl Scale {
    fn of(shape: &Shape, hints: Option<&FieldInfo>, own: &Number) -> Scale {
        let (range, limits) = (hints.and_then(|it| it.range.as_ref()), shape.integer_limits());
        let is_whole = limits.is_some()
            || (*shape == Shape::Value && !own.to_string().contains(['.', 'e', 'n', 'N']));
        let greatest = range.and_then(|range| match range.max()? {
            end if !range.excludes_max() => Some(end.clone()),
            end if is_whole => Some((end.as_i128()? - 1).into()),
            end => Some((end.as_f64() as f32).next_down().into()),
        });
        Scale {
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

    fn float(&self, value: f64) -> Number {
        if self.is_f32 && (value as f32).is_finite() { (value as f32).into() } else { value.into() }
    }

    fn parse(&self, text: &str) -> Result<Value> {
        let plain = text.trim().trim_start_matches('+').replace(',', ".").replace(['_', ' '], "");
        let exact =
            plain.parse::<Value>().ok().filter(|it| it.as_number().is_some() && self.is_whole);
        let loose = || {
            plain.parse::<f64>().ok().map(|it| {
                Value::Number(self.float(if self.is_angle { it.to_radians() } else { it }))
            })
        };
        let padded = || plain.parse::<i128>().ok().filter(|_| self.is_whole).map(Value::from);
        exact
            .or_else(padded)
            .or_else(loose)
            .ok_or_else(|| Error::new(ErrorKind::Invalid, format!("`{text}` is no number")))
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

    fn clamped(&self, number: Number) -> Number {
        let below =
            self.ends[0].as_ref().filter(|end| number.compare(end).is_some_and(|it| it.is_lt()));
        let above =
            self.ends[1].as_ref().filter(|end| number.compare(end).is_some_and(|it| it.is_gt()));
        below.or(above).cloned().unwrap_or(number)
    }
}

impl<'a> Grid<'a> {
    pub(super) fn number_row(&mut self, ui: &mut Ui, place: &Place<'a>, shape: &Shape) {
        let Some(own) = place.value.as_number() else { return };
        let scale = Scale::of(shape, place.hints, own);
        let has_slider = place.hints.is_some_and(|it| it.widget == Some(Widget::Slider))
            && ui.available_width() > 130.0;
        if let ([Some(least), Some(most)], true) = (&scale.ends, has_slider) {
            ui.spacing_mut().slider_width = ui.available_width() - 78.0;
            let mut value = own.as_f64();
            let slider = Slider::new(&mut value, least.as_f64()..=most.as_f64())
                .show_value(false)
                .clamping(egui::SliderClamping::Edits);
            let slider = scale
                .step
                .or(scale.is_whole.then_some(1.0))
                .into_iter()
                .fold(slider, Slider::step_by);
            if ui.add(slider).accessible_name(format!("Slide {}", self.name_of(place))).changed() {
                self.set(
                    place,
                    Value::Number(scale.clamped(if scale.is_whole {
                        (value as i128).into()
                    } else {
                        scale.float(value)
                    })),
                );
            }
        }
        self.number(ui, place, shape, "", ui.available_width());
    }

    pub(super) fn numbers(
        &mut self,
        ui: &mut Ui,
        place: &Place<'a>,
        shape: &Shape,
        labels: &[String],
    ) {
        ui.spacing_mut().item_spacing.x = 3.0;
        self.colour(ui, place);
        let count = place.value.as_list().map_or(0, <[Value]>::len);
        let width = (ui.available_width() - 3.0 * (count as f32 - 1.0)) / count as f32;
        for index in 0..count {
            let item = |whole: &Value| {
                whole.as_list().and_then(|it| it.get(index).cloned()).unwrap_or_default()
            };
            let others = place.others.iter().map(item).collect();
            let one = Place {
                path: place.path.join(index),
                value: item(&place.value),
                others,
                tag: None,
                position: Position::Fixed,
                ..place.clone()
            };
            self.number(ui, &one, shape, labels.get(index).map_or("", String::as_str), width);
        }
    }

    /// It is dragged, or clicked and typed in.
    fn number(&mut self, ui: &mut Ui, place: &Place<'a>, shape: &Shape, label: &str, width: f32) {
        let own = place.value.as_number().cloned().unwrap_or(0.into());
        let (id, name, scale) =
            (self.id_of(place), self.name_of(place), Scale::of(shape, place.hints, &own));
        let text = if place.is_mixed() { String::new() } else { scale.text(&own) };
        let is_enabled = ui.is_enabled();
        // Tab leads straight into the text.
        let has_focus = is_enabled
            && ui.memory_mut(|it| {
                it.interested_in_focus(id, ui.layer_id());
                it.has_focus(id)
            });
        if has_focus {
            if !ui.memory(|it| it.had_focus_last_frame(id)) {
                Field::focus(ui.ctx(), id, &text);
            }
            let (setter, label) = (self.setter(place), format!("Set {}", place.label));
            let field = Field {
                id,
                text: &text,
                hint: "",
                width,
                is_multiline: false,
                name: &name,
                label: &label,
            };
            field.show(ui, self.database, self.session, move |db, text| {
                setter.set(db, &scale.parse(text)?)
            });
            return;
        }
        let (_, rect) = ui.allocate_space(vec2(width.max(16.0), 20.0));
        let response = ui
            .interact(rect, id.with("drag"), Sense::CLICK | Sense::DRAG)
            .on_hover_cursor(CursorIcon::ResizeHorizontal);
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(text.clone()),
            ..WidgetInfo::labeled(Role::SpinButton, is_enabled, &name)
        });
        let look = *ui.style().interact(&response);
        ui.painter().rect_filled(rect, look.corner_radius, look.weak_bg_fill);
        let unit = if scale.is_angle {
            "°"
        } else {
            place.hints.and_then(|it| it.unit.as_deref()).unwrap_or_default()
        };
        let (mut inside, weak) = (rect.shrink2(vec2(4.0, 0.0)), ui.visuals().weak_text_color());
        inside.min.x += if label.is_empty() {
            0.0
        } else {
            paint_text(ui, inside, label, weak, Align2::LEFT_CENTER) + 4.0
        };
        inside.min.x += paint_text(
            ui,
            inside,
            if text.is_empty() { MIXED } else { &text },
            look.text_color(),
            Align2::LEFT_CENTER,
        ) + 3.0;
        if inside.width() > 7.0 * unit.chars().count() as f32 {
            paint_text(ui, inside, unit, weak, Align2::LEFT_CENTER);
        }
        if response.clicked() {
            Field::focus(ui.ctx(), id, &text);
        } else if let Some(moved) =
            response.total_drag_delta().filter(|_| response.dragged() && own.is_finite())
        {
            let start = ui.data_mut(|it| {
                if response.drag_started() {
                    it.insert_temp(id, own.clone());
                    None
                } else {
                    it.get_temp::<Number>(id)
                }
            });
            let new = scale.dragged(&start.unwrap_or(own.clone()), moved.x);
            if new != own {
                self.set(place, Value::Number(new));
            }
        }
    }

    /// A button for `widget = "colour"`. Floats are linear, and bytes and hex text are sRGB.
    pub(super) fn colour(&mut self, ui: &mut Ui, place: &Place<'a>) {
        if place.hints.is_none_or(|it| it.widget != Some(Widget::Colour)) {
            return;
        }
        let name = format!("Colour of {}", self.name_of(place));
        if let Some(text) = place.value.as_str() {
            let mut colour =
                Color32::from_hex(text).unwrap_or(Color32::BLACK).to_srgba_unmultiplied();
            if ui.color_edit_button_srgba_unmultiplied(&mut colour).accessible_name(name).changed()
            {
                let digits: String = colour[..if colour[3] == 255 { 3 } else { 4 }]
                    .iter()
                    .map(|it| format!("{it:02x}"))
                    .collect();
                self.set(place, format!("#{digits}"));
            }
            return;
        }
        let parts: Vec<Value> = match &place.value {
            Value::Object(fields) => fields.iter().map(|(_, it)| it.clone()).collect(),
            other => other.as_list().unwrap_or_default().to_vec(),
        };
        let Some(numbers) = parts
            .iter()
            .map(Value::as_f64)
            .collect::<Option<Vec<f64>>>()
            .filter(|it| (3..=4).contains(&it.len()))
        else {
            return;
        };
        let shape = match place.form(self.registry) {
            crate::place::Form::Numbers(shape, _) => shape,
            _ => place.children(self.registry).first().map_or(Shape::F32, |it| it.shape.clone()),
        };
        let is_bytes = shape.integer_limits().is_some();
        let channel = |index: usize| {
            numbers.get(index).map_or(if is_bytes { 255.0 } else { 1.0 }, |it| *it as f32)
        };
        let mut rgba = [0, 1, 2, 3].map(channel);
        if is_bytes {
            let [red, green, blue, alpha] = rgba.map(|it| it as u8);
            let linear = Rgba::from(Color32::from_rgb(red, green, blue));
            rgba = [linear.r(), linear.g(), linear.b(), f32::from(alpha) / 255.0];
        }
        ui.spacing_mut().interact_size.x = 28.0;
        let button = match rgba.first_chunk_mut().filter(|_| numbers.len() == 3) {
            Some(rgb) => ui.color_edit_button_rgb(rgb),
            None => ui.color_edit_button_rgba_unmultiplied(&mut rgba),
        };
        if button.accessible_name(name).changed() {
            let byte = |(index, it): (usize, f32)| {
                if index < 3 {
                    egui::ecolor::gamma_u8_from_linear_f32(it)
                } else {
                    egui::ecolor::linear_u8_from_linear_f32(it)
                }
            };
            let new = rgba
                .into_iter()
                .enumerate()
                .map(|it| {
                    if is_bytes { byte(it).into() } else { Value::from((it.1 * 1e4).round() / 1e4) }
                })
                .take(numbers.len());
            let new: Value = match place.value.as_object() {
                Some(fields) => Value::Object(fields.keys().cloned().zip(new).collect()),
                None => new.collect(),
            };
            self.set(place, new);
        }
    }
}
