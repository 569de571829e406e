//! The verbs and flags.

use std::path::PathBuf;

use asset_registry::{FieldPath, Value};
use clap::{Args, Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  asset --project content init
  asset list --type BulletVehicle
  asset derive BulletVehicle --id rally-car --name \"Rally Car\"
  asset set rally-car mass 950
  asset --json show rally-car";

const SET_EXAMPLES: &str = r#"Examples:
  asset set rally-car mass 950
  asset set rally-car tyres '{"$asset": "gravel"}'
  asset set torch components '{"$remove": ["Lamp"]}'"#;

#[derive(Parser)]
#[command(name = "asset", version, about = "Works with a project of game assets", after_help = EXAMPLES)]
pub struct Arguments {
    /// The project's folder [default: the nearest folder, or `content` in it, that has a project]
    #[arg(long, global = true, value_name = "DIR")]
    pub project: Option<PathBuf>,

    /// Print one JSON object per line
    #[arg(long, global = true)]
    pub json: bool,

    #[command(subcommand)]
    pub verb: Verb,
}

#[derive(Subcommand)]
pub enum Verb {
    /// Create the project if there is none, then sync it
    Init,
    /// Write new prototypes, the manifests and asset-types.json
    Sync,
    /// Show the registered types and their editor metadata
    Types {
        /// Show this type in full
        name: Option<String>,
    },
    /// Find assets
    List(Filter),
    /// Print assets with everything they inherit
    Show {
        /// The assets' ids
        #[arg(value_name = "ID", required_unless_present = "all")]
        ids: Vec<String>,
        /// Every asset that is not excluded
        #[arg(long, conflicts_with = "ids")]
        all: bool,
    },
    #[command(flatten)]
    Edit(Edit),
    /// List the assets that one refers to or inherits from
    Deps {
        id: String,
        /// List those that refer to it or inherit from it instead
        #[arg(long)]
        reverse: bool,
    },
    /// List the assets that none of the project's roots leads to
    Unused,
    /// Report every problem in the project
    Check,
}

#[derive(Args)]
pub struct Filter {
    /// Words that the id or the name must contain
    pub text: Option<String>,
    /// Only assets of this type or trait, subtypes included
    #[arg(long = "type", value_name = "TYPE")]
    pub type_name: Option<String>,
    /// Only assets in this folder or below it, such as Physics/Entities
    #[arg(long)]
    pub folder: Option<String>,
    /// Only assets of this package, even if it is hidden
    #[arg(long)]
    pub package: Option<String>,
    /// Only assets made from this file
    #[arg(long, value_name = "FILE")]
    pub source: Option<String>,
    /// The excluded assets instead of the others
    #[arg(long)]
    pub excluded: bool,
}

#[derive(Subcommand)]
pub enum Edit {
    /// Add an asset of a type
    New {
        #[arg(value_name = "TYPE")]
        type_name: String,
        #[command(flatten)]
        place: Place,
    },
    /// Add an asset that inherits from another
    Derive {
        #[arg(value_name = "ID")]
        prototype: String,
        #[command(flatten)]
        place: Place,
    },
    /// Set one value
    #[command(after_help = SET_EXAMPLES)]
    Set {
        id: String,
        /// The field, such as wheels[2].radius
        path: FieldPath,
        /// The value, written as in an asset file
        #[arg(value_name = "JSON", allow_hyphen_values = true, value_parser = json)]
        value: Value,
    },
    /// Drop an override, so that the value is inherited again
    Revert {
        id: String,
        /// The field, or "" for all
        path: FieldPath,
    },
    /// Take values from the type's Default and init again
    Reset {
        id: String,
        /// The field [default: all]
        path: Option<FieldPath>,
    },
    /// Change an asset's prototypes, keeping its own overrides
    Reparent {
        id: String,
        /// The new prototypes, of which the first wins
        #[arg(value_name = "PARENT", required_unless_present = "none")]
        parents: Vec<String>,
        /// Leave it without a prototype, and with all that it inherited
        #[arg(long, conflicts_with = "parents")]
        none: bool,
    },
    /// Change an asset's name; its id stays
    Rename { id: String, name: String },
    /// Move an asset to another folder or package
    Move {
        id: String,
        /// A group and its categories, such as Physics/Entities
        #[arg(required_unless_present = "package")]
        folder: Option<String>,
        /// The package that takes its file
        #[arg(long)]
        package: Option<String>,
    },
    /// Leave assets out of lists; their files stay
    Exclude {
        #[arg(value_name = "ID", required = true)]
        ids: Vec<String>,
    },
    /// Bring excluded assets back
    Restore {
        #[arg(value_name = "ID", required = true)]
        ids: Vec<String>,
    },
    /// Delete assets that nothing else uses
    Remove {
        #[arg(value_name = "ID", required = true)]
        ids: Vec<String>,
        /// Even if others refer to them or inherit from them
        #[arg(long)]
        force: bool,
    },
}

#[derive(Args)]
pub struct Place {
    /// Its id [default: its name and a random part]
    #[arg(long)]
    pub id: Option<String>,
    /// Its name for people
    #[arg(long)]
    pub name: Option<String>,
    /// Its folder, such as Physics/Entities [default: that of its type or prototype]
    #[arg(long)]
    pub folder: Option<String>,
    /// Its package [default: the project's default]
    #[arg(long)]
    pub package: Option<String>,
    /// Make it a template, which is only derived from
    #[arg(long)]
    pub template: bool,
}

fn json(text: &str) -> Result<Value, String> {
    text.parse().map_err(|error| {
        format!("{error}; text needs quotes that the shell keeps, as in '\"text\"'")
    })
}
