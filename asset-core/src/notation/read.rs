//! From the `Value` that a file holds to a reflected value. serde's form is read as well.

use std::any::TypeId;

use super::{implementor, unwrap_some};
use crate::assemble::{Parts, has_blank};
use crate::describe::descriptor::Kind;
use crate::link::TypeLookup;
use crate::part::PartMut;
use crate::value::deserializer::ValueDeserializer;
use crate::value::marker;
use crate::view::ViewMut;
use crate::{Asset, AssetId, Descriptor, MAX_DEPTH, Reflect, Value, ValueError};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// A file, which another program may have written: unknown fields are passed over.
    Load,
    /// Like `Load`, but it fails wherever that might pass over or make up something. Its errors are not for users.
    Exact,
    /// What a user typed: every unknown name is an error.
    Set,
    /// A whole new state for a live value. Items are reused, so their skipped fields stay.
    Update,
}

pub struct Reader<'a> {
    types: &'a dyn TypeLookup,
    pub(super) mode: Mode,
    /// Whether the value being filled was made just now, so that fields' own defaults apply.
    pub(super) is_new: bool,
    depth: usize,
}

type Outcome<T = ()> = Result<T, ValueError>;

impl<'a> Reader<'a> {
    pub fn new(types: &'a dyn TypeLookup, mode: Mode) -> Reader<'a> {
        Reader { types, mode, is_new: false, depth: 0 }
    }

    /// For the fields of a value that was made just now, as `build` reads them.
    pub fn for_new_value(self) -> Reader<'a> {
        Reader { is_new: true, ..self }
    }

    pub(super) fn inner(&self) -> Outcome<Reader<'a>> {
        if self.depth > MAX_DEPTH {
            return Err(ValueError::too_deep());
        }
        Ok(Reader { depth: self.depth + 1, ..*self })
    }

    /// A new value. Fields that `value` lacks take their defaults.
    pub fn build(
        &self,
        descriptor: &'static Descriptor,
        value: &Value,
    ) -> Outcome<Box<dyn Reflect>> {
        let part = match descriptor.kind {
            Kind::Foreign(_) if self.mode == Mode::Exact && descriptor.is_opaque() => {
                return Err(ValueError::new("serde code may pass over anything"));
            }
            Kind::Foreign(_) => read_foreign(descriptor, value)?,
            Kind::List(item) if descriptor.capacity().is_some() => {
                return self.inner()?.build_whole_list(descriptor, item(), value);
            }
            Kind::Pointer(target) => self.build(target(), value)?,
            Kind::Trait => {
                let (descriptor, content) = self.content_of(descriptor, value)?;
                return self.inner()?.build(descriptor, content);
            }
            Kind::Array(item, length) => {
                return self.build_array(descriptor, item(), length, value);
            }
            Kind::Struct(_) if descriptor.default.is_none() => {
                return self.inner()?.build_record(descriptor, value);
            }
            Kind::Enum(_) => return self.inner()?.build_record(descriptor, value),
            _ => {
                debug_assert!(descriptor.default.is_some() || has_blank(descriptor));
                let blank = || descriptor.assemble(&mut Parts::default());
                let mut built = descriptor.default.map_or_else(blank, |default| default());
                Reader { is_new: true, ..*self }.fill(PartMut::Reflect(&mut *built), value)?;
                return Ok(built);
            }
        };
        Ok(descriptor.assemble(&mut Parts::one(part)))
    }

    /// Changes `target` to `value`. Fields that `value` lacks stay. An error may leave it half done.
    pub fn fill(&self, target: PartMut<'_>, value: &Value) -> Outcome {
        let descriptor = target.shared().descriptor();
        let PartMut::Reflect(target) = target else {
            return self.build(descriptor, value).map(|built| target.put(built));
        };
        macro_rules! scalars {
            ($($variant:ident($integer:ty))*) => {
                match (target.reflect_view_mut(), value) {
                    $((ViewMut::$variant(target), _) => {
                        *target = value.as_integer().ok_or_else(|| {
                            let (least, most) = (<$integer>::MIN, <$integer>::MAX);
                            ValueError::expected(&format!("a whole number from {least} to {most}"), value)
                        })?;
                    })*
                    (ViewMut::F32(target), _) => *target = float(value, "f32", |wide| wide as f32)?,
                    (ViewMut::F64(target), _) => *target = float(value, "f64", |wide| wide)?,
                    (ViewMut::Bool(target), Value::Bool(flag)) => *target = *flag,
                    (ViewMut::Bool(_), _) => return Err(ValueError::expected("true or false", value)),
                    (ViewMut::Text(target), _) => text(value)?.clone_into(target),
                    (ViewMut::Path(target), _) => *target = text(value)?.into(),
                    (ViewMut::Char(target), _) => *target = character(value)?,
                    (ViewMut::Id(target), _) => *target = id(value)?,
                    (ViewMut::Value(target), _) => target.clone_from(value),
                    (ViewMut::Unit, Value::Null) => {}
                    (ViewMut::Unit, _) => return Err(ValueError::expected("null", value)),
                    _ => return self.fill_compound(target, descriptor, value),
                }
            };
        }
        scalars! {
            I8(i8) I16(i16) I32(i32) I64(i64) I128(i128) Isize(isize)
            U8(u8) U16(u16) U32(u32) U64(u64) U128(u128) Usize(usize)
        }
        Ok(())
    }

    fn fill_compound(
        &self,
        target: &mut dyn Reflect,
        descriptor: &'static Descriptor,
        value: &Value,
    ) -> Outcome {
        match (target.reflect_view_mut(), &descriptor.kind) {
            (ViewMut::Record, _) => return self.inner()?.fill_record(target, value),
            (ViewMut::Pointer(inner), _) => return self.fill(PartMut::Reflect(inner), value),
            (ViewMut::Whole, Kind::Struct(_)) => return self.inner()?.refill_record(target, value),
            (ViewMut::List(_), _) => return self.inner()?.fill_list(target, None, value),
            (ViewMut::Set(set), Kind::Set(key)) => {
                return self.inner()?.fill_set(set, key(), value);
            }
            (ViewMut::Map(map), Kind::Map(key, item)) => {
                return self.inner()?.fill_map(map, key(), item(), value);
            }
            (ViewMut::Option(option), Kind::Option(content)) => {
                match (unwrap_some(value), option.content()) {
                    (None, _) => option.clear(),
                    (Some(value), Some(old)) => self.fill(PartMut::Reflect(old), value)?,
                    (Some(value), None) => {
                        option.put(&mut Parts::one(self.build(content(), value)?));
                    }
                }
                return Ok(());
            }
            (ViewMut::Dynamic(old), Kind::Pointer(bound)) => {
                let (found, content) = self.content_of(bound(), value)?;
                if found.type_id == old.reflect_descriptor().type_id {
                    return self.inner()?.fill(PartMut::Reflect(old), content);
                }
            }
            _ => {}
        }
        PartMut::Reflect(target).put(self.build(descriptor, value)?);
        Ok(())
    }

    /// The type that a polymorphic value names, and the data for it.
    fn content_of<'v>(
        &self,
        bound: &Descriptor,
        value: &'v Value,
    ) -> Outcome<(&'static Descriptor, &'v Value)> {
        let tagged = value.get(marker::TYPE).and_then(Value::as_str);
        let Some(name) = tagged else {
            let entry = value.as_object().and_then(|object| object.only_entry());
            let known = entry.filter(|(key, _)| self.types.descriptor(key.written()).is_ok());
            let (name, content) =
                known.ok_or_else(|| ValueError::expected("an object with `$type`", value))?;
            return Ok((implementor(self.types, name.written(), bound)?, content));
        };
        let can_keep = self.mode != Mode::Set && bound.type_id == TypeId::of::<dyn Asset>();
        match implementor(self.types, name, bound) {
            Err(error) if error.is_unknown_name() && can_keep => {
                Ok((Value::reflect_describe(), value))
            }
            found => Ok((found?, value.get(marker::VALUE).unwrap_or(value))),
        }
    }
}

/// What a foreign type's own code reads, in its carrier.
pub(crate) fn read_foreign(descriptor: &Descriptor, value: &Value) -> Outcome<Box<dyn Reflect>> {
    let mut input = <dyn erased_serde::Deserializer>::erase(ValueDeserializer(value));
    (descriptor.codec().read)(&mut input).map_err(|error| ValueError::new(error.to_string()))
}

fn float<F: Copy + Into<f64>>(value: &Value, name: &str, narrow: fn(f64) -> F) -> Outcome<F> {
    let number = value.as_number().ok_or_else(|| ValueError::expected("a number", value))?;
    let float = narrow(number.as_f64());
    if number.is_finite() && !float.into().is_finite() {
        return Err(ValueError::expected(&format!("a number that fits an {name}"), value));
    }
    Ok(float)
}

fn text(value: &Value) -> Outcome<&str> {
    value.as_str().ok_or_else(|| ValueError::expected("text", value))
}

fn character(value: &Value) -> Outcome<char> {
    let parsed = value.as_str().and_then(|text| text.parse().ok());
    parsed.ok_or_else(|| ValueError::expected("one character", value))
}

fn id(value: &Value) -> Outcome<AssetId> {
    match value {
        Value::Id(id) => Ok(id.clone()),
        Value::String(id) => Ok(id.as_str().into()),
        Value::Null => Ok(AssetId::default()),
        _ => Err(ValueError::expected("a reference, {\"$asset\": id}", value)),
    }
}
