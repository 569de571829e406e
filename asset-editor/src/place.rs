//! A value with its path and its metadata, and the values within it.

use asset_registry::__private::{key_for, marker, unwrap_some, variant_key};
use asset_registry::metadata::{Constraint, FieldInfo, Flag, Layout, Shape, TypeInfo, VariantInfo};
use asset_registry::{FieldPath, Key, Object, Override, OverrideKind, Registry, Step, Value};

use crate::parts::is_within;

pub(crate) const ENTITY: &str = "std.Entity";

#[derive(Clone)]
pub(crate) struct Place<'a> {
    pub(crate) path: FieldPath,
    pub(crate) label: String,
    pub(crate) shape: Shape,
    /// Set if it is a field itself.
    pub(crate) field: Option<&'a FieldInfo>,
    /// The field whose range, unit and widget apply. They reach into options and collections.
    pub(crate) hints: Option<&'a FieldInfo>,
    pub(crate) value: Value,
    /// Its values in the other assets that are edited with it.
    pub(crate) others: Vec<Value>,
    /// Which of those assets `value` and `others` are from, unless each has it.
    pub(crate) owners: Option<Vec<usize>>,
    /// How many steps of its path lead to the innermost instance that holds it.
    pub(crate) instance_depth: Option<usize>,
    pub(crate) position: Position,
    pub(crate) is_read_only: bool,
    /// Whether its type lacks it.
    pub(crate) is_unknown: bool,
    /// Whether it is an entity's components, whose slots stand for their types.
    pub(crate) has_slots: bool,
    /// The `$type` that it is written with, or that its slot stands for.
    pub(crate) tag: Option<String>,
}

/// Where a value is in what holds it.
#[derive(Clone, PartialEq)]
pub(crate) enum Position {
    Fixed,
    Item { index: usize, count: usize },
    Entry(Key),
}

/// How a value is edited.
pub(crate) enum Form<'a> {
    Leaf(Shape),
    /// A few numbers side by side.
    Numbers(Shape, Vec<String>),
    Flags(&'a [Flag]),
    Optional(Shape),
    Polymorphic(String),
    Struct(&'a TypeInfo),
    Enum(&'a TypeInfo, Option<&'a VariantInfo>),
    /// The shapes of the items, and their labels if they have any.
    Fixed(Vec<Shape>, Vec<String>),
    List {
        item: Shape,
        is_set: bool,
    },
    Map {
        key: Shape,
        item: Shape,
    },
}

pub(crate) fn is_number(shape: &Shape) -> bool {
    matches!(shape, Shape::F32 | Shape::F64) || shape.integer_limits().is_some()
}

/// The name of the variant in a value, which may be in serde's form.
pub(crate) fn variant_name(value: &Value) -> &str {
    let outer_key = || value.as_object()?.only_entry()?.0.text();
    value.get(marker::VARIANT).unwrap_or(value).as_str().or_else(outer_key).unwrap_or_default()
}

fn content_of(value: &Value) -> Value {
    let mut content = value.get(marker::VALUE).unwrap_or(value).clone();
    content
        .as_object_mut()
        .filter(|it| it.contains(marker::TYPE))
        .and_then(|it| it.remove(marker::TYPE));
    content
}

impl<'a> Place<'a> {
    pub(crate) fn root(shape: Shape, value: Value) -> Place<'a> {
        Place {
            path: FieldPath::default(),
            label: String::new(),
            shape,
            field: None,
            hints: None,
            value,
            others: Vec::new(),
            owners: None,
            instance_depth: None,
            position: Position::Fixed,
            is_read_only: false,
            is_unknown: false,
            has_slots: false,
            tag: None,
        }
    }

    pub(crate) fn of_asset(type_name: &str, data: Value) -> Place<'a> {
        Place::root(Shape::Named { name: type_name.to_owned() }, data)
    }

    /// Whether one of its asset's overrides gives it. One that adds an instance gives none of that's values.
    pub(crate) fn is_overridden_by(&self, overrides: &[Override]) -> bool {
        overrides.iter().any(|found| {
            found.kind == OverrideKind::Set
                && is_within(&self.path, &found.path)
                && self.instance_depth.is_none_or(|depth| found.path.steps().len() > depth)
        })
    }

    pub(crate) fn is_mixed(&self) -> bool {
        self.others.iter().any(|it| *it != self.value)
    }

    /// Data that does not fit its type, or has none, goes by what it is.
    pub(crate) fn form(&self, registry: &'a Registry) -> Form<'a> {
        let traced = |field: &'a FieldInfo| field.traced.as_ref().unwrap_or(&field.shape);
        let own = self.field.filter(|_| self.shape == Shape::Opaque).map(traced);
        let (mut shape, value) = (own.unwrap_or(&self.shape), &self.value);
        // A saved description may have a newtype of itself.
        for _ in 0..asset_registry::MAX_DEPTH {
            let Shape::Named { name } = shape else { break };
            shape = match registry.find(name) {
                Some(TypeInfo { constraint: Some(Constraint::Flags { flags, .. }), .. })
                    if value.as_str().is_some_and(|text| Flag::read(flags, text).is_ok()) =>
                {
                    return Form::Flags(flags);
                }
                Some(TypeInfo { traced: Some(traced), .. }) => traced,
                Some(info) if info.layout == Layout::Newtype => {
                    info.fields.first().map_or(&Shape::Value, traced)
                }
                _ => break,
            };
        }
        let length = value.as_list().map(<[Value]>::len);
        let row = |item: &Shape, labels: Vec<String>, count: usize| match is_number(item)
            && (1..=4).contains(&count)
        {
            true => Form::Numbers(item.clone(), labels),
            false => Form::Fixed(vec![item.clone(); count], labels),
        };
        match shape {
            Shape::Option { content } => Form::Optional((**content).clone()),
            Shape::Polymorphic { bound } => Form::Polymorphic(bound.clone()),
            Shape::Named { name } if let Some(info) = registry.find(name) => match info.layout {
                Layout::Struct if value.as_object().is_some() => Form::Struct(info),
                Layout::Enum => Form::Enum(info, info.variant(variant_name(value))),
                Layout::Tuple if length == Some(info.fields.len()) => Form::Struct(info),
                Layout::Unit => Form::Leaf(Shape::Unit),
                _ => Form::Leaf(Shape::Opaque),
            },
            Shape::Array { item, length: count } if length == Some(*count) => {
                row(item, Vec::new(), *count)
            }
            Shape::Vector { item, labels, .. } if length == Some(labels.len()) => {
                row(item, labels.clone(), labels.len())
            }
            Shape::Tuple { items } if length == Some(items.len()) => {
                Form::Fixed(items.clone(), Vec::new())
            }
            Shape::List { item } | Shape::Set { item } if length.is_some() => {
                Form::List { item: (**item).clone(), is_set: matches!(shape, Shape::Set { .. }) }
            }
            Shape::Map { key, item } if value.as_object().is_some() => {
                Form::Map { key: (**key).clone(), item: (**item).clone() }
            }
            Shape::Value | Shape::Named { .. } => match value {
                Value::List(_) => Form::List { item: Shape::Value, is_set: false },
                Value::Object(_) => Form::Map { key: Shape::Text, item: Shape::Value },
                _ => Form::Leaf(Shape::Value),
            },
            other => Form::Leaf(other.clone()),
        }
    }

    /// What an option or a polymorphic value holds. It has the same path.
    pub(crate) fn inner(&self, form: &Form<'_>) -> Option<Place<'a>> {
        let with = |shape, unwrap: fn(&Value) -> Value| Place {
            shape,
            value: unwrap(&self.value),
            others: self.others.iter().map(unwrap).collect(),
            ..self.clone()
        };
        match form {
            Form::Optional(shape) if !self.value.is_null() => {
                Some(with(shape.clone(), |it| unwrap_some(it).cloned().unwrap_or_default()))
            }
            Form::Polymorphic(_) => {
                let name = self
                    .value
                    .get(marker::TYPE)
                    .and_then(Value::as_str)
                    .map(str::to_owned)
                    .or(self.tag.clone())?;
                Some(Place { tag: Some(name.clone()), ..with(Shape::Named { name }, content_of) })
            }
            _ => None,
        }
    }

    /// Itself without the options and boxes around it.
    pub(crate) fn innermost(&self, registry: &'a Registry) -> Place<'a> {
        let mut place = self.clone();
        for _ in 0..asset_registry::MAX_DEPTH {
            let Some(inner) = place.inner(&place.form(registry)) else { break };
            place = inner;
        }
        place
    }

    pub(crate) fn type_name(&self, registry: &'a Registry) -> Option<String> {
        if let Shape::Named { name } = self.innermost(registry).shape { Some(name) } else { None }
    }

    pub(crate) fn content(&self) -> Value {
        content_of(&self.value)
    }

    pub(crate) fn child_count(&self, registry: &'a Registry) -> usize {
        let own = self.innermost(registry);
        match (own.form(registry), &own.value) {
            (
                Form::Leaf(_)
                | Form::Flags(_)
                | Form::Numbers(..)
                | Form::Optional(_)
                | Form::Polymorphic(_),
                _,
            ) => 0,
            (_, Value::List(items)) => items.len(),
            (Form::Map { .. }, _) if !own.others.is_empty() => own.keys().count(),
            (_, Value::Object(entries)) => entries.len() - usize::from(entries.is_ordered()),
            _ => 0,
        }
    }

    pub(crate) fn children(&self, registry: &'a Registry) -> Vec<Place<'a>> {
        self.first_children(registry, usize::MAX)
    }

    pub(crate) fn first_children(&self, registry: &'a Registry, most: usize) -> Vec<Place<'a>> {
        let own = self.innermost(registry);
        let items = own.value.as_list().unwrap_or_default();
        let at_index = |index: usize, shape: &Shape| {
            own.child(index.into(), shape, |it| it.as_list()?.get(index))
        };
        match own.form(registry) {
            Form::Struct(info) if info.layout == Layout::Tuple => info
                .fields
                .iter()
                .enumerate()
                .map(|(index, field)| at_index(index, &field.shape).of_field(field))
                .collect(),
            Form::Struct(info) => own.fields(&info.fields, info.name == ENTITY),
            Form::Enum(info, Some(variant)) if info.in_serde_form => {
                let content = |field: &'a FieldInfo| Place {
                    label: variant.display_name.clone(),
                    ..own.child((&*variant.name).into(), &field.shape, |it| it.get(&*variant.name))
                };
                variant.fields.iter().map(content).collect()
            }
            Form::Enum(_, variant) => own.fields(variant.map_or(&[], |it| &it.fields), false),
            Form::Fixed(shapes, labels) => {
                let labelled = |(index, shape)| Place {
                    label: labels.get(index).cloned().unwrap_or(usize::to_string(&index)),
                    ..at_index(index, shape)
                };
                shapes.iter().enumerate().take(most).map(labelled).collect()
            }
            Form::List { item, .. } => {
                let field = own.field.and_then(|it| it.key.as_deref());
                let one = |(index, value): (usize, &Value)| {
                    let place = match field.and_then(|field| Some((field, value.get(field)?))) {
                        Some((field, key)) => own.child((&key_for(key)).into(), &item, |it| {
                            it.as_list()?.iter().find(|it| it[field] == *key)
                        }),
                        None => at_index(index, &item),
                    };
                    Place {
                        position: Position::Item { index, count: items.len() },
                        value: value.clone(),
                        ..place
                    }
                };
                items.iter().enumerate().take(most).map(one).collect()
            }
            Form::Map { item, .. } => {
                own.keys().take(most).map(|key| own.entry(key, &item)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Those that any of its values has.
    fn keys(&self) -> impl Iterator<Item = &Key> {
        let mut seen = std::collections::HashSet::new();
        let all = [&self.value]
            .into_iter()
            .chain(&self.others)
            .filter_map(Value::as_object)
            .flat_map(Object::keys);
        all.filter(move |key| {
            *key != marker::ORDERED && (self.others.is_empty() || seen.insert(*key))
        })
    }

    fn entry(&self, key: &Key, item: &Shape) -> Place<'a> {
        let place = self.child(key.into(), item, |whole| whole.get(key));
        let variant = || variant_key::respelt(key.text()?);
        let label = key.id().map(str::to_owned).or_else(variant).unwrap_or(place.label.clone());
        let is_marker = key.text().is_none() && key.id().is_none();
        Place {
            tag: self.has_slots.then(|| label.clone()),
            label,
            position: if is_marker { Position::Fixed } else { Position::Entry(key.clone()) },
            is_read_only: place.is_read_only || is_marker,
            ..place
        }
    }

    /// One of the numbers that stand side by side.
    pub(crate) fn number(&self, index: usize, shape: &Shape) -> Place<'a> {
        Place {
            label: self.label.clone(),
            ..self.child(index.into(), shape, |whole| whole.as_list()?.get(index))
        }
    }

    /// It is in those assets that have it.
    fn child(
        &self,
        step: Step,
        shape: &Shape,
        find: impl Fn(&Value) -> Option<&Value>,
    ) -> Place<'a> {
        let is_instance = self.value.get(marker::PROTOTYPE).is_some_and(|id| id.as_id().is_some());
        let mut child = Place {
            label: step.text().to_owned(),
            path: self.path.join(step),
            hints: self.hints,
            owners: self.owners.clone(),
            instance_depth: is_instance.then(|| self.path.steps().len()).or(self.instance_depth),
            is_read_only: self.is_read_only,
            ..Place::root(shape.clone(), find(&self.value).cloned().unwrap_or_default())
        };
        if self.others.is_empty() {
            return child;
        }
        let owner = |number: usize| self.owners.as_ref().map_or(number, |owners| owners[number]);
        let all = [&self.value].into_iter().chain(&self.others).enumerate();
        let (owners, mut values): (Vec<usize>, Vec<Value>) =
            all.filter_map(|(number, whole)| Some((owner(number), find(whole)?.clone()))).unzip();
        if values.is_empty() {
            child.others = vec![Value::Null; self.others.len()];
        } else {
            child.owners = (owners.len() <= self.others.len()).then_some(owners).or(child.owners);
            child.value = values.remove(0);
            child.others = values;
        }
        child
    }

    fn of_field(self, field: &'a FieldInfo) -> Place<'a> {
        let is_read_only = self.is_read_only || field.read_only;
        Place {
            label: field.display_name.clone(),
            field: Some(field),
            hints: Some(field),
            is_read_only,
            ..self
        }
    }

    /// The fields, and then the keys that the type does not know.
    fn fields(&self, fields: &'a [FieldInfo], is_entity: bool) -> Vec<Place<'a>> {
        let known =
            fields.iter().filter(|it| !(is_entity && it.name.starts_with('$'))).map(|field| {
                Place {
                    has_slots: is_entity && field.name == "components",
                    ..self
                        .child((&*field.name).into(), &field.shape, |it| it.get(&*field.name))
                        .of_field(field)
                }
            });
        let keys = self.value.as_object().into_iter().flat_map(Object::keys).filter_map(Key::text);
        let unknown = keys.filter(|key| fields.iter().all(|it| it.name != *key));
        let unknown = unknown.map(|key| Place {
            is_unknown: true,
            is_read_only: true,
            hints: None,
            ..self.child(key.into(), &Shape::Value, |it| it.get(key))
        });
        known.chain(unknown).collect()
    }

    /// The place at a path below this one.
    pub(crate) fn descend(self, registry: &'a Registry, path: &FieldPath) -> Option<Place<'a>> {
        path.steps().iter().try_fold(self, |place, step| place.child_at(registry, step))
    }

    /// It makes no place for a map's other entries, of which a scene may have thousands.
    fn child_at(&self, registry: &'a Registry, step: &Step) -> Option<Place<'a>> {
        let own = self.innermost(registry);
        let key = Key::new(step.text());
        match own.form(registry) {
            Form::Map { item, .. } if own.value.get(&key).is_some() => Some(own.entry(&key, &item)),
            Form::Map { item, .. } => {
                let key = own.keys().find(|key| {
                    key.text().is_none_or(|text| text == step.text())
                        && Step::from(*key).text() == step.text()
                })?;
                Some(own.entry(key, &item))
            }
            Form::Numbers(item, labels) => {
                let index =
                    step.position().or(labels.iter().position(|label| label == step.text()))?;
                own.value.as_list()?.get(index).map(|_| own.number(index, &item))
            }
            _ => own.children(registry).into_iter().find(|child| child.is_at(step)),
        }
    }

    /// Whether a step from its parent names it, by its key or by its position.
    pub(crate) fn is_at(&self, step: &Step) -> bool {
        match (&self.position, step.position()) {
            (Position::Item { index, .. }, Some(wanted)) => *index == wanted,
            _ => self.path.steps().last().is_some_and(|it| it.text() == step.text()),
        }
    }
}
