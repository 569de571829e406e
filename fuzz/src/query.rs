//! Any query is refused or runs, and it prints as text that finds the same.

use asset_registry::{Database, Query, Search};

use crate::{garage, shown};

pub fn seeds() -> Vec<Vec<u8>> {
    let queries = [
        "type:Car mass>=950.5 -is:template",
        r#"(from:base or uses:"street") not overrides:* in:Cars package:main"#,
        r#"hubs.*.radius<1 label~"pl ain" has:Hub Hub.radius!=2 gears[0]=3.5"#,
        r#"saved:heavy ral overrides:hubs["rear"].radius motor=Petrol tows=base is:derived"#,
    ];
    queries.map(Vec::from).into()
}

pub fn run(input: &[u8]) {
    thread_local!(static PROJECT: (Database, tempfile::TempDir) = {
        let folder = garage::create();
        let mut db = garage::options().open(&folder).unwrap();
        db.save_search("heavy", Some(&"mass>950".parse().unwrap())).unwrap();
        (db, folder)
    });
    let Some(query) = str::from_utf8(input).ok().and_then(|it| shown(it.parse::<Query>())) else {
        return;
    };
    let found = |query: &Query| {
        let assets = PROJECT.with(|(db, _)| shown(db.query(query, &Search::all())))?.assets;
        Some(assets.into_iter().map(|asset| asset.id).collect::<Vec<_>>())
    };
    assert_eq!(found(&query.to_string().parse().unwrap()), found(&query));
}
