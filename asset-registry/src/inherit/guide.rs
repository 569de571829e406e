//! Follows a type's metadata alongside its data.

use asset_core::__private::marker;

use super::bases::{Bases, NO_BASES};
use crate::metadata::{Constraint, FieldInfo, Layout, Shape, TypeInfo};
use crate::{Key, MAX_DEPTH, Registry, Value};

/// What is known about one place in a value. Where nothing is, the shape is `Value`.
#[derive(Clone, Copy)]
pub(crate) struct Guide<'a> {
    pub(crate) registry: &'a Registry,
    pub(crate) bases: &'a Bases,
    pub(crate) shape: &'a Shape,
    /// The nearest field around this place.
    pub(crate) field: Option<&'a FieldInfo>,
    /// The field that holds the newtype, if `field` is a newtype's.
    pub(super) outer_field: Option<&'a FieldInfo>,
    pub(super) hints: Option<&'a Value>,
    /// The type of a polymorphic value here that names none.
    pub(super) implied: Option<&'a TypeInfo>,
    pub(super) part: Part,
    /// Whether the value here can vanish from a prototype: an entry, an item or a `Some`.
    pub(super) is_optional: bool,
    pub(crate) is_nullable: bool,
    /// The key field, if this is a keyed list.
    pub(crate) key: Option<&'a str>,
    /// Whether a prototype has a value here, or could come to have one.
    pub(super) can_inherit: bool,
    pub(super) constraint: Option<&'a Constraint>,
    /// Whether the place lies inside an opaque value, whose shape was traced.
    pub(crate) is_traced: bool,
    /// Whether the code of that opaque value is linked.
    pub(super) has_linked_code: bool,
    /// How many asset types inside opaque values lie around the place.
    pub(super) stand_ins: u8,
}

/// Whether a place is a map of slots, such as the components of an entity, or one slot in that.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Components,
    Slot,
    Other,
}

/// What a place holds, once options, newtypes and `$type` are seen through.
pub(crate) enum Content<'a> {
    /// One value, never merged even if it is written as an object.
    Whole,
    Struct(&'a TypeInfo),
    Enum(&'a TypeInfo),
    Other(&'a Shape),
}

impl<'a> Guide<'a> {
    pub(crate) fn new(registry: &'a Registry, shape: &'a Shape) -> Guide<'a> {
        Guide {
            registry,
            bases: &NO_BASES,
            shape,
            field: None,
            outer_field: None,
            hints: None,
            implied: None,
            part: Part::Other,
            is_optional: false,
            is_nullable: false,
            key: None,
            can_inherit: false,
            constraint: None,
            is_traced: false,
            has_linked_code: false,
            stand_ins: 0,
        }
    }

    pub(crate) fn with_bases(self, bases: &'a Bases) -> Guide<'a> {
        Guide { bases, ..self }
    }

    pub(crate) fn with_hints(self, hints: Option<&'a Value>) -> Guide<'a> {
        let hinted = || hints?.get(marker::KEY)?.as_str().filter(|_| self.is_untyped());
        Guide { hints, key: self.key.or_else(hinted), ..self }
    }

    fn is_untyped(self) -> bool {
        matches!(self.content(&Value::Null), Content::Other(Shape::Value))
    }

    pub(super) fn with(self, shape: &'a Shape, is_optional: bool) -> Guide<'a> {
        let part = Part::Other;
        Guide {
            shape,
            is_optional,
            is_nullable: false,
            key: None,
            implied: None,
            constraint: None,
            part,
            ..self
        }
    }

    pub(crate) fn at_field(self, field: Option<&'a FieldInfo>) -> Guide<'a> {
        let shape = field.map_or(&Shape::Value, |field| &field.shape);
        let key = field.and_then(|field| field.key.as_deref());
        Guide { field, outer_field: None, key, ..self.with(shape, false) }
    }

    /// The same place without its options and newtypes.
    pub(crate) fn bare(mut self) -> Guide<'a> {
        for _ in 0..MAX_DEPTH {
            self = match self.shape {
                Shape::Option { content } => {
                    Guide { is_nullable: true, ..self.with(content, true) }
                }
                Shape::Named { name } => match self.registry.find(name) {
                    Some(TypeInfo { constraint: Some(constraint), fields, .. })
                        if let [content] = &fields[..] =>
                    {
                        Guide { shape: &content.shape, constraint: Some(constraint), ..self }
                    }
                    Some(info) if info.layout == Layout::Newtype => Guide {
                        is_optional: self.is_optional,
                        is_nullable: self.is_nullable,
                        outer_field: self.outer_field.or(self.field),
                        ..self.at_field(info.fields.first())
                    },
                    _ => break,
                },
                _ => break,
            };
        }
        self
    }

    /// The registered type of `value`.
    pub(crate) fn type_info(self, value: &Value) -> Option<&'a TypeInfo> {
        match (self.bare().shape, value.get(marker::TYPE)) {
            (Shape::Named { name }, _) => self.registry.find(name),
            (Shape::Polymorphic { .. }, Some(name)) => self.registry.find(name.as_str()?),
            (Shape::Polymorphic { .. }, None) => self.implied,
            _ => None,
        }
    }

    /// The newtypes that stand at this place, outermost first.
    pub(crate) fn newtypes(self) -> impl Iterator<Item = &'a TypeInfo> {
        let newtype = move |shape: &Shape| match shape {
            Shape::Named { name } => {
                self.registry.find(name).filter(|it| it.layout == Layout::Newtype)
            }
            _ => None,
        };
        let inner = move |shape: &&'a Shape| match shape {
            Shape::Option { content } => Some(&**content),
            _ => Some(&newtype(shape)?.fields.first()?.shape),
        };
        std::iter::successors(Some(self.shape), inner).take(MAX_DEPTH).filter_map(newtype)
    }

    /// `value` is what stands here, or what an override that stands here inherits its tags from.
    pub(crate) fn content(self, value: &Value) -> Content<'a> {
        match self.bare().shape {
            Shape::Opaque | Shape::Duration => return Content::Whole,
            Shape::Named { .. } | Shape::Polymorphic { .. } => {}
            shape => return Content::Other(shape),
        }
        match self.type_info(value).map(|info| (info, info.layout)) {
            Some((_, Layout::Opaque)) => Content::Whole,
            Some((info, Layout::Enum)) => Content::Enum(info),
            Some((info, _)) => Content::Struct(info),
            None => Content::Other(&Shape::Value),
        }
    }

    /// The fields of the struct or variant that `value` is.
    pub(super) fn fields(self, value: &Value) -> Option<&'a [FieldInfo]> {
        match self.content(value) {
            Content::Struct(info) => Some(&info.fields),
            Content::Enum(info) if !info.in_serde_form => {
                Some(&info.variant(value.get(marker::VARIANT)?.as_str()?)?.fields)
            }
            _ => None,
        }
    }

    /// Whether an object that gives only some fields here leaves the others as they would be without it.
    pub(super) fn is_plain_struct(self, value: &Value) -> bool {
        let bare = self.bare();
        !bare.is_optional
            && [bare.field, self.field].iter().flatten().all(|field| field.default.is_none())
            && matches!(bare.shape, Shape::Named { .. })
            && matches!(self.content(value), Content::Struct(info) if info.layout == Layout::Struct)
    }

    /// Whether the object here exists even if no file gives it, so that an empty one says nothing.
    pub(super) fn is_always_there(self, value: &Value) -> bool {
        self.is_plain_struct(value)
            || self.field.is_some_and(|field| {
                matches!(field.shape, Shape::Map { .. })
                    && field
                        .default
                        .as_ref()
                        .is_some_and(|it| it.as_object().is_some_and(crate::Object::is_empty))
                    && !self.is_optional
            })
    }

    /// `new`, a value of the type that `old` has here, written as this place needs it.
    pub(crate) fn in_place_of(self, old: &Value, new: Value) -> Value {
        if !matches!(self.bare().shape, Shape::Polymorphic { .. }) {
            return new;
        }
        let tag = old.get(marker::TYPE).map(|name| (marker::TYPE, name.clone()));
        let has_fields = self
            .type_info(old)
            .is_some_and(|it| !matches!(it.layout, Layout::Newtype | Layout::Opaque));
        match new.as_object().filter(|_| has_fields) {
            Some(fields) => Value::object(
                tag.into_iter().chain(fields.iter().map(|(key, it)| (key, it.clone()))),
            ),
            None => Value::object(tag.into_iter().chain([(marker::VALUE, new)])),
        }
    }

    /// The place under `key` in the object `value`.
    pub(crate) fn entry(self, value: &Value, key: &Key) -> Guide<'a> {
        let entry = match (self.content(value), key.text()) {
            _ if key == marker::SOME => self.bare(),
            (_, None) if key == marker::VALUE => match self.type_info(value) {
                Some(info) if info.layout == Layout::Newtype => self.at_field(info.fields.first()),
                Some(info) => Guide { implied: Some(info), ..self.with(self.bare().shape, false) },
                None => self.with(&Shape::Value, false),
            },
            (Content::Other(Shape::Map { item, .. }), Some(slot))
                if self.part == Part::Components =>
            {
                Guide {
                    implied: self.registry.find(slot),
                    part: Part::Slot,
                    ..self.with(item, true)
                }
            }
            (Content::Other(Shape::Map { item, .. }), Some(_)) => self.bare().with(item, true),
            (Content::Struct(info), Some(name)) if info.slots.0 == Some(name) => {
                Guide { part: Part::Components, ..self.at_field(info.field(name)) }
            }
            (Content::Enum(info), Some(name)) if info.in_serde_form => {
                self.at_field(info.variant(name).and_then(|variant| variant.fields.first()))
            }
            // What is said of a range is said of its ends.
            (Content::Struct(info), Some(name)) if info.is_inner() && !info.in_serde_form => {
                Guide { outer_field: self.bare().field, ..self.at_field(info.field(name)) }
            }
            (_, Some(name)) => {
                self.at_field(self.fields(value).and_then(|all| FieldInfo::find(all, name)))
            }
            _ => self.with(&Shape::Value, false),
        };
        entry.with_hints(self.hints.and_then(|hints| hints.get(key)))
    }

    /// The place at `index` in a list.
    pub(crate) fn item(self, index: usize) -> Guide<'a> {
        let bare = self.bare();
        let item = match self.content(&Value::Null) {
            Content::Other(Shape::List { item } | Shape::Set { item }) => bare.with(item, true),
            Content::Other(Shape::Array { item, .. } | Shape::Vector { item, .. }) => {
                bare.with(item, false)
            }
            Content::Other(Shape::Tuple { items }) => {
                bare.with(items.get(index).unwrap_or(&Shape::Value), false)
            }
            Content::Struct(info) => self.at_field(info.fields.get(index)),
            _ => self.with(&Shape::Value, true),
        };
        item.with_hints(self.hints.and_then(|hints| hints.get(marker::ITEMS)))
    }

    /// The key under which today's files hold what `name` names in an object here.
    pub(crate) fn key_named(self, value: &Value, name: &str) -> Key {
        match self.content(value) {
            _ if self.part == Part::Components => Key::new(self.registry.stored_name(name)),
            Content::Other(Shape::Map { key, .. }) if !name.is_empty() => {
                super::map_keys::todays_key(name, self.with(key, false))
            }
            _ => {
                let field = self.fields(value).and_then(|fields| FieldInfo::find(fields, name));
                Key::new(field.map_or(name, |field| &field.name))
            }
        }
    }

    /// The older names of the field or the component that `name` names in an object here.
    #[cfg(feature = "saves")]
    pub(crate) fn aliases_of(self, value: &Value, name: &str) -> &'a [String] {
        match self.part {
            Part::Components => self.registry.find(name).map_or(&[], |info| &info.aliases),
            _ => self
                .fields(value)
                .and_then(|all| FieldInfo::find(all, name))
                .map_or(&[], |it| &it.aliases),
        }
    }

    pub(super) fn is_ordered(self) -> bool {
        self.bare().constraint == Some(&Constraint::Ordered)
    }

    /// The place of the keys of the map here.
    pub(crate) fn map_key(self) -> Option<Guide<'a>> {
        let Shape::Map { key, .. } = self.bare().shape else { return None };
        Some(self.bare().with(key, false))
    }

    /// What the object `layer` is merged into here: the inherited value, or its prototype's data.
    pub(super) fn base_of<'v>(
        self,
        layer: &Value,
        inherited: Option<&'v Value>,
    ) -> Option<&'v Value>
    where
        'a: 'v,
    {
        base_of(layer, inherited, self.bases)
    }
}

/// The keys that say what an object is.
pub(super) const TAGS: [&Key; 3] = [marker::TYPE, marker::VARIANT, marker::PROTOTYPE];

pub(super) fn same_tags(left: &Value, right: &Value) -> bool {
    TAGS.iter().all(|tag| left.get(*tag) == right.get(*tag))
}

/// The tags of `layer`, with those that a partial override leaves to its base. It is null if there are none.
pub(super) fn tags_of(layer: &Value, base: Option<&Value>) -> Value {
    let tag = |tag: &'static Key| Some((tag, layer.get(tag).or_else(|| base?.get(tag))?.clone()));
    let mut tags = TAGS.into_iter().filter_map(tag).peekable();
    if tags.peek().is_some() { Value::object(tags) } else { Value::Null }
}

/// Whether an override merges into the inherited value rather than replacing it.
pub(super) fn merges_into(layer: &Value, inherited: &Value) -> bool {
    // The overrides of an instance stay with it when it is swapped or unpacked.
    let is_moot = |tag: &Key| tag == marker::PROTOTYPE && super::is_partial(layer);
    let agrees = |tag: &&Key| {
        is_moot(tag) || layer.get(*tag).is_none_or(|own| Some(own) == inherited.get(*tag))
    };
    inherited.as_object().is_some()
        && layer.as_object().is_some_and(|layer| !layer.contains(marker::REPLACE))
        && TAGS.iter().all(agrees)
}

pub(super) fn base_of<'v>(
    layer: &Value,
    inherited: Option<&'v Value>,
    bases: &'v Bases,
) -> Option<&'v Value> {
    let own_prototype = || bases.of(layer).filter(|_| !super::is_partial(layer));
    inherited.filter(|inherited| merges_into(layer, inherited)).or_else(own_prototype)
}
