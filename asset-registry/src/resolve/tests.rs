//! The resolver, on files in memory and without types.

use super::*;
use crate::content::tests::{open, write};
use crate::source::Memory;
use crate::{ErrorKind, Value};

/// Each asset is its id and its other keys.
fn resolver(assets: &[(&str, &str)]) -> Resolver {
    let memory = Memory::new().unwrap();
    for (id, rest) in assets {
        write(&memory, &format!("assets/{id}.json"), Some(&format!("{{'id': '{id}', {rest}}}")));
    }
    Resolver::pinned(Arc::clone(open(&memory).snapshot()))
}

fn json(text: &str) -> Value {
    text.replace('\'', "\"").parse().unwrap()
}

#[test]
fn of_several_prototypes_the_first_wins_and_a_shared_ancestor_applies_once() {
    let resolver = resolver(&[
        ("root", "'type': 'T', 'data': {'x': 0, 'y': 0, 'deep': {'a': 0, 'b': 0}}"),
        ("left", "'prototype': 'root', 'data': {'x': 1, 'deep': {'a': 1}}"),
        ("right", "'prototype': 'root', 'data': {'x': 2, 'y': 2, 'deep': {'$remove': ['b']}}"),
        ("both", "'prototype': ['left', 'right'], 'data': {'z': 3}"),
    ]);
    let both = resolver.resolve("both").unwrap();
    assert_eq!(
        (&both.data, both.ancestor_count),
        (&json("{'x': 1, 'y': 2, 'deep': {'a': 1}, 'z': 3}"), 3)
    );
    assert_eq!(resolver.resolve("root").unwrap().data["deep"], json("{'a': 0, 'b': 0}"));
    assert!(Arc::ptr_eq(&both.parents[0].parents[0], &both.parents[1].parents[0]));
}

#[test]
fn a_missing_prototype_fails_an_asset_and_that_of_an_instance_does_not() {
    let resolver = resolver(&[
        ("orphan", "'prototype': 'gone'"),
        ("lenient", "'type': 'T', 'data': {'part': {'$prototype': 'gone', 'x': 1}}"),
        ("broken", "'type': 'T', 'data': {'part': {'$prototype': 'orphan'}}"),
        ("a", "'prototype': 'b'"),
        ("b", "'type': 'T', 'data': {'part': {'$prototype': 'a'}}"),
    ]);
    let kind = |id| resolver.resolve(id).err().map(|error| error.kind());
    assert_eq!(
        ["orphan", "lenient", "a"].map(kind),
        [Some(ErrorKind::NotFound), None, Some(ErrorKind::Cycle)]
    );
    let is_broken = |id| resolver.resolve(id).unwrap().broken_instance.is_some();
    assert_eq!(["lenient", "broken"].map(is_broken), [false, true]);
}

#[test]
fn outdating_an_asset_forgets_its_descendants_and_nothing_else() {
    let mut resolver = resolver(&[
        ("root", "'type': 'T'"),
        ("child", "'prototype': 'root'"),
        ("scene", "'type': 'T', 'data': {'part': {'$prototype': 'child'}}"),
        ("sibling", "'prototype': 'root'"),
    ]);
    ["scene", "sibling"].iter().for_each(|id| drop(resolver.resolve(id)));
    resolver.cache.outdate(&"child".into());
    let is_cached = |id| resolver.cache.get(id).is_some();
    assert_eq!(["root", "child", "scene", "sibling"].map(is_cached), [true, false, false, true]);
}

#[test]
fn eviction_bounds_the_cache_and_leaves_room_for_a_long_chain() {
    let ids: Vec<String> = (0..900).map(|number| format!("a{number}")).collect();
    let most_cached = |rests: Vec<String>| {
        let assets: Vec<(&str, &str)> =
            ids.iter().zip(&rests).map(|(id, rest)| (&**id, &**rest)).collect();
        let mut resolver = resolver(&assets);
        let count_after = |id: &String| {
            resolver.evict_if_full();
            resolver.resolve(id).unwrap();
            resolver.cache.assets().count()
        };
        ids.iter().map(count_after).max().unwrap()
    };
    assert!(most_cached(vec!["'type': 'T'".into(); 900]) < 300);
    let chain = ids.iter().map(|id| format!("'prototype': '{id}'"));
    assert_eq!(most_cached(["'type': 'T'".into()].into_iter().chain(chain).collect()), 900);
}
