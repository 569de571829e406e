use asset_import::media::Script;
use asset_import::{Input, Outcome, importer};

#[importer(extensions("note"))]
fn read(_: &Input<'_>) -> Outcome<Script> { // mistake
    Ok(Script::default())
}

fn main() {}
