//! Loads every asset of a project, beside assets_manager and bevy_asset, all from the same files.
//!
//! Each trial is a process of its own, so that its peak memory is its own, and may open 256 files.

mod contenders;

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::Command;

use asset_registry::Database;
use asset_registry::pack::PackOptions;
use nix::sys::resource::{Resource, setrlimit};

use crate::Outcome;
use crate::database::{FAMILY, fill, id};
use crate::report::Peer::{self, *};
use crate::report::{header, median, peak_mib, row};

pub const TRIAL: &str = "--trial";
const ROUNDS: usize = 5;
const OPEN_FILES: u64 = 256;

/// What one trial measured.
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
struct Figures {
    open_ms: f64,
    load_ms: f64,
    get_ns: f64,
    peak_mib: f64,
    failed: f64,
}

pub fn run() -> Outcome {
    header(&Peer::LOADERS);
    for (count, label) in [(10_000, "10,000"), (100_000, "100,000")] {
        let folder = tempfile::tempdir()?;
        prepare(folder.path(), count)?;
        let names =
            ["floor", "loose", "pack", "derived", "derived-pack", "assets_manager", "zip", "bevy"];
        let mut trials = names.map(|_| Vec::new());
        for _ in 0..ROUNDS {
            for (name, figures) in names.iter().zip(&mut trials) {
                figures.push(spawn(name, folder.path(), count)?);
            }
        }
        let [floor, loose, pack, derived, derived_pack, manager, zip, bevy] =
            trials.map(|all: Vec<Figures>| {
                let of = |figure: fn(&Figures) -> f64| median(all.iter().map(figure).collect());
                let failed = all.iter().map(|it| it.failed).fold(0.0, f64::max);
                Figures {
                    open_ms: of(|it| it.open_ms),
                    load_ms: of(|it| it.load_ms),
                    get_ns: of(|it| it.get_ns),
                    peak_mib: of(|it| it.peak_mib),
                    failed,
                }
            });
        let all = [
            (Ours, loose),
            (Floor, floor),
            (AssetsManager, manager),
            (AssetsManagerZip, zip),
            (BevyAsset, bevy),
        ];
        let column = |figure: fn(&Figures) -> f64| all.map(|(peer, it)| (peer, figure(&it)));
        let whole = |it: Figures| it.open_ms + it.load_ms;
        let loose_times =
            [(Ours, loose), (Floor, floor), (AssetsManager, manager), (BevyAsset, bevy)]
                .map(|(peer, it)| (peer, it.load_ms));
        row(
            &format!("Load {label} loose files (ms)"),
            &loose_times,
            &[(Floor, 1.15), (AssetsManager, 1.0)],
        );
        let packed =
            [(Ours, whole(pack)), (AssetsManager, whole(manager)), (AssetsManagerZip, whole(zip))];
        row(
            &format!("Open a pack and load {label} (ms)"),
            &packed,
            &[(AssetsManager, 1.0 / 6.0), (AssetsManagerZip, 1.0)],
        );
        row(
            "Three in four derived, and none, loose (ms)",
            &[(Ours, derived.load_ms), (Floor, loose.load_ms)],
            &[(Floor, 1.3)],
        );
        row(
            "The same from a pack, with opening (ms)",
            &[(Ours, whole(derived_pack)), (Floor, whole(pack))],
            &[(Floor, 1.5)],
        );
        row("Peak memory, loose (MiB)", &column(|it| it.peak_mib), &[]);
        row("Peak memory, from a pack (MiB)", &[(Ours, pack.peak_mib)], &[]);
        row("Get by handle (ns)", &column(|it| it.get_ns), &[(BevyAsset, 1.0)]);
        row(
            &format!("Loads that failed with {OPEN_FILES} open files"),
            &column(|it| it.failed),
            &[],
        );
        let size = |file: &str| {
            Ok::<_, std::io::Error>(
                folder.path().join(file).metadata()?.len() as f64 / count as f64,
            )
        };
        row(
            "Bytes for each asset in the one file",
            &[(Ours, size("roots.pack")?), (AssetsManagerZip, size("roots.zip")?)],
            &[],
        );
    }
    Ok(())
}

fn prepare(folder: &Path, count: usize) -> Outcome {
    for (name, family) in [("roots", 1), ("derived", FAMILY)] {
        fill(&folder.join(name), count, family)?;
        Database::open(folder.join(name))?
            .pack(folder.join(name).with_extension("pack"), &PackOptions::default())?;
    }
    // assets_manager takes a dot in a name for a folder. Stored is the quickest zip to read.
    let (assets, mut zip) = (
        folder.join("roots/main/assets"),
        zip::ZipWriter::new(File::create(folder.join("roots.zip"))?),
    );
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for name in (0..count).map(|number| id(number) + ".json") {
        fs::rename(assets.join(name.replace(".json", ".asset.json")), assets.join(&name))?;
        zip.start_file(&name, stored)?;
        zip.write_all(&fs::read(assets.join(&name))?)?;
    }
    zip.finish()?;
    Ok(Database::open(folder.join("roots"))?.sync()?)
}

fn spawn(name: &str, folder: &Path, count: usize) -> Outcome<Figures> {
    let output = Command::new(std::env::current_exe()?)
        .args([TRIAL, name, &count.to_string()])
        .current_dir(folder)
        .output()?;
    serde_json::from_slice(&output.stdout)
        .map_err(|_| format!("{name}: {}", String::from_utf8_lossy(&output.stderr)).into())
}

pub fn trial(arguments: &[String]) -> Outcome {
    let [name, count] = arguments else { return Err("expected a contender and a count".into()) };
    setrlimit(Resource::RLIMIT_NOFILE, OPEN_FILES, OPEN_FILES)?;
    // In one text, so that the ids add little to the peak.
    let text: String = (0..count.parse()?).map(|number| id(number) + " ").collect();
    let ids: Vec<&str> = text.split_whitespace().collect();
    let figures = contenders::run(name, &ids)?;
    println!("{}", serde_json::to_string(&Figures { peak_mib: peak_mib()?, ..figures })?);
    Ok(())
}
