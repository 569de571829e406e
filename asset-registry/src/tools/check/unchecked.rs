//! What `check` cannot look at, which it says once for each type or field.

use std::collections::{BTreeMap, BTreeSet};

use crate::inherit::walk_deep;
use crate::metadata::{FieldInfo, TypeInfo};
use crate::resolve::{Resolved, Resolver};
use crate::{Error, ErrorKind, FieldPath, Problem, Step};

/// By message, each with the first place that it holds for.
#[derive(Default)]
pub(crate) struct Unchecked(BTreeMap<String, Problem>);

impl Unchecked {
    pub(crate) fn into_problems(self) -> impl Iterator<Item = Problem> {
        self.0.into_values()
    }
}

pub(crate) fn note_unchecked(resolver: &Resolver, asset: &Resolved, found: &mut Unchecked) {
    let Some(own) = asset.layers.own.as_ref().filter(|_| resolver.may_hide_anything(asset)) else {
        return;
    };
    let mut note = |path: &[Step], message: String| {
        let problem = |message: &String| {
            Problem::warning(
                resolver.locate(Error::new(ErrorKind::UnknownType, message).under(path), asset),
            )
        };
        found.0.entry(message).or_insert_with_key(problem);
    };
    // The registered types around the place, each with the length of its path.
    let mut owners: Vec<(usize, String)> = Vec::new();
    walk_deep(own, asset.layers.inherited.as_ref(), asset.guide(&resolver.registry), &mut |node| {
        if !node.guide.is_traced {
            owners.retain(|(depth, _)| *depth < node.path.len());
        }
        for info in node.types().filter(|info| !info.is_inner() && !node.guide.is_traced) {
            owners.push((node.path.len(), info.name.clone()));
            if let Some(message) =
                unlinked_code(info).filter(|_| !resolver.registry.is_linked(&info.name))
            {
                note(node.path, message);
            }
        }
        if let Some((depth, owner)) = owners.last().filter(|_| node.guide.is_untraced(&node.tags)) {
            let field: FieldPath = node.path[*depth..].iter().take(1).cloned().collect();
            let place = if field.is_empty() { owner.clone() } else { format!("{owner}.{field}") };
            let more = if resolver.registry.is_linked(owner) {
                ""
            } else {
                ", its values, the ids that are written as plain text"
            };
            note(
                node.path,
                format!(
                    "the serde code of `{place}` does not show its shape, so unknown keys in it{more} and the types that its references lead to go unchecked"
                ),
            );
        }
        true
    });
}

/// What only the linked type could say about a value.
fn unlinked_code(info: &TypeInfo) -> Option<String> {
    let of_fields = |what: &str, has_it: fn(&&FieldInfo) -> bool| {
        let names: BTreeSet<&str> =
            info.all_fields().filter(has_it).map(|field| &*field.name).collect();
        (!names.is_empty()).then(|| format!("{what} of `{}`", Vec::from_iter(names).join("`, `")))
    };
    let lacking = [
        info.has_validation.then(|| "its validation".to_owned()),
        of_fields("the validation", |field| field.has_validation),
        (info.is_converted || info.traced.is_some()).then(|| "its serde code".to_owned()),
        of_fields("the serde code", |field| field.traced.is_some()),
    ];
    let lacking: Vec<String> = lacking.into_iter().flatten().collect();
    (!lacking.is_empty()).then(|| {
        format!(
            "`{}` is not linked into this program, so {} could not run; use the game's own binary",
            info.name,
            lacking.join(" and ")
        )
    })
}
