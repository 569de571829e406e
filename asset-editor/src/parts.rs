//! What a value's data says about its type, and its children in a tree.

use asset_registry::__private::marker;
use asset_registry::metadata::{ChildNodes, Shape};
use asset_registry::{AssetId, FieldPath, Object, Registry, Value};

pub(crate) use crate::place::ENTITY;
use crate::place::Place;

pub(crate) const GRAPH: &str = "std.CreationGraph";

/// A component or a child entity.
#[derive(Clone)]
pub(crate) struct Part {
    pub(crate) label: String,
    pub(crate) path: FieldPath,
    pub(crate) type_name: String,
    pub(crate) value: Value,
}

impl Part {
    pub(crate) fn whole(label: &str, type_name: &str, value: Value) -> Part {
        Part {
            label: label.to_owned(),
            path: FieldPath::default(),
            type_name: type_name.to_owned(),
            value,
        }
    }

    /// Its label, and its type unless the label says that.
    pub(crate) fn captions<'a>(&'a self, registry: &'a Registry) -> (&'a str, &'a str) {
        match display_name(registry, &self.type_name) {
            shown if self.label == self.type_name => (shown, ""),
            _ if self.type_name == ENTITY => (&self.label, ""),
            shown => (&self.label, shown),
        }
    }

    pub(crate) fn instance_of(&self) -> Option<&AssetId> {
        instance_of(&self.value)
    }

    /// Those of an entity, without a look at its children.
    pub(crate) fn components(&self, registry: &Registry) -> Vec<Part> {
        let mut alone = self.clone();
        alone.value.as_object_mut().and_then(|fields| fields.remove("children"));
        alone.children(registry)
    }

    pub(crate) fn has_children(&self, registry: &Registry) -> bool {
        let is_filled = |list: &str| self.value[list].as_object().is_some_and(|it| !it.is_empty());
        if self.type_name == ENTITY {
            is_filled("components") || is_filled("children")
        } else {
            may_have_parts(registry, &self.type_name)
        }
    }

    pub(crate) fn children(&self, registry: &Registry) -> Vec<Part> {
        let shape = Shape::Named { name: self.type_name.clone() };
        let own = Place { path: self.path.clone(), ..Place::root(shape, self.value.clone()) };
        let part = |label: String, it: Place<'_>| Part {
            label,
            type_name: it.type_name(registry).unwrap_or_default(),
            value: it.content(),
            path: it.path,
        };
        let mut parts = Vec::new();
        for child in own.children(registry) {
            match child.field.and_then(|it| it.child_nodes.as_ref()) {
                _ if self.type_name == ENTITY => parts.extend(
                    child.children(registry).into_iter().map(|it| part(it.label.clone(), it)),
                ),
                Some(ChildNodes::Component { label, .. }) if !child.value.is_null() => {
                    parts.push(part(label.clone(), child))
                }
                Some(ChildNodes::ComponentList { label, .. }) => {
                    parts.extend(
                        child
                            .children(registry)
                            .into_iter()
                            .map(|it| part(format!("{label} {}", it.label), it)),
                    );
                }
                _ if child.field.is_some_and(|it| it.is_base) => {
                    parts.extend(part(String::new(), child).children(registry))
                }
                _ => {}
            }
        }
        parts
    }
}

pub(crate) fn instance_of(entity: &Value) -> Option<&AssetId> {
    entity.get(marker::PROTOTYPE)?.as_id()
}

pub(crate) fn may_have_parts(registry: &Registry, type_name: &str) -> bool {
    let Some(info) = registry.find(type_name) else { return false };
    let mut types = info.supertypes.iter().filter_map(|it| registry.find(it)).chain([info]);
    type_name == ENTITY || types.any(|it| it.fields.iter().any(|it| it.child_nodes.is_some()))
}

/// A type's name for people.
pub(crate) fn display_name<'a>(registry: &'a Registry, type_name: &'a str) -> &'a str {
    registry.find(type_name).map_or(type_name, |it| &it.display_name)
}

/// `name`, or else with the first number that `entries` lacks.
pub(crate) fn free_name(name: &str, entries: &Value) -> String {
    let mut names = [name.to_owned()].into_iter().chain((2..).map(|it| format!("{name} {it}")));
    names
        .find(|it| entries.as_object().is_none_or(|all: &Object| !all.contains(&**it)))
        .unwrap_or_default()
}

pub(crate) fn value_at<'a>(data: &'a Value, path: &FieldPath) -> Option<&'a Value> {
    path.steps().iter().try_fold(data, |it, step| it.step(step).ok())
}

/// Whether `inner` is `outer` or lies within it.
pub(crate) fn is_within(inner: &FieldPath, outer: &FieldPath) -> bool {
    inner.steps().len() >= outer.steps().len()
        && inner.steps().iter().zip(outer.steps()).all(|(a, b)| a.text() == b.text())
}

pub(crate) fn parent_of(path: &FieldPath) -> FieldPath {
    path.steps().split_last().into_iter().flat_map(|(_, rest)| rest).cloned().collect()
}

/// A component in the slot of its own type need not name that type.
pub(crate) fn written_at(path: &FieldPath, mut value: Value) -> Value {
    if let [.., list, slot] = path.steps()
        && list.text() == "components"
        && value.get(marker::VALUE).is_none()
        && value.get(marker::TYPE).and_then(Value::as_str) == Some(slot.text())
    {
        value.as_object_mut().and_then(|it| it.remove(marker::TYPE));
    }
    value
}

/// A relative override, such as `×1.5 +5`.
pub(crate) fn operation_in_words(relative: &asset_registry::Value) -> String {
    let word = |(key, operand): (&asset_registry::Key, &asset_registry::Value)| match key.written()
    {
        "$multiply" => format!("×{operand}"),
        "$append" => format!("{} appended", operand.as_list().unwrap_or_default().len()),
        _ if operand.as_f64().is_some_and(|term| term < 0.0) => operand.to_string(),
        _ => format!("+{operand}"),
    };
    let mut words: Vec<String> =
        relative.as_object().into_iter().flat_map(|object| object.iter()).map(word).collect();
    words.sort_by_key(|word| !word.starts_with('×'));
    words.join(" ")
}
