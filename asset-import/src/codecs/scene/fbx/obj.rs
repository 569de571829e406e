//! OBJ, with its material libraries.

use std::collections::BTreeSet;

use ufbx::{FileFormat, LoadOpts};

use super::{convert, load};
use crate::codecs::scene::file_name;
use crate::media::DccAsset;
use crate::{Input, Outcome, importer};

/// Wavefront's OBJ, with MTL.
#[importer(name = "std.obj", extensions("obj"), version = 2, folder = "Media/Models")]
fn read_obj(input: &Input<'_>, scene: &mut DccAsset) -> Outcome {
    let (mut text, mut libraries, mut folder) = (tidied(&input.text()?), String::new(), None);
    let lines = text.lines().filter_map(|it| it.strip_prefix("mtllib")).map(str::trim);
    let mut lacks_library = false;
    for named in lines.filter(|it| !it.is_empty()) {
        // A space is part of a name, or else stands between two.
        let is_list = named.split_whitespace().all(|it| it.to_lowercase().ends_with(".mtl"));
        let names = if is_list {
            named.split_whitespace().collect()
        } else {
            vec![named.trim_matches('"')]
        };
        for name in names {
            let read = library(input, name);
            lacks_library |= read.is_none();
            libraries.extend(read);
            folder.get_or_insert_with(|| name[..name.len() - file_name(name).len()].to_owned());
        }
    }
    // A library that is missing has its own warning, and without any a material is only a name.
    if folder.is_some() && !lacks_library {
        warn_of_undefined_materials(input, &text, &libraries);
    }
    text = without_absent_numbers(input, text);
    let starts = |word: &'static str| {
        text.lines().filter(move |it| it.split_whitespace().next() == Some(word))
    };
    // ufbx gives a corner that lacks a normal or coordinates the last ones, so those are zeros.
    let mut added: String = ["vn", "vt"]
        .into_iter()
        .filter(|it| starts(it).next().is_some())
        .map(|it| format!("{it} 0 0 0\n"))
        .collect();
    // A scan has vertices alone.
    if ["f", "l", "p"].into_iter().all(|it| starts(it).next().is_none()) {
        added.extend((1..=starts("v").count()).map(|it| format!("p {it}\n")));
    }
    text.push_str(&added);
    let options = LoadOpts {
        file_format: FileFormat::Obj,

        obj_mtl_data: libraries.as_bytes().into(),
        ..LoadOpts::default()
    };
    let source = load(text.as_bytes(), options);
    let is_doubtful = source.as_ref().map_or(true, |it| !it.metadata.warnings.is_empty());
    if let Some(fault) = is_doubtful.then(|| bad_line(&text)).flatten() {
        return Err(fault.into());
    }
    let source = source?;
    if source.meshes.iter().all(|it| it.num_faces == 0) {
        return Err("it is no OBJ, or has no vertices".into());
    }
    convert(input, &source, &folder.unwrap_or_default(), scene)
}

fn warn_of_undefined_materials(input: &Input<'_>, text: &str, libraries: &str) {
    let defined = names_after("newmtl", libraries);
    for name in names_after("usemtl", text).difference(&defined) {
        input.warn(format!("no library has the material `{name}`, so it is plain white"));
    }
}

fn names_after<'a>(keyword: &str, text: &'a str) -> BTreeSet<&'a str> {
    let lines = text.lines().filter_map(|line| line.split_once(char::is_whitespace));
    lines.filter(|(first, _)| *first == keyword).map(|(_, name)| name.trim()).collect()
}

/// ZBrush writes stray zeros, and Blender materials without a name.
fn tidied(text: &str) -> String {
    let lines = text.split(if text.contains('\n') { '\n' } else { '\r' });
    let lines = lines.map(|line| line.trim_matches(|it: char| it == '\0' || it.is_whitespace()));
    lines
        .flat_map(|line| {
            [line, if ["newmtl", "usemtl"].contains(&line) { " material\n" } else { "\n" }]
        })
        .collect()
}

/// Some tools number the texture coordinates or the normals of each corner, and write none.
fn without_absent_numbers(input: &Input<'_>, text: String) -> String {
    let has_lines = |word| text.lines().any(|line| line.split_whitespace().next() == Some(word));
    let has_uvs = has_lines("vt");
    let has_normals = has_lines("vn");
    if has_uvs && has_normals {
        return text;
    }
    let mut result = String::with_capacity(text.len());
    for line in text.lines() {
        let (content, _) = line.split_once('#').unwrap_or((line, ""));
        let names_corners = matches!(content.split_whitespace().next(), Some("f" | "l" | "p"));
        if !names_corners || !content.contains('/') {
            result.extend([line, "\n"]);
            continue;
        }
        for word in content.split_whitespace() {
            let mut numbers = word.splitn(3, '/');
            let vertex = numbers.next().unwrap_or_default();
            let [uv, normal] = [(has_uvs, "texture coordinates"), (has_normals, "normals")].map(
                |(is_there, what)| {
                    let number = numbers.next().unwrap_or_default();
                    if !is_there && !number.is_empty() {
                        input.warn(format!("its faces name {what}, but it has none"));
                    }
                    if is_there { number } else { "" }
                },
            );
            result.extend([format!("{vertex}/{uv}/{normal}").trim_end_matches('/'), " "]);
        }
        result.pop();
        result.push('\n');
    }
    result
}

/// A library that is missing or broken is a warning.
fn library(input: &Input<'_>, name: &str) -> Option<String> {
    let bytes = input.read(name).inspect_err(|error| input.warn(error.message())).ok()?;
    let checked = || -> Outcome<String> {
        let text = tidied(&input.decode(&bytes)?);
        load(text.as_bytes(), LoadOpts { file_format: FileFormat::Mtl, ..LoadOpts::default() })
            .map(|_| text)
    };
    checked().inspect_err(|cause| input.warn(format!("`{name}` is left out: {cause}"))).ok()
}

/// ufbx does not say where it failed.
fn bad_line(text: &str) -> Option<String> {
    let count = text.lines().filter(|it| it.split_whitespace().next() == Some("v")).count() as u64;
    text.lines().zip(1..).find_map(|(line, number)| {
        let words: Vec<&str> = line.split(['#', '\\']).next()?.split_whitespace().collect();
        let (least, is_good): (_, fn(&&str) -> bool) = match *words.first()? {
            "v" | "vn" => (3, |it| it.parse::<f64>().is_ok()),
            "vt" => (1, |it| it.parse::<f64>().is_ok()),
            "f" | "l" | "p" => {
                (0, |it| it.split('/').all(|it| it.is_empty() || it.parse::<i64>().is_ok()))
            }
            _ => return None,
        };
        let bad =
            words[1..].iter().find(|it| !is_good(it)).map(|it| format!("`{it}` is no number"));
        let mut vertices = words[1..]
            .iter()
            .filter(|_| least == 0)
            .filter_map(|it| it.split('/').next()?.parse::<i64>().ok());
        let absent = vertices.find(|it| !(1..=count).contains(&it.unsigned_abs()));
        let bad = bad.or(absent.map(|it| format!("the vertex {it} does not exist")));
        let cause = bad.or((words.len() <= least && !line.ends_with('\\'))
            .then(|| format!("`{}` needs {least} numbers", words[0])))?;
        Some(format!("line {number}: {cause}"))
    })
}
