//! Help, completions, colour and pipes.

use std::process::{Command, Stdio};

use crate::{asset, project};

#[test]
fn every_verb_has_examples_that_parse() {
    let folder = tempfile::tempdir().unwrap();
    let help = asset(folder.path(), &["--help"]).1;
    let listed =
        help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let verbs: Vec<&str> = listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|it| *it != "help")
        .collect();
    assert!(verbs.len() > 20 && help.contains("Examples:\n  asset init"));
    for verb in verbs {
        let help = asset(folder.path(), &[verb, "--help"]).1;
        let examples: Vec<&str> =
            help.lines().filter_map(|line| line.strip_prefix("  asset ")).collect();
        assert!(!examples.is_empty() && examples.iter().all(|it| it.starts_with(verb)), "{help}");
        for example in examples.into_iter().filter(|_| cfg!(unix)) {
            // Each starts without a project, so that `watch` has none to stay with.
            let folder = tempfile::tempdir().unwrap();
            let script = format!("\"$0\" {}", example.split(" > ").next().unwrap());
            let (status, _, errors) =
                crate::run("sh", folder.path(), &["-c", &script, env!("CARGO_BIN_EXE_demo-asset")]);
            assert!(status < 2, "{example}: {errors}");
        }
    }
}

#[test]
fn completions_name_this_program_and_its_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let (status, script, _) = asset(&std::env::temp_dir(), &["completions", shell]);
        assert!(status == 0 && script.contains("demo-asset") && script.contains("deny-warnings"));
    }
}

#[test]
fn colour_needs_a_terminal_unless_it_is_forced() {
    let folder = project();
    std::fs::write(folder.path().join("content/main/assets/bad.json"), "{").unwrap();
    let has_colour = |arguments: &[&str], forced: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_demo-asset"));
        command
            .args(arguments)
            .current_dir(&folder)
            .env_remove("NO_COLOR")
            .env("CLICOLOR_FORCE", forced);
        let output = command.output().unwrap();
        [output.stdout, output.stderr].map(|printed| printed.contains(&0x1B))
    };
    assert_eq!([has_colour(&["check"], ""), has_colour(&["list"], "")], [[false; 2]; 2]);
    assert_eq!(
        [has_colour(&["check"], "1"), has_colour(&["list"], "1")],
        [[true, false], [false, true]]
    );
    assert_eq!(has_colour(&["--json", "check"], "1"), [false; 2]);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = project();
    for arguments in [
        &["types"][..],
        &["schema"],
        &["show", "--all"],
        &["check"],
        &["completions", "bash"],
        &["--help"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_demo-asset"));
        let output = command
            .args(arguments)
            .current_dir(&folder)
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{arguments:?}");
    }
}
