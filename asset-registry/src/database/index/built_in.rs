//! The read-only package whose assets are part of the program.

use super::{Index, Location, Mount, Placed};
use crate::store::document::Document;
use crate::store::project::Package;

pub(in crate::database) const BUILT_IN: &str = "std";

impl Index {
    /// It comes before any other package, so that its ids win over a file's.
    pub(super) fn mount_built_in(&mut self, texts: &[&str]) {
        if texts.is_empty() {
            return;
        }
        let package = Package {
            name: BUILT_IN.into(),
            path: Some("(built in)".into()),
            read_only: true,
            hidden: true,
            ..Package::default()
        };
        // It has no folder to list, watch or write.
        self.mounts.push(Mount { package, is_connected: false });
        let placed = |text: &&str| {
            let document = Document::parse((*text).to_owned().into()).expect("the text is ours");
            let file = format!("{}.asset.json", document.header.id).into();
            Placed { location: Location { mount: 0, file }, document: document.into() }
        };
        self.built_in = texts.iter().map(placed).collect();
    }

    pub(in crate::database) fn is_built_in(&self, location: &Location) -> bool {
        location.mount == 0 && !self.built_in.is_empty()
    }
}
