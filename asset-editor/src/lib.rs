//! An editor for a project's assets, built from their types' annotations.
//!
//! [`Editor`] is all of it. Each panel is also a widget for a game's own egui, and they share a [`Session`]:
//!
//! ```
//! use asset_editor::{AssetExplorer, ObjectEditor, Session, egui};
//! use asset_registry::Database;
//!
//! struct Tools {
//!     session: Session,
//!     explorer: AssetExplorer,
//!     object: ObjectEditor,
//! }
//!
//! fn frame(ctx: &egui::Context, db: &mut Database, tools: &mut Tools) {
//!     tools.session.update(ctx, db);
//!     egui::Window::new("Assets").show(ctx, |ui| tools.explorer.show(ui, db, &mut tools.session));
//!     egui::Window::new("Object").show(ctx, |ui| tools.object.show(ui, db, &mut tools.session));
//! }
//! ```

#![forbid(unsafe_code)]

mod actions;
mod custom;
mod dialogs;
mod editor;
mod explorer;
mod graph;
mod grid;
mod object;
mod parts;
mod place;
mod preview;
mod problems;
mod rows;
mod selector;
mod session;
mod table;
mod theme;
#[cfg(feature = "window")]
mod window;
mod world;

pub use editor::Editor;
/// The version of egui that the widgets are for.
pub use egui;
pub use explorer::AssetExplorer;
pub use graph::GraphEditor;
pub use object::ObjectEditor;
pub use problems::ProblemList;
pub use selector::AssetSelector;
pub use session::Session;
pub use table::AssetTable;
#[cfg(feature = "window")]
pub use window::run;
pub use world::WorldExplorer;

#[doc(hidden)]
#[allow(missing_docs)]
pub mod __private {
    pub use asset_registry::__private::submit_extension;

    pub use crate::custom::{CustomWidget, typed};
}
