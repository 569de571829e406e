//! A package's index, and the list of its files that the index is checked against.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::document::Header;
use super::format::{FORMAT, check_format};
use super::text::Text;
use crate::{Error, ErrorKind, Key, Object, Problem, Value};

/// The header of each file, by its path under `assets`. The manifest is only a hint, so one that
/// is missing or damaged knows no files.
pub(crate) fn read(path: &Path) -> HashMap<String, Header> {
    let manifest = Text::read(path).ok().flatten().and_then(|text| text.parse().ok());
    let manifest = manifest.filter(|manifest| check_format(manifest).is_ok()).unwrap_or_default();
    let rows = manifest["assets"].as_list().unwrap_or_default().iter();
    rows.filter_map(|row| Some((row["file"].as_str()?.to_owned(), Header::read(row).ok()?)))
        .collect()
}

/// One line for each asset. `rows` are in order of id.
pub(crate) fn text<'a>(rows: impl Iterator<Item = (&'a Header, &'a str)>) -> Text {
    let line = |(header, file): (&Header, &str)| {
        let row: Object = header.entries().chain([(Key::new("file"), file.into())]).collect();
        format!("\n    {}", Value::from(row))
    };
    let lines: Vec<String> = rows.map(line).collect();
    format!("{{\n  \"format\": {FORMAT},\n  \"assets\": [{}\n  ]\n}}\n", lines.join(",")).into()
}

/// The asset files under `folder`, sorted, with `/` between the parts of their paths.
pub(crate) fn list_files(folder: &Path, problems: &mut Vec<Problem>) -> Vec<String> {
    let (mut files, mut pending) = (Vec::new(), vec![String::new()]);
    // Links are followed, and may lead in a circle.
    let mut visited = HashSet::<PathBuf>::new();
    while let Some(prefix) = pending.pop() {
        let path = folder.join(&prefix);
        if fs::canonicalize(&path).is_ok_and(|real| !visited.insert(real)) {
            continue;
        }
        let entries = match fs::read_dir(&path).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
            Ok(entries) => entries,
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => continue,
            Err(cause) => {
                problems.push(Problem::error(Error::io("list the folder", &path, &cause)));
                continue;
            }
        };
        for entry in entries {
            let Ok(name) = entry.file_name().into_string() else {
                let error = Error::new(
                    ErrorKind::Invalid,
                    "this name is not Unicode, so it is passed over; rename it",
                );
                problems.push(Problem::warning(error.in_file(&entry.path())));
                continue;
            };
            let is_folder = entry
                .file_type()
                .is_ok_and(|kind| kind.is_dir() || (kind.is_symlink() && entry.path().is_dir()));
            let is_json =
                Path::new(&name).extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
            // Hidden files are editors' locks and backups, and macOS's resource forks.
            match (name.starts_with('.'), is_folder, is_json) {
                (false, true, _) => pending.push(format!("{prefix}{name}/")),
                (false, false, true) => files.push(format!("{prefix}{name}")),
                _ => {}
            }
        }
    }
    files.sort_unstable();
    files
}
