//! Imported media in a game that has no importer.

use std::fs;
use std::path::Path;
use std::process::Command;

use asset_registry::pack::PackOptions;

use crate::samples::{model, png, wav};
use crate::studio::Studio;

#[test]
fn a_pack_of_imported_media_loads_in_a_program_without_importers() {
    let mut studio = Studio::new();
    let texture = studio.add("skin.png", png(2, 7));
    let scene = studio.add("m.gltf", model("skin.png").text());
    let sound = studio.add("a.wav", wav(1, 1, 16, &[1; 6]));
    studio.db.set(&scene, "materials.Paint.surface.roughness", 0.25).unwrap();
    studio.db.pack(studio.path("game.pack"), &PackOptions::default()).unwrap();
    ["art", "content"].into_iter().for_each(|it| studio.remove(it));

    let (tests, folder) = (
        Path::new(env!("CARGO_MANIFEST_DIR")),
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("shipped"),
    );
    let manifest = format!(
        "[workspace]\n[package]\nname = \"game\"\nedition = \"2024\"\n[[bin]]\nname = \"game\"\npath = {:?}\n\
         [profile.dev]\ndebug = false\nincremental = false\n[dependencies]\n\
         asset-import = {{ path = {:?}, default-features = false }}\nasset-registry = {{ path = {:?}, features = [\"resources\"] }}\n",
        tests.join("shipped/main.rs"),
        tests.join("../asset-import"),
        tests.join("../asset-registry"),
    );
    fs::create_dir_all(&folder)
        .and_then(|()| fs::write(folder.join("Cargo.toml"), manifest))
        .unwrap();
    fs::copy(tests.join("../Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    let mut cargo = Command::new("cargo");
    cargo
        .args(["run", "--quiet", "--"])
        .arg(studio.path("game.pack"))
        .args([texture, scene, sound].map(|it| it.to_string()));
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
