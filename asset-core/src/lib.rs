//! What a type is: reflection, values, paths, ids and the serde bridge.
//!
//! Programs use this crate through `asset-registry`, which re-exports it.

#![forbid(unsafe_code)]

#[allow(missing_docs)]
mod assemble;
#[allow(missing_docs)]
mod bridge;
mod build;
mod bytes;
#[allow(missing_docs)]
mod cast;
#[allow(missing_docs)]
mod describe;
mod error;
#[allow(missing_docs)]
mod foreign;
mod id;
#[allow(missing_docs)]
mod impls;
#[allow(missing_docs)]
mod link;
mod migration;
#[allow(missing_docs)]
mod notation;
#[allow(missing_docs)]
mod ops;
#[allow(missing_docs)]
mod part;
mod path;
#[allow(missing_docs)]
mod primitives;
mod reference;
mod reflect;
mod suggest;
#[allow(missing_docs)]
mod trace;
mod value;
#[allow(missing_docs)]
mod view;

pub use build::Build;
pub use bytes::Bytes;
pub use describe::descriptor::Descriptor;
pub use error::ValueError;
pub use id::AssetId;
pub use migration::Migration;
pub use part::{FieldMut, FieldRef};
pub use path::{AsPath, FieldPath, Step};
pub use reference::{AssetRef, IdOf};
pub use reflect::{Asset, AssetType, Described, Reflect};
pub use value::syntax_error::SyntaxError;
pub use value::{AsKey, Key, Number, Object, Value};

/// How deep values, files and paths may nest. Anything deeper is refused.
pub const MAX_DEPTH: usize = 128;

/// What the macros and `asset-registry` build on. It may change in any release.
#[doc(hidden)]
#[allow(missing_docs)]
pub mod __private {
    pub use std::any::{Any, TypeId, type_name};
    pub use std::boxed::Box;
    pub use std::clone::Clone;
    pub use std::default::Default;
    pub use std::marker::{Send, Sync};
    pub use std::option::Option::{self, None, Some};
    pub use std::primitive::{bool, f64, i128, u8, usize};
    pub use std::result::Result;
    pub use std::string::{String, ToString};
    pub use std::vec::Vec;
    pub use std::{module_path, unreachable};

    #[cfg(feature = "inventory")]
    pub use inventory;
    #[cfg(feature = "linkme")]
    pub use linkme;

    pub use serde::de::{Deserialize, Deserializer, Error as DeserializeError};
    pub use serde::ser::{Serialize, Serializer};
    pub use std::convert::{From, Into, TryFrom};

    pub use crate::assemble::*;
    pub use crate::bridge::field_name::same_name;
    pub use crate::bridge::mixed::*;
    pub use crate::bridge::read::{Seed, deserialize, from_serde_form};
    pub use crate::bridge::write::to_serde_form;
    pub use crate::cast::*;
    pub use crate::describe::annotations::*;
    pub use crate::describe::descriptor::*;
    pub use crate::describe::facts::*;
    pub use crate::describe::fit::*;
    pub use crate::describe::options::*;
    pub use crate::describe::probe::*;
    pub use crate::foreign::*;
    pub use crate::impls::flags::FlagSet;
    pub use crate::link::*;
    pub use crate::notation::read::{Mode, Reader};
    pub use crate::notation::write::to_value;
    pub use crate::notation::{key_for, unwrap_some, variant_key, wrap_some};
    pub use crate::ops::edit::{Edit, apply};
    pub use crate::ops::equal::deep_eq;
    pub use crate::ops::follow::follow;
    pub use crate::ops::navigate::{get, get_mut, owner_of, unwrapped};
    pub use crate::ops::on_load::run_on_load;
    pub use crate::ops::read_back::{check_reads_back, rewritten};
    pub use crate::ops::visit_mut::for_each_part_mut;
    pub use crate::ops::walk::walk;
    pub use crate::part::*;
    pub use crate::primitives::*;
    pub use crate::suggest::{hint, nearest};
    pub use crate::trace::{Member, Node, Outline, rust_name, trace};
    pub use crate::value::marker;
    pub use crate::value::parse::{mistake_at, syntax_tree};
    pub use crate::value::syntax_error::Position;
    pub use crate::view::*;
    pub use crate::{
        __asset_submit as submit, __asset_submit_extension as submit_extension, Asset, AssetType,
        Build, Described, Descriptor, Migration, Reflect,
    };
}
