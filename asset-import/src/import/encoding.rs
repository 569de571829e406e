//! Which encoding an import uses for text that is not Unicode.
//!
//! A result depends on that only if it met such text. So naming an encoding decodes no texture again.

use asset_registry::__private::legacy_encoding;

use super::context::Context;
use super::record::Record;

/// What a result has as `read_as` if it met such text while no encoding was named.
const UNNAMED: &str = "unnamed";

/// The choice for one file.
pub(super) struct Choice {
    /// What this import names, or else what an earlier one of the asset did.
    own: Option<String>,
    /// That, or else the project's.
    label: Option<String>,
}

impl Choice {
    pub(super) fn of(context: &Context, old: Option<&Record>) -> Choice {
        let recorded = old.map(|record| record.encoding.clone()).filter(|label| !label.is_empty());
        let own = context.options.encoding.clone().or(recorded);
        Choice { label: own.clone().or_else(|| context.encoding.clone()), own }
    }

    pub(super) fn label(&self) -> Option<&str> {
        self.label.as_deref()
    }

    /// One spelling for all of an encoding's labels.
    pub(super) fn name(&self) -> &str {
        let Some(label) = self.label() else { return UNNAMED };
        legacy_encoding(Some(label)).map_or(label, |encoding| encoding.name())
    }

    /// Whether a result is what this choice would give.
    pub(super) fn fits(&self, read_as: &str) -> bool {
        read_as.is_empty() || read_as == self.name()
    }

    /// Makes the asset remember a choice that its result needed.
    pub(super) fn note_in(&self, record: &mut Record) {
        if self.own.is_some() && !record.read_as.is_empty() {
            record.encoding = self.name().to_owned();
        }
    }
}
