//! Programs that turn a file into GLB. Here a shell script stands in for each.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use asset_import::media::DccAsset;
use asset_import::{Formats, Import, Report, Status};
use asset_registry::ErrorKind;

use crate::samples::Gltf;
use crate::studio::{Studio, assert_mentions, clone_project, open, summary};

const COPY: &str = r#"cp "$1" "$2""#;

fn glb(name: &str) -> Vec<u8> {
    let mut text = Gltf::of(|file| _ = file.triangle(name, 1.0, None)).text().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let length = text.len() as u32;
    let head = [
        *b"glTF",
        2_u32.to_le_bytes(),
        (20 + length).to_le_bytes(),
        length.to_le_bytes(),
        *b"JSON",
    ];
    [head.as_flattened(), &text].concat()
}

/// The script is run by `sh`, since a file that another thread has just written cannot always be executed.
fn install(studio: &Studio, version: &str, work: &str) -> Formats {
    let script = studio.path("tools/cad.sh");
    studio.write(
        "tools/cad.sh",
        format!("[ \"$1\" = --version ] && echo 'CAD {version}' && exit\n{work}\n"),
    );
    let settings = serde_json::json!({"cad": {
        "program": "sh", "extensions": [".CAD"], "seconds": 2,
        "arguments": [script, "{input}", "{output}"], "version": [script, "--version"],
    }});
    with_settings(studio, &settings.to_string()).unwrap()
}

fn with_settings(studio: &Studio, text: &str) -> asset_registry::Result<Formats> {
    studio.write("tools/converters.json", text);
    let mut formats = Formats::linked();
    formats.add_converters(studio.path("tools/converters.json")).map(|()| formats)
}

fn import(studio: &mut Studio, path: &str, formats: &Formats) -> Report {
    studio.run(Import::files([studio.path(path)]).formats(formats.clone())).remove(0)
}

#[test]
fn a_result_is_kept_under_the_programs_version() {
    let mut studio = Studio::new();
    let name = "art/-x; $(touch oops) 'a'.cad";
    studio.write(name, glb("Bolt"));
    let formats = install(&studio, "1.0", &format!("echo '12:00 Warning: a thread in' $1; {COPY}"));
    let report = import(&mut studio, name, &formats);
    assert_eq!(report.warnings, ["`sh` warns: a thread in source.cad"]);
    assert_eq!(studio.db.get::<DccAsset>(report.id.unwrap()).unwrap().nodes[0].name, "Bolt");

    for (version, outcome) in
        [("1.0", "Unchanged"), ("2.0", "Imported decoded"), ("1.0", "Imported")]
    {
        let formats = install(&studio, version, COPY);
        let reports = studio.run(Import::changed().formats(formats));
        assert!(summary(&reports)[0].ends_with(&format!(".cad {outcome}")), "{reports:?}");
    }
}

#[test]
fn each_way_to_fail_names_its_cause() {
    let mut studio = Studio::new();
    studio.write("art/a.cad", glb("Bolt"));
    for (work, kind, words) in [
        (
            "echo 'no licence' >&2; exit 3",
            ErrorKind::Invalid,
            &["exit status: 3", "no licence"][..],
        ),
        ("kill -9 $$", ErrorKind::Invalid, &["signal: 9", "printed nothing"]),
        ("echo fine", ErrorKind::Invalid, &["wrote no GLB", "fine"]),
        (r#"echo text > "$2""#, ErrorKind::Invalid, &["other than GLB"]),
        (r#"head -c 30 "$1" > "$2""#, ErrorKind::Invalid, &["GLB that `sh` wrote", "cut short"]),
        ("sleep 600", ErrorKind::Limit, &["after 2 seconds", "`seconds`"]),
    ] {
        let formats = install(&studio, "1", work);
        let error = import(&mut studio, "art/a.cad", &formats).error.unwrap();
        assert_eq!(error.kind(), kind, "{error}");
        assert_mentions(&error, words);
    }
}

#[test]
fn a_missing_program_fails_a_named_file_and_skips_one_in_a_folder() {
    let mut studio = Studio::new();
    studio.write("art/a.blend", "BLENDER");
    let formats = with_settings(&studio, r#"{"blender": {"program": "bin/blender"}}"#).unwrap();
    for (path, status) in [("art/a.blend", Status::Failed), ("art", Status::Skipped)] {
        let report = import(&mut studio, path, &formats);
        assert_eq!(report.status, status);
        assert_mentions(report.error.unwrap(), &["tools/bin/blender", "not found", "keep_buffers"]);
    }
    studio.write("tools/bin/blender", "");
    fs::set_permissions(studio.path("tools/bin/blender"), fs::Permissions::from_mode(0o600))
        .unwrap();
    assert_mentions(
        import(&mut studio, "art", &formats).error.unwrap(),
        &["cannot start", "denied"],
    );
}

#[test]
fn a_colleague_without_the_program_works_from_kept_buffers() {
    let mut studio = Studio::new();
    studio.write(
        "content/asset-project.json",
        r#"{"packages": [{"name": "main", "keep_buffers": true}]}"#,
    );
    studio.reopen();
    studio.write("art/a.cad", glb("Bolt"));
    let formats = install(&studio, "1", COPY);
    let id = import(&mut studio, "art/a.cad", &formats).id.unwrap();
    let absent =
        with_settings(&studio, r#"{"cad": {"program": "bin/cad", "extensions": ["cad"]}}"#)
            .unwrap();
    for (folder, formats) in [("one", absent), ("two", Formats::linked())] {
        clone_project(&studio.path("content"), &studio.path(folder));
        let mut db = open(&studio.path(folder));
        let changed = || Import::changed().formats(formats.clone());
        assert_eq!(changed().rebuild(&db).unwrap(), []);
        assert_eq!(summary(&changed().run(&mut db).unwrap()), ["a.cad Unchanged"]);
        db.read_buffer(&db.get::<DccAsset>(&id).unwrap().meshes[0].buffer).unwrap();

        studio.write(&format!("{folder}/main/sources/a.cad"), glb("Nut"));
        let report = changed().run(&mut db).unwrap().remove(0);
        assert_eq!(report.status, Status::Failed);
        assert_mentions(report.error.unwrap(), &["it needs", "cad`"]);
    }
}

#[test]
fn a_mistake_in_the_settings_names_its_place() {
    let studio = Studio::new();
    for (text, words) in [
        (r#"{"a": {"progam": "x"}}"#, &["`progam`", "`program`"][..]),
        (r#"{"a": {"extensions": ["a"]}}"#, &["needs a `program`"]),
        (r#"{"blendr": {"program": "x"}}"#, &["blendr", "`extensions`"]),
        (r#"{"assimp": {"arguments": ["{input}"]}}"#, &["assimp", "{output}"]),
        (r#"{"blender": {"arguments": []}}"#, &["fixed"]),
        (r#"{"assimp": {"seconds": "many"}}"#, &["assimp.seconds"]),
        ("{", &[":1:"]),
    ] {
        assert_mentions(
            with_settings(&studio, text).unwrap_err(),
            &[words, &["converters.json"]].concat(),
        );
    }
}
