//! The keys of `#[asset(..)]`. They are lists, so that a type pays only for those it uses.

use std::any::Any;

use super::descriptor::{Argument, Describe};
use crate::cast::Implementation;
use crate::foreign::{ReadForeign, WriteForeign};
use crate::{Build, Migration, Reflect, Value, ValueError};

pub type Make = fn() -> Box<dyn Reflect>;
pub type Validate = fn(&dyn Reflect) -> Result<(), String>;

pub type Convert = fn(&dyn Reflect) -> Result<Box<dyn Reflect>, String>;
pub type Migrate = fn(&mut Migration) -> Result<(), String>;
pub type Fill<'a> = &'a dyn Fn(&mut dyn Reflect, &Value) -> Result<(), ValueError>;

/// For one of this framework's structs, whose form in a file differs from its fields.
pub struct Notation {
    /// From the fields to that form.
    pub write: fn(Value) -> Value,
    /// Reads that form, by handing its fields to the function that it is given.
    pub read: fn(&mut dyn Reflect, &Value, Fill<'_>) -> Result<(), ValueError>,
    /// The field that is a map whose keys stand for the types of its values, unless those name one.
    pub slots: &'static str,
}

/// A type's own file format. `Ok(None)` declines, and the next one is tried.
pub struct FileFormat {
    pub extension: &'static str,
    pub load: fn(&[u8]) -> Answer<Box<dyn Reflect>>,
    pub save: fn(&dyn Reflect) -> Answer<Vec<u8>>,
}

pub type Answer<T> = Result<Option<T>, String>;

/// How serde tells an enum's variants apart.
#[derive(Clone, Copy, PartialEq)]
pub enum Tagging {
    External,
    Internal(&'static str),
    /// The keys of the tag and of the content.
    Adjacent(&'static [&'static str; 2]),
    Untagged,
}

/// The name and the bits of each flag.
pub type ListFlags = fn() -> Vec<(&'static str, u128)>;

/// How to reach a field that is no `Reflect`.
pub struct ForeignField {
    /// Its type's `Default`, if it has one.
    pub default: Option<Make>,
    pub get: fn(&dyn Reflect) -> Option<&(dyn Any + Send + Sync)>,
    pub get_mut: fn(&mut dyn Reflect) -> Option<&mut (dyn Any + Send + Sync)>,
}

pub enum TypeOption {
    /// Always first, where there are any.
    Arguments(&'static [Argument]),
    Alias(&'static str),
    SerdeName(&'static str),
    Uuid(&'static str),
    DisplayName(&'static str),
    Help(&'static str),
    Attribute(Make),
    /// The index of the base field.
    Base(usize),
    Implements(Implementation),
    Extension(&'static str),
    /// The default group, which may be empty.
    CreateNew(&'static str),
    NoGenericEditor,
    Validate(Validate),
    /// What serde's container `default` takes missing fields from.
    Fallback(Make),
    DenyUnknownFields,
    /// Files leave out the fields that are empty. For this framework's own metadata.
    Sparse,
    Notation(&'static Notation),
    Version(u32),
    /// On a type with migrations, which must never be taken for another of its name.
    RustName(fn() -> &'static str),
    /// From that version to the next.
    Migrate(u32, Migrate),
    Shared,
    Build(fn(&mut dyn Reflect, &Build) -> Result<(), String>),
    FileFormat(&'static FileFormat),
    /// Takes the component and its entity.
    OnAttach(fn(&mut dyn Reflect, &dyn Reflect)),
    OnLoad(fn(&mut dyn Reflect)),
    /// The name for a serializer, where it differs from that for a deserializer.
    WrittenName(&'static str),
    /// Also `External`, on an enum whose variants have serde options.
    Tagging(Tagging),
    /// serde's `from` and `try_from`.
    ReadAs(ReadForeign),
    /// serde's `into`.
    WriteAs(WriteForeign),
    /// Passes a value through `into` and back, which fails if the type would not accept it.
    RoundTrip(Convert),
    Flags(ListFlags),
    /// The list is assembled from all its items at once, and holds at most this many. Also the bytes of a text.
    Capacity(usize),
    /// The map's order is part of its value.
    Ordered,
    /// The leaf is written as a number of this type, and is never zero.
    NonZero(Describe),
    /// It has fields that are not saved.
    SkipsFields,
}

pub enum VariantOption {
    /// The name in Rust, where the saved name differs.
    Identifier(&'static str),
    Alias(&'static str),
    DisplayName(&'static str),
    Help(&'static str),
    Skipped,
    // These are serde's, and concern only the bridge, except that files follow `Other`.
    NotWritten,
    NotRead,
    WrittenName(&'static str),
    Untagged,
    Other,
}

pub enum FieldOption {
    /// Always first on a foreign field.
    Foreign(ForeignField),
    Required,
    // These are serde's, and concern only the bridge.
    Flatten,
    NotWritten,
    NotRead,
    WrittenName(&'static str),
    ReadWith(ReadForeign),
    WriteWith(WriteForeign),
    /// The name in Rust, where the saved name differs.
    Identifier(&'static str),
    Alias(&'static str),
    Default(Make),
    /// serde's `skip_serializing_if`. Files have the field all the same.
    OmitIf(fn(&dyn Any) -> bool),
    Key(&'static str),
    Base,
    DisplayName(&'static str),
    Help(&'static str),
    Attribute(Make),
    Minimum(&'static Limit),
    Maximum(&'static Limit),
    /// The range stops short of its maximum.
    Exclusive,
    Step(&'static Limit),
    Unit(&'static str),
    Section(&'static str),
    Widget(&'static str),
    ReadOnly,
    Hidden,
    VisibleIfField(&'static str),
    VisibleIf(fn(&dyn Reflect) -> bool),
    OnChange(fn(&mut dyn Reflect)),
    Validate(Validate),
    Component(&'static str),
    ComponentList(&'static str),
    Load(&'static str),
    Allowed(Describe),
}

/// A constant of any number type, cast both ways so that neither a fraction nor a digit is lost.
pub struct Limit(pub f64, pub i128);
