//! The rows that need a compiler: build times, code size, and start-up in a fresh process.

mod generate;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

use crate::Outcome;
use crate::report::Peer::{self, *};
use crate::report::{median, row};

const MANY: usize = 300;
/// What a program costs with this few types is taken off, which leaves the cost of each type.
const FEW: usize = 10;
const REBUILDS: usize = 3;
const START_UPS: usize = 101;

struct Costs {
    clean_build: f64,
    rebuild: f64,
    incremental_rebuild: f64,
    bytes_per_type: f64,
    start_up_per_type: f64,
}

/// Measures the named peers, or all of them.
pub fn run(names: &[String]) -> Outcome {
    let peers = Peer::REFLECTORS
        .into_iter()
        .filter(|peer| names.is_empty() || names.iter().any(|name| name == peer.name()));
    let packages = peers.map(Package::create).collect::<Outcome<Vec<_>>>()?;
    let (mut clean_builds, mut rebuilds) = (Vec::new(), vec![Vec::new(); packages.len()]);
    for package in &packages {
        eprintln!("building {}", package.peer.name());
        clean_builds.push(package.build(FEW, &["build"])?);
    }
    // In turns, so that a noisy minute hits them all alike.
    for _ in 0..REBUILDS {
        for (package, times) in packages.iter().zip(&mut rebuilds) {
            times.push(package.build(MANY, &["build", "--lib"])?);
        }
    }
    let mut costs = Vec::new();
    for ((package, clean_build), times) in packages.iter().zip(clean_builds).zip(rebuilds) {
        costs.push((package.peer, measure(package, clean_build, median(times))?));
    }
    let column = |cost: fn(&Costs) -> f64| {
        costs.iter().map(|(peer, costs)| (*peer, cost(costs))).collect::<Vec<_>>()
    };
    row(
        "Rebuild 300 types, debug (CPU s)",
        &column(|it| it.rebuild),
        &[(Bevy, 1.0 / 6.0), (Facet, 0.5)],
    );
    row(
        "Incremental rebuild after adding a field (CPU s)",
        &column(|it| it.incremental_rebuild),
        &[(Bevy, 1.0), (Facet, 1.0), (Typetag, 1.0)],
    );
    row("Release bytes per type", &column(|it| it.bytes_per_type), &[(Facet, 1.0)]);
    row("Clean debug build (CPU s)", &column(|it| it.clean_build), &[(Facet, 1.0)]);
    let mut start_ups = column(|it| it.start_up_per_type);
    // facet has no registry.
    start_ups.retain(|(peer, _)| *peer != Facet);
    row("Registry start-up per type (ns)", &start_ups, &[(Bevy, 1.0 / 8.0)]);
    Ok(())
}

fn measure(package: &Package, clean_build: f64, rebuild: f64) -> Outcome<Costs> {
    let (few, many) = (package.release(FEW)?, package.release(MANY)?);
    let per_type = |few: f64, many: f64| (many - few) / (MANY - FEW) as f64;
    Ok(Costs {
        clean_build,
        rebuild,
        incremental_rebuild: package.incremental_rebuild()?,
        bytes_per_type: per_type(few.0, many.0),
        start_up_per_type: per_type(few.1, many.1),
    })
}

struct Package {
    peer: Peer,
    folder: PathBuf,
}

impl Package {
    fn create(peer: Peer) -> Outcome<Package> {
        let benches = Path::new(env!("CARGO_MANIFEST_DIR"));
        let package = Package { peer, folder: benches.join("target/generated").join(peer.name()) };
        fs::create_dir_all(package.folder.join("src"))?;
        fs::write(package.folder.join("Cargo.toml"), generate::manifest(peer))?;
        fs::write(package.folder.join("src/main.rs"), "")?;
        fs::copy(benches.join("Cargo.lock"), package.folder.join("Cargo.lock"))?;
        package.cargo(&["clean", "--profile", "dev"])?;
        Ok(package)
    }

    fn cargo(&self, arguments: &[&str]) -> Outcome {
        let mut cargo = Command::new("cargo");
        cargo
            .args(arguments)
            .current_dir(&self.folder)
            .env_remove("CARGO_INCREMENTAL")
            .env("CARGO_TARGET_DIR", "target");
        let output = cargo.output()?;
        if output.status.success() {
            Ok(())
        } else {
            Err(String::from_utf8_lossy(&output.stderr).into())
        }
    }

    fn build(&self, types: usize, arguments: &[&str]) -> Outcome<f64> {
        fs::write(self.folder.join("src/lib.rs"), generate::library(self.peer, types))?;
        fs::write(self.folder.join("src/main.rs"), generate::program(self.peer, types))?;
        self.timed(arguments)
    }

    /// What a programmer waits for: one of many types gains a field, and the program is built again.
    fn incremental_rebuild(&self) -> Outcome<f64> {
        const ARGUMENTS: &[&str] =
            &["build", "--config", "profile.dev.package.many.incremental=true"];
        self.build(MANY, ARGUMENTS)?;
        let (mut library, last) =
            (generate::library(self.peer, MANY), format!("struct Type{} {{", MANY - 1));
        let edit = |round: usize| {
            library = library.replace(&last, &format!("{last} pub added{round}: u32,"));
            fs::write(self.folder.join("src/lib.rs"), &library)?;
            self.timed(ARGUMENTS)
        };
        Ok(median((0..REBUILDS).map(edit).collect::<Outcome<_>>()?))
    }

    /// The CPU seconds that cargo and all its children take.
    fn timed(&self, arguments: &[&str]) -> Outcome<f64> {
        let spent = || {
            getrusage(UsageWho::RUSAGE_CHILDREN)
                .map(|usage| (usage.user_time() + usage.system_time()).num_milliseconds())
        };
        let before = spent()?;
        self.cargo(arguments)?;
        Ok((spent()? - before) as f64 / 1e3)
    }

    /// The size of the stripped program, and the nanoseconds that its registry takes to start.
    fn release(&self, types: usize) -> Outcome<(f64, f64)> {
        self.build(types, &["build", "--release"])?;
        let program = self.folder.join("target/release/many");
        let start_up = |_| -> Outcome<f64> {
            Ok(String::from_utf8(Command::new(&program).output()?.stdout)?.trim().parse()?)
        };
        Ok((
            program.metadata()?.len() as f64,
            median((0..START_UPS).map(start_up).collect::<Outcome<_>>()?),
        ))
    }
}
