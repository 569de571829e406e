//! Measures asset-registry beside serde, bevy_reflect, facet and typetag, in one run.
//!
//! `cargo run --release --manifest-path benches/Cargo.toml [-- runtime | database | loading | scenes | changes | mods [PROJECT] | delivery [PROJECT] | live | team | importing | rigging | editor | table PROJECT QUERY | spawning | scale | builds [PEER..]]`

#![forbid(unsafe_code)]

mod builds;
mod changes;
mod database;
mod delivery;
mod editor;
mod importing;
mod live;
mod loading;
mod mods;
mod report;
mod rigging;
mod runtime;
mod scale;
mod scenes;
mod shapes;
#[cfg(feature = "spawning")]
mod spawning;
mod team;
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
    let reflection = || report::header(&report::Peer::REFLECTORS);
    match arguments.split_first() {
        None => {
            reflection();
            runtime::run().and_then(|()| database::run()).and_then(|()| builds::run(&[]))?;
            loading::run()
                .and_then(|()| scenes::run())
                .and_then(|()| changes::run())
                .and_then(|()| mods::run(None))
                .and_then(|()| delivery::run(None))
                .and_then(|()| live::run())
                .and_then(|()| importing::run())
                .and_then(|()| rigging::run())
                .and_then(|()| editor::run())?;
            #[cfg(feature = "spawning")]
            spawning::run()?;
            scale::run(&[])
        }
        Some((part, [])) if part == "loading" => loading::run(),
        Some((part, [])) if part == "scenes" => scenes::run(),
        Some((part, [])) if part == "changes" => changes::run(),
        Some((part, project)) if part == "mods" => mods::run(project.first()),
        Some((part, project)) if part == "delivery" => delivery::run(project.first()),
        Some((part, [])) if part == "live" => live::run(),
        Some((part, [])) if part == "team" => team::run(),
        Some((part, [project])) if part == team::TRIAL => team::trial(project),
        Some((part, [job])) if part == scenes::TRIAL => scenes::trial(job),
        Some((part, [])) if part == "importing" => importing::run(),
        Some((part, [])) if part == "rigging" => rigging::run(),
        Some((part, [])) if part == "editor" => editor::run(),
        Some((part, [project, query])) if part == "table" => editor::balancing::run(project, query),
        #[cfg(feature = "spawning")]
        Some((part, [])) if part == "spawning" => spawning::run(),
        Some((part, trial)) if part == loading::TRIAL => loading::trial(trial),
        Some((part, counts)) if part == "scale" => scale::run(counts),
        Some((part, trial)) if part == scale::TRIAL => scale::trial(trial),
        Some((part, rest)) => {
            reflection();
            match (&**part, rest) {
                ("database", []) => database::run(),
                ("runtime", []) => runtime::run(),
                ("builds", peers) => builds::run(peers),
                _ => Err(
                    "expected `runtime`, `database`, `loading`, `scenes`, `changes`, `mods`, `delivery`, `live`, `team`, `importing`, `rigging`, `editor`, `table` with a project and a query, `spawning`, `scale`, or `builds` and the names of peers"
                        .into(),
                ),
            }
        }
    }
}
