//! New values as data, for tools that may lack the types.

use asset_core::__private::marker;

use super::Registry;
use crate::metadata::{Layout, Shape};
use crate::{AssetId, Object, Value};

impl Registry {
    /// What a new value of this shape is in a file: its type's default, or else zero, empty or `None`.
    ///
    /// A polymorphic one is of the first type that fits. `None` if there is no such value.
    pub fn new_value(&self, shape: &Shape) -> Option<Value> {
        new_value(shape, &|shape| match shape {
            Shape::Named { name } => self.find(name)?.default.clone(),
            Shape::Polymorphic { bound } => self
                .implementors(bound)
                .find_map(|it| Some(self.tagged(&it.name, it.default.as_ref()?))),
            _ => None,
        })
    }

    /// The data of a type as a polymorphic field holds it, with `$type`.
    pub fn tagged(&self, type_name: &str, data: &Value) -> Value {
        let (mut all, layout) = (Object::new(), self.find(type_name).map(|it| it.layout));
        all.insert(marker::TYPE, type_name);
        match data
            .as_object()
            .filter(|_| matches!(layout, None | Some(Layout::Struct | Layout::Enum)))
        {
            Some(fields) => all.extend(fields.iter().map(|(key, it)| (key.clone(), it.clone()))),
            None if layout == Some(Layout::Unit) => {}
            None => drop(all.insert(marker::VALUE, data.clone())),
        }
        all.into()
    }
}

/// `of_type` answers for the shapes that name a type or a trait.
pub(crate) fn new_value(shape: &Shape, of_type: &dyn Fn(&Shape) -> Option<Value>) -> Option<Value> {
    Some(match shape {
        Shape::Bool => false.into(),
        Shape::F32 | Shape::F64 => 0.0.into(),
        Shape::Char => " ".into(),
        Shape::Text | Shape::Path | Shape::Bytes => "".into(),
        Shape::Uuid => "00000000-0000-0000-0000-000000000000".into(),
        Shape::Duration => Value::object([("secs", 0.into()), ("nanos", 0.into())]),
        Shape::Id | Shape::Reference { .. } => Value::Id(AssetId::default()),
        Shape::Unit | Shape::Value | Shape::Option { .. } => Value::Null,
        Shape::Opaque => return None,
        Shape::Named { .. } | Shape::Polymorphic { .. } => of_type(shape)?,
        Shape::List { .. } | Shape::Set { .. } => Value::List(Default::default()),
        Shape::Map { .. } => Object::new().into(),
        Shape::Array { item, length } => vec![new_value(item, of_type)?; *length].into(),
        Shape::Vector { item, labels, .. } => vec![new_value(item, of_type)?; labels.len()].into(),
        Shape::Tuple { items } => {
            items.iter().map(|it| new_value(it, of_type)).collect::<Option<_>>()?
        }
        _ => 0.into(),
    })
}
