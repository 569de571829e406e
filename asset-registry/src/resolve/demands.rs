//! What `#[asset(required)]` and a strict project ask of an asset before it loads.

use super::{Resolved, Resolver};
use crate::inherit::{Bases, Fault, gaps, inspect};
use crate::{Error, Problem, Result, Severity, Value, ValueError};

/// Finding a line means parsing the file, so past this many problems in one, only paths are given.
pub(crate) const MOST_LOCATED: usize = 100;

impl Resolver {
    pub(crate) fn is_strict(&self) -> bool {
        self.settings().project.strict
    }

    /// Refuses an asset that a game must not get.
    #[inline]
    pub(crate) fn check_may_load(&self, asset: &Resolved) -> Result<()> {
        let refusal = asset.refusal.get_or_init(|| {
            asset.broken_instance.clone().or_else(|| self.unmet(asset, &asset.data))
        });
        refusal.clone().map_or(Ok(()), Err)
    }

    /// The errors among the `flaws`, as one.
    pub(crate) fn unmet(&self, asset: &Resolved, data: &Value) -> Option<Error> {
        if !self.registry.has_required_fields() && !self.is_strict() {
            return None;
        }
        let errors =
            self.flaws(asset, data).into_iter().filter(|flaw| flaw.severity == Severity::Error);
        Error::unless_empty(errors.map(|flaw| flaw.error)).err()
    }

    /// The unknown names and the missing fields in `data`, which is of the asset's type.
    pub(crate) fn flaws(&self, asset: &Resolved, data: &Value) -> Vec<Problem> {
        let no_bases = Bases::default();
        let findings =
            inspect(data, None, asset.guide(&self.registry).with_bases(&no_bases)).findings;
        let unknown = findings.into_iter().filter_map(|(fault, error)| match fault {
            Fault::UnknownName => Some(self.if_strict(error.into())),
            Fault::OtherVariant => Some(Problem::warning(error.into())),
            _ => None,
        });
        self.located_in_data(asset, unknown.chain(self.missing_fields(asset, data)))
    }

    /// A template is unfinished on purpose.
    pub(crate) fn missing_fields(&self, asset: &Resolved, data: &Value) -> Vec<Problem> {
        if asset.document.header.is_template
            || asset.layers.lacks_loader
            || asset.layers.blocked_by.is_some()
        {
            return Vec::new();
        }
        let problem = |is_required: bool, error: ValueError| match is_required {
            true => Problem::error(error.into()),
            false => self.if_strict(error.into()),
        };
        gaps(data, asset.guide(&self.registry))
            .into_iter()
            .map(|gap| problem(gap.is_required, gap.error))
            .collect()
    }

    pub(crate) fn if_strict(&self, error: Error) -> Problem {
        if self.is_strict() { Problem::error(error) } else { Problem::warning(error) }
    }

    /// Gives problems in an asset's data the files that they come from.
    pub(crate) fn located_in_data(
        &self,
        asset: &Resolved,
        found: impl Iterator<Item = Problem>,
    ) -> Vec<Problem> {
        let locate = |(number, Problem { severity, error }): (usize, Problem)| {
            let error = if number < MOST_LOCATED {
                self.locate(error, asset)
            } else {
                self.blame(error, asset.id().as_str())
            };
            Problem { severity, error }
        };
        found.enumerate().map(locate).collect()
    }
}
