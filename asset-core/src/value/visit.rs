//! The one walk over data that needs no type.

use super::{Key, Value};

#[doc(hidden)]
impl Value {
    /// The items of a list, or the values of an object.
    pub fn children(&self) -> impl Iterator<Item = &Value> {
        let entries = self.as_object().into_iter().flat_map(|object| object.iter());
        self.as_list().unwrap_or_default().iter().chain(entries.map(|(_, value)| value))
    }

    /// Shows `visitor` this value and each one inside it, with its key if it has one. The visitor
    /// says whether to go on into that value.
    pub fn visit<'a>(&'a self, visitor: &mut dyn FnMut(Option<&'a Key>, &'a Value) -> bool) {
        self.visit_under(None, visitor);
    }

    fn visit_under<'a>(
        &'a self,
        key: Option<&'a Key>,
        visitor: &mut dyn FnMut(Option<&'a Key>, &'a Value) -> bool,
    ) {
        match self {
            _ if !visitor(key, self) => {}
            Value::List(items) => items.iter().for_each(|item| item.visit_under(None, visitor)),
            Value::Object(object) => {
                object.iter().for_each(|(key, item)| item.visit_under(Some(key), visitor))
            }
            _ => {}
        }
    }
}
