//! Chooses the widget for a value, and has those for options, variants and polymorphic types.

use asset_registry::metadata::{Shape, TypeInfo, VariantInfo};
use asset_registry::{Error, ErrorKind, Value};
use egui::{Button, Checkbox, ComboBox, Label, RichText, Ui};

use super::Grid;
use crate::custom::{Show, carried, widget_for};
use crate::dialogs::{Chooser, Dialog};
use crate::parts::display_name;
use crate::place::{Form, Place, variant_name};

pub(super) const MIXED: &str = "—";

pub(super) fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.add(Label::new(RichText::new(text).weak()).truncate());
}

impl<'a> Grid<'a> {
    pub(crate) fn custom_widget(&self, place: &Place<'a>) -> Option<Show> {
        widget_for(&place.type_name(self.registry)?)
    }

    /// What stands beside a value's label, or in its cell of a table.
    pub(crate) fn head(&mut self, ui: &mut Ui, place: &Place<'a>) {
        if let Some(from) = self.wire_to(place) {
            return note(ui, format!("Wired from {from}"));
        } else if matches!(&place.shape, Shape::Named { name } if name.starts_with("std.Port<"))
            && place.value.is_null()
        {
            return drop(ui.colored_label(ui.visuals().warn_fg_color, "Needs a wire"));
        }
        if place.is_read_only && ui.is_enabled() {
            ui.disable();
        }
        let form = place.form(self.registry);
        if let Shape::Named { name } = &place.shape {
            if let Some(show) = widget_for(name) {
                if let Some([before, after]) = show(ui, &place.value) {
                    let change = |it: &mut Value| {
                        *it = carried(it, [&before, &after]);
                        Ok(())
                    };
                    self.change(place, &format!("Set {}", place.label), change);
                }
                return;
            } else if place.tag.is_none() && !place.path.is_empty() && !name.starts_with('$') {
                self.pick_button(ui, place, name);
            }
        }
        match &form {
            Form::Leaf(shape) => self.leaf(ui, place, shape),
            Form::Flags(flags) => self.flags(ui, place, flags),
            Form::Numbers(item, labels) => self.numbers(ui, place, item, labels),
            Form::Optional(shape) => self.optional(ui, place, shape, place.inner(&form)),
            Form::Polymorphic(bound) => self.polymorphic(ui, place, bound, place.inner(&form)),
            Form::Enum(info, variant) => self.variants(ui, place, info, *variant),
            Form::Struct(info) => {
                self.colour(ui, place);
                match place
                    .value
                    .get(asset_registry::__private::marker::PROTOTYPE)
                    .and_then(Value::as_id)
                {
                    Some(id) => note(
                        ui,
                        format!(
                            "Instance of {}",
                            self.session.catalogue(self.database).name_of(id)
                        ),
                    ),
                    None if info.fields.is_empty() => note(ui, &info.help),
                    None if place.tag.is_none() && info.display_name != place.label => {
                        note(ui, &info.display_name)
                    }
                    None => {}
                }
            }
            Form::Fixed(items, _) => note(ui, format!("{} values", items.len())),
            Form::List { .. } | Form::Map { .. } => self.collection(ui, place, &form),
        }
    }

    fn optional(
        &mut self,
        ui: &mut Ui,
        place: &Place<'a>,
        shape: &Shape,
        inner: Option<Place<'a>>,
    ) {
        if matches!(shape, Shape::Reference { .. } | Shape::Id) {
            return self.reference(ui, place, Some(shape), Value::Null);
        }
        let (mut is_set, is_mixed) =
            (inner.is_some(), place.others.iter().any(|it| it.is_null() != place.value.is_null()));
        let checkbox = ui.add(Checkbox::without_text(&mut is_set).indeterminate(is_mixed));
        if checkbox
            .accessible_name(format!("Has {}", self.name_of(place)))
            .on_hover_text("Whether it has a value")
            .changed()
        {
            let new = self.start_value(place, shape).map(asset_registry::__private::wrap_some);
            let change = |it: &mut Value| {
                let lacking =
                    || Error::new(ErrorKind::Invalid, "it has no default; use Edit as JSON");
                if is_set == it.is_null() {
                    *it = if is_set { new.clone().ok_or_else(lacking)? } else { Value::Null };
                }
                Ok(())
            };
            self.change(place, &format!("Set {}", place.label), change);
        }
        match inner {
            Some(inner) => self.head(ui, &inner),
            None => note(ui, "None"),
        }
    }

    /// A new value that its field's range allows.
    pub(super) fn start_value(&self, place: &Place<'_>, shape: &Shape) -> Option<Value> {
        let mut value = self.registry.new_value(shape)?;
        if let Some(range) = place.hints.and_then(|it| it.range.as_ref()) {
            let numbers = if let Value::List(items) = &mut value {
                &mut items[..]
            } else {
                std::slice::from_mut(&mut value)
            };
            for number in
                numbers.iter_mut().filter(|it| it.as_number().is_some_and(|it| !range.contains(it)))
            {
                *number = Value::Number(range.min().or(range.max())?.clone());
            }
        }
        Some(value)
    }

    fn polymorphic(
        &mut self,
        ui: &mut Ui,
        place: &Place<'a>,
        bound: &str,
        inner: Option<Place<'a>>,
    ) {
        let name = inner.as_ref().and_then(|it| it.tag.clone()).unwrap_or_default();
        let is_mixed = place.others.iter().any(|it| {
            Place { value: it.clone(), others: Vec::new(), ..place.clone() }
                .type_name(self.registry)
                .as_ref()
                != Some(&name)
        });
        let text = if is_mixed { MIXED } else { display_name(self.registry, &name) };
        if place.tag.as_ref() != Some(&name) {
            self.pick_button(ui, place, bound);
            let button = ui
                .add(Button::new(text).right_text("⏷").truncate())
                .accessible_name(format!("Type of {}", self.name_of(place)));
            if button.on_hover_text("Choose another type").clicked() {
                let setter = self.setter(place);
                let choose = move |db: &mut asset_registry::Database, name: &str| {
                    setter.replace(db, &super::collections::new_of_type(db, name)?)
                };
                self.session.dialogs.push(Dialog::Choose(Chooser::of_types(
                    "Choose Type",
                    self.registry.implementors(bound),
                    choose,
                )));
            }
        }
        match inner {
            Some(inner)
                if self.registry.find(&name).is_none() && inner.value.as_object().is_some() =>
            {
                note(ui, "Unknown type")
            }
            Some(inner) if !is_mixed => self.head(ui, &inner),
            _ => {}
        }
    }

    fn variants(
        &mut self,
        ui: &mut Ui,
        place: &Place<'a>,
        info: &TypeInfo,
        current: Option<&VariantInfo>,
    ) {
        let (own, is_mixed) = (
            variant_name(&place.value),
            place.others.iter().any(|it| variant_name(it) != variant_name(&place.value)),
        );
        let text = if is_mixed {
            MIXED.into()
        } else {
            current.map_or(format!("{own} (unknown)"), |it| it.display_name.clone())
        };
        let combo = ComboBox::from_id_salt(self.id_of(place))
            .selected_text(text)
            .width(ui.available_width())
            .truncate();
        let shown = combo.show_ui(ui, |ui| {
            let is_chosen = |variant: &&VariantInfo| {
                let item = ui.add_enabled(
                    variant.default.is_some(),
                    Button::selectable(
                        !is_mixed && current == Some(variant),
                        &variant.display_name,
                    ),
                );
                (if variant.help.is_empty() { item } else { item.on_hover_text(&variant.help) })
                    .clicked()
            };
            info.variants.iter().filter(is_chosen).last()
        });
        shown.response.accessible_name(self.name_of(place));
        match shown.inner.flatten().and_then(|it| Some((it, it.default.clone()?))) {
            Some((_, new)) if new.as_str().is_some() => self.set(place, new),
            Some((variant, new)) => {
                let change = |it: &mut Value| {
                    if variant_name(it) != variant.name {
                        *it = new.clone();
                    }
                    Ok(())
                };
                self.change(place, &format!("Set {}", place.label), change);
            }
            None => {}
        }
    }
}
