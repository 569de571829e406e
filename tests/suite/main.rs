//! End-to-end tests. All the modules share one registry, so their types have distinct names.

#![forbid(unsafe_code)]

mod actions;
mod bridge;
mod database;
mod design_example;
mod files;
mod hygiene;
mod inheritance;
mod linking;
mod metadata;
mod operations;
mod project;
mod properties;
mod prototypes;
mod registry;
mod selectors;
mod serde_attributes;
mod specimen;
mod values;
