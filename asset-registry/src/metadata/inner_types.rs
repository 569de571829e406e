//! Describes the types of other crates that a type's fields mention, where a `Shape` cannot.

use asset_core::__private::{Kind, Record, Style, saved_records};

use super::describe::declared;
use super::traced::Tracing;
use super::{Constraint, FieldInfo, Shape, TypeInfo};
use crate::Descriptor;

/// The name of a built-in type that has fields, variants or a constraint.
pub(super) fn inner_name(descriptor: &Descriptor) -> Option<String> {
    let name = || descriptor.name();
    match (&descriptor.kind, Constraint::of(descriptor)) {
        _ if descriptor.source.is_some() => None,
        (_, Some(Constraint::Capacity { most })) => Some(format!("${} of at most {most}", name())),
        (_, Some(Constraint::Ordered)) => Some(format!("$Ordered{}", name())),
        (Kind::Enum(_) | Kind::Struct(Record { style: Style::Named, .. }), _) | (_, Some(_)) => {
            Some(format!("${}", name()))
        }
        _ => None,
    }
}

/// Gives the metadata of `descriptor` its traced shapes and its inner types.
pub(super) fn add_inner_types(info: &mut TypeInfo, descriptor: &'static Descriptor) {
    let mut found = Vec::new();
    descriptor.parts().for_each(|part| add_built_in(part, &mut found));
    let mut tracing = Tracing::new(descriptor, found);
    if descriptor.is_opaque() {
        (info.traced, info.code) = tracing.shape_of(descriptor);
    }
    let saved = saved_records(descriptor).flat_map(|(_, record)| record.types);
    let in_variants = info.variants.iter_mut().flat_map(|variant| &mut variant.fields);
    for (field, describe) in info.fields.iter_mut().chain(in_variants).zip(saved) {
        if field.shape == Shape::Opaque && describe().is_opaque() {
            (field.traced, field.code) = tracing.shape_of(describe());
        }
    }
    info.inner_types = tracing.types;
}

fn add_built_in(descriptor: &'static Descriptor, found: &mut Vec<TypeInfo>) {
    if descriptor.source.is_some() {
        return;
    }
    descriptor.parts().for_each(|part| add_built_in(part, found));
    if let Some(name) =
        inner_name(descriptor).filter(|name| found.iter().all(|known| known.name != *name))
    {
        found.push(TypeInfo { name, ..declared(descriptor) });
    }
}

/// The one field of a newtype that exists only in the metadata.
pub(super) fn only_field(shape: Shape) -> Vec<FieldInfo> {
    vec![FieldInfo { name: "0".into(), display_name: "0".into(), shape, ..FieldInfo::default() }]
}
