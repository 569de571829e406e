//! WAV and AIFF as recorders write them.

use asset_import::media::Sound;

use crate::samples::wav;
use crate::studio::{Studio, assert_mentions};

/// Without a pad byte, as is `little`.
fn big(id: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [id, &(body.len() as u32).to_be_bytes(), body].concat()
}

fn little(id: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [id, &(body.len() as u32).to_le_bytes(), body].concat()
}

/// One frame of one channel, at 8,000 Hz.
fn common(bits: u8, codec: &[u8]) -> Vec<u8> {
    let fields = [0, 1, 0, 0, 0, 1, 0, bits, 0x40, 0x0B, 0xFA, 0, 0, 0, 0, 0, 0, 0];
    big(b"COMM", &[&fields, codec].concat())
}

fn aiff(form: &[u8], chunks: &[&[u8]]) -> Vec<u8> {
    big(b"FORM", &[form, &chunks.concat()].concat())
}

fn wave(chunks: &[&[u8]]) -> Vec<u8> {
    little(b"RIFF", &[b"WAVE", &chunks.concat()[..]].concat())
}

fn samples(name: &str, file: &[u8]) -> Vec<u8> {
    let mut studio = Studio::new();
    let sound = studio.get::<Sound>(name, file);
    studio.db.read_buffer(&sound.samples).unwrap()
}

#[test]
fn every_layout_of_an_aiff_gives_its_one_frame() {
    let plain = common(24, b"");
    let sound = big(b"SSND", b"\0\0\0\0\0\0\0\0\x01\x02\x03");
    let note = big(b"APPL", b"note");
    let in_blocks = big(b"SSND", b"\0\0\0\x02\0\0\0\x08..\x01\x02\x03...");
    let reversed = big(b"SSND", b"\0\0\0\0\0\0\0\0\x03\x02\x01");
    let mut stale_size = aiff(b"AIFF", &[&plain, &sound]);
    stale_size[7] = 4;
    let files = [
        aiff(b"AIFF", &[&plain, &sound, b"\0", &note]),
        aiff(b"AIFF", &[&plain, &sound, &note]),
        aiff(b"AIFF", &[&big(b"NAME", b"odd"), &sound, &plain]),
        aiff(b"AIFF", &[&plain, &big(b"MARK", b"\0\x09"), &in_blocks]),
        aiff(b"AIFC", &[&common(24, b"sowt"), &reversed]),
        stale_size,
    ];
    for (number, file) in files.iter().enumerate() {
        assert_eq!(samples("a.aif", file), [0, 3, 2, 1], "file {number}");
    }
    let whole = &files[0];
    assert_mentions(Studio::new().refusal("a.aif", &whole[..55]), &["after 0 of 1 frames"]);
    let packed = aiff(b"AIFC", &[&common(16, b"MAC3"), &sound]);
    assert_mentions(Studio::new().refusal("a.aif", packed), &["codec `MAC3`"]);
}

#[test]
fn every_layout_of_a_wav_gives_its_one_frame() {
    let plain = wav(1, 1, 24, &[1, 2, 3]);
    let (format, sound) = plain[12..].split_at(24);
    let long_format = little(b"fmt ", &[&format[8..], &[0; 4]].concat());
    let sizes = little(b"ds64", &[[0; 8], 3_u64.to_le_bytes(), [0; 8]].concat());
    let files = [
        wave(&[&little(b"iXML", b"odd"), format, sound]),
        wave(&[sound, format]),
        wave(&[&long_format, sound, &little(b"LIST", b"INFOINAM\xFF\0\0\0")]),
        [b"RIFF\0\0\0\0WAVE", format, b"data\0\0\0\0\x01\x02\x03"].concat(),
        [
            b"RF64\xFF\xFF\xFF\xFFWAVE",
            &*sizes,
            format,
            b"data\xFF\xFF\xFF\xFF\x01\x02\x03\0JUNK\0\0\0\0",
        ]
        .concat(),
    ];
    for (number, file) in files.iter().enumerate() {
        assert_eq!(samples("a.wav", file), [0, 1, 2, 3], "file {number}");
    }
    // μ-law, in the extensible description.
    let outer = wav(0xFFFE, 1, 8, &[0]);
    let format = [&outer[20..36], &[22, 0, 8, 0, 4, 0, 0, 0, 7], &[0; 15]].concat();
    let file = wave(&[&little(b"fmt ", &format), &outer[36..]]);
    assert_eq!(samples("a.wav", &file), (-32_124_i16).to_le_bytes());
}

#[test]
fn what_a_sound_does_not_keep_is_named() {
    let mut studio = Studio::new();
    let plain = wav(1, 1, 16, &[1, 2]);
    let encoder = little(b"LIST", b"INFOISFT\x02\0\0\0x\0");
    let quiet = wave(&[&little(b"JUNK", &[0; 4]), &encoder, &plain[12..]]);
    assert_eq!(studio.try_add("a.wav", quiet).warnings, [""; 0]);
    let looped =
        wave(&[&plain[12..], &little(b"smpl", &[0; 60]), &little(b"cue ", &[0; 28]), b"x"]);
    assert_mentions(
        studio.try_add("b.wav", looped).warnings.join("\n"),
        &["loop points", "markers", "last 1 bytes"],
    );
    let precise = studio.try_add("c.wav", wav(3, 1, 64, &1.5_f64.to_le_bytes()));
    assert_mentions(&precise.warnings[0], &["64 bits"]);
    studio.db.set(precise.id.unwrap(), "settings.format", "I16").unwrap();
    assert_mentions(&studio.reimport()[2].warnings[0], &["clipped"]);

    let tag = b"ID3\x03\0\0\0\0\0\x0DTIT2\0\0\0\x03\0\0\0hi";
    let frame = [&[0xFF, 0xFB, 0x90, 0xC0][..], &[0; 413]].concat();
    let song = studio.try_add("d.mp3", [&tag[..], &frame.repeat(10)].concat());
    assert_mentions(&song.warnings[0], &["tags: `TIT2`"]);
}
