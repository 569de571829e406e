//! `prune`.

use asset_import::{Pruning, UnusedFile};
use asset_registry::{Database, Result, Value};

use crate::output::{Output, with_slashes};

pub fn run(database: &Database, is_dry_run: bool, output: &mut Output) -> Result<()> {
    let pruning = Pruning::of(database)?;
    if !is_dry_run {
        pruning.remove()?;
    }
    let mut print = |file: &UnusedFile, status: &str, note: &str| {
        let path = with_slashes(file.path.strip_prefix(database.path()).unwrap_or(&file.path));
        let json = || {
            Value::object([
                ("file", path.as_str().into()),
                ("size", file.size.into()),
                ("status", status.into()),
            ])
        };
        output.row(json, || format!("{status} {path}{note}"));
    };
    let done = if is_dry_run { "would remove" } else { "removed" };
    pruning.removable.iter().for_each(|file| print(file, done, ""));
    let note = ": nothing uses it, but it may be the only copy";
    pruning.only_copies.iter().for_each(|file| print(file, "kept", note));
    let size: u64 = pruning.removable.iter().map(|file| file.size).sum();
    output.remark(format!("{done} {size} bytes, files: {}", pruning.removable.len()));
    Ok(())
}
