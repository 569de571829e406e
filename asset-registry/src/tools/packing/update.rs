//! Makes a pack a layer over an older one, with only what differs.

use super::selection::Selection;
use crate::pack::label::{Label, REMOVED, SINCE};
use crate::pack::{Pack, PackOptions, Place, Recent};
use crate::{AssetId, Error, ErrorKind, Result, Value};

/// The older pack, if there is one.
pub(super) struct Since<'a> {
    old: Option<&'a Pack>,
    recent: Recent,
}

impl<'a> Since<'a> {
    pub(super) fn of(options: &'a PackOptions) -> Result<Since<'a>> {
        let old = options.since.as_ref().map(|old| &old.0);
        let refusal = |old: &Pack, message: String| {
            Err(Error::new(ErrorKind::Invalid, message).in_file(old.path()))
        };
        match old {
            Some(old) if old.is_update() => {
                refusal(old, "this is an update itself; give the whole pack of that version".into())
            }
            Some(old) if old.info().platform != options.platform => refusal(
                old,
                format!(
                    "it is for the platform `{}`, and the update for `{}`",
                    old.info().platform,
                    options.platform
                ),
            ),
            _ => Ok(Since { old, recent: Recent::default() }),
        }
    }

    pub(super) fn has_asset(&mut self, id: &AssetId, package: &str, file: &Value) -> Result<bool> {
        let Some(old) = self.old else { return Ok(false) };
        let Some(place) = old.find(id.as_str(), Place::default())? else { return Ok(false) };
        Ok(old.package_at(place) == Some(package)
            && old.document(place, &mut self.recent)?.file == *file)
    }

    pub(super) fn has_buffer(&self, hash: blake3::Hash) -> Result<bool> {
        self.old.map_or(Ok(false), |old| Ok(old.buffer(hash)?.is_some()))
    }

    /// The label's facts, and those that make it an update.
    pub(super) fn facts(
        &self,
        label: &Label,
        selection: &Selection,
    ) -> Result<Vec<(&'static str, Value)>> {
        let Some(old) = self.old else { return label.facts() };
        let info = old.info();
        let name = if label.name.is_empty() { info.name } else { label.name.clone() };
        let mut facts = Label { name, ..label.clone() }.facts()?;
        let version = (!info.version.is_empty()).then(|| ("version", info.version.into()));
        facts.push((SINCE, Value::object([("hash", info.hash.into())].into_iter().chain(version))));
        let removed: Vec<Value> = old
            .ids()?
            .map(|(id, _)| id)
            .filter(|id| !selection.packs(&(*id).into()))
            .map(Value::from)
            .collect();
        facts.extend((!removed.is_empty()).then(|| (REMOVED, removed.into())));
        Ok(facts)
    }
}
