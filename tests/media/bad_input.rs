//! Files that are broken, huge, or point where they should not.

use asset_import::{Export, Import, Status};
use asset_registry::ErrorKind;
use image::{ImageFormat, RgbImage};

use crate::samples::{
    COLLADA, FBX, OBJ, STL, TILESET, encoded, font, map, model, png, wad, wav, zip,
};
use crate::scenes::everything;
use crate::studio::{Studio, assert_mentions};

fn samples() -> Vec<(&'static str, Vec<u8>)> {
    let image = |format| {
        encoded(RgbImage::from_fn(24, 24, |x, y| [x as u8 * 9, y as u8 * 7, 0].into()), format)
    };
    let layer = r#"<layer id="1" width="2" height="2"><data encoding="csv">1,2,3,4</data></layer>"#;
    vec![
        ("png", image(ImageFormat::Png)),
        ("jpg", image(ImageFormat::Jpeg)),
        ("tga", image(ImageFormat::Tga)),
        ("tif", image(ImageFormat::Tiff)),
        ("svg", br#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="4"/></svg>"#.to_vec()),
        ("wav", wav(1, 1, 16, &[3; 400])),
        ("ttf", font("Name")),
        ("gltf", everything().text().into()),
        ("fbx", FBX.into()),
        ("dae", COLLADA.into()),
        ("stl", STL.into()),
        ("tmx", map(layer).into()),
        ("zip", zip(&[("a.txt", b"some text")])),
        ("wad", wad(&[("MAP01", b""), ("THINGS", b"0123456789")])),
    ]
}

#[test]
fn a_file_that_is_empty_cut_short_or_something_else_is_refused_by_name() {
    let mut studio = Studio::new();
    for (extension, whole) in samples() {
        for (name, content) in [
            ("empty", &[][..]),
            ("half", &whole[..whole.len() / 2]),
            ("other", b"\x01\x02 just some \xFF bytes"),
        ] {
            studio.write(&format!("art/{name}.{extension}"), content);
        }
    }
    ["obj", "ogg", "mp3", "aiff", "glb", "hdr", "otf", "mp4", "json", "xml"]
        .into_iter()
        .for_each(|it| studio.write(&format!("art/other.{it}"), b"\x01\x02 just some \xFF bytes"));
    for report in studio.import("art") {
        let error = report.error.as_ref().filter(|it| it.kind() != ErrorKind::Panic);
        assert_eq!(
            (report.status, error.and_then(|it| it.file())),
            (Status::Failed, Some(&*report.source)),
            "{report:?}"
        );
    }
    assert_eq!(studio.files("content/main/sources"), [""; 0]);
    assert_mentions(studio.refusal("a.max", ""), &["no importer takes it", ".gltf"]);
    assert_mentions(
        studio.refusal("a.png", "version https://git-lfs.github.com/spec/v1\n"),
        &["git lfs pull"],
    );
    assert_mentions(
        studio.import("art/absent.png")[0].error.as_ref().unwrap(),
        &["absent.png", "no such file"],
    );
}

#[test]
fn whatever_is_changed_in_a_file_it_fails_cleanly_or_gives_a_sound_asset() {
    let (mut studio, mut random) = (Studio::new(), fastrand::Rng::with_seed(27));
    studio.write("sets/ground.tsx", TILESET);
    let rounds = std::env::var("MUTATIONS").map_or(12, |it| it.parse().unwrap());
    for (extension, whole) in samples().into_iter().chain([("obj", OBJ.into())]) {
        for round in 0..rounds {
            let mut bytes = whole.clone();
            let places: Vec<usize> = (0..bytes.len())
                .filter(|it| !whole.is_ascii() || bytes[*it].is_ascii_digit())
                .collect();
            for _ in 0..random.usize(1..4) {
                bytes[*random.choice(&places).unwrap()] =
                    if whole.is_ascii() { random.u8(b'0'..=b'9') } else { random.u8(..) };
            }
            studio.write(&format!("art/{round}.{extension}"), bytes);
        }
    }
    let reports = studio.import("art");
    for report in &reports {
        assert!(report.error.as_ref().is_none_or(|it| it.kind() != ErrorKind::Panic), "{report:?}");
        if let Some(id) = report.id.as_ref().filter(|_| !report.facts["triangles"].is_null()) {
            Export::asset(id)
                .write(
                    &studio.db,
                    format!(
                        "{}/exported/changed-{}.glb",
                        env!("CARGO_TARGET_TMPDIR"),
                        report.source.file_name().unwrap().display()
                    ),
                )
                .unwrap();
        }
    }
    assert!(
        [Status::Imported, Status::Failed]
            .iter()
            .all(|status| reports.iter().any(|it| it.status == *status))
    );
    assert_eq!(studio.db.check(), []);
}

#[test]
fn what_would_explode_meets_a_limit() {
    let mut huge = encoded(RgbImage::new(1, 1), ImageFormat::Tga);
    huge[12..16].fill(0xFF);
    let laughs: String = (1..12)
        .map(|it| format!("k{it}: &k{it} [{}]\n", format!("*k{},", it - 1).repeat(9)))
        .collect();
    let cases = [
        ("a.tga", huge),
        (
            "a.svg",
            br#"<svg xmlns="http://www.w3.org/2000/svg" width="900000" height="900000"/>"#.to_vec(),
        ),
        ("a.yaml", format!("k0: &k0 {}\n{laughs}", "x".repeat(999)).into()),
        (
            "a.xml",
            format!(
                "<!DOCTYPE a [<!ENTITY e \"{}\">]><a>{}</a>",
                "x".repeat(50_000),
                "&e;".repeat(50_000)
            )
            .into(),
        ),
        (
            "b.xml",
            "<a>"
                .repeat(50_000)
                .into_bytes()
                .into_iter()
                .chain("</a>".repeat(50_000).bytes())
                .collect(),
        ),
        ("b.yaml", ["[".repeat(200), "]".repeat(200)].concat().into()),
        ("a.txt", vec![b'x'; 17 << 20]),
    ];
    let mut studio = Studio::new();
    for (name, content) in cases {
        let error = studio.refusal(name, content);
        assert!(
            error.kind() == ErrorKind::Limit && error.message().contains("the limit is"),
            "{error}"
        );
    }
}

#[test]
fn a_model_cannot_reach_the_network_or_bring_in_a_secret() {
    let mut studio = Studio::new();
    ["secret", "keys.json", ".ssh/id.png", "elsewhere/far.png"]
        .into_iter()
        .for_each(|it| studio.write(it, png(1, 0)));
    let absolute = studio.path("elsewhere/far.png").display().to_string();
    let uris = [
        "../secret",
        "../keys.json",
        "../.ssh/id.png",
        "..%2Fsecret",
        &absolute,
        &format!("file://{absolute}"),
        "https://example.invalid/a.png",
        r"\\server\share\a.png",
    ];
    for uri in uris {
        assert_eq!(studio.try_add("m.gltf", model(uri).text()).warnings.len(), 1, "{uri}");
    }
    assert_eq!(studio.files("content/main/sources"), ["m.gltf"]);
}

#[test]
fn an_asset_file_cannot_make_an_import_write_elsewhere() {
    let mut studio = Studio::new();
    studio.write("art/skin.png", png(1, 0));
    let file = format!(
        "content/main/assets/{}.asset.json",
        studio.add("m.gltf", model("skin.png").text())
    );
    studio.write(
        &file,
        String::from_utf8(studio.read(&file))
            .unwrap()
            .replace("sources/skin.png", "sources/../../../out.png"),
    );
    studio.write("art/skin.png", png(2, 0));
    studio.reopen();
    assert_eq!(studio.run(Import::files([studio.path("art/m.gltf")]))[0].status, Status::Imported);
    assert!(!studio.path("out.png").exists());
}

#[cfg(unix)]
#[test]
fn links_in_a_loop_and_odd_names_do_no_harm() {
    use std::os::unix::ffi::OsStrExt;
    let mut studio = Studio::new();
    studio.write("art/a:b?\n.png", png(1, 0));
    std::fs::write(studio.path("art").join(std::ffi::OsStr::from_bytes(b"\xFF.png")), png(2, 0))
        .unwrap();
    std::os::unix::fs::symlink(studio.path("art"), studio.path("art/again")).unwrap();
    assert!(studio.import("art").iter().all(|it| it.status == Status::Imported));
    assert_eq!(studio.files("content/main/sources"), ["art/a_b__.png", "art/\u{FFFD}.png"]);
    assert!(studio.import("art").iter().all(|it| it.status == Status::Unchanged));
}
