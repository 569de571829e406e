//! What patches should do to the numbers of entities, worked out from the files without the resolver.

use std::collections::{BTreeMap, HashMap};

use asset_registry::{AssetId, Database, Search, Value};

use crate::Outcome;

/// A component's slot, and one of its fields.
type Place = (String, String);

#[derive(Clone, Copy)]
pub enum Change {
    Set(u8),
    AddOne,
}

struct Entity {
    prototypes: Vec<AssetId>,
    own: Value,
    patches: Vec<(Place, Change)>,
}

pub struct Model(HashMap<AssetId, Entity>);

fn entries(value: &Value) -> impl Iterator<Item = (String, &Value)> {
    let all = value.as_object().into_iter().flat_map(|object| object.iter());
    all.filter_map(|(key, value)| Some((key.text()?.to_owned(), value)))
}

fn fields_in(entity: &Value) -> impl Iterator<Item = (Place, &Value)> {
    entries(&entity["components"]).flat_map(|(slot, component)| {
        entries(component).map(move |(field, value)| ((slot.clone(), field), value))
    })
}

pub fn numbers_in(entity: &Value) -> BTreeMap<Place, f64> {
    fields_in(entity).filter_map(|(place, value)| Some((place, value.as_f64()?))).collect()
}

impl Model {
    pub fn of(game: &Database) -> Outcome<Model> {
        let mut entities = HashMap::new();
        for asset in game
            .search(&Search::all().with_hidden())
            .into_iter()
            .filter(|asset| asset.type_name == "std.Entity")
        {
            let file: Value = std::fs::read_to_string(game.path().join(&asset.file))?.parse()?;
            entities.insert(
                asset.id,
                Entity {
                    prototypes: asset.prototypes,
                    own: file["data"].clone(),
                    patches: Vec::new(),
                },
            );
        }
        Ok(Model(entities))
    }

    pub fn patch(&mut self, id: &AssetId, place: Place, change: Change) {
        self.0.get_mut(id).expect("only entities are patched").patches.push((place, change));
    }

    /// Returns how many numbers it has compared.
    pub fn check(&self, modded: &Database) -> Outcome<usize> {
        let mut count = 0;
        for id in self.0.keys() {
            let wanted = self.numbers(id);
            let found = numbers_in(&modded.data(id)?);
            let is_near = |(place, number): (&Place, &f64)| {
                found
                    .get(place)
                    .is_some_and(|own| (own - number).abs() <= 1e-9 * number.abs().max(1.0))
            };
            if found.len() != wanted.len() || !wanted.iter().all(is_near) {
                return Err(format!("`{id}` has {found:?}, and the model {wanted:?}").into());
            }
            count += wanted.len();
        }
        Ok(count)
    }

    fn numbers(&self, id: &AssetId) -> BTreeMap<Place, f64> {
        let mut lineage = Vec::new();
        self.add_lineage(id, &mut lineage);
        let mut numbers = BTreeMap::new();
        for entity in lineage.into_iter().map(|id| &self.0[id]) {
            for (place, value) in fields_in(&entity.own) {
                match value.as_f64() {
                    Some(number) => numbers.insert(place, number),
                    None => numbers.remove(&place),
                };
            }
            for (place, change) in &entity.patches {
                match change {
                    Change::Set(number) => _ = numbers.insert(place.clone(), f64::from(*number)),
                    Change::AddOne => {
                        _ = numbers.entry(place.clone()).and_modify(|number| *number += 1.0)
                    }
                }
            }
        }
        numbers
    }

    /// Each ancestor once and before its descendants. The prototype that is listed first comes last.
    fn add_lineage<'a>(&'a self, id: &'a AssetId, lineage: &mut Vec<&'a AssetId>) {
        if !lineage.contains(&id) {
            self.0[id]
                .prototypes
                .iter()
                .rev()
                .for_each(|prototype| self.add_lineage(prototype, lineage));
            lineage.push(id);
        }
    }
}
