//! The list of a save's changes.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use super::FileChange;
use crate::format::{FORMAT, check_format};
use crate::store::git_folder::git_folder;
use crate::store::names::{is_json, random_part};
use crate::store::project::PROJECT_FILE;
use crate::store::text::{Text, read_bytes};
use crate::{Asset, Error, ErrorKind, Result, reflect};

const PREFIX: &str = ".save.";
const SET_ASIDE: &str = ".aside";

#[derive(Asset, Clone, Default)]
#[asset(__internal)]
pub(super) struct Record {
    format: u32,
    /// Names this save's temporary files.
    pub(super) token: String,
    /// Where git's checkout stood, if the project is in one.
    checkout: Option<u64>,
    pub(super) changes: Vec<Change>,
}

#[derive(Asset, Clone, Default)]
#[asset(__internal)]
pub(super) struct Change {
    /// From the project's folder, so that a project can be moved with its journal.
    pub(super) path: String,
    /// The fingerprints of the file before and after the save, if there is one.
    pub(super) old: Option<u64>,
    pub(super) new: Option<u64>,
    pub(super) is_removal: bool,
    pub(super) is_derived: bool,
    /// When a file to remove was last written. Only that tells it from one that git has brought back.
    modified: Option<u64>,
    /// How many bytes the two versions take in the save's content file.
    old_size: u64,
    new_size: u64,
}

/// A change, with the files that it concerns.
pub(super) struct Step<'a> {
    pub(super) change: &'a Change,
    pub(super) target: PathBuf,
    /// `None` for a removal.
    pub(super) staged: Option<PathBuf>,
}

/// A file before and after a save. No file is no bytes.
pub(super) struct Versions {
    pub(super) old: Vec<u8>,
    pub(super) new: Vec<u8>,
}

/// FNV-1a, which unlike the standard hasher is the same in every release.
pub(super) fn fingerprint(bytes: &[u8]) -> u64 {
    let mix = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, mix)
}

impl Record {
    /// The record of these changes, and the content file that lets it be finished or taken back
    /// whatever happens to the files. A save of one file needs none: it is either staged or done.
    pub(super) fn new(root: &Path, files: &[FileChange]) -> (Record, Vec<u8>) {
        let needs_content = files.iter().filter(|file| !file.is_derived).count() > 1;
        let mut content = Vec::new();
        let mut changes = Vec::new();
        for FileChange { path, old, new, is_derived } in files {
            let mut keep = |version: &Option<Vec<u8>>| {
                let bytes =
                    version.as_deref().filter(|_| needs_content && !is_derived).unwrap_or_default();
                content.extend_from_slice(bytes);
                bytes.len() as u64
            };
            changes.push(Change {
                path: path.clone(),
                old: old.as_deref().map(fingerprint),
                new: new.as_deref().filter(|_| !is_derived).map(fingerprint),
                is_removal: new.is_none(),
                is_derived: *is_derived,
                modified: new.is_none().then(|| modified(&root.join(path))).flatten(),
                old_size: keep(old),
                new_size: keep(new),
            });
        }
        (
            Record { format: FORMAT, token: random_part(12), checkout: checkout(root), changes },
            content,
        )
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
        self.token.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && self.changes.iter().all(|change| !change.is_removal || is_asset_file(&change.path))
    }

    pub(super) fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(reflect::to_value(self)?.to_string().into_bytes())
    }

    pub(super) fn steps<'a>(&'a self, root: &'a Path) -> impl Iterator<Item = Step<'a>> {
        self.changes.iter().enumerate().map(move |(number, change)| {
            let path = root.join(&change.path);
            if change.is_removal {
                return Step { change, target: path, staged: None };
            }
            // A symbolic link stays one: the file behind it is replaced.
            let target = fs::canonicalize(&path).unwrap_or(path);
            let staged = target.with_file_name(format!(".{}-{number}.tmp", self.token));
            Step { change, target, staged: Some(staged) }
        })
    }

    /// Whether git has restored or switched files since the save began.
    pub(super) fn is_overtaken(&self, root: &Path) -> bool {
        let has_switched = self.checkout.zip(checkout(root)).is_some_and(|(then, now)| then != now);
        has_switched || self.steps(root).any(|step| step.is_restored())
    }

    /// Its files, in words.
    pub(super) fn summary(&self) -> String {
        let mut edited = self.changes.iter().filter(|change| !change.is_derived);
        let first = edited.next().or(self.changes.first()).map_or("", |change| &change.path);
        match edited.count() {
            0 => format!("`{first}`"),
            more => format!("`{first}` and {more} more"),
        }
    }

    pub(super) fn content_file(&self, root: &Path) -> PathBuf {
        root.join(format!("{PREFIX}{}.content", self.token))
    }

    pub(super) fn file_when_set_aside(&self, root: &Path) -> PathBuf {
        root.join(format!("{PREFIX}{}{SET_ASIDE}", self.token))
    }

    /// The records that wait for the user's choice, oldest first.
    pub(super) fn files_set_aside(root: &Path) -> Vec<PathBuf> {
        let is_record = |name: &str| name.starts_with(PREFIX) && name.ends_with(SET_ASIDE);
        let entries = fs::read_dir(root).into_iter().flatten().flatten();
        let records = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_record));
        let mut files: Vec<PathBuf> = records.map(|entry| entry.path()).collect();
        files.sort_unstable_by_key(|file| modified(file));
        files
    }

    /// What the content file has for each change, as far as it is sound.
    pub(super) fn kept_versions(&self, root: &Path) -> Vec<Option<Versions>> {
        let file = Some(self.content_file(root)).filter(|file| file.is_file());
        let content = file.and_then(|file| fs::read(file).ok()).unwrap_or_default();
        let mut rest = &content[..];
        let mut take = |size: u64, expected: Option<u64>| {
            let bytes = rest.split_off(..usize::try_from(size).ok()?)?;
            expected.is_none_or(|expected| fingerprint(bytes) == expected).then(|| bytes.to_vec())
        };
        let versions = |change: &Change| {
            let old = take(change.old_size, change.old);
            let new = take(change.new_size, change.new);
            let may_be_written =
                change.path == PROJECT_FILE || inside_assets(&change.path).is_some();
            let is_recorded = change.is_removal || change.new.is_some();
            Some(Versions { old: old?, new: new? }).filter(|_| may_be_written && is_recorded)
        };
        self.changes.iter().map(versions).collect()
    }
}

impl Step<'_> {
    /// Whether the target holds what the save found.
    pub(super) fn is_untouched(&self) -> bool {
        read_bytes(&self.target).is_ok_and(|now| now.as_deref().map(fingerprint) == self.change.old)
    }

    /// Whether the step was carried out, and the target then put back as it had been.
    fn is_restored(&self) -> bool {
        let was_carried_out = match &self.staged {
            Some(staged) => !staged.exists(),
            None => self.change.modified.is_some_and(|then| modified(&self.target) != Some(then)),
        };
        was_carried_out && !self.change.is_derived && self.is_untouched()
    }

    pub(super) fn folder(&self) -> &Path {
        self.target.parent().unwrap_or(&self.target)
    }
}

fn inside_assets(path: &str) -> Option<&str> {
    let (_, inside) = path.rsplit_once("assets/")?;
    (!inside.split(['/', '\\']).any(|part| part == "..")).then_some(inside)
}

pub(super) fn is_asset_file(path: &str) -> bool {
    inside_assets(path).is_some_and(is_json)
}

fn modified(file: &Path) -> Option<u64> {
    let since_epoch = file.metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
    Some(since_epoch.as_nanos() as u64)
}

/// Changes with every switch, reset, merge and stash, because each adds a line to git's log of `HEAD`.
fn checkout(root: &Path) -> Option<u64> {
    let git = git_folder(root)?;
    let head = read_bytes(&git.join("HEAD")).ok()??;
    let log_size = git.join("logs/HEAD").metadata().map_or(0, |facts| facts.len());
    Some(fingerprint(&head).wrapping_add(log_size))
}
