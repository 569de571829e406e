//! Measures asset-registry beside serde, bevy_reflect, facet and typetag, in one run.
//!
//! `cargo run --release --manifest-path benches/Cargo.toml [-- runtime | database | builds [PEER..]]`

#![forbid(unsafe_code)]

mod builds;
mod database;
mod report;
mod runtime;
mod timing;
mod workload;

use std::error::Error;
use std::process::ExitCode;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run() -> Outcome {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    report::header();
    match arguments.split_first() {
        None => runtime::run().and_then(|()| database::run()).and_then(|()| builds::run(&[])),
        Some((part, [])) if part == "database" => database::run(),
        Some((part, [])) if part == "runtime" => runtime::run(),
        Some((part, peers)) if part == "builds" => builds::run(peers),
        _ => Err("expected no argument, `runtime`, `database`, or `builds` and the names of peers"
            .into()),
    }
}
