//! Each file under `cases/TOPIC` makes a mistake, and the module of its name in `twins/TOPIC.rs`
//! is the same code put right. `TRYBUILD=overwrite` rewrites the expected messages.

use std::fs;
use std::path::PathBuf;

fn cases() -> Vec<PathBuf> {
    let entries = |folder| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = entries(PathBuf::from("cases")).flat_map(entries);
    files.filter(|file| file.extension().is_some_and(|extension| extension == "rs")).collect()
}

#[test]
fn mistakes_give_the_expected_messages() {
    trybuild::TestCases::new().compile_fail("cases/*/*.rs");
}

#[test]
fn twins_compile_without_warnings() {
    trybuild::TestCases::new().pass("twins/*.rs");
}

#[test]
fn every_case_has_a_twin() {
    assert!(cases().len() >= 50);
    for case in cases() {
        let topic = case.parent().unwrap().file_name().unwrap().display();
        let twins = fs::read_to_string(format!("twins/{topic}.rs")).unwrap();
        assert!(
            twins.contains(&format!("mod {} {{", case.file_stem().unwrap().display())),
            "{case:?}"
        );
    }
}

/// Each mistake is marked `// mistake`, and must give one error, on that line.
#[test]
fn one_mistake_gives_one_error_at_its_place() {
    for case in cases() {
        let source = fs::read_to_string(&case).unwrap();
        let marked = source.lines().zip(1..).filter(|(line, _)| line.ends_with("// mistake"));
        let messages = fs::read_to_string(case.with_extension("stderr")).unwrap();
        let errors = messages.split("\n\n").filter(|message| message.starts_with("error"));
        let line = |error: &str| error.split_once(".rs:")?.1.split_once(':')?.0.parse().ok();
        let mut lines: Vec<usize> = errors.map(|error| line(error).unwrap()).collect();
        lines.sort_unstable();
        assert_eq!(lines, marked.map(|(_, number)| number).collect::<Vec<_>>(), "{case:?}");
        assert!(!messages.contains("panicked"), "{case:?}");
    }
}
