//! A type's name and structure.

use std::any::TypeId;
use std::borrow::Cow;
use std::fmt;

use super::annotations::Annotations;
use super::facts::Facts;
use super::options::{
    FieldOption, ForeignField, ListFlags, Make, Notation, Tagging, TypeOption, VariantOption,
};
use crate::Reflect;
use crate::assemble::{Parts, construct};
use crate::bridge::field_name::same_name;
use crate::foreign::Codec;

/// A function, because a reference would make the descriptor of a recursive type a const cycle.
pub type Describe = fn() -> &'static Descriptor;

pub type Construct = fn(&mut Parts) -> Box<dyn Reflect>;

/// The identity of a linked type. The registry gives its editor metadata.
pub struct Descriptor {
    #[doc(hidden)]
    pub base_name: &'static str,
    #[doc(hidden)]
    pub type_id: TypeId,
    #[doc(hidden)]
    pub kind: Kind,
    #[doc(hidden)]
    pub options: &'static [TypeOption],
    /// `None` for a trait.
    #[doc(hidden)]
    pub construct: Option<Construct>,
    #[doc(hidden)]
    pub default: Option<Make>,
    #[doc(hidden)]
    pub facts: Option<&'static Facts>,
    /// Present for the types and traits that the macros have seen.
    #[doc(hidden)]
    pub source: Option<Source>,
    #[doc(hidden)]
    pub annotations: Annotations,
}

#[derive(Clone, Copy)]
pub struct Source {
    pub identifier: &'static str,
    pub module: &'static str,
    pub file: &'static str,
    pub line: u32,
}

pub enum Kind {
    /// A type without parts, which its name describes in full.
    Plain,
    Id,
    Reference(Describe),
    Foreign(&'static Codec),
    Struct(Record),
    Enum(Variants),
    Option(Describe),
    List(Describe),
    Array(Describe, usize),
    Set(Describe),
    Map(Describe, Describe),
    Pointer(Describe),
    Trait,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Named,
    Tuple,
    /// A tuple that is no struct.
    Anonymous,
    /// Like `Anonymous`, and its items have names.
    Array,
    Newtype,
    /// Its one field, even to a format that would mention a newtype.
    Transparent,
    Unit,
}

/// The saved fields of a struct or a variant. Names stand apart because serde wants such a slice.
pub struct Record {
    pub style: Style,
    pub names: &'static [&'static str],
    pub types: &'static [Describe],
    /// Empty if no field has options.
    pub options: &'static [&'static [FieldOption]],
    /// Whether a field has options that the bridge must look at for each value.
    pub is_irregular: bool,
}

pub struct Variants {
    pub names: &'static [&'static str],
    pub records: &'static [Record],
    /// Empty if no variant has options.
    pub options: &'static [&'static [VariantOption]],
    /// Makes a value the variant that the parts describe, in place.
    pub switch: fn(&mut dyn Reflect, &mut Parts),
}

/// A generic argument.
pub enum Argument {
    Type(Describe),
    Const(fn() -> String),
}

impl Descriptor {
    /// The name under which the type is stored, with its generic arguments: `Curve<f32>`.
    pub fn name(&self) -> Cow<'static, str> {
        let Some(arguments) = self.argument_names() else { return self.base_name.into() };
        Cow::Owned(match self.kind {
            Kind::Array(_, length) => format!("[{arguments}; {length}]"),
            Kind::Struct(Record { style: Style::Anonymous, .. }) => format!("({arguments})"),
            _ => format!("{}<{arguments}>", self.base_name),
        })
    }

    /// The type's `TypeId`. Compare these: one descriptor can have several addresses.
    pub fn id(&self) -> TypeId {
        self.type_id
    }
}

#[doc(hidden)]
impl Descriptor {
    pub const fn built_in<T: ?Sized + 'static>(name: &'static str, kind: Kind) -> Descriptor {
        Descriptor {
            base_name: name,
            type_id: TypeId::of::<T>(),
            kind,
            options: &[],
            construct: None,
            default: None,
            facts: None,
            source: None,
            annotations: Annotations::NONE,
        }
    }

    pub const fn of<T: Reflect>(name: &'static str, kind: Kind) -> Descriptor {
        Descriptor { construct: Some(construct::<T>), ..Descriptor::built_in::<T>(name, kind) }
    }

    pub fn argument_names(&self) -> Option<String> {
        let type_name = |describe: &Describe| describe().name().into_owned();
        let names: Vec<String> = match &self.kind {
            Kind::Option(inner)
            | Kind::List(inner)
            | Kind::Array(inner, _)
            | Kind::Set(inner)
            | Kind::Pointer(inner)
            | Kind::Reference(inner) => vec![type_name(inner)],
            Kind::Map(key, value) => vec![type_name(key), type_name(value)],
            Kind::Struct(Record { style: Style::Anonymous, types, .. }) => {
                types.iter().map(type_name).collect()
            }
            _ => {
                let Some(TypeOption::Arguments(arguments)) = self.options.first() else {
                    return None;
                };
                let name = |argument: &Argument| match argument {
                    Argument::Type(describe) => type_name(describe),
                    Argument::Const(text) => text(),
                };
                arguments.iter().map(name).collect()
            }
        };
        Some(names.join(", "))
    }

    /// The name that serde's derive would give a format.
    #[inline]
    pub fn serde_name(&self) -> &'static str {
        let renamed = self.options.iter().find_map(|option| match option {
            TypeOption::SerdeName(name) => Some(*name),
            _ => None,
        });
        renamed.unwrap_or(self.base_name)
    }

    pub fn notation(&self) -> Option<&'static Notation> {
        self.options.iter().find_map(|option| match option {
            TypeOption::Notation(notation) => Some(*notation),
            _ => None,
        })
    }

    pub fn tagging(&self) -> Option<Tagging> {
        self.options.iter().find_map(|option| match option {
            TypeOption::Tagging(tagging) => Some(*tagging),
            _ => None,
        })
    }

    pub fn flags(&self) -> Option<ListFlags> {
        self.options.iter().find_map(|option| match option {
            TypeOption::Flags(list) => Some(*list),
            _ => None,
        })
    }

    /// The most items of a list that does not grow one item at a time.
    pub fn capacity(&self) -> Option<usize> {
        self.options.iter().find_map(|option| match option {
            TypeOption::Capacity(capacity) => Some(*capacity),
            _ => None,
        })
    }

    /// Whether serde gives the type itself another form than its fields or variants would have.
    #[inline]
    pub fn is_reshaped(&self) -> bool {
        use TypeOption::{ReadAs, Tagging, WriteAs, WrittenName};
        self.options
            .iter()
            .any(|option| matches!(option, Tagging(_) | ReadAs(_) | WriteAs(_) | WrittenName(_)))
    }

    /// The types of the fields, items and keys that a value holds directly.
    pub fn parts(&self) -> impl Iterator<Item = &'static Descriptor> {
        let held = match self.kind {
            Kind::Option(inner)
            | Kind::List(inner)
            | Kind::Array(inner, _)
            | Kind::Set(inner)
            | Kind::Pointer(inner) => [Some(inner), None],
            Kind::Map(key, item) => [Some(key), Some(item)],
            _ => [None, None],
        };
        let fields = self.records().iter().flat_map(|record| record.types).copied();
        held.into_iter().flatten().chain(fields).map(|describe| describe())
    }

    /// The fields of a struct, or of each variant.
    #[inline]
    pub fn records(&self) -> &[Record] {
        match &self.kind {
            Kind::Struct(record) => std::slice::from_ref(record),
            Kind::Enum(variants) => variants.records,
            _ => &[],
        }
    }

    pub fn assemble(&self, parts: &mut Parts) -> Box<dyn Reflect> {
        self.construct.expect("traits are not assembled")(parts)
    }
}

impl fmt::Debug for Descriptor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Descriptor").field(&self.name()).finish()
    }
}

#[allow(clippy::len_without_is_empty)]
impl Record {
    pub const fn plain(
        style: Style,
        names: &'static [&'static str],
        types: &'static [Describe],
    ) -> Record {
        Record { style, names, types, options: &[], is_irregular: false }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.names.len()
    }

    #[inline]
    pub fn options(&self, index: usize) -> &'static [FieldOption] {
        self.options.get(index).copied().unwrap_or_default()
    }

    /// Whether a struct of this style is written as its one field.
    #[inline]
    pub fn is_wrapper(&self) -> bool {
        matches!(self.style, Style::Newtype | Style::Transparent)
    }

    /// The field with this name or alias.
    #[inline]
    pub fn position(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|own| same_name(own, name)).or_else(|| self.alias_position(name))
    }

    fn alias_position(&self, name: &str) -> Option<usize> {
        let is_alias = |option: &_| matches!(option, FieldOption::Alias(alias) if *alias == name);
        self.options.iter().position(|options| options.iter().any(is_alias))
    }

    #[inline]
    pub fn foreign(&self, index: usize) -> Option<&'static ForeignField> {
        match self.options(index).first().filter(|_| self.is_irregular) {
            Some(FieldOption::Foreign(access)) => Some(access),
            _ => None,
        }
    }

    pub fn has(&self, index: usize, is_it: impl Fn(&FieldOption) -> bool) -> bool {
        self.options(index).iter().any(is_it)
    }

    #[inline]
    pub fn is_flattened(&self, index: usize) -> bool {
        self.has(index, |option| matches!(option, FieldOption::Flatten))
    }

    pub fn is_required(&self, index: usize) -> bool {
        self.has(index, |option| matches!(option, FieldOption::Required))
    }

    pub fn default(&self, index: usize) -> Option<Make> {
        self.options(index).iter().find_map(|option| match option {
            FieldOption::Default(default) => Some(*default),
            _ => None,
        })
    }

    /// The saved name of the field that identifies the items of the list at `index`.
    pub fn list_key(&self, index: usize) -> Option<&'static str> {
        let identifier = self.options(index).iter().find_map(|option| match option {
            FieldOption::Key(identifier) => Some(*identifier),
            _ => None,
        })?;
        let mut inner = self.types[index]();
        while let Kind::List(next) | Kind::Pointer(next) = inner.kind {
            inner = next();
        }
        let item = inner.records().first()?;
        let is_it =
            |option: &_| matches!(option, FieldOption::Identifier(own) if *own == identifier);
        let renamed = item.options.iter().position(|options| options.iter().any(is_it));
        Some(item.names[renamed.or_else(|| item.position(identifier))?])
    }
}

impl Variants {
    #[inline]
    pub fn options(&self, index: usize) -> &'static [VariantOption] {
        self.options.get(index).copied().unwrap_or_default()
    }

    pub fn has(&self, index: usize, is_it: impl Fn(&VariantOption) -> bool) -> bool {
        self.options(index).iter().any(is_it)
    }

    /// Whether the variant is never saved, and so has no fields here.
    #[inline]
    pub fn is_skipped(&self, index: usize) -> bool {
        self.has(index, |option| matches!(option, VariantOption::Skipped))
    }

    #[inline]
    pub fn has_untagged(&self) -> bool {
        // serde wants them last.
        self.options
            .last()
            .is_some_and(|last| last.iter().any(|option| matches!(option, VariantOption::Untagged)))
    }

    /// The variant that stands for every unknown name.
    pub fn other(&self) -> Option<usize> {
        (0..self.options.len())
            .find(|index| self.has(*index, |option| matches!(option, VariantOption::Other)))
    }

    /// The saved variant with this name or alias.
    #[inline]
    pub fn position(&self, name: &str) -> Option<usize> {
        let is_alias = |option: &_| matches!(option, VariantOption::Alias(alias) if *alias == name);
        let alias = || self.options.iter().position(|options| options.iter().any(is_alias));
        let is_it = |index: &usize| same_name(self.names[*index], name) && !self.is_skipped(*index);
        (0..self.names.len()).find(is_it).or_else(alias)
    }
}
