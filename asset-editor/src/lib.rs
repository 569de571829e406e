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
mod draw;
mod editor;
mod explorer;
#[cfg(feature = "live")]
mod game;
mod graph;
mod grid;
mod hierarchy;
mod object;
mod parts;
mod place;
mod preview;
mod problems;
mod rows;
mod scene;
mod search;
mod selector;
mod session;
mod table;
mod theme;
mod viewer;
#[cfg(feature = "window")]
mod window;
mod wording;

pub use draw::Rendering;
pub use editor::Editor;
/// The version of egui that the widgets are for.
pub use egui;
pub use explorer::AssetExplorer;
#[cfg(feature = "live")]
pub use game::GameView;
pub use graph::GraphEditor;
pub use hierarchy::WorldExplorer;
pub use object::ObjectEditor;
pub use problems::ProblemList;
pub use scene::SceneView;
pub use selector::AssetSelector;
pub use session::Session;
pub use table::AssetTable;
pub use viewer::AssetViewer;
#[cfg(feature = "window")]
pub use window::run;
#[cfg(all(feature = "window", feature = "live"))]
pub use window::run_with_game;

#[doc(hidden)]
#[allow(missing_docs)]
pub mod __private {
    pub use asset_registry::__private::submit_extension;

    pub use crate::custom::{CustomWidget, typed};
}
