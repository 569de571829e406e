//! Seeded properties of the merge, on files that the database's own edits have written.

use std::collections::BTreeMap;

use asset_registry::merge::Side;
use asset_registry::{Database, Value};
use fastrand::Rng;

use crate::garage::{Coupe, Hub, Motor, garage};
use crate::merging::{keeping, merge};
use crate::project::{Project, json};

fn edit(db: &mut Database, id: &str, rng: &mut Rng) {
    let (number, corner) = (rng.u8(1..4), ["rear", "front left", "a", "b"][rng.usize(..4)]);
    if rng.u8(..5) == 0 {
        let paths = [
            "mass",
            "motor",
            "extras.a",
            "extras.b",
            "hubs.rear.radius",
            "hubs.rear",
            "hubs.a",
            "spare",
        ];
        return drop(db.revert(id, paths[rng.usize(..paths.len())]));
    }
    let change = |car: &mut Coupe| {
        let (place, size) =
            (car.hubs.iter().position(|hub| hub.corner == corner), f32::from(number) / 4.0);
        let hub = Hub { corner: corner.into(), radius: size, width: 0.5 };
        match (rng.u8(..12), place, &mut car.motor) {
            (0, ..) => car.mass = number.into(),
            (1, ..) => drop(car.extras.insert(corner.into(), number.into())),
            (2, ..) => drop(car.extras.remove(corner)),
            (3, Some(place), _) => car.hubs[place].radius = size,
            (4, Some(place), _) => car.hubs[place].width = size,
            (5, Some(place), _) => drop(car.hubs.remove(place)),
            (3..=5, None, _) => car.hubs.push(hub),
            (6, ..) => car.hubs.reverse(),
            (7, _, Motor::Petrol { power, .. }) => *power = number.into(),
            (8, _, Motor::Petrol { litres, .. }) => *litres = size,
            (7..=9, ..) => {
                car.motor =
                    [Motor::Pedals, Motor::Petrol { power: 1, litres: 1.0 }][rng.usize(..2)].clone()
            }
            (10, ..) => car.spare = rng.bool().then_some(hub),
            _ => car.gears.push(size),
        }
    };
    db.edit(id, change).unwrap();
}

/// The asset's file after some edits of `from`, with a comment on some line.
fn branch(project: &Project, id: &str, from: &str, rng: &mut Rng) -> String {
    project.write(id, from);
    let mut db = project.open();
    (0..rng.usize(1..4)).for_each(|_| edit(&mut db, id, rng));
    db.save().unwrap();
    let mut lines: Vec<String> = project.read(id).lines().map(str::to_owned).collect();
    let place = rng.usize(..lines.len());
    let note = format!("// note {}", rng.u64(..));
    if rng.bool() {
        lines.insert(place, note)
    } else {
        lines[place] += &note
    }
    lines.join("\n") + "\n"
}

/// Every plain value by its path, with keyed items by key and each removal as a value of its own.
fn facts(value: &Value, path: &str, found: &mut BTreeMap<String, String>) {
    let Some(object) = value.as_object() else {
        return drop(found.insert(path.into(), value.to_string()));
    };
    for (key, inner) in object.iter() {
        let items = inner.as_list().unwrap_or_default().iter();
        match key.written() {
            "$items" => items.for_each(|item| {
                facts(item, &format!("{path}/{}", item["corner"].as_str().unwrap()), found)
            }),
            "$remove" => {
                found.extend(items.map(|name| {
                    (format!("{path}/{}/removed", name.as_str().unwrap()), String::new())
                }))
            }
            "$key" | "$patch" | "$order" | "corner" => {}
            "$variant" if object.iter().any(|(key, _)| key.written() == "$patch") => {}
            name => facts(inner, &format!("{path}/{name}"), found),
        }
    }
}

fn facts_of(file: &Value) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    facts(&file["data"], "", &mut found);
    found
}

#[test]
fn no_edit_vanishes_without_a_conflict_and_an_unchanged_side_gives_the_other() {
    let seeds = std::env::var("MERGE_SEEDS").map_or(150, |count| count.parse().unwrap());
    let (project, mut conflicted) = (garage(), 0);
    let originals = ["base", "rally"].map(|id| (id, project.read(id)));
    for seed in 0..seeds {
        let mut rng = Rng::with_seed(seed);
        originals.iter().for_each(|(id, text)| project.write(id, text));
        let (id, original) = &originals[seed as usize % 2];
        let base = branch(&project, id, original, &mut rng);
        let [ours, theirs] = [(); 2].map(|()| branch(&project, id, &base, &mut rng));

        // Laid out anew, so that it is the merge that answers and not a comparison of bytes.
        let same = json(&base).to_string();
        for texts in [[&*base, &same, &theirs], [&*base, &theirs, &same]] {
            let (merged, conflicts) = merge(texts);
            assert_eq!((json(&merged), conflicts), (json(&theirs), vec![]), "seed {seed}");
        }
        assert_eq!(merge([&base, &base, &theirs]).0, theirs);

        let (merged, conflicts) = merge([&base, &ours, &theirs]);
        let context = format!("seed {seed}\n{base}\n{ours}\n{theirs}\n{merged}");
        assert_eq!(conflicts.is_empty(), !merged.contains("<<<<<<<"), "{context}");
        assert_eq!(conflicts.is_empty(), merge([&base, &theirs, &ours]).1.is_empty(), "{context}");
        conflicted += u64::from(!conflicts.is_empty());
        let old = facts_of(&json(&base));
        for (side, text) in [(Side::Ours, &ours), (Side::Theirs, &theirs)] {
            // Whoever keeps their own side of each conflict has all their edits.
            let (own, kept) = (facts_of(&json(text)), facts_of(&keeping(side, &merged)));
            for path in own.keys().chain(old.keys()).filter(|path| own.get(*path) != old.get(*path))
            {
                assert_eq!(kept.get(path), own.get(path), "{side:?} {path} {context}");
            }
            let notes = text.split("// ").skip(1).filter_map(|rest| rest.lines().next());
            notes.for_each(|note| assert!(merged.contains(note), "{note} {context}"));
            project.write(id, keeping(side, &merged).to_string());
            let db = project.open();
            db.get::<Coupe>(id).unwrap();
            assert_eq!(db.problems(), [], "{context}");
        }
    }
    assert!((seeds / 20..seeds / 2).contains(&conflicted), "{conflicted}");
}
