//! Finds the fields that no file gives, and that have no default to stand in.

use asset_core::__private::marker;

use super::guide::{Content, Guide, same_tags};
use super::walk::holds_data;
use crate::metadata::{FieldInfo, Layout, Shape};
use crate::{MAX_DEPTH, Object, Step, Value, ValueError};

const NOT_GIVEN: &str = "this field is required, and no file gives it";
/// How many fields are looked at inside one that is absent. A saved description may have a struct hold itself.
const MOST_ABSENT: usize = 10_000;

#[derive(PartialEq)]
pub(crate) struct Gap {
    /// Whether the field is required. Otherwise it loads as zero or empty.
    pub(crate) is_required: bool,
    pub(crate) error: ValueError,
}

/// `data` has everything that the asset inherits.
pub(crate) fn gaps(data: &Value, guide: Guide<'_>) -> Vec<Gap> {
    let mut search = Search { path: Vec::new(), found: Vec::new() };
    search.place(data, None, guide);
    search.found
}

struct Search {
    path: Vec<Step>,
    found: Vec<Gap>,
}

impl Search {
    fn note(&mut self, field: &FieldInfo, message: &str) {
        let error = ValueError::new(message).within(&*field.name).under(&self.path);
        self.found.push(Gap { is_required: field.required, error });
    }

    fn below(
        &mut self,
        step: Option<Step>,
        value: &Value,
        around: Option<&Value>,
        guide: Guide<'_>,
    ) {
        let length = self.path.len();
        self.path.extend(step);
        self.place(value, around, guide);
        self.path.truncate(length);
    }

    /// `around` is what the default of the enclosing value has here.
    fn place(&mut self, value: &Value, around: Option<&Value>, guide: Guide<'_>) {
        match (value, guide.content(value)) {
            _ if self.path.len() > MAX_DEPTH => {}
            (_, Content::Other(Shape::Value)) => {}
            (_, Content::Whole) if value.get(marker::VALUE).is_none() => {
                guide.inside(value).inspect(|inside| self.place(value, None, *inside));
            }
            (Value::String(name), Content::Enum(_)) => {
                self.place(&Value::object([(marker::VARIANT, name.as_str().into())]), around, guide)
            }
            (Value::List(items), content) => {
                if let Content::Struct(info) = content {
                    info.fields
                        .iter()
                        .zip(items)
                        .for_each(|(field, item)| self.given(field, item, guide));
                }
                let compound =
                    items.iter().enumerate().filter(|(_, item)| item.as_number().is_none());
                compound.for_each(|(index, item)| {
                    self.below(Some(index.into()), item, None, guide.item(index))
                });
            }
            (Value::Object(object), _) => self.object(value, object, around, guide),
            _ => {}
        }
    }

    fn object(&mut self, value: &Value, object: &Object, around: Option<&Value>, guide: Guide<'_>) {
        let is_wrapper = object.contains(marker::VALUE) || object.contains(marker::SOME);
        let fields = guide.fields(value).filter(|_| !is_wrapper).unwrap_or_default();
        let own =
            guide.type_info(value).filter(|info| info.has_default && info.layout != Layout::Enum);
        let around = around.filter(|around| {
            !fields.is_empty() && around.as_object().is_some() && same_tags(around, value)
        });
        let default = around.or_else(|| own?.default.as_ref());
        for field in fields {
            match object.get(&*field.name) {
                Some(given) => self.given(field, given, guide),
                None => self.missing(
                    field,
                    default.and_then(|default| default.get(&*field.name)),
                    own.is_some(),
                    guide,
                ),
            }
        }
        for (key, inner) in object.iter().filter(|(key, _)| holds_data(key)) {
            self.below(
                key.text().map(Step::from),
                inner,
                default.and_then(|default| default.get(key)),
                guide.entry(value, key),
            );
        }
    }

    fn given(&mut self, field: &FieldInfo, value: &Value, owner: Guide<'_>) {
        let is_unset = value.is_null()
            || value.as_str() == Some("")
            || value.as_id().is_some_and(|id| id.is_empty());
        // To serde an empty id is as good as any.
        if field.required
            && is_unset
            && !owner.is_traced
            && matches!(
                owner.at_field(Some(field)).bare().shape,
                Shape::Id | Shape::Reference { .. }
            )
        {
            self.note(field, "this reference is required, and it is not set");
        }
    }

    fn missing(
        &mut self,
        field: &FieldInfo,
        around: Option<&Value>,
        owner_has_default: bool,
        owner: Guide<'_>,
    ) {
        let (guide, default) = (owner.at_field(Some(field)), field.default.as_ref().or(around));
        let needs_none =
            matches!(field.shape, Shape::Option { .. } | Shape::Unit) || owner.is_traced;
        if field.required {
            return self.note(field, NOT_GIVEN);
        } else if default.is_none() && !owner_has_default && !needs_none {
            self.note(field, "no file gives this field, and it has no default");
        }
        // A default does not stand in for what is required inside it.
        if !guide.bare().is_nullable && !needs_none {
            self.path.push((&*field.name).into());
            self.required_within(guide, &mut { MOST_ABSENT });
            self.path.pop();
        }
    }

    fn required_within(&mut self, absent: Guide<'_>, budget: &mut usize) {
        let Content::Struct(info) = absent.content(&Value::Null) else { return };
        for field in &info.fields {
            let guide = absent.at_field(Some(field));
            if *budget == 0 || self.path.len() > MAX_DEPTH {
                return;
            }
            *budget -= 1;
            if field.required {
                self.note(field, NOT_GIVEN);
            } else if !guide.bare().is_nullable {
                self.path.push((&*field.name).into());
                self.required_within(guide, budget);
                self.path.pop();
            }
        }
    }
}
