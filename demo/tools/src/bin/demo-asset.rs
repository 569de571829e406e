//! The `asset` command line with the demo's types linked in.

#![forbid(unsafe_code)]

// Nothing here names the game's types, so without this the linker would drop them.
use {demo as _, demo_tools as _};

fn main() -> std::process::ExitCode {
    asset_cli::main()
}
