//! Turns the trace of an opaque value's `Deserialize` into metadata.

use asset_core::__private::{Member, Node, Outline, TypeOption, linked_types, rust_name, trace};

use super::describe::declared;
use super::field_info::SerdeCode;
use super::inner_types::only_field;
use super::words::in_words;
use super::{Constraint, FieldInfo, Layout, Shape, TypeInfo, VariantInfo};
use crate::guard::guarded;
use crate::registry::blank::new_value;
use crate::{Descriptor, Value};

pub(super) struct Tracing {
    owner: &'static Descriptor,
    pub(super) types: Vec<TypeInfo>,
    /// The asset types and traits that were met.
    met: Vec<&'static Descriptor>,
    has_holes: bool,
}

/// The asset types and traits inside the opaque parts of a type.
pub(crate) fn hidden_in(owner: &'static Descriptor) -> Vec<&'static Descriptor> {
    let mut tracing = Tracing::new(owner, Vec::new());
    let opaque = owner.parts().filter(|part| part.source.is_none()).chain([owner]);
    opaque.filter(|part| part.is_opaque()).for_each(|part| drop(tracing.shape_of(part)));
    tracing.met
}

/// The asset type or trait with this Rust name. A type may lie in a function, which its module's path does not show.
pub(crate) fn linked(name: &str) -> Option<&'static Descriptor> {
    let (path, None) = rust_name::split(name.trim_start_matches("dyn ")) else { return None };
    let (place, identifier) = path.rsplit_once("::")?;
    let distance = |descriptor: &Descriptor| {
        let is_another =
            |option: &TypeOption| matches!(option, TypeOption::RustName(own) if own() != name);
        let source = descriptor.source.filter(|source| {
            source.identifier == identifier && !descriptor.options.iter().any(is_another)
        })?;
        place
            .strip_prefix(source.module)
            .filter(|rest| rest.is_empty() || rest.starts_with("::"))
            .map(str::len)
    };
    let all = linked_types().flat_map(|own| own.traits().map(|(target, _)| target).chain([own]));
    all.filter_map(|it| Some((distance(it)?, it)))
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, it)| it)
}

impl Tracing {
    pub(super) fn new(owner: &'static Descriptor, types: Vec<TypeInfo>) -> Tracing {
        Tracing { owner, types, met: Vec::new(), has_holes: false }
    }

    pub(super) fn shape_of(&mut self, opaque: &'static Descriptor) -> (Option<Shape>, SerdeCode) {
        // A trace ends in errors, on which sloppy code panics, and that must not end the game.
        let traced = || guarded(self.owner, "`Deserialize`", || trace(opaque)).ok();
        let Some(root) = cfg!(panic = "unwind").then(traced).flatten() else {
            return (None, SerdeCode { linked: Some(opaque), has_holes: true });
        };
        self.has_holes = false;
        let shape = self.shape(&root);
        (
            Some(shape).filter(|shape| *shape != Shape::Opaque),
            SerdeCode { linked: Some(opaque), has_holes: self.has_holes },
        )
    }

    fn asset_type(&mut self, name: &str) -> Option<TypeInfo> {
        let descriptor = linked(name)?;
        self.met.push(descriptor);
        Some(declared(descriptor))
    }

    fn shape(&mut self, node: &Node) -> Shape {
        let name = if node.declared.is_empty() { node.read } else { node.declared };
        match self.asset_type(name) {
            // Its own metadata says more than a trace can.
            Some(own) if own.differs_from_serde() => {
                let stand_in = TypeInfo { layout: Layout::Opaque, ..inner_type(name, Some(&own)) };
                let (shape, had_holes) = (self.add(stand_in), self.has_holes);
                // Later places may name the types that were laid out here.
                self.outline(node, node.read, None);
                self.has_holes = had_holes;
                shape
            }
            Some(own) if name == node.read => self.outline(node, name, Some(&own)),
            Some(own) => {
                let fields = only_field(self.outline(node, node.read, None));
                self.add(TypeInfo {
                    layout: Layout::Newtype,
                    fields,
                    ..inner_type(name, Some(&own))
                })
            }
            None => self.outline(node, node.read, None),
        }
    }

    fn outline(&mut self, node: &Node, name: &str, own: Option<&TypeInfo>) -> Shape {
        let (own_fields, mut info) =
            (own.map_or(&[][..], |own| &own.fields), inner_type(name, own));
        match &node.outline {
            Outline::Plain(plain) => return Shape::plain(plain).unwrap_or_default(),
            Outline::Id => return self.reference(node.read),
            Outline::Empty => return Shape::Unit,
            Outline::Again => return Shape::Named { name: info.name },
            Outline::Unknown => {
                self.has_holes = true;
                return Shape::Opaque;
            }
            Outline::Option(content) => {
                return Shape::Option { content: self.shape(content).into() };
            }
            Outline::List(item) => return Shape::List { item: self.shape(item).into() },
            Outline::Tuple(items) => {
                let shape = tuple(items.iter().map(|item| self.shape(item)).collect());
                (info.layout, info.fields) = (Layout::Newtype, only_field(shape));
            }
            Outline::Map(key, item) => {
                let map = Shape::Map { key: self.shape(key).into(), item: self.shape(item).into() };
                if !rust_name::has_chosen_order(name) {
                    return map;
                }
                (info.layout, info.fields, info.constraint) =
                    (Layout::Newtype, only_field(map), Some(Constraint::Ordered));
            }
            Outline::Newtype(content) => {
                let field = own_fields
                    .first()
                    .cloned()
                    .unwrap_or_else(|| only_field(Shape::Unit).remove(0));
                (info.layout, info.fields) =
                    (Layout::Newtype, vec![in_serde_form(field, self.shape(content))]);
            }
            Outline::Struct(members) => {
                info.fields = members.iter().map(|member| self.field(member, own_fields)).collect()
            }
            Outline::Enum(members) => {
                info.layout = Layout::Enum;
                info.variants =
                    members.iter().map(|member| self.variant(member, name, own)).collect();
            }
        }
        // A tuple that is no struct cannot recur, and so needs no name.
        if name.is_empty() || name.starts_with(['(', '[']) {
            return info.fields.pop().map_or(Shape::Opaque, |field| field.shape);
        }
        self.add(info)
    }

    fn reference(&mut self, name: &str) -> Shape {
        let Some(target) = rust_name::split(name).1 else { return Shape::Id };
        let target = linked(target).inspect(|target| self.met.push(target));
        Shape::Reference {
            target: target.map_or("std.Asset".into(), |target| target.name().into_owned()),
        }
    }

    fn field(&mut self, member: &Member, own: &[FieldInfo]) -> FieldInfo {
        let plain = || FieldInfo { display_name: in_words(member.name), ..FieldInfo::default() };
        let field = FieldInfo::find(own, member.name).cloned().unwrap_or_else(plain);
        FieldInfo {
            name: member.name.into(),
            aliases: member.aliases.iter().map(ToString::to_string).collect(),
            required: member.is_required || field.required,
            ..in_serde_form(field, self.shape(&member.node))
        }
    }

    fn variant(&mut self, member: &Member, owner: &str, own: Option<&TypeInfo>) -> VariantInfo {
        let own = own.and_then(|own| own.variant(member.name));
        let content = match &member.node {
            Node { outline: Outline::Empty, .. } => None,
            Node { read: "", outline: Outline::Struct(members), .. } => {
                let fields = members
                    .iter()
                    .map(|member| self.field(member, own.map_or(&[], |own| &own.fields)))
                    .collect();
                Some(self.add(TypeInfo {
                    fields,
                    ..inner_type(&format!("{owner}::{}", member.name), None)
                }))
            }
            node => Some(self.shape(node)),
        };
        let default = match &content {
            Some(shape) => {
                self.new_value(shape).map(|content| Value::object([(member.name, content)]))
            }
            None => Some(member.name.into()),
        };
        VariantInfo {
            name: member.name.into(),
            display_name: in_words(member.name),
            help: own.map(|own| own.help.clone()).unwrap_or_default(),
            layout: if content.is_some() { Layout::Newtype } else { Layout::Unit },
            fields: content.map(only_field).unwrap_or_default(),
            default,
            ..VariantInfo::default()
        }
    }

    fn add(&mut self, mut info: TypeInfo) -> Shape {
        let name = info.name.clone();
        info.default = match info.layout {
            Layout::Enum => info.variants.iter().find_map(|variant| variant.default.clone()),
            Layout::Newtype => self.new_value(&info.fields[0].shape),
            Layout::Struct => {
                let fields = info
                    .fields
                    .iter()
                    .map(|field| Some((&*field.name, self.new_value(&field.shape)?)));
                fields.collect::<Option<Vec<_>>>().map(Value::object)
            }
            _ => None,
        };
        if self.types.iter().all(|known| known.name != name) {
            self.types.push(info);
        }
        Shape::Named { name }
    }

    fn new_value(&self, shape: &Shape) -> Option<Value> {
        new_value(shape, &|shape| match shape {
            Shape::Named { name } => {
                self.types.iter().find(|info| info.name == *name)?.default.clone()
            }
            _ => None,
        })
    }
}

fn inner_type(rust_name: &str, own: Option<&TypeInfo>) -> TypeInfo {
    TypeInfo {
        name: format!("${rust_name}"),
        display_name: in_words(rust_name::identifier(rust_name)),
        in_serde_form: true,
        stands_for: own.map(|own| own.name.clone()),
        ..TypeInfo::default()
    }
}

/// An asset type's field, without what serde's code knows nothing of.
fn in_serde_form(field: FieldInfo, shape: Shape) -> FieldInfo {
    FieldInfo {
        shape,
        default: None,
        key: None,
        has_on_change: false,
        has_validation: false,
        visible_if: None,
        child_nodes: None,
        ..field
    }
}

/// Items of one shape make an array, which an editor shows in a row.
fn tuple(items: Vec<Shape>) -> Shape {
    match &items[..] {
        [first, others @ ..] if others.iter().all(|other| other == first) => {
            Shape::Array { item: first.clone().into(), length: items.len() }
        }
        _ => Shape::Tuple { items },
    }
}
