//! Programs that turn a file into GLB, which is then imported.

mod blender;
mod process;
mod settings;
mod workshop;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use asset_registry::{Error, ErrorKind, Result};
pub(crate) use settings::{built_in, read_settings, settings_file};
use workshop::Workshop;

use crate::codecs::scene::{dialects, gltf};
use crate::media::DccAsset;
use crate::outcome::lock;
use crate::{Input, Outcome};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Blender,
    Assimp,
    Own,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Converter {
    /// That of its importer.
    pub(crate) name: String,
    pub(crate) help: String,
    pub(crate) extensions: Vec<String>,
    kind: Kind,
    program: PathBuf,
    arguments: Vec<String>,
    version_arguments: Vec<String>,
    time_limit: Duration,
}

/// What each program has said of its version. A job asks only once.
#[derive(Default)]
pub(crate) struct Versions(Mutex<HashMap<&'static str, Result<String>>>);

impl Versions {
    pub(crate) fn of(
        &self,
        converter: &'static Converter,
        go_on: &dyn Fn() -> Result<()>,
    ) -> Result<String> {
        lock(&self.0).entry(&converter.name).or_insert_with(|| converter.version(go_on)).clone()
    }
}

impl Converter {
    fn version(&self, go_on: &dyn Fn() -> Result<()>) -> Result<String> {
        let workshop = Workshop::new()?;
        // A program that does not know the question still answers it alike each time.
        let log = process::run(self, &self.version_arguments, &workshop, go_on)?.log;
        let line = log.lines().find(|line| line.contains(|letter: char| letter.is_ascii_digit()));
        Ok(line.unwrap_or("no version").trim().chars().take(100).collect())
    }

    /// All that its results depend on besides the source.
    pub(crate) fn cache_key(&self, version: &str) -> String {
        format!("{version} {:?}", self.arguments)
    }

    pub(crate) fn read(&self, input: &Input<'_>, scene: &mut DccAsset) -> Outcome {
        let workshop = Workshop::with_source(input)?;
        match self.kind {
            Kind::Blender => blender::read(self, &workshop, input, scene),
            Kind::Assimp => self
                .read_once(&workshop, input, scene)
                .and_then(|()| dialects::settle(input, scene)),
            Kind::Own => self.read_once(&workshop, input, scene),
        }
    }

    fn read_once(&self, workshop: &Workshop, input: &Input<'_>, scene: &mut DccAsset) -> Outcome {
        let log = self.convert(workshop, input)?;
        self.import_output(workshop, &log, input, scene)
    }

    /// Runs the program, and returns what it has printed.
    fn convert(&self, workshop: &Workshop, input: &Input<'_>) -> Result<String> {
        let ended = process::run(self, &self.arguments, workshop, &|| input.go_on())?;
        if ended.status.success() {
            return Ok(ended.log);
        }
        Err(self.failure(&format!("failed ({})", ended.status), &ended.log))
    }

    fn import_output(
        &self,
        workshop: &Workshop,
        log: &str,
        input: &Input<'_>,
        scene: &mut DccAsset,
    ) -> Outcome {
        let bytes = workshop.read_output()?.ok_or_else(|| self.failure("wrote no GLB", log))?;
        for warning in log.lines().filter_map(warning_in) {
            input.warn(format!("`{}` warns: {warning}", self.program_name()));
        }
        if !bytes.starts_with(b"glTF") {
            return Err(self.failure("wrote something other than GLB", log).into());
        }
        gltf::read(input, &bytes, scene).map_err(|cause| {
            format!("in the GLB that `{}` wrote, {cause}", self.program_name()).into()
        })
    }

    fn program_name(&self) -> String {
        self.program.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// A program's last words are mostly the cause.
    fn failure(&self, what: &str, log: &str) -> Error {
        let mut lines: Vec<&str> =
            log.lines().map(str::trim).filter(|line| line.contains(char::is_alphabetic)).collect();
        let is_error =
            |line: &&str| line.to_ascii_lowercase().contains("error:") && !line.ends_with(':');
        if lines.iter().any(is_error) {
            lines.retain(is_error);
        }
        let last: String =
            lines[lines.len().saturating_sub(3)..].join(" | ").chars().take(1000).collect();
        let said = if last.is_empty() {
            "it printed nothing".to_owned()
        } else {
            format!("it ended with: {last}")
        };
        let advice = if self.kind == Kind::Blender {
            ". A file from a newer Blender needs that Blender"
        } else {
            ""
        };
        Error::new(ErrorKind::Invalid, format!("`{}` {what}; {said}{advice}", self.program_name()))
    }
}

/// A warning goes into the asset's file, so it must not have the time of day or an address in memory.
fn warning_in(line: &str) -> Option<String> {
    const WORD: &str = "warning:";
    let start = line.to_ascii_lowercase().find(WORD)? + WORD.len();
    let words = line[start..]
        .split_whitespace()
        .map(|word| if word.starts_with("0x") { "..." } else { word });
    Some(words.collect::<Vec<_>>().join(" "))
}
