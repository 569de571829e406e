//! Makes components of the custom properties that name one.

use std::collections::BTreeSet;

use asset_registry::metadata::{Layout, Shape, TypeInfo};
use asset_registry::{AssetId, Database, Error, Object, Registry, Value};

use crate::media::DccAsset;
use crate::media::scene::Extensions;

/// Where a scene keeps the custom properties that belong to no node.
pub(crate) const OF_THE_SCENE: &str = "scene_extras";

/// A property whose name is a type's, or a type's and then a field's.
struct Property<'a> {
    component: &'a TypeInfo,
    field: Option<&'a str>,
    value: &'a Value,
}

fn properties<'a>(
    extras: Option<&'a Value>,
    registry: &'a Registry,
) -> impl Iterator<Item = Property<'a>> {
    let entries = extras.and_then(Value::as_object).into_iter().flat_map(Object::iter);
    entries.filter_map(|(key, value)| {
        let name = key.text()?;
        // A type's name may have dots too.
        let splits =
            name.rmatch_indices('.').map(|(dot, _)| (&name[..dot], Some(&name[dot + 1..])));
        [(name, None)].into_iter().chain(splits).find_map(|(type_name, field)| {
            let component =
                registry.find(type_name).filter(|info| !info.name.starts_with("std."))?;
            (component.layout == Layout::Struct).then_some(Property { component, field, value })
        })
    })
}

/// The types that the scene's properties name. A rig is out of date when those change.
pub(super) fn component_names<'a>(
    scene: &'a DccAsset,
    registry: &'a Registry,
) -> BTreeSet<&'a str> {
    let of_nodes = scene.nodes.iter().map(|node| node.extensions.get("extras"));
    let all = of_nodes.chain([scene.extensions.get(OF_THE_SCENE)]);
    all.flat_map(|extras| properties(extras, registry))
        .map(|property| &*property.component.name)
        .collect()
}

/// The data of each component, by its slot. It is checked later, with the entity.
pub(super) fn components(
    extensions: &Extensions,
    key: &str,
    registry: &Registry,
    mut warn: impl FnMut(String),
) -> Object {
    let mut all = Object::new();
    for Property { component, field, value } in properties(extensions.get(key), registry) {
        let name = component.name.as_str();
        let fields = match field {
            Some(path) => Ok(Some(nested(path, value))),
            None => fields_of(value),
        };
        match fields {
            Ok(Some(fields)) => {
                let mut data = all.get(name).cloned().unwrap_or_else(|| Object::new().into());
                merge(&mut data, fields);
                read_flags(&mut data, component, registry);
                all.insert(name, data);
            }
            Ok(None) => {}
            Err(cause) => warn(format!("the property `{name}` is left out: {cause}")),
        }
    }
    all
}

/// What `check` will say of those components.
pub(super) fn faults(database: &Database, entity: &AssetId) -> Vec<String> {
    let is_in_extras = |error: &Error| {
        let steps = error.path().steps();
        steps
            .windows(2)
            .any(|pair| pair[0].text() == "components" && !pair[1].text().starts_with("std."))
    };
    let errors =
        database.check_asset(entity).into_iter().map(|problem| problem.error).filter(is_in_extras);
    errors
        .map(|error| format!("in a custom property, {}: {}", error.path(), error.message()))
        .collect()
}

/// `None` if the component is switched off.
fn fields_of(value: &Value) -> Result<Option<Value>, String> {
    match (value, as_flag(value)) {
        (Value::Object(_), _) => Ok(Some(value.clone())),
        (_, Some(is_on)) => Ok(is_on.then(|| Object::new().into())),
        (Value::String(text), _) if text.trim().is_empty() => Ok(Some(Object::new().into())),
        (Value::String(text), _) if text.trim_start().starts_with('{') => {
            text.parse().map(Some).map_err(|cause| format!("its text is no JSON: {cause}"))
        }
        _ => Err(format!(
            "it is {}; give an object with the component's fields, or 1 for its defaults",
            value.summary()
        )),
    }
}

/// Before Blender 3.5 a property could only be a number.
fn as_flag(value: &Value) -> Option<bool> {
    match value.as_f64() {
        Some(0.0) => Some(false),
        Some(1.0) => Some(true),
        _ => value.as_bool(),
    }
}

fn nested(path: &str, value: &Value) -> Value {
    let fields = path.rsplitn(asset_registry::MAX_DEPTH / 2, '.');
    fields.fold(value.clone(), |inner, field| {
        Value::object([(&asset_registry::Key::new(field), inner)])
    })
}

fn merge(data: &mut Value, more: Value) {
    match (data, more) {
        (Value::Object(fields), Value::Object(more)) => {
            for (key, value) in more.iter() {
                match fields.get_mut(key) {
                    Some(known) => merge(known, value.clone()),
                    None => drop(fields.insert(key, value.clone())),
                }
            }
        }
        (data, more) => *data = more,
    }
}

fn read_flags(data: &mut Value, info: &TypeInfo, registry: &Registry) {
    for field in &info.fields {
        let Some(value) = data.get_mut(field.name.as_str()) else { continue };
        match (&field.shape, as_flag(value)) {
            (Shape::Bool, Some(flag)) => *value = flag.into(),
            (Shape::Named { name }, _) => {
                if let Some(inner) = registry.find(name) {
                    read_flags(value, inner, registry);
                }
            }
            _ => {}
        }
    }
}
