//! Names each plain value of a prototype by a hash of its path and of the versions on the way.

use foldhash::HashMap;

use crate::inherit::{Guide, Route, completed, key_of, overlay};
use crate::resolve::origin::overrides_in;
use crate::resolve::typed::SeenAs;
use crate::resolve::{Resolved, Resolver};
use crate::{Error, ErrorKind, Key, Result, Step, Value};

/// How many steps of one path may go by an alias. Each doubles the names of all below it.
const MOST_ALIASED_STEPS: usize = 3;

/// `None` where two places have one hash.
type Places<'v> = HashMap<u32, Option<(Vec<Step>, &'v Value)>>;

struct Walk<'v> {
    path: Vec<Step>,
    found: Places<'v>,
}

impl<'v> Walk<'v> {
    fn visit(&mut self, value: &'v Value, guide: Guide<'_>, hash: u64, aliased_steps: usize) {
        let versions =
            guide.newtypes().chain(guide.type_info(value)).filter_map(|info| info.version);
        let hash = versions.fold(hash, |hash, version| mixed(hash, &version.to_le_bytes()));
        match value {
            Value::Object(object) => {
                let variant =
                    value.get(asset_core::__private::marker::VARIANT).and_then(Value::as_str);
                let hash = variant.map_or(hash, |name| mixed(hash, name.as_bytes()));
                for (key, inner) in object.iter() {
                    let inner_guide = guide.entry(value, key);
                    match key.text() {
                        Some(name) => {
                            self.below(name.into(), inner, inner_guide, hash, aliased_steps);
                            for alias in
                                guide.aliases_of(value, name).iter().filter(|_| aliased_steps > 0)
                            {
                                self.path.push(name.into());
                                self.visit(
                                    inner,
                                    inner_guide,
                                    mixed(hash, alias.as_bytes()),
                                    aliased_steps - 1,
                                );
                                self.path.pop();
                            }
                        }
                        None if crate::inherit::holds_data(key) => {
                            self.visit(inner, inner_guide, hash, aliased_steps)
                        }
                        None => {}
                    }
                }
            }
            Value::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    let key: Option<Key> = guide.bare().key.and_then(|field| key_of(item, field));
                    self.below(
                        key.as_ref().map_or(index.into(), Step::from),
                        item,
                        guide.item(index),
                        hash,
                        aliased_steps,
                    );
                }
            }
            _ => {
                let place = self.found.entry((hash ^ hash >> 32) as u32);
                place
                    .and_modify(|clash| *clash = None)
                    .or_insert_with(|| Some((self.path.clone(), value)));
            }
        }
    }

    fn below(
        &mut self,
        step: Step,
        value: &'v Value,
        guide: Guide<'_>,
        hash: u64,
        aliased_steps: usize,
    ) {
        let hash = mixed(hash, step.text().as_bytes());
        self.path.push(step);
        self.visit(value, guide, hash, aliased_steps);
        self.path.pop();
    }
}

/// The plain values that `layer` sets, if they are all that it does.
pub(crate) fn changed_places(
    resolver: &Resolver,
    source: &Resolved,
    layer: Option<&Value>,
) -> Option<Vec<(u32, Value)>> {
    let Some(layer) = layer else { return Some(Vec::new()) };
    let guide = source.guide(&resolver.registry);
    let outcome = |layer: &Value| {
        let data = completed(&overlay(Some(&source.data), layer, guide.bases)?, None, guide);
        let overrides = overrides_in(Some(layer), Some(&source.data), guide);
        let mut paths: Vec<String> =
            overrides.iter().map(|found| format!("{} {:?}", found.path, found.kind)).collect();
        paths.sort_unstable();
        Some((data, paths, overrides))
    };
    let ((data, paths, overrides), before) = (outcome(layer)?, source.complete(&resolver.registry));
    let old = places(&before, guide, 0);
    let mut changes = Vec::new();
    for (place, found) in places(&data, guide, 0) {
        let Some((path, value)) = found else { continue };
        let is_pinned = || overrides.iter().any(|found| found.path.steps() == path);
        if old.get(&place)?.as_ref()?.1 != value || is_pinned() {
            changes.push((place, value.clone()));
        }
    }
    changes.sort_unstable_by_key(|(place, _)| *place);
    let (data_again, paths_again, _) =
        outcome(&layer_of_places(resolver, source, &changes).ok()??)?;
    (data_again == data && paths_again == paths).then_some(changes)
}

pub(crate) fn layer_of_places(
    resolver: &Resolver,
    source: &Resolved,
    changes: &[(u32, Value)],
) -> Result<Option<Value>> {
    if changes.is_empty() {
        return Ok(None);
    }
    let before = source.complete(&resolver.registry);
    let bases = resolver.bases_for(&source.bases, &Value::Null, SeenAs::Data);
    let mut draft = source.draft(before.clone(), &resolver.registry, &bases);
    (draft.inherited, draft.layer) = (Some(&source.data), None);
    let known = places(&before, draft.guide, MOST_ALIASED_STEPS);
    for (place, value) in changes {
        let is_plain = value.as_object().is_none() && value.as_list().is_none();
        let (path, _) = known.get(place).and_then(Option::as_ref).filter(|_| is_plain).ok_or_else(|| {
            let message = "it changes a value that the prototype does not have, or has in another version; the types or the content differ from where it was encoded";
            Error::new(ErrorKind::Invalid, message)
        })?;
        let route = Route::find(&draft.seen, path, draft.guide, false)?.unwrapped(&draft.seen);
        draft.set(route.put(&draft.seen, value.clone()), &route, value);
    }
    Ok(draft.layer)
}

/// FNV-1a.
fn mixed(hash: u64, bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .chain(&[0xFF])
        .fold(hash, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3))
}

fn places<'v>(data: &'v Value, guide: Guide<'_>, aliased_steps: usize) -> Places<'v> {
    let mut walk = Walk { path: Vec::new(), found: Places::default() };
    walk.visit(data, guide, 0xcbf2_9ce4_8422_2325, aliased_steps);
    walk.found
}
