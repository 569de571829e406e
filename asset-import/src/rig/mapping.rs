//! Which graph each kind of object gets.

use std::collections::BTreeMap;

use asset_registry::__private::{hint, marker};
use asset_registry::{AssetId, Database, Error, ErrorKind, Result, reflect};

use crate::graph::plan::data_of;
use crate::media::DccAsset;

/// Each with the type of its graph's input `source`.
const KINDS: [(&str, &str); 7] = [
    ("animation", "std.DccAnimation"),
    ("camera", "std.DccCamera"),
    ("light", "std.DccLight"),
    ("material", "std.Material"),
    ("mesh", "std.Mesh"),
    ("skin", "std.DccSkin"),
    ("texture", "std.Bitmap"),
];

fn check(database: &Database, kind: &str, graph: &AssetId) -> Result<()> {
    let Some((_, wanted)) = KINDS.iter().find(|(own, _)| *own == kind) else {
        let message = format!("`{kind}` is no kind of object{}", hint(kind, &KINDS.map(|it| it.0)));
        return Err(Error::new(ErrorKind::Invalid, message));
    };
    let failed = |cause: &str| {
        Error::new(ErrorKind::Invalid, format!("the graph for each {kind} cannot be used: {cause}"))
    };
    let data = data_of(database, graph).map_err(|it| failed(it.message()))?;
    match data["inputs"]["source"].get(marker::TYPE).and_then(|it| it.as_str()) == Some(wanted) {
        true => Ok(()),
        false => Err(failed(&format!("`{graph}` needs an input `source` that is a `{wanted}`"))),
    }
}

/// What is wrong with the project's own choices.
pub(crate) fn project_faults(database: &Database) -> Vec<Error> {
    let fault = |(kind, graph): (String, AssetId)| {
        Some(check(database, &kind, &graph).err()?.under(&["rig".into(), kind.as_str().into()]))
    };
    let faults = database.rig_graphs().into_iter().filter_map(fault);
    faults.map(|it| it.in_file(&database.path().join("asset-project.json"))).collect()
}

/// The import's own choice comes first, then the project's, and then the built-in graph.
pub(super) fn graphs_for(
    database: &Database,
    scene: &DccAsset,
) -> Result<BTreeMap<&'static str, AssetId>> {
    let (project, own) = (database.rig_graphs(), reflect::to_value(&scene.settings.rig)?);
    let choose = |(kind, _): (&'static str, _)| {
        let chosen = own[kind].as_id().filter(|it| !it.is_empty()).or(project.get(kind)).cloned();
        let id = chosen.unwrap_or_else(|| format!("std.{kind}").into());
        check(database, kind, &id)
            .map(|()| (kind, id))
            .map_err(|it| it.under(&["settings", "rig", kind].map(Into::into)))
    };
    KINDS.into_iter().map(choose).collect()
}
