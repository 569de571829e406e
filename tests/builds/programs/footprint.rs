//! What the commands that people wait for have to build.

use std::collections::BTreeSet;
use std::process::Command;

/// Each crate that is built, as its name and version. `edges` says whether the tests count.
fn crates(package: &str, edges: &str) -> BTreeSet<(String, String)> {
    let arguments = ["tree", "--locked", "--prefix", "none", "-p", package, "-e", edges];
    let output = Command::new("cargo").args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let listing = String::from_utf8(output.stdout).unwrap();
    let words = listing.lines().map(|line| line.split(' ').map(str::to_owned));
    words.filter_map(|mut words| words.next().zip(words.next())).collect()
}

#[test]
fn the_first_command_builds_few_crates_and_compiles_no_c() {
    let built = crates("demo", "normal,build");
    assert!(built.iter().any(|(name, _)| name == "asset-registry"));
    assert!(built.len() <= 25, "{built:?}");
    assert!(built.iter().all(|(name, _)| name != "cc"), "{built:?}");
}

#[test]
fn the_tests_of_the_derive_and_the_database_build_no_user_interface_and_no_codec() {
    let heavy = ["egui", "image", "symphonia", "gltf", "ufbx", "resvg", "skrifa", "tiled"];
    for package in ["framework-tests", "asset-core", "asset-registry", "build-misuse"] {
        let built = crates(package, "normal,build,dev");
        assert!(built.iter().any(|(name, _)| name == "asset-core"));
        assert!(built.iter().all(|(name, _)| !heavy.contains(&&**name)), "{package}: {built:?}");
    }
}
