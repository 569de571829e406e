//! Settings that have had no effect yet, or never will.

use asset_registry::{AssetInfo, Database, Error, ErrorKind, Problem};

use super::building::is_writable;
use crate::formats::SETTINGS;
use crate::graph::stored::blamed;
use crate::rig::{is_rigged, project_faults};

pub(super) fn problems(database: &Database, assets: &[AssetInfo]) -> Vec<Problem> {
    let mut all: Vec<Problem> = project_faults(database).into_iter().map(Problem::error).collect();
    let can_rig = all.is_empty();
    let has_source = |id: &str| {
        assets
            .binary_search_by(|it| it.id.as_str().cmp(id))
            .is_ok_and(|it| assets[it].source.is_some())
    };
    for info @ AssetInfo { id, .. } in assets.iter().filter(|it| !it.is_template) {
        let warning = |message| {
            Problem::warning(blamed(database, id, Error::new(ErrorKind::Conflict, message)))
        };
        let sets_settings = || {
            database.overrides(id).is_ok_and(|all| {
                all.iter().any(|it| it.path.steps().first().is_some_and(|it| it.text() == SETTINGS))
            })
        };
        if info.source.is_none()
            && info.prototypes.iter().any(|it| has_source(it.as_str()))
            && sets_settings()
        {
            all.push(warning("its settings do nothing, because only its prototype has a source; duplicate that instead"));
        } else if can_rig
            && info.type_name == "std.DccAsset"
            && info.source.is_some()
            && is_writable(database, info)
            && database.data(id).is_ok()
        {
            match is_rigged(database, id) {
                Ok(true) => {}
                Ok(false) => all.push(warning(
                    "it has changed since it was rigged, or its rig has; run `asset reimport`",
                )),
                Err(error) => all.push(Problem::error(blamed(database, id, error))),
            }
        }
    }
    all
}
