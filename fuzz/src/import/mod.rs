//! Any source file is refused, or gives an asset that passes `check` and can be exported.
//!
//! An input is an extension, the file, and optionally the tileset, template or materials that it names.

#[allow(dead_code)]
#[path = "../../../tests/media/samples.rs"]
pub(crate) mod samples;
mod seeds;
#[allow(dead_code)]
#[path = "../../../tests/media/sheets/writer.rs"]
mod writer;

use asset_import::media::{Archive, DccAsset, Texture};
use asset_import::{Export, Import};
use asset_registry::{Database, ErrorKind, Severity};
pub use seeds::seeds;

use crate::{parts, shown, write};

/// Those whose importers parse or check something themselves.
const EXTENSIONS: [&str; 17] = [
    "aseprite", "csv", "dae", "glb", "gltf", "ini", "json", "ldtk", "obj", "sprites", "stl", "tmj",
    "tmx", "tsv", "wad", "xml", "yaml",
];

pub fn run(input: &[u8]) {
    let parts = parts(input);
    let [extension, content, ref referred @ ..] = parts[..] else { return };
    let Some(extension) = EXTENSIONS.iter().find(|it| it.as_bytes() == extension) else { return };
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let source = path(&format!("art/a.{extension}"));
    write(&source, content);
    thread_local!(static PNG: Vec<u8> = samples::png(4, 0));
    PNG.with(|png| write(&path("art/tiles.png"), png));
    let names = if *extension == "obj" { &["look.mtl"][..] } else { &["ground.tsx", "door.tx"] };
    names.iter().zip(referred).for_each(|(name, it)| write(&path("art").join(name), it));

    let options = Database::options().create(true).cache_folder(path("cache"));
    let mut db = options.open(path("content")).unwrap();
    let report = Import::files([source]).threads(1).run(&mut db).unwrap().remove(0);
    let Some(id) = shown(report.error.map_or(Ok(report.id), Err)).flatten() else { return };
    let problems = db.check_asset(&id);
    assert!(problems.iter().all(|it| it.severity != Severity::Error), "{problems:?}");

    if db.get::<DccAsset>(&id).is_ok()
        && shown(Export::asset(&id).write(&db, path("out.glb"))).is_some()
    {
        let again = Import::files([path("out.glb")]).threads(1).run(&mut db).unwrap().remove(0);
        assert!(again.error.as_ref().is_none_or(|it| it.kind() == ErrorKind::Limit), "{again:?}");
    } else if db.get::<Texture>(&id).is_ok() {
        for name in ["out.png", "out.ktx2", "out.dds"] {
            shown(Export::asset(&id).write(&db, path(name)));
        }
    } else if let Ok(archive) = db.get::<Archive>(&id) {
        archive.entries.iter().take(8).for_each(|it| drop(shown(archive.read(&db, &it.name))));
    }
}
