//! The verbs and flags.

use std::path::PathBuf;

use asset_registry::{FieldPath, Value};
use clap::{Args, Parser, Subcommand, ValueEnum};

#[derive(Parser)]
#[command(name = "asset", version, about = "Works with a project of game assets")]
pub struct Arguments {
    /// The project's folder [default: the nearest folder, or `content` in it, that has a project]
    #[arg(long, global = true, value_name = "DIR")]
    pub project: Option<PathBuf>,

    #[command(flatten)]
    pub packs: Packs,

    /// Work on the running game that listens at this URL
    #[cfg(feature = "live")]
    #[arg(long, global = true, value_name = "URL", conflicts_with = "pack")]
    pub game: Option<String>,

    /// Print one JSON object per line
    #[arg(long, global = true)]
    pub json: bool,

    #[command(subcommand)]
    pub verb: Verb,
}

#[derive(Args)]
pub struct Packs {
    /// Read this pack, or the one at this URL, instead of a project. Repeat it for layers, the lowest first
    #[arg(id = "pack", long, global = true, value_name = "FILE", conflicts_with = "project")]
    pub files: Vec<PathBuf>,
    /// Refuse packs that the owner of this public key has not signed
    #[arg(long, global = true, value_name = "KEY_FILE")]
    pub signed_by: Option<PathBuf>,
    /// Decrypt packs with this key
    #[arg(long, global = true, value_name = "KEY_FILE")]
    pub decrypt: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum Verb {
    /// Create the project if there is none, then sync it
    Init,
    /// Write new prototypes, the manifests and asset-types.json
    Sync,
    /// Show, finish or drop a save that was interrupted
    Recover(crate::recover::Recover),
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
    #[command(flatten)]
    Structure(crate::structure::Structure),
    #[command(flatten)]
    Mods(crate::mods::Mods),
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
    Check {
        /// Fail on warnings too
        #[arg(long)]
        deny_warnings: bool,
        /// First rebuild stale manifests, and migrate old files
        #[arg(long)]
        fix: bool,
    },
    /// Print how two files differ, by field path
    #[command(override_usage = "asset diff <OLD> <NEW>")]
    Diff {
        /// The old file and the new, or the arguments that git gives a diff driver
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
    },
    /// Merge two versions of an asset or a manifest into OURS
    Merge(Merge),
    /// Make git use `merge` and `diff` for this project's files
    InstallGit {
        /// The program for git to run [default: this one]
        #[arg(long, value_name = "PATH")]
        program: Option<PathBuf>,
    },
    /// Write a JSON Schema for asset files
    Schema {
        /// Where to write it [default: standard output]
        file: Option<PathBuf>,
    },
    /// Edit the assets of a type in a spreadsheet
    #[command(subcommand)]
    Table(Table),
    /// Make assets from a game's RON, YAML, TOML or JSON files, all or none
    Adopt(Adopt),
    /// Write the content as one file, for a shipped game
    Pack(Packing),
    /// Check every byte of packs, and print what they hold
    Verify {
        /// The packs, unless --pack names them
        #[arg(value_name = "FILE")]
        file: Vec<PathBuf>,
    },
    /// Write a new key for packs
    Keygen {
        /// What the key is for. One that signs comes with its public key, in FILE.pub
        purpose: Purpose,
        /// Where to write it. An existing file is never replaced
        file: PathBuf,
    },
    #[cfg(feature = "import-core")]
    #[command(flatten)]
    Media(crate::media::Media),
    /// Open the editor
    #[cfg(feature = "editor")]
    #[command(name = "edit")]
    OpenEditor,
    /// Draw an entity, a model or a map as a PNG, without a display
    #[cfg(feature = "editor")]
    Render(crate::render::Render),
    /// Print changes and new problems as the project's files change, and reimport its sources
    Watch,
    /// Print a script that completes verbs and flags in a shell
    Completions {
        /// The shell that will run it
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Packing {
    /// The pack to write
    pub file: PathBuf,
    /// Only the assets of this package. Repeatable
    #[arg(long = "package", value_name = "NAME")]
    pub packages: Vec<String>,
    /// Only this asset and what it leads to. Repeatable
    #[arg(long = "root", value_name = "ID")]
    pub roots: Vec<String>,
    /// Take the project's roots as --root
    #[arg(long)]
    pub used: bool,
    /// The platform that build steps compile for
    #[arg(long, value_name = "NAME")]
    pub platform: Option<String>,
    /// Only what differs from this older pack, removals included, as a layer over it
    #[arg(long, value_name = "OLD")]
    pub since: Option<PathBuf>,
    /// The name by which other packs require it
    #[arg(long)]
    pub name: Option<String>,
    /// Its version, such as 1.2
    #[arg(long)]
    pub version: Option<String>,
    /// A pack that must lie below it, as NAME or NAME>=VERSION. Repeatable
    #[arg(long, value_name = "PACK")]
    pub requires: Vec<String>,
    /// A pack that must lie below it if it is there at all. Repeatable
    #[arg(long, value_name = "NAME")]
    pub after: Vec<String>,
    /// Keep to format 1, for a game that reads no other
    #[arg(long)]
    pub first_format: bool,
    /// Print what takes the space, by asset and by type, and why each asset is in
    #[arg(long)]
    pub report: bool,
    /// Sign it with this key
    #[arg(long, value_name = "KEY_FILE")]
    pub sign: Option<PathBuf>,
    /// Encrypt it with this key
    #[arg(long, value_name = "KEY_FILE")]
    pub encrypt: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Purpose {
    Sign,
    Encrypt,
}

#[derive(Args)]
pub struct Merge {
    /// The version that both started from
    pub base: PathBuf,
    /// Our version, which becomes the result
    pub ours: PathBuf,
    /// Their version
    pub theirs: PathBuf,
    /// The path that messages name [default: OURS]
    #[arg(long)]
    pub path: Option<PathBuf>,
    /// The length of conflict markers
    #[arg(long, value_name = "N", default_value_t = 7)]
    pub marker_size: u8,
}

#[derive(Subcommand)]
pub enum Table {
    /// Write the assets of a type as CSV or TSV, with a column for each field
    Export {
        #[command(flatten)]
        table: TableFile,
        /// Only the assets that this query finds
        #[arg(long = "where", value_name = "QUERY", allow_hyphen_values = true)]
        query: Option<String>,
    },
    /// Create and update assets from CSV, TSV or xlsx, all or nothing
    Import {
        #[command(flatten)]
        table: TableFile,
        /// Print what would change, and change nothing
        #[arg(long)]
        dry_run: bool,
        /// The sheet of a workbook [default: the one named TYPE, or the only one with ids]
        #[arg(long, value_name = "NAME")]
        sheet: Option<String>,
        /// The encoding of a table that is not Unicode, such as shift_jis [default: the project's]
        #[arg(long, value_name = "NAME")]
        encoding: Option<String>,
    },
}

#[derive(Args)]
pub struct TableFile {
    /// The type of the assets, without its subtypes
    #[arg(value_name = "TYPE")]
    pub type_name: String,
    /// The table
    pub file: PathBuf,
    /// The decimal mark. With a comma, an export has semicolons between its cells
    #[arg(long, value_name = "MARK")]
    pub decimal: Option<Decimal>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Decimal {
    Point,
    Comma,
}

#[derive(Args)]
pub struct Adopt {
    /// The type that serde reads the files as; it must be linked into this program
    #[arg(value_name = "TYPE")]
    pub type_name: String,
    /// The files; each asset's id is its file's name without the extension
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Each file is a map, whose keys are the ids and whose values are the assets
    #[arg(long)]
    pub each: bool,
    /// Text to start every id with
    #[arg(long, value_name = "TEXT")]
    pub prefix: Option<String>,
    /// Show what would be adopted, and save nothing
    #[arg(long)]
    pub dry_run: bool,
    /// A group and its categories, such as Enemies/Flying
    #[arg(long)]
    pub folder: Option<String>,
    /// The package, if not the default one
    #[arg(long)]
    pub package: Option<String>,
}

#[derive(Args)]
pub struct Filter {
    /// Words that the id or the name must contain
    pub text: Option<String>,
    /// Only assets that this query finds, such as 'has:Weapon Weapon.damage>10'
    #[arg(long = "where", value_name = "QUERY", allow_hyphen_values = true)]
    pub query: Option<String>,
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
    /// The patches instead of the assets
    #[arg(long)]
    pub patches: bool,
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
        /// Also drop the overrides that equal what it now inherits
        #[arg(long, conflicts_with = "none")]
        drop_equal: bool,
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
