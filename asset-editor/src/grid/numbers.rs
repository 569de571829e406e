//! The widgets for numbers and colours.

use asset_registry::metadata::{Shape, Widget};
use asset_registry::{Database, Value};
use egui::{Color32, Rgba, Slider, Ui};

use super::number_box::{NumberBox, NumberEdit, Scale};
use super::{Grid, Setter};
use crate::place::Place;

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
            let one = place.number(index, shape);
            self.number(ui, &one, shape, labels.get(index).map_or("", String::as_str), width);
        }
    }

    fn number(&mut self, ui: &mut Ui, place: &Place<'a>, shape: &Shape, prefix: &str, width: f32) {
        let value = place.value.as_number().cloned().unwrap_or(0.into());
        let number_box = NumberBox {
            id: self.id_of(place),
            name: &self.name_of(place),
            label: &format!("Set {}", place.label),
            prefix,
            unit: place.hints.and_then(|field| field.unit.as_deref()).unwrap_or_default(),
            scale: Scale::of(shape, place.hints, &value),
            value,
            is_mixed: place.is_mixed(),
            width,
        };
        let store = || {
            let setter = Setter::new(self.ids, place);
            let olds = place.values();
            move |database: &mut Database, edit: NumberEdit<'_>| {
                setter.set_each(database, &olds, |old| edit(old.as_number().unwrap_or(&0.into())))
            }
        };
        number_box.show(ui, self.database, self.session, store);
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
