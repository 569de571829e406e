//! Importers and exporters from outside the library, and jobs.

use std::io::Write;
use std::sync::{Barrier, Mutex};
use std::time::Duration;

use asset_import::media::Script;
use asset_import::{Export, Formats, Import, Input, Outcome, Output, Status, exporter, importer};
use asset_registry::{Asset, ErrorKind};

use crate::samples::png;
use crate::studio::{Studio, assert_mentions, summary};

#[derive(Asset, Clone, Debug, Default)]
struct Lyrics {
    settings: LyricSettings,
    lines: Vec<String>,
}

#[derive(Asset, Clone, Debug, Default)]
struct LyricSettings {
    shout: bool,
}

/// One line of a song on each line.
#[importer(extensions("LYR"), version = 2, folder = "Songs")]
fn read_lyrics(input: &Input<'_>, lyrics: &mut Lyrics) -> Outcome {
    for line in input.text()?.lines() {
        match line.split_once(' ') {
            Some(("include", file)) => lyrics.lines.push(String::from_utf8(input.read(file)?)?),
            Some(("panic", why)) => panic!("{why}"),
            _ if lyrics.settings.shout => lyrics.lines.push(line.to_uppercase()),
            _ => lyrics.lines.push(line.to_owned()),
        }
    }
    input.fact("lines", lyrics.lines.len());
    Ok(())
}

#[exporter(extensions("lyr"))]
fn write_lyrics(output: &mut Output<'_>, lyrics: &Lyrics) -> Outcome {
    Ok(write!(output, "{}", lyrics.lines.join("\n"))?)
}

#[importer(extensions("wren"))]
fn read_wren(_: &Input<'_>, script: &mut Script) -> Outcome {
    script.text = "the game's own".into();
    Ok(())
}

#[importer(extensions("txt"), accepts = is_song)]
fn read_song(input: &Input<'_>, lyrics: &mut Lyrics) -> Outcome {
    read_lyrics(input, lyrics)
}

fn is_song(bytes: &[u8]) -> bool {
    bytes.starts_with(b"la ")
}

mod earlier {
    use super::*;

    #[importer(name = "read_lyrics", extensions("old"), version = 1)]
    pub fn first(_: &Input<'_>, _: &mut Lyrics) -> Outcome {
        Ok(())
    }

    #[importer(name = "read_lyrics", extensions("old"), version = 2)]
    pub fn second(_: &Input<'_>, lyrics: &mut Lyrics) -> Outcome {
        lyrics.lines.push("new".into());
        Ok(())
    }

    #[importer(extensions("old"))]
    pub fn rival(_: &Input<'_>, _: &mut Lyrics) -> Outcome {
        Ok(())
    }
}

fn only(importer: asset_import::Importer) -> Formats {
    let mut formats = Formats::default();
    formats.add_importer(importer);
    formats
}

#[test]
fn a_users_formats_are_listed_and_found_in_any_letter_case() {
    let formats = Formats::linked();
    let importer = formats.importers_for("Lyr").next().unwrap();
    assert_eq!(
        (importer.name(), importer.help(), importer.version()),
        ("read_lyrics", "One line of a song on each line.", 2)
    );
    assert_eq!(formats.exporters_for("LYR").next().unwrap().asset_type().name(), "Lyrics");

    let mut studio = Studio::new();
    studio.write("art/chorus", "oh");
    let id = studio.add("song.lYr", "hello\ninclude chorus");
    assert_eq!(studio.db.info(&id).unwrap().folder(), "Songs");
    assert_eq!(studio.with::<Lyrics>(&id, "shout", "true").lines, ["HELLO", "oh"]);
    Export::asset(&id).write(&studio.db, studio.path("out/song.LYR")).unwrap();
    assert_eq!(studio.read("out/song.LYR"), b"HELLO\noh");
    assert_mentions(
        Export::asset(&id).write(&studio.db, studio.path("a.png")).unwrap_err(),
        &["a `Lyrics` is exported as .lyr"],
    );
}

#[test]
fn a_users_importer_replaces_ours_and_ours_does_not_take_its_assets_back() {
    let mut studio = Studio::new();
    assert_eq!(studio.get::<Lyrics>("a.txt", "la la").lines, ["la la"]);
    assert_eq!(studio.get::<Script>("b.txt", "plain").text, "plain");
    let id = studio.add("c.wren", "x");
    let stock = only(*Formats::linked().importers_for("wren").last().unwrap());
    studio.write("art/c.wren", "y");
    let report = studio.run(Import::assets([&id]).formats(stock.clone())).remove(0);
    assert_mentions(report.error.unwrap(), &["lacks its importer `read_wren`"]);
    assert_eq!(
        (report.status, &*studio.db.get::<Script>(&id).unwrap().text),
        (Status::Skipped, "the game's own")
    );
    studio.run(Import::assets([&id]).formats(stock).force(true));
    assert_eq!(studio.db.get::<Script>(&id).unwrap().text, "y");
}

#[test]
fn a_new_version_imports_again_and_two_rivals_are_an_error() {
    let mut studio = Studio::new();
    assert_mentions(studio.refusal("a.old", ""), &["`read_lyrics` and `rival` both take it"]);
    studio.run(Import::files([studio.path("art")]).formats(only(earlier::FIRST)));
    let report = studio.run(Import::changed().formats(only(earlier::SECOND))).remove(0);
    assert_eq!(studio.db.get::<Lyrics>(report.id.unwrap()).unwrap().lines, ["new"]);
}

#[test]
fn a_panic_fails_its_file_and_the_batch_goes_on() {
    let mut studio = Studio::new();
    studio.write("art/a.lyr", "panic at the disco");
    studio.write("art/b.png", png(1, 0));
    let reports = studio.run(Import::files([studio.path("art")]).threads(1));
    assert_eq!(summary(&reports), ["a.lyr Failed decoded", "b.png Imported decoded"]);
    let error = reports[0].error.as_ref().unwrap();
    assert_mentions(error, &["a.lyr", "`read_lyrics` panicked: at the disco"]);
    assert_eq!((error.kind(), studio.files("content/main/sources").len()), (ErrorKind::Panic, 1));
}

static BOTH: Barrier = Barrier::new(2);
static STARTED: Mutex<usize> = Mutex::new(0);

#[importer(extensions("slow"))]
fn read_slowly(input: &Input<'_>, _: &mut Lyrics) -> Outcome {
    // Two files get past this only if they are imported at once.
    BOTH.wait();
    *STARTED.lock().unwrap() += 1;
    loop {
        input.go_on()?;
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn a_job_runs_in_parallel_tells_its_progress_and_keeps_what_was_done_when_cancelled() {
    let mut studio = Studio::new();
    for (name, content) in [("a.lyr", "a"), ("b.slow", "b"), ("c.slow", "c"), ("d.lyr", "d")] {
        studio.write(&format!("art/{name}"), content);
    }
    let mut job = Import::files([studio.path("art")]).threads(2).start(&studio.db).unwrap();
    while *STARTED.lock().unwrap() < 2 {
        assert!(!job.update(&mut studio.db).unwrap());
        std::thread::yield_now();
    }
    assert_eq!((job.progress().done, job.progress().total), (1, 4));
    job.cancel();
    let reports = job.finish(&mut studio.db).unwrap();
    assert_eq!(
        summary(&reports),
        [
            "a.lyr Imported decoded",
            "b.slow Skipped decoded",
            "c.slow Skipped decoded",
            "d.lyr Skipped"
        ]
    );
    assert_eq!((studio.db.unsaved().len(), studio.files("content/main/sources").len()), (1, 1));
}
