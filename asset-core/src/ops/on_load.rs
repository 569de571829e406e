//! Runs the methods that `#[asset(on_load = ..)]` names.

use crate::Reflect;
use crate::assemble::Parts;
use crate::describe::descriptor::Kind;
use crate::describe::facts::Held;
use crate::describe::options::TypeOption;
use crate::part::{PartMut, copied_fields, field_mut, record_of};
use crate::view::{Map, ViewMut};

/// Runs them on a value that was just made from data, inner values first.
#[inline]
pub fn run_on_load(value: &mut dyn Reflect) {
    if value.descriptor().may_hold(Held::OnLoad) {
        visit(value);
    }
}

fn visit(value: &mut dyn Reflect) {
    let descriptor = value.descriptor();
    match (value.reflect_view_mut(), &descriptor.kind) {
        (ViewMut::Pointer(inner) | ViewMut::Dynamic(inner), _) => run_on_load(inner),
        (ViewMut::Option(option), _) => option.content().into_iter().for_each(run_on_load),
        (ViewMut::List(list), _) => {
            (0..list.length())
                .for_each(|index| list.item_mut(index).into_iter().for_each(run_on_load));
        }
        (ViewMut::Map(map) | ViewMut::Set(map), Kind::Map(key, _) | Kind::Set(key))
            if key().may_hold(Held::OnLoad) =>
        {
            visit_keys_and_items(map);
        }
        (ViewMut::Map(map), _) => {
            let keys: Vec<_> =
                map.entries().into_iter().map(|(key, _)| key.reflect_boxed()).collect();
            keys.iter().for_each(|key| map.get_mut(&**key).into_iter().for_each(run_on_load));
        }
        (ViewMut::Record, _) => {
            let record = record_of(value).expect("the value is a record");
            for index in 0..record.len() {
                if let PartMut::Reflect(field) = field_mut(value, record, index) {
                    run_on_load(field);
                }
            }
        }
        (ViewMut::Whole, Kind::Struct(_)) => {
            let mut fields = copied_fields(value);
            fields.iter_mut().for_each(|field| run_on_load(&mut **field));
            PartMut::Reflect(value).put(descriptor.assemble(&mut Parts::of(0, fields)));
        }
        _ => {}
    }
    for option in descriptor.options {
        if let TypeOption::OnLoad(method) = option {
            method(value);
        }
    }
}

/// A key cannot change in place, so the map is filled again.
fn visit_keys_and_items(map: &mut dyn Map) {
    let copy =
        |(key, item): (&dyn Reflect, &dyn Reflect)| (key.reflect_boxed(), item.reflect_boxed());
    let entries: Vec<_> = map.entries().into_iter().map(copy).collect();
    map.clear();
    for (mut key, mut item) in entries {
        run_on_load(&mut *key);
        run_on_load(&mut *item);
        map.insert(&mut Parts::two(key, item));
    }
}
