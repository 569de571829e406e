//! Text that is not Unicode.

use asset_import::Import;
use asset_import::media::Script;

use crate::samples::png;
use crate::studio::{Studio, assert_mentions, summary};

/// `Факел` in Windows-1251.
const TORCH: &[u8] = b"\xD4\xE0\xEA\xE5\xEB";

#[test]
fn the_projects_encoding_reimports_only_what_needs_it() {
    let mut studio = Studio::new();
    let report = studio.try_add("a.txt", TORCH);
    assert_mentions(&report.warnings[0], &["Windows-1252", "`--encoding`"]);
    let id = report.id.unwrap();
    assert_eq!(studio.db.get::<Script>(&id).unwrap().text, "Ôàêåë");
    studio.add("b.txt", "é");
    studio.add("c.png", png(1, 1));

    studio.db.set_text_encoding(Some("cp1251")).unwrap();
    let reports = studio.reimport();
    assert_eq!(summary(&reports), ["a.txt Imported decoded", "b.txt Unchanged", "c.png Unchanged"]);
    assert!(reports[0].warnings.is_empty());
    assert_eq!(studio.db.get::<Script>(&id).unwrap().text, "Факел");

    studio.db.set_text_encoding(None).unwrap();
    assert_eq!(summary(&studio.reimport())[0], "a.txt Imported");
    assert_eq!(studio.db.get::<Script>(&id).unwrap().text, "Ôàêåë");
}

#[test]
fn an_asset_keeps_the_encoding_that_its_import_named() {
    let mut studio = Studio::new();
    studio.db.set_text_encoding(Some("shift_jis")).unwrap();
    studio.write("art/a.txt", TORCH);
    let import = Import::files([studio.path("art/a.txt")]);
    let id = studio.run(import.clone().encoding("windows-1251")).remove(0).id.unwrap();
    studio.remove("content/.cache");
    assert_eq!(summary(&studio.reimport()), ["a.txt Unchanged"]);
    studio.write("art/a.txt", [TORCH, b"!"].concat());
    studio.run(import.clone());
    assert_eq!(studio.db.get::<Script>(&id).unwrap().text, "Факел!");

    assert_mentions(studio.refusal("b.txt", b"ok\n\x82"), &["line 2", "Shift_JIS"]);
    assert_mentions(import.encoding("klingon").run(&mut studio.db).unwrap_err(), &["`klingon`"]);
}
