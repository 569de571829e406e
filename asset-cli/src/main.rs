//! The stock `asset` binary, which has no game's types linked in.

#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    asset_cli::main()
}
