//! What the manifests should say.

use std::collections::BTreeMap;

use super::{Entry, Index, Location, State};
use crate::store::manifest::{self, Row};
use crate::store::text::Text;
use crate::{Error, ErrorKind, Problem};

impl Index {
    /// `None` if the manifest is right as it is.
    pub(in crate::database) fn manifest_text(
        &self,
        mount: usize,
        is_rebuilt: bool,
    ) -> Option<Text> {
        let path = self.mounts[mount].package.manifest();
        let is_here = |location: &&Location| location.mount == mount;
        let mut changes: BTreeMap<_, _> = (self.corrections.iter().filter(|it| is_here(&it.0)))
            .map(|(location, header)| (&location.file, header.as_ref()))
            .collect();
        for (location, pending) in self.pending.iter().filter(|it| is_here(&it.0)) {
            let [old, new] =
                [&pending.on_disk, &pending.now].map(|it| it.as_ref().map(|it| &it.header));
            if old != new {
                changes.insert(&location.file, new);
            }
        }
        if !is_rebuilt && changes.is_empty() && self.files.root.join(&path).exists() {
            return None;
        }
        let old = self.files.text(&path).ok().flatten();
        // The rows on disk may hold what another process has saved since we read them.
        let on_disk =
            old.as_ref().filter(|_| !is_rebuilt).map(|old| manifest::read(old, |row| row));
        let new = manifest::text(match on_disk {
            Some(Ok(mut rows)) => {
                let mut seen = foldhash::HashSet::default();
                rows.retain(|(file, _)| !changes.contains_key(file) && seen.insert(file.clone()));
                let changed =
                    changes.into_iter().map(|(file, it)| Some((file.clone(), it?.clone())));
                rows.extend(changed.flatten());
                rows
            }
            _ => self.rows(mount),
        });
        // One that git checked out with other line ends is as good.
        old.is_none_or(|old| !old.content.lines().eq(new.content.lines())).then_some(new)
    }

    fn rows(&self, mount: usize) -> Vec<Row> {
        // Of a broken file, only a row that it had before says enough.
        let has_row = |entry: &Entry| {
            !matches!(entry.state, State::Broken(_)) || self.type_of(&entry.header).is_some()
        };
        let entries = self.entries.values().filter(|it| it.location.mount == mount && has_row(it));
        entries.map(|entry| (entry.location.file.clone(), entry.header.clone())).collect()
    }

    /// A warning for each manifest that a save could write and that disagrees with the files read.
    pub(in crate::database) fn stale_manifests(&self) -> Vec<Problem> {
        let warning = |mount: usize| {
            let cause = self.fault_in_manifest(mount)?;
            let file = self.files.root.join(self.mounts[mount].package.manifest());
            let error =
                cause.advising("the manifest is stale, and `asset check --fix` rebuilds it");
            Some(Problem::warning(error.in_file(&file)))
        };
        (0..self.mounts.len()).filter(|mount| self.is_written(*mount)).filter_map(warning).collect()
    }

    fn fault_in_manifest(&self, mount: usize) -> Option<Error> {
        let text = self.files.text(&self.mounts[mount].package.manifest());
        let listed = match text.and_then(|text| text.as_ref().map(manifest::parse).transpose()) {
            Ok(rows) => rows.unwrap_or_default(),
            Err(error) => return Some(error),
        };
        let is_saved =
            |(file, _): &Row| !self.pending.contains_key(&Location { mount, file: file.clone() });
        let mut lacking: BTreeMap<_, _> = self.rows(mount).into_iter().filter(is_saved).collect();
        let mut faults = Vec::new();
        for (file, header) in listed.into_iter().filter(is_saved) {
            match lacking.remove(&file) {
                Some(real) if real == header => {}
                Some(_) => faults.push(format!("its row for `{file}` is out of date")),
                None => faults.push(format!("it has a row too many, for `{file}`")),
            }
        }
        faults.extend(lacking.keys().map(|file| format!("it has no row for `{file}`")));
        let message = match &faults[..] {
            [] => return None,
            [only] => only.clone(),
            [first, rest @ ..] => format!("{first}, and {} more rows are wrong", rest.len()),
        };
        Some(Error::new(ErrorKind::Invalid, message))
    }
}
