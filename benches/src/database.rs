//! The rows that need a project on disk. The floor does the same job without a database.

use std::collections::BTreeMap;
use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use asset_registry::{Database, Search, Value, reflect};

use crate::Outcome;
use crate::report::Peer::{Floor, Ours};
use crate::report::{median, row};
use crate::timing::{contender, milliseconds, race};
use crate::workload::ours::{Car, sample};

const OPENINGS: usize = 11;
/// One asset in this many is a root, and the others derive from it.
pub const FAMILY: usize = 4;

pub fn run() -> Outcome {
    for (count, label) in [(10_000, "10,000"), (100_000, "100,000")] {
        let folder = tempfile::tempdir()?;
        fill(folder.path(), count, FAMILY)?;
        open(folder.path(), count, label)?;
        edit(folder.path(), label)?;
        instantiate(folder.path(), count, label)?;
    }
    Ok(())
}

pub fn id(number: usize) -> String {
    format!("car-{number:06}")
}

/// One asset in `family` is a root.
pub fn fill(root: &Path, count: usize, family: usize) -> Outcome {
    Database::open_or_create(root)?;
    for number in 0..count {
        let (kind, data) = match number % family {
            0 => {
                // Equal assets would flatter compression.
                let mass = 800.0 + (number * 7919 % 100_003) as f32 / 8.0;
                let own =
                    Car { price: number as u32, mass, name: format!("Car {number}"), ..sample() };
                (("type", "Car".into()), reflect::to_value(&own)?)
            }
            rank => {
                (("prototype", id(number - rank).into()), Value::object([("price", number.into())]))
            }
        };
        let (name, group) = (format!("Car {number}").into(), "Vehicles".into());
        let file =
            [("id", id(number).into()), kind, ("name", name), ("group", group), ("data", data)];
        let path = root.join(format!("main/assets/{}.asset.json", id(number)));
        fs::write(path, format!("{:#}\n", Value::object(file)))?;
    }
    Ok(Database::open(root)?.sync()?)
}

/// The least that an index can be: a file for each id.
#[derive(serde::Deserialize)]
struct Manifest {
    assets: Vec<Row>,
}

#[derive(serde::Deserialize)]
struct Row {
    id: String,
    file: String,
}

fn list_and_parse(root: &Path) -> Outcome<(Vec<std::ffi::OsString>, Manifest)> {
    let names = fs::read_dir(root.join("main/assets"))?.map(|entry| Ok(entry?.file_name()));
    let manifest =
        serde_json::from_str(&fs::read_to_string(root.join("main/main.manifest.json"))?)?;
    Ok((names.collect::<Outcome<_>>()?, manifest))
}

fn open(root: &Path, count: usize, label: &str) -> Outcome {
    let (names, Manifest { assets }) = list_and_parse(root)?;
    assert!(names.len() == count && assets.iter().all(|row| row.file.starts_with(&row.id)));
    assert_eq!(Database::open(root)?.search(&Search::all()).len(), count);
    let (mut ours, mut floor) = (Vec::new(), Vec::new());
    for _ in 0..OPENINGS {
        ours.push(milliseconds(|| Ok(Database::open(root)?))?);
        floor.push(milliseconds(|| list_and_parse(root))?);
    }
    let results = [(Ours, median(ours)), (Floor, median(floor))];
    row(&format!("Open {label} assets (ms)"), &results, &[(Floor, 2.0)]);
    Ok(())
}

fn times_of_change(folder: &Path, times: &mut BTreeMap<PathBuf, SystemTime>) -> Outcome {
    for entry in fs::read_dir(folder)? {
        let (path, facts) = entry.and_then(|entry| Ok((entry.path(), entry.metadata()?)))?;
        if facts.is_dir() {
            times_of_change(&path, times)?;
        } else {
            times.insert(path, facts.modified()?);
        }
    }
    Ok(())
}

/// Edits a root that others inherit from. A new name is in the manifest too, and a new value is not.
fn edit(root: &Path, label: &str) -> Outcome {
    let mut database = Database::open(root)?;
    for (what, is_rename) in [("value", false), ("name", true)] {
        let (mut before, mut after) = Default::default();
        times_of_change(root, &mut before)?;
        let time = milliseconds(|| {
            match is_rename {
                true => database.rename(id(0), "Renamed")?,
                false => database.set(id(0), "mass", 950.0)?,
            }
            Ok(database.save()?)
        })?;
        times_of_change(root, &mut after)?;
        let written = after.iter().filter(|(path, time)| before.get(*path) != Some(time)).count();
        let results = [(Ours, written as f64), (Floor, if is_rename { 2.0 } else { 1.0 })];
        row(&format!("Files written for one {what}, of {label}"), &results, &[(Floor, 1.0)]);
        row("That edit and its save (ms)", &[(Ours, time)], &[]);
    }
    Ok(())
}

fn instantiate(root: &Path, count: usize, label: &str) -> Outcome {
    let database = Database::open(root)?;
    (0..count).try_for_each(|number| database.get::<Car>(id(number)).map(drop))?;
    let (derived, price) = (id(count - 1), count as u32 - 1);
    let plain = Car { price, ..Car::clone(&*database.get(id(count - FAMILY))?) };
    assert_eq!(*database.instantiate::<Car>(&derived)?, plain);
    let results = race(&[
        contender(Ours, || database.instantiate::<Car>(black_box(&derived)).unwrap()),
        contender(Floor, || black_box(&plain).clone()),
    ]);
    row(&format!("Instantiate by id, of {label} (ns)"), &results, &[(Floor, 1.5)]);
    Ok(())
}
