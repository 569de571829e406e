//! Importing, previews and reimports.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use asset_editor::egui::{self, Key};
use asset_import::media::Texture;
use asset_registry::{Asset, AssetRef};
use serde_json::json;

use crate::desk::Desk;

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|it| it.to_string())
    }
}

#[derive(Asset, Clone, Default)]
struct Sign {
    face: AssetRef<Texture>,
}

/// A grey TGA of one row.
fn draw(desk: &Desk, name: &str, width: u8) -> String {
    let header = [0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, width, 0, 1, 0, 8, 0];
    std::fs::write(desk.path(name), [&header[..], &vec![9; width.into()]].concat()).unwrap();
    desk.path(name).display().to_string()
}

#[test]
fn files_from_the_desktop_are_imported_into_the_folder_under_the_pointer_and_have_previews() {
    let mut desk = Desk::new();
    draw(&desk, "logo.tga", 2);
    std::fs::write(desk.path("tile.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    std::fs::write(desk.path("beep.wav"), b"RIFF(\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0@\x1f\0\0\x80>\0\0\x02\0\x10\0data\x04\0\0\0\0@\0\xc0").unwrap();
    std::fs::write(desk.path("bad.png"), "no").unwrap();
    desk.node("Props").hover();
    desk.settle();
    let files = ["logo.tga", "tile.obj", "beep.wav", "bad.png"]
        .map(|it| Arc::new(Dropped(desk.path(it))) as _);
    desk.harness.input_mut().dropped_files.extend(files);
    desk.harness.step();
    assert!(
        desk.mentions("Importing")
            && desk.settle().mentions("3 imported, 1 failed")
            && desk.has("1 error, 0 warnings")
    );
    desk.save();
    assert_eq!(
        (&*desk.named("logo").group, desk.path("content/main/sources/logo.tga").exists()),
        ("Props", true)
    );
    for name in ["logo", "beep", "tile"] {
        assert!(desk.click(name).has(&format!("Preview of {name}")));
    }
}

#[test]
fn the_selector_imports_and_then_offers_the_new_asset() {
    let mut desk = Desk::with(|db| {
        drop(db.add(Sign::default(), asset_registry::NewAsset::named("Stop").id("stop")).unwrap())
    });
    let file = draw(&desk, "red.tga", 2);
    desk.click("Stop")
        .click("face")
        .click("Import")
        .write(&format!("\"{file}\""))
        .click("Start Import")
        .enter("Search choices", "red");
    assert_eq!(desk.saved("stop")["face"]["$asset"], desk.named("red").id.as_str());
}

#[test]
fn a_reimport_asks_first_only_where_there_are_edits() {
    let mut desk = Desk::new();
    let file = draw(&desk, "red.tga", 2);
    desk.menu("Props", &["New here", "From Files…"]).write(&file).click("Start Import").save();
    let id = desk.named("red").id.to_string();
    let width = |desk: &mut Desk| desk.save().file(&id)["import"]["data"]["image"]["width"].take();
    draw(&desk, "red.tga", 3);
    assert_eq!(width(desk.menu("red", &["Reimport"])), 3);
    desk.click("red").click("is_panorama").save();
    draw(&desk, "red.tga", 4);
    assert!(desk.menu("red", &["Reimport"]).mentions("image.width: 3 -> 4"));
    assert_eq!(width(desk.key(Key::Escape)), 3);
    desk.watch().until(|it| it.has("Not Now")).settle().click("Reimport");
    assert_eq!((width(&mut desk), desk.saved(&id)), (json!(4), json!({"is_panorama": true})));
}

#[test]
fn textures_in_blocks_have_previews() {
    let mut desk = Desk::new();
    desk.node("Props").hover();
    desk.settle();
    let formats = [("sky", 95), ("phone", 134)];
    for (name, dxgi) in formats {
        // The header of a DDS with one block.
        let mut words = [0_u32; 37];
        words[..5].copy_from_slice(&[u32::from_le_bytes(*b"DDS "), 124, 0x1007, 4, 4]);
        words[19..22].copy_from_slice(&[32, 4, u32::from_le_bytes(*b"DX10")]);
        words[32..36].copy_from_slice(&[dxgi, 3, 0, 1]);
        let file = desk.path(&format!("{name}.dds"));
        let header = words.map(u32::to_le_bytes);
        std::fs::write(&file, [header.as_flattened(), &[0; 16]].concat()).unwrap();
        desk.harness.input_mut().dropped_files.push(Arc::new(Dropped(file)));
    }
    desk.harness.step();
    assert!(desk.settle().mentions("2 imported"));
    desk.save();
    for (name, _) in formats {
        assert!(desk.click(name).has(&format!("Preview of {name}")));
    }
}

#[test]
fn a_folder_to_import_is_chosen_without_typing_its_path() {
    let mut desk = Desk::new();
    std::fs::create_dir(desk.path("art")).unwrap();
    std::fs::write(desk.path("art/flag.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    let above = desk.path("").display().to_string();
    desk.press(egui::Modifiers::COMMAND, Key::I).click("Choose Folders…").enter("Folder", &above);
    desk.click("File art").click("Choose").click("Start Import").save();
    assert!(desk.on_disk().search(&asset_registry::Search::all().source("flag.obj")).len() == 1);
}
