//! Checks a layer against metadata, so that it needs no linked type.

use std::time::Duration;

use asset_core::__private::{Mode, Reader, marker, nearest};

use super::guide::{Content, Guide, Part};
use super::keyed::{by_key, key_field};
use super::overlay::{is_partial, overlay};
use super::walk::{Node, walk};
use crate::metadata::{FieldInfo, Layout, Shape, TypeInfo};
use crate::{AssetId, Bytes, FieldPath, Object, Reflect, Value, ValueError};

/// Why a place was reported.
#[derive(Clone, PartialEq)]
pub(crate) enum Fault {
    /// The value cannot be read, or breaks its range.
    Invalid,
    /// A field or variant that another version of the game may know.
    UnknownName,
    UnknownType(String),
    /// An override whose base is gone.
    Stale,
    /// A keyed list whose items cannot be told apart, as may happen while it is being edited.
    RepeatedKey,
}

pub(crate) type Finding = (Fault, ValueError);

/// A reference in a layer.
#[derive(Clone, PartialEq)]
pub(crate) struct Link {
    pub(crate) path: FieldPath,
    pub(crate) target: AssetId,
    /// The types or traits of which the target must be one. Empty means any.
    pub(crate) allowed: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Report {
    pub(crate) findings: Vec<Finding>,
    pub(crate) links: Vec<Link>,
}

pub(crate) fn inspect(layer: &Value, inherited: Option<&Value>, guide: Guide<'_>) -> Report {
    let mut report = Report::default();
    walk(layer, inherited, guide, &mut |node| report.visit(node));
    report
}

impl Report {
    fn add(&mut self, node: &Node<'_, '_>, fault: Fault, error: ValueError) {
        self.findings.push((fault, error.under(node.path)));
    }

    fn visit(&mut self, node: &Node<'_, '_>) -> bool {
        self.note_links(node);
        if is_partial(node.value) && node.base.is_none() {
            let message = "this override is kept but not applied, because what it overrides is gone; revert it";
            self.add(node, Fault::Stale, ValueError::new(message));
        }
        for (path, _) in node.removals().filter(|(_, is_there)| !is_there) {
            let error =
                ValueError::new("this is removed here, but it is no longer inherited; revert it");
            self.findings.push((Fault::Stale, error.under(path.steps())));
        }
        self.check_keys_of(node);
        let guide = node.guide.bare();
        if (node.value.is_null() && guide.is_nullable) || node.value.get(marker::SOME).is_some() {
            return true;
        }
        let outcome = self.check_type(node).and_then(|()| match node.guide.content(&node.tags) {
            _ if node.value.get(marker::VALUE).is_some() => Ok(()),
            Content::Whole if *guide.shape == Shape::Duration => {
                let whole = overlay(node.base, node.value, guide.bases).unwrap_or_default();
                let fault =
                    |_| ValueError::expected(r#"a duration, {"secs": 1, "nanos": 0}"#, &whole);
                crate::reflect::from_value::<Duration>(&whole).map(drop).map_err(fault)
            }
            Content::Whole => Ok(()),
            Content::Struct(info) => self.check_record(node, &info.name, info.layout, &info.fields),
            Content::Enum(info) => self.check_variant(node, info),
            Content::Other(shape) => check_shape(node.value, shape, guide),
        });
        let is_sound = outcome.is_ok();
        outcome.unwrap_or_else(|error| self.add(node, Fault::Invalid, error));
        is_sound
    }

    fn check_keys_of(&mut self, node: &Node<'_, '_>) {
        if let Some((items, field)) = node.value.as_list().zip(node.guide.bare().key)
            && by_key(items, field).is_none()
        {
            let message =
                format!("each item needs a `{field}` of its own, or none can be overridden");
            self.add(node, Fault::RepeatedKey, ValueError::new(message));
        }
        // An unknown marker may be a later release's, unless it is nearly one of ours.
        let keys = node.value.as_object().into_iter().flat_map(Object::keys);
        for key in keys.filter(|key| key.text().is_none() && !marker::ALL.contains(key)) {
            let Some(meant) = nearest(key.written(), marker::ALL.map(crate::Key::written)) else {
                continue;
            };
            let message =
                format!("`{}` is kept but not used; did you mean `{meant}`?", key.written());
            self.add(node, Fault::UnknownName, ValueError::new(message));
        }
    }

    fn note_links(&mut self, node: &Node<'_, '_>) {
        let path = || node.path.iter().cloned().collect::<FieldPath>();
        let allowed = |guide: Guide<'_>| match guide.bare() {
            Guide { shape: Shape::Reference { target }, .. } => vec![target.clone()],
            Guide { field, outer_field, .. } => {
                field.into_iter().chain(outer_field).flat_map(|it| it.allowed.clone()).collect()
            }
        };
        if let Some(target) = node.value.as_id().filter(|id| !id.is_empty()) {
            self.links.push(Link {
                path: path(),
                target: target.clone(),
                allowed: allowed(node.guide),
            });
        }
        if let Some(target) = super::bases::link(node.value) {
            let allowed = node.guide.type_info(&node.tags).map(|info| info.name.clone());
            self.links.push(Link {
                path: path(),
                target: target.into(),
                allowed: allowed.into_iter().collect(),
            });
        }
        if matches!(node.guide.content(&node.tags), Content::Whole)
            && node.value.as_object().is_some()
        {
            let mut found = Vec::new();
            crate::reflect::collect_ids(node.value, path(), &mut found);
            self.links.extend(found.into_iter().map(|(path, target)| Link {
                path,
                target,
                allowed: Vec::new(),
            }));
            return;
        }
        for key in node.value.as_object().into_iter().flat_map(Object::keys) {
            let Some(target) = key.id() else { continue };
            let allowed = node.guide.map_key().map(allowed).unwrap_or_default();
            self.links.push(Link { path: path().join(key), target: target.into(), allowed });
        }
    }

    /// Whether the type here is known, and fits its box.
    fn check_type(&mut self, node: &Node<'_, '_>) -> Result<(), ValueError> {
        let (guide, info) = (node.guide.bare(), node.guide.type_info(&node.tags));
        let slot = node.path.last().filter(|_| guide.part == Part::Slot).map(|slot| slot.text());
        let name = match guide.shape {
            Shape::Named { name } => Some(&**name),
            Shape::Polymorphic { .. } => {
                node.tags.get(marker::TYPE).and_then(Value::as_str).or(slot)
            }
            _ => return Ok(()),
        };
        match (info, name, guide.shape) {
            (Some(info), ..) if info.layout == Layout::Trait => Err(ValueError::new(format!(
                "`{}` is a trait; name a type that implements it",
                info.name
            ))),
            (Some(info), _, Shape::Polymorphic { bound })
                if bound != "std.Asset" && !info.implements.contains(bound) =>
            {
                Err(ValueError::new(format!(
                    "expected a `{bound}`, found `{}`, which does not implement it",
                    info.name
                )))
            }
            (Some(_), ..) | (_, Some("std.Value"), _) => Ok(()),
            (None, Some(name), _) => {
                self.add(node, Fault::UnknownType(name.to_owned()), guide.registry.unknown(name));
                Ok(())
            }
            (None, None, _) if is_partial(node.value) || guide.part == Part::Slot => Ok(()),
            (None, None, _) => Err(ValueError::expected("an object with `$type`", node.value)),
        }
    }

    fn check_variant(&mut self, node: &Node<'_, '_>, info: &TypeInfo) -> Result<(), ValueError> {
        let Some(name) = super::unreadable::variant_name(node.value, &node.tags) else {
            let expected = "a variant's name, or an object with `$variant`";
            return if is_partial(node.value) {
                Ok(())
            } else {
                Err(ValueError::expected(expected, node.value))
            };
        };
        match info.variant(name) {
            Some(_) if node.value.as_str().is_some() => Ok(()),
            Some(variant) => self.check_record(node, &info.name, Layout::Struct, &variant.fields),
            None => {
                let known = info.variants.iter().map(|variant| &*variant.name);
                self.add(
                    node,
                    Fault::UnknownName,
                    ValueError::no_such(&format!("`{}`", info.name), "variant", name, known),
                );
                Ok(())
            }
        }
    }

    fn check_record(
        &mut self,
        node: &Node<'_, '_>,
        owner: &str,
        layout: Layout,
        fields: &[FieldInfo],
    ) -> Result<(), ValueError> {
        match (node.value, layout) {
            (Value::Object(object), _) => {
                for name in object.keys().filter_map(|key| key.text()) {
                    match FieldInfo::find(fields, name) {
                        Some(field) if field.name == name => {}
                        Some(field) => {
                            return Err(ValueError::new(format!(
                                "`{}` is given twice, once by an alias; keep one",
                                field.name
                            )));
                        }
                        None => {
                            let error =
                                super::misspelt::no_such_field(owner, fields, name, node.guide);
                            self.add(node, Fault::UnknownName, error.within(name));
                        }
                    }
                }
                Ok(())
            }
            (Value::Null, Layout::Unit) => Ok(()),
            (value, Layout::Tuple) => check_length(value, fields.len()),
            (value, _) => Err(ValueError::expected("an object", value)),
        }
    }
}

fn check_length(value: &Value, length: usize) -> Result<(), ValueError> {
    let fits = value.as_list().is_some_and(|items| items.len() == length);
    if fits { Ok(()) } else { Err(ValueError::expected(&format!("a list of {length}"), value)) }
}

fn check_shape(value: &Value, shape: &Shape, guide: Guide<'_>) -> Result<(), ValueError> {
    let require = |holds: bool, expected: &str| {
        if holds { Ok(()) } else { Err(ValueError::expected(expected, value)) }
    };
    // The reader's own rules, so that a tool without the types agrees with the game.
    let read_as =
        |descriptor| Reader::new(guide.registry, Mode::Load).build(descriptor, value).map(drop);
    match shape {
        Shape::Bool => read_as(bool::reflect_describe()),
        Shape::F32 => read_as(f32::reflect_describe()),
        Shape::F64 => read_as(f64::reflect_describe()),
        Shape::Char => read_as(char::reflect_describe()),
        Shape::Bytes => read_as(Bytes::reflect_describe()),
        Shape::Id | Shape::Reference { .. } => read_as(AssetId::reflect_describe()),
        Shape::Text | Shape::Path | Shape::Uuid => require(value.as_str().is_some(), "text"),
        Shape::Array { length, .. } => check_length(value, *length),
        Shape::Tuple { items } => check_length(value, items.len()),
        Shape::Vector { labels, .. } if value.as_object().is_none() => {
            check_length(value, labels.len())
        }
        Shape::Map { .. } => require(value.as_object().is_some(), "an object")
            .and_then(|()| check_keys(value, guide)),
        Shape::List { .. } | Shape::Set { .. } => {
            let items = value.get(marker::ITEMS).unwrap_or(value).as_list();
            require(items.is_some(), "a list")?;
            match key_field(value)
                .filter(|field| items.and_then(|items| by_key(items, field)).is_none())
            {
                Some(field) => {
                    Err(ValueError::new(format!("each item needs a `{field}` of its own")))
                }
                None => Ok(()),
            }
        }
        _ => shape.integer_limits().map_or(Ok(()), |(least, most)| {
            let fits = value.as_integer::<u128>().is_some_and(|number| number <= most)
                || value.as_integer::<i128>().is_some_and(|number| (least..0).contains(&number));
            require(fits, &format!("a whole number from {least} to {most}"))
        }),
    }?;
    let mut ranges =
        guide.field.into_iter().chain(guide.outer_field).filter_map(|it| it.range.as_ref());
    let broken = value.as_number().and_then(|number| ranges.find(|range| !range.contains(number)));
    broken.map_or(Ok(()), |range| require(false, &format!("a number in {range}")))
}

fn check_keys(map: &Value, guide: Guide<'_>) -> Result<(), ValueError> {
    let Some(guide) = guide
        .map_key()
        .map(Guide::bare)
        .filter(|it| it.shape.integer_limits().is_some() && !it.is_nullable)
    else {
        return Ok(());
    };
    // A field's range is for the map's items.
    let guide = Guide::new(guide.registry, guide.shape);
    for key in map.as_object().into_iter().flat_map(Object::keys).filter_map(|key| key.text()) {
        check_shape(&key.parse().unwrap_or_else(|_| key.into()), guide.shape, guide)
            .map_err(|error| error.within(key))?;
    }
    Ok(())
}
