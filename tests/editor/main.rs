//! The editor, driven by clicks, keys and drags without a display, and judged by the files that it saves.

mod daily;
mod desk;
mod explorer;
mod field_types;
mod game;
mod graphs;
mod live;
mod media;
mod properties;
mod recovery;
mod safety;
mod scene;
mod table;
mod viewers;
mod world;
