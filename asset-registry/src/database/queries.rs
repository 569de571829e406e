//! The calls that find assets by a query.

use std::collections::BTreeMap;

use crate::tools::query::{check_names, find};
use crate::{AssetInfo, Database, Query, Result, Search};

impl Database {
    /// The assets that a query finds, in order of id and without the excluded and the hidden.
    ///
    /// It fails if the query names a type, an ancestor, a package or a saved search that does not
    /// exist. A term about data holds for no asset whose file is broken.
    pub fn query(&self, query: &Query) -> Result<Vec<AssetInfo>> {
        self.query_among(query, &Search::all())
    }

    /// Like [`query`](Self::query), among the assets that [`search`](Self::search) gives.
    pub fn query_among(&self, query: &Query, among: &Search) -> Result<Vec<AssetInfo>> {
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
