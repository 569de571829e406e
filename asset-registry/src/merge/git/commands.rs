//! The commands that git runs as its drivers. It hands them to a shell, on Windows too.

use std::ffi::OsStr;
use std::io::IsTerminal;
use std::path::Path;
use std::process::Command;

use crate::{Error, ErrorKind, Result};

const PATCH_SCRIPT: &str = include_str!("patch.sh");

/// Git sets this for the commands whose output it sends to a pager.
const PAGER: &str = "GIT_PAGER_IN_USE";

fn quoted(program: &str) -> String {
    format!("'{}'", program.replace('\'', r"'\''"))
}

/// Without comments, and without the line ends that a checkout on Windows may have given it.
fn patch_script() -> String {
    let lines = PATCH_SCRIPT.lines().map(str::trim);
    lines.filter(|line| !line.is_empty() && !line.starts_with('#')).collect::<Vec<_>>().join("\n")
}

/// A program that fails and leaves our file as it was would hide their edits, so git then merges
/// the lines. That counts as a clean merge only if the shell could not start the program at all.
pub(crate) fn merge_command(program: &str) -> String {
    let program = quoted(program).replace('%', "%%");
    let steps = [
        "before=$(git hash-object --no-filters %A)",
        &format!("{program} merge --path=%P --marker-size=%L -- %O %A %B && exit"),
        "status=$?",
        "[ \"$before\" = \"$(git hash-object --no-filters %A)\" ] || exit 1",
        "git merge-file -L ours -L base -L theirs --marker-size=%L %A %O %B || exit 1",
        "[ $status = 126 ] || [ $status = 127 ]",
    ];
    steps.join("; ")
}

/// Git adds its arguments at the end.
pub(crate) fn diff_command(program: &str) -> String {
    let program = quoted(program);
    let for_a_person = format!("[ -t 1 ] || [ -n \"${PAGER}\" ]");
    let by_field = format!("if {for_a_person}; then {program} diff -- \"$@\" && exit; fi");
    format!("asset_diff() {{ {by_field}\n{}\n}}; asset_diff", patch_script())
}

/// Prints a patch if git has called this process as its diff driver and no person reads the output.
/// Says whether it has.
#[doc(hidden)]
pub fn print_patch_for_git(arguments: &[impl AsRef<OsStr>]) -> Result<bool> {
    let is_driver = std::env::var_os("GIT_DIFF_PATH_TOTAL").is_some();
    let is_for_a_person = std::io::stdout().is_terminal() || std::env::var_os(PAGER).is_some();
    if !is_driver || is_for_a_person || ![1, 7, 8, 9].contains(&arguments.len()) {
        return Ok(false);
    }
    let file = Path::new(&arguments[0]);
    let ran = Command::new("sh").args(["-c", &patch_script(), "sh"]).args(arguments).status();
    match ran.map_err(|cause| Error::io("run git's shell", file, &cause))? {
        status if status.success() => Ok(true),
        status => {
            let message = format!("git could not write its patch ({status}); give `--no-ext-diff`");
            Err(Error::new(ErrorKind::Io, message).in_file(file))
        }
    }
}
