//! End-to-end tests. All the modules share one registry, so their types have distinct names.

#![forbid(unsafe_code)]

mod actions;
mod bad_packs;
mod bridge;
mod changing_types;
mod checking;
mod colleagues;
mod database;
mod design_example;
mod entities;
mod file_formats;
mod files;
mod fuzzed;
mod garage;
mod history;
mod hot_reload;
mod hygiene;
mod inheritance;
mod instances;
mod limits;
mod merge_properties;
mod merging;
mod metadata;
mod model;
mod operations;
mod organising;
mod overrides;
mod packages;
mod packs;
mod paths;
mod project;
mod properties;
mod prototypes;
mod references;
mod registry;
mod resources;
mod saves;
mod schema;
mod selectors;
mod serde_attributes;
mod specimen;
mod stress;
mod table_files;
mod tables;
mod values;
