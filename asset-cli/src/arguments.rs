//! The verbs and flags.

use std::path::PathBuf;

use clap::{Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  asset --project content init
  asset list --type BulletVehicle
  asset --json show rally-car";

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
    List {
        /// Words that the id or the name must contain
        text: Option<String>,
        /// Only assets of this type or trait, subtypes included
        #[arg(long = "type", value_name = "TYPE")]
        type_name: Option<String>,
    },
    /// Print assets with everything they inherit
    Show {
        /// The assets' ids
        #[arg(value_name = "ID", required_unless_present = "all")]
        ids: Vec<String>,
        /// Every asset that is not excluded
        #[arg(long, conflicts_with = "ids")]
        all: bool,
    },
}
