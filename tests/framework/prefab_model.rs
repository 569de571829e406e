//! Random changes of structure, beside a model in which an override belongs to a child and not to its path.

use std::collections::BTreeMap;

use asset_registry::{Database, Entity, FieldPath};
use fastrand::Rng;

use crate::entities::Lantern;
use crate::project::{Project, json, lines, registry};
use crate::restructuring::entity;

/// Each is made from the one before, and has the street at this path.
const LEVELS: [(&str, &str); 4] = [
    ("street", ""),
    ("avenue", ""),
    ("town", "children.main"),
    ("land", "children.town.children.main"),
];
const LAMPS: [(&str, u32); 2] = [("lamp", 1), ("big-lamp", 9)];

#[derive(Clone)]
struct Child {
    names: Vec<String>,
    range: u32,
    is_instance: bool,
    /// What each level sets the lumens to.
    lumens: [Option<u32>; 4],
}

fn path(level: usize, names: &[String]) -> FieldPath {
    names.iter().fold(LEVELS[level].1.parse().unwrap(), |path: FieldPath, name| {
        path.join("children").join(&**name)
    })
}

fn step(db: &mut Database, model: &mut Vec<Child>, random: &mut Rng, number: usize) {
    let chosen = random.usize(..model.len());
    let names = model[chosen].names.clone();
    let child = path(0, &names);
    let moved = |model: &[Child], to: &FieldPath| -> Vec<Child> {
        let to: Vec<String> =
            to.steps().iter().skip(1).step_by(2).map(|step| step.text().to_owned()).collect();
        let below = model.iter().filter(|child| child.names.starts_with(&names));
        below
            .map(|child| Child {
                names: [&to, &child.names[names.len()..]].concat(),
                ..child.clone()
            })
            .collect()
    };
    let relocate = |model: &mut Vec<Child>, to: &FieldPath| {
        let new = moved(model, to);
        model.retain(|child| !child.names.starts_with(&names));
        model.extend(new);
    };
    let done = match random.u8(..8) {
        // Few names, so that old ones come back.
        0 => db
            .rename_child("street", &child, &format!("n{}", random.u8(..4)))
            .inspect(|done| relocate(model, &done.path)),
        1 => {
            let parent = random
                .choice(&*model)
                .filter(|_| random.bool())
                .map_or(&[][..], |parent| &parent.names);
            db.move_child("street", &child, path(0, parent))
                .inspect(|done| relocate(model, &done.path))
        }
        2 if model.len() < 8 => db
            .duplicate_child("street", &child)
            .inspect(|done| model.extend(moved(&model.clone(), &done.path))),
        3 if model[chosen].is_instance => {
            let (lamp, range) = random.choice(LAMPS).unwrap();
            model[chosen].range = range;
            Ok(db.replace_child("street", &child, lamp).unwrap())
        }
        4 if model[chosen].is_instance && random.bool() => {
            model[chosen].is_instance = false;
            model[chosen].lumens[0].get_or_insert(1);
            Ok(db.unpack_child("street", &child).unwrap())
        }
        _ => {
            let level = random.usize(..LEVELS.len());
            let lumens = if random.bool() { 1 } else { number as u32 };
            model[chosen].lumens[level] = Some(lumens);
            let field = path(level, &names).join("components").join("Lantern").join("lumens");
            return db.set(LEVELS[level].0, &field, lumens).unwrap();
        }
    };
    match done {
        Ok(done) => assert_eq!(lines(done.warnings), ""),
        Err(error) => assert!(
            ["no other has", "into itself"].iter().any(|cause| error.message().contains(cause)),
            "{error}"
        ),
    }
}

fn gather(entity: &Entity, names: Vec<String>, found: &mut BTreeMap<Vec<String>, (u32, u32)>) {
    found.extend(
        entity.find::<Lantern>().map(|lantern| (names.clone(), (lantern.lumens, lantern.range))),
    );
    for (name, child) in entity.children() {
        gather(child, [&names[..], &[name.to_owned()]].concat(), found);
    }
}

fn assert_agrees(db: &Database, model: &[Child], context: &str) {
    for (level, (id, _)) in LEVELS.into_iter().enumerate() {
        let root = db.get::<Entity>(id).unwrap();
        let way = path(level, &[]);
        let street = way
            .steps()
            .iter()
            .skip(1)
            .step_by(2)
            .fold(&*root, |entity, name| entity.child(name.text()).unwrap());
        let mut found = BTreeMap::new();
        gather(street, Vec::new(), &mut found);
        let values = |child: &Child| {
            (
                child.names.clone(),
                (
                    child.lumens[..=level].iter().rev().flatten().next().copied().unwrap_or(1),
                    child.range,
                ),
            )
        };
        assert_eq!(found, model.iter().map(values).collect(), "{id} at {context}");

        let overrides = db.overrides(id).unwrap();
        let count =
            overrides.iter().filter(|found| found.path.to_string().contains(".Lantern.")).count();
        let expected = model
            .iter()
            .filter(|child| child.lumens[level].is_some() && (level > 0 || child.is_instance));
        assert_eq!(count, expected.count(), "{id} at {context}: {overrides:?}");
    }
}

#[test]
fn no_override_is_lost_or_invented() {
    for seed in 0..6 {
        let project = Project::new(registry![Lantern]);
        entity(&project, "lamp", r#"{"components": {"Lantern": {"lumens": 1, "range": 1}}}"#);
        project.asset(
            "big-lamp",
            r#""prototype": "lamp", "data": {"components": {"Lantern": {"range": 9}}}"#,
        );
        entity(&project, "street", "{}");
        project.asset("avenue", r#""prototype": "street", "data": {}"#);
        entity(&project, "town", r#"{"children": {"main": {"$prototype": "avenue"}}}"#);
        entity(&project, "land", r#"{"children": {"town": {"$prototype": "town"}}}"#);
        let mut db = project.open();
        let mut model = Vec::new();
        for name in ["n0", "n1", "n2"] {
            db.set("street", format!("children.{name}"), json(r#"{"$prototype": "lamp"}"#))
                .unwrap();
            model.push(Child {
                names: vec![name.to_owned()],
                range: 1,
                is_instance: true,
                lumens: [None; 4],
            });
        }
        let mut random = Rng::with_seed(seed);
        for number in 0..50 {
            step(&mut db, &mut model, &mut random, number);
            if number % 10 == 9 {
                db.save().unwrap();
                db = project.open();
            }
            assert_agrees(&db, &model, &format!("seed {seed}, step {number}"));
        }
    }
}
