//! Compiles the Rust examples of the manual.

#![cfg(doctest)]

#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/attributes.md")]
#[doc = include_str!("../../docs/changing-types.md")]
#[doc = include_str!("../../docs/database.md")]
#[doc = include_str!("../../docs/editor.md")]
#[doc = include_str!("../../docs/graphs.md")]
#[doc = include_str!("../../docs/importing.md")]
#[doc = include_str!("../../docs/inheritance.md")]
#[doc = include_str!("../../docs/linking.md")]
#[doc = include_str!("../../docs/moving-in.md")]
#[doc = include_str!("../../docs/mods.md")]
#[doc = include_str!("../../docs/packs.md")]
#[doc = include_str!("../../docs/queries.md")]
#[doc = include_str!("../../docs/reflection.md")]
#[doc = include_str!("../../docs/resources.md")]
#[doc = include_str!("../../docs/rigging.md")]
#[doc = include_str!("../../docs/save-games.md")]
#[doc = include_str!("../../docs/tutorial.md")]
mod manual {}
