//! Which version of a converter's program a result is from.

use asset_registry::Result;

use super::context::Context;
use crate::Importer;

/// Both are empty for an importer that needs no program.
#[derive(Default)]
pub(super) struct Program {
    pub(super) version: String,
    pub(super) cache_key: String,
}

#[cfg(not(feature = "converters"))]
impl Program {
    pub(super) fn of(_: &Context, _: &Importer, _: Option<&str>) -> Result<Program> {
        Ok(Program::default())
    }
}

#[cfg(feature = "converters")]
impl Program {
    /// `recorded` stands in where the program is not installed, since the cache or the package may have its result.
    pub(super) fn of(
        context: &Context,
        importer: &Importer,
        recorded: Option<&str>,
    ) -> Result<Program> {
        let crate::formats::Reader::Program(converter) = importer.reader else {
            return Ok(Program::default());
        };
        let version = match (context.versions.of(converter, &|| context.go_on()), recorded) {
            (Err(missing), Some(recorded))
                if missing.kind() == asset_registry::ErrorKind::NotFound =>
            {
                recorded.to_owned()
            }
            (version, _) => version?,
        };
        Ok(Program { cache_key: converter.cache_key(&version), version })
    }
}
