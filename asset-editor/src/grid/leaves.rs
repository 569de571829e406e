//! The widgets for flags and text.

use asset_registry::metadata::{Flag, Shape, Widget};
use asset_registry::{Error, ErrorKind, Result, Value};
use egui::{Checkbox, Ui};

use super::Grid;
use super::widgets::{MIXED, note};
use crate::place::{Place, is_number};
use crate::session::Field;

impl<'a> Grid<'a> {
    pub(super) fn leaf(&mut self, ui: &mut Ui, place: &Place<'a>, shape: &Shape) {
        match (shape, &place.value) {
            (Shape::Bool | Shape::Value, Value::Bool(flag)) => {
                let mut flag = *flag;
                if ui
                    .add(Checkbox::without_text(&mut flag).indeterminate(place.is_mixed()))
                    .accessible_name(self.name_of(place))
                    .changed()
                {
                    self.set(place, flag);
                }
            }
            (_, Value::Number(_)) if is_number(shape) || *shape == Shape::Value => {
                self.number_row(ui, place, shape)
            }
            (
                Shape::Id | Shape::Reference { .. },
                Value::Id(_) | Value::String(_) | Value::Null,
            ) => self.reference(ui, place, Some(shape), Value::Id(Default::default())),
            (Shape::Value, Value::Id(_)) => self.reference(ui, place, None, Value::Null),
            (
                Shape::Text | Shape::Path | Shape::Char | Shape::Uuid | Shape::Bytes | Shape::Value,
                Value::String(text),
            ) => {
                self.colour(ui, place);
                self.text(ui, place, text, |text| Ok(text.into()));
            }
            (Shape::Duration, whole)
                if let Some((seconds, nanos)) =
                    whole["secs"].as_integer::<u64>().zip(whole["nanos"].as_integer::<u32>()) =>
            {
                let text = format!("{seconds}.{nanos:09}");
                self.text(
                    ui,
                    place,
                    &format!("{} s", text.trim_end_matches('0').trim_end_matches('.')),
                    duration,
                );
            }
            (Shape::Unit, _) => note(ui, "No data"),
            (_, other) => self.text(ui, place, &other.to_string(), |text| Ok(text.parse()?)),
        }
    }

    pub(super) fn flags(&mut self, ui: &mut Ui, place: &Place<'a>, flags: &[Flag]) {
        let bits = |value: &Value| {
            Flag::read(flags, value.as_str().unwrap_or_default()).unwrap_or_default()
        };
        ui.horizontal_wrapped(|ui| {
            for flag in flags.iter().filter(|flag| flag.bits != 0) {
                let has_it = |value: &Value| bits(value) & flag.bits == flag.bits;
                let mut is_set = has_it(&place.value);
                let is_mixed = place.others.iter().any(|other| has_it(other) != is_set);
                let checkbox =
                    ui.add(Checkbox::new(&mut is_set, &flag.name).indeterminate(is_mixed));
                if checkbox
                    .accessible_name(format!("{} {}", self.name_of(place), flag.name))
                    .changed()
                {
                    self.change(place, &format!("Set {}", place.label), |value| {
                        *value = Flag::write(
                            flags,
                            if is_set { bits(value) | flag.bits } else { bits(value) & !flag.bits },
                        )
                        .into();
                        Ok(())
                    });
                }
            }
        });
    }

    fn text(
        &mut self,
        ui: &mut Ui,
        place: &Place<'a>,
        text: &str,
        parse: fn(&str) -> Result<Value>,
    ) {
        // A box of one line would drop the line breaks.
        let is_multiline = text.contains('\n')
            || place.hints.is_some_and(|it| it.widget == Some(Widget::Multiline));
        let is_cell = !self.prefix.is_empty();
        if text.len() > 20_000 || (is_multiline && is_cell) {
            return note(ui, text[..text.floor_char_boundary(200)].replace('\n', " "));
        }
        let (text, hint) = if place.is_mixed() { ("", MIXED) } else { (text, "") };
        let (setter, label) = (self.setter(place), format!("Set {}", place.label));
        let field = Field {
            id: self.id_of(place),
            text,
            hint,
            width: ui.available_width(),
            is_multiline,
            name: &self.name_of(place),
            label: &label,
        };
        let commit = move |db: &mut _, text: &str| match parse(text)? {
            whole @ Value::Object(_) => setter.replace(db, &whole),
            other => setter.set(db, &other),
        };
        ui.vertical(|ui| {
            ui.add_space(1.0);
            field.show(ui, self.database, self.session, commit)
        });
    }
}

/// Seconds, exact to the nanosecond.
fn duration(text: &str) -> Result<Value> {
    let number = text.trim().trim_end_matches('s').trim_end().replace(',', ".");
    let (seconds, part) = number.split_once('.').unwrap_or((&number, ""));
    let both = format!("0{seconds}")
        .parse::<u64>()
        .ok()
        .zip(format!("{part:0<9}").parse::<u32>().ok().filter(|_| part.len() <= 9));
    let (seconds, nanos) = both.ok_or_else(|| {
        Error::new(ErrorKind::Invalid, format!("`{text}` is no time in seconds, such as 1.5"))
    })?;
    Ok(Value::object([("secs", seconds.into()), ("nanos", nanos.into())]))
}
