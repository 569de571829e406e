//! Brings the three files of a merge to one version, where this program has the migrations.

use crate::inherit::{Guide, Versions, instance_links, normalised, stamped};
use crate::metadata::Shape;
use crate::store::header::put_in_order;
use crate::{Registry, Value};

/// Base, ours and theirs in today's versions and names. `None` unless that is needed and is sure to be right.
///
/// What a file inherits is not known here, so an override may be misread. That is harmless in the
/// base, which is only compared. The other two must inherit nothing, or be up to date already.
pub(super) fn aligned(files: [&Value; 3]) -> Option<[Value; 3]> {
    files.iter().any(|it| it["versions"] != files[0]["versions"]).then_some(())?;
    let registry = Registry::current().ok()?;
    let [base, ours, theirs] = files.map(|it| up_to_date(it, &registry));
    let (base, sides) = (base?, [ours?, theirs?]);
    let is_sure = |(new, old): (&Value, &&Value)| {
        let inherits = ["prototype", "import", "data_file"].iter().any(|key| !old[*key].is_null())
            || !instance_links(&old["data"]).0.is_empty();
        // A side that lacks one of the base's versions may hold old values that were not found.
        let mut versions = base["versions"].as_object().into_iter().flat_map(|it| it.iter());
        (!inherits || new == *old)
            && versions.all(|(name, it)| new["versions"].get(name) == Some(it))
    };
    let is_needed = base["versions"] != files[0]["versions"];
    (is_needed && sides.iter().zip(&files[1..]).all(is_sure)).then_some(())?;
    let [ours, theirs] = sides;
    Some([base, ours, theirs])
}

fn up_to_date(file: &Value, registry: &Registry) -> Option<Value> {
    let info = registry.find(file["type"].as_str()?)?;
    let shape = Shape::Named { name: info.name.clone() };
    let (guide, versions) =
        (Guide::new(registry, &shape), Versions::read(&file["versions"], registry).ok()?);
    let inherited = info.default.as_ref().filter(|_| !file["prototype"].is_null());
    let data = normalised(file.get("data")?, inherited, guide, Some(&versions)).ok()?;
    versions.blocked_by().is_none().then_some(())?;
    let mut new = file.as_object()?.clone();
    if versions.has_migrated() {
        put_in_order(
            &mut new,
            "versions",
            stamped(&file["versions"], Some(&data), inherited, guide),
        );
    }
    put_in_order(&mut new, "data", Some(data));
    Some(new.into())
}
