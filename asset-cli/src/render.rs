//! `render`.

use std::path::PathBuf;

use asset_editor::Rendering;
use asset_import::Import;
use asset_registry::{Result, Severity, Value};
use clap::Args;

use crate::output::{Output, with_slashes};
use crate::project::Source;

#[derive(Args)]
pub struct Render {
    id: String,
    /// The PNG to write
    file: PathBuf,
    /// In pixels
    #[arg(long, default_value_t = 1024)]
    width: u32,
    /// In pixels
    #[arg(long, default_value_t = 768)]
    height: u32,
    /// From the front, without perspective
    #[arg(long)]
    orthographic: bool,
}

pub fn run(source: &Source, verb: &Render, output: &mut Output) -> Result<()> {
    let Render { id, file, .. } = verb;
    source.check_is_no_input(file, &[])?;
    let database = source.read(output)?;
    // A fresh clone has no buffers yet.
    let mut problems =
        if database.path().is_dir() { Import::changed().rebuild(&database)? } else { Vec::new() };
    let rendering = Rendering::of(id).size(verb.width, verb.height).orthographic(verb.orthographic);
    problems.extend(rendering.write(&database, file)?);
    problems.iter().for_each(|problem| output.report(Severity::Warning, &problem.error));
    let json = || Value::object([("id", id.as_str().into()), ("file", with_slashes(file).into())]);
    output.row(json, || format!("wrote {}", file.display()));
    Ok(())
}
