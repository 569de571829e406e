//! `child`, `rename-item` and `replace-references`.

use asset_registry::{Database, FieldPath, Problem, Restructured, Result, Severity, Value};
use clap::{Args, Subcommand};

use crate::output::Output;
use crate::project::Source;

#[derive(Subcommand)]
pub enum Structure {
    /// Rename, move, duplicate, replace or unpack a child of an entity, with its overrides in all assets
    #[command(subcommand)]
    Child(Child),
    /// Give an item of a keyed list another key, with its overrides in all assets
    RenameItem {
        id: String,
        /// The item, such as wheels["front left"]
        path: FieldPath,
        /// The new key
        key: String,
    },
    /// Make every use of one asset a use of another
    ReplaceReferences { old: String, new: String },
}

#[derive(Subcommand)]
pub enum Child {
    /// Give it another name
    Rename {
        #[command(flatten)]
        child: Target,
        name: String,
    },
    /// Put it under another entity of the same scene
    #[command(alias = "reparent")]
    Move {
        #[command(flatten)]
        child: Target,
        /// The new parent, or "" for the scene itself
        parent: FieldPath,
        /// Change its pose, so that it stays where it is in the world
        #[cfg(feature = "import-core")]
        #[arg(long)]
        in_place: bool,
    },
    /// Copy it beside itself
    Duplicate(Target),
    /// Make it an instance of another prototype
    Replace {
        #[command(flatten)]
        child: Target,
        prototype: String,
    },
    /// Turn an instance into a plain child
    Unpack(Target),
}

#[derive(Args)]
pub struct Target {
    /// The entity that has the child
    id: String,
    /// The child, such as children.door
    path: FieldPath,
}

pub fn run(source: &Source, verb: &Structure, output: &mut Output) -> Result<()> {
    let mut database = source.read(output)?;
    let (id, Restructured { path, warnings, .. }) = match verb {
        Structure::Child(verb) => child(&mut database, verb)?,
        Structure::RenameItem { id, path, key } => (id, rename_item(&mut database, id, path, key)?),
        Structure::ReplaceReferences { old, new } => {
            let warnings = database.replace_references(old, new)?;
            for id in save(&mut database, &warnings, output)? {
                output.row(
                    || Value::object([("id", id.as_str().into())]),
                    || format!("changed {id}"),
                );
            }
            return Ok(());
        }
    };
    let changed = save(&mut database, &warnings, output)?;
    let json = || {
        Value::object([
            ("id", id.as_str().into()),
            ("path", path.to_string().into()),
            ("changed", changed.iter().map(String::as_str).collect()),
        ])
    };
    output.row(json, || format!("{id}: `{path}`; assets changed: {}", changed.len()));
    Ok(())
}

fn child<'a>(database: &mut Database, verb: &'a Child) -> Result<(&'a String, Restructured)> {
    Ok(match verb {
        Child::Rename { child: Target { id, path }, name } => {
            (id, database.rename_child(id, path, name)?)
        }
        #[cfg(feature = "import-core")]
        Child::Move { child: Target { id, path }, parent, in_place: true } => {
            (id, asset_import::components::move_in_place(database, id, path, parent)?)
        }
        Child::Move { child: Target { id, path }, parent, .. } => {
            (id, database.move_child(id, path, parent)?)
        }
        Child::Duplicate(Target { id, path }) => (id, database.duplicate_child(id, path)?),
        Child::Replace { child: Target { id, path }, prototype } => {
            (id, database.replace_child(id, path, prototype)?)
        }
        Child::Unpack(Target { id, path }) => (id, database.unpack_child(id, path)?),
    })
}

/// The key is text, unless the list takes only a number there.
fn rename_item(
    database: &mut Database,
    id: &str,
    path: &FieldPath,
    key: &str,
) -> Result<Restructured> {
    database.rename_item(id, path, key).or_else(|error| match key.parse::<i128>() {
        Ok(number) => database.rename_item(id, path, number),
        Err(_) => Err(error),
    })
}

/// Returns the ids of what was saved.
fn save(database: &mut Database, warnings: &[Problem], output: &mut Output) -> Result<Vec<String>> {
    let changed = database.unsaved().iter().map(ToString::to_string).collect();
    database.save()?;
    warnings.iter().for_each(|warning| output.report(Severity::Warning, &warning.error));
    Ok(changed)
}
