//! ZIP and WAD.

use asset_import::Import;
use asset_import::media::{Archive, Blob, DccAsset};
use asset_registry::ErrorKind;

use crate::samples::{model, png, wad, zip};
use crate::studio::{Studio, assert_mentions, summary};

#[test]
fn entries_are_listed_and_read() {
    let mut studio = Studio::new();
    let lumps: [(&str, &[u8]); 5] = [
        ("E1M1", b""),
        ("THINGS", b"one"),
        ("E1M2", b""),
        ("THINGS", b"two"),
        ("TITLE", &png(1, 0)),
    ];
    let levels = studio.get::<Archive>("a.wad", wad(&lumps));
    let names: Vec<&str> = levels.entries.iter().map(|it| &*it.name).collect();
    assert_eq!(names, ["E1M1.lmp", "E1M1/THINGS.lmp", "E1M2.lmp", "E1M2/THINGS.lmp", "TITLE.png"]);
    assert_eq!(levels.read(&studio.db, "E1M2/THINGS.lmp").unwrap(), b"two");
    let things = studio.import("art/a.wad/E1M1/THINGS.lmp").remove(0).id.unwrap();
    assert_eq!(
        studio.db.read_buffer(&studio.db.get::<Blob>(things).unwrap().file).unwrap(),
        b"one"
    );

    let files = studio.get::<Archive>("a.zip", zip(&[("dir/", b""), (r"dir\é.txt", b"text")]));
    assert_eq!(
        (files.entries.len(), files.entries[0].size, files.read(&studio.db, "dir/é.txt").unwrap()),
        (1, 4, b"text".to_vec())
    );
    assert_mentions(files.read(&studio.db, "dir/e.txt").unwrap_err(), &["dir/é.txt"]);
}

#[test]
fn entries_are_imported_with_what_they_refer_to_and_follow_the_archive() {
    let kit = |side| {
        zip(&[
            ("models/m.gltf", model("../skin.png").text().as_bytes()),
            ("skin.png", &png(side, 0)),
            ("__MACOSX/a.png", b""),
        ])
    };
    let mut studio = Studio::new();
    studio.write("art/kit.zip", kit(1));
    let reports = studio.run(Import::files([studio.path("art")]).unpack(true));
    assert_eq!(summary(&reports), ["m.gltf Imported decoded", "skin.png Imported decoded"]);
    assert_eq!(studio.files("content/main/sources"), ["art/kit/models/m.gltf", "art/kit/skin.png"]);
    studio.write("art/kit.zip", kit(2));
    studio.reimport();
    assert_eq!(
        studio.db.get::<DccAsset>(reports[0].id.as_ref().unwrap()).unwrap().images[0]
            .image
            .as_ref()
            .unwrap()
            .width,
        2
    );
}

#[test]
fn no_entry_is_written_outside_and_none_explodes() {
    let mut studio = Studio::new();
    let names = [
        "../../../../up.txt",
        "/root.txt",
        r"C:\drive.txt",
        r"a\..\..\..\..\back.txt",
        "con.txt",
        ".git/config.txt",
    ];
    studio.write("art/a.zip", zip(&names.map(|it| (it, &b"x"[..]))));
    let reports = studio.run(Import::files([studio.path("art/a.zip")]).unpack(true));
    assert_eq!(
        reports
            .iter()
            .filter(|it| it.error.as_ref().is_some_and(|it| it.message().contains("leads out")))
            .count(),
        4
    );
    let written: Vec<String> =
        studio.files("").into_iter().filter(|it| it.ends_with(".txt")).collect();
    assert_eq!(written, ["content/main/sources/a/_con.txt"]);

    let mut claims = zip(&[("a.txt", b"x")]);
    let directory = claims.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    claims[directory + 24..][..4].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    assert_eq!(studio.refusal("bomb.zip", &claims).kind(), ErrorKind::Limit);
    claims[directory + 24..][..4].fill(0);
    assert_mentions(studio.refusal("liar.zip", &claims), &["a.txt"]);
}

#[test]
fn a_link_is_no_entry() {
    let mut writer =
        zip::ZipWriter::new_append(std::io::Cursor::new(zip(&[("real.txt", b"a")]))).unwrap();
    writer.add_symlink("link.txt", "real.txt", zip::write::SimpleFileOptions::default()).unwrap();
    let archive = Studio::new().get::<Archive>("a.zip", writer.finish().unwrap().into_inner());
    assert_eq!(archive.entries.iter().map(|it| &*it.name).collect::<Vec<_>>(), ["real.txt"]);
}
