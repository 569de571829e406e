//! Assets whose data is in a file of their type's own format, beside the asset file.

use std::path::Path;

use asset_core::__private::{FileFormat, TypeLookup, TypeOption};
use smol_str::SmolStr;

use super::index::Location;
use super::read::saved_form;
use super::{Database, NewAsset};
use crate::guard::guarded;
use crate::inherit::{Guide, overlay, overrides};
use crate::store::document::Document;
use crate::store::header::Header;
use crate::store::names::file_stem;
use crate::store::text::existing;
use crate::{AssetId, Descriptor, Error, ErrorKind, Result, Value, reflect};

pub(super) struct DataFile {
    name: SmolStr,
    bytes: Vec<u8>,
}

impl DataFile {
    pub(super) fn attached_to(self, document: Document) -> Document {
        let header = Header { data_file: Some(self.name.into()), ..document.header.clone() };
        Document { attached: Some(self.bytes.into()), ..document.with_header(header) }
    }
}

fn formats(descriptor: &Descriptor) -> impl Iterator<Item = &'static FileFormat> {
    descriptor.options.iter().filter_map(|option| match option {
        TypeOption::FileFormat(format) => Some(*format),
        _ => None,
    })
}

fn fits(format: &FileFormat, name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, it)| it.eq_ignore_ascii_case(format.extension))
}

/// What the first of the type's loaders makes of a file, those for its extension first.
fn load(descriptor: &Descriptor, name: &str, bytes: &[u8]) -> Result<Option<Value>> {
    let (fitting, others): (Vec<_>, Vec<_>) = formats(descriptor).partition(|it| fits(it, name));
    for format in fitting.into_iter().chain(others) {
        let failed =
            |cause| Error::new(ErrorKind::Invalid, format!("`{name}` cannot be loaded: {cause}"));
        if let Some(value) =
            guarded(descriptor, "a loader", || (format.load)(bytes))?.map_err(failed)?
        {
            return saved_form(&*value.reflect_into_asset().expect("a loader gives its own type"))
                .map(Some);
        }
    }
    Ok(None)
}

impl Database {
    /// Adds an asset for a file in some type's own format. The file is copied, unless it lies among a
    /// package's assets and belongs to none of them.
    ///
    /// The types with a `file_format` for its extension are asked in order of name, until one takes it.
    pub fn add_file(
        &mut self,
        file: impl AsRef<Path>,
        new: impl Into<NewAsset>,
    ) -> Result<AssetId> {
        let (file, registry) = (file.as_ref(), self.registry.clone());
        let (name, bytes) =
            (file.file_name().unwrap_or_default().to_string_lossy(), existing(file)?);
        for descriptor in
            registry.descriptors().filter(|it| formats(it).any(|format| fits(format, &name)))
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
        let mut index = self.index();
        let (mount, below) = index.mounts.iter().enumerate().find_map(|(at, mount)| {
            let assets = self.root.join(mount.package.assets_folder()).canonicalize().ok()?;
            Some((at, folder.strip_prefix(assets).ok()?))
                .filter(|_| mount.is_connected && !mount.package.read_only)
        })?;
        let parts: Vec<&str> = below.iter().map(|part| part.to_str()).collect::<Option<_>>()?;
        if parts
            .iter()
            .chain([&name])
            .any(|part| part.starts_with('.') || part.contains(['\\', ':', '\u{FFFD}']))
        {
            return None;
        }
        let subfolder: String = parts.iter().flat_map(|part| [*part, "/"]).collect();
        let is_beside = |location: &Location| {
            location.mount == mount
                && location.file.strip_prefix(&subfolder).is_some_and(|rest| !rest.contains('/'))
        };
        let neighbours: Vec<AssetId> = index
            .entries
            .iter()
            .filter(|(_, entry)| is_beside(&entry.location))
            .map(|(id, _)| id.clone())
            .collect();
        let has_it = |id: &AssetId| {
            index.placed(id.as_str()).is_ok_and(|it| {
                it.document
                    .header
                    .data_file
                    .as_ref()
                    .is_some_and(|own| own.eq_ignore_ascii_case(name))
            })
        };
        let is_used = neighbours.iter().any(has_it);
        (!is_used).then(|| (index.mounts[mount].package.name.clone(), subfolder))
    }

    /// What a document's data file holds. `None` without one, or without the type.
    pub(super) fn attached_data(
        &self,
        document: &Document,
        type_name: &str,
    ) -> Result<Option<Value>> {
        let Some((name, bytes)) =
            document.header.data_file.as_ref().zip(document.attached.as_ref())
        else {
            return Ok(None);
        };
        let Ok(descriptor) = self.registry.descriptor(type_name) else { return Ok(None) };
        let declined = || {
            Error::new(
                ErrorKind::Invalid,
                format!("no `file_format` of `{type_name}` takes `{name}`"),
            )
        };
        load(descriptor, name, bytes)?.ok_or_else(declined).map(Some)
    }

    /// Puts a root asset's layer in its data file, if a saver takes it. Returns what is left for the
    /// asset file: whatever the format does not bring back.
    pub(super) fn attach(
        &self,
        document: &mut Document,
        layer: Option<Value>,
        guide: Guide<'_>,
    ) -> Result<Option<Value>> {
        let type_name = document.header.type_name.clone().unwrap_or_default();
        let descriptor =
            self.registry.descriptor(&type_name).ok().filter(|it| formats(it).next().is_some());
        let data =
            descriptor.and(layer.as_ref()).and_then(|layer| overlay(None, layer, guide.bases));
        let Some((descriptor, data)) = descriptor.zip(data) else { return Ok(layer) };
        let (value, name) =
            (reflect::build(descriptor, &data, &self.registry)?, document.header.data_file.clone());
        for format in
            formats(descriptor).filter(|it| name.as_ref().is_none_or(|name| fits(it, name)))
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
        let base = self.attached_data(document, &type_name)?;
        Ok(base.map_or(layer, |base| overrides(Some(&base), &data, None, guide)))
    }

    /// A name like that of a new asset's file, with the extension of `old`.
    pub(super) fn free_data_file(&self, location: &Location, old: &str) -> Box<SmolStr> {
        let (path, stem) =
            (self.index().path(location), location.file.split('.').next().unwrap_or_default());
        let extension = file_stem(old.rsplit('.').next().unwrap_or_default());
        let numbers = [String::new()].into_iter().chain((2..).map(|number| format!(".{number}")));
        let mut names = numbers.map(|number| format!("{stem}{number}.{extension}"));
        Box::new(
            names
                .find(|name| !path.with_file_name(name).exists())
                .expect("numbers do not run out")
                .into(),
        )
    }
}
