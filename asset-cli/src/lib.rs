//! The `asset` command line.
//!
//! The stock binary knows a game's types from the project's `asset-types.json`. A binary of the
//! game's own has them linked in, so it can also create their prototypes:
//!
//! ```no_run
//! // use my_game as _; // keeps the linker from dropping the game's types
//!
//! fn main() -> std::process::ExitCode {
//!     asset_cli::main()
//! }
//! ```

#![forbid(unsafe_code)]

mod adopt;
mod arguments;
mod assets;
mod check;
mod edit;
#[cfg(feature = "live")]
mod game;
mod git;
mod header;
mod help;
#[cfg(feature = "import-core")]
mod media;
mod mods;
mod output;
mod pack;
mod pack_report;
mod project;
mod recover;
mod references;
#[cfg(feature = "editor")]
mod render;
mod structure;
mod table;
mod types;
mod watch;

use std::process::ExitCode;

use arguments::{Arguments, Verb};
use clap::FromArgMatches;
use output::Output;

/// Runs the command line with this process's arguments.
///
/// The status is 0 when done, 1 for a problem in the content and 2 for wrong usage.
#[must_use = "return it from `main`, or failures exit with status 0"]
pub fn main() -> ExitCode {
    let arguments = Arguments::from_arg_matches(&help::command().get_matches());
    let arguments = arguments.unwrap_or_else(|error| error.exit());
    let mut output = Output::new(arguments.json);
    let source = project::Source::of(&arguments);
    let outcome = match &arguments.verb {
        #[cfg(feature = "live")]
        verb if let Some(url) = &arguments.game => game::run(url, &source, verb, &mut output),
        Verb::Init => project::sync(&source, true, &mut output),
        Verb::Sync => project::sync(&source, false, &mut output),
        Verb::Recover(choice) => recover::run(&source, choice, &mut output),
        Verb::Types { name } => types::show(&source, name.as_deref(), &mut output),
        Verb::List(filter) => assets::list(&source, filter, &mut output),
        Verb::Edit(edit) => edit::run(&source, edit, &mut output),
        Verb::Structure(verb) => structure::run(&source, verb, &mut output),
        Verb::Mods(verb) => mods::run(&source, verb, &mut output),
        Verb::Deps { id, reverse } => references::deps(&source, id, *reverse, &mut output),
        Verb::Unused => references::unused(&source, &mut output),
        Verb::Check { deny_warnings, fix } => {
            check::run(&source, *deny_warnings, *fix, &mut output)
        }
        Verb::Diff { files } => git::diff(files, &mut output),
        Verb::Merge(merge) => git::merge(merge, &mut output),
        Verb::InstallGit { program } => git::install(&source, program.as_deref(), &mut output),
        Verb::Schema { file } => types::schema(&source, file.as_deref(), &mut output),
        Verb::Pack(packing) => pack::write(&source, packing, &mut output),
        Verb::Verify { file } => pack::verify(&source, file, &mut output),
        Verb::Keygen { purpose, file } => pack::keygen(*purpose, file, &mut output),
        #[cfg(feature = "import-core")]
        Verb::Media(verb) => media::run(&source, verb, &mut output),
        #[cfg(feature = "editor")]
        Verb::OpenEditor => source.for_editing().and_then(asset_editor::run),
        #[cfg(feature = "editor")]
        Verb::Render(verb) => render::run(&source, verb, &mut output),
        Verb::Watch => watch::run(&source, &mut output),
        Verb::Adopt(adopt) => adopt::run(&source, adopt, &mut output),
        Verb::Table(table) => table::run(&source, table, &mut output),
        Verb::Completions { shell } => {
            help::completions(*shell, &mut output);
            Ok(())
        }
        Verb::Show { ids, .. } => assets::show(&source, ids, &mut output),
    };
    if let Err(error) = outcome {
        output.error(&error);
    }
    #[cfg(feature = "team-cache")]
    media::finish_team_cache(&mut output);
    output.finish()
}
