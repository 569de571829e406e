//! Sound.

mod chunks;

use asset_import::Export;
use asset_import::media::{SampleFormat, Sound};

use crate::samples::wav;
use crate::studio::{Studio, assert_mentions};

#[test]
fn every_kind_of_wav_keeps_its_samples_through_an_export() {
    let shorts = [i16::MIN, i16::MAX].map(i16::to_le_bytes).concat();
    let words = [i32::MIN, i32::MAX].map(i32::to_le_bytes).concat();
    let floats = [-1.5_f32, 0.1].map(f32::to_le_bytes).concat();
    let cases = [
        (
            wav(1, 2, 8, &[0, 192]),
            SampleFormat::I16,
            [i16::MIN, 16_384].map(i16::to_le_bytes).concat(),
        ),
        (wav(1, 2, 16, &shorts), SampleFormat::I16, shorts.clone()),
        (wav(1, 2, 24, &[1, 2, 3, 4, 5, 255]), SampleFormat::I32, vec![0, 1, 2, 3, 0, 4, 5, 255]),
        (wav(1, 2, 32, &words), SampleFormat::I32, words.clone()),
        (wav(3, 2, 32, &floats), SampleFormat::F32, floats.clone()),
    ];
    let mut studio = Studio::new();
    for (file, format, samples) in cases {
        let id = studio.add("a.wav", file);
        let sound = studio.db.get::<Sound>(&id).unwrap();
        assert_eq!(
            (sound.channels, sound.sample_rate, sound.frames, sound.format),
            (2, 8000, 1, format)
        );
        assert_eq!(studio.db.read_buffer(&sound.samples).unwrap(), samples);
        Export::asset(&id).write(&studio.db, studio.path("out.wav")).unwrap();
        let again = studio.import("out.wav").remove(0).id.unwrap();
        assert_eq!(*studio.db.get::<Sound>(again).unwrap(), *sound);
    }
}

#[test]
fn aiff_and_mp3_are_decoded_and_settings_apply() {
    let rate = [0x40, 0x0B, 0xFA, 0, 0, 0, 0, 0, 0, 0];
    let aiff: [&[u8]; 4] = [
        b"FORM\0\0\0\x32AIFFCOMM\0\0\0\x12\0\x02\0\0\0\x01\0\x10",
        &rate,
        b"SSND\0\0\0\x0C\0\0\0\0\0\0\0\0",
        &[0x40, 0, 0, 0],
    ];
    let mut studio = Studio::new();
    let id = studio.add("a.aif", aiff.concat());
    studio.with::<Sound>(&id, "mono", "true");
    let mixed = studio.with::<Sound>(&id, "format", r#""F32""#);
    assert_eq!(
        (mixed.channels, mixed.sample_rate, studio.db.read_buffer(&mixed.samples).unwrap()),
        (1, 8000, 0.25_f32.to_le_bytes().to_vec())
    );

    let silent_frame = [&[0xFF, 0xFB, 0x90, 0xC0][..], &[0; 413]].concat();
    let song = studio.get::<Sound>("a.mp3", silent_frame.repeat(10));
    assert_eq!((song.channels, song.sample_rate, song.frames), (1, 44_100, 11_520));
}

#[test]
fn a_wav_that_is_cut_short_is_refused_and_one_from_a_pipe_is_not() {
    let (mut studio, mut file) = (Studio::new(), wav(1, 1, 16, &[1; 20_000]));
    assert_mentions(studio.refusal("cut.wav", &file[..9000]), &["cut short", "10000 frames"]);
    [4, 40].into_iter().for_each(|at| file[at..at + 4].fill(0xFF));
    assert_eq!(studio.get::<Sound>("piped.wav", file).frames, 10_000);
}

#[test]
fn an_mp3_is_as_long_as_its_frames_whatever_its_start_suggests() {
    let frame =
        |rate: u8, size: usize| [&[0xFF, 0xFB, rate, 0xC0][..], &vec![0; size - 4]].concat();
    let varying = [frame(0xE0, 1044).repeat(20), frame(0x10, 104).repeat(180)].concat();
    assert_eq!(Studio::new().get::<Sound>("a.mp3", varying).frames, 200 * 1152);
}
