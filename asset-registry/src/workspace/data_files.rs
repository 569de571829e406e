//! Assets whose data is in a file of their type's own format, beside the asset file.

use std::path::Path;
use std::sync::Arc;

use asset_core::__private::TypeLookup;
use smol_str::SmolStr;

use super::Workspace;
use crate::content::Location;
use crate::guard::guarded;
use crate::inherit::{Guide, overlay, overrides};
use crate::resolve::layers::{fits, formats, load};
use crate::source::beside;
use crate::store::document::Document;
use crate::store::header::Header;
use crate::store::names::file_stem;
use crate::store::text::existing;
use crate::{AssetId, Error, ErrorKind, NewAsset, Result, Value, reflect};

pub(crate) struct DataFile {
    name: SmolStr,
    bytes: Vec<u8>,
}

impl DataFile {
    pub(crate) fn attached_to(self, document: Document) -> Document {
        let header = Header { data_file: Some(self.name.into()), ..document.header.clone() };
        Document { attached: Some(self.bytes.into()), ..document.with_header(header) }
    }
}

impl Workspace {
    pub(crate) fn add_file(
        &mut self,
        file: impl AsRef<Path>,
        new: impl Into<NewAsset>,
    ) -> Result<AssetId> {
        let file = file.as_ref();
        let registry = self.resolver.registry.clone();
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let bytes = existing(file)?;
        for descriptor in registry
            .descriptors()
            .filter(|descriptor| formats(descriptor).any(|format| fits(format, &name)))
        {
            if let Some(data) =
                load(descriptor, &name, &bytes).map_err(|error| error.in_file(file))?
            {
                let mut new = new.into();
                if let Some((package, subfolder)) = self.place_of_unused(file, &name) {
                    new = new.beside(&package, subfolder);
                }
                let file = DataFile { name: (&*name).into(), bytes };
                return self.add_whole(
                    registry.require(&descriptor.name())?,
                    data,
                    Some(file),
                    new,
                );
            }
        }
        let message = "no linked type has a `file_format` that takes this file";
        Err(Error::new(ErrorKind::UnknownType, message).in_file(file))
    }

    /// The package and the subfolder of a file that an asset beside it could take as it is.
    fn place_of_unused(&self, file: &Path, name: &str) -> Option<(String, String)> {
        let folder = std::path::absolute(file).ok()?.parent()?.canonicalize().ok()?;
        let snapshot = self.snapshot();
        let root = snapshot.source().folder()?;
        let writable = snapshot
            .mounts()
            .iter()
            .enumerate()
            .filter(|(_, mount)| mount.is_connected && !mount.package.read_only);
        let (mount, below) = writable.into_iter().find_map(|(number, mount)| {
            let assets = root.join(mount.package.assets_folder()).canonicalize().ok()?;
            Some((number, folder.strip_prefix(assets).ok()?))
        })?;
        let parts: Vec<&str> = below.iter().map(|part| part.to_str()).collect::<Option<_>>()?;
        let is_unusable =
            |part: &&str| part.starts_with('.') || part.contains(['\\', ':', '\u{FFFD}']);
        if parts.iter().chain([&name]).any(is_unusable) {
            return None;
        }
        let subfolder: String = parts.iter().flat_map(|part| [*part, "/"]).collect();
        let is_beside = |location: &Location| {
            location.mount == mount
                && location.file.strip_prefix(&subfolder).is_some_and(|rest| !rest.contains('/'))
        };
        let has_it = |document: Arc<Document>| {
            document.header.data_file.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(name))
        };
        let mut neighbours = snapshot.entries().filter(|entry| is_beside(&entry.location));
        let is_used = neighbours
            .any(|entry| self.resolver.document(entry.header.id.as_str()).is_ok_and(has_it));
        (!is_used).then(|| (snapshot.mounts()[mount].package.name.clone(), subfolder))
    }

    /// Puts a root asset's layer in its data file, if a saver takes it. Returns what is left for the
    /// asset file: whatever the format does not bring back.
    pub(crate) fn attach(
        &self,
        document: &mut Document,
        layer: Option<Value>,
        guide: Guide<'_>,
    ) -> Result<Option<Value>> {
        let type_name = document.header.type_name.clone().unwrap_or_default();
        let descriptor = self
            .resolver
            .registry
            .descriptor(&type_name)
            .ok()
            .filter(|descriptor| formats(descriptor).next().is_some());
        let data =
            descriptor.and(layer.as_ref()).and_then(|layer| overlay(None, layer, guide.bases));
        let Some((descriptor, data)) = descriptor.zip(data) else { return Ok(layer) };
        let value = reflect::build(descriptor, &data, &self.resolver.registry)?;
        let name = document.header.data_file.clone();
        for format in
            formats(descriptor).filter(|format| name.as_ref().is_none_or(|name| fits(format, name)))
        {
            let failed = |cause| {
                Error::new(
                    ErrorKind::Invalid,
                    format!("it cannot be saved as `.{}`: {cause}", format.extension),
                )
            };
            if let Some(bytes) =
                guarded(descriptor, "a saver", || (format.save)(&*value))?.map_err(failed)?
            {
                let name =
                    name.map_or_else(|| format!("new.{}", format.extension).into(), |name| *name);
                *document = DataFile { name, bytes }.attached_to(document.clone());
                break;
            }
        }
        let base = self.resolver.attached_data(document, &type_name)?;
        Ok(base.map_or(layer, |base| overrides(Some(&base), &data, None, guide)))
    }

    /// A name like that of a new asset's file, with the extension of `old`.
    pub(super) fn free_data_file(&self, location: &Location, old: &str) -> Box<SmolStr> {
        let snapshot = self.snapshot();
        let path = snapshot.relative_path(location);
        let stem =
            path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default();
        let extension = file_stem(old.rsplit('.').next().unwrap_or_default());
        let mut name = format!("{stem}.{extension}");
        let mut number = 1;
        while snapshot.source().has_file(&beside(&path, &name)) {
            number += 1;
            name = format!("{stem}.{number}.{extension}");
        }
        Box::new(name.into())
    }

    /// The document for another place, where a file with other content may have its data file's name.
    /// An earlier move of the same asset leaves such a one.
    pub(super) fn with_free_data_file(
        &self,
        location: &Location,
        document: Arc<Document>,
    ) -> Arc<Document> {
        let Some(name) = &document.header.data_file else { return document };
        let snapshot = self.snapshot();
        let there = snapshot.source().bytes(&beside(&snapshot.relative_path(location), name));
        if there
            .is_ok_and(|there| there.is_none() || there.as_deref() == document.attached.as_deref())
        {
            return document;
        }
        let header = Header {
            data_file: Some(self.free_data_file(location, name)),
            ..document.header.clone()
        };
        Arc::new(Document {
            found_attached: None,
            ..Document::clone(&document).with_header(header)
        })
    }
}
