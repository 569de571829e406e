//! Writes the content as one file: `game.pack`, or the one that is named.

use asset_import::Import;
use asset_registry::pack::PackOptions;
use asset_registry::{Database, Result};
// Nothing here names the game's types, so without this the linker would drop them.
use orchard as _;

fn main() -> Result<()> {
    let file = std::env::args_os().nth(1).unwrap_or_else(|| "game.pack".into());
    let mut database = Database::open("content")?;
    for report in Import::changed().run(&mut database)? {
        if let Some(error) = report.error {
            return Err(error.in_file(&report.source));
        }
    }
    // This also writes `asset-types.json`, from which the stock `asset` binary knows the game's types.
    database.sync()?;
    database.pack(file, &PackOptions::default()).map(drop)
}
