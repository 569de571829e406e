//! Importing, exporting and creation graphs, through the public API alone.

mod archives;
mod bad_input;
mod data;
mod importing;
mod maps;
mod models;
mod own_formats;
mod reimporting;
mod samples;
mod scenes;
mod shipping;
mod sounds;
mod studio;
mod textures;
