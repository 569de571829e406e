//! Finds the file that a model or a map names, as it was written on somebody else's machine.

use std::path::{Path, PathBuf};

use asset_registry::Value;

use super::disk::{Disk, Kind};
use crate::files::paths::extension_of;
use crate::files::text::decode_text;
use crate::limits;

/// How many folders up a reference may lead.
const MOST_UP: usize = 4;

/// Whether a reference names something on another machine. It is never opened.
pub(super) fn is_remote(reference: &str) -> bool {
    reference.split_once("://").is_some_and(|(scheme, _)| !scheme.eq_ignore_ascii_case("file"))
}

/// The file or folder that `reference` means, seen from `base`.
///
/// Letter case and the kind of slash do not matter. An absolute path is not followed: like a path
/// that leads nowhere, only its last parts are looked for, in `base` and in its `textures`.
pub(super) fn locate(disk: &Disk, base: &Path, reference: &str, kind: Kind) -> Option<PathBuf> {
    let parts: Vec<&str> =
        reference.split(['/', '\\']).filter(|it| !["", "."].contains(it)).collect();
    let is_absolute =
        reference.starts_with(['/', '\\']) || parts.first().is_some_and(|it| it.ends_with(':'));
    let name = parts.last().filter(|it| kind == Kind::File && **it != "..");
    let last_two = parts.last_chunk::<2>().filter(|it| name.is_some() && it[0] != "..");
    let ways = [
        (!is_absolute).then(|| parts.clone()),
        last_two.map(|it| it.to_vec()),
        name.map(|name| vec![*name]),
        name.map(|name| vec!["textures", name]),
    ];
    let mut ways = ways.into_iter().flatten().filter(|_| !is_remote(reference));
    ways.find_map(|way| {
        follow(disk, base, &way)
            .filter(|it| disk.kind(it) == Some(kind) && may_read(disk, base, it, kind))
    })
}

fn follow(disk: &Disk, base: &Path, way: &[&str]) -> Option<PathBuf> {
    let mut path = base.to_owned();
    for part in way {
        if *part == ".." {
            // That would leave an archive.
            (!path.is_file() && path.pop()).then_some(())?;
        } else if cfg!(windows) && part.contains(':') {
            return None;
        } else if disk.kind(&path.join(part)).is_some() {
            path.push(part);
        } else {
            let wanted = part.to_lowercase();
            let names = disk.list(&path).ok()?;
            path.push(names.iter().find(|it| it.to_string_lossy().to_lowercase() == wanted)?);
        }
    }
    Some(path)
}

/// What a model names is copied into the project, so it must not be able to name a key or a password file.
fn may_read(disk: &Disk, base: &Path, path: &Path, kind: Kind) -> bool {
    let Some((up, shared)) = base.ancestors().enumerate().find(|(_, it)| path.starts_with(it))
    else {
        return false;
    };
    let mut parts = path.strip_prefix(shared).into_iter().flatten();
    let is_art = || kind == Kind::Folder || is_companion(disk, path);
    !parts.any(|it| it.as_encoded_bytes().starts_with(b"."))
        && (up == 0 || (up <= MOST_UP && is_art()))
}

fn is_companion(disk: &Disk, path: &Path) -> bool {
    match &*extension_of(path) {
        "ase" | "aseprite" | "bmp" | "dds" | "exr" | "hdr" | "jpeg" | "jpg" | "ktx2" | "png"
        | "svg" | "tga" | "tif" | "tiff" | "webp" => true,
        "bin" | "blend" | "ldtkl" | "mtl" | "tiled-project" | "tj" | "tsj" | "tsx" | "tx" => true,
        // Tiled's files may have these extensions too, but so may anything else.
        "json" | "xml" => text_of(disk, path).is_some_and(|text| is_tileset_or_template(&text)),
        _ => false,
    }
}

fn text_of(disk: &Disk, path: &Path) -> Option<String> {
    let source = disk.source(path).ok()?.filter(|source| source.size <= limits::TEXT)?;
    decode_text(disk.bytes(&source).ok()?).ok()
}

fn is_tileset_or_template(text: &str) -> bool {
    let Ok(root) = text.parse::<Value>() else {
        let mut tags = text.split('<').skip(1).filter(|tag| !tag.starts_with(['?', '!']));
        let first = tags.next().unwrap_or_default();
        return (first.starts_with("tileset") && first.contains("tilewidth"))
            || (first.starts_with("template") && tags.any(|tag| tag.starts_with("object")));
    };
    let is_template = root["type"].as_str() == Some("template") && !root["object"].is_null();
    is_template || !(root["tilewidth"].is_null() || root["tileheight"].is_null())
}
