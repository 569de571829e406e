//! Merges unsaved edits with what others have saved meanwhile.

use super::Workspace;
use crate::content::Outdated;
use crate::inherit::{Versions, normalised, stamped};
use crate::merge::{Base, Conflict, Side, merge_file};
use crate::store::document::Document;
use crate::store::header::Header;
use crate::{AssetId, Error, ErrorKind, FieldPath, Result, Value};

impl Workspace {
    pub(crate) fn conflicts(&self, id: impl AsRef<str>) -> Result<Vec<Conflict>> {
        let merged = self.outdated_file(id.as_ref()).map(|file| self.merged(&file, Side::Ours));
        Ok(merged.transpose()?.map(|(_, conflicts)| conflicts).unwrap_or_default())
    }

    pub(crate) fn conflicting(&self) -> Vec<AssetId> {
        let mut files = self.outdated_files();
        files.retain(|file| {
            !self.merged(file, Side::Ours).is_ok_and(|(_, conflicts)| conflicts.is_empty())
        });
        files
            .into_iter()
            .map(|file| file.id)
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    pub(crate) fn resolve_conflicts(&mut self, id: impl AsRef<str>, winner: Side) -> Result<()> {
        self.reload()?;
        if let Some(file) = self.outdated_file(id.as_ref()) {
            let (merged, _) = self.merged(&file, winner)?;
            self.tracker().rebase(&file, merged);
            self.absorb_news();
        }
        Ok(())
    }

    fn outdated_files(&self) -> Vec<Outdated> {
        let mut files = self.snapshot().outdated_files();
        for file in files.iter_mut().filter(|file| file.base.is_none()) {
            file.base = self.as_created.get(&file.id).cloned();
        }
        files
    }

    fn outdated_file(&self, id: &str) -> Option<Outdated> {
        self.outdated_files().into_iter().find(|file| file.id == id)
    }

    /// Merges each asset that has no conflict, and returns the conflicts of the others.
    pub(crate) fn merge_outdated(&mut self) -> Vec<Error> {
        const ADVICE: &str = "the file changed on disk, and `resolve_conflicts` chooses a side";
        self.tracker().follow_moves();
        let files = self.outdated_files();
        let mut errors = Vec::new();
        for file in files {
            let path = self.snapshot().path(&file.location);
            match self.merged(&file, Side::Ours) {
                Ok((merged, conflicts)) if conflicts.is_empty() => {
                    self.tracker().rebase(&file, merged)
                }
                Ok((_, conflicts)) => {
                    errors.extend(conflicts.iter().map(|conflict| {
                        conflict.to_error(ADVICE).in_file(&path).in_asset(&file.id)
                    }))
                }
                Err(error) => errors.push(error),
            }
        }
        self.absorb_news();
        errors
    }

    fn merged(&self, file: &Outdated, winner: Side) -> Result<(Option<Document>, Vec<Conflict>)> {
        let unmergeable = |cause: Error| {
            let advice =
                "it changed on disk and cannot be merged; repair it, or `discard` your edits";
            let path = self.snapshot().path(&file.location);
            cause.advising(advice).of_kind(ErrorKind::Conflict).in_file(&path).in_asset(&file.id)
        };
        let theirs = file.theirs.clone().map_err(unmergeable)?;
        let base = file.base.as_deref();
        let ours = file.ours.as_ref().map(|placed| &*placed.document);
        let Some((ours, theirs)) = ours.zip(theirs.as_deref()) else {
            let [base_file, ours_file, theirs_file] = [base, ours, theirs.as_deref()]
                .map(|side| side.map(|document| document.file.clone()));
            if base.zip(theirs.as_deref()).is_some_and(|(base, theirs)| base.agrees_with(theirs)) {
                return Ok((ours.cloned(), Vec::new()));
            }
            let path = FieldPath::default();
            let conflict = Conflict { path, base: base_file, ours: ours_file, theirs: theirs_file };
            return Ok((winner.pick(ours, theirs.as_deref()).cloned(), vec![conflict]));
        };
        let attached = match base.and_then(|base| base.attached.as_ref()) {
            old if ours.attached == theirs.attached || ours.attached.as_ref() == old => {
                &theirs.attached
            }
            old if theirs.attached.as_ref() == old => &ours.attached,
            // Only the type knows its format, so such a file is taken from one side as a whole.
            _ => {
                let size = |document: &Document| {
                    document.attached.as_ref().map(|bytes| format!("{} bytes", bytes.len()).into())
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
        let resolved = self.resolver.resolve(document.header.id.as_str()).ok()?;
        let inherited = resolved.layers.inherited.as_ref();
        let guide = resolved.guide(&self.resolver.registry);
        let versions = Versions::read(document.versions(), &self.resolver.registry).ok()?;
        let layer = normalised(&document.layer()?, inherited, guide, Some(&versions)).ok()?;
        (versions.has_migrated() && versions.blocked_by().is_none()).then_some(())?;
        let versions = stamped(document.versions(), Some(&layer), inherited, guide);
        Some(document.clone().with_data(Some(layer), versions).ok()?.file)
    }
}
