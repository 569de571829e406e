//! The layer that an importer gives an asset. It lies above the prototypes and below the asset's
//! own data, so a reimport replaces it and leaves the user's edits alone.
//!
//! The calls here are for `asset-import`, which has the public ones.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use asset_core::__private::marker;

use super::index::Placed;
use super::{Database, NewAsset};
use crate::inherit::{Bases, Guide, Versions, normalised, overlay, overrides, stamped};
use crate::merge::{Difference, differences};
use crate::metadata::Shape;
use crate::store::document::Document;
use crate::store::header::{Header, present};
use crate::{AssetId, Descriptor, Error, Object, Result, Value};

pub(super) const MERGES: &str = "merges";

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

/// Each field replaces a prototype's whole, or a preset's meshes would join those of the file.
/// Only the field that the record names under `merges` does not.
fn replacing(mut layer: Value, merged: Option<&str>) -> Value {
    let fields = layer.as_object_mut().into_iter().flat_map(Object::iter_mut);
    for (_, value) in fields.filter(|(key, it)| it.as_object().is_some() && key.text() != merged) {
        if value.get(marker::REPLACE).is_none() {
            *value = Value::object([(marker::REPLACE, std::mem::take(value))]);
        }
    }
    layer
}

impl Database {
    /// A document's imported layer in today's form, and a type whose migration it lacks.
    pub(super) fn imported_layer(
        &self,
        document: &Document,
        guide: Guide<'_>,
    ) -> Result<Option<(Value, Option<String>)>> {
        let Some(written) = document.import().get("data") else { return Ok(None) };
        let read = || -> Result<_> {
            let versions = Versions::read(&document.import()["versions"], &self.registry)?;
            let layer = normalised(written, None, guide, Some(&versions))?;
            Ok(Some((replacing(layer, document.import()[MERGES].as_str()), versions.blocked_by())))
        };
        let advised = |error: Error| error.advising("`asset reimport --force` writes it anew");
        read().map_err(|error| self.blame(advised(error), document.header.id.as_str()))
    }

    #[doc(hidden)]
    pub fn import_state(&self, id: &str) -> Result<Option<ImportState>> {
        let document = self.document(id)?;
        let Some(mut record) = document.import().as_object().cloned() else { return Ok(None) };
        record.retain(|key, _| !["data", "versions"].contains(&key.written()));
        // An import that no longer reads can still be repeated.
        let (imported, data) = match self.resolve(id) {
            Ok(asset) => {
                let layer = asset.imported.as_ref();
                (layer.and_then(|it| overlay(None, it, &Bases::default())), asset.data.clone())
            }
            Err(error) if !document.header.prototypes.is_empty() => return Err(error),
            Err(_) => (None, document.data().cloned().unwrap_or_default()),
        };
        let source = document.header.source.as_ref().map(ToString::to_string);
        let imported = imported.unwrap_or_default();
        Ok(Some(ImportState { source, record: record.into(), imported, data }))
    }

    /// Adds an asset that has no data of its own.
    #[doc(hidden)]
    pub fn add_imported(
        &mut self,
        descriptor: &'static Descriptor,
        prototype: Option<&AssetId>,
        (record, data): (Value, &Value),
        new: NewAsset,
    ) -> Result<AssetId> {
        self.registry.include(descriptor)?;
        let header = Header {
            type_name: present(&descriptor.name()),
            prototypes: prototype.into_iter().cloned().collect(),
            ..Header::default()
        };
        let import = self.written_import(&descriptor.name(), record, data);
        let document = Document::new(header).with_import(Some(import));
        let document = document.with_data(Some(Object::new().into()), None)?;
        self.transaction("Import", |db| {
            let id = db.insert(document, new)?;
            db.resolve(id.as_str()).map(|_| id)
        })
    }

    /// Replaces the importer's record, and with `data` its layer too.
    #[doc(hidden)]
    pub fn set_import(
        &mut self,
        id: &str,
        source: Option<&str>,
        record: Value,
        data: Option<&Value>,
    ) -> Result<()> {
        self.transaction("Reimport", |db| {
            let Placed { location, document } = db.index().placed(id)?;
            let name = db.index().type_of(&document.header).unwrap_or_default().to_owned();
            let import = match data {
                Some(data) => db.written_import(&name, record, data),
                None => with_layer(record, |key| document.import().get(key).cloned()),
            };
            let source = source.and_then(present).map(Box::new);
            let new = (*document).clone().with_header(Header { source, ..document.header.clone() });
            let versions = document.file.get("versions").cloned();
            let new =
                new.with_import(Some(import)).with_data(document.data().cloned(), versions)?;
            db.put(&id.into(), Some(Placed { location, document: Arc::new(new) }))?;
            db.resolve(id).map(drop)
        })
    }

    /// Makes `data` all that the asset has, without prototypes and without an import.
    #[doc(hidden)]
    pub fn make_plain(&mut self, id: &str, data: &Value) -> Result<()> {
        self.transaction("Edit", |db| {
            let Placed { location, document } = db.index().placed(id)?;
            let name = db.info(id)?.type_name;
            let written = db.written_import(&name, Value::Null, data);
            let header = Header {
                type_name: present(&name),
                prototypes: Vec::new(),
                ..document.header.clone()
            };
            let plain = Document::new(header)
                .with_data(written.get("data").cloned(), written.get("versions").cloned())?;
            db.put(&id.into(), Some(Placed { location, document: Arc::new(plain) }))
        })
    }

    /// Removes those of the assets that nothing else uses, and returns the others.
    #[doc(hidden)]
    pub fn remove_unless_used(&mut self, ids: Vec<AssetId>) -> Result<Vec<AssetId>> {
        let mut doomed: BTreeSet<AssetId> = ids.iter().cloned().collect();
        while !doomed.is_empty()
            && let used = self.outside_users(&doomed)
            && !used.is_empty()
        {
            doomed.retain(|id| !used.contains_key(id));
        }
        self.remove_forced(&Vec::from_iter(&doomed))?;
        Ok(ids.into_iter().filter(|id| !doomed.contains(id)).collect())
    }

    /// How `data` differs from what the asset's importer last gave.
    #[doc(hidden)]
    pub fn import_differences(&self, id: &str, data: &Value) -> Result<Vec<Difference>> {
        let new = self.written_import(&self.info(id)?.type_name, Value::Null, data);
        Ok(differences(self.document(id)?.import().get("data"), new.get("data")))
    }

    fn written_import(&self, type_name: &str, record: Value, data: &Value) -> Value {
        let shape = Shape::Named { name: type_name.to_owned() };
        let guide = Guide::new(&self.registry, &shape);
        let layer = overrides(None, data, None, guide);
        let versions = stamped(&Value::Null, layer.as_ref(), None, guide);
        with_layer(record, |key| if key == "data" { layer.clone() } else { versions.clone() })
    }

    /// The graph that the project has chosen for each kind of object in a scene, such as `texture`.
    pub fn rig_graphs(&self) -> BTreeMap<String, AssetId> {
        let graphs = self.index().settings.project.rig.clone();
        graphs.into_iter().map(|(kind, id)| (kind, id.into())).collect()
    }

    /// Chooses the graph for a kind of object, or with `None` the built-in one. The next reimport uses it.
    pub fn set_rig_graph(&mut self, kind: &str, graph: Option<&AssetId>) -> Result<()> {
        graph.map(|id| self.info(id)).transpose()?;
        self.configure("Change Rig", |project| {
            match graph {
                Some(id) => project.rig.insert(kind.to_owned(), id.to_string()),
                None => project.rig.remove(kind),
            };
            Ok(())
        })
    }

    /// The types whose changed sources are reported, and imported only once that is confirmed.
    pub fn types_to_confirm(&self) -> Vec<String> {
        self.index().settings.project.confirm_reimport.clone()
    }

    /// Chooses whether a reimport of this type or trait, subtypes included, waits to be confirmed.
    pub fn set_confirm_reimport(&mut self, type_name: &str, confirm: bool) -> Result<()> {
        let name = self.registry.require(type_name)?.name.clone();
        self.configure("Change Reimport", |project| {
            project.confirm_reimport.retain(|own| *own != name);
            project.confirm_reimport.extend(confirm.then_some(name));
            project.confirm_reimport.sort();
            Ok(())
        })
    }
}

/// `record` with the keys of a layer that `part` gives.
pub(super) fn with_layer(record: Value, part: impl Fn(&str) -> Option<Value>) -> Value {
    let mut import = record.as_object().cloned().unwrap_or_default();
    for key in ["versions", "data"] {
        part(key).map(|value| import.insert(key, value));
    }
    import.into()
}
