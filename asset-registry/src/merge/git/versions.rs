//! Brings the three files of a merge to one version, where this program has the migrations.

use crate::inherit::{Guide, Versions, instance_links, normalised, stamped};
use crate::metadata::Shape;
use crate::store::header::put_in_order;
use crate::{Registry, Value};

/// What a file inherits is not known here, so an override may miss a migration. That is harmless in
/// the base, which is only compared, so the other two are migrated only if they inherit nothing.
pub(super) fn align(base: &mut Value, sides: [&mut Value; 2]) {
    let is_aligned = sides.iter().all(|it| it["versions"] == base["versions"]);
    let Some(registry) = (!is_aligned).then(|| Registry::current().ok()).flatten() else { return };
    let is_whole = |file: &Value| {
        ["prototype", "import", "data_file"].iter().all(|key| file[*key].is_null())
            && instance_links(&file["data"]).0.is_empty()
    };
    let mut sides = sides.map(|it| (migrated(it, &registry), it));
    if sides.iter().all(|(new, old)| new.is_none() || is_whole(old)) {
        sides.iter_mut().for_each(|(new, old)| new.take().into_iter().for_each(|it| **old = it));
        migrated(base, &registry).into_iter().for_each(|it| *base = it);
    }
}

/// `None` if it needs no migration, or cannot have it here.
fn migrated(file: &Value, registry: &Registry) -> Option<Value> {
    let info = registry.find(file["type"].as_str()?)?;
    let shape = Shape::Named { name: info.name.clone() };
    let (guide, versions) =
        (Guide::new(registry, &shape), Versions::read(&file["versions"], registry).ok()?);
    let inherited = info.default.as_ref().filter(|_| !file["prototype"].is_null());
    let data = normalised(file.get("data")?, inherited, guide, Some(&versions)).ok()?;
    (versions.has_migrated() && versions.blocked_by().is_none()).then_some(())?;
    let mut new = file.as_object()?.clone();
    put_in_order(&mut new, "versions", stamped(&file["versions"], Some(&data), inherited, guide));
    put_in_order(&mut new, "data", Some(data));
    Some(new.into())
}
