//! The game's `asset` command, with the second `Weapon`.

mod weapon;

fn main() -> std::process::ExitCode {
    asset_cli::main()
}
