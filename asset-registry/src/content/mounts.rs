//! Connects the packages that the settings name, and the one whose assets are part of the program.

use std::sync::Arc;

use super::entry::{Location, Placed};
use super::scan::Scan;
use super::snapshot::Mount;
use super::tracker::Tracker;
use crate::store::document::Document;
use crate::store::project::{Package, Settings};

pub(crate) const BUILT_IN: &str = "std";

impl Tracker {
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
        self.next().mounts =
            Arc::new(vec![Mount { package, is_connected: false, is_built_in: true }]);
        for text in texts {
            let document = Document::parse((*text).to_owned().into()).expect("the text is ours");
            let file = format!("{}.asset.json", document.header.id).into();
            self.set_entry(
                Placed { location: Location { mount: 0, file }, document: document.into() }.into(),
            );
        }
    }

    /// Returns the settings that it had.
    pub(crate) fn put_settings(&mut self, settings: Arc<Settings>) -> Arc<Settings> {
        let old = std::mem::replace(&mut self.next().settings, settings);
        self.mount_packages();
        old
    }

    pub(crate) fn put_saved_settings(&mut self, settings: Arc<Settings>) {
        self.next().saved_settings = settings;
    }

    pub(super) fn mount_packages(&mut self) {
        let old = Arc::clone(&self.snapshot.mounts);
        let mut mounts: Vec<Mount> =
            old.iter().map(|mount| Mount { is_connected: false, ..mount.clone() }).collect();
        for package in &self.snapshot.source.connected(&self.snapshot.settings.project.packages) {
            let connected =
                Mount { package: package.clone(), is_connected: true, is_built_in: false };
            match mounts.iter_mut().find(|mount| mount.package.is_same_place(package)) {
                Some(known) => *known = connected,
                None => mounts.push(connected),
            }
        }
        let was_connected = |number: usize| old.get(number).is_some_and(|mount| mount.is_connected);
        let switched: Vec<usize> = (0..mounts.len())
            .filter(|number| mounts[*number].is_connected != was_connected(*number))
            .collect();
        let newly_connected: Vec<usize> =
            switched.iter().copied().filter(|number| !was_connected(*number)).collect();
        self.next().mounts = Arc::new(mounts);
        if !switched.is_empty() && self.snapshot.is_listed {
            self.knows_all_ids &= newly_connected.is_empty();
            self.list_all(&newly_connected, Scan::NewFiles, &Default::default());
        }
    }

    /// For edits that are never saved.
    pub(crate) fn make_all_writable(&mut self) {
        for mount in Arc::make_mut(&mut self.next().mounts) {
            mount.package.read_only = false;
        }
    }
}
