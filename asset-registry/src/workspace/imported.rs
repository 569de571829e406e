//! The layer that an importer gives an asset. It lies above the prototypes and below the asset's
//! own data, so a reimport replaces it and leaves the user's edits alone.
//!
//! The calls here are for `asset-import`, which has the public ones.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Workspace;
use crate::content::Placed;
use crate::inherit::{Bases, Guide, overlay, overrides, stamped};
use crate::merge::{Difference, differences};
use crate::metadata::Shape;
use crate::store::document::Document;
use crate::store::header::{Header, present};
use crate::{AssetId, Descriptor, NewAsset, Object, Result, Value};

/// An asset's file as far as it concerns the importer.
#[doc(hidden)]
#[allow(missing_docs)]
pub struct ImportState {
    pub source: Option<String>,
    /// What the importer has noted.
    pub record: Value,
    /// What the importer gave.
    pub imported: Value,
    /// That with the prototypes and the user's edits, but without defaults.
    pub data: Value,
}

impl Workspace {
    pub(crate) fn import_state(&self, id: &str) -> Result<Option<ImportState>> {
        let document = self.resolver.document(id)?;
        let Some(mut record) = document.import().as_object().cloned() else { return Ok(None) };
        record.retain(|key, _| !["data", "versions"].contains(&key.written()));
        // An import that no longer reads can still be repeated.
        let (imported, data) = match self.resolver.resolve(id) {
            Ok(asset) => {
                let layer = asset.layers.imported.as_ref();
                (
                    layer.and_then(|layer| overlay(None, layer, &Bases::default())),
                    asset.data.clone(),
                )
            }
            Err(error) if !document.header.prototypes.is_empty() => return Err(error),
            Err(_) => (None, document.data().cloned().unwrap_or_default()),
        };
        let source = document.header.source.as_ref().map(ToString::to_string);
        let imported = imported.unwrap_or_default();
        Ok(Some(ImportState { source, record: record.into(), imported, data }))
    }

    /// Adds an asset that has no data of its own.
    pub(crate) fn add_imported(
        &mut self,
        descriptor: &'static Descriptor,
        prototype: Option<&AssetId>,
        (record, data): (Value, &Value),
        new: NewAsset,
    ) -> Result<AssetId> {
        self.include_type(descriptor)?;
        let header = Header {
            type_name: present(&descriptor.name()),
            prototypes: prototype.into_iter().cloned().collect(),
            ..Header::default()
        };
        let import = self.written_import(&descriptor.name(), record, data);
        let document = Document::new(header).with_import(Some(import));
        let document = document.with_data(Some(Object::new().into()), None)?;
        self.transaction("Import", |workspace| {
            let id = workspace.insert(document, new)?;
            workspace.guards.imported.insert(id.clone());
            workspace.resolver.resolve(id.as_str()).map(|_| id)
        })
    }

    /// Replaces the importer's record, and with `data` its layer too.
    pub(crate) fn set_import(
        &mut self,
        id: &str,
        source: Option<&str>,
        record: Value,
        data: Option<&Value>,
    ) -> Result<()> {
        self.transaction("Reimport", |workspace| {
            let Placed { location, document } = workspace.resolver.placed(id)?;
            let name =
                workspace.snapshot().type_of(&document.header).unwrap_or_default().to_owned();
            let import = match data {
                Some(data) => workspace.written_import(&name, record, data),
                None => with_layer(record, |key| document.import().get(key).cloned()),
            };
            let source = source.and_then(present).map(Box::new);
            let new = (*document).clone().with_header(Header { source, ..document.header.clone() });
            let versions = document.file.get("versions").cloned();
            let new = new.with_import(Some(import)).with_data(document.layer(), versions)?;
            workspace.put(&id.into(), Some(Placed { location, document: Arc::new(new) }))?;
            workspace.resolver.resolve(id).map(drop)
        })
    }

    /// Makes `data` all that the asset has, without prototypes and without an import.
    pub(crate) fn make_plain(&mut self, id: &str, data: &Value) -> Result<()> {
        self.transaction("Edit", |workspace| {
            let Placed { location, document } = workspace.resolver.placed(id)?;
            let name = workspace.resolver.info(id)?.type_name;
            let written = workspace.written_import(&name, Value::Null, data);
            let header = Header {
                type_name: present(&name),
                prototypes: Vec::new(),
                ..document.header.clone()
            };
            let plain = Document::new(header)
                .with_data(written.get("data").cloned(), written.get("versions").cloned())?;
            workspace.put(&id.into(), Some(Placed { location, document: Arc::new(plain) }))
        })
    }

    /// Removes those of the assets that nothing else uses, and returns the others.
    pub(crate) fn remove_unless_used(&mut self, ids: Vec<AssetId>) -> Result<Vec<AssetId>> {
        let mut doomed: BTreeSet<AssetId> = ids.iter().cloned().collect();
        if doomed.is_empty() {
            return Ok(ids);
        }
        let mut survey = self.survey();
        while !doomed.is_empty()
            && let used = survey.resolver.outside_users(&doomed)
            && !used.is_empty()
        {
            doomed.retain(|id| !used.contains_key(id));
        }
        drop(survey);
        self.remove_unused(doomed.clone())?;
        Ok(ids.into_iter().filter(|id| !doomed.contains(id)).collect())
    }

    /// How `data` differs from what the asset's importer last gave.
    pub(crate) fn import_differences(&self, id: &str, data: &Value) -> Result<Vec<Difference>> {
        let new = self.written_import(&self.resolver.info(id)?.type_name, Value::Null, data);
        Ok(differences(self.resolver.document(id)?.import().get("data"), new.get("data")))
    }

    fn written_import(&self, type_name: &str, record: Value, data: &Value) -> Value {
        let shape = Shape::Named { name: type_name.to_owned() };
        let guide = Guide::new(&self.resolver.registry, &shape);
        let layer = overrides(None, data, None, guide);
        let versions = stamped(&Value::Null, layer.as_ref(), None, guide);
        with_layer(record, |key| if key == "data" { layer.clone() } else { versions.clone() })
    }
}

/// `record` with the keys of a layer that `part` gives.
pub(crate) fn with_layer(record: Value, part: impl Fn(&str) -> Option<Value>) -> Value {
    let mut import = record.as_object().cloned().unwrap_or_default();
    for key in ["versions", "data"] {
        part(key).map(|value| import.insert(key, value));
    }
    import.into()
}
