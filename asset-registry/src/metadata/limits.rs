//! Turns the constants in `range` and `step` into numbers of the field's own type.

use asset_core::__private::{FieldOption, Kind, Limit, Record};

use super::Range;
use crate::{Descriptor, Number, Value};

pub(crate) fn range(record: &Record, index: usize) -> Option<Range> {
    let mut range = Range::default();
    for option in record.options(index) {
        match option {
            FieldOption::Minimum(limit) => range.min = number(limit, record.types[index]()),
            FieldOption::Maximum(limit) => range.max = number(limit, record.types[index]()),
            FieldOption::Exclusive => range.excludes_max = true,
            _ => {}
        }
    }
    (range != Range::default()).then_some(range)
}

pub(super) fn number(&Limit(float, integer): &Limit, field: &Descriptor) -> Value {
    Value::Number(match scalar(field, 0).base_name {
        "f32" => Number::from(float as f32),
        "f64" => float.into(),
        _ if integer as f64 == float => integer.into(),
        _ if integer as u128 as f64 == float => (integer as u128).into(),
        _ => float.into(),
    })
}

/// The number type inside options, lists, newtypes and vectors.
fn scalar(descriptor: &Descriptor, depth: usize) -> &Descriptor {
    let inner = match &descriptor.kind {
        Kind::Option(inner)
        | Kind::Pointer(inner)
        | Kind::List(inner)
        | Kind::Array(inner, _)
        | Kind::Set(inner)
        | Kind::Map(_, inner) => Some(inner),
        Kind::Struct(record) => record.types.first(),
        _ => None,
    };
    inner
        .filter(|_| depth < crate::MAX_DEPTH)
        .map_or(descriptor, |inner| scalar(inner(), depth + 1))
}
