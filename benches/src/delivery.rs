//! How much of a pack outlasts a change, what that costs, and what one asset needs of a pack that is elsewhere.
//!
//! With a path, the content is that project. Otherwise it is generated.

use std::collections::HashSet;
use std::fs;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use asset_registry::pack::{EncryptionKey, Pack, PackOptions, PackSource, SigningKey};
use asset_registry::resources::Resources;
use asset_registry::{AssetId, Database, Registry, Search};

use crate::Outcome;
use crate::database::{FAMILY, fill};
use crate::report::Peer::{Floor, Ours};
use crate::report::{header, median, row};
use crate::timing::milliseconds;

const GENERATED: usize = 100_000;
const ROUNDS: usize = 15;
/// The shortest run of bytes that a delta update is taken to find again.
const RUN: usize = 1024;

pub fn run(project: Option<&String>) -> Outcome {
    let folder = tempfile::tempdir()?;
    let generated = folder.path().join("game");
    // A real game's components are held as data, since the names of this program's types may be among theirs.
    let options = Database::options().registry(if project.is_some() {
        Registry::new()
    } else {
        Registry::current()?
    });
    if project.is_none() {
        fill(&generated, GENERATED, FAMILY)?;
    }
    let mut database = options.clone().open(project.map_or(&*generated, Path::new))?;
    let ids: Vec<AssetId> =
        database.search(&Search::all()).into_iter().map(|asset| asset.id).collect();
    let sealed =
        PackOptions::default().sign(SigningKey::generate()?).encrypt(EncryptionKey::generate()?);
    let pack = |database: &Database, options: &PackOptions| -> Outcome<[Arc<[u8]>; 2]> {
        let file = folder.path().join("game.pack");
        let [paged, even] = [false, true].map(|is_first| -> Outcome<Arc<[u8]>> {
            database.pack(&file, &options.clone().first_format(is_first))?;
            Ok(fs::read(&file)?.into())
        });
        Ok([paged?, even?])
    };
    let old = [pack(&database, &PackOptions::default())?, pack(&database, &sealed)?];
    database.rename(&ids[1], "A name that is longer than the one before")?;
    let new = [pack(&database, &PackOptions::default())?, pack(&database, &sealed)?];

    println!("\n{} assets. The floor is format 1.", ids.len());
    header(&[Ours, Floor]);
    for (kind, (old, new)) in
        ["plain", "signed and encrypted"].into_iter().zip(old.iter().zip(&new))
    {
        let [paged, even] = [0, 1].map(|layout| surviving(&old[layout], &new[layout]));
        row(
            &format!("Bytes that outlast a change of an early asset, {kind} (%)"),
            &[(Ours, paged), (Floor, even)],
            &[],
        );
        let [paged, even] = [0, 1].map(|layout| old[layout].len() as f64 / 1024.0);
        row("Its size (KiB)", &[(Ours, paged), (Floor, even)], &[(Floor, 1.1)]);
    }

    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (bytes, times) in old[0].iter().zip(&mut times) {
            times.push(milliseconds(|| {
                let pack = Pack::reader().open_bytes(Arc::clone(bytes))?;
                let resources = Resources::new(options.clone().open_packs([pack])?);
                let group = resources.load_group(&ids);
                assert_eq!(group.wait().loaded, ids.len());
                Ok((group, resources))
            })?);
        }
    }
    let [paged, even] = times.map(median);
    row("Open and load all (ms)", &[(Ours, paged), (Floor, even)], &[(Floor, 1.0)]);

    let fetched = |bytes: &Arc<[u8]>| -> Outcome<f64> {
        let source = Counted { bytes: Arc::clone(bytes), fetched: Arc::default() };
        let fetched = Arc::clone(&source.fetched);
        let game = options.clone().open_packs([Pack::reader().open_source("game", source)?])?;
        let id = &ids[ids.len() / 2 + 1];
        game.info(id).and_then(|_| game.data(id))?;
        Ok(fetched.load(Ordering::Relaxed) as f64 / 1024.0)
    };
    row(
        "Fetched to open it and show one asset (KiB)",
        &[(Ours, fetched(&old[0][0])?), (Floor, fetched(&old[0][1])?)],
        &[],
    );
    Ok(())
}

/// The percentage of `new` that lies in runs which `old` has too, at any offset.
fn surviving(old: &[u8], new: &[u8]) -> f64 {
    let runs: HashSet<&[u8]> = old.chunks_exact(RUN).collect();
    let starts: HashSet<&[u8]> = runs.iter().map(|run| &run[..16]).collect();
    let mut place = 0;
    let mut found = 0;
    while let Some(run) = new.get(place..place + RUN) {
        let is_found = starts.contains(&run[..16]) && runs.contains(run);
        found += if is_found { RUN } else { 0 };
        place += if is_found { RUN } else { 1 };
    }
    100.0 * found as f64 / new.len() as f64
}

struct Counted {
    bytes: Arc<[u8]>,
    fetched: Arc<AtomicU64>,
}

impl PackSource for Counted {
    fn read(&self, range: Range<u64>) -> std::io::Result<Vec<u8>> {
        self.fetched.fetch_add(range.end - range.start, Ordering::Relaxed);
        Ok(self.bytes[range.start as usize..range.end as usize].to_vec())
    }
}
