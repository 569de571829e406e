//! Importing, exporting and creation graphs, through the public API alone.

mod archives;
mod bad_input;
#[cfg(unix)]
mod converters;
mod custom_properties;
mod damaged_cache;
mod data;
mod dialects;
mod draco;
mod fonts;
mod fuzzed;
mod graphs;
mod importing;
mod maps;
mod models;
mod nodes;
mod organising;
mod own_formats;
mod processes;
mod reimporting;
mod rig_checks;
mod rig_packs;
mod rigging;
mod samples;
mod scenes;
mod shared_textures;
mod sheets;
mod sounds;
mod studio;
mod textures;
mod threads;
