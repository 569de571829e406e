//! Reaches every value inside another, to change it.

use crate::Reflect;
use crate::assemble::Parts;
use crate::describe::descriptor::Kind;
use crate::part::{PartMut, copied_fields, field_mut, record_of};
use crate::view::{Map, ViewMut};

/// Calls `change` with each reflected value that `value` holds directly.
///
/// The keys of a map are among them only if `may_change` says so of their type.
pub fn for_each_part_mut(
    value: &mut dyn Reflect,
    may_change: impl Fn(&crate::Descriptor) -> bool,
    mut change: impl FnMut(&mut dyn Reflect),
) {
    let descriptor = value.descriptor();
    match (value.reflect_view_mut(), &descriptor.kind) {
        (ViewMut::Pointer(inner) | ViewMut::Dynamic(inner), _) => change(inner),
        (ViewMut::Option(option), _) => option.content().into_iter().for_each(change),
        (ViewMut::List(list), _) => {
            for index in 0..list.length() {
                list.item_mut(index).into_iter().for_each(&mut change);
            }
        }
        (ViewMut::Map(map) | ViewMut::Set(map), Kind::Map(key, _) | Kind::Set(key))
            if may_change(key()) =>
        {
            change_keys_and_items(map, change);
        }
        (ViewMut::Map(map), _) => {
            let keys: Vec<_> =
                map.entries().into_iter().map(|(key, _)| key.reflect_boxed()).collect();
            for key in &keys {
                map.get_mut(&**key).into_iter().for_each(&mut change);
            }
        }
        (ViewMut::Record, _) => {
            let record = record_of(value).expect("the value is a record");
            for index in 0..record.len() {
                if let PartMut::Reflect(field) = field_mut(value, record, index) {
                    change(field);
                }
            }
        }
        (ViewMut::Whole, Kind::Struct(_)) => {
            let mut fields = copied_fields(value);
            fields.iter_mut().for_each(|field| change(&mut **field));
            PartMut::Reflect(value).put(descriptor.assemble(&mut Parts::of(0, fields)));
        }
        _ => {}
    }
}

/// A key cannot change in place, so the map is filled again.
fn change_keys_and_items(map: &mut dyn Map, mut change: impl FnMut(&mut dyn Reflect)) {
    let copy =
        |(key, item): (&dyn Reflect, &dyn Reflect)| (key.reflect_boxed(), item.reflect_boxed());
    let entries: Vec<_> = map.entries().into_iter().map(copy).collect();
    map.clear();
    for (mut key, mut item) in entries {
        change(&mut *key);
        change(&mut *item);
        map.insert(&mut Parts::two(key, item));
    }
}
