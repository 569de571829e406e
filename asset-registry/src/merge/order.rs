//! Merges the order of named members.

use foldhash::{HashMap, HashSet};

use super::{Side, Three};
use crate::{Key, Object};

pub(super) type Names<'a> = Three<Vec<&'a Key>>;

fn among<'a>(names: &[&'a Key], others: &[&Key]) -> Vec<&'a Key> {
    let others: HashSet<&&Key> = others.iter().collect();
    names.iter().filter(|name| others.contains(name)).copied().collect()
}

/// Whether the names that both lists have stand in another order.
pub(super) fn is_reordered(old: &[&Key], new: &[&Key]) -> bool {
    among(old, new) != among(new, old)
}

/// The side whose order holds, unless each has chosen an order of its own.
pub(super) fn leader(Three { base, ours, theirs }: &Names<'_>) -> Option<Side> {
    let common = among(&among(base, ours), theirs);
    match [ours, theirs].map(|side| is_reordered(&common, side)) {
        _ if !is_reordered(ours, theirs) => Some(Side::Ours),
        [true, false] => Some(Side::Ours),
        [false, true] => Some(Side::Theirs),
        _ => None,
    }
}

/// The names of both sides in the leader's order. Each that only the other has keeps its neighbour.
pub(super) fn interleaved<'a>(names: &Names<'a>, leader: Side) -> Vec<&'a Key> {
    let (lead, other) = leader.pick((&names.ours, &names.theirs), (&names.theirs, &names.ours));
    let leading: HashSet<&Key> = lead.iter().copied().collect();
    let (mut before, mut waiting) = (HashMap::<&Key, Vec<&Key>>::default(), Vec::new());
    for name in other {
        if leading.contains(name) {
            before.insert(name, std::mem::take(&mut waiting));
        } else {
            waiting.push(*name);
        }
    }
    let mut all = Vec::new();
    for name in lead {
        all.extend(before.remove(name).into_iter().flatten().chain([*name]));
    }
    all.extend(waiting);
    all
}

/// The members that neither side has dropped, of sets whose members have nothing but a name.
pub(super) fn merged_set(sets: Three<&Object>, leader: Side) -> Object {
    let member = |name: &Key| {
        let is_kept = *sets.map(|set| set.contains(name)).agreed()?;
        let value = sets.ours.get(name).or(sets.theirs.get(name)).filter(|_| is_kept)?;
        Some((name.clone(), value.clone()))
    };
    interleaved(&sets.map(|set| set.keys().collect()), leader)
        .into_iter()
        .filter_map(member)
        .collect()
}
