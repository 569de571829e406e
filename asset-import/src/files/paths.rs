//! Paths as text, and names that every system can store.

use std::path::{Component, Path, PathBuf};

/// In lower case, and empty if there is none.
pub(crate) fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Such as `.a, .b`.
pub(crate) fn names_of<'a>(extensions: impl Iterator<Item = &'a &'static str>) -> String {
    extensions.map(|it| format!(".{it}")).collect::<Vec<_>>().join(", ")
}

/// Without `.` and `..`, whatever is on disk.
pub(crate) fn normalised(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(result.pop()),
            Component::CurDir => {}
            other => result.push(other),
        }
    }
    result
}

/// The one spelling of a path, of which the end need not exist. A link to a file keeps its own name.
pub(crate) fn real(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    // A disk that is blind to case gives a file's true name this way.
    let is_plain = |it: &Path| it.symlink_metadata().is_ok_and(|it| it.is_file());
    let folder = path.ancestors().find(|it| it.is_dir() || is_plain(it));
    let found =
        folder.and_then(|it| Some(it.canonicalize().ok()?.join(path.strip_prefix(it).ok()?)));
    normalised(&found.unwrap_or(path))
}

/// The way from the folder `base` to `path`, with `/`. Across drives that is the whole path.
pub(crate) fn relative(path: &Path, base: &Path) -> String {
    let shared = path.components().zip(base.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return path.to_string_lossy().into_owned();
    }
    let up = base.components().skip(shared).map(|_| "..".into());
    let down = path.components().skip(shared).map(|it| it.as_os_str().to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/")
}

/// `path` as one that stays inside the folder that it is joined to, on any system.
pub(crate) fn portable(path: &str) -> PathBuf {
    path.split('/').filter(|it| !["", ".", ".."].contains(it)).map(portable_name).collect()
}

fn portable_name(name: &str) -> String {
    let is_odd = |letter: char| letter.is_control() || r#"\:*?"<>|"#.contains(letter);
    let mut name = name.replace(is_odd, "_");
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    let is_port = ["COM", "LPT"]
        .iter()
        .filter_map(|it| stem.strip_prefix(it))
        .any(|number| number.len() == 1 && number.bytes().all(|it| it.is_ascii_digit()));
    // A name with a dot in front would be passed over, or be git's own.
    if is_port || ["", "CON", "PRN", "AUX", "NUL"].contains(&&*stem) {
        name.insert(0, '_');
    }
    if name.ends_with(['.', ' ']) {
        name.push('_');
    }
    name
}

/// `a.png` as `a #1.png`. The number 0 leaves it as it is.
pub(crate) fn numbered(path: &Path, number: usize) -> PathBuf {
    if number == 0 {
        return path.to_owned();
    }
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!(" #{number}"));
    if let Some(extension) = path.extension() {
        name.extend([".".as_ref(), extension]);
    }
    path.with_file_name(name)
}

pub(crate) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
