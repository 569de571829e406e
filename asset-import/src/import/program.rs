//! Which version of a converter's program a result is from.

use asset_registry::{Result, Value};

use super::context::Context;
use crate::Importer;
use crate::digest::Digest;
use crate::outcome::Provenance;

/// Both are empty for an importer that needs no program.
#[derive(Default)]
pub(super) struct Program {
    pub(super) version: String,
    pub(super) cache_key: String,
}

fn team_name(importer: &Importer, source: Digest) -> String {
    format!("programs/{}", Digest::of(format!("{}\n{source}", importer.name())))
}

impl Program {
    /// Tells colleagues who lack the program which version of it has converted this source.
    pub(super) fn share(
        &self,
        context: &Context,
        importer: &Importer,
        source: Digest,
        provenance: Provenance,
    ) {
        if !self.version.is_empty() {
            let text = || Value::from(self.version.as_str()).to_string();
            context.store.share(&team_name(importer, source), text, provenance);
        }
    }

    pub(super) fn version_in_team(
        context: &Context,
        importer: &Importer,
        source: Digest,
    ) -> Option<String> {
        let version: Value =
            context.store.team_record(&team_name(importer, source))?.parse().ok()?;
        version.as_str().map(str::to_owned)
    }
}

#[cfg(not(feature = "converters"))]
impl Program {
    pub(super) fn of(
        _: &Context,
        _: &Importer,
        _: impl FnOnce() -> Option<String>,
    ) -> Result<Program> {
        Ok(Program::default())
    }
}

#[cfg(feature = "converters")]
impl Program {
    /// `stand_in` gives a version where the program is not installed, since a cache or the package may have its result.
    pub(super) fn of(
        context: &Context,
        importer: &Importer,
        stand_in: impl FnOnce() -> Option<String>,
    ) -> Result<Program> {
        let crate::formats::Reader::Program(converter) = importer.reader else {
            return Ok(Program::default());
        };
        let version = match context.versions.of(converter, &|| context.go_on()) {
            Err(missing) if missing.kind() == asset_registry::ErrorKind::NotFound => {
                stand_in().ok_or(missing)?
            }
            version => version?,
        };
        Ok(Program { cache_key: converter.cache_key(&version), version })
    }
}
