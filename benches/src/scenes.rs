//! One edit in a large scene, and a merge of it. Each trial is a process, as a command or a git driver is.

use std::fs;
use std::path::Path;
use std::process::Command;

use asset_registry::merge::{FileDiff, MergeOptions, diff_files, merge_files};
use asset_registry::prelude::*;
use asset_registry::{Entity, FieldPath, NewAsset, Value};

use crate::Outcome;
use crate::report::Peer::{Floor, Ours};
use crate::report::{header, median, peak_mib, row};
use crate::timing::milliseconds;

pub const TRIAL: &str = "--scene-trial";
const ROUNDS: usize = 7;
const SCENE: &str = "main/assets/level.asset.json";
const INSTANCES: usize = 20_000;
/// This many make a file of 13 MB.
const INSTANCES_TO_MERGE: usize = 56_000;

#[derive(Asset, Clone, Default)]
struct Placement {
    position: [f32; 3],
    rotation: [f32; 4],
    scale: [f32; 3],
}

#[derive(Asset, Clone, Default)]
struct Fighter {
    health: u32,
    speed: f32,
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Figures {
    milliseconds: f64,
    peak_mib: f64,
}

pub fn run() -> Outcome {
    header(&[Ours, Floor]);
    let folder = tempfile::tempdir()?;
    let root = folder.path();
    add_prefab(root)?;

    fs::write(root.join("base"), scene(INSTANCES, None))?;
    fs::write(root.join("theirs"), scene(INSTANCES, Some(INSTANCES / 2)))?;
    let mut sets = Vec::new();
    let mut diffs = Vec::new();
    for _ in 0..ROUNDS {
        fs::copy(root.join("base"), root.join(SCENE))?;
        Database::open(root)?.sync()?;
        sets.push(spawn("set", root)?.milliseconds);
        diffs.push(spawn("diff", root)?.milliseconds);
    }
    row(
        "`set` among 20,000 instances with its save, and `diff` (ms)",
        &[(Ours, median(sets)), (Floor, median(diffs))],
        &[(Floor, 1.0)],
    );

    fs::write(root.join("base"), scene(INSTANCES_TO_MERGE, None))?;
    fs::write(root.join("ours"), scene(INSTANCES_TO_MERGE, Some(1)))?;
    fs::write(root.join("theirs"), scene(INSTANCES_TO_MERGE, Some(INSTANCES_TO_MERGE / 2)))?;
    let size_mib = root.join("base").metadata()?.len() as f64 / f64::from(1 << 20);
    let merged = spawn("merge", root)?;
    row(
        "Peak memory of merging a scene, and its file (MiB)",
        &[(Ours, merged.peak_mib), (Floor, size_mib)],
        &[(Floor, 25.0)],
    );
    row("That merge (ms)", &[(Ours, merged.milliseconds)], &[]);
    Ok(())
}

fn add_prefab(root: &Path) -> Outcome {
    let mut database = Database::open_or_create(root)?;
    let mut weapon = Entity::new();
    weapon.attach(Placement::default());
    let mut orc = Entity::new();
    orc.attach(Placement::default());
    orc.attach(Fighter { health: 30, speed: 4.0 });
    orc.add_child("weapon", weapon);
    database.add(orc, NewAsset::named("Orc").id("orc"))?;
    Ok(database.save()?)
}

/// Each instance has a place and a health of its own. That of `wounded` is 1.
fn scene(count: usize, wounded: Option<usize>) -> String {
    let instance = |number: usize| {
        let position = [number as f64 * 0.25, 0.0, (number % 97) as f64 + 0.5].map(Value::from);
        let health = if wounded == Some(number) { 1 } else { 40 + number % 50 };
        let components = Value::object([
            ("Fighter", Value::object([("health", health.into())])),
            ("Placement", Value::object([("position", position.into_iter().collect())])),
        ]);
        Value::object([("$prototype", "orc".into()), ("components", components)])
    };
    let names: Vec<String> = (0..count).map(|number| format!("orc {number:05}")).collect();
    let children = names.iter().enumerate().map(|(number, name)| (&**name, instance(number)));
    let file = Value::object([
        ("id", "level".into()),
        ("type", "std.Entity".into()),
        ("data", Value::object([("children", Value::object(children))])),
    ]);
    format!("{file:#}\n")
}

fn spawn(job: &str, root: &Path) -> Outcome<Figures> {
    let output =
        Command::new(std::env::current_exe()?).args([TRIAL, job]).current_dir(root).output()?;
    serde_json::from_slice(&output.stdout)
        .map_err(|_| format!("{job}: {}", String::from_utf8_lossy(&output.stderr)).into())
}

pub fn trial(job: &str) -> Outcome {
    let milliseconds = milliseconds(|| match job {
        "set" => set(),
        "diff" => diff(),
        _ => merge(),
    })?;
    println!("{}", serde_json::to_string(&Figures { milliseconds, peak_mib: peak_mib()? })?);
    Ok(())
}

/// All that `asset set` does.
fn set() -> Outcome {
    let path: FieldPath = r#"children["orc 10000"].components.Fighter.health"#.parse()?;
    let mut database = Database::open(".")?;
    database.set("level", &path, 1)?;
    assert!(database.has_unsaved_changes());
    database.save()?;
    assert!(database.validate_at("level", &path).is_empty());
    Ok(())
}

fn diff() -> Outcome {
    let found = diff_files(Some(Path::new("base")), Some(Path::new("theirs")))?;
    assert!(matches!(found, FileDiff::Values(differences) if differences.len() == 1));
    Ok(())
}

fn merge() -> Outcome {
    let [base, ours, theirs] = ["base", "ours", "theirs"].map(Path::new);
    assert!(merge_files(base, ours, theirs, &MergeOptions::default())?.is_empty());
    Ok(())
}
