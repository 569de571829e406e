//! Merges unsaved edits with what others have saved meanwhile.

use super::Database;
use super::index::Outdated;
use crate::inherit::{Versions, normalised, stamped};
use crate::merge::{Base, Conflict, Side, merge_file};
use crate::store::document::Document;
use crate::store::header::Header;
use crate::{AssetId, Error, ErrorKind, FieldPath, Result, Value};

impl Database {
    /// Where an asset's unsaved edits disagree with changes to its file, so that a save would fail.
    ///
    /// If one side has removed the asset, the conflict has the empty path. A broken file is an error.
    pub fn conflicts(&self, id: impl AsRef<str>) -> Result<Vec<Conflict>> {
        let merged = self.outdated_file(id.as_ref()).map(|file| self.merged(&file, Side::Ours));
        Ok(merged.transpose()?.map(|(_, conflicts)| conflicts).unwrap_or_default())
    }

    /// The assets whose unsaved edits cannot be merged with their files, in order of id.
    pub fn conflicting(&self) -> Vec<AssetId> {
        let mut files = self.index().outdated();
        files.retain(|file| {
            !self.merged(file, Side::Ours).is_ok_and(|(_, conflicts)| conflicts.is_empty())
        });
        files
            .into_iter()
            .map(|it| it.id)
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    /// Merges an asset with its file, and takes `winner`'s value at each conflict. `Side::Ours` is
    /// this database. It cannot be undone, and the next save writes it.
    pub fn resolve_conflicts(&mut self, id: impl AsRef<str>, winner: Side) -> Result<()> {
        self.reload()?;
        if let Some(file) = self.outdated_file(id.as_ref()) {
            let (merged, _) = self.merged(&file, winner)?;
            self.index().rebase(&file, merged);
            self.absorb_changes_on_disk();
        }
        Ok(())
    }

    fn outdated_file(&self, id: &str) -> Option<Outdated> {
        self.index().outdated().into_iter().find(|file| file.id == id)
    }

    /// Merges each asset that has no conflict, and returns the conflicts of the others.
    pub(super) fn merge_outdated(&mut self) -> Vec<Error> {
        const ADVICE: &str = "the file changed on disk, and `resolve_conflicts` chooses a side";
        self.index().follow_moves();
        let (files, mut errors) = (self.index().outdated(), Vec::new());
        for file in files {
            let path = self.index().path(&file.location);
            match self.merged(&file, Side::Ours) {
                Ok((merged, conflicts)) if conflicts.is_empty() => {
                    self.index().rebase(&file, merged)
                }
                Ok((_, conflicts)) => errors.extend(
                    conflicts
                        .iter()
                        .map(|it| it.to_error(ADVICE).in_file(&path).in_asset(&file.id)),
                ),
                Err(error) => errors.push(error),
            }
        }
        self.absorb_changes_on_disk();
        errors
    }

    fn merged(&self, file: &Outdated, winner: Side) -> Result<(Option<Document>, Vec<Conflict>)> {
        let unmergeable = |cause: Error| {
            let advice =
                "it changed on disk and cannot be merged; repair it, or `discard` your edits";
            let path = self.index().path(&file.location);
            cause.advising(advice).of_kind(ErrorKind::Conflict).in_file(&path).in_asset(&file.id)
        };
        let theirs = file.theirs.clone().map_err(unmergeable)?;
        let (base, ours) = (file.base.as_deref(), file.ours.as_ref().map(|it| &*it.document));
        let Some((ours, theirs)) = ours.zip(theirs.as_deref()) else {
            let [base_file, ours_file, theirs_file] =
                [base, ours, theirs.as_deref()].map(|it| it.map(|it| it.file.clone()));
            if base.zip(theirs.as_deref()).is_some_and(|(base, theirs)| base.agrees_with(theirs)) {
                return Ok((ours.cloned(), Vec::new()));
            }
            let path = FieldPath::default();
            let conflict = Conflict { path, base: base_file, ours: ours_file, theirs: theirs_file };
            return Ok((winner.pick(ours, theirs.as_deref()).cloned(), vec![conflict]));
        };
        let attached = match base.and_then(|it| it.attached.as_ref()) {
            old if ours.attached == theirs.attached || ours.attached.as_ref() == old => {
                &theirs.attached
            }
            old if theirs.attached.as_ref() == old => &ours.attached,
            // Only the type knows its format, so such a file is taken from one side as a whole.
            _ => {
                let size = |it: &Document| {
                    it.attached.as_ref().map(|it| format!("{} bytes", it.len()).into())
                };
                let path = FieldPath::default().join("data_file");
                let conflict = Conflict {
                    path,
                    base: base.and_then(size),
                    ours: size(ours),
                    theirs: size(theirs),
                };
                return Ok((Some(winner.pick(ours, theirs).clone()), vec![conflict]));
            }
        };
        let comparable = |document: &Document| {
            let migrated = (ours.versions() != theirs.versions()).then(|| self.migrated(document));
            migrated.flatten().unwrap_or_else(|| document.file.clone())
        };
        let base = base.map(comparable);
        let base = base.as_ref().map_or(Base::Absent, Base::Known);
        let (merged, conflicts) = merge_file(base, &comparable(ours), &comparable(theirs), winner);
        let header = Header::read(&merged).map_err(|error| unmergeable(error.into()))?;
        Ok((
            Some(Document {
                found_attached: None,
                header,
                file: merged,
                origin: theirs.origin.clone(),
                attached: attached.clone(),
            }),
            conflicts,
        ))
    }

    /// A file in today's versions, if it is in older ones and this program has the migrations.
    fn migrated(&self, document: &Document) -> Option<Value> {
        let resolved = self.resolve(document.header.id.as_str()).ok()?;
        let (inherited, guide) = (resolved.inherited.as_ref(), resolved.guide(&self.registry));
        let versions = Versions::read(document.versions(), &self.registry).ok()?;
        let layer = normalised(document.data()?, inherited, guide, Some(&versions)).ok()?;
        (versions.has_migrated() && versions.blocked_by().is_none()).then_some(())?;
        let versions = stamped(document.versions(), Some(&layer), inherited, guide);
        Some(document.clone().with_data(Some(layer), versions).ok()?.file)
    }
}
