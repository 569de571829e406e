//! The list of a save's changes.

use std::path::{Path, PathBuf};

use crate::format::{FORMAT, check_format};
use crate::store::names::random_part;
use crate::store::text::{Text, read_bytes};
use crate::{Asset, Error, ErrorKind, Result, reflect};

#[derive(Asset, Clone, Default)]
#[asset(__internal)]
pub(super) struct Record {
    format: u32,
    /// Names this save's temporary files.
    pub(super) token: String,
    pub(super) changes: Vec<Change>,
}

#[derive(Asset, Clone, Default)]
#[asset(__internal)]
pub(super) struct Change {
    /// From the project's folder, so that a project can be moved with its journal.
    pub(super) path: String,
    /// The fingerprint of the file before the save, if there was one.
    pub(super) old: Option<u64>,
    pub(super) is_removal: bool,
}

/// A change, with the files that it concerns.
pub(super) struct Step<'a> {
    pub(super) change: &'a Change,
    pub(super) target: PathBuf,
    /// `None` for a removal.
    pub(super) staged: Option<PathBuf>,
}

/// FNV-1a, which unlike the standard hasher is the same in every release.
pub(super) fn fingerprint(bytes: &[u8]) -> u64 {
    let mix = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, mix)
}

impl Record {
    pub(super) fn new() -> Record {
        Record { format: FORMAT, token: random_part(12), changes: Vec::new() }
    }

    pub(super) fn read(file: &Path) -> Result<Option<Record>> {
        let Some(text) = Text::read(file)? else { return Ok(None) };
        let record = text.parse().and_then(|value| {
            check_format(&value)?;
            Ok(reflect::from_value::<Record>(&value)?)
        });
        match record {
            Ok(record) if record.is_harmless() => Ok(Some(record)),
            Err(error) if error.kind() == ErrorKind::NewerFormat => Err(error.in_file(file)),
            _ => {
                let message = "the record of an interrupted save is damaged; delete it, and compare the project with its last good state";
                Err(Error::new(ErrorKind::Invalid, message).in_file(file))
            }
        }
    }

    /// A record may have come with someone else's project. It can remove only asset files, and
    /// write only where one of its temporary files already lies.
    fn is_harmless(&self) -> bool {
        let is_asset = |path: &str| {
            let inside = path.rsplit_once("assets/").map(|(_, inside)| inside);
            inside.is_some_and(|it| {
                it.to_lowercase().ends_with(".json")
                    && !it.split(['/', '\\']).any(|part| part == "..")
            })
        };
        self.token.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && self.changes.iter().all(|change| !change.is_removal || is_asset(&change.path))
    }

    pub(super) fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(Text::canonical(&reflect::to_value(self)?).to_bytes())
    }

    pub(super) fn steps(&self, root: &Path) -> impl Iterator<Item = Step<'_>> {
        self.changes.iter().enumerate().map(move |(number, change)| {
            let path = root.join(&change.path);
            if change.is_removal {
                return Step { change, target: path, staged: None };
            }
            // A symbolic link stays one: the file behind it is replaced.
            let target = std::fs::canonicalize(&path).unwrap_or(path);
            let staged = target.with_file_name(format!(".{}-{number}.tmp", self.token));
            Step { change, target, staged: Some(staged) }
        })
    }
}

impl Step<'_> {
    /// Whether the target is still what the save found.
    pub(super) fn is_untouched(&self) -> bool {
        read_bytes(&self.target).is_ok_and(|now| now.as_deref().map(fingerprint) == self.change.old)
    }

    pub(super) fn folder(&self) -> &Path {
        self.target.parent().unwrap_or(&self.target)
    }
}
