//! Checks a layer against metadata, so that it needs no linked type.

use std::collections::hash_map::{Entry, HashMap};
use std::time::Duration;

use asset_core::__private::{marker, nearest};

use super::guide::{Content, Guide, Part};
use super::keyed::by_key;
use super::leaves::{check_length, check_range, check_shape};
use super::live_keys::{is_live_key, is_written_key};
use super::overlay::{is_partial, overlay};
use super::walk::{Node, walk_deep};
use crate::metadata::{FieldInfo, Layout, Shape, TypeInfo};
use crate::{AssetId, FieldPath, Object, Value, ValueError};

/// Why a place was reported.
#[derive(Clone, PartialEq)]
pub(crate) enum Fault {
    /// The value cannot be read, or breaks its range.
    Invalid,
    /// A field or variant that another version of the game may know.
    UnknownName,
    /// A variant that is read as the one that serde's `other` marks.
    OtherVariant,
    /// The value is not what the traced shape asks for. Only the type's own code knows for sure.
    Misfit,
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
    /// The index of each link that lies in an opaque value.
    opaque_links: HashMap<(FieldPath, AssetId), usize>,
}

pub(crate) fn inspect(layer: &Value, inherited: Option<&Value>, guide: Guide<'_>) -> Report {
    let mut report = Report::default();
    walk_deep(layer, inherited, guide, &mut |node| report.visit(node));
    report
}

impl Report {
    fn add(&mut self, node: &Node<'_, '_>, fault: Fault, error: ValueError) {
        let fault =
            if fault == Fault::Invalid && node.guide.is_traced { Fault::Misfit } else { fault };
        self.findings.push((fault, error.under(node.path)));
    }

    fn visit(&mut self, node: &Node<'_, '_>) -> bool {
        if node.is_stale && node.relative.is_some() {
            let message = "this relative override is kept but not applied, because no number or list is inherited here; revert it";
            self.add(node, Fault::Stale, ValueError::new(message));
            return false;
        }
        self.note_links(node);
        self.note_clashes(node);
        if node.is_stale {
            let message = "this override is kept but not applied, because what it overrides is gone; revert it";
            self.add(node, Fault::Stale, ValueError::new(message));
        }
        for (path, _) in node.removals().filter(|(_, is_there)| !is_there) {
            let error =
                ValueError::new("this is removed here, but it is no longer inherited; revert it");
            self.findings.push((Fault::Stale, error.under(path.steps())));
        }
        self.check_keys_of(node);
        self.check_variant_keys(node);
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
            Content::Struct(info) => {
                self.check_record(node, &shown(info), info.layout, &info.fields)
            }
            Content::Enum(info) => self.check_variant(node, info),
            Content::Other(shape) => check_shape(node.value, shape, guide),
        });
        let is_sound = outcome.is_ok();
        // Linked serde code has the last word on a value's shape, but knows nothing of ranges.
        let outcome = if guide.has_linked_code { check_range(node.value, guide) } else { outcome };
        outcome.unwrap_or_else(|error| self.add(node, Fault::Invalid, error));
        is_sound
    }

    fn note_clashes(&mut self, node: &Node<'_, '_>) {
        let aside = node.value.get(marker::live::ASIDE).and_then(Value::as_object);
        for (name, new_name) in aside.into_iter().flat_map(Object::iter) {
            let outcome = match new_name.as_str() {
                Some(new_name) => format!("which is `{new_name}` here; rename one of them"),
                None => "which is left out here; revert this one, or take it off the file's `added` to make it an override".to_owned(),
            };
            let message = format!(
                "this was added here, and the prototype has since gained one of that name, {outcome}"
            );
            self.add(node, Fault::Stale, ValueError::new(message).within(name));
        }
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
            if is_written_key(key) {
                let message = format!(
                    r#"`{}` is kept but not used, because the file does not state "format": 2"#,
                    key.written()
                );
                self.add(node, Fault::Stale, ValueError::new(message));
                continue;
            }
            let meant = nearest(key.written(), marker::ALL.map(crate::Key::written));
            let Some(meant) = meant.filter(|_| !is_live_key(key)) else {
                continue;
            };
            let message =
                format!("`{}` is kept but not used; did you mean `{meant}`?", key.written());
            self.add(node, Fault::UnknownName, ValueError::new(message));
        }
    }

    fn check_variant_keys(&mut self, node: &Node<'_, '_>) {
        let Some(guide) = node.guide.map_key().filter(|key| {
            matches!(key.content(&Value::Null), Content::Enum(_)) && !key.bare().is_nullable
        }) else {
            return;
        };
        for text in
            node.value.as_object().into_iter().flat_map(Object::keys).filter_map(|key| key.text())
        {
            let key = super::map_keys::compound_key(text).unwrap_or_else(|| text.into());
            let guide = Guide { field: None, outer_field: None, ..guide };
            for (fault, error) in inspect(&key, None, guide).findings {
                self.add(node, fault, ValueError::new(error.message()).within(text));
            }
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
            self.link(
                Link { path: path(), target: target.clone(), allowed: allowed(node.guide) },
                node,
            );
        }
        if let Some(target) = super::bases::link(node.value) {
            let allowed = node.guide.type_info(&node.tags).map(|info| info.name.clone());
            self.links.push(Link {
                path: path(),
                target: target.into(),
                allowed: allowed.into_iter().collect(),
            });
        }
        if matches!(node.guide.content(&node.tags), Content::Whole) {
            // The traced shape may add the types of their targets.
            let evidence = node.guide.evidence(node.value, node.base).and_then(Result::ok);
            let mut found = Vec::new();
            crate::reflect::collect_ids(
                evidence.as_ref().map_or(node.value, |it| &it.written),
                path(),
                &mut found,
            );
            found.into_iter().for_each(|(path, target)| {
                self.link(Link { path, target, allowed: Vec::new() }, node)
            });
            return;
        }
        for key in node.value.as_object().into_iter().flat_map(Object::keys) {
            let Some(target) = key.id() else { continue };
            let allowed = node.guide.map_key().map(allowed).unwrap_or_default();
            self.link(Link { path: path().join(key), target: target.into(), allowed }, node);
        }
    }

    /// An id inside an opaque value is met once as data and once by the traced shape.
    fn link(&mut self, link: Link, node: &Node<'_, '_>) {
        let is_opaque =
            node.guide.is_traced || matches!(node.guide.content(&node.tags), Content::Whole);
        match is_opaque.then(|| self.opaque_links.entry((link.path.clone(), link.target.clone()))) {
            Some(Entry::Occupied(known)) => self.links[*known.get()].allowed.extend(link.allowed),
            place => {
                place.map(|place| place.or_insert(self.links.len()));
                self.links.push(link);
            }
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
            Some(variant)
                if info.in_serde_form
                    && node.value.as_str().is_some()
                    && !variant.fields.is_empty() =>
            {
                Err(ValueError::expected(
                    &format!("an object from `{name}` to its data"),
                    node.value,
                ))
            }
            Some(_) if node.value.as_str().is_some() || info.in_serde_form => Ok(()),
            Some(variant) => self.check_record(node, &shown(info), Layout::Struct, &variant.fields),
            // Its code may take any name, and says so itself if it does not.
            None if info.in_serde_form && node.guide.has_linked_code => Ok(()),
            None => {
                let known = info.variants.iter().map(|variant| &*variant.name);
                let error =
                    ValueError::no_such(&format!("`{}`", shown(info)), "variant", name, known);
                match info.variants.iter().find(|variant| variant.is_other) {
                    Some(other) => self.add(
                        node,
                        Fault::OtherVariant,
                        ValueError::new(format!("it is read as `{}`, because {error}", other.name)),
                    ),
                    None => self.add(node, Fault::UnknownName, error),
                }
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
            // serde reads a struct from a list too.
            (Value::List(_), _) if node.guide.is_traced => Ok(()),
            (value, Layout::Tuple) => check_length(value, fields.len()),
            (value, _) => Err(ValueError::expected("an object", value)),
        }
    }
}

fn shown(info: &TypeInfo) -> String {
    Shape::Named { name: info.name.clone() }.to_string()
}
