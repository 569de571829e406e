//! What a graph's file holds besides the user's data: what a scene gave it, and its last results.

use std::collections::BTreeMap;

use asset_registry::{Asset, AssetId, Database, Error, Result, Value, reflect};

use super::run::Finished;
use crate::digest::Digest;

/// The record under `import`, in a graph or in a scene's entity.
#[derive(Asset, Clone, Default)]
#[asset(__internal)]
pub(crate) struct Record {
    /// The scene that it was made from, which has its input's buffers.
    pub(crate) scene: Option<AssetId>,
    /// The prototype that the rig gave it. If it has another now, the user chose that.
    pub(crate) prototype: String,
    /// The name that the rig gave it, in the same way.
    pub(crate) name: String,
    /// The field that adds to the prototype's, rather than replacing it.
    pub(crate) merges: String,
    /// A hash of all that the results, or the entity, were made from.
    pub(crate) made_from: String,
    /// In an entity: the graph of each texture whose image is a file, which other scenes may use too.
    pub(crate) textures: BTreeMap<String, String>,
    pub(crate) by_platform: bool,
    pub(crate) warnings: Vec<String>,
}

impl Record {
    pub(crate) fn to_value(&self) -> Result<Value> {
        let mut value = reflect::to_value(self)?;
        if let Some(fields) = value.as_object_mut().filter(|_| self.textures.is_empty()) {
            fields.remove("textures");
        }
        Ok(value)
    }
}

#[derive(Default)]
pub(crate) struct Stored {
    pub(crate) record: Record,
    pub(crate) layer: asset_registry::Object,
}

impl Stored {
    pub(crate) fn of(database: &Database, id: &AssetId) -> Result<Stored> {
        let Some(state) = database.import_state(id.as_str())? else { return Ok(Stored::default()) };
        // A record that was damaged by hand only causes a new build.
        let record = reflect::from_value(&state.record).unwrap_or_default();
        Ok(Stored { record, layer: state.imported.as_object().cloned().unwrap_or_default() })
    }

    pub(crate) fn results(&self) -> Value {
        self.layer.get("results").cloned().unwrap_or_default()
    }

    pub(crate) fn is_made_from(&self, hash: Digest) -> bool {
        Digest::parse(&self.record.made_from) == Some(hash)
    }

    pub(crate) fn with_results(mut self, hash: Digest, finished: Finished) -> Stored {
        self.layer.insert("results", finished.results);
        let (made_from, by_platform) = (hash.to_string(), finished.is_by_platform);
        self.record = Record { made_from, by_platform, warnings: finished.warnings, ..self.record };
        self
    }

    pub(crate) fn write(self, database: &mut Database, id: &AssetId) -> Result<()> {
        let source = database.info(id)?.source;
        database.set_import(
            id.as_str(),
            source.as_deref(),
            self.record.to_value()?,
            Some(&self.layer.into()),
        )
    }
}

/// Names the asset and its file in `error`.
pub(crate) fn blamed(database: &Database, id: &AssetId, error: Error) -> Error {
    match database.info(id) {
        Ok(info) => error.in_asset(id).in_file(&database.path().join(info.file)),
        Err(_) => error.in_asset(id),
    }
}
