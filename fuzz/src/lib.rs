//! What the fuzz targets check. Each module has `seeds`, and `run` for one input.

pub mod adopt;
pub mod asset_file;
mod garage;
pub mod graph;
pub mod import;
pub mod link;
pub mod merge;
pub mod pack;
pub mod paged_pack;
pub mod patch;
pub mod path;
pub mod query;
pub mod save_game;
pub mod table;
pub mod tokens;
pub mod types;
pub mod value;
pub mod workbook;

use std::path::Path;
use std::{fs, panic};

/// Stands between the files of an input that holds several.
const SEPARATOR: &[u8] = b"\n=====\n";

/// Makes a fuzz target of the module with its name.
#[macro_export]
macro_rules! target {
    ($name:ident) => {
        libfuzzer_sys::fuzz_target!(
            init: $crate::start(stringify!($name), $crate::$name::seeds()),
            |input: &[u8]| $crate::$name::run(input)
        );
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::tokens::mutate(data, size, most, seed)
        });
    };
}

/// Runs before libFuzzer reads the corpus.
pub fn start(target: &str, seeds: Vec<Vec<u8>>) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    for (number, seed) in seeds.iter().enumerate() {
        write(&corpus.join(format!("seed-{number}")), seed);
    }
    // libFuzzer aborts at any panic, but one in another crate's decoder is the guard's to catch.
    let abort = panic::take_hook();
    panic::set_hook(Box::new(move |panic| match panic.location() {
        Some(place) if Path::new(place.file()).iter().any(|it| it == "registry") => {
            eprintln!("{panic}")
        }
        _ => abort(panic),
    }));
}

fn write(file: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, content).unwrap();
}

fn parts(mut input: &[u8]) -> Vec<&[u8]> {
    let mut parts = Vec::new();
    while let Some(end) = input.windows(SEPARATOR.len()).position(|it| it == SEPARATOR) {
        parts.push(&input[..end]);
        input = &input[end + SEPARATOR.len()..];
    }
    parts.push(input);
    parts
}

fn joined(parts: &[&[u8]]) -> Vec<u8> {
    parts.join(SEPARATOR)
}

/// Printing an error is part of the test, as `{:#}` cuts up the source line.
fn shown<T, E: std::fmt::Display>(result: Result<T, E>) -> Option<T> {
    let text = match result {
        Ok(value) => return Some(value),
        Err(error) => format!("{error:#}"),
    };
    if std::env::var_os("SHOW_ERRORS").is_some() {
        eprintln!("{text}");
    }
    None
}
