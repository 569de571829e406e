//! The rows and the columns of a table.
//!
//! They stay as they are while cells are edited, so that no row slips from under the selection.

use std::cmp::Ordering;
use std::rc::Rc;

use asset_registry::{AssetId, AssetInfo, Database, FieldPath, Query, Result, Search, Value};

use super::columns::{Census, Column};
use crate::Session;
use crate::place::Place;
use crate::session::Catalogue;

/// The column to sort by.
#[derive(Clone, PartialEq)]
pub(super) struct Order {
    pub(super) path: FieldPath,
    pub(super) is_descending: bool,
}

pub(super) struct Listing {
    pub(super) catalogue: Rc<Catalogue>,
    pub(super) query: Query,
    /// Positions in the catalogue.
    rows: Vec<usize>,
    pub(super) census: Census,
    pub(super) columns: Vec<Column>,
}

impl Listing {
    /// `type_name` is empty for all types.
    pub(super) fn of(
        database: &Database,
        session: &mut Session,
        type_name: &str,
        search: &str,
        order: Option<&Order>,
    ) -> Result<Listing> {
        let catalogue = session.catalogue(database);
        let query: Query = search.parse()?;
        let mut rows: Vec<usize> = if search.trim().is_empty() {
            (0..catalogue.assets.len()).filter(|row| !catalogue.assets[*row].is_hidden).collect()
        } else {
            let among =
                if type_name.is_empty() { Search::all() } else { Search::all().of_type(type_name) };
            database
                .query(&query, &among)?
                .assets
                .iter()
                .filter_map(|info| catalogue.position_of(&info.id))
                .collect()
        };
        rows.retain(|row| {
            type_name.is_empty() || catalogue.assets[*row].info.type_name == type_name
        });
        rows.sort_unstable();
        let infos: Vec<&AssetInfo> = rows.iter().map(|row| &catalogue.assets[*row].info).collect();
        let census = Census::of(database, session, &infos);
        if let Some(order) = order {
            let values = infos.iter().map(|info| value_in(database, session, info, &order.path));
            let mut keyed: Vec<(Option<Value>, usize)> = values.zip(rows.iter().copied()).collect();
            keyed.sort_by(|(left, _), (right, _)| match (left, right) {
                (Some(left), Some(right)) if order.is_descending => compare(right, left),
                (Some(left), Some(right)) => compare(left, right),
                _ => left.is_none().cmp(&right.is_none()),
            });
            rows = keyed.into_iter().map(|(_, row)| row).collect();
        }
        Ok(Listing { catalogue: Rc::clone(&catalogue), query, rows, census, columns: Vec::new() })
    }

    pub(super) fn len(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn info(&self, row: usize) -> &AssetInfo {
        &self.catalogue.assets[self.rows[row]].info
    }

    pub(super) fn ids(&self, rows: impl IntoIterator<Item = usize>) -> Vec<AssetId> {
        rows.into_iter().map(|row| self.info(row).id.clone()).collect()
    }

    pub(super) fn paths(&self) -> Vec<FieldPath> {
        self.columns.iter().map(|column| column.path.clone()).collect()
    }

    pub(super) fn show_columns(&mut self, paths: &[FieldPath]) {
        self.columns = paths.iter().map(|path| self.census.column(path)).collect();
    }
}

/// `None` if the asset has no such place.
pub(super) fn value_in(
    database: &Database,
    session: &mut Session,
    info: &AssetInfo,
    path: &FieldPath,
) -> Option<Value> {
    let data = session.contents.data(database, &info.id).ok()?;
    let registry = database.registry();
    Some(Place::of_asset(&info.type_name, data).descend(registry, path)?.innermost(registry).value)
}

/// Numbers by their value, and after them all else by its text.
fn compare(left: &Value, right: &Value) -> Ordering {
    let number =
        |value: &Value| value.as_number().filter(|number| !number.as_f64().is_nan()).cloned();
    match (number(left), number(right)) {
        (Some(left), Some(right)) => left.compare(&right).unwrap_or(Ordering::Equal),
        (None, None) => left.to_string().to_lowercase().cmp(&right.to_string().to_lowercase()),
        (left, right) => right.is_some().cmp(&left.is_some()),
    }
}
