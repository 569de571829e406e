//! What passes from bases and traits to their subtypes.

use asset_core::__private::{Action, Clicked, Kind, Prototype, TypeOption, create, part_as_mut};

use crate::guard::guarded;
use crate::metadata::PrototypeInfo;
use crate::metadata::describe::display_name;
use crate::{Asset, Click, Descriptor, Error, ErrorKind, Reflect, Result};

/// The group of a prototype whose annotations name none.
const DEFAULT_GROUP: &str = "Components";

#[derive(Clone, Copy)]
pub(crate) enum Role {
    Component,
    Common,
}

/// The annotations of that role that apply to a type, nearest first, each with the type it is on.
pub(crate) fn annotations(
    descriptor: &'static Descriptor,
    role: Role,
) -> Vec<(&'static Descriptor, &'static Prototype)> {
    let mut found = Vec::new();
    for (distance, owner) in descriptor.lineage().into_iter().enumerate() {
        let (annotation, is_ignored) = match role {
            Role::Component => (owner.annotations.component, owner.annotations.ignore_component),
            Role::Common => (owner.annotations.common, owner.annotations.ignore_common),
        };
        if is_ignored {
            return Vec::new();
        }
        found.extend(annotation.filter(|it| distance == 0 || it.inherited).map(|it| (owner, it)));
    }
    found
}

pub(crate) fn prototype(descriptor: &'static Descriptor) -> Option<PrototypeInfo> {
    let applying = annotations(descriptor, Role::Component);
    if applying.is_empty() || matches!(descriptor.kind, Kind::Trait) {
        return None;
    }
    let nearest =
        |key: fn(&Prototype) -> Option<&'static str>| applying.iter().find_map(|it| key(it.1));
    let own_name = descriptor.annotations.component.and_then(|own| own.name);
    let with_arguments = |name: &str| match descriptor.argument_names() {
        Some(arguments) => format!("{name} ({arguments})"),
        None => name.to_owned(),
    };
    Some(PrototypeInfo {
        name: own_name.map_or_else(|| display_name(descriptor), with_arguments),
        group: nearest(|annotation| annotation.group).unwrap_or(DEFAULT_GROUP).to_owned(),
        category: nearest(|annotation| annotation.category).unwrap_or_default().to_owned(),
    })
}

pub(crate) fn has_init(descriptor: &'static Descriptor) -> bool {
    let mut all =
        [Role::Component, Role::Common].into_iter().flat_map(|role| annotations(descriptor, role));
    all.any(|(_, annotation)| annotation.init.is_some())
}

pub(crate) fn is_shared(descriptor: &'static Descriptor) -> bool {
    let mut types = std::iter::successors(Some(descriptor), |own| Some(own.base()?.1));
    types.any(|own| own.options.iter().any(|option| matches!(option, TypeOption::Shared)))
}

/// A new value on which every `init` of that role has run, those of supertypes first.
pub(crate) fn initialised(descriptor: &'static Descriptor, role: Role) -> Result<Box<dyn Asset>> {
    let created = guarded(descriptor, "`Default`", || create(descriptor))?;
    let mut value = created.and_then(Reflect::reflect_into_asset).ok_or_else(|| {
        let cause = match descriptor.kind {
            Kind::Trait => "it is a trait; name a type that implements it",
            _ => "it has no `Default`, and one of its fields has no blank value; add `Default`",
        };
        Error::new(ErrorKind::Invalid, format!("cannot create a `{}`: {cause}", descriptor.name()))
    })?;
    for (owner, annotation) in annotations(descriptor, role).into_iter().rev() {
        if let Some(init) = annotation.init {
            call(&mut *value, owner, "`init`", init)?;
        }
    }
    Ok(value)
}

/// Calls a method that `owner` declares on the part of `value` that is an `owner`.
pub(crate) fn call<T>(
    value: &mut dyn Reflect,
    owner: &Descriptor,
    what: &str,
    method: fn(&mut dyn Reflect) -> T,
) -> Result<T> {
    let descriptor = value.descriptor();
    let receiver = part_as_mut(value, owner.type_id).expect("the owner is in the value's lineage");
    if owner.type_id == descriptor.type_id {
        return guarded(descriptor, what, || method(receiver));
    }
    guarded(descriptor, &format!("{what} (from `{}`)", owner.name()), || method(receiver))
}

/// The nearest method for that kind of click.
pub(crate) fn click(
    descriptor: &'static Descriptor,
    click: Click,
) -> Option<(&'static Descriptor, Clicked)> {
    descriptor.lineage().into_iter().find_map(|owner| match click {
        Click::Single => Some((owner, owner.annotations.single_click?)),
        Click::Double => Some((owner, owner.annotations.double_click?)),
    })
}

/// Every action of a type. Of two with one name, the nearer hides the other.
pub(crate) fn actions(
    descriptor: &'static Descriptor,
) -> Vec<(&'static Descriptor, &'static Action)> {
    let mut found: Vec<(_, &Action)> = Vec::new();
    for owner in descriptor.lineage() {
        for action in owner.annotations.actions.copied().unwrap_or_default() {
            if found.iter().all(|(_, nearer)| nearer.name != action.name) {
                found.push((owner, action));
            }
        }
    }
    found
}
