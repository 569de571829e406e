//! Deep equality. It keeps its own stack, so no depth is too much for it.

use crate::Reflect;
use crate::notation::write::to_value;
use crate::part::{Part, field, record_of, variant_of};
use crate::value::same_float;
use crate::view::{Order, View};

/// Whether two values have the same type and would be saved alike.
pub fn deep_eq(left: &dyn Reflect, right: &dyn Reflect) -> bool {
    same_parts(left.into(), right.into())
}

pub(crate) fn same_parts(left: Part<'_>, right: Part<'_>) -> bool {
    let mut pending = vec![(left, right)];
    while let Some((left, right)) = pending.pop() {
        if left.descriptor().type_id != right.descriptor().type_id
            || !same_outside(left, right, &mut pending)
        {
            return false;
        }
    }
    true
}

/// Compares two values of one type as far as their parts, which it adds to `pending`.
fn same_outside<'a>(
    left: Part<'a>,
    right: Part<'a>,
    pending: &mut Vec<(Part<'a>, Part<'a>)>,
) -> bool {
    let mut later = |left: Option<&'a dyn Reflect>, right: Option<&'a dyn Reflect>| {
        pending.extend(left.zip(right).map(|(left, right)| (left.into(), right.into())));
        left.is_some() == right.is_some()
    };
    match (left.view(), right.view()) {
        (View::F32(left), View::F32(right)) => same_float((*left).into(), (*right).into()),
        (View::Text(left), View::Text(right)) => left == right,
        (View::Path(left), View::Path(right)) => left.as_os_str() == right.as_os_str(),
        (View::Value(left), View::Value(right)) => left == right,
        (View::Option(left), View::Option(right)) => later(left, right),
        (View::Pointer(left), View::Pointer(right))
        | (View::Dynamic(left), View::Dynamic(right)) => later(Some(left), Some(right)),
        (View::List(left), View::List(right)) => {
            left.length() == right.length()
                && (0..left.length()).all(|index| later(left.item(index), right.item(index)))
        }
        (View::Map(left), View::Map(right)) | (View::Set(left), View::Set(right))
            if left.order() == Order::Chosen =>
        {
            let mut pairs = left.entries().into_iter().zip(right.entries());
            left.length() == right.length()
                && pairs.all(|(left, right)| {
                    later(Some(left.0), Some(right.0)) && later(Some(left.1), Some(right.1))
                })
        }
        (View::Map(left), View::Map(right)) | (View::Set(left), View::Set(right)) => {
            left.length() == right.length()
                && left.entries().into_iter().all(|(key, item)| later(Some(item), right.get(key)))
        }
        (View::Record(_), _) => {
            let (Part::Reflect(left), Part::Reflect(right)) = (left, right) else { return false };
            if variant_of(left) != variant_of(right) {
                return false;
            }
            let indices = 0..record_of(left).map_or(0, |record| record.len());
            pending.extend(indices.map(|index| (field(left, index), field(right, index))));
            true
        }
        _ => matches!((to_value(left), to_value(right)), (Ok(left), Ok(right)) if left == right),
    }
}
