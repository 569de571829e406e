//! Data, text, and files that are kept as they are.

use asset_registry::pack::Buffer;
use asset_registry::{Asset, Value};

/// The content of a JSON, TOML, YAML, XML, INI or CSV file, or of an SQLite database.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std, shared)]
#[non_exhaustive]
pub struct Data {
    /// How it is imported.
    pub settings: DataSettings,
    /// The content.
    pub value: Value,
}

/// How a table is imported.
#[derive(Asset, Clone, Debug, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct DataSettings {
    /// Whether the first row names the columns. Rows are then objects, and otherwise lists.
    pub headings: bool,
    /// Reads a column as numbers if all its cells are.
    pub numbers: bool,
    /// What stands between cells. By default it is found from the file.
    pub delimiter: Option<char>,
    /// What stands before a fraction, `.` or `,`. By default it is found from the numbers.
    pub decimal_mark: Option<char>,
}

impl Default for DataSettings {
    fn default() -> DataSettings {
        DataSettings { headings: true, numbers: true, delimiter: None, decimal_mark: None }
    }
}

/// Source code, or other text.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std, shared)]
#[non_exhaustive]
pub struct Script {
    /// The file's extension, in lower case.
    pub language: String,
    /// Its lines end in `\n`.
    #[asset(widget = "multiline")]
    pub text: String,
}

/// A video file, for a player to stream.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std, shared)]
#[non_exhaustive]
pub struct Video {
    /// `mp4`, `matroska`, `ogg` or `avi`.
    #[asset(read_only)]
    pub container: String,
    /// The file.
    #[asset(read_only)]
    pub file: Buffer,
}

/// Bytes that only the game understands, such as a lump of a WAD.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std, shared)]
#[non_exhaustive]
pub struct Blob {
    /// The file.
    #[asset(read_only)]
    pub file: Buffer,
}
