//! The schema of each shape, in every form that a file may give it.

use std::collections::HashMap;

use super::{any_of, having, names_of, object, one_of};
use crate::entity::{COMPONENTS, ENTITY};
use crate::metadata::{Constraint, FieldInfo, Layout, Range, Shape, TypeInfo, VariantInfo};
use crate::{Key, Object, Registry, Value};

/// The keys of the notation, as opposed to a user's key that starts with `$` and an id as a key.
pub(super) const MARKERS: &str = r"^\$[^$:]*$";
/// A finite number from here on is no `f32`.
const PAST_F32: f64 = 3.402_823_6e38;

/// One definition for each shape and range, which is also how recursive types come to an end.
pub(super) struct Definitions<'a> {
    registry: &'a Registry,
    names: HashMap<String, String>,
    schemas: Object,
    waiting: Vec<(String, Shape, Option<Range>)>,
}

fn of_type(name: &str) -> Value {
    object!("type" => name)
}

fn with(mut schema: Value, key: &str, value: Option<impl Into<Value>>) -> Value {
    if let Some((entries, value)) = schema.as_object_mut().zip(value) {
        entries.insert(&Key::from_written(key), value);
    }
    schema
}

fn all_of(schemas: impl IntoIterator<Item = Value>) -> Value {
    object!("allOf" => schemas.into_iter().collect::<Value>())
}

fn described(schema: Value, title: &str, help: &str) -> Value {
    with(
        with(schema, "title", Some(title)),
        "description",
        Some(help).filter(|help| !help.is_empty()),
    )
}

/// An object with these keys, those of the notation and no others.
fn record(properties: Object) -> Value {
    object!(
        "type" => "object",
        "properties" => properties,
        "patternProperties" => object!(MARKERS => true),
        "additionalProperties" => false,
    )
}

fn exactly(length: usize, items: Value) -> Value {
    object!("type" => "array", "items" => items, "minItems" => length, "maxItems" => length)
}

fn reference(name: &str) -> Value {
    object!("$ref" => format!("#/definitions/{name}"))
}

impl<'a> Definitions<'a> {
    pub(super) fn new(registry: &'a Registry) -> Definitions<'a> {
        Definitions { registry, names: HashMap::new(), schemas: Object::new(), waiting: Vec::new() }
    }

    /// A reference to the schema of `shape`, whose numbers lie in `range`.
    pub(super) fn of(&mut self, shape: &Shape, range: Option<&Range>) -> Value {
        let identity = format!("{shape:?} {range:?}");
        if let Some(name) = self.names.get(&identity) {
            return reference(name);
        }
        let label = range.map_or_else(|| shape.to_string(), |range| format!("{shape} {range}"));
        let stem =
            label.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '.', "_");
        let mut names =
            [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
        let name =
            names.find(|name| !self.schemas.contains(&**name)).expect("numbers do not run out");
        self.schemas.insert(&*name, true);
        self.names.insert(identity, name.clone());
        self.waiting.push((name.clone(), shape.clone(), range.cloned()));
        reference(&name)
    }

    pub(super) fn finish(mut self) -> Value {
        while let Some((name, shape, range)) = self.waiting.pop() {
            let replaced = having("$replace", true.into());
            let schema = object!(
                "if" => replaced,
                "then" => object!("properties" => object!("$replace" => reference(&name))),
                "else" => self.plain_or_relative(&shape, range.as_ref()),
            );
            self.schemas.insert(&*name, schema);
        }
        self.schemas.sort_by_key(Key::clone);
        self.schemas.into()
    }

    fn plain_or_relative(&mut self, shape: &Shape, range: Option<&Range>) -> Value {
        let plain = self.plain(shape, range);
        let operands = match shape {
            Shape::List { item } | Shape::Set { item } => {
                vec![("$append", object!("type" => "array", "items" => self.of(item, range)))]
            }
            _ if matches!(shape, Shape::F32 | Shape::F64) || shape.integer_limits().is_some() => {
                vec![("$add", of_type("number")), ("$multiply", of_type("number"))]
            }
            _ => return plain,
        };
        let is_relative = any_of(operands.iter().map(|(key, _)| having(key, true.into())));
        let operands: Object =
            operands.into_iter().map(|(key, schema)| (Key::from_written(key), schema)).collect();
        let relative = object!("properties" => operands, "additionalProperties" => false);
        object!("if" => is_relative, "then" => relative, "else" => plain)
    }

    fn plain(&mut self, shape: &Shape, range: Option<&Range>) -> Value {
        match shape {
            Shape::Bool => of_type("boolean"),
            Shape::F32 | Shape::F64 => float(shape, range),
            Shape::Char => object!("type" => "string", "minLength" => 1, "maxLength" => 1),
            Shape::Unit => of_type("null"),
            Shape::Text | Shape::Path | Shape::Uuid => of_type("string"),
            Shape::Bytes => any_of([
                of_type("string"),
                object!("type" => "array", "items" => self.of(&Shape::U8, None)),
            ]),
            Shape::Duration => {
                let parts = [("secs", &Shape::U64), ("nanos", &Shape::U32)];
                record(
                    parts
                        .into_iter()
                        .map(|(name, shape)| (Key::new(name), self.of(shape, None)))
                        .collect(),
                )
            }
            Shape::Id | Shape::Reference { .. } => {
                let marked =
                    with(having("$asset", of_type("string")), "additionalProperties", Some(false));
                any_of([marked, of_type("string"), of_type("null")])
            }
            Shape::Option { content } => {
                let content = self.of(content, range);
                let some = object!("properties" => object!("$some" => content.clone()));
                let given = object!("if" => having("$some", true.into()), "then" => some, "else" => content);
                object!("if" => of_type("null"), "else" => given)
            }
            Shape::List { item } | Shape::Set { item } => {
                let list = object!("type" => "array", "items" => self.of(item, range));
                let keyed = [
                    ("$key", of_type("string")),
                    ("$items", list.clone()),
                    ("$remove", of_type("array")),
                    ("$order", of_type("array")),
                ];
                let keyed = record(
                    keyed
                        .into_iter()
                        .map(|(key, schema)| (Key::from_written(key), schema))
                        .collect(),
                );
                any_of([list, with(keyed, "required", Some(vec!["$key".into()]))])
            }
            Shape::Array { item, length } => exactly(*length, self.of(item, range)),
            Shape::Tuple { items } => {
                exactly(items.len(), items.iter().map(|item| self.of(item, range)).collect())
            }
            Shape::Vector { item, labels, .. } => {
                let item = self.of(item, range);
                let by_label =
                    record(labels.iter().map(|label| (Key::new(label), item.clone())).collect());
                any_of([exactly(labels.len(), item), by_label])
            }
            Shape::Map { key, item } => {
                let digits = object!("pattern" => r"^(-?[0-9]|\$)");
                let map =
                    with(record(Object::new()), "additionalProperties", Some(self.of(item, range)));
                with(map, "propertyNames", key.integer_limits().map(|_| digits))
            }
            Shape::Named { name } => {
                self.registry.find(name).map_or(true.into(), |info| self.named(info, range))
            }
            Shape::Polymorphic { bound } => self.polymorphic(bound),
            _ => shape.integer_limits().map_or(true.into(), |(least, most)| {
                within(object!("type" => "integer", "minimum" => least, "maximum" => most), range)
            }),
        }
    }

    fn named(&mut self, info: &TypeInfo, range: Option<&Range>) -> Value {
        let schema = match info.layout {
            Layout::Enum => {
                let forms = info.variants.iter().flat_map(|variant| self.variant(variant));
                any_of(forms.chain(info.variants.is_empty().then(|| false.into())))
            }
            Layout::Newtype => {
                let own = info.fields.iter().map(|field| (field, field.range.as_ref()));
                let outer =
                    info.fields.iter().filter(|_| range.is_some()).map(|field| (field, range));
                all_of(own.chain(outer).map(|(field, range)| self.of(&field.shape, range)))
            }
            Layout::Trait | Layout::Opaque => Object::new().into(),
            _ if info.name == ENTITY => self.entity(info),
            layout => self.content(layout, &info.fields, info.default.as_ref()),
        };
        let schema = match &info.constraint {
            Some(Constraint::NonZero) => with(schema, "not", Some(object!("const" => 0))),
            Some(Constraint::Capacity { most }) => {
                with(with(schema, "maxItems", Some(*most)), "maxLength", Some(*most))
            }
            // Files may have serde's own form of it, which only `check` follows.
            _ if info.differs_from_serde() => any_of([schema, object!("doNotSuggest" => true)]),
            _ => schema,
        };
        described(schema, &info.display_name, &info.help)
    }

    /// A struct, or a variant's data in serde's form.
    fn content(&mut self, layout: Layout, fields: &[FieldInfo], default: Option<&Value>) -> Value {
        let by_name = record(self.properties(fields, default));
        let mut in_order = fields.iter().map(|field| self.of(&field.shape, field.range.as_ref()));
        match layout {
            Layout::Newtype => in_order.next().unwrap_or(true.into()),
            Layout::Tuple if !fields.is_empty() => {
                any_of([exactly(fields.len(), in_order.collect()), by_name])
            }
            Layout::Tuple => any_of([of_type("array"), by_name]),
            Layout::Unit => any_of([of_type("null"), by_name]),
            _ => by_name,
        }
    }

    fn properties(&mut self, fields: &[FieldInfo], default: Option<&Value>) -> Object {
        let mut properties = Object::new();
        for field in fields {
            let facts = [
                field.range.as_ref().map(|range| format!("Range: {range}.")),
                field.unit.as_ref().map(|unit| format!("Unit: {unit}.")),
            ];
            let help: Vec<String> =
                [field.help.clone()].into_iter().chain(facts.into_iter().flatten()).collect();
            // In draft 7, what stands beside a reference is not read.
            let schema = all_of([self.of(&field.shape, field.range.as_ref())]);
            let schema = described(schema, &field.display_name, help.join("\n\n").trim());
            let default = field.default.as_ref().or_else(|| default?.get(&*field.name));
            properties.insert(&*field.name, with(schema.clone(), "default", default.cloned()));
            for alias in &field.aliases {
                properties.insert(&**alias, with(schema.clone(), "doNotSuggest", Some(true)));
            }
        }
        properties
    }

    fn variant(&mut self, variant: &VariantInfo) -> Vec<Value> {
        let names = || [&variant.name].into_iter().chain(&variant.aliases).map(String::as_str);
        let name = described(one_of(names()), &variant.display_name, &variant.help);
        let mut properties = self.properties(&variant.fields, variant.default.as_ref());
        // An override may leave the variant to its prototype, so the tag is not required.
        properties.insert(&Key::from_written("$variant"), name.clone());
        let content = self.content(variant.layout, &variant.fields, None);
        let in_serdes_form = object!(
            "type" => "object",
            "propertyNames" => one_of(names()),
            "minProperties" => 1,
            "maxProperties" => 1,
            "additionalProperties" => content,
            "doNotSuggest" => true,
        );
        vec![name, record(properties), in_serdes_form]
    }

    fn polymorphic(&mut self, bound: &str) -> Value {
        let types: Vec<&TypeInfo> = self.registry.implementors(bound).collect();
        let mut cases = Vec::new();
        let mut by_name = Object::new();
        for info in &types {
            cases.push(object!("if" => having("$type", one_of(names_of(info))), "then" => self.boxed(info)));
            by_name.insert(
                &*info.name,
                with(all_of([self.named_shape(info)]), "doNotSuggest", Some(true)),
            );
        }
        let untyped = (bound == "std.Asset").then_some("std.Value");
        let tag =
            object!("$type" => one_of(types.iter().flat_map(|info| names_of(info)).chain(untyped)));
        let in_serdes_form = object!("if" => having("$type", true.into()), "else" => object!("properties" => by_name));
        cases.push(in_serdes_form);
        object!("type" => "object", "properties" => tag, "allOf" => cases)
    }

    fn named_shape(&mut self, info: &TypeInfo) -> Value {
        self.of(&Shape::Named { name: info.name.clone() }, None)
    }

    /// A value of the type, with its fields beside the markers or with all of it under `$value`.
    fn boxed(&mut self, info: &TypeInfo) -> Value {
        let own = self.named_shape(info);
        let wrapped = object!("properties" => object!("$value" => own.clone()));
        match info.layout {
            Layout::Struct => own,
            _ => object!("if" => having("$value", true.into()), "then" => wrapped, "else" => own),
        }
    }

    /// A slot's name is its component's type, unless `$type` says otherwise.
    fn entity(&mut self, info: &TypeInfo) -> Value {
        let any = self.of(&Shape::Polymorphic { bound: "std.Asset".into() }, None);
        let is_tagged = || any_of(["$type", "$replace"].map(|key| having(key, true.into())));
        let mut slots = Object::new();
        for info in self.registry.implementors("std.Asset") {
            let slot =
                object!("if" => is_tagged(), "then" => any.clone(), "else" => self.boxed(info));
            let slot = described(slot, &info.display_name, &info.help);
            names_of(info).for_each(|name| drop(slots.insert(name, slot.clone())));
        }
        let components = with(record(slots), "additionalProperties", Some(any));
        let fields: Vec<FieldInfo> =
            info.fields.iter().filter(|field| !field.name.starts_with('$')).cloned().collect();
        let mut properties = self.properties(&fields, None);
        properties
            .insert(COMPONENTS, described(components, "Components", "The components, by slot."));
        properties.insert(&Key::from_written("$prototype"), self.of(&Shape::Id, None));
        record(properties)
    }
}

fn within(schema: Value, range: Option<&Range>) -> Value {
    let Some(range) = range else { return schema };
    let finite = |end: Option<&crate::Number>| end.filter(|number| number.is_finite()).cloned();
    let upper = if range.excludes_max() { "exclusiveMaximum" } else { "maximum" };
    with(with(schema, "minimum", finite(range.min())), upper, finite(range.max()))
}

fn float(shape: &Shape, range: Option<&Range>) -> Value {
    let most = (*shape == Shape::F32).then_some(PAST_F32);
    let number = with(with(of_type("number"), "minimum", most.map(|most| -most)), "maximum", most);
    let specials = [("nan", f64::NAN), ("inf", f64::INFINITY), ("-inf", f64::NEG_INFINITY)];
    let allowed = specials
        .into_iter()
        .filter(|(_, number)| range.is_none_or(|range| range.contains(&(*number).into())));
    match allowed.map(|(word, _)| word).collect::<Vec<_>>() {
        words if words.is_empty() => within(number, range),
        words => any_of([within(number, range), having("$float", one_of(words.into_iter()))]),
    }
}
