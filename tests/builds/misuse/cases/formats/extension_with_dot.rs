use asset_import::media::Script;
use asset_import::{Input, Outcome, importer};

#[importer(extensions(".note"))] // mistake
fn read(_: &Input<'_>, _: &mut Script) -> Outcome {
    Ok(())
}

fn main() {}
