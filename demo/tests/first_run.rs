//! The README's first command.

use std::process::Command;

#[test]
fn the_demo_prints_its_tree_and_creates_nothing_the_second_time() {
    let folder = tempfile::tempdir().unwrap();
    let run = || {
        let output = Command::new(env!("CARGO_BIN_EXE_demo")).arg(folder.path()).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let first = run();
    assert!(first.contains("Physics\n  Entities\n    Bullet Vehicle"), "{first}");
    assert!(first.contains("1.0..=50000.0, kg"), "{first}");
    let tree = first.strip_suffix("Created 5 prototypes.\n").unwrap();
    assert_eq!(run(), format!("{tree}Created nothing: every prototype was already there.\n"));
}
