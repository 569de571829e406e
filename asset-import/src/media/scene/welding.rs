//! Picks and joins vertices.

use std::collections::{BTreeMap, HashMap};

use super::{Attribute, Geometry};

impl Geometry {
    /// With the vertices that are equal in everything joined, and in the order of their first use.
    pub(crate) fn welded(&self) -> Geometry {
        let moves = self.morph_targets.iter().flat_map(BTreeMap::values);
        let all: Vec<&Attribute> = self.attributes.values().chain(moves).collect();
        let (width, count) =
            (all.iter().map(|it| it.width()).sum::<usize>(), self.positions().len());
        let mut rows = Vec::with_capacity(width * count);
        for vertex in 0..count {
            // Adding 0 makes -0 equal to it.
            let numbers = all.iter().flat_map(|it| &it.values[vertex * it.width()..][..it.width()]);
            rows.extend(numbers.map(|it| (it + 0.0).to_bits()));
        }
        let (mut places, mut kept) = (HashMap::new(), Vec::new());
        let place = |old: &u32| {
            *places.entry(&rows[*old as usize * width..][..width]).or_insert_with(|| {
                kept.push(*old);
                kept.len() as u32 - 1
            })
        };
        let indices = self.indices.iter().map(place).collect();
        self.of_vertices(&kept, indices)
    }

    /// Only the vertices at these positions, which must exist, with new indices.
    pub(crate) fn of_vertices(&self, places: &[u32], indices: Vec<u32>) -> Geometry {
        let picked = |attributes: &BTreeMap<String, Attribute>| {
            attributes.iter().map(|(name, it)| (name.clone(), it.picked(places))).collect()
        };
        Geometry {
            topology: self.topology,
            indices,
            attributes: picked(&self.attributes),
            morph_targets: self.morph_targets.iter().map(picked).collect(),
        }
    }
}

impl Attribute {
    /// The items at these positions, which must exist.
    pub(crate) fn picked(&self, places: &[u32]) -> Attribute {
        let (width, mut values) = (self.width(), Vec::with_capacity(places.len() * self.width()));
        places
            .iter()
            .for_each(|it| values.extend_from_slice(&self.values[*it as usize * width..][..width]));
        Attribute::new(width, values)
    }
}
