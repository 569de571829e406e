//! Imported media in a game that has no importer.

#[allow(dead_code)]
#[path = "../../media/samples.rs"]
mod samples;

use std::fs;
use std::path::Path;
use std::process::Command;

use asset_import::Import;
use asset_registry::pack::PackOptions;
use asset_registry::{AssetId, Database};
use samples::{model, png, wav};

/// Packs a texture, a scene and a sound, from a project that is gone afterwards.
fn pack_media(pack: &Path) -> [AssetId; 3] {
    let folder = tempfile::tempdir().unwrap();
    let mut db = Database::open_or_create(folder.path().join("content")).unwrap();
    let files = [
        ("skin.png", png(2, 7)),
        ("m.gltf", model("skin.png").text().into()),
        ("a.wav", wav(1, 1, 16, &[1; 6])),
    ];
    let ids = files.map(|(name, content)| {
        fs::write(folder.path().join(name), content).unwrap();
        Import::files([folder.path().join(name)]).run(&mut db).unwrap().remove(0).id.unwrap()
    });
    db.set(&ids[1], "materials.Paint.surface.roughness", 0.25).unwrap();
    db.pack(pack, &PackOptions::default()).unwrap();
    ids
}

#[test]
fn a_pack_of_imported_media_loads_in_a_program_without_importers() {
    let output = tempfile::tempdir().unwrap();
    let pack = output.path().join("game.pack");
    let ids = pack_media(&pack);

    let (tests, folder) = (
        Path::new(env!("CARGO_MANIFEST_DIR")),
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("shipped"),
    );
    let manifest = format!(
        "[workspace]\n[package]\nname = \"game\"\nedition = \"2024\"\n[[bin]]\nname = \"game\"\npath = {:?}\n\
         [profile.dev]\ndebug = false\nincremental = false\n[dependencies]\n\
         asset-import = {{ path = {:?}, default-features = false }}\nasset-registry = {{ path = {:?}, features = [\"resources\"] }}\n",
        tests.join("game.rs"),
        tests.join("../../../asset-import"),
        tests.join("../../../asset-registry"),
    );
    fs::create_dir_all(&folder)
        .and_then(|()| fs::write(folder.join("Cargo.toml"), manifest))
        .unwrap();
    fs::copy(tests.join("../../../Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    let mut cargo = Command::new("cargo");
    cargo.args(["run", "--quiet", "--"]).arg(pack).args(ids.map(|id| id.to_string()));
    let run =
        cargo.current_dir(&folder).env("CARGO_TARGET_DIR", folder.join("target")).output().unwrap();
    assert_eq!(
        String::from_utf8_lossy(&run.stdout),
        "[7, 7, 7, 255] 3 0.25 3\n",
        "{}",
        String::from_utf8_lossy(&run.stderr)
    );
    let built = fs::read_to_string(folder.join("Cargo.lock")).unwrap();
    assert!(
        ["image", "symphonia", "gltf", "ufbx"]
            .iter()
            .all(|it| !built.contains(&format!("name = \"{it}\"")))
    );
}
