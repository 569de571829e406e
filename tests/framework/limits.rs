use asset_registry::ErrorKind;

use crate::database::{Crate, crates};
use crate::project::{Project, assert_mentions, registry};

#[test]
fn a_chain_of_a_thousand_ancestors_loads_and_a_longer_one_is_refused() {
    let project = crates();
    project.asset("0", r#""type": "Crate", "data": {"mass": 3}"#);
    (1..1100)
        .for_each(|at| project.asset(&at.to_string(), &format!(r#""prototype": "{}""#, at - 1)));
    let mut db = project.open();
    assert_eq!(db.data("1099").unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(db.get::<Crate>("1000").unwrap().mass, 3.0);
    assert_eq!(db.data("1001").unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(db.derive("1000", "x").unwrap_err().kind(), ErrorKind::Limit);
    db.set("0", "mass", 4).unwrap();
    assert_eq!(db.get::<Crate>("1000").unwrap().mass, 4.0);
}

fn nested(levels: usize, width: usize) -> Project {
    let project = Project::new(registry![]);
    project.asset("0", r#""type": "std.Entity""#);
    for level in 1..=levels {
        let children: Vec<_> =
            (0..width).map(|at| format!(r#""{at}": {{"$prototype": "{}"}}"#, level - 1)).collect();
        let data =
            format!(r#""type": "std.Entity", "data": {{"children": {{{}}}}}"#, children.join(","));
        project.asset(&level.to_string(), &data);
    }
    project
}

#[test]
fn instances_that_multiply_or_nest_without_end_are_refused() {
    assert_mentions(nested(30, 300).open().data("30").unwrap_err(), &["more than 20000000 values"]);
    let deep = nested(200, 1);
    assert_mentions(deep.open().data("200").unwrap_err(), &["128 levels"]);
    deep.open().get::<asset_registry::Entity>("30").unwrap();
}

#[test]
fn a_value_too_deep_for_a_file_is_not_stored() {
    let project = Project::new(registry![]);
    project.asset("a", r#""type": "Unknown""#);
    let mut db = project.open();
    for depth in [127, 1000] {
        let deep = (0..depth).fold(asset_registry::Value::Null, |inner, _| vec![inner].into());
        assert_mentions(db.set("a", "x", deep).unwrap_err(), &["128 levels"]);
    }
    assert!(!db.has_unsaved_changes());
}
