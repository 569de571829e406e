//! Random edits, undos, saves and reopenings, beside a plain model of what they should do.

use std::collections::BTreeMap;

use asset_registry::prelude::*;
use asset_registry::{Result, Search};
use fastrand::Rng;

use crate::project::{Project, id, registry};

#[derive(Asset, Clone, Default)]
struct Hero {
    level: u8,
    stats: Stats,
    perks: BTreeMap<String, u8>,
    #[asset(key = "name")]
    bag: Vec<Loot>,
}

#[derive(Asset, Clone, Default)]
struct Stats {
    wit: u8,
}

#[derive(Asset, Clone, Default)]
struct Loot {
    name: String,
    count: u8,
}

const IDS: [&str; 5] = ["a", "b", "c", "d", "e"];
const PATHS: [&str; 6] = ["level", "stats.wit", "perks.x", "perks.y", "bag.p", "bag.q"];

impl Hero {
    fn flat(&self) -> BTreeMap<String, u8> {
        let perks = self.perks.iter().map(|(name, rank)| (format!("perks.{name}"), *rank));
        let bag = self.bag.iter().map(|loot| (format!("bag.{}", loot.name), loot.count));
        [("level".into(), self.level), ("stats.wit".into(), self.stats.wit)]
            .into_iter()
            .chain(perks)
            .chain(bag)
            .collect()
    }

    fn put(&mut self, path: &str, value: Option<u8>) {
        match (path.split_once('.'), value) {
            (Some(("perks", name)), Some(rank)) => drop(self.perks.insert(name.into(), rank)),
            (Some(("perks", name)), None) => drop(self.perks.remove(name)),
            (Some(("bag", name)), Some(count)) => {
                match self.bag.iter_mut().find(|it| it.name == name) {
                    Some(loot) => loot.count = count,
                    None => self.bag.push(Loot { name: name.into(), count }),
                }
            }
            (Some(("bag", name)), None) => self.bag.retain(|loot| loot.name != name),
            (Some(_), _) => self.stats.wit = value.unwrap(),
            (None, _) => self.level = value.unwrap(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Own {
    Value(u8),
    /// Applies only while the item is inherited.
    Patch(u8),
    Removed,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Row {
    parent: Option<&'static str>,
    own: BTreeMap<String, Own>,
    name: String,
    is_excluded: bool,
    package: &'static str,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Model(BTreeMap<&'static str, Row>);

impl Model {
    fn values(&self, id: Option<&str>) -> BTreeMap<String, u8> {
        let Some(row) = id.map(|id| &self.0[id]) else { return BTreeMap::new() };
        let mut values = self.values(row.parent);
        for (path, own) in &row.own {
            match *own {
                Own::Patch(_) if !values.contains_key(path) => None,
                Own::Value(value) | Own::Patch(value) => values.insert(path.clone(), value),
                Own::Removed => values.remove(path),
            };
        }
        values
    }

    fn put(&mut self, id: &str, path: &str, value: Option<u8>, is_explicit: bool) {
        let [now, inherited] =
            [Some(id), self.0[id].parent].map(|id| self.values(id).get(path).copied());
        let own = &mut self.0.get_mut(id).unwrap().own;
        let is_whole = matches!(own.get(path), Some(Own::Value(_)))
            || inherited.is_none()
            || !path.starts_with("bag");
        match value {
            _ if value == now && !is_explicit => None,
            None if inherited.is_some() => own.insert(path.into(), Own::Removed),
            None => own.remove(path),
            Some(_) if now.is_none() && value == inherited && !is_explicit => own.remove(path),
            Some(value) => own
                .insert(path.into(), if is_whole { Own::Value(value) } else { Own::Patch(value) }),
        };
    }

    fn descends(&self, id: &str, from: &str) -> bool {
        id == from || self.0[id].parent.is_some_and(|parent| self.descends(parent, from))
    }

    fn assert_is(&self, db: &Database, context: &str) {
        let listed =
            [Search::all(), Search::all().excluded()].map(|search| db.search(&search)).concat();
        assert_eq!(listed.len(), self.0.len(), "{context}");
        for asset in listed {
            let row = &self.0[asset.id.as_str()];
            let parent = asset.prototypes.first().map(AssetId::as_str);
            assert_eq!(
                (parent, &asset.name, asset.is_excluded, &*asset.package),
                (row.parent, &row.name, row.is_excluded, row.package),
                "{context}"
            );
            assert_eq!(
                db.get::<Hero>(&asset.id).unwrap().flat(),
                self.values(Some(asset.id.as_str())),
                "{} at {context}",
                asset.id
            );
        }
    }
}

/// One edit on both sides. The model says whether it must succeed.
fn edit(db: &mut Database, model: &mut Model, random: &mut Rng) -> Result<()> {
    let [own, other] = [(); 2].map(|()| random.choice(IDS).unwrap());
    let (path, value) = (random.choice(PATHS).unwrap(), random.u8(..3));
    let Some(row) = model.0.get(own).cloned() else {
        let mut row = Row { name: own.into(), package: "main", ..Row::default() };
        match model.0.get(other) {
            None => {
                row.own = Hero::default().flat().into_keys().map(|it| (it, Own::Value(0))).collect()
            }
            Some(original) if value == 0 => {
                (row.parent, row.own) = (original.parent, original.own.clone())
            }
            Some(_) => row.parent = Some(other),
        }
        match model.0.contains_key(other) {
            false => db.add(Hero::default(), id(own))?,
            true if value == 0 => db.duplicate(other, id(own))?,
            true => db.derive(other, id(own))?,
        };
        model.0.insert(own, row);
        return Ok(());
    };
    let (exists, is_item) = (model.values(Some(own)).contains_key(path), path.starts_with("bag"));
    let leaf = if is_item { format!("{path}.count") } else { path.to_owned() };
    match random.u8(..14) {
        0..=2 if exists || !is_item => {
            model.put(own, path, Some(value), true);
            db.set(own, leaf, value)
        }
        0..=6 => {
            let value = Some(value).filter(|_| PATHS[..2].contains(&path) || random.u8(..3) > 0);
            model.put(own, path, value, false);
            db.edit(own, |hero: &mut Hero| hero.put(path, value))
        }
        7 | 8 if row.parent.is_some() && row.own.contains_key(path) => {
            model.0.get_mut(own).unwrap().own.remove(path);
            db.revert(own, path)
        }
        9 if !is_item
            && let Some((parent, Own::Value(value))) = row.parent.zip(row.own.get(path)) =>
        {
            model.put(parent, path, Some(*value), false);
            model.0.get_mut(own).unwrap().own.remove(path);
            db.push_up(own, path)
        }
        10 if model.0.contains_key(other) => {
            let is_loop = model.descends(other, own);
            assert_eq!(db.reparent(own, &[other]).is_err(), is_loop);
            model.0.get_mut(own).unwrap().parent = if is_loop { row.parent } else { Some(other) };
            Ok(())
        }
        11 => {
            let is_used = model.0.values().any(|it| it.parent == Some(own));
            assert_eq!(db.remove(&[own]).is_err(), is_used);
            model.0.retain(|id, _| is_used || *id != own);
            Ok(())
        }
        _ => {
            let new = Row {
                name: value.to_string(),
                is_excluded: random.bool(),
                package: random.choice(["main", "more"]).unwrap(),
                ..row
            };
            db.rename(own, &new.name)?;
            db.move_to_package(own, new.package)?;
            if new.is_excluded { db.exclude(own) } else { db.restore(own) }?;
            model.0.insert(own, new);
            Ok(())
        }
    }
}

#[test]
fn the_database_agrees_with_a_plain_model() {
    let seeds = std::env::var("MODEL_SEEDS").map_or(12, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let (project, mut random) = (Project::new(registry![Hero]), Rng::with_seed(seed));
        let mut db = project.open();
        db.create_package("more", "more").and_then(|()| db.save()).unwrap();
        db = project.open();
        let (mut model, mut saved, mut done, mut undone) =
            <(Model, Model, Vec<Model>, Vec<Model>)>::default();
        for step in 0..250 {
            let context = format!("seed {seed}, step {step}");
            match random.u8(..40) {
                0..=3 => assert_eq!(
                    db.undo().unwrap(),
                    done.pop().map(|old| undone.push(std::mem::replace(&mut model, old))).is_some()
                ),
                4..=6 => assert_eq!(
                    db.redo().unwrap(),
                    undone.pop().map(|new| done.push(std::mem::replace(&mut model, new))).is_some()
                ),
                7..=9 => {
                    db.save().unwrap();
                    saved = model.clone();
                    saved.assert_is(&project.open(), &context);
                }
                10 => {
                    (db, model, done, undone) =
                        (project.open(), saved.clone(), Vec::new(), Vec::new())
                }
                11 => db.reload().unwrap(),
                12 => {
                    let mut lost = model.clone();
                    let failing = |db: &mut Database| {
                        (0..3)
                            .try_for_each(|_| edit(db, &mut lost, &mut random))
                            .and_then(|()| db.data("none"))
                    };
                    db.transaction("", failing).unwrap_err();
                }
                _ => {
                    let before = model.clone();
                    db.transaction(&context, |db| edit(db, &mut model, &mut random))
                        .expect(&context);
                    let is_step = db.undo_label() == Some(&context);
                    assert!(is_step || before == model, "{context}");
                    if is_step {
                        done.push(before);
                        undone.clear();
                    }
                }
            }
            model.assert_is(&db, &context);
        }
    }
}
