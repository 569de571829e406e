//! A crash can leave any file of the cache short, zeroed or altered.

use asset_import::media::Sound;
use asset_import::{Export, Import};
use asset_registry::pack::PackOptions;
use asset_registry::{AssetId, Database, ErrorKind};

use crate::samples::wav;
use crate::studio::{Studio, assert_mentions};

const SAMPLES: [u8; 4000] = [7; 4000];

const DAMAGES: [fn(&mut Vec<u8>); 4] = [
    |bytes| bytes.clear(),
    |bytes| bytes.truncate(bytes.len() / 2),
    |bytes| bytes.fill(0),
    |bytes| *bytes.last_mut().unwrap() ^= 1,
];

fn damaged(damage: fn(&mut Vec<u8>)) -> (Studio, AssetId) {
    let mut studio = Studio::new();
    let id = studio.add("tone.wav", wav(1, 1, 16, &SAMPLES));
    let files = studio.files("content/.cache");
    assert!(files.iter().any(|file| file.starts_with("buffers/")));
    for file in files.iter().map(|file| format!("content/.cache/{file}")) {
        let mut bytes = studio.read(&file);
        damage(&mut bytes);
        studio.write(&file, bytes);
    }
    studio.reopen();
    (studio, id)
}

fn samples(db: &Database, id: &AssetId) -> asset_registry::Result<Vec<u8>> {
    db.read_buffer(&db.get::<Sound>(id)?.samples)
}

#[test]
fn an_export_rebuilds_a_damaged_buffer() {
    for damage in DAMAGES {
        let (studio, id) = damaged(damage);
        Export::asset(&id).write(&studio.db, studio.path("out.wav")).unwrap();
        assert!(studio.read("out.wav").ends_with(&SAMPLES));
    }
}

#[test]
fn a_damaged_buffer_is_never_read_or_packed_and_the_cure_works() {
    for damage in DAMAGES {
        let (mut studio, id) = damaged(damage);
        let error = samples(&studio.db, &id).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Damaged);
        assert_eq!(error.asset(), Some(&id));
        assert_mentions(error, &["asset reimport"]);
        studio.run(Import::changed());
        assert_eq!(samples(&studio.db, &id).unwrap(), SAMPLES);

        let (studio, id) = damaged(damage);
        let error = studio.db.pack(studio.path("game.pack"), &PackOptions::default()).unwrap_err();
        assert_mentions(format!("{error:#}"), &[id.as_str(), "asset reimport"]);
    }
}

#[test]
fn a_buffer_that_cannot_be_rebuilt_is_an_error_that_names_the_asset() {
    let (studio, id) = damaged(DAMAGES[1]);
    studio.remove("art");
    studio.remove("content/main/sources");
    let error = Export::asset(&id).write(&studio.db, studio.path("out.wav")).unwrap_err();
    assert_mentions(format!("{error:#}"), &[id.as_str(), "tone.wav"]);
    assert!(!studio.path("out.wav").exists());
}
