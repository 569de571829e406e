//! The calls that find assets by a query.

use std::collections::BTreeMap;

use crate::tools::query::{check_names, find};
use crate::{Database, Query, QueryReport, Result, Search};

impl Database {
    /// The assets that a query finds, among those that [`search`](Self::search) gives.
    ///
    /// It fails if the query names a type, an ancestor, a package or a saved search that does not exist.
    pub fn query(&self, query: &Query, among: &Search) -> Result<QueryReport> {
        find(self.resolver(), query, among)
    }

    /// The text of each query that the project file has, by name.
    pub fn saved_searches(&self) -> BTreeMap<String, String> {
        self.resolver().settings().project.searches.clone()
    }

    /// Keeps a query in the project file, where `saved:NAME` finds it. `None` removes it.
    pub fn save_search(&mut self, name: &str, query: Option<&Query>) -> Result<()> {
        self.transaction("Save Search", |database| {
            database.workspace.save_search(name, query.map(Query::to_string))?;
            query.map_or(Ok(()), |query| check_names(database.resolver(), query))
        })
    }
}
