//! The type of a field, as data.

use std::fmt;

use asset_core::__private::{Kind, Style, TypeOption};

use super::inner_types::inner_name;
use crate::{Asset, Descriptor};

/// The type of a field. `Box` and `Arc` leave no trace in it.
#[derive(Asset, Clone, Debug, Default, PartialEq, Eq)]
#[asset(__internal, rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the primitives and the variants' fields explain themselves")]
pub enum Shape {
    Bool,
    I8,
    I16,
    I32,
    I64,
    I128,
    U8,
    U16,
    U32,
    U64,
    U128,
    F32,
    F64,
    Char,
    /// `()`, written as `null`.
    Unit,
    Text,
    /// A file path, written as text.
    Path,
    /// Written as `{"secs": 1, "nanos": 0}`.
    Duration,
    /// Written as base64.
    Bytes,
    /// Written as text with hyphens.
    Uuid,
    /// An untyped `AssetId`. The field's `allowed` may narrow it.
    Id,
    /// Any data.
    Value,
    /// Whatever a foreign type's serde impls write. It is edited as a whole.
    #[default]
    Opaque,
    /// An `AssetRef` to the type or trait `target`.
    Reference {
        target: String,
    },
    /// A registered struct or enum, or one of the [inner types](super::TypeInfo::inner_types).
    Named {
        name: String,
    },
    /// A box that holds any type that implements the trait `bound`, with its name in `$type`.
    Polymorphic {
        bound: String,
    },
    Option {
        content: Box<Shape>,
    },
    List {
        item: Box<Shape>,
    },
    Array {
        item: Box<Shape>,
        length: usize,
    },
    Set {
        item: Box<Shape>,
    },
    Map {
        key: Box<Shape>,
        item: Box<Shape>,
    },
    /// Written as a list.
    Tuple {
        items: Vec<Shape>,
    },
    /// A vector, quaternion or matrix, written as a list whose items a path may name by `labels`.
    #[non_exhaustive]
    Vector {
        name: String,
        item: Box<Shape>,
        labels: Vec<String>,
    },
}

const PLAIN: [(&str, Shape); 23] = [
    ("bool", Shape::Bool),
    ("i8", Shape::I8),
    ("i16", Shape::I16),
    ("i32", Shape::I32),
    ("i64", Shape::I64),
    ("i128", Shape::I128),
    ("u8", Shape::U8),
    ("u16", Shape::U16),
    ("u32", Shape::U32),
    ("u64", Shape::U64),
    ("u128", Shape::U128),
    ("isize", Shape::I64),
    ("usize", Shape::U64),
    ("f32", Shape::F32),
    ("f64", Shape::F64),
    ("char", Shape::Char),
    ("()", Shape::Unit),
    ("String", Shape::Text),
    ("PathBuf", Shape::Path),
    ("Duration", Shape::Duration),
    ("Bytes", Shape::Bytes),
    ("Uuid", Shape::Uuid),
    ("std.Value", Shape::Value),
];

impl Shape {
    /// The least and the greatest value of an integer.
    pub fn integer_limits(&self) -> Option<(i128, u128)> {
        let signed = |bits: u32| (i128::MIN >> (128 - bits), u128::MAX >> (129 - bits));
        let unsigned = |bits: u32| (0, u128::MAX >> (128 - bits));
        Some(match self {
            Shape::I8 => signed(8),
            Shape::I16 => signed(16),
            Shape::I32 => signed(32),
            Shape::I64 => signed(64),
            Shape::I128 => signed(128),
            Shape::U8 => unsigned(8),
            Shape::U16 => unsigned(16),
            Shape::U32 => unsigned(32),
            Shape::U64 => unsigned(64),
            Shape::U128 => unsigned(128),
            _ => return None,
        })
    }

    pub(crate) fn of(descriptor: &Descriptor) -> Shape {
        match descriptor.kind {
            Kind::Trait => Shape::Polymorphic { bound: descriptor.name().into_owned() },
            _ if descriptor.source.is_some() => {
                Shape::Named { name: descriptor.name().into_owned() }
            }
            _ => inner_name(descriptor)
                .map_or_else(|| Shape::unconstrained(descriptor), |name| Shape::Named { name }),
        }
    }

    /// A primitive or a standard leaf, by its name in Rust.
    pub(super) fn plain(name: &str) -> Option<Shape> {
        PLAIN.into_iter().find(|(own, _)| *own == name).map(|(_, shape)| shape)
    }

    /// The shape of a built-in type, without what it asks beyond that.
    pub(super) fn unconstrained(descriptor: &Descriptor) -> Shape {
        let name = || descriptor.name().into_owned();
        let inner = |describe: &fn() -> &'static Descriptor| Box::new(Shape::of(describe()));
        match &descriptor.kind {
            Kind::Id => Shape::Id,
            Kind::Reference(target) => Shape::Reference { target: target().name().into_owned() },
            Kind::Pointer(target) => Shape::of(target()),
            Kind::Option(content) => Shape::Option { content: inner(content) },
            Kind::List(item) => Shape::List { item: inner(item) },
            Kind::Array(item, length) => Shape::Array { item: inner(item), length: *length },
            Kind::Set(item) => Shape::Set { item: inner(item) },
            Kind::Map(key, item) => Shape::Map { key: inner(key), item: inner(item) },
            Kind::Struct(record) => match record.style {
                Style::Unit => Shape::Unit,
                Style::Transparent => *inner(&record.types[0]),
                Style::Anonymous => {
                    Shape::Tuple { items: record.types.iter().map(|item| *inner(item)).collect() }
                }
                _ => {
                    let labels = record.names.iter().map(|label| label.to_string()).collect();
                    Shape::Vector { name: name(), item: inner(&record.types[0]), labels }
                }
            },
            _ if let [TypeOption::NonZero(number)] = descriptor.options => *inner(number),
            _ if super::Constraint::of(descriptor).is_some() => Shape::Text,
            _ => Shape::plain(descriptor.base_name).unwrap_or_default(),
        }
    }
}

/// Reads much like the Rust type.
impl fmt::Display for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Shape::Id => formatter.write_str("AssetId"),
            Shape::Reference { target } => write!(formatter, "AssetRef<{target}>"),
            Shape::Named { name } if let Some(inner) = name.strip_prefix('$') => {
                formatter.write_str(&asset_core::__private::rust_name::short(inner))
            }
            Shape::Named { name } | Shape::Vector { name, .. } => formatter.write_str(name),
            Shape::Polymorphic { bound } => write!(formatter, "dyn {bound}"),
            Shape::Option { content } => write!(formatter, "Option<{content}>"),
            Shape::List { item } => write!(formatter, "List<{item}>"),
            Shape::Array { item, length } => write!(formatter, "[{item}; {length}]"),
            Shape::Set { item } => write!(formatter, "Set<{item}>"),
            Shape::Map { key, item } => write!(formatter, "Map<{key}, {item}>"),
            Shape::Tuple { items } => {
                let items: Vec<String> = items.iter().map(Shape::to_string).collect();
                write!(formatter, "({})", items.join(", "))
            }
            _ => {
                let plain = PLAIN.into_iter().find(|(_, shape)| shape == self);
                formatter.write_str(plain.map_or("opaque", |(name, _)| name))
            }
        }
    }
}
