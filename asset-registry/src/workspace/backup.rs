//! Unsaved changes as text, from which another process can bring them back.

use super::Workspace;
use super::unsaved::{Versions, unsaved_assets};
use crate::content::{Location, Placed, Snapshot};
use crate::format::{FORMAT, check_format};
use crate::merge::{Base, Side, merge_file};
use crate::store::document::Document;
use crate::store::project::{PROJECT_FILE, Settings};
use crate::store::text::Text;
use crate::{Asset, AssetId, Bytes, Error, ErrorKind, Problem, Result, Value, reflect};

#[derive(Asset, Clone, Default)]
#[asset(__internal)]
struct Backup {
    format: u32,
    /// The project file as it was saved and as it was edited, if the two differ.
    project: Option<[String; 2]>,
    assets: Vec<BackedUpAsset>,
}

#[derive(Asset, Clone, Default)]
#[asset(__internal)]
struct BackedUpAsset {
    id: String,
    saved: Option<BackedUpFile>,
    now: Option<BackedUpFile>,
    /// Whether it was removed because nothing used it, which the save checks again.
    was_unused: bool,
}

#[derive(Asset, Clone, Default)]
#[asset(__internal)]
struct BackedUpFile {
    package: String,
    name: String,
    /// As text, since a file may be nested as deeply as any value can.
    text: String,
    attached: Option<Bytes>,
}

impl BackedUpFile {
    fn of(Placed { location, document }: Placed, snapshot: &Snapshot) -> BackedUpFile {
        BackedUpFile {
            package: snapshot.package(&location).name.clone(),
            name: location.file.to_string(),
            text: document.file.to_string(),
            attached: document.attached.as_ref().map(|bytes| bytes.to_vec().into()),
        }
    }
}

impl Workspace {
    pub(crate) fn back_up_unsaved(&self) -> Result<String> {
        let snapshot = self.snapshot();
        let project = [&snapshot.saved_settings().file, &snapshot.settings().file];
        let back_up = |(id, Versions { saved, now }): (AssetId, Versions)| BackedUpAsset {
            was_unused: self.guards.unused.contains(&id),
            id: id.to_string(),
            saved: saved.map(|placed| BackedUpFile::of(placed, &snapshot)),
            now: now.map(|placed| BackedUpFile::of(placed, &snapshot)),
        };
        let backup = Backup {
            format: FORMAT,
            project: (project[0] != project[1]).then(|| project.map(Value::to_string)),
            assets: unsaved_assets(&snapshot).into_iter().map(back_up).collect(),
        };
        Ok(reflect::to_value(&backup)?.to_string())
    }

    pub(crate) fn restore_unsaved(&mut self, text: &str) -> Result<Vec<Problem>> {
        self.check_is_editable()?;
        self.reload()?;
        let file: Value = text.parse()?;
        check_format(&file)?;
        let backup: Backup = reflect::from_value(&file)?;
        let is_edited = |id: &AssetId| !self.created.contains(id);
        let snapshot = self.snapshot();
        let has_other_changes = self.unsaved().iter().any(is_edited)
            || (backup.project.is_some()
                && snapshot.settings().file != snapshot.saved_settings().file);
        drop(snapshot);
        if has_other_changes {
            let message = "there are other unsaved changes; save or drop those first";
            return Err(Error::new(ErrorKind::Busy, message));
        }
        let mut warnings = Vec::new();
        if let Some(project) = &backup.project {
            warnings.extend(self.restore_project(project).unwrap_or_else(|error| vec![error]));
        }
        for asset in &backup.assets {
            let id = AssetId::new(&asset.id);
            warnings.extend(self.restore_asset(&id, asset).err().map(|error| error.in_asset(&id)));
        }
        self.absorb_news();
        // What conflicts stays unsaved, and `conflicting` names it.
        self.merge_outdated();
        self.publish();
        Ok(warnings.into_iter().map(Problem::warning).collect())
    }

    /// Returns the conflicts.
    fn restore_project(&mut self, [saved, edited]: &[String; 2]) -> Result<Vec<Error>> {
        let current = self.resolver.settings();
        let (file, conflicts) =
            merge_file(Base::Known(&saved.parse()?), &edited.parse()?, &current.file, Side::Ours);
        let merged = Settings::parse(current.origin.edited(&file)?, &self.root)?;
        self.replace_settings(Settings { origin: current.origin.clone(), ..merged }.into());
        let path = self.root.join(PROJECT_FILE);
        let advice = "the restored value is in use";
        Ok(conflicts.iter().map(|conflict| conflict.to_error(advice).in_file(&path)).collect())
    }

    fn restore_asset(&mut self, id: &AssetId, asset: &BackedUpAsset) -> Result<()> {
        let saved = asset.saved.as_ref().map(|file| self.placed_from(id, file)).transpose()?;
        let now = asset.now.as_ref().map(|file| self.placed_from(id, file)).transpose()?;
        if self.snapshot().contains(id.as_str()) {
            // Edits can be merged only with a file that can be read.
            self.resolver.placed(id.as_str())?;
        }
        if let Some((saved, now)) = saved.as_ref().zip(now.as_ref()) {
            self.note_sources_moved(saved, now);
        }
        if asset.was_unused {
            self.guards.unused.insert(id.clone());
        }
        self.tracker().put_as_edit_of(id, saved, now);
        Ok(())
    }

    fn placed_from(&self, id: &AssetId, file: &BackedUpFile) -> Result<Placed> {
        let is_plain = |part: &str| !["", ".", ".."].contains(&part) && !part.contains(['\\', ':']);
        let document = Document::parse(Text::from(file.text.clone()))?;
        if !file.name.split('/').all(is_plain) || document.header.id != *id {
            return Err(Error::new(ErrorKind::Invalid, "its backup is damaged"));
        }
        let mount = self.tracker().mount_of(&file.package)?;
        let location = Location { mount, file: file.name.as_str().into() };
        self.snapshot().check_writable(&location)?;
        let attached = file.attached.as_ref().map(|bytes| bytes.to_vec().into());
        Ok(Placed { location, document: Document { origin: None, attached, ..document }.into() })
    }
}
