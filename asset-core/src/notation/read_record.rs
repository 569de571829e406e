//! Reads structs, tuples and enums from a `Value`.

use super::read::{Mode, Reader};
use crate::assemble::{Parts, create_field};
use crate::describe::descriptor::{Kind, Record, Style};
use crate::part::{PartMut, field_mut, variant_of};
use crate::value::marker;
use crate::view::ViewMut;
use crate::{Descriptor, Reflect, Value, ValueError};

/// What a value says about each field of one variant.
struct Given<'v> {
    variant: usize,
    record: &'static Record,
    fields: Vec<Option<&'v Value>>,
    is_wrapper: bool,
}

impl Given<'_> {
    fn locate(&self, index: usize, error: ValueError) -> ValueError {
        if self.is_wrapper { error } else { error.within(self.record.names[index]) }
    }
}

impl Reader<'_> {
    pub(super) fn build_record(
        &self,
        descriptor: &'static Descriptor,
        value: &Value,
    ) -> Result<Box<dyn Reflect>, ValueError> {
        let given = self.given(descriptor, value)?;
        let record = given.record;
        let missing = || ValueError::new("this field is missing, and it has no default");
        let parts = given.fields.iter().enumerate().map(|(index, value)| {
            match value {
                Some(value) => self.build(record.types[index](), value),
                None => create_field(record, index).ok_or_else(missing),
            }
            .map_err(|error| given.locate(index, error))
        });
        Ok(descriptor.assemble(&mut Parts::of(given.variant, parts.collect::<Result<_, _>>()?)))
    }

    pub(super) fn fill_record(
        &self,
        target: &mut dyn Reflect,
        value: &Value,
    ) -> Result<(), ValueError> {
        match target.reflect_descriptor().notation() {
            Some(notation) => {
                (notation.read)(target, value, &|target, fields| self.fill_fields(target, fields))
            }
            None => self.fill_fields(target, value),
        }
    }

    fn fill_fields(&self, target: &mut dyn Reflect, value: &Value) -> Result<(), ValueError> {
        let descriptor = target.reflect_descriptor();
        let given = self.given(descriptor, value)?;
        if given.variant != variant_of(target) {
            return self
                .build_record(descriptor, value)
                .map(|new| PartMut::Reflect(target).put(new));
        }
        let record = given.record;
        for (index, value) in given.fields.iter().enumerate() {
            let field = field_mut(target, record, index);
            match (value, record.default(index)) {
                (Some(value), _) => self
                    .fill_field(field, record.list_key(index), value)
                    .map_err(|error| given.locate(index, error))?,
                (None, Some(default)) if self.is_new => field.put(default()),
                (None, _) => {}
            }
        }
        Ok(())
    }

    fn fill_field(
        &self,
        field: PartMut<'_>,
        key: Option<&str>,
        value: &Value,
    ) -> Result<(), ValueError> {
        let PartMut::Reflect(target) = field else { return self.fill(field, value) };
        let kind = &target.reflect_descriptor().kind;
        if key.is_some()
            && let ViewMut::List(list) = target.reflect_view_mut()
        {
            return self.inner()?.fill_list(list, kind, key, value);
        }
        self.fill(PartMut::Reflect(target), value)
    }

    fn given<'v>(
        &self,
        descriptor: &'static Descriptor,
        value: &'v Value,
    ) -> Result<Given<'v>, ValueError> {
        let (variant, content, is_bare) = match &descriptor.kind {
            Kind::Enum(variants) => {
                let (name, content, in_serde_form) = variant_name(value)?;
                let variant = variants.position(name).ok_or_else(|| {
                    let owner = format!("`{}`", descriptor.name());
                    ValueError::no_such(&owner, "variant", name, variants.names.iter().copied())
                })?;
                (variant, content, in_serde_form && variants.records[variant].is_wrapper())
            }
            _ => (0, value, descriptor.records()[0].is_wrapper()),
        };
        let record = &descriptor.records()[variant];
        let is_enum = matches!(descriptor.kind, Kind::Enum(_));
        let mut fields = vec![None; record.len()];
        match content {
            _ if is_bare => fields[0] = Some(content),
            Value::List(items) if record.style != Style::Named && items.len() == record.len() => {
                fields = items.iter().map(Some).collect();
            }
            Value::Object(object) => {
                for (key, value) in object.iter() {
                    let Some(name) = key.text() else { continue };
                    match record.position(name) {
                        Some(index) if fields[index].replace(value).is_some() => {
                            let own = record.names[index];
                            let message =
                                format!("`{own}` is given twice, once by an alias; keep one");
                            return Err(ValueError::new(message));
                        }
                        None if self.mode == Mode::Set => {
                            let owner = format!("`{}`", descriptor.name());
                            let known = record.names.iter().copied();
                            return Err(ValueError::no_such(&owner, "field", name, known));
                        }
                        _ => {}
                    }
                }
            }
            Value::Null if is_enum || record.style == Style::Unit => {}
            _ if matches!(record.style, Style::Named | Style::Unit) => {
                return Err(ValueError::expected("an object", content));
            }
            _ => return Err(ValueError::expected(&format!("a list of {}", record.len()), content)),
        }
        Ok(Given { variant, record, fields, is_wrapper: is_bare && !is_enum })
    }
}

/// The name of a variant, its data, and whether it is written in serde's form.
fn variant_name(value: &Value) -> Result<(&str, &Value, bool), ValueError> {
    if let Some(name) = value.as_str() {
        return Ok((name, &Value::Null, false));
    }
    if let Some(name) = value.get(marker::VARIANT).and_then(Value::as_str) {
        return Ok((name, value, false));
    }
    let entry = value.as_object().and_then(|object| object.only_entry());
    let serde_form = entry.and_then(|(key, content)| Some((key.text()?, content, true)));
    serde_form.ok_or_else(|| {
        ValueError::expected("a variant's name, or an object with `$variant`", value)
    })
}
