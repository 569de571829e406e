//! What a pack says of itself and of the packs below it.

use std::cmp::Ordering;

use super::{Pack, Place};
use crate::store::header::Patch;
use crate::{AssetId, Error, ErrorKind, Result, Value};

/// The pack that an update was made against: its `hash` and its `version`.
pub(crate) const SINCE: &str = "since";
/// The ids that an update takes out of the packs below it.
pub(crate) const REMOVED: &str = "removed";
/// The id, the target and `removes` of each patch, so that none need be read to find an asset's.
pub(crate) const PATCHES: &str = "patches";

/// What a pack lacks is empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct Label {
    pub(crate) name: String,
    pub(crate) version: String,
    pub(crate) requires: Vec<String>,
    pub(crate) after: Vec<String>,
}

impl Label {
    pub(crate) fn read(facts: &Value) -> Label {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        Label {
            name: text(&facts["name"]),
            version: text(&facts["version"]),
            requires: facts["requires"].children().map(text).collect(),
            after: facts["after"].children().map(text).collect(),
        }
    }

    /// Only those that are set, so that a pack without any has the bytes that it always had.
    pub(crate) fn facts(&self) -> Result<Vec<(&'static str, Value)>> {
        let required = self.requires.iter().map(|text| Requirement::parse(text));
        let versions =
            required.clone().filter_map(|requirement| requirement.least).chain([&*self.version]);
        let names = required
            .map(|requirement| requirement.name)
            .chain(self.after.iter().map(String::as_str));
        let own_name = Some(&*self.name).filter(|name| !name.is_empty());
        if let Some(name) =
            names.chain(own_name).find(|name| name.is_empty() || name.contains(['<', '>', '=']))
        {
            return Err(invalid(format!(
                "`{name}` is no name of a pack; a requirement is `game` or `game>=1.2`"
            )));
        }
        if let Some(version) =
            versions.into_iter().find(|version| !version.is_empty() && numbers(version).is_none())
        {
            return Err(invalid(format!(
                "`{version}` is no version; that is numbers with dots between them, such as 1.2"
            )));
        }
        let text = |text: &String| (!text.is_empty()).then(|| text.as_str().into());
        let list =
            |list: &[String]| (!list.is_empty()).then(|| list.iter().map(String::as_str).collect());
        let all = [
            ("name", text(&self.name)),
            ("version", text(&self.version)),
            ("requires", list(&self.requires)),
            ("after", list(&self.after)),
        ];
        Ok(all.into_iter().filter_map(|(key, value)| Some((key, value?))).collect())
    }
}

fn invalid(message: String) -> Error {
    Error::new(ErrorKind::Invalid, message)
}

#[derive(Clone, Copy)]
pub(super) struct Requirement<'a> {
    pub(super) name: &'a str,
    pub(super) least: Option<&'a str>,
}

impl Requirement<'_> {
    pub(super) fn parse(text: &str) -> Requirement<'_> {
        match text.split_once(">=") {
            Some((name, least)) => Requirement { name: name.trim(), least: Some(least.trim()) },
            None => Requirement { name: text.trim(), least: None },
        }
    }
}

fn numbers(version: &str) -> Option<Vec<u64>> {
    let mut numbers: Vec<u64> =
        version.split('.').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    while numbers.pop_if(|last| *last == 0).is_some() {}
    Some(numbers)
}

/// No version comes before any.
pub(super) fn compare_versions(left: &str, right: &str) -> Ordering {
    numbers(left).cmp(&numbers(right))
}

impl Pack {
    /// Its name, or else that of its file.
    pub(crate) fn shown_name(&self) -> String {
        let stem = || self.path().file_stem().unwrap_or_default().to_string_lossy().into_owned();
        self.facts()["name"].as_str().map_or_else(stem, str::to_owned)
    }

    pub(crate) fn is_update(&self) -> bool {
        !self.facts()[SINCE].is_null()
    }

    pub(crate) fn removed(&self) -> impl Iterator<Item = &str> {
        self.facts()[REMOVED].children().filter_map(Value::as_str)
    }

    /// Only those that it really holds, so that it cannot make a patch of another pack's asset.
    pub(crate) fn patches(&self) -> impl Iterator<Item = (AssetId, Patch)> {
        self.facts()[PATCHES].children().enumerate().filter_map(|(number, row)| {
            // If that cannot be told now, reading the patch will say why.
            let is_held =
                |id: &&str| !matches!(self.find(id, Place { page: 0, row: number }), Ok(None));
            let id = row[0].as_str().filter(is_held)?;
            Some((
                id.into(),
                Patch { target: row[1].as_str()?.into(), is_removal: row[2].as_bool()? },
            ))
        })
    }
}
