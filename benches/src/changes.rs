//! One change in a project of 100,000 assets, beside the same in one of 1,000.

use std::fs;
use std::path::Path;
use std::time::Duration;

use asset_registry::Database;

use crate::Outcome;
use crate::database::{FAMILY, fill, id};
use crate::report::Peer::{Floor, Ours};
use crate::report::{header, median, row};
use crate::timing::milliseconds;

const ROUNDS: usize = 21;
/// Longer than the watcher waits for the files to be still.
const PAUSE: Duration = Duration::from_millis(150);

struct Figures {
    changed_file: f64,
    rename: f64,
    save: f64,
}

pub fn run() -> Outcome {
    header(&[Ours, Floor]);
    let small = measure(1_000)?;
    let large = measure(100_000)?;
    row(
        "Take in one changed file, of 100,000 and of 1,000 (µs)",
        &[(Ours, large.changed_file * 1e3), (Floor, small.changed_file * 1e3)],
        &[(Floor, 2.0)],
    );
    row(
        "Rename one asset (µs)",
        &[(Ours, large.rename * 1e3), (Floor, small.rename * 1e3)],
        &[(Floor, 2.0)],
    );
    row("Save that, with the manifest (ms)", &[(Ours, large.save), (Floor, small.save)], &[]);
    Ok(())
}

fn measure(count: usize) -> Outcome<Figures> {
    let folder = tempfile::tempdir()?;
    fill(folder.path(), count, FAMILY)?;
    let mut database = Database::open(folder.path())?;
    let mut renames = Vec::new();
    let mut saves = Vec::new();
    for round in 0..ROUNDS {
        renames.push(milliseconds(|| Ok(database.rename(id(round * FAMILY), "Renamed")?))?);
        saves.push(milliseconds(|| Ok(database.save()?))?);
    }
    database.watch()?;
    let changed_files: Outcome<Vec<f64>> =
        (0..ROUNDS).map(|round| take_in_change(&mut database, folder.path(), round)).collect();
    Ok(Figures {
        changed_file: median(changed_files?),
        rename: median(renames),
        save: median(saves),
    })
}

/// Changes a root's file, and times the update until a descendant has the new value.
fn take_in_change(database: &mut Database, root: &Path, round: usize) -> Outcome<f64> {
    let descendant = id(round * FAMILY + 1);
    let before = database.data(&descendant)?;
    let file = root.join(format!("main/assets/{}.asset.json", id(round * FAMILY)));
    fs::write(&file, fs::read_to_string(&file)?.replace("\"Car ", "\"Van "))?;
    std::thread::sleep(PAUSE);
    milliseconds(|| {
        assert!(database.update()?);
        assert!(database.data(&descendant)? != before);
        Ok(())
    })
}
