//! The metadata of a field.

use std::cmp::Ordering;
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};

use super::Shape;
use crate::{Asset, Descriptor, Number, Value};

/// A saved field of a struct or a variant.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__internal)]
#[non_exhaustive]
pub struct FieldInfo {
    /// The name under which it is saved, which is also its step in a path.
    pub name: String,
    /// Older names that are still read.
    pub aliases: Vec<String>,
    /// Its name for people.
    pub display_name: String,
    /// Its doc comment.
    pub help: String,
    /// Its type.
    pub shape: Shape,
    /// Whether it is the base of its struct.
    pub is_base: bool,
    /// What it is when a file lacks it, if the field says so itself.
    pub default: Option<Value>,
    /// Whether a file must give it. A reference must also be set.
    pub required: bool,
    /// Whether serde puts its content among its owner's fields. Files may have it there too.
    pub is_flattened: bool,
    /// If it is opaque, the shape that its own `Deserialize` asks for. The types in that are in serde's form.
    pub traced: Option<Shape>,
    /// The field that identifies the items of this list.
    pub key: Option<String>,
    /// The range of every number in it.
    pub range: Option<Range>,
    /// The size of one step of a drag or an arrow key: a number.
    pub step: Option<Value>,
    /// The unit to show after its numbers.
    pub unit: Option<String>,
    /// Whether an editor shows it without letting it be changed.
    pub read_only: bool,
    /// Whether an editor leaves it out.
    pub hidden: bool,
    /// The heading to show it under.
    pub section: Option<String>,
    /// The widget that suits it.
    pub widget: Option<Widget>,
    /// What decides whether it is shown.
    pub visible_if: Option<Visibility>,
    /// Whether a method runs after it is changed by path.
    pub has_on_change: bool,
    /// Whether it has a validation method.
    pub has_validation: bool,
    /// How it appears below its asset in a tree.
    pub child_nodes: Option<ChildNodes>,
    /// When its references are loaded.
    pub load: Option<Load>,
    /// The types or traits that its ids may name. Empty means any.
    pub allowed: Vec<String>,
    /// The user's own attributes.
    pub attributes: Vec<Attribute>,
    #[asset(skip)]
    pub(crate) code: SerdeCode,
}

/// What only a linked type knows about an opaque value.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SerdeCode {
    pub(crate) linked: Option<&'static Descriptor>,
    /// Whether a part of its shape could not be traced.
    pub(crate) has_holes: bool,
}

// A descriptor never changes, whatever it holds.
impl UnwindSafe for SerdeCode {}
impl RefUnwindSafe for SerdeCode {}

/// Saved metadata equals that of the linked type.
impl PartialEq for SerdeCode {
    fn eq(&self, _: &SerdeCode) -> bool {
        true
    }
}

impl FieldInfo {
    /// The user's attribute of type `T`.
    pub fn attribute<T: Asset>(&self) -> Option<T> {
        Attribute::find(&self.attributes)
    }

    pub(crate) fn find<'a>(fields: &'a [FieldInfo], name: &str) -> Option<&'a FieldInfo> {
        let by_alias = || fields.iter().find(|field| field.aliases.iter().any(|old| old == name));
        fields.iter().find(|field| field.name == name).or_else(by_alias)
    }
}

/// The numbers that a field may hold. The ends are exact, and `null` where the range is open.
#[derive(Asset, Clone, Debug, Default, PartialEq, Eq)]
#[asset(__internal)]
pub struct Range {
    pub(super) min: Value,
    pub(super) max: Value,
    pub(super) excludes_max: bool,
}

impl Range {
    /// The least number allowed.
    pub fn min(&self) -> Option<&Number> {
        self.min.as_number()
    }

    /// The upper end.
    pub fn max(&self) -> Option<&Number> {
        self.max.as_number()
    }

    /// Whether the upper end is itself outside the range, as in `0..10`.
    pub fn excludes_max(&self) -> bool {
        self.excludes_max
    }

    /// Whether `number` lies in the range. NaN lies in none.
    pub fn contains(&self, number: &Number) -> bool {
        let is_below = |order: Ordering| order.is_lt() || (order.is_eq() && !self.excludes_max);
        self.min().is_none_or(|min| number.compare(min).is_some_and(Ordering::is_ge))
            && self.max().is_none_or(|max| number.compare(max).is_some_and(is_below))
    }
}

impl fmt::Display for Range {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = |end: Option<&Number>| end.map(Number::to_string).unwrap_or_default();
        let dots = if self.max().is_some() && !self.excludes_max { "..=" } else { ".." };
        write!(formatter, "{}{dots}{}", end(self.min()), end(self.max()))
    }
}

/// A hint at how to edit a field.
#[derive(Asset, Clone, Copy, Debug, PartialEq, Eq)]
#[asset(__internal, rename_all = "snake_case")]
#[non_exhaustive]
pub enum Widget {
    /// A slider over the field's range.
    Slider,
    /// A colour picker.
    Colour,
    /// A text box of several lines.
    Multiline,
    /// An angle, stored in radians unless the field's unit says otherwise.
    Angle,
}

/// What decides whether a field is shown.
#[derive(Asset, Clone, Debug, PartialEq, Eq)]
#[asset(__internal, rename_all = "snake_case")]
#[non_exhaustive]
pub enum Visibility {
    /// A `bool` field beside it.
    #[non_exhaustive]
    Field {
        /// That field's saved name.
        name: String,
    },
    /// A method, which [`reflect::is_visible`](crate::reflect::is_visible) calls.
    Method,
}

/// How a field appears below its asset in a tree.
#[derive(Asset, Clone, Debug, PartialEq, Eq)]
#[asset(__internal, rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChildNodes {
    /// The field is one node.
    #[non_exhaustive]
    Component {
        /// The node's label.
        label: String,
    },
    /// Each item of the list is a node.
    #[non_exhaustive]
    ComponentList {
        /// The label of each node.
        label: String,
    },
}

/// When a reference is loaded.
#[derive(Asset, Clone, Copy, Debug, PartialEq, Eq)]
#[asset(__internal, rename_all = "snake_case")]
#[non_exhaustive]
pub enum Load {
    /// It is ready before its owner is.
    Preload,
    /// It starts loading with its owner.
    Queue,
    /// It is not loaded with its owner.
    None,
}

/// A value that the user attached with `#[asset(attr = ..)]`.
#[derive(Asset, Clone, Debug, Default, PartialEq, Eq)]
#[asset(__internal)]
#[non_exhaustive]
pub struct Attribute {
    /// The stored name of its type.
    #[asset(rename = "type")]
    pub type_name: String,
    /// Its data.
    pub value: Value,
}

impl Attribute {
    pub(super) fn find<T: Asset>(attributes: &[Attribute]) -> Option<T> {
        let name = T::reflect_describe().name();
        let found = attributes.iter().find(|attribute| attribute.type_name == name)?;
        crate::reflect::from_value(&found.value).ok()
    }
}
