//! Puts a set of packs in the order in which they must be layered.

use super::label::{Requirement, SINCE, compare_versions};
use super::{Pack, PackInfo};
use crate::{Error, ErrorKind, Result};

struct Member<'a> {
    pack: &'a Pack,
    info: PackInfo,
}

/// The packs, each after those that it requires or loads after, and otherwise as they were given.
///
/// An update comes straight after the pack that it updates. It is an error if a requirement is
/// missing or too old, if the packs form a loop, or if two have one name. A pack whose signature was
/// not checked cannot pass for an update of one whose signature was.
pub fn in_load_order(packs: impl IntoIterator<Item = Pack>) -> Result<Vec<Pack>> {
    let packs: Vec<Pack> = packs.into_iter().collect();
    let members = members_of(&packs);
    Error::unless_empty(members.iter().flat_map(|member| faults(member, &members)))?;
    let below: Vec<Vec<usize>> = members
        .iter()
        .map(|member| {
            (0..members.len()).filter(|other| member.loads_after(&members[*other])).collect()
        })
        .collect();
    let mut is_placed = vec![false; packs.len()];
    let mut order = Vec::new();
    while let Some(waiting) = is_placed.iter().position(|is_placed| !is_placed) {
        let is_ready = |number: &usize| {
            !is_placed[*number] && below[*number].iter().all(|other| is_placed[*other])
        };
        let next =
            (0..packs.len()).filter(is_ready).min_by_key(|number| !packs[*number].is_update());
        let next = next.ok_or_else(|| loop_error(&packs, &below, &is_placed, waiting))?;
        is_placed[next] = true;
        order.push(packs[next].clone());
    }
    Ok(order)
}

/// What each of these packs needs and does not find below itself.
pub(crate) fn unmet_in(layers: &[Pack]) -> Vec<Error> {
    let states_anything = |pack: &Pack| pack.is_update() || !pack.facts()["requires"].is_null();
    if !layers.iter().any(states_anything) {
        return Vec::new();
    }
    let members = members_of(layers);
    members
        .iter()
        .enumerate()
        .flat_map(|(level, member)| faults(member, &members[..level]))
        .collect()
}

fn members_of(packs: &[Pack]) -> Vec<Member<'_>> {
    packs.iter().map(|pack| Member { pack, info: pack.info() }).collect()
}

impl Member<'_> {
    fn is_namesake(&self, other: &Member<'_>) -> bool {
        !std::ptr::eq(self, other)
            && !self.info.name.is_empty()
            && self.info.name == other.info.name
    }

    /// Whether this is an update, and `other` gives the state that it was made against.
    fn updates(&self, other: &Member<'_>) -> bool {
        let since = &self.pack.facts()[SINCE];
        let is_that_version = since["version"]
            .as_str()
            .is_some_and(|version| compare_versions(version, &other.info.version).is_eq());
        since["hash"].as_str() == Some(&other.info.hash)
            || (self.is_namesake(other) && other.pack.is_update() && is_that_version)
    }

    fn loads_after(&self, other: &Member<'_>) -> bool {
        let required = self.info.requires.iter().map(|text| Requirement::parse(text).name);
        let mut names = required.chain(self.info.after.iter().map(String::as_str));
        self.updates(other) || names.any(|name| name == other.info.name)
    }
}

fn faults(member: &Member<'_>, others: &[Member<'_>]) -> Vec<Error> {
    let name = member.pack.shown_name();
    let mut found = Vec::new();
    let mut note =
        |kind, message: String| found.push(Error::new(kind, message).in_file(member.pack.path()));
    for text in &member.info.requires {
        let Requirement { name: wanted, least } = Requirement::parse(text);
        let versions = others
            .iter()
            .filter(|other| other.info.name == wanted)
            .map(|other| &*other.info.version);
        match versions.max_by(|left, right| compare_versions(left, right)) {
            None => {
                note(ErrorKind::NotFound, format!("`{name}` requires `{text}`, which is missing"))
            }
            Some(version)
                if least.is_some_and(|least| compare_versions(version, least).is_lt()) =>
            {
                note(
                    ErrorKind::Conflict,
                    format!("`{name}` requires `{text}`, but that has the version `{version}`"),
                );
            }
            Some(_) => {}
        }
    }
    if member.pack.is_update() && !others.iter().any(|other| member.updates(other)) {
        note(
            ErrorKind::NotFound,
            format!("`{name}` is an update, and the pack that it was made against is missing"),
        );
    }
    for other in others.iter().filter(|other| member.is_namesake(other) || member.updates(other)) {
        let file = other.pack.path().display();
        if other.pack.is_verified() && !member.pack.is_verified() {
            note(
                ErrorKind::Conflict,
                format!("it claims to be `{name}`, but unlike {file} it has no checked signature"),
            );
        } else if !member.pack.is_update() && !other.pack.is_update() {
            note(ErrorKind::Duplicate, format!("{file} is named `{name}` too; keep one"));
        }
    }
    found
}

/// Every pack that is not placed waits for another, so following those leads into a loop.
fn loop_error(packs: &[Pack], below: &[Vec<usize>], is_placed: &[bool], start: usize) -> Error {
    let mut way = vec![start];
    loop {
        let last = way[way.len() - 1];
        let next = below[last].iter().copied().find(|other| !is_placed[*other]).unwrap_or(last);
        if let Some(first) = way.iter().position(|known| *known == next) {
            let names: Vec<String> = way[first..]
                .iter()
                .chain([&next])
                .map(|number| packs[*number].shown_name())
                .collect();
            return Error::new(
                ErrorKind::Cycle,
                format!("each of these packs must load after the next: {}", names.join(" -> ")),
            );
        }
        way.push(next);
    }
}
