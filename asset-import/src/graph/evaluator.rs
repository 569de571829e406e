//! Runs graphs on demand, in a tool or in a game.

use std::collections::BTreeMap;
use std::fmt;

use asset_registry::__private::{Mode, PartMut, Reader};
use asset_registry::pack::{Buffer, platform};
use asset_registry::{Asset, AssetId, Database, Error, Result, reflect};

use super::CreationGraph;
use super::plan::{Faults, Plan};
use super::run::{Finished, Runner};
use super::storage::Storage;

/// Runs graphs, and remembers what each node gave, so that only changed nodes run again.
///
/// It changes no asset. [`Import`](crate::Import) stores the results of a project's graphs.
pub struct Evaluator {
    storage: Storage,
    platform: String,
    threads: Option<usize>,
}

/// What a graph gave.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evaluation {
    /// Each output. Their buffers are read with [`Evaluator::read`].
    pub results: BTreeMap<String, Box<dyn Asset>>,
    /// What nodes have warned of.
    pub warnings: Vec<String>,
    /// The nodes that ran, because their results were not known.
    pub ran: Vec<String>,
}

impl Evaluation {
    /// The output with this name, if it is a `T`.
    pub fn get<T: Asset>(&self, name: &str) -> Option<&T> {
        self.results.get(name)?.cast()
    }
}

impl Evaluator {
    /// One that writes no file. What nodes make stays in memory until it is dropped.
    pub fn new(database: &Database) -> Evaluator {
        Evaluator { storage: Storage::in_memory(database), platform: String::new(), threads: None }
    }

    /// One that uses the project's cache folder, as imports do.
    #[cfg(feature = "pipeline")]
    pub fn cached(database: &Database) -> Evaluator {
        Evaluator { storage: Storage::on_disk(database), ..Evaluator::new(database) }
    }

    /// Builds for this platform.
    #[must_use]
    pub fn platform(self, name: &str) -> Evaluator {
        Evaluator { platform: name.to_owned(), ..self }
    }

    /// How many nodes run at once. The default is one for each core, and 1 starts no thread.
    #[must_use]
    pub fn threads(self, count: usize) -> Evaluator {
        Evaluator { threads: Some(count.max(1)), ..self }
    }

    /// Runs a graph of the database.
    pub fn run(&self, database: &Database, id: impl AsRef<str>) -> Result<Evaluation> {
        let id = AssetId::from(id.as_ref());
        self.evaluation(database, Plan::of_asset(database, &id)).map_err(|it| it.in_asset(&id))
    }

    /// Runs a graph that was made in code, or copied and given other inputs.
    pub fn run_graph(&self, database: &Database, graph: &CreationGraph) -> Result<Evaluation> {
        self.evaluation(database, Plan::of(database, None, &reflect::to_value(graph)?))
    }

    /// The data of a buffer that a node has made, or that the database has.
    pub fn read(&self, buffer: &Buffer) -> Result<Vec<u8>> {
        self.storage.read(buffer)
    }

    /// Stores data for an input.
    pub fn store(&self, bytes: &[u8]) -> Result<Buffer> {
        self.storage.store(bytes)
    }

    pub(crate) fn run_all(&self, database: &Database, plans: &[&Plan]) -> Vec<Result<Finished>> {
        let (registry, storage, platform) = (database.registry(), &self.storage, &*self.platform);
        let (is_cancelled, done) = (&false.into(), &0.into());
        Runner { registry, storage, platform, threads: self.threads, is_cancelled, done }.run(plans)
    }

    fn evaluation(&self, database: &Database, plan: Result<Plan, Faults>) -> Result<Evaluation> {
        let plan = plan.map_err(one_error)?;
        let Finished { results, mut warnings, ran, .. } =
            self.run_all(database, &[&plan]).remove(0)?;
        warnings.extend(platform::misspelling(&self.platform));
        let mut typed = BTreeMap::new();
        Reader::new(database.registry(), Mode::Load)
            .fill(PartMut::Reflect(&mut typed), &results.into())?;
        Ok(Evaluation { results: typed, warnings, ran })
    }
}

pub(crate) fn one_error(faults: Faults) -> Error {
    Error::unless_empty(faults).expect_err("a plan fails with at least one fault")
}

impl fmt::Debug for Evaluator {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Evaluator")
            .field("platform", &self.platform)
            .finish_non_exhaustive()
    }
}
