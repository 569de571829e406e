//! Imports a folder of textures, beside a loop that only decodes them and stores their pixels.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use asset_import::{Import, Status};
use asset_registry::Database;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{Rgba, RgbaImage};

use crate::Outcome;
use crate::report::Peer::{Floor, Ours};
use crate::report::{header, median, row};

const ROUNDS: usize = 7;
const THREADS: usize = 2;
/// How many textures of each size.
const FOLDER: [(usize, u32); 3] = [(60, 512), (120, 1024), (20, 2048)];

pub fn run() -> Outcome {
    header(&[Ours, Floor]);
    let folder = tempfile::tempdir()?;
    let art = folder.path().join("art");
    let files = paint(&art)?;
    let mut times = [const { Vec::new() }; 4];
    for round in 0..ROUNDS {
        let [pixels, content] =
            ["pixels", "content"].map(|it| folder.path().join(format!("{it}{round}")));
        Database::open_or_create(&content)?;
        for (place, job) in [(0, decode_and_write as Job), (3, also_hash_and_copy)] {
            times[place].push(timed(|| on_all_threads(&files, &pixels, job))?);
            fs::remove_dir_all(&pixels)?;
        }
        times[1].push(timed(|| import(&art, &content, Status::Imported))?);
        times[2].push(timed(|| import(&art, &content, Status::Unchanged))?);
        fs::remove_dir_all(&content)?;
    }
    let [floor, cold, again, fuller] = times.map(median);
    row(
        &format!("Import {} textures, cold (ms)", files.len()),
        &[(Ours, cold), (Floor, floor)],
        &[(Floor, 1.3)],
    );
    row(
        "The same, beside a floor that also hashes and copies (ms)",
        &[(Ours, cold), (Floor, fuller)],
        &[(Floor, 1.3)],
    );
    row(
        "Again with nothing changed (ms), and the cold import",
        &[(Ours, again), (Floor, cold)],
        &[(Floor, 0.02)],
    );
    Ok(())
}

fn timed(job: impl FnOnce() -> Outcome) -> Outcome<f64> {
    // What an earlier job has left unwritten must not be flushed at this one's cost.
    nix::unistd::sync();
    let start = Instant::now();
    job().map(|()| start.elapsed().as_secs_f64() * 1e3)
}

/// Smooth colours with grain, which PNG packs to about half, as it does a painted texture.
fn paint(folder: &Path) -> Outcome<Vec<PathBuf>> {
    fs::create_dir(folder)?;
    let (sides, mut random) =
        (FOLDER.iter().flat_map(|(count, side)| vec![*side; *count]), fastrand::Rng::with_seed(1));
    let one = |(number, side): (u32, u32)| {
        let mut grainy = |level: u32| (level / 8) as u8 ^ random.u8(..8);
        let image = RgbaImage::from_fn(side, side, |x, y| {
            Rgba([grainy(x + number), grainy(y), grainy(x + y), 255])
        });
        let file = folder.join(format!("{number}.png"));
        // As paint programs compress. The crate's default is far quicker to decode.
        let writer = std::io::BufWriter::new(fs::File::create(&file)?);
        let encoder =
            PngEncoder::new_with_quality(writer, CompressionType::Default, FilterType::Adaptive);
        Ok(image.write_with_encoder(encoder).map(|()| file)?)
    };
    (0..).zip(sides).map(one).collect()
}

/// Takes a source file, and the path for its pixels.
type Job = fn(&Path, &Path) -> image::ImageResult<()>;

fn decode_and_write(file: &Path, target: &Path) -> image::ImageResult<()> {
    Ok(fs::write(target, image::load_from_memory(&fs::read(file)?)?.as_bytes())?)
}

/// What storing by content and keeping the source add, whoever does it.
fn also_hash_and_copy(file: &Path, target: &Path) -> image::ImageResult<()> {
    let source = fs::read(file)?;
    let pixels = image::load_from_memory(&source)?;
    let named = |bytes: &[u8]| target.with_extension(blake3::hash(bytes).to_hex().as_str());
    fs::write(named(pixels.as_bytes()), pixels.as_bytes())?;
    let mut copy = fs::File::create(named(&source))?;
    std::io::Write::write_all(&mut copy, &source)?;
    Ok(copy.sync_all()?)
}

fn on_all_threads(files: &[PathBuf], folder: &Path, job: Job) -> Outcome {
    fs::create_dir(folder)?;
    let next = AtomicUsize::new(0);
    let work = || -> image::ImageResult<()> {
        while let Some(file) = files.get(next.fetch_add(1, Ordering::Relaxed)) {
            job(file, &folder.join(file.file_name().unwrap_or_default()))?;
        }
        Ok(())
    };
    let results =
        std::thread::scope(|scope| [(); THREADS].map(|()| scope.spawn(work)).map(|it| it.join()));
    results.into_iter().try_for_each(|it| Ok(it.map_err(|_| "a decoder panicked")??))
}

/// All that `asset import` does.
fn import(art: &Path, content: &Path, wanted: Status) -> Outcome {
    let mut database = Database::open(content)?;
    let reports = Import::files([art]).threads(THREADS).run(&mut database)?;
    if database.has_unsaved_changes() {
        database.save()?;
    }
    reports.iter().find(|it| it.status != wanted).map_or(Ok(()), |it| Err(format!("{it:?}").into()))
}
