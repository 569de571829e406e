//! Whether the database, the loader and the packer grow faster than the content.
//!
//! Each job is a process of its own, under a cap on its memory.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use asset_registry::pack::PackOptions;
use asset_registry::prelude::*;
use asset_registry::resources::Resources;
use asset_registry::{Build, NewAsset};
use nix::sys::resource::{Resource, setrlimit};

use crate::Outcome;
use crate::database::FAMILY;
use crate::report::peak_mib;

pub const TRIAL: &str = "--scale-trial";
const CAP: u64 = 8 << 30;
const BATCH: usize = 100_000;

#[derive(Asset, Clone, Default)]
#[asset(build = "compile")]
struct Crate {
    price: u32,
    mass: f32,
    label: String,
    #[asset(load = "preload")]
    holds: Option<AssetRef<Crate>>,
}

impl Crate {
    fn compile(&mut self, _: &Build) -> Result<(), String> {
        self.mass = self.mass.round();
        Ok(())
    }
}

type Job = fn(usize) -> Outcome;

/// In this order, since later jobs read what earlier ones wrote.
const JOBS: [(&str, Job); 11] = [
    ("Add and save, 100,000 at a time", add),
    ("Open", |_| Ok(Database::open("content").map(drop)?)),
    ("Rename one and save", |_| {
        let mut database = Database::open("content")?;
        Ok(database.rename(id(0), "Renamed").and_then(|()| database.save())?)
    }),
    ("Sync", |_| Ok(Database::open("content")?.sync()?)),
    ("Find the unused", |count| expect(Database::open("content")?.unused().len() >= count)),
    ("Check", |_| expect(Database::open("content")?.check().is_empty())),
    ("Remove one in 100, and check", remove_and_check),
    ("Load all, and ask for one missing id in 100", |count| load("content", count)),
    ("Pack, with a build step", |_| {
        Ok(Database::open("content")?.pack("game.pack", &PackOptions::default()).map(drop)?)
    }),
    ("Load all from the pack, and those missing ids", |count| load("game.pack", count)),
    ("Check the pack", |_| expect(Database::open("game.pack")?.check().is_empty())),
];

fn id(number: usize) -> String {
    format!("crate-{number:07}")
}

fn expect(holds: bool) -> Outcome {
    if holds { Ok(()) } else { Err("the result is wrong".into()) }
}

/// The references form a tree, in which each asset but the first holds an earlier one.
fn add(count: usize) -> Outcome {
    for first in (0..count).step_by(BATCH) {
        let mut database = Database::open_or_create("content")?;
        for number in first..count.min(first + BATCH) {
            let new = NewAsset::named(&format!("Crate {number}")).id(id(number));
            match number % FAMILY {
                0 => {
                    let holds = (number > 0).then(|| AssetRef::new(id(number / 2)));
                    let label = format!("Number {number}");
                    database.add(Crate { price: 0, mass: number as f32 / 8.0, label, holds }, new)
                }
                rank => database.derive(id(number - rank), new),
            }?;
            database.set(id(number), "price", number)?;
        }
        database.save()?;
    }
    Ok(())
}

fn remove_and_check(count: usize) -> Outcome {
    let mut database = Database::open("content")?;
    database.remove_forced(&(2..count).step_by(100).map(id).collect::<Vec<_>>())?;
    expect(database.check().len() >= count / 200)
}

fn load(content: &str, count: usize) -> Outcome {
    let resources = Resources::new(Database::open(content)?);
    let progress = resources.load_group((0..count + count / 100).map(id)).wait();
    expect((progress.loaded, progress.failed) == (count, count / 100))
}

/// `counts` are two sizes to compare instead of the usual ones.
pub fn run(counts: &[String]) -> Outcome {
    let counts = match counts {
        [few, many] => [few.parse()?, many.parse()?],
        _ => [100_000, 1_000_000],
    };
    println!(
        "\n| | µs for each of {} | of {} | KiB for each of {0} | of {1} |",
        counts[0], counts[1]
    );
    println!("|---|---|---|---|---|");
    let folder = tempfile::tempdir()?;
    for (place, (name, _)) in JOBS.iter().enumerate() {
        let [few, many] = counts.map(|count| spawn(place, count, folder.path()));
        let (few, many) = (few?, many?);
        println!("| {name} | {:.1} | {:.1} | {:.2} | {:.2} |", few[0], many[0], few[1], many[1]);
    }
    Ok(())
}

/// The time and the peak memory for each asset.
fn spawn(job: usize, count: usize, folder: &Path) -> Outcome<[f64; 2]> {
    let folder = folder.join(count.to_string());
    fs::create_dir_all(&folder)?;
    let mut command = Command::new(std::env::current_exe()?);
    let output =
        command.args([TRIAL, &job.to_string(), &count.to_string()]).current_dir(folder).output()?;
    let figures: [f64; 2] = serde_json::from_slice(&output.stdout)
        .map_err(|_| format!("{}: {}", JOBS[job].0, String::from_utf8_lossy(&output.stderr)))?;
    Ok(figures.map(|it| it / count as f64))
}

pub fn trial(arguments: &[String]) -> Outcome {
    let [job, count] = arguments else { return Err("expected a job and a count".into()) };
    setrlimit(Resource::RLIMIT_DATA, CAP, CAP)?;
    let start = Instant::now();
    JOBS.get(job.parse::<usize>()?).ok_or("no such job")?.1(count.parse()?)?;
    println!("{:?}", [start.elapsed().as_secs_f64() * 1e6, peak_mib()? * 1024.0]);
    Ok(())
}
