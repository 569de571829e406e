//! The converters that are built in, and the user's own file of them. A project can name none.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use asset_registry::__private::hint;
use asset_registry::{Asset, Error, ErrorKind, Result, Value, ValueError, reflect};
use etcetera::BaseStrategy;

use super::{Converter, Kind, blender};
use crate::files::text::decode_text;

const USUAL_TIME_LIMIT: Duration = Duration::from_secs(600);

/// Those of assimp's formats that have no importer of ours, and an extension that means nothing else.
const ASSIMP_EXTENSIONS: &str = "3ds 3mf ac ac3d amf b3d bvh cob dxf ifc iqm lwo lxo md2 md3 md5mesh mdc mdl ms3d ndo nff off ogex ply pmx q3o q3s sib smd x x3d xgl zgl";

/// What the file says of one converter.
#[derive(Asset, Clone, Default)]
#[asset(__internal)]
struct Entry {
    program: Option<String>,
    extensions: Option<Vec<String>>,
    arguments: Option<Vec<String>>,
    version: Option<Vec<String>>,
    seconds: Option<u32>,
}

const KEYS: [&str; 5] = ["program", "extensions", "arguments", "version", "seconds"];

pub(crate) fn settings_file() -> Option<PathBuf> {
    let usual = || {
        Some(
            etcetera::choose_base_strategy()
                .ok()?
                .config_dir()
                .join("asset")
                .join("converters.json"),
        )
    };
    std::env::var_os("ASSET_CONVERTERS")
        .filter(|path| !path.is_empty())
        .map(PathBuf::from)
        .or_else(usual)
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}

pub(crate) fn built_in() -> [Converter; 2] {
    let blender = Converter {
        name: "std.blender".into(),
        help: "Blender's own files, through the program `blender`.".into(),
        extensions: words("blend"),
        kind: Kind::Blender,
        program: "blender".into(),
        arguments: words(blender::ARGUMENTS),
        version_arguments: words("--version"),
        time_limit: USUAL_TIME_LIMIT,
    };
    let assimp = Converter {
        name: "std.assimp".into(),
        help: "Further formats of models, through the program `assimp`.".into(),
        extensions: words(ASSIMP_EXTENSIONS),
        kind: Kind::Assimp,
        program: "assimp".into(),
        arguments: words("export {input} {output} -fglb2 --triangulate --sort-by-ptype"),
        version_arguments: words("version"),
        time_limit: USUAL_TIME_LIMIT,
    };
    [blender, assimp]
}

pub(crate) fn read_settings(file: &Path) -> Result<Vec<Converter>> {
    let bytes =
        std::fs::read(file).map_err(|cause| Error::io("read the converters", file, &cause))?;
    // The programs run in another folder.
    let absolute = std::path::absolute(file).map_err(|cause| Error::io("find", file, &cause))?;
    let read = || {
        let value: Value = decode_text(&bytes)?.parse()?;
        let entries: BTreeMap<String, Entry> = reflect::from_value(&value)?;
        let one = |(name, entry): (String, Entry)| {
            check_keys(&value[&*name])
                .and_then(|()| converter(&name, entry, &absolute))
                .map_err(|error| error.within(&*name).into())
        };
        entries.into_iter().map(one).collect::<Result<_>>()
    };
    read().map_err(|error| Error::new(ErrorKind::Invalid, error.in_file(file).to_string()))
}

fn check_keys(entry: &Value) -> Result<(), ValueError> {
    let mut keys =
        entry.as_object().into_iter().flat_map(|fields| fields.keys()).map(|key| key.written());
    match keys.find(|key| !KEYS.contains(key)) {
        Some(key) => Err(ValueError::new(format!(
            "`{key}` is no setting of a converter{}",
            hint(key, &KEYS)
        ))),
        None => Ok(()),
    }
}

fn converter(name: &str, entry: Entry, file: &Path) -> Result<Converter, ValueError> {
    let own = || Converter {
        name: format!("converter.{name}"),
        help: "A converter of your own.".into(),
        extensions: Vec::new(),
        kind: Kind::Own,
        program: PathBuf::new(),
        arguments: words("{input} {output}"),
        version_arguments: words("--version"),
        time_limit: USUAL_TIME_LIMIT,
    };
    let usual = built_in()
        .into_iter()
        .find(|usual| usual.name == format!("std.{name}"))
        .unwrap_or_else(own);
    if usual.kind == Kind::Blender && entry.arguments.is_some() {
        return Err(ValueError::new(
            "Blender's `arguments` are fixed; give your converter another name",
        ));
    }
    let place = |program: String| match Path::new(&program).components().count() {
        0 | 1 => program.into(),
        _ => file.with_file_name(program),
    };
    let tidied = |extensions: Vec<String>| {
        extensions
            .iter()
            .map(|extension| extension.trim().trim_start_matches(['*', '.']).to_lowercase())
            .collect()
    };
    let converter = Converter {
        program: entry.program.map_or(usual.program, place),
        extensions: entry.extensions.map_or(usual.extensions, tidied),
        arguments: entry.arguments.unwrap_or(usual.arguments),
        version_arguments: entry.version.unwrap_or(usual.version_arguments),
        time_limit: entry
            .seconds
            .map_or(usual.time_limit, |seconds| Duration::from_secs(seconds.into())),
        ..usual
    };
    let mentions = |mark: &str| converter.arguments.iter().any(|argument| argument.contains(mark));
    if converter.program.as_os_str().is_empty() {
        Err(ValueError::new("it needs a `program`"))
    } else if converter.kind == Kind::Own && converter.extensions.is_empty() {
        Err(ValueError::new(
            "it needs the `extensions` of its files; only `blender` and `assimp` are built in",
        ))
    } else if !mentions("{input}") || !mentions("{output}") {
        Err(ValueError::new("its `arguments` need `{input}` and `{output}`"))
    } else {
        Ok(converter)
    }
}
