//! Tunes a running game from the editor, the command line or a tool of your own.
//!
//! ```
//! use asset_registry::live::Game;
//! use asset_registry::prelude::*;
//! use asset_registry::resources::Resources;
//!
//! #[derive(Asset, Clone, Default)]
//! #[component_type]
//! struct Jump {
//!     height: u8,
//! }
//!
//! let resources = Resources::new(Database::in_memory()?);
//! let jump = resources.load_now::<Jump>("Jump")?;
//! let listener = resources.listen("127.0.0.1:0")?;
//!
//! // In another process:
//! Game::connect(listener.url())?.set("Jump", "height", 3)?;
//!
//! resources.update();
//! assert_eq!(jump.wait()?.height, 3);
//! # Ok::<(), asset_registry::Error>(())
//! ```
//!
//! The link is not encrypted. It belongs on loopback or in a tunnel.

mod answers;
mod copy;
mod game;
mod instances;
mod listener;
mod messages;
mod wire;

pub use game::{Edits, Game};
pub use instances::{InstanceInfo, InstanceState, Instances};
pub use listener::Listener;
