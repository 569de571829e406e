use asset_import::media::Script;
use asset_import::{Input, importer};

#[importer(extensions("note"))]
fn read(_: &Input<'_>, _: &mut Script) -> bool { // mistake
    true
}

fn main() {}
