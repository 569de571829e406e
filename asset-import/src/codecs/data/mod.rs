//! Data files, scripts and video.

mod ini;
mod numbers;
#[cfg(feature = "sqlite")]
mod sqlite;
mod table;
mod xml;
mod yaml;

use std::io::Read;

use asset_registry::{Key, Value};

use super::json;
use crate::media::{Data, Script, Video};
use crate::{Input, Outcome, importer, limits};

fn text(input: &Input<'_>) -> Outcome<String> {
    limits::check(input.size(), limits::TEXT, "bytes")?;
    let text = Some(input.text()?).filter(|it| !it.contains('\0')).ok_or("it is no text")?;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// JSON, TOML, YAML, XML and INI, as a `Value`.
#[importer(
    name = "std.data",
    extensions("json", "jsonc", "toml", "yaml", "yml", "xml", "ini", "cfg"),
    version = 2,
    folder = "Media/Data"
)]
fn read_data(input: &Input<'_>, data: &mut Data) -> Outcome {
    let text = text(input)?;
    data.value = match input.extension() {
        "toml" => of_toml(toml::Value::Table(text.parse()?)),
        "yaml" | "yml" => yaml::parse(input, &text)?,
        "xml" => xml::parse(input, &text)?,
        "ini" | "cfg" => ini::parse(input, &text)?,
        _ => json::parse(&text)?,
    };
    if data.value.is_deeper_than(limits::DEPTH as usize) {
        limits::check(limits::DEPTH + 1, limits::DEPTH, "levels of nesting or more")?;
    }
    Ok(())
}

fn of_toml(value: toml::Value) -> Value {
    match value {
        toml::Value::String(text) => text.into(),
        toml::Value::Integer(number) => number.into(),
        toml::Value::Float(number) => number.into(),
        toml::Value::Boolean(flag) => flag.into(),
        toml::Value::Datetime(time) => time.to_string().into(),
        toml::Value::Array(items) => items.into_iter().map(of_toml).collect(),
        toml::Value::Table(table) => Value::Object(
            table.into_iter().map(|(key, it)| (Key::new(&key), of_toml(it))).collect(),
        ),
    }
}

/// Scripts, shaders and plain text.
#[importer(
    name = "std.script",
    extensions(
        "txt", "lua", "luau", "js", "mjs", "py", "rhai", "rn", "wren", "gd", "cs", "nut", "ink",
        "yarn", "glsl", "vert", "frag", "comp", "hlsl", "wgsl"
    ),
    version = 2,
    folder = "Media/Scripts"
)]
fn read_script(input: &Input<'_>, script: &mut Script) -> Outcome {
    (script.language, script.text) = (input.extension().to_owned(), text(input)?);
    input.fact("lines", script.text.lines().count());
    Ok(())
}

/// Video, kept as it is for streaming.
#[importer(
    name = "std.video",
    extensions("mp4", "m4v", "mov", "webm", "mkv", "ogv", "avi"),
    folder = "Media/Videos"
)]
fn read_video(input: &Input<'_>, video: &mut Video) -> Outcome {
    let mut start = Vec::new();
    input.open()?.take(12).read_to_end(&mut start)?;
    video.container = match (start.get(..4), start.get(4..8), start.get(8..)) {
        (_, Some(b"ftyp" | b"moov" | b"mdat" | b"free" | b"wide" | b"skip"), _) => "mp4",
        (Some([0x1A, 0x45, 0xDF, 0xA3]), ..) => "matroska",
        (Some(b"OggS"), ..) => "ogg",
        (Some(b"RIFF"), _, Some(b"AVI ")) => "avi",
        _ => return Err("it is no MP4, QuickTime, WebM, Matroska, Ogg or AVI video".into()),
    }
    .to_owned();
    input.fact("bytes", input.size());
    video.file = input.store_file()?;
    Ok(())
}
