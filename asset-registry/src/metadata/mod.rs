//! What an editor needs to know about a type.
//!
//! It is plain data: the same whether the type is linked into this program or was read from a
//! project's `asset-types.json`. [`Registry::find`](crate::Registry::find) gives a [`TypeInfo`],
//! whose fields each have a [`Shape`], and [`Shape::Named`] leads back to the registry.

mod constraint;
pub(crate) mod describe;
mod field_info;
mod inner_types;
pub(crate) mod limits;
mod shape;
pub(crate) mod traced;
mod type_info;
pub(crate) mod words;

pub use constraint::{Constraint, Flag};
pub(crate) use field_info::SerdeCode;
pub use field_info::{Attribute, ChildNodes, FieldInfo, Load, Range, Visibility, Widget};
pub use shape::Shape;
pub use type_info::{ActionInfo, Layout, PrototypeInfo, SelectorInfo, TypeInfo, VariantInfo};
