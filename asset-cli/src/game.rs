//! The verbs that work on a running game.

use asset_registry::live::Game;
use asset_registry::{AssetInfo, Problem, Result, Severity, Value};
use clap::error::ErrorKind::ArgumentConflict;

use crate::arguments::{Edit, Verb};
use crate::output::Output;
use crate::project::Source;
use crate::{assets, help};

pub fn run(url: &str, source: &Source, verb: &Verb, output: &mut Output) -> Result<()> {
    match verb {
        Verb::List(filter) => {
            let content = connect(url, source, output)?.content()?;
            let found = assets::found_by(&content, filter, output)?;
            assets::table(&found.into_iter().map(in_the_game).collect::<Vec<_>>(), output);
            output.problems(&content, Severity::Warning);
        }
        Verb::Show { ids, .. } => {
            assets::show_each(&connect(url, source, output)?.content()?, ids, &in_the_game, output);
        }
        Verb::Edit(Edit::Set { id, path, value }) => {
            changed(id, &connect(url, source, output)?.set(id, path, value.clone())?, output);
        }
        Verb::Edit(Edit::Revert { id, path }) => {
            changed(id, &connect(url, source, output)?.revert(id, path)?, output);
        }
        #[cfg(feature = "editor")]
        Verb::OpenEditor => {
            let mut game = Game::connect(url)?;
            let database = if has_project(source) {
                source.for_editing()?
            } else {
                let warning = "there is no project here, so this edits a copy of the game's content, and saves no file";
                output.report(Severity::Warning, &warning);
                game.content()?
            };
            drop(game);
            asset_editor::run_with_game(database, url)?;
        }
        _ => {
            let message = "--game works with `list`, `show`, `set`, `revert` and `edit`";
            help::command().error(ArgumentConflict, message).exit();
        }
    }
    Ok(())
}

fn has_project(source: &Source) -> bool {
    source.was_named || source.folder.join("asset-project.json").is_file()
}

fn connect(url: &str, source: &Source, output: &mut Output) -> Result<Game> {
    let mut game = Game::connect(url)?;
    if has_project(source) {
        report(&game.compare_types(source.open()?.registry())?, output);
    }
    Ok(game)
}

/// The files of the copy are none of the game's.
fn in_the_game(mut asset: AssetInfo) -> AssetInfo {
    asset.file = "the game".into();
    asset
}

fn report(problems: &[Problem], output: &mut Output) {
    problems.iter().for_each(|problem| output.report(problem.severity, &problem.error));
}

fn changed(id: &str, warnings: &[Problem], output: &mut Output) {
    report(warnings, output);
    output.row(|| Value::object([("id", id.into())]), || format!("changed {id} in the game"));
}
