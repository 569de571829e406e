//! From an asset's file and those of its prototypes to its data.

use std::collections::HashSet;
use std::sync::Arc;

use super::Database;
use super::index::Index;
use crate::inherit::{Guide, normalised, overlay};
use crate::metadata::{Layout, Shape};
use crate::store::document::Document;
use crate::{AssetId, Error, ErrorKind, Object, Result, Step, Value};

/// How many assets one may inherit from, directly or not.
pub(super) const MAX_ANCESTORS: usize = 1000;

pub(super) struct Resolved {
    /// The ancestors in the order they apply, and then the asset itself.
    pub(super) lineage: Vec<Arc<Document>>,
    pub(super) type_name: String,
    pub(super) shape: Shape,
    /// What the ancestors give.
    pub(super) inherited: Option<Value>,
    /// What the asset's own file adds, under today's names.
    pub(super) own: Option<Value>,
    /// The two together. Fields that no file gives are absent.
    pub(super) data: Value,
}

impl Resolved {
    pub(super) fn document(&self) -> &Document {
        self.lineage.last().expect("an asset is in its own lineage")
    }

    pub(super) fn id(&self) -> &AssetId {
        &self.document().header.id
    }

    pub(super) fn ids(&self) -> Vec<AssetId> {
        self.lineage.iter().map(|document| document.header.id.clone()).collect()
    }
}

impl Database {
    pub(super) fn resolve(&self, id: &str) -> Result<Resolved> {
        let lineage = self.index().lineage(id)?;
        let type_name = self.common_type(&lineage)?;
        let shape = Shape::Named { name: type_name.clone() };
        let guide = Guide::new(&self.registry, &shape);
        let (mut inherited, mut own, mut data) = (None, None, None);
        for document in &lineage {
            inherited = data;
            own = document.data().map(|layer| normalised(layer, inherited.as_ref(), guide));
            data = own
                .as_ref()
                .and_then(|own| overlay(inherited.as_ref(), own))
                .or_else(|| inherited.clone());
        }
        // No data is no fields for a struct, and the default for any other type.
        let default = || {
            self.registry.find(&type_name).filter(|it| it.layout != Layout::Struct)?.default.clone()
        };
        let data = data.or_else(default).unwrap_or_else(|| Object::new().into());
        Ok(Resolved { lineage, type_name, shape, inherited, own, data })
    }

    fn common_type(&self, lineage: &[Arc<Document>]) -> Result<String> {
        let mut typed = lineage.iter().filter_map(|document| {
            Some((
                &document.header.id,
                self.registry.stored_name(document.header.type_name.as_ref()?),
            ))
        });
        let (root, root_type) = typed.next().expect("an asset without a prototype has a type");
        let Some((id, other)) = typed.find(|(_, name)| *name != root_type) else {
            return Ok(root_type.to_owned());
        };
        let message = format!(
            "`{id}` is a `{other}` and `{root}` is a `{root_type}`, but an asset has the type of its prototypes"
        );
        let error = Error::new(ErrorKind::WrongType, message);
        Err(self.index().blame(error, &lineage[lineage.len() - 1].header.id))
    }

    /// Gives an error in an asset's data the file and the line that the bad value came from.
    pub(super) fn locate(&self, error: Error, resolved: &Resolved) -> Error {
        let steps: Vec<Step> =
            [Step::from("data")].into_iter().chain(error.path().steps().iter().cloned()).collect();
        let source = resolved.lineage.iter().rev().filter(|_| !error.path().is_empty()).find_map(
            |document| Some((&document.header.id, document.saved.as_ref()?.0.position_of(&steps)?)),
        );
        let error = error.in_asset(resolved.id()).at(source.map(|(_, position)| position));
        self.index().blame(error, source.map_or(resolved.id(), |(id, _)| id))
    }
}

impl Index {
    /// Names the asset and its file in `error`.
    pub(super) fn blame(&self, error: Error, id: &AssetId) -> Error {
        match self.entries.get(id) {
            Some(entry) => error.in_asset(id).in_file(&self.path(&entry.location)),
            None => error.in_asset(id),
        }
    }

    /// Each ancestor once and before its descendants. The prototype listed first comes last, and wins.
    fn lineage(&mut self, id: &str) -> Result<Vec<Arc<Document>>> {
        let asset = self.document(id)?;
        let own_id = asset.header.id.clone();
        let mut seen = HashSet::from([own_id.clone()]);
        // Each document on the way up, with how many of its prototypes are still to visit.
        let (mut way, mut order) = (vec![(asset.header.prototypes.len(), asset)], Vec::new());
        while let Some((left, document)) = way.last_mut() {
            let Some(next) = left.checked_sub(1) else {
                order.extend(way.pop().map(|(_, document)| document));
                continue;
            };
            *left = next;
            let (child, parent) =
                (document.header.id.clone(), document.header.prototypes[next].clone());
            let fault =
                if let Some(start) = way.iter().position(|(_, above)| above.header.id == parent) {
                    let ids: Vec<&str> =
                        way[start..].iter().map(|(_, above)| above.header.id.as_str()).collect();
                    Error::new(
                        ErrorKind::Cycle,
                        format!("prototypes form a loop: {} -> {parent}", ids.join(" -> ")),
                    )
                } else if !seen.insert(parent.clone()) {
                    continue;
                } else if seen.len() > MAX_ANCESTORS + 1 {
                    Error::new(
                        ErrorKind::Limit,
                        format!("it inherits from more than {MAX_ANCESTORS} assets"),
                    )
                } else {
                    match self.document(parent.as_str()) {
                        Ok(parent) => {
                            way.push((parent.header.prototypes.len(), parent));
                            continue;
                        }
                        Err(cause) => Error::new(
                            cause.kind(),
                            format!("the prototype of `{child}` cannot be used: {cause}"),
                        ),
                    }
                };
            return Err(self.blame(fault, &own_id));
        }
        Ok(order)
    }
}
