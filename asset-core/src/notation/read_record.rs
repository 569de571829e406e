//! Reads structs, tuples and enums from a `Value`.

use super::read::{Mode, Reader};
use crate::assemble::{Parts, create_field};
use crate::describe::descriptor::{Kind, Record, Style, Variants};
use crate::describe::facts::Held;
use crate::ops::equal::deep_eq;
use crate::ops::read_back::round_trip;
use crate::part::{PartMut, copied_fields, field_mut, variant_of};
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
                None if self.mode == Mode::Exact && !may_lack(record, index) => Err(missing()),
                None => create_field(record, index).ok_or_else(missing),
            }
            .map_err(|error| given.locate(index, error))
        });
        let parts = parts.collect::<Result<_, _>>()?;
        let mut built = descriptor.assemble(&mut Parts::of(given.variant, parts));
        self.pass_through_serde(&mut *built).map(|()| built)
    }

    /// Lets `try_from` refuse a value, and `from` compute its skipped fields.
    fn pass_through_serde(&self, value: &mut dyn Reflect) -> Result<(), ValueError> {
        let converted = round_trip(value)?.filter(|_| self.mode != Mode::Update);
        if let Some(converted) = converted.filter(|converted| deep_eq(&**converted, value)) {
            PartMut::Reflect(value).put(converted);
        }
        Ok(())
    }

    /// Like `fill_record`, for a struct that lends out no field.
    pub(super) fn refill_record(
        &self,
        target: &mut dyn Reflect,
        value: &Value,
    ) -> Result<(), ValueError> {
        let descriptor = target.descriptor();
        let given = self.given(descriptor, value)?;
        let mut fields = copied_fields(target);
        for (index, (field, value)) in fields.iter_mut().zip(&given.fields).enumerate() {
            if let Some(value) = value {
                self.fill(PartMut::Reflect(&mut **field), value)
                    .map_err(|error| given.locate(index, error))?;
            }
        }
        PartMut::Reflect(target).put(descriptor.assemble(&mut Parts::of(0, fields)));
        Ok(())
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
        self.pass_through_serde(target)
    }

    fn fill_field(
        &self,
        field: PartMut<'_>,
        key: Option<&str>,
        value: &Value,
    ) -> Result<(), ValueError> {
        let PartMut::Reflect(target) = field else { return self.fill(field, value) };
        if key.is_some() && matches!(target.reflect_view_mut(), ViewMut::List(_)) {
            return self.inner()?.fill_list(target, key, value);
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
                let Some(variant) = variants.position(name) else {
                    return self.unknown_variant(descriptor, variants, name);
                };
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
                        None if matches!(self.mode, Mode::Set | Mode::Exact) => {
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
        if self.mode == Mode::Exact
            && !(0..record.len()).all(|index| meets_requirements(record, index, fields[index]))
        {
            return Err(ValueError::new("a required field may be missing"));
        }
        Ok(Given { variant, record, fields, is_wrapper: is_bare && !is_enum })
    }

    fn unknown_variant<'v>(
        &self,
        descriptor: &Descriptor,
        variants: &'static Variants,
        name: &str,
    ) -> Result<Given<'v>, ValueError> {
        if let Some(variant) = variants.other().filter(|_| self.mode == Mode::Load) {
            let record = &variants.records[variant];
            return Ok(Given { variant, record, fields: Vec::new(), is_wrapper: false });
        }
        let saved = (0..variants.names.len()).filter(|index| !variants.is_skipped(*index));
        let known = saved.map(|index| variants.names[index]);
        Err(ValueError::no_such(&format!("`{}`", descriptor.name()), "variant", name, known))
    }
}

/// Whether the field says itself what its absence means.
fn may_lack(record: &Record, index: usize) -> bool {
    record.default(index).is_some() || matches!(record.types[index]().kind, Kind::Option(_))
}

/// Whether nothing that is required, in the field or inside it, can be missing.
fn meets_requirements(record: &Record, index: usize, value: Option<&Value>) -> bool {
    let is_unset = |value: &Value| {
        value.is_null() || value.as_str().or(value.as_id().map(|id| id.as_str())) == Some("")
    };
    match value {
        Some(value) => !record.is_required(index) || !is_unset(value),
        None => !record.is_required(index) && !record.types[index]().holds(Held::RequiredField),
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
