//! The metadata of a type.

use super::field_info::SerdeCode;
use super::{Attribute, Constraint, FieldInfo, Shape};
use crate::{Asset, Value};

/// A struct, an enum or a trait. What it inherits from its supertypes is already included.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__internal)]
#[non_exhaustive]
pub struct TypeInfo {
    /// The name under which it is stored.
    pub name: String,
    /// Older names that are still read.
    pub aliases: Vec<String>,
    /// Its UUID, in lower case.
    pub uuid: Option<String>,
    /// The version of its stored form. `None` stands for 1.
    pub version: Option<u32>,
    /// The versions from which it has a migration, in order.
    pub migrations: Vec<u32>,
    /// Its name for people.
    pub display_name: String,
    /// Its doc comment.
    pub help: String,
    /// The crate that declares it.
    #[asset(rename = "crate")]
    pub crate_name: String,
    /// How its data is laid out.
    pub layout: Layout,
    /// The saved fields of a struct.
    pub fields: Vec<FieldInfo>,
    /// The variants of an enum.
    pub variants: Vec<VariantInfo>,
    /// Its bases and traits at any distance, nearest first.
    pub supertypes: Vec<String>,
    /// The traits whose boxes can hold it. A trait that only its base implements is not among them.
    pub implements: Vec<String>,
    /// Whether it has `Default`.
    pub has_default: bool,
    /// A new value: its `Default`, or else one built field by field. `None` if there is no such value.
    pub default: Option<Value>,
    /// The prototype that start-up creates for it.
    pub prototype: Option<PrototypeInfo>,
    /// Whether an `init` method runs on a new value.
    pub has_init: bool,
    /// Whether its users hold the one shared copy, so that it is never instantiated.
    pub is_shared: bool,
    /// Whether it is offered on demand, by `#[common_component_type]`.
    pub is_common: bool,
    /// Whether a method runs on a single click.
    pub handles_single_click: bool,
    /// Whether a method runs on a double click.
    pub handles_double_click: bool,
    /// The list from which fields of this type are picked.
    pub selector: Option<SelectorInfo>,
    /// Its actions, its own first.
    pub actions: Vec<ActionInfo>,
    /// What replaces `asset` in `NAME.asset.json`.
    pub extension: Option<String>,
    /// The extensions of its own file formats, in the order in which they are tried.
    pub file_formats: Vec<String>,
    /// Whether a method compiles it on its way into a pack.
    pub has_build_step: bool,
    /// Whether it is offered under Create New.
    pub create_new: bool,
    /// The group that Create New puts it in.
    pub default_group: Option<String>,
    /// Whether it has opted out of the generic editor.
    pub no_generic_editor: bool,
    /// Whether it has a validation method.
    pub has_validation: bool,
    /// The user's own attributes.
    pub attributes: Vec<Attribute>,
    /// What a newtype asks of its content.
    pub constraint: Option<Constraint>,
    /// The key that serde's `tag` names. Files may have it in place of `$variant`.
    pub tag: Option<String>,
    /// The key that serde's `content` names.
    pub content: Option<String>,
    /// Whether serde reads it by `untagged`, `from` or `try_from`, which only the linked type can follow.
    pub is_converted: bool,
    /// If it is opaque, the shape that its own `Deserialize` asks for.
    pub traced: Option<Shape>,
    /// Whether it lies inside an opaque value. A variant with data is then an object from its
    /// name to its one field.
    pub in_serde_form: bool,
    /// The registered type that it is, if it lies inside an opaque value.
    pub stands_for: Option<String>,
    /// The types of other crates that its fields mention, such as ranges and what was traced.
    /// Their names start with `$`, and the registry finds them but does not list them.
    pub inner_types: Vec<TypeInfo>,
    #[asset(skip)]
    pub(crate) code: SerdeCode,
    #[asset(skip)]
    pub(crate) slots: Slots,
}

/// The field whose keys stand for the types of its values, if the type's notation has one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Slots(pub(crate) Option<&'static str>);

/// It is not saved, and saved metadata equals that of the linked type.
impl PartialEq for Slots {
    fn eq(&self, _: &Slots) -> bool {
        true
    }
}

impl TypeInfo {
    /// The fields of a struct, or of all the variants.
    pub(crate) fn all_fields(&self) -> impl Iterator<Item = &FieldInfo> {
        self.fields.iter().chain(self.variants.iter().flat_map(|variant| &variant.fields))
    }

    /// Whether serde gives the type other keys than its files have.
    pub(crate) fn differs_from_serde(&self) -> bool {
        self.tag.is_some() || self.is_converted || self.all_fields().any(|field| field.is_flattened)
    }

    pub(crate) fn is_inner(&self) -> bool {
        self.name.starts_with('$')
    }

    /// The field with this name or alias.
    pub fn field(&self, name: &str) -> Option<&FieldInfo> {
        FieldInfo::find(&self.fields, name)
    }

    /// The variant with this name or alias.
    pub fn variant(&self, name: &str) -> Option<&VariantInfo> {
        let is_it = |it: &&VariantInfo| it.name == name || it.aliases.iter().any(|old| old == name);
        self.variants.iter().find(is_it)
    }

    /// Whether this is the type with the stored name `name`, or a subtype of it.
    pub fn is_a(&self, name: &str) -> bool {
        self.name == name
            || name == "std.Asset"
            || self.supertypes.iter().any(|above| above == name)
    }

    /// The user's attribute of type `T`.
    pub fn attribute<T: Asset>(&self) -> Option<T> {
        Attribute::find(&self.attributes)
    }
}

/// How the data of a type or a variant is laid out.
#[derive(Asset, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[asset(__internal, rename_all = "snake_case")]
#[non_exhaustive]
pub enum Layout {
    /// Named fields, in an object.
    #[default]
    Struct,
    /// Fields by position: a list for a struct, and the keys `0`, `1`, .. for a variant.
    Tuple,
    /// One field. A struct is written as that field, and a variant has it under the key `0`.
    Newtype,
    /// No fields.
    Unit,
    /// One of several variants.
    Enum,
    /// A trait, which has no data.
    Trait,
    /// Whatever its own serde impls write. It is edited as a whole.
    Opaque,
}

/// A variant of an enum.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__internal)]
#[non_exhaustive]
pub struct VariantInfo {
    /// The name under which it is saved.
    pub name: String,
    /// Older names that are still read.
    pub aliases: Vec<String>,
    /// Its name for people.
    pub display_name: String,
    /// Its doc comment.
    pub help: String,
    /// How its data is laid out.
    pub layout: Layout,
    /// Its saved fields.
    pub fields: Vec<FieldInfo>,
    /// Whether it stands for every unknown variant, by serde's `other`.
    pub is_other: bool,
    /// The value that switching to it gives, if it can be made without input.
    pub default: Option<Value>,
}

/// Where `#[component_type]` puts a type's prototype.
#[derive(Asset, Clone, Debug, Default, PartialEq, Eq)]
#[asset(__internal)]
#[non_exhaustive]
pub struct PrototypeInfo {
    /// The prototype's name.
    pub name: String,
    /// Its top-level folder.
    pub group: String,
    /// Its folders within the group, separated by `/`. It may be empty.
    pub category: String,
}

/// What `#[asset_selector]` says.
#[derive(Asset, Clone, Debug, Default, PartialEq, Eq)]
#[asset(__internal)]
#[non_exhaustive]
pub struct SelectorInfo {
    /// The label of the list.
    pub name: String,
    /// The type or trait whose assets it shows.
    pub filter: String,
}

/// A method marked `#[action]`.
#[derive(Asset, Clone, Debug, Default, PartialEq, Eq)]
#[asset(__internal)]
#[non_exhaustive]
pub struct ActionInfo {
    /// The method's name, by which it is invoked.
    pub name: String,
    /// Its name for people.
    pub label: String,
    /// Its doc comment.
    pub help: String,
    /// Whether the editor's context menu shows it.
    pub editor_menu: bool,
    /// Whether a game's context menu should show it.
    pub game_menu: bool,
    /// Whether the inspector shows it as a button.
    pub button: bool,
}
